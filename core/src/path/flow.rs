//! One search for a crowd with one goal.

use alloc::vec::Vec;

use super::frontier::Frontier;
use super::goal::Target;
use super::graph::{At, Graph};
use super::rules::{Heading, Rules, SurfaceKey};
use super::trace::trace;
use super::{Goal, Outcome, Path, PathOptions};
use crate::walk::moves::Area;
use crate::{Error, Place, Snapshot, World};

/// The work between two looks at whether every start is covered.
const TURN: u64 = 256;
/// The field spreads towards the starts, and as readily this many tiles round them, for mobs that get jostled.
const MARGIN: i32 = 4;

/// The cheapest way to one goal from every place that it covers, in the world as it was when it was made.
///
/// Its methods take rough places, and give `None` for one that it does not cover.
#[derive(Clone, Debug)]
pub struct FlowField {
    world: Snapshot,
    options: PathOptions,
    field: Field,
}

impl World {
    /// Spreads out from a goal until every one of `starts` is covered, nothing more leads to the goal, or the
    /// budget is used. With no starts it spreads as far as it can. A start with no surface is passed over.
    ///
    /// Refused as `unloaded` if the goal is, and as `gone` for a piece that is. Fails for a coordinate or a
    /// range past its limit.
    pub fn flow_field(
        &self,
        goal: impl Into<Goal>,
        starts: &[Place],
        options: &PathOptions,
    ) -> Result<FlowField, Error> {
        let rules = Rules::new(self, options)?;
        starts.iter().try_for_each(|start| start.checked().map(drop))?;
        let mut field = Field::new(&rules, Target::new(&rules, goal.into())?, starts, options.budget.into());
        while !field.advance(&rules) {}
        Ok(FlowField { world: self.snapshot(), options: options.clone(), field })
    }
}

impl FlowField {
    /// The cost of the way from a place to the goal.
    pub fn cost(&self, at: Place) -> Option<u64> {
        self.field.find(&self.rules(), at).map(|at| self.field.graph.node(at).cost)
    }

    /// The next place on that way; at the goal, the place itself. The step may need something broken first.
    pub fn next(&self, at: Place) -> Option<Place> {
        let (rules, graph) = (self.rules(), &self.field.graph);
        let parent = graph.by_id(graph.node(self.field.find(&rules, at)?).parent);
        Some(rules.place(graph.spot(parent)))
    }

    /// The whole way, with the pieces to break.
    pub fn path(&self, from: Place) -> Option<Path> {
        self.field.path(&self.rules(), from)
    }

    /// False if the budget ran out. If true, a start that it does not cover has no path to the goal.
    pub fn is_complete(&self) -> bool {
        self.field.is_complete
    }

    /// How much of the budget was used.
    pub fn work(&self) -> u32 {
        self.field.work as u32
    }

    fn rules(&self) -> Rules<'_> {
        Rules::checked(&self.world, &self.options)
    }
}

/// A field that spreads a turn at a time.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub graph: Graph,
    pub work: u64,
    pub is_complete: bool,
    frontier: Frontier,
    /// The goal, until all its columns are in the frontier.
    target: Option<Target>,
    /// The starts that are not covered yet; `None` to cover everything.
    waiting: Option<Vec<SurfaceKey>>,
    /// A cost is final if, with the frontier's estimate, it is below this.
    floor: u64,
    budget: u64,
}

impl Field {
    pub(super) fn new(rules: &Rules<'_>, target: Target, starts: &[Place], budget: u64) -> Self {
        let waiting: Vec<_> = starts.iter().filter_map(|&start| Some(rules.start(start).ok()?.1)).collect();
        let crowd = waiting.iter().map(|spot| Area::of_tile(spot.tile)).reduce(Area::union);
        let crowd = crowd.map_or(Area::EVERYWHERE, |crowd| crowd.grown(MARGIN, MARGIN));
        Self {
            graph: Graph::new(),
            work: 0,
            is_complete: false,
            frontier: Frontier::new(rules, crowd, 0),
            target: Some(target),
            waiting: (!starts.is_empty()).then_some(waiting),
            floor: 0,
            budget,
        }
    }

    /// Spreads for one turn. True once it has ended.
    pub(super) fn advance(&mut self, rules: &Rules<'_>) -> bool {
        let Self { graph, frontier, work, .. } = self;
        if *work >= self.budget || graph.is_full() {
            return true;
        }
        let until = self.budget.min(*work + TURN);
        while let Some(target) = self.target {
            match target.spots(rules, *work as usize) {
                _ if *work >= until => return false,
                Some(spots) => {
                    for spot in spots {
                        let at = graph.at(&rules.walker, spot);
                        frontier.begin_at(graph, at);
                    }
                    *work += 1;
                }
                None => self.target = None,
            }
        }
        self.is_complete = frontier.spread(rules, graph, (Heading::Backward, u64::MAX), work, until);
        self.floor = if self.is_complete { u64::MAX } else { frontier.floor() };
        if let Some(waiting) = &mut self.waiting {
            let is_final = |at: At| graph.node(at).cost < self.floor;
            while waiting.pop_if(|spot| graph.find(*spot).is_some_and(is_final)).is_some() {}
            self.is_complete |= waiting.is_empty();
        }
        self.is_complete
    }

    pub(super) fn path(&self, rules: &Rules<'_>, from: Place) -> Option<Path> {
        let at = self.find(rules, from)?;
        rules.walker.stand(from).ok()?;
        Some(trace(rules, &self.graph, at, Heading::Backward, Outcome::Found))
    }

    fn find(&self, rules: &Rules<'_>, at: Place) -> Option<At> {
        let is_final =
            |at: &At| self.graph.node(*at).cost.saturating_add(self.frontier.estimate(at.tile)) < self.floor;
        self.graph.find(rules.spot(at)?).filter(is_final)
    }
}
