//! Pieces in a save or a page.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt::Display;

use serde::{Deserialize, Serialize};

use super::Frame;
use crate::overlay::{FULL_STABILITY, Flags, PieceId, RISE_TICKS, Record};
use crate::pieces::{Catalogue, KindId, MaterialId};
use crate::space::{Turns, Voxel};
use crate::store::put;
use crate::world::{Insertion, Placement, World};
use crate::{Error, Refusal};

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

/// Pieces name kinds and materials through lists of their names, so a catalogue may grow or change its order.
pub(in crate::world) fn put_names(out: &mut Vec<u8>, catalogue: &Catalogue) {
    put(out, &catalogue.kinds().iter().map(|kind| &kind.name).collect::<Vec<_>>());
    put(out, &catalogue.materials().iter().map(|material| &material.name).collect::<Vec<_>>());
}

/// Writes their count, and then each with the step to its serial number and the stability that it lacks. A site
/// also has its ticks and its beat.
pub(in crate::world) fn put_pieces<'a>(
    out: &mut Vec<u8>,
    records: impl ExactSizeIterator<Item = &'a Record>,
) {
    put(out, &(records.len() as u32));
    let mut serial = 0;
    for record in records {
        let piece = SavedPiece {
            id: record.id.key(),
            kind: record.kind.index() as u16,
            material: record.material.index() as u16,
            origin: record.origin.into(),
            turns: record.turns.count(),
            flags: (record.flags & Flags::SAVED).bits() as u16,
            owner: record.owner,
            hp: record.hp,
            version: record.version,
            doomed_at: (record.told_stability() == 0).then_some(record.doomed_at),
            burns_at: record.burns_at,
        };
        let step = record.serial.wrapping_sub(core::mem::replace(&mut serial, record.serial));
        put(out, &(piece, step.cast_signed(), FULL_STABILITY - record.stability));
        if record.is(Flags::SITE) {
            put(out, &(record.ticks_left, record.beat));
        }
    }
}

pub(in crate::world) struct PieceReader {
    frame: Frame,
    /// Version 1 of the save has neither serial numbers nor stability.
    is_short: bool,
    kinds: Vec<Result<KindId, Error>>,
    materials: Vec<Result<MaterialId, Error>>,
}

impl PieceReader {
    /// Takes the names off the front of a body.
    pub(in crate::world) fn new(
        frame: Frame,
        is_short: bool,
        body: &mut &[u8],
        catalogue: &Catalogue,
    ) -> Result<Self, Error> {
        let (kinds, materials): (Vec<String>, Vec<String>) = frame.take(body)?;
        Ok(Self {
            frame,
            is_short,
            kinds: kinds.iter().map(|name| catalogue.kind_id(name)).collect(),
            materials: materials.iter().map(|name| catalogue.material_id(name)).collect(),
        })
    }

    /// Takes a list of pieces off the front of a body, and hands each to `keep` with the stability that it had.
    pub(in crate::world) fn read(
        &self,
        world: &mut World,
        body: &mut &[u8],
        mut keep: impl FnMut(&mut World, Record) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut serial = 0_u64;
        for _ in 0..self.frame.take::<u32>(body)? {
            let saved: SavedPiece = self.frame.take(body)?;
            let (step, lacking): (i64, u16) = if self.is_short { (1, 0) } else { self.frame.take(body)? };
            serial = self.frame.count(serial.wrapping_add_signed(step))?;
            let stability = FULL_STABILITY.saturating_sub(lacking);
            let is_site = Flags::from_bits_truncate(saved.flags.into()).contains(Flags::SITE);
            let (ticks_left, beat): (u32, u8) = if is_site { self.frame.take(body)? } else { (0, 0) };
            let beat = beat % RISE_TICKS as u8;
            let kept = self
                .record(world, &saved, ticks_left)
                .and_then(|record| keep(world, Record { serial, stability, beat, ..record }));
            kept.map_err(|cause| {
                let cause: &dyn Display = match cause {
                    Error::Refused(Refusal::Taken) => &"its id or its cells are another piece's",
                    ref other => other,
                };
                Error::format(format_args!("the saved piece #{} cannot be loaded: {cause}", saved.id))
            })?;
        }
        Ok(())
    }

    fn record(&self, world: &World, saved: &SavedPiece, ticks_left: u32) -> Result<Record, Error> {
        let unlisted = || Error::format("its kind or material is not listed");
        let kind = self.kinds.get(usize::from(saved.kind)).ok_or_else(unlisted)?.clone()?;
        let material = self.materials.get(usize::from(saved.material)).ok_or_else(unlisted)?.clone()?;
        let flags = Flags::from_bits_truncate(saved.flags.into()) - Flags::SITE;
        let flags = flags & Flags::SAVED;
        let placement = Placement::new(kind, Voxel::from(saved.origin))
            .turned(Turns::new(saved.turns.into()))
            .made_of(material)
            .with_id(PieceId::from_key(saved.id));
        let mut record = world.draft_insertion(&Insertion {
            grounded: flags.contains(Flags::GROUNDED),
            hp: Some(saved.hp),
            ticks_left,
            version: saved.version,
            ..placement.into()
        })?;
        record.flags |= flags - Flags::GROUNDED;
        if !record.is(Flags::DOOR) {
            record.flags -= Flags::OPEN | Flags::OWNER_ONLY;
        }
        if world.catalogue().material(material)?.burn_rate == 0 {
            record.flags -= Flags::BURNING;
        }
        record.owner = if record.is(Flags::OWNED) { saved.owner } else { 0 };
        record.doomed_at = saved.doomed_at.map_or(world.ticks, |tick| tick.min(world.ticks));
        let latest = world.ticks + crate::world::BURN_TICKS;
        record.burns_at = if record.is(Flags::BURNING) { saved.burns_at.min(latest) } else { 0 };
        Ok(record)
    }
}

impl World {
    /// Puts in a record that has been read. The caller tells why, and settles.
    pub(in crate::world) fn put_saved(&mut self, record: Record) -> Result<(), Error> {
        self.check_free(&record)?;
        let slot =
            self.put_in(Record { stability: if record.is_fixed() { record.stability } else { 0 }, ..record });
        if record.is(Flags::BURNING) && !record.is(Flags::FROZEN) {
            Arc::make_mut(&mut self.burning).insert((record.burns_at, record.serial, slot));
        }
        Ok(())
    }
}
