//! What a caller sees of a placed piece.

use core::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::pieces::{KindId, MaterialId};
use crate::space::{Turns, Voxel};

/// The stability of a grounded piece. Stability counts thousandths.
pub const FULL_STABILITY: u16 = 1000;

/// Names one placed piece. A world never hands out an id twice, so a stale one is refused as `gone`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PieceId(u64);

impl PieceId {
    /// The id for a game's own key, or for one that was sent or stored.
    #[inline]
    pub const fn from_key(key: u64) -> Self {
        Self(key)
    }

    /// The id as a number to send or store.
    #[inline]
    pub const fn key(self) -> u64 {
        self.0
    }
}

impl Display for PieceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Who may open a door.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Access {
    /// Any mover that opens doors.
    #[default]
    Public,
    /// The owner, and movers with the owner among their groups.
    Owner,
}

/// The state of a door or hatch. At first it is closed and public.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Door {
    /// Open, it lets anyone through and blocks neither sight nor water.
    pub open: bool,
    /// Who passes while it is closed.
    pub access: Access,
}

/// How battered a piece looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum DamageState {
    /// Above 60% of its full HP.
    Intact,
    /// At 60% or less.
    Damaged,
    /// At 25% or less.
    Critical,
}

impl DamageState {
    /// The state of a piece with `hp` out of `full_hp`.
    pub const fn of(hp: u32, full_hp: u32) -> Self {
        match (hp as u64 * 100, full_hp as u64) {
            (hp, full) if hp <= 25 * full => Self::Critical,
            (hp, full) if hp <= 60 * full => Self::Damaged,
            _ => Self::Intact,
        }
    }
}

/// A copy of a placed piece's record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// Its id.
    pub id: PieceId,
    /// Its kind in the catalogue.
    pub kind: KindId,
    /// What it is made of now.
    pub material: MaterialId,
    /// The voxel of its origin cell.
    pub origin: Voxel,
    /// Its quarter turns about that cell.
    pub turns: Turns,
    /// The player or group that owns it.
    pub owner: Option<u64>,
    /// The HP left.
    pub hp: u32,
    /// Its kind's HP times its material's toughness.
    pub full_hp: u32,
    /// What it would have if it were unharmed: its full HP, or less while it is a site.
    pub max_hp: u32,
    /// How many ticks it had left to rise when it last gained HP. Above 0 it is a site, and holds nothing.
    pub ticks_left: u32,
    /// Whether it came with a blueprint that took time to rise. Such a site does hold other such pieces.
    pub scaffolded: bool,
    /// In thousandths. A piece with 0 is doomed.
    pub stability: u16,
    /// Whether terrain holds it.
    pub grounded: bool,
    /// Whether the level's author fixed it in place.
    pub anchored: bool,
    /// Whether another zone holds it up, so that its stability is as it was stated.
    pub foreign: bool,
    /// Whether it takes no damage, and players may not remove it.
    pub protected: bool,
    /// Whether it is on fire.
    pub burning: bool,
    /// Its state, if it is a door or a hatch.
    pub door: Option<Door>,
    /// Counts the changes of its material and door, so that a request can name what it saw.
    pub version: u32,
}

impl Piece {
    /// Whether it has lost its support and waits to fall.
    pub const fn is_doomed(&self) -> bool {
        self.stability == 0 && !self.foreign
    }

    /// How battered it is.
    pub const fn state(&self) -> DamageState {
        DamageState::of(self.hp, self.max_hp)
    }

    /// Whether the two have the same cells.
    pub(crate) fn lies_as(&self, other: &Self) -> bool {
        (self.kind, self.origin, self.turns) == (other.kind, other.origin, other.turns)
    }
}
