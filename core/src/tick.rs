//! The order of a world's tick.

use crate::World;
use crate::overlay::{Record, Slot};

/// What one tick did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ticked {
    /// How many doomed pieces fell.
    pub fell: u32,
    /// How many pieces burnt away.
    pub burnt: u32,
    /// How many pieces decayed away.
    pub decayed: u32,
}

impl World {
    /// Runs one tick: sites rise, fire burns and spreads, pieces decay, and then doomed pieces fall.
    pub fn tick(&mut self) -> Ticked {
        self.tick_where(&|_, _, _| true, &|_, _| false)
    }

    /// A tick in which fire passes from one piece to another only where it `may_pass`, and what `is_sheltered` does not
    /// decay.
    pub(crate) fn tick_where(
        &mut self,
        may_pass: &dyn Fn(&Self, Slot, Slot) -> bool,
        is_sheltered: &dyn Fn(&Self, &Record) -> bool,
    ) -> Ticked {
        self.ticks += 1;
        self.journal.is_resuming = false;
        self.raise_sites();
        let (burnt, decayed) = (self.burn(may_pass), self.run_decay(is_sheltered));
        Ticked { fell: self.collapse(), burnt, decayed }
    }
}
