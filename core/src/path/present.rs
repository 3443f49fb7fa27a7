//! What a mover that follows an old path may do where it stands, in the world as it is.

use alloc::vec::Vec;

use super::goal::Target;
use super::rules::Rules;
use super::touch::Arm;
use super::{Break, Goal};
use crate::overlay::{Flags, Slot};
use crate::{Direction, PieceId, Place, Walker, World};

/// A body on a surface that it fits on.
pub(crate) struct Present<'a> {
    rules: Rules<'a>,
    at: Place,
}

impl<'a> Present<'a> {
    /// `None` if it has no footing at exactly that place.
    pub(crate) fn new(world: &'a World, walker: Walker<'a>, at: Place) -> Option<Self> {
        (walker.stand(at) == Ok(at)).then_some(Self { rules: Rules::plain(world, walker), at })
    }

    /// Whether a path to the goal could end here.
    pub(crate) fn is_at(&self, goal: Goal) -> bool {
        let ends = Target::new(&self.rules, goal).ok().zip(self.rules.spot(self.at));
        ends.is_some_and(|(target, spot)| target.holds(&self.rules, spot))
    }

    /// Whether a piece stands, and is within reach of a blow.
    pub(crate) fn reaches(&self, piece: PieceId) -> bool {
        let arm = Arm::new(&self.rules.walker, self.at);
        self.rules.world.records.find(piece).is_some_and(|slot| arm.reaches(slot))
    }

    /// The piece to strike so as to get to the next place of a path. `None` if there is none, or if something that
    /// the path does not name is in the way too.
    pub(crate) fn piece_to_strike(&self, next: Place, breaks: &[Break]) -> Option<PieceId> {
        let (_, pieces) = self.slots_before(Direction::between(self.at, next)?)?;
        let (arm, id) = (Arm::new(&self.rules.walker, self.at), |slot| self.rules.world.records.get(slot).id);
        let is_planned = pieces.iter().all(|&slot| breaks.iter().any(|one| one.piece == id(slot)));
        // A wall across the step is in reach even if it is level only with where the step ends.
        let nearest = pieces.iter().find(|&&slot| arm.touches(slot)).or(pieces.first());
        nearest.filter(|_| is_planned).map(|&slot| id(slot))
    }

    /// Where a step would lead once some pieces were broken, and which. `None` if no breaking opens it.
    pub(crate) fn breach(&self, direction: Direction) -> Option<(Place, Vec<PieceId>)> {
        let (to, pieces) = self.slots_before(direction)?;
        let records = pieces.into_iter().map(|slot| self.rules.world.records.get(slot));
        let ids: Option<Vec<_>> =
            records.map(|record| (!record.is(Flags::PROTECTED)).then_some(record.id)).collect();
        Some((to, ids.filter(|ids| !ids.is_empty())?))
    }

    fn slots_before(&self, direction: Direction) -> Option<(Place, Vec<Slot>)> {
        let (walker, tile, (x, y)) = (&self.rules.walker, self.at.tile(), direction.offset());
        let (near, from) = self.rules.walker.locate(self.at)?;
        let (to, mut pieces) = (walker.breach(near, tile, from, direction)?, Vec::new());
        walker.in_the_way(near, tile, (from, to), direction, &mut pieces);
        Some((Place::new(tile.x + x, tile.y + y, to.height), pieces))
    }
}
