//! Pieces that take time to rise.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::collapse::dequeue;
use super::{Event, World};
use crate::Error;
use crate::overlay::{Flags, PieceId, RISE_TICKS, Record, Slot};

fn entry(record: &Record, slot: Slot) -> (u64, u64, Slot) {
    (record.beat.into(), record.serial, slot)
}

impl World {
    /// Has a site rise by so many ticks at once, as when someone works on it. Returns the ticks that it has left.
    ///
    /// A finished piece stays as it is. Refused as `gone`.
    pub fn hurry(&mut self, id: PieceId, ticks: u32) -> Result<u32, Error> {
        let slot = self.slot_to_change(id)?;
        let left = self.ticks_to_finish(self.records.get(slot));
        if left > 0 && ticks > 0 {
            self.rise_to(slot, left.saturating_sub(ticks));
            self.settle();
        }
        Ok(left.saturating_sub(ticks))
    }

    /// What a site has left at this very tick, where its record has what it had at its last step.
    fn ticks_to_finish(&self, record: &Record) -> u32 {
        if record.ticks_left == 0 || !self.runs_time() {
            return record.ticks_left;
        }
        let now = (self.ticks % u64::from(RISE_TICKS)) as u32;
        after_next_step(record) + (u32::from(record.beat) + RISE_TICKS - now - 1) % RISE_TICKS + 1
    }

    /// Has the sites that are due take a step, earliest placed first.
    pub(crate) fn raise_sites(&mut self) {
        if self.sites.is_empty() || !self.runs_time() {
            return;
        }
        let beat = self.ticks % u64::from(RISE_TICKS);
        let due = self.sites.range((beat, 0, Slot(0))..(beat + 1, 0, Slot(0))).map(|entry| entry.2);
        for slot in
            due.filter(|&slot| !self.records.get(slot).is(Flags::FROZEN | Flags::FOREIGN)).collect::<Vec<_>>()
        {
            self.rise_to(slot, after_next_step(self.records.get(slot)));
        }
    }

    /// Sets what a site has left, with the HP that it gains by that. The caller settles.
    fn rise_to(&mut self, slot: Slot, ticks_left: u32) {
        let (old, catalogue) = (*self.records.get(slot), &self.shapes.catalogue);
        let mut new = old;
        new.set_ticks_left(ticks_left, self.ticks);
        new.hp = (old.hp + new.max_hp(catalogue)).saturating_sub(old.max_hp(catalogue)).max(1);
        let (piece, hp, state) = (new.id, new.hp, new.state(catalogue));
        let is_in_another_state = state != old.state(catalogue);
        self.replace_record(slot, new);
        self.journal.tell(if ticks_left == 0 {
            Event::Finished { piece, hp }
        } else {
            Event::Rose { piece, hp }
        });
        if is_in_another_state {
            self.journal.tell(Event::StateChanged { piece, state });
        }
        if ticks_left == 0 || is_in_another_state {
            self.reconsider(slot);
        }
    }

    /// Overwrites a piece's record with one that may rise at other ticks.
    pub(crate) fn replace_record(&mut self, slot: Slot, new: Record) {
        let old = *self.records.get(slot);
        self.records.replace(slot, new);
        if (old.beat, old.is(Flags::SITE)) != (new.beat, new.is(Flags::SITE)) {
            self.leave_sites(&old, slot);
            self.enter_sites(&new, slot);
        }
    }

    #[inline]
    pub(super) fn enter_sites(&mut self, record: &Record, slot: Slot) {
        if record.is(Flags::SITE) && self.derives_support() {
            Arc::make_mut(&mut self.sites).insert(entry(record, slot));
        }
    }

    #[inline]
    pub(super) fn leave_sites(&mut self, record: &Record, slot: Slot) {
        if record.is(Flags::SITE) {
            dequeue(&mut self.sites, entry(record, slot));
        }
    }
}

/// Steps are counted back from the one that finishes it.
fn after_next_step(site: &Record) -> u32 {
    (site.ticks_left - 1) / RISE_TICKS * RISE_TICKS
}
