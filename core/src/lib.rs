//! Exact rules for walking, sight and collapse in player-built structures over voxel terrain.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "files")]
extern crate std;

mod error;
pub mod files;
pub mod pieces;
pub mod space;

pub use error::{Error, Refusal};
