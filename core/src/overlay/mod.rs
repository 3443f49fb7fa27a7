//! Placed pieces: a record each, and their cells as runs a column.

mod boxes;
mod piece;
mod record;
mod shape;
pub(crate) mod span;

pub(crate) use boxes::{Corners, merged};
pub use piece::{Access, DamageState, Door, FULL_STABILITY, Piece, PieceId};
pub(crate) use record::{Flags, Record, Records, Slot};
pub use record::{MAX_PIECES, RISE_TICKS};
pub(crate) use shape::{Shape, ShapeColumn, Shapes, WALL_THICKNESS};
pub(crate) use span::{Part, Span};
