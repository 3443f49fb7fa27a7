//! The changes that make up a batch.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{put, take};
use crate::build::Blueprint;
use crate::sync::{Permit, Rates};
use crate::walk::Character;
use crate::zone::{ClaimId, Entity, Rules};
use crate::{Body, ChunkPos, Error, Piece, PieceId, Place, Refusal, Territory, VoxelBox, World};

/// One thing that a server tells a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum Delta<'a> {
    /// Opens the stream, and again after a gap: who the client is, and the chunks that it should hold. It
    /// forgets other chunks, and all bodies, entities and claims.
    Start { player: u64, rates: Rates, held: Vec<ChunkPos> },
    /// The settings that a prediction needs.
    Rules { rules: Rules, damage_weakens: bool, load: bool },
    /// The server's next body, counted from 0.
    Body(Body),
    /// The player's groups, and whether the player opens doors.
    Rights { groups: Vec<u64>, opens_doors: bool },
    /// A chunk's terrain; its pieces follow. If `again`, all of them do, in place of those that the client has.
    /// If not, those that it has from a neighbouring chunk are left out.
    Chunk {
        chunk: ChunkPos,
        again: bool,
        #[serde(serialize_with = "super::in_one_piece")]
        terrain: &'a [u8],
    },
    /// The columns of a chunk's terrain that have changed.
    Patch {
        chunk: ChunkPos,
        #[serde(serialize_with = "super::in_one_piece")]
        terrain: &'a [u8],
    },
    /// The client no longer holds this chunk, nor the pieces that only it had.
    Leave { chunk: ChunkPos },
    /// What [`World::chunk_hash`] must give at this point.
    Hash { chunk: ChunkPos, hash: u64 },
    /// A piece is gone.
    Removed { piece: PieceId, how: Removal },
    /// An entity is in view, or more than its place has changed.
    Entity { id: u64, at: Place, body: u8, stranded: bool, character: Option<Character> },
    /// An entity is at another place.
    Moved { id: u64, at: Place },
    /// An entity is gone or out of view.
    Gone { id: u64 },
    /// A claim is in view.
    Claim { id: ClaimId, area: VoxelBox, owner: u64, kept: bool },
    /// A claim is gone or out of view.
    Unclaim { id: ClaimId },
    /// A request was carried out, and placed this piece if any.
    Confirmed { request: u32, pieces: Option<(PieceId, u32)> },
    /// A request was refused.
    Refused { request: u32, why: Refusal },
    /// A character has moved, or moves in another way.
    Strode { id: u64, at: Place, character: Character },
    /// The token that a guest joins with from now on.
    Credential(&'a str),
    /// How many pieces the player and the player's groups have in the whole zone, of those that have any.
    Owned(Vec<(u64, u32)>),
    /// A blueprint that may be asked for.
    Offer(#[serde(serialize_with = "super::in_one_piece")] &'a [u8]),
    /// A message of the game's own. They count up from 0, and may come again after a restart.
    Message {
        number: u64,
        #[serde(serialize_with = "super::in_one_piece")]
        bytes: &'a [u8],
    },
    /// An entity in view has struck a piece. The piece's new record comes too.
    Struck(Blow),
    /// The chunks that the zone has for its own.
    Territory(Option<Territory>),
    /// The WebSockets of this host and then of its standbys, and what lets the player in at any host of the world.
    Route { addresses: Vec<String>, permit: Permit },
    /// Ends the stream: the player is in the zone at these WebSockets now, which takes the requests that have no answer.
    Onward { addresses: Vec<String> },
    /// A piece is new or has changed. It is written as its difference from the piece before it in the stream.
    #[serde(skip)]
    Piece(Piece),
}

impl Delta<'static> {
    /// All that a client knows of an entity.
    pub fn entity(Entity { id, at, body, stranded, character }: Entity) -> Self {
        Self::Entity { id, at, body: body.index() as u8, stranded, character }
    }

    /// Where an entity is that a client knows.
    pub fn moved(Entity { id, at, character, .. }: Entity) -> Self {
        character.map_or(Self::Moved { id, at }, |character| Self::Strode { id, at, character })
    }
}

/// One entity's hit on a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blow {
    /// What was hit.
    pub piece: PieceId,
    /// Who hit it.
    pub by: u64,
    /// The HP that it took.
    pub amount: u32,
}

/// How a piece went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Removal {
    /// It was taken away, or is about to be put back turned.
    Taken,
    /// It fell.
    Collapsed,
    /// A hit or debris took its last HP.
    Broken,
    /// A blast did.
    Blasted,
    /// Fire did.
    Burnt,
    /// Decay did.
    Decayed,
}

pub(in crate::sync) fn encode_offer(offer: &Blueprint) -> Vec<u8> {
    let mut out = Vec::new();
    put(&mut out, &(&offer.name, &offer.parts));
    out
}

pub(in crate::sync) fn decode_offer(mut bytes: &[u8]) -> Result<Blueprint, Error> {
    take(&mut bytes).map(|(name, parts)| Blueprint { name, parts, spots: Default::default() })
}

/// The chunks in which a piece has a cell. A client has the piece while it holds one of them.
pub fn chunks_of<'a>(world: &'a World, piece: &Piece) -> impl Iterator<Item = ChunkPos> + use<'a> {
    let known = piece.kind.index() < world.catalogue().kinds().len();
    let (shape, origin) = (known.then(|| world.shapes.get(piece.kind, piece.turns)), piece.origin);
    shape.into_iter().flat_map(move |shape| shape.chunks(origin))
}
