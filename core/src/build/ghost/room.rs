//! The walls round a tile, as far as a floor or a ceiling needs to know them.

use super::outline::{Corner, Outline, axis_of, is_upper};
use crate::World;
use crate::overlay::span;
use crate::space::{Side, Voxel};

/// How many tiles away the ghost looks for the walls of a room.
pub const MAX_ROOM_REACH: i32 = 16;
/// A room may lack one wall, or the way to it may lead through an open doorway.
const ENOUGH_WALLS: usize = 3;

pub(super) struct Room {
    tile: Corner,
    /// For each side, the first wall that way and the border that it is on.
    walls: [Option<(i32, Outline)>; 4],
}

impl Room {
    /// Looks along the voxel's layer.
    pub(super) fn around(world: &World, voxel: Voxel) -> Self {
        let first_wall = |side: Side| {
            let (x, y) = side.offset();
            (0..MAX_ROOM_REACH).map(|by| voxel.tile().offset(x * by, y * by)).find_map(|tile| {
                let mut spans = span::within(world.grid.cells(tile), voxel.z, voxel.z);
                let wall = world.records.get(spans.find(|span| span.edge() == side.bit())?.slot());
                let border = [tile.x, tile.y][axis_of(side)] + i32::from(is_upper(side));
                Some((border, Outline::of_record(world, wall)))
            })
        };
        Self { tile: [voxel.x, voxel.y], walls: Side::ALL.map(first_wall) }
    }

    pub(super) fn walls(&self) -> impl Iterator<Item = Outline> {
        self.walls.into_iter().flatten().map(|(_, wall)| wall)
    }

    /// How much of a room it is: its walls, up to as many as a room needs.
    pub(super) fn enclosure(&self) -> usize {
        self.walls().count().min(ENOUGH_WALLS)
    }

    /// The least corner of the slab that covers the tile, if slabs are laid from a corner of the room. `None` if it is
    /// no room.
    pub(super) fn corner_for(&self, slab: Outline) -> Option<Corner> {
        let start = |low: Side| {
            let axis = axis_of(low);
            let (border, _) = self.walls[low as usize].or(self.walls[low.opposite() as usize])?;
            Some(self.tile[axis] - (self.tile[axis] - border).rem_euclid(slab.size(axis)))
        };
        Some([start(Side::West)?, start(Side::South)?]).filter(|_| self.enclosure() == ENOUGH_WALLS)
    }
}
