//! Drawing with the built-in kinds: walls, floors and roofs from the largest pieces that fit.

use alloc::borrow::Cow;
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::Blueprint;
use crate::{Access, Door, Place, Side, Tile, Turns, Voxel};

/// The height of a storey, a wall, a flight of stairs, a pillar and a ladder, in metres.
pub(crate) const STOREY: i32 = 3;
/// The thickness of a floor, in units.
pub(crate) const FLOOR: i32 = 128;
/// The tiles that stairs cover.
pub(crate) const STAIRS: i32 = 6;

pub(crate) const WOOD: &str = "wood";
pub(crate) const STONE: &str = "stone";
pub(crate) const THATCH: &str = "thatch";

pub(crate) type Tiles = BTreeSet<Tile>;

/// One piece of a blueprint.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Part {
    pub kind: Cow<'static, str>,
    pub at: Voxel,
    pub turns: Turns,
    pub material: Option<String>,
    pub door: Door,
}

/// One metre of border, or two: that of `tile` and of the [`next`] tile along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Panel {
    pub tile: Tile,
    pub side: Side,
    pub wide: bool,
}

impl Panel {
    pub(crate) const fn narrow(tile: Tile, side: Side) -> Self {
        Self { tile, side, wide: false }
    }

    pub(crate) const fn wide(tile: Tile, side: Side) -> Self {
        Self { tile, side, wide: true }
    }

    /// Its metres, one at a time.
    pub(crate) fn halves(self) -> impl Iterator<Item = Self> {
        (0..=i32::from(self.wide)).map(move |by| Self::narrow(next(self.tile, self.side, by), self.side))
    }
}

/// The tile `by` further along a border on this side: north or east.
pub(crate) const fn next(tile: Tile, side: Side, by: i32) -> Tile {
    if matches!(side, Side::East | Side::West) { tile.offset(0, by) } else { tile.offset(by, 0) }
}

/// The tile `by` further towards a side.
pub(crate) const fn ahead(tile: Tile, side: Side, by: i32) -> Tile {
    let (x, y) = side.offset();
    tile.offset(x * by, y * by)
}

/// The 2×2 tiles with this least corner.
pub(crate) const fn square(tile: Tile) -> [Tile; 4] {
    [tile, tile.offset(1, 0), tile.offset(0, 1), tile.offset(1, 1)]
}

/// The turns that take a kind's x+ to this side.
pub(crate) const fn facing(side: Side) -> Turns {
    Turns::new(-(side as i32))
}

/// The tiles that a floor must leave open over stairs that start at `foot`.
pub(crate) fn stairwell(foot: Tile, side: Side) -> impl Iterator<Item = Tile> {
    (2..STAIRS).map(move |by| ahead(foot, side, by))
}

/// A list of pieces in the making.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sketch {
    pub parts: Vec<Part>,
}

impl Sketch {
    /// Makes a blueprint. Each spot is a name and a tile on the floor at some z.
    pub(crate) fn finish(self, name: &str, spots: &[(&str, Tile, i32)]) -> Blueprint {
        let spot = |&(name, tile, z): &(&str, Tile, i32)| {
            (name.into(), Place::new(tile.x, tile.y, z * crate::space::HEIGHT_UNITS + FLOOR))
        };
        Blueprint { name: name.into(), parts: self.parts, spots: spots.iter().map(spot).collect() }
    }

    /// Adds a piece whose x+ points to `side`.
    pub(crate) fn put(&mut self, kind: &'static str, tile: Tile, z: i32, side: Side, material: &str) {
        self.parts.push(Part {
            kind: kind.into(),
            at: Voxel::new(tile.x, tile.y, z),
            turns: facing(side),
            material: Some(material.into()),
            door: Door::default(),
        });
    }

    /// Adds a piece that is not turned.
    pub(crate) fn stand(&mut self, kind: &'static str, tile: Tile, z: i32, material: &str) {
        self.put(kind, tile, z, Side::East, material);
    }

    /// Adds a piece with walls, which must be as wide as the panel.
    pub(crate) fn face(&mut self, kind: &'static str, panel: Panel, z: i32, material: &str) {
        // Turned to these two sides, a wide kind's second metre lies before its origin.
        let shift = panel.wide && matches!(panel.side, Side::West | Side::North);
        self.put(kind, next(panel.tile, panel.side, shift.into()), z, panel.side, material);
    }

