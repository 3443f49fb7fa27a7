//! The ways to say where something is.

use serde::{Deserialize, Serialize};

use super::Side;
use super::units::{
    ACROSS_UNITS, HEIGHT_UNITS, MAX_ACROSS, MAX_HEIGHT, across_from_metres, across_to_metres,
    height_from_metres, height_to_metres, out_of_range,
};
use crate::Error;

/// Tiles along each side of a chunk.
pub const CHUNK_SIZE: i32 = 32;

/// A column of voxels. Tile n covers the metres from n up to n + 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tile {
    /// East.
    pub x: i32,
    /// North.
    pub y: i32,
}

impl Tile {
    /// The tile at (x, y).
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The tile across a border.
    #[inline]
    pub const fn beside(self, side: Side) -> Self {
        let (x, y) = side.offset();
        self.offset(x, y)
    }

    /// The tile x east and y north of this one.
    #[inline]
    pub const fn offset(self, x: i32, y: i32) -> Self {
        Self::new(self.x.wrapping_add(x), self.y.wrapping_add(y))
    }

    /// The chunk that holds this tile.
    #[inline]
    pub const fn chunk(self) -> ChunkPos {
        // The compiler does not turn `div_euclid` into a shift, and every step comes through here.
        ChunkPos::new(self.x >> CHUNK_SIZE.ilog2(), self.y >> CHUNK_SIZE.ilog2())
    }

    /// Whether the two are in one chunk.
    #[inline]
    pub(crate) const fn shares_chunk(self, other: Self) -> bool {
        ((self.x ^ other.x) | (self.y ^ other.y)) >> CHUNK_SIZE.ilog2() == 0
    }

    /// This tile, or an error if it is past the world's limits.
    #[inline]
    pub fn checked(self) -> Result<Self, Error> {
        within(self.x, 1, MAX_ACROSS, "coordinate")?;
        within(self.y, 1, MAX_ACROSS, "coordinate")?;
        Ok(self)
    }

    /// The column's number in its chunk, row by row.
    #[inline]
    pub(crate) const fn column(self) -> usize {
        ((self.y & (CHUNK_SIZE - 1)) * CHUNK_SIZE + (self.x & (CHUNK_SIZE - 1))) as usize
    }
}

/// The address of 32×32 whole columns: the unit of snapshots, unloading and replication.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ChunkPos {
    /// East, in chunks.
    pub x: i32,
    /// North, in chunks.
    pub y: i32,
}

impl ChunkPos {
    /// Whether it is within the world's limits, or just beyond them.
    pub(crate) fn is_in_world(self) -> bool {
        self.x.unsigned_abs().max(self.y.unsigned_abs()) <= (MAX_ACROSS / CHUNK_SIZE + 2) as u32
    }

    /// The chunk at (x, y).
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Its tile with the least x and y.
    #[inline]
    pub const fn corner(self) -> Tile {
        Tile::new(self.x.saturating_mul(CHUNK_SIZE), self.y.saturating_mul(CHUNK_SIZE))
    }

    /// Its whole columns, as far as they lie in the world.
    pub(crate) fn columns(self) -> VoxelBox {
        let last = self.tile((CHUNK_SIZE * CHUNK_SIZE) as usize - 1);
        VoxelBox::of_columns(self.corner(), Tile::new(last.x.min(MAX_ACROSS), last.y.min(MAX_ACROSS)))
    }

    /// The inverse of [`Tile::column`].
    #[inline]
    pub(crate) const fn tile(self, column: usize) -> Tile {
        self.corner().offset(column as i32 % CHUNK_SIZE, column as i32 / CHUNK_SIZE)
    }
}

/// A 1 m cube.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 3]", into = "[i32; 3]")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Voxel {
    /// East.
    pub x: i32,
    /// North.
    pub y: i32,
    /// Up.
    pub z: i32,
}

impl Voxel {
    /// The voxel at (x, y, z).
    #[inline]
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// Its column.
    #[inline]
    pub const fn tile(self) -> Tile {
        Tile::new(self.x, self.y)
    }

    /// The voxel x east, y north and z above this one.
    #[inline]
    pub const fn offset(self, x: i32, y: i32, z: i32) -> Self {
        Self::new(self.x.saturating_add(x), self.y.saturating_add(y), self.z.saturating_add(z))
    }

    /// This voxel, or an error if it is past the world's limits.
    #[inline]
    pub fn checked(self) -> Result<Self, Error> {
        self.tile().checked()?;
        within(self.z, 1, MAX_HEIGHT, "height")?;
        Ok(self)
    }
}

/// The voxels from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct VoxelBox {
    /// The corner with the least x, y and z.
    pub min: Voxel,
    /// The corner with the greatest.
    pub max: Voxel,
}

impl VoxelBox {
    /// The box between any two opposite corners.
    pub fn new(a: Voxel, b: Voxel) -> Self {
        Self {
            min: Voxel::new(a.x.min(b.x), a.y.min(b.y), a.z.min(b.z)),
            max: Voxel::new(a.x.max(b.x), a.y.max(b.y), a.z.max(b.z)),
        }
    }

    /// The whole columns between two opposite corner tiles.
    pub(crate) fn of_columns(a: Tile, b: Tile) -> Self {
        Self::new(Voxel::new(a.x, a.y, -MAX_HEIGHT), Voxel::new(b.x, b.y, MAX_HEIGHT))
    }

