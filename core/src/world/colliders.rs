//! The pieces as boxes, for a physics engine.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::World;
use crate::grid::{Chunk, Colliders};
use crate::overlay::{Flags, PieceId, Span, merged};
use crate::pieces::Blocks;
use crate::space::{ChunkPos, Point, Tile};
use crate::store::{COLUMNS, Digest};

/// A part of a piece that stops movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionBox {
    /// Its piece.
    pub piece: PieceId,
    /// Its least corner.
    pub min: Point,
    /// Its greatest. A wall has no thickness, so the two have the same x or the same y.
    pub max: Point,
}

impl World {
    /// What stops movement of the pieces in a chunk, as few boxes a piece, by id. An open door has none.
    ///
    /// A piece that spans chunks is cut at their border, and a wall on that belongs to the western or southern one.
    ///
    /// ```
    /// use wallwalk_core::prelude::*;
    /// let mut world = World::new(Catalogue::builtin());
    /// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
    /// let chunk = Tile::new(5, 4).chunk();
    /// let fetched = world.collision_version(chunk);
    ///
    /// world.place(&Placement::new(world.catalogue().kind_id("wall")?, Voxel::new(5, 4, 1)))?;
    /// assert_ne!(world.collision_version(chunk), fetched);
    /// let [wall] = world.collision_boxes(chunk)[..] else { panic!() };
    /// assert_eq!((wall.min.metres(), wall.max.metres()), ([6.0, 4.0, 1.0], [6.0, 6.0, 4.0]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn collision_boxes(&self, chunk: ChunkPos) -> Vec<CollisionBox> {
        let all = self.grid.chunk(chunk).into_iter().flat_map(|cells| obstacles(chunk, cells));
        let part = |(tile, span): (Tile, Span)| {
            let (record, (low, high)) = (self.records.get(span.slot()), span.extent(tile));
            let corners = [low, high].map(|corner| [corner.x, corner.y, corner.z]);
            (span.is_filled() || !record.is(Flags::OPEN)).then_some((record.id, corners))
        };
        let mut parts: Vec<_> = all.filter_map(part).collect();
        parts.sort_by_key(|&(piece, _)| piece);
        let point = |[x, y, z]: [i32; 3]| Point::new(x, y, z);
        let of_pieces = parts.chunk_by(|a, b| a.0 == b.0).flat_map(|own| {
            let boxes = merged(own.iter().map(|&(_, corners)| corners)).into_iter();
            boxes.map(|[min, max]| CollisionBox { piece: own[0].0, min: point(min), max: point(max) })
        });
        of_pieces.collect()
    }

    /// A number that changes when a chunk's [`collision_boxes`](Self::collision_boxes) do, and is cheap to ask for
    /// each frame. It is 0 if no piece there stops movement, below 2⁵³, and the same in every world with those pieces.
    pub fn collision_version(&self, chunk: ChunkPos) -> u64 {
        let Some(cells) = self.grid.chunk(chunk).filter(|cells| cells.has_cells()) else { return 0 };
        let Colliders { hash, doors } = cells.colliders.get_or_build(|| {
            let (mut hash, mut doors) = (0_u64, BTreeMap::<_, u64>::new());
            for (tile, span) in obstacles(chunk, cells) {
                let ((low, high), mut digest) = (span.extent(tile), Digest::new());
                digest.add(self.records.get(span.slot()).id.key()).add_pair(low.x, high.x);
                let is_leaf = span.is_door() && !span.is_filled();
                let sum = if is_leaf { doors.entry(span.slot()).or_default() } else { &mut hash };
                *sum = sum.wrapping_add(digest.add_pair(low.y, high.y).add_pair(low.z, high.z).finish());
            }
            Colliders { hash, doors: doors.into_iter().collect() }
        });
        let shut = doors.iter().filter(|&&(slot, _)| !self.records.get(slot).is(Flags::OPEN));
        shut.fold(*hash, |hash, &(_, door)| hash.wrapping_add(door)) >> 11
    }
}

/// The fills of a chunk that stop movement, and such walls once each.
fn obstacles(pos: ChunkPos, chunk: &Chunk) -> impl Iterator<Item = (Tile, Span)> {
    let all = (0..COLUMNS)
        .flat_map(move |column| chunk.cells(column).iter().map(move |&span| (pos.tile(column), span)));
    all.filter(|(_, span)| {
        span.blocks(Blocks::MOVEMENT) && (span.is_filled() || span.is_east_or_north_wall())
    })
}