    /// Sets who may open the door that was added last.
    pub(crate) fn restrict(&mut self, access: Access) {
        if let Some(part) = self.parts.last_mut() {
            part.door.access = access;
        }
    }

    /// Closes a panel over some metres of height, from the top down. With `sinks` it may reach further down.
    pub(crate) fn wall(&mut self, panel: Panel, metres: Range<i32>, sinks: bool, material: &str) {
        let mut top = metres.end;
        while top > metres.start {
            let (kind, height) = match (top - metres.start, panel.wide, sinks) {
                (3.., true, _) => ("wall", 3),
                (3.., false, _) | (2, false, true) => ("narrow-wall", 3),
                (2, true, _) | (_, true, true) => ("low-wall", 2),
                _ => ("parapet", 1),
            };
            top -= height;
            if height == 1 {
                panel.halves().for_each(|half| self.face(kind, half, top, material));
            } else {
                self.face(kind, panel, top, material);
            }
        }
    }

    /// Adds one storey of wall with a window in it.
    pub(crate) fn window(&mut self, panel: Panel, z: i32, material: &str) {
        self.face(if panel.wide { "window" } else { "narrow-window" }, panel, z, material);
    }

    /// Fills a column over some metres of height, from the top down. With `sinks` it may reach further down.
    pub(crate) fn column(&mut self, tile: Tile, metres: Range<i32>, sinks: bool, material: &str) {
        let mut top = metres.end;
        while top > metres.start {
            let tall = top - metres.start >= STOREY - i32::from(sinks);
            top -= if tall { STOREY } else { 1 };
            self.stand(if tall { "pillar" } else { "block" }, tile, top, material);
        }
    }

    /// Covers tiles with a floor. Its large pieces line up with `lattice` unless that takes more pieces.
    pub(crate) fn floor(&mut self, tiles: Tiles, lattice: Tile, z: i32, material: &str) {
        // Along a stepped outline, squares that keep to no lattice leave fewer single tiles.
        let covers = [cover(tiles.clone(), Some(lattice)), cover(tiles, None)];
        for (tile, large) in covers.into_iter().min_by_key(Vec::len).unwrap_or_default() {
            self.stand(if large { "floor" } else { "tile" }, tile, z, material);
        }
    }

    /// Covers tiles with a closed, flat roof, and steps it up by a metre for each of `tiers`.
    ///
    /// A tier is the corners of 2×2 squares on `lattice` that lie within the tier below. What a tier hides is
    /// made of `rafters`.
    pub(crate) fn roof(
        &mut self,
        tiles: Tiles,
        lattice: Tile,
        tiers: &[Tiles],
        z: i32,
        [material, rafters]: [&str; 2],
    ) {
        let under = |tier: usize, tile| {
            if tiers.get(tier).is_some_and(|above| above.contains(&tile)) { rafters } else { material }
        };
        for (tile, large) in cover(tiles, Some(lattice)) {
            self.stand(if large { "roof" } else { "small-roof" }, tile, z, under(0, tile));
        }
        for (index, tier) in tiers.iter().enumerate() {
            let z = z + index as i32;
            for &corner in tier {
                self.stand("roof", corner, z + 1, under(index + 1, corner));
                for side in Side::ALL.into_iter().filter(|&side| !tier.contains(&ahead(corner, side, 2))) {
                    let tile = ahead(corner, side, matches!(side, Side::East | Side::North).into());
                    // The one light kind with walls, and so the one that a roof can hold.
                    self.face("fence", Panel::wide(tile, side), z, material);
                }
            }
        }
    }
}

/// Splits tiles into 2×2 squares, first on the lattice and then anywhere, and single tiles. A square is `true`.
pub(crate) fn cover(mut tiles: Tiles, lattice: Option<Tile>) -> Vec<(Tile, bool)> {
    let mut pieces = Vec::new();
    for lattice in lattice.map(Some).into_iter().chain([None]) {
        let lines_up = |tile: &Tile| lattice.is_none_or(|on| ((tile.x ^ on.x) | (tile.y ^ on.y)) & 1 == 0);
        for corner in tiles.iter().copied().filter(lines_up).collect::<Vec<_>>() {
            if square(corner).iter().all(|tile| tiles.contains(tile)) {
                for tile in square(corner) {
                    tiles.remove(&tile);
                }
                pieces.push((corner, true));
            }
        }
    }
    pieces.extend(tiles.into_iter().map(|tile| (tile, false)));
    pieces
}
