//! The free space between a column's seals, and the walk from pocket to pocket that floods and rooms share.
//!
//! A pocket is as tall as its column lets it be, so a walk costs the same in deep water as in a puddle.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::seal::Seals;
use crate::grid::Chunk;
use crate::space::{ChunkPos, HEIGHT_UNITS, Side, Tile};
use crate::store::COLUMNS;
use crate::terrain::ABOVE_ALL;

/// Free heights from a seal's top, or the bottom of the terrain, up to the next seal or the level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pocket {
    pub tile: Tile,
    pub bottom: i32,
    pub top: i32,
}

/// Where a column's pockets are in the list.
#[derive(Clone, Copy)]
struct Extent {
    start: u32,
    end: u32,
    /// The z of the column's highest unknown voxel.
    unknown_to: i32,
}

const UNREAD: Extent = Extent { start: 1, end: 0, unknown_to: 0 };

/// Gives the pockets that connect to a first one, nearest first.
pub(super) struct Spread<'a> {
    seals: Seals<'a>,
    level: i32,
    /// Each pocket that has been read, and whether it has been reached.
    pockets: Vec<(Pocket, bool)>,
    /// The pockets that have been reached, in order. Those from `next` on have not been given yet.
    reached: Vec<u32>,
    next: usize,
    /// For each chunk that has been read, where its columns start in `extents`.
    chunks: HashMap<ChunkPos, (Option<&'a Chunk>, usize)>,
    /// A chunk for each x and y modulo 8, since the front of a walk runs through many chunks at once.
    recent: [(ChunkPos, Option<&'a Chunk>, usize); 64],
    extents: Vec<Extent>,
    sorted: Vec<(i32, i32)>,
    /// Whether a pocket had an open border to a column that is not loaded.
    pub met_unloaded: bool,
    /// Whether a pocket lay open to unknown voxels of a column that is loaded.
    pub met_unknown: bool,
}

impl<'a> Spread<'a> {
    /// Starts in the pocket that `is_start` picks from a column, if there is one below `level`.
    pub(super) fn new(seals: Seals<'a>, tile: Tile, level: i32, is_start: impl Fn(Pocket) -> bool) -> Self {
        let mut spread = Self {
            seals,
            level,
            pockets: Vec::new(),
            reached: Vec::new(),
            next: 0,
            chunks: HashMap::new(),
            recent: [(ChunkPos::new(i32::MIN, i32::MIN), None, 0); 64],
            extents: Vec::new(),
            sorted: Vec::new(),
            met_unloaded: false,
            met_unknown: false,
        };
        let mut column = spread.column(tile).map_or(0..0, |extent| extent.start..extent.end);
        if let Some(start) = column.find(|&index| is_start(spread.pockets[index as usize].0)) {
            spread.pockets[start as usize].1 = true;
            spread.reached.push(start);
        }
        spread
    }

    #[inline]
    fn chunk(&mut self, pos: ChunkPos) -> (Option<&'a Chunk>, usize) {
        let recent = ((pos.x & 7) << 3 | pos.y & 7) as usize;
        if self.recent[recent].0 != pos {
            let (chunk, base) = *self.chunks.entry(pos).or_insert_with(|| {
                let (chunk, base) = (self.seals.world.grid.chunk(pos), self.extents.len());
                self.extents.resize(base + chunk.map_or(0, |_| COLUMNS), UNREAD);
                (chunk, base)
            });
            self.recent[recent] = (pos, chunk, base);
        }
        (self.recent[recent].1, self.recent[recent].2)
    }

    /// A column's pockets, rising; `None` if it is not loaded.
    #[inline]
    fn column(&mut self, tile: Tile) -> Option<Extent> {
        let (chunk, base) = self.chunk(tile.chunk());
        let (chunk, index) = (chunk?, base + tile.column());
        if self.extents[index].start > self.extents[index].end {
            self.extents[index] = self.read(chunk, tile)?;
        }
        Some(self.extents[index])
    }

    fn read(&mut self, chunk: &Chunk, tile: Tile) -> Option<Extent> {
        let (column, cells) = (chunk.column(tile.column()), chunk.cells(tile.column()));
        let terrain = column.runs;
        let (start, mut bottom) = (self.pockets.len() as u32, terrain.first()?.bottom());
        let mut close = |(seal, seal_top): (i32, i32)| {
            let top = seal.min(self.level);
            if bottom < top {
                self.pockets.push((Pocket { tile, bottom, top }, false));
            }
            bottom = bottom.max(seal_top);
        };
        if cells.is_empty() && !column.has_holes() {
            self.seals.column(terrain, cells).for_each(&mut close);
        } else {
            self.sorted.clear();
            self.sorted.extend(self.seals.column(terrain, cells));
            // No pocket reaches into what is unknown.
            self.sorted.extend(column.unknown().map(heights));
            self.sorted.sort_unstable();
            self.sorted.iter().copied().for_each(&mut close);
        }
        let unknown_to = column.unknown().last().map_or(i32::MIN, |(_, last)| last);
        if unknown_to < ABOVE_ALL {
            close((i32::MAX, i32::MAX));
        }
        Some(Extent { start, end: self.pockets.len() as u32, unknown_to })
    }

    /// Notes whether a pocket lies open to unknown voxels of its own column, or of the one on a side.
    #[cold]
    fn look_for_unknown(&mut self, from: Pocket, side: Option<Side>) {
        let grid = &self.seals.world.grid;
        let tile = side.map_or(from.tile, |side| from.tile.beside(side));
        let is_sealed_at = |height: i32| {
            let mut seals = self.seals.column(grid.terrain(tile), grid.cells(tile));
            seals.any(|(bottom, top)| (bottom..top).contains(&height))
        };
        self.met_unknown |= grid.column(tile).unknown().map(heights).any(|(bottom, top)| match side {
            Some(side) => {
                self.seals.is_open(grid.cells(from.tile), side, bottom.max(from.bottom), top.min(from.top))
            }
            None => {
                (top == from.bottom && !is_sealed_at(top - 1))
                    || (bottom == from.top && bottom < self.level && !is_sealed_at(bottom))
            }
        });
    }
}

impl Iterator for Spread<'_> {
    type Item = Pocket;

    fn next(&mut self) -> Option<Pocket> {
        let from = self.pockets[*self.reached.get(self.next)? as usize].0;
        self.next += 1;
        let cells = self.chunk(from.tile.chunk()).0.map_or(&[][..], |chunk| chunk.cells(from.tile.column()));
        let under = (from.bottom - 1).div_euclid(HEIGHT_UNITS);
        if self.column(from.tile).is_some_and(|own| own.unknown_to >= under) {
            self.look_for_unknown(from, None);
        }
        for side in Side::ALL {
            let Some(Extent { start, end, unknown_to }) = self.column(from.tile.beside(side)) else {
                self.met_unloaded |= self.seals.is_open(cells, side, from.bottom, from.top);
                continue;
            };
            if unknown_to >= under {
                self.look_for_unknown(from, Some(side));
            }
            let column = &mut self.pockets[start as usize..end as usize];
            let below =
                if column.len() > 8 { column.partition_point(|(to, _)| to.top <= from.bottom) } else { 0 };
            for (index, (to, reached)) in (start + below as u32..).zip(&mut column[below..]) {
                let (low, high) = (from.bottom.max(to.bottom), from.top.min(to.top));
                if to.bottom >= from.top {
                    break;
                }
                if !*reached && low < high && self.seals.is_open(cells, side, low, high) {
                    *reached = true;
                    self.reached.push(index);
                }
            }
        }
        Some(from)
    }
}

/// The bottom and top of the voxels `first..=last`.
fn heights((first, last): (i32, i32)) -> (i32, i32) {
    (first * HEIGHT_UNITS, (last + 1) * HEIGHT_UNITS)
}

impl Pocket {
    /// Whether any of the voxel at `z` is in it.
    #[inline]
    pub(super) fn reaches(self, z: i32) -> bool {
        self.bottom < (z + 1) * HEIGHT_UNITS && z * HEIGHT_UNITS < self.top
    }
}
