//! What a mob does when a solid body is in its way.
//!
//! It steps aside if that is no detour, and swaps with one that comes the other way. Otherwise it waits, and thinks now
//! and then, those first who have waited longest for that. Every wait ends in one of three things: someone who moves,
//! someone who stands, or a ring. Mobs go round or squeeze past those who stand, and the least id of a ring goes first.

use alloc::vec::Vec;

use super::mob::{Hold, Mob};
use super::plan::{End, Plan};
use super::scout::Scout;
use super::{Mobs, Round};
use crate::Place;
use crate::path::Goal;
use crate::zone::roster::Member;

/// The most mobs of a queue, and the most steps of a plan, that are looked through.
const LONGEST_QUEUE: usize = 64;
/// After the time of this many steps it looks for a way round a queue that moves.
const SHORT_WAIT: u64 = 4;
/// After this many, one that a stream of others could keep waiting for ever pushes in.
const LONG_WAIT: u64 = 16;
/// The most ticks between two thoughts.
const MOST_REST: u64 = 60;
/// How long a mob presses on before it makes sure again that the way is straight.
const PRESS_TICKS: u64 = 40;
/// A mob's heading is that of this many steps.
const HEADING_STEPS: usize = 8;
/// The most bodies that a mob's searches go round.
pub(super) const MAX_SHUNNED: usize = 4;

/// What is at the head of a queue.
#[derive(PartialEq)]
enum Head {
    Moving,
    Standing,
    /// The mob itself, and whether it has the least id in the ring.
    Ring(bool),
    OutOfSight,
}

impl Mobs {
    fn stands(&self, id: u64) -> bool {
        self.0.get(&id).is_none_or(Mob::stands)
    }

    /// Whether it is where it means to stay.
    fn rests(&self, id: u64) -> bool {
        self.0.get(&id).is_none_or(|mob| mob.next().is_none() && (mob.is_idle || mob.stuck_at.is_some()))
    }

    pub(super) fn gives_way(&self, id: u64) -> bool {
        self.0.get(&id).is_some_and(|mob| mob.gives_way)
    }

    fn head_of_queue(&self, id: u64, mut ahead: u64) -> Head {
        let mut is_first = true;
        for _ in 0..LONGEST_QUEUE {
            if ahead == id {
                return Head::Ring(is_first);
            }
            is_first &= id < ahead;
            match self.0.get(&ahead).and_then(|mob| mob.hold) {
                Some(hold) => ahead = hold.by,
                None => return if self.stands(ahead) { Head::Standing } else { Head::Moving },
            }
        }
        Head::OutOfSight
    }
}

