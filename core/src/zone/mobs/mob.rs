//! A mob's state, and when it gives up one plan for another.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::scout::tiles_between;
use super::{Activity, Orders};
use crate::Place;
use crate::path::{Costs, Goal, Price};

/// Orders that change again within this many ticks are a moving goal, and not a change of mind.
const MOVING_GOAL_TICKS: u64 = 20;
/// After this many ticks it asks for a better way, if its goal has moved at all, or it stands and the world has changed.
const PATIENCE: u64 = 100;
/// How often a moving goal can turn a mob from one breach to another before it has struck a blow.
const MAX_TURNS: u8 = 2;
/// A new way that is this many steps longer than the old one and the goal's move means that the old one was closed.
const LONGER: usize = 8;
/// A goal that has moved more than this many tiles is somewhere else altogether.
const JUMP: usize = 16;

/// A search that a mob has asked for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub number: u64,
    pub has_started: bool,
}

/// How a solid body holds a mob up.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Hold {
    pub by: u64,
    pub since: u64,
    /// The tick at which it next looks for a way out.
    pub thinks_at: u64,
    /// It has found none, and those ahead are not about to move.
    pub queues: bool,
}

/// Its fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mob {
    pub orders: Orders,
    /// A save lists each set of prices once.
    #[serde(skip)]
    pub costs: Costs,
    /// Its orders have ended. If it has a plan, that leads back to where it was before it let someone by.
    pub is_idle: bool,
    /// Other solid mobs may squeeze past it.
    pub gives_way: bool,
    pub plan: Option<Plan>,
    pub request: Option<Request>,
    /// The tick at which it last steered, or its last search started.
    pub planned_at: u64,
    /// The first tick at which it acts again.
    pub ready_at: u64,
    struck_at: Option<u64>,
    /// It needs a new plan, wherever its goal is.
    pub is_outdated: bool,
    /// It could not get back to the start of its last path, so it waits at the start of the next.
    pub holds_still: bool,
    /// Where it last told that it was stuck, if it has not moved on since.
    pub stuck_at: Option<Place>,
    /// When its orders last changed, and whether that was soon after the change before.
    ordered: Option<(u64, bool)>,
    /// How often it has turned to another breach since its last blow.
    turns: u8,
    /// The fewest steps that it had left when a way was closed, and how often one was closed with no fewer left.
    setbacks: Option<(usize, u8)>,
    /// Where its target was when it was last found to be in range.
    pub in_range_of: Option<Place>,
    pub hold: Option<Hold>,
    /// It has met a crowd on a straight way to its goal, and until this tick it presses on with no plan but a step.
    pub presses_until: u64,
    /// Solid bodies that do not give way, and where they stood. Its searches go round them while they stand there.
    pub shunned: Vec<(u64, Place)>,
}

impl Mob {
    /// One that has not taken these orders yet.
    pub(super) fn new(orders: Orders) -> Self {
        Self {
            orders,
            costs: Costs::default(),
            is_idle: true,
            gives_way: false,
            plan: None,
            request: None,
            planned_at: 0,
            ready_at: 0,
            struck_at: None,
            is_outdated: true,
            holds_still: false,
            stuck_at: None,
            ordered: None,
            turns: 0,
            setbacks: None,
            in_range_of: None,
            hold: None,
            presses_until: 0,
            shunned: Vec::new(),
        }
    }

    pub(super) fn activity(&self) -> Activity {
        let stands = self.next().is_none() || self.hold.is_some();
        match &self.plan {
            _ if self.in_range_of.is_some() => Activity::InRange,
            Some(Plan { target: Some(piece), .. }) => Activity::Attacking(*piece),
            None => Activity::Planning,
            _ if stands && self.stuck_at.is_some() && !self.is_outdated => Activity::Stuck,
            _ if self.hold.is_some() => Activity::Waiting,
            _ if stands && self.request.is_some() => Activity::Planning,
            _ => Activity::Walking,
        }
    }

    #[inline]
    pub(super) fn next(&self) -> Option<Place> {
        self.plan.as_ref()?.next()
    }

