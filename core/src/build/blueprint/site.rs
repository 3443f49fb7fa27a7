//! Where and how a blueprint is placed.

use crate::{Tile, Turns, Voxel};

/// Where and for whom a blueprint is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The column of the blueprint's origin.
    pub tile: Tile,
    /// The origin's z. Without one, the ground floor comes to lie just above the highest ground under it.
    pub z: Option<i32>,
    /// Quarter turns about the origin.
    pub turns: Turns,
    /// The owner of every piece. Without one, doors for the owner only become public.
    pub owner: Option<u64>,
    /// The pieces take no damage, and players may not remove them.
    pub protected: bool,
    /// Adds foundations and doorsteps where the ground is lower than the ground floor. On by default.
    pub footings: bool,
    /// Swaps east and west about the origin's tile, before it is turned.
    pub mirrored: bool,
    /// Every piece stands whatever is under it. For a level's author, never a player.
    pub anchored: bool,
    /// Each piece rises as a site, if its material takes time. What an entity builds always does.
    pub takes_time: bool,
}

impl Site {
    /// A site at an exact origin.
    pub const fn at(origin: Voxel) -> Self {
        Self { z: Some(origin.z), ..Self::on_ground(origin.tile()) }
    }

    /// A site at the height of the ground.
    pub const fn on_ground(tile: Tile) -> Self {
        Self {
            tile,
            z: None,
            turns: Turns::new(0),
            owner: None,
            protected: false,
            footings: true,
            mirrored: false,
            anchored: false,
            takes_time: false,
        }
    }

    /// This site with these turns.
    #[must_use]
    pub const fn turned(self, turns: Turns) -> Self {
        Self { turns, ..self }
    }

    /// This site with east and west swapped.
    #[must_use]
    pub const fn mirror(self) -> Self {
        Self { mirrored: true, ..self }
    }

    /// This site with every piece anchored.
    #[must_use]
    pub const fn anchor(self) -> Self {
        Self { anchored: true, ..self }
    }

    /// This site with an owner.
    #[must_use]
    pub const fn owned_by(self, owner: u64) -> Self {
        Self { owner: Some(owner), ..self }
    }
}
