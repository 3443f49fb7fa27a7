//! Putting pieces in and taking them out.

use alloc::vec::Vec;

use super::{Event, Insertion, Placed, Placement, World};
use crate::overlay::{FULL_STABILITY, Flags, MAX_PIECES, Piece, PieceId, Record, Shape, Slot, span};
use crate::pieces::limits::MAX_BUILD_TICKS;
use crate::space::{HEIGHT_UNITS, Voxel};
use crate::support::{Neighbours, Support, Touch};
use crate::terrain::runs;
use crate::{Error, Refusal};

/// A game's keys below this are stepped over by the ids that a world hands out, which so stay exact in JSON.
const COUNTED_IDS: u64 = 1 << 52;

/// The most cells of all pieces together, mirror cells included. It bounds memory where kinds are very large.
pub const MAX_WORLD_CELLS: usize = 1 << 27;

impl World {
    /// The stability that [`place`](Self::place) would give, or the same error. Changes nothing.
    pub fn check(&self, placement: &Placement) -> Result<u16, Error> {
        Ok(self.vet(placement, &mut Vec::new())?.stability)
    }

    /// Builds a piece by the rules. It is a site at first, if its material takes time.
    ///
    /// Refused, for the first that applies, as `unloaded`, `taken`, `buried`, `unsupported`, `weak` or `too_heavy`.
    /// Fails for an unknown kind or material and past the world's limits.
    pub fn place(&mut self, placement: &Placement) -> Result<Placed, Error> {
        self.settle_now();
        let mut touches = Vec::new();
        let record = self.vet(placement, &mut touches)?;
        let slot = self.add(Record { stability: 0, ..record });
        self.predict_stability(slot, record.stability);
        if !self.in_batch {
            self.settle_with(if record.is_root() {
                Neighbours::new()
            } else {
                Neighbours::knowing(slot, touches)
            });
        }
        Ok(Placed { id: record.id, stability: record.stability })
    }

    /// Puts in a piece as it is stated: in any order, and before its terrain if need be.
    ///
    /// Refused as `taken` if a slot that it needs or its id is in use, as `gone` after
    /// [`state_gone`](Self::state_gone), and as `unloaded` in a chunk that is paged out. Fails for an unknown kind or
    /// material and past the world's limits.
    pub fn insert(&mut self, insertion: &Insertion) -> Result<PieceId, Error> {
        let record = self.vet_insertion(insertion)?;
        self.check_paged_in(&record)?;
        if self.ledger.has_buried(record.id, record.version.into()) {
            return Err(Refusal::Gone.into());
        }
        self.add(record);
        self.settle();
        Ok(record.id)
    }

    /// Takes a piece away, protected or not, and returns its last record. Refused as `gone` for a stale id.
    pub fn remove(&mut self, id: PieceId) -> Result<Piece, Error> {
        let piece = self.take_away(self.slot_to_change(id)?);
        self.settle();
        Ok(piece)
    }

    /// The record that placing would store, with its stability. Unless it is a root, this appends what it touches.
    fn vet(&self, placement: &Placement, touches: &mut Vec<Touch>) -> Result<Record, Error> {
        let mut record = self.draft(placement, None)?;
        self.check_inside(&record)?;
        let (support, shape, origin) = (self.support(), self.shapes.of(&record), record.origin);
        if !support.is_loaded(shape, origin) {
            return Err(Refusal::Unloaded.into());
        }
        self.check_paged_in(&record)?;
        self.check_free(&record)?;
        let grounded = support.meets_ground(shape, origin, |_| true);
        if !self.knows_ground(shape, origin) {
            if self.is_in_doubt(shape, origin, grounded || placement.anchored) {
                return Err(Refusal::Unloaded.into());
            }
            record.flags.set(Flags::FAR_GROUND, grounded);
        }
        if grounded && self.is_buried(shape, origin) {
            return Err(Refusal::Buried.into());
        }
        record.flags.set(Flags::GROUNDED, grounded);
        if !record.is_root() {
            support.touching(shape, origin, None, touches);
        }
        record.stability = support.best_offer(&self.records, &record, touches).0;
        if record.stability == 0 {
            if touches.iter().any(|touch| self.is_abroad(touch.slot)) {
                return Err(Refusal::Border.into());
            }
            let is_held =
                touches.iter().any(|touch| Support::may_hold(self.records.get(touch.slot), &record));
            return Err(if is_held { Refusal::Weak } else { Refusal::Unsupported }.into());
        }
        self.check_load(&record)?;
        Ok(record)
    }

