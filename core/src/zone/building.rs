//! Building and changing pieces, for an entity or for the game.

use alloc::vec::Vec;

use super::Zone;
use crate::build::{Aim, Ghost};
use crate::overlay::{Flags, Record};
use crate::{
    Access, Door, Error, Insertion, MaterialId, Piece, PieceId, Placed, Placement, Refusal, Turns, VoxelBox,
    World,
};

/// The most pieces in a row.
pub const MAX_ROW: usize = 64;

impl Zone {
    /// The stability that [`place`](Self::place) would give, or the same error. Changes nothing.
    ///
    /// In a replica's zone it is also refused as `rate_limited`, while a request would be.
    pub fn check(&self, placement: &Placement, builder: Option<u64>) -> Result<u16, Error> {
        let placement = self.admit(placement, builder)?;
        let stability = self.world.check(&placement)?;
        self.admit_bodies(&[placement], builder, |world| world.place(&placement))?;
        self.from_host.admit(builder, 1)?;
        Ok(stability)
    }

    /// Builds a piece, for an entity or, with `None`, for the game itself.
    ///
    /// An entity owns its piece, unless the placement names one of its groups. It is refused as `gone` if it is not
    /// in the zone; as `denied` for any other owner, an anchored or protected piece, another's claim, or by
    /// [`Rules::keep_apart`](super::Rules::keep_apart); as `too_many`; then as `too_far` or `unseen`. Anyone is then
    /// refused as [`World::place`](crate::World::place) is, and as `occupied`. Last, an entity is refused as `traps`.
    pub fn place(&mut self, placement: &Placement, builder: Option<u64>) -> Result<Placed, Error> {
        self.reground();
        let placement = self.admit(placement, builder)?;
        if let Err(refusal) = self.admit_bodies(&[placement], builder, |world| world.place(&placement)) {
            self.world.settle_now();
            return self.world.check(&placement).and(Err(refusal));
        }
        self.world.place(&placement)
    }

    /// Builds some pieces in their order, or none. Refused as [`place`](Self::place) is for any of them. Fails past
    /// [`MAX_ROW`].
    pub fn place_all(
        &mut self,
        placements: &[Placement],
        builder: Option<u64>,
    ) -> Result<Vec<Placed>, Error> {
        if placements.len() > MAX_ROW {
            return Err(Error::limit(format_args!(
                "{} pieces are past a row's limit of {MAX_ROW}",
                placements.len()
            )));
        }
        self.reground();
        let all = placements.iter().map(|it| self.admit(it, builder)).collect::<Result<Vec<_>, _>>()?;
        for (placement, builder) in all.iter().filter_map(|it| Some((it, builder?))) {
            self.admit_owner(placement, builder, all.len())?;
        }
        let build = |world: &mut World| all.iter().map(|placement| world.place(placement)).collect();
        self.admit_bodies(&all, builder, build)?;
        self.world.all_or_nothing(build)
    }

    /// How many pieces an owner has.
    pub fn pieces_owned(&self, owner: u64) -> u32 {
        let elsewhere = self.from_host.pieces_elsewhere.iter().find(|it| it.0 == owner);
        self.world.records.owned_by(owner).saturating_add(elsewhere.map_or(0, |it| it.1))
    }

    /// [`World::ghost`](crate::World::ghost), with the verdict of [`check`](Self::check).
    pub fn ghost(&self, aim: &Aim, builder: Option<u64>) -> Result<Option<Ghost>, Error> {
        self.world.ghost_with(aim, |placement| self.check(placement, builder))
    }

    /// Whether an entity may remove, rotate, upgrade or repair a piece; the game itself, `None`, always may.
    ///
    /// If one owner's claims hold all the piece's cells, it must act for that owner, and otherwise for the piece's, if
    /// there is one. Refused as `gone`, `protected`, `denied`, `too_far` or `unseen`.
    pub fn may_change(&self, id: PieceId, by: Option<u64>) -> Result<(), Refusal> {
        let slot = self.world.own_slot(id)?;
        let Some(by) = by else { return Ok(()) };
        let (record, mover) = (self.world.records.get(slot), &self.member(by)?.mover);
        if record.is(Flags::PROTECTED) {
            return Err(Refusal::Protected);
        }
        if self.is_foreign(record, mover) { Err(Refusal::Denied) } else { self.reach_piece(by, slot) }
    }

