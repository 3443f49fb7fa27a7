//! The world's chunks: terrain, cells, and the tables derived from them, shared and copied on write.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashTable;

use crate::Error;
use crate::overlay::{Shape, Slot, Span};
use crate::sight::Bits;
use crate::space::{CHUNK_SIZE, ChunkPos, MAX_HEIGHT, Tile, Voxel, VoxelBox};
use crate::stamp::Stamp;
use crate::store::{COLUMNS, Columns, Lazy, Order};
use crate::terrain::{Run, TerrainBox, runs};
use crate::walk::moves::{Area, MoveCache};
use crate::walk::{Body, Glances, MAX_BODIES, Scanner, Table};

/// The most chunks of 32×32 columns that hold terrain or pieces at once: 16 km square.
pub const MAX_CHUNKS: usize = 1 << 18;

/// An edit of more columns than this drops a chunk's derived data, which is then quicker to build anew.
const RESCAN_AT_MOST: usize = COLUMNS / 2;

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// Shared on its own, since most edits are of pieces.
    terrain: Option<Arc<Columns<Run>>>,
    cells: Option<Box<Columns<Span>>>,
    /// Changes whenever terrain or cells do.
    pub stamp: Stamp,
    /// Changes whenever terrain does.
    pub terrain_stamp: Stamp,
    pub terrain_hash: Lazy<u64>,
    pub sight: Lazy<Bits>,
    tables: [Tables; MAX_BODIES],
}

/// What a chunk has derived for one body.
#[derive(Clone, Debug)]
struct Tables {
    walk: Lazy<Table>,
    /// Only single steps need these.
    glances: Lazy<Glances>,
}

impl Tables {
    const fn new() -> Self {
        Self { walk: Lazy::new(), glances: Lazy::new() }
    }

    fn bytes(&self) -> usize {
        self.walk.get().map_or(0, Table::bytes) + self.glances.get().map_or(0, size_of_val)
    }
}

impl Chunk {
    fn new() -> Self {
        Self {
            terrain: None,
            cells: None,
            stamp: Stamp::NONE,
            terrain_stamp: Stamp::NONE,
            terrain_hash: Lazy::new(),
            sight: Lazy::new(),
            tables: [const { Tables::new() }; MAX_BODIES],
        }
    }

    /// A column's terrain; empty if it is not loaded.
    #[inline]
    pub fn terrain(&self, column: usize) -> &[Run] {
        self.terrain.as_ref().map_or(&[], |terrain| terrain.get(column))
    }

    /// A column's spans, sorted by height.
    #[inline]
    pub fn cells(&self, column: usize) -> &[Span] {
        self.cells.as_ref().map_or(&[], |cells| cells.get(column))
    }

    pub fn has_terrain(&self) -> bool {
        self.terrain.is_some()
    }

    pub fn has_cells(&self) -> bool {
        self.cells.is_some()
    }

    /// The walk table of the body registered at `index`.
    #[inline]
    pub fn table(&self, index: usize, body: &Body) -> &Table {
        self.tables[index % MAX_BODIES].walk.get_or_build(|| {
            let mut scanner = Scanner::default();
            Table::build(COLUMNS, |column, out| {
                scanner.scan(body, self.terrain(column), self.cells(column), out)
            })
        })
    }

    /// The summaries of that table's columns.
    #[inline]
    pub fn glances(&self, index: usize, body: &Body) -> &Glances {
        self.tables[index % MAX_BODIES]
            .glances
            .get_or_build(move || Glances::new(body, self.table(index, body)))
    }

    /// Brings what has been derived so far up to date with a column that has changed in these voxels.
    fn rescan(&mut self, column: usize, changed: (i32, i32), bodies: &[Body], scanner: &mut Scanner) {
        let terrain = self.terrain.as_ref().map_or(&[][..], |terrain| terrain.get(column));
        let cells = self.cells.as_ref().map_or(&[][..], |cells| cells.get(column));
        for (tables, body) in self.tables.iter_mut().zip(bodies) {
            if let Some(table) = tables.walk.built_mut() {
                let stands = scanner.column(body, terrain, cells);
                if table.get(column) == stands {
                    continue;
                }
                table.set(column, stands);
                if let Some(glances) = tables.glances.built_mut() {
                    glances.set(column, body, stands);
                }
            }
        }
        if let Some(bits) = self.sight.built_mut()
            && !bits.rescan(column, changed, terrain, cells)
        {
            self.sight = Lazy::new();
        }
    }

