//! Loading, editing and unloading terrain, and what that does to the pieces on it.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::sections::Section;
use super::{Event, World};
use crate::overlay::{Flags, Slot, span};
use crate::space::{CHUNK_SIZE, ChunkPos, MAX_HEIGHT, Tile, Voxel, VoxelBox};
use crate::store::Order;
use crate::terrain::{Block, ChunkAddress, Palette, TerrainBox, runs};
use crate::{Error, Refusal};

/// How a box of terrain comes in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    /// It undermines only where it replaces voxels that were handed over before.
    Load,
    Edit,
}

impl World {
    /// How block ids in chunks and patches are read.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Sets how block ids in chunks and patches are read from now on.
    pub fn set_palette(&mut self, palette: Palette) {
        self.palette = Arc::new(palette);
    }

    /// Hands over a box of terrain, replacing what was there. Fails past [`MAX_CHUNKS`](crate::MAX_CHUNKS).
    pub fn load(&mut self, terrain: &TerrainBox) -> Result<(), Error> {
        self.write(terrain, Arrival::Load, None)
    }

    /// Hands over an encoded chunk, and notes its revision for the patches that follow.
    ///
    /// Fails as [`TerrainBox::decode`] and [`load`](Self::load) do.
    pub fn load_chunk(&mut self, address: ChunkAddress, bytes: &[u8], revision: u64) -> Result<(), Error> {
        let terrain = TerrainBox::decode(address, bytes, &self.palette)?;
        self.write_chunk(&terrain, address, revision, None)
    }

    /// Applies a patch to a chunk that is at `revision`, and returns the next revision.
    ///
    /// Refused whole as `unloaded`, or as `stale` if the chunk is at another revision: ask for the chunk again.
    /// Fails for a damaged patch.
    pub fn patch_chunk(&mut self, address: ChunkAddress, bytes: &[u8], revision: u64) -> Result<u64, Error> {
        let section = self.sections.get(address).ok_or(Refusal::Unloaded)?;
        if section.revision != revision {
            return Err(Refusal::Stale.into());
        }
        if let Some(patch) = TerrainBox::decode_patch(section.bounds, bytes, &self.palette)? {
            self.write(&patch, Arrival::Edit, None)?;
        }
        self.sections.set(address, Section { revision: revision.wrapping_add(1), ..section });
        Ok(revision.wrapping_add(1))
    }

    /// The revision of a chunk that [`load_chunk`](Self::load_chunk) loaded. Each patch or edit in it adds one.
    pub fn chunk_revision(&self, address: ChunkAddress) -> Option<u64> {
        self.sections.get(address).map(|section| section.revision)
    }

    /// Sets every voxel of a box to one block: digging, filling, pouring.
    ///
    /// Refused whole as `unloaded` if one of its columns is. Fails past the world's or a box's limits.
    pub fn edit_terrain(&mut self, area: VoxelBox, block: Block) -> Result<(), Error> {
        let (area, mut cursor) = (area.checked()?, self.grid.cursor());
        if area.tiles().any(|tile| cursor.terrain(tile).is_empty()) {
            return Err(Refusal::Unloaded.into());
        }
        self.write(&TerrainBox::filled(area, block)?, Arrival::Edit, None)
    }

    /// Drops the terrain of the columns between two corner tiles. Their pieces stay, and none loses its ground.
    ///
    /// Fails past the world's limits.
    pub fn unload(&mut self, from: Tile, to: Tile) -> Result<(), Error> {
        let area = VoxelBox::new(Voxel::new(from.x, from.y, -MAX_HEIGHT), Voxel::new(to.x, to.y, MAX_HEIGHT))
            .checked()?;
        let leaves = |tile: Tile| area.contains(Voxel::new(tile.x, tile.y, 0));
        for slot in self.slots_in(area) {
            let record = self.records.get(slot);
            if record.is(Flags::GROUNDED)
                && self.support().meets_ground(self.shapes.of(record), record.origin, leaves)
            {
                self.records.get_mut(slot).flags |= Flags::FAR_GROUND;
            }
        }
        for pos in self.grid.positions_in(area) {
            self.grid.unload(pos, area);
        }
        self.sections.forget(area);
        self.journal.changed(area);
        self.journal.tell(Event::Unloaded { area });
        Ok(())
    }

    /// [`unload`](Self::unload) for one chunk's columns.
    pub fn unload_chunk(&mut self, chunk: ChunkPos) -> Result<(), Error> {
        let corner = chunk.corner().checked()?;
        let reach = |from: i32| (from + CHUNK_SIZE - 1).min(crate::space::MAX_ACROSS);
        self.unload(corner, Tile::new(reach(corner.x), reach(corner.y)))
    }

    /// Whether a box covering this column has been handed over.
    #[inline]
    pub fn is_loaded(&self, tile: Tile) -> bool {
        self.grid.is_loaded(tile)
    }

