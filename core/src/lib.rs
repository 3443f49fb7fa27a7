//! Exact rules for walking, sight and collapse in player-built structures over voxel terrain.
//!
//! Start at [`World`]. All rules count in integers (see [`space`]), so a server and its clients get the same
//! answers bit for bit, whatever they are compiled for.
//!
//! | Feature | Adds |
//! |---|---|
//! | `files` | YAML, CSV and zlib readers; needs `std` |
//! | `csv`, `zlib` | one of those readers alone; `csv` needs `std` |
//! | `demo` | generated ground, a castle and a seeded siege |

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "csv", test))]
extern crate std;

pub mod blast;
pub mod build;
#[cfg(feature = "demo")]
pub mod demo;
pub mod elements;
mod error;
pub mod files;
mod grid;
pub mod mesh;
pub mod op;
mod overlay;
pub mod path;
pub mod perception;
pub mod pieces;
pub mod sight;
pub mod space;
mod stamp;
mod store;
mod support;
pub mod sync;
pub mod terrain;
mod tick;
pub mod walk;
pub mod world;
pub mod zone;

pub use error::{Error, Refusal};
pub use grid::{MAX_CHUNKS, MAX_TERRAIN_BYTES};
pub use overlay::{Access, DamageState, Door, FULL_STABILITY, MAX_PIECES, Piece, PieceId};
pub use pieces::{Catalogue, KindId, MaterialId};
pub use space::{ChunkPos, Direction, Place, Point, Side, Tile, Turns, Voxel, VoxelBox};
pub use stamp::Stamp;
pub use terrain::{Block, ChunkAddress, TerrainBox};
pub use tick::Ticked;
pub use walk::{Body, BodyId, Mover, Walker};
pub use world::{Cause, Change, Event, Insertion, Placed, Placement, Settings, Snapshot, World};
pub use zone::{Zone, ZoneEvent};
