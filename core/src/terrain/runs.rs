//! One column of terrain: rising runs that do not overlap.
//!
//! Air that was handed over is stored, so a gap means "never handed over" and an empty list "unloaded".
//! Runs are always merged as far as they can be, so equal terrain gives equal lists however it came in.

use alloc::vec::Vec;

use super::{Block, Matter};
use crate::space::HEIGHT_UNITS;

/// Voxels of one [physical](Matter::physical) matter, all full but perhaps the last. Air counts as full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    first: i16,
    last: i16,
    pub fill: u8,
    pub matter: Matter,
}

impl Run {
    /// The lowest voxel's z.
    #[inline]
    pub(crate) fn first(self) -> i32 {
        self.first.into()
    }

    /// The highest voxel's z.
    #[inline]
    pub(crate) fn last(self) -> i32 {
        self.last.into()
    }

    /// Its bottom as a height.
    #[inline]
    pub(crate) fn bottom(self) -> i32 {
        self.first() * HEIGHT_UNITS
    }

    /// Its true top as a height.
    #[inline]
    pub(crate) fn top(self) -> i32 {
        self.last() * HEIGHT_UNITS + i32::from(self.fill)
    }

    #[inline]
    pub(crate) fn is_solid(self) -> bool {
        self.matter == Matter::Solid
    }
}

/// Voxels one above another, of which a column is a list.
pub(crate) trait Interval: Copy {
    /// The z of its lowest and of its highest voxel.
    fn ends(self) -> (i32, i32);

    /// Its part from voxel `low` to `high`, if there is one.
    fn clipped(self, low: i32, high: i32) -> Option<Self>;

    /// It and the next one up as one, if they can be.
    fn joined(self, above: Self) -> Option<Self>;
}

impl Interval for Run {
    #[inline]
    fn ends(self) -> (i32, i32) {
        (self.first(), self.last())
    }

    fn clipped(self, low: i32, high: i32) -> Option<Self> {
        let (first, last) = (self.first().max(low), self.last().min(high));
        let fill = if last == self.last() { self.fill } else { 255 };
        (first <= last).then_some(Self { first: first as i16, last: last as i16, fill, matter: self.matter })
    }

    #[inline]
    fn joined(self, above: Self) -> Option<Self> {
        let is_one = self.matter == above.matter && self.fill == 255 && self.last + 1 == above.first;
        is_one.then_some(Self { first: self.first, ..above })
    }
}

/// Adds a run on top of the column that begins at `runs[start]`.
#[inline]
pub(crate) fn push<R: Interval>(runs: &mut Vec<R>, start: usize, run: R) {
    match runs[start..].last_mut().and_then(|below| Some((below.joined(run)?, below))) {
        Some((joined, below)) => *below = joined,
        None => runs.push(run),
    }
}

/// Adds the voxels `first..=last`, each holding `block`, on top of the column that begins at `runs[start]`.
#[inline]
pub(crate) fn push_blocks(runs: &mut Vec<Run>, start: usize, first: i32, last: i32, block: Block) {
    let (first, last, matter) = (first as i16, last as i16, block.matter().physical());
    let fill = if matter == Matter::Air { 255 } else { block.fill() };
    if fill == 255 || first == last {
        push(runs, start, Run { first, last, fill, matter });
    } else {
        (first..=last).for_each(|z| push(runs, start, Run { first: z, last: z, fill, matter }));
    }
}

/// Ground from the voxel `first` to `last`, which holds `fill`, and then air up to `highest`.
#[inline]
pub(crate) fn bare_column(first: i32, last: i32, fill: u8, highest: i32) -> [Run; 2] {
    let (first, last, highest) = (first as i16, last as i16, highest as i16);
    [
        Run { first, last, fill, matter: Matter::Solid },
        Run { first: last + 1, last: highest, fill: 255, matter: Matter::Air },
    ]
}

/// Writes `old` to `out`, with the voxels that `new` covers replaced.
pub(crate) fn overwrite<R: Interval>(old: &[R], new: &[R], out: &mut Vec<R>) {
    out.clear();
    let keep = |out: &mut Vec<R>, low: i32, high: i32| {
        within(old, low, high).filter_map(|run| run.clipped(low, high)).for_each(|run| push(out, 0, run));
    };
    let mut next = i32::from(i16::MIN);
    for &run in new {
        keep(out, next, run.ends().0 - 1);
        push(out, 0, run);
        next = run.ends().1 + 1;
    }
    keep(out, next, i32::from(i16::MAX));
}

/// [`overwrite`], as a new list.
pub(crate) fn over<R: Interval>(old: &[R], new: &[R]) -> Vec<R> {
    let mut out = Vec::new();
    overwrite(old, new, &mut out);
    out
}

/// The first and last voxel of each run.
pub(crate) fn stretches<R: Interval>(column: &[R]) -> impl Iterator<Item = (i32, i32)> {
    column.iter().map(|run| run.ends())
}

/// The runs that reach into the voxels `low..=high`.
#[inline]
pub(crate) fn within<R: Interval>(column: &[R], low: i32, high: i32) -> impl Iterator<Item = R> + Clone {
    let start = if column.len() > 8 { column.partition_point(|run| run.ends().1 < low) } else { 0 };
    column[start..]
        .iter()
        .copied()
        .take_while(move |run| run.ends().0 <= high)
        .filter(move |run| run.ends().1 >= low)
}

/// The first and last voxel of each stretch within `low..=high` that no run covers, rising.
#[inline]
pub(crate) fn gaps<R: Interval>(column: &[R], low: i32, high: i32) -> impl Iterator<Item = (i32, i32)> {
    let (mut runs, mut next) = (within(column, low, high), low);
    core::iter::from_fn(move || {
        while next <= high {
            let (end, after) =
                runs.next().map_or((high, high + 1), |run| (run.ends().0 - 1, run.ends().1 + 1));
            let first = core::mem::replace(&mut next, after);
            if first <= end {
                return Some((first, end));
            }
        }
        None
    })
}

/// The parts of a column that lie in some rising stretches of voxels.
pub(crate) fn only<R: Interval>(column: &[R], stretches: impl Iterator<Item = (i32, i32)>) -> Vec<R> {
    let parts = |(low, high)| within(column, low, high).filter_map(move |run| run.clipped(low, high));
    let mut out = Vec::new();
    stretches.flat_map(parts).for_each(|run| push(&mut out, 0, run));
    out
}

/// The parts of a column that lie outside some rising stretches of voxels.
pub(crate) fn without<R: Interval>(column: &[R], stretches: impl Iterator<Item = (i32, i32)>) -> Vec<R> {
    let mut next = i32::from(i16::MIN);
    let ends = stretches.chain([(i16::MAX.into(), i16::MAX.into())]);
    only(column, ends.map(|(first, last)| (core::mem::replace(&mut next, last + 1), first - 1)))
}

/// The voxel at `z` as the rules see it, without its id. What was never handed over is air.
#[inline]
pub(crate) fn block_at(column: &[Run], z: i32) -> Block {
    within(column, z, z)
        .next()
        .map_or(Block::AIR, |run| Block::new(run.matter, if z == run.last() { run.fill } else { 255 }))
}