    /// The record that inserting would store, not yet settled.
    pub(crate) fn vet_insertion(&self, insertion: &Insertion) -> Result<Record, Error> {
        let record = self.draft_insertion(insertion)?;
        if !record.is(Flags::FOREIGN) {
            self.check_inside(&record)?;
        }
        self.check_free(&record)?;
        Ok(record)
    }

    /// The same, whether or not its place and its id are free.
    pub(super) fn draft_insertion(&self, insertion: &Insertion) -> Result<Record, Error> {
        if insertion.ticks_left > MAX_BUILD_TICKS {
            return Err(Error::limit(format_args!("a site's ticks are past the limit of {MAX_BUILD_TICKS}")));
        }
        let placement = Placement { id: insertion.id.or(insertion.placement.id), ..insertion.placement };
        let mut record = self.draft(&placement, Some(insertion.ticks_left))?;
        record.flags.set(Flags::SCAFFOLDED, insertion.scaffolded);
        let (shape, origin) = (self.shapes.of(&record), record.origin);
        if insertion.hp == Some(0) {
            return Err(Error::invalid("a piece cannot be inserted with 0 HP"));
        }
        self.grid.check_room(shape.bounds(origin))?;
        if insertion.stability > Some(FULL_STABILITY) {
            return Err(Error::invalid("a stated stability must be from 0 to 1"));
        }
        record.flags.set(Flags::FOREIGN, insertion.stability.is_some());
        record.stability = insertion.stability.unwrap_or(0);
        let is_believed = insertion.keeps_ground && self.knows_ground(shape, origin);
        record.flags.set(Flags::GROUNDED, insertion.grounded);
        record.flags.set(Flags::FAR_GROUND, insertion.grounded && !is_believed);
        record.flags = self.judge_ground(&record, false);
        record.hp = record.hp.min(insertion.hp.unwrap_or(u32::MAX));
        record.version = insertion.version;
        if record.is(Flags::DOOR) {
            record.set_door(insertion.door);
        }
        Ok(record)
    }

    /// A new record, once the input and the limits have been checked. By default it takes its material's time.
    fn draft(&self, placement: &Placement, ticks_left: Option<u32>) -> Result<Record, Error> {
        let &Placement { kind: kind_id, origin, turns, material, owner, anchored, protected, id: own } =
            placement;
        let kind = self.catalogue().kind(kind_id)?;
        let material = material.unwrap_or(kind.material);
        let ticks_left = ticks_left.unwrap_or(self.catalogue().material(material)?.build_ticks);
        let shape = self.shapes.get(kind_id, turns);
        shape.bounds(origin.checked()?).checked()?;
        self.check_capacity(shape)?;
        let mut id = PieceId::from_key(self.next_id);
        while id.key() >= COUNTED_IDS && self.records.find(id).is_some() {
            id = PieceId::from_key(id.key().wrapping_add(1));
        }
        let mut flags = Flags::STANDING;
        flags.set(Flags::ANCHORED, anchored);
        flags.set(Flags::PROTECTED, protected);
        flags.set(Flags::OWNED, owner.is_some());
        flags.set(Flags::DOOR, kind.door);
        flags.set(Flags::LIGHT, kind.light);
        let mut record = Record {
            id: own.unwrap_or(id),
            serial: self.next_serial,
            owner: owner.unwrap_or(0),
            doomed_at: self.ticks,
            burns_at: 0,
            origin,
            hp: self.catalogue().site_hp(kind_id, material, ticks_left),
            version: 0,
            rank: 0,
            ticks_left: 0,
            kind: kind_id,
            material,
            stability: 0,
            flags,
            turns,
            beat: 0,
        };
        if ticks_left > 0 {
            record.set_ticks_left(ticks_left, self.ticks);
        }
        Ok(record)
    }

