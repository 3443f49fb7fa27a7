//! Ground from a height for each column.

use super::{Block, BlockRun, Source, TerrainBox, runs};
use crate::Error;
use crate::space::{HEIGHT_UNITS, MAX_HEIGHT, Tile, Voxel, VoxelBox, height_from_metres};

/// The z that ground is solid from, unless the ground itself is lower.
const BOTTOM: i32 = -256;

/// What the ground of a height map is made of.
///
/// ```
/// use wallwalk_core::terrain::HeightMap;
/// use wallwalk_core::{Block, Tile, Voxel};
/// let (rock, grass) = (Block::SOLID.with_id(7), Block::SOLID.with_id(14));
/// let hill = HeightMap::new(rock).between(Tile::new(0, 0), Tile::new(9, 9), |tile| (tile.x * 255, grass))?;
/// assert_eq!([3, 4].map(|z| hill.block(Voxel::new(5, 0, z)).id()), [7, 14]);
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeightMap {
    /// What lies under each column's top voxel.
    pub ground: Block,
    /// The height, in units, up to which `water` stands wherever the ground is lower.
    pub water_level: Option<i32>,
    /// [`Block::WATER`] by default.
    pub water: Block,
}

impl HeightMap {
    /// Dry ground of this block.
    pub const fn new(ground: Block) -> Self {
        Self { ground, water_level: None, water: Block::WATER }
    }

    /// The whole columns between two corner tiles, given each one's height in units and its top block.
    ///
    /// They are solid from z = −256, or from 256 m under the lowest. Fails past the world's or a box's limits.
    pub fn between(
        &self,
        from: Tile,
        to: Tile,
        top_at: impl Fn(Tile) -> (i32, Block),
    ) -> Result<TerrainBox, Error> {
        let area = VoxelBox::of_columns(from, to).checked()?;
        super::boxes::column_count(area)?;
        let heights = area.tiles().map(|tile| top_at(tile).0);
        let (least, most) =
            heights.fold((i32::MAX, i32::MIN), |(least, most), it| (it.min(least), it.max(most)));
        let [lowest, highest] = [least, most.max(self.water_level.unwrap_or(most))].map(top_voxel);
        let bottom = if lowest < BOTTOM { (lowest + BOTTOM).max(-MAX_HEIGHT).min(lowest) } else { BOTTOM };
        let corner = |corner: Voxel, z| Voxel { z, ..corner };
        self.within(VoxelBox::new(corner(area.min, bottom), corner(area.max, highest)), |tile| {
            Some(top_at(tile))
        })
    }

    /// The part of those columns that lies in a box, where one with no top is all air. Fails past the world's or a box's limits.
    pub fn within(
        &self,
        bounds: VoxelBox,
        mut top_at: impl FnMut(Tile) -> Option<(i32, Block)>,
    ) -> Result<TerrainBox, Error> {
        let bounds @ VoxelBox { min, max } = bounds.checked()?;
        let mut holds_surface = true;
        let terrain = TerrainBox::by_column(bounds, |tile, blocks| {
            let Some((height, top)) = top_at(tile) else {
                blocks.push(BlockRun::new(min.z, max.z, Block::AIR));
                return Ok(());
            };
            holds_surface &= (min.z..=max.z).contains(&top_voxel(height));
            let mut next = min.z;
            let mut fill_up_to = |last: i32, block: Block, fill: u8| {
                if next <= last.min(max.z) {
                    let block = Block::of(block.id(), block.matter(), fill);
                    runs::push(blocks, 0, BlockRun::new(next, last.min(max.z), block));
                    next = last + 1;
                }
            };
            let water = self.water_level.map(|level| (level, self.water, self.water));
            for (height, under, top) in [(height, self.ground, top)].into_iter().chain(water) {
                let last = top_voxel(height);
                fill_up_to(last - 1, under, u8::MAX);
                fill_up_to(last, top, (height.saturating_sub(1).rem_euclid(HEIGHT_UNITS) + 1) as u8);
            }
            fill_up_to(max.z, Block::AIR, 0);
            Ok(())
        })?;
        Ok(TerrainBox { source: if holds_surface { Source::HeightMap } else { Source::Voxels }, ..terrain })
    }
}

/// The z of the highest voxel that reaches up to a height.
fn top_voxel(height: i32) -> i32 {
    height.saturating_sub(1).div_euclid(HEIGHT_UNITS)
}

impl TerrainBox {
    /// Level ground between two corner tiles, solid from z = −256 up to a height in units.
    /// Ground lower than that is 256 m deep. Fails past the world's or a box's limits.
    pub fn flat(from: Tile, to: Tile, height: i32) -> Result<Self, Error> {
        HeightMap::new(Block::SOLID).between(from, to, |_| (height, Block::SOLID))
    }

    /// [`flat`](Self::flat), up to a height in metres.
    pub fn flat_metres(from: Tile, to: Tile, height: f64) -> Result<Self, Error> {
        Self::flat(from, to, height_from_metres(height)?)
    }

    /// Ground from a height map in units, with water up to `water_level` wherever the ground is lower. A
    /// [`HeightMap`] also takes block ids. Fails past the world's or a box's limits.
    pub fn from_heights(
        bounds: VoxelBox,
        water_level: Option<i32>,
        mut height_at: impl FnMut(Tile) -> i32,
    ) -> Result<Self, Error> {
        HeightMap { water_level, ..HeightMap::new(Block::SOLID) }
            .within(bounds, |tile| Some((height_at(tile), Block::SOLID)))
    }
}
