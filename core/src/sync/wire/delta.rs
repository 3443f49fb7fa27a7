//! The changes that make up a batch.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{damaged, put, take};
use crate::build::Blueprint;
use crate::overlay::Flags;
use crate::pieces::limits::MAX_BUILD_TICKS;
use crate::sync::{Permit, Rates};
use crate::walk::Character;
use crate::zone::{ClaimId, Entity, Rules};
use crate::{
    Access, Body, Catalogue, ChunkPos, Door, Error, FULL_STABILITY, KindId, MaterialId, Piece, PieceId,
    Place, Refusal, Territory, Turns, Voxel, VoxelBox, World,
};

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

/// A piece's first byte has this bit, which no other delta's has, and below it a bit for each field that follows.
const PIECE: u8 = 0x80;

/// The fields from this one on are left out when they are 0, as a new piece's are; the others when they repeat.
const FIRST_RARE: usize = 5;
const FLAGS: usize = 2;
const OWNER: usize = 3;
/// Among the flags: the owner takes eight plain bytes, since as a varint it would take more.
const WIDE_OWNER: u64 = 0x80;
/// Beside the stability lost, since the flags' byte is full: two more, and then the ticks that a site has left.
const FOREIGN: u64 = 1 << 10;
const SCAFFOLDED: u64 = 1 << 11;
const TICKS_LEFT_SHIFT: u32 = 12;

/// Writes or reads one stream of deltas. Each end starts a new one at a [`Delta::Start`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Coder {
    id: u64,
    origin: [i32; 3],
    /// Kind and turns, material, flags, owner, stability lost, HP lost, version.
    fields: [u64; 7],
}

impl Coder {
    /// Appends a delta to a batch.
    pub fn write(&mut self, out: &mut Vec<u8>, delta: &Delta<'_>) {
        let Delta::Piece(piece) = delta else { return put(out, delta) };
        let before = core::mem::replace(self, Self::of(piece));
        let head = out.len();
        out.push(PIECE);
        let offset: [i32; 3] =
            core::array::from_fn(|axis| self.origin[axis].wrapping_sub(before.origin[axis]));
        put(out, &(self.id.wrapping_sub(before.id) as i64, offset));
        for (bit, (&field, &old)) in self.fields.iter().zip(&before.fields).enumerate() {
            if field != if bit < FIRST_RARE { old } else { 0 } {
                out[head] |= 1 << bit;
                match bit {
                    FLAGS => out.push(field as u8),
                    OWNER if self.fields[FLAGS] & WIDE_OWNER != 0 => out.extend(field.to_le_bytes()),
                    _ => put(out, &field),
                }
            }
        }
    }

    /// Takes a delta off the front of a batch. Fails if it is damaged, or its piece is not of this catalogue.
    pub fn read<'a>(&mut self, bytes: &mut &'a [u8], catalogue: &Catalogue) -> Result<Delta<'a>, Error> {
        let &[head @ PIECE..=u8::MAX, ref rest @ ..] = *bytes else { return take(bytes) };
        *bytes = rest;
        let (id, offset): (i64, [i32; 3]) = take(bytes)?;
        self.id = self.id.wrapping_add_signed(id);
        self.origin = core::array::from_fn(|axis| self.origin[axis].wrapping_add(offset[axis]));
        self.fields[FIRST_RARE..].fill(0);
        for bit in (0..self.fields.len()).filter(|bit| head >> bit & 1 == 1) {
            self.fields[bit] = match bit {
                FLAGS => take::<u8>(bytes)?.into(),
                OWNER if self.fields[FLAGS] & WIDE_OWNER != 0 => u64::from_le_bytes(take(bytes)?),
                _ => take(bytes)?,
            };
        }
        self.piece(catalogue).map(Delta::Piece).ok_or_else(|| damaged("a piece in it is out of range"))
    }

    fn of(piece: &Piece) -> Self {
        let owner = piece.owner.unwrap_or(0);
        let fields = [
            (piece.kind.index() as u64) << 2 | u64::from(piece.turns.count()),
            piece.material.index() as u64,
            u64::from((stored_flags(piece) - Flags::FOREIGN - Flags::BUILDING).bits())
                | if owner >> 56 == 0 { 0 } else { WIDE_OWNER },
            owner,
            u64::from(FULL_STABILITY.saturating_sub(piece.stability))
                | if piece.foreign { FOREIGN } else { 0 }
                | if piece.scaffolded { SCAFFOLDED } else { 0 }
                | u64::from(piece.ticks_left) << TICKS_LEFT_SHIFT,
            piece.max_hp.saturating_sub(piece.hp).into(),
            piece.version.into(),
        ];
        Self { id: piece.id.key(), origin: piece.origin.into(), fields }
    }

    fn piece(&self, catalogue: &Catalogue) -> Option<Piece> {
        let [shape, material, flags, owner, stability_lost, hp_lost, version] = self.fields;
        let kind = KindId::from_index((shape >> 2).try_into().ok()?);
        let material = MaterialId::from_index(material.try_into().ok()?);
        catalogue.material(material).ok()?;
        let (flags, full_hp) = (Flags::from_bits_truncate(flags as u32), catalogue.full_hp(kind, material));
        let ticks_left =
            (stability_lost >> TICKS_LEFT_SHIFT).try_into().ok().filter(|&it| it <= MAX_BUILD_TICKS)?;
        let max_hp = catalogue.site_hp(kind, material, ticks_left);
        let access = if flags.contains(Flags::OWNER_ONLY) { Access::Owner } else { Access::Public };
        Some(Piece {
            id: PieceId::from_key(self.id),
            kind,
            material,
            origin: Voxel::from(self.origin).checked().ok()?,
            turns: Turns::new((shape & 3) as i32),
            owner: flags.contains(Flags::OWNED).then_some(owner),
            hp: max_hp.checked_sub(hp_lost.try_into().ok()?).filter(|&hp| hp > 0)?,
            full_hp,
            max_hp,
            ticks_left,
            scaffolded: stability_lost & SCAFFOLDED != 0,
            stability: FULL_STABILITY.checked_sub((stability_lost % FOREIGN) as u16)?,
            grounded: flags.contains(Flags::GROUNDED),
            anchored: flags.contains(Flags::ANCHORED),
            foreign: stability_lost & FOREIGN != 0,
            protected: flags.contains(Flags::PROTECTED),
            burning: flags.contains(Flags::BURNING),
            door: catalogue
                .kind(kind)
                .ok()?
                .door
                .then_some(Door { open: flags.contains(Flags::OPEN), access }),
            version: version.try_into().ok()?,
        })
    }
}

pub(in crate::sync) fn stored_flags(piece: &Piece) -> Flags {
    let (door, mut flags) = (piece.door.unwrap_or_default(), Flags::empty());
    flags.set(Flags::GROUNDED, piece.grounded);
    flags.set(Flags::ANCHORED, piece.anchored);
    flags.set(Flags::FOREIGN, piece.foreign);
    flags.set(Flags::PROTECTED, piece.protected);
    flags.set(Flags::OPEN, door.open);
    flags.set(Flags::OWNER_ONLY, door.access == Access::Owner);
    flags.set(Flags::OWNED, piece.owner.is_some());
    flags.set(Flags::BURNING, piece.burning);
    flags.set(Flags::SITE, piece.ticks_left > 0);
    flags.set(Flags::SCAFFOLDED, piece.scaffolded);
    flags
}
