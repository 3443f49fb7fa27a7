//! Steps from a door down to the ground.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use super::Works;
use super::footings::{Ground, foundations};
use super::sketch::{FLOOR, STONE, STOREY, Sketch, next};
use crate::overlay::{Flags, Part, span};
use crate::pieces::Blocks;
use crate::space::HEIGHT_UNITS;
use crate::{Error, Place, Placement, Refusal, Side, Tile, World};

/// The most doorsteps at one door. Each is half a metre.
pub const MAX_DOORSTEPS: usize = 24;
/// How far a porch or a paved passage is followed from a door to its edge, in tiles.
const LONGEST_PORCH: usize = 32;

/// The edge of a floor: `width` tiles from `tile` on, about to be left towards `side`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threshold {
    pub tile: Tile,
    pub side: Side,
    pub width: i32,
    pub height: i32,
}

/// A way down from a threshold.
#[derive(Clone, Debug)]
pub(crate) struct Flight {
    /// The top of each step, from the highest down, lane by lane.
    pub steps: Vec<Place>,
    /// Where it meets the ground.
    pub foot: Place,
}

impl Threshold {
    fn lanes(self) -> impl Iterator<Item = Tile> + Clone {
        (0..self.width).map(move |lane| next(self.tile, self.side, lane))
    }

    /// What a body that crosses would meet in each lane.
    fn beyond(self, world: &World) -> Option<Vec<Ground>> {
        let head = (self.height - 1).div_euclid(HEIGHT_UNITS) + STOREY;
        self.lanes().map(|tile| Ground::under(world, tile.beside(self.side), head)).collect()
    }

    fn is_walled(self, world: &World) -> bool {
        let feet = (self.height - FLOOR).div_euclid(HEIGHT_UNITS);
        self.lanes().any(|tile| {
            span::within(world.grid.cells(tile), feet, feet + 2).any(|span| {
                span.edge() == self.side.bit()
                    && span.blocks(Blocks::MOVEMENT)
                    && span.top() > self.height - FLOOR
            })
        })
    }

    fn meets(self, grounds: &[Ground]) -> bool {
        grounds.iter().all(|ground| (ground.top - self.height).abs() <= FLOOR)
    }

    /// The shortest way down to ground that `suits`, with steps only on tiles that are `free`.
    ///
    /// A narrow flight turns where that is shorter or it must; a wide one goes straight.
    pub(crate) fn flight(
        self,
        world: &World,
        free: impl Fn(Tile) -> bool,
        mut suits: impl FnMut(Place) -> bool,
    ) -> Option<Flight> {
        // Each step with the one before it and its number.
        let (mut found, mut seen) = (vec![(self, 0, 0)], BTreeSet::from([self.tile]));
        let mut index = 0;
        while let Some(&(step, _, depth)) = found.get(index) {
            let ways: &[i32] = if depth == 0 || self.width > 1 { &[0] } else { &[0, 1, 3] };
            for &way in ways {
                let edge = Self { side: step.side.turned(way.into()), ..step };
                let tile = edge.tile.beside(edge.side);
                if seen.contains(&tile) || (depth > 0 && edge.is_walled(world)) {
                    continue;
                }
                let Some(grounds) = edge.beyond(world) else { continue };
                let foot = Place::new(tile.x, tile.y, grounds[0].top);
                if edge.meets(&grounds) {
                    if suits(foot) {
                        return Some(Flight { steps: self.trace(world, &found, index), foot });
                    }
                } else if depth < MAX_DOORSTEPS
                    && free(tile)
                    && grounds.iter().all(|ground| ground.top <= edge.height)
                {
                    seen.insert(tile);
                    found.push((Self { tile, height: half_below(edge.height), ..edge }, index, depth + 1));
                }
            }
            index += 1;
        }
        None
    }

    fn trace(self, world: &World, found: &[(Self, usize, usize)], last: usize) -> Vec<Place> {
        let chain = core::iter::successors(Some(last), |&index| Some(found[index].1));
        let mut rows: Vec<Self> = chain.take_while(|&index| index > 0).map(|index| found[index].0).collect();
        rows.reverse();
        let lane = |lane| {
            rows.iter().filter_map(move |row| {
                let tile = next(row.tile, self.side, lane);
                let ground = Ground::under(world, tile, row.height.div_euclid(HEIGHT_UNITS) + 1)?;
                (ground.top < row.height).then_some(Place::new(tile.x, tile.y, row.height))
            })
        };
        (0..self.width).flat_map(lane).collect()
    }
}

