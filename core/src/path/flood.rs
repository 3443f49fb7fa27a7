//! The surfaces that lead to a goal, whatever the cost. This is what finds a goal to be walled in.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::graph::{At, Graph};
use super::rules::{Edges, Heading, JOINING_WAYS, Rules, SurfaceKey, bits};
use crate::walk::moves::SIDES;

#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    /// A bit for each surface of each page.
    wet: Vec<[u32; 32]>,
    waiting: VecDeque<u32>,
    edges: Edges,
}

impl Flood {
    pub(super) fn holds(&self, graph: &Graph, spot: SurfaceKey) -> bool {
        let row = |at: At| Some(self.wet.get(at.page as usize)?[at.tile.y as usize % 32]);
        graph.find(spot).and_then(row).is_some_and(|row| row >> (spot.tile.x & 31) & 1 != 0)
    }

    #[inline]
    pub(super) fn add(&mut self, at: At) {
        if self.wet.len() <= at.page as usize {
            self.wet.resize(at.page as usize + 1, [0; 32]);
        }
        let (row, bit) = (&mut self.wet[at.page as usize][at.tile.y as usize % 32], 1 << (at.tile.x & 31));
        if *row & bit == 0 {
            *row |= bit;
            self.waiting.push_back(at.id());
        }
    }

    /// Spreads from one more surface and returns it; `None` once the flood is whole.
    #[inline]
    pub(super) fn advance(&mut self, rules: &Rules<'_>, graph: &mut Graph) -> Option<At> {
        let at = graph.by_id(self.waiting.pop_front()?);
        let moves = graph.moves(at);
        for way in bits(moves.sure & SIDES) {
            self.add(graph.step(&rules.walker, at, way));
        }
        if moves.needs_rule(rules.breaks()) {
            rules.edges((graph.spot(at), moves), JOINING_WAYS, Heading::Backward, |_| false, &mut self.edges);
            for index in 0..self.edges.list.len() {
                self.add(graph.reach(&rules.walker, at, self.edges.list[index].other));
            }
        }
        Some(at)
    }
}
