//! The moves of one level of one chunk. Ways are numbered as [`Direction`](crate::Direction) is.

use core::hint::select_unpredictable;

use crate::space::{CHUNK_SIZE, Tile};
use crate::store::COLUMNS;

const SIZE: usize = CHUNK_SIZE as usize;

/// Some surfaces of one level of a chunk: a row for each y, and in it a bit for each x.
pub(crate) type Rows = [u32; SIZE];

/// The row of [`ONWARD`] for a surface that no sure move led to.
pub(crate) const ANY_WAY: u8 = 8;

/// By the way that a search came and a surface's sure moves: the moves that it needs to follow.
///
/// Of equally cheap routes it keeps the one that goes diagonally first (Harabor and Grastien's jump points).
/// A diagonal is sure only if its whole square is, so a surface's own moves tell what the last one could do.
pub(crate) static ONWARD: [[u8; 256]; 9] = {
    let mut table = [[0; 256]; 9];
    let mut index = 0;
    while index < 9 * 256 {
        let (way, sure) = ((index / 256) as u32, (index % 256) as u8);
        // Turned so that bit 0 is straight on, and the bits go round clockwise.
        let seen = sure.rotate_right(way);
        let onward = if way == ANY_WAY as u32 {
            0xff
        } else if way % 2 == 1 {
            0b1000_0011
        } else {
            let right = if seen & 0b0000_1000 == 0 { 0b0000_0110 } else { 0 };
            let left = if seen & 0b0010_0000 == 0 { 0b1100_0000 } else { 0 };
            1 | right | left
        };
        table[way as usize][sure as usize] = (seen & onward).rotate_left(way);
        index += 1;
    }
    table
};

/// By a surface's sure moves: the side ways along which a search finds more to follow there than straight on.
static TURNS: [u8; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 4 * 256 {
        let (way, sure) = (index / 256 * 2, index % 256);
        table[sure] |= ((ONWARD[way][sure] & !(1 << way) != 0) as u8) << way;
        index += 1;
    }
    table
};

/// The bits of the four side ways.
pub(crate) const SIDES: u8 = 0x55;

/// One surface's moves, a bit for each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moves {
    pub sure: u8,
    /// Ten ways to ask, then four sides to breach.
    others: u16,
}

impl Moves {
    const UNSURE: u16 = 0x3ff;

    /// Open ground.
    pub(crate) const OPEN: Self = Self { sure: u8::MAX, others: 0 };
    /// Nothing is known, so everything is asked.
    pub(crate) const UNKNOWN: Self = Self::new(0, Self::UNSURE, SIDES);

    #[inline]
    pub(crate) const fn new(sure: u8, unsure: u16, breaches: u8) -> Self {
        Self { sure, others: unsure | (((breaches | breaches >> 3) & 0xf) as u16) << 10 }
    }

    /// The ways in which a step that is not sure may leave this surface, or come into it.
    #[inline]
    pub(crate) fn unsure(self) -> u16 {
        self.others & Self::UNSURE
    }

    /// The same for the side steps of a mover that breaks things.
    #[inline]
    pub(crate) fn breaches(self) -> u8 {
        let packed = (self.others >> 10) as u8;
        (packed | packed << 3) & SIDES
    }

    /// Whether it has more than sure moves.
    #[inline]
    pub(crate) fn needs_rule(self, breaking: bool) -> bool {
        self.others & if breaking { u16::MAX } else { Self::UNSURE } != 0
    }

    /// For each of a [`Lane`]'s sets, the side ways in which this surface is in it.
    #[inline]
    fn halts(self) -> [u8; 3] {
        let stops = |breaking| if self.needs_rule(breaking) { SIDES } else { TURNS[usize::from(self.sure)] };
        [stops(false), stops(true), !self.sure & SIDES]
    }
}

/// One row or column, seen along one side way. A bit for each surface where a search has more to do than go on;
/// the same if it breaks things; and a bit for each surface with no sure move on.
type Lane = [u32; 3];

