//! Settling stability after a change, and letting doomed pieces fall.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Cause, Event, World};
use crate::Error;
use crate::overlay::{Flags, PieceId, Record, Slot};
use crate::space::HEIGHT_UNITS;
use crate::support::{Neighbours, Unsettled};
use crate::terrain::BELOW_ALL;

/// The share of its full HP that a falling piece deals, in hundredths.
const FALLING_DAMAGE: u64 = 30;

impl World {
    /// The pieces that would be doomed if this one went, earliest placed first. Changes nothing.
    ///
    /// With load on, that takes in what would lose its stability once the overloaded have fallen. Refused as `gone`.
    pub fn would_fall(&self, id: PieceId) -> Result<Vec<PieceId>, Error> {
        let (support, mut trial) = (self.support(), self.records.clone());
        let (mut going, mut fallen, mut touches) = (alloc::vec![self.slot(id)?], Vec::new(), Vec::new());
        while !going.is_empty() {
            for slot in going {
                support.neighbours(&self.records, slot, &mut touches);
                trial.remove(slot);
            }
            let weaker = touches.drain(..).map(|touch| touch.slot).collect();
            let changed =
                support.settle(&mut trial, Unsettled { weaker, stronger: Vec::new() }, Neighbours::new());
            going =
                changed.iter().map(|it| it.0).filter(|&slot| trial.get(slot).told_stability() == 0).collect();
            fallen.extend_from_slice(&going);
            if !going.iter().any(|&slot| trial.get(slot).is(Flags::OVERLOADED)) {
                break;
            }
        }
        Ok(self.ids(self.in_order(fallen)))
    }

    /// Ends a change, unless it is part of a batch.
    pub(crate) fn settle(&mut self) {
        if !self.in_batch {
            self.settle_now();
        }
    }

    pub(crate) fn settle_now(&mut self) {
        if !self.in_batch {
            self.admit_waiting();
        }
        self.settle_with(Neighbours::new());
    }

    pub(super) fn settle_with(&mut self, known: Neighbours) {
        let unsettled = core::mem::take(&mut self.unsettled);
        let first_new = core::mem::replace(&mut self.settled_serial, self.next_serial);
        if unsettled.is_empty() && self.records.load.is_drained() {
            return;
        }
        let support = self.settings.support(&self.grid, &self.shapes);
        if !self.derives_support() {
            // A replica dooms nothing, but must know what is too heavy to place.
            if self.settings.load || self.records.load.is_in_use() {
                support.weigh(&mut self.records, unsettled.all());
            }
            return;
        }
        let hopeful = unsettled.stronger.clone();
        for (slot, before) in support.settle(&mut self.records, unsettled, known) {
            let record @ Record { id, serial, doomed_at, .. } = *self.records.get(slot);
            let stability = record.told_stability();
            if stability == 0 {
                self.records.get_mut(slot).doomed_at = self.ticks;
                Arc::make_mut(&mut self.doomed).insert((self.ticks, serial, slot));
            } else if before == 0 {
                dequeue(&mut self.doomed, (doomed_at, serial, slot));
            }
            if serial < first_new {
                self.journal.tell(Event::StabilityChanged { piece: id, stability });
            }
        }
        // These are new and found no support, or have waited for a column that has now loaded.
        for slot in hopeful {
            let record = self.records.get(slot);
            if record.told_stability() == 0 && record.is(Flags::STANDING) && !record.is_fixed() {
                Arc::make_mut(&mut self.doomed).insert((record.doomed_at, record.serial, slot));
            }
        }
    }

    /// Notes that whatever touches a piece may have lost its support.
    pub(super) fn doubt_neighbours(&mut self, slot: Slot) {
        let mut touches = Vec::with_capacity(32);
        self.support().neighbours(&self.records, slot, &mut touches);
        self.unsettled.weaker.extend(touches.iter().map(|touch| touch.slot));
    }

