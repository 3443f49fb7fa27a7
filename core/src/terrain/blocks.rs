//! A column as the game sees it: whole blocks, ids and all. Terrain is changed in this form, and stored as the runs
//! and strata that it splits into.

use alloc::vec::Vec;

use super::runs::{self, Interval, Run};
use super::{ABOVE_ALL, BELOW_ALL, Block, Column, Matter, Stratum, strata};
use crate::space::HEIGHT_UNITS;

/// Voxels that each hold the same block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockRun {
    first: i16,
    last: i16,
    pub block: Block,
}

impl BlockRun {
    #[inline]
    pub(crate) fn new(first: i32, last: i32, block: Block) -> Self {
        Self { first: first as i16, last: last as i16, block }
    }

    /// The same voxels, with another block.
    pub(crate) fn of(self, block: Block) -> Self {
        Self { block, ..self }
    }

    /// The bottom and top of each box that its matter takes up. A part-filled voxel is one of its own.
    pub(crate) fn boxes(self) -> impl Iterator<Item = (i32, i32)> {
        let ((first, last), fill) = (self.ends(), self.block.fill());
        let step = if fill == u8::MAX { last - first + 1 } else { 1 };
        let heights = move |z: i32| (z * HEIGHT_UNITS, (z + step - 1) * HEIGHT_UNITS + i32::from(fill));
        (first..=last).step_by(step as usize).map(heights)
    }
}

impl Interval for BlockRun {
    #[inline]
    fn ends(self) -> (i32, i32) {
        (self.first.into(), self.last.into())
    }

    fn clipped(self, low: i32, high: i32) -> Option<Self> {
        let (first, last) = (low.max(self.first.into()), high.min(self.last.into()));
        (first <= last).then(|| Self::new(first, last, self.block))
    }

    #[inline]
    fn joined(self, above: Self) -> Option<Self> {
        (self.block == above.block && self.last + 1 == above.first)
            .then_some(Self { first: self.first, ..above })
    }
}

/// Appends a column's runs to `runs`, and makes `strata` its strata.
pub(crate) fn split(blocks: &[BlockRun], runs: &mut Vec<Run>, strata: &mut Vec<Stratum>) {
    let (start, is_plain) = (runs.len(), blocks.iter().all(|run| run.block.is_plain()));
    strata.clear();
    for run in blocks {
        let (first, last) = run.ends();
        runs::push_blocks(runs, start, first, last, run.block);
        if !is_plain {
            strata::push(strata, last, run.block);
        }
    }
}

impl<'a> Column<'a> {
    /// Its blocks in the voxels `low..=high`, rising. Like ones are not always merged.
    pub(crate) fn blocks_in(self, low: i32, high: i32) -> impl Iterator<Item = BlockRun> + use<'a> {
        runs::within(self.runs, low, high).flat_map(move |run| {
            let (mut z, end) = (run.first().max(low), run.last().min(high));
            core::iter::from_fn(move || {
                let first = Some(z).filter(|&z| z <= end)?;
                let (last, fill) = if z < run.last() && run.fill < u8::MAX {
                    (run.last() - 1, u8::MAX)
                } else {
                    (end, run.fill)
                };
                let stratum = self.strata.get(self.strata.partition_point(|stratum| z > stratum.last.into()));
                let (last, block) = match stratum {
                    Some(stratum) => (last.min(stratum.last.into()), stratum.block(fill)),
                    None => (last, Block::new(run.matter, fill)),
                };
                z = last.min(end) + 1;
                Some(BlockRun::new(first, z - 1, block))
            })
        })
    }

    /// All its blocks, merged as far as they can be.
    pub(crate) fn blocks(self) -> Vec<BlockRun> {
        let mut blocks = Vec::with_capacity(self.runs.len() + self.strata.len() + 1);
        self.blocks_in(BELOW_ALL, ABOVE_ALL).for_each(|run| runs::push(&mut blocks, 0, run));
        blocks
    }

    /// The voxel at `z`. What was never handed over is air.
    pub(crate) fn block(self, z: i32) -> Block {
        self.blocks_in(z, z).next().map_or(Block::AIR, |run| run.block)
    }

    /// The bottom and top of what blocks sight in and next to the voxels `low..=high`.
    pub(crate) fn opaque(self, low: i32, high: i32) -> impl Iterator<Item = (i32, i32)> + use<'a> {
        let blocks = self.blocks_in(low - 1, high + 1);
        blocks
            .filter(|run| matches!(run.block.matter(), Matter::Solid | Matter::Cover))
            .flat_map(BlockRun::boxes)
    }

    /// The first and last voxel of each stretch that may hold cover.
    #[inline]
    pub(crate) fn cover(self) -> impl Iterator<Item = (i32, i32)> + use<'a> {
        let mut next = self.runs.first().map_or(0, |run| run.first());
        self.strata.iter().filter_map(move |stratum| {
            let first = core::mem::replace(&mut next, i32::from(stratum.last) + 1);
            (stratum.matter == Matter::Cover).then_some((first, stratum.last.into()))
        })
    }
}
