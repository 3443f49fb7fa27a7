//! Which pieces touch, and what one offers another.

use alloc::vec::Vec;

use crate::grid::Grid;
use crate::overlay::{DamageState, Flags, Record, Records, Shape, Shapes, Slot, span};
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
}

impl Support<'_> {
    /// Appends each piece that touches a shape at `origin`, once, leaving out `except`.
    pub fn touching(&self, shape: &Shape, origin: Voxel, except: Option<Slot>, out: &mut Vec<Touch>) {
        /// Up to here a search of the list beats sorting it.
        const SHORT: usize = 48;
        let start = out.len();
        let mut cursor = self.grid.cursor();
        for probe in &shape.probes {
            let cells = cursor.cells(origin.tile().offset(probe.x, probe.y));
            for span in span::within(cells, origin.z + probe.low, origin.z + probe.high) {
                let touch =
                    Touch { slot: span.slot(), vertical: probe.vertical, horizontal: probe.horizontal };
                if Some(touch.slot) != except
                    && !out[start..].iter_mut().rev().take(SHORT).any(|seen| seen.absorb(touch))
                {
                    out.push(touch);
                }
            }
        }
        if out.len() - start > SHORT {
            let mut found = out.split_off(start);
            found.sort_unstable_by_key(|touch| touch.slot);
            found.dedup_by(|later, earlier| earlier.absorb(*later));
            out.append(&mut found);
        }
    }

    /// Appends the pieces that touch a standing one.
    pub fn neighbours(&self, records: &Records, slot: Slot, out: &mut Vec<Touch>) {
        let record = records.get(slot);
        self.touching(self.shapes.of(record), record.origin, Some(slot), out);
    }

    /// Whether a cell of the shape has solid terrain in it or beneath it, in a column that `counts`.
    pub fn meets_ground(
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
    pub fn is_loaded(&self, shape: &Shape, origin: Voxel) -> bool {
        let mut cursor = self.grid.cursor();
        shape
            .columns
            .iter()
            .all(|column| !cursor.terrain(origin.tile().offset(column.x, column.y)).is_empty())
    }

    /// Whether `holder` has stability and may hold `held`.
    #[inline]
    pub fn may_hold(holder: &Record, held: &Record) -> bool {
        holder.stability > 0 && (!holder.is(Flags::LIGHT) || held.is(Flags::LIGHT))
    }

    /// The stability that `held` has through `holder`; 0 if that is not enough to stand.
    #[inline]
    pub fn offer(&self, holder: &Record, held: &Record, touch: Touch) -> u16 {
        if !Self::may_hold(holder, held) {
            return 0;
        }
        let catalogue = &self.shapes.catalogue;
        let state = self
            .damage_weakens
            .then(|| DamageState::of(holder.hp, catalogue.full_hp(holder.kind, holder.material)));
        let passed = match state {
            Some(DamageState::Damaged) => holder.stability * 4 / 5,
            Some(DamageState::Critical) => holder.stability / 2,
            _ => holder.stability,
        };
        let material = &catalogue.materials()[held.material.index()];
        let loss = match (touch.vertical, touch.horizontal) {
            (true, true) => material.vertical_loss.min(material.horizontal_loss),
            (true, false) => material.vertical_loss,
            _ => material.horizontal_loss,
        };
        Some(passed.saturating_sub(loss)).filter(|&left| left >= material.min_stability).unwrap_or(0)
    }
}

impl Touch {
    /// Takes in another touch of the same piece.
    #[inline]
    fn absorb(&mut self, other: Self) -> bool {
        let same = self.slot == other.slot;
        if same {
            self.vertical |= other.vertical;
            self.horizontal |= other.horizontal;
        }
        same
    }
}
