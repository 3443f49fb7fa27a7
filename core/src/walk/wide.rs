//! Whether a body that covers several columns fits on a surface.

use super::walker::Near;
use super::{MAX_BODY_WIDTH, Stand, Walker};
use crate::space::{Side, Tile};

impl<'a> Walker<'a> {
    /// Whether the body fits with its least corner on this surface. Doors make this depend on the mover.
    #[inline]
    pub(crate) fn fits(&self, near: Near<'a>, tile: Tile, corner: Stand) -> bool {
        self.body.width == 1 || self.wide_fits(near, tile, corner)
    }

    #[inline(never)]
    fn wide_fits(&self, near: Near<'a>, tile: Tile, corner: Stand) -> bool {
        let width = usize::from(self.body.width);
        // The surfaces of the row so far, and from there on those of the row to the south.
        let mut row = [corner; MAX_BODY_WIDTH as usize];
        for (x, y) in (0..width).flat_map(|y| (0..width).map(move |x| (x, y))).skip(1) {
            let here = tile.offset(x as i32, y as i32);
            let from_west =
                (x > 0).then(|| self.narrow_step(near, here.beside(Side::West), row[x - 1], Side::East));
            let from_south =
                (y > 0).then(|| self.narrow_step(near, here.beside(Side::South), row[x], Side::North));
            row[x] = match (from_west, from_south) {
                (Some(Some(stand)), None) | (None, Some(Some(stand))) => stand,
                (Some(Some(stand)), Some(Some(other))) if stand.height == other.height => stand,
                _ => return false,
            };
        }
        true
    }
}
