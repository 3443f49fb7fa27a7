//! The walk for everyday rays: those that are short, not steep, and pass no edge too closely to tell on which side.
//!
//! It is [`sweep`](super::sweep)'s walk with the crossings taken strictly in turn, which is quicker.
//! Where their order is in doubt it gives up, and the sweep starts over.

use core::hint::select_unpredictable;

use super::Bits;
use super::bits::{Layer, word};
use super::segment::{Segment, metres_of};
use super::sweep::{Axis, CHUNK_SHIFT, PASSED, TILE_SHIFT, Visitor, Wants};
use crate::grid::{Chunk, Grid};
use crate::space::{ACROSS_UNITS, CHUNK_SIZE, ChunkPos, HEIGHT_UNITS, Tile};

/// Crossings are places along the ray's longer level axis, from the chunk's corner, with this many fraction bits.
const FRACTION: u32 = 16;
/// Up to this length, a slope takes a 32-bit division, and a crossing is short by less than `SLACK`.
const MAX_LENGTH: i64 = (1 << 15) - 1;
const SLACK: i64 = 1 << FRACTION;
const TILE: i64 = (ACROSS_UNITS as i64) << FRACTION;
const CHUNK_END: i64 = CHUNK_SIZE as i64 * TILE;
/// This takes every metre of height in turn, where the sweep takes a whole layer.
const MAX_STEEPNESS: i64 = 2;

/// Shows the visitor everything on a segment's way, roughly in order. `None` means that it gave up part of the way.
#[inline(always)]
pub(super) fn stride(grid: &Grid, segment: &Segment, visitor: &mut impl Visitor) -> Option<()> {
    let along_y = segment.length[1] > segment.length[0];
    let (along, across) =
        (Axis::new(segment, usize::from(along_y)), Axis::new(segment, usize::from(!along_y)));
    let up = Axis::new(segment, 2);
    let (mut step, mut row) = (along.last_tile(0) >> CHUNK_SHIFT, across.last_tile(0));
    let mut z = metres_of(up.start as i32);
    let into_row = across.start - (i64::from(row) << TILE_SHIFT);
    let into_metre = up.start - i64::from(z * HEIGHT_UNITS);
    let lies_on_a_border = (across.length | into_row == 0) | (up.length | into_metre == 0);
    let is_too_steep = up.length >= (MAX_STEEPNESS * along.length).min(MAX_LENGTH);
    if (along.length > MAX_LENGTH) | is_too_steep | lies_on_a_border {
        return None;
    }

    // On an axis where it does not move, it is taken to move one unit, and so crosses nothing before its end.
    let slope = |length: i64| i64::from(((along.length as u32) << FRACTION) / (length as u32).max(1));
    let (by_across, by_height) = (slope(across.length), slope(up.length));
    let mut start = (along.start << FRACTION) & (CHUNK_END - 1);
    let mut end = start + (along.length << FRACTION);
    let mut next_row = start + (i64::from(ACROSS_UNITS) - into_row) * by_across;
    let mut next_metre = start + (i64::from(HEIGHT_UNITS) - into_metre) * by_height;

    let passed = &PASSED[(along.flip & 1) as usize];
    let tile_at = |at: i64| (at >> (FRACTION + TILE_SHIFT)) as usize;
    let before = |at: i64| passed[tile_at(at - 1).wrapping_add(1) % 64];
    let through = |at: i64| passed[tile_at(at + SLACK).wrapping_add(2) % 64];
    let (mut behind, row_step) = (before(start + 1), by_across << TILE_SHIFT);

    'chunks: loop {
        let (a, b) = (step ^ along.flip, (row >> CHUNK_SHIFT) ^ across.flip);
        let (x, y) = select_unpredictable(along_y, (b, a), (a, b));
        let chunk = grid.chunk(ChunkPos::new(x, y))?;
        let bits = Bits::of(chunk);
        loop {
            let layer = bits.layer(bits.layer_at(z ^ up.flip));
            let limit = next_metre.min(CHUNK_END);
            let mut last = limit.min(end);
            loop {
                let real_row = row ^ across.flip;
                let found = layer[word(along_y, true, real_row)] & through(next_row.min(last)) & !behind;
                if found != 0 {
                    // The walls kept in a row lie on its lower border, and count only where that is crossed.
                    let border = if across.flip == 0 { next_row - row_step } else { next_row };
                    let border = border.clamp(-2 * TILE, CHUNK_END + 2 * TILE);
                    let found = found
                        & (layer[word(along_y, false, real_row)] | through(border) & !before(border.max(0)));
                    let run =
                        Run { chunk, layer, along_y, flip: along.flip, step, row: real_row, z: z ^ up.flip };
                    let Some(wanted) = run.offer(found, along.length, visitor) else { return Some(()) };
                    end = end.min(start + (wanted << FRACTION));
                    last = last.min(end);
                }
                if next_row > last.min(limit - SLACK) {
                    break;
                }
                (behind, row, next_row) = (before(next_row), row + 1, next_row + row_step);
                if row % CHUNK_SIZE == 0 {
                    continue 'chunks;
                }
            }
            if next_row.min(limit) > end {
                return Some(());
            }
            if (next_row <= limit + SLACK) | ((next_metre - CHUNK_END).abs() <= SLACK) {
                return None;
            }
            if limit == CHUNK_END {
                break;
            }
            behind = before(next_metre);
            (z, next_metre) = (z + 1, next_metre + by_height * i64::from(HEIGHT_UNITS));
        }
        [start, end, next_row, next_metre] = [start, end, next_row, next_metre].map(|at| at - CHUNK_END);
        (step, behind) = (step + 1, 0);
    }
}

/// One row of one metre of a chunk that is `step` chunks along.
struct Run<'a> {
    chunk: &'a Chunk,
    layer: &'a Layer,
    along_y: bool,
    flip: i32,
    step: i32,
    row: i32,
    z: i32,
}

impl Run<'_> {
    /// Shows the visitor the tiles whose bits are set, nearest first, and returns how much of `length` it still wants.
    #[inline(always)]
    fn offer(&self, mut found: u32, length: i64, visitor: &mut impl Visitor) -> Option<i64> {
        let mut wanted = length;
        while found != 0 {
            // As a choice, it would be hoisted out of the loop and become a branch.
            let bit = found.trailing_zeros() & !self.flip as u32 | found.ilog2() & self.flip as u32;
            found ^= 1 << bit;
            let tile = (self.step ^ self.flip) * CHUNK_SIZE + bit as i32;
            let (x, y) = select_unpredictable(self.along_y, (self.row, tile), (tile, self.row));
            match visitor.column(self.chunk, self.layer, Tile::new(x, y), self.z, self.z) {
                Wants::More => {}
                Wants::UpTo(at) => {
                    wanted = wanted.min(at.of_rounded_up(length));
                    // A hit in this tile leaves only the next, which shares a border with it, to be looked at.
                    found &= (0b101_u64 << bit >> 1) as u32;
                }
                Wants::Nothing => return None,
            }
        }
        Some(wanted)
    }
}
