//! Re-grounding: where a body ends up in its column when its footing changes.

use super::scan::solid_top;
use super::{Stand, Traits, Walker};
use crate::Refusal;
use crate::space::{HEIGHT_UNITS, Place, Tile};
use crate::terrain::{BELOW_ALL, Matter, runs};

impl Walker<'_> {
    /// Where a body with its feet at `at` falls to, or is lifted to if they are inside something solid. One
    /// that swims comes to the top of deep water, from above or from below.
    ///
    /// Refused as `unloaded`, or as `no_surface` if what it reaches is nowhere to stand: it never passes
    /// through a floor.
    pub fn ground(&self, at: Place) -> Result<Place, Refusal> {
        self.check_loaded(at, (0, 0))?;
        let tile = at.tile();
        let near = self.near(tile).ok_or(Refusal::Unloaded)?;
        let (terrain, cells, feet) = (self.grid.terrain(tile), self.grid.cells(tile), at.height);

        let mut lifted = feet;
        while lifted - feet <= self.body.height
            && let Some(top) =
                solid_top(terrain, cells, lifted.div_euclid(HEIGHT_UNITS)).filter(|&top| top > lifted)
        {
            lifted = top;
        }
        if lifted - feet > self.body.height {
            return Err(Refusal::NoSurface);
        }
        let reached = if lifted > feet { Some(lifted) } else { self.top_under(tile, feet) };
        let reached = self.water_top_over(tile, lifted).or(reached);
        let lowest = reached.unwrap_or(BELOW_ALL * HEIGHT_UNITS).min(feet);
        self.check_heights_known(at, lowest, feet + 1)?;
        let to = Place { height: reached.ok_or(Refusal::NoSurface)?, ..at };
        let is_there = |stand: &Stand| stand.height == to.height && self.fits(near, tile, *stand);
        if self.column(near, tile).iter().any(is_there) {
            Ok(to)
        } else {
            self.check_known(to).and(Err(Refusal::NoSurface))
        }
    }

    /// Where a body that has nowhere to stand comes to rest: on the first solid top under any of its columns, be
    /// that the bed of a lake. It stays where it is if its feet are in something solid, or nothing is under them.
    pub(crate) fn sink(&self, at: Place) -> Place {
        let rests_at = |tile: Tile| {
            let around =
                solid_top(self.grid.terrain(tile), self.grid.cells(tile), at.height.div_euclid(HEIGHT_UNITS));
            if around.is_some_and(|top| top > at.height) {
                Some(at.height)
            } else {
                self.top_under(tile, at.height)
            }
        };
        Place { height: self.tiles(at, (0, 0)).filter_map(rests_at).max().unwrap_or(at.height), ..at }
    }

    /// Where a body that swims floats up to, if nothing solid is in its way.
    pub(super) fn water_top_over(&self, tile: Tile, feet: i32) -> Option<i32> {
        let top =
            self.stands(tile).iter().find(|stand| stand.height >= feet && stand.is(Traits::AFLOAT))?.height;
        let (terrain, voxel) = (self.grid.terrain(tile), |height: i32| height.div_euclid(HEIGHT_UNITS));
        let is_under = self.top_under(tile, top - 1).is_none_or(|floor| floor <= feet);
        let head = feet + self.body.height;
        let is_in_it =
            runs::within(terrain, voxel(feet), voxel(head - 1)).any(|run| run.matter == Matter::Water);
        (is_under && is_in_it).then_some(top)
    }

    /// The highest solid top, landing or water to swim in, at or under a height.
    fn top_under(&self, tile: Tile, feet: i32) -> Option<i32> {
        let ground = self.grid.terrain(tile).iter().filter(|run| run.is_solid()).map(|run| run.top());
        let fills = self.grid.cells(tile).iter().filter(|span| span.is_solid()).map(|span| span.top());
        let landings = self
            .stands(tile)
            .iter()
            .filter(|stand| stand.is(Traits::LANDING | Traits::AFLOAT))
            .map(|stand| stand.height);
        ground.chain(fills).chain(landings).filter(|&top| top <= feet).max()
    }
}
