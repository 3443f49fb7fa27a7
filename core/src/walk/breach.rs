//! The steps that a mover can make by breaking walls, doors, and the hatches and slabs that close ladders.

use alloc::vec::Vec;

use super::{ChunkTable, Stand, Walker};
use crate::overlay::Slot;
use crate::space::{Direction, Side, Tile};

impl<'a> Walker<'a> {
    /// Where a refused step would lead if no wall, door, or hatch or slab over a ladder were in the way.
    ///
    /// A wide body may start or end across walls: those are among the pieces in its way.
    pub(crate) fn breach(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        from: Stand,
        direction: Direction,
    ) -> Option<Stand> {
        match side_of(direction) {
            Some(side) => {
                let to = self.forced_step(near, tile, from, side)?;
                let refused =
                    self.side_step(near, tile, from, side).is_none() || !self.fits(near, tile, from);
                refused.then_some(to)
            }
            None if direction.offset() == (0, 0) => {
                let up = direction == Direction::Up;
                let Some((to, upper)) = self.ladder(near, tile, from, up) else {
                    return self.through_slabs(self.column(near, tile), tile, from, up);
                };
                self.hatch(tile, upper)
                    .filter(|&hatch| !self.mover.passes(self.records.get(hatch)))
                    .map(|_| to)
            }
            None => None,
        }
    }

    /// A side step as if there were no walls or doors at all.
    #[inline]
    pub(super) fn forced_step(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        from: Stand,
        side: Side,
    ) -> Option<Stand> {
        let to = self.cross::<true>(near, tile, from, side)?;
        (self.could_fit(near, tile.beside(side), to) && self.could_fit(near, tile, from)).then_some(to)
    }

    /// Adds the pieces in the way of a [`breach`](Self::breach) that `pieces` does not hold yet.
    pub(crate) fn in_the_way(
        &self,
        near: ChunkTable<'a>,
        tile: Tile,
        (from, to): (Stand, Stand),
        direction: Direction,
        pieces: &mut Vec<Slot>,
    ) {
        match side_of(direction) {
            Some(side) => {
                self.on_border(tile, from, side, to, pieces);
                self.straddled(near, tile.beside(side), to, pieces);
            }
            None => {
                let known = pieces.len();
                for span in self.fills_between(tile, from.height.min(to.height), from.height.max(to.height)) {
                    if !pieces.contains(&span.slot()) {
                        pieces.push(span.slot());
                    }
                }
                if direction == Direction::Down {
                    pieces[known..].reverse();
                }
            }
        }
    }

    /// Adds the walls and doors that cut through a wide body on a surface.
    #[inline]
    pub(crate) fn straddled(&self, near: ChunkTable<'a>, tile: Tile, corner: Stand, pieces: &mut Vec<Slot>) {
        if self.body.width > 1 {
            self.spread::<true>(near, tile, corner, |tile, from, side, to| {
                self.on_border(tile, from, side, to, pieces)
            });
        }
    }

    /// Adds the walls and doors that close the border between two surfaces.
    pub(crate) fn on_border(&self, tile: Tile, from: Stand, side: Side, to: Stand, pieces: &mut Vec<Slot>) {
        // A wall is written on both sides of its border, so the far side differs only at another height.
        let ends = [(tile, from, side), (tile.beside(side), to, side.opposite())];
        for &(tile, stand, side) in &ends[..if from.height == to.height { 1 } else { 2 }] {
            if (stand.walls | stand.doors) & side.bit() != 0 {
                for slot in self.barriers(tile, stand.height, side) {
                    if !pieces.contains(&slot) {
                        pieces.push(slot);
                    }
                }
            }
        }
    }
}

#[inline]
fn side_of(direction: Direction) -> Option<Side> {
    match direction {
        Direction::East => Some(Side::East),
        Direction::North => Some(Side::North),
        Direction::West => Some(Side::West),
        Direction::South => Some(Side::South),
        _ => None,
    }
}
