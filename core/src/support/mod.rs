//! Stability: what holds what, repaired only as far as values change.

mod repair;
mod touch;

pub(crate) use repair::Unsettled;
pub(crate) use touch::{Support, Touch};
