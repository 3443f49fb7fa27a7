//! How large a catalogue may be. Reading one that is larger fails and names the limit.

pub use crate::names::MAX_NAME;

/// Kinds in a catalogue.
pub const MAX_KINDS: usize = 4096;
/// Materials in a catalogue.
pub const MAX_MATERIALS: usize = 256;
/// Cells in one kind, mirror cells included.
pub const MAX_CELLS: usize = 4096;
/// Cells in all the kinds of a catalogue, mirror cells included.
pub const MAX_TOTAL_CELLS: usize = 131_072;
/// How far a cell, mirror cells included, may be from the origin cell along each axis, in metres.
pub const MAX_REACH: i32 = 64;
/// A kind's `hp`, and a material's `burn-rate` and `decay`.
pub const MAX_HP: u32 = 1_000_000;
/// A material's `toughness`, as a factor. With [`MAX_HP`] it keeps full HP within an `i32`.
pub const MAX_TOUGHNESS: u32 = 1000;
/// A material's `weight`, in kilograms a cubic metre.
pub const MAX_WEIGHT: u32 = 100_000;
/// Each of a material's strengths, in kilograms a square metre.
pub const MAX_STRENGTH: u32 = 100_000_000;
/// A material's `build-ticks`: eight weeks at 20 a second.
pub const MAX_BUILD_TICKS: u32 = 100_000_000;
