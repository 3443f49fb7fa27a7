//! Sight and rays.
//!
//! A ray is a segment without its two ends, and what it may touch are closed shapes: terrain and fills are boxes
//! up to their true tops, and a wall is a flat rectangle. So sight is the same both ways, and no seam leaks.
//!
//! Each chunk has `bits` that tell where a ray may touch something. Three ways of reading them are tried, from the
//! quickest to the most general: `empty_box`, `stride` and `sweep`. Only the exact test in `segment` decides that a
//! ray does touch something.

mod arc;
mod bits;
mod cast;
mod empty_box;
mod hit;
mod look;
mod segment;
mod stance;
mod stride;
mod sweep;

pub(crate) use arc::legs;
pub use arc::{LEGS_PER_SECOND, MAX_LEGS, flight};
pub(crate) use bits::Bits;
pub(crate) use cast::{Contact, cast, first_contact};
pub use cast::{RayOptions, StopAt};
pub use hit::{Face, Hit};
pub(crate) use look::is_clear;
pub(crate) use segment::{Segment, distance, distance_squared, unit_vector};
pub(crate) use stance::Figure;
pub use stance::Stance;

use crate::grid::Chunk;
use crate::space::Tile;

/// The terrain that stops a ray.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ground {
    /// Solid and cover blocks, as for a look.
    Opaque,
    /// Solid and clear blocks, as for a body or a blast.
    Firm,
}

/// Whether a segment plainly clears a column's terrain, as it does in most columns where it comes near the ground.
#[inline(always)]
fn clears_ground(segment: &Segment, chunk: &Chunk, tile: Tile, high: i32) -> bool {
    let open_above = chunk.column(tile.column()).open_above(high);
    open_above.is_some_and(|height| segment.passes_over(tile, height)) && !chunk.has_veils()
}

/// The numbers that state one ray: the x, y and z of its start, then of its end.
pub const RAY_NUMBERS: usize = 6;
/// The numbers that [`raycast_many`](crate::World::raycast_many) writes for one ray.
pub const HIT_NUMBERS: usize = 6;

/// What [`sight_many`](crate::World::sight_many) writes for a line that is blocked.
pub const BLOCKED: u8 = 0;
/// What [`sight_many`](crate::World::sight_many) writes for a line that is clear.
pub const CLEAR: u8 = 1;
/// What [`sight_many`](crate::World::sight_many) writes for a line that needs a column which is not loaded.
pub const UNLOADED: u8 = 2;
