//! What a player may ask for. The server and the replica carry a request out by the same code.

use serde::{Deserialize, Serialize};

use crate::walk::{Input, Stride};
use crate::{
    Direction, Door, Error, KindId, MaterialId, PieceId, Place, Placement, Refusal, Turns, Voxel, Zone,
};

/// Above every id that a world counts out, and low enough to stay exact in JSON.
const FIRST_PREDICTED: u64 = 3 << 51;

/// The id that the piece of a placing request has until the server confirms it.
pub const fn predicted_id(request: u32) -> PieceId {
    PieceId::from_key(FIRST_PREDICTED + request as u64)
}

/// Whether this is the id of a piece that the server has not confirmed.
pub const fn is_predicted(id: PieceId) -> bool {
    id.key().wrapping_sub(FIRST_PREDICTED) <= u32::MAX as u64
}

/// Something that a player asks of the server. It cannot say who or where the player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum Request {
    /// Builds a piece, by default of the kind's own material. It is the player's own unless `owner` names one
    /// of the player's groups.
    Place { kind: KindId, origin: Voxel, turns: Turns, material: Option<MaterialId>, owner: Option<u64> },
    /// Takes a piece away.
    Remove { piece: PieceId },
    /// Gives a piece these turns about its origin.
    Rotate { piece: PieceId, turns: Turns },
    /// Makes a piece of another material.
    Upgrade { piece: PieceId, material: MaterialId },
    /// Mends a piece to its full HP.
    Repair { piece: PieceId },
    /// Opens, closes, locks or unlocks a door or hatch.
    Door { piece: PieceId, door: Door },
    /// Takes one step.
    Step { direction: Direction },
    /// Moves the player's character for one tick.
    Input { input: Input },
}

/// What a request did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum Outcome {
    /// A piece stands, with a stability in thousandths.
    Placed { piece: PieceId, stability: u16 },
    /// A piece was changed or taken away.
    Changed { piece: PieceId },
    /// The player is at this place now.
    Stepped { at: Place },
    /// The player's character has made this stride.
    Strode { stride: Stride },
}

impl Request {
    /// A request to build a piece of the kind's own material, as the player's own.
    pub const fn place(kind: KindId, origin: Voxel, turns: Turns) -> Self {
        Self::Place { kind, origin, turns, material: None, owner: None }
    }

    /// The standing piece that it would change.
    pub fn piece(mut self) -> Option<PieceId> {
        self.piece_mut().copied()
    }

    /// This request with its piece under the id that `rename` gives, where it gives one.
    #[must_use]
    pub fn renamed(mut self, rename: impl FnOnce(PieceId) -> Option<PieceId>) -> Self {
        if let Some(piece) = self.piece_mut() {
            *piece = rename(*piece).unwrap_or(*piece);
        }
        self
    }

    /// Whether it moves the player.
    pub const fn is_move(self) -> bool {
        matches!(self, Self::Step { .. } | Self::Input { .. })
    }

    fn piece_mut(&mut self) -> Option<&mut PieceId> {
        match self {
            Self::Remove { piece }
            | Self::Rotate { piece, .. }
            | Self::Upgrade { piece, .. }
            | Self::Repair { piece }
            | Self::Door { piece, .. } => Some(piece),
            Self::Place { .. } | Self::Step { .. } | Self::Input { .. } => None,
        }
    }

    /// Carries it out for a player who saw its piece at `version`, by the zone's rules for that entity.
    ///
    /// Refused as `stale` if the piece is at another version, and otherwise as the zone's own call is.
    pub fn perform(self, zone: &mut Zone, player: u64, version: u32) -> Result<Outcome, Error> {
        if let Some(piece) = self.piece()
            && zone.world().piece(piece).ok_or(Refusal::Gone)?.version != version
        {
            return Err(Refusal::Stale.into());
        }
        let by = Some(player);
        let piece = match self {
            Self::Step { direction } => return Ok(Outcome::Stepped { at: zone.step(player, direction)? }),
            // A link delivers inputs in bunches, so the zone waits up to a second before it lets the player fall.
            Self::Input { input } => {
                return Ok(Outcome::Strode {
                    stride: zone.input_with_slack(player, input, zone.rules().ticks_per_second)?,
                });
            }
            Self::Place { kind, origin, turns, material, owner } => {
                let placement = Placement { turns, material, owner, ..Placement::new(kind, origin) };
                let placed = zone.place(&placement, by)?;
                return Ok(Outcome::Placed { piece: placed.id, stability: placed.stability });
            }
            Self::Remove { piece } => zone.remove(piece, by).map(|_| piece),
            Self::Rotate { piece, turns } => zone.rotate(piece, turns, by).map(|_| piece),
            Self::Upgrade { piece, material } => zone.upgrade(piece, material, by).map(|_| piece),
            Self::Repair { piece } => zone.repair(piece, u32::MAX, by).map(|_| piece),
            Self::Door { piece, door } => zone.set_door(piece, door, by).map(|()| piece),
        }?;
        Ok(Outcome::Changed { piece })
    }
}