    /// One voxel of terrain; `None` if its column is not loaded.
    pub fn block(&self, voxel: Voxel) -> Option<Block> {
        let column = self.grid.terrain(voxel.tile());
        (!column.is_empty()).then(|| runs::block_at(column, voxel.z))
    }

    /// A copy of the terrain in a box, to encode or to load elsewhere.
    ///
    /// Refused as `unloaded` if one of its columns is. Fails past the world's or a box's limits.
    pub fn terrain(&self, area: VoxelBox) -> Result<TerrainBox, Error> {
        let (area, mut cursor) = (area.checked()?, self.grid.cursor());
        TerrainBox::by_column(area, |tile, out, start| {
            let (column, mut next) = (cursor.terrain(tile), area.min.z);
            if column.is_empty() {
                return Err(Refusal::Unloaded.into());
            }
            for run in runs::within(column, area.min.z, area.max.z)
                .filter_map(|run| run.clipped(area.min.z, area.max.z))
            {
                if run.first() > next {
                    runs::push_blocks(out, start, next, run.first() - 1, Block::AIR);
                }
                runs::push(out, start, run);
                next = run.last() + 1;
            }
            if next <= area.max.z {
                runs::push_blocks(out, start, next, area.max.z, Block::AIR);
            }
            Ok(())
        })
    }

    pub(super) fn write_chunk(
        &mut self,
        terrain: &TerrainBox,
        address: ChunkAddress,
        revision: u64,
        built: Option<&super::prepared::Built>,
    ) -> Result<(), Error> {
        self.sections.admit(terrain.bounds)?;
        self.write(terrain, Arrival::Load, built)?;
        self.sections.set(address, Section { bounds: terrain.bounds, revision });
        Ok(())
    }

    /// Writes terrain, taking over the chunks of `built` that are still up to date.
    pub(super) fn write(
        &mut self,
        terrain: &TerrainBox,
        arrival: Arrival,
        built: Option<&super::prepared::Built>,
    ) -> Result<(), Error> {
        self.grid.check_room(terrain.bounds)?;
        let reached = self.pieces_reached(terrain, arrival);
        for pos in terrain.bounds.chunks() {
            match built.and_then(|built| built.still_good(self, pos)) {
                Some(grid) => self.grid.adopt(grid, pos),
                None => self.grid.write_terrain(pos, terrain),
            }
        }
        self.sections.revise(terrain.bounds);
        self.journal.changed(terrain.bounds);
        self.journal.tell(Event::TerrainChanged { area: terrain.bounds });
        for (slot, may_undermine) in reached {
            self.reground_piece(slot, may_undermine);
        }
        self.quench(terrain.bounds);
        self.settle();
        Ok(())
    }

    /// The pieces whose footing or whose wait a box concerns, earliest placed first, and whether it may
    /// undermine each.
    fn pieces_reached(&self, terrain: &TerrainBox, arrival: Arrival) -> Vec<(Slot, bool)> {
        let mut reached = Vec::new();
        for pos in terrain.bounds.chunks() {
            let Some(chunk) = self.grid.chunk(pos).filter(|chunk| chunk.has_cells()) else { continue };
            for tile in terrain.bounds.clipped(pos).tiles() {
                let (old, cells) = (chunk.terrain(tile.column()), chunk.cells(tile.column()));
                if old.is_empty() {
                    reached.extend(cells.iter().map(|span| (span.slot(), false)));
                    continue;
                }
                for run in terrain.column(tile) {
                    reached.extend(span::within(cells, run.first(), run.last() + 1).map(|span| {
                        let (low, high) = (run.first().max(span.first() - 1), run.last().min(span.last()));
                        (
                            span.slot(),
                            arrival == Arrival::Edit || runs::within(old, low, high).next().is_some(),
                        )
                    }));
                }
            }
        }
        reached.order_by_key(|&(slot, may_undermine)| (self.records.get(slot).serial, !may_undermine));
        reached.dedup_by_key(|&mut (slot, _)| slot);
        reached
    }

    fn reground_piece(&mut self, slot: Slot, may_undermine: bool) {
        if self.stated {
            return;
        }
        let record = *self.records.get(slot);
        let (support, shape) = (self.support(), self.shapes.of(&record));
        let far_ground = record.is(Flags::FAR_GROUND) && !support.is_loaded(shape, record.origin);
        let keeps = record.is(Flags::GROUNDED) && (far_ground || !may_undermine);
        let grounded = keeps || support.meets_ground(shape, record.origin, |_| true);
        let mut flags = record.flags;
        flags.set(Flags::GROUNDED, grounded);
        flags.set(Flags::FAR_GROUND, far_ground);
        if flags != record.flags {
            self.records.get_mut(slot).flags = flags;
        }
        if grounded != record.is(Flags::GROUNDED) {
            self.journal.tell(Event::Changed { piece: record.id });
            if grounded { &mut self.unsettled.stronger } else { &mut self.unsettled.weaker }.push(slot);
            self.doubt_neighbours(slot);
        } else if record.stability == 0 {
            self.unsettled.stronger.push(slot);
        }
    }
}
