//! Pieces as a game's own protocol states them, in any order and with repeats.
//!
//! Of all that has been said of a piece, the statement with the highest sequence number holds, and a removal wins a
//! tie. One whose place is taken waits, since what is there must have gone by a statement that is still to come.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Insertion, World};
use crate::overlay::{Flags, Piece, PieceId, Record, Slot};
use crate::store::Sharded;
use crate::{Error, Refusal};

/// A world remembers the sequence numbers of at least this many pieces, those last spoken of.
pub const REMEMBERED_STATEMENTS: usize = 1 << 20;
/// The most stated pieces that wait for their place at once.
pub const MAX_WAITING_PIECES: usize = 1 << 20;

/// A piece's whole record, for [`World::state`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// The piece, which must have an id.
    pub piece: Insertion,
    /// Whether it is on fire.
    pub burning: bool,
    /// Any count that rises with each change of the piece, such as the server's tick or a row's version. By default
    /// the piece's own `version`, which damage and fire leave as it is.
    pub sequence: u64,
}

impl Statement {
    /// This statement with a sequence number.
    #[must_use]
    pub const fn numbered(self, sequence: u64) -> Self {
        Self { sequence, ..self }
    }
}

impl From<Insertion> for Statement {
    fn from(piece: Insertion) -> Self {
        Self { piece, burning: false, sequence: piece.version.into() }
    }
}

impl From<&Piece> for Statement {
    fn from(piece: &Piece) -> Self {
        Self { burning: piece.burning, ..Insertion::from(piece).into() }
    }
}

/// Where a statement comes among those of its piece. The greater holds. Saves hold these as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Precedence {
    sequence: u64,
    is_gone: bool,
}

impl Precedence {
    const fn standing(sequence: u64) -> Self {
        Self { sequence, is_gone: false }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    /// Of the statement that holds for each piece. When the first is full, it takes the place of the second.
    pub latest: [Sharded<Precedence>; 2],
    /// Each piece that waits, and the one that is in its way.
    pub waiting: Sharded<(Record, PieceId)>,
    /// The same pairs, by the piece that is in the way.
    behind: Arc<BTreeSet<(PieceId, PieceId)>>,
    /// The pieces that have gone since the last look at who waits for them.
    freed: Vec<PieceId>,
}

impl Ledger {
    fn last_of(&self, id: PieceId) -> Option<Precedence> {
        self.latest.iter().find_map(|half| half.get(id.key())).copied()
    }

    /// Whether a piece has been stated to be gone, by this sequence number or a later one.
    pub(super) fn has_buried(&self, id: PieceId, sequence: u64) -> bool {
        self.last_of(id).is_some_and(|last| last.is_gone && last.sequence >= sequence)
    }

    #[inline]
    pub(super) fn note_freed(&mut self, id: PieceId) {
        if !self.behind.is_empty() {
            self.freed.push(id);
        }
    }

    fn note(&mut self, id: PieceId, precedence: Precedence) {
        if self.latest[0].len() >= REMEMBERED_STATEMENTS {
            self.latest = [Sharded::default(), core::mem::take(&mut self.latest[0])];
        }
        self.latest[0].insert(id.key(), precedence);
        self.stop_waiting(id);
    }

    fn stop_waiting(&mut self, id: PieceId) -> Option<Record> {
        let (record, obstacle) = self.waiting.remove(id.key())?;
        Arc::make_mut(&mut self.behind).remove(&(obstacle, id));
        Some(record)
    }
}

impl World {
    /// Makes a piece's record this, whether or not the piece is there, and says whether it stands now. If another is
    /// in its way it waits, and goes in when that one has gone.
    ///
    /// Refused as `stale` if a later statement has come, as `gone` if its removal has, and as `unloaded` in a chunk
    /// that is paged out. Fails as [`insert`](Self::insert) does, without an id, and past [`MAX_WAITING_PIECES`].
    ///
    /// ```
    /// use wallwalk_core::{Catalogue, Insertion, PieceId, Placement, Refusal, Statement, Voxel, World};
    /// let (mut mirror, id) = (World::new(Catalogue::builtin()), PieceId::from_key(77));
    /// let wall = Placement::new(mirror.catalogue().kind_id("wall")?, Voxel::new(5, 0, 1)).with_id(id);
    /// mirror.state_gone(id, None)?;
    /// assert_eq!(mirror.state(&Statement::from(Insertion::from(wall))), Err(Refusal::Gone.into()));
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    pub fn state(&mut self, statement: &Statement) -> Result<bool, Error> {
        let Statement { piece, burning, sequence } = statement;
        let id =
            piece.id.or(piece.placement.id).ok_or_else(|| Error::invalid("a stated piece needs an id"))?;
        let mut record = self.draft_insertion(piece)?;
        self.check_paged_in(&record)?;
        self.check_order(id, Precedence::standing(*sequence))?;
        if self.records.find(id).is_some() {
            self.slot_to_change(id)?;
        }
        if self.ledger.waiting.len() >= MAX_WAITING_PIECES && self.obstacle(&record).is_some() {
            return Err(Error::limit(format_args!(
                "{MAX_WAITING_PIECES} stated pieces wait for their place, which is the limit"
            )));
        }
        record.flags.set(Flags::BURNING, *burning);
        self.ledger.note(id, Precedence::standing(*sequence));
        self.put_stated(record);
        self.settle();
        Ok(self.records.find(id).is_some())
    }

