//! Paths, and the mobs that follow them.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;

use crate::op::costs::Costs;
use crate::op::prelude::*;
use crate::path::{self, DEFAULT_BUDGET, Goal, Outcome, PathOptions, Price, SavedPath, cost_to_metres};
use crate::zone::Orders;

/// The most searches that are under way at once.
const MAX_SEARCHES: usize = 4096;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(in crate::op) struct State(BTreeMap<String, Pending>);

#[derive(Clone, Debug)]
enum Pending {
    /// With the work that it has been given.
    Running(Box<path::Search>, u32),
    /// From a save, which holds its result, and the work that it had still to do.
    Known(path::Path, u32),
}

/// Each search's name, its result, and the work that is left.
pub(in crate::op) type SavedSearches = Vec<(String, SavedPath, u32)>;

impl Pending {
    fn advance(&mut self, work: u32) -> Option<path::Path> {
        match self {
            Self::Running(search, given) => {
                *given = given.saturating_add(work);
                search.advance(work)
            }
            Self::Known(path, left) => {
                *left = left.saturating_sub(work);
                (*left == 0).then(|| path.clone())
            }
        }
    }
}

impl State {
    /// A search sees a world that may be gone, so it is run to its end.
    pub(in crate::op) fn saved(&self) -> SavedSearches {
        let saved = |(name, pending): (&String, &Pending)| match pending.clone() {
            Pending::Running(search, given) => {
                let path = search.finish();
                (name.clone(), (&path).into(), path.work.saturating_sub(given))
            }
            Pending::Known(path, left) => (name.clone(), (&path).into(), left),
        };
        self.0.iter().map(saved).collect()
    }

    /// These searches, and those of a save.
    pub(in crate::op) fn restored(&self, saved: SavedSearches) -> Result<Self, Error> {
        let mut all = self.clone();
        for (name, path, left) in saved.into_iter().take(MAX_SEARCHES) {
            all.0.insert(name, Pending::Known(path.try_into()?, left));
        }
        Ok(all)
    }
}

