//! The step rule, between surfaces that are known exactly.

use super::scan::beside_body;
use super::walker::ChunkTable;
use super::{Stand, Traits, Walker};
use crate::overlay::{Part, Slot, span};
use crate::space::{Direction, Side, Tile};

impl<'a> Walker<'a> {
    /// Where any one step leads from a surface that the body fits on.
    #[inline]
    pub(crate) fn advance(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        from: Stand,
        direction: Direction,
    ) -> Option<Stand> {
        let across = |x: i32| if x > 0 { Side::East } else { Side::West };
        let along = |y: i32| if y > 0 { Side::North } else { Side::South };
        match direction.offset() {
            (0, 0) => self.climb(near, tile, from, direction == Direction::Up),
            (x, y) if x != 0 && y != 0 => self.diagonal(near, tile, from, across(x), along(y)),
            (x, y) => {
                let side = if x != 0 { across(x) } else { along(y) };
                self.side_step(near, tile, from, side).or_else(|| self.drop(near, tile, from, side))
            }
        }
    }

    #[inline]
    pub(super) fn side_step(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        from: Stand,
        side: Side,
    ) -> Option<Stand> {
        self.narrow_step(near, tile, from, side).filter(|&to| self.fits(near, tile.beside(side), to))
    }

    /// The side step of a 1-wide body, without a drop.
    #[inline(always)]
    pub(crate) fn narrow_step(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        from: Stand,
        side: Side,
    ) -> Option<Stand> {
        self.cross::<false>(near, tile, from, side)
    }

    /// The same step; if `FORCED`, as if no wall or door were on the border.
    #[inline(always)]
    pub(super) fn cross<const FORCED: bool>(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        from: Stand,
        side: Side,
    ) -> Option<Stand> {
        let column = self.column(near, tile.beside(side));
        self.cross_into::<FORCED>(column, tile, from, side).map(|level| column[level])
    }

    /// The level on which that step ends in the column across the border.
    #[inline(always)]
    pub(super) fn cross_into<const FORCED: bool>(
        &self,
        column: &[Stand],
        tile: Tile,
        from: Stand,
        side: Side,
    ) -> Option<usize> {
        if !FORCED && !self.is_open(tile, from, side) {
            return None;
        }
        let (mut best, mut best_gap) = (None, u32::MAX);
        for (level, &to) in column.iter().enumerate() {
            let gap = to.height.abs_diff(from.height);
            if gap < best_gap
                && self.joins(from, to)
                && (FORCED || self.is_open(tile.beside(side), to, side.opposite()))
            {
                (best, best_gap) = (Some(level), gap);
            }
        }
        best
    }

    /// Whether the heights and ceilings of two surfaces side by side allow a step between them.
    #[inline]
    pub(crate) fn joins(&self, from: Stand, to: Stand) -> bool {
        self.is_within_step(from, to)
            & (from.ceiling.min(to.ceiling) - from.height.max(to.height)
                >= self.body.height - self.body.built_step)
    }

    #[inline]
    pub(crate) fn is_within_step(&self, from: Stand, to: Stand) -> bool {
        (to.height - from.height).abs()
            <= self.body.step_limit((from.traits | to.traits).contains(Traits::BUILT))
    }

    #[cfg_attr(target_arch = "wasm32", inline)]
    fn diagonal(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        from: Stand,
        across: Side,
        along: Side,
    ) -> Option<Stand> {
        let by = |first: Side, second: Side| {
            self.side_step(near, tile.beside(first), self.side_step(near, tile, from, first)?, second)
        };
        let to = by(across, along)?;
        (self.is_within_step(from, to) && by(along, across)?.height == to.height).then_some(to)
    }

    #[inline]
    pub(super) fn drop(&self, near: ChunkTable<'a>, tile: Tile, from: Stand, side: Side) -> Option<Stand> {
        if self.body.drop == 0 || self.body.width > 1 || !self.is_open(tile, from, side) {
            return None;
        }
        self.column(near, tile.beside(side)).iter().rev().copied().find(|to| {
            (1..=self.body.drop).contains(&(from.height - to.height))
                && to.ceiling >= from.height + self.body.height
        })
    }

    #[inline(never)]
    fn climb(&self, near: ChunkTable<'a>, tile: Tile, from: Stand, up: bool) -> Option<Stand> {
        let (to, upper) = self.ladder(near, tile, from, up)?;
        self.hatch(tile, upper).is_none_or(|hatch| self.mover.passes(self.records.get(hatch))).then_some(to)
    }

    /// Where a ladder leads if no hatch is shut, and the upper of its two ends.
    pub(crate) fn ladder(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        from: Stand,
        up: bool,
    ) -> Option<(Stand, Stand)> {
        if !self.body.uses_ladders() {
            return None;
        }
        let column = self.column(near, tile);
        let index = column.partition_point(|stand| stand.height < from.height);
        let to = *column.get(if up { index + 1 } else { index.checked_sub(1)? })?;
        let upper = if up { to } else { from };
        upper.is(Traits::LINKED).then_some((to, upper))
    }

    /// The hatch that a surface is the top of.
    pub(crate) fn hatch(&self, tile: Tile, stand: Stand) -> Option<Slot> {
        let cells = if stand.is(Traits::HATCH) { self.grid.cells(tile) } else { &[] };
        span::within(cells, stand.voxel(), stand.voxel())
            .find(|span| span.part() == Part::Slab)
            .map(|span| span.slot())
    }

    /// Whether the mover may cross a border of a surface.
    #[inline]
    pub(crate) fn is_open(&self, tile: Tile, stand: Stand, side: Side) -> bool {
        (stand.walls | stand.doors) & side.bit() == 0
            || (stand.walls & side.bit() == 0 && self.passes_doors(tile, stand.height, side))
    }

    #[cold]
    fn passes_doors(&self, tile: Tile, feet: i32, side: Side) -> bool {
        self.barriers(tile, feet, side).next().is_none()
    }

    /// The walls, and the doors that the mover cannot pass, on one border of a body standing at `feet`.
    pub(crate) fn barriers(&self, tile: Tile, feet: i32, side: Side) -> impl Iterator<Item = Slot> + use<'a> {
        let (mover, records) = (self.mover, self.records);
        beside_body(self.grid.cells(tile), feet, self.body)
            .filter(move |span| {
                span.edge() == side.bit() && !(span.is_door() && mover.passes(records.get(span.slot())))
            })
            .map(|span| span.slot())
    }
}
