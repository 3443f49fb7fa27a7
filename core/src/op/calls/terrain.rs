//! Terrain.

use crate::op::prelude::*;
use crate::terrain::{AxisOrder, DenseLayout, Matter, Palette};
use crate::{Block, ChunkAddress, TerrainBox};

arguments! {
    /// Loads level ground.
    pub struct FlatOp {
        /// It is solid up to this height, in metres.
        pub(in crate::op) height: Height,
        /// One corner: by default, -32 on both axes.
        pub(in crate::op) from: Option<Tile>,
        /// The opposite corner, inclusive: by default, 31 on both axes.
        pub(in crate::op) to: Option<Tile>,
    }

    /// Loads an encoded chunk, which may be wrapped in zlib.
    pub struct LoadChunkOp {
        at: ChunkAddress,
        /// The game's count of its changes, which a later patch must name: 0 by default.
        revision: Option<u64>,
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }

    /// Loads a box of any size, given voxel by voxel.
    pub struct LoadBoxOp {
        /// One corner.
        from: Voxel,
        /// The opposite corner, inclusive.
        to: Voxel,
        /// One block id a voxel. The palette says what each means.
        blocks: Vec<BlockId>,
        /// One fill a voxel, from 0 to `full`. Without it every block is full.
        occupancy: Option<Vec<Occupancy>>,
        order: Option<AxisOrder>,
        /// The occupancy of a full voxel: 255 by default.
        full: Option<u8>,
    }

    /// Applies an encoded patch to a chunk. After `stale` or `unloaded`, load the chunk again.
    pub struct PatchOp {
        at: ChunkAddress,
        /// The revision that it starts from: 0 by default.
        revision: Option<u64>,
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }

    /// Sets a box of voxels to one block. Digging can undermine pieces.
    pub struct TerrainOp {
        /// One corner.
        from: Voxel,
        /// The opposite corner, inclusive: by default, the same.
        to: Option<Voxel>,
        block: Matter,
        /// How far each is filled from its bottom, from 0 to 1, which is the default.
        fill: Option<f64>,
    }

    /// Unloads columns. Their pieces stay, and nothing falls.
    pub struct UnloadOp {
        /// One corner.
        from: Tile,
        /// The opposite corner, inclusive.
        to: Tile,
    }

    /// Reads a voxel of terrain.
    pub struct BlockOp { at: Voxel }

    /// Says what block ids mean in later loads. Every other id is solid. At first 0 is air, 1 water and 3 lava.
    pub struct PaletteOp {
        /// The ids of air.
        air: Option<Vec<BlockId>>,
        /// The ids of water.
        water: Option<Vec<BlockId>>,
        /// The ids of lava.
        lava: Option<Vec<BlockId>>,
    }
}

answers! {
    /// A chunk that was patched.
    pub struct Patched {
        /// The chunk's new revision.
        revision: u64,
    }

    /// A voxel of terrain.
    #[serde(untagged)]
    pub enum Filling {
        Known {
            block: Matter,
            /// How full it is, from 0 to 1.
            fill: f64,
        },
        Unknown { block: () },
    }
}

impl Operation for FlatOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let (from, to) = (self.from.unwrap_or(Tile::new(-32, -32)), self.to.unwrap_or(Tile::new(31, 31)));
        let world = cx.zone.or_error()?.world_mut();
        world.load(&TerrainBox::flat(from, to, self.height.units()?)?).map(|_| Done {})
    }
}

impl Operation for LoadChunkOp {
    type Answer = Done;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let world = cx.zone.or_error()?.world_mut();
        world.load_chunk(self.at, self.data.bytes()?, self.revision.unwrap_or(0)).map(|_| Done {})
    }
}

impl Operation for LoadBoxOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let layout = DenseLayout::new(VoxelBox::new(self.from, self.to), self.order.unwrap_or_default())
            .with_full(self.full.unwrap_or(255));
        let blocks: Vec<_> = self.blocks.iter().map(|id| id.0).collect();
        let fills: Option<Vec<_>> =
            self.occupancy.as_ref().map(|all| all.iter().map(|fill| fill.0).collect());
        let terrain = TerrainBox::from_dense(layout, &blocks, fills.as_deref(), cx.world().palette())?;
        cx.zone.or_error()?.world_mut().load(&terrain).map(|_| Done {})
    }
}

impl Operation for PatchOp {
    type Answer = Patched;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Patched, Error> {
        let world = cx.zone.or_denied()?.world_mut();
        Ok(Patched { revision: world.patch_chunk(self.at, self.data.bytes()?, self.revision.unwrap_or(0))? })
    }
}

impl Operation for TerrainOp {
    type Answer = Done;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let block = Block::from_fraction(self.block, self.fill.unwrap_or(1.0))?;
        let area = VoxelBox::new(self.from, self.to.unwrap_or(self.from));
        cx.zone.or_denied()?.world_mut().edit_terrain(area, block).map(|_| Done {})
    }
}

impl Operation for UnloadOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        cx.zone.or_error()?.world_mut().unload(self.from, self.to).map(|_| Done {})
    }
}

impl Operation for BlockOp {
    type Answer = Filling;
    finding!(Filling::Unknown { block: () });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Filling, Error> {
        let block = cx.world().block(self.at.checked()?).ok_or(Refusal::Unloaded)?;
        Ok(Filling::Known { block: block.matter(), fill: Height::from_units(block.fill().into()).0 })
    }
}

impl Operation for PaletteOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let mut palette = Palette::solid();
        for (ids, matter) in
            [(&self.air, Matter::Air), (&self.water, Matter::Water), (&self.lava, Matter::Lava)]
        {
            for &BlockId(id) in ids.as_deref().unwrap_or_default() {
                if ![Matter::Solid, matter].contains(&palette.matter(id)) {
                    return Err(Error::invalid(format_args!("the block id {id} is given two meanings")));
                }
                palette = palette.with(id, matter);
            }
        }
        cx.zone.or_error()?.world_mut().set_palette(palette);
        Ok(Done {})
    }
}
