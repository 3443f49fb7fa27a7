//! A box of terrain on its way into or out of a world.

use alloc::vec;
use alloc::vec::Vec;

use super::runs::{self, Run};
use super::{Block, Coverage, Matter};
use crate::Error;
use crate::space::{HEIGHT_UNITS, Tile, Voxel, VoxelBox};

/// The most columns in one box: 2,048 m square. Larger land comes in several boxes.
pub const MAX_BOX_COLUMNS: usize = 1 << 22;
/// The most runs in one box. A part-filled voxel is a run of its own; real ground has 2 to 4 a column.
pub const MAX_BOX_RUNS: usize = 1 << 24;

/// The z that flat ground is solid from, unless the ground itself is lower.
const FLAT_BOTTOM: i32 = -256;

/// A box of terrain, already in the world's own form. Making one needs no world, so any thread can do it.
///
/// ```
/// use wallwalk_core::{Tile, Voxel, terrain::TerrainBox};
/// let ground = TerrainBox::flat(Tile::new(0, 0), Tile::new(15, 15), 2 * 255 + 100)?;
/// assert_eq!(ground.block(Voxel::new(3, 3, 2)).fill(), 100);
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TerrainBox {
    pub(crate) bounds: VoxelBox,
    /// Where each column's runs start, row by row, and then their end.
    pub(crate) starts: Vec<u32>,
    pub(crate) runs: Vec<Run>,
    pub(crate) source: Source,
}

/// What a box was made from, which gives each of its columns its [`Coverage`].
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Voxels,
    /// A height map whose surface lies within the box.
    HeightMap,
    Chunk,
    /// Each column's, row by row.
    Stated(Vec<Coverage>),
}

/// Boxes are equal if their voxels are.
impl PartialEq for TerrainBox {
    fn eq(&self, other: &Self) -> bool {
        (self.bounds, &self.starts, &self.runs) == (other.bounds, &other.starts, &other.runs)
    }
}

impl Eq for TerrainBox {}

impl TerrainBox {
    /// Has `fill` append each column's runs, given where that column starts.
    pub(crate) fn by_column(
        bounds: VoxelBox,
        mut fill: impl FnMut(Tile, &mut Vec<Run>, usize) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let bounds = bounds.checked()?;
        let mut starts = Vec::with_capacity(column_count(bounds)? + 1);
        let mut runs = Vec::new();
        for tile in bounds.tiles() {
            let start = runs.len();
            starts.push(start as u32);
            fill(tile, &mut runs, start)?;
            check_runs(runs.len() as u64)?;
        }
        starts.push(runs.len() as u32);
        Ok(Self { bounds, starts, runs, source: Source::Voxels })
    }

    /// A box over the columns of an area that is just as high as their runs, which may have gaps.
    pub(crate) fn from_columns<Runs: AsRef<[Run]>>(
        area: VoxelBox,
        mut runs_of: impl FnMut(Tile) -> Runs,
    ) -> Result<Self, Error> {
        let mut terrain = Self::by_column(area, |tile, runs, _| {
            runs.extend_from_slice(runs_of(tile).as_ref());
            Ok(())
        })?;
        terrain.bounds.min.z = terrain.runs.iter().map(|run| run.first()).min().unwrap_or(0);
        terrain.bounds.max.z = terrain.runs.iter().map(|run| run.last()).max().unwrap_or(0);
        Ok(terrain)
    }

    /// This box, with the coverage of another over the same columns.
    pub(crate) fn covered_as(self, other: &Self) -> Self {
        Self {
            source: Source::Stated(other.bounds.tiles().map(|tile| other.coverage(tile)).collect()),
            ..self
        }
    }

    /// A box in which every voxel holds the same block. Fails past the world's or a box's limits.
    pub fn filled(bounds: VoxelBox, block: Block) -> Result<Self, Error> {
        let bounds = bounds.checked()?;
        let mut column = vec![];
        runs::push_blocks(&mut column, 0, bounds.min.z, bounds.max.z, block);
        check_runs(column_count(bounds)? as u64 * column.len() as u64)?;
        Self::by_column(bounds, |_, runs, _| {
            runs.extend_from_slice(&column);
            Ok(())
        })
    }

