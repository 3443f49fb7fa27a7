//! Stairs as a slope, for a physics engine whose characters cannot step.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Vector, metres};
use crate::pieces::{Blocks, Kind};
use crate::space::{HEIGHT_UNITS, Turns};

/// The highest tread of a stair, in height units.
const STEEPEST: i32 = HEIGHT_UNITS * 3 / 5;
/// The slope's foot rises by this much for each metre, which is 39°: engines take up to 45° for a floor.
const FOOT: f32 = 0.8;

/// The corners of a convex slope within a kind's cells that leads from its foot to its top, placed as
/// [`piece`](super::piece) is. It is empty unless the kind is nothing but solid treads that rise one way.
pub fn ramp(kind: &Kind) -> Vec<[f32; 3]> {
    let turned_back = |turns: Turns| {
        let (east, north) = (turns.apply(1, 0), turns.apply(0, 1));
        let along = move |(x, y): (i32, i32), point: Vector| x as f32 * point[0] + y as f32 * point[1];
        let points = eastwards(kind, turns)?.into_iter();
        Some(points.map(|point| [along(east, point), along(north, point), point[2]]).collect())
    };
    Turns::ALL.into_iter().find_map(turned_back).unwrap_or_default()
}

fn eastwards(kind: &Kind, turns: Turns) -> Option<Vec<Vector>> {
    let (bounds, mut tops) = (kind.bounds(turns), BTreeMap::new());
    let base = bounds.min.z * HEIGHT_UNITS;
    for cell in kind.cells(turns) {
        let top = tops.entry((cell.offset.x, cell.offset.y)).or_insert(base);
        if *top != cell.offset.z * HEIGHT_UNITS || cell.fill == 0 || cell.edges() != 0 {
            return None;
        }
        *top += i32::from(cell.fill);
    }
    let tread = |x: i32| {
        let top = *tops.get(&(x, bounds.min.y))?;
        (bounds.min.y..=bounds.max.y).all(|y| tops.get(&(x, y)) == Some(&top)).then_some(top)
    };
    let treads: Vec<i32> =
        [Some(base)].into_iter().chain((bounds.min.x..=bounds.max.x).map(tread)).collect::<Option<_>>()?;
    let rises =
        treads.len() > 2 && treads.windows(2).all(|pair| (1..=STEEPEST).contains(&(pair[1] - pair[0])));
    if !rises || kind.door || !kind.blocks.contains(Blocks::MOVEMENT) {
        return None;
    }
    let (west, east) = (bounds.min.x as f32 - 0.5, bounds.max.x as f32 + 0.5);
    let [bottom, first, top] = [base, treads[1], treads[treads.len() - 1]].map(metres);
    let profile = [
        (west, bottom),
        (west + (first - bottom) / FOOT, first),
        (east - 0.5, top),
        (east, top),
        (east, bottom),
    ];
    let sides = [bounds.min.y as f32 - 0.5, bounds.max.y as f32 + 0.5];
    Some(sides.into_iter().flat_map(|y| profile.map(|(x, z)| [x, y, z])).collect())
}
