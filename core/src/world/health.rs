//! Changes to a standing piece's record: HP, material, door, protection and burning.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::{Cause, Event, World};
use crate::overlay::{Door, Flags, PieceId, Slot};
use crate::pieces::MaterialId;
use crate::support::{Neighbours, Unsettled};
use crate::{Error, Refusal};

/// A burning piece loses HP and spreads once in this many ticks.
pub const BURN_TICKS: u64 = 20;

impl World {
    /// Takes HP from a piece and returns what it has left. At 0 it is removed at once.
    ///
    /// Refused as `gone` or `protected`.
    pub fn damage(&mut self, id: PieceId, hp: u32, cause: Cause) -> Result<u32, Error> {
        let left = self.hurt(self.slot(id)?, hp, cause)?;
        self.settle();
        Ok(left)
    }

    /// Gives a piece back HP, up to its `max_hp`, and returns what it has now. It finishes no site. Refused as `gone`.
    pub fn repair(&mut self, id: PieceId, hp: u32) -> Result<u32, Error> {
        let slot = self.slot_to_change(id)?;
        let record = *self.records.get(slot);
        let mended = record.hp.saturating_add(hp).min(record.max_hp(self.catalogue()));
        if mended != record.hp {
            self.journal.tell(Event::Repaired { piece: id, hp: mended });
            self.set_health(slot, record.material, mended);
            self.settle();
        }
        Ok(mended)
    }

    /// Makes a piece of another material, at full HP, as one change, and returns its new stability.
    ///
    /// Refused as `gone`, `unfinished` or `not_an_upgrade`; as `weak` if it could not stand in that material; and as
    /// `too_heavy` if that would overload any piece. Fails for an unknown material.
    pub fn upgrade(&mut self, id: PieceId, material: MaterialId) -> Result<u16, Error> {
        let burns = self.catalogue().material(material)?.burn_rate > 0;
        let slot = self.slot_to_change(id)?;
        if self.records.get(slot).is(Flags::SITE) {
            return Err(Refusal::Unfinished.into());
        } else if !self.catalogue().may_upgrade(self.records.get(slot).material, material) {
            return Err(Refusal::NotAnUpgrade.into());
        }
        self.settle_now();
        let stability = self.stability_in(slot, material)?;
        self.doubt_shelter(slot);
        if !burns {
            self.set_burning(slot, None);
        }
        self.journal.tell(Event::Upgraded { piece: id, material });
        let record = self.records.get_mut(slot);
        record.version = record.version.wrapping_add(1);
        let kind = record.kind;
        self.set_health(slot, material, self.catalogue().full_hp(kind, material));
        self.unsettled.weaker.push(slot);
        self.unsettled.stronger.push(slot);
        self.settle();
        Ok(stability)
    }

    /// Opens, closes, locks or unlocks a door or hatch. Nothing is rebuilt. Refused as `gone` or `not_a_door`.
    pub fn set_door(&mut self, id: PieceId, door: Door) -> Result<(), Error> {
        let slot = self.slot_to_change(id)?;
        if self.records.get(slot).door().ok_or(Refusal::NotADoor)? != door {
            let record = self.records.get_mut(slot);
            record.set_door(door);
            record.version = record.version.wrapping_add(1);
            self.journal.changed(self.shapes.of(record).bounds(record.origin));
            self.journal.tell(Event::DoorChanged { piece: id, door });
        }
        Ok(())
    }

    /// Marks a piece as taking no damage and not to be removed by players, or lifts that. Refused as `gone`.
    pub fn set_protected(&mut self, id: PieceId, protected: bool) -> Result<(), Error> {
        let slot = self.slot_to_change(id)?;
        if self.records.get(slot).is(Flags::PROTECTED) != protected {
            self.records.get_mut(slot).flags.set(Flags::PROTECTED, protected);
            self.journal.tell(Event::Changed { piece: id });
            // It blocks whoever would have broken through it.
            let record = self.records.get(slot);
            self.journal.changed(self.shapes.of(record).bounds(record.origin));
        }
        if protected {
            self.set_burning(slot, None);
        } else {
            self.doubt_shelter(slot);
        }
        Ok(())
    }

