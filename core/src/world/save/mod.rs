//! Saving and restoring a world. `docs/formats.md` has the layout.

mod frame;
mod pieces;
mod terrain;

use alloc::sync::Arc;
use alloc::vec::Vec;

pub(crate) use frame::Frame;
pub(super) use pieces::{PieceReader, put_names, put_pieces};
use serde::{Deserialize, Serialize};

use super::statements::{Ledger, Precedence};
use super::{Paging, Queue, Settings, World};
use crate::overlay::{Flags, Record, Records};
use crate::store::put;
use crate::terrain::{Matter, Palette};
use crate::walk::Motion;
use crate::{Body, BodyId, Error};

/// The version of the save format that this release writes. It reads every version up to this.
pub const SAVE_VERSION: u16 = 4;

/// The bytes that a save begins with. Its version follows, in two bytes from the lower up.
pub const SAVE_MAGIC: [u8; 4] = *b"WWSV";

pub(crate) const SAVE: Frame = Frame { name: "save", magic: SAVE_MAGIC, version: SAVE_VERSION };

/// What the game has set up. It has types of its own, so that the format outlasts changes to the world's.
#[derive(Serialize, Deserialize)]
struct Setup {
    /// For collapse and for fire.
    budgets: [u32; 2],
    /// `damage_weakens`, `falling_damage`, `mirror` and `keep_edits`.
    switches: [bool; 4],
    palette: Vec<(u32, Matter)>,
    /// Height, terrain step, built step, wading depth and drop; width; whether it climbs, swims and is solid.
    bodies: Vec<([i32; 5], u8, [bool; 3])>,
}

/// A save that has been read into a copy of a world.
pub(crate) struct Restored<'a> {
    pub world: World,
    pub version: u16,
    /// This world's id for each of the save's bodies.
    pub bodies: Vec<BodyId>,
    /// What the layers over the world have added, the lowest first.
    pub layers: Vec<&'a [u8]>,
}

