//! Whether anything blocks a line.

use super::bits::{Layer, plain_walls};
use super::empty_box::box_is_empty;
use super::segment::{Segment, check_ends, columns_extent, heights_extent, run_extent, voxels_extent};
use super::sweep::{Sweep, Visitor, Wants, walk};
use super::{Ground, StopAt, clears_ground};
use crate::Refusal;
use crate::grid::{Chunk, Grid};
use crate::overlay::{Records, Span, span};
use crate::space::{CHUNK_SIZE, ChunkPos, Point, Tile};
use crate::terrain::runs;

/// Whether the line between two points is clear.
#[inline]
pub(crate) fn is_clear(
    grid: &Grid,
    records: &Records,
    from: Point,
    to: Point,
    ground: Ground,
) -> Result<bool, Refusal> {
    check_ends(from, to)?;
    if box_is_empty(grid, from, to) { Ok(true) } else { look(grid, records, from, to, ground) }
}

#[cfg_attr(not(target_arch = "wasm32"), inline(never))]
#[cfg_attr(target_arch = "wasm32", inline)]
fn look(grid: &Grid, records: &Records, from: Point, to: Point, ground: Ground) -> Result<bool, Refusal> {
    let segment = Segment::between(from, to, false);
    let mut look =
        Look { grid, records, segment: &segment, ground, blocked: false, missed: 0, unloaded: false };
    walk(grid, &segment, &mut look);
    if look.unloaded && !look.blocked {
        return look.past_the_unloaded();
    }
    Ok(!look.blocked)
}

struct Look<'a> {
    grid: &'a Grid,
    records: &'a Records,
    segment: &'a Segment,
    ground: Ground,
    blocked: bool,
    unloaded: bool,
    /// How many missing chunks it has crossed.
    missed: usize,
}

impl Look<'_> {
    /// Whether it has crossed so much empty space that asking each chunk of the world is the shorter way.
    fn is_lost(&self) -> bool {
        self.missed > self.grid.chunk_count()
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(never))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn is_blocked_in(&mut self, chunk: &Chunk, tile: Tile, low: i32, high: i32) -> bool {
        let cells = chunk.cells(tile.column());
        (!cells.is_empty() && self.meets_piece(cells, tile, low, high))
            || (!clears_ground(self.segment, chunk, tile, high) && self.meets_terrain(chunk, tile, low, high))
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(never))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn meets_piece(&self, cells: &[Span], tile: Tile, low: i32, high: i32) -> bool {
        for span in span::within(cells, low, high) {
            if StopAt::Sight.stops_at(span, self.records) && self.segment.touches(span.extent(tile)) {
                return true;
            }
        }
        false
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(never))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn meets_terrain(&mut self, chunk: &Chunk, tile: Tile, low: i32, high: i32) -> bool {
        let (segment, terrain) = (self.segment, chunk.column(tile.column()));
        let meets_ground = if chunk.has_veils() && self.ground == Ground::Opaque {
            self.meets_opaque(chunk, tile, low, high)
        } else {
            runs::within(terrain.runs, low, high)
                .any(|run| run.is_solid() && segment.touches(run_extent(tile, run)))
        };
        if meets_ground {
            return true;
        }
        self.unloaded |=
            terrain.unknown_in(low, high).any(|voxels| segment.touches(voxels_extent(tile, voxels)));
        false
    }

    #[inline(never)]
    fn meets_opaque(&self, chunk: &Chunk, tile: Tile, low: i32, high: i32) -> bool {
        let mut opaque = chunk.column(tile.column()).opaque(low, high);
        opaque.any(|heights| self.segment.touches(heights_extent(tile, heights)))
    }

    #[cold]
    fn past_the_unloaded(&mut self) -> Result<bool, Refusal> {
        let (grid, segment) = (self.grid, self.segment);
        if self.is_lost() {
            for (pos, chunk) in grid.iter() {
                if !self.blocked && segment.touches(columns_extent(pos.corner(), CHUNK_SIZE)) {
                    Sweep::new(segment).run_in(pos, chunk, self);
                }
            }
        }
        if self.blocked { Ok(false) } else { Err(Refusal::Unloaded) }
    }
}

impl Visitor for Look<'_> {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn column(&mut self, chunk: &Chunk, layer: &Layer, tile: Tile, low: i32, high: i32) -> Wants {
        self.blocked = match plain_walls(layer, tile) {
            Some(walls) => self.segment.touches_walls(tile, walls, low, high),
            None => self.is_blocked_in(chunk, tile, low, high),
        };
        if self.blocked { Wants::Nothing } else { Wants::More }
    }

    #[cold]
    fn missing(&mut self, chunk: ChunkPos) -> Wants {
        if self.segment.touches(columns_extent(chunk.corner(), CHUNK_SIZE)) {
            (self.unloaded, self.missed) = (true, self.missed + 1);
        }
        if self.is_lost() { Wants::Nothing } else { Wants::More }
    }
}
