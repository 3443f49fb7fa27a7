//! Sight and rays.
//!
//! A ray is a segment without its two ends, and what it may touch are closed shapes: terrain and fills are boxes
//! up to their true tops, and a wall is a flat rectangle. So sight is the same both ways, and no seam leaks.
//!
//! Each chunk has `bits` that tell where a ray may touch something. Three ways of reading them are tried, from the
//! quickest to the most general: `glance`, `stride` and `sweep`. Only the exact test in `segment` decides that a
//! ray does touch something.

mod batch;
mod bits;
mod cast;
mod glance;
mod hit;
mod look;
mod segment;
mod stance;
mod stride;
mod sweep;

pub use batch::{BLOCKED, CLEAR, HIT_NUMBERS, RAY_NUMBERS, UNLOADED};
pub(crate) use bits::Bits;
pub(crate) use cast::Contact;
pub use cast::{RayOptions, StopAt};
pub use hit::{Face, Hit};
pub(crate) use segment::{Segment, distance, distance_squared, unit_vector};
pub(crate) use stance::Figure;
pub use stance::Stance;
