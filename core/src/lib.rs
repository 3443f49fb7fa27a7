//! Exact rules for walking, sight and collapse in player-built structures over voxel terrain.
//!
//! Start at [`World`]. All rules count in integers (see [`space`]), so a server and its clients get the same
//! answers bit for bit, whatever they are compiled for.
//!
//! | Feature | Adds | By default |
//! |---|---|---|
//! | `zones` | entities, claims and mobs | on |
//! | `blueprints` | blueprints and towns | on |
//! | `meshes` | geometry to draw | on |
//! | `sync` | messages and the predicting replica | on |
//! | `op` | every call as data, and the readers of JSON files | on |
//! | `files` | YAML, CSV and zlib readers; needs `std` | |
//! | `csv`, `zlib` | one of those readers alone; `csv` needs `std` | |
//! | `demo` | generated ground, a castle and a seeded siege | |
//! | `schema` | the JSON Schema of the operations | |

#![no_std]
#![forbid(unsafe_code)]
#![warn(unreachable_pub)]
// The rules keep a few private helpers for the layers over them.
#![cfg_attr(not(all(feature = "op", feature = "meshes", feature = "demo")), allow(dead_code, unused_imports))]

extern crate alloc;
#[cfg(any(feature = "csv", test))]
extern crate std;

pub mod blast;
pub mod build;
#[cfg(feature = "demo")]
pub mod demo;
pub mod elements;
mod error;
#[cfg(feature = "op")]
pub mod files;
mod grid;
#[cfg(feature = "meshes")]
pub mod mesh;
mod names;
#[cfg(feature = "op")]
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
#[cfg(feature = "sync")]
pub mod sync;
pub mod terrain;
mod tick;
pub mod walk;
pub mod world;
#[cfg(feature = "zones")]
pub mod zone;

pub use error::{Error, Refusal};
pub use grid::{MAX_CHUNKS, MAX_TERRAIN_BYTES};
pub use overlay::{Access, DamageState, Door, FULL_STABILITY, MAX_PIECES, Piece, PieceId, RISE_TICKS};
pub use pieces::{Catalogue, KindId, MaterialId};
pub use space::{ChunkPos, Direction, Place, Point, Side, Territory, Tile, Turns, Voxel, VoxelBox};
pub use stamp::Stamp;
pub use terrain::{Block, ChunkAddress, TerrainBox};
pub use tick::Ticked;
pub use walk::{Body, BodyId, Mover, Walker};
pub use world::{Cause, Change, Event, Insertion, Placed, Placement, Settings, Snapshot, Statement, World};
#[cfg(feature = "zones")]
pub use zone::{Zone, ZoneEvent};

/// What most programs need: `use wallwalk_core::prelude::*`.
pub mod prelude {
    pub use crate::path::{Goal, PathOptions};
    #[cfg(feature = "zones")]
    pub use crate::zone::{Spawn, Zone, ZoneEvent};
    pub use crate::{
        BodyId, Catalogue, Cause, Direction, Error, Event, Mover, PieceId, Place, Placement, Point, Refusal,
        TerrainBox, Tile, Turns, Voxel, World,
    };
}
