//! The order of a world's tick.

use crate::World;

/// What one tick did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ticked {
    /// How many doomed pieces fell.
    pub fell: u32,
}

impl World {
    /// Runs one tick: up to the collapse budget of doomed pieces fall.
    pub fn tick(&mut self) -> Ticked {
        self.ticks += 1;
        Ticked { fell: self.collapse() }
    }
}
