//! The house, the tower and the castle. Every door faces south unless it leads to a wall walk or a courtyard.

use alloc::vec::Vec;

use super::Blueprint;
use super::sketch::{Panel, STONE, STOREY, Sketch, THATCH, Tiles, WOOD, ahead, next, stairwell};
use crate::{Access, Side, Tile};

/// The castle's curtain wall covers the tiles `-CASTLE..CASTLE`, and its towers two more.
pub(crate) const CASTLE: i32 = 21;
/// The z of a wall walk's floor.
pub(crate) const WALK: i32 = 2 * STOREY;
/// A tower's length each way.
const TOWER: i32 = 6;
/// Tiles from one tower of a long wall to the next.
const BAY: i32 = 32;

/// Tiles from a least corner, an even number each way.
#[derive(Clone, Copy)]
struct Rect {
    corner: Tile,
    east: i32,
    north: i32,
}

impl Rect {
    const fn new(x: i32, y: i32, east: i32, north: i32) -> Self {
        Self { corner: Tile::new(x, y), east, north }
    }

    fn tiles(self) -> Tiles {
        (0..self.east).flat_map(|x| (0..self.north).map(move |y| self.corner.offset(x, y))).collect()
    }

    /// The wide panels of one side, numbered towards north or east.
    fn face(self, side: Side) -> impl Iterator<Item = (i32, Panel)> {
        let (first, length) = match side {
            Side::East => (self.corner.offset(self.east - 1, 0), self.north),
            Side::North => (self.corner.offset(0, self.north - 1), self.east),
            Side::West => (self.corner, self.north),
            Side::South => (self.corner, self.east),
        };
        (0..length / 2).map(move |index| (index, Panel::wide(next(first, side, 2 * index), side)))
    }

    fn outline(self) -> impl Iterator<Item = (i32, Panel)> {
        Side::ALL.into_iter().flat_map(move |side| self.face(side))
    }
}

/// The measures of a house. One with several storeys is at least 8 m wide, for the stairs.
#[derive(Clone, Copy)]
pub(crate) struct House {
    pub width: i32,
    pub depth: i32,
    pub storeys: i32,
    /// Of the ground storey, and of the others.
    pub walls: [&'static str; 2],
    pub roof: &'static str,
}

impl House {
    pub(crate) const COTTAGE: Self =
        Self { width: 8, depth: 6, storeys: 2, walls: [STONE, WOOD], roof: THATCH };
    pub(crate) const BARN: Self = Self { width: 8, depth: 6, storeys: 1, walls: [WOOD; 2], roof: THATCH };

    /// The house with its south-west corner at the origin.
    pub(crate) fn blueprint(self) -> Blueprint {
        let mut sketch = Sketch::default();
        sketch.house(Tile::new(0, 0), self);
        let middle = Tile::new(self.width / 2, self.depth / 2);
        sketch.finish("house", &[("inside", middle, 0), ("top", middle, (self.storeys - 1) * STOREY)])
    }
}

pub(super) fn house() -> Blueprint {
    House::COTTAGE.blueprint()
}

pub(super) fn tower() -> Blueprint {
    let mut sketch = Sketch::default();
    sketch.tower(Tile::new(0, 0), &[0, 3, 6, 9, 12], &[(Side::South, 1, 0)]);
    sketch.finish("tower", &[("inside", Tile::new(2, 2), 0), ("top", Tile::new(2, 2), 12)])
}

pub(crate) fn castle() -> Blueprint {
    let mut sketch = Sketch::default();
    sketch.ring_wall(CASTLE);
    sketch.keep(Rect::new(-5, 2, 10, 10));
    sketch.house(Tile::new(-16, -4), House::COTTAGE);
    sketch.house(Tile::new(8, -4), House::BARN);
    let spots = [
        ("gate", Tile::new(-1, -CASTLE), 0),
        ("wall_walk", Tile::new(0, CASTLE - 1), WALK),
        ("keep", Tile::new(-1, 6), 0),
        ("top", Tile::new(-1, 6), 5 * STOREY),
    ];
    sketch.finish("castle", &spots)
}

impl Sketch {
    fn doorway(&mut self, panel: Panel, z: i32, access: Access, material: &str) {
        self.face("door", Panel::narrow(panel.tile, panel.side), z, WOOD);
        self.restrict(access);
        self.face("narrow-wall", Panel::narrow(next(panel.tile, panel.side, 1), panel.side), z, material);
    }

