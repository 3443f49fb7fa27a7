//! Ways that need no search: straight at a goal that moves, and back onto a path.

use alloc::vec;
use alloc::vec::Vec;

use super::mob::Mob;
use super::plan::{End, Plan};
use super::scout::{Scout, tiles_between};
use crate::Place;
use crate::path::{Goal, open_cost};
use crate::zone::entities::means;

/// The longest straight way, in tiles.
const LONGEST: usize = 256;
/// A mob looks for its path this far off, in tiles, and among this many places round it.
const FURTHEST_OFF: usize = 64;
const MOST_PLACES: usize = 256;

impl Scout<'_> {
    /// The straight way to a goal, if that is open, and no other could be cheaper.
    pub(super) fn straight(&self, from: Place, mob: &Mob, goal: Goal) -> Option<Vec<Place>> {
        let is_in_reach = |centre: &Place| tiles_between(from, *centre) <= LONGEST;
        let centre = goal.centre().filter(is_in_reach).filter(|_| self.has_time())?;
        let least = mob.costs.least();
        let is_cheapest = |at| mob.costs.at(self.walker(), at) <= least;
        self.line((from, centre), is_cheapest, |at| self.is_at(at, goal))
    }

    /// One step toward a goal, which it could take back: something to do until its search has ended.
    pub(super) fn stopgap(&self, mob: &Mob, goal: Goal) -> Option<Plan> {
        let at = self.member.at;
        let is_safe = |&to: &Place| {
            self.is_free(to) && self.step_to(to, at).is_some() && self.is_no_dearer(&mob.costs, to, at)
        };
        let to = Self::ways(at, goal.centre()?).find_map(|way| self.step(at, way).filter(is_safe))?;
        Some(Plan::walk(vec![at, to], End::Open, goal))
    }

    /// Has a plan begin where the mob is now. False if it finds no short way onto it.
    pub(super) fn rejoin(&self, plan: &mut Plan) -> bool {
        let (at, walkable) = (self.member.at, plan.walkable());
        let off = tiles_between(at, walkable[0]);
        let near = &walkable[..walkable.len().min(2 * off + 8)];
        let on_it = |at| near.iter().rposition(|&place| means(place, at));
        let way_back = || {
            // The join that saves most, and else the nearest.
            let gap = |a: Place, b: Place| open_cost(a.x.abs_diff(b.x), a.y.abs_diff(b.y)) as i64;
            let best = (0..near.len()).min_by_key(|&index| gap(at, near[index]) - gap(near[0], near[index]));
            let nearest = (0..near.len()).min_by_key(|&index| gap(at, near[index]));
            let mut joins = best.into_iter().chain(nearest);
            joins.find_map(|index| Some((self.line_to(at, near[index])?, index))).or_else(|| {
                self.flood(
                    if self.has_time() { MOST_PLACES } else { 0 },
                    |_| true,
                    |flood| {
                        let (number, place) = flood.last();
                        on_it(place).map(|index| (self.route(flood, number), index))
                    },
                )
            })
        };
        let found = (off <= FURTHEST_OFF).then(|| on_it(at).map(|index| (vec![at], index)).or_else(way_back));
        found.flatten().map(|(route, joins)| plan.reroute(&route, joins)).is_some()
    }
}
