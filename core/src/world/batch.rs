//! Many changes in one call, settled once.

use alloc::vec::Vec;

use super::{Cause, Insertion, Placement, Statement, World};
use crate::Error;
use crate::overlay::{Door, PieceId};
use crate::pieces::MaterialId;

/// One change to a piece. Each does what the [`World`] method of the same name does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// [`World::place`]
    Place(Placement),
    /// [`World::insert`]
    Insert(Insertion),
    /// [`World::state`]
    State(Statement),
    /// [`World::state_gone`]
    StateGone(PieceId, Option<u64>),
    /// [`World::remove`]
    Remove(PieceId),
    /// [`World::damage`]
    Damage(PieceId, u32, Cause),
    /// [`World::repair`]
    Repair(PieceId, u32),
    /// [`World::upgrade`]
    Upgrade(PieceId, MaterialId),
    /// [`World::set_door`]
    SetDoor(PieceId, Door),
}

impl World {
    /// Makes changes in order, and gives for each the piece that it concerned or why it failed.
    ///
    /// One that fails does not stop the others. Stability is settled once, at the end, and sooner only for a
    /// placement or upgrade, whose verdict needs it. This is the quick way to insert a whole database.
    pub fn change_many(&mut self, changes: impl IntoIterator<Item = Change>) -> Vec<Result<PieceId, Error>> {
        self.batch(|world| changes.into_iter().map(|change| world.change(change)).collect())
    }

    /// Makes one change, and gives the piece that it concerned.
    pub fn change(&mut self, change: Change) -> Result<PieceId, Error> {
        match change {
            Change::Place(placement) => self.place(&placement).map(|placed| placed.id),
            Change::Insert(insertion) => self.insert(&insertion),
            Change::State(it) => {
                self.state(&it).map(|_| it.piece.id.or(it.piece.placement.id).unwrap_or(PieceId::from_key(0)))
            }
            Change::StateGone(id, sequence) => self.state_gone(id, sequence).map(|()| id),
            Change::Remove(id) => self.remove(id).map(|_| id),
            Change::Damage(id, hp, cause) => self.damage(id, hp, cause).map(|_| id),
            Change::Repair(id, hp) => self.repair(id, hp).map(|_| id),
            Change::Upgrade(id, material) => self.upgrade(id, material).map(|_| id),
            Change::SetDoor(id, door) => self.set_door(id, door).map(|()| id),
        }
    }

    /// Runs changes and settles after the last. Until then, stabilities read inside may be out of date.
    pub(crate) fn batch<T>(&mut self, changes: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.begin_batch();
        let result = changes(self);
        self.end_batch(outer);
        result
    }

    /// Returns what to hand to `end_batch`, so that batches can nest.
    pub(crate) fn begin_batch(&mut self) -> bool {
        core::mem::replace(&mut self.in_batch, true)
    }

    pub(crate) fn end_batch(&mut self, outer: bool) {
        self.in_batch = outer;
        self.settle();
    }

    /// Becomes a clone of itself that has been changed, as if those changes had been made here. This world must not have
    /// changed since.
    pub(crate) fn keep_trial(&mut self, trial: Self) {
        let earlier = core::mem::replace(self, trial).journal;
        let later = core::mem::replace(&mut self.journal, earlier);
        self.journal.append(later);
    }

    /// Runs changes, and undoes them all, events included, if `changes` fails.
    pub(crate) fn all_or_nothing<T, E>(
        &mut self,
        changes: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let (before, told) = (self.clone(), self.journal.events.len());
        let result = changes(self);
        if result.is_err() {
            // The journal stays: a cache that is told of a change too many is still right.
            let undone = core::mem::replace(self, before);
            self.journal = undone.journal;
            self.journal.events.truncate(told);
        }
        result
    }

    /// [`all_or_nothing`](Self::all_or_nothing) for changes that only add pieces under the world's own ids.
    ///
    /// It takes them out again, because the first write after a snapshot costs more the larger the world is.
    pub(crate) fn add_or_nothing<T, E>(
        &mut self,
        additions: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.settle_now();
        // A doomed piece that is held for a moment would lose its turn to fall, and high ids are not in a row.
        if !self.doomed.is_empty() || self.next_id > 1 << 51 {
            return self.all_or_nothing(additions);
        }
        let (first_id, serial, told) = (self.next_id, self.next_serial, self.journal.events.len());
        let result = additions(self);
        if result.is_err() {
            for key in (first_id..self.next_id).rev() {
                if let Some(slot) = self.records.find(PieceId::from_key(key)) {
                    self.take_out(slot);
                }
            }
            self.settle_now();
            (self.next_id, self.next_serial, self.settled_serial) = (first_id, serial, serial);
            self.journal.events.truncate(told);
        }
        result
    }
}
