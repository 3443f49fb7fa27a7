//! Stability: what holds what, repaired only as far as values change.

mod neighbours;
mod peers;
mod repair;
mod touch;

pub(crate) use neighbours::Neighbours;
pub(crate) use repair::Unsettled;
pub(crate) use touch::{Support, Touch};
