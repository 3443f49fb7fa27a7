//! The world's chunks, shared and copied on write.

mod chunk;
mod directory;

use alloc::sync::Arc;
use alloc::vec::Vec;

pub(crate) use chunk::{Chunk, Colliders};

use crate::Error;
use crate::overlay::{Shape, ShapeColumn, Slot, Span};
use crate::space::{CHUNK_SIZE, ChunkPos, Tile, Voxel, VoxelBox};
use crate::store::{COLUMNS, Columns};
use crate::terrain::{Column, Coverage, Run, TerrainBox, runs};
use crate::walk::Body;
use crate::walk::moves::{Area, MoveCache};
use directory::Directory;

/// The most chunks of 32×32 columns that hold terrain or pieces at once.
pub const MAX_CHUNKS: usize = 1 << 18;

/// The most memory of one world's terrain, counted as 12 KB for each chunk of 32×32 columns and 6 bytes for each run
/// of like voxels in a column, or of one block id in a column that is like no other of its chunk. That is about 6 km square of real ground.
pub const MAX_TERRAIN_BYTES: usize = 1 << 30;

/// Memory as [`MAX_TERRAIN_BYTES`] counts it, which is the same on every target.
pub(crate) const fn terrain_cost(chunks: usize, runs: usize) -> usize {
    chunks.saturating_mul(12 << 10).saturating_add(runs * size_of::<Run>())
}

#[derive(Clone, Debug)]
struct Entry {
    chunk: Arc<Chunk>,
    /// Moves depend on the chunks round about. Kept apart, they go out of date without a copy of this chunk.
    moves: MoveCache,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    chunks: Arc<Directory<Entry>>,
    bodies: Arc<[Body]>,
    terrain_cost: usize,
}

impl Grid {
    pub(crate) fn new() -> Self {
        Self { chunks: Arc::new(Directory::new()), bodies: Arc::new([Body::default()]), terrain_cost: 0 }
    }

    #[inline]
    pub(crate) fn chunk(&self, pos: ChunkPos) -> Option<&Chunk> {
        self.chunks.get(pos).map(|entry| &*entry.chunk)
    }

    #[inline]
    pub(crate) fn moves(&self, pos: ChunkPos) -> Option<&MoveCache> {
        self.chunks.get(pos).map(|entry| &entry.moves)
    }

    /// A column's terrain; empty if it is not loaded.
    #[inline]
    pub(crate) fn terrain(&self, tile: Tile) -> &[Run] {
        self.chunk(tile.chunk()).map_or(&[], |chunk| chunk.terrain(tile.column()))
    }

