//! The surfaces that lead to a goal, whatever the cost. This is what finds a goal to be walled in.

use alloc::vec::Vec;

use super::graph::{At, Graph};
use super::rules::{Edges, Heading, JOINING_WAYS, Rules, SurfaceKey, bits};
use crate::store::COLUMNS;
use crate::walk::moves::SIDES;

/// A search in breadth.
#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    /// For each surface of each page.
    wet: Vec<[bool; COLUMNS]>,
    /// Each wet surface in the order of its coming, and then spare room.
    found: Vec<u32>,
    /// How many of those are wet, and how many it has spread from.
    count: usize,
    done: usize,
    edges: Edges,
}

/// Why a flood has stopped.
pub(super) enum Stop {
    Paused,
    /// It has spread from a surface that was looked for.
    Met,
    Whole,
}

impl Flood {
    pub(super) fn holds(&self, graph: &Graph, spot: SurfaceKey) -> bool {
        graph
            .find(spot)
            .and_then(|at| self.wet.get(at.page as usize))
            .is_some_and(|wet| wet[spot.tile.column()])
    }

    pub(super) fn add(&mut self, at: At) {
        if self.wet.len() <= at.page as usize {
            self.wet.resize(at.page as usize + 1, [false; COLUMNS]);
        }
        if !core::mem::replace(&mut self.wet[at.page as usize][at.tile.column()], true) {
            room(&mut self.found, self.count)[0] = at.id();
            self.count += 1;
        }
    }

    /// Spreads from one surface for each unit of `work`, until that reaches `until` or it `meets` something.
    #[inline(always)]
    pub(super) fn spread(
        &mut self,
        (rules, graph): (&Rules<'_>, &mut Graph),
        meets: impl Fn(&Graph, At) -> bool,
        work: &mut u64,
        until: u64,
    ) -> Stop {
        while *work < until {
            *work += 1;
            if self.done == self.count {
                return Stop::Whole;
            }
            let at = graph.by_id(self.found[self.done]);
            let (moves, has_met) = (graph.moves(at), meets(graph, at));
            self.done += 1;
            if at.is_inside_page() & !moves.needs_rule(rules.breaks()) {
                self.spread_within_page(at, moves.sure);
            } else {
                self.spread_from(rules, graph, at);
            }
            if has_met {
                return Stop::Met;
            }
        }
        Stop::Paused
    }

    /// Whether a surface is new is hard to foresee, so each is written down and only some are counted.
    #[inline(always)]
    fn spread_within_page(&mut self, at: At, sure: u8) {
        let (wet, room) = (&mut self.wet[at.page as usize], room(&mut self.found, self.count));
        let mut count = 0;
        for (way, offset) in [(0, 32), (2, 1), (4, -32), (6, -1)] {
            let (id, is_open) = (at.id().wrapping_add_signed(offset), sure >> way & 1 != 0);
            let wet = &mut wet[id as usize % COLUMNS];
            room[count % 4] = id;
            count += usize::from(is_open & !*wet);
            *wet |= is_open;
        }
        self.count += count;
    }

    #[inline(never)]
    fn spread_from(&mut self, rules: &Rules<'_>, graph: &mut Graph, at: At) {
        let moves = graph.moves(at);
        for way in bits(moves.sure & SIDES) {
            self.add(graph.step(&rules.walker, at, way));
        }
        if moves.needs_rule(rules.breaks()) {
            rules.edges(
                (graph.spot(at), moves),
                JOINING_WAYS,
                Heading::Backward,
                |_, _| false,
                &mut self.edges,
            );
            for index in 0..self.edges.list.len() {
                self.add(graph.reach(&rules.walker, at, self.edges.list[index].other));
            }
        }
    }
}

/// Room for four more surfaces after the first `count`.
#[inline(always)]
fn room(found: &mut Vec<u32>, count: usize) -> &mut [u32] {
    if found.len() < count + 4 {
        found.resize((2 * count).max(1024), 0);
    }
    &mut found[count..count + 4]
}
