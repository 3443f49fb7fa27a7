//! The moves of one level of one chunk. Ways are numbered as [`Direction`](crate::Direction) is.

use crate::space::{CHUNK_SIZE, Tile};
use crate::store::COLUMNS;

const SIZE: usize = CHUNK_SIZE as usize;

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

/// One surface's moves. From bit 0: sure (8 ways), ask (10), then breach and turn (4 each).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moves(u32);

impl Moves {
    const ASK: u32 = 8;
    /// Breach and turn marks exist only for the four sides, so they share one byte.
    const BREACH: u32 = 18;
    const TURN: u32 = 19;

    /// Nothing is known, so everything is asked.
    pub const UNKNOWN: Self = Self(0x3ff << Self::ASK | 0x55 << Self::BREACH);

    pub fn new(sure: u8, asks: u16, breaches: u8) -> Self {
        let turns =
            [0, 2, 4, 6].map(|way| u32::from(ONWARD[way][usize::from(sure)] & !(1 << way) != 0) << way);
        Self(
            u32::from(sure)
                | u32::from(asks) << Self::ASK
                | u32::from(breaches) << Self::BREACH
                | turns.iter().sum::<u32>() << Self::TURN,
        )
    }

    #[inline]
    pub fn sure(self) -> u8 {
        self.0 as u8
    }

    #[inline]
    pub fn is_sure(self, way: usize) -> bool {
        self.0 >> way & 1 != 0
    }

    /// The ways in which a step that is not sure may leave this surface, or come into it.
    #[inline]
    pub fn asks(self) -> u16 {
        (self.0 >> Self::ASK) as u16 & 0x3ff
    }

    /// The same for the side steps of a mover that breaks things.
    #[inline]
    pub fn breaches(self) -> u8 {
        (self.0 >> Self::BREACH) as u8 & 0x55
    }

    /// Whether it has more than sure moves.
    #[inline]
    pub fn is_odd(self, breaking: bool) -> bool {
        self.0 & Self::odd(breaking) != 0
    }

    /// Whether a search that comes straight along has more to do here than go on.
    #[inline]
    pub fn stops(self, way: usize, breaking: bool) -> bool {
        self.0 & (Self::odd(breaking) | 1 << Self::TURN << way) != 0
    }

    #[inline]
    fn odd(breaking: bool) -> u32 {
        0x3ff << Self::ASK | (u32::from(breaking) * 0x55) << Self::BREACH
    }
}

/// The row or column of its chunk that a tile is in for a side way, and how far along that way it is.
#[inline]
fn lane(tile: Tile, way: usize) -> (usize, u32) {
    let (line, along) = if way & 2 == 0 { (tile.x, tile.y) } else { (tile.y, tile.x) };
    let backwards = -((way >> 2) as i32);
    (line as usize % SIZE, (along ^ backwards) as u32 % SIZE as u32)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layer {
    /// By whether the mover breaks things, side way and line: the surfaces that a straight run cannot pass.
    halts: [[[u32; SIZE]; 4]; 2],
    moves: [Moves; COLUMNS],
}

impl Layer {
    /// A layer with the same moves everywhere, none of them sure.
    pub fn filled(moves: Moves) -> Self {
        Self { halts: [[[u32::MAX; SIZE]; 4]; 2], moves: [moves; COLUMNS] }
    }

    #[inline]
    pub fn get(&self, tile: Tile) -> Moves {
        self.moves[tile.column()]
    }

    pub fn set(&mut self, tile: Tile, moves: Moves) {
        self.moves[tile.column()] = moves;
        for way in [0, 2, 4, 6] {
            let (line, along) = lane(tile, way);
            let ends = !moves.is_sure(way) || along == SIZE as u32 - 1;
            for breaking in [false, true] {
                let halts = &mut self.halts[usize::from(breaking)][way / 2][line];
                *halts = *halts & !(1 << along) | u32::from(ends || moves.stops(way, breaking)) << along;
            }
        }
    }

    /// How many sure steps a straight run makes from a tile before a stop, a dead end or the chunk's edge.
    #[inline]
    pub fn run(&self, tile: Tile, way: usize, breaking: bool) -> i32 {
        let (line, along) = lane(tile, way);
        (self.halts[usize::from(breaking)][way / 2 % 4][line] >> along).trailing_zeros() as i32
    }
}
