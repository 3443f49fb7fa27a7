//! Operations of terrain.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::data::reads_data;
use super::{Answer, Context, Data, Operation, values};
use crate::space::{height_from_metres, height_to_metres};
use crate::terrain::{AxisOrder, DenseLayout, Matter, Palette};
use crate::{Block, ChunkAddress, Error, Refusal, TerrainBox, Tile, Voxel, VoxelBox};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flat {
    pub(super) height: f64,
    pub(super) from: Option<Tile>,
    pub(super) to: Option<Tile>,
}

impl Operation for Flat {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let (from, to) = (self.from.unwrap_or(Tile::new(-32, -32)), self.to.unwrap_or(Tile::new(31, 31)));
        cx.zone.or_error()?.world_mut().load(&TerrainBox::flat(
            from,
            to,
            height_from_metres(self.height)?,
        )?)?;
        Ok(Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoadChunk {
    at: ChunkAddress,
    revision: Option<u64>,
    #[serde(skip_deserializing, flatten)]
    data: Data,
}

impl Operation for LoadChunk {
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        cx.zone.or_error()?.world_mut().load_chunk(
            self.at,
            self.data.bytes()?,
            self.revision.unwrap_or(0),
        )?;
        Ok(Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoadBox {
    from: Voxel,
    to: Voxel,
    blocks: Vec<u32>,
    occupancy: Option<Vec<u8>>,
    order: Option<AxisOrder>,
    full: Option<u8>,
}

impl Operation for LoadBox {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let layout = DenseLayout::new(VoxelBox::new(self.from, self.to), self.order.unwrap_or_default())
            .with_full(self.full.unwrap_or(255));
        let terrain =
            TerrainBox::from_dense(layout, &self.blocks, self.occupancy.as_deref(), cx.world().palette())?;
        cx.zone.or_error()?.world_mut().load(&terrain)?;
        Ok(Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    at: ChunkAddress,
    revision: Option<u64>,
    #[serde(skip_deserializing, flatten)]
    data: Data,
}

impl Operation for Patch {
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(Answer::ok().with(
            "revision",
            cx.zone.or_denied()?.world_mut().patch_chunk(
                self.at,
                self.data.bytes()?,
                self.revision.unwrap_or(0),
            )?,
        ))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    from: Voxel,
    to: Option<Voxel>,
    block: Matter,
    fill: Option<f64>,
}

impl Operation for Edit {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let block = Block::from_fraction(self.block, self.fill.unwrap_or(1.0))?;
        cx.zone
            .or_denied()?
            .world_mut()
            .edit_terrain(VoxelBox::new(self.from, self.to.unwrap_or(self.from)), block)?;
        Ok(Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unload {
    from: Tile,
    to: Tile,
}

impl Operation for Unload {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        cx.zone.or_error()?.world_mut().unload(self.from, self.to)?;
        Ok(Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadBlock {
    at: Voxel,
}

impl Operation for ReadBlock {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let block = cx.world().block(self.at.checked()?).ok_or(Refusal::Unloaded)?;
        Ok(Answer::new()
            .with("block", values::word(block.matter()))
            .with("fill", height_to_metres(block.fill().into())))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("block", ())
    }
}

/// The ids of each matter. Every other id is solid.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetPalette {
    air: Option<Vec<u32>>,
    water: Option<Vec<u32>>,
    lava: Option<Vec<u32>>,
}

impl Operation for SetPalette {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let mut palette = Palette::solid();
        for (ids, matter) in
            [(&self.air, Matter::Air), (&self.water, Matter::Water), (&self.lava, Matter::Lava)]
        {
            for &id in ids.as_deref().unwrap_or_default() {
                if ![Matter::Solid, matter].contains(&palette.matter(id)) {
                    return Err(Error::invalid(format_args!("the block id {id} is given two meanings")));
                }
                palette = palette.with(id, matter);
            }
        }
        cx.zone.or_error()?.world_mut().set_palette(palette);
        Ok(Answer::ok())
    }
}
