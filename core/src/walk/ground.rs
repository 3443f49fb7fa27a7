//! Re-grounding: where a body ends up in its column when its footing changes.

use super::scan::solid_top;
use super::{Traits, Walker};
use crate::Refusal;
use crate::space::{HEIGHT_UNITS, Place};

impl Walker<'_> {
    /// Where a body with its feet at `at` falls to, or is lifted to if they are inside something solid.
    ///
    /// Refused as `unloaded`, or as `no_surface` if what it reaches is nowhere to stand: it never passes
    /// through a floor.
    pub fn ground(&self, at: Place) -> Result<Place, Refusal> {
        self.check_loaded(at, (0, 0))?;
        let tile = at.tile();
        let near = self.near(tile).ok_or(Refusal::Unloaded)?;
        let stands = self.column(near, tile);
        let (terrain, cells, feet) = (self.grid.terrain(tile), self.grid.cells(tile), at.height);

        let mut lifted = feet;
        while lifted - feet <= self.body.height
            && let Some(top) =
                solid_top(terrain, cells, lifted.div_euclid(HEIGHT_UNITS)).filter(|&top| top > lifted)
        {
            lifted = top;
        }
        let reached = if lifted > feet {
            (lifted - feet <= self.body.height).then_some(lifted)
        } else {
            let ground = terrain.iter().filter(|run| run.is_solid()).map(|run| run.top());
            let fills = cells.iter().filter(|span| span.is_solid()).map(|span| span.top());
            let landings = stands.iter().filter(|stand| stand.is(Traits::LANDING)).map(|stand| stand.height);
            ground.chain(fills).chain(landings).filter(|&top| top <= feet).max()
        };
        stands
            .iter()
            .find(|stand| Some(stand.height) == reached && self.fits(near, tile, **stand))
            .map(|stand| Place { height: stand.height, ..at })
            .ok_or(Refusal::NoSurface)
    }
}
