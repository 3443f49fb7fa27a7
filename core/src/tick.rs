//! The order of a world's tick.

use crate::World;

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
        self.ticks += 1;
        self.journal.is_resuming = false;
        let burnt = self.burn();
        Ticked { fell: self.collapse(), burnt }
    }
}
