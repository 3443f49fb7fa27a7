//! Closing the gap between a ground floor and uneven ground.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Works;
use super::sketch::{FLOOR, Panel, STONE, STOREY, Sketch, WOOD, cover, next, square};
use crate::overlay::{Part, span};
use crate::space::HEIGHT_UNITS;
use crate::{Error, Side, Tile, World};

/// How far down footings reach, in metres. Over a deeper gap a piece gets none.
pub const MAX_FOOTING_DEPTH: i32 = 24;

/// The lowest z at which a floor's top is above a height.
pub(crate) fn floor_above(height: i32) -> i32 {
    (height - FLOOR).div_euclid(HEIGHT_UNITS) + 1
}

/// What is in a column under some voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ground {
    pub top: i32,
    pub built: bool,
    /// The lowest voxel that a footing on it takes.
    pub free: i32,
}

impl Ground {
    /// The highest solid terrain, fill or ladder that starts below the voxel at `z`.
    pub(super) fn under(world: &World, tile: Tile, z: i32) -> Option<Self> {
        let terrain = world.grid.terrain(tile).iter().rfind(|run| run.is_solid() && run.first() < z);
        let terrain = terrain.map(|run| Self {
            top: run.top(),
            built: false,
            free: run.top().div_euclid(HEIGHT_UNITS),
        });
        let spans = world.grid.cells(tile).iter().take_while(|span| span.first() < z);
        let built = spans.filter(|span| span.edge() == 0).map(|span| Self {
            top: span.top(),
            built: true,
            free: span.last() + i32::from(span.part() != Part::Slab),
        });
        terrain.into_iter().chain(built).max()
    }

    /// [`under`](Self::under), if footings reach that far.
    fn in_reach(world: &World, tile: Tile, z: i32) -> Option<Self> {
        Self::under(world, tile, z).filter(|ground| z - ground.free <= MAX_FOOTING_DEPTH)
    }
}

/// The lowest cells of a building, at or below its ground floor.
#[derive(Default)]
struct Underside {
    fills: BTreeMap<Tile, i32>,
    ladders: BTreeMap<Tile, i32>,
    /// By the east and north borders of tiles.
    walls: BTreeMap<(Tile, Side), i32>,
    doors: Vec<(Tile, Side, i32)>,
}

fn lower<K: Ord>(map: &mut BTreeMap<K, i32>, key: K, z: i32) {
    map.entry(key).and_modify(|lowest| *lowest = z.min(*lowest)).or_insert(z);
}

impl Works<'_> {
    /// Carries what has been laid at or below `ground_floor` down to the ground: foundations under fills, more
    /// wall under walls and more ladder under ladders.
    pub(crate) fn underpin(&mut self, ground_floor: i32) -> Result<(), Error> {
        let Underside { mut fills, ladders, mut walls, doors } = self.underside(ground_floor);
        let (world, mut sketch) = (&*self.world, Sketch::default());
        let has_floor = |fills: &BTreeMap<_, _>, tile: Tile, side| {
            fills.contains_key(&tile) || fills.contains_key(&tile.beside(side))
        };
        // More wall under a door would shut it, so a door with no floor gets a sill on both sides.
        for (tile, side, z) in doors {
            if walls.get(&(tile, side)) == Some(&z) && !has_floor(&fills, tile, side) {
                fills.extend([(tile, z), (tile.beside(side), z)]);
            }
        }
        walls.retain(|&(tile, side), _| !has_floor(&fills, tile, side));
        foundations(world, &fills, &mut sketch);
        skirts(world, walls, &mut sketch);
        for (tile, mut z) in ladders.into_iter().filter(|(tile, _)| !fills.contains_key(tile)) {
            let Some(ground) = Ground::in_reach(world, tile, z) else { continue };
            // It must leave out no voxel above the one whose top is stood on.
            while (z - 1) * HEIGHT_UNITS >= ground.top && (!ground.built || z - STOREY >= ground.free) {
                z -= STOREY;
                sketch.stand("ladder", tile, z, WOOD);
            }
        }
        self.draw_footings(sketch)
    }

    fn underside(&self, ground_floor: i32) -> Underside {
        let mut under = Underside::default();
        for record in self.records() {
            let shape = self.world.shapes.of(record);
            if shape.bounds(record.origin).min.z > ground_floor {
                continue;
            }
            for column in &shape.columns {
                let tile = record.origin.tile().offset(column.x, column.y);
                for span in column.spans.iter().filter(|span| record.origin.z + span.first() <= ground_floor)
                {
                    let z = record.origin.z + span.first();
                    match span.part() {
                        Part::Wall(Side::West | Side::South) => {}
                        Part::Wall(side) => {
                            lower(&mut under.walls, (tile, side), z);
                            under.doors.extend(span.is_door().then_some((tile, side, z)));
                        }
                        Part::Slab | Part::Fill => lower(&mut under.fills, tile, z),
                        Part::Ladder | Part::LadderTop => lower(&mut under.ladders, tile, z),
                    }
                }
            }
        }
        under
    }
}

/// Fills each column from the ground up to the voxel below its z.
pub(super) fn foundations(world: &World, columns: &BTreeMap<Tile, i32>, sketch: &mut Sketch) {
    let ground = |(&tile, &z): (&Tile, &i32)| Some((tile, (z, Ground::in_reach(world, tile, z)?)));
    let columns: BTreeMap<Tile, (i32, Ground)> = columns.iter().filter_map(ground).collect();
    for (corner, large) in cover(columns.keys().copied().collect(), None) {
        let tiles = &square(corner)[..if large { 4 } else { 1 }];
        let (top, parts) = (columns[&corner].0, tiles.iter().map(|tile| (*tile, columns[tile])));
        if large && parts.clone().all(|(_, (z, ground))| z == top && !ground.built) {
            let bottom = parts.map(|(_, (_, ground))| ground.free).min().unwrap_or(top);
            for z in (bottom + 1..=top).rev().step_by(2) {
                sketch.stand("foundation", corner, z, STONE);
            }
        } else {
            parts.for_each(|(tile, (z, ground))| sketch.column(tile, ground.free..z, !ground.built, STONE));
        }
    }
}

/// Continues walls that have no floor beside them down into the ground.
fn skirts(world: &World, mut walls: BTreeMap<(Tile, Side), i32>, sketch: &mut Sketch) {
    // Where the wall must reach, and whether it may go further.
    let bottom = |tile: Tile, side: Side, z: i32| {
        let grounds = [tile, tile.beside(side)].map(|tile| Ground::in_reach(world, tile, z));
        let on_pieces =
            grounds.iter().flatten().filter(|ground| ground.built).map(|ground| ground.free).max();
        let bottom = on_pieces.or(grounds.iter().flatten().map(|ground| ground.free).min())?;
        let held = span::within(world.grid.cells(tile), bottom - STOREY, z - 1);
        let held = held.filter(|span| span.edge() == side.bit()).map(|span| span.last() + 1).max();
        Some((held.map_or(bottom, |held| held.max(bottom)), held.is_none()))
    };
    while let Some(((tile, side), z)) = walls.pop_first() {
        let Some((own, sinks)) = bottom(tile, side, z) else { continue };
        let other = next(tile, side, 1);
        match walls.get(&(other, side)).filter(|&&top| top == z).and_then(|_| bottom(other, side, z)) {
            Some((others, also)) if own == others && sinks == also => {
                walls.remove(&(other, side));
                sketch.wall(Panel::wide(tile, side), own..z, sinks, STONE);
            }
            _ => sketch.wall(Panel::narrow(tile, side), own..z, sinks, STONE),
        }
    }
}
