//! Putting pieces in and taking them out.

use alloc::vec::Vec;

use super::{Event, World};
use crate::overlay::{Door, Flags, MAX_PIECES, Piece, PieceId, Record, Shape, Slot, span};
use crate::pieces::{KindId, MaterialId};
use crate::space::{HEIGHT_UNITS, Turns, Voxel};
use crate::support::{Neighbours, Support, Touch};
use crate::terrain::runs;
use crate::{Error, Refusal};

/// A game's keys below this are stepped over by the ids that a world hands out, which so stay exact in JSON.
const COUNTED_IDS: u64 = 1 << 52;

/// The most cells of all pieces together, mirror cells included. It bounds memory where kinds are very large.
pub const MAX_WORLD_CELLS: usize = 1 << 27;

/// A piece to be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// Its kind.
    pub kind: KindId,
    /// The voxel of its origin cell.
    pub origin: Voxel,
    /// Its quarter turns about that cell.
    pub turns: Turns,
    /// By default the kind's own.
    pub material: Option<MaterialId>,
    /// The player or group that owns it.
    pub owner: Option<u64>,
    /// It stands whatever is under it. For a level's author, never a player.
    pub anchored: bool,
    /// It takes no damage, and players may not remove it.
    pub protected: bool,
}

impl Placement {
    /// A piece of the kind's own material, not turned, with no owner.
    pub const fn new(kind: KindId, origin: Voxel) -> Self {
        Self {
            kind,
            origin,
            turns: Turns::new(0),
            material: None,
            owner: None,
            anchored: false,
            protected: false,
        }
    }

    /// This placement with these turns.
    #[must_use]
    pub const fn turned(self, turns: Turns) -> Self {
        Self { turns, ..self }
    }

    /// This placement in another material.
    #[must_use]
    pub const fn made_of(self, material: MaterialId) -> Self {
        Self { material: Some(material), ..self }
    }

    /// This placement with an owner.
    #[must_use]
    pub const fn owned_by(self, owner: u64) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// This placement, anchored.
    #[must_use]
    pub const fn anchor(self) -> Self {
        Self { anchored: true, ..self }
    }
}

impl From<&Piece> for Placement {
    /// The placement that would build this piece again.
    fn from(piece: &Piece) -> Self {
        let &Piece { kind, origin, turns, material, owner, anchored, protected, .. } = piece;
        Self { kind, origin, turns, material: Some(material), owner, anchored, protected }
    }
}

/// A piece as a game's own protocol or database states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Insertion {
    /// What and where.
    pub placement: Placement,
    /// The game's own key; by default the world hands one out.
    pub id: Option<PieceId>,
    /// It is grounded until every voxel in and just under it has come, and then if those show it.
    pub grounded: bool,
    /// With `grounded`: it stays so even if the terrain that is there now shows no ground for it.
    pub keeps_ground: bool,
    /// By default, and at most, its full HP; at least 1.
    pub hp: Option<u32>,
    /// Its state, if it is a door or a hatch.
    pub door: Door,
    /// Its [`Piece::version`].
    pub version: u32,
}

impl From<Placement> for Insertion {
    fn from(placement: Placement) -> Self {
        Self {
            placement,
            id: None,
            grounded: false,
            keeps_ground: false,
            hp: None,
            door: Door::default(),
            version: 0,
        }
    }
}

impl From<&Piece> for Insertion {
    /// The insertion that restores this piece under its id.
    fn from(piece: &Piece) -> Self {
        let &Piece { id, grounded, hp, door, version, .. } = piece;
        Self {
            placement: piece.into(),
            id: Some(id),
            grounded,
            keeps_ground: false,
            hp: Some(hp),
            door: door.unwrap_or_default(),
            version,
        }
    }
}

/// A piece that now stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placed {
    /// Its id.
    pub id: PieceId,
    /// In thousandths.
    pub stability: u16,
}

impl World {
    /// The stability that [`place`](Self::place) would give, or the same error. Changes nothing.
    pub fn check(&self, placement: &Placement) -> Result<u16, Error> {
        Ok(self.vet(placement, &mut Vec::new())?.stability)
    }

    /// Builds a piece by the rules.
    ///
    /// Refused, for the first that applies, as `unloaded`, `taken`, `buried`, `unsupported` or `weak`. Fails for
    /// an unknown kind or material and past the world's limits.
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
    /// Refused only as `taken`, if a slot that it needs or its id is in use. Fails for an unknown kind or
    /// material and past the world's limits.
    pub fn insert(&mut self, insertion: &Insertion) -> Result<PieceId, Error> {
        let record = self.vet_insertion(insertion)?;
        self.add(record);
        self.settle();
        Ok(record.id)
    }

    /// Takes a piece away, protected or not, and returns its last record. Refused as `gone` for a stale id.
    pub fn remove(&mut self, id: PieceId) -> Result<Piece, Error> {
        let piece = self.take_out(self.slot(id)?);
        self.journal.tell(Event::Removed { piece });
        self.settle();
        Ok(piece)
    }

