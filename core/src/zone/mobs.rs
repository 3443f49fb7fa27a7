//! Mobs: entities that the zone walks to a goal, through whatever stands in the way.

use super::entities::means;
use super::plan::Mob;
use super::{Activity, Orders, Zone, ZoneEvent};
use crate::path::{DIAGONAL_COST, Goal, Path, Present, SIDE_COST, climb_cost};
use crate::{Cause, Direction, Error, PieceId, Place};

/// A mob looks this many steps along its path for changes, once in every `LOOK_EVERY` steps. What lies further on
/// may well have changed again before it gets there.
const HORIZON: usize = 16;
const LOOK_EVERY: usize = 4;
/// After this many ticks of attacking or of being stuck, it asks whether the world now has a better way.
const PATIENCE: u64 = 100;

/// What a mob that has acted does next.
enum Next {
    Wait(u64),
    Plan,
    Arrive,
    GiveUp,
}

impl Zone {
    /// Makes an entity a mob, or changes its orders. Each tick then moves it, until it arrives.
    ///
    /// The same orders again change nothing. Refused as `gone`. Fails for a goal past the world's limits, for 0
    /// ticks, and for breaking with no damage.
    pub fn order(&mut self, id: u64, orders: Orders) -> Result<(), Error> {
        orders.check()?;
        self.member(id)?;
        let now = self.clock;
        let mob = self.mobs.entry(id).or_insert(Mob::new(orders, now, None));
        if mob.is_idle {
            *mob = Mob::new(orders, now, mob.struck_at);
        } else if mob.orders != orders {
            mob.change_orders(orders, now);
        }
        if mob.is_outdated && mob.plan.is_none() {
            self.searches.ask(id, mob);
        }
        Ok(())
    }

    /// Ends an entity's orders, if it has any. Refused as `gone`.
    pub fn halt(&mut self, id: u64) -> Result<(), Error> {
        self.member(id)?;
        self.mobs.entry(id).and_modify(Mob::end_orders);
        Ok(())
    }

    /// An entity's orders; `None` if it has none, or is gone.
    pub fn orders(&self, id: u64) -> Option<Orders> {
        self.mobs.get(&id).filter(|mob| !mob.is_idle).map(|mob| mob.orders)
    }

    /// What an entity is doing; `None` if it is gone.
    pub fn activity(&self, id: u64) -> Option<Activity> {
        let Some(mob) = self.mobs.get(&id).filter(|mob| !mob.is_idle) else {
            return self.roster.get(id).map(|_| Activity::Idle);
        };
        Some(match &mob.plan {
            Some(plan) => plan.target.map_or(Activity::Walking, Activity::Attacking),
            None if mob.request.is_some() || mob.is_outdated => Activity::Planning,
            None => Activity::Stuck,
        })
    }

    /// What is left of a mob's path, from where it stands. Empty without one.
    pub fn route(&self, id: u64) -> &[Place] {
        let plan = self.mobs.get(&id).and_then(|mob| mob.plan.as_ref());
        plan.map_or(&[], |plan| &plan.path.steps[plan.step..])
    }

    /// Has each mob whose time has come take a step or strike a blow, by id.
    pub(super) fn move_mobs(&mut self) {
        let (now, mut mobs) = (self.clock, core::mem::take(&mut self.mobs));
        mobs.retain(|&id, mob| {
            let waits = mob.request.is_some_and(|request| request.has_started || mob.plan.is_none());
            if !mob.is_idle && !waits && mob.ready_at <= now {
                self.act(id, mob, now);
            }
            if !mob.is_idle && mob.needs_search(now, self.rules.search_delay) {
                self.searches.ask(id, mob);
            }
            !mob.is_idle || mob.strikes_at() > now
        });
        self.mobs = mobs;
    }

    fn act(&mut self, entity: u64, mob: &mut Mob, now: u64) {
        self.reground();
        let Some(at) = self.roster.get(entity).map(|member| member.at) else { return mob.end_orders() };
        if matches!(mob.orders.goal, Goal::Piece(piece) if self.world.slot(piece).is_err()) {
            self.tell(ZoneEvent::Stuck { entity, at });
            return mob.end_orders();
        }
        let has_news = mob.planned.1 != self.world.journal.news();
        let is_impatient = has_news && now >= mob.planned.0.saturating_add(PATIENCE);
        let next = match mob.plan {
            Some(_) => self.follow(entity, mob, at, now),
            None if is_impatient || mob.stuck_at.is_some_and(|stuck| stuck != at) => Next::Plan,
            None => Next::GiveUp,
        };
        match next {
            Next::Wait(ticks) => {
                mob.ready_at = now.saturating_add(ticks);
                if is_impatient && mob.plan.as_ref().is_some_and(|plan| plan.target.is_some()) {
                    self.plan_again(entity, mob);
                }
            }
            Next::Arrive => {
                self.tell(ZoneEvent::Arrived { entity, at });
                mob.end_orders();
            }
            Next::GiveUp if !mob.is_outdated => {
                mob.plan = None;
                if mob.stuck_at.replace(at) != Some(at) {
                    self.tell(ZoneEvent::Stuck { entity, at });
                }
            }
            Next::Plan | Next::GiveUp => self.plan_again(entity, mob),
        }
    }