impl Round<'_> {
    pub(super) fn sort_out_crowds(&mut self, mobs: &mut Mobs) {
        let held_up = core::mem::take(&mut self.held_up).into_iter();
        let mut thinkers: Vec<_> = held_up.filter_map(|id| Some((self.jostle(mobs, id)?, id))).collect();
        thinkers.retain(|&(thinks_at, _)| thinks_at <= self.now);
        thinkers.sort_unstable();
        for (_, id) in thinkers {
            if self.allowance.get() > 0 {
                self.think(mobs, id);
            }
        }
    }

    /// Tries what costs next to nothing. If the mob must wait, this gives the tick at which it is to think.
    fn jostle(&mut self, mobs: &mut Mobs, id: u64) -> Option<u64> {
        let (scout, mob, now) = (self.scout(id)?, mobs.0.get_mut(&id)?, self.now);
        let (hold, plan, at) = (mob.hold.take()?, mob.plan.as_ref()?, scout.member.at);
        let next = plan.next()?;
        let by = scout.in_the_way(next);
        let to = match by {
            None => scout.step_to(at, next).filter(|&to| to == next || scout.is_free(to)),
            Some(_) if now < mob.presses_until => None,
            Some(_) => self.get_round(&scout, mob),
        };
        if let Some(to) = to {
            self.take_step(id, mob, at, to);
            return None;
        }
        let by = by?;
        let (step_ticks, own) = (u64::from(mob.orders.step_ticks), heading(mob)?);
        let other = mobs.0.get(&by).filter(|other| !other.is_attacking());
        let is_head_on = other.is_some_and(|other| {
            let is_against = |(x, y): (i64, i64)| x * own.0 + y * own.1 < 0;
            let meets = |(next, it): (Place, &Member)| it.bulk.overlaps(next, scout.member.bulk, at);
            (other.hold.is_some() && heading(other).is_some_and(is_against))
                || other.next().and_then(|next| Some((next, self.zone.roster.get(by)?))).is_some_and(meets)
        });
        let moves_at = other.filter(|other| !other.stands()).map(|other| other.ready_at);
        if is_head_on && self.squeeze(mobs, id) {
            return None;
        }
        let mob = mobs.0.get_mut(&id)?;
        mob.ready_at = moves_at.unwrap_or(u64::MAX).clamp(now + 1, now + step_ticks);
        mob.hold = Some(Hold { by, queues: hold.queues && moves_at.is_none(), ..hold });
        Some(hold.thinks_at)
    }

    /// A step past a body that is no real detour.
    fn get_round(&self, scout: &Scout<'_>, mob: &mut Mob) -> Option<Place> {
        let (is_chasing, plan) = (mob.is_chasing(self.now), mob.plan.as_mut()?);
        if !is_chasing || mob.is_idle || !plan.is_straight() {
            return scout.sidestep(plan, &mob.costs);
        }
        let (to, _) = scout.press(plan.goal.centre()?, &mob.costs).filter(|(_, by)| by.is_none())?;
        plan.become_step(scout.member.at, to, plan.goal);
        mob.presses_until = self.now + PRESS_TICKS;
        Some(to)
    }

    fn think(&mut self, mobs: &mut Mobs, id: u64) -> Option<()> {
        let (mob, now) = (mobs.0.get_mut(&id)?, self.now);
        let (hold, step_ticks) = (mob.hold.as_mut()?, u64::from(mob.orders.step_ticks));
        let (by, waited) = (hold.by, now.saturating_sub(hold.since));
        hold.thinks_at = now + (waited / 2).min(MOST_REST).max(step_ticks);
        self.allowance.set(self.allowance.get().saturating_sub(LONGEST_QUEUE as u32 / 4));
        let (head, steps_waited) = (mobs.head_of_queue(id, by), waited / step_ticks);
        let is_starved = head == Head::OutOfSight || self.zone.roster.get(id)?.bulk.width > 1;
        let pushes_in = match head {
            Head::Ring(is_first) => is_first || steps_waited >= SHORT_WAIT,
            _ => is_starved && steps_waited >= LONG_WAIT && !mobs.stands(by),
        };
        if (pushes_in && self.squeeze(mobs, id)) || (head != Head::Standing && steps_waited < SHORT_WAIT) {
            return None;
        }
        let mob = mobs.0.get_mut(&id)?;
        if let Some(plan) = self.scout(id)?.detour(mob) {
            (mob.plan, mob.ready_at, mob.presses_until) = (Some(plan), now + 1, 0);
        } else if mobs.stands(by) {
            self.face_those_who_stand(mobs, id, by);
        }
        None
    }

    /// With no way round: it squeezes past if there is room beyond, and else joins them.
    fn face_those_who_stand(&mut self, mobs: &mut Mobs, id: u64, by: u64) -> Option<()> {
        let (scout, mob) = (self.scout(id)?, mobs.0.get(&id)?);
        let (plan, at) = (mob.plan.as_ref()?, scout.member.at);
        let places = plan.walkable().iter().skip(1).take(LONGEST_QUEUE);
        let packed: Vec<u64> = places.map_while(|&place| scout.in_the_way(place)).collect();
        let has_room = packed.len() < plan.walkable().len() - 1 && packed.len() < LONGEST_QUEUE;
        let is_last_leg = plan.breach().is_none() && !has_room;
        let is_for_a_place = matches!(mob.orders.goal, Goal::Place(_) | Goal::Beside(_));
        let (end, goal) = (plan.end, plan.goal);
        let unmoved = packed.into_iter().find(|&other| !mobs.gives_way(other)).filter(|_| !is_last_leg);
        if has_room && unmoved.is_none() && self.squeeze(mobs, id) {
            return None;
        }
        let (is_among_resting, mob) = (is_last_leg && mobs.rests(by), mobs.0.get_mut(&id)?);
        mob.hold.as_mut()?.queues = true;
        let unmoved = unmoved.and_then(|other| Some((other, self.zone.roster.get(other)?.at)));
        match (unmoved, end) {
            _ if mob.is_idle => _ = mob.plan.take_if(|_| is_among_resting || unmoved.is_some()),
            (Some(other), _) if mob.shunned.len() < MAX_SHUNNED && !mob.shunned.contains(&other) => {
                mob.shunned.push(other);
                mob.is_outdated = true;
            }
            (Some(_), _) if mob.request.is_none() && !mob.is_outdated => self.give_up(id, mob, at),
            (None, End::Goal) if is_among_resting && is_for_a_place => self.arrive(id, mob, at),
            (None, End::Nearest) if is_among_resting => {
                mob.plan = Some(Plan::walk([at].into(), End::Nowhere, goal))
            }
            _ => {}
        }
        mob.hold.take_if(|_| mob.plan.as_ref().and_then(Plan::next).is_none());
        None
    }
}

/// Which way a mob goes over its next few steps.
fn heading(mob: &Mob) -> Option<(i64, i64)> {
    let ahead = mob.plan.as_ref()?.ahead();
    let (from, to) = (ahead[0], ahead[HEADING_STEPS.min(ahead.len() - 1)]);
    Some((i64::from(to.x - from.x), i64::from(to.y - from.y)))
}