/// The lowest whole or half metre that is one step below a height.
fn half_below(height: i32) -> i32 {
    let least = height - FLOOR;
    let metre = least.div_euclid(HEIGHT_UNITS) * HEIGHT_UNITS;
    [metre, metre + FLOOR].into_iter().find(|&level| level >= least).unwrap_or(metre + HEIGHT_UNITS)
}

impl Works<'_> {
    /// Builds the steps of a flight, each on its own footing.
    pub(crate) fn build_flight(&mut self, flight: &Flight) -> Result<(), Error> {
        let (mut sketch, mut columns) = (Sketch::default(), BTreeMap::new());
        let mut steps = flight.steps.iter().peekable();
        while let Some(step) = steps.next() {
            let (tile, z) = (step.tile(), step.height.div_euclid(HEIGHT_UNITS));
            let is_whole = step.height == z * HEIGHT_UNITS;
            let half_step = steps.peek().filter(|low| is_whole && low.height == half_below(step.height));
            let pair = half_step.and_then(|low| {
                Side::ALL.into_iter().find(|&side| low.tile().beside(side) == tile).map(|up| (low.tile(), up))
            });
            if let Some((low, up)) = pair {
                steps.next();
                sketch.put("steps", low, z - 1, up, STONE);
                columns.extend([(low, z - 1), (tile, z - 1)]);
            } else {
                if !is_whole {
                    sketch.stand("tile", tile, z, STONE);
                }
                columns.insert(tile, z);
            }
        }
        foundations(self.world, &columns, &mut sketch);
        self.draw_footings(sketch)
    }

    /// Builds steps to every door on the ground floor, and returns where they meet the ground.
    pub(super) fn add_doorsteps(&mut self, ground_floor: i32) -> Result<Vec<Place>, Error> {
        let mut entrances = Vec::new();
        for (way, door) in self.doorways(ground_floor) {
            let Some(edge) = end_of_porch(self.world, way) else { continue };
            // Steps that were captured with the blueprint may end in the air here.
            let is_ground = |foot: Place| !self.has_laid(foot);
            let Some(flight) = edge.flight(self.world, |_| true, is_ground) else {
                let is_loaded = edge.lanes().all(|tile| self.world.is_loaded(tile.beside(edge.side)));
                if is_loaded && self.anchored {
                    // It is meant to hang in the air.
                    continue;
                }
                return Err(self
                    .blame(door, if is_loaded { Refusal::Blocked } else { Refusal::Unloaded })
                    .into());
            };
            self.build_flight(&flight)?;
            entrances.push(flight.foot);
        }
        Ok(entrances)
    }

    /// Each way out over a ground-floor door from a floor, in an order that the blueprint's does not change.
    fn doorways(&self, ground_floor: i32) -> Vec<(Threshold, Placement)> {
        let mut ways = Vec::new();
        for door in self.records().filter(|record| record.is(Flags::DOOR)) {
            let piece = Placement::from(&door.piece(self.world.catalogue()));
            for side in Side::ALL {
                let mut lanes = self.world.shapes.of(door).columns.iter().filter(|column| {
                    let mut walls = column.spans.iter().filter(|span| span.part() == Part::Wall(side));
                    walls.next().is_some_and(|span| door.origin.z + span.first() == ground_floor)
                });
                let Some(first) = lanes.next() else { continue };
                let tile = door.origin.tile().offset(first.x, first.y);
                let Some(floor) = Ground::under(self.world, tile, ground_floor + 1) else { continue };
                let way = Threshold { tile, side, width: 1 + lanes.count() as i32, height: floor.top };
                match Ground::under(self.world, tile.beside(side), ground_floor + 1) {
                    // The floor behind a gate may be a passage with another end.
                    Some(inside) if inside.built && !floor.built => {
                        let way = Threshold { tile: tile.beside(side), height: inside.top, ..way };
                        ways.extend((!way.is_walled(self.world)).then_some((way, piece)));
                    }
                    _ => ways.push((way, piece)),
                }
            }
        }
        ways.sort_by_key(|(way, _)| (way.tile, way.side));
        ways
    }
}

/// Follows a floor from a door to where it ends in the open; `None` if it leads to a wall or upwards.
fn end_of_porch(world: &World, mut edge: Threshold) -> Option<Threshold> {
    for _ in 0..LONGEST_PORCH {
        let grounds = edge.beyond(world).unwrap_or_default();
        if grounds.iter().any(|ground| ground.built && ground.top > edge.height) {
            return None;
        }
        if !grounds.first().is_some_and(|ground| ground.built) || !edge.meets(&grounds) {
            return Some(edge);
        }
        edge = Threshold { tile: edge.tile.beside(edge.side), height: grounds[0].top, ..edge };
        if edge.is_walled(world) {
            return None;
        }
    }
    None
}