/// Declares arguments that begin with some keys and go on with a goal. Serde's `flatten` would let unknown keys
/// through.
macro_rules! with_goal {
    ($($(#[$doc:meta])* $name:ident { $($keys:tt)* })+) => {$(
        arguments! {
            $(#[$doc])*
            pub struct $name {
                $($keys)*
                /// The goal of standing on this very place.
                to: Option<Feet>,
                /// The goal of standing next to this place, with no wall between.
                beside: Option<Feet>,
                /// The goal of standing near enough to touch this piece.
                piece: Option<PieceRef>,
                /// The goal of seeing this point, from within `range`.
                see: Option<Position>,
                /// In metres.
                range: Option<f64>,
                /// The metres of detour that one HP is worth. With it, the way may break through walls and doors.
                r#break: Option<f64>,
                /// The most places that a search looks at: a million by default.
                budget: Option<u32>,
                costs: Option<Costs>,
            }
        }

        impl $name {
            fn goal(&self, cx: &Context<'_>, follow: Option<Id>) -> Result<Option<Goal>, Error> {
                Ok(Some(match (self.to, self.beside, &self.piece, self.see, self.range) {
                    (None, None, None, None, range) if let Some(Id(id)) = follow => {
                        Goal::Entity { id, range: range.map(|range| distance("range", range)).transpose()? }
                    }
                    _ if follow.is_some() => return Err(Error::invalid("give `follow` or another goal, not both")),
                    (None, None, None, None, None) => return Ok(None),
                    (Some(to), None, None, None, None) => Goal::Place(to.place()?),
                    (None, Some(beside), None, None, None) => Goal::Beside(beside.place()?),
                    (None, None, Some(piece), None, None) => Goal::Piece(cx.piece(piece)?),
                    (None, None, None, Some(see), Some(range)) => {
                        Goal::Sight { point: see.point()?, range: distance("range", range)? }
                    }
                    _ => return Err(one_goal()),
                }))
            }
        }
    )+};
}

with_goal! {
    /// Finds the cheapest way to one goal: `to`, `beside`, `piece` or `see`.
    PathOp {
        /// The start.
        from: Feet,
        /// Whether to lead as near as can be to a goal that is out of reach.
        partial: Option<bool>,
        body: Option<BodyRef>,
        mover: Option<Mover>,
    }

    /// Starts a search for a path, to be carried on over several ticks. It sees the world as it is now.
    SearchOp {
        /// A name to call it by.
        r#as: String,
        /// The start.
        from: Feet,
        /// Whether to lead as near as can be to a goal that is out of reach.
        partial: Option<bool>,
        body: Option<BodyRef>,
        mover: Option<Mover>,
    }

    /// Gives a whole crowd its ways to one goal, by one search.
    FlowOp {
        /// The starts.
        from: Vec<Feet>,
        body: Option<BodyRef>,
        mover: Option<Mover>,
    }

    /// Has an entity walk to a goal by the tick, planning again when the world changes. With no goal it halts.
    OrderOp {
        id: Id,
        /// The HP that one blow takes.
        damage: Option<u32>,
        /// The ticks from one step to the next.
        step_ticks: Option<u32>,
        /// The ticks from one blow to the next.
        attack_ticks: Option<u32>,
        /// Whether it shares searches with its like even if it owns doors, and so does not count on those.
        crowd: Option<bool>,
        /// The goal of keeping beside this entity, or with a `range`, within that of it and in sight of it.
        follow: Option<Id>,
    }
}

arguments! {
    /// Carries a search on. Once it is done, its name is free.
    pub struct AdvanceOp {
        /// The search's name.
        search: String,
        /// About how many more places to look at.
        work: u32,
    }

    /// Drops a search that has not ended.
    pub struct CancelSearchOp {
        /// The search's name.
        search: String,
    }

    /// Tells whether a path can still be walked.
    pub struct CheckPathOp {
        /// What is left of the path.
        steps: Vec<Feet>,
        /// Pieces that count as no obstacle.
        breaks: Option<Vec<PieceRef>>,
        body: Option<BodyRef>,
        mover: Option<Mover>,
    }

    /// Lists the places that can be walked to within a cost.
    pub struct ReachableOp {
        /// The start.
        from: Feet,
        /// The most that a way may cost, in metres.
        cost: f64,
        body: Option<BodyRef>,
        mover: Option<Mover>,
        /// The metres of detour that one HP is worth. With it, the way may break through walls and doors.
        r#break: Option<f64>,
        /// The most places to look at: a million by default.
        budget: Option<u32>,
        costs: Option<Costs>,
    }
}

answers! {
    /// What a search found. A goal out of reach is an outcome, and no refusal.
    #[serde(tag = "outcome", rename_all = "snake_case")]
    pub enum Path {
        Found {
            /// Whether the steps reach the goal.
            found: Always<true>,
            #[serde(flatten)]
            route: Route,
        },
        Partial { found: Always<false>, #[serde(flatten)] route: Route },
        OutOfBudget { found: Always<false>, #[serde(flatten)] route: Route },
        Unreachable { found: Always<false> },
        #[serde(untagged)]
        Refused { found: Always<false>, why: Refusal },
    }

    pub struct Route {
        /// In metres: 1 a side step, 1.41 a diagonal, 2 a metre of ladder, each times its price, and the price of what is broken.
        cost: f64,
        /// The places to walk, both ends included.
        steps: Vec<Feet>,
        /// The pieces to destroy on the way, in order.
        breaks: Vec<PieceRef>,
        /// For each of those, the index of the step to stand on meanwhile.
        break_steps: Vec<usize>,
        /// The piece to attack from the last step of a partial path, before planning again.
        #[serde(skip_serializing_if = "Option::is_none")]
        attack: Option<PieceRef>,
    }

    /// A search that goes on, or what it found.
    #[serde(untagged)]
    pub enum Advanced {
        Searching {
            /// Whether the search has ended.
            done: Always<false>,
        },
        Ended { done: Always<true>, #[serde(flatten)] path: Path },
    }

    /// The ways of a crowd to one goal, one entry for each start.
    pub struct Flow {
        /// Whether the search ended within its budget.
        complete: bool,
        /// The cost to the goal, where there is a way.
        costs: Vec<Option<f64>>,
        /// The place to step to, where there is a way.
        next: Vec<Option<Feet>>,
    }

    /// Whether a path is still good.
    pub struct Walkable {
        /// Whether all of it can be walked.
        ok: bool,
        /// If not, the index of the first step that fails.
        #[serde(skip_serializing_if = "Option::is_none")]
        step: Option<usize>,
    }

    /// The places within a cost.
    #[derive(Default)]
    pub struct Reach {
        /// Whether the search ended within its budget.
        complete: bool,
        /// How many there are.
        count: usize,
        /// The places, cheapest first.
        places: Vec<Feet>,
        /// The cost to each.
        costs: Vec<f64>,
    }
}

fn one_goal() -> Error {
    Error::invalid("give one goal: `to`, `beside`, `piece`, or `see` with `range`")
}

/// The options of a search, from the keys that each has.
macro_rules! options {
    ($cx:ident, $keys:ident, $partial:expr) => {
        PathOptions {
            body: $cx.body(&$keys.body)?,
            mover: Mover::or_anyone(&$keys.mover),
            break_price: $keys.r#break.map(Price::per_hp).transpose()?,
            budget: $keys.budget.unwrap_or(DEFAULT_BUDGET),
            partial: $partial,
            costs: Costs::or_none(&$keys.costs)?,
        }
    };
}

impl Path {
    fn new(cx: &Context<'_>, path: &path::Path) -> Self {
        let route = Route {
            cost: cost_to_metres(path.cost),
            steps: each(&path.steps),
            breaks: cx.memory.labels(path.breaks.iter().map(|broken| broken.piece)),
            break_steps: path.breaks.iter().map(|broken| broken.step).collect(),
            attack: path.attack.map(|piece| cx.memory.label(piece)),
        };
        match path.outcome {
            Outcome::Found => Self::Found { found: Always, route },
            Outcome::Partial => Self::Partial { found: Always, route },
            Outcome::OutOfBudget => Self::OutOfBudget { found: Always, route },
            Outcome::Unreachable => Self::Unreachable { found: Always },
        }
    }
}

impl Operation for PathOp {
    type Answer = Path;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Path, Error> {
        let (from, options) = (self.from.place()?, options!(cx, self, self.partial == Some(true)));
        Ok(Path::new(cx, &cx.world().path(from, self.goal(cx, None)?.ok_or_else(one_goal)?, &options)?))
    }

    fn refused(&self, why: Refusal) -> Option<Path> {
        Some(Path::Refused { found: Always, why })
    }
}

impl Operation for SearchOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let (from, options) = (self.from.place()?, options!(cx, self, self.partial == Some(true)));
        let search = cx.world().search(from, self.goal(cx, None)?.ok_or_else(one_goal)?, &options)?;
        let searches = &mut cx.memory.path.0;
        if searches.len() >= MAX_SEARCHES && !searches.contains_key(&self.r#as) {
            return Err(Error::limit(format_args!(
                "{MAX_SEARCHES} searches are under way, which is the limit"
            )));
        }
        searches.insert(self.r#as.clone(), Pending::Running(Box::new(search), 0));
        Ok(Done {})
    }
}

impl Operation for AdvanceOp {
    type Answer = Advanced;
    const FORM: Form = Form::Finding;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Advanced, Error> {
        let searches = &mut cx.memory.path.0;
        let search = searches.get_mut(&self.search).ok_or(Refusal::Gone)?;
        let Some(path) = search.advance(self.work) else { return Ok(Advanced::Searching { done: Always }) };
        searches.remove(&self.search);
        Ok(Advanced::Ended { done: Always, path: Path::new(cx, &path) })
    }

    /// A loop that waits for `done` must end.
    fn refused(&self, why: Refusal) -> Option<Advanced> {
        Some(Advanced::Ended { done: Always, path: Path::Refused { found: Always, why } })
    }
}

impl Operation for CancelSearchOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        Ok(cx.memory.path.0.remove(&self.search).map(|_| Done {}).ok_or(Refusal::Gone)?)
    }
}

impl Operation for FlowOp {
    type Answer = Flow;
    const FORM: Form = Form::Finding;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Flow, Error> {
        let (starts, options) = (Feet::places(&self.from)?, options!(cx, self, false));
        let field = cx.world().flow_field(self.goal(cx, None)?.ok_or_else(one_goal)?, &starts, &options)?;
        let ways =
            starts.iter().map(|&at| (field.cost(at).map(cost_to_metres), field.next(at).map(Feet::from)));
        let (costs, next) = ways.unzip();
        Ok(Flow { complete: field.is_complete(), costs, next })
    }

    fn refused(&self, _: Refusal) -> Option<Flow> {
        let (costs, next) = self.from.iter().map(|_| (None, None)).unzip();
        Some(Flow { complete: false, costs, next })
    }
}

impl Operation for CheckPathOp {
    type Answer = Walkable;
    finding!(Walkable { ok: false, step: None });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Walkable, Error> {
        let (body, mover) = (cx.body(&self.body)?, Mover::or_anyone(&self.mover));
        let options = PathOptions { body, mover, ..Default::default() };
        let breaks: Vec<_> = self.breaks.iter().flatten().filter_map(|piece| cx.piece(piece).ok()).collect();
        let step = cx.world().check_path(&Feet::places(&self.steps)?, &breaks, &options)?;
        Ok(Walkable { ok: step.is_none(), step })
    }
}

impl Operation for ReachableOp {
    type Answer = Reach;
    finding!(Reach::default());

    fn apply(&self, cx: &mut Context<'_>) -> Result<Reach, Error> {
        let options = options!(cx, self, false);
        let reach = cx.world().reachable(self.from.place()?, path::cost_from_metres(self.cost)?, &options)?;
        let (places, costs) =
            reach.places.iter().map(|&(at, cost)| (Feet::from(at), cost_to_metres(cost))).unzip();
        Ok(Reach { complete: reach.complete, count: reach.places.len(), places, costs })
    }
}

impl Operation for OrderOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let Some(goal) = self.goal(cx, self.follow)? else {
            return cx.zone.or_denied()?.halt(self.id.0).map(|()| Done {});
        };
        let usual = Orders::new(goal);
        let orders = Orders {
            goal,
            break_price: self.r#break.map(Price::per_hp).transpose()?,
            damage: self.damage.unwrap_or(usual.damage),
            step_ticks: self.step_ticks.unwrap_or(usual.step_ticks),
            attack_ticks: self.attack_ticks.unwrap_or(usual.attack_ticks),
            budget: self.budget.unwrap_or(usual.budget),
            crowd: self.crowd.unwrap_or(usual.crowd),
        };
        cx.zone
            .or_denied()?
            .order_with_costs(self.id.0, orders, Costs::or_none(&self.costs)?)
            .map(|()| Done {})
    }
}
