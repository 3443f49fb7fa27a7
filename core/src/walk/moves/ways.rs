//! Sets of levels and of ways, so that a survey treats all the storeys of a column in one go.

use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The most levels of a column whose moves are stored.
pub(super) const LEVELS: usize = 16;

/// Some levels of a column: the lowest bit of a byte for each. A survey takes the narrowest word that will do.
pub(super) trait Levels:
    Copy
    + Default
    + Eq
    + From<u8>
    + Into<u128>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const ALL: Self;
    const COUNT: usize = size_of::<Self>();

    /// One level; none if the word has no room for it.
    #[inline(always)]
    fn only(level: usize) -> Self {
        if level < Self::COUNT { Self::from(1) << (8 * level) } else { Self::default() }
    }

    /// The levels of a column with so many surfaces.
    #[inline(always)]
    fn lowest(count: usize) -> Self {
        if count == 0 { Self::default() } else { Self::ALL >> (8 * Self::COUNT.saturating_sub(count)) }
    }

    /// The number of each level, rising.
    #[inline(always)]
    fn each(self) -> impl Iterator<Item = usize> {
        let mut left: u128 = self.into();
        core::iter::from_fn(move || {
            let level = (left != 0).then_some(left.trailing_zeros() as usize / 8)?;
            left &= left - 1;
            Some(level)
        })
    }
}

impl Levels for u8 {
    const ALL: Self = 1;
}

impl Levels for u64 {
    const ALL: Self = Self::from_le_bytes([1; 8]);
}

impl Levels for u128 {
    const ALL: Self = Self::from_le_bytes([1; LEVELS]);
}

/// For each level, a set of the eight ways.
#[derive(Clone, Copy, Default)]
pub(super) struct Ways<L>(L);

impl<L: Levels> Ways<L> {
    /// From the set of each of so many levels.
    #[inline(always)]
    pub(super) fn from_fn(count: usize, mut set: impl FnMut(usize) -> u8) -> Self {
        let mut all = L::default();
        for level in 0..count.min(L::COUNT) {
            all = all | L::from(set(level)) << (8 * level);
        }
        Self(all)
    }

    /// The levels whose set holds a way.
    #[inline(always)]
    pub(super) fn with(self, way: usize) -> L {
        self.0 >> way & L::ALL
    }

    #[inline(always)]
    pub(super) fn add(&mut self, way: usize, levels: L) {
        self.0 = self.0 | levels << way;
    }

    #[inline(always)]
    pub(super) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// One level's set.
    #[inline(always)]
    pub(super) fn at(self, level: usize) -> u8 {
        (self.0 >> (8 * level)).into() as u8
    }
}
