//! Containers that make a snapshot cheap and an edit local. They know nothing of the rules.

mod columns;
mod digest;
mod forest;
mod lazy;
mod paged;

pub(crate) use columns::{COLUMNS, Columns};
pub(crate) use digest::Digest;
pub(crate) use forest::{Forest, NO_KEY};
pub(crate) use lazy::Lazy;
pub(crate) use paged::Paged;
