//! Finds the columns in which a segment may touch something.
//!
//! This is Amanatides and Woo's walk, taken a run of tiles at a time. The segment goes "along" the level axis on
//! which it is longer and "across" the other, and both are mirrored so that it rises on them. Within one chunk,
//! layer and row it covers a run of tiles, which one AND with the row's word checks.
//!
//! Crossings are in fixed point, and each run is widened by their greatest error. So the walk may offer a column
//! too many, and never one too few.

use core::ops::ControlFlow::{self, Break, Continue};

use super::Bits;
use super::bits::{Layer, word};
use super::segment::{Fraction, Segment, metres_of};
use super::stride::stride;
use crate::grid::{Chunk, Grid};
use crate::space::{ACROSS_UNITS, CHUNK_SIZE, ChunkPos, HEIGHT_UNITS, Tile};

/// The fraction bits of a slope. More would overflow on a ray across the whole world.
const FRACTION: u32 = 20;
pub(super) const TILE_SHIFT: u32 = ACROSS_UNITS.ilog2();
pub(super) const CHUNK_SHIFT: u32 = CHUNK_SIZE.ilog2();
const CHUNK_UNITS: i64 = (CHUNK_SIZE * ACROSS_UNITS) as i64;

/// `PASSED[mirrored][n]` has the bits of the first n − 1 tiles that a ray meets in a row.
pub(super) static PASSED: [[u32; 64]; 2] = {
    let mut table = [[0_u32; 64]; 2];
    let mut n = 2;
    while n < 64 {
        table[0][n] = table[0][n - 1] << 1 | 1;
        table[1][n] = table[0][n].reverse_bits();
        n += 1;
    }
    table
};

/// What a visitor still wants to be shown.
pub(super) enum Wants {
    /// As much as before.
    More,
    /// Only what lies no further along than this.
    UpTo(Fraction),
    Nothing,
}

pub(super) trait Visitor {
    /// The segment may touch something in the voxels `low..=high` of this column, which all lie in one layer.
    fn column(&mut self, chunk: &Chunk, layer: &Layer, tile: Tile, low: i32, high: i32) -> Wants;

    /// The segment may touch this chunk, of which nothing is loaded.
    fn missing(&mut self, chunk: ChunkPos) -> Wants;
}

/// One axis, mirrored so that the segment rises on it.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub start: i64,
    pub length: i64,
    /// All ones if it is mirrored, which takes tile n to tile !n.
    pub flip: i32,
}

impl Axis {
    #[inline(always)]
    pub(super) fn new(segment: &Segment, axis: usize) -> Self {
        let sign = segment.sign[axis];
        Self { start: segment.from[axis] * sign, length: segment.length[axis], flip: (sign >> 1) as i32 }
    }

    /// The first tile that the point so far on touches: on a border, the one before.
    #[inline(always)]
    fn first_tile(self, gone: i64) -> i32 {
        ((self.start + gone - 1) >> TILE_SHIFT) as i32
    }

    #[inline(always)]
    pub(super) fn last_tile(self, gone: i64) -> i32 {
        ((self.start + gone) >> TILE_SHIFT) as i32
    }
}

/// Turns a way gone on one axis into the way gone on another, short by at most `slack`.
#[derive(Clone, Copy)]
struct Slope {
    ratio: i64,
    slack: i64,
}

impl Slope {
    #[inline(always)]
    fn new(rise: i64, run: i64) -> Self {
        match ((rise as u64) << FRACTION).checked_div(run as u64) {
            Some(ratio) => Self { ratio: ratio as i64, slack: 2 + (run >> FRACTION) },
            // A segment that lies on a border is on both its sides all the way.
            None => Self { ratio: 0, slack: rise },
        }
    }

    #[inline(always)]
    fn at(self, run: i64) -> i64 {
        (run * self.ratio) >> FRACTION
    }
}

/// Shows the visitor everything on a segment's way, roughly in order, and some of it perhaps twice.
#[inline(always)]
pub(super) fn walk(grid: &Grid, segment: &Segment, visitor: &mut impl Visitor) {
    #[inline(never)]
    fn sweep(grid: &Grid, segment: &Segment, visitor: &mut impl Visitor) {
        if !segment.is_empty() {
            let _ = Sweep::new(segment).chunks(grid, visitor);
        }
    }
    if stride(grid, segment, visitor).is_none() {
        sweep(grid, segment, visitor);
    }
}