    pub(super) fn check_capacity(&self, shape: &Shape) -> Result<(), Error> {
        if self.cells + shape.cells > MAX_WORLD_CELLS {
            return Err(Error::limit(format_args!("the world is at its limit of {MAX_WORLD_CELLS} cells")));
        }
        if self.records.len() >= MAX_PIECES {
            return Err(Error::limit(format_args!("the world is at its limit of {MAX_PIECES} pieces")));
        }
        Ok(())
    }

    pub(super) fn check_free(&self, record: &Record) -> Result<(), Refusal> {
        if self.records.find(record.id).is_some() || self.obstacle(record).is_some() {
            Err(Refusal::Taken)
        } else {
            Ok(())
        }
    }

    /// A piece that holds a slot which this one needs.
    pub(super) fn obstacle(&self, record: &Record) -> Option<Slot> {
        let (mut cursor, origin) = (self.grid.cursor(), record.origin);
        let held = self.shapes.of(record).columns.iter().find_map(|column| {
            let cells = cursor.cells(origin.tile().offset(column.x, column.y));
            column.spans.iter().find_map(|own| {
                span::within(cells, origin.z + own.first(), origin.z + own.last())
                    .find(|held| held.competes_with(*own))
            })
        });
        held.map(|span| span.slot())
    }

    pub(crate) fn is_buried(&self, shape: &Shape, origin: Voxel) -> bool {
        let mut cursor = self.grid.cursor();
        shape.columns.iter().all(|column| {
            let terrain = cursor.terrain(origin.tile().offset(column.x, column.y));
            column.spans.iter().all(|own| {
                let top = if own.is_filled() { own.top() } else { (own.last() + 1) * HEIGHT_UNITS };
                // Runs are merged, so unbroken solid is always one run.
                runs::within(terrain, origin.z + own.first(), origin.z + own.first())
                    .any(|run| run.is_solid() && run.top() >= origin.z * HEIGHT_UNITS + top)
            })
        })
    }

    /// Stores a vetted record and its cells. The caller settles.
    pub(crate) fn add(&mut self, record: Record) -> Slot {
        self.journal.tell(Event::Placed { piece: record.id });
        self.put_in(record)
    }

    /// [`add`](Self::add), where the caller tells why.
    pub(super) fn put_in(&mut self, record: Record) -> Slot {
        let slot = self.records.add(record);
        let shape = self.shapes.of(&record);
        self.grid.add_cells(shape, record.origin, slot);
        self.cells += shape.cells;
        self.next_serial = self.next_serial.max(record.serial + 1);
        if (self.next_id..COUNTED_IDS.max(self.next_id.saturating_add(1))).contains(&record.id.key()) {
            self.next_id = record.id.key() + 1;
        }
        self.unsettled.stronger.push(slot);
        self.journal.changed(shape.bounds(record.origin));
        self.enter_sites(&record, slot);
        self.doubt_shelter(slot);
        if record.is_fixed() {
            self.reconsider(slot);
        }
        slot
    }

    /// Takes out a piece's record and cells. The caller tells why, and settles.
    pub(crate) fn take_out(&mut self, slot: Slot) -> Piece {
        let record = *self.records.get(slot);
        if record.stability > 0 {
            self.doubt_dependants(slot);
        }
        self.leave_queues(slot);
        self.leave_sites(&record, slot);
        self.forget_decay(record.id);
        let shape = self.shapes.of(&record);
        self.grid.remove_cells(shape, record.origin, slot);
        self.cells -= shape.cells;
        self.records.remove(slot);
        self.ledger.note_freed(record.id);
        self.journal.changed(shape.bounds(record.origin));
        record.piece(self.catalogue())
    }

    #[inline]
    pub(crate) fn slot(&self, id: PieceId) -> Result<Slot, Refusal> {
        self.records.find(id).ok_or(Refusal::Gone)
    }

    /// Takes a piece out, and tells that it was removed. The caller settles.
    pub(super) fn take_away(&mut self, slot: Slot) -> Piece {
        let piece = self.take_out(slot);
        self.journal.tell(Event::Removed { piece });
        piece
    }

    /// [`slot`](Self::slot), but `unloaded` while a part of the piece is paged out.
    pub(crate) fn slot_to_change(&self, id: PieceId) -> Result<Slot, Refusal> {
        Some(self.slot(id)?)
            .filter(|&slot| !self.records.get(slot).is(Flags::FROZEN))
            .ok_or(Refusal::Unloaded)
    }
}
