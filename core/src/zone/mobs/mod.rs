//! Mobs: entities that the zone walks to a goal, through whatever stands in the way.
//!
//! A tick of theirs is a [`Round`]. Searches that are due give their plans, each mob whose time has come acts, those
//! that solid bodies have held up sort themselves out, and new searches start. Each part goes by id.

mod acting;
mod crowding;
mod detours;
mod job;
mod memory;
mod mob;
mod orders;
mod passing;
mod plan;
mod save;
mod scout;
mod searches;
mod steering;

use alloc::vec::Vec;
use core::cell::Cell;

pub use job::MobSearch;
use mob::Mob;
pub use orders::{Activity, Orders};
pub(super) use save::SavedMobs;
pub(super) use searches::Searches;

use super::Zone;
use super::roster::ById;
use crate::path::{Costs, Goal};
use crate::{Error, Place};

/// Once in this many ticks, idle mobs are dropped and the rest are put in order.
const TIDY_EVERY: u64 = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Mobs(ById<Mob>);

impl Mobs {
    pub(super) fn remove(&mut self, id: u64) {
        self.0.swap_remove(&id);
    }

    /// The game has moved an entity itself. Unless that has orders, the zone moves it no more.
    #[inline]
    pub(super) fn release(&mut self, id: u64) {
        if let Some(mob) = self.0.get_mut(&id).filter(|mob| mob.is_idle) {
            (mob.gives_way, mob.plan, mob.hold) = (false, None, None);
        }
    }

    pub(super) fn note_new_keys(&mut self, id: u64) {
        self.0.entry(id).and_modify(|mob| mob.is_outdated = true);
    }

    fn under_orders(&self, id: u64) -> Option<&Mob> {
        self.0.get(&id).filter(|mob| !mob.is_idle)
    }
}

/// The mobs' part of one tick. They are out of the zone meanwhile.
struct Round<'a> {
    zone: &'a mut Zone,
    now: u64,
    /// How many more steps mobs may try in their heads.
    allowance: Cell<u32>,
    /// Those whose step a solid body is in the way of, by id.
    held_up: Vec<u64>,
}

impl Zone {
    /// Makes an entity a mob, or changes its orders. Each tick then moves it, until it arrives.
    ///
    /// The same orders again change nothing. Refused as `gone`, for the mob or for whom it is to follow, and as
    /// `denied` for a character. Fails for a goal past the world's limits, for 0 ticks, for breaking with no damage, and for following itself.
    pub fn order(&mut self, id: u64, orders: Orders) -> Result<(), Error> {
        self.order_with_costs(id, orders, Costs::default())
    }

    /// [`order`](Self::order), with prices for the ground that it walks.
    pub fn order_with_costs(&mut self, id: u64, orders: Orders, costs: Costs) -> Result<(), Error> {
        orders.check()?;
        let is_solid = self.tile_walker(id)?.bulk.is_solid;
        match orders.goal {
            Goal::Entity { id: target, .. } if target == id => {
                return Err(Error::invalid("an entity cannot follow itself"));
            }
            Goal::Entity { id: target, .. } => _ = self.member(target)?,
            _ => {}
        }
        let now = self.clock;
        let mob = self.mobs.0.entry(id).or_insert_with(|| Mob::new(orders));
        mob.take_orders(orders, costs, now);
        mob.gives_way = is_solid;
        if mob.is_outdated && !mob.is_chasing(now) {
            self.searches.ask(id, mob);
        }
        Ok(())
    }

    /// Ends an entity's orders, if it has any. It then stays put, even for others to get by. Refused as `gone`.
    pub fn halt(&mut self, id: u64) -> Result<(), Error> {
        self.member(id)?;
        self.mobs.0.entry(id).and_modify(Mob::end_orders);
        self.mobs.release(id);
        Ok(())
    }

    /// An entity's orders; `None` if it has none, or is gone.
    pub fn orders(&self, id: u64) -> Option<Orders> {
        self.mobs.under_orders(id).map(|mob| mob.orders)
    }

    /// The prices that came with its orders.
    pub fn costs(&self, id: u64) -> Option<&Costs> {
        self.mobs.under_orders(id).map(|mob| &mob.costs)
    }

    /// What an entity is doing; `None` if it is gone.
    pub fn activity(&self, id: u64) -> Option<Activity> {
        self.roster.get(id).map(|_| self.mobs.under_orders(id).map_or(Activity::Idle, Mob::activity))
    }

    /// What is left of a mob's path, from where it stands. Empty without one.
    pub fn route(&self, id: u64) -> &[Place] {
        let mob = self.mobs.under_orders(id).filter(|mob| mob.activity() != Activity::Stuck);
        mob.and_then(|mob| mob.plan.as_ref()).map_or(&[], |plan| plan.ahead())
    }

    /// Where a goal lies now. `None` if its piece or entity is gone.
    fn aim(&self, goal: Goal) -> Option<Goal> {
        match goal {
            Goal::Entity { id, range: None } => Some(Goal::Beside(self.surface_of(self.roster.get(id)?))),
            Goal::Entity { id, range: Some(range) } => Some(Goal::Sight { point: self.eye(id)?, range }),
            Goal::Piece(piece) => self.world.slot(piece).ok().map(|_| goal),
            _ => Some(goal),
        }
    }

    pub(super) fn run_mobs(&mut self, hand_out: Option<&mut dyn FnMut(MobSearch)>) {
        let (now, work, mut mobs) = (self.clock, self.rules.search_work, core::mem::take(&mut self.mobs));
        self.searches.memory.listen(&self.world, now);
        let mut round = Round { zone: self, now, allowance: Cell::new(work / 4), held_up: Vec::new() };
        round.apply_searches(&mut mobs);

        if now.is_multiple_of(TIDY_EVERY) {
            mobs.0.retain(|_, mob| !mob.is_forgotten(now));
            mobs.0.sort_keys();
        }
        let mut ready: Vec<_> = mobs.0.iter_mut().filter(|(_, mob)| mob.is_ready(now)).collect();
        ready.sort_by_key(|&(id, _)| id);
        ready.into_iter().for_each(|(&id, mob)| round.act(id, mob));
        round.zone.reground();
        round.allowance.set(work / 8);
        round.sort_out_crowds(&mut mobs);

        self.mobs = mobs;
        self.searches.memory.listen(&self.world, now);
        self.start_searches(hand_out);
    }
}