    /// The record that placing would store, with its stability. Unless it is a root, this appends what it touches.
    fn vet(&self, placement: &Placement, touches: &mut Vec<Touch>) -> Result<Record, Error> {
        let mut record = self.draft(placement)?;
        let (support, shape, origin) = (self.support(), self.shapes.of(&record), record.origin);
        if !support.is_loaded(shape, origin) {
            return Err(Refusal::Unloaded.into());
        }
        if self.is_taken(shape, origin) {
            return Err(Refusal::Taken.into());
        }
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
            let is_held =
                touches.iter().any(|touch| Support::may_hold(self.records.get(touch.slot), &record));
            return Err(if is_held { Refusal::Weak } else { Refusal::Unsupported }.into());
        }
        Ok(record)
    }

    /// The record that inserting would store, not yet settled.
    pub(crate) fn vet_insertion(&self, insertion: &Insertion) -> Result<Record, Error> {
        let mut record = self.draft(&insertion.placement)?;
        let (shape, origin) = (self.shapes.of(&record), record.origin);
        if insertion.hp == Some(0) {
            return Err(Error::invalid("a piece cannot be inserted with 0 HP"));
        }
        self.grid.check_room(shape.bounds(origin))?;
        if insertion.id.is_some_and(|id| self.records.find(id).is_some()) || self.is_taken(shape, origin) {
            return Err(Refusal::Taken.into());
        }
        let is_believed = insertion.keeps_ground && self.knows_ground(shape, origin);
        record.flags.set(Flags::GROUNDED, insertion.grounded);
        record.flags.set(Flags::FAR_GROUND, insertion.grounded && !is_believed);
        record.flags = self.judge_ground(&record, false);
        record.id = insertion.id.unwrap_or(record.id);
        record.hp = record.hp.min(insertion.hp.unwrap_or(u32::MAX));
        record.version = insertion.version;
        if record.is(Flags::DOOR) {
            record.set_door(insertion.door);
        }
        Ok(record)
    }

    /// A new record, once the input and the limits have been checked.
    fn draft(&self, placement: &Placement) -> Result<Record, Error> {
        let &Placement { kind: kind_id, origin, turns, material, owner, anchored, protected } = placement;
        let kind = self.catalogue().kind(kind_id)?;
        let material = material.unwrap_or(kind.material);
        self.catalogue().material(material)?;
        let shape = self.shapes.get(kind_id, turns);
        shape.bounds(origin.checked()?).checked()?;
        if self.cells + shape.cells > MAX_WORLD_CELLS {
            return Err(Error::limit(format_args!("the world is at its limit of {MAX_WORLD_CELLS} cells")));
        }
        if self.records.len() >= MAX_PIECES {
            return Err(Error::limit(format_args!("the world is at its limit of {MAX_PIECES} pieces")));
        }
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
        Ok(Record {
            id,
            serial: self.next_serial,
            owner: owner.unwrap_or(0),
            doomed_at: self.ticks,
            burns_at: 0,
            origin,
            hp: self.catalogue().full_hp(kind_id, material),
            version: 0,
            rank: 0,
            kind: kind_id,
            material,
            stability: 0,
            flags,
            turns,
        })
    }

    fn is_taken(&self, shape: &Shape, origin: Voxel) -> bool {
        let mut cursor = self.grid.cursor();
        shape.columns.iter().any(|column| {
            let cells = cursor.cells(origin.tile().offset(column.x, column.y));
            column.spans.iter().any(|own| {
                span::within(cells, origin.z + own.first(), origin.z + own.last())
                    .any(|held| held.competes_with(*own))
            })
        })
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
        let slot = self.records.add(record);
        let shape = self.shapes.of(&record);
        self.grid.add_cells(shape, record.origin, slot);
        self.cells += shape.cells;
        self.next_serial += 1;
        if (self.next_id..COUNTED_IDS.max(self.next_id.saturating_add(1))).contains(&record.id.key()) {
            self.next_id = record.id.key() + 1;
        }
        self.unsettled.stronger.push(slot);
        self.journal.changed(shape.bounds(record.origin));
        self.journal.tell(Event::Placed { piece: record.id });
        slot
    }

    /// Takes out a piece's record and cells. The caller tells why, and settles.
    pub(crate) fn take_out(&mut self, slot: Slot) -> Piece {
        let record = *self.records.get(slot);
        if record.stability > 0 {
            self.doubt_dependants(slot);
        }
        self.leave_queues(slot);
        let shape = self.shapes.of(&record);
        self.grid.remove_cells(shape, record.origin, slot);
        self.cells -= shape.cells;
        self.records.remove(slot);
        self.journal.changed(shape.bounds(record.origin));
        record.piece(self.catalogue())
    }

    #[inline]
    pub(crate) fn slot(&self, id: PieceId) -> Result<Slot, Refusal> {
        self.records.find(id).ok_or(Refusal::Gone)
    }
}
