//! Finds the region that a start is in, by flooding a whole page at a time, 32 surfaces to a word.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use super::goal::{Target, estimate};
use super::region::{PageKey, Region, Remembered, page_of, spots};
use super::rules::{Edges, Heading, JOINING_WAYS, Rules, SurfaceKey};
use crate::walk::moves::{Area, Layer, Rows};
use crate::{ChunkPos, Direction};

/// The work of one page, and of each sweep over it.
pub(super) const PAGE_WORK: u64 = 48;
const SWEEP_WORK: u64 = 8;

pub(super) enum Finding {
    /// There are more pages to flood.
    Nothing,
    /// A surface of the region is one of the goal's.
    Goal,
    /// The region is whole.
    Whole,
}

#[derive(Clone, Debug)]
pub(super) struct Survey {
    pub region: Arc<Region>,
    /// It ends when it meets this, and heads for it.
    goal: Option<Target>,
    /// Surfaces to flood on from, by how far their page is from the goal.
    waiting: BTreeMap<(u64, PageKey), Rows>,
    edges: Edges,
    /// How many surfaces it has added to the region.
    pub found: u64,
}

impl Survey {
    pub(super) fn new(start: SurfaceKey, goal: Option<Target>) -> Self {
        let mut survey = Self::of(Arc::default(), goal);
        survey.add(start);
        survey
    }

    /// Mends a region: forgets the chunks that have changed, and floods on from those round them. Where the region
    /// has come apart, it keeps both parts, so it is more than the start can reach.
    pub(super) fn mending(old: &Remembered, start: SurfaceKey, goal: Target) -> Self {
        let mut survey = Self::of(old.region.clone(), Some(goal));
        for (key, _) in old.changed.iter().flat_map(|&chunk| old.region.pages_of(chunk)) {
            Arc::make_mut(&mut survey.region).pages.remove(&key);
        }
        let round = old.changed.iter().flat_map(|&chunk| Area::of_chunk(chunk).grown(1, 1).chunks());
        let region = survey.region.clone();
        for (key, rows) in round.chain(goal.area.chunks()).flat_map(|chunk| region.pages_of(chunk)) {
            survey.wait(key, rows);
        }
        survey.add(start);
        survey
    }

    fn of(region: Arc<Region>, goal: Option<Target>) -> Self {
        Self { region, goal, waiting: BTreeMap::new(), edges: Edges::default(), found: 0 }
    }

    /// The chunk that it floods next.
    pub(super) fn next_chunk(&self) -> Option<ChunkPos> {
        self.waiting.first_key_value().map(|(&(_, (chunk, _)), _)| chunk)
    }

    /// Floods one page, and adds to `work`.
    pub(super) fn advance(&mut self, rules: &Rules<'_>, work: &mut u64) -> Finding {
        let Some(((_, key), seeds)) = self.waiting.pop_first() else { return Finding::Whole };
        let (layer, old) = (rules.walker.layer(key.0, key.1.into()), self.rows(key));
        let sides = [Direction::North, Direction::East, Direction::South, Direction::West];
        let sure = sides.map(|side| layer.sure_rows(side as usize));
        let mut wet = seeds;
        *work += PAGE_WORK + SWEEP_WORK * fill(&mut wet, &sure);
        let fresh: Rows = core::array::from_fn(|y| seeds[y] | wet[y] & !old[y]);
        let found: u32 = (0..32).map(|y| (wet[y] & !old[y]).count_ones()).sum();
        if found > 0 {
            self.found += u64::from(found);
            Arc::make_mut(&mut self.region).pages.insert(key, core::array::from_fn(|y| old[y] | wet[y]));
        }
        let exists = |spot: &SurfaceKey| spot.level < rules.walker.stands(spot.tile).len();
        if let Some(goal) = self.goal.filter(|goal| goal.area.overlap(Area::of_chunk(key.0)).is_some()) {
            let near = spots(key, fresh).filter(|spot| goal.area.contains(spot.tile)).filter(exists);
            if near.inspect(|_| *work += 1).any(|spot| goal.holds(rules, spot)) {
                return Finding::Goal;
            }
        }
        self.spill(key, &fresh, &sure);
        if layer.has_odd() {
            let odd = spots(key, fresh).filter(|spot| layer.get(spot.tile).needs_rule(rules.breaks()));
            for spot in odd.filter(exists) {
                *work += 1;
                self.ask(rules, &layer, spot);
            }
        }
        Finding::Nothing
    }

