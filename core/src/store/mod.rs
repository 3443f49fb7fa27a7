//! Containers that make a snapshot cheap and an edit local. They know nothing of the rules.

mod bytes;
mod columns;
mod digest;
mod forest;
mod lazy;
mod network;
mod paged;
mod sharded;

pub(crate) use bytes::{put, take};
pub(crate) use columns::{COLUMNS, Columns};
pub(crate) use digest::Digest;
pub(crate) use forest::{Forest, NO_KEY};
pub(crate) use lazy::Lazy;
pub(crate) use network::Network;
pub(crate) use paged::Paged;
pub(crate) use sharded::Sharded;