    /// A column's terrain, and which of it is known.
    #[inline]
    pub(crate) fn column(&self, tile: Tile) -> Column<'_> {
        self.cursor().column(tile)
    }

    #[inline]
    pub(crate) fn cells(&self, tile: Tile) -> &[Span] {
        self.chunk(tile.chunk()).map_or(&[], |chunk| chunk.cells(tile.column()))
    }

    #[inline]
    pub(crate) fn is_loaded(&self, tile: Tile) -> bool {
        !self.terrain(tile).is_empty()
    }

    /// A reader for many columns that lie close together.
    #[inline]
    pub(crate) fn cursor(&self) -> Cursor<'_> {
        Cursor { grid: self, pos: ChunkPos::new(i32::MIN, i32::MIN), chunk: None }
    }

    #[inline]
    pub(crate) fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    pub(crate) fn add_body(&mut self, body: Body) {
        self.bodies = self.bodies.iter().copied().chain([body]).collect();
        // A clone of this world may register another body at the same index, so they must stop sharing tables.
        for entry in Arc::make_mut(&mut self.chunks).values_mut() {
            Arc::make_mut(&mut entry.chunk).add_body();
            entry.moves = MoveCache::new(self.bodies.len());
        }
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// Every chunk that holds terrain or cells, in no order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (ChunkPos, &Chunk)> {
        self.chunks.iter().map(|(pos, entry)| (pos, &*entry.chunk))
    }

    /// The memory held by stored moves.
    pub(crate) fn move_bytes(&self) -> usize {
        self.chunks.iter().map(|(_, entry)| entry.moves.bytes()).sum()
    }

    /// The chunks of an area that hold anything, sorted. An area of any size costs no more than the world does.
    pub(crate) fn positions_in(&self, area: VoxelBox) -> Vec<ChunkPos> {
        let (min, max) = (area.min.tile().chunk(), area.max.tile().chunk());
        let mut found: Vec<ChunkPos> = if area.chunks().nth(self.chunks.len()).is_none() {
            area.chunks().filter(|&pos| self.chunk(pos).is_some()).collect()
        } else {
            let inside =
                |pos: &ChunkPos| (min.x..=max.x).contains(&pos.x) && (min.y..=max.y).contains(&pos.y);
            self.iter().map(|(pos, _)| pos).filter(inside).collect()
        };
        found.sort_unstable();
        found
    }

    /// Fails if writing to an area could take the world past [`MAX_CHUNKS`].
    pub(crate) fn check_room(&self, area: VoxelBox) -> Result<(), Error> {
        if self.chunks.len() + area.chunks().filter(|&pos| self.chunk(pos).is_none()).count() > MAX_CHUNKS {
            return Err(Error::limit(format_args!("the world is at its limit of {MAX_CHUNKS} chunks")));
        }
        Ok(())
    }

    /// Fails if writing a box would take the world past [`MAX_CHUNKS`], or past [`MAX_TERRAIN_BYTES`] when `other`
    /// bytes count too.
    pub(crate) fn check_room_for(&self, terrain: &TerrainBox, other: usize) -> Result<(), Error> {
        self.check_room(terrain.bounds)?;
        let is_new = |&pos: &ChunkPos| !self.chunk(pos).is_some_and(Chunk::has_terrain);
        let chunks = terrain.bounds.chunks().filter(is_new).count();
        let held = self.terrain_cost + other + terrain_cost(0, terrain.strata_count());
        let fits = |added: usize, dropped: usize| {
            (held - terrain_cost(0, dropped)).saturating_add(terrain_cost(chunks, added)) <= MAX_TERRAIN_BYTES
        };
        // Each new run splits at most one old one. Only near the limit are they counted.
        if fits(2 * terrain.runs.len(), 0) {
            return Ok(());
        }
        let (mut added, mut dropped, mut merged, mut cursor) = (0, 0, Vec::new(), self.cursor());
        for tile in terrain.bounds.tiles() {
            let old = cursor.terrain(tile);
            runs::overwrite(old, terrain.column(tile).runs, &mut merged);
            (added, dropped) = (added + merged.len(), dropped + old.len());
        }
        if fits(added, dropped) {
            return Ok(());
        }
        Err(Error::limit(format_args!(
            "the world's terrain would be past its limit of {} MiB: unload some first",
            MAX_TERRAIN_BYTES >> 20
        )))
    }

    /// [`edit`](Self::edit) for a change of terrain.
    fn edit_terrain(&mut self, area: Area, edit: impl FnOnce(&mut Arc<Chunk>, &[Body])) {
        let cost = |grid: &Self| grid.chunk(area.min.chunk()).map_or(0, Chunk::terrain_cost);
        self.terrain_cost -= cost(self);
        self.edit(area, edit);
        self.terrain_cost += cost(self);
    }

    /// Edits some columns of one chunk, making it if need be and dropping it if it ends up empty.
    fn edit(&mut self, area: Area, edit: impl FnOnce(&mut Arc<Chunk>, &[Body])) {
        let (pos, chunks) = (area.min.chunk(), Arc::make_mut(&mut self.chunks));
        if chunks.get(pos).is_none() {
            chunks.insert(
                pos,
                Entry {
                    chunk: Arc::new(Chunk::new(self.bodies.len())),
                    moves: MoveCache::new(self.bodies.len()),
                },
            );
        }
        if let Some(Entry { chunk, .. }) = chunks.get_mut(pos) {
            edit(chunk, &self.bodies);
            if !chunk.has_terrain() && !chunk.has_cells() {
                chunks.remove(pos);
            }
        }
        let widest = self.bodies.iter().map(|body| body.width).max().unwrap_or(1);
        for pos in area.affected(widest).chunks() {
            if let Some(entry) = chunks.get_mut(pos) {
                entry.moves.outdate(area);
            }
        }
    }

    /// Takes a chunk as a clone of this grid has built it.
    pub(crate) fn adopt(&mut self, from: &Self, pos: ChunkPos) {
        if let Some(built) = from.chunks.get(pos) {
            self.edit_terrain(Area::of_chunk(pos), |chunk, _| *chunk = built.chunk.clone());
        }
    }

    /// Writes the part of a box that lies in one chunk.
    pub(crate) fn write_terrain(&mut self, pos: ChunkPos, terrain: &TerrainBox) {
        let area = terrain.bounds.clipped(pos);
        let whole = area.max.x - area.min.x + 1 == CHUNK_SIZE && area.max.y - area.min.y + 1 == CHUNK_SIZE;
        self.edit_terrain(area.into(), |chunk, bodies| {
            let chunk = Arc::make_mut(chunk);
            if whole && !chunk.has_terrain() {
                let columns = if area == terrain.bounds {
                    Columns::packed(&terrain.runs, &terrain.starts)
                } else {
                    Columns::build(2 * COLUMNS, |column, out| {
                        out.extend_from_slice(terrain.column(pos.tile(column)).runs)
                    })
                };
                chunk.set_terrain(columns, terrain.strata_of(pos), terrain.coverages_of(pos));
            } else {
                chunk.rewrite_terrain(area, bodies, |tile, old, new| {
                    let coming = terrain.column(tile);
                    runs::overwrite(&old.blocks(), &coming.blocks(), new);
                    old.coverage.with(coming.coverage, new)
                });
            }
        });
    }

    /// Drops the terrain of the columns of an area that lie in one chunk.
    pub(crate) fn unload(&mut self, pos: ChunkPos, area: VoxelBox) {
        let area = area.clipped(pos);
        self.edit_terrain(area.into(), |chunk, bodies| {
            Arc::make_mut(chunk).rewrite_terrain(area, bodies, |_, _, new| {
                new.clear();
                Coverage::default()
            })
        });
    }

    pub(crate) fn add_cells(&mut self, shape: &Shape, origin: Voxel, slot: Slot) {
        self.rewrite_cells(shape, origin, |own, column| {
            for span in own.iter().map(|span| span.placed(origin.z, slot)) {
                column.insert(column.partition_point(|&other| other < span), span);
            }
        });
    }

    pub(crate) fn remove_cells(&mut self, shape: &Shape, origin: Voxel, slot: Slot) {
        self.rewrite_cells(shape, origin, |_, column| column.retain(|span| span.slot() != slot));
    }

    /// Drops every piece's cells and keeps the terrain.
    pub(crate) fn clear_cells(&mut self) {
        let built_on: Vec<ChunkPos> =
            self.iter().filter(|(_, chunk)| chunk.has_cells()).map(|(pos, _)| pos).collect();
        for pos in built_on {
            self.edit(Area::of_chunk(pos), |chunk, _| Arc::make_mut(chunk).clear_cells());
        }
    }

    fn rewrite_cells(&mut self, shape: &Shape, origin: Voxel, rewrite: impl Fn(&[Span], &mut Vec<Span>)) {
        let chunk_of = |own: &ShapeColumn| origin.tile().offset(own.x, own.y).chunk();
        for columns in shape.columns.chunk_by(|a, b| chunk_of(a) == chunk_of(b)) {
            self.edit(shape.bounds(origin).clipped(chunk_of(&columns[0])).into(), |chunk, bodies| {
                Arc::make_mut(chunk).rewrite_cells((columns, origin), bodies, &rewrite)
            });
        }
    }
}

/// Reads columns, and looks a chunk up only when it differs from the last.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    grid: &'a Grid,
    pos: ChunkPos,
    chunk: Option<&'a Chunk>,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub(crate) fn chunk(&mut self, tile: Tile) -> Option<&'a Chunk> {
        if tile.chunk() != self.pos {
            (self.pos, self.chunk) = (tile.chunk(), self.grid.chunk(tile.chunk()));
        }
        self.chunk
    }

    /// A column's terrain; empty if it is not loaded.
    #[inline]
    pub(crate) fn terrain(&mut self, tile: Tile) -> &'a [Run] {
        self.chunk(tile).map_or(&[], |chunk| chunk.terrain(tile.column()))
    }

    /// A column's terrain, and which of it is known.
    #[inline]
    pub(crate) fn column(&mut self, tile: Tile) -> Column<'a> {
        self.chunk(tile).map_or(Column::default(), |chunk| chunk.column(tile.column()))
    }

    #[inline]
    pub(crate) fn cells(&mut self, tile: Tile) -> &'a [Span] {
        self.chunk(tile).map_or(&[], |chunk| chunk.cells(tile.column()))
    }
}
