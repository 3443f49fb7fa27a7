//! Sides of a tile, directions of a step, and quarter turns.

use core::f64::consts::FRAC_PI_2;

use serde::{Deserialize, Serialize};

use crate::Error;

/// One of a tile's four borders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// x+
    East,
    /// y+
    North,
    /// x−
    West,
    /// y−
    South,
}

impl Side {
    /// The four sides, in the order of their bits.
    pub const ALL: [Self; 4] = [Self::East, Self::North, Self::West, Self::South];

    /// The side's bit in an exit mask: east 1, north 2, west 4, south 8.
    #[inline]
    pub const fn bit(self) -> u8 {
        1 << self as u8
    }

    /// The same border, seen from the tile across it.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The (x, y) from a tile to the one across this border.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        const OFFSETS: &[(i32, i32); 4] = &[(1, 0), (0, 1), (-1, 0), (0, -1)];
        OFFSETS[self as usize]
    }

    /// Where this side points after `turns`: one turn takes east to south.
    pub const fn turned(self, turns: Turns) -> Self {
        Self::ALL[(self as usize + 4 - turns.0 as usize) % 4]
    }
}

/// Where a step goes.
///
/// The numbers are stable: bindings carry them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(u8)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Direction {
    /// North.
    #[serde(rename = "n")]
    North,
    /// North-east.
    #[serde(rename = "ne")]
    NorthEast,
    /// East.
    #[serde(rename = "e")]
    East,
    /// South-east.
    #[serde(rename = "se")]
    SouthEast,
    /// South.
    #[serde(rename = "s")]
    South,
    /// South-west.
    #[serde(rename = "sw")]
    SouthWest,
    /// West.
    #[serde(rename = "w")]
    West,
    /// North-west.
    #[serde(rename = "nw")]
    NorthWest,
    /// Up a ladder.
    #[serde(rename = "up")]
    Up,
    /// Down a ladder.
    #[serde(rename = "down")]
    Down,
}

impl Direction {
    /// Every direction, in the order of its number: clockwise from north, then up and down.
    pub const ALL: [Self; 10] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
        Self::Up,
        Self::Down,
    ];

    /// The (x, y) that the step moves by.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        // Without the reference, the table is copied to the stack on every call.
        const OFFSETS: &[(i32, i32); 10] =
            &[(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 0), (0, 0)];
        OFFSETS[self as usize]
    }

    /// The one step that could lead from a place to another, if they are in the same or touching columns.
    pub fn between(from: super::Place, to: super::Place) -> Option<Self> {
        match (to.x.checked_sub(from.x)?, to.y.checked_sub(from.y)?) {
            (0, 0) if to.height > from.height => Some(Self::Up),
            (0, 0) if to.height < from.height => Some(Self::Down),
            offset => Self::ALL[..8].iter().copied().find(|direction| direction.offset() == offset),
        }
    }
}

impl From<Side> for Direction {
    #[inline]
    fn from(side: Side) -> Self {
        [Self::East, Self::North, Self::West, Self::South][side as usize]
    }
}

/// Quarter turns about a piece's origin cell. One turn maps (x, y) to (y, −x).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "i32", into = "i32")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Turns(u8);

impl Turns {
    /// No turn, then one, two and three.
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// Any whole number of turns, taken modulo 4.
    pub const fn new(count: i32) -> Self {
        Self(count.rem_euclid(4) as u8)
    }

    /// The quarter turns nearest to a yaw in radians. Fails for NaN and infinity.
    ///
    /// ```
    /// # use wallwalk_core::space::Turns;
    /// assert_eq!(Turns::from_yaw(-1.6), Ok(Turns::new(3)));
    /// ```
    pub fn from_yaw(radians: f64) -> Result<Self, Error> {
        if !radians.is_finite() {
            return Err(Error::invalid(format_args!("the yaw is {radians}, not a finite number")));
        }
        Ok(Self::new(libm::fmod(libm::floor(radians / FRAC_PI_2 + 0.5), 4.0) as i32))
    }

    /// The number of turns, from 0 to 3.
    pub const fn count(self) -> u8 {
        self.0
    }

    /// These turns and then `other`.
    pub const fn then(self, other: Self) -> Self {
        Self((self.0 + other.0) % 4)
    }

    /// Turns an offset from the origin cell.
    pub const fn apply(self, x: i32, y: i32) -> (i32, i32) {
        match self.0 {
            0 => (x, y),
            1 => (y, x.wrapping_neg()),
            2 => (x.wrapping_neg(), y.wrapping_neg()),
            _ => (y.wrapping_neg(), x),
        }
    }
}

impl From<i32> for Turns {
    fn from(count: i32) -> Self {
        Self::new(count)
    }
}

impl From<Turns> for i32 {
    fn from(turns: Turns) -> Self {
        turns.0.into()
    }
}
