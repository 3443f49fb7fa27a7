//! A box of terrain on its way into or out of a world.

use alloc::vec;
use alloc::vec::Vec;

use super::runs::{self, Run};
use super::strata::Lists;
use super::{Block, BlockRun, Column, Coverage, Coverages, Strata, split};
use crate::Error;
use crate::space::{ChunkPos, Tile, Voxel, VoxelBox};

/// The most columns in one box: 2,048 m square. Larger land comes in several boxes.
pub const MAX_BOX_COLUMNS: usize = 1 << 22;
/// The most runs in one box. A part-filled voxel is a run of its own; real ground has 2 to 4 a column.
/// Runs of one block id are counted apart, against the same limit.
pub const MAX_BOX_RUNS: usize = 1 << 24;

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
    pub(super) lists: Lists,
    /// The number of each column's strata, or nothing if none has any.
    pub(super) numbers: Vec<u32>,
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
            && self.bounds.tiles().all(|tile| self.column(tile).strata == other.column(tile).strata)
    }
}

impl Eq for TerrainBox {}

impl TerrainBox {
    /// Has `fill` give each column's blocks, rising and merged.
    pub(crate) fn by_column(
        bounds: VoxelBox,
        mut fill: impl FnMut(Tile, &mut Vec<BlockRun>) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let bounds = bounds.checked()?;
        let mut terrain = Self::empty(bounds, column_count(bounds)?);
        let (mut blocks, mut strata, mut all_strata) = (Vec::new(), Vec::new(), 0);
        for tile in bounds.tiles() {
            blocks.clear();
            fill(tile, &mut blocks)?;
            split(&blocks, &mut terrain.runs, &mut strata);
            all_strata += strata.len();
            check_runs(terrain.runs.len().max(all_strata) as u64)?;
            let number = terrain.lists.number(&strata);
            terrain.end_column(number);
        }
        Ok(terrain)
    }

    pub(super) fn empty(bounds: VoxelBox, columns: usize) -> Self {
        let mut starts = Vec::with_capacity(columns + 1);
        starts.push(0);
        Self {
            bounds,
            starts,
            runs: Vec::new(),
            lists: Lists::default(),
            numbers: Vec::new(),
            source: Source::Voxels,
        }
    }

    /// Ends the column whose runs were added last, and whose strata have this number.
    #[inline]
    fn end_column(&mut self, number: u32) {
        if self.lists.last() > 0 {
            if self.numbers.is_empty() {
                self.numbers.reserve_exact(self.starts.capacity() - 1);
                self.numbers.resize(self.starts.len() - 1, 0);
            }
            self.numbers.push(number);
        }
        self.starts.push(self.runs.len() as u32);
    }

    /// A box over the columns of an area that is just as high as their blocks, which may have gaps.
    pub(crate) fn from_columns(
        area: VoxelBox,
        mut blocks_of: impl FnMut(Tile) -> Vec<BlockRun>,
    ) -> Result<Self, Error> {
        let mut terrain = Self::by_column(area, |tile, blocks| {
            *blocks = blocks_of(tile);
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
        Self::by_column(bounds, |_, blocks| {
            blocks.push(BlockRun::new(bounds.min.z, bounds.max.z, block));
            Ok(())
        })
    }

    /// The voxels that the box covers.
    pub fn bounds(&self) -> VoxelBox {
        self.bounds
    }

    /// One voxel; air outside the box.
    pub fn block(&self, voxel: Voxel) -> Block {
        if self.bounds.contains(voxel) { self.column(voxel.tile()).block(voxel.z) } else { Block::AIR }
    }

    /// A column of the box.
    #[inline]
    pub(crate) fn column(&self, tile: Tile) -> Column<'_> {
        let index = self.index(tile);
        let strata = self.numbers.get(index).map_or(&[][..], |&number| self.lists.get(number));
        Column { runs: self.runs_at(index), strata, coverage: self.coverage(tile) }
    }

    #[inline]
    pub(crate) fn coverage(&self, tile: Tile) -> Coverage {
        match &self.source {
            Source::Voxels => Coverage::Boxes,
            Source::HeightMap => Coverage::Whole,
            Source::Chunk => Coverage::of_chunk(self.runs_at(self.index(tile))),
            Source::Stated(coverages) => coverages[self.index(tile)],
        }
    }

    #[inline]
    fn runs_at(&self, index: usize) -> &[Run] {
        &self.runs[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// The coverages of a chunk that the box covers.
    pub(crate) fn coverages_of(&self, chunk: ChunkPos) -> Coverages {
        match self.source {
            Source::Chunk if self.bounds == self.bounds.clipped(chunk) => {
                Coverages::from_fn(|column| Coverage::of_chunk(self.runs_at(column)))
            }
            _ => Coverages::from_fn(|column| self.coverage(chunk.tile(column))),
        }
    }

    /// The strata of a chunk that the box covers.
    pub(crate) fn strata_of(&self, chunk: ChunkPos) -> Option<Strata> {
        if self.bounds == self.bounds.clipped(chunk) || self.numbers.is_empty() {
            return Strata::of_box(&self.lists, &self.numbers);
        }
        Strata::from_fn(|column| self.column(chunk.tile(column)).strata)
    }

    /// How many strata its columns have together.
    pub(crate) fn strata_count(&self) -> usize {
        self.numbers.iter().map(|&number| self.lists.get(number).len()).sum()
    }

    #[inline]
    fn index(&self, tile: Tile) -> usize {
        let (min, max) = (self.bounds.min, self.bounds.max);
        ((tile.y - min.y) * (max.x - min.x + 1) + (tile.x - min.x)) as usize
    }
}

pub(super) fn column_count(bounds: VoxelBox) -> Result<usize, Error> {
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
