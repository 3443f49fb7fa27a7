//! Whether terrain holds a piece, while terrain comes and goes.
//!
//! A piece loses its ground only to terrain that shows the ground to be gone. Until then one whose ground is out of
//! sight stays grounded, and is marked `FAR_GROUND`.

use alloc::vec::Vec;

use super::terrain::Arrival;
use super::{Event, World};
use crate::overlay::{Flags, Record, Shape, Slot, Span, span};
use crate::space::{HEIGHT_UNITS, Tile, Voxel, VoxelBox};
use crate::terrain::{Column, TerrainBox, runs};

impl World {
    /// Whether every voxel in and just under a shape's cells is known.
    pub(crate) fn knows_ground(&self, shape: &Shape, origin: Voxel) -> bool {
        self.all_spans(shape, origin, |column, span| column.knows(span.first() - 1, span.last()))
    }

    /// Whether it hangs on unknown voxels if a shape is buried, or, unless it is a root, how it is held.
    pub(crate) fn is_in_doubt(&self, shape: &Shape, origin: Voxel, is_root: bool) -> bool {
        let may_be_buried = |column: Column<'_>, span: Span| {
            (span.first()..=span.last()).all(|z| {
                let needed = if span.is_filled() { span.top() - z * HEIGHT_UNITS } else { HEIGHT_UNITS };
                i32::from(runs::block_at(column.runs, z).solid()) >= needed.min(HEIGHT_UNITS)
                    || !column.knows(z, z)
            })
        };
        !self.knows_ground(shape, origin)
            && (!is_root || (self.all_spans(shape, origin, may_be_buried) && !self.is_buried(shape, origin)))
    }

    /// Whether every voxel in and just under a shape has been handed over. What is only taken for air, over a lower
    /// chunk or box, may yet turn out to be the roof of a cave.
    fn has_all_ground(&self, shape: &Shape, origin: Voxel) -> bool {
        self.all_spans(shape, origin, |column, span| {
            column.absent_in(span.first() - 1, span.last()).next().is_none()
        })
    }

    fn all_spans(&self, shape: &Shape, origin: Voxel, holds: impl Fn(Column<'_>, Span) -> bool) -> bool {
        let mut cursor = self.grid.cursor();
        shape.columns.iter().all(|own| {
            let column = cursor.column(origin.tile().offset(own.x, own.y));
            own.spans.iter().all(|span| holds(column, span.placed(origin.z, Slot(0))))
        })
    }

    /// A record's flags, with `GROUNDED` and `FAR_GROUND` as the terrain has them now. `is_undermined` says that
    /// voxels in or under it, which were there before, have been written over.
    pub(super) fn judge_ground(&self, record: &Record, is_undermined: bool) -> Flags {
        let (shape, origin) = (self.shapes.of(record), record.origin);
        let meets_ground = self.support().meets_ground(shape, origin, |_| true);
        let is_far = record.is(Flags::FAR_GROUND);
        let is_settled = || match meets_ground {
            true => self.knows_ground(shape, origin),
            // A mirror's server decides, and may have ground that the mirror is yet to hear of.
            false => self.has_all_ground(shape, origin) && (is_undermined || !self.settings.mirror),
        };
        let stays_far = is_far && !is_settled();
        let keeps = record.is(Flags::GROUNDED) && if is_far { stays_far } else { !is_undermined };
        let mut flags = record.flags;
        flags.set(Flags::GROUNDED, meets_ground || keeps);
        flags.set(Flags::FAR_GROUND, stays_far);
        flags
    }

    /// Marks the pieces whose ground is in columns that are about to be unloaded.
    pub(super) fn note_ground_leaving(&mut self, area: VoxelBox) {
        let leaves = |tile: Tile| area.contains(Voxel::new(tile.x, tile.y, 0));
        for slot in self.slots_in(area) {
            let record = self.records.get(slot);
            if record.is(Flags::GROUNDED)
                && self.support().meets_ground(self.shapes.of(record), record.origin, leaves)
            {
                self.records.get_mut(slot).flags |= Flags::FAR_GROUND;
            }
        }
    }

    /// The pieces whose footing or whose wait a box concerns, earliest placed first, and whether it may
    /// undermine each.
    pub(super) fn pieces_reached(&self, terrain: &TerrainBox, arrival: Arrival) -> Vec<(Slot, bool)> {
        let mut reached = Vec::new();
        for pos in terrain.bounds.chunks() {
            let Some(chunk) = self.grid.chunk(pos).filter(|chunk| chunk.has_cells()) else { continue };
            for tile in terrain.bounds.clipped(pos).tiles() {
                let (old, cells) = (chunk.terrain(tile.column()), chunk.cells(tile.column()));
                if arrival != Arrival::Edit {
                    // It can make voxels known that lie outside it.
                    reached.extend(cells.iter().map(|span| (span.slot(), false)));
                }
                for run in terrain.column(tile).runs {
                    reached.extend(span::within(cells, run.first(), run.last() + 1).map(|span| {
                        let (low, high) = (run.first().max(span.first() - 1), run.last().min(span.last()));
                        (
                            span.slot(),
                            arrival == Arrival::Edit || runs::within(old, low, high).next().is_some(),
                        )
                    }));
                }
            }
        }
        reached.sort_by_key(|&(slot, may_undermine)| (self.records.get(slot).serial, !may_undermine));
        reached.dedup_by_key(|&mut (slot, _)| slot);
        reached
    }

    /// Judges the ground of every piece that waits for it. The caller settles.
    pub(super) fn reground_waiting_pieces(&mut self) {
        let waiting = self.records.iter().filter(|(_, record)| record.is(Flags::FAR_GROUND));
        for slot in self.in_order(waiting.map(|(slot, _)| slot).collect()) {
            self.reground_piece(slot, false);
        }
    }

    /// Judges a piece's ground anew. The caller settles.
    pub(super) fn reground_piece(&mut self, slot: Slot, is_undermined: bool) {
        if !self.derives_support() {
            return;
        }
        let record = *self.records.get(slot);
        let flags = self.judge_ground(&record, is_undermined);
        if flags != record.flags {
            self.records.get_mut(slot).flags = flags;
        }
        let grounded = flags.contains(Flags::GROUNDED);
        if grounded != record.is(Flags::GROUNDED) {
            self.journal.tell(Event::Changed { piece: record.id });
            if grounded { &mut self.unsettled.stronger } else { &mut self.unsettled.weaker }.push(slot);
            self.doubt_neighbours(slot);
        } else if record.told_stability() == 0 {
            self.unsettled.stronger.push(slot);
        }
    }
}
