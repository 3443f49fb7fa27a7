//! A set of surfaces that no step leads out of.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::rules::{Rules, SurfaceKey, bits};
use crate::walk::moves::{Area, Rows};
use crate::walk::squared_distance;
use crate::{ChunkPos, Place, Tile};

/// One level of one chunk.
pub(super) type PageKey = (ChunkPos, u16);

/// Whoever is in it can get nowhere else. It is part of the save format, so it may name surfaces that are not there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Region {
    pub(super) pages: BTreeMap<PageKey, Rows>,
}

/// A region of an earlier world, and the chunks whose moves may have changed since.
#[derive(Clone, Debug)]
pub(crate) struct Remembered {
    pub region: Arc<Region>,
    pub changed: Arc<[ChunkPos]>,
}

impl Region {
    /// Whether it takes much work to find, so that it is worth keeping.
    pub(crate) fn is_large(&self) -> bool {
        const LARGE: u32 = 1 << 13;
        let mut count = 0;
        self.pages.values().flatten().any(|row| {
            count += row.count_ones();
            count >= LARGE
        })
    }

    /// Whether all its chunks are within the world's limits.
    pub(crate) fn is_in_world(&self) -> bool {
        self.pages.keys().all(|(chunk, _)| chunk.is_in_world())
    }

    /// Whether the two share a surface.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.pages.iter().any(|(key, rows)| {
            other.pages.get(key).is_some_and(|others| rows.iter().zip(others).any(|(a, b)| a & b != 0))
        })
    }

    /// Whether it has a surface in a column, at any height.
    pub(crate) fn covers(&self, tile: Tile) -> bool {
        self.pages_of(tile.chunk()).any(|(_, rows)| has(rows, tile))
    }

    pub(super) fn holds(&self, spot: SurfaceKey) -> bool {
        self.pages.get(&page_of(spot)).is_some_and(|rows| has(rows, spot.tile))
    }

    pub(super) fn pages_of(&self, chunk: ChunkPos) -> impl Iterator<Item = (PageKey, &Rows)> {
        self.pages.range((chunk, 0)..=(chunk, u16::MAX)).map(|(&key, rows)| (key, rows))
    }
}

pub(super) fn page_of(spot: SurfaceKey) -> PageKey {
    (spot.tile.chunk(), spot.level as u16)
}

fn has(rows: &Rows, tile: Tile) -> bool {
    rows[tile.y as usize % 32] >> (tile.x & 31) & 1 != 0
}

/// Some surfaces of a page, row by row.
pub(super) fn spots((chunk, level): PageKey, rows: Rows) -> impl Iterator<Item = SurfaceKey> {
    let tiles =
        (0..).zip(rows).flat_map(move |(y, row)| bits(row).map(move |x| chunk.corner().offset(x as i32, y)));
    tiles.map(move |tile| SurfaceKey { tile, level: level.into() })
}

/// Looks through a region for the place that is nearest to a goal, a page at a time.
#[derive(Clone, Debug)]
pub(super) struct Nearest {
    goal: Place,
    start: Place,
    /// Each with the least that its places can be from the goal, the nearest last.
    pages: Vec<(u64, PageKey)>,
    pub best: Place,
}

impl Nearest {
    pub(super) fn new(region: &Region, goal: Place, start: Place) -> Self {
        let least = |chunk: ChunkPos| {
            let Area { min, max } = Area::of_chunk(chunk);
            squared_distance(
                Place { x: goal.x.clamp(min.x, max.x), y: goal.y.clamp(min.y, max.y), ..goal },
                goal,
            )
        };
        let within = squared_distance(start, goal);
        let pages = region.pages.keys().map(|&key| (least(key.0), key)).filter(|page| page.0 <= within);
        let mut pages: Vec<_> = pages.collect();
        pages.sort_unstable_by(|a, b| b.cmp(a));
        Self { goal, start, pages, best: start }
    }

    /// Looks at one more page. False if none is left that could hold a nearer place.
    pub(super) fn advance(&mut self, rules: &Rules<'_>, region: &Region) -> bool {
        let rank = |place: Place| {
            (
                squared_distance(place, self.goal),
                squared_distance(place, self.start),
                place.height,
                place.tile(),
            )
        };
        let mut best = rank(self.best);
        let Some((_, key)) = self.pages.pop().filter(|page| page.0 <= best.0) else { return false };
        for SurfaceKey { tile, level } in spots(key, region.pages[&key]) {
            let level_with_goal = Place::new(tile.x, tile.y, self.goal.height);
            if squared_distance(level_with_goal, self.goal) <= best.0
                && let Some(stand) = rules.walker.stands(tile).get(level)
                && let place = Place::new(tile.x, tile.y, stand.height)
                && rank(place) < best
                && rules.walker.stand(place).is_ok()
            {
                (self.best, best) = (place, rank(place));
            }
        }
        true
    }
}
