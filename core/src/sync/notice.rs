//! What a replica tells its game.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use super::Farewell;
use crate::{ChunkPos, PieceId, Place, Refusal};

/// The most notices that wait to be taken. Past it the older half is dropped.
const MAX_NOTICES: usize = 1 << 16;

/// Where a replica stands with its server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Status {
    /// The server has not answered yet.
    Joining,
    /// It follows the server.
    Live,
    /// The server cannot save, and stands still until it can.
    Stalled,
    /// The connection has ended. What is shown stays as last confirmed.
    Closed,
}

/// Something that happened to a replica's requests or its connection. Changes to the world are zone events.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum Notice {
    /// The server has let the client in, as the entity `player`.
    Joined { player: u64 },
    /// A request was carried out and is stored. A placement's `piece`, or the first of several, has this id from now on.
    ///
    /// It can follow a rollback that the replica made by itself, since the server has the last word.
    Confirmed { request: u32, piece: Option<PieceId> },
    /// A request was undone: the server refused it, or another player's change got there first.
    RolledBack { request: u32, why: Refusal },
    /// A request was undone because no answer came in time.
    TimedOut { request: u32 },
    /// The player is not where the prediction was.
    Corrected { from: Place, to: Place },
    /// The server cannot save, and stands still.
    Stalled,
    /// It runs again.
    Resumed,
    /// A chunk differs from the server's, and has been asked for again.
    Resync { chunk: ChunkPos },
    /// The server's game has sent a message of its own.
    Message { bytes: Vec<u8> },
    /// The connection has ended, for a reason that `detail` words.
    Closed { why: Farewell, detail: String },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Notices(pub Vec<Notice>);

impl Notices {
    pub(super) fn tell(&mut self, notice: Notice) {
        if self.0.len() == MAX_NOTICES {
            self.0.drain(..MAX_NOTICES / 2);
        }
        self.0.push(notice);
    }
}
