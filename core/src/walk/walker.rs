//! One body and mover looking at a world: the questions that a caller asks.

use super::{Body, BodyId, Mover, Stand, Table, Traits};
use crate::Refusal;
use crate::grid::Grid;
use crate::overlay::Records;
use crate::space::{ChunkPos, Direction, Place, Side, Tile};

/// How far from a surface a rough height may be, in units.
pub const ROUGH_HEIGHT: i32 = 128;

/// Somewhere in a column that a body can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Surface {
    /// In 1/255 m.
    pub height: i32,
    /// The bottom of the next voxel up that holds anything solid or lava; `None` under open sky.
    pub ceiling: Option<i32>,
    /// The exit mask: the [`Side::bit`] of each border closed by a wall, or a door that the mover cannot pass.
    pub exits: u8,
    /// Whether it is a piece's top and not bare terrain.
    pub built: bool,
    /// Whether it is the top of a ladder.
    pub landing: bool,
}

/// A body and a mover in a world, from [`World::walker`](crate::World::walker). It allocates nothing.
#[derive(Clone, Copy, Debug)]
pub struct Walker<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) records: &'a Records,
    pub(crate) body: &'a Body,
    pub(crate) id: BodyId,
    pub(crate) mover: &'a Mover,
}

/// The walk table of one chunk, which serves most of the columns that a step needs.
#[derive(Clone, Copy)]
pub(crate) struct ChunkTable<'a> {
    pos: ChunkPos,
    table: &'a Table,
}

impl ChunkTable<'_> {
    #[inline]
    pub(crate) fn holds(self, tile: Tile) -> bool {
        tile.chunk() == self.pos
    }
}

impl<'a> Walker<'a> {
    #[inline]
    pub(crate) fn new(
        grid: &'a Grid,
        records: &'a Records,
        id: BodyId,
        mover: &'a Mover,
    ) -> Result<Self, Refusal> {
        let body = grid.bodies().get(id.index()).ok_or(Refusal::UnknownBody)?;
        Ok(Self { grid, records, body, id, mover })
    }

    /// Where the body can stand in a column, rising. Refused only as `unloaded` or out of range.
    pub fn surfaces(&self, tile: Tile) -> Result<impl Iterator<Item = Surface> + use<'a>, Refusal> {
        self.check_surfaces_known(tile)?;
        let (walker, near) = (*self, self.near(tile).ok_or(Refusal::Unloaded)?);
        let stands = self.column(near, tile).iter().filter(move |&&stand| walker.fits(near, tile, stand));
        Ok(stands.map(move |&stand| Surface {
            height: stand.height,
            ceiling: (stand.ceiling != Stand::SKY).then_some(stand.ceiling),
            exits: Side::ALL
                .into_iter()
                .filter(|&side| !walker.is_open(tile, stand, side))
                .map(Side::bit)
                .sum(),
            built: stand.is(Traits::BUILT),
            landing: stand.is(Traits::LANDING),
        }))
    }

    /// The exact place that a rough height means: the column's nearest surface within half a metre.
    ///
    /// Refused as `unloaded` or `no_surface`.
    #[inline]
    pub fn stand(&self, at: Place) -> Result<Place, Refusal> {
        match self.near(at.tile()).and_then(|near| self.find(near, at)) {
            Some(stand) => Ok(Place { height: stand.height, ..at }),
            None => self.check_known(at).and(Err(Refusal::NoSurface)),
        }
    }

    /// Where one step leads: to a side, on a diagonal, over a drop, or up or down a ladder.
    ///
    /// Refused as `unloaded` if it needs terrain that has not come, else as `no_surface` if there is none to start
    /// from, else as `blocked`.
    #[inline]
    pub fn step(&self, from: Place, direction: Direction) -> Result<Place, Refusal> {
        let (verdict, (x, y)) = (self.step_by_summaries(from, direction), direction.offset());
        if !(verdict.allowed | verdict.refused) {
            return self.step_in_full(from, direction);
        }
        let to = Place::new(from.x + x, from.y + y, verdict.height());
        verdict.allowed.then_some(to).ok_or(Refusal::Blocked)
    }

    #[cfg_attr(not(target_arch = "wasm32"), cold, inline(never))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn step_in_full(self, from: Place, direction: Direction) -> Result<Place, Refusal> {
        let (x, y) = direction.offset();
        let tile = from.tile();
        let Some((near, stand)) = self.near(tile).and_then(|near| Some((near, self.find(near, from)?)))
        else {
            return self.check_loaded(from, (x, y)).and(self.check_known(from)).and(Err(Refusal::NoSurface));
        };
        if let Some(to) = self.advance(near, tile, stand, direction) {
            return Ok(Place::new(from.x + x, from.y + y, to.height));
        }
        self.check_loaded(from, (x, y))?;
        let ahead = [(x > 0, Side::East), (y > 0, Side::North), (x < 0, Side::West), (y < 0, Side::South)];
        if ahead.into_iter().all(|(is_ahead, side)| !is_ahead || self.is_open(tile, stand, side)) {
            self.check_step_known(Place { height: stand.height, ..from }, direction)?;
        }
        Err(Refusal::Blocked)
    }

    #[inline]
    pub(crate) fn near(&self, tile: Tile) -> Option<ChunkTable<'a>> {
        let chunk = self.grid.chunk(tile.chunk())?;
        Some(ChunkTable { pos: tile.chunk(), table: chunk.table(self.id.index(), self.body) })
    }

    /// A column's surfaces, where no [`ChunkTable`] is at hand.
    #[inline]
    pub(crate) fn stands(&self, tile: Tile) -> &'a [Stand] {
        // It takes no walker, which can then stay in registers.
        #[inline(never)]
        fn look_up<'a>(grid: &'a Grid, id: BodyId, body: &Body, tile: Tile) -> &'a [Stand] {
            grid.chunk(tile.chunk()).map_or(&[], |chunk| chunk.table(id.index(), body).get(tile.column()))
        }
        look_up(self.grid, self.id, self.body, tile)
    }

    /// A column's surfaces for a 1-wide body of this kind.
    #[inline(always)]
    pub(crate) fn column(&self, near: ChunkTable<'a>, tile: Tile) -> &'a [Stand] {
        if near.holds(tile) { near.table.get(tile.column()) } else { self.stands(tile) }
    }

    /// The surface that a rough place means, if the body fits on it.
    #[inline]
    pub(crate) fn find(&self, near: ChunkTable<'a>, at: Place) -> Option<Stand> {
        self.rough(near, at).filter(|&stand| self.fits(near, at.tile(), stand))
    }

    /// [`rough`](Self::rough), with the table that it is in.
    #[inline]
    pub(crate) fn locate(&self, at: Place) -> Option<(ChunkTable<'a>, Stand)> {
        let near = self.near(at.tile())?;
        Some((near, self.rough(near, at)?))
    }

    /// The surface that a rough place means, whether or not the body fits on it.
    #[inline]
    pub(crate) fn rough(&self, near: ChunkTable<'a>, at: Place) -> Option<Stand> {
        // Of two as near, this takes the first, which is the lower.
        let stand =
            self.column(near, at.tile()).iter().min_by_key(|stand| stand.height.abs_diff(at.height))?;
        (stand.height.abs_diff(at.height) <= ROUGH_HEIGHT as u32).then_some(*stand)
    }
}
