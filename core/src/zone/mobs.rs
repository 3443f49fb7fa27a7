//! Mobs: entities that the zone walks to a goal, through whatever stands in the way.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use super::entities::means;
use super::{Zone, ZoneEvent};
use crate::path::{DEFAULT_BUDGET, DIAGONAL_COST, Goal, Path, Price, SIDE_COST, climb_cost};
use crate::{Cause, Direction, Error, PieceId, Place, Stamp};

/// A mob looks this many steps along its path for changes, once in every `GLANCE` steps. What lies further on
/// may well have changed again before it gets there.
const HORIZON: usize = 16;
const GLANCE: usize = 4;
/// After this many ticks of attacking or of being stuck, it asks whether the world now has a better way.
const PATIENCE: u64 = 100;

/// What a mob is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Orders {
    /// Where to go. A mob that breaks things destroys a [`Goal::Piece`].
    pub goal: Goal,
    /// With a price, it breaks through what is cheaper than the way round. By default it breaks nothing.
    pub break_price: Option<Price>,
    /// The HP that a blow takes; 25 by default.
    pub damage: u32,
    /// The ticks that a side step takes; 5 by default. Other steps take longer by their cost.
    pub step_ticks: u32,
    /// The ticks from one blow to the next; 20 by default.
    pub attack_ticks: u32,
    /// The most work in one search; by default [`DEFAULT_BUDGET`]. Past it, the mob goes as far as it got.
    pub budget: u32,
    /// It shares one search with all who have the same goal, price, body and groups. Off by default, because a
    /// shared search knows nothing of the doors that the mob itself owns.
    pub crowd: bool,
}

impl Orders {
    /// Orders to walk to a goal.
    pub fn new(goal: impl Into<Goal>) -> Self {
        Self {
            goal: goal.into(),
            break_price: None,
            damage: 25,
            step_ticks: 5,
            attack_ticks: 20,
            budget: DEFAULT_BUDGET,
            crowd: false,
        }
    }

    /// These orders, breaking through at a price.
    #[must_use]
    pub const fn breaking(self, price: Price) -> Self {
        Self { break_price: Some(price), ..self }
    }
}

/// What an entity is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// It has no orders.
    Idle,
    /// It waits for a path.
    Planning,
    /// It follows its path.
    Walking,
    /// It strikes at this piece.
    Attacking(PieceId),
    /// It can get no nearer.
    Stuck,
}

