//! What a piece puts in one voxel.

use crate::space::{Side, Voxel};

/// The part of a metre that a wall covers, in height units from the bottom of its voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Band {
    /// Where the wall starts. It is below `high`.
    pub low: u8,
    /// Where the wall ends: 255 is the top of the voxel.
    pub high: u8,
}

impl Band {
    /// The whole metre.
    pub const WHOLE: Self = Self { low: 0, high: 255 };
}

/// One voxel of a kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cell {
    /// Where it is, from the piece's origin cell.
    pub offset: Voxel,
    /// How far it is filled from the bottom, in height units: 0 is not at all and 255 is solid.
    pub fill: u8,
    /// Whether it is a ladder cell. A ladder cell has no fill.
    pub ladder: bool,
    /// The wall on each border, indexed by `Side as usize`.
    pub walls: [Option<Band>; 4],
}

impl Cell {
    /// The bits of the sides that have a wall: east 1, north 2, west 4, south 8.
    #[inline]
    pub fn edges(&self) -> u8 {
        Side::ALL.iter().filter(|&&side| self.wall(side).is_some()).map(|side| side.bit()).sum()
    }

    /// The wall on one border, if there is one.
    #[inline]
    pub const fn wall(&self, side: Side) -> Option<Band> {
        self.walls[side as usize]
    }
}
