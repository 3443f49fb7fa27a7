//! Where stairs, ladders and pillars go, so that no part of a room is cut off.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::plot::{Plot, largest_part, take_part};
use crate::build::blueprint::sketch::{STAIRS, STOREY, Tiles, ahead, stairwell};
use crate::terrain::{Matter, runs};
use crate::{Place, Side, Tile, VoxelBox, World};

/// The way from one storey to the next.
#[derive(Clone, Copy)]
pub(super) enum Climb {
    Stairs(Tile, Side),
    Ladder(Tile),
}

#[derive(Clone)]
pub(super) struct Interior {
    /// For each storey, the floor that can be walked to.
    rooms: Vec<Tiles>,
    /// One fewer than there are storeys.
    pub climbs: Vec<Climb>,
    /// Where no pillar may stand.
    kept: Tiles,
}

/// The tiles of a storey that terrain does not reach into.
fn clear(world: &World, plot: &Plot<'_>, storey: usize) -> Tiles {
    let (z, floor, mut cursor) = (plot.storey(storey), plot.floor(storey), world.grid.cursor());
    let is_clear = |&tile: &Tile| {
        runs::within(cursor.terrain(tile), z, z + STOREY - 1).all(|run| match run.matter {
            Matter::Air | Matter::Cover => true,
            Matter::Lava => false,
            Matter::Solid | Matter::Clear | Matter::Water => run.top() < floor,
        })
    };
    plot.tiles.iter().copied().filter(is_clear).collect()
}

/// The room on the ground floor that the door is to lead into.
pub(super) fn hall(world: &World, plot: &Plot<'_>) -> Tiles {
    largest_part(clear(world, plot, 0))
}

impl Interior {
    /// Joins the storeys, starting from the tile inside the door. `None` if terrain fills one of them.
    pub(super) fn plan(world: &World, plot: &Plot<'_>, mut room: Tiles, mut entry: Tile) -> Option<Self> {
        let mut interior = Self { rooms: Vec::new(), climbs: Vec::new(), kept: Tiles::from([entry]) };
        for storey in 1..plot.row.storeys {
            let mut above = clear(world, plot, storey);
            let (climb, exit) = stairs(&room, &above, entry).or_else(|| ladder(&room, &above, entry))?;
            if let Climb::Stairs(foot, up) = climb {
                interior.kept.extend((0..STAIRS).map(|by| ahead(foot, up, by)));
                (1..STAIRS).for_each(|by| _ = room.remove(&ahead(foot, up, by)));
                stairwell(foot, up).for_each(|tile| _ = above.remove(&tile));
            }
            entry = exit;
            interior.kept.insert(exit);
            interior.climbs.push(climb);
            interior.rooms.push(core::mem::replace(&mut room, take_part(&mut above, exit)));
        }
        interior.rooms.push(room);
        Some(interior)
    }

    /// Whether a pillar through every storey leaves the ways open.
    pub(super) fn takes_pillar(&self, tile: Tile) -> bool {
        !self.kept.contains(&tile)
            && self.rooms.iter().all(|room| !room.contains(&tile) || can_go_round(room, tile, tile))
    }

    pub(super) fn add_pillar(&mut self, tile: Tile) {
        self.kept.insert(tile);
        self.rooms.iter_mut().for_each(|room| _ = room.remove(&tile));
    }

    /// The place on each storey that is nearest to the middle of its room.
    pub(super) fn places(&self, plot: &Plot<'_>) -> Vec<Place> {
        let place = |(storey, room): (usize, &Tiles)| {
            let mean = |of: fn(&Tile) -> i32| {
                room.iter().map(|tile| i64::from(of(tile))).sum::<i64>().div_euclid(room.len().max(1) as i64)
                    as i32
            };
            let (x, y) = (mean(|tile| tile.x), mean(|tile| tile.y));
            let tile = room.iter().min_by_key(|tile| (tile.x - x).pow(2) + (tile.y - y).pow(2))?;
            Some(Place::new(tile.x, tile.y, plot.floor(storey)))
        };
        self.rooms.iter().enumerate().filter_map(place).collect()
    }
}

/// The stairs that keep closest to the walls, and the tile that they come out on.
fn stairs(room: &Tiles, above: &Tiles, entry: Tile) -> Option<(Climb, Tile)> {
    let mut spots = Vec::new();
    for (foot, up) in room.iter().flat_map(|&foot| Side::ALL.map(|up| (foot, up))) {
        let (tiles, flanks) =
            ((0..STAIRS).map(|by| ahead(foot, up, by)), [1, 3].map(|turns| up.turned(turns.into())));
        // From the far end, which is the likeliest to lie outside.
        if tiles.clone().rev().all(|tile| tile != entry && room.contains(&tile) && above.contains(&tile)) {
            let walls = tiles.flat_map(|tile| flanks.map(|side| tile.beside(side)));
            spots.push((Reverse(walls.filter(|tile| !room.contains(tile)).count()), foot, up, flanks));
        }
    }
    spots.sort_unstable();
    spots.into_iter().find_map(|(_, foot, up, [left, right])| {
        let head = ahead(foot, up, STAIRS - 1);
        let exit =
            [up, left, right].map(|side| head.beside(side)).into_iter().find(|tile| above.contains(tile))?;
        (can_go_round(room, foot.beside(up), head) && can_go_round(above, ahead(foot, up, 2), head))
            .then_some((Climb::Stairs(foot, up), exit))
    })
}

/// A ladder in a corner, away from the way in if there is room.
fn ladder(room: &Tiles, above: &Tiles, entry: Tile) -> Option<(Climb, Tile)> {
    let open_sides = |tile: Tile| Side::ALL.iter().filter(|&&side| room.contains(&tile.beside(side))).count();
    let tile = *room.intersection(above).min_by_key(|&&tile| (tile == entry, open_sides(tile)))?;
    Some((Climb::Ladder(tile), tile))
}

/// Whether the room's tiles beside a box stay joined without it: they form one unbroken stretch of its rim.
fn can_go_round(room: &Tiles, a: Tile, b: Tile) -> bool {
    let VoxelBox { min, max } = VoxelBox::new([a.x, a.y, 0].into(), [b.x, b.y, 0].into());
    let (west, south, east, north) = (min.x - 1, min.y - 1, max.x + 1, max.y + 1);
    let rim = (west..east)
        .map(|x| (x, south))
        .chain((south..north).map(|y| (east, y)))
        .chain((west + 1..=east).rev().map(|x| (x, north)))
        .chain((south + 1..=north).rev().map(|y| (west, y)));
    // Whether each tile of the rim is in the room, and whether it shares a border with the box.
    let mut rim: Vec<(bool, bool)> = rim
        .map(|(x, y)| {
            (room.contains(&Tile::new(x, y)), (x != west && x != east) || (y != south && y != north))
        })
        .collect();
    let gap = rim.iter().position(|&(is_in, _)| !is_in).unwrap_or(0);
    rim.rotate_left(gap);
    rim.split(|&(is_in, _)| !is_in).filter(|stretch| stretch.iter().any(|&(_, borders)| borders)).count() == 1
}