    /// Notes that a piece may be stronger or weaker than it was, and so may whatever touches it.
    pub(super) fn reconsider(&mut self, slot: Slot) {
        let first = self.unsettled.weaker.len();
        self.records.peers.isolate(slot.0);
        self.doubt_neighbours(slot);
        self.unsettled.weaker.push(slot);
        self.unsettled.stronger.extend_from_slice(&self.unsettled.weaker[first..]);
    }

    /// Notes that what takes its stability from a piece may have lost it.
    pub(super) fn doubt_dependants(&mut self, slot: Slot) {
        let (support, mut touches) = (self.support(), Vec::with_capacity(32));
        support.neighbours(&self.records, slot, &mut touches);
        touches
            .retain(|&touch| support.may_depend(self.records.get(touch.slot), self.records.get(slot), touch));
        self.unsettled.weaker.extend(touches.iter().map(|touch| touch.slot));
    }

    pub(super) fn leave_queues(&mut self, slot: Slot) {
        self.leave_doomed(slot);
        let record = self.records.get(slot);
        dequeue(&mut self.burning, (record.burns_at, record.serial, slot));
    }

    pub(super) fn leave_doomed(&mut self, slot: Slot) {
        let record = self.records.get(slot);
        dequeue(&mut self.doomed, (record.doomed_at, record.serial, slot));
    }

    /// Lets this tick's share of the doomed pieces fall, and returns how many did.
    pub(crate) fn collapse(&mut self) -> u32 {
        self.settle_now();
        let mut fell = 0;
        while fell < self.settings.collapse_budget && !self.settings.mirror && !self.doomed.is_empty() {
            let Some((_, _, slot)) = Arc::make_mut(&mut self.doomed).pop_first() else { break };
            let record = *self.records.get(slot);
            if !self.knows_ground(self.shapes.of(&record), record.origin) {
                continue;
            }
            let piece = self.take_out(slot);
            self.journal.tell(Event::Collapsed { piece });
            fell += 1;
            if self.settings.falling_damage {
                let damage = ((u64::from(piece.full_hp) * FALLING_DAMAGE + 50) / 100) as u32;
                for struck in self.landing_on(&record) {
                    // A protected piece shrugs it off.
                    let _ = self.hurt(struck, damage, Cause::Debris(piece.id));
                }
            }
        }
        self.settle_now();
        fell
    }

    /// The pieces that one would meet first on its way straight down, earliest placed first.
    /// Doomed pieces are falling too, and terrain that is as near takes the blow.
    fn landing_on(&self, falling: &Record) -> Vec<Slot> {
        let (mut nearest, mut to_terrain, mut struck) = (i32::MAX, i32::MAX, Vec::new());
        for column in &self.shapes.of(falling).columns {
            let tile = falling.origin.tile().offset(column.x, column.y);
            let lowest =
                column.spans.iter().map(|span| span.placed(falling.origin.z, Slot(0)).bottom()).min();
            let Some(bottom) = lowest else { continue };
            let ground =
                self.grid.terrain(tile).iter().filter(|run| run.is_solid() && run.bottom() <= bottom);
            let unknown = self.grid.column(tile).unknown_in(BELOW_ALL, bottom.div_euclid(HEIGHT_UNITS));
            let tops = ground.map(|run| run.top()).chain(unknown.map(|(_, last)| (last + 1) * HEIGHT_UNITS));
            to_terrain = tops.map(|top| bottom - top).fold(to_terrain, i32::min);
            for span in self.grid.cells(tile) {
                let gap = bottom - span.top();
                if (0..=nearest).contains(&gap) && self.records.get(span.slot()).told_stability() > 0 {
                    if gap < core::mem::replace(&mut nearest, gap) {
                        struck.clear();
                    }
                    struck.push(span.slot());
                }
            }
        }
        struck.sort_by_key(|&slot| self.records.get(slot).serial);
        struck.dedup();
        if nearest < to_terrain { struck } else { Vec::new() }
    }
}

/// Takes an entry out of a queue, without copying a shared queue that does not hold it.
pub(super) fn dequeue(queue: &mut super::Queue, entry: (u64, u64, Slot)) {
    if queue.contains(&entry) {
        Arc::make_mut(queue).remove(&entry);
    }
}
