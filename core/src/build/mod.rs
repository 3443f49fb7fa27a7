//! The build ghost, blueprints and towns.

mod blueprint;
mod ghost;
mod town;

#[allow(unused_imports)]
pub use {blueprint::*, ghost::*, town::*};
