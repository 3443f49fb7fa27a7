//! What a game says of a piece that it puts in.

use crate::overlay::{Door, Piece, PieceId};
use crate::pieces::{KindId, MaterialId};
use crate::space::{Turns, Voxel};

/// A piece to be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// Its kind.
    pub kind: KindId,
    /// The voxel of its origin cell.
    pub origin: Voxel,
    /// Its quarter turns about that cell.
    pub turns: Turns,
    /// By default the kind's own.
    pub material: Option<MaterialId>,
    /// The player or group that owns it.
    pub owner: Option<u64>,
    /// It stands whatever is under it. For a level's author, never a player.
    pub anchored: bool,
    /// It takes no damage, and players may not remove it.
    pub protected: bool,
    /// The game's own key; by default the world hands one out.
    pub id: Option<PieceId>,
}

impl Placement {
    /// A piece of the kind's own material, not turned, with no owner.
    pub const fn new(kind: KindId, origin: Voxel) -> Self {
        Self {
            kind,
            origin,
            turns: Turns::new(0),
            material: None,
            owner: None,
            anchored: false,
            protected: false,
            id: None,
        }
    }

    /// This placement with these turns.
    #[must_use]
    pub const fn turned(self, turns: Turns) -> Self {
        Self { turns, ..self }
    }

    /// This placement in another material.
    #[must_use]
    pub const fn made_of(self, material: MaterialId) -> Self {
        Self { material: Some(material), ..self }
    }

    /// This placement with an owner.
    #[must_use]
    pub const fn owned_by(self, owner: u64) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// This placement under the game's own key.
    #[must_use]
    pub const fn with_id(self, id: PieceId) -> Self {
        Self { id: Some(id), ..self }
    }

    /// This placement, anchored.
    #[must_use]
    pub const fn anchor(self) -> Self {
        Self { anchored: true, ..self }
    }
}

impl From<&Piece> for Placement {
    /// The placement that would build this piece again, under a new id.
    fn from(piece: &Piece) -> Self {
        let &Piece { kind, origin, turns, material, owner, anchored, protected, .. } = piece;
        Self { kind, origin, turns, material: Some(material), owner, anchored, protected, id: None }
    }
}

/// A piece as a game's own protocol or database states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Insertion {
    /// What and where.
    pub placement: Placement,
    /// The game's own key; by default the placement's.
    pub id: Option<PieceId>,
    /// It is grounded until every voxel in and just under it has come, and then if those show it.
    pub grounded: bool,
    /// With `grounded`: it stays so even if the terrain that is there now shows no ground for it.
    pub keeps_ground: bool,
    /// By default, and at most, its [`Piece::max_hp`]; at least 1.
    pub hp: Option<u32>,
    /// Its [`Piece::ticks_left`]: by default it is finished.
    pub ticks_left: u32,
    /// Its [`Piece::scaffolded`].
    pub scaffolded: bool,
    /// Its state, if it is a door or a hatch.
    pub door: Door,
    /// Its [`Piece::version`].
    pub version: u32,
    /// In thousandths, for a piece that another zone holds up. It passes that on, and never falls here.
    pub stability: Option<u16>,
}

impl From<Placement> for Insertion {
    fn from(placement: Placement) -> Self {
        Self {
            placement,
            id: None,
            grounded: false,
            keeps_ground: false,
            hp: None,
            ticks_left: 0,
            scaffolded: false,
            door: Door::default(),
            version: 0,
            stability: None,
        }
    }
}

impl From<&Piece> for Insertion {
    /// The insertion that restores this piece under its id.
    fn from(piece: &Piece) -> Self {
        let &Piece { id, grounded, hp, ticks_left, scaffolded, door, version, .. } = piece;
        Self {
            placement: piece.into(),
            id: Some(id),
            grounded,
            keeps_ground: false,
            hp: Some(hp),
            ticks_left,
            scaffolded,
            door: door.unwrap_or_default(),
            version,
            stability: piece.foreign.then_some(piece.stability),
        }
    }
}

/// A piece that now stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placed {
    /// Its id.
    pub id: PieceId,
    /// In thousandths.
    pub stability: u16,
}
