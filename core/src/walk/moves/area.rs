//! A rectangle of columns.

use crate::space::{CHUNK_SIZE, ChunkPos, MAX_ACROSS, Tile, Voxel, VoxelBox};

/// The tiles from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub min: Tile,
    pub max: Tile,
}

impl Area {
    /// The whole world, with room to spare.
    pub(crate) const EVERYWHERE: Self = Self {
        min: Tile::new(-2 * MAX_ACROSS, -2 * MAX_ACROSS),
        max: Tile::new(2 * MAX_ACROSS, 2 * MAX_ACROSS),
    };
    pub(crate) fn of_tile(tile: Tile) -> Self {
        Self { min: tile, max: tile }
    }

    /// The columns that a body covers from its south-west corner.
    #[inline]
    pub(crate) fn of_body(corner: Tile, width: u8) -> Self {
        Self::of_tile(corner).grown(0, i32::from(width) - 1)
    }

    pub(crate) fn of_chunk(pos: ChunkPos) -> Self {
        Self::of_tile(pos.corner()).grown(0, CHUNK_SIZE - 1)
    }

    /// With `low` more tiles to the west and south, and `high` more to the east and north.
    pub(crate) fn grown(self, low: i32, high: i32) -> Self {
        Self { min: self.min.offset(-low, -low), max: self.max.offset(high, high) }
    }

    /// The places whose steps depend on these columns, for a body of some width.
    pub(crate) fn affected(self, width: u8) -> Self {
        self.grown(i32::from(width), 1)
    }

    #[inline]
    pub(crate) fn contains(self, tile: Tile) -> bool {
        (self.min.x <= tile.x) & (tile.x <= self.max.x) & (self.min.y <= tile.y) & (tile.y <= self.max.y)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: Tile::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Tile::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        let min = Tile::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y));
        let max = Tile::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y));
        (min.x <= max.x && min.y <= max.y).then_some(Self { min, max })
    }

    pub(crate) fn width(self) -> usize {
        (self.max.x - self.min.x + 1) as usize
    }

    /// How many tiles it has.
    pub(crate) fn size(self) -> usize {
        self.width() * (self.max.y - self.min.y + 1) as usize
    }

    /// Its tile number `index`, row by row.
    pub(crate) fn tile(self, index: usize) -> Option<Tile> {
        (index < self.size())
            .then(|| self.min.offset((index % self.width()) as i32, (index / self.width()) as i32))
    }

    pub(crate) fn tiles(self) -> impl Iterator<Item = Tile> + Clone {
        self.voxels().tiles()
    }

    pub(crate) fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        self.voxels().chunks()
    }

    fn voxels(self) -> VoxelBox {
        VoxelBox { min: Voxel::new(self.min.x, self.min.y, 0), max: Voxel::new(self.max.x, self.max.y, 0) }
    }
}

impl From<VoxelBox> for Area {
    fn from(voxels: VoxelBox) -> Self {
        Self { min: voxels.min.tile(), max: voxels.max.tile() }
    }
}
