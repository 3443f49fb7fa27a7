//! The build ghost, blueprints and towns.

#[cfg(feature = "blueprints")]
pub(crate) mod blueprint;
pub(crate) mod ghost;
#[cfg(feature = "blueprints")]
pub(crate) mod town;

#[cfg(feature = "blueprints")]
pub use blueprint::{
    BLUEPRINT_VERSION, Blueprint, Built, MAX_BLUEPRINT_PIECES, MAX_DOORSTEPS, MAX_FOOTING_DEPTH, Objection,
    Site,
};
pub use ghost::{Aim, GHOST_REACH, Ghost, MAX_DOORSTEP_RISE, MAX_LIFT, MAX_ROOM_REACH, Snap};
#[cfg(feature = "blueprints")]
pub use town::{
    Building, BuildingsTable, MAX_BUILDING_LENGTH, MAX_BUILDINGS, MAX_STOREYS, MAX_TOWN_AREA, Town,
    TownOptions, Unbuilt,
};