    /// Replaces the terrain of some columns with what `write` makes of it.
    fn rewrite_terrain(
        &mut self,
        area: VoxelBox,
        bodies: &[Body],
        mut write: impl FnMut(Tile, &[Run], &mut Vec<Run>),
    ) {
        if area.tiles().nth(RESCAN_AT_MOST).is_some() {
            self.forget_derived();
        }
        let (mut column, mut scanner) = (Vec::new(), Scanner::default());
        for tile in area.tiles() {
            write(tile, self.terrain(tile.column()), &mut column);
            if column != self.terrain(tile.column()) {
                let terrain = self.terrain.get_or_insert_with(|| Arc::new(Columns::new()));
                Arc::make_mut(terrain).set(tile.column(), &column);
                self.rescan(tile.column(), (i16::MIN.into(), MAX_HEIGHT + 1), bodies, &mut scanner);
            }
        }
        self.terrain.take_if(|terrain| terrain.is_empty());
        self.terrain_changed();
    }

    fn forget_derived(&mut self) {
        self.tables = [const { Tables::new() }; MAX_BODIES];
        self.sight = Lazy::new();
    }

    fn terrain_changed(&mut self) {
        self.stamp = Stamp::next();
        self.terrain_stamp = self.stamp;
        self.terrain_hash = Lazy::new();
    }

    /// The memory held by terrain, by cells, and by what is derived from them.
    pub fn bytes(&self) -> [usize; 3] {
        let tables: usize = self.tables.iter().map(Tables::bytes).sum();
        [
            self.terrain.as_ref().map_or(0, |terrain| terrain.bytes()),
            self.cells.as_ref().map_or(0, |cells| cells.bytes()),
            size_of::<Self>() + tables + self.sight.get().map_or(0, Bits::bytes),
        ]
    }
}

#[derive(Clone, Debug)]
struct Entry {
    pos: ChunkPos,
    chunk: Arc<Chunk>,
    /// Moves depend on the chunks round about. Kept apart, they go out of date without a copy of this chunk.
    moves: MoveCache,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    chunks: Arc<HashTable<Entry>>,
    bodies: Arc<[Body]>,
}

#[inline]
fn hash(pos: ChunkPos) -> u64 {
    // Both halves are mixed, since on 32-bit targets the table reads only the lower one.
    let mixed =
        (pos.x as u32).wrapping_mul(0x9e37_79b1).wrapping_add((pos.y as u32).wrapping_mul(0x85eb_ca6b));
    u64::from(mixed) << 32 | u64::from(mixed ^ (mixed >> 15))
}

impl Grid {
    pub fn new() -> Self {
        Self { chunks: Arc::default(), bodies: Arc::new([Body::default()]) }
    }

    #[inline]
    pub fn chunk(&self, pos: ChunkPos) -> Option<&Chunk> {
        self.chunks.find(hash(pos), |entry| entry.pos == pos).map(|entry| &*entry.chunk)
    }

    #[inline]
    pub fn moves(&self, pos: ChunkPos) -> Option<&MoveCache> {
        self.chunks.find(hash(pos), |entry| entry.pos == pos).map(|entry| &entry.moves)
    }

    /// A column's terrain; empty if it is not loaded.
    #[inline]
    pub fn terrain(&self, tile: Tile) -> &[Run] {
        self.chunk(tile.chunk()).map_or(&[], |chunk| chunk.terrain(tile.column()))
    }

    #[inline]
    pub fn cells(&self, tile: Tile) -> &[Span] {
        self.chunk(tile.chunk()).map_or(&[], |chunk| chunk.cells(tile.column()))
    }

