//! A world that is one part of a larger one: what it may change, and its copies of what its neighbours have.

use super::{Insertion, World};
use crate::overlay::{PieceId, Record, Slot};
use crate::space::{Territory, Tile, VoxelBox};
use crate::{Error, Refusal};

impl World {
    /// The chunks that are its own, if not all are.
    pub fn territory(&self) -> Option<Territory> {
        self.territory
    }

    /// Makes this one zone of a larger world, or with `None` a whole one again. It is not saved.
    ///
    /// From now on a piece, a claim or an edit of the terrain is refused as `border` unless all of it is in the
    /// territory. So is a piece that only another zone's would hold. What stands already stays.
    pub fn set_territory(&mut self, territory: Option<Territory>) {
        self.territory = territory;
    }

    /// Whether a column is its own.
    #[inline]
    pub fn owns(&self, tile: Tile) -> bool {
        self.territory.is_none_or(|territory| territory.contains(tile))
    }

    /// Takes away the copies of other zones' pieces that are `gone`, and adds or updates those of `pieces`, as one change.
    ///
    /// A copy is foreign and protected, and has no stability: it blocks, holds nothing up, and never falls. Fails as
    /// [`insert`](Self::insert) does, and as `border` for a piece that is in the territory; the others go in even then.
    pub fn mirror_pieces(&mut self, gone: &[PieceId], pieces: &[Insertion]) -> Result<(), Error> {
        // Each zone counts its own ids.
        let next_id = self.next_id;
        let outcome = self.batch(|world| {
            for &id in gone {
                if let Some(slot) = world.records.find(id).filter(|&slot| world.is_abroad(slot)) {
                    world.take_away(slot);
                }
            }
            pieces.iter().map(|piece| world.mirror_piece(*piece)).reduce(Result::and)
        });
        self.next_id = next_id;
        outcome.unwrap_or(Ok(()))
    }

    fn mirror_piece(&mut self, mut piece: Insertion) -> Result<(), Error> {
        (piece.placement.protected, piece.stability) = (true, Some(0));
        let record = self.draft_insertion(&piece)?;
        let is_own = self.records.find(record.id).is_some_and(|slot| !self.is_abroad(slot));
        if is_own || self.owns(record.origin.tile()) {
            return Err(Refusal::Border.into());
        }
        self.put_stated(record);
        Ok(())
    }

    /// Refused as `border` unless all of a box is its own.
    #[inline]
    pub(crate) fn check_owned(&self, area: VoxelBox) -> Result<(), Refusal> {
        if self.territory.is_none_or(|territory| territory.holds(area)) {
            Ok(())
        } else {
            Err(Refusal::Border)
        }
    }

    /// The same for a piece's cells.
    #[inline]
    pub(super) fn check_inside(&self, record: &Record) -> Result<(), Refusal> {
        self.territory.map_or(Ok(()), |_| self.check_owned(self.shapes.of(record).bounds(record.origin)))
    }

    /// Whether a piece is another zone's.
    pub(crate) fn is_abroad(&self, slot: Slot) -> bool {
        !self.owns(self.records.get(slot).origin.tile())
    }

    /// [`slot`](Self::slot), but `border` for another zone's piece.
    pub(crate) fn own_slot(&self, id: PieceId) -> Result<Slot, Refusal> {
        Some(self.slot(id)?).filter(|&slot| !self.is_abroad(slot)).ok_or(Refusal::Border)
    }
}
