//! What a mob does when its time has come: a step, a blow, or asking the way.

use super::Round;
use super::mob::{Hold, Mob};
use super::plan::{End, Plan};
use super::scout::Scout;
use crate::path::{DIAGONAL_COST, Goal, SIDE_COST, climb_cost};
use crate::zone::entities::means;
use crate::{Cause, PieceId, Place, ZoneEvent};

/// A mob looks this many steps along its path for changes, once in every `LOOK_EVERY` steps. What lies further on
/// may well have changed again before it gets there.
const HORIZON: usize = 16;
const LOOK_EVERY: usize = 4;
/// One that is in range of a target that stands still makes sure of that once in this many ticks.
const WATCH_EVERY: u64 = 4;
/// A crowd round a goal that moves soon moves too, so a mob in it thinks only after this many ticks without a step.
const CHASER_WAITS: u64 = 20;

/// What a mob has made up its mind to do.
enum Deed {
    Nothing,
    Step(Place),
    /// Its step is allowed, but for this solid body.
    Wait(u64),
    Strike(PieceId),
    Arrive,
    /// It has come within range of its target, which is here.
    Reach(u64, Place),
    GiveUp,
}

impl Round<'_> {
    pub(super) fn act(&mut self, entity: u64, mob: &mut Mob) {
        self.zone.reground();
        let Some(scout) = self.scout(entity) else { return mob.end_orders() };
        let (at, now) = (scout.member.at, self.now);
        let deed = match self.zone.aim(mob.orders.goal) {
            _ if mob.is_idle => go_back(&scout, mob),
            Some(goal) => self.decide(entity, &scout, mob, goal),
            None => {
                self.zone.tell(match mob.orders.goal {
                    Goal::Entity { id: target, .. } => ZoneEvent::TargetLost { entity, target },
                    _ => ZoneEvent::Stuck { entity, at },
                });
                return mob.end_orders();
            }
        };
        let hold = mob.hold.take();
        match deed {
            Deed::Nothing => {}
            Deed::Step(to) => self.take_step(entity, mob, at, to),
            Deed::Wait(by) => {
                let thinks_at = if mob.is_chasing(now) { now + CHASER_WAITS } else { now };
                mob.hold =
                    Some(Hold { by, ..hold.unwrap_or(Hold { by, since: now, thinks_at, queues: false }) });
                self.held_up.push(entity);
            }
            Deed::Strike(piece) => self.strike(entity, mob, piece, at),
            Deed::Arrive => self.arrive(entity, mob, at),
            Deed::Reach(target, place) => {
                if mob.in_range_of.is_none() {
                    self.zone.tell(ZoneEvent::InRange { entity, target });
                }
                mob.come_to_rest();
                mob.in_range_of = Some(place);
            }
            Deed::GiveUp => self.give_up(entity, mob, at),
        }
        if mob.is_outdated && !mob.is_idle && mob.in_range_of.is_none() {
            self.zone.searches.ask(entity, mob);
        }
    }

    /// It leaves the mob outdated if that needs a search.
    fn decide(&self, entity: u64, scout: &Scout<'_>, mob: &mut Mob, goal: Goal) -> Deed {
        let (at, now, is_chasing) = (scout.member.at, self.now, mob.is_chasing(self.now));
        if let Some(deed) = self.if_there(entity, scout, mob, goal) {
            return deed;
        }
        mob.in_range_of = None;
        if let Some(deed) = press_on(scout, mob, goal, now) {
            return deed;
        }
        mob.plan.take_if(|plan| !means(plan.ahead()[0], at) && !scout.rejoin(plan));
        let news_at = self.zone.searches.memory.news_at;
        if news_at > mob.planned_at && mob.hold.is_none() {
            look_ahead(scout, mob);
        }
        let goes_on = |plan: &Plan| match plan.end {
            End::Nearest => news_at > mob.planned_at,
            End::Goal => plan.prize().is_none(),
            End::Open => true,
            End::Attack(_) | End::Nowhere => false,
        };
        let has_run_out = mob.plan.as_ref().is_none_or(|plan| plan.next().is_none() && goes_on(plan));
        if has_run_out || mob.wants_plan(goal, now, news_at) {
            mob.shunned.retain(|&(id, at)| self.zone.roster.get(id).is_some_and(|other| other.at == at));
            let may_steer = is_chasing && mob.shunned.is_empty();
            if let Some(steps) = may_steer.then(|| scout.straight(at, mob, goal)).flatten() {
                mob.plan = Some(Plan::walk(steps, End::Goal, goal));
                (mob.planned_at, mob.is_outdated, mob.request) = (now, false, None);
            } else {
                mob.is_outdated |= mob.request.is_none();
                if has_run_out {
                    mob.plan = may_steer.then(|| scout.stopgap(mob, goal)).flatten().or(mob.plan.take());
                    if mob.next().is_none() {
                        return Deed::Nothing;
                    }
                }
            }
        }
        follow(scout, mob)
    }

    /// What a mob does that is at its goal.
    fn if_there(&self, entity: u64, scout: &Scout<'_>, mob: &Mob, goal: Goal) -> Option<Deed> {
        let (at, bulk) = (scout.member.at, scout.member.bulk);
        if let Goal::Entity { id, range } = mob.orders.goal {
            let target = self.zone.roster.get(id)?;
            if mob.in_range_of == Some(target.at)
                && !self.now.wrapping_add(entity).is_multiple_of(WATCH_EVERY)
            {
                return Some(Deed::Nothing);
            }
            let (place, area, under) = (target.at, target.bulk.area(target.at), self.zone.surface_of(target));
            let nearest =
                Place { x: at.x.clamp(place.x, area.max.x), y: at.y.clamp(place.y, area.max.y), ..under };
            let is_low = place.height - under.height < scout.walker().body.height;
            let is_there = bulk.overlaps(at, target.bulk, place)
                || if range.is_none() {
                    is_low && scout.is_at(at, Goal::Beside(nearest))
                } else {
                    scout.is_at(at, goal)
                };
            return is_there.then_some(Deed::Reach(id, place));
        }
        let may_be_there =
            |plan: &Plan| plan.goal != goal || (plan.next().is_none() && plan.end == End::Goal);
        let is_there =
            mob.plan.as_ref().map_or(mob.is_chasing(self.now), may_be_there) && scout.is_at(at, goal);
        is_there.then_some(match goal {
            Goal::Piece(piece) if mob.orders.break_price.is_some() => Deed::Strike(piece),
            _ => Deed::Arrive,
        })
    }

    /// Takes the next step of a mob's plan.
    pub(super) fn take_step(&mut self, entity: u64, mob: &mut Mob, from: Place, to: Place) {
        self.zone.roster.put(entity, to, false);
        mob.plan.iter_mut().for_each(Plan::advance);
        mob.ready_at = self.now;
        self.note_step(entity, mob, from, to);
    }

    /// Tells of a step, and has the mob spend its time.
    pub(super) fn note_step(&mut self, entity: u64, mob: &mut Mob, from: Place, to: Place) {
        self.zone.tell(ZoneEvent::Moved { entity, from, to });
        self.zone.tell_doors(entity, from, to);
        mob.ready_at = mob.ready_at.saturating_add(step_time(from, to, mob.orders.step_ticks));
        (mob.stuck_at, mob.hold) = (None, None);
    }

    pub(super) fn arrive(&mut self, entity: u64, mob: &mut Mob, at: Place) {
        self.zone.tell(ZoneEvent::Arrived { entity, at });
        mob.end_orders();
    }

    pub(super) fn give_up(&mut self, entity: u64, mob: &mut Mob, at: Place) {
        if mob.stuck_at.replace(at) != Some(at) {
            self.zone.tell(ZoneEvent::Stuck { entity, at });
        }
    }

    /// Strikes a piece that is within reach, as soon as the last blow is long enough ago.
    fn strike(&mut self, entity: u64, mob: &mut Mob, piece: PieceId, at: Place) {
        let (now, goal) = (self.now, mob.orders.goal);
        let is_goal = goal == Goal::Piece(piece);
        mob.plan.get_or_insert_with(|| Plan::walk([at].into(), End::Goal, goal)).target = Some(piece);
        if mob.strikes_at() <= now {
            let left = self.zone.world.damage(piece, mob.orders.damage, Cause::Attack(Some(entity)));
            mob.note_blow(now, left == Ok(0));
            match left {
                Ok(0) if is_goal => return self.arrive(entity, mob, at),
                Ok(_) => mob.stuck_at = None,
                // It has been protected since the search.
                Err(_) => {
                    mob.plan = is_goal.then(|| Plan::walk([at].into(), End::Nowhere, goal));
                    return mob.is_outdated |= !is_goal;
                }
            }
        }
        mob.ready_at = mob.strikes_at();
    }
}

