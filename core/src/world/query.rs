//! Finding pieces, and what a world holds.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::World;
use crate::Error;
use crate::overlay::{Piece, PieceId, Slot, Span, span};
use crate::space::{
    ACROSS_UNITS, ChunkPos, HEIGHT_UNITS, MAX_ACROSS, MAX_HEIGHT, Point, Tile, Voxel, VoxelBox,
};

/// What a world holds, and the memory that it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// Chunks with terrain or pieces.
    pub chunks: usize,
    /// Bytes of terrain runs.
    pub terrain_bytes: usize,
    /// Bytes of the pieces' records and their index.
    pub record_bytes: usize,
    /// Bytes of the pieces' cells.
    pub cell_bytes: usize,
    /// Bytes of the walk tables, stored moves and sight bits that have been built so far.
    pub derived_bytes: usize,
}

impl World {
    /// A piece's record; `None` if it is gone or never was.
    pub fn piece(&self, id: PieceId) -> Option<Piece> {
        self.records.find(id).map(|slot| self.records.get(slot).piece(self.catalogue()))
    }

    /// How many pieces stand, doomed ones included.
    pub fn piece_count(&self) -> usize {
        self.records.len()
    }

    /// How many cells those pieces have, mirror cells included.
    pub fn cell_count(&self) -> usize {
        self.cells
    }

    /// Every piece, earliest placed first.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Piece> {
        let slots = self.in_order(self.records.iter().map(|(slot, _)| slot).collect());
        slots.into_iter().map(|slot| self.records.get(slot).piece(self.catalogue()))
    }

    /// The pieces of a player or a group, earliest placed first.
    pub fn pieces_of(&self, owner: u64) -> Vec<PieceId> {
        let owned = self.records.iter().filter(|(_, record)| record.owner() == Some(owner));
        self.ids(self.in_order(owned.map(|(slot, _)| slot).collect()))
    }

    /// The box round a piece's cells; `None` if it is gone.
    pub fn piece_bounds(&self, id: PieceId) -> Option<VoxelBox> {
        let record = self.records.get(self.records.find(id)?);
        Some(self.shapes.of(record).bounds(record.origin))
    }

    /// The pieces with a cell in a box, earliest placed first. Fails past the world's limits.
    pub fn pieces_in(&self, area: VoxelBox) -> Result<Vec<PieceId>, Error> {
        Ok(self.ids(self.slots_in(area.checked()?)))
    }

    /// The pieces with a cell in a chunk, earliest placed first.
    pub fn pieces_in_chunk(&self, chunk: ChunkPos) -> Vec<PieceId> {
        self.ids(self.slots_in_chunk(chunk))
    }

    /// The pieces with any part within `radius` of a point, earliest placed first. The radius counts 1/256 m.
    ///
    /// Fails past the world's limits.
    pub fn pieces_near(&self, centre: Point, radius: u32) -> Result<Vec<PieceId>, Error> {
        let (at, reach) = (centre.checked()?.voxel(), (radius / ACROSS_UNITS as u32) as i32 + 1);
        let corner = |by: i32| {
            let across = |value: i32| (value + by).clamp(-MAX_ACROSS, MAX_ACROSS);
            Voxel::new(across(at.x), across(at.y), (at.z + by).clamp(-MAX_HEIGHT, MAX_HEIGHT))
        };
        let limit = (i128::from(radius) * i128::from(HEIGHT_UNITS)).pow(2);
        let is_near = |tile: Tile, span: Span| {
            let (low, high) = span.extent(tile);
            let gap =
                |value: i32, low: i32, high: i32| i128::from(value.clamp(low, high)) - i128::from(value);
            // In 1/65,280 m, which both kinds of unit divide.
            let across = gap(centre.x, low.x, high.x).pow(2) + gap(centre.y, low.y, high.y).pow(2);
            across * i128::from(HEIGHT_UNITS).pow(2)
                + (gap(centre.z, low.z, high.z) * i128::from(ACROSS_UNITS)).pow(2)
                <= limit
        };
        Ok(self.ids(self.slots_where(VoxelBox::new(corner(-reach), corner(reach)), is_near)))
    }

    /// The pieces of one building: this one and all that it touches, however indirectly, earliest placed first.
    ///
    /// Refused as `gone`.
    pub fn building(&self, id: PieceId) -> Result<Vec<PieceId>, Error> {
        let mut found = vec![self.slot(id)?];
        let (mut seen, mut touches, mut next) =
            (found.iter().copied().collect::<HashSet<_>>(), Vec::new(), 0);
        while let Some(&slot) = found.get(next) {
            self.support().neighbours(&self.records, slot, &mut touches);
            found.extend(touches.drain(..).map(|touch| touch.slot).filter(|&slot| seen.insert(slot)));
            next += 1;
        }
        Ok(self.ids(self.in_order(found)))
    }

    /// The chunks that hold terrain or pieces, sorted.
    pub fn chunks(&self) -> Vec<ChunkPos> {
        let mut chunks: Vec<ChunkPos> = self.grid.iter().map(|(pos, _)| pos).collect();
        chunks.sort_unstable();
        chunks
    }

    /// The memory that the world takes.
    pub fn usage(&self) -> Usage {
        let mut usage = Usage { record_bytes: self.records.bytes(), ..Usage::default() };
        usage.derived_bytes = self.grid.move_bytes();
        for [terrain, cells, derived] in self.grid.iter().map(|(_, chunk)| chunk.bytes()) {
            usage.chunks += 1;
            usage.terrain_bytes += terrain;
            usage.cell_bytes += cells;
            usage.derived_bytes += derived;
        }
        usage
    }

    /// The pieces with a cell in a box, earliest placed first.
    pub(crate) fn slots_in(&self, area: VoxelBox) -> Vec<Slot> {
        self.slots_where(area, |_, _| true)
    }

    pub(crate) fn slots_in_chunk(&self, chunk: ChunkPos) -> Vec<Slot> {
        let Some(chunk) = self.grid.chunk(chunk).filter(|chunk| chunk.has_cells()) else { return Vec::new() };
        self.in_order(
            (0..crate::store::COLUMNS)
                .flat_map(|column| chunk.cells(column))
                .map(|span| span.slot())
                .collect(),
        )
    }

    fn slots_where(&self, area: VoxelBox, counts: impl Fn(Tile, Span) -> bool) -> Vec<Slot> {
        let mut slots = Vec::new();
        for pos in self.grid.positions_in(area) {
            let Some(chunk) = self.grid.chunk(pos).filter(|chunk| chunk.has_cells()) else { continue };
            for tile in area.clipped(pos).tiles() {
                let spans = span::within(chunk.cells(tile.column()), area.min.z, area.max.z);
                slots.extend(spans.filter(|&span| counts(tile, span)).map(Span::slot));
            }
        }
        self.in_order(slots)
    }

    /// Each of these pieces once, earliest placed first.
    pub(crate) fn in_order(&self, mut slots: Vec<Slot>) -> Vec<Slot> {
        slots.sort_unstable();
        slots.dedup();
        slots.sort_by_key(|&slot| self.records.get(slot).serial);
        slots
    }

    pub(crate) fn ids(&self, slots: Vec<Slot>) -> Vec<PieceId> {
        slots.into_iter().map(|slot| self.records.get(slot).id).collect()
    }
}
