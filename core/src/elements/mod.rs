//! Water, shelter and fire.
//!
//! A voxel's *seal* is the highest of its solid terrain and its water-blocking fills. All the calls are
//! methods of [`World`](crate::World).

mod fire;
mod flames;
mod flood;
mod pockets;
mod seal;
mod shelter;

pub use crate::world::BURN_TICKS;
pub use flood::{Flood, MAX_FLOOD_RUNS, WetRun};
pub use shelter::{DEFAULT_ROOM_TILES, MAX_ROOM_TILES, Room};
