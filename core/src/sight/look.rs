//! Whether anything blocks a line.

use super::StopAt;
use super::bits::{Layer, plain_walls};
use super::glance::box_is_empty;
use super::segment::{Segment, check_ends, columns_extent, run_extent, voxels_extent};
use super::sweep::{Sweep, Visitor, Wants, walk};
use crate::grid::Chunk;
use crate::overlay::span;
use crate::space::{CHUNK_SIZE, ChunkPos, Point, Tile};
use crate::terrain::runs;
use crate::{Refusal, World};

impl World {
    /// Whether the line between two points is clear. The points themselves may lie on a surface.
    ///
    /// Refused as `unloaded` if it crosses a voxel that is not known and nothing else blocks it, and as
    /// `out_of_range` past the world's limits.
    ///
    /// ```
    /// use wallwalk_core::{Catalogue, Placement, Point, TerrainBox, Tile, Voxel, World};
    ///
    /// let mut world = World::new(Catalogue::builtin());
    /// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
    /// let (archer, orc) = (Point::from_metres(2.5, 0.5, 2.7)?, Point::from_metres(9.5, 0.5, 2.0)?);
    /// assert!(world.sight(archer, orc)?);
    ///
    /// world.place(&Placement::new(world.catalogue().kind_id("wall")?, Voxel::new(5, 0, 1)))?;
    /// assert!(!world.sight(archer, orc)?);
    /// assert_eq!(world.raycast(archer, orc, wallwalk_core::sight::StopAt::Sight)?.unwrap().point.metres()[0], 6.0);
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    #[inline]
    pub fn sight(&self, from: Point, to: Point) -> Result<bool, Refusal> {
        check_ends(from, to)?;
        if box_is_empty(&self.grid, from, to) { Ok(true) } else { self.look(from, to) }
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(never))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn look(&self, from: Point, to: Point) -> Result<bool, Refusal> {
        let segment = Segment::between(from, to, false);
        let mut look = Look { world: self, segment: &segment, blocked: false, missed: 0, unloaded: false };
        walk(&self.grid, &segment, &mut look);
        if look.unloaded && !look.blocked {
            return look.past_the_unloaded();
        }
        Ok(!look.blocked)
    }
}

struct Look<'a> {
    world: &'a World,
    segment: &'a Segment,
    blocked: bool,
    unloaded: bool,
    /// How many missing chunks it has crossed.
    missed: usize,
}

impl Look<'_> {
    /// Whether it has crossed so much empty space that asking each chunk of the world is the shorter way.
    fn is_lost(&self) -> bool {
        self.missed > self.world.grid.chunk_count()
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(never))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn is_blocked_in(&mut self, chunk: &Chunk, tile: Tile, low: i32, high: i32) -> bool {
        let (segment, records) = (self.segment, &self.world.records);
        for span in span::within(chunk.cells(tile.column()), low, high) {
            if StopAt::Sight.stops_at(span, records) && segment.touches(span.extent(tile)) {
                return true;
            }
        }
        let terrain = chunk.column(tile.column());
        if runs::within(terrain.runs, low, high)
            .any(|run| run.is_solid() && segment.touches(run_extent(tile, run)))
        {
            return true;
        }
        self.unloaded |=
            terrain.unknown_in(low, high).any(|voxels| segment.touches(voxels_extent(tile, voxels)));
        false
    }

    #[cold]
    fn past_the_unloaded(&mut self) -> Result<bool, Refusal> {
        let (world, segment) = (self.world, self.segment);
        if self.is_lost() {
            for (pos, chunk) in world.grid.iter() {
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
