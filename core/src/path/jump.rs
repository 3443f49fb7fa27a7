//! Jumps over sure moves, to the surfaces where a search has something to decide.

use core::hint::select_unpredictable;

use super::cost::{DIAGONAL_COST, SIDE_COST};
use super::frontier::Frontier;
use super::graph::{At, Graph, Node};
use super::rules::{Rules, bits, offset};
use crate::Tile;
use crate::walk::moves::{Area, SIDES};

/// A straight jump is about as long as the way to the goal, within these bounds, so that a short search in open
/// land stays near home. Jumps end by distance and never at a chunk's edge, which no answer may depend on.
const SHORTEST_JUMP: i32 = 16;
const LONGEST_JUMP: i32 = 64;

const LANDINGS: usize = 16;

/// The goal's area, as a range along each side way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim([(i32, i32); 4]);

impl Aim {
    pub(super) fn new(Area { min, max }: Area) -> Self {
        Self([(min.y, max.y), (min.x, max.x), (-max.y, -min.y), (-max.x, -min.x)])
    }

    /// How many steps in a side way lead to the goal's near edge and to its far edge.
    #[inline(always)]
    fn ahead(&self, tile: Tile, way: usize) -> (i32, i32) {
        let (x, y) = offset(way);
        let (along, (near, far)) = (tile.x * x + tile.y * y, self.0[way / 2 % 4]);
        (near - along, far - along)
    }

    /// Whether the line through a tile in a side way crosses the goal.
    #[inline(always)]
    fn is_in_line(&self, tile: Tile, way: usize) -> bool {
        let (across, (min, max)) =
            (select_unpredictable(way & 2 == 0, tile.x, tile.y), self.0[!way >> 1 & 1]);
        (across - min) as u32 <= (max - min) as u32
    }
}

pub(super) struct Jumps<'a> {
    rules: &'a Rules<'a>,
    aim: Aim,
    breaking: bool,
    longest: i32,
    /// Where jumps have ended, their last ways, and their costs. Whether a jump ends anywhere is hard to
    /// foresee, so each is written down and only some are counted.
    landings: [(At, u32, u64); LANDINGS],
    count: usize,
}

impl<'a> Jumps<'a> {
    pub(super) fn new(rules: &'a Rules<'a>, aim: Aim) -> Self {
        let landings = [(At { page: 0, tile: Tile::default() }, 0, 0); LANDINGS];
        Self { rules, aim, breaking: rules.breaks(), longest: 0, landings, count: 0 }
    }

    /// Jumps in some ways from a surface with a cost and an estimate. Returns the work done.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        frontier: &mut Frontier,
        graph: &mut Graph,
        (from, cost): (At, u64),
        ways: u8,
        estimate: u64,
    ) -> u64 {
        self.longest = ((estimate >> SIDE_COST.ilog2()).min(LONGEST_JUMP as u64) as i32).max(SHORTEST_JUMP);
        for way in bits(ways & SIDES) {
            self.straight(graph, from, way, cost);
        }
        let mut work = 0;
        for way in bits(ways & !SIDES) {
            // With a copy of the loop for each way, no step has to work out where that leads.
            work += match way {
                1 => self.diagonal::<1>(frontier, graph, from, cost),
                3 => self.diagonal::<3>(frontier, graph, from, cost),
                5 => self.diagonal::<5>(frontier, graph, from, cost),
                _ => self.diagonal::<7>(frontier, graph, from, cost),
            };
        }
        self.hand_over(frontier, graph, from);
        work
    }

    /// Goes along a diagonal, and from each surface of it jumps along both its sides. Returns its steps.
    #[inline(always)]
    fn diagonal<const WAY: usize>(
        &mut self,
        frontier: &mut Frontier,
        graph: &mut Graph,
        from: At,
        mut cost: u64,
    ) -> u64 {
        let (limit, mut at, mut steps) = (self.diagonal_limit(from.tile, WAY), from, 0);
        loop {
            if self.count + 3 > LANDINGS {
                self.hand_over_early(frontier, graph, from);
            }
            (at, cost, steps) = (graph.step(&self.rules.walker, at, WAY), cost + DIAGONAL_COST, steps + 1);
            let moves = graph.moves(at);
            if (steps == limit) | moves.needs_rule(self.breaking) {
                self.land_if(true, at, WAY, cost);
                return steps as u64;
            }
            self.straight(graph, at, WAY - 1, cost);
            self.straight(graph, at, (WAY + 1) % 8, cost);
            if moves.sure >> WAY & 1 == 0 {
                return steps as u64;
            }
        }
    }

    /// A diagonal ends in the goal, or soon after it starts to lead away: the rest can wait its turn.
    #[inline(always)]
    fn diagonal_limit(&self, from: Tile, way: usize) -> i32 {
        let ((near_a, far_a), (near_b, far_b)) =
            (self.aim.ahead(from, way - 1), self.aim.ahead(from, way + 1));
        let (entry, towards) = (near_a.max(near_b).max(1), far_a.min(far_b).max(0));
        select_unpredictable(entry <= towards, entry, towards + self.longest / 8).min(LONGEST_JUMP)
    }

    /// Runs along a side way, from chunk to chunk, up to the jump's limit or the goal.
    #[inline(always)]
    fn straight(&mut self, graph: &mut Graph, from: At, way: usize, cost: u64) {
        let limit = if self.aim.is_in_line(from.tile, way) {
            self.limit_in_line(from.tile, way)
        } else {
            self.longest
        };
        let mut run = graph.layer(from).run_from(from.tile, way, self.breaking);
        let (mut page, mut steps) = (from.page, run.steps);
        while run.leaves & (steps <= limit) {
            page = graph.page_beside(&self.rules.walker, page, way);
            if steps == limit {
                break;
            }
            run = graph.layer(At { page, ..from }).run_through(from.tile, way, self.breaking);
            steps += run.steps;
        }
        let taken = steps.min(limit);
        let end = At { page, tile: along(from.tile, way, taken) };
        self.land_if((steps >= limit) | run.stops, end, way, cost + taken as u64 * SIDE_COST);
    }

    /// The most steps of a straight jump whose line crosses the goal.
    #[cold]
    fn limit_in_line(&self, from: Tile, way: usize) -> i32 {
        let (near, far) = self.aim.ahead(from, way);
        if far > 0 { near.clamp(1, self.longest) } else { self.longest }
    }

    #[inline(always)]
    fn land_if(&mut self, lands: bool, at: At, way: usize, cost: u64) {
        self.landings[self.count % LANDINGS] = (at, way as u32, cost);
        self.count += usize::from(lands);
    }

    #[inline(never)]
    fn hand_over_early(&mut self, frontier: &mut Frontier, graph: &mut Graph, from: At) {
        self.hand_over(frontier, graph, from);
    }

    #[inline(always)]
    fn hand_over(&mut self, frontier: &mut Frontier, graph: &mut Graph, from: At) {
        for &(at, way, cost) in &self.landings[..core::mem::take(&mut self.count)] {
            frontier.offer(graph, at, Node::after(from.id(), way as usize, cost));
        }
    }
}

#[inline(always)]
fn along(tile: Tile, way: usize, steps: i32) -> Tile {
    let (x, y) = offset(way);
    tile.offset(x * steps, y * steps)
}
