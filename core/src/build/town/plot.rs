//! The tiles and the level of one building.

use alloc::vec;
use alloc::vec::Vec;

use super::Unbuilt;
use super::streets::Streets;
use super::table::{FINE, Row, UNIT};
use crate::build::blueprint::floor_above;
use crate::build::blueprint::sketch::{FLOOR, STOREY, Tiles, square};
use crate::space::HEIGHT_UNITS;
use crate::terrain::Matter;
use crate::{Side, Tile, World};

/// The fewest tiles that make a building.
const SMALLEST: usize = 4;
/// Ground this far above most of a plot is a rock, which stays standing in the building. In units.
const ROCK: i32 = 2 * HEIGHT_UNITS;
/// The most metres that a roof rises.
const MOST_TIERS: i64 = 4;

pub(super) struct Plot<'a> {
    pub row: &'a Row,
    pub tiles: Tiles,
    /// The ground floor's voxel.
    pub z: i32,
    /// A corner of the 2×2 squares that most large pieces fit on.
    pub lattice: Tile,
}

impl Row {
    /// How far a point is inside the ends and inside the long sides, in fine units like the point.
    fn inset(&self, x: i64, y: i64) -> (i64, i64) {
        let (x, y, (cos, sin)) = (x - self.centre.0, y - self.centre.1, self.bearing);
        let along = self.length / 2 - ((x * cos + y * sin) / UNIT).abs();
        let across = self.width / 2 - ((y * cos - x * sin) / UNIT).abs();
        if self.length >= self.width { (along, across) } else { (across, along) }
    }

    /// The tiles whose middle is in the outline.
    fn tiles(&self) -> impl Iterator<Item = Tile> {
        let reach = (self.length + self.width) / 2;
        let span = move |centre: i64| (centre - reach).div_euclid(FINE)..=(centre + reach).div_euclid(FINE);
        // Off the exact middle, so that of two rows that share a border through it just one gets the tile.
        let middle = |tile: i64| tile * FINE + FINE / 2 + 2;
        let inside = move |&(x, y): &(i64, i64)| {
            let (ends, sides) = self.inset(middle(x), middle(y));
            ends.min(sides) >= 0
        };
        let all = span(self.centre.0).flat_map(move |x| span(self.centre.1).map(move |y| (x, y)));
        all.filter(inside).map(|(x, y)| Tile::new(x as i32, y as i32))
    }

    /// Where the outline is left going from the centre towards the door, in fine units.
    pub(crate) fn door_point(&self) -> (i64, i64) {
        let ((x, y), (cos, sin)) = (self.door, self.bearing);
        let reach = |size: i64, share: i64| size / 2 * UNIT / (share / UNIT).abs().max(UNIT >> 10);
        let reach = reach(self.length, x * cos + y * sin).min(reach(self.width, y * cos - x * sin));
        (self.centre.0 + x * reach / UNIT, self.centre.1 + y * reach / UNIT)
    }
}

impl<'a> Plot<'a> {
    /// Takes the tiles of a row that no earlier row has.
    pub(super) fn claim(row: &'a Row, world: &World, streets: &mut Streets) -> Result<Self, Unbuilt> {
        let (tiles, lost): (Tiles, Tiles) = row.tiles().partition(|&tile| !streets.is_plot(tile));
        if largest_part(tiles.clone()).len() < SMALLEST {
            return Err(if lost.is_empty() { Unbuilt::TooSmall } else { Unbuilt::Overlapped });
        }
        let is_known = |tile: Tile| world.grid.column(tile).knows_its_top();
        // A wall has cells on both its sides.
        if tiles
            .iter()
            .any(|tile| Side::ALL.iter().any(|&side| !is_known(tile.beside(side))) || !is_known(*tile))
        {
            return Err(Unbuilt::Unloaded);
        }
        if tiles.iter().any(|&tile| !world.grid.cells(tile).is_empty()) {
            return Err(Unbuilt::Taken);
        }
        let z = level(world, row, &tiles).ok_or(Unbuilt::Weak)?;
        let squares = |lattice: &Tile| {
            let corners = tiles.iter().filter(|tile| is_on(**tile, *lattice));
            corners.filter(|&&corner| square(corner).iter().all(|tile| tiles.contains(tile))).count()
        };
        let lattice = square(Tile::default()).into_iter().max_by_key(squares).unwrap_or_default();
        streets.claim(&tiles);
        Ok(Self { row, tiles, z, lattice })
    }

