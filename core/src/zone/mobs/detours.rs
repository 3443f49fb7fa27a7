//! Ways round solid bodies.

use alloc::vec::Vec;

use super::mob::Mob;
use super::plan::{End, Plan};
use super::scout::{Flood, Scout, tiles_between};
use crate::path::{Break, Costs, Goal};
use crate::space::HEIGHT_UNITS;
use crate::zone::entities::means;
use crate::{Direction, Place};

/// A mob looks through this many free places, for one of this many next steps of its plan.
const MOST_PLACES: usize = 192;
const MOST_STEPS: usize = 24;
/// Within this many tiles of where it was going, another place may do as well.
const NEAR: usize = 10;
/// Of the places that are nearer to its goal, it tries the way on from this many.
const MOST_TRIES: usize = 3;

impl Scout<'_> {
    /// Has a plan pass a body by a step that is an eighth of a turn off, and gives where that leads.
    pub(super) fn sidestep(&self, plan: &mut Plan, costs: &Costs) -> Option<Place> {
        let (at, walkable) = (self.member.at, plan.walkable());
        let (way, after) = (Direction::between(at, *walkable.get(1)?)? as usize, walkable.get(2).copied());
        let aside = [1, 7].into_iter().filter(|_| way < 8).find_map(|turn| {
            let to = self
                .walker()
                .step(at, Direction::ALL[(way + turn) % 8])
                .ok()
                .filter(|&to| self.is_free(to))?;
            match after {
                _ if !self.is_no_dearer(costs, to, walkable[1]) => None,
                // Only `after` may be taken, or it could step aside from its own detour for ever.
                Some(after) => {
                    self.line_to(to, after).filter(|on| on.iter().rev().skip(1).all(|&at| self.is_free(at)))
                }
                None => (plan.is_clear() && self.is_at(to, plan.goal)).then(|| [to].into()),
            }
        });
        let route: Vec<Place> = [at].into_iter().chain(aside?).collect();
        plan.reroute(&route, if after.is_some() { 2 } else { 1 });
        Some(route[1])
    }

    /// The step that brings it nearest to a place and is free, or else the nearest and who is in its way. `None` if the
    /// ground itself is in the way.
    #[inline]
    pub(super) fn press(&self, toward: Place, costs: &Costs) -> Option<(Place, Option<u64>)> {
        let (at, walker) = (self.member.at, self.walker());
        let (x, y) = (i64::from(toward.x - at.x), i64::from(toward.y - at.y));
        let gain = |way: Direction| {
            let (east, north) = (i64::from(way.offset().0), i64::from(way.offset().1));
            2 * (x * east + y * north) - east * east - north * north
        };
        let best = Self::ways(at, toward).next()?;
        let ahead = walker.step(at, best).ok().filter(|&to| self.is_no_dearer(costs, to, at))?;
        let Some(by) = self.in_the_way(ahead) else { return Some((ahead, None)) };
        let turned = |eighths: usize| Direction::ALL[(best as usize + eighths) % 8];
        let turns = if gain(turned(1)) >= gain(turned(7)) { [1, 7, 2] } else { [7, 1, 6] };
        let aside = turns.into_iter().map(turned).filter(|&way| gain(way) > 0).find_map(|way| {
            // Most are taken, and that is quicker to tell than where a step leads.
            let level = Place::new(at.x + way.offset().0, at.y + way.offset().1, at.height);
            let to = self.is_free(level).then(|| walker.step(at, way).ok())??;
            ((to == level || self.is_free(to)) && self.is_no_dearer(costs, to, at)).then_some(to)
        });
        Some(aside.map_or((ahead, Some(by)), |to| (to, None)))
    }

    /// A plan over free places: to a later step of the old one, to another place that serves as well, or else to
    /// one that is nearer.
    pub(super) fn detour(&self, mob: &Mob) -> Option<Plan> {
        let (plan, at) = (mob.plan.as_ref()?, self.member.at);
        let walkable = plan.walkable();
        let (later, last) = (&walkable[..walkable.len().min(MOST_STEPS)], *walkable.last()?);
        let (has_choice, next) = (!mob.is_idle && walkable.len() <= MOST_STEPS, plan.next()?);
        let has_later = later[1..].iter().any(|&place| self.is_free(place));
        // Going nearer is progress only if the way on from there is straight.
        let centre = plan.goal.centre().filter(|_| !mob.is_idle && plan.is_clear());
        let (mut nearer, mut tries) = (None, 0..MOST_TRIES);

        let accepts = |place| self.is_free(place) && self.is_no_dearer(&mob.costs, place, next);
        let found = self.flood(MOST_PLACES, accepts, |flood| {
            let (number, place) = flood.last();
            if let Some(joins) = later.iter().rposition(|&step| has_later && means(step, place)) {
                let mut plan = plan.clone();
                plan.reroute(&self.route(flood, number), joins);
                return Some(plan);
            }
            if nearer.is_none() && centre.is_some_and(|to| is_nearer(place, at, to)) && tries.next().is_some()
            {
                nearer = self.straight(place, mob, plan.goal).map(|on| {
                    let steps = self.route(flood, number).into_iter().chain(on.into_iter().skip(1));
                    Plan::walk(steps.collect(), End::Goal, plan.goal)
                });
            }
            (has_choice && tiles_between(place, last) <= NEAR).then(|| self.instead(plan, flood)).flatten()
        });
        found.or(nearer)
    }

    /// The plan that ends, or breaks in, at a flood's last place, if that is as good as where the old one does.
    fn instead(&self, plan: &Plan, flood: &Flood) -> Option<Plan> {
        let (number, place) = flood.last();
        if plan.next_break().is_none() {
            let goal = plan.prize().map(Goal::Piece).or((plan.end == End::Goal).then_some(plan.goal))?;
            return self
                .is_at(place, goal)
                .then(|| Plan::walk(self.route(flood, number), plan.end, plan.goal));
        }
        let [from, to] = *plan.ahead()[plan.walkable().len() - 1..].first_chunk()?;
        let is_along_it = match (to.x - from.x, to.y - from.y) {
            (0, 0) => false,
            (0, _) => place.y == from.y,
            _ => place.x == from.x,
        };
        if !is_along_it || place.height.abs_diff(from.height) > 2 * HEIGHT_UNITS as u32 {
            return None;
        }
        let (beyond, pieces) = self.present(place)?.breach(Direction::between(from, to)?)?;
        let mut steps = self.route(flood, number);
        let breaks = pieces.into_iter().map(|piece| Break { step: steps.len() - 1, piece }).collect();
        steps.push(beyond);
        let mut plan = Plan::walk(steps, End::Open, plan.goal);
        plan.breaks = breaks;
        Some(plan)
    }
}

/// Whether a place is over a metre nearer to a centre than another is.
fn is_nearer(place: Place, than: Place, centre: Place) -> bool {
    let square =
        |at: Place| u64::from(at.x.abs_diff(centre.x)).pow(2) + u64::from(at.y.abs_diff(centre.y)).pow(2);
    square(place) + 2 * square(place).isqrt() + 2 < square(than)
}
