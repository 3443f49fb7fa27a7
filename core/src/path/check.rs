//! Whether a path is still good.

use alloc::vec::Vec;

use super::rules::Rules;
use super::{Path, PathOptions};
use crate::overlay::Flags;
use crate::walk::ROUGH_HEIGHT;
use crate::walk::moves::Area;
use crate::{BodyId, Direction, Error, Mover, PieceId, Place, Stamp, World};

/// With more changes near a path than this, trying every step is quicker than sorting them out.
const FEW_CHANGES: usize = 16;

/// Who a path was planned for, and when its steps were last known to be good.
#[derive(Clone, Debug)]
pub(super) struct Checked {
    body: BodyId,
    mover: Mover,
    stamp: Stamp,
    from: usize,
}

impl Checked {
    /// For a path that was saved. Whoever follows it tries each step.
    pub(super) fn never() -> Self {
        Self { body: BodyId::DEFAULT, mover: Mover::default(), stamp: Stamp::NONE, from: usize::MAX }
    }

    pub(super) fn now(rules: &Rules<'_>) -> Self {
        Self { body: rules.walker.id, mover: rules.walker.mover.clone(), stamp: rules.world.stamp(), from: 0 }
    }
}

/// Stamps differ between worlds that are alike, so they are no part of a path's value.
impl PartialEq for Checked {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Checked {}

impl Path {
    /// The index of the first place, from `from` on, that the path can no longer be followed from; `None` if
    /// it is still good. The pieces in `breaks` are no obstacle.
    ///
    /// If the world has not changed since the last call, this only compares a stamp. Otherwise it tries the
    /// steps close to the changes. It does not look for a better path, nor notice an edit of `steps`.
    pub fn check(&mut self, world: &World, from: usize) -> Option<usize> {
        let steps = self.steps.get(from..).filter(|steps| !steps.is_empty())?;
        let trusted = from >= self.checked.from;
        if trusted && self.checked.stamp == world.stamp() {
            return None;
        }
        let Ok(walker) = world.walker(self.checked.body, &self.checked.mover) else { return Some(from) };
        let changes = world.changes_since(self.checked.stamp).filter(|_| trusted).and_then(|changes| {
            let bounds = steps.iter().map(|place| Area::of_tile(place.tile())).reduce(Area::union)?;
            let mut near = heapless::Vec::<Area, FEW_CHANGES>::new();
            for area in
                changes.filter_map(|area| Area::from(area).affected(walker.body.width).overlap(bounds))
            {
                near.push(area).ok()?;
            }
            Some(near)
        });
        let in_doubt = |place: Place| {
            changes.as_ref().is_none_or(|near| near.iter().any(|area| area.contains(place.tile())))
        };
        let breaks = |id| self.breaks.iter().any(|broken| broken.piece == id);
        let rules = Rules::plain(world, walker);
        let bad = (from..self.steps.len())
            .find(|&index| in_doubt(self.steps[index]) && !holds(&rules, &self.steps[index..], 0, &breaks));
        if bad.is_none() {
            (self.checked.stamp, self.checked.from) = (world.stamp(), from);
        }
        bad
    }
}

impl World {
    /// The index of the first of some rough places that the next cannot be stepped to from, or that is no place
    /// to stand; `None` if they are a path. The pieces in `breaks` are no obstacle.
    ///
    /// Fails for a coordinate past the limits.
    pub fn check_path(
        &self,
        steps: &[Place],
        breaks: &[PieceId],
        options: &PathOptions,
    ) -> Result<Option<usize>, Error> {
        let rules = Rules::new(self, options)?;
        steps.iter().try_for_each(|place| place.checked().map(|_| ()))?;
        let mut breaks = breaks.to_vec();
        breaks.sort_unstable();
        let breaks = |id| breaks.binary_search(&id).is_ok();
        Ok((0..steps.len()).find(|&index| !holds(&rules, &steps[index..], ROUGH_HEIGHT as u32, &breaks)))
    }
}

/// Whether the body can stand on the first place, and step to the second if there is one. Heights may be off
/// by `slack`.
fn holds(rules: &Rules<'_>, steps: &[Place], slack: u32, breaks: &dyn Fn(PieceId) -> bool) -> bool {
    let surface =
        |at: Place| rules.walker.locate(at).filter(|(_, stand)| stand.height.abs_diff(at.height) <= slack);
    let (walker, tile) = (&rules.walker, steps[0].tile());
    let Some((near, from)) = surface(steps[0]) else { return false };
    let mut pieces = Vec::new();
    let fits = walker.fits(near, tile, from);
    if !fits {
        if !walker.could_fit(near, tile, from) {
            return false;
        }
        walker.straddled(near, tile, from, &mut pieces);
    }
    if let Some(&next) = steps.get(1) {
        let Some((_, to)) = surface(next) else { return false };
        let exact = (Place { height: from.height, ..steps[0] }, Place { height: to.height, ..next });
        let Some(direction) = Direction::between(exact.0, exact.1) else { return false };
        if !fits || walker.advance(near, tile, from, direction) != Some(to) {
            if walker.breach(near, tile, from, direction) != Some(to) {
                return false;
            }
            walker.in_the_way(near, tile, (from, to), direction, &mut pieces);
        }
    }
    let mut records = pieces.iter().map(|&slot| rules.world.records.get(slot));
    records.all(|record| breaks(record.id) && !record.is(Flags::PROTECTED))
}
