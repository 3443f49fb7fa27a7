//! Squeezing past: a mob takes its steps, and those in its way take theirs, all at one moment.

use alloc::vec::Vec;

use super::mob::Mob;
use super::plan::{End, Plan};
use super::{Mobs, Round};
use crate::Place;
use crate::walk::MAX_BODY_WIDTH;

/// The most steps that it takes to get past a body.
const MOST_STEPS: usize = MAX_BODY_WIDTH as usize;
/// One that makes way looks for room among this many places.
const MOST_PLACES: usize = 64;

/// The steps of one entity, from where it was, and whether they are the next of its plan.
struct Shift {
    id: u64,
    route: Vec<Place>,
    is_planned: bool,
}

impl Round<'_> {
    /// Takes a mob on along its plan, and those who are there out of its way. False, with nothing changed, if one of
    /// them does not give way, is in the middle of a step, or has nowhere to go.
    pub(super) fn squeeze(&mut self, mobs: &mut Mobs, id: u64) -> bool {
        let route = mobs.0.get(&id).map(|mob| self.next_steps(id, mob)).unwrap_or_default();
        let Some(shifts) = (1..route.len()).find_map(|steps| self.try_squeeze(mobs, id, &route, steps))
        else {
            return false;
        };
        for Shift { id, route, is_planned } in shifts {
            let Some(mob) = mobs.0.get_mut(&id) else { continue };
            let plan =
                mob.plan.get_or_insert_with(|| Plan::walk([route[0]].into(), End::Open, mob.orders.goal));
            plan.target = None;
            if is_planned {
                route[1..].iter().for_each(|_| plan.advance());
            } else if !self.scout(id).is_some_and(|scout| scout.rejoin(plan)) {
                plan.reroute(&Vec::from_iter(route.iter().rev().copied()), 0);
            }
            (mob.ready_at, mob.in_range_of) = (self.now, mob.in_range_of.map(|_| route[0]));
            route.windows(2).for_each(|step| self.note_step(id, mob, step[0], step[1]));
        }
        true
    }

    /// Where a mob is, and the next few steps of its plan that are allowed.
    fn next_steps(&self, id: u64, mob: &Mob) -> Vec<Place> {
        let Some(scout) = self.scout(id) else { return Vec::new() };
        let ahead = mob.plan.iter().flat_map(|plan| plan.ahead().iter().skip(1).take(MOST_STEPS));
        let steps = ahead.scan(scout.member.at, |at, &next| scout.step_to(*at, next).inspect(|&to| *at = to));
        [scout.member.at].into_iter().chain(steps).collect()
    }

    /// Moves a mob so many steps of a route, and the others aside; or nobody.
    fn try_squeeze(&mut self, mobs: &Mobs, id: u64, route: &[Place], steps: usize) -> Option<Vec<Shift>> {
        let (roster, to) = (&self.zone.roster, route[steps]);
        let bulk = roster.get(id)?.bulk;
        let in_the_way = |&place| roster.solids.all_in_the_way(id, bulk, place);
        let is_ready = |mob: &Mob| {
            mob.gives_way && (mob.ready_at <= self.now || mob.hold.is_some() || mob.is_attacking())
        };
        let mut passed: Vec<u64> = route[1..=steps].iter().flat_map(in_the_way).collect();
        passed.sort_unstable();
        passed.dedup();
        // Between narrow bodies it is one step or none.
        let is_wide =
            bulk.width > 1 || passed.iter().any(|&id| roster.get(id).is_some_and(|it| it.bulk.width > 1));
        if (steps > 1 && !is_wide) || !passed.iter().all(|other| mobs.0.get(other).is_some_and(is_ready)) {
            return None;
        }
        passed.retain(|&other| in_the_way(&to).any(|there| there == other));

        let mut shifts = Vec::from([Shift { id, route: route[..=steps].into(), is_planned: true }]);
        self.zone.roster.put(id, to, false);
        for other in passed {
            let Some(shift) = self.way_out(mobs, other, id, route) else {
                shifts.iter().for_each(|shift| self.zone.roster.put(shift.id, shift.route[0], false));
                return None;
            };
            self.zone.roster.put(other, *shift.route.last()?, false);
            shifts.push(shift);
        }
        Some(shifts)
    }

    /// Where a mob goes for one that comes along a route: on with its own plan, or else anywhere off that route.
    fn way_out(&self, mobs: &Mobs, id: u64, comer: u64, coming: &[Place]) -> Option<Shift> {
        let (scout, mut route) = (self.scout(id)?, self.next_steps(id, mobs.0.get(&id)?));
        let (bulk, other) = (scout.member.bulk, self.zone.roster.get(comer)?);
        let most = usize::from(bulk.width.max(other.bulk.width));
        let is_clear = |at: Place| {
            let mut ahead = coming.iter().skip_while(|&&place| place != other.at);
            scout.is_free(at) && !ahead.any(|&place| bulk.overlaps(at, other.bulk, place))
        };
        if let Some(steps) = (1..route.len().min(most + 1)).find(|&steps| is_clear(route[steps])) {
            route.truncate(steps + 1);
            return Some(Shift { id, route, is_planned: true });
        }
        // It passes only the one that it makes way for, and only by steps that it can take back.
        let solids = &self.zone.roster.solids;
        let is_open = |at| solids.all_in_the_way(id, bulk, at).all(|there| there == comer);
        let back = Some([scout.member.at, coming[0]].into()).filter(|_| most == 1);
        let is_two_way = |route: &Vec<Place>| {
            route
                .windows(2)
                .all(|it| scout.step_to(it[0], it[1]) == Some(it[1]) && scout.step_to(it[1], it[0]).is_some())
        };
        let route = back.filter(is_two_way).or_else(|| {
            scout.flood(MOST_PLACES, is_open, |flood| {
                let (number, at) = flood.last();
                is_clear(at).then(|| scout.route(flood, number)).filter(is_two_way)
            })
        });
        route.filter(|route| route.last().is_some_and(|&at| scout.is_free(at))).map(|route| Shift {
            id,
            route,
            is_planned: false,
        })
    }
}