    #[inline]
    pub fn is_loaded(&self, tile: Tile) -> bool {
        !self.terrain(tile).is_empty()
    }

    /// A reader for many columns that lie close together.
    #[inline]
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { grid: self, pos: ChunkPos::new(i32::MIN, i32::MIN), chunk: None }
    }

    #[inline]
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    pub fn add_body(&mut self, body: Body) {
        self.bodies = self.bodies.iter().copied().chain([body]).collect();
        // A clone of this world may register another body at the same index, so they must stop sharing tables.
        for entry in Arc::make_mut(&mut self.chunks).iter_mut() {
            Arc::make_mut(&mut entry.chunk);
            entry.moves = MoveCache::new(self.bodies.len());
        }
    }

    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// Every chunk that holds terrain or cells, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (ChunkPos, &Chunk)> {
        self.chunks.iter().map(|entry| (entry.pos, &*entry.chunk))
    }

    /// The memory held by stored moves.
    pub fn move_bytes(&self) -> usize {
        self.chunks.iter().map(|entry| entry.moves.bytes()).sum()
    }

    /// The chunks of an area that hold anything, sorted. An area of any size costs no more than the world does.
    pub fn positions_in(&self, area: VoxelBox) -> Vec<ChunkPos> {
        let (min, max) = (area.min.tile().chunk(), area.max.tile().chunk());
        let mut found: Vec<ChunkPos> = if area.chunks().nth(self.chunks.len()).is_none() {
            area.chunks().filter(|&pos| self.chunk(pos).is_some()).collect()
        } else {
            let inside =
                |pos: &ChunkPos| (min.x..=max.x).contains(&pos.x) && (min.y..=max.y).contains(&pos.y);
            self.iter().map(|(pos, _)| pos).filter(inside).collect()
        };
        found.order();
        found
    }

    /// Fails if writing to an area could take the world past [`MAX_CHUNKS`].
    pub fn check_room(&self, area: VoxelBox) -> Result<(), Error> {
        if self.chunks.len() + area.chunks().filter(|&pos| self.chunk(pos).is_none()).count() > MAX_CHUNKS {
            return Err(Error::limit(format_args!("the world is at its limit of {MAX_CHUNKS} chunks")));
        }
        Ok(())
    }

    /// Edits some columns of one chunk, making it if need be and dropping it if it ends up empty.
    fn edit(&mut self, area: Area, edit: impl FnOnce(&mut Arc<Chunk>, &[Body])) {
        let (pos, chunks) = (area.min.chunk(), Arc::make_mut(&mut self.chunks));
        let mut entry =
            chunks.entry(hash(pos), |entry| entry.pos == pos, |entry| hash(entry.pos)).or_insert_with(|| {
                Entry { pos, chunk: Arc::new(Chunk::new()), moves: MoveCache::new(self.bodies.len()) }
            });
        let chunk = &mut entry.get_mut().chunk;
        edit(chunk, &self.bodies);
        if !chunk.has_terrain() && !chunk.has_cells() {
            entry.remove();
        }
        let widest = self.bodies.iter().map(|body| body.width).max().unwrap_or(1);
        for pos in area.affected(widest).chunks() {
            if let Some(entry) = chunks.find_mut(hash(pos), |entry| entry.pos == pos) {
                entry.moves.outdate(area);
            }
        }
    }

    /// Takes a chunk as a clone of this grid has built it.
    pub fn adopt(&mut self, from: &Self, pos: ChunkPos) {
        if let Some(built) = from.chunks.find(hash(pos), |entry| entry.pos == pos) {
            self.edit(Area::of_chunk(pos), |chunk, _| *chunk = built.chunk.clone());
        }
    }

    /// Writes the part of a box that lies in one chunk.
    pub fn write_terrain(&mut self, pos: ChunkPos, terrain: &TerrainBox) {
        let area = terrain.bounds.clipped(pos);
        let whole = area.max.x - area.min.x + 1 == CHUNK_SIZE && area.max.y - area.min.y + 1 == CHUNK_SIZE;
        self.edit(area.into(), |chunk, bodies| {
            let chunk = Arc::make_mut(chunk);
            if whole && !chunk.has_terrain() {
                let columns = if area == terrain.bounds {
                    Columns::packed(&terrain.runs, &terrain.starts)
                } else {
                    Columns::build(2 * COLUMNS, |column, out| {
                        out.extend_from_slice(terrain.column(pos.tile(column)))
                    })
                };
                chunk.terrain = Some(Arc::new(columns));
                chunk.forget_derived();
                chunk.terrain_changed();
            } else {
                chunk.rewrite_terrain(area, bodies, |tile, old, new| {
                    runs::overwrite(old, terrain.column(tile), new)
                });
            }
        });
    }

    /// Drops the terrain of the columns of an area that lie in one chunk.
    pub fn unload(&mut self, pos: ChunkPos, area: VoxelBox) {
        let area = area.clipped(pos);
        self.edit(area.into(), |chunk, bodies| {
            Arc::make_mut(chunk).rewrite_terrain(area, bodies, |_, _, new| new.clear())
        });
    }

    pub fn add_cells(&mut self, shape: &Shape, origin: Voxel, slot: Slot) {
        self.rewrite_cells(shape, origin, |own, column| {
            for span in own.iter().map(|span| span.placed(origin.z, slot)) {
                column.insert(column.partition_point(|&other| other < span), span);
            }
        });
    }

    pub fn remove_cells(&mut self, shape: &Shape, origin: Voxel, slot: Slot) {
        self.rewrite_cells(shape, origin, |_, column| column.retain(|span| span.slot() != slot));
    }

    /// Drops every piece's cells and keeps the terrain.
    pub fn clear_cells(&mut self) {
        let built_on: Vec<ChunkPos> =
            self.iter().filter(|(_, chunk)| chunk.has_cells()).map(|(pos, _)| pos).collect();
        for pos in built_on {
            self.edit(Area::of_chunk(pos), |chunk, _| {
                let chunk = Arc::make_mut(chunk);
                (chunk.cells, chunk.stamp) = (None, Stamp::next());
                chunk.forget_derived();
            });
        }
    }

    fn rewrite_cells(&mut self, shape: &Shape, origin: Voxel, rewrite: impl Fn(&[Span], &mut Vec<Span>)) {
        let (tile, bounds) = (|x, y| origin.tile().offset(x, y), shape.bounds(origin));
        let (mut spans, mut scanner) = (Vec::with_capacity(32), Scanner::default());
        for columns in shape.columns.chunk_by(|a, b| tile(a.x, a.y).chunk() == tile(b.x, b.y).chunk()) {
            let area = Area::from(shape.bounds(origin).clipped(tile(columns[0].x, columns[0].y).chunk()));
            self.edit(area, |chunk, bodies| {
                let chunk = Arc::make_mut(chunk);
                for own in columns {
                    let column = tile(own.x, own.y).column();
                    spans.clear();
                    spans.extend_from_slice(chunk.cells(column));
                    rewrite(&own.spans, &mut spans);
                    chunk.cells.get_or_insert_with(|| Box::new(Columns::new())).set(column, &spans);
                    chunk.rescan(column, (bounds.min.z, bounds.max.z), bodies, &mut scanner);
                }
                chunk.cells.take_if(|cells| cells.is_empty());
                chunk.stamp = Stamp::next();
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
    pub fn chunk(&mut self, tile: Tile) -> Option<&'a Chunk> {
        if tile.chunk() != self.pos {
            (self.pos, self.chunk) = (tile.chunk(), self.grid.chunk(tile.chunk()));
        }
        self.chunk
    }

    /// A column's terrain; empty if it is not loaded.
    #[inline]
    pub fn terrain(&mut self, tile: Tile) -> &'a [Run] {
        self.chunk(tile).map_or(&[], |chunk| chunk.terrain(tile.column()))
    }

    #[inline]
    pub fn cells(&mut self, tile: Tile) -> &'a [Span] {
        self.chunk(tile).map_or(&[], |chunk| chunk.cells(tile.column()))
    }
}
