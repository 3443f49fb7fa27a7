//! The quickest proof that a ray is clear: no bit is set in the box round it.
//!
//! It needs no division and hardly branches, and holds for most rays in the open, down a corridor, or to a neighbour.

use super::Bits;
use super::bits::word;
use super::segment::voxel_of;
use crate::grid::Grid;
use crate::space::{CHUNK_SIZE, ChunkPos, Point};

/// Rows that are read at once, in a shape that compiles to vector code.
const WINDOW: usize = 16;

/// `KEEP[WINDOW - n..]` begins with n words of ones.
static KEEP: [u32; 2 * WINDOW] = {
    let (mut keep, mut at) = ([0; 2 * WINDOW], 0);
    while at < WINDOW {
        keep[at] = u32::MAX;
        at += 1;
    }
    keep
};

/// True only if nothing can touch the box between two points of the world. False proves nothing.
#[inline(always)]
pub(super) fn box_is_empty(grid: &Grid, a: Point, b: Point) -> bool {
    // A point on a border touches the voxel before it too.
    let min = voxel_of(Point::new(a.x.min(b.x) - 1, a.y.min(b.y) - 1, a.z.min(b.z) - 1));
    let max = voxel_of(Point::new(a.x.max(b.x), a.y.max(b.y), a.z.max(b.z)));
    let along_y = max.y - min.y > max.x - min.x;
    let swapped = |x: i32, y: i32| if along_y { (y, x) } else { (x, y) };
    let ((first_tile, first_row), (last_tile, last_row)) = (swapped(min.x, min.y), swapped(max.x, max.y));
    if (max.z - min.z > 1)
        | (last_row - first_row > WINDOW as i32)
        | (last_tile - first_tile > 2 * CHUNK_SIZE)
    {
        return false;
    }
    let (mut tile, mut row) = (first_tile, first_row);
    loop {
        let (x, y) = swapped(tile.div_euclid(CHUNK_SIZE), row.div_euclid(CHUNK_SIZE));
        let Some(chunk) = grid.chunk(ChunkPos::new(x, y)) else { return false };
        let bits = Bits::of(chunk);
        let (lower, upper) = (bits.layer(bits.layer_at(min.z)), bits.layer(bits.layer_at(max.z)));
        let (end_tile, end_row) =
            (last_tile.min(tile | (CHUNK_SIZE - 1)), last_row.min(row | (CHUNK_SIZE - 1)));

        let (first, rest) = (word(along_y, row != first_row, row), word(along_y, true, row) + 1);
        let keep = &KEEP[WINDOW - ((end_row - row) as usize).min(WINDOW)..][..WINDOW];
        let (lower_rest, upper_rest) = (&lower[rest..][..WINDOW], &upper[rest..][..WINDOW]);
        let in_rest = (0..WINDOW).fold(0, |found, at| found | (lower_rest[at] | upper_rest[at]) & keep[at]);
        let tiles = u32::MAX.wrapping_shl(tile as u32) & u32::MAX.wrapping_shr(!end_tile as u32);
        if (lower[first] | upper[first] | in_rest) & tiles != 0 {
            return false;
        }
        if (end_tile == last_tile) & (end_row == last_row) {
            return true;
        }
        (tile, row) = if end_tile == last_tile { (first_tile, end_row + 1) } else { (end_tile + 1, row) };
    }
}