    pub(super) fn is_attacking(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.target.is_some())
    }

    /// Whether it is not about to move by itself.
    pub(super) fn stands(&self) -> bool {
        self.next().is_none() || self.is_attacking() || self.hold.is_some_and(|hold| hold.queues)
    }

    pub(super) fn follows(&self) -> bool {
        matches!(self.orders.goal, Goal::Entity { .. })
    }

    /// Whether its goal moves: it follows someone, or its orders keep changing.
    pub(super) fn is_chasing(&self, now: u64) -> bool {
        self.follows() || (self.has_new_orders(now) && self.ordered.is_some_and(|(_, was_soon)| was_soon))
    }

    fn has_new_orders(&self, now: u64) -> bool {
        self.ordered.is_some_and(|(tick, _)| now.saturating_sub(tick) <= MOVING_GOAL_TICKS)
    }

    #[inline]
    pub(super) fn is_ready(&self, now: u64) -> bool {
        let waits = |request: Request| {
            (self.holds_still && request.has_started) || (self.plan.is_none() && !self.is_chasing(now))
        };
        self.ready_at <= now
            && if self.is_idle { self.plan.is_some() } else { !self.request.is_some_and(waits) }
    }

    /// An idle one is kept until new orders could hurry neither a step nor a blow.
    #[inline]
    pub(super) fn is_forgotten(&self, now: u64) -> bool {
        self.is_idle
            && !self.gives_way
            && !self.has_new_orders(now)
            && self.strikes_at().max(self.ready_at) <= now
    }

    pub(super) fn waits_for(&self, number: u64) -> bool {
        self.request.is_some_and(|request| request.number == number)
    }

    /// The first tick at which it may strike.
    pub(super) fn strikes_at(&self) -> u64 {
        self.struck_at.map_or(0, |tick| tick.saturating_add(self.orders.attack_ticks.into()))
    }

    pub(super) fn note_blow(&mut self, now: u64, has_felled: bool) {
        (self.struck_at, self.turns) = (Some(now), 0);
        self.setbacks.take_if(|_| has_felled);
    }

    /// Notes that its way was closed with so many steps left.
    pub(super) fn note_setback(&mut self, left: usize) {
        self.setbacks = Some(match self.setbacks {
            Some((fewest, count)) if left >= fewest => (fewest, count.saturating_add(1)),
            other => (left, other.map_or(0, |(_, count)| count)),
        });
    }

    /// What breaking is worth to it. Each way that is closed on it before it has got any nearer quarters that.
    pub(super) fn break_price(&self) -> Option<Price> {
        self.orders.break_price.map(|price| price.quartered(self.setbacks.map_or(0, |(_, count)| count)))
    }

    /// Forgets all that it did to get where it is.
    pub(super) fn come_to_rest(&mut self) {
        (self.plan, self.request, self.hold, self.stuck_at, self.setbacks) = (None, None, None, None, None);
        (self.holds_still, self.turns, self.in_range_of) = (false, 0, None);
        self.shunned.clear();
    }

    pub(super) fn end_orders(&mut self) {
        self.come_to_rest();
        self.is_idle = true;
    }

    pub(super) fn take_orders(&mut self, orders: Orders, costs: Costs, now: u64) {
        let is_alike = Orders { goal: orders.goal, ..self.orders } == orders && self.costs == costs;
        if self.is_idle {
            self.come_to_rest();
        } else if is_alike && self.orders.goal == orders.goal {
            return;
        }
        let (is_soon, is_located) = (self.has_new_orders(now), |goal: Goal| goal.centre().is_some());
        if !is_soon {
            // It walks on until it has a path for the new orders, but breaks nothing for the old.
            self.plan.iter_mut().for_each(|plan| plan.cut_short(plan.walkable().len() - 1));
            self.request.take_if(|request| request.has_started);
            self.presses_until = 0;
            (self.turns, self.setbacks, self.stuck_at) = (0, None, None);
            self.shunned.clear();
        }
        let has_only_moved = is_soon && is_alike && is_located(self.orders.goal) && is_located(orders.goal);
        self.is_outdated |= self.is_idle || !has_only_moved;
        self.in_range_of.take_if(|_| self.orders.goal != orders.goal);
        (self.orders, self.costs, self.is_idle, self.ordered) = (orders, costs, false, Some((now, is_soon)));
    }

    /// Whether it is time for a new plan, given where its goal is, and the tick of the world's last change.
    pub(super) fn wants_plan(&self, goal: Goal, now: u64, news_at: u64) -> bool {
        let Some(plan) = self.plan.as_ref().filter(|_| !self.is_outdated) else { return true };
        let age = now.saturating_sub(self.planned_at);
        if plan.goal == goal {
            let stands =
                plan.target.is_some() || self.stuck_at.is_some() || self.hold.is_some_and(|it| it.queues);
            return stands && age >= PATIENCE && news_at > self.planned_at;
        }
        // The further off the goal is, the less it matters where exactly.
        let is_past = |tiles: usize| drift(plan.goal, goal).is_none_or(|moved| moved > tiles);
        // A way through walls takes a search, which a goal that only paces about is not worth at once.
        let is_worth_it = plan.is_clear() || age >= MOVING_GOAL_TICKS || is_past(JUMP);
        !self.is_chasing(now) || age >= PATIENCE || (is_past(plan.steps_left() / 4) && is_worth_it)
    }

    /// Takes what a search has found, unless that would have it pace between breaches and never strike.
    pub(super) fn take_plan(&mut self, new: Plan, now: u64) {
        if let Some(old) = &self.plan {
            let is_turn =
                old.breach().zip(new.breach()).is_some_and(|(old, new)| old != new) && self.is_chasing(now);
            if is_turn && self.turns >= MAX_TURNS {
                return;
            }
            let (left, moved) = (old.steps_left(), drift(old.goal, new.goal));
            if old.is_clear() && moved.is_some_and(|tiles| new.steps_left() > left + tiles + LONGER) {
                self.note_setback(left);
            }
            self.turns += u8::from(is_turn);
        }
        (self.plan, self.presses_until) = (Some(new), 0);
    }
}

/// How many tiles a goal has moved, if that can be told.
fn drift(from: Goal, to: Goal) -> Option<usize> {
    if from == to { Some(0) } else { Some(tiles_between(from.centre()?, to.centre()?)) }
}