/// The number of a tile's lane for a side way, and how far along it the tile is.
#[inline]
fn lane(tile: Tile, way: usize) -> (usize, u32) {
    let (line, along) = select_unpredictable(way & 2 == 0, (tile.x, tile.y), (tile.y, tile.x));
    let backwards = -((way >> 2) as i32);
    (way / 2 % 4 * SIZE + line as usize % SIZE, (along ^ backwards) as u32 % SIZE as u32)
}

/// How a straight run of sure moves ends within one chunk.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub steps: i32,
    /// On a surface with something to decide.
    pub stops: bool,
    /// On the first tile of the next chunk. If it does neither, it is a dead end.
    pub leaves: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// False until any surface has had more than sure moves, so that `odd` stays out of the cache.
    has_odd: bool,
    lanes: [Lane; 4 * SIZE],
    sure: [u8; COLUMNS],
    others: [u16; COLUMNS],
}

impl Layer {
    /// A layer with the same moves everywhere.
    pub(crate) fn filled(moves: Moves) -> Self {
        let halts = moves.halts();
        let lanes = core::array::from_fn(|lane| {
            halts.map(|ways| u32::from(ways >> (lane / SIZE * 2) & 1) * u32::MAX)
        });
        Self {
            has_odd: moves.others != 0,
            lanes,
            sure: [moves.sure; COLUMNS],
            others: [moves.others; COLUMNS],
        }
    }

    #[inline]
    pub(crate) fn get(&self, tile: Tile) -> Moves {
        Moves {
            sure: self.sure[tile.column()],
            others: if self.has_odd { self.others[tile.column()] } else { 0 },
        }
    }

    /// The surfaces with a sure move in one way.
    pub(crate) fn sure_rows(&self, way: usize) -> Rows {
        let mut rows = [0; SIZE];
        for (index, &eight) in self.sure.as_chunks().0.iter().enumerate() {
            // The product gathers the lowest bit of each byte in its highest byte.
            let lowest = u64::from_le_bytes(eight) >> way & 0x0101_0101_0101_0101;
            rows[index / 4] |= ((lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32) << (index % 4 * 8);
        }
        rows
    }

    /// Whether any surface may have more than sure moves.
    pub(crate) fn has_odd(&self) -> bool {
        self.has_odd
    }

    pub(crate) fn set(&mut self, tile: Tile, moves: Moves) {
        let (old, new) = (self.get(tile).halts(), moves.halts());
        (self.sure[tile.column()], self.others[tile.column()]) = (moves.sure, moves.others);
        self.has_odd |= moves.others != 0;
        for way in [0, 2, 4, 6] {
            let (lane, along) = lane(tile, way);
            for (set, bits) in self.lanes[lane].iter_mut().enumerate() {
                *bits ^= u32::from((old[set] ^ new[set]) >> way & 1) << along;
            }
        }
    }

    /// Runs along a side way. It does not stop on the tile that it starts from.
    #[inline(always)]
    pub(crate) fn run_from(&self, tile: Tile, way: usize, breaking: bool) -> Run {
        self.run(lane(tile, way), breaking, true)
    }

    /// Goes on with a run that began on a tile of an earlier chunk.
    #[inline(always)]
    pub(crate) fn run_through(&self, tile: Tile, way: usize, breaking: bool) -> Run {
        self.run((lane(tile, way).0, 0), breaking, false)
    }

    #[inline(always)]
    fn run(&self, (lane, along): (usize, u32), breaking: bool, sets_out: bool) -> Run {
        let lane = &self.lanes[lane];
        let stops = u64::from(lane[usize::from(breaking)]) >> along & !u64::from(sets_out);
        let ends = (u64::from(lane[2]) | 1 << SIZE) >> along;
        let steps = (stops | ends).trailing_zeros();
        Run { steps: steps as i32, stops: stops >> steps & 1 != 0, leaves: along + steps == SIZE as u32 }
    }
}