    /// Takes a piece away if it is there, and keeps it away from statements up to `sequence`: by default, from all.
    ///
    /// Refused as `stale` if a later statement has come.
    pub fn state_gone(&mut self, id: PieceId, sequence: Option<u64>) -> Result<(), Error> {
        let precedence = Precedence { sequence: sequence.unwrap_or(u64::MAX), is_gone: true };
        match self.check_order(id, precedence) {
            Err(Refusal::Gone) => return Ok(()),
            verdict => verdict?,
        }
        self.ledger.note(id, precedence);
        if let Some(slot) = self.records.find(id) {
            self.take_away(slot);
        }
        self.settle();
        Ok(())
    }

    fn check_order(&self, id: PieceId, precedence: Precedence) -> Result<(), Refusal> {
        let standing = self.records.find(id).map(|slot| u64::from(self.records.get(slot).version));
        let is_here = standing.is_some() || self.ledger.waiting.get(id.key()).is_some();
        // A stated piece that has gone in some other way does not come back by a repeat.
        let last =
            self.ledger.last_of(id).map(|last| Precedence { is_gone: last.is_gone || !is_here, ..last });
        match last.or(standing.map(Precedence::standing)) {
            Some(last) if precedence < last && last.is_gone => Err(Refusal::Gone),
            Some(last) if precedence < last => Err(Refusal::Stale),
            _ => Ok(()),
        }
    }

    /// Puts in a stated record, or has it wait. The caller settles.
    pub(super) fn put_stated(&mut self, record: Record) {
        if let Some(slot) = self.records.find(record.id) {
            if self.records.get(slot).lies_as(&record) {
                return self.restate(slot, record);
            }
            self.take_away(slot);
        }
        if let Some(obstacle) = self.obstacle(&record).map(|slot| self.records.get(slot).id) {
            self.ledger.waiting.insert(record.id.key(), (record, obstacle));
            Arc::make_mut(&mut self.ledger.behind).insert((obstacle, record.id));
        } else {
            let flags = self.judge_ground(&record, false) - Flags::BURNING;
            let slot = self.add(Record { flags, serial: self.next_serial, doomed_at: self.ticks, ..record });
            self.state_fire(slot, record.is(Flags::BURNING));
        }
    }

    fn restate(&mut self, slot: Slot, stated: Record) {
        let old = *self.records.get(slot);
        let own = Flags::BURNING | Flags::PAGING | Flags::OVERLOADED;
        let new = Record {
            flags: (stated.flags - own) | (old.flags & own),
            stability: if stated.is(Flags::FOREIGN) { stated.stability } else { old.stability },
            material: stated.material,
            owner: stated.owner,
            hp: stated.hp,
            version: stated.version,
            ticks_left: stated.ticks_left,
            beat: if stated.ticks_left == old.ticks_left { old.beat } else { stated.beat },
            ..old
        };
        if new != old {
            let [before, after] = [old, new].map(|record| record.piece(self.catalogue()));
            let strength =
                |it: &Piece| (it.material, it.state(), it.stability, it.grounded, it.anchored, it.foreign);
            self.replace_record(slot, new);
            self.doubt_shelter(slot);
            self.journal.tell_change(&before, &after);
            if (before.door, before.owner, before.protected) != (after.door, after.owner, after.protected) {
                self.journal.changed(self.shapes.of(&new).bounds(new.origin));
            }
            if strength(&before) != strength(&after) || (old.flags ^ new.flags).intersects(Flags::BUILDING) {
                self.leave_doomed(slot);
                self.reconsider(slot);
            }
        }
        self.state_fire(slot, stated.is(Flags::BURNING));
    }

    fn state_fire(&mut self, slot: Slot, burns: bool) {
        let record = self.records.get(slot);
        let burns = burns && self.support().material(record).burn_rate > 0;
        if burns != record.is(Flags::BURNING) {
            self.set_burning(slot, burns.then_some(self.ticks + super::BURN_TICKS));
        }
    }

    /// Puts in the pieces that have waited for those which have gone.
    #[inline]
    pub(super) fn admit_waiting(&mut self) {
        while let Some(freed) = self.ledger.freed.pop() {
            let behind = self
                .ledger
                .behind
                .range((freed, PieceId::from_key(0))..=(freed, PieceId::from_key(u64::MAX)));
            for (_, id) in behind.copied().collect::<Vec<_>>() {
                let record = self.ledger.stop_waiting(id);
                let fits = |it: &Record| {
                    self.check_capacity(self.shapes.of(it)).and(self.check_paged_in(it)).is_ok()
                };
                record.filter(fits).into_iter().for_each(|record| self.put_stated(record));
            }
        }
    }
}