    /// Level ground between two corner tiles, solid from z = −256 up to a height in units.
    /// Ground lower than that is 256 m deep. Fails past the world's or a box's limits.
    pub fn flat(from: Tile, to: Tile, height: i32) -> Result<Self, Error> {
        let top = height.saturating_sub(1).div_euclid(HEIGHT_UNITS);
        let bottom =
            if top < FLAT_BOTTOM { (top + FLAT_BOTTOM).max(-crate::space::MAX_HEIGHT) } else { FLAT_BOTTOM };
        let bounds = VoxelBox::new(Voxel::new(from.x, from.y, bottom), Voxel::new(to.x, to.y, top));
        Self::from_heights(bounds, None, |_| height)
    }

    /// [`flat`](Self::flat), up to a height in metres.
    pub fn flat_metres(from: Tile, to: Tile, height: f64) -> Result<Self, Error> {
        Self::flat(from, to, crate::space::height_from_metres(height)?)
    }

    /// Ground from a height map in units, with water up to `water_level` wherever the ground is lower.
    /// Fails past the world's or a box's limits.
    pub fn from_heights(
        bounds: VoxelBox,
        water_level: Option<i32>,
        mut height_at: impl FnMut(Tile) -> i32,
    ) -> Result<Self, Error> {
        let bounds = bounds.checked()?;
        let mut holds_surface = true;
        let terrain = Self::by_column(bounds, |tile, runs, start| {
            let height = height_at(tile);
            holds_surface &=
                (bounds.min.z * HEIGHT_UNITS + 1..=(bounds.max.z + 1) * HEIGHT_UNITS).contains(&height);
            let layers = [(Matter::Solid, Some(height)), (Matter::Water, water_level)];
            let mut next = bounds.min.z;
            for (matter, top) in layers {
                let Some(top) = top.map(|top| top.min((bounds.max.z + 1) * HEIGHT_UNITS)) else { continue };
                if top <= next * HEIGHT_UNITS {
                    continue;
                }
                let last = (top - 1).div_euclid(HEIGHT_UNITS);
                if last > next {
                    runs::push_blocks(runs, start, next, last - 1, Block::new(matter, 255));
                }
                runs::push_blocks(
                    runs,
                    start,
                    last,
                    last,
                    Block::new(matter, (top - last * HEIGHT_UNITS) as u8),
                );
                next = last + 1;
            }
            if next <= bounds.max.z {
                runs::push_blocks(runs, start, next, bounds.max.z, Block::AIR);
            }
            Ok(())
        })?;
        Ok(Self { source: if holds_surface { Source::HeightMap } else { Source::Voxels }, ..terrain })
    }

    /// The voxels that the box covers.
    pub fn bounds(&self) -> VoxelBox {
        self.bounds
    }

    /// One voxel; air outside the box.
    pub fn block(&self, voxel: Voxel) -> Block {
        if self.bounds.contains(voxel) {
            runs::block_at(self.column(voxel.tile()), voxel.z)
        } else {
            Block::AIR
        }
    }

    /// The runs of a column of the box.
    #[inline]
    pub(crate) fn column(&self, tile: Tile) -> &[Run] {
        let index = self.index(tile);
        &self.runs[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    #[inline]
    pub(crate) fn coverage(&self, tile: Tile) -> Coverage {
        match &self.source {
            Source::Voxels => Coverage::Boxes,
            Source::HeightMap => Coverage::Whole,
            Source::Chunk => Coverage::of_chunk(self.column(tile)),
            Source::Stated(coverages) => coverages[self.index(tile)],
        }
    }

    #[inline]
    fn index(&self, tile: Tile) -> usize {
        let (min, max) = (self.bounds.min, self.bounds.max);
        ((tile.y - min.y) * (max.x - min.x + 1) + (tile.x - min.x)) as usize
    }
}

fn column_count(bounds: VoxelBox) -> Result<usize, Error> {
    let (across, along) = (bounds.max.x - bounds.min.x + 1, bounds.max.y - bounds.min.y + 1);
    match across as u64 * along as u64 {
        count if count <= MAX_BOX_COLUMNS as u64 => Ok(count as usize),
        _ => Err(Error::limit(format_args!(
            "a terrain box of {across} × {along} columns is past the limit of {MAX_BOX_COLUMNS} columns"
        ))),
    }
}

pub(super) fn check_runs(count: u64) -> Result<(), Error> {
    if count > MAX_BOX_RUNS as u64 {
        return Err(Error::limit(format_args!("the terrain box is past the limit of {MAX_BOX_RUNS} runs")));
    }
    Ok(())
}
