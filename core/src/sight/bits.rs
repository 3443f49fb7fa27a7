//! A chunk's summary of what may stop a ray: one bit a column, in horizontal layers.
//!
//! A layer ends where something in the chunk begins or ends, so open sky and deep rock are one layer each. A set
//! bit means only "look here": it covers every piece, open doors and voxels that are not known.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use crate::grid::Chunk;
use crate::overlay::{Part, Span, span};
use crate::pieces::Blocks;
use crate::space::{CHUNK_SIZE, HEIGHT_UNITS, Side, Tile};
use crate::store::COLUMNS;
use crate::terrain::Column;

const ROWS: usize = CHUNK_SIZE as usize;

/// Keeps a chunk's bits within 32 KB. Past it, a layer also holds heights at which its columns differ.
const MAX_LAYERS: usize = 48;
/// Room for each layer's floor and one more, as a power of two so that no index needs a check.
const FLOORS: usize = (MAX_LAYERS + 1).next_power_of_two();

/// The voxels whose layer is found without a search.
const INDEXED: usize = 256;
/// How many of those lie below and above the cuts that they cover.
const MARGIN: i32 = 32;

/// A row of tiles is a word. The rows along x come first, then the rows along y.
///
/// Each is there twice: with the walls that lie along its lower border, then without them. A ray that runs down
/// a corridor never crosses those, and reads the second. Last come the rows, along x, of the tiles that hold
/// anything other than [`plain_walls`].
pub(super) type Layer = [u32; 5 * ROWS];
const OTHER: usize = 4 * ROWS;

/// Where a row is in a [`Layer`].
#[inline]
pub(super) fn word(along_y: bool, with_side_walls: bool, row: i32) -> usize {
    usize::from(along_y) * 2 * ROWS + usize::from(!with_side_walls) * ROWS + row as usize % ROWS
}

/// Whether a tile has a west and a south wall, if all that it holds in a layer is walls that block sight from the
/// layer's bottom to its top. Most blocked rays end at such a wall, and so need not read the column.
#[inline(always)]
pub(super) fn plain_walls(layer: &Layer, Tile { x, y }: Tile) -> Option<[bool; 2]> {
    let is_set = |word: usize, bit: i32| layer[word].wrapping_shr(bit as u32) & 1 != 0;
    let walls = [is_set(word(false, false, y), x), is_set(word(true, false, x), y)];
    (!is_set(OTHER + y as usize % ROWS, x)).then_some(walls)
}

/// What a column may hold. Its east and north walls are the west and south walls of its neighbours.
#[derive(Clone, Copy)]
enum Mark {
    Inside,
    West,
    South,
    /// A wall that something may be seen through, over or under. It is marked `West` or `South` as well.
    Gap,
}

#[derive(Clone, Debug)]
pub(crate) struct Bits {
    /// Shared, so that an edit after a snapshot copies only those that it changes.
    layers: Vec<Arc<Layer>>,
    /// The z of each layer's lowest voxel, and `i16::MAX` after the last.
    floors: [i16; FLOORS],
    /// The layer of each voxel from `base` up, by the low bits of its z.
    index: [u8; INDEXED],
    base: i32,
    /// It was built with more cuts wanted than fit, so building it anew would free none.
    crowded: bool,
}

impl Bits {
    /// A chunk's bits, which the first ray through it builds.
    #[inline(always)]
    pub(super) fn of(chunk: &Chunk) -> &Self {
        chunk.sight.get_or_build(|| Self::build(chunk))
    }

