//! What a mover that follows an old path may do where it stands, in the world as it is.

use alloc::vec::Vec;

use super::goal::Target;
use super::rules::Rules;
use super::touch::Arm;
use super::{Goal, Path};
use crate::{BodyId, Direction, Mover, PieceId, Place, World};

/// A body on a surface that it fits on.
pub(crate) struct Present<'a> {
    rules: Rules<'a>,
    at: Place,
}

impl<'a> Present<'a> {
    /// `None` if it has no footing at exactly that place.
    pub(crate) fn new(world: &'a World, body: BodyId, mover: &'a Mover, at: Place) -> Option<Self> {
        let walker = world.walker(body, mover).ok()?;
        (walker.stand(at) == Ok(at)).then_some(Self { rules: Rules { world, walker, price: None }, at })
    }

    /// Whether a path to the goal could end here.
    pub(crate) fn is_at(&self, goal: Goal) -> bool {
        let ends = Target::new(&self.rules, goal).ok().zip(self.rules.spot(self.at));
        ends.is_some_and(|(target, spot)| target.holds(&self.rules, spot))
    }

    /// The piece to strike at a step of a path that goes no further. `None` if it is gone or out of reach, or if
    /// something that the path does not name is in the way too.
    pub(crate) fn piece_to_strike(&self, path: &Path, step: usize) -> Option<PieceId> {
        let (Rules { world, walker, .. }, tile) = (&self.rules, self.at.tile());
        let arm = Arm::new(walker, self.at);
        let Some(&next) = path.steps.get(step + 1) else {
            return path
                .attack
                .filter(|&piece| world.records.find(piece).is_some_and(|slot| arm.reaches(slot)));
        };
        let ((near, from), direction) = (self.rules.rough(self.at)?, Direction::between(self.at, next)?);
        let (to, mut pieces) = (walker.breach(near, tile, from, direction)?, Vec::new());
        walker.in_the_way(near, tile, (from, to), direction, &mut pieces);
        let id = |slot| world.records.get(slot).id;
        let is_planned = pieces.iter().all(|&slot| path.breaks.iter().any(|one| one.piece == id(slot)));
        // A wall across the step is in reach even if it is level only with where the step ends.
        let nearest = pieces.iter().find(|&&slot| arm.touches(slot)).or(pieces.first());
        nearest.filter(|_| is_planned).map(|&slot| id(slot))
    }
}