/// What its plan has a mob do next.
fn follow(scout: &Scout<'_>, mob: &mut Mob) -> Deed {
    let (at, Some(plan)) = (scout.member.at, &mut mob.plan) else { return Deed::Nothing };
    plan.target = None;
    if let Some(deed) = step_on(scout, plan) {
        return deed;
    }
    if plan.next().is_none() && matches!(plan.end, End::Nearest | End::Nowhere) {
        return if mob.is_outdated || mob.request.is_some() { Deed::Nothing } else { Deed::GiveUp };
    }
    let here = mob.orders.break_price.and_then(|_| scout.present(at));
    let target = here.and_then(|here| match (plan.next(), plan.end) {
        (Some(next), _) => here.piece_to_strike(next, &plan.breaks),
        (None, End::Attack(piece)) => here.reaches(piece).then_some(piece),
        (None, _) => plan.prize().filter(|_| here.is_at(plan.goal)),
    });
    target.map(Deed::Strike).unwrap_or_else(|| {
        close_way(mob, 0);
        Deed::Nothing
    })
}

/// What a mob does that presses on through a crowd. It plans again once it has been held up for long.
#[inline]
fn press_on(scout: &Scout<'_>, mob: &mut Mob, goal: Goal, now: u64) -> Option<Deed> {
    let plan = mob.plan.as_mut().filter(|_| mob.presses_until > 0)?;
    let may = now < mob.presses_until && !mob.is_outdated && mob.hold.is_none_or(|hold| now < hold.thinks_at);
    let Some((to, by)) = goal.centre().filter(|_| may).and_then(|centre| scout.press(centre, &mob.costs))
    else {
        plan.cut_short(0);
        mob.presses_until = 0;
        return None;
    };
    plan.become_step(scout.member.at, to, goal);
    Some(by.map_or(Deed::Step(to), Deed::Wait))
}

