//! Loading, editing and unloading terrain.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::sections::Section;
use super::{Event, World};
use crate::space::{ChunkPos, Tile, Voxel, VoxelBox};
use crate::terrain::{
    ABOVE_ALL, BELOW_ALL, Block, BlockRun, ChunkAddress, Column, Palette, TerrainBox, runs,
};
use crate::{Error, Refusal};

/// How a box of terrain comes in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    /// It undermines only where it replaces voxels that were handed over before.
    Load,
    /// A load of a chunk at a revision that already has the edits made in it.
    Revised,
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

    /// Hands over a box of terrain, replacing what was there.
    ///
    /// Fails past [`MAX_TERRAIN_BYTES`](crate::MAX_TERRAIN_BYTES) and [`MAX_CHUNKS`](crate::MAX_CHUNKS).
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
        let next = revision.wrapping_add(1);
        self.patch(address, bytes, revision, next).map(|()| next)
    }

    /// [`patch_chunk`](Self::patch_chunk) for a patch that leads `to` a later revision, as one does that merges
    /// several edits. Also fails if that is not later.
    pub fn patch_chunk_to(
        &mut self,
        address: ChunkAddress,
        bytes: &[u8],
        revision: u64,
        to: u64,
    ) -> Result<(), Error> {
        if to <= revision {
            return Err(Error::invalid(format_args!("a patch from revision {revision} cannot lead to {to}")));
        }
        self.patch(address, bytes, revision, to)
    }

    fn patch(&mut self, address: ChunkAddress, bytes: &[u8], revision: u64, to: u64) -> Result<(), Error> {
        let section = self.sections.get(address).ok_or(Refusal::Unloaded)?;
        if section.revision != revision {
            return Err(Refusal::Stale.into());
        }
        if let Some(patch) = TerrainBox::decode_patch(section.bounds, bytes, &self.palette)? {
            self.write(&patch, Arrival::Edit, None)?;
        }
        self.sections.set(address, Section { revision: to, ..section });
        Ok(())
    }

    /// The revision of a chunk that [`load_chunk`](Self::load_chunk) loaded. Each edit in it adds one.
    pub fn chunk_revision(&self, address: ChunkAddress) -> Option<u64> {
        self.sections.get(address).map(|section| section.revision)
    }

    /// Sets every voxel of a box to one block: digging, filling, pouring.
    ///
    /// Refused whole as `unloaded` if one of its voxels is not known. Fails past the world's or a box's limits.
    pub fn edit_terrain(&mut self, area: VoxelBox, block: Block) -> Result<(), Error> {
        let (area, mut cursor) = (area.checked()?, self.grid.cursor());
        self.check_owned(area)?;
        if area.tiles().any(|tile| !cursor.column(tile).knows(area.min.z, area.max.z)) {
            return Err(Refusal::Unloaded.into());
        }
        self.write(&TerrainBox::filled(area, block)?, Arrival::Edit, None)
    }

    /// Drops the terrain of the columns between two corner tiles. Their pieces stay, and none loses its ground.
    ///
    /// Fails past the world's limits.
    pub fn unload(&mut self, from: Tile, to: Tile) -> Result<(), Error> {
        let area = VoxelBox::of_columns(from, to).checked()?;
        self.note_ground_leaving(area);
        for pos in self.grid.positions_in(area) {
            self.unload_edits(pos, area);
            self.grid.unload(pos, area);
        }
        self.sections.forget(area, self.settings.keep_edits);
        self.journal.changed(area);
        self.journal.tell(Event::Unloaded { area });
        Ok(())
    }

    /// [`unload`](Self::unload) for one chunk's columns.
    pub fn unload_chunk(&mut self, chunk: ChunkPos) -> Result<(), Error> {
        self.unload(chunk.corner().checked()?, chunk.columns().max.tile())
    }

    /// Whether a box covering this column has been handed over.
    #[inline]
    pub fn is_loaded(&self, tile: Tile) -> bool {
        self.grid.is_loaded(tile)
    }

    /// One voxel of terrain; `None` if it is not known.
    pub fn block(&self, voxel: Voxel) -> Option<Block> {
        let column = self.grid.column(voxel.tile());
        let z = voxel.z.clamp(BELOW_ALL, ABOVE_ALL);
        column.knows(z, z).then(|| column.block(z))
    }

    /// A copy of the terrain in a box, to encode or to load elsewhere.
    ///
    /// Refused as `unloaded` if one of its voxels is not known. Fails past the world's or a box's limits.
    pub fn terrain(&self, area: VoxelBox) -> Result<TerrainBox, Error> {
        let (area, mut cursor) = (area.checked()?, self.grid.cursor());
        TerrainBox::by_column(area, |tile, out| {
            known_blocks(cursor.column(tile), area.min.z, area.max.z, out)
        })
    }

    /// Whether terrain in a box has been edited, replaced or unloaded since the world was in an `earlier` state.
    pub fn is_rewritten_since(&self, earlier: &Self, area: VoxelBox) -> bool {
        let voxels = |world: &Self, tile| {
            runs::only(&world.grid.column(tile).blocks(), [(area.min.z, area.max.z)].into_iter())
        };
        let differs = |tile| {
            voxels(self, tile) != voxels(earlier, tile) || (earlier.is_loaded(tile) && !self.is_loaded(tile))
        };
        let mut changed = area.chunks().filter(|&pos| self.terrain_stamp(pos) != earlier.terrain_stamp(pos));
        changed.any(|pos| area.clipped(pos).tiles().any(differs))
    }

    pub(super) fn write_chunk(
        &mut self,
        terrain: &TerrainBox,
        address: ChunkAddress,
        revision: u64,
        built: Option<&super::prepared::Built>,
    ) -> Result<(), Error> {
        self.sections.admit(terrain.bounds)?;
        let is_revised = !self.edits.is_stored && self.sections.has_edits_at(address, revision);
        self.write(terrain, if is_revised { Arrival::Revised } else { Arrival::Load }, built)?;
        self.sections.loaded(address, terrain.bounds, revision);
        Ok(())
    }

    /// Writes terrain, taking over the chunks of `built` that are still up to date.
    pub(super) fn write(
        &mut self,
        terrain: &TerrainBox,
        arrival: Arrival,
        built: Option<&super::prepared::Built>,
    ) -> Result<(), Error> {
        let (draft, laid) = self.merge_edits(terrain, arrival)?;
        let written = laid.as_ref().unwrap_or(terrain);
        self.grid.check_room_for(written, self.edits.cost_with(&draft))?;
        self.edits.commit(draft);
        self.sections.revise(terrain.bounds);
        self.put_terrain(written, terrain.bounds, arrival, built.filter(|_| laid.is_none()));
        Ok(())
    }

    /// Puts in terrain that there is room for, and sees to what follows. The game has `asked` for this box.
    pub(super) fn put_terrain(
        &mut self,
        terrain: &TerrainBox,
        asked: VoxelBox,
        arrival: Arrival,
        built: Option<&super::prepared::Built>,
    ) {
        let reached = self.pieces_reached(terrain, arrival);
        for pos in terrain.bounds.chunks() {
            match built.and_then(|built| built.still_good(self, pos)) {
                Some(grid) => self.grid.adopt(grid, pos),
                None => self.grid.write_terrain(pos, terrain),
            }
        }
        if arrival == Arrival::Edit {
            self.journal.changed(asked);
        } else {
            // A load also changes what is known of its columns over and under it.
            self.journal.loaded(VoxelBox::of_columns(asked.min.tile(), asked.max.tile()));
        }
        self.journal.tell(Event::TerrainChanged { area: terrain.bounds.union(asked) });
        for (slot, may_undermine) in reached {
            self.reground_piece(slot, may_undermine);
        }
        self.quench(terrain.bounds);
        self.settle();
    }
}

/// Adds a column's voxels `low..=high` on top of `out`. Refused as `unloaded` if one of them is not known.
pub(super) fn known_blocks(
    column: Column<'_>,
    low: i32,
    high: i32,
    out: &mut Vec<BlockRun>,
) -> Result<(), Error> {
    if !column.knows(low, high) {
        return Err(Refusal::Unloaded.into());
    }
    let blocks: Vec<_> = column.blocks_in(low, high).collect();
    runs::over(&[BlockRun::new(low, high, Block::AIR)], &blocks)
        .into_iter()
        .for_each(|run| runs::push(out, 0, run));
    Ok(())
}
