//! What travels as one message of the transport.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{damaged, put, take};
use crate::sync::{Permit, Request};
use crate::{ChunkPos, Error};

/// The version of the protocol. A server refuses a client with another.
pub const PROTOCOL_VERSION: u32 = 5;
/// The most bytes in a client's message.
pub const MAX_CLIENT_BYTES: usize = 8192;
/// The most bytes in a token.
pub const MAX_TOKEN_BYTES: usize = 4096;
/// The most bytes in a message of the game's own from a client.
pub const MAX_SAID_BYTES: usize = 1024;
/// The most bytes in one to a client.
pub const MAX_NEWS_BYTES: usize = 1 << 16;
/// The most entries in each list of a [`Report`].
pub const MAX_LISTED: usize = 64;
/// The most addresses that a client keeps of one zone.
pub const MAX_ADDRESSES: usize = 8;
/// The most bytes in one of those.
pub const MAX_ADDRESS_BYTES: usize = 256;

/// A client's message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ToServer<'a> {
    /// Repeated until the server answers. In every version it begins with a 0 and the version.
    Hello {
        /// The client's [`PROTOCOL_VERSION`].
        version: u32,
        /// Its [`Catalogue::fingerprint`](crate::Catalogue::fingerprint).
        catalogue: u64,
        /// Whatever tells the game who this is.
        token: &'a str,
        /// What it has from another host of the same world.
        resume: Option<Resume>,
    },
    /// Everything that a joined client has to say. Each one makes those before it needless.
    Report(Report),
    /// The client leaves.
    Goodbye,
}

/// How a client goes on at one host of a world where it left off at another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resume {
    /// It stands in for the token, which may have expired since.
    pub permit: Permit,
    /// The client still holds the chunks round its player, and asks only for those that differ.
    pub keeps_world: bool,
}

/// What a client has, lacks and asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// Every part below this number has been applied.
    pub applied: u64,
    /// Parts that have not come, though later ones were sent.
    pub missing: Vec<u64>,
    /// Chunks to send again.
    pub resync: Vec<ChunkPos>,
    /// The number of the first request listed. Earlier ones have been answered or given up.
    pub first: u32,
    /// The unanswered requests in order, each with the version of its piece that the player saw.
    pub requests: Vec<(Request, u32)>,
    /// The bytes of each [`Request::Message`] among them.
    pub messages: Vec<Vec<u8>>,
}

/// A server's message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ToClient<'a> {
    /// The last message. Its layout is the same in every version.
    Closed {
        /// Why, as a value.
        why: Farewell,
        /// Why, for a person.
        detail: &'a str,
    },
    /// Some bytes of a batch.
    Part {
        /// Parts count up from 0.
        number: u64,
        /// It begins a batch that needs no earlier one.
        restarts: bool,
        /// It ends its batch.
        last: bool,
        /// The bytes.
        #[serde(serialize_with = "super::in_one_piece")]
        bytes: &'a [u8],
    },
    /// Sent when there is nothing else, so that a client notices a lost last part.
    Pulse {
        /// Pulses count up, so that an old one is known.
        beat: u64,
        /// Every part below this number has been sent.
        sent: u64,
        /// The server cannot save, and stands still until it can.
        stalled: bool,
    },
    /// The only message to a client whose player is at another host.
    Redirect {
        /// The WebSockets to try, in order.
        addresses: Vec<String>,
    },
}

/// Why a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Farewell {
    /// The two speak different versions of the protocol.
    Version,
    /// The two have different catalogues.
    Catalogue,
    /// The game did not accept the token.
    Token,
    /// The server has all the clients that it takes.
    Full,
    /// The same player has joined on another connection.
    Replaced,
    /// A message could not be read.
    Garbage,
    /// The other side has sent or acknowledged nothing for too long.
    Silent,
    /// The player has nowhere to stand.
    NoRoom,
    /// The server is shutting down.
    Stopping,
    /// The game sent the player away.
    Kicked,
    /// The client said goodbye.
    Left,
    /// The transport has lost the connection, or could not make it.
    Lost,
    /// The player is kept out.
    Banned,
}

impl Farewell {
    /// The word that operations and metrics use, such as `no_room`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Version => "version",
            Self::Catalogue => "catalogue",
            Self::Token => "token",
            Self::Full => "full",
            Self::Replaced => "replaced",
            Self::Garbage => "garbage",
            Self::Silent => "silent",
            Self::NoRoom => "no_room",
            Self::Stopping => "stopping",
            Self::Kicked => "kicked",
            Self::Left => "left",
            Self::Lost => "lost",
            Self::Banned => "banned",
        }
    }

    /// Whether joining again may work by itself.
    pub const fn is_passing(self) -> bool {
        matches!(self, Self::Lost | Self::Silent | Self::Stopping | Self::Full | Self::NoRoom)
    }
}

impl<'a> ToServer<'a> {
    /// The message as bytes.
    pub fn encode(&self) -> Vec<u8> {
        encode(self)
    }

    /// Reads a message. Of a hello in another version only the version is read.
    ///
    /// Fails for a damaged message, and past [`MAX_CLIENT_BYTES`] or [`MAX_LISTED`].
    pub fn decode(bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_CLIENT_BYTES {
            return Err(Error::limit(format_args!(
                "the message is past the limit of {MAX_CLIENT_BYTES} bytes"
            )));
        }
        if let [0, rest @ ..] = bytes {
            let version = take(&mut &*rest)?;
            if version != PROTOCOL_VERSION {
                return Ok(Self::Hello { version, catalogue: 0, token: "", resume: None });
            }
        }
        match decode(bytes)? {
            Self::Report(Report { missing, resync, requests, .. })
                if missing.len().max(resync.len()).max(requests.len()) > MAX_LISTED =>
            {
                Err(Error::limit(format_args!("a list in the message is past the limit of {MAX_LISTED}")))
            }
            Self::Report(report) if report.messages.iter().any(|it| it.len() > MAX_SAID_BYTES) => {
                Err(Error::limit(format_args!(
                    "a message of the game's is past the limit of {MAX_SAID_BYTES} bytes"
                )))
            }
            message => Ok(message),
        }
    }
}

impl<'a> ToClient<'a> {
    /// The most bytes that a part's message has beside its `bytes`.
    pub const PART_OVERHEAD: usize = 18;

    /// The message as bytes.
    pub fn encode(&self) -> Vec<u8> {
        encode(self)
    }

    /// Reads a message. Fails if it is damaged.
    pub fn decode(bytes: &'a [u8]) -> Result<Self, Error> {
        decode(bytes)
    }
}

fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut out = Vec::new();
    put(&mut out, message);
    out
}

fn decode<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> Result<T, Error> {
    let message = take(&mut bytes)?;
    if bytes.is_empty() { Ok(message) } else { Err(damaged("there are bytes after its end")) }
}