impl World {
    /// All but the ground that the game hands over, as bytes: pieces, terrain edits, settings, palette, bodies and
    /// the tick. [`Zone::save`](crate::Zone::save) adds entities and claims.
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
        self.save_with(&[])
    }

    /// Becomes the world of a save, over the ground that is loaded or that comes later. Edits made since are undone.
    ///
    /// Bodies that are registered keep their ids, and a mirror stays one. A save of version 1 replaces only the
    /// pieces and the tick. Fails, with the world as it was, for a damaged or newer save, or one whose pieces the
    /// catalogue cannot build.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let restored = self.read_save(bytes)?;
        self.resume(restored);
        Ok(())
    }

    pub(crate) fn save_with(&self, layers: &[&[u8]]) -> Vec<u8> {
        SAVE.write(|out| {
            put(out, &(self.ticks, self.next_id));
            put_names(out, self.catalogue());
            put(out, &(self.next_serial, self.setup(), &self.paging));
            put(out, &self.bodies().iter().map(Body::motion).collect::<Vec<_>>());
            let Settings { load, decay_period, decay_budget, .. } = self.settings;
            put(out, &(load, decay_period, decay_budget, self.decay.last));
            self.put_edits(out, None);
            let slots = self.in_order(self.records.iter().map(|(slot, _)| slot).collect());
            put_pieces(out, slots.iter().map(|&slot| self.records.get(slot)));
            put(out, &self.ledger.latest.each_ref().map(|latest| latest.iter().collect::<Vec<_>>()));
            let waiting: Vec<&Record> = self.ledger.waiting.iter().map(|(_, (record, _))| record).collect();
            put_pieces(out, waiting.into_iter());
            put(out, &layers);
        })
    }

    pub(crate) fn read_save<'a>(&self, bytes: &'a [u8]) -> Result<Restored<'a>, Error> {
        let (version, mut body) = SAVE.read(bytes)?;
        let (body, mut world) = (&mut body, self.clone());
        let (ticks, next_id) = SAVE.take(body)?;
        world.grid.clear_cells();
        (world.records, world.doomed, world.burning) = (Records::new(), Queue::default(), Queue::default());
        (world.sites, world.decay) = Default::default();
        (world.ledger, world.paging, world.cells) = (Ledger::default(), Paging::default(), 0);
        (world.ticks, world.next_id) = (SAVE.count(ticks)?, SAVE.count(next_id)?.max(self.next_id));
        let reader = PieceReader::new(SAVE, version == 1, body, self.catalogue())?;
        let (mut bodies, mut layers) = (Vec::new(), Vec::new());
        if version > 1 {
            let (serial, setup);
            (serial, setup, world.paging) = SAVE.take(body)?;
            let motions = if version > 2 { SAVE.take(body)? } else { Vec::new() };
            (world.next_serial, bodies) = (SAVE.count(serial)?, world.set_up(setup, motions)?);
            if version > 3 {
                let Settings { load, decay_period, decay_budget, .. } = &mut world.settings;
                (*load, *decay_period, *decay_budget, world.decay.last) = SAVE.take(body)?;
            }
            world.undo_edits()?;
            world.sections.rewind();
            world.take_edits(SAVE, body)?;
        }
        if world.edits.is_stored && world.paging.has_any_out() {
            return Err(Error::invalid("the save has pieces that are paged out, which a store would miss"));
        }
        world.settled_serial = 0;
        reader.read(&mut world, body, World::put_saved)?;
        if version > 1 {
            for (latest, saved) in
                world.ledger.latest.iter_mut().zip(SAVE.take::<[Vec<(u64, Precedence)>; 2]>(body)?)
            {
                saved.into_iter().for_each(|(id, precedence)| latest.insert(id, precedence));
            }
            reader.read(&mut world, body, |world, record| {
                let stability = if record.is(Flags::FOREIGN) { record.stability } else { 0 };
                world.put_stated(Record { stability, flags: record.flags - Flags::PAGING, ..record });
                Ok(())
            })?;
            layers = SAVE.take(body)?;
        }
        SAVE.end(body)?;
        world.settle_now();
        Ok(Restored { world, version, bodies, layers })
    }

    pub(crate) fn resume(&mut self, Restored { mut world, version, .. }: Restored<'_>) {
        core::mem::swap(&mut world.journal, &mut self.journal);
        world.journal.reset();
        world.journal.is_resuming = version > 1;
        *self = world;
    }

    fn setup(&self) -> Setup {
        let Settings {
            collapse_budget, fire_budget, damage_weakens, falling_damage, mirror, keep_edits, ..
        } = self.settings;
        let measures =
            |&Body { height, width, terrain_step, built_step, wade, drop, climbs, swims, solid, .. }| {
                ([height, terrain_step, built_step, wade, drop], width, [climbs, swims, solid])
            };
        Setup {
            budgets: [collapse_budget, fire_budget],
            // A replica is a mirror by being joined, and not by the game's choice.
            switches: [damage_weakens, falling_damage, mirror && self.derives_support(), keep_edits],
            palette: self.palette.entries().collect(),
            bodies: self.bodies().iter().map(measures).collect(),
        }
    }

    fn set_up(&mut self, setup: Setup, motions: Vec<Motion>) -> Result<Vec<BodyId>, Error> {
        let ([collapse_budget, fire_budget], [damage_weakens, falling_damage, mirror, keep_edits]) =
            (setup.budgets, setup.switches);
        let mirror = mirror || self.settings.mirror;
        self.settings = Settings {
            collapse_budget,
            fire_budget,
            damage_weakens,
            falling_damage,
            mirror,
            keep_edits,
            ..self.settings
        };
        let palette =
            setup.palette.into_iter().fold(Palette::solid(), |palette, (id, it)| palette.with(id, it));
        self.palette = Arc::new(palette);
        let (usual, mut motions) = (Body::default(), motions.into_iter());
        let mut ids = Vec::new();
        for ([height, terrain_step, built_step, wade, drop], width, [climbs, swims, solid]) in setup.bodies {
            let body =
                Body { height, width, terrain_step, built_step, wade, drop, climbs, swims, solid, ..usual };
            ids.push(self.register_body(body.with_motion(motions.next().unwrap_or(usual.motion())))?);
        }
        Ok(ids)
    }
}