/// Ways gone along, from the first to the last.
type Stretch = (i64, i64);

pub(super) struct Sweep<'a> {
    segment: &'a Segment,
    along_y: bool,
    along: Axis,
    across: Axis,
    along_by_across: Slope,
    across_by_along: Slope,
    first_row: i32,
    last_row: i32,
    /// The row, not mirrored, whose lower border the segment does not reach, if there is one.
    open_row: i32,
    /// The z of the lowest and the highest voxel that it touches.
    lowest: i32,
    highest: i32,
    /// How far along the visitor still cares about.
    end: i64,
}

impl<'a> Sweep<'a> {
    #[inline(always)]
    pub(super) fn new(segment: &'a Segment) -> Self {
        let along_y = segment.length[1] > segment.length[0];
        let (along, across) =
            (Axis::new(segment, usize::from(along_y)), Axis::new(segment, usize::from(!along_y)));
        let (first_row, last_row) = (across.first_tile(0), across.last_tile(across.length));
        let heights = [segment.from[2], segment.from[2] + segment.sign[2] * segment.length[2]];
        Self {
            segment,
            along_y,
            along,
            across,
            along_by_across: Slope::new(along.length, across.length),
            across_by_along: Slope::new(across.length, along.length),
            first_row,
            last_row,
            open_row: (first_row ^ across.flip).min(last_row ^ across.flip),
            lowest: metres_of(heights[0].min(heights[1]) as i32 - 1),
            highest: metres_of(heights[0].max(heights[1]) as i32),
            end: along.length,
        }
    }

    /// Shows the visitor everything in one chunk that the segment touches.
    pub(super) fn run_in(mut self, pos: ChunkPos, chunk: &Chunk, visitor: &mut impl Visitor) {
        let (along, across) = if self.along_y { (pos.y, pos.x) } else { (pos.x, pos.y) };
        let (step, band) = (along ^ self.along.flip, across ^ self.across.flip);
        let _ = self.layers(chunk, step, band, self.stretch_in(band), visitor);
    }

    /// The stretch that lies in one band of chunks.
    #[inline(always)]
    fn stretch_in(&self, band: i32) -> Stretch {
        let crossing = |band: i32| {
            let gone = i64::from(band) * CHUNK_UNITS - self.across.start;
            self.along_by_across.at(gone.max(0).min(self.across.length))
        };
        (crossing(band), self.end.min(crossing(band + 1) + self.along_by_across.slack))
    }

    #[inline(always)]
    fn chunks(&mut self, grid: &Grid, visitor: &mut impl Visitor) -> ControlFlow<()> {
        let mut band = self.first_row >> CHUNK_SHIFT;
        let mut stretch = self.stretch_in(band);
        let mut step = self.along.first_tile(0) >> CHUNK_SHIFT;
        loop {
            let (x, y) = self.unmirrored(step, band);
            match grid.chunk(ChunkPos::new(x, y)) {
                Some(chunk) => self.layers(chunk, step, band, stretch, visitor)?,
                None => self.heed(visitor.missing(ChunkPos::new(x, y)))?,
            }
            if step < self.along.last_tile(stretch.1.min(self.end)) >> CHUNK_SHIFT {
                step += 1;
            } else if band < self.last_row >> CHUNK_SHIFT {
                band += 1;
                stretch = self.stretch_in(band);
                step = self.along.first_tile(stretch.0) >> CHUNK_SHIFT;
                if stretch.0 > self.end {
                    return Break(());
                }
            } else {
                return Continue(());
            }
        }
    }

    /// Walks the part of a band's stretch that lies in one chunk.
    #[inline(always)]
    fn layers(
        &mut self,
        chunk: &Chunk,
        step: i32,
        band: i32,
        stretch: Stretch,
        visitor: &mut impl Visitor,
    ) -> ControlFlow<()> {
        let bits = Bits::of(chunk);
        let corner = i64::from(step) * CHUNK_UNITS - self.along.start;
        let (mut from, to) = (stretch.0.max(corner), stretch.1.min(corner + CHUNK_UNITS));
        let (bottom, top) = (bits.layer_at(self.lowest), bits.layer_at(self.highest));
        let rises = self.segment.sign[2] > 0;
        let (mut layer, last) = if rises { (bottom, top) } else { (top, bottom) };
        let along_by_height =
            Slope::new(self.along.length, if bottom == top { 0 } else { self.segment.length[2] });
        loop {
            let cut = i64::from(bits.floor(layer + usize::from(rises)) * HEIGHT_UNITS);
            let leaves =
                if layer == last { to } else { along_by_height.at((cut - self.segment.from[2]).abs()) };
            let until = to.min(leaves + along_by_height.slack).min(self.end);
            if from <= until {
                self.rows(
                    Leg { chunk, bits, layer, step, band },
                    (from - corner, until - corner),
                    corner,
                    visitor,
                )?;
            }
            if layer == last || leaves > to {
                return Continue(());
            }
            (from, layer) = (from.max(leaves), if rises { layer + 1 } else { layer - 1 });
        }
    }