    fn plan_again(&mut self, entity: u64, mob: &mut Mob) {
        // A path for a moving goal is still of use while the mob waits its turn.
        mob.plan.take_if(|plan| !mob.is_outdated || plan.target.is_none());
        self.searches.ask(entity, mob);
    }

    fn follow(&mut self, entity: u64, mob: &mut Mob, at: Place, now: u64) -> Next {
        let (Orders { goal, break_price, .. }, Some(plan)) = (mob.orders, &mut mob.plan) else {
            return Next::Plan;
        };
        let (was_attacking, next) =
            (plan.target.take().is_some(), plan.path.steps.get(plan.step + 1).copied());
        let may_be_there = mob.is_outdated || (next.is_none() && plan.path.is_found());
        if may_be_there && self.here(entity).is_some_and(|here| here.is_at(goal)) {
            return match goal {
                Goal::Piece(piece) if break_price.is_some() => self.strike(entity, mob, piece, now),
                _ => Next::Arrive,
            };
        }
        if !means(plan.path.steps[plan.step], at) {
            return Next::Plan;
        }
        let has_looked = plan.step % LOOK_EVERY != 0 || was_attacking;
        if !has_looked && self.is_cut_ahead(entity, &plan.path, plan.step) {
            return Next::Plan;
        }
        if let Some(to) = next.and_then(|next| self.step_to(entity, at, next)) {
            (plan.step, plan.is_unused, mob.stuck_at) = (plan.step + 1, false, None);
            self.roster.put(entity, to, false);
            self.tell(ZoneEvent::Moved { entity, from: at, to });
            return Next::Wait(step_time(at, to, mob.orders.step_ticks));
        }
        let target = self.here(entity).filter(|_| break_price.is_some()).and_then(|here| {
            let prize = plan.prize().filter(|_| next.is_none() && here.is_at(plan.goal));
            prize.or_else(|| here.piece_to_strike(&plan.path, plan.step))
        });
        let path = &plan.path;
        match target {
            Some(piece) => self.strike(entity, mob, piece, now),
            // A path that has led somewhere may lead further from there.
            None if path.steps.len() > 1 || path.is_found() || path.attack.is_some() => Next::Plan,
            None => Next::GiveUp,
        }
    }

    /// Strikes a piece that is within reach, as soon as the last blow is long enough ago.
    fn strike(&mut self, entity: u64, mob: &mut Mob, piece: PieceId, now: u64) -> Next {
        let (is_goal, rest) = (mob.orders.goal == Goal::Piece(piece), mob.strikes_at().saturating_sub(now));
        let mut next = Next::Wait(rest);
        if rest == 0 {
            next = match self.world.damage(piece, mob.orders.damage, Cause::Attack(Some(entity))) {
                Ok(0) if is_goal => Next::Arrive,
                Ok(_) => Next::Wait(mob.orders.attack_ticks.into()),
                Err(_) if is_goal => return Next::GiveUp,
                // It has been protected since the search.
                Err(_) => return Next::Plan,
            };
            mob.note_blow(now);
        }
        if let Some(plan) = &mut mob.plan {
            (plan.target, plan.is_unused) = (Some(piece), plan.is_unused && rest > 0);
        }
        next
    }

    fn here(&self, entity: u64) -> Option<Present<'_>> {
        let member = self.roster.get(entity)?;
        Present::new(&self.world, member.body, &member.mover, member.at)
    }

    /// Where the step towards a place of a path leads, if it is allowed and leads there.
    fn step_to(&self, entity: u64, from: Place, next: Place) -> Option<Place> {
        let member = self.roster.get(entity)?;
        let to = self.world.step(member.body, &member.mover, from, Direction::between(from, next)?).ok()?;
        means(next, to).then_some(to)
    }

    /// Whether a step within the horizon, and before the next piece to be broken, is no longer allowed.
    fn is_cut_ahead(&self, entity: u64, path: &Path, step: usize) -> bool {
        let Some(member) = self.roster.get(entity) else { return true };
        let Ok(walker) = self.world.walker(member.body, &member.mover) else { return true };
        let breach = path.breaks.iter().map(|one| one.step).find(|&at| at >= step).unwrap_or(usize::MAX);
        let end = breach.min(step + HORIZON).min(path.steps.len() - 1);
        path.steps[step..=end].windows(2).any(|pair| {
            let reached = Direction::between(pair[0], pair[1]).map(|way| walker.step(pair[0], way));
            !matches!(reached, Some(Ok(to)) if means(pair[1], to))
        })
    }
}

/// The ticks that a step takes, in proportion to its cost.
fn step_time(from: Place, to: Place, step_ticks: u32) -> u64 {
    let cost = match (from.x != to.x, from.y != to.y) {
        (true, true) => DIAGONAL_COST,
        (false, false) => climb_cost(from.height.abs_diff(to.height)),
        _ => SIDE_COST,
    };
    ((u64::from(step_ticks) * cost + SIDE_COST / 2) / SIDE_COST).max(1)
}