    /// This box with its corners in order, or an error if it reaches past the world's limits.
    pub fn checked(self) -> Result<Self, Error> {
        Ok(Self::new(self.min.checked()?, self.max.checked()?))
    }

    /// Whether the voxel is in the box.
    pub fn contains(self, voxel: Voxel) -> bool {
        self.overlaps(Self { min: voxel, max: voxel })
    }

    /// Whether the two boxes share a voxel.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.x <= other.max.x && other.min.x <= self.max.x)
            && (self.min.y <= other.max.y && other.min.y <= self.max.y)
            && (self.min.z <= other.max.z && other.min.z <= self.max.z)
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: Self::new(self.min, other.min).min, max: Self::new(self.max, other.max).max }
    }

    /// Its columns, row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> + Clone {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| Tile::new(x, y)))
    }

    /// The chunks that it reaches into, row by row.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> + Clone {
        let (min, max) = (self.min.tile().chunk(), self.max.tile().chunk());
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ChunkPos::new(x, y)))
    }

    /// The part of the box in a chunk that it reaches into.
    pub(crate) fn clipped(self, chunk: ChunkPos) -> Self {
        let (low, high) = (chunk.corner(), chunk.corner().offset(CHUNK_SIZE - 1, CHUNK_SIZE - 1));
        Self {
            min: Voxel::new(self.min.x.max(low.x), self.min.y.max(low.y), self.min.z),
            max: Voxel::new(self.max.x.min(high.x), self.max.y.min(high.y), self.max.z),
        }
    }
}

/// Where a body stands: a tile, and the height of its feet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The tile's x.
    pub x: i32,
    /// The tile's y.
    pub y: i32,
    /// In 1/255 m.
    pub height: i32,
}

impl Place {
    /// A place from a tile and a height in units.
    #[inline]
    pub const fn new(x: i32, y: i32, height: i32) -> Self {
        Self { x, y, height }
    }

    /// A place from a tile and a height in metres. Fails for NaN and past the world's limits.
    #[inline]
    pub fn from_metres(x: i32, y: i32, height: f64) -> Result<Self, Error> {
        Tile::new(x, y).checked()?;
        Ok(Self::new(x, y, height_from_metres(height)?))
    }

    /// Its column.
    #[inline]
    pub const fn tile(self) -> Tile {
        Tile::new(self.x, self.y)
    }

    /// Its height in metres.
    #[inline]
    pub fn metres(self) -> f64 {
        height_to_metres(self.height)
    }

    /// This place, or an error if it is past the world's limits.
    #[inline]
    pub fn checked(self) -> Result<Self, Error> {
        self.tile().checked()?;
        // The highest voxel's top is a metre above its z.
        within(self.height, HEIGHT_UNITS, MAX_HEIGHT + 1, "height")?;
        Ok(self)
    }
}

/// A point in space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Point {
    /// East, in 1/256 m.
    pub x: i32,
    /// North, in 1/256 m.
    pub y: i32,
    /// Up, in 1/255 m.
    pub z: i32,
}

impl Point {
    /// A point from units.
    #[inline]
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The nearest point to one in metres. Fails for NaN and past the world's limits.
    #[inline]
    pub fn from_metres(x: f64, y: f64, z: f64) -> Result<Self, Error> {
        Ok(Self::new(across_from_metres(x)?, across_from_metres(y)?, height_from_metres(z)?))
    }

    /// The nearest displacement to one in metres. Halves round away from 0, so that it is as long each way. Fails as
    /// [`from_metres`](Self::from_metres) does.
    #[inline]
    pub fn displacement(x: f64, y: f64, z: f64) -> Result<Self, Error> {
        let size = Self::from_metres(x.abs(), y.abs(), z.abs())?;
        let signed = |size: i32, metres: f64| if metres < 0.0 { -size } else { size };
        Ok(Self::new(signed(size.x, x), signed(size.y, y), signed(size.z, z)))
    }

    /// The point in metres.
    #[inline]
    pub fn metres(self) -> [f64; 3] {
        [across_to_metres(self.x), across_to_metres(self.y), height_to_metres(self.z)]
    }

    /// The voxel that holds it.
    #[inline]
    pub const fn voxel(self) -> Voxel {
        Voxel::new(
            self.x.div_euclid(ACROSS_UNITS),
            self.y.div_euclid(ACROSS_UNITS),
            self.z.div_euclid(HEIGHT_UNITS),
        )
    }

    /// This point, or an error if it is past the world's limits.
    #[inline]
    pub fn checked(self) -> Result<Self, Error> {
        self.voxel().checked()?;
        Ok(self)
    }
}

#[inline]
fn within(value: i32, units: i32, reach: i32, what: &str) -> Result<(), Error> {
    if (-reach * units..=reach * units).contains(&value) {
        Ok(())
    } else {
        Err(out_of_range(what, f64::from(value) / f64::from(units), reach))
    }
}

/// Files and messages write these as plain arrays.
macro_rules! as_array {
    ($type:ty, $len:literal: $($field:ident),+) => {
        impl From<[i32; $len]> for $type {
            fn from([$($field),+]: [i32; $len]) -> Self {
                Self { $($field),+ }
            }
        }

        impl From<$type> for [i32; $len] {
            fn from(value: $type) -> Self {
                [$(value.$field),+]
            }
        }
    };
}

as_array!(Tile, 2: x, y);
as_array!(ChunkPos, 2: x, y);
as_array!(Voxel, 3: x, y, z);
