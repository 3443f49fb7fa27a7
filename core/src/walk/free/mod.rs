//! Free movement: a body's box at any point, among the same walls, steps, doors and ladders as its tile steps.

mod character;
mod input;
mod room;
mod slide;
mod sweep;

pub use character::{Character, DEFAULT_SPEED, Gait, Stride};
pub(crate) use input::check_ticks_per_second;
pub use input::{DEFAULT_TICKS_PER_SECOND, Input, MAX_TICKS_PER_SECOND};
pub use room::Met;
pub use slide::{MAX_SLIDE, Slid};
pub(crate) use sweep::Sweep;