    /// A gate in two storeys of wall. It is 4 m high, so a 3 m body passes on a floor.
    fn gateway(&mut self, panel: Panel) {
        self.face("gate", panel, 0, WOOD);
        self.restrict(Access::Owner);
        self.face("low-wall", panel, 4, STONE);
    }

    fn battlement(&mut self, panel: Panel, z: i32) {
        self.wall(panel, z..z + 1, false, STONE);
        self.face("parapet", Panel::narrow(panel.tile, panel.side), z + 1, STONE);
    }

    fn ladders(&mut self, tile: Tile, from: i32, to: i32) {
        (from..to).step_by(STOREY as usize).for_each(|z| self.stand("ladder", tile, z, WOOD));
    }

    fn house(&mut self, corner: Tile, house: House) {
        let rect = Rect { corner, east: house.width, north: house.depth };
        let mut floor = rect.tiles();
        for storey in 0..house.storeys {
            let (z, material) = (storey * STOREY, house.walls[usize::from(storey > 0)]);
            self.floor(core::mem::replace(&mut floor, rect.tiles()), corner, z, WOOD);
            for (index, panel) in rect.outline() {
                if (storey, panel.side, index) == (0, Side::South, 2) {
                    self.doorway(panel, z, Access::Public, material);
                } else if index % 2 == 1 {
                    self.window(panel, z, material);
                } else {
                    self.face("wall", panel, z, material);
                }
            }
            if storey + 1 < house.storeys {
                // Stairs right above stairs would leave no headroom.
                let (foot, up) = match storey % 2 {
                    0 => (corner.offset(0, house.depth - 1), Side::East),
                    _ => (corner.offset(7, 0), Side::West),
                };
                self.put("stairs", foot, z, up, WOOD);
                stairwell(foot, up).for_each(|tile| _ = floor.remove(&tile));
            }
        }
        let tier = |inset: i32| {
            let rows = move |x| (inset..house.depth / 2 - inset).map(move |y| corner.offset(2 * x, 2 * y));
            (0..house.width / 2).flat_map(rows).collect()
        };
        let tiers: Vec<Tiles> = (1..=(house.depth - 2) / 4).map(tier).collect();
        self.roof(rect.tiles(), corner, &tiers, house.storeys * STOREY, [house.roof, WOOD]);
    }

    /// A tower with floors at these z, the last under the sky. Each door is a side, a panel's number and a z.
    fn tower(&mut self, corner: Tile, floors: &[i32], doors: &[(Side, i32, i32)]) {
        let (rect, top) = (Rect { corner, east: TOWER, north: TOWER }, floors[floors.len() - 1]);
        for (index, panel) in rect.outline() {
            for z in (0..top).step_by(STOREY as usize) {
                if doors.contains(&(panel.side, index, z)) {
                    self.doorway(panel, z, Access::Owner, STONE);
                } else if index == 1 && z > 0 && floors.contains(&z) || index == 1 && z == top - STOREY {
                    self.window(panel, z, STONE);
                } else {
                    self.face("wall", panel, z, STONE);
                }
            }
            self.battlement(panel, top);
        }
        // No door opens on the second tile of a panel.
        let ladder = corner.offset(TOWER - 1, TOWER - 1);
        self.ladders(ladder, 0, top);
        for &z in floors {
            self.deck(rect, z, (z > 0).then_some(ladder), if z == 0 || z == top { STONE } else { WOOD });
        }
    }

    fn deck(&mut self, rect: Rect, z: i32, hatch: Option<Tile>, material: &str) {
        let mut tiles = rect.tiles();
        if let Some(hatch) = hatch {
            tiles.remove(&hatch);
            self.stand("hatch", hatch, z, WOOD);
        }
        self.floor(tiles, rect.corner, z, material);
    }