    /// The voxel of a storey's floor. One past the last storey is the roof's.
    pub(super) fn storey(&self, index: usize) -> i32 {
        self.z + index as i32 * STOREY
    }

    /// The height of a storey's floor.
    pub(super) fn floor(&self, index: usize) -> i32 {
        self.storey(index) * HEIGHT_UNITS + FLOOR
    }

    /// The tiers of a hipped roof, each as the corners of its squares.
    pub(super) fn tiers(&self) -> Vec<Tiles> {
        let tread = (self.row.length.min(self.row.width) / (2 * MOST_TIERS + 2)).max(2 * FINE);
        // With a tile of roof all round, a tier's edge meets no neighbour's wall.
        let is_inner = |corner: &Tile| {
            square(*corner)
                .iter()
                .all(|tile| Side::ALL.iter().all(|&side| self.tiles.contains(&tile.beside(side))))
        };
        let inner: Vec<Tile> =
            self.tiles.iter().copied().filter(|&tile| is_on(tile, self.lattice)).filter(is_inner).collect();
        let tier = |number: i64| -> Tiles {
            let is_in = |corner: &Tile| {
                let (ends, sides) =
                    self.row.inset(i64::from(corner.x + 1) * FINE, i64::from(corner.y + 1) * FINE);
                sides >= number * tread + FINE / 4 && 2 * ends >= (number + 1) * tread
            };
            inner.iter().copied().filter(is_in).collect()
        };
        (1..=MOST_TIERS).map(tier).take_while(|tier| tier.len() > 1).collect()
    }
}

fn is_on(tile: Tile, lattice: Tile) -> bool {
    ((tile.x ^ lattice.x) | (tile.y ^ lattice.y)) & 1 == 0
}

/// The ground floor's voxel: at the row's height, or higher if the ground or water would stand in the rooms.
fn level(world: &World, row: &Row, tiles: &Tiles) -> Option<i32> {
    let stated = row.floor.map(|height| floor_above(height - 1));
    let surface = |&tile: &Tile| {
        let mut runs = world.grid.terrain(tile).iter().filter(|run| run.matter != Matter::Air);
        let lowest = runs.next()?;
        // What lies over a gap above the stated floor is a bridge or a cave's roof.
        let top = runs.fold(lowest, |below, run| {
            if stated.is_none_or(|z| run.first() <= z) || run.first() == below.last() + 1 {
                run
            } else {
                below
            }
        });
        Some(top.top())
    };
    let mut heights: Vec<i32> = tiles.iter().filter_map(surface).collect();
    heights.sort_unstable();
    let most = *heights.get(heights.len() * 3 / 4)?;
    let highest = heights.into_iter().rfind(|&height| height <= most + ROCK)?;
    Some(floor_above(highest)).max(stated)
}

/// Takes the tiles that side steps lead to from `start` out of `tiles`.
pub(super) fn take_part(tiles: &mut Tiles, start: Tile) -> Tiles {
    let mut found = if tiles.remove(&start) { vec![start] } else { Vec::new() };
    let mut next = 0;
    while let Some(&tile) = found.get(next) {
        found.extend(Side::ALL.map(|side| tile.beside(side)).into_iter().filter(|tile| tiles.remove(tile)));
        next += 1;
    }
    found.into_iter().collect()
}

/// The largest connected part of some tiles.
pub(super) fn largest_part(mut tiles: Tiles) -> Tiles {
    let mut largest = Tiles::new();
    while let Some(&start) = tiles.first() {
        largest = core::cmp::max_by_key(take_part(&mut tiles, start), largest, Tiles::len);
    }
    largest
}
