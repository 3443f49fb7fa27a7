//! Where one can walk from a place, followed only until it is clear that nothing shuts it in.

use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

use crate::space::{CHUNK_SIZE, HEIGHT_UNITS};
use crate::{ChunkPos, Direction, Place, Refusal, Side, Tile, Voxel, VoxelBox, Walker};

/// A region this many tiles across is open country.
const OPEN_SPAN: i32 = 512;
/// One this many across is land to live on, such as an island; a smaller one is a pit or a ledge.
const ROOMY_SPAN: i32 = 64;
/// The same, where the loaded terrain ends.
const ROOMY_SPAN_AT_EDGE: i32 = 16;

/// Places that hang together.
pub(super) struct Region {
    /// It is [`OPEN_SPAN`] across, or goes on to where the loaded terrain ends on all four sides.
    pub is_open: bool,
    /// The box round the feet of whoever stands in it.
    pub bounds: VoxelBox,
    places: usize,
    /// The columns where something is in the way, and those with a floor or a ladder, which may end in a shut hatch.
    pub rim: Vec<Tile>,
    meets_edge: bool,
}

/// What the walks of one search have covered, and may still cost.
pub(super) struct Survey {
    pub seen: Places,
    pub work_left: usize,
}

/// A set of places. Most columns have one, which a chunk's array holds far more cheaply than a hash set.
#[derive(Default)]
pub(super) struct Places {
    first_heights: BTreeMap<ChunkPos, Vec<Option<i32>>>,
    others: HashSet<Place>,
}

impl Places {
    pub(super) fn contains(&self, at: Place) -> bool {
        let first = self.first_heights.get(&at.tile().chunk()).and_then(|heights| heights[column(at)]);
        first == Some(at.height) || self.others.contains(&at)
    }

    /// Whether it is new.
    fn insert(&mut self, at: Place) -> bool {
        let empty = || vec![None; CHUNK_SIZE.pow(2) as usize];
        let first = &mut self.first_heights.entry(at.tile().chunk()).or_insert_with(empty)[column(at)];
        match *first {
            Some(height) => height != at.height && self.others.insert(at),
            None => first.replace(at.height).is_none(),
        }
    }
}

fn column(at: Place) -> usize {
    (at.y.rem_euclid(CHUNK_SIZE) * CHUNK_SIZE + at.x.rem_euclid(CHUNK_SIZE)) as usize
}

impl Region {
    /// Walks from an exact place over what the survey has not seen. If `two_way`, it takes no drop that it could
    /// not come back up.
    ///
    /// It heads for one side at a time, so on open ground it looks at little more than a line.
    pub(super) fn walk(walker: &Walker<'_>, start: Place, two_way: bool, survey: &mut Survey) -> Self {
        let bounds = VoxelBox::new(feet(start), feet(start));
        let mut region = Self { is_open: false, bounds, places: 0, rim: Vec::new(), meets_edge: false };
        let mut waiting = BinaryHeap::from([(0, start)]);
        survey.seen.insert(start);
        for heading in Side::ALL {
            let ahead = |tile: Tile| heading.offset().0 * tile.x + heading.offset().1 * tile.y;
            waiting = waiting.into_iter().map(|(_, at)| (ahead(at.tile()), at)).collect();
            loop {
                let Some((_, at)) = waiting.pop().filter(|_| survey.work_left > 0) else { return region };
                survey.work_left -= 1;
                for to in region.take_in(walker, at, two_way).into_iter().flatten() {
                    if survey.seen.insert(to) {
                        waiting.push((ahead(to.tile()), to));
                    }
                }
                if region.span() >= OPEN_SPAN {
                    return Self { is_open: true, ..region };
                }
                // A gap in the middle of the terrain is no edge.
                let furthest = ahead(region.bounds.min.tile()).max(ahead(region.bounds.max.tile()));
                if ahead(at.tile()) == furthest && walker.step(at, heading.into()) == Err(Refusal::Unloaded) {
                    break;
                }
            }
        }
        Self { is_open: true, ..region }
    }

    pub(super) fn is_roomy(&self) -> bool {
        self.span() >= if self.meets_edge { ROOMY_SPAN_AT_EDGE } else { ROOMY_SPAN }
    }

    /// Whether it is the better of two regions that are not open: the ground round the other, and no mere strip
    /// such as the top of its wall; or a larger one beside the other, if that is not roomy.
    pub(super) fn is_freer_than(&self, other: &Self) -> bool {
        match (self.surrounds(other), other.surrounds(self)) {
            (_, true) => false,
            (true, _) => 4 * self.places >= other.places,
            _ => !other.is_roomy() && self.places > other.places,
        }
    }

    /// Whether it reaches at least as far as the other on every side, seen from above.
    fn surrounds(&self, other: &Self) -> bool {
        let (own, other) = (self.bounds, other.bounds);
        own.min.x <= other.min.x
            && own.min.y <= other.min.y
            && own.max.x >= other.max.x
            && own.max.y >= other.max.y
    }

    fn span(&self) -> i32 {
        let VoxelBox { min, max } = self.bounds;
        (max.x - min.x).max(max.y - min.y) + 1
    }

    /// Adds a place, and gives those that are a step away. A diagonal joins nothing that two side steps do not.
    fn take_in(&mut self, walker: &Walker<'_>, at: Place, two_way: bool) -> [Option<Place>; 6] {
        self.bounds = self.bounds.union(VoxelBox::new(feet(at), feet(at)));
        self.places += 1;
        let [east, north, west, south] = Side::ALL.map(|side| {
            let step = walker.step(at, side.into());
            self.meets_edge |= step == Err(Refusal::Unloaded);
            let leads_back = |to| walker.step(to, side.opposite().into()) == Ok(at);
            step.ok().filter(|&to| !two_way || to.height >= at.height || leads_back(to))
        });
        let is_built_on = walker
            .surfaces(at.tile())
            .is_ok_and(|mut all| all.any(|surface| surface.built || surface.landing));
        if is_built_on || [east, north, west, south].contains(&None) {
            self.rim.push(at.tile());
        }
        let [up, down] =
            [Direction::Up, Direction::Down].map(|way| is_built_on.then(|| walker.step(at, way).ok())?);
        [east, north, west, south, up, down]
    }
}

fn feet(at: Place) -> Voxel {
    Voxel::new(at.x, at.y, at.height.div_euclid(HEIGHT_UNITS))
}
