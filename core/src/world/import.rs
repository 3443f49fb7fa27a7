//! Many pieces inserted off the tick, into a snapshot, and taken over afterwards.

use alloc::vec::Vec;

use super::{Change, Insertion, World};
use crate::{Error, PieceId};

/// Insertions that have been worked out on a snapshot, ready for [`World::install_import`].
#[derive(Debug)]
pub struct PreparedImport {
    pieces: Vec<Insertion>,
    results: Vec<Result<PieceId, Error>>,
    before: World,
    after: World,
}

impl World {
    /// Does the work of inserting these pieces in one batch, without changing this world.
    pub fn prepare_import(&self, pieces: Vec<Insertion>) -> PreparedImport {
        let mut after = self.clone();
        let results = after.change_many(pieces.iter().copied().map(Change::Insert));
        PreparedImport { pieces, results, before: self.clone(), after }
    }

    /// Makes the insertions that were prepared, exactly as [`change_many`](Self::change_many) would now.
    ///
    /// If the world has changed or ticked since, the work is done again, so that nothing newer is undone.
    pub fn install_import(&mut self, prepared: PreparedImport) -> Vec<Result<PieceId, Error>> {
        let PreparedImport { pieces, results, before, mut after } = prepared;
        let is_as_before = self.stamp() == before.stamp()
            && self.records.is_shared_with(&before.records)
            && (self.ticks, self.settings, self.next_id) == (before.ticks, before.settings, before.next_id)
            && self.bodies() == before.bodies()
            && self.paging == before.paging
            && self.ledger.latest[0].len() == 0;
        if !is_as_before {
            return self.change_many(pieces.into_iter().map(Change::Insert));
        }
        for area in results.iter().flatten().filter_map(|&id| after.piece_bounds(id)) {
            self.journal.changed(area);
        }
        after.take_events().into_iter().for_each(|event| self.journal.tell(event));
        (self.grid, self.records, self.doomed, self.cells) =
            (after.grid, after.records, after.doomed, after.cells);
        self.sites = after.sites;
        for slot in results.iter().flatten().filter_map(|&id| self.records.find(id)).collect::<Vec<_>>() {
            self.doubt_shelter(slot);
        }
        (self.next_id, self.next_serial, self.settled_serial) =
            (after.next_id, after.next_serial, after.settled_serial);
        results
    }
}
