//! Spreads least costs over a graph: A* with jumps towards a goal, or Dijkstra over every surface.

use alloc::vec::Vec;

use super::cost::{DIAGONAL_COST, SIDE_COST};
use super::goal::{Target, estimate};
use super::graph::{At, Graph, Node};
use super::queue::Queue;
use super::rules::{Edges, Heading, Rules, bits, step_cost};
use super::{Outcome, Path};
use crate::walk::moves::{ANY_WAY, Area, Moves, ONWARD};
use crate::{Direction, Place, Tile};

/// A straight jump is no longer than the way to the goal, within these bounds, so that a short search in open
/// land stays near home. Jumps end by distance and never at a chunk's edge, which no answer may depend on.
const SHORTEST_JUMP: i32 = 16;
const LONGEST_JUMP: i32 = 64;

pub(super) enum Progress {
    Paused,
    Arrived(At),
    Exhausted,
}

#[derive(Clone, Debug)]
pub(super) struct Frontier {
    queue: Queue,
    edges: Edges,
    /// Where the goal can be; `None` in a search with no goal.
    aim: Option<Aim>,
    /// The cheapest goal so far. It stands once its bucket is empty.
    arrived: Option<(u64, At)>,
    /// Of the expanded surfaces, the one with the least estimate.
    nearest: Option<(u64, At)>,
}

/// The goal's area, and the same as a range along each side way.
#[derive(Clone, Copy, Debug)]
struct Aim {
    area: Area,
    ranges: [(i32, i32); 4],
}

/// One expansion under way.
struct Jumps<'a> {
    rules: &'a Rules<'a>,
    graph: &'a mut Graph,
    queue: &'a mut Queue,
    aim: &'a Aim,
    parent: u32,
    longest: i32,
}

impl Frontier {
    /// A search with no goal and no start yet.
    pub fn spreading() -> Self {
        Self { queue: Queue::new(0), edges: Edges::default(), aim: None, arrived: None, nearest: None }
    }

    /// A search from one surface to an area. The graph must hold no nodes.
    pub fn aimed(graph: &mut Graph, start: At, area: Area) -> Self {
        let Area { min, max } = area;
        let aim = Aim { area, ranges: [(min.y, max.y), (min.x, max.x), (-max.y, -min.y), (-max.x, -min.x)] };
        let queue = Queue::new(estimate(area, start.tile));
        let mut frontier =
            Self { queue, edges: Edges::default(), aim: Some(aim), arrived: None, nearest: None };
        frontier.begin_at(graph, start);
        frontier
    }

    pub fn begin_at(&mut self, graph: &mut Graph, at: At) {
        *graph.node_mut(at) = Node { cost: 0, parent: at.id(), open: true, ..Node::UNSEEN };
        self.queue.push(self.queue.floor(), at.id());
    }

    /// Costs below this are final.
    pub fn floor(&self) -> u64 {
        self.queue.floor()
    }

    pub fn nearest(&self) -> Option<At> {
        self.nearest.map(|(_, at)| at)
    }

    /// Searches on until `work` reaches `until`.
    pub fn seek(
        &mut self,
        rules: &Rules<'_>,
        graph: &mut Graph,
        target: &Target,
        work: &mut u64,
        until: u64,
    ) -> Progress {
        let Some(aim) = self.aim else { return Progress::Exhausted };
        while *work < until {
            let Some(id) = self.queue.pop() else {
                match self.arrived {
                    Some((_, goal)) => return Progress::Arrived(goal),
                    None if self.queue.advance() => continue,
                    None => return Progress::Exhausted,
                }
            };
            let at = graph.by_id(id);
            let Some(node) = close(graph, at) else { continue };
            let left = estimate(aim.area, at.tile);
            if self.arrived.is_some_and(|(cost, _)| node.cost + left >= cost) {
                continue;
            }
            *work += 1;
            if self.nearest.is_none_or(|(least, _)| left < least) {
                self.nearest = Some((left, at));
            }
            if left == 0 && target.holds(rules, graph.spot(at)) {
                self.arrived = Some((node.cost, at));
                continue;
            }
            let moves = graph.moves(at);
            let longest = ((left >> 11).min(LONGEST_JUMP as u64) as i32).max(SHORTEST_JUMP);
            let mut jumps = Jumps { rules, graph, queue: &mut self.queue, aim: &aim, parent: id, longest };
            let onward = ONWARD[usize::from(node.way)][usize::from(moves.sure())];
            for way in bits(onward & 0x55) {
                jumps.straight(at, way, node.cost);
            }
            for way in bits(onward & 0xaa) {
                *work += jumps.diagonal(at, way, node.cost);
            }
            if moves.is_odd(rules.breaks()) {
                self.ask(rules, graph, (at, node.cost), moves, Heading::Forward);
            }
        }
        Progress::Paused
    }

