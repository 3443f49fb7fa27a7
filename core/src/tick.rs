//! The order of a world's tick.

use crate::World;
use crate::overlay::Slot;

/// What one tick did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ticked {
    /// How many doomed pieces fell.
    pub fell: u32,
    /// How many pieces burnt away.
    pub burnt: u32,
}

impl World {
    /// Runs one tick: fire burns and spreads, then doomed pieces fall, each up to its budget.
    pub fn tick(&mut self) -> Ticked {
        self.tick_where(&|_, _, _| true)
    }

    /// A tick in which fire passes from one piece to another only where it `may_pass`.
    pub(crate) fn tick_where(&mut self, may_pass: &dyn Fn(&Self, Slot, Slot) -> bool) -> Ticked {
        self.ticks += 1;
        self.journal.is_resuming = false;
        let burnt = self.burn(may_pass);
        Ticked { fell: self.collapse(), burnt }
    }
}
