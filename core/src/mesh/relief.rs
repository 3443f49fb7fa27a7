//! Where ground is drawn: each tile's top as a slope, and the height of each top at the corners that tiles share.
//!
//! A top is a plane through its true height, no steeper than the ground on either side of it. So hills are smooth,
//! while a pit, its rim and a ledge are level. Tops that nearly meet at a corner are joined at the lowest of them.
//! Nothing else moves, so what is drawn never takes room that the rules give, but for the slope underfoot.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::terrain::{Patch, RING};
use crate::space::{CHUNK_SIZE, HEIGHT_UNITS};
use crate::terrain::runs::Interval;
use crate::terrain::{ABOVE_ALL, BELOW_ALL, Column, Matter};

/// The most that a top rises across its tile: 60°. Much steeper ground is drawn in steps.
const STEEPEST: i32 = 441;
/// Level tops are joined if they are this near, and sloping ones if they are nearer than that and half their rise.
const JOINED: i32 = HEIGHT_UNITS / 4;

/// An unbroken stretch of one matter in a column. Heights are in units.
#[derive(Clone, Copy)]
pub(super) struct Mass {
    pub bottom: i32,
    pub top: i32,
    /// The block id of its highest voxel.
    pub id: u32,
    /// How much its top rises across the tile, to the east and to the north.
    pub slope: [i32; 2],
    /// Its top lies under something else that is solid, and must meet that.
    is_covered: bool,
}

/// A top or an underside at a corner.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub height: i32,
    pub drawn: i32,
    /// The sum of the slopes of the tops that are joined here, and how many they are.
    pub slope: ([i32; 2], i32),
    is_fixed: bool,
}

/// A list for each place of a square.
struct Square<T> {
    side: RangeInclusive<i32>,
    items: Vec<T>,
    ends: Vec<usize>,
}

impl<T> Square<T> {
    fn new(side: RangeInclusive<i32>, mut fill: impl FnMut(i32, i32, &mut Vec<T>)) -> Self {
        let (mut items, mut ends) = (Vec::new(), alloc::vec![0]);
        for (x, y) in side.clone().flat_map(|y| side.clone().map(move |x| (x, y))) {
            fill(x, y, &mut items);
            ends.push(items.len());
        }
        Self { side, items, ends }
    }

    fn get(&self, x: i32, y: i32) -> &[T] {
        let (first, last) = (*self.side.start(), *self.side.end());
        let index = ((y - first) * (last - first + 1) + x - first) as usize;
        &self.items[self.ends[index]..self.ends[index + 1]]
    }
}

/// One matter of a chunk.
pub(super) struct Relief {
    masses: Square<Mass>,
    /// By the tile that each is the south-west corner of.
    corners: Square<Level>,
}

impl Relief {
    pub(super) fn new(patch: &Patch<'_>, matter: Matter) -> Self {
        let level =
            Square::new(-RING..=CHUNK_SIZE + RING - 1, |x, y, out| gather(patch.blocks(x, y), matter, out));
        let masses = Square::new(-1..=CHUNK_SIZE, |x, y, out| {
            let sloped = |(index, mass): (usize, &Mass)| {
                let slope = [(1, 0), (0, 1)].map(|way| slope(&level, (x, y, index), way));
                let lowest = mass.top - (slope[0].abs() + slope[1].abs() + 1) / 2;
                Mass {
                    slope: if has_fixed(&level, x, y, lowest + 1..=mass.top) { [0; 2] } else { slope },
                    ..*mass
                }
            };
            out.extend(level.get(x, y).iter().enumerate().map(sloped));
        });
        let mut levels = Vec::new();
        let corners = Square::new(0..=CHUNK_SIZE, |x, y, out| {
            corner(&masses, x, y, &mut levels);
            out.extend_from_slice(&levels);
        });
        Self { masses, corners }
    }

    /// A column's masses, rising.
    pub(super) fn masses(&self, x: i32, y: i32) -> &[Mass] {
        self.masses.get(x, y)
    }

    /// The tops and undersides at a corner, rising both in truth and as they are drawn.
    pub(super) fn levels(&self, (x, y): (i32, i32)) -> &[Level] {
        self.corners.get(x, y)
    }

    /// Where any height is drawn at a corner.
    pub(super) fn drawn(&self, corner: (i32, i32), height: i32) -> i32 {
        let levels = self.levels(corner);
        let (below, above) = levels.split_at(levels.partition_point(|level| level.height < height));
        match above.first() {
            Some(level) if level.height == height => level.drawn,
            above => height
                .max(below.last().map_or(height, |it| it.drawn))
                .min(above.map_or(i32::MAX, |it| it.drawn)),
        }
    }
}

