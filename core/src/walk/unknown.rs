//! Whether a question of walking hangs on terrain that has not come.

use super::{ROUGH_HEIGHT, Walker};
use crate::Refusal;
use crate::overlay::span;
use crate::space::{Direction, HEIGHT_UNITS, Place, Tile};

impl Walker<'_> {
    /// Fails unless every column that the body covers, here and `offset` from here, is loaded.
    #[cfg_attr(not(target_arch = "wasm32"), inline(never))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    pub(crate) fn check_loaded(&self, at: Place, offset: (i32, i32)) -> Result<(), Refusal> {
        at.checked().map_err(|_| Refusal::OutOfRange)?;
        let mut cursor = self.grid.cursor();
        refuse_if(self.tiles(at, offset).any(|tile| cursor.terrain(tile).is_empty()))
    }

    /// Fails unless it is known that a rough place, where the table has no surface for the body, really has none.
    #[inline(never)]
    pub(super) fn check_known(&self, at: Place) -> Result<(), Refusal> {
        self.check_loaded(at, (0, 0))?;
        let hides = |tile: Tile| {
            let reach = if tile == at.tile() { ROUGH_HEIGHT } else { self.longest_step() };
            self.may_hide_surface(tile, at.height, reach, reach)
        };
        refuse_if(self.tiles(at, (0, 0)).any(hides))
    }

    /// Fails unless it is known that a step from a surface, which the tables refuse, really is blocked.
    #[inline(never)]
    pub(super) fn check_step_known(&self, from: Place, direction: Direction) -> Result<(), Refusal> {
        let (tile, feet) = (from.tile(), from.height);
        let (down, up) = match direction {
            Direction::Up => (0, self.ladder_length(tile, feet, 1)),
            Direction::Down => (self.ladder_length(tile, feet, -1), 0),
            _ => (self.longest_step().max(self.body.drop), self.longest_step()),
        };
        refuse_if(
            self.tiles(from, direction.offset()).any(|tile| self.may_hide_surface(tile, feet, down, up)),
        )
    }

    /// Fails if the list of a column's surfaces lacks some for want of terrain. There is always more under the
    /// lowest chunk, so that counts only where nothing that has come is solid.
    pub(super) fn check_surfaces_known(&self, tile: Tile) -> Result<(), Refusal> {
        let at = Place::new(tile.x, tile.y, 0);
        self.check_loaded(at, (0, 0))?;
        refuse_if(self.tiles(at, (0, 0)).map(|tile| self.grid.column(tile)).any(|column| {
            column.has_holes()
                || (column.unknown().next().is_some() && !column.runs.iter().any(|run| run.is_solid()))
        }))
    }

    /// Fails unless the voxels that the heights `low..high` reach into are known in every column of the body.
    pub(super) fn check_heights_known(&self, at: Place, low: i32, high: i32) -> Result<(), Refusal> {
        let (low, high) = (low.div_euclid(HEIGHT_UNITS), (high - 1).div_euclid(HEIGHT_UNITS));
        refuse_if(self.tiles(at, (0, 0)).any(|tile| !self.grid.column(tile).knows(low, high)))
    }

    /// The columns that the body covers, here and `offset` from here.
    pub(crate) fn tiles(&self, at: Place, (x, y): (i32, i32)) -> impl Iterator<Item = Tile> + use<> {
        let width = i32::from(self.body.width);
        let row = move |dy| (x.min(0)..x.max(0) + width).map(move |dx| at.tile().offset(dx, dy));
        (y.min(0)..y.max(0) + width).flat_map(row)
    }

    /// The most that a surface which a step needs can lie over or under its start. A wide body needs a step from
    /// each of its columns to the next.
    fn longest_step(&self) -> i32 {
        self.body.highest_step() * (2 * i32::from(self.body.width) - 1)
    }

    /// How far the ladder at a surface goes up (1) or down (−1), to the far side of the voxel that ends it.
    fn ladder_length(&self, tile: Tile, feet: i32, way: i32) -> i32 {
        let has_rung = |z: i32| span::within(self.grid.cells(tile), z, z).any(|span| span.is_ladder());
        let own = (feet - 1).div_euclid(HEIGHT_UNITS);
        let rungs = (1..).take_while(|count| has_rung(own + way * count)).count() as i32;
        if rungs == 0 { 0 } else { (rungs + 2) * HEIGHT_UNITS }
    }

    /// Whether unknown voxels could give a column a surface, or headroom for one, at most `down` under or `up` over
    /// `feet`.
    fn may_hide_surface(&self, tile: Tile, feet: i32, down: i32, up: i32) -> bool {
        let (column, body) = (self.grid.column(tile), self.body);
        let solids = || {
            let ground = column.runs.iter().filter(|run| run.is_solid()).map(|run| (run.bottom(), run.top()));
            let fills = self.grid.cells(tile).iter().filter(|span| span.is_solid());
            ground.chain(fills.map(|span| (span.bottom(), span.top())))
        };
        let voxel = |height: i32| height.div_euclid(HEIGHT_UNITS);
        column.unknown_in(voxel(feet - down - 1), voxel(feet + up + body.height)).any(|(first, last)| {
            let (bottom, top) = (first * HEIGHT_UNITS, (last + 1) * HEIGHT_UNITS);
            let floors = solids().map(|(_, top)| top).filter(|&floor| floor <= bottom);
            let lowest = floors.fold(bottom - body.height, i32::max);
            let roof = solids().map(|(bottom, _)| bottom).filter(|&roof| roof >= top).min();
            // Under a roof that is known, it must leave room for the body as it comes from `feet`.
            let needed = lowest.max(feet - body.built_step.max(ROUGH_HEIGHT)) + body.height;
            lowest <= feet + up && roof.is_none_or(|roof| roof >= needed)
        })
    }
}

fn refuse_if(is_unloaded: bool) -> Result<(), Refusal> {
    if is_unloaded { Err(Refusal::Unloaded) } else { Ok(()) }
}
