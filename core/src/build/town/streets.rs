//! The open ground between the buildings, and where each door meets it.
//!
//! Each door gets a route to the routes of earlier doors. Later doorsteps keep off every route, so no building
//! cuts another off.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use super::plot::Plot;
use super::table::{FINE, UNIT};
use crate::build::blueprint::sketch::Tiles;
use crate::build::blueprint::{Flight, Threshold};
use crate::{BodyId, Mover, Place, Refusal, Side, Tile, Walker, World};

/// Ground with this many places is open, whatever lies beyond.
const OPEN: usize = 8192;
/// Closed ground with this many places serves as a street where there is no other.
const ROOMY: usize = 1024;
/// How far from a wall routes keep if they can, to leave room for doorsteps.
const VERGE: i32 = 2;
/// What a tile of verge costs a route, in other tiles.
const VERGE_COST: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Plot,
    Steps,
    Verge,
    Route,
}

/// The maps here are only asked, never gone through.
pub(super) struct Streets {
    /// The world before the town.
    ground: World,
    uses: HashMap<Tile, Use>,
    routes: HashSet<Place>,
}

/// A door, and the way to it.
pub(super) struct Entrance {
    /// The tile inside the door.
    pub tile: Tile,
    pub side: Side,
    pub flight: Flight,
    route: Vec<Place>,
}

/// Where the ground leads from the foot of some steps.
struct Search {
    route: Vec<Place>,
    /// Every place found, if they led neither to a route nor into the open.
    closed: Option<Vec<Place>>,
    meets_unloaded: bool,
}

impl Streets {
    pub(super) fn new(ground: World) -> Self {
        Self { ground, uses: HashMap::new(), routes: HashSet::new() }
    }

    pub(super) fn is_plot(&self, tile: Tile) -> bool {
        self.uses.get(&tile) == Some(&Use::Plot)
    }

    pub(super) fn claim(&mut self, tiles: &Tiles) {
        self.uses.extend(tiles.iter().map(|&tile| (tile, Use::Plot)));
        for tile in
            tiles.iter().filter(|tile| Side::ALL.iter().any(|&side| !tiles.contains(&tile.beside(side))))
        {
            for (x, y) in (-VERGE..=VERGE).flat_map(|x| (-VERGE..=VERGE).map(move |y| (x, y))) {
                self.uses.entry(tile.offset(x, y)).or_insert(Use::Verge);
            }
        }
    }

    /// Keeps later buildings off an entrance's steps and route.
    pub(super) fn keep(&mut self, entrance: Entrance) {
        self.uses.extend(entrance.flight.steps.iter().map(|step| (step.tile(), Use::Steps)));
        self.uses.extend(entrance.route.iter().map(|place| (place.tile(), Use::Route)));
        self.routes.extend(entrance.route);
    }

    /// The door out of `hall` that is nearest to where the row wants it, among those that can be reached.
    pub(super) fn entrance(&self, world: &World, plot: &Plot<'_>, hall: &Tiles) -> Option<Entrance> {
        let walker = self.ground.walker(BodyId::DEFAULT, Mover::ANIMAL).ok()?;
        let (mut closed, mut fallback, mut fallback_size) = (HashSet::new(), None, 0);
        for (tile, side) in self.door_spots(plot, hall) {
            let free = |tile| {
                matches!(self.uses.get(&tile), None | Some(Use::Verge))
                    && self.ground.grid.cells(tile).is_empty()
            };
            let suits = |foot: Place| {
                self.is_open(foot.tile()) && !closed.contains(&foot) && walker.stand(foot) == Ok(foot)
            };
            let threshold = Threshold { tile, side, width: 1, height: plot.floor(0) };
            let Some(flight) = threshold.flight(world, free, suits) else { continue };
            let search = self.search(&walker, &flight);
            let entrance = Entrance { tile, side, flight, route: search.route };
            let Some(places) = search.closed else { return Some(entrance) };
            if places.len() > fallback_size && (search.meets_unloaded || places.len() >= ROOMY) {
                (fallback, fallback_size) = (Some(entrance), places.len());
            }
            closed.extend(places);
        }
        fallback
    }

    /// The outer borders of the hall, the best place for a door first.
    fn door_spots(&self, plot: &Plot<'_>, hall: &Tiles) -> Vec<(Tile, Side)> {
        let borders = hall.iter().flat_map(|&tile| Side::ALL.map(|side| (tile, side)));
        let mut spots: Vec<_> = borders.filter(|&(tile, side)| self.is_open(tile.beside(side))).collect();
        let (wanted, facing) = (plot.row.door_point(), plot.row.door);
        spots.sort_by_cached_key(|&(tile, side)| {
            let (x, y) = (i64::from(side.offset().0), i64::from(side.offset().1));
            let gap =
                |tile: i32, out: i64, wanted: i64| i64::from(tile) * FINE + (1 + out) * FINE / 2 - wanted;
            // On a stepped wall every other border looks along it. Such a door counts as 3 m further off.
            let looks_aside = x * facing.0 + y * facing.1 < UNIT / 2;
            gap(tile.x, x, wanted.0).pow(2)
                + gap(tile.y, y, wanted.1).pow(2)
                + i64::from(looks_aside) * 9 * FINE * FINE
        });
        spots
    }

    fn is_open(&self, tile: Tile) -> bool {
        !matches!(self.uses.get(&tile), Some(Use::Plot | Use::Steps))
    }

    /// Dijkstra's search from the foot of a flight, until it meets a route or has found open ground.
    fn search(&self, walker: &Walker<'_>, flight: &Flight) -> Search {
        // Each place with the index of the one before it.
        let (mut found, mut seen) = (Vec::from([(flight.foot, 0)]), HashSet::<Place>::from([flight.foot]));
        let (mut queue, mut last) = (BinaryHeap::from([Reverse((0, 0))]), 0);
        let (mut is_open, mut meets_unloaded) = (false, false);
        while !is_open && let Some(Reverse((cost, index))) = queue.pop() {
            let place = found[index].0;
            (last, is_open) = (index, found.len() >= OPEN || self.routes.contains(&place));
            for side in Side::ALL {
                let tile = place.tile().beside(side);
                if !self.is_open(tile) || flight.steps.iter().any(|step| step.tile() == tile) {
                    continue;
                }
                match walker.step(place, side.into()) {
                    Ok(to) if seen.insert(to) => {
                        let price = if self.uses.get(&tile) == Some(&Use::Verge) { VERGE_COST } else { 1 };
                        queue.push(Reverse((cost + price, found.len())));
                        found.push((to, index));
                    }
                    step => meets_unloaded |= step == Err(Refusal::Unloaded),
                }
            }
        }
        let chain = core::iter::successors(Some(last), |&index| (index > 0).then(|| found[index].1));
        Search {
            route: chain.map(|index| found[index].0).collect(),
            closed: (!is_open).then(|| found.iter().map(|&(place, _)| place).collect()),
            meets_unloaded,
        }
    }
}