fn gather(column: Column<'_>, matter: Matter, out: &mut Vec<Mass>) {
    let (start, mut next) = (out.len(), i32::MIN);
    for run in column.blocks_in(BELOW_ALL, ABOVE_ALL) {
        let ((first, last), block) = (run.ends(), run.block);
        let under = out[start..].last_mut().filter(|_| first == next);
        if block.matter() == matter {
            let (bottom, top) = (first * HEIGHT_UNITS, last * HEIGHT_UNITS + i32::from(block.fill()));
            let mass = Mass { bottom, top, id: block.id(), slope: [0; 2], is_covered: false };
            match under {
                Some(under) => *under = Mass { bottom: under.bottom, ..mass },
                None => out.push(mass),
            }
            next = last + 1;
        } else if let Some(under) = under {
            under.is_covered = block.solid() > 0;
        }
    }
}

/// A tile, and the number of one of its masses.
type Top = (i32, i32, usize);

/// The nearest top in the next tile that has open air in common with this one, and the rise to it.
fn beside(masses: &Square<Mass>, (x, y, index): Top, (east, north): (i32, i32)) -> Option<(Top, i32)> {
    let ceiling =
        |column: &[Mass], index: usize| column.get(index + 1).map_or(i32::MAX, |above| above.bottom);
    let (own, other) = (masses.get(x, y), masses.get(x + east, y + north));
    let (top, first_higher) = (own[index].top, other.partition_point(|mass| mass.top < own[index].top));
    let near = (first_higher.saturating_sub(1)..other.len().min(first_higher + 1))
        .filter(|&it| ceiling(own, index).min(ceiling(other, it)) > top.max(other[it].top));
    near.map(|it| ((x + east, y + north, it), other[it].top - top)).min_by_key(|&(_, rise)| rise.abs())
}

/// The lesser of the rises to and from a top, or none if one of them falls. By a wall, both are taken on its open side.
fn slope(masses: &Square<Mass>, top: Top, (east, north): (i32, i32)) -> i32 {
    let rise = |top, sign: i32| {
        beside(masses, top, (sign * east, sign * north)).map(|(next, rise)| (next, sign * rise))
    };
    let (one, other) = match (rise(top, 1), rise(top, -1)) {
        (Some((_, ahead)), Some((_, behind))) => (ahead, behind),
        (Some((next, ahead)), None) => (ahead, rise(next, 1).map_or(0, |(_, further)| further)),
        (None, Some((next, behind))) => (behind, rise(next, -1).map_or(0, |(_, further)| further)),
        (None, None) => (0, 0),
    };
    0.clamp(one.min(other), one.max(other)).clamp(-STEEPEST, STEEPEST)
}

/// Whether a tile, or one that shares a corner with it, has a level at these heights that nothing may be moved past.
fn has_fixed(masses: &Square<Mass>, x: i32, y: i32, heights: RangeInclusive<i32>) -> bool {
    (0..9).map(|index| masses.get(x + index % 3 - 1, y + index / 3 - 1)).any(|column| {
        let near = column[column.partition_point(|mass| mass.top < *heights.start())..].iter();
        near.take_while(|mass| mass.bottom <= *heights.end())
            .any(|mass| heights.contains(&mass.bottom) || (mass.is_covered && heights.contains(&mass.top)))
    })
}

/// Works out the levels at a tile's south-west corner.
fn corner(masses: &Square<Mass>, x: i32, y: i32, levels: &mut Vec<Level>) {
    levels.clear();
    for (west, south) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        for &Mass { bottom, top, slope, is_covered, .. } in masses.get(x - west, y - south) {
            let drawn = top + ((2 * west - 1) * slope[0] + (2 * south - 1) * slope[1]).div_euclid(2);
            levels.push(Level { height: bottom, drawn: bottom, slope: ([0; 2], 0), is_fixed: true });
            levels.push(Level { height: top, drawn, slope: (slope, 1), is_fixed: is_covered });
        }
    }
    levels.sort_unstable_by_key(|level| (level.height, !level.is_fixed, level.drawn));
    levels.dedup_by(|same, first| {
        let is_same = same.height == first.height;
        if is_same {
            first.slope = summed(first.slope, same.slope);
        }
        is_same
    });
    let mut highest = i32::MAX;
    for level in levels.iter_mut().rev() {
        highest = if level.is_fixed { level.drawn } else { highest.min(level.drawn) };
        level.drawn = highest;
    }
    let mut first = 0;
    while let Some(&lowest) = levels.get(first) {
        let is_joined = |level: &&Level| {
            let reach = JOINED + steepness(level).max(steepness(&lowest)) / 2;
            !level.is_fixed && level.drawn - lowest.drawn <= if lowest.is_fixed { 0 } else { reach }
        };
        let count = 1 + levels[first + 1..].iter().take_while(is_joined).count();
        let joined = &mut levels[first..first + count];
        let slope = joined.iter().fold(([0; 2], 0), |sum, level| summed(sum, level.slope));
        joined.iter_mut().for_each(|level| (level.drawn, level.slope) = (lowest.drawn, slope));
        first += count;
    }
}

fn summed(([x, y], count): ([i32; 2], i32), ([east, north], more): ([i32; 2], i32)) -> ([i32; 2], i32) {
    ([x + east, y + north], count + more)
}

fn steepness(&Level { slope: ([east, north], count), .. }: &Level) -> i32 {
    (east.abs() + north.abs()) / count.max(1)
}
