//! Saving and loading a world's pieces.
//!
//! A save is `WWSV`, the version (u16), the body's length (u64) and its CRC-32 (u32), all little-endian, and
//! then the body in postcard: a [`Head`], and a [`SavedPiece`] for each piece, earliest placed first.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{Insertion, Placement, Queue, World};
use crate::overlay::{Flags, MAX_PIECES, PieceId, Records};
use crate::pieces::{KindId, MaterialId};
use crate::space::{Turns, Voxel};
use crate::{Error, Refusal};

/// The version of the save format that this release writes. It reads every version up to this.
pub const SAVE_VERSION: u16 = 1;

const MAGIC: [u8; 4] = *b"WWSV";
const HEADER_BYTES: usize = 18;
/// Ticks and ids in a save stay below this, so that counting on from them cannot overflow.
const MAX_COUNT: u64 = 1 << 62;

#[derive(Serialize, Deserialize)]
struct Head {
    ticks: u64,
    next_id: u64,
    /// Pieces name kinds and materials through these lists, so a catalogue may grow or change its order.
    kinds: Vec<String>,
    materials: Vec<String>,
    pieces: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedPiece {
    id: u64,
    kind: u16,
    material: u16,
    origin: [i32; 3],
    turns: u8,
    flags: u16,
    owner: u64,
    hp: u32,
    version: u32,
    doomed_at: Option<u64>,
    burns_at: u64,
}

impl World {
    /// Every piece with its id and state, and the tick, as bytes. Terrain, bodies and settings are not in it.
    ///
    /// ```
    /// # use wallwalk_core::{Catalogue, World};
    /// let saved = World::new(Catalogue::builtin()).save();
    /// let mut world = World::new(Catalogue::builtin());
    /// world.restore(&saved)?;
    /// assert!(world.restore(&saved[..saved.len() - 1]).is_err());
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    pub fn save(&self) -> Vec<u8> {
        let head = Head {
            ticks: self.ticks,
            next_id: self.next_id,
            kinds: self.catalogue().kinds().iter().map(|kind| kind.name.clone()).collect(),
            materials: self.catalogue().materials().iter().map(|material| material.name.clone()).collect(),
            pieces: self.records.len() as u32,
        };
        let mut out = append(alloc::vec![0; HEADER_BYTES], &head);
        for slot in self.in_order(self.records.iter().map(|(slot, _)| slot).collect()) {
            let record = self.records.get(slot);
            let piece = SavedPiece {
                id: record.id.key(),
                kind: record.kind.index() as u16,
                material: record.material.index() as u16,
                origin: record.origin.into(),
                turns: record.turns.count(),
                flags: (record.flags & Flags::STORED).bits(),
                owner: record.owner,
                hp: record.hp,
                version: record.version,
                doomed_at: (record.stability == 0).then_some(record.doomed_at),
                burns_at: record.burns_at,
            };
            out = append(out, &piece);
        }
        let (header, body) = out.split_at_mut(HEADER_BYTES);
        header[..4].copy_from_slice(&MAGIC);
        header[4..6].copy_from_slice(&SAVE_VERSION.to_le_bytes());
        header[6..14].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[14..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        out
    }

    /// Replaces all pieces, and the tick, with those of a save. Terrain may be loaded before or after.
    ///
    /// Fails, with the world as it was, for a damaged or newer save, or one whose pieces the catalogue cannot
    /// build.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let (head, mut rest) = postcard::take_from_bytes::<Head>(body_of(bytes)?).map_err(damaged)?;
        if head.pieces as usize > MAX_PIECES || head.ticks > MAX_COUNT || head.next_id > MAX_COUNT {
            return Err(damaged("a count in it is out of range"));
        }
        let kinds: Vec<_> = head.kinds.iter().map(|name| self.catalogue().kind_id(name)).collect();
        let materials: Vec<_> =
            head.materials.iter().map(|name| self.catalogue().material_id(name)).collect();

        let mut world = self.clone();
        world.grid.clear_cells();
        (world.records, world.doomed, world.burning) = (Records::new(), Queue::default(), Queue::default());
        (world.cells, world.ticks, world.next_id) = (0, head.ticks, head.next_id.max(self.next_id));
        for _ in 0..head.pieces {
            let piece;
            (piece, rest) = postcard::take_from_bytes::<SavedPiece>(rest).map_err(damaged)?;
            world.restore_piece(&piece, &kinds, &materials).map_err(|cause| {
                let cause: &dyn Display = match cause {
                    Error::Refused(Refusal::Taken) => &"its id or its cells are another piece's",
                    ref other => other,
                };
                Error::format(format_args!("the saved piece #{} cannot be loaded: {cause}", piece.id))
            })?;
            world.journal.events.clear();
        }
        if !rest.is_empty() {
            return Err(damaged("there are bytes after its last piece"));
        }
        world.settle_now();
        core::mem::swap(&mut world.journal, &mut self.journal);
        world.journal.reset();
        *self = world;
        Ok(())
    }

