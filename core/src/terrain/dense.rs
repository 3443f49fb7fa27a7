//! Terrain from a host that keeps one value a voxel.

use serde::{Deserialize, Serialize};

use super::{Block, BlockRun, Palette, TerrainBox, runs};
use crate::Error;
use crate::space::{Voxel, VoxelBox};

/// The most voxels in a box that is given voxel by voxel.
pub const MAX_DENSE_VOXELS: usize = 1 << 26;

/// The order of a dense array's axes, from the one that changes fastest to the slowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum AxisOrder {
    /// Up, then east, then north: column by column, as in a chunk file.
    #[default]
    Zxy,
    /// Up, then north, then east.
    Zyx,
    /// East, then north, then up: layer by layer.
    Xyz,
    /// East, then up, then north.
    Xzy,
    /// North, then east, then up.
    Yxz,
    /// North, then up, then east.
    Yzx,
}

/// How a host's arrays map to voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DenseLayout {
    /// The voxels that the arrays cover.
    pub bounds: VoxelBox,
    /// The order of their entries.
    pub order: AxisOrder,
    /// The occupancy of a full voxel: 255, or for instance 64 where a block has 64 parts.
    pub full: u8,
}

impl DenseLayout {
    /// Arrays that cover `bounds` in `order`, with occupancy up to 255.
    pub const fn new(bounds: VoxelBox, order: AxisOrder) -> Self {
        Self { bounds, order, full: 255 }
    }

    /// This layout with another occupancy for a full voxel.
    #[must_use]
    pub const fn with_full(mut self, full: u8) -> Self {
        self.full = full;
        self
    }
}

impl TerrainBox {
    /// Asks `block_at` for every voxel of a box. Fails past the world's limits or [`MAX_DENSE_VOXELS`].
    pub fn from_fn(bounds: VoxelBox, mut block_at: impl FnMut(Voxel) -> Block) -> Result<Self, Error> {
        Self::by_voxel(bounds, |voxel| Ok(block_at(voxel)))
    }

    /// Reads a host's arrays of block ids and, if it has them, occupancies. Without those every block is full.
    ///
    /// Fails if an array's length is not the box's volume, or an occupancy is above the layout's `full`.
    pub fn from_dense<Id: Copy + Into<u32>>(
        layout: DenseLayout,
        blocks: &[Id],
        occupancy: Option<&[u8]>,
        palette: &Palette,
    ) -> Result<Self, Error> {
        let bounds = layout.bounds.checked()?;
        let [x, y, z] = dense_size(bounds)?;
        for (what, len) in [("block ids", Some(blocks.len())), ("occupancies", occupancy.map(<[u8]>::len))] {
            if let Some(len) = len.filter(|&len| len != x * y * z) {
                return Err(Error::invalid(format_args!(
                    "a box of {x} × {y} × {z} voxels needs {} {what}, but {len} were given",
                    x * y * z
                )));
            }
        }
        let full = u32::from(layout.full);
        if full == 0 {
            return Err(Error::invalid("the occupancy of a full voxel must be from 1 to 255"));
        }
        let strides = match layout.order {
            AxisOrder::Zxy => [z, z * x, 1],
            AxisOrder::Zyx => [z * y, z, 1],
            AxisOrder::Xyz => [1, x, x * y],
            AxisOrder::Xzy => [1, x * z, x],
            AxisOrder::Yxz => [y, 1, y * x],
            AxisOrder::Yzx => [y * z, 1, y],
        };
        Self::by_voxel(bounds, |voxel| {
            let index = (voxel.x - bounds.min.x) as usize * strides[0]
                + (voxel.y - bounds.min.y) as usize * strides[1]
                + (voxel.z - bounds.min.z) as usize * strides[2];
            let parts = occupancy.map_or(full, |parts| parts[index].into());
            if parts > full {
                return Err(Error::invalid(format_args!(
                    "occupancy {parts} at index {index} is above {full}"
                )));
            }
            let fill = if parts == full { 255 } else { ((parts * 510 + full) / (2 * full)) as u8 };
            Ok(palette.block(blocks[index].into(), fill))
        })
    }

    fn by_voxel(
        bounds: VoxelBox,
        mut block_at: impl FnMut(Voxel) -> Result<Block, Error>,
    ) -> Result<Self, Error> {
        let bounds = bounds.checked()?;
        dense_size(bounds)?;
        Self::by_column(bounds, |tile, blocks| {
            for z in bounds.min.z..=bounds.max.z {
                runs::push(blocks, 0, BlockRun::new(z, z, block_at(Voxel::new(tile.x, tile.y, z))?));
            }
            Ok(())
        })
    }
}

fn dense_size(VoxelBox { min, max }: VoxelBox) -> Result<[usize; 3], Error> {
    let [x, y, z] = [max.x - min.x, max.y - min.y, max.z - min.z].map(|span| span as u64 + 1);
    if x * y * z > MAX_DENSE_VOXELS as u64 {
        return Err(Error::limit(format_args!(
            "a box of {x} × {y} × {z} voxels is past the limit of {MAX_DENSE_VOXELS} voxels"
        )));
    }
    Ok([x as usize, y as usize, z as usize])
}
