//! The free space between a column's seals, and the walk from pocket to pocket that floods and rooms share.
//!
//! A pocket is as tall as its column lets it be, so a walk costs the same in deep water as in a puddle.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::seal::Seals;
use crate::grid::Chunk;
use crate::space::{ChunkPos, HEIGHT_UNITS, Side, Tile};
use crate::store::{COLUMNS, Order};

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
}

const UNREAD: Extent = Extent { start: 1, end: 0 };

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
}

impl<'a> Spread<'a> {
    /// Starts in the pocket that `is_start` picks from a column, if there is one below `level`.
    pub fn new(seals: Seals<'a>, tile: Tile, level: i32, is_start: impl Fn(Pocket) -> bool) -> Self {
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
        let (terrain, cells) = (chunk.terrain(tile.column()), chunk.cells(tile.column()));
        let (start, mut bottom) = (self.pockets.len() as u32, terrain.first()?.bottom());
        let mut close = |(seal, seal_top): (i32, i32)| {
            let top = seal.min(self.level);
            if bottom < top {
                self.pockets.push((Pocket { tile, bottom, top }, false));
            }
            bottom = bottom.max(seal_top);
        };
        if cells.is_empty() {
            self.seals.column(terrain, cells).for_each(&mut close);
        } else {
            self.sorted.clear();
            self.sorted.extend(self.seals.column(terrain, cells));
            self.sorted.order();
            self.sorted.iter().copied().for_each(&mut close);
        }
        close((i32::MAX, i32::MAX));
        Some(Extent { start, end: self.pockets.len() as u32 })
    }
}

impl Iterator for Spread<'_> {
    type Item = Pocket;

    fn next(&mut self) -> Option<Pocket> {
        let from = self.pockets[*self.reached.get(self.next)? as usize].0;
        self.next += 1;
        let cells = self.chunk(from.tile.chunk()).0.map_or(&[][..], |chunk| chunk.cells(from.tile.column()));
        for side in Side::ALL {
            let Some(Extent { start, end }) = self.column(from.tile.beside(side)) else {
                self.met_unloaded |= self.seals.is_open(cells, side, from.bottom, from.top);
                continue;
            };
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

impl Pocket {
    /// Whether any of the voxel at `z` is in it.
    #[inline]
    pub fn reaches(self, z: i32) -> bool {
        self.bottom < (z + 1) * HEIGHT_UNITS && z * HEIGHT_UNITS < self.top
    }
}