    fn build(chunk: &Chunk) -> Self {
        let (cuts, crowded) = cuts_of(chunk);
        let mut floors = [i16::MAX; FLOORS];
        floors[0] = i16::MIN;
        floors[1..=cuts.len()].copy_from_slice(&cuts);
        let (mut layers, empty) = (vec![[0; 5 * ROWS]; cuts.len() + 1], Arc::new([0; 5 * ROWS]));
        let mut bits =
            Self { layers: vec![empty; layers.len()], floors, index: [0; INDEXED], base: 0, crowded };
        bits.reindex();
        // A column's bit is first set only where it changes going up, and then carried through the layers.
        for column in 0..COLUMNS {
            for (word, bit, set_in) in bits.words_of(column, chunk.column(column), chunk.cells(column)) {
                let mut changes = set_in ^ set_in << 1;
                while let Some(layer) = layers.get_mut(changes.trailing_zeros() as usize) {
                    layer[word] |= bit;
                    changes &= changes - 1;
                }
            }
        }
        let mut below = [0; 5 * ROWS];
        for (layer, changes) in bits.layers.iter_mut().zip(&layers) {
            below.iter_mut().zip(changes).for_each(|(word, changes)| *word ^= changes);
            *layer = Arc::new(below);
        }
        bits
    }

    /// Takes in a column that has changed in the voxels `low..=high`. False means that it cannot, and must be built anew.
    pub(crate) fn rescan(
        &mut self,
        column: usize,
        (low, high): (i32, i32),
        terrain: Column<'_>,
        cells: &[Span],
    ) -> bool {
        let mut fits = true;
        for_each_mark(terrain, span::around(cells, low, high), |_, first, last| {
            if first <= high + 1 && last >= low - 1 {
                fits &= self.cut(first) & self.cut(last + 1);
            }
        });
        let (first, last) = (self.layer_at(low), self.layer_at(high));
        let words =
            self.words_of(column, terrain, span::around(cells, self.floor(first), self.floor(last + 1) - 1));
        for (number, layer) in (first..).zip(&mut self.layers[first..=last]) {
            let layer = Arc::make_mut(layer);
            for (word, bit, layers) in words {
                layer[word] = layer[word] & !bit | if layers >> number & 1 == 0 { 0 } else { bit };
            }
        }
        fits || self.crowded
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.layers.capacity() * size_of::<([usize; 3], Layer)>()
    }

    /// The number of the layer that holds the voxels at `z`.
    #[inline]
    pub(super) fn layer_at(&self, z: i32) -> usize {
        // The read does not wait for `base`.
        if ((z - self.base) as usize) < INDEXED {
            self.index[z as usize % INDEXED].into()
        } else {
            self.search(z)
        }
    }

    #[inline]
    pub(super) fn layer(&self, number: usize) -> &Layer {
        &self.layers[number]
    }

    /// The z of a layer's lowest voxel.
    #[inline]
    pub(super) fn floor(&self, number: usize) -> i32 {
        self.floors[number % FLOORS].into()
    }

    #[cold]
    #[inline(never)]
    fn search(&self, z: i32) -> usize {
        self.floors[1..self.layers.len()].partition_point(|&floor| i32::from(floor) <= z)
    }

    /// Indexes the heights that have the most cuts among them: the surface, not the bottom of the rock.
    fn reindex(&mut self) {
        let cuts = &self.floors[1..self.layers.len()];
        let within = |first: usize| {
            cuts[first..]
                .partition_point(|&cut| i32::from(cut) - i32::from(cuts[first]) < INDEXED as i32 - 2 * MARGIN)
        };
        let best = (0..cuts.len()).max_by_key(|&first| within(first));
        self.base = best.map_or(0, |first| i32::from(cuts[first]) - MARGIN);
        let mut layer = 0;
        for z in (self.base..).take(INDEXED) {
            layer += cuts[layer..].iter().take_while(|&&cut| i32::from(cut) <= z).count();
            self.index[z as usize % INDEXED] = layer as u8;
        }
    }

