//! Seeded hills and lakes round a clearing, in integers.

use super::castle::Layout;
use super::scatter;
use crate::space::{CHUNK_SIZE, HEIGHT_UNITS};
use crate::{Error, TerrainBox, Tile, Voxel, VoxelBox, World};

/// Fractions count this many parts.
const ONE: i64 = 4096;
const METRE: i64 = HEIGHT_UNITS as i64;
/// The clearing's mean height.
const LEVEL: i64 = 20 * METRE;
const WATER: i64 = LEVEL - 2 * METRE - 40;
/// The highest voxel.
const SKY: i32 = 63;
/// Tiles from the clearing to hills of full height.
const FOOTHILLS: i64 = 36;
const LAKE_RADIUS: i64 = 30;

/// Generated ground: hills and lakes round a square clearing at (0, 0) that is gently uneven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ground {
    /// The same seed gives the same ground on every target.
    pub seed: u64,
    /// The ground covers the tiles `-reach..reach` each way, at most 1,024.
    pub reach: i32,
    /// The clearing covers the tiles `-clearing..clearing`.
    pub clearing: i32,
}

impl Ground {
    /// Ground with room for a castle of this many pieces, in whole chunks.
    pub fn for_castle(seed: u64, pieces: usize) -> Self {
        let clearing = Layout::new(pieces.min(super::MAX_CASTLE_PIECES), i32::MAX).reach;
        Self { seed, reach: (clearing + 56 + CHUNK_SIZE - 1) / CHUNK_SIZE * CHUNK_SIZE, clearing }
    }

    /// The height of the solid ground, in units.
    pub fn height(&self, tile: Tile) -> i32 {
        // Each wave is a length in tiles and a height in units.
        let waves = |waves: &[(i32, i64)]| -> i64 {
            waves.iter().map(|&(length, height)| self.noise(tile, length) * height / ONE).sum()
        };
        let (x, y, clearing) = (i64::from(tile.x), i64::from(tile.y), i64::from(self.clearing));
        let mut height = LEVEL + waves(&[(47, 150), (13, 25)]);
        let outside = distance((x.abs() - clearing).max(0), (y.abs() - clearing).max(0));
        if outside > 0 {
            let hills = 5 * METRE + waves(&[(71, 11 * METRE), (31, 5 * METRE), (15, 330), (7, 70)]);
            height += hills * ease(outside / FOOTHILLS) / ONE;
            // One lake is always there, to the east or the west.
            let towards = if scatter(self.seed, 0, 0) & 1 == 0 { 1 } else { -1 };
            let shore = distance(x - towards * (clearing + 26), (y - 10) * 2 / 3) + 5 * self.noise(tile, 19);
            let depth = ease((LAKE_RADIUS * ONE - shore) / 22).min(ease(outside / 10));
            height += (WATER - 3 * METRE - height) * depth / ONE;
        }
        height as i32
    }

    /// Loads the ground into a world. Fails past a box's limits.
    pub fn load(&self, world: &mut World) -> Result<(), Error> {
        let (low, high) = (self.reach.saturating_neg(), self.reach.saturating_sub(1));
        let bounds = VoxelBox::new(Voxel::new(low, low, 0), Voxel::new(high, high, SKY));
        world.load(&TerrainBox::from_heights(bounds, Some(WATER as i32), |tile| self.height(tile))?)
    }

    /// Smooth noise from -`ONE` to `ONE`, with a new value every `length` tiles.
    fn noise(&self, tile: Tile, length: i32) -> i64 {
        // Each wave's lattice lies at a slant, so that no ridges follow the axes.
        let (x, y, length) = (i64::from(tile.x), i64::from(tile.y), 5 * i64::from(length));
        let (u, v) = (4 * x + 3 * y + 7 * length / 3, 4 * y - 3 * x + length / 2);
        let corner = |east, north| {
            let (x, y) = ((u.div_euclid(length) + east) as i32, (v.div_euclid(length) + north) as i32);
            i64::from(scatter(self.seed ^ (length as u64) << 48, x, y)) % (2 * ONE) - ONE
        };
        let blend = |from: i64, to: i64, at: i64| {
            from + (to - from) * ease(at.rem_euclid(length) * ONE / length) / ONE
        };
        blend(blend(corner(0, 0), corner(1, 0), u), blend(corner(0, 1), corner(1, 1), u), v)
    }
}

/// The length of (x, y), in parts of a tile.
fn distance(x: i64, y: i64) -> i64 {
    let (x, y) = (x.clamp(-1 << 16, 1 << 16), y.clamp(-1 << 16, 1 << 16));
    ((x * x + y * y) * ONE * ONE).isqrt()
}

/// From 0 to `ONE`, level at both ends.
fn ease(fraction: i64) -> i64 {
    let t = fraction.clamp(0, ONE);
    t * t * (3 * ONE - 2 * t) / (ONE * ONE)
}
