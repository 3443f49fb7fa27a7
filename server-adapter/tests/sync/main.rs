//! A host and its replicas, joined by links that the tests control.

mod decoders;
mod gaps;
mod golden;
mod golden_crossing;
mod golden_host;
mod interest;
mod joining;
mod life;
mod mutations;
mod players;
mod requests;
mod rig;
mod sieges;
mod simulation;
mod spawning;
#[cfg(feature = "store")]
mod store;
#[cfg(feature = "store")]
mod store_file;
#[cfg(feature = "store")]
mod store_terrain;
#[cfg(feature = "net")]
mod tokens;
#[cfg(feature = "store")]
mod undoing;
