//! Terrain as runs a column, and the ways that a host hands it over.

mod blocks;
mod boxes;
mod codec;
mod column;
mod decode;
mod dense;
mod heights;
mod matter;
pub(crate) mod packed;
mod patch;
pub(crate) mod runs;
mod strata;
mod varint;

pub(crate) use blocks::{BlockRun, split};
pub(crate) use boxes::Source;
pub use boxes::{MAX_BOX_COLUMNS, MAX_BOX_RUNS, TerrainBox};
pub use codec::{
    ChunkAddress, ChunkSize, MAX_CHUNK_BYTES, MAX_CHUNK_HEIGHT, MAX_CHUNK_SIDE, MAX_CHUNK_VOXELS,
};
pub(crate) use column::{ABOVE_ALL, BELOW_ALL, Column, Coverage, Coverages};
pub use dense::{AxisOrder, DenseLayout, MAX_DENSE_VOXELS};
pub use heights::HeightMap;
pub use matter::{Block, Matter, Palette};
pub use patch::encode_patch;
pub(crate) use runs::Run;
pub(crate) use strata::{Strata, Stratum};
