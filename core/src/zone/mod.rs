//! A world that knows its entities.

use crate::{Error, Placed, Placement, Ticked, World};

/// A world with the entities that stand in it.
#[derive(Clone, Debug)]
pub struct Zone {
    world: World,
}

impl Zone {
    /// A zone with no entities.
    pub fn new(world: World) -> Self {
        Self { world }
    }

    /// The world, to ask questions of.
    #[inline]
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change as the game sees fit.
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The stability that [`place`](Self::place) would give, or the same error.
    pub fn check(&self, placement: &Placement, _builder: Option<u64>) -> Result<u16, Error> {
        self.world.check(placement)
    }

    /// Builds a piece, for an entity or for the game itself.
    pub fn place(&mut self, placement: &Placement, _builder: Option<u64>) -> Result<Placed, Error> {
        self.world.place(placement)
    }

    /// Runs one tick.
    pub fn tick(&mut self) -> Ticked {
        self.world.tick()
    }
}
