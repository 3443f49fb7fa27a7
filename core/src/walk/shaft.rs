//! Ladders as they would be with some fills out of their column.

use alloc::vec::Vec;

use super::{Scanner, Stand, Traits, Walker};
use crate::overlay::{Part, Slot, Span};
use crate::space::{HEIGHT_UNITS, Tile};
use crate::terrain::Matter;

impl<'a> Walker<'a> {
    /// Where a climb leads once the slabs that close its ladder are broken: to the next surface up or down.
    ///
    /// The upper surface goes with them. Going up, a landing must be left within a voxel of it.
    pub(super) fn through_slabs(&self, column: &[Stand], tile: Tile, from: Stand, up: bool) -> Option<Stand> {
        let index = column.partition_point(|stand| stand.height < from.height);
        let to = *column.get(if up { index + 1 } else { index.checked_sub(1)? })?;
        let (lower, upper) = if up { (from, to) } else { (to, from) };
        let fills = || self.fills_between(tile, lower.height, upper.height);
        if !upper.is(Traits::COVERS_LADDER) || fills().any(|span| span.part() != Part::Slab) {
            return None;
        }
        let (gone, floor) = (fills().map(Span::slot).collect::<Vec<_>>(), upper.voxel() * HEIGHT_UNITS);
        let high = if up { floor + HEIGHT_UNITS } else { upper.height };
        let top = self.ladder_without(tile, &gone, lower.height, high)?;
        (!up || top >= floor).then_some(to)
    }

    /// The solid fills whose tops are above `low` and not above `high`, rising.
    pub(crate) fn fills_between(
        &self,
        tile: Tile,
        low: i32,
        high: i32,
    ) -> impl Iterator<Item = Span> + use<'a> {
        let cells = self.grid.cells(tile).iter().copied();
        cells.filter(move |span| span.is_solid() && span.top() > low && span.top() <= high)
    }

    /// The highest surface up to `high` that a column has without the pieces `gone`, if ladders lead from there
    /// down to a surface at `low`, and no ground or lava lies between the two heights.
    pub(crate) fn ladder_without(&self, tile: Tile, gone: &[Slot], low: i32, high: i32) -> Option<i32> {
        let terrain = self.grid.column(tile);
        let mut ground = terrain.runs.iter().filter(|run| matches!(run.matter, Matter::Solid | Matter::Lava));
        if ground.any(|run| run.top() > low && run.bottom() < high) {
            return None;
        }
        let kept: Vec<Span> =
            self.grid.cells(tile).iter().copied().filter(|span| !gone.contains(&span.slot())).collect();
        let mut scanner = Scanner::default();
        let stands = scanner.column(self.body, terrain, &kept).iter();
        let mut stands = stands.filter(|stand| (low..=high).contains(&stand.height));
        stands.next().filter(|foot| foot.height == low)?;
        stands.try_fold(low, |_, stand| stand.is(Traits::LINKED).then_some(stand.height))
    }
}
