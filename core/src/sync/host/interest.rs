//! The chunks that one client holds. Interest goes by distance alone: a wall hides nothing from it.

use crate::ChunkPos;
use alloc::vec;
use alloc::vec::Vec;

#[derive(Clone, Copy, Debug)]
struct Held {
    chunk: ChunkPos,
    /// The number of the first part of the batch that last carried it.
    sent_in: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Interest {
    centre: ChunkPos,
    view: i32,
    /// A square that wraps round, so that asking about a chunk takes one read. Its side is a power of two.
    slots: Vec<Option<Held>>,
    side: i32,
    /// How many of the nearest-first offsets are known to be held.
    filled: usize,
    /// Held chunks that must be sent again.
    pub stale: Vec<ChunkPos>,
}

/// The offsets to every chunk in view, nearest first.
pub(super) fn nearest_first(view: i32) -> Vec<(i32, i32)> {
    let mut offsets: Vec<_> = (-view..=view).flat_map(|y| (-view..=view).map(move |x| (x, y))).collect();
    offsets.sort_by_key(|&(x, y)| x * x + y * y);
    offsets
}

impl Interest {
    pub(super) fn new(centre: ChunkPos, view: u32) -> Self {
        let side = (2 * view + 3).next_power_of_two() as i32;
        let slots = vec![None; (side * side) as usize];
        Self { centre, view: view as i32, slots, side, filled: 0, stale: Vec::new() }
    }

    fn slot(&self, chunk: ChunkPos) -> usize {
        ((chunk.y & (self.side - 1)) * self.side + (chunk.x & (self.side - 1))) as usize
    }

    pub(super) fn centre(&self) -> ChunkPos {
        self.centre
    }

    /// How far from the centre a chunk is kept: one more than the view, so that pacing at a border costs nothing.
    pub(super) fn reach(&self) -> i32 {
        self.view + 1
    }

    #[inline]
    pub(super) fn holds(&self, chunk: ChunkPos) -> bool {
        self.slots[self.slot(chunk)].is_some_and(|held| held.chunk == chunk)
    }

    pub(super) fn held(&self) -> impl Iterator<Item = ChunkPos> {
        self.slots.iter().flatten().map(|held| held.chunk)
    }

    /// One of `shares` parts of the held chunks. Every client has a chunk in the same share.
    pub(super) fn share(&self, turn: u64, shares: u64) -> impl Iterator<Item = ChunkPos> {
        self.slots
            .iter()
            .skip((turn % shares) as usize)
            .step_by(shares as usize)
            .flatten()
            .map(|held| held.chunk)
    }

    pub(super) fn hold(&mut self, chunk: ChunkPos, sent_in: u64) {
        let slot = self.slot(chunk);
        self.slots[slot] = Some(Held { chunk, sent_in });
    }

    /// Moves the centre, and returns the chunks that are no longer held.
    pub(super) fn move_to(&mut self, centre: ChunkPos) -> Vec<ChunkPos> {
        (self.centre, self.filled) = (centre, 0);
        let reach = self.reach();
        let is_far = |chunk: ChunkPos| (chunk.x - centre.x).abs().max((chunk.y - centre.y).abs()) > reach;
        self.stale.retain(|&chunk| !is_far(chunk));
        self.slots
            .iter_mut()
            .filter_map(|slot| slot.take_if(|held| is_far(held.chunk)))
            .map(|held| held.chunk)
            .collect()
    }

    /// Has a chunk sent again, unless a client that has applied this many parts has yet to see the last sending.
    pub(super) fn resync(&mut self, chunk: ChunkPos, applied: u64) {
        let is_due =
            self.slots[self.slot(chunk)].is_some_and(|held| held.chunk == chunk && held.sent_in < applied);
        if is_due && !self.stale.contains(&chunk) {
            self.stale.push(chunk);
        }
    }

    /// The chunk to send next, and whether the client has had it before. The caller must `hold` it.
    pub(super) fn next(&mut self, offsets: &[(i32, i32)]) -> Option<(ChunkPos, bool)> {
        if !self.stale.is_empty() {
            return Some((self.stale.remove(0), true));
        }
        while let Some((x, y)) = offsets.get(self.filled) {
            let chunk = ChunkPos::new(self.centre.x + x, self.centre.y + y);
            self.filled += 1;
            if !self.holds(chunk) && chunk.corner().checked().is_ok() {
                return Some((chunk, false));
            }
        }
        None
    }
}
