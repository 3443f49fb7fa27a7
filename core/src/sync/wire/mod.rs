//! The protocol, for whoever writes a server. A client needs only [`Replica`](super::Replica).
//!
//! A client sends [`ToServer`] messages. The server writes each tick's [`Delta`]s as one batch, and sends that in
//! numbered [`ToClient::Part`]s. All values are in postcard.

mod coder;
mod delta;
mod entities;
mod message;
mod terrain;

use core::fmt::Display;

use serde::Deserialize;

pub use coder::Coder;
pub(super) use coder::stored_flags;
pub use delta::{Blow, Delta, Removal, chunks_of};
pub(super) use delta::{decode_offer, encode_offer};
pub use entities::{decode_entities, encode_entities};
pub use message::{
    Farewell, MAX_ADDRESS_BYTES, MAX_ADDRESSES, MAX_CLIENT_BYTES, MAX_LISTED, MAX_NEWS_BYTES, MAX_SAID_BYTES,
    MAX_TOKEN_BYTES, PROTOCOL_VERSION, Report, Resume, ToClient, ToServer,
};
pub use terrain::{
    encode_edits, encode_terrain, keep_edits, load_edits, load_terrain, replace_edits, terrain_checksum,
};
pub(super) use terrain::{encode_some, is_covered};

use crate::Error;
use crate::store::put;

/// The same bytes as serde gives a slice by itself, but copied at once and not one by one.
fn in_one_piece<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, Error> {
    crate::store::take(bytes).map_err(damaged)
}

#[cold]
fn damaged(cause: impl Display) -> Error {
    Error::format(format_args!("the message is damaged: {cause}"))
}
