//! What touches the pieces that a repair has lately looked at. It comes back to most of them twice.

use alloc::vec::Vec;

use super::{Support, Touch};
use crate::overlay::{Records, Slot};

const LISTS: usize = 32;
/// With this many touches it starts over, so that a large repair takes no more memory than a small one.
const MAX_TOUCHES: usize = 1024;

/// True only while no cell changes.
pub(crate) struct Neighbours {
    touches: Vec<Touch>,
    /// A piece, and where its touches begin and end.
    lists: [Option<(Slot, u32, u32)>; LISTS],
}

impl Neighbours {
    pub(crate) fn new() -> Self {
        Self { touches: Vec::new(), lists: [None; LISTS] }
    }

    /// Starts from a piece whose touches have been found already.
    pub(crate) fn knowing(slot: Slot, touches: Vec<Touch>) -> Self {
        let mut lists = [None; LISTS];
        lists[slot.0 as usize % LISTS] = Some((slot, 0, touches.len() as u32));
        Self { touches, lists }
    }

    /// The pieces that touch a standing one.
    pub(super) fn of(&mut self, support: &Support<'_>, records: &Records, slot: Slot) -> &[Touch] {
        if let Some((_, start, end)) = self.lists[slot.0 as usize % LISTS].filter(|list| list.0 == slot) {
            return &self.touches[start as usize..end as usize];
        }
        if self.touches.len() > MAX_TOUCHES {
            self.touches.clear();
            self.lists = [None; LISTS];
        }
        let start = self.touches.len();
        self.touches.reserve(MAX_TOUCHES / 16);
        support.neighbours(records, slot, &mut self.touches);
        self.lists[slot.0 as usize % LISTS] = Some((slot, start as u32, self.touches.len() as u32));
        &self.touches[start..]
    }
}