/// What an idle mob does that has let someone by.
fn go_back(scout: &Scout<'_>, mob: &mut Mob) -> Deed {
    let Some(deed) = mob.plan.as_ref().and_then(|plan| step_on(scout, plan)) else {
        mob.plan = None;
        return Deed::Nothing;
    };
    deed
}

/// Taking a plan's next step, or waiting to. `None` if there is none that the ground allows.
#[inline]
fn step_on(scout: &Scout<'_>, plan: &Plan) -> Option<Deed> {
    let to = scout.step_to(scout.member.at, plan.next()?)?;
    Some(scout.in_the_way(to).map_or(Deed::Step(to), Deed::Wait))
}

/// Cuts a plan short at a step within the horizon that is no longer allowed.
fn look_ahead(scout: &Scout<'_>, mob: &mut Mob) {
    let is_time = |plan: &&Plan| plan.steps_taken().is_multiple_of(LOOK_EVERY) && plan.target.is_none();
    let mut steps = mob.plan.iter().filter(is_time).flat_map(|plan| plan.walkable().windows(2).take(HORIZON));
    if let Some(open) = steps.position(|pair| scout.step_to(pair[0], pair[1]).is_none()) {
        close_way(mob, open);
    }
}

/// Has a mob ask for another way, since only so many more steps of this one are open.
fn close_way(mob: &mut Mob, open: usize) {
    let Some(plan) = &mut mob.plan else { return };
    let (left, was_cut) = (plan.steps_left(), plan.end == End::Open);
    plan.cut_short(open);
    mob.is_outdated |= mob.request.is_none();
    if left > 0 && !was_cut {
        mob.note_setback(left);
    }
}

/// The ticks that a step takes, in proportion to its length.
fn step_time(from: Place, to: Place, step_ticks: u32) -> u64 {
    let cost = match (from.x != to.x, from.y != to.y) {
        (true, true) => DIAGONAL_COST,
        (false, false) => climb_cost(from.height.abs_diff(to.height)),
        _ => SIDE_COST,
    };
    ((u64::from(step_ticks) * cost + SIDE_COST / 2) / SIDE_COST).max(1)
}
