//! Where water gets to.

use alloc::vec::Vec;

use super::pockets::{Pocket, Spread};
use super::seal::Seals;
use crate::space::{HEIGHT_UNITS, Place, Side, Tile, Voxel};
use crate::store::Lazy;
use crate::{Error, Refusal, World};

/// The most runs in one flood: a lake 2 km square. Past it the flood stops, as it does at its budget.
pub const MAX_FLOOD_RUNS: usize = 1 << 22;

/// Unbroken water in one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct WetRun {
    /// The column.
    pub tile: Tile,
    /// The height of its bed.
    pub bottom: i32,
    /// The height of the level, or of the seal that it lies under.
    pub top: i32,
}

/// The voxels that a flood wets, from [`World::flood`].
#[derive(Clone, Debug, Default)]
pub struct Flood {
    runs: Vec<WetRun>,
    sorted: Lazy<Vec<WetRun>>,
    voxels: u32,
    budget_hit: bool,
}

impl Flood {
    /// How many voxels are wet.
    pub fn voxels(&self) -> u32 {
        self.voxels
    }

    /// Whether the budget stopped it, so that more would get wet.
    pub fn budget_hit(&self) -> bool {
        self.budget_hit
    }

    /// The water, nearest to the source first.
    pub fn runs(&self) -> &[WetRun] {
        &self.runs
    }

    /// Whether a voxel is wet.
    pub fn is_wet(&self, voxel: Voxel) -> bool {
        let sorted = self.sorted.get_or_build(|| {
            let mut sorted = self.runs.clone();
            sorted.sort_unstable();
            sorted
        });
        let (tile, bottom) = (voxel.tile(), voxel.z.saturating_mul(HEIGHT_UNITS));
        let next = sorted.partition_point(|run| (run.tile, run.top) <= (tile, bottom));
        sorted.get(next).is_some_and(|run| run.tile == tile && run.bottom.div_euclid(HEIGHT_UNITS) <= voxel.z)
    }
}

impl World {
    /// The voxels that water from a source would wet up to a level, at most `budget` of them. Changes nothing.
    ///
    /// Refused as `unloaded` if the source is, or if the water meets unknown voxels in a loaded column. Fails past the world's limits.
    ///
    /// ```
    /// # use wallwalk_core::{Catalogue, TerrainBox, Tile, Voxel, World};
    /// # let mut world = World::new(Catalogue::builtin());
    /// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(9, 9), 255)?)?;
    /// let flood = world.flood(Voxel::new(0, 0, 1), 3 * 255, 100_000)?;
    /// assert_eq!((flood.voxels(), flood.budget_hit()), (200, false));
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    pub fn flood(&self, from: Voxel, level: i32, budget: u32) -> Result<Flood, Error> {
        Place::new(from.x, from.y, level).checked()?;
        self.check_loaded(from)?;
        let mut flood = Flood::default();
        let mut spread = Spread::new(Seals::of(self), from.tile(), level, |pocket| pocket.reaches(from.z));
        for Pocket { tile, bottom, top } in &mut spread {
            let first = bottom.div_euclid(HEIGHT_UNITS);
            let depth = ((top - 1).div_euclid(HEIGHT_UNITS) - first + 1) as u32;
            let wet = if flood.runs.len() < MAX_FLOOD_RUNS { depth.min(budget - flood.voxels) } else { 0 };
            if wet > 0 {
                flood.runs.push(WetRun { tile, bottom, top: top.min((first + wet as i32) * HEIGHT_UNITS) });
                flood.voxels += wet;
            }
            if wet < depth {
                flood.budget_hit = true;
                break;
            }
        }
        if spread.met_unknown { Err(Refusal::Unloaded.into()) } else { Ok(flood) }
    }

    /// Whether water can pass between two voxels that share a face, for a game's own water simulation.
    ///
    /// Refused as `unloaded` if either is. Fails for voxels that share no face.
    pub fn water_passes(&self, from: Voxel, to: Voxel) -> Result<bool, Error> {
        to.checked()?;
        self.check_loaded(from)?;
        self.check_loaded(to)?;
        let seals = Seals::of(self);
        let top = |voxel: Voxel| (voxel.z + 1) * HEIGHT_UNITS;
        let free_from = |voxel: Voxel| {
            let column = seals.column(self.grid.terrain(voxel.tile()), self.grid.cells(voxel.tile()));
            let below = column.filter(|&(bottom, _)| bottom < top(voxel));
            below.map(|(_, seal)| seal).fold(voxel.z * HEIGHT_UNITS, i32::max)
        };
        if from.tile() == to.tile() && from.z.abs_diff(to.z) == 1 {
            let (lower, upper) = (from.min(to), from.max(to));
            return Ok(free_from(lower) < top(lower) && free_from(upper) == top(lower));
        }
        let side =
            Side::ALL.into_iter().find(|&side| from.tile().beside(side) == to.tile() && from.z == to.z);
        let side =
            side.ok_or_else(|| Error::invalid("water passes only between voxels that share a face"))?;
        Ok(seals.is_open(self.grid.cells(from.tile()), side, free_from(from).max(free_from(to)), top(from)))
    }

    pub(super) fn check_loaded(&self, voxel: Voxel) -> Result<(), Error> {
        self.block(voxel.checked()?).map(drop).ok_or(Refusal::Unloaded.into())
    }
}
