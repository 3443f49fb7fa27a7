//! Where a body can stand, and where it can step or slide from there.

mod body;
mod breach;
mod free;
mod ground;
pub(crate) mod moves;
mod nearest;
#[cfg(feature = "zones")]
mod passage;
mod scan;
mod shaft;
mod step;
mod summary;
mod unknown;
mod walker;
mod wide;

pub(crate) use body::Motion;
pub use body::{Body, BodyId, MAX_BODIES, MAX_BODY_HEIGHT, MAX_BODY_WIDTH, MAX_SPEED, Mover};
pub use free::{
    Character, DEFAULT_SPEED, DEFAULT_TICKS_PER_SECOND, Gait, Input, MAX_SLIDE, MAX_TICKS_PER_SECOND, Met,
    Slid, Stride,
};
pub(crate) use free::{Sweep, check_ticks_per_second};
pub use nearest::MAX_NEAREST_RADIUS;
pub(crate) use nearest::{Spiral, squared_distance};
pub(crate) use scan::{Scanner, Stand, Table, Traits};
pub(crate) use summary::Summaries;
pub(crate) use walker::ChunkTable;
pub use walker::{ROUGH_HEIGHT, Surface, Walker};
