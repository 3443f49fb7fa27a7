//! Everywhere that a mover can get to within a cost.

use alloc::vec::Vec;

use super::PathOptions;
use super::frontier::Frontier;
use super::graph::Graph;
use super::rules::{Heading, Rules};
use crate::walk::moves::Area;
use crate::{Error, Place, World};

/// The work between two looks at the graph's size.
const TURN: u64 = 4096;

/// The places within a cost of a start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// Each place with its least cost: cheapest first, then by x, y and height.
    pub places: Vec<(Place, u64)>,
    /// False if the budget ran out, and the dearest places are missing.
    pub complete: bool,
}

impl World {
    /// The places that a path of at most `max_cost` leads to from a rough place, the start included.
    ///
    /// Refused as `unloaded` or `no_surface` for the start.
    pub fn reachable(&self, from: Place, max_cost: u64, options: &PathOptions) -> Result<Reach, Error> {
        let rules = Rules::new(self, options)?;
        let (mut graph, mut frontier) = (Graph::new(), Frontier::new(&rules, Area::EVERYWHERE, 0));
        let start = graph.at(&rules.walker, rules.start(from)?.1);
        frontier.begin_at(&mut graph, start);
        let (mut work, budget, mut complete) = (0, u64::from(options.budget), false);
        while !complete && work < budget && !graph.is_full() {
            let until = budget.min(work + TURN);
            complete = frontier.spread(&rules, &mut graph, (Heading::Forward, max_cost), &mut work, until);
        }
        let most = if complete { max_cost } else { max_cost.min(frontier.floor().saturating_sub(1)) };
        let within = graph.reached().filter(|&(_, cost)| cost <= most);
        let mut places: Vec<_> = within.map(|(spot, cost)| (rules.place(spot), cost)).collect();
        places.sort_by_key(|&(place, cost)| (cost, place));
        Ok(Reach { places, complete })
    }
}
