//! A rectangle of chunks.

use serde::{Deserialize, Serialize};

use super::{ChunkPos, Tile, VoxelBox};
use crate::Error;

/// The chunks that one zone of a larger world has for its own, at every height.
///
/// ```
/// use wallwalk_core::{ChunkPos, Territory, Tile};
/// let west = Territory::new(ChunkPos::new(-4, 0), ChunkPos::new(-1, 3))?;
/// assert!(west.contains(Tile::new(-1, 0)) && !west.contains(Tile::new(0, 0)));
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Territory {
    /// Its chunk with the least x and y.
    pub min: ChunkPos,
    /// That with the greatest.
    pub max: ChunkPos,
}

impl Territory {
    /// The chunks between two corners, inclusive. Fails past the world's limits.
    pub fn new(from: ChunkPos, to: ChunkPos) -> Result<Self, Error> {
        from.corner().checked().and(to.corner().checked())?;
        let min = ChunkPos::new(from.x.min(to.x), from.y.min(to.y));
        Ok(Self { min, max: ChunkPos::new(from.x.max(to.x), from.y.max(to.y)) })
    }

    /// Whether a column is in it.
    #[inline]
    pub fn contains(self, tile: Tile) -> bool {
        let ChunkPos { x, y } = tile.chunk();
        (self.min.x..=self.max.x).contains(&x) && (self.min.y..=self.max.y).contains(&y)
    }

    /// Whether all of a box is in it.
    #[inline]
    pub fn holds(self, area: VoxelBox) -> bool {
        self.contains(area.min.tile()) && self.contains(area.max.tile())
    }

    /// With so many more chunks on every side.
    #[must_use]
    pub fn grown(self, chunks: u8) -> Self {
        let moved = |at: ChunkPos, by: i32| ChunkPos::new(at.x.saturating_add(by), at.y.saturating_add(by));
        Self { min: moved(self.min, -i32::from(chunks)), max: moved(self.max, chunks.into()) }
    }

    /// The chunks that are in both, if there are any.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let min = ChunkPos::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y));
        let max = ChunkPos::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y));
        (min.x <= max.x && min.y <= max.y).then_some(Self { min, max })
    }

    /// Its whole columns, as far as they lie in the world.
    pub fn columns(self) -> VoxelBox {
        self.min.columns().union(self.max.columns())
    }
}