    /// Gives every surface its cost, cheapest first, until `work` reaches `until` or all costs up to `most`
    /// are final. True in the second case.
    pub fn spread(
        &mut self,
        rules: &Rules<'_>,
        graph: &mut Graph,
        (heading, most): (Heading, u64),
        work: &mut u64,
        until: u64,
    ) -> bool {
        while *work < until {
            let Some(id) = self.queue.pop() else {
                if !self.queue.advance() || self.queue.floor() > most {
                    return true;
                }
                continue;
            };
            let at = graph.by_id(id);
            let Some(node) = close(graph, at) else { continue };
            *work += 1;
            let moves = graph.moves(at);
            for way in bits(ONWARD[usize::from(node.way)][usize::from(moves.sure())]) {
                let to = graph.step(&rules.walker, at, way);
                let cost = node.cost + step_cost(way);
                if improve(graph, to, Node { cost, parent: id, way: way as u8, breaches: false, open: true })
                {
                    self.queue.push(cost, to.id());
                }
            }
            if moves.is_odd(rules.breaks()) {
                self.ask(rules, graph, (at, node.cost), moves, heading);
            }
        }
        false
    }

    /// Follows the moves that are not sure.
    #[inline(never)]
    fn ask(
        &mut self,
        rules: &Rules<'_>,
        graph: &mut Graph,
        (at, cost): (At, u64),
        moves: Moves,
        heading: Heading,
    ) {
        let spot = graph.spot(at);
        rules.edges(spot, moves, u16::MAX, heading, &mut self.edges);
        for edge in &self.edges.list {
            let to = graph.reach(&rules.walker, at, edge.other);
            let cost = cost.saturating_add(edge.cost).min(u64::MAX / 2);
            if improve(
                graph,
                to,
                Node { cost, parent: at.id(), way: ANY_WAY, breaches: edge.breaches, open: true },
            ) {
                let left = self.aim.as_ref().map_or(0, |aim| estimate(aim.area, to.tile));
                self.queue.push((cost + left).max(self.queue.floor()), to.id());
            }
        }
    }
}

/// Takes a surface off the frontier, unless a cheaper entry has done so.
#[inline]
fn close(graph: &mut Graph, at: At) -> Option<Node> {
    let node = graph.node_mut(at);
    core::mem::take(&mut node.open).then_some(*node)
}

#[inline]
fn improve(graph: &mut Graph, at: At, offer: Node) -> bool {
    let node = graph.node_mut(at);
    let cheaper = offer.cost < node.cost;
    if cheaper {
        *node = offer;
    }
    cheaper
}

impl Aim {
    /// How many steps in a side way lead to the goal's near edge and to its far edge.
    #[inline]
    fn ahead(&self, tile: Tile, way: usize) -> (i32, i32) {
        let (x, y) = Direction::ALL[way % 8].offset();
        let (along, (near, far)) = (tile.x * x + tile.y * y, self.ranges[way / 2 % 4]);
        (near - along, far - along)
    }
}

