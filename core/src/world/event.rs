//! What a world tells its game.

use crate::overlay::{DamageState, Door, Piece, PieceId};
use crate::pieces::MaterialId;
use crate::space::VoxelBox;

/// What dealt damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A hit, by the entity with this id if it is known.
    Attack(Option<u64>),
    /// A blast.
    Blast,
    /// Fire.
    Fire,
    /// This piece fell on it.
    Debris(PieceId),
    /// It stands outside a kept claim.
    Decay,
}

/// Something that happened to a world. A piece that is gone comes with its last record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum Event {
    /// A piece was placed or inserted.
    Placed { piece: PieceId },
    /// A piece was taken away on purpose.
    Removed { piece: Piece },
    /// A piece lost `amount` HP and has `hp` left.
    Damaged { piece: PieceId, amount: u32, hp: u32, cause: Cause },
    /// A piece was mended and has `hp` now.
    Repaired { piece: PieceId, hp: u32 },
    /// A site has risen further, and has `hp` now.
    Rose { piece: PieceId, hp: u32 },
    /// A site is finished, with `hp`, and holds others from now on.
    Finished { piece: PieceId, hp: u32 },
    /// A piece went into another damage state.
    StateChanged { piece: PieceId, state: DamageState },
    /// A piece is of another material now, at full HP.
    Upgraded { piece: PieceId, material: MaterialId },
    /// A piece lost its last HP.
    Destroyed { piece: Piece, cause: Cause },
    /// A doomed piece fell.
    Collapsed { piece: Piece },
    /// A piece's stability is now this many thousandths; 0 dooms it.
    StabilityChanged { piece: PieceId, stability: u16 },
    /// A door or hatch was opened, closed, locked or unlocked.
    DoorChanged { piece: PieceId, door: Door },
    /// A piece caught fire.
    Ignited { piece: PieceId },
    /// A piece stopped burning and still stands.
    PutOut { piece: PieceId },
    /// Something else in a piece's record changed: its owner, or whether it is grounded, anchored or protected.
    Changed { piece: PieceId },
    /// A piece left with its page. It still stands, in those bytes.
    PagedOut { piece: PieceId },
    /// A piece came in with its page.
    PagedIn { piece: PieceId },
    /// Terrain in this box was loaded, edited or patched.
    TerrainChanged { area: VoxelBox },
    /// The terrain of these columns was unloaded.
    Unloaded { area: VoxelBox },
    /// Anything may have changed: a save was loaded, or more than [`MAX_EVENTS`](super::MAX_EVENTS) events were left waiting.
    Reset,
}
