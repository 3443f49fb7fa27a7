//! A mob's state, and when it gives up one path for another.
//!
//! New orders never starve it. It acts at least once on every path that it gets, and while its orders keep
//! changing it goes on by the path that it has until the search for the next one starts.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use super::Orders;
use crate::path::{Goal, Path};
use crate::{PieceId, Place, Stamp};

/// Orders that change again within this many ticks are a moving goal, and not a change of mind.
const MOVING_GOAL_TICKS: u64 = 20;
/// How often a moving goal can turn a mob from one breach to another before it has struck a blow.
pub(super) const MAX_TURNS: u8 = 2;

pub(super) type Mobs = BTreeMap<u64, Mob>;

/// A path, and how far along it the mob is.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub path: Arc<Path>,
    /// What the path was searched for, which may not be the goal any more.
    pub goal: Goal,
    pub step: usize,
    pub target: Option<PieceId>,
    /// The mob has neither stepped nor struck since it last got a path.
    pub is_unused: bool,
}

impl Plan {
    pub(super) fn new(path: Arc<Path>, goal: Goal) -> Self {
        Self { path, goal, step: 0, target: None, is_unused: true }
    }

    /// The piece that is the goal, if the path leads to it.
    pub(super) fn prize(&self) -> Option<PieceId> {
        match self.goal {
            Goal::Piece(piece) if self.path.is_found() => Some(piece),
            _ => None,
        }
    }

    /// The next piece to strike, and from where.
    fn breach(&self) -> Option<(PieceId, Place)> {
        let Path { breaks, steps, attack, .. } = &*self.path;
        match breaks.iter().find(|one| one.step >= self.step) {
            Some(one) => Some((one.piece, steps[one.step])),
            None => attack.or(self.prize()).zip(steps.last().copied()),
        }
    }
}

/// A search that a mob has asked for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub number: u64,
    /// From then on the mob keeps still, since the path will begin where it stands.
    pub has_started: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Mob {
    pub orders: Orders,
    /// Its orders have ended. It is kept until it may strike again, so that new ones do not hurry that.
    pub is_idle: bool,
    pub plan: Option<Plan>,
    pub request: Option<Request>,
    /// The tick at which its last search started, and the state of the world then.
    pub planned: (u64, Stamp),
    /// The first tick at which it acts again.
    pub ready_at: u64,
    /// The tick of its last blow.
    pub struck_at: Option<u64>,
    /// Its plan, or the search under way, is for orders that it had before.
    pub is_outdated: bool,
    /// Its crowd's search did not reach it.
    pub is_alone: bool,
    /// Where it last told that it was stuck.
    pub stuck_at: Option<Place>,
    /// The tick at which its orders last changed.
    pub ordered_at: u64,
    /// How often it has turned to another breach since its last blow.
    pub turns: u8,
}

impl Mob {
    pub(super) fn new(orders: Orders, now: u64, struck_at: Option<u64>) -> Self {
        Self {
            orders,
            is_idle: false,
            plan: None,
            request: None,
            planned: (0, Stamp::NONE),
            ready_at: 0,
            struck_at,
            is_outdated: true,
            is_alone: false,
            stuck_at: None,
            ordered_at: now,
            turns: 0,
        }
    }

    pub(super) fn is_in_crowd(&self) -> bool {
        self.orders.crowd && !self.is_alone
    }

    pub(super) fn waits_for(&self, number: u64) -> bool {
        self.request.is_some_and(|request| request.number == number)
    }

    /// The first tick at which it may strike.
    pub(super) fn strikes_at(&self) -> u64 {
        self.struck_at.map_or(0, |tick| tick.saturating_add(self.orders.attack_ticks.into()))
    }

    pub(super) fn note_blow(&mut self, now: u64) {
        (self.struck_at, self.turns) = (Some(now), 0);
    }

    pub(super) fn end_orders(&mut self) {
        (self.is_idle, self.plan, self.request) = (true, None, None);
    }

    pub(super) fn change_orders(&mut self, orders: Orders, now: u64) {
        if !self.has_moving_goal(now) {
            self.plan.take_if(|plan| !plan.is_unused);
            self.turns = 0;
        }
        (self.orders, self.ordered_at, self.is_outdated, self.stuck_at) = (orders, now, true, None);
    }

    /// Whether to search for its new orders: so that the path comes as it is ready to act, or as soon after as can be.
    pub(super) fn needs_search(&self, now: u64, delay: u32) -> bool {
        let due = now + u64::from(delay);
        let is_time = |plan: &Plan| if plan.is_unused { due == self.ready_at } else { due >= self.ready_at };
        self.is_outdated && self.plan.as_ref().is_none_or(is_time)
    }

    /// Takes what its search has found, unless that would have it pace between breaches and never strike.
    pub(super) fn take_plan(&mut self, new: Option<Plan>, now: u64) {
        let breaches = self.plan.as_ref().and_then(Plan::breach).zip(new.as_ref().and_then(Plan::breach));
        let is_turn = breaches.is_some_and(|(old, new)| old != new) && self.has_moving_goal(now);
        match &mut self.plan {
            Some(old) if is_turn && self.turns == MAX_TURNS => {
                (old.is_unused, self.is_outdated) = (true, true)
            }
            _ => (self.plan, self.turns) = (new, self.turns + u8::from(is_turn)),
        }
    }

    fn has_moving_goal(&self, now: u64) -> bool {
        now - self.ordered_at <= MOVING_GOAL_TICKS
    }
}