    /// A hall two storeys high with a gallery, three storeys over it, and battlements.
    fn keep(&mut self, rect: Rect) {
        let (corner, top) = (rect.corner, 5 * STOREY);
        for (index, panel) in rect.outline() {
            let has_gate = (panel.side, index) == (Side::South, 2);
            if has_gate {
                self.gateway(panel);
            }
            for z in (if has_gate { WALK } else { 0 }..top).step_by(STOREY as usize) {
                self.face(if z > 0 && index % 2 == 1 { "window" } else { "wall" }, panel, z, STONE);
            }
            self.battlement(panel, top);
        }
        self.deck(rect, 0, None, STONE);
        self.deck(Rect { corner: corner.offset(0, 8), north: 2, ..rect }, STOREY, None, WOOD);
        let flights = [(corner.offset(0, 2), Side::North), (corner.offset(9, 7), Side::South)];
        for (z, &(foot, up)) in (0..4 * STOREY).step_by(STOREY as usize).zip(flights.iter().cycle()) {
            self.put("stairs", foot, z, up, WOOD);
            if z > 0 {
                let mut floor = rect.tiles();
                stairwell(foot, up).for_each(|tile| _ = floor.remove(&tile));
                self.floor(floor, corner, z + STOREY, WOOD);
            }
        }
        let ladder = corner.offset(2, 9);
        self.ladders(ladder, top - STOREY, top);
        self.deck(rect, top, Some(ladder), WOOD);
        for (x, y) in [(0, 0), (9, 0), (0, 9), (9, 9)] {
            self.stand("pillar", corner.offset(x, y), top, STONE);
        }
    }

    /// A square curtain wall over the tiles `-half..half`, with towers and a gatehouse. `half` is odd.
    pub(crate) fn ring_wall(&mut self, half: i32) {
        let (low, high) = (-half - 2, half - 4);
        for (x, y) in [(low, low), (high, low), (low, high), (high, high)] {
            let across = if x == low { Side::East } else { Side::West };
            let along = if y == low { Side::North } else { Side::South };
            let doors = [(across, 1, WALK), (along, 1, WALK), (along, if x == low { 2 } else { 0 }, 0)];
            self.tower(Tile::new(x, y), &[0, WALK, 4 * STOREY], &doors);
        }
        for out in Side::ALL {
            // The least corner of a tower on this side, `at` tiles along it.
            let line = if matches!(out, Side::East | Side::North) { high } else { low };
            let corner = |at| {
                if matches!(out, Side::East | Side::West) { Tile::new(line, at) } else { Tile::new(at, line) }
            };
            let bays = if half > CASTLE { (half - 16) / BAY } else { -1 };
            let mut towers: Vec<i32> = (-bays..=bays).map(|bay| bay * BAY - TOWER / 2).collect();
            if out == Side::South {
                towers.retain(|&at| at != -TOWER / 2);
                towers.extend([-1 - TOWER, 1]);
                towers.sort_unstable();
            }
            let mut from = low + TOWER;
            for at in towers.into_iter().chain([high]) {
                if (out, from) == (Side::South, -1) {
                    self.gatehouse(Rect::new(from, low, 2, TOWER));
                } else {
                    self.curtain(corner(from), at - from, out);
                }
                if at < high {
                    let doors = [1, 3].map(|turns| (out.turned(turns.into()), 1, WALK));
                    self.tower(corner(at), &[0, WALK, 3 * STOREY], &doors);
                }
                from = at + TOWER;
            }
        }
    }

    /// Two skins of wall with a walk on top and a ladder inside. `corner` is that of a tower in its place.
    fn curtain(&mut self, corner: Tile, length: i32, out: Side) {
        let rect = match out {
            Side::East | Side::West => Rect { corner: corner.offset(2, 0), east: 2, north: length },
            Side::North | Side::South => Rect { corner: corner.offset(0, 2), east: length, north: 2 },
        };
        for (_, panel) in rect.face(out) {
            self.wall(panel, 0..WALK, false, STONE);
            self.battlement(panel, WALK);
        }
        for (index, panel) in rect.face(out.opposite()) {
            self.wall(panel, 0..WALK, false, STONE);
            if index == length / 4 {
                self.ladders(ahead(panel.tile, panel.side, 1), 0, WALK);
            }
        }
        self.deck(rect, WALK, None, STONE);
    }

    /// The paved passage between the two gate towers, and the wall walk over it.
    fn gatehouse(&mut self, passage: Rect) {
        self.deck(passage, 0, None, STONE);
        self.deck(passage, WALK, None, STONE);
        for (_, panel) in passage.face(Side::South).chain(passage.face(Side::North)) {
            match panel.side {
                Side::South => self.gateway(panel),
                _ => self.face("low-wall", panel, 4, STONE),
            }
            self.battlement(panel, WALK);
        }
    }
}