    /// Has a layer begin at `z`, if there is room.
    #[inline]
    fn cut(&mut self, z: i32) -> bool {
        let (layer, count) = (self.layer_at(z), self.layers.len());
        let is_cut = self.floor(layer) == z;
        if !is_cut && count < MAX_LAYERS {
            self.layers.reserve_exact(1);
            self.layers.insert(layer, self.layers[layer].clone());
            self.floors.copy_within(layer + 1..count, layer + 2);
            self.floors[layer + 1] = z as i16;
            self.reindex();
        }
        is_cut || count < MAX_LAYERS
    }

    /// The words that a column is in, its bit in each, and the layers in which that bit is set.
    #[inline]
    fn words_of(&self, column: usize, terrain: Column<'_>, cells: &[Span]) -> [(usize, u32, u64); 5] {
        let mut marks = [if terrain.runs.is_empty() { u64::MAX } else { 0 }, 0, 0, 0];
        for_each_mark(terrain, cells, |mark, first, last| {
            let (bottom, top) = (self.layer_at(first), self.layer_at(last));
            marks[mark as usize] |= (2 << top) - (1 << bottom);
            // Where there was no room for a cut, it ends part of the way through a layer.
            marks[Mark::Gap as usize] |= u64::from(self.floor(bottom) != first) << bottom
                | u64::from(self.floor(top + 1) != last + 1) << top;
        });
        let ([inside, west, south, gap], x, y) =
            (marks, column as i32 % CHUNK_SIZE, column as i32 / CHUNK_SIZE);
        [
            (word(false, true, y), 1 << x, inside | west | south),
            (word(false, false, y), 1 << x, inside | west),
            (word(true, true, x), 1 << y, inside | west | south),
            (word(true, false, x), 1 << y, inside | south),
            (OTHER + y as usize, 1 << x, inside | gap),
        ]
    }
}

/// Calls `found` with the first and last voxel of everything in a column that may stop a ray.
#[inline]
fn for_each_mark(terrain: Column<'_>, cells: &[Span], mut found: impl FnMut(Mark, i32, i32)) {
    for run in terrain.runs.iter().filter(|run| run.is_solid()) {
        found(Mark::Inside, run.first(), run.last());
    }
    if !terrain.runs.is_empty() {
        terrain.unknown().chain(terrain.cover()).for_each(|(first, last)| found(Mark::Inside, first, last));
    }
    for span in cells {
        let mark = match span.part() {
            Part::Wall(Side::East | Side::North) => continue,
            Part::Wall(Side::West) => Mark::West,
            Part::Wall(Side::South) => Mark::South,
            _ => Mark::Inside,
        };
        let (first, last) = (span.first(), span.last());
        found(mark, first, last);
        if span.edge() == 0 {
            continue;
        }
        if span.is_door() || !span.blocks(Blocks::SIGHT) {
            found(Mark::Gap, first, last);
        }
        if span.bottom() != first * HEIGHT_UNITS {
            found(Mark::Gap, first, first);
        }
        if span.top() != (last + 1) * HEIGHT_UNITS {
            found(Mark::Gap, last, last);
        }
    }
}

/// The heights at which to cut a chunk into layers, rising, and whether some had to be left out.
fn cuts_of(chunk: &Chunk) -> (Vec<i16>, bool) {
    let mut wanted = Vec::with_capacity(4 * COLUMNS);
    for column in 0..COLUMNS {
        for_each_mark(chunk.column(column), chunk.cells(column), |_, first, last| {
            wanted.extend([first as i16, last as i16 + 1]);
        });
    }
    wanted.sort_unstable();
    let mut cuts: Vec<(usize, i16)> = wanted.chunk_by(i16::eq).map(|same| (same.len(), same[0])).collect();
    let spare = cuts.len().saturating_sub(MAX_LAYERS - 1);
    // The least used cuts go, but never the one under the open sky.
    if let Some((_, below_sky)) = cuts.split_last_mut() {
        below_sky.sort_unstable();
    }
    let mut kept: Vec<i16> = cuts[spare..].iter().map(|cut| cut.1).collect();
    kept.sort_unstable();
    (kept, spare > 0)
}