impl Activity {
    /// The word that operations use, such as `attacking`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Planning => "planning",
            Self::Walking => "walking",
            Self::Attacking(_) => "attacking",
            Self::Stuck => "stuck",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Plan {
    /// It waits for the search with this number to start, or to end.
    Asked {
        request: u64,
        started: bool,
    },
    Path {
        path: Arc<Path>,
        step: usize,
        target: Option<PieceId>,
    },
    None,
}

#[derive(Clone, Debug)]
pub(super) struct Mob {
    pub orders: Orders,
    pub plan: Plan,
    /// The tick at which it got its plan, and the state of the world then.
    pub planned: (u64, Stamp),
    /// The first tick at which it acts again.
    pub ready_at: u64,
    /// Its orders changed before it could use its path. It takes one step of that, so that a chase never stands still.
    pub outdated: bool,
    /// Its crowd's search did not reach it.
    pub alone: bool,
    /// Where it last told that it was stuck.
    pub stuck_at: Option<Place>,
}

impl Mob {
    pub fn is_in_crowd(&self) -> bool {
        self.orders.crowd && !self.alone
    }
}

pub(super) type Mobs = BTreeMap<u64, Mob>;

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
        if orders.step_ticks == 0 || orders.attack_ticks == 0 {
            return Err(Error::invalid("`step_ticks` and `attack_ticks` must be at least 1"));
        }
        if orders.break_price.is_some() && orders.damage == 0 {
            return Err(Error::invalid("a mob that breaks things needs a `damage` of at least 1"));
        }
        orders.goal.checked()?;
        self.member(id)?;
        if self.mobs.get(&id).is_some_and(|mob| mob.orders == orders) {
            return Ok(());
        }
        let mob = self.mobs.entry(id).or_insert(Mob {
            orders,
            plan: Plan::None,
            planned: (0, Stamp::NONE),
            ready_at: 0,
            outdated: false,
            alone: false,
            stuck_at: None,
        });
        (mob.orders, mob.alone, mob.stuck_at) = (orders, false, None);
        match mob.plan {
            Plan::Asked { started, .. } => mob.outdated = started,
            Plan::Path { step: 0, target: None, .. } => mob.outdated = true,
            _ => self.searches.ask(id, mob),
        }
        Ok(())
    }

    /// Ends an entity's orders, if it has any. Refused as `gone`.
    pub fn halt(&mut self, id: u64) -> Result<(), Error> {
        self.member(id)?;
        self.mobs.remove(&id);
        Ok(())
    }

    /// What an entity is doing; `None` if it is gone.
    pub fn activity(&self, id: u64) -> Option<Activity> {
        let Some(mob) = self.mobs.get(&id) else { return self.roster.get(id).map(|_| Activity::Idle) };
        Some(match mob.plan {
            Plan::Asked { .. } => Activity::Planning,
            Plan::Path { target, .. } => target.map_or(Activity::Walking, Activity::Attacking),
            Plan::None => Activity::Stuck,
        })
    }

    /// What is left of a mob's path, from where it stands. Empty without one.
    pub fn route(&self, id: u64) -> &[Place] {
        match self.mobs.get(&id).map(|mob| &mob.plan) {
            Some(Plan::Path { path, step, .. }) => &path.steps[*step..],
            _ => &[],
        }
    }

    /// Has each mob whose time has come take a step or strike a blow, by id.
    pub(super) fn move_mobs(&mut self) {
        let (now, mut mobs) = (self.clock, core::mem::take(&mut self.mobs));
        mobs.retain(|&id, mob| mob.ready_at > now || self.act(id, mob, now));
        self.mobs = mobs;
    }

    /// Returns whether the mob keeps its orders.
    fn act(&mut self, entity: u64, mob: &mut Mob, now: u64) -> bool {
        if matches!(mob.plan, Plan::Asked { .. }) {
            return true;
        }
        self.reground();
        let Some(at) = self.roster.get(entity).map(|member| member.at) else { return false };
        let has_news = mob.planned.1 != self.world.stamp();
        let is_impatient = has_news && now >= mob.planned.0.saturating_add(PATIENCE);
        let next = match mob.plan {
            _ if matches!(mob.orders.goal, Goal::Piece(piece) if self.world.slot(piece).is_err()) => {
                self.tell(ZoneEvent::Stuck { entity, at });
                return false;
            }
            Plan::Path { .. } => self.follow(entity, mob, at),
            _ if is_impatient || mob.outdated || mob.stuck_at.is_some_and(|stuck| stuck != at) => Next::Plan,
            _ => Next::GiveUp,
        };
        match next {
            Next::Wait(ticks) => {
                mob.ready_at = now.saturating_add(ticks);
                if mob.outdated || (is_impatient && matches!(mob.plan, Plan::Path { target: Some(_), .. })) {
                    self.searches.ask(entity, mob);
                }
            }
            Next::Plan => self.searches.ask(entity, mob),
            Next::Arrive => {
                self.tell(ZoneEvent::Arrived { entity, at });
                return false;
            }
            Next::GiveUp => {
                mob.plan = Plan::None;
                if mob.stuck_at.replace(at) != Some(at) {
                    self.tell(ZoneEvent::Stuck { entity, at });
                }
            }
        }
        true
    }

    fn follow(&mut self, entity: u64, mob: &mut Mob, at: Place) -> Next {
        let Plan::Path { path, step, target } = &mut mob.plan else { return Next::Plan };
        if !means(path.steps[*step], at) {
            return Next::Plan;
        }
        let next = path.steps.get(*step + 1).copied();
        let has_glanced = *step % GLANCE != 0 || target.is_some();
        if !has_glanced && self.is_cut_ahead(entity, path, *step) {
            return Next::Plan;
        }
        if let Some(to) = next.and_then(|next| self.step_to(entity, at, next)) {
            (*step, *target, mob.stuck_at) = (*step + 1, None, None);
            self.roster.put(entity, to, false);
            self.tell(ZoneEvent::Moved { entity, from: at, to });
            return Next::Wait(step_time(at, to, mob.orders.step_ticks));
        }
        if mob.outdated {
            return Next::Plan;
        }
        let prize = match mob.orders.goal {
            Goal::Piece(piece) if path.is_found() && mob.orders.break_price.is_some() => Some(piece),
            _ => None,
        };
        let in_the_way = path.breaks.iter().filter(|one| one.step == *step).map(|one| one.piece);
        let at_the_end = prize.or(path.attack).filter(|_| next.is_none());
        *target = in_the_way.chain(at_the_end).find(|&piece| self.world.slot(piece).is_ok());
        match *target {
            Some(piece) => match self.world.damage(piece, mob.orders.damage, Cause::Attack(Some(entity))) {
                Ok(0) if prize == Some(piece) => Next::Arrive,
                Ok(_) => Next::Wait(mob.orders.attack_ticks.into()),
                Err(_) if prize == Some(piece) => Next::GiveUp,
                // It has been protected since the search.
                Err(_) => Next::Plan,
            },
            None if next.is_none() && path.is_found() => Next::Arrive,
            // A path that has led somewhere may lead further from there.
            None if next.is_some() || *step > 0 || path.attack.is_some() => Next::Plan,
            None => Next::GiveUp,
        }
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
