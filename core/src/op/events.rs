//! Events as answers.

use super::prelude::*;
use super::{Answer, characters};
use crate::zone::{self, ClaimId};
use crate::{Catalogue, DamageState, ZoneEvent};

answers! {
    /// Something that happened.
    #[serde(tag = "event", rename_all = "snake_case")]
    pub(super) enum Event {
        /// A piece was placed or inserted.
        Placed { piece: PieceKey },
        /// A piece was taken away on purpose.
        Removed { piece: PieceKey, record: Piece },
        /// A piece lost `amount` HP, and has `hp` left.
        Damaged { piece: PieceKey, amount: u32, hp: u32, #[serde(flatten)] caused: Caused },
        /// A piece got HP back, and has `hp` now.
        Repaired { piece: PieceKey, hp: u32 },
        /// A piece went into another damage state.
        StateChanged { piece: PieceKey, state: DamageState },
        /// A piece is made of another `material` now.
        Upgraded { piece: PieceKey, material: String },
        /// A piece lost its last HP.
        Destroyed { piece: PieceKey, record: Piece, #[serde(flatten)] caused: Caused },
        /// A doomed piece fell.
        Collapsed { piece: PieceKey, record: Piece },
        /// A piece has another `stability` now. With 0 it is doomed.
        StabilityChanged { piece: PieceKey, stability: f64 },
        /// A door or a hatch was opened, closed, locked or unlocked.
        DoorChanged { piece: PieceKey, open: bool, access: Access },
        /// A piece caught fire.
        Ignited { piece: PieceKey },
        /// A piece stopped burning, and still stands.
        PutOut { piece: PieceKey },
        /// Something else in a piece's record changed.
        Changed { piece: PieceKey },
        /// A piece left with its chunk's page.
        PagedOut { piece: PieceKey },
        /// A piece came in with its chunk's page.
        PagedIn { piece: PieceKey },
        /// Terrain between two voxels was loaded, edited or patched.
        TerrainChanged { from: Voxel, to: Voxel },
        /// Terrain between two voxels was unloaded.
        Unloaded { from: Voxel, to: Voxel },
        /// Anything may have changed: a save was restored, or too many events were left waiting.
        Reset,
        /// An entity lost its footing and `fell` so many metres, or was lifted.
        Regrounded { entity: Id, from: Feet, to: Feet, fell: f64 },
        /// An entity lost its footing, and has nowhere to stand.
        Stranded { entity: Id, at: Feet },
        /// An entity took a step that the game did not make for it.
        Moved { entity: Id, from: Feet, to: Feet },
        /// An entity under orders reached its goal.
        Arrived { entity: Id, at: Feet },
        /// An entity under orders found no way.
        Stuck { entity: Id, at: Feet },
        /// An entity has come beside the `target` that it follows, or within its range and sight.
        InRange { entity: Id, target: Id },
        /// The `target` that an entity followed has left the zone, and its orders have ended.
        TargetLost { entity: Id, target: Id },
        /// An entity went through a shut door or hatch, which stays shut.
        DoorPassed { entity: Id, piece: PieceKey },
        /// A character has come down or caught a ladder. It `fell` so many metres from its highest point.
        Landed { entity: Id, at: Feet, fell: f64 },
        /// An area was claimed.
        Claimed(Claim),
        /// A claim was given up.
        Unclaimed(Claim),
        /// A site has risen further, and has `hp` now.
        Rose { piece: PieceKey, hp: u32 },
        /// A site is finished, with `hp`, and holds others from now on.
        Finished { piece: PieceKey, hp: u32 },
    }

    pub(super) struct Caused {
        cause: Cause,
        /// The attacker, or the piece that fell on it.
        by: Option<Id>,
    }

    /// What dealt damage.
    #[serde(rename_all = "snake_case")]
    enum Cause {
        /// The game, or a mob that breaks in.
        Attack,
        /// A blast.
        Blast,
        /// Fire.
        Fire,
        /// A piece that fell on it.
        Debris,
        /// It stands outside a kept claim.
        Decay,
    }

    /// An area in which only its owner builds.
    pub(super) struct Claim {
        claim: ClaimKey,
        /// Its least voxel.
        from: Voxel,
        /// Its greatest voxel.
        to: Voxel,
        owner: Owner,
        /// True if it is not kept, so that the pieces in it decay.
        #[serde(skip_serializing_if = "Option::is_none")]
        lapsed: Option<bool>,
    }
}

/// An event as the operation `events` lists it: an object whose key `event` names it.
pub fn event_answer(event: &ZoneEvent, catalogue: &Catalogue) -> Answer {
    Answer::of(&Event::new(event, catalogue))
}

impl Event {
    pub(super) fn new(event: &ZoneEvent, catalogue: &Catalogue) -> Self {
        match *event {
            ZoneEvent::World(ref event) => Self::of_world(event, catalogue),
            ZoneEvent::Regrounded { entity, from, to, fell } => Self::Regrounded {
                entity: Id(entity),
                from: from.into(),
                to: to.into(),
                fell: characters::fell(fell),
            },
            ZoneEvent::Landed { entity, at, fell } => {
                Self::Landed { entity: Id(entity), at: at.into(), fell: characters::fell(fell) }
            }
            ZoneEvent::Stranded { entity, at } => Self::Stranded { entity: Id(entity), at: at.into() },
            ZoneEvent::Claimed { id, claim } => Self::Claimed(Claim::new(id, claim)),
            ZoneEvent::Unclaimed { id, claim } => Self::Unclaimed(Claim::new(id, claim)),
            ZoneEvent::Moved { entity, from, to } => {
                Self::Moved { entity: Id(entity), from: from.into(), to: to.into() }
            }
            ZoneEvent::Arrived { entity, at } => Self::Arrived { entity: Id(entity), at: at.into() },
            ZoneEvent::Stuck { entity, at } => Self::Stuck { entity: Id(entity), at: at.into() },
            ZoneEvent::InRange { entity, target } => Self::InRange { entity: Id(entity), target: Id(target) },
            ZoneEvent::TargetLost { entity, target } => {
                Self::TargetLost { entity: Id(entity), target: Id(target) }
            }
            ZoneEvent::DoorPassed { entity, piece } => {
                Self::DoorPassed { entity: Id(entity), piece: piece.into() }
            }
        }
    }

    fn of_world(event: &crate::Event, catalogue: &Catalogue) -> Self {
        use crate::Event::*;
        let record = |piece| Piece::new(piece, catalogue);
        match *event {
            Placed { piece } => Self::Placed { piece: piece.into() },
            Removed { ref piece } => Self::Removed { piece: piece.id.into(), record: record(piece) },
            Damaged { piece, amount, hp, cause } => {
                Self::Damaged { piece: piece.into(), amount, hp, caused: cause.into() }
            }
            Repaired { piece, hp } => Self::Repaired { piece: piece.into(), hp },
            Rose { piece, hp } => Self::Rose { piece: piece.into(), hp },
            Finished { piece, hp } => Self::Finished { piece: piece.into(), hp },
            StateChanged { piece, state } => Self::StateChanged { piece: piece.into(), state },
            Upgraded { piece, material } => Self::Upgraded {
                piece: piece.into(),
                material: catalogue.materials()[material.index()].name.clone(),
            },
            Destroyed { ref piece, cause } => {
                Self::Destroyed { piece: piece.id.into(), record: record(piece), caused: cause.into() }
            }
            Collapsed { ref piece } => Self::Collapsed { piece: piece.id.into(), record: record(piece) },
            StabilityChanged { piece, stability } => {
                Self::StabilityChanged { piece: piece.into(), stability: fraction(stability) }
            }
            DoorChanged { piece, door } => {
                Self::DoorChanged { piece: piece.into(), open: door.open, access: door.access }
            }
            Ignited { piece } => Self::Ignited { piece: piece.into() },
            PutOut { piece } => Self::PutOut { piece: piece.into() },
            Changed { piece } => Self::Changed { piece: piece.into() },
            PagedOut { piece } => Self::PagedOut { piece: piece.into() },
            PagedIn { piece } => Self::PagedIn { piece: piece.into() },
            TerrainChanged { area } => Self::TerrainChanged { from: area.min, to: area.max },
            Unloaded { area } => Self::Unloaded { from: area.min, to: area.max },
            Reset => Self::Reset,
        }
    }
}

impl From<crate::Cause> for Caused {
    fn from(cause: crate::Cause) -> Self {
        let (cause, by) = match cause {
            crate::Cause::Attack(by) => (Cause::Attack, by),
            crate::Cause::Blast => (Cause::Blast, None),
            crate::Cause::Fire => (Cause::Fire, None),
            crate::Cause::Decay => (Cause::Decay, None),
            crate::Cause::Debris(piece) => (Cause::Debris, Some(piece.key())),
        };
        Self { cause, by: by.map(Id) }
    }
}

impl Claim {
    pub(super) fn new(id: ClaimId, zone::Claim { area, owner, kept }: zone::Claim) -> Self {
        Self {
            claim: ClaimKey(id.key()),
            from: area.min,
            to: area.max,
            owner: Owner(owner),
            lapsed: (!kept).then_some(true),
        }
    }
}
