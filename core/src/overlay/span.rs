//! A piece's cells in one column, packed into eight bytes a run.

use super::Slot;
use crate::pieces::Blocks;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Point, Side, Tile};

/// The most voxels in one span. Taller parts take several.
pub(crate) const MAX_LAYERS: i32 = 4;

/// What a span is. A voxel holds at most one of each wall, one slab, and one of the other three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Wall(Side),
    Slab,
    Fill,
    Ladder,
    /// Ladder cells that end in the piece's highest one.
    LadderTop,
}

/// Cells of one part of one piece that form one unbroken shape up a column.
///
/// From the top bit down: first z (16, biased), part (3), layers − 1 (2), bottom in the first voxel (8),
/// top in the last (8), blocks (3), door (1), slot (23). So spans sort by height, and the order in a column
/// never reaches the slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span(u64);

const Z_BIAS: i32 = 1 << 15;
const SLOT_MASK: u64 = (1 << 23) - 1;

impl Span {
    /// A span of one voxel, from `low` to `high` units above its bottom, that belongs to no piece yet.
    pub(crate) fn new(z: i32, part: Part, low: u8, high: u8, blocks: Blocks, door: bool) -> Self {
        let code = match part {
            Part::Wall(side) => side as u64,
            Part::Slab => 4,
            Part::Fill => 5,
            Part::Ladder => 6,
            Part::LadderTop => 7,
        };
        Self(
            ((z + Z_BIAS) as u64) << 48
                | code << 45
                | u64::from(low) << 35
                | u64::from(high) << 27
                | u64::from(blocks.bits()) << 24
                | u64::from(door) << 23,
        )
    }

    /// This span and the one-voxel span above it as one, if they make one shape.
    pub(crate) fn joined(self, above: Self) -> Option<Self> {
        let alike =
            self.code() == above.code() || (self.part(), above.part()) == (Part::Ladder, Part::LadderTop);
        let layers = above.first() - self.first();
        (alike && self.top() == above.bottom() && self.last() + 1 == above.first() && layers < MAX_LAYERS)
            .then(|| {
                const FROM_BELOW: u64 = 0xffff << 48 | 0xff << 35;
                Self(self.0 & FROM_BELOW | above.0 & !FROM_BELOW | (layers as u64) << 43)
            })
    }

    /// A kind's span, raised to a piece's origin and marked as that piece's.
    #[inline]
    pub(crate) fn placed(self, z: i32, slot: Slot) -> Self {
        Self(self.0.wrapping_add((i64::from(z) << 48) as u64) | u64::from(slot.0))
    }

    #[inline]
    pub(crate) fn slot(self) -> Slot {
        Slot((self.0 & SLOT_MASK) as u32)
    }

    /// The lowest voxel's z.
    #[inline]
    pub(crate) fn first(self) -> i32 {
        (self.0 >> 48) as i32 - Z_BIAS
    }

    /// The highest voxel's z.
    #[inline]
    pub(crate) fn last(self) -> i32 {
        self.first() + (self.0 >> 43 & 3) as i32
    }

    /// Its voxels as bits, with the lowest bit for the z `base`; 0 if it starts outside those 64.
    #[inline]
    pub(crate) fn layers_from(self, base: i32) -> u64 {
        let layers: u64 = (2 << (self.0 >> 43 & 3)) - 1;
        layers.unbounded_shl((self.first() - base) as u32)
    }

    /// The shape's bottom as a height.
    #[inline]
    pub(crate) fn bottom(self) -> i32 {
        self.first() * HEIGHT_UNITS + (self.0 >> 35 & 0xff) as i32
    }

    /// The shape's top as a height.
    #[inline]
    pub(crate) fn top(self) -> i32 {
        self.last() * HEIGHT_UNITS + (self.0 >> 27 & 0xff) as i32
    }

    /// The shape's bottom and top in each of its voxels.
    pub(crate) fn layers(self) -> impl Iterator<Item = (i32, i32)> {
        let clipped =
            move |z: i32| (self.bottom().max(z * HEIGHT_UNITS), self.top().min((z + 1) * HEIGHT_UNITS));
        (self.first()..=self.last()).map(clipped)
    }

    /// The least and greatest corner of its closed shape in a column: a box, or for a wall a flat rectangle.
    #[inline]
    pub(crate) fn extent(self, tile: Tile) -> (Point, Point) {
        let (x, y) = (tile.x * ACROSS_UNITS, tile.y * ACROSS_UNITS);
        // Without branches: to a ray, which part comes next is a toss-up.
        let on = |side: Side| i32::from(self.code() == side as usize) * ACROSS_UNITS;
        (
            Point::new(x + on(Side::East), y + on(Side::North), self.bottom()),
            Point::new(x + ACROSS_UNITS - on(Side::West), y + ACROSS_UNITS - on(Side::South), self.top()),
        )
    }

    #[inline]
    fn code(self) -> usize {
        (self.0 >> 45 & 7) as usize
    }

    #[inline]
    pub(crate) fn part(self) -> Part {
        match self.code() {
            side @ 0..4 => Part::Wall(Side::ALL[side]),
            4 => Part::Slab,
            5 => Part::Fill,
            6 => Part::Ladder,
            _ => Part::LadderTop,
        }
    }

    /// Its side's bit if it is a wall, else 0.
    #[inline]
    pub(crate) fn edge(self) -> u8 {
        (1 << self.code()) & 0xf
    }

    /// Whether the next column holds the same wall as its west or south one, so that rays may skip this.
    #[inline]
    pub(crate) fn is_east_or_north_wall(self) -> bool {
        self.code() < 2
    }

    /// Whether it is a slab or another fill.
    #[inline]
    pub(crate) fn is_filled(self) -> bool {
        self.code() & 6 == 4
    }

    #[inline]
    pub(crate) fn is_ladder(self) -> bool {
        self.code() >= 6
    }

    /// Whether its kind blocks this. A ladder blocks nothing; an open door is for the caller to ask.
    #[inline]
    pub(crate) fn blocks(self, what: Blocks) -> bool {
        (self.0 >> 24) as u8 & 7 & what.bits() != 0
    }

    /// Whether it is a fill that bodies stand on.
    #[inline]
    pub(crate) fn is_solid(self) -> bool {
        self.is_filled() && self.blocks(Blocks::MOVEMENT)
    }

    /// Whether it is part of a door or a hatch.
    #[inline]
    pub(crate) fn is_door(self) -> bool {
        self.0 >> 23 & 1 != 0
    }

    /// Whether the two would need the same place in a voxel that they share.
    #[inline]
    pub(crate) fn competes_with(self, other: Self) -> bool {
        self.code().min(5) == other.code().min(5)
    }
}

/// The part of a sorted column that holds all that [`within`] would give, and perhaps a few spans below.
#[inline]
pub(crate) fn around(column: &[Span], low: i32, high: i32) -> &[Span] {
    let column = &column[column.partition_point(|span| span.first() + MAX_LAYERS <= low)..];
    &column[..column.partition_point(|span| span.first() <= high)]
}

/// The spans of a sorted column that reach into the voxels `low..=high`.
#[inline]
pub(crate) fn within(column: &[Span], low: i32, high: i32) -> impl Iterator<Item = Span> + Clone {
    let start =
        if column.len() > 16 { column.partition_point(|span| span.first() + MAX_LAYERS <= low) } else { 0 };
    column[start..]
        .iter()
        .copied()
        .take_while(move |span| span.first() <= high)
        .filter(move |span| span.last() >= low)
}
