//! Reads a path out of a graph.

use alloc::vec::Vec;

use super::cost::SIDE_COST;
use super::graph::{At, Graph};
use super::rules::{Heading, Rules};
use super::{Outcome, Path};
use crate::walk::ChunkTable;
use crate::{Place, Tile};

/// The path between a surface and where the search began, in the order that it is walked.
pub(super) fn trace(rules: &Rules<'_>, graph: &Graph, end: At, heading: Heading, outcome: Outcome) -> Path {
    let (mut at, cost) = (end, graph.node(end).cost);
    let mut steps = Vec::with_capacity((cost / SIDE_COST).min(4096) as usize + 1);
    let mut breaches = Vec::new();
    let mut near = rules.walker.near(end.tile);
    loop {
        let (node, level) = (graph.node(at), graph.spot(at).level);
        let parent = graph.by_id(node.parent);
        steps.push(place(rules, &mut near, at.tile, level));
        if parent == at {
            break;
        }
        if node.breaches {
            breaches.push(steps.len() - 1);
        }
        // A jump goes diagonally and then straight, so the way back is straight first.
        let (x, y) = (parent.tile.x - at.tile.x, parent.tile.y - at.tile.y);
        let (length, straight) = (x.abs().max(y.abs()), (x.abs() - y.abs()).abs());
        if length > 1 {
            let (diagonal, mut tile) = ((x.signum(), y.signum()), at.tile);
            let side = if x.abs() > y.abs() { (diagonal.0, 0) } else { (0, diagonal.1) };
            steps.extend((1..length).map(|step| {
                let (x, y) = if step <= straight { side } else { diagonal };
                tile = tile.offset(x, y);
                place(rules, &mut near, tile, level)
            }));
        }
        at = parent;
    }
    if heading == Heading::Forward {
        steps.reverse();
        breaches = breaches.iter().rev().map(|index| steps.len() - 2 - index).collect();
    }
    Path { cost, ..Path::new(rules, outcome, steps, &breaches) }
}

/// A surface as a place. `near` follows it from chunk to chunk.
#[inline(always)]
fn place<'a>(rules: &Rules<'a>, near: &mut Option<ChunkTable<'a>>, tile: Tile, level: usize) -> Place {
    if near.is_none_or(|near| !near.holds(tile)) {
        *near = rules.walker.near(tile);
    }
    Place::new(tile.x, tile.y, near.map_or(0, |near| rules.walker.column(near, tile)[level].height))
}
