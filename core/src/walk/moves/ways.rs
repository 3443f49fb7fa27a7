//! Sets of levels and of ways, so that a survey treats all the storeys of a column in one go.

/// The most levels of a column whose moves are stored.
pub(super) const LEVELS: usize = 16;

/// Some of those levels: the lowest bit of a byte for each.
pub(super) type Levels = u128;

const ALL_LEVELS: Levels = u128::from_le_bytes([1; LEVELS]);

/// One level; none if it is past those that are stored.
#[inline]
pub(super) fn only(level: usize) -> Levels {
    if level < LEVELS { 1 << (8 * level) } else { 0 }
}

/// The levels of a column with so many surfaces.
#[inline]
pub(super) fn lowest(count: usize) -> Levels {
    only(count).wrapping_sub(1) & ALL_LEVELS
}

/// The number of each level, rising.
#[inline]
pub(super) fn each(mut levels: Levels) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let level = (levels != 0).then_some(levels.trailing_zeros() as usize / 8)?;
        levels &= levels - 1;
        Some(level)
    })
}

/// For each level, a set of the eight ways.
#[derive(Clone, Copy, Default)]
pub(super) struct Ways(u128);

impl Ways {
    /// From each level's set, rising.
    #[inline(always)]
    pub(super) fn collect(sets: impl DoubleEndedIterator<Item = u8> + ExactSizeIterator) -> Self {
        Self(sets.take(LEVELS).rfold(0, |above, set| above << 8 | u128::from(set)))
    }

    /// The levels whose set holds a way.
    #[inline(always)]
    pub(super) fn with(self, way: usize) -> Levels {
        self.0 >> way & ALL_LEVELS
    }

    #[inline(always)]
    pub(super) fn add(&mut self, way: usize, levels: Levels) {
        self.0 |= levels << way;
    }

    #[inline(always)]
    pub(super) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Each level's set.
    #[inline(always)]
    pub(super) fn by_level(self) -> [u8; LEVELS] {
        self.0.to_le_bytes()
    }
}
