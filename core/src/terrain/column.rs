//! Which voxels of a column are known. A gap between its runs is air or unknown, by how its terrain came.

use alloc::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Stratum;
use super::runs::{self, Interval, Run};
use crate::space::MAX_HEIGHT;
use crate::store::COLUMNS;

/// A z below every voxel of the world, and one above.
pub(crate) const BELOW_ALL: i32 = -MAX_HEIGHT - 2;
pub(crate) const ABOVE_ALL: i32 = MAX_HEIGHT + 2;

/// How a column's terrain came, which decides what its gaps mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Coverage {
    /// In boxes. Gaps are air, though another box may yet fill them.
    #[default]
    Boxes,
    /// From a height map, which tells all there is. Gaps are air.
    Whole,
    /// In encoded chunks, of which the highest ends with the voxel `top`. Gaps below that are unknown, and so is
    /// all above it if the ground `goes_on` through that chunk's top.
    Chunks { top: i16, goes_on: bool },
}

impl Coverage {
    /// That of an encoded chunk's column.
    #[inline]
    pub(crate) fn of_chunk(column: &[Run]) -> Self {
        column.last().map_or(Self::Boxes, |run| Self::Chunks {
            top: run.last() as i16,
            goes_on: run.is_solid() && run.fill == u8::MAX,
        })
    }

    /// That of a column once `newer` terrain has come too, and made its runs these.
    pub(crate) fn with(self, newer: Self, column: &[impl Interval]) -> Self {
        let rank = |coverage| match coverage {
            Self::Boxes => i32::MIN,
            Self::Chunks { top, .. } => top.into(),
            Self::Whole => i32::MAX,
        };
        match if rank(self) > rank(newer) { self } else { newer } {
            Self::Chunks { top, .. } if column.last().is_some_and(|run| run.ends().1 > top.into()) => {
                Self::Chunks { top, goes_on: false }
            }
            coverage => coverage,
        }
    }
}

/// The coverage of each column of a chunk. As a rule it is the same for all.
#[derive(Clone, Debug)]
pub(crate) enum Coverages {
    Same(Coverage),
    Each(Arc<[Coverage; COLUMNS]>),
}

impl Coverages {
    pub(crate) fn from_fn(of_column: impl Fn(usize) -> Coverage) -> Self {
        let first = of_column(0);
        if (1..COLUMNS).all(|column| of_column(column) == first) {
            Self::Same(first)
        } else {
            Self::Each(Arc::new(core::array::from_fn(of_column)))
        }
    }

    #[inline]
    pub(crate) fn get(&self, column: usize) -> Coverage {
        match self {
            Self::Same(coverage) => *coverage,
            Self::Each(each) => each[column % COLUMNS],
        }
    }

    pub(crate) fn set(&mut self, column: usize, coverage: Coverage) {
        match self {
            Self::Same(same) if *same == coverage => {}
            Self::Same(same) => *self = Self::from_fn(|other| if other == column { coverage } else { *same }),
            Self::Each(each) => Arc::make_mut(each)[column] = coverage,
        }
    }

    /// Gives up the list if it says the same of all.
    pub(crate) fn compact(&mut self) {
        if let Self::Each(each) = self
            && each.iter().all(|&other| other == each[0])
        {
            *self = Self::Same(each[0]);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        if let Self::Each(each) = self { size_of_val(&**each) } else { 0 }
    }
}

/// A column's terrain, with what its gaps mean. With no runs it is not loaded, and nothing in it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Column<'a> {
    pub runs: &'a [Run],
    pub strata: &'a [Stratum],
    pub coverage: Coverage,
}

impl<'a> Column<'a> {
    /// The first and last voxel of each unknown stretch within `low..=high`, rising.
    #[inline]
    pub(crate) fn unknown_in(self, low: i32, high: i32) -> impl Iterator<Item = (i32, i32)> + use<'a> {
        let high = match self.coverage {
            _ if self.runs.is_empty() => high,
            Coverage::Chunks { goes_on: true, .. } => high,
            Coverage::Chunks { top, .. } => high.min(top.into()),
            Coverage::Boxes | Coverage::Whole => low - 1,
        };
        runs::gaps(if low <= high { self.runs } else { &[] }, low, high)
    }

    /// Every unknown stretch, rising.
    #[inline]
    pub(crate) fn unknown(self) -> impl Iterator<Item = (i32, i32)> + use<'a> {
        self.unknown_in(BELOW_ALL, ABOVE_ALL)
    }

    /// Whether all the voxels `low..=high` are known.
    #[inline]
    pub(crate) fn knows(self, low: i32, high: i32) -> bool {
        self.unknown_in(low, high).next().is_none()
    }

    /// A height from which it is surely known and empty, up to the voxel `high`, if that is quickly told.
    #[inline(always)]
    pub(crate) fn open_above(self, high: i32) -> Option<i32> {
        match (self.runs, self.coverage) {
            ([.., ground, air @ Run { matter: super::Matter::Air, .. }], _) => {
                (ground.last() + 1 == air.first() && high <= air.last()).then(|| ground.top())
            }
            ([.., ground], Coverage::Boxes | Coverage::Whole) => Some(ground.top()),
            _ => None,
        }
    }

    /// Whether anything between or over its runs is unknown.
    #[inline]
    pub(crate) fn has_holes(self) -> bool {
        let Coverage::Chunks { top, goes_on } = self.coverage else { return false };
        let is_hole = |pair: &[Run]| pair[0].last() + 1 < pair[1].first() && pair[0].last() < top.into();
        goes_on || self.runs.windows(2).any(is_hole)
    }

    /// Whether it is known where its ground, water or lava ends under the sky.
    pub(crate) fn knows_its_top(self) -> bool {
        let top = self.runs.iter().rfind(|run| run.matter != super::Matter::Air);
        self.knows(top.map_or(BELOW_ALL, |run| run.last()), ABOVE_ALL)
    }

    /// The stretches within `low..=high` that terrain has not been handed over for, known as air or not.
    pub(crate) fn absent_in(self, low: i32, high: i32) -> impl Iterator<Item = (i32, i32)> + use<'a> {
        runs::gaps(self.runs, low, if self.coverage == Coverage::Whole { low - 1 } else { high })
    }
}