impl Jumps<'_> {
    /// Runs along a side way to the next surface with something to decide.
    #[inline]
    fn straight(&mut self, from: At, way: usize, cost: u64) {
        let ((near, far), (left, right)) =
            (self.aim.ahead(from.tile, way), self.aim.ahead(from.tile, way + 2));
        let in_line = (left <= 0) & (right >= 0) & (far > 0);
        let limit = if in_line { near.clamp(1, self.longest) } else { self.longest };
        let (x, y) = Direction::ALL[way % 8].offset();
        let (mut at, mut steps, breaking) = (from, 0, self.rules.breaks());
        loop {
            at = self.graph.step(&self.rules.walker, at, way);
            let layer = self.graph.layer(at);
            let run = layer.run(at.tile, way, breaking).min(limit - steps - 1);
            at.tile = at.tile.offset(x * run, y * run);
            steps += run + 1;
            let moves = layer.get(at.tile);
            if (steps == limit) | moves.stops(way, breaking) {
                return self.land(at, way, cost + steps as u64 * SIDE_COST);
            }
            if !moves.is_sure(way) {
                return;
            }
        }
    }

    /// Runs along a diagonal, and from each surface along its two sides. Returns the work done.
    #[inline]
    fn diagonal(&mut self, from: At, way: usize, mut cost: u64) -> u64 {
        let sides = [way - 1, (way + 1) % 8];
        let [(near_a, far_a), (near_b, far_b)] = sides.map(|side| self.aim.ahead(from.tile, side));
        let (entry, towards) = (near_a.max(near_b).max(1), far_a.min(far_b).max(0));
        // Once it leads away from the goal, the rest can wait its turn.
        let limit = if entry <= towards { entry } else { towards + self.longest / 8 }.min(LONGEST_JUMP);
        let (mut at, mut steps) = (from, 0);
        loop {
            at = self.graph.step(&self.rules.walker, at, way);
            (cost, steps) = (cost + DIAGONAL_COST, steps + 1);
            let moves = self.graph.moves(at);
            if (steps == limit) | moves.is_odd(self.rules.breaks()) {
                self.land(at, way, cost);
                break;
            }
            for side in sides {
                if moves.is_sure(side) {
                    self.straight(at, side, cost);
                }
            }
            if !moves.is_sure(way) {
                break;
            }
        }
        steps as u64
    }

    #[inline]
    fn land(&mut self, at: At, way: usize, cost: u64) {
        if improve(
            self.graph,
            at,
            Node { cost, parent: self.parent, way: way as u8, breaches: false, open: true },
        ) {
            self.queue.push(cost + estimate(self.aim.area, at.tile), at.id());
        }
    }
}

/// The path between a surface and where the search began, in the order that it is walked.
pub(super) fn trace(rules: &Rules<'_>, graph: &Graph, end: At, heading: Heading, outcome: Outcome) -> Path {
    let (mut at, cost) = (end, graph.node(end).cost);
    let mut steps = Vec::with_capacity((cost / SIDE_COST).min(4096) as usize + 1);
    let mut breaches = Vec::new();
    let mut near = rules.walker.near(end.tile);
    let mut place = |tile: Tile, level: usize| {
        near = near.filter(|near| near.holds(tile)).or_else(|| rules.walker.near(tile));
        let height = near.map_or(0, |near| rules.walker.column(near, tile)[level].height);
        Place::new(tile.x, tile.y, height)
    };
    loop {
        let (node, level) = (graph.node(at), graph.spot(at).level);
        let parent = graph.by_id(node.parent);
        steps.push(place(at.tile, level));
        if parent == at {
            break;
        }
        if node.breaches {
            breaches.push(steps.len() - 1);
        }
        // A jump goes diagonally and then straight, so the way back is straight first.
        let (mut x, mut y) = (at.tile.x - parent.tile.x, at.tile.y - parent.tile.y);
        for _ in 1..x.abs().max(y.abs()) {
            (x, y) = (
                x - x.signum() * i32::from(x.abs() >= y.abs()),
                y - y.signum() * i32::from(y.abs() >= x.abs()),
            );
            steps.push(place(parent.tile.offset(x, y), level));
        }
        at = parent;
    }
    if heading == Heading::Forward {
        steps.reverse();
        breaches = breaches.iter().rev().map(|index| steps.len() - 2 - index).collect();
    }
    Path { cost, ..Path::new(rules, outcome, steps, &breaches) }
}
