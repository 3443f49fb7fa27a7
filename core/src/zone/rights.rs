//! Who has the rights over a piece.

use super::{Claim, Zone};
use crate::overlay::{Flags, Record, Shape};
use crate::{Mover, Voxel, VoxelBox};

impl Zone {
    /// Whose a piece is to change: the owner whose claims hold all its cells, or else its own owner.
    pub(super) fn keeper(&self, record: &Record) -> Option<u64> {
        let (shape, origin) = (self.world.shapes.of(record), record.origin);
        let first = cells(shape, origin).next().and_then(|cell| self.claim_at(cell, |_| true));
        let holder = first.map(|claim| claim.owner);
        holder
            .filter(|&holder| self.lies_in_claims(shape, origin, |owner| owner == holder))
            .or(record.owner())
    }

    /// Whether a piece is neither the mover's own nor free for anyone to take away.
    pub(super) fn is_foreign(&self, record: &Record, mover: &Mover) -> bool {
        self.keeper(record).map_or(record.is(Flags::PROTECTED), |keeper| !mover.acts_for(keeper))
    }

    /// Whether every cell of a shape is in a claim whose owner counts.
    pub(super) fn lies_in_claims(&self, shape: &Shape, origin: Voxel, counts: impl Fn(u64) -> bool) -> bool {
        let mut last: Option<Claim> = None;
        cells(shape, origin).all(|cell| {
            last = last.filter(|claim| claim.area.contains(cell)).or_else(|| self.claim_at(cell, &counts));
            last.is_some()
        })
    }

    /// Whether some cell of a shape is in a claim whose owner counts.
    pub(super) fn enters_claim(&self, shape: &Shape, origin: Voxel, counts: impl Fn(u64) -> bool) -> bool {
        self.claims.index.any_in(shape.bounds(origin), &counts).is_some()
            && cells(shape, origin).any(|cell| self.claim_at(cell, &counts).is_some())
    }

    fn claim_at(&self, cell: Voxel, counts: impl Fn(u64) -> bool) -> Option<Claim> {
        self.claims.index.any_in(VoxelBox { min: cell, max: cell }, counts)
    }
}

/// A shape's cells where they would stand, mirror cells included. One with several parts comes once for each.
fn cells(shape: &Shape, origin: Voxel) -> impl Iterator<Item = Voxel> {
    let spans = shape.spans_at(origin);
    spans.flat_map(|(tile, span)| (span.first()..=span.last()).map(move |z| Voxel::new(tile.x, tile.y, z)))
}
