//! Writing a world's terrain as chunks.

use alloc::vec::Vec;

use super::World;
use super::terrain::known_blocks;
use crate::space::{Tile, Voxel, VoxelBox};
use crate::terrain::{Block, BlockRun, ChunkAddress, ChunkSize, MAX_BOX_COLUMNS, Matter, TerrainBox, runs};
use crate::{Error, Refusal};

/// The most bytes in the chunks of one region.
pub const MAX_REGION_BYTES: usize = 1 << 28;
/// The most columns in the chunks of one region, counted anew for each chunk of a stack.
pub const MAX_REGION_COLUMNS: usize = 8 * MAX_BOX_COLUMNS;

impl World {
    /// A square box of terrain as one chunk, which this world's palette reads back as it is.
    ///
    /// Refused as `unloaded` if one of its voxels is not known. Fails as [`TerrainBox::encode`] does, and for a
    /// matter that the palette has no id for.
    pub fn encode_terrain(&self, area: VoxelBox) -> Result<Vec<u8>, Error> {
        let area = area.checked()?;
        self.encode_part(area, area)
    }

    /// Any box of terrain as the chunks that it reaches into. What they hold outside it is air.
    ///
    /// Fails as [`encode_terrain`](Self::encode_terrain) does, and past [`MAX_REGION_COLUMNS`] or
    /// [`MAX_REGION_BYTES`].
    pub fn encode_region(
        &self,
        area: VoxelBox,
        size: ChunkSize,
    ) -> Result<Vec<(ChunkAddress, Vec<u8>)>, Error> {
        let (chunks, area) = (size.covering(area)?, area.checked()?);
        let too_large =
            |limit| Error::limit(format_args!("the region is past the limit of {limit}: encode it in parts"));
        // A chunk of few columns still takes its address and its header.
        if chunks.clone().nth(MAX_REGION_COLUMNS / size.side.pow(2).max(64) as usize).is_some() {
            return Err(too_large(alloc::format!("{MAX_REGION_COLUMNS} columns in its chunks")));
        }
        let mut total = 0;
        let encode = |chunk: Result<(ChunkAddress, VoxelBox), Error>| {
            let (address, bounds) = chunk?;
            let bytes = self.encode_part(bounds, area)?;
            total += bytes.len();
            if total > MAX_REGION_BYTES {
                return Err(too_large(alloc::format!("{} MiB", MAX_REGION_BYTES >> 20)));
            }
            Ok((address, bytes))
        };
        chunks.map(encode).collect()
    }

    /// The box that holds all the terrain between two corner tiles, and a voxel of air over it.
    ///
    /// Refused as `unloaded` if the top of one of the columns is not known. Fails past the world's limits.
    pub fn terrain_bounds(&self, from: Tile, to: Tile) -> Result<VoxelBox, Error> {
        let (area, mut cursor) = (VoxelBox::of_columns(from, to).checked()?, self.grid.cursor());
        let (mut low, mut high) = (area.max.z, area.min.z);
        for column in area.tiles().map(|tile| cursor.column(tile)) {
            let lowest =
                column.runs.first().filter(|_| column.knows_its_top()).ok_or(Refusal::Unloaded)?.first();
            let top = column.blocks().into_iter().rfind(|run| run.block != Block::AIR);
            let top = top.map_or(lowest, |run| runs::Interval::ends(run).1 + 1);
            (low, high) = (low.min(lowest), high.max(top.min(area.max.z)));
        }
        Ok(VoxelBox::new(Voxel { z: low, ..area.min }, Voxel { z: high, ..area.max }))
    }

    /// The chunk that covers `bounds`, with air outside `area`.
    fn encode_part(&self, bounds: VoxelBox, area: VoxelBox) -> Result<Vec<u8>, Error> {
        let (low, high, mut cursor) =
            (bounds.min.z.max(area.min.z), bounds.max.z.min(area.max.z), self.grid.cursor());
        let mut known = Vec::new();
        let terrain = TerrainBox::by_column(bounds, |tile, out| {
            known.clear();
            if area.contains(Voxel::new(tile.x, tile.y, low)) {
                known_blocks(cursor.column(tile), low, high, &mut known)?;
            }
            for run in runs::over(&[BlockRun::new(bounds.min.z, bounds.max.z, Block::AIR)], &known) {
                let block = self.palette.readable(run.block).ok_or_else(|| no_id_for(run.block.matter()))?;
                runs::push(out, 0, run.of(block));
            }
            Ok(())
        });
        terrain?.encode()
    }
}

fn no_id_for(matter: Matter) -> Error {
    Error::invalid(format_args!("the palette has no block id for `{}`", matter.name()))
}
