//! Stability and load: what holds what, repaired only as far as values change.

mod joints;
mod load;
mod neighbours;
mod peers;
mod repair;
mod touch;

pub(crate) use load::STRAIN_STEPS;
pub(crate) use neighbours::Neighbours;
pub(crate) use repair::Unsettled;
pub(crate) use touch::{Support, Touch};
