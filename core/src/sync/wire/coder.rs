//! A batch's bytes: each delta in postcard, but a piece as its difference from the piece before it.

use alloc::vec::Vec;

use super::{Delta, damaged, put, take};
use crate::overlay::Flags;
use crate::pieces::limits::MAX_BUILD_TICKS;
use crate::{
    Access, Catalogue, Door, Error, FULL_STABILITY, KindId, MaterialId, Piece, PieceId, Turns, Voxel,
};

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