    /// [`World::remove`](crate::World::remove), refused first as [`may_change`](Self::may_change) is.
    pub fn remove(&mut self, id: PieceId, by: Option<u64>) -> Result<Piece, Error> {
        self.may_change(id, by)?;
        self.reground();
        self.spare_strangers(by, self.world.piece_bounds(id).unwrap_or_default(), |world| world.remove(id))?;
        self.world.remove(id)
    }

    /// [`World::upgrade`](crate::World::upgrade), refused first as [`may_change`](Self::may_change) is.
    pub fn upgrade(&mut self, id: PieceId, material: MaterialId, by: Option<u64>) -> Result<u16, Error> {
        self.may_change(id, by)?;
        self.world_mut().upgrade(id, material)
    }

    /// [`World::repair`](crate::World::repair), refused first as [`may_change`](Self::may_change) is.
    pub fn repair(&mut self, id: PieceId, hp: u32, by: Option<u64>) -> Result<u32, Error> {
        self.may_change(id, by)?;
        self.world_mut().repair(id, hp)
    }

    /// Gives a piece other turns about its origin, as one change, and returns its new stability.
    ///
    /// It keeps its id, owner, HP, door, fire and time to rise, and its version rises by one. The events are `Removed` and
    /// `Placed`. Refused as [`may_change`](Self::may_change) is, or as placing it there would be.
    pub fn rotate(&mut self, id: PieceId, turns: Turns, by: Option<u64>) -> Result<u16, Error> {
        self.reground();
        self.may_change(id, by)?;
        let slot = self.world.slot(id)?;
        let record = *self.world.records.get(slot);
        let piece = record.piece(self.world.catalogue());
        let placement = Placement::from(&piece).turned(turns);
        self.shape_of(&placement)?;
        if let Some(by) = by {
            self.admit_cells(&placement, by, Some(slot))?;
        }
        let occupied = self.is_occupied(&placement);
        let turn = |world: &mut World| {
            let outer = world.begin_batch();
            world.remove(id)?;
            world.settle_now();
            let stability = world.check(&placement)?;
            if occupied {
                return Err(Refusal::Occupied.into());
            }
            let version = piece.version.wrapping_add(1);
            world.insert(&Insertion { placement, version, grounded: false, ..Insertion::from(&piece) })?;
            let slot = world.slot(id)?;
            world.replace_record(slot, Record { beat: record.beat, ..*world.records.get(slot) });
            world.predict_stability(slot, stability);
            world.set_burning(slot, piece.burning.then_some(record.burns_at));
            world.end_batch(outer);
            Ok(stability)
        };
        self.spare_strangers(by, VoxelBox::new(piece.origin, piece.origin), turn)?;
        self.world.all_or_nothing(turn)
    }

    /// [`World::set_door`](crate::World::set_door), for an entity or for the game itself.
    ///
    /// An entity opens and closes a public door. To work any other, or to change the access, it must act for the
    /// owner whose claims hold the door, or else for the door's. Refused as `gone`, `not_a_door`, `denied`, `too_far`
    /// or `unseen`.
    pub fn set_door(&mut self, id: PieceId, door: Door, by: Option<u64>) -> Result<(), Error> {
        let slot = self.world.own_slot(id)?;
        if let Some(by) = by {
            let record = self.world.records.get(slot);
            let (mover, now) = (&self.member(by)?.mover, record.door().ok_or(Refusal::NotADoor)?);
            let is_public = now.access == Access::Public && door.access == Access::Public;
            let has_rights = || self.keeper(record).is_some_and(|keeper| mover.acts_for(keeper));
            if !mover.opens_doors || !(is_public || has_rights()) {
                return Err(Refusal::Denied.into());
            }
            self.reach_piece(by, slot)?;
            self.spare_strangers(Some(by), VoxelBox::new(record.origin, record.origin), |world| {
                world.set_door(id, door)
            })?;
        }
        self.world_mut().set_door(id, door)
    }
}
