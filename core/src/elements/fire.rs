//! Lighting, burning and putting out. Nothing in it is random.

use alloc::vec::Vec;

use crate::overlay::{Flags, Record, Slot, Span, span};
use crate::space::{HEIGHT_UNITS, Voxel, VoxelBox};
use crate::world::BURN_TICKS;
use crate::{Cause, Error, PieceId, Refusal, World};

impl World {
    /// Lights a piece. One that burns already goes on as it was.
    ///
    /// Refused as `gone`, `cannot_burn` (under water too) or `protected`.
    pub fn ignite(&mut self, id: PieceId) -> Result<(), Error> {
        let slot = self.slot_to_change(id)?;
        let record = self.records.get(slot);
        if self.burn_rate(record) == 0 || self.is_under_water(record) {
            return Err(Refusal::CannotBurn.into());
        }
        if record.is(Flags::PROTECTED) {
            return Err(Refusal::Protected.into());
        }
        if !record.is(Flags::BURNING) {
            self.set_burning(slot, Some(self.ticks + BURN_TICKS));
        }
        Ok(())
    }

    /// Puts out the pieces with a cell in any of these voxels, and returns how many.
    ///
    /// Fails, putting out none, for a voxel past the world's limits.
    pub fn douse(&mut self, voxels: &[Voxel]) -> Result<u32, Error> {
        let mut wet = Vec::new();
        for voxel in voxels {
            let slots = self.spans_in(voxel.checked()?).map(Span::slot);
            wet.extend(slots.filter(|&slot| self.records.get(slot).is(Flags::BURNING)));
        }
        Ok(self.put_out(wet))
    }

    /// Puts out each piece that has no seal above it in one of its columns, and returns how many.
    pub fn rain(&mut self) -> u32 {
        let is_exposed = |record: &Record| {
            self.shapes.of(record).columns.iter().any(|column| {
                let tile = record.origin.tile().offset(column.x, column.y);
                let highest = column.spans.iter().map(|span| span.last()).max().unwrap_or(0);
                self.has_seal_above(tile, (record.origin.z + highest + 1) * HEIGHT_UNITS) == Ok(false)
            })
        };
        let wet = self.burning_slots().filter(|&slot| is_exposed(self.records.get(slot))).collect();
        self.put_out(wet)
    }

    /// Puts out the pieces that new terrain in a box leaves under water.
    pub(crate) fn quench(&mut self, area: VoxelBox) {
        if self.burning.is_empty() || !self.runs_time() {
            return;
        }
        let mut wet = self.slots_in(VoxelBox { min: area.min.offset(0, 0, -1), ..area });
        wet.retain(|&slot| {
            self.records.get(slot).is(Flags::BURNING) && self.is_under_water(self.records.get(slot))
        });
        self.put_out(wet);
    }

    /// The pieces on fire, earliest placed first.
    pub fn burning(&self) -> Vec<PieceId> {
        self.ids(self.in_order(self.burning_slots().collect()))
    }

    /// Burns the pieces that are due, longest due first and up to the budget, and returns how many burnt away.
    /// Fire passes from one piece to another only where it `may_pass`.
    pub(crate) fn burn(&mut self, may_pass: &dyn Fn(&Self, Slot, Slot) -> bool) -> u32 {
        let budget = if self.runs_time() { self.settings.fire_budget } else { 0 };
        let due = self.burning.iter().take_while(|entry| entry.0 <= self.ticks).take(budget as usize);
        // A burning piece may have been rotated or restored under water.
        let (wet, due): (Vec<Slot>, Vec<Slot>) =
            due.map(|entry| entry.2).partition(|&slot| self.is_under_water(self.records.get(slot)));
        self.put_out(wet);
        // All spread before any burns away, so the order of placing cannot change what catches.
        let mut caught = Vec::new();
        for &slot in &due {
            let known = caught.len();
            self.spread(slot, &mut caught);
            caught.extract_if(known.., |&mut to| !may_pass(self, slot, to)).for_each(drop);
        }
        let (next, mut burnt) = (Some(self.ticks + BURN_TICKS), 0);
        for slot in self.in_order(caught) {
            self.set_burning(slot, next);
        }
        for slot in due {
            self.set_burning(slot, next);
            burnt += u32::from(self.hurt(slot, self.burn_rate(self.records.get(slot)), Cause::Fire) == Ok(0));
        }
        burnt
    }

    fn put_out(&mut self, slots: Vec<Slot>) -> u32 {
        let slots = self.in_order(slots);
        slots.iter().for_each(|&slot| self.set_burning(slot, None));
        slots.len() as u32
    }

    fn burning_slots(&self) -> impl Iterator<Item = Slot> {
        self.burning.iter().map(|entry| entry.2)
    }

    pub(super) fn burn_rate(&self, record: &Record) -> u32 {
        self.support().material(record).burn_rate
    }

    pub(super) fn spans_in(&self, voxel: Voxel) -> impl Iterator<Item = Span> {
        span::within(self.grid.cells(voxel.tile()), voxel.z, voxel.z)
    }
}
