//! Whether a body that covers several columns fits on a surface.

use super::walker::ChunkTable;
use super::{MAX_BODY_WIDTH, Stand, Walker};
use crate::space::{Side, Tile};

impl<'a> Walker<'a> {
    /// Whether the body fits with its least corner on this surface. Doors make this depend on the mover.
    #[inline]
    pub(crate) fn fits(&self, near: ChunkTable<'a>, tile: Tile, corner: Stand) -> bool {
        self.body.width == 1 || self.spread::<false>(near, tile, corner, |_, _, _, _| {})
    }

    /// Whether it would fit if no wall or door were in the way.
    #[inline]
    pub(crate) fn could_fit(&self, near: ChunkTable<'a>, tile: Tile, corner: Stand) -> bool {
        self.body.width == 1 || self.spread::<true>(near, tile, corner, |_, _, _, _| {})
    }

    /// Steps east and north over the body's columns, and tells `crossed` of each step: from where, and to what.
    #[inline(never)]
    pub(super) fn spread<const FORCED: bool>(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        corner: Stand,
        mut crossed: impl FnMut(Tile, Stand, Side, Stand),
    ) -> bool {
        let width = usize::from(self.body.width);
        let mut cross = |tile: Tile, from: Stand, side: Side| {
            self.cross::<FORCED>(near, tile, from, side).inspect(|&to| crossed(tile, from, side, to))
        };
        // The surfaces of the row so far, and from there on those of the row to the south.
        let mut row = [corner; MAX_BODY_WIDTH as usize];
        for (x, y) in (0..width).flat_map(|y| (0..width).map(move |x| (x, y))).skip(1) {
            let here = tile.offset(x as i32, y as i32);
            let from_west = (x > 0).then(|| cross(here.beside(Side::West), row[x - 1], Side::East));
            let from_south = (y > 0).then(|| cross(here.beside(Side::South), row[x], Side::North));
            row[x] = match (from_west, from_south) {
                (Some(Some(stand)), None) | (None, Some(Some(stand))) => stand,
                (Some(Some(stand)), Some(Some(other))) if stand.height == other.height => stand,
                _ => return false,
            };
        }
        true
    }
}
