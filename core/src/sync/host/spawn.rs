//! Where a player appears: at the spawn if there is a way out from it, and else at the nearest place that has one.
//!
//! The spawn is judged with the player's own rights at doors. Any other place must have its way out with no door
//! opened and no jump down, so that anyone could have walked there: nobody is put inside a base.

use alloc::collections::{BinaryHeap, VecDeque};
use core::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use crate::space::{HEIGHT_UNITS, MAX_HEIGHT};
use crate::{Direction, Error, Mover, Place, Refusal, Tile, Voxel, VoxelBox, Walker, World, Zone};

use super::Player;
use super::region::{Places, Region, Survey};

/// The most places and columns that one search looks at: the largest pen, and as much again.
const MAX_WORK: usize = 1 << 19;
/// How many tiles of water, cliff or missing terrain are crossed to leave a pit, or a spawn with no surface.
const MAX_GAP: u32 = 32;

/// The exact place for a player, and the work that finding it took.
pub(super) fn find(world: &World, player: &Player, wanted: Place) -> (Result<Place, Error>, usize) {
    let mut survey = Survey { seen: Places::default(), work_left: MAX_WORK };
    (search(world, player, wanted, &mut survey), MAX_WORK - survey.work_left)
}

/// Spawns a player at a place, or if solid bodies fill that, at the first free one that anyone could walk to and back
/// from. It gives the work that that took, too.
pub(super) fn with_room(zone: &mut Zone, player: &Player, wanted: Place) -> (Result<Place, Error>, usize) {
    let (mut seen, mut waiting, mut spawn) =
        (HashSet::<Place>::from([wanted]), VecDeque::from([wanted]), player.spawn.clone());
    while let Some(at) = waiting.pop_front().filter(|_| seen.len() < MAX_WORK) {
        spawn.at = at;
        match zone.spawn(player.id, spawn.clone()) {
            Err(Error::Refused(Refusal::Occupied)) => {}
            other => return (other, seen.len() - 1),
        }
        let step = |from, way| zone.world().step(spawn.body, Mover::ANIMAL, from, way).ok();
        let leads_back = |&to: &Place| Direction::between(to, at).and_then(|way| step(to, way)) == Some(at);
        let round = Direction::ALL.into_iter().filter_map(|way| step(at, way)).filter(leads_back);
        waiting.extend(round.filter(|&to| seen.insert(to)));
    }
    (Err(Refusal::Occupied.into()), seen.len())
}

fn search(
    world: &World,
    Player { id, spawn, .. }: &Player,
    wanted: Place,
    survey: &mut Survey,
) -> Result<Place, Error> {
    let (wanted, mut mover) = (wanted.checked()?, Mover::new(*id));
    (mover.groups, mover.opens_doors) = (spawn.groups.clone(), spawn.opens_doors);
    let (walker, stranger) = (world.walker(spawn.body, &mover)?, world.walker(spawn.body, Mover::ANIMAL)?);
    let mut outwards = Outwards::new(wanted);
    let start = places_in(&walker, wanted.tile()).min_by_key(|at| at.height.abs_diff(wanted.height));
    let mut best = start.map(|start| (start, Region::walk(&walker, start, false, survey)));
    match &best {
        Some((start, region)) if region.is_open => return Ok(*start),
        Some((_, region)) => region.rim.iter().for_each(|&tile| outwards.add_round(tile, 0)),
        None => outwards.add_round(wanted.tile(), 1),
    }
    // Land to live on is left only across pieces, and only for open country or for ground that lies round it.
    let land = best.as_ref().filter(|(_, region)| region.is_roomy()).map(|(_, region)| region.bounds);

    while let Some(next) = outwards.pop().filter(|_| survey.work_left > 0) {
        survey.work_left -= 1;
        match next {
            Candidate::Column(tile) => {
                let gap = if is_beside_piece(world, tile, land) { 0 } else { outwards.gaps[&tile] + 1 };
                if gap <= if land.is_some() { 0 } else { MAX_GAP } {
                    outwards.add_round(tile, gap);
                    places_in(&stranger, tile).for_each(|at| outwards.add(at, Candidate::Place(at)));
                }
            }
            Candidate::Place(at) if survey.seen.contains(at) => {}
            Candidate::Place(at) => {
                let region = Region::walk(&stranger, at, true, survey);
                if region.is_open {
                    return Ok(at);
                }
                region.rim.iter().for_each(|&tile| outwards.add_round(tile, 0));
                if best.as_ref().is_none_or(|(_, best)| region.is_freer_than(best)) {
                    best = Some((at, region));
                }
            }
        }
    }
    Ok(best.ok_or(Refusal::NoSurface)?.0)
}

fn places_in<'a>(walker: &Walker<'a>, tile: Tile) -> impl Iterator<Item = Place> + use<'a> {
    walker.surfaces(tile).into_iter().flatten().map(move |surface| Place::new(tile.x, tile.y, surface.height))
}

/// Whether a piece is in or next to a column, at about the heights of `land` if that is given.
fn is_beside_piece(world: &World, tile: Tile, land: Option<VoxelBox>) -> bool {
    let (low, high) = land.map_or((-MAX_HEIGHT, MAX_HEIGHT), |land| (land.min.z - 4, land.max.z + 8));
    let corner = |by, z: i32| Voxel::new(tile.x + by, tile.y + by, z.clamp(-MAX_HEIGHT, MAX_HEIGHT));
    world.pieces_in(VoxelBox::new(corner(-1, low), corner(1, high))).is_ok_and(|pieces| !pieces.is_empty())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Candidate {
    Column(Tile),
    Place(Place),
}

/// The columns round what has been walked, and their places, nearest to the spawn first.
struct Outwards {
    centre: Place,
    /// By distance, then from south to north.
    waiting: BinaryHeap<Reverse<(u64, i32, Candidate)>>,
    /// For each column, how many tiles lie between it and the nearest surface or piece.
    gaps: HashMap<Tile, u32>,
}

impl Outwards {
    fn new(centre: Place) -> Self {
        Self { centre, waiting: BinaryHeap::new(), gaps: HashMap::new() }
    }

    fn add(&mut self, at: Place, candidate: Candidate) {
        let across = |a: i32, b: i32| (u64::from(a.abs_diff(b)) * HEIGHT_UNITS as u64).pow(2);
        let up = u64::from(at.height.abs_diff(self.centre.height)).pow(2);
        let distance = across(at.x, self.centre.x) + across(at.y, self.centre.y) + up;
        self.waiting.push(Reverse((distance, at.y, candidate)));
    }

    /// Adds a column and the eight round it, unless they have come with a gap as small.
    fn add_round(&mut self, middle: Tile, gap: u32) {
        for tile in (-1..=1).flat_map(|y| (-1..=1).map(move |x| middle.offset(x, y))) {
            let known = self.gaps.entry(tile).or_insert(u32::MAX);
            if gap < *known {
                *known = gap;
                self.add(Place::new(tile.x, tile.y, self.centre.height), Candidate::Column(tile));
            }
        }
    }

    fn pop(&mut self) -> Option<Candidate> {
        self.waiting.pop().map(|Reverse((.., candidate))| candidate)
    }
}
