//! Who has the rights over a piece.

use alloc::vec::Vec;

use super::claims::Claims;
use super::{Claim, Zone};
use crate::overlay::{Flags, Record, Shape, Slot};
use crate::{Mover, Voxel, VoxelBox, World};

impl Zone {
    /// Whose a piece is to change: the owner whose claims hold all its cells, or else its own owner.
    pub(super) fn keeper(&self, record: &Record) -> Option<u64> {
        let (shape, origin) = (self.world.shapes.of(record), record.origin);
        let first = cells(shape, origin).next().and_then(|cell| self.claims.at(cell, |_| true));
        let holder = first.map(|claim| claim.owner);
        holder.filter(|&holder| self.claims.hold(shape, origin, |owner| owner == holder)).or(record.owner())
    }

    /// Whether a piece is neither the mover's own nor free for anyone to take away.
    pub(super) fn is_foreign(&self, record: &Record, mover: &Mover) -> bool {
        self.keeper(record).map_or(record.is(Flags::PROTECTED), |keeper| !mover.acts_for(keeper))
    }
}

impl Claims {
    /// Fire gets to a piece with a cell in a claim only from one that is wholly in that owner's claims.
    pub(super) fn lets_fire_pass(&self, world: &World, from: Slot, to: Slot) -> bool {
        let [from, to] = [from, to].map(|slot| world.records.get(slot));
        let shuts_out = |owner| !self.hold(world.shapes.of(from), from.origin, |other| other == owner);
        !self.touch(world.shapes.of(to), to.origin, shuts_out)
    }

    /// Whether every cell of a shape is in a claim whose owner counts.
    pub(super) fn hold(&self, shape: &Shape, origin: Voxel, counts: impl Fn(u64) -> bool) -> bool {
        let mut last: Option<Claim> = None;
        cells(shape, origin).all(|cell| {
            last = last.filter(|claim| claim.area.contains(cell)).or_else(|| self.at(cell, &counts));
            last.is_some()
        })
    }

    /// Whether every cell of a shape is in a claim that is kept.
    pub(super) fn keep(&self, shape: &Shape, origin: Voxel) -> bool {
        let mut kept = Vec::new();
        self.index.each_in(shape.bounds(origin), |_, claim| kept.extend(claim.kept.then_some(claim.area)));
        cells(shape, origin).all(|cell| kept.iter().any(|area| area.contains(cell)))
    }

    /// Whether some cell of a shape is in a claim whose owner counts.
    pub(super) fn touch(&self, shape: &Shape, origin: Voxel, counts: impl Fn(u64) -> bool) -> bool {
        self.index.any_in(shape.bounds(origin), &counts).is_some()
            && cells(shape, origin).any(|cell| self.at(cell, &counts).is_some())
    }

    fn at(&self, cell: Voxel, counts: impl Fn(u64) -> bool) -> Option<Claim> {
        self.index.any_in(VoxelBox { min: cell, max: cell }, counts)
    }
}

/// A shape's cells where they would stand, mirror cells included. One with several parts comes once for each.
pub(super) fn cells(shape: &Shape, origin: Voxel) -> impl Iterator<Item = Voxel> {
    let spans = shape.spans_at(origin);
    spans.flat_map(|(tile, span)| (span.first()..=span.last()).map(move |z| Voxel::new(tile.x, tile.y, z)))
}