    /// Walks a stretch, counted from the chunk's corner, that lies in one layer.
    #[inline(always)]
    fn rows(
        &mut self,
        leg: Leg<'_>,
        (from, to): Stretch,
        corner: i64,
        visitor: &mut impl Visitor,
    ) -> ControlFlow<()> {
        let (words, passed) = (leg.bits.layer(leg.layer), &PASSED[(self.along.flip & 1) as usize]);
        let Slope { ratio, slack } = self.along_by_across;
        let first_of_band = leg.band << CHUNK_SHIFT;
        let last_row = self.last_row.min(first_of_band + CHUNK_SIZE - 1);
        let mut row =
            self.across.first_tile(self.across_by_along.at(from + corner)).max(first_of_band).min(last_row);
        let mut crossing =
            ((i64::from(row + 1) << TILE_SHIFT) - self.across.start) * ratio - (corner << FRACTION);
        let mut enters = from;
        loop {
            let (leaves, real_row) = (crossing >> FRACTION, row ^ self.across.flip);
            let behind = passed[((enters - 1) >> TILE_SHIFT).wrapping_add(1) as usize % 64];
            let reached = passed[(to.min(leaves + slack) >> TILE_SHIFT).wrapping_add(2) as usize % 64];
            let found = words[word(self.along_y, real_row != self.open_row, real_row)] & reached & !behind;
            if found != 0 {
                self.offer(leg, row, found, visitor)?;
                if leaves + corner > self.end {
                    return Continue(());
                }
            }
            if (row == last_row) | (leaves > to) {
                return Continue(());
            }
            (row, enters, crossing) = (row + 1, from.max(leaves), crossing + (ratio << TILE_SHIFT));
        }
    }

    /// Shows the visitor the tiles of a row whose bits are set, nearest first.
    #[inline(always)]
    fn offer(
        &mut self,
        leg: Leg<'_>,
        row: i32,
        mut found: u32,
        visitor: &mut impl Visitor,
    ) -> ControlFlow<()> {
        let (low, high) =
            (self.lowest.max(leg.bits.floor(leg.layer)), self.highest.min(leg.bits.floor(leg.layer + 1) - 1));
        while found != 0 {
            let nth =
                if self.along.flip == 0 { found.trailing_zeros() } else { found.leading_zeros() } as i32;
            found ^= 1 << ((nth ^ self.along.flip) & (CHUNK_SIZE - 1));
            let tile = (leg.step << CHUNK_SHIFT) + nth;
            if tile > self.along.last_tile(self.end) {
                break;
            }
            let (x, y) = self.unmirrored(tile, row);
            self.heed(visitor.column(leg.chunk, leg.bits.layer(leg.layer), Tile::new(x, y), low, high))?;
        }
        Continue(())
    }

    #[inline(always)]
    fn heed(&mut self, wants: Wants) -> ControlFlow<()> {
        match wants {
            Wants::More => {}
            Wants::UpTo(at) => self.end = self.end.min(at.of_rounded_up(self.along.length)),
            Wants::Nothing => return Break(()),
        }
        Continue(())
    }

    /// The x and y of a tile or a chunk.
    #[inline(always)]
    fn unmirrored(&self, along: i32, across: i32) -> (i32, i32) {
        let (along, across) = (along ^ self.along.flip, across ^ self.across.flip);
        if self.along_y { (across, along) } else { (along, across) }
    }
}

/// One layer of one chunk, which is `step` chunks along and `band` across.
#[derive(Clone, Copy)]
struct Leg<'a> {
    chunk: &'a Chunk,
    bits: &'a Bits,
    layer: usize,
    step: i32,
    band: i32,
}
