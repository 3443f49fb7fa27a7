//! What holds water back: seals in a column, and walls on its borders.

use crate::World;
use crate::overlay::{Flags, Span};
use crate::pieces::Blocks;
use crate::space::{HEIGHT_UNITS, Side};
use crate::terrain::Run;

/// How openings count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Openings {
    /// As water finds them: it runs through an open door, and through the gap in a window.
    AsTheyAre,
    /// As a room is judged: doors are shut, and a wall closes the whole of each metre that it is in.
    Shut,
}

/// Reads seals and walls from a world's columns.
#[derive(Clone, Copy)]
pub(super) struct Seals<'a> {
    pub world: &'a World,
    pub openings: Openings,
}

impl<'a> Seals<'a> {
    pub(super) fn of(world: &'a World) -> Self {
        Self { world, openings: Openings::AsTheyAre }
    }

    #[inline]
    fn stops_water(self, span: Span) -> bool {
        span.blocks(Blocks::WATER)
            && !(span.is_door()
                && self.openings == Openings::AsTheyAre
                && self.world.records.get(span.slot()).is(Flags::OPEN))
    }

    /// The bottom and top of each seal in a column: terrain rising, then fills rising.
    #[inline]
    pub(super) fn column(self, terrain: &[Run], cells: &[Span]) -> impl Iterator<Item = (i32, i32)> {
        let ground = terrain.iter().filter(|run| run.is_solid()).map(|run| (run.bottom(), run.top()));
        let fills = cells.iter().filter(move |span| span.is_filled() && self.stops_water(**span));
        ground.chain(fills.map(|span| (span.bottom(), span.top())))
    }

    /// Whether the walls on one border of a column leave any of the heights `low..high` open.
    #[inline]
    pub(super) fn is_open(self, cells: &[Span], side: Side, low: i32, high: i32) -> bool {
        let mut covered = low;
        for &wall in cells.iter().filter(|span| span.edge() == side.bit()) {
            let (bottom, top) = match self.openings {
                Openings::AsTheyAre => (wall.bottom(), wall.top()),
                Openings::Shut => (wall.first() * HEIGHT_UNITS, (wall.last() + 1) * HEIGHT_UNITS),
            };
            if bottom > covered || covered >= high {
                break;
            }
            if self.stops_water(wall) {
                covered = covered.max(top);
            }
        }
        covered < high
    }
}
