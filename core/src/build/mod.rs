//! The build ghost, blueprints and towns.

pub(crate) mod blueprint;
mod ghost;
mod town;

pub use blueprint::{
    BLUEPRINT_VERSION, Blueprint, Built, MAX_BLUEPRINT_PIECES, MAX_FOOTING_DEPTH, MAX_STEPS, Site,
};
#[allow(unused_imports)]
pub use {ghost::*, town::*};
