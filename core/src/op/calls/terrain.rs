//! Terrain.

use crate::op::prelude::*;
use crate::terrain::{AxisOrder, ChunkSize, DenseLayout, HeightMap, Matter, Palette};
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

    /// Loads ground from a height map.
    pub struct LoadHeightsOp {
        /// One corner.
        from: Tile,
        /// The opposite corner, inclusive.
        to: Tile,
        /// The top of each column in metres, in rows that run east, from the southernmost on.
        heights: Vec<f64>,
        /// Water stands up to this height, in metres, wherever the ground is lower.
        water: Option<Height>,
        /// The block id of the ground: by default, 2.
        id: Option<BlockId>,
        /// The block id of each column's top voxel, in the order of the heights.
        tops: Option<Vec<BlockId>>,
    }

    /// Encodes a region, with its edits, as the chunks that it reaches into. What they hold outside it is air.
    pub struct EncodeTerrainOp {
        /// One corner: a voxel, or a tile for whole columns.
        from: Corner,
        /// The opposite corner, inclusive.
        to: Corner,
        /// The tiles along a chunk's side: 32 by default.
        size: Option<u32>,
        /// The voxels up a chunk: 256 by default.
        height: Option<u32>,
    }

    /// Applies an encoded patch to a chunk. After `stale` or `unloaded`, load the chunk again.
    pub struct PatchOp {
        at: ChunkAddress,
        /// The revision that it starts from: 0 by default.
        revision: Option<u64>,
        /// The revision that it leads to: by default, the next.
        to_revision: Option<u64>,
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }

    /// Sets a box of voxels to one block. Digging can undermine pieces.
    pub struct TerrainOp {
        /// One corner.
        from: Voxel,
        /// The opposite corner, inclusive: by default, the same.
        to: Option<Voxel>,
        /// Its matter: by default, what the palette makes of the `id`.
        block: Option<Matter>,
        /// How far each is filled from its bottom, from 0 to 1, which is the default.
        fill: Option<f64>,
        /// Its block id: by default, the palette's for that matter.
        id: Option<BlockId>,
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

    /// Says what block ids mean in later loads. Every other id is solid. With no air, water or lava, those are 0, 1 and 3.
    pub struct PaletteOp {
        /// The ids of air.
        air: Option<Vec<BlockId>>,
        /// The ids of water.
        water: Option<Vec<BlockId>>,
        /// The ids of lava.
        lava: Option<Vec<BlockId>>,
        /// The ids of what is solid but seen through, such as glass.
        clear: Option<Vec<BlockId>>,
        /// The ids of what blocks sight but is walked through, such as leaves.
        cover: Option<Vec<BlockId>>,
    }
}