    fn restore_piece(
        &mut self,
        saved: &SavedPiece,
        kinds: &[Result<KindId, Error>],
        materials: &[Result<MaterialId, Error>],
    ) -> Result<(), Error> {
        let unlisted = || Error::format("its kind or material is not in the save's lists");
        let kind = kinds.get(usize::from(saved.kind)).ok_or_else(unlisted)?.clone()?;
        let material = materials.get(usize::from(saved.material)).ok_or_else(unlisted)?.clone()?;
        let flags = Flags::from_bits_truncate(saved.flags) & Flags::STORED;
        let placement = Placement::new(kind, Voxel::from(saved.origin))
            .turned(Turns::new(saved.turns.into()))
            .made_of(material);
        let mut record = self.vet_insertion(&Insertion {
            id: Some(PieceId::from_key(saved.id)),
            grounded: flags.contains(Flags::GROUNDED),
            hp: Some(saved.hp),
            version: saved.version,
            ..placement.into()
        })?;
        record.flags |= flags - Flags::BURNING - Flags::GROUNDED;
        if !record.is(Flags::DOOR) {
            record.flags -= Flags::OPEN | Flags::OWNER_ONLY;
        }
        record.owner = if record.is(Flags::OWNED) { saved.owner } else { 0 };
        record.doomed_at = saved.doomed_at.map_or(self.ticks, |tick| tick.min(self.ticks));
        let slot = self.add(record);
        if flags.contains(Flags::BURNING) && self.catalogue().material(material)?.burn_rate > 0 {
            self.set_burning(slot, Some(saved.burns_at.min(2 * MAX_COUNT)));
        }
        Ok(())
    }
}

fn append(out: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    // Writing numbers, strings and lists of known length to a `Vec` has no way to fail.
    postcard::to_extend(value, out).unwrap_or_default()
}

fn damaged(cause: impl Display) -> Error {
    Error::format(format_args!("the save is damaged: {cause}"))
}

/// The body of a save whose header and checksum are right.
fn body_of(bytes: &[u8]) -> Result<&[u8], Error> {
    let truncated = || damaged("it is truncated");
    if !bytes.starts_with(&MAGIC[..bytes.len().min(4)]) {
        return Err(Error::format("this is not a Wallwalk save"));
    }
    let (version, rest) = bytes.get(4..).and_then(|rest| rest.split_first_chunk()).ok_or_else(truncated)?;
    match u16::from_le_bytes(*version) {
        0 => return Err(damaged("its version is 0")),
        1..=SAVE_VERSION => {}
        newer => {
            return Err(Error::format(format_args!(
                "the save is of version {newer}, from a newer release; this one reads up to version {SAVE_VERSION}"
            )));
        }
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(truncated)?;
    let (checksum, body) = rest.split_first_chunk().ok_or_else(truncated)?;
    match u64::from_le_bytes(*length).cmp(&(body.len() as u64)) {
        core::cmp::Ordering::Greater => Err(truncated()),
        core::cmp::Ordering::Less => Err(damaged("it is longer than its header says")),
        _ if crc32fast::hash(body) != u32::from_le_bytes(*checksum) => {
            Err(damaged("its checksum does not match"))
        }
        _ => Ok(body),
    }
}
