//! The step rule's answers, stored for searches.
//!
//! A surface's level is its number in its column, from below. A *sure* move stays on its level, works both
//! ways and is open to every mover, so a search follows it without looking at the world. All else (doors,
//! drops, ladders, a change of level) is only marked, and the search asks the step rule itself.

mod area;
mod cache;
mod layer;
mod survey;
mod ways;

pub(crate) use area::Area;
pub(crate) use cache::MoveCache;
pub(crate) use layer::{ANY_WAY, Layer, Moves, ONWARD, Rows, SIDES};
