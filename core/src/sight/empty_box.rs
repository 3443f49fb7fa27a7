//! The quickest proof that a ray is clear: no bit is set in the box round it.
//!
//! It is tried where the box is thin: down a corridor, or to a neighbour.

use core::hint::select_unpredictable;

use super::Bits;
use super::bits::word;
use super::segment::voxel_of;
use super::sweep::{CHUNK_SHIFT, TILE_SHIFT};
use crate::grid::Grid;
use crate::space::{ACROSS_UNITS, CHUNK_SIZE, ChunkPos, HEIGHT_UNITS, Point};

/// A ray that moves less than this across touches at most three rows.
const THIN: u32 = 2 * ACROSS_UNITS as u32;

/// True only if nothing can touch the line between two points of the world. False proves nothing.
#[inline(always)]
pub(super) fn box_is_empty(grid: &Grid, a: Point, b: Point) -> bool {
    let (east, north) = (a.x.abs_diff(b.x), a.y.abs_diff(b.y));
    east.min(north) < THIN && thin_box_is_empty(grid, a, b, north > east)
}

#[cfg_attr(not(target_arch = "wasm32"), inline(never))]
#[cfg_attr(target_arch = "wasm32", inline)]
fn thin_box_is_empty(grid: &Grid, a: Point, b: Point, along_y: bool) -> bool {
    // A point on a border touches the voxel before it too.
    let min = voxel_of(Point::new(a.x.min(b.x) - 1, a.y.min(b.y) - 1, a.z.min(b.z) - 1));
    let max = voxel_of(Point::new(a.x.max(b.x), a.y.max(b.y), a.z.max(b.z)));
    let swapped = |x: i32, y: i32| select_unpredictable(along_y, (y, x), (x, y));
    let ((mut tile, first_row), (last_tile, last_row)) = (swapped(min.x, min.y), swapped(max.x, max.y));
    let band = first_row >> CHUNK_SHIFT;
    if (max.z - min.z > 1) | (last_row >> CHUNK_SHIFT != band) {
        return false;
    }
    // Ground that rises with the ray is in the lower voxels only where the ray has left them.
    let (at_a, at_b, rise) = (swapped(a.x, a.y).0, swapped(b.x, b.y).0, a.z.abs_diff(b.z));
    let (start, end) =
        (select_unpredictable(a.z < b.z, at_a, at_b), select_unpredictable(a.z < b.z, at_b, at_a));
    let climb = ((min.z + 1) * HEIGHT_UNITS - a.z.min(b.z)) as u32;
    let length = u64::from(start.abs_diff(end));
    let gone = (length * u64::from(climb.min(rise)) / u64::from(rise.max(1))) as i32;
    let leaves = select_unpredictable(climb >= rise, end, start + gone * (end - start).signum());
    let lower = ((start.min(leaves) - 2) >> TILE_SHIFT, (start.max(leaves) + 1) >> TILE_SHIFT);
    // The first row's lower border lies outside the box.
    let words =
        [first_row, last_row.min(first_row + 1), last_row].map(|row| word(along_y, row != first_row, row));
    loop {
        let (x, y) = swapped(tile >> CHUNK_SHIFT, band);
        let Some(chunk) = grid.chunk(ChunkPos::new(x, y)) else { return false };
        let bits = Bits::of(chunk);
        let set_at = |z: i32| {
            let layer = bits.layer(bits.layer_at(z));
            layer[words[0]] | layer[words[1]] | layer[words[2]]
        };
        let end_tile = last_tile.min(tile | (CHUNK_SIZE - 1));
        let before = |other: i32| ((1_u64 << (other - (tile & -CHUNK_SIZE)).clamp(0, CHUNK_SIZE)) - 1) as u32;
        let tiles = u32::MAX.wrapping_shl(tile as u32) & u32::MAX.wrapping_shr(!end_tile as u32);
        let is_empty = (set_at(min.z) & before(lower.1 + 1) & !before(lower.0) | set_at(max.z)) & tiles == 0;
        if !is_empty | (end_tile == last_tile) {
            return is_empty;
        }
        tile = end_tile + 1;
    }
}