    /// Deals damage. The caller settles.
    pub(crate) fn hurt(&mut self, slot: Slot, hp: u32, cause: Cause) -> Result<u32, Refusal> {
        let record = *self.records.get(slot);
        if record.is(Flags::PROTECTED) {
            return Err(Refusal::Protected);
        } else if record.is(Flags::FROZEN) {
            return Err(Refusal::Unloaded);
        }
        let left = record.hp.saturating_sub(hp);
        if left < record.hp {
            self.journal.tell(Event::Damaged { piece: record.id, amount: record.hp - left, hp: left, cause });
            if left == 0 {
                let piece = crate::Piece { hp: 0, ..self.take_out(slot) };
                self.journal.tell(Event::Destroyed { piece, cause });
            } else {
                self.set_health(slot, record.material, left);
            }
        }
        Ok(left)
    }

    /// Sets material and HP, and sees to what follows from a new damage state.
    pub(crate) fn set_health(&mut self, slot: Slot, material: MaterialId, hp: u32) {
        let record = self.records.get_mut(slot);
        let before = record.state(&self.shapes.catalogue);
        (record.material, record.hp) = (material, hp);
        let after = record.state(&self.shapes.catalogue);
        if before != after {
            self.journal.tell(Event::StateChanged { piece: record.id, state: after });
            if self.settings.damage_weakens {
                let doubted = self.unsettled.weaker.len();
                self.doubt_neighbours(slot);
                self.unsettled.weaker.push(slot);
                if after < before {
                    self.unsettled.stronger.extend(self.unsettled.weaker.drain(doubted..));
                }
            }
        }
    }

    /// Has a piece burn next at a tick, or not at all. Tells when it catches fire or goes out.
    pub(crate) fn set_burning(&mut self, slot: Slot, next: Option<u64>) {
        let record = *self.records.get(slot);
        let was_burning = record.is(Flags::BURNING);
        if (!was_burning && next.is_none()) || record.is(Flags::FROZEN) {
            return;
        }
        let queue = Arc::make_mut(&mut self.burning);
        if was_burning {
            queue.remove(&(record.burns_at, record.serial, slot));
        }
        queue.extend(next.map(|tick| (tick, record.serial, slot)));
        let stored = self.records.get_mut(slot);
        stored.burns_at = next.unwrap_or(0);
        stored.flags.set(Flags::BURNING, next.is_some());
        match (was_burning, next) {
            (false, _) => self.journal.tell(Event::Ignited { piece: record.id }),
            (true, None) => self.journal.tell(Event::PutOut { piece: record.id }),
            (true, Some(_)) => {}
        }
    }

    /// The stability that a piece would have in another material, unless it or the building could not stand so. What it
    /// holds cannot hold it in turn, so this takes a trial settle.
    fn stability_in(&self, slot: Slot, material: MaterialId) -> Result<u16, Refusal> {
        let (support, mut trial) = (self.support(), self.records.clone());
        let (record, mut touches) = (trial.get_mut(slot), Vec::new());
        (record.material, record.hp) = (material, self.catalogue().full_hp(record.kind, material));
        if self.settings.damage_weakens {
            support.neighbours(&trial, slot, &mut touches);
        }
        let stronger = touches.iter().map(|touch| touch.slot).chain([slot]).collect();
        let unsettled = Unsettled { weaker: vec![slot], stronger };
        let (_, judged) = support.settle_and_weigh(&mut trial, unsettled, Neighbours::new());
        let stability = Some(trial.get(slot).stability).filter(|&it| it > 0).ok_or(Refusal::Weak)?;
        let stood = |other: Slot| other == slot || self.records.get(other).told_stability() > 0;
        if judged.into_iter().any(|other| trial.load.is_overloaded(other.0) && stood(other)) {
            Err(Refusal::TooHeavy)
        } else {
            Ok(stability)
        }
    }
}