    /// Follows the sure moves that leave a page.
    fn spill(&mut self, (chunk, level): PageKey, fresh: &Rows, [north, east, south, west]: &[Rows; 4]) {
        let only_row = |y: usize, row: u32| core::array::from_fn(|at| if at == y { row } else { 0 });
        let borders: [(i32, i32, Rows); 4] = [
            (0, 1, only_row(0, fresh[31] & north[31])),
            (0, -1, only_row(31, fresh[0] & south[0])),
            (1, 0, core::array::from_fn(|y| (fresh[y] & east[y]) >> 31)),
            (-1, 0, core::array::from_fn(|y| (fresh[y] & west[y]) << 31)),
        ];
        for (x, y, rows) in borders {
            let key = (ChunkPos::new(chunk.x + x, chunk.y + y), level);
            let (old, is_there) = (self.rows(key), key.0.is_in_world());
            if is_there && (0..32).any(|y| rows[y] & !old[y] != 0) {
                self.wait(key, &rows);
            }
        }
    }

    /// Follows the moves from a surface that are not sure.
    fn ask(&mut self, rules: &Rules<'_>, layer: &Layer, spot: SurfaceKey) {
        rules.edges(
            (spot, layer.get(spot.tile)),
            JOINING_WAYS,
            Heading::Forward,
            |_, _| false,
            &mut self.edges,
        );
        for index in 0..self.edges.list.len() {
            self.add(self.edges.list[index].other);
        }
    }

    fn add(&mut self, spot: SurfaceKey) {
        if !self.region.holds(spot) {
            let mut rows = Rows::default();
            rows[spot.tile.y as usize % 32] = 1 << (spot.tile.x & 31);
            self.wait(page_of(spot), &rows);
        }
    }

    fn wait(&mut self, key: PageKey, rows: &Rows) {
        let rank = self.goal.map_or(0, |goal| estimate(goal.area, key.0.corner().offset(16, 16)));
        let seeds = self.waiting.entry((rank, key)).or_default();
        seeds.iter_mut().zip(rows).for_each(|(seeds, row)| *seeds |= row);
    }

    fn rows(&self, key: PageKey) -> Rows {
        self.region.pages.get(&key).copied().unwrap_or_default()
    }
}

/// Spreads over the sure moves within a page, and tells how many sweeps that took.
fn fill(wet: &mut Rows, [north, east, south, west]: &[Rows; 4]) -> u64 {
    // A layer holds anything where there is no surface, so only a move that both ends have is one.
    let across: Rows = core::array::from_fn(|y| east[y] & west[y] >> 1);
    let mut sweeps = 0;
    loop {
        let before = *wet;
        for y in 0..32 {
            let from_south = if y > 0 { wet[y - 1] & north[y - 1] } else { 0 };
            wet[y] = along(wet[y] | from_south, across[y]);
        }
        for y in (0..31).rev() {
            wet[y] = along(wet[y] | wet[y + 1] & south[y + 1], across[y]);
        }
        sweeps += 1;
        if *wet == before {
            return sweeps;
        }
    }
}

/// Spreads both ways in one row. A bit of `open` joins its surface to the next one east.
fn along(mut wet: u32, mut open: u32) -> u32 {
    for stride in [1, 2, 4, 8, 16] {
        wet |= (wet & open) << stride | wet >> stride & open;
        open &= open >> stride;
    }
    wet
}
