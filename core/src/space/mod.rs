//! Heights, tiles, voxels, sides and quarter turns.
//!
//! x is east, y is north and z is up. The rules count in integers: a height in 1/255 m, a point's x and y
//! in 1/256 m. Metres are turned into these once, where they come in.

mod direction;
mod position;
mod territory;
mod units;

pub use direction::{Direction, Side, Turns};
pub use position::{CHUNK_SIZE, ChunkPos, Place, Point, Tile, Voxel, VoxelBox};
pub use territory::Territory;
pub use units::{
    ACROSS_UNITS, HEIGHT_UNITS, MAX_ACROSS, MAX_HEIGHT, across_from_metres, across_to_metres,
    height_from_metres, height_to_metres, rise_from_slope,
};
