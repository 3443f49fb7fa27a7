//! Which pieces touch, and what one offers another.

use alloc::vec::Vec;

use crate::grid::Grid;
use crate::overlay::{DamageState, Flags, Record, Records, Shape, Shapes, Slot};
use crate::pieces::Material;
use crate::space::Voxel;
use crate::terrain::runs;

/// A piece that touches another, and how. Both ways can apply.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub slot: Slot,
    pub vertical: bool,
    pub horizontal: bool,
}

/// What the stability rule reads, apart from the records that it writes.
#[derive(Clone, Copy)]
pub(crate) struct Support<'a> {
    pub grid: &'a Grid,
    pub shapes: &'a Shapes,
    /// Whether battered pieces pass on less.
    pub damage_weakens: bool,
    /// Whether weight counts.
    pub bears_load: bool,
}

impl Support<'_> {
    /// Appends the pieces that touch a shape at `origin`, leaving out `except`. Now and then one comes twice,
    /// each time with some of its ways of touching.
    ///
    /// Settling spends most of its time here. Which spans touch is too irregular to branch on, so each is written
    /// down, and then counted or not.
    pub(crate) fn touching(&self, shape: &Shape, origin: Voxel, except: Option<Slot>, out: &mut Vec<Touch>) {
        const BATCH: usize = 32;
        const COLUMNS_AT_ONCE: usize = 16;
        let (mut cursor, except) = (self.grid.cursor(), except.unwrap_or(Slot(u32::MAX)));
        let (mut found, mut count) = ([Touch::NONE; 2 * BATCH], 0);
        for probes in shape.probes.chunks(COLUMNS_AT_ONCE) {
            // Every column's first span is read before any is needed, so that their cache misses overlap.
            let mut columns = [(&[][..], 0); COLUMNS_AT_ONCE];
            for (column, probe) in columns.iter_mut().zip(probes) {
                let cells = cursor.cells(origin.tile().offset(probe.x, probe.y));
                *column = (cells, cells.first().map_or(i32::MAX, |span| span.first()));
            }
            for (probe, &(mut cells, lowest)) in probes.iter().zip(&columns) {
                let base = origin.z + probe.base;
                let end = base + 64 - (probe.vertical | probe.horizontal).leading_zeros() as i32;
                if lowest >= end {
                    continue;
                }
                if cells.len() > BATCH / 2 {
                    cells = &cells[cells.partition_point(|span| span.first() < base)..];
                    cells = &cells[..cells.partition_point(|span| span.first() < end)];
                }
                for spans in cells.chunks(BATCH) {
                    if count > BATCH {
                        merge(&found[..core::mem::take(&mut count)], out);
                    }
                    for span in spans {
                        let layers = span.layers_from(base);
                        let (vertical, horizontal) =
                            (layers & probe.vertical != 0, layers & probe.horizontal != 0);
                        found[count % (2 * BATCH)] = Touch { slot: span.slot(), vertical, horizontal };
                        count += usize::from((vertical | horizontal) & (span.slot() != except));
                    }
                }
            }
        }
        merge(&found[..count], out);
    }

    /// Appends the pieces that touch a standing one.
    pub(crate) fn neighbours(&self, records: &Records, slot: Slot, out: &mut Vec<Touch>) {
        let record = records.get(slot);
        self.touching(self.shapes.of(record), record.origin, Some(slot), out);
    }

    /// Whether a cell of the shape has solid terrain in it or beneath it, in a column that `counts`.
    pub(crate) fn meets_ground(
        &self,
        shape: &Shape,
        origin: Voxel,
        counts: impl Fn(crate::space::Tile) -> bool,
    ) -> bool {
        let mut cursor = self.grid.cursor();
        shape.columns.iter().any(|column| {
            let tile = origin.tile().offset(column.x, column.y);
            let terrain = cursor.terrain(tile);
            counts(tile)
                && column.spans.iter().any(|span| {
                    runs::within(terrain, origin.z + span.first() - 1, origin.z + span.last())
                        .any(|run| run.is_solid())
                })
        })
    }

    /// Whether every cell of the shape is in a loaded column.
    pub(crate) fn is_loaded(&self, shape: &Shape, origin: Voxel) -> bool {
        let mut cursor = self.grid.cursor();
        shape
            .columns
            .iter()
            .all(|column| !cursor.terrain(origin.tile().offset(column.x, column.y)).is_empty())
    }

    /// Whether `holder` has stability and may hold `held`.
    #[inline]
    pub(crate) fn may_hold(holder: &Record, held: &Record) -> bool {
        let makes_an_exception = || {
            (!holder.is(Flags::LIGHT) || held.is(Flags::LIGHT))
                && (!holder.is(Flags::SITE) || (holder.is(Flags::SCAFFOLDED) && held.is(Flags::SCAFFOLDED)))
        };
        holder.stability > 0 && (!holder.is(Flags::LIGHT | Flags::SITE) || makes_an_exception())
    }

    /// The stability that `held` has through `holder`; 0 if that is not enough to stand.
    #[inline]
    pub(crate) fn offer(&self, holder: &Record, held: &Record, touch: Touch) -> u16 {
        if !Self::may_hold(holder, held) {
            return 0;
        }
        let passed = self.weakened(holder, holder.stability.into()) as u16;
        let material = self.material(held);
        let loss = match (touch.vertical, touch.horizontal) {
            (true, true) => material.vertical_loss.min(material.horizontal_loss),
            (true, false) => material.vertical_loss,
            _ => material.horizontal_loss,
        };
        Some(passed.saturating_sub(loss)).filter(|&left| left >= material.min_stability).unwrap_or(0)
    }

    /// What a piece's damage leaves of a stability or a strength.
    #[inline]
    pub(super) fn weakened(&self, record: &Record, whole: u32) -> u32 {
        match self.felt_damage(record) {
            DamageState::Intact => whole,
            DamageState::Damaged => whole * 4 / 5,
            DamageState::Critical => whole / 2,
        }
    }

    /// A piece's damage, as far as that changes what it passes on.
    #[inline]
    pub(super) fn felt_damage(&self, record: &Record) -> DamageState {
        if !self.damage_weakens {
            return DamageState::Intact;
        }
        record.state(&self.shapes.catalogue)
    }

    #[inline]
    pub(crate) fn material(&self, record: &Record) -> &Material {
        &self.shapes.catalogue.materials()[record.material.index()]
    }
}

impl Touch {
    const NONE: Self = Self { slot: Slot(u32::MAX), vertical: false, horizontal: false };
}

/// Appends up to 64 touches, joining those of one piece unless another piece's hash comes between them.
#[inline]
fn merge(touches: &[Touch], out: &mut Vec<Touch>) {
    let (mut merged, mut count, mut last_at) = ([Touch::NONE; 64], 0, [0_u8; 256]);
    for touch in touches {
        let last_at = &mut last_at[(touch.slot.0.wrapping_mul(0x9e37_79b1) >> 24) as usize];
        let is_new = merged[usize::from(*last_at) % 64].slot != touch.slot;
        *last_at = core::hint::select_unpredictable(is_new, count, *last_at);
        count += u8::from(is_new);
        let entry = &mut merged[usize::from(*last_at) % 64];
        entry.slot = touch.slot;
        entry.vertical |= touch.vertical;
        entry.horizontal |= touch.horizontal;
    }
    out.extend_from_slice(&merged[..count.into()]);
}