answers! {
    /// A chunk that was patched.
    pub struct Patched {
        /// The chunk's new revision.
        revision: u64,
    }

    /// A region as chunks.
    pub struct Encoded {
        /// The chunks.
        chunks: Vec<EncodedChunk>,
    }

    /// A chunk, as `load_chunk` takes it.
    struct EncodedChunk {
        at: ChunkAddress,
        /// The chunk.
        bytes: Bytes,
    }

    /// A voxel of terrain.
    #[serde(untagged)]
    pub enum Filling {
        Known {
            block: Matter,
            /// How full it is, from 0 to 1.
            fill: f64,
            /// The game's block id for it.
            id: BlockId,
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

/// A block that was given no id, under the palette's for its matter if there is one.
fn named(palette: &Palette, block: Block) -> Block {
    palette.readable(block).unwrap_or(block)
}

impl Operation for LoadHeightsOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let (VoxelBox { min, max }, palette) =
            (VoxelBox::of_columns(self.from, self.to).checked()?, cx.world().palette());
        let (across, along) = ((max.x - min.x + 1) as u64, (max.y - min.y + 1) as u64);
        for (what, count) in
            [("heights", Some(self.heights.len())), ("tops", self.tops.as_ref().map(Vec::len))]
        {
            if let Some(count) = count.filter(|&count| count as u64 != across * along) {
                return Err(Error::invalid(format_args!(
                    "{across} × {along} columns need {} {what}, but {count} were given",
                    across * along
                )));
            }
        }
        let heights =
            self.heights.iter().map(|&metres| Height(metres).units()).collect::<Result<Vec<_>, _>>()?;
        let ground = self.id.map_or(named(palette, Block::SOLID), |id| palette.block(id.0, u8::MAX));
        let water_level = self.water.map(Height::units).transpose()?;
        let map = HeightMap { ground, water_level, water: named(palette, Block::WATER) };
        let terrain = map.between(self.from, self.to, |tile| {
            let index = (tile.y - min.y) as usize * across as usize + (tile.x - min.x) as usize;
            (heights[index], self.tops.as_ref().map_or(ground, |tops| palette.block(tops[index].0, u8::MAX)))
        })?;
        cx.zone.or_error()?.world_mut().load(&terrain).map(|()| Done {})
    }
}

impl Operation for EncodeTerrainOp {
    type Answer = Encoded;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Encoded, Error> {
        let (world, usual) = (cx.world(), ChunkSize::default());
        let area = match Corner::region(&self.from, &self.to)? {
            Region::Columns(from, to) => world.terrain_bounds(from, to)?,
            Region::Voxels(area) => area,
        };
        let size =
            ChunkSize { side: self.size.unwrap_or(usual.side), height: self.height.unwrap_or(usual.height) };
        let chunks = world.encode_region(area, size)?.into_iter();
        Ok(Encoded { chunks: chunks.map(|(at, bytes)| EncodedChunk { at, bytes: Bytes(bytes) }).collect() })
    }
}

impl Operation for PatchOp {
    type Answer = Patched;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Patched, Error> {
        let world = cx.zone.or_denied()?.world_mut();
        let (bytes, from) = (self.data.bytes()?, self.revision.unwrap_or(0));
        let revision = match self.to_revision {
            Some(to) => world.patch_chunk_to(self.at, bytes, from, to).map(|()| to)?,
            None => world.patch_chunk(self.at, bytes, from)?,
        };
        Ok(Patched { revision })
    }
}

impl Operation for TerrainOp {
    type Answer = Done;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let (fill, palette) = (Block::fill_from_fraction(self.fill.unwrap_or(1.0))?, cx.world().palette());
        let block = match (self.block, self.id) {
            (Some(matter), Some(BlockId(id))) => {
                Block::of(id, matter, if matter == Matter::Air { 0 } else { fill })
            }
            (Some(matter), None) => named(palette, Block::new(matter, fill)),
            (None, Some(BlockId(id))) => palette.block(id, fill),
            (None, None) => return Err(Error::invalid("terrain: missing field `block` or `id`")),
        };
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
        Ok(Filling::Known {
            block: block.matter(),
            fill: Height::from_units(block.fill().into()).0,
            id: BlockId(block.id()),
        })
    }
}

impl Operation for PaletteOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let is_usual = [&self.air, &self.water, &self.lava].iter().all(|ids| ids.is_none());
        let (mut palette, mut given) =
            (if is_usual { Palette::default() } else { Palette::solid() }, Palette::solid());
        let matters = [Matter::Air, Matter::Water, Matter::Lava, Matter::Clear, Matter::Cover];
        for (ids, matter) in
            [&self.air, &self.water, &self.lava, &self.clear, &self.cover].into_iter().zip(matters)
        {
            for &BlockId(id) in ids.as_deref().unwrap_or_default() {
                if ![Matter::Solid, matter].contains(&given.matter(id)) {
                    return Err(Error::invalid(format_args!("the block id {id} is given two meanings")));
                }
                (palette, given) = (palette.with(id, matter), given.with(id, matter));
            }
        }
        cx.zone.or_error()?.world_mut().set_palette(palette);
        Ok(Done {})
    }
}
