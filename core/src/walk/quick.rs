//! A short cut for the usual step, with next to no branches: at random places those cost more than the rule.
//!
//! It tries only the nearest surface of each column. Where that does not settle the step, the full rule does.

use core::hint::select_unpredictable;

use super::{Near, ROUGH_HEIGHT, Stand, Walker};
use crate::Refusal;
use crate::space::{Direction, Place, Side, Tile};

/// A side step to the nearest surface.
#[derive(Clone, Copy)]
struct Try<'a> {
    to: &'a Stand,
    allowed: bool,
    /// Whether the full rule is sure to agree.
    settled: bool,
}

impl<'a> Walker<'a> {
    /// The answer of [`step`](Self::step), if it is plain to see.
    #[inline(always)]
    pub(super) fn quick_step(&self, at: Place, direction: Direction) -> Option<Result<Place, Refusal>> {
        if self.body.width > 1 || direction as u8 >= Direction::Up as u8 {
            return None;
        }
        let (tile, way) = (at.tile(), direction as usize);
        let (near, (x, y)) = (self.near(tile)?, direction.offset());
        let from = nearest(self.column(near, tile), at.height)?;
        let side = |way: usize| [Side::North, Side::East, Side::South, Side::West][way / 2 % 4];
        let step = if way.is_multiple_of(2) {
            self.try_side(near, tile, from, side(way))?
        } else {
            self.try_diagonal(near, tile, from, side(way), side(way + 1))?
        };
        (step.settled & (from.height.abs_diff(at.height) <= ROUGH_HEIGHT as u32)).then(|| {
            let to = Place::new(at.x + x, at.y + y, step.to.height);
            select_unpredictable(step.allowed, Ok(to), Err(Refusal::Blocked))
        })
    }

    #[inline(always)]
    fn try_side(&self, near: Near<'a>, tile: Tile, from: &Stand, side: Side) -> Option<Try<'a>> {
        let to = nearest(self.column(near, tile.beside(side)), from.height)?;
        let (there, back) = (side.bit(), (side.bit() * 0x11) >> 2 & 0xf);
        let closed = (from.walls | from.doors) & there | (to.walls | to.doors) & back;
        let allowed = (closed == 0) & self.joins(*from, *to);
        let all_too_far = (from.height - to.height).abs() > self.body.longest_step(*from);
        Some(Try {
            to,
            allowed,
            settled: allowed | (from.walls & there != 0) | (all_too_far & (self.body.drop == 0)),
        })
    }

    #[inline(always)]
    fn try_diagonal(
        &self,
        near: Near<'a>,
        tile: Tile,
        from: &Stand,
        left: Side,
        right: Side,
    ) -> Option<Try<'a>> {
        let (a, b) = (self.try_side(near, tile, from, left)?, self.try_side(near, tile, from, right)?);
        let by_a = self.try_side(near, tile.beside(left), a.to, right)?;
        let by_b = self.try_side(near, tile.beside(right), b.to, left)?;
        let refused = |step: Try<'_>| step.settled & !step.allowed;
        let all = a.allowed & b.allowed & by_a.allowed & by_b.allowed;
        Some(Try {
            to: by_a.to,
            allowed: all & (by_a.to.height == by_b.to.height) & self.is_within_step(*from, *by_a.to),
            settled: all
                | refused(a)
                | refused(b)
                | (a.allowed & refused(by_a))
                | (b.allowed & refused(by_b)),
        })
    }
}

/// The surface of a column that is nearest to a height; of two as near, the lower.
#[inline(always)]
pub(super) fn nearest(column: &[Stand], height: i32) -> Option<&Stand> {
    let last = column.len().checked_sub(1)?;
    // It lies above each pair of neighbours whose middle is below the height. Four surfaces are the usual most.
    let first =
        if last < 4 { 0 } else { column.partition_point(|stand| stand.height < height).saturating_sub(1) };
    let at = |index: usize| &column[(first + index).min(last)];
    let above = |index: usize| usize::from((at(index).height + at(index + 1).height) >> 1 < height);
    Some(at((0..3).map(above).sum()))
}
