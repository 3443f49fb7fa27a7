//! One search for a crowd with one goal.

use alloc::vec::Vec;

use super::frontier::Frontier;
use super::goal::{Target, estimate};
use super::graph::{At, Graph};
use super::rules::{Heading, Rules};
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
    graph: Graph,
    /// A cost is final if, with the estimate of the way on to `crowd`, it is below this.
    floor: u64,
    crowd: Area,
    complete: bool,
    work: u32,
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
        let mut waiting = Vec::with_capacity(starts.len());
        for &start in starts {
            waiting.extend(rules.start(start.checked()?).ok().map(|(_, spot)| spot));
        }
        let target = Target::new(&rules, goal.into())?;
        let crowd = waiting.iter().map(|spot| Area::of_tile(spot.tile)).reduce(Area::union);
        let crowd = crowd.map_or(Area::EVERYWHERE, |crowd| crowd.grown(MARGIN, MARGIN));
        let (mut graph, mut frontier) = (Graph::new(), Frontier::new(crowd, 0));
        let (mut work, budget) = (0, u64::from(options.budget));
        while work < budget
            && let Some(spots) = target.spots(&rules, work as usize)
        {
            for spot in spots {
                let at = graph.at(&rules.walker, spot);
                frontier.begin_at(&mut graph, at);
            }
            work += 1;
        }
        let (floor, complete) = loop {
            if work >= budget || graph.is_full() {
                break (frontier.floor(), false);
            }
            let until = budget.min(work + TURN);
            if frontier.spread(&rules, &mut graph, (Heading::Backward, u64::MAX), &mut work, until) {
                break (u64::MAX, true);
            }
            let is_final = |at: At| graph.node(at).cost < frontier.floor();
            while waiting.pop_if(|spot| graph.find(*spot).is_some_and(is_final)).is_some() {}
            if waiting.is_empty() && !starts.is_empty() {
                break (frontier.floor(), true);
            }
        };
        Ok(FlowField {
            world: self.snapshot(),
            options: options.clone(),
            graph,
            floor,
            crowd,
            complete,
            work: work as u32,
        })
    }
}

impl FlowField {
    /// The cost of the way from a place to the goal.
    pub fn cost(&self, at: Place) -> Option<u64> {
        self.find(at).map(|at| self.graph.node(at).cost)
    }

    /// The next place on that way; at the goal, the place itself. The step may need something broken first.
    pub fn next(&self, at: Place) -> Option<Place> {
        let parent = self.graph.by_id(self.graph.node(self.find(at)?).parent);
        Some(self.rules().place(self.graph.spot(parent)))
    }

    /// The whole way, with the pieces to break.
    pub fn path(&self, from: Place) -> Option<Path> {
        let (rules, at) = (self.rules(), self.find(from)?);
        rules.walker.stand(from).ok()?;
        Some(trace(&rules, &self.graph, at, Heading::Backward, Outcome::Found))
    }

    /// False if the budget ran out. If true, a start that it does not cover has no path to the goal.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// How much of the budget was used.
    pub fn work(&self) -> u32 {
        self.work
    }

    fn rules(&self) -> Rules<'_> {
        Rules::checked(&self.world, &self.options)
    }

    fn find(&self, at: Place) -> Option<At> {
        let is_final =
            |at: &At| self.graph.node(*at).cost.saturating_add(estimate(self.crowd, at.tile)) < self.floor;
        self.graph.find(self.rules().spot(at)?).filter(is_final)
    }
}
