//! Spreads least costs over a graph towards an area: by jumps to find one path, or over every surface.

use super::costs::{Factor, Prices};
use super::goal::{Target, estimate};
use super::graph::{At, Graph, Node};
use super::jump::{Aim, Jumps};
use super::queue::Queue;
use super::rules::{Edges, Heading, Rules, bits, offset, step_cost};
use crate::Tile;
use crate::walk::moves::{ANY_WAY, Area, Moves, ONWARD};

pub(super) enum Progress {
    Paused,
    Arrived(At),
    Exhausted,
}

/// A scale of 1.
const SCALE_BITS: u32 = 10;

/// The open list of A*. With [`Area::EVERYWHERE`] to head for, that is Dijkstra's.
#[derive(Clone, Debug)]
pub(super) struct Frontier {
    area: Area,
    /// No surface is cheaper than this, so an estimate takes it for all.
    least: Factor,
    /// The same price as a binary fraction, rounded down.
    scale: u64,
    queue: Queue,
    edges: Edges,
    /// The cheapest goal so far. It stands once its bucket is empty.
    arrived: Option<(u64, At)>,
    /// Of the expanded surfaces, the one with the least estimate.
    nearest: Option<(u64, At)>,
}

impl Frontier {
    /// Heads for an area, from starts that are at least `gap` from it over open ground.
    pub(super) fn new(rules: &Rules<'_>, area: Area, gap: u64) -> Self {
        let least = rules.least_price();
        let scale = least.of(1000 << SCALE_BITS) / 1000;
        let queue = Queue::new((gap * scale) >> SCALE_BITS);
        Self { area, least, scale, queue, edges: Edges::default(), arrived: None, nearest: None }
    }

    /// The least that the way on from a tile can cost.
    #[inline(always)]
    pub(super) fn estimate(&self, tile: Tile) -> u64 {
        (estimate(self.area, tile) * self.scale) >> SCALE_BITS
    }

    pub(super) fn begin_at(&mut self, graph: &mut Graph, at: At) {
        self.offer(graph, at, Node::after(at.id(), ANY_WAY.into(), 0));
    }

    /// A cost is final if, with its estimate, it is below this.
    pub(super) fn floor(&self) -> u64 {
        self.queue.floor()
    }

    pub(super) fn nearest(&self) -> Option<At> {
        self.nearest.map(|(_, at)| at)
    }

    /// Searches on until `work` reaches `until`.
    pub(super) fn seek(
        &mut self,
        rules: &Rules<'_>,
        graph: &mut Graph,
        target: &Target,
        work: &mut u64,
        until: u64,
    ) -> Progress {
        let mut jumps = Jumps::new(rules, Aim::new(self.area));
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
            let left = self.estimate(at.tile);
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
            match rules.ground {
                None => *work += jumps.expand(self, graph, (at, node.cost), onward(node, moves), left),
                Some(prices) => self.step_at_prices(rules, prices, graph, (at, node.cost), Heading::Forward),
            }
            if moves.needs_rule(rules.breaks()) {
                self.ask(rules, graph, (at, node.cost), moves, Heading::Forward);
            }
        }
        Progress::Paused
    }

    /// Gives every surface its cost until `work` reaches `until`, or all costs up to `most` are final. True in
    /// the second case.
    pub(super) fn spread(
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
            if let Some(prices) = rules.ground {
                self.step_at_prices(rules, prices, graph, (at, node.cost), heading);
            } else {
                for way in bits(onward(node, moves)) {
                    let to = graph.step(&rules.walker, at, way);
                    self.offer(graph, to, Node::after(id, way, node.cost + step_cost(way)));
                }
            }
            if moves.needs_rule(rules.breaks()) {
                self.ask(rules, graph, (at, node.cost), moves, heading);
            }
        }
        false
    }

    /// Opens a surface if this is the cheapest way to it so far.
    #[inline(always)]
    pub(super) fn offer(&mut self, graph: &mut Graph, at: At, node: Node) {
        self.queue.push_if(graph.improve(at, node), node.cost + self.estimate(at.tile), at.id());
    }

    /// Follows every sure move. With prices, no way to a surface is as good as another for being as long.
    #[inline(never)]
    fn step_at_prices(
        &mut self,
        rules: &Rules<'_>,
        prices: &Prices,
        graph: &mut Graph,
        (at, cost): (At, u64),
        heading: Heading,
    ) {
        let (walker, level) = (&rules.walker, graph.spot(at).level);
        let price = |tile: Tile| prices.of_level(walker, tile, level);
        // Against the steps, each of them ends here.
        let own = (heading == Heading::Backward).then(|| price(at.tile));
        // Most moves lead to a surface that has a way as cheap. Which do not is hard to foresee, so they are found first.
        let (least, sure) = ([0, 1].map(|way| cost + self.least.of(step_cost(way))), graph.moves(at).sure);
        let is_inside_page = at.is_inside_page();
        let mut may_gain = if is_inside_page { 0 } else { u8::MAX };
        for way in (0..8).filter(|_| is_inside_page) {
            let (x, y) = offset(way);
            may_gain |=
                u8::from(least[way % 2] < graph.node(At { tile: at.tile.offset(x, y), ..at }).cost) << way;
        }
        for way in bits(sure & may_gain) {
            let to = graph.step(walker, at, way);
            let cost = cost + own.unwrap_or_else(|| price(to.tile)).of(step_cost(way));
            self.offer(graph, to, Node::after(at.id(), way, cost));
        }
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
        let settled = |spot, length| {
            let least = cost + self.least.of(length);
            graph.on_page_of(at, spot).is_some_and(|other| graph.node(other).cost <= least)
        };
        rules.edges((graph.spot(at), moves), u16::MAX, heading, settled, &mut self.edges);
        for index in 0..self.edges.list.len() {
            let edge = self.edges.list[index];
            let to = graph.reach(&rules.walker, at, edge.other);
            // No real path is this dear; leaving it out keeps sums from overflowing.
            if cost + edge.cost < u64::MAX / 2 {
                let node = Node::after(at.id(), ANY_WAY.into(), cost + edge.cost);
                self.offer(graph, to, Node { breaches: edge.breaches, ..node });
            }
        }
    }
}

/// Takes a surface off the frontier, unless a cheaper entry has done so.
#[inline(always)]
fn close(graph: &mut Graph, at: At) -> Option<Node> {
    let node = graph.node_mut(at);
    let taken = *node;
    core::mem::take(&mut node.open).then_some(taken)
}

#[inline]
fn onward(node: Node, moves: Moves) -> u8 {
    ONWARD[usize::from(node.way)][usize::from(moves.sure)]
}
