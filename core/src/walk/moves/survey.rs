//! Works out the moves of some columns by asking the step rule about every border. No mover is consulted.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Area, Layer, Moves};
use crate::space::{Direction, Side, Tile};
use crate::walk::{ChunkTable, Stand, Traits, Walker};

/// The most levels of a column whose moves are stored.
pub(super) const LEVELS: usize = 16;

/// What is known of one surface. Each field but the last has a bit for each side way.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// A side step leads to the same level.
    level: u8,
    unsure: u8,
    breaches: u8,
    fits: bool,
}

#[derive(Clone, Copy)]
struct Column<'a> {
    tile: Tile,
    stands: &'a [Stand],
    /// Where its surfaces' marks start.
    first: usize,
    /// The sides on which a door may have a say.
    doors: u8,
}

struct Survey<'a> {
    walker: Walker<'a>,
    near: ChunkTable<'a>,
    width: usize,
    columns: Vec<Column<'a>>,
    marks: Vec<Marks>,
}

/// Brings the moves of an area within one chunk up to date.
pub(super) fn mend(walker: &Walker<'_>, area: Area, layers: &mut Vec<Arc<Layer>>) {
    let Some(near) = walker.near(area.min) else { return };
    let survey = Survey::new(*walker, near, area.grown(1, 1));
    // What a layer holds where there is no surface is never read, so a new one starts as open ground.
    let mut changes = Vec::with_capacity(32);
    for row in 1..survey.columns.len() / survey.width - 1 {
        for index in row * survey.width + 1..(row + 1) * survey.width - 1 {
            let Column { tile, stands, .. } = survey.columns[index];
            for level in 0..stands.len().min(LEVELS) {
                if level == layers.len() {
                    layers.push(Arc::new(Layer::filled(Moves::OPEN)));
                }
                let moves = survey.moves(index, level);
                if layers[level].get(tile) != moves {
                    changes.push((level, tile, moves));
                }
            }
        }
    }
    for (level, layer) in layers.iter_mut().enumerate() {
        let mut changes = changes.iter().filter(|change| change.0 == level).peekable();
        if changes.peek().is_some() {
            let layer = Arc::make_mut(layer);
            changes.for_each(|&(_, tile, moves)| layer.set(tile, moves));
        }
    }
}

impl<'a> Survey<'a> {
    fn new(walker: Walker<'a>, near: ChunkTable<'a>, area: Area) -> Self {
        let (mut columns, mut marks) = (Vec::with_capacity(area.size()), Vec::with_capacity(6 * area.size()));
        let doors_of = |stands: &[Stand]| stands.iter().fold(0, |doors, stand| doors | stand.doors);
        let width = i32::from(walker.body.width);
        for y in area.min.y..area.max.y + 1 {
            for tile in (area.min.x..area.max.x + 1).map(|x| Tile::new(x, y)) {
                let stands = walker.column(near, tile);
                let doors = if width == 1 {
                    doors_of(stands)
                } else {
                    let mut covered = Area::of_tile(tile).grown(0, width - 1).tiles();
                    0xf * u8::from(covered.any(|tile| doors_of(walker.column(near, tile)) != 0))
                };
                columns.push(Column { tile, stands, first: marks.len(), doors });
                for &stand in stands {
                    marks.push(Marks { fits: walker.fits(near, tile, stand), ..Marks::default() });
                }
            }
        }
        let mut survey = Self { walker, near, width: area.width(), columns, marks };
        for index in 0..survey.columns.len() {
            let column = survey.columns[index];
            if column.tile.x < area.max.x {
                survey.border(column, Side::East, survey.columns[index + 1]);
            }
            if column.tile.y < area.max.y {
                survey.border(column, Side::North, survey.columns[index + survey.width]);
            }
        }
        survey
    }

    #[inline(always)]
    fn border(&mut self, a: Column<'a>, side: Side, b: Column<'a>) {
        let (there, back) = (bit(side), bit(side.opposite()));
        if a.doors & side.bit() != 0 || b.doors & side.opposite().bit() != 0 {
            for (column, way) in [(a, there), (b, back)] {
                for marks in &mut self.marks[column.first..][..column.stands.len()] {
                    (marks.unsure, marks.breaches) = (marks.unsure | way, marks.breaches | way);
                }
            }
            return;
        }
        let (mut are_all_plain, shared) =
            (a.stands.len() == b.stands.len(), a.stands.len().min(b.stands.len()));
        for level in 0..shared {
            if !self.plain_steps(a, side, b, level) {
                self.step(a, side, b, level);
                self.step(b, side.opposite(), a, level);
                are_all_plain = false;
            }
        }
        if are_all_plain {
            return;
        }
        (shared..a.stands.len()).for_each(|level| self.step(a, side, b, level));
        (shared..b.stands.len()).for_each(|level| self.step(b, side.opposite(), a, level));
        for level in 0..shared {
            let (from, to) = (self.marks[a.first + level], self.marks[b.first + level]);
            let one_way = (from.level & there == 0) != (to.level & back == 0);
            if one_way || from.unsure & there != 0 || to.unsure & back != 0 {
                self.marks[a.first + level].unsure |= there;
                self.marks[b.first + level].unsure |= back;
            }
        }
    }

    /// Marks the steps of one level over a border, if its two surfaces are each other's nearest and the steps are
    /// the same both ways. That is so on open ground and along a floor.
    #[inline(always)]
    fn plain_steps(&mut self, a: Column<'a>, side: Side, b: Column<'a>, level: usize) -> bool {
        let (from, to, ends) = (a.stands[level], b.stands[level], [a.first + level, b.first + level]);
        let are_nearest = (from.height == to.height) | (a.stands.len() + b.stands.len() == 2);
        let walled = from.walls & side.bit() != 0;
        let is_plain = are_nearest
            & (walled == (to.walls & side.opposite().bit() != 0))
            & self.walker.joins(from, to)
            & self.marks[ends[0]].fits
            & self.marks[ends[1]].fits;
        for (end, way) in ends.into_iter().zip([bit(side), bit(side.opposite())]) {
            self.marks[end].level |= way * u8::from(is_plain & !walled);
            self.marks[end].breaches |= way * u8::from(is_plain & walled);
        }
        is_plain
    }

    /// Marks both ends of the step from one surface into the next column.
    #[inline(never)]
    fn step(&mut self, from: Column<'a>, side: Side, to: Column<'a>, level: usize) {
        let (walker, near, stand, start) = (self.walker, self.near, from.stands[level], from.first + level);
        let (there, back) = (bit(side), bit(side.opposite()));
        let level_of = |end: Stand| to.stands.iter().take_while(|stand| stand.height < end.height).count();
        let stepped = walker.cross_into::<false>(to.stands, from.tile, stand, side);
        let stepped = stepped.filter(|end| self.marks[start].fits && self.marks[to.first + end].fits);
        if stepped == Some(level) {
            self.marks[start].level |= there;
            return;
        }
        if let Some(end) = stepped.or_else(|| walker.drop(near, from.tile, stand, side).map(level_of)) {
            self.marks[start].unsure |= there;
            self.marks[to.first + end].unsure |= back;
        }
        if stepped.is_none()
            && walker.cross_into::<true>(to.stands, from.tile, stand, side).is_some()
            && let Some(end) = walker.forced_step(near, from.tile, stand, side).map(level_of)
        {
            self.marks[start].breaches |= there;
            self.marks[to.first + end].breaches |= back;
        }
    }

    /// The moves of a surface that is not on the survey's rim.
    #[inline]
    fn moves(&self, index: usize, level: usize) -> Moves {
        let (column, width) = (&self.columns[index], self.width);
        let (own, stand) = (self.marks[column.first + level], column.stands[level]);
        let (mut sure, mut unsure) = (own.level & !own.unsure, u16::from(own.unsure));
        let sides = [index + width, index + 1, index - width, index - 1];
        // The ways on from each neighbour that are sure, and that are not sure to fail.
        let (mut onward_sure, mut onward_maybe) = ([0; 4], [0; 4]);
        for side in 0..4 {
            if has_side(sure, side) {
                let next = self.marks[self.columns[sides[side]].first + level];
                (onward_sure[side], onward_maybe[side]) =
                    (next.level & !next.unsure, next.level | next.unsure);
            } else if has_side(own.unsure, side) {
                onward_maybe[side] = u8::MAX;
            }
        }
        for left in 0..4 {
            let right = (left + 1) % 4;
            let both_orders =
                |onward: &[u8; 4]| has_side(onward[left], right) & has_side(onward[right], left);
            let at = |index: usize| self.columns[index].stands[level];
            if both_orders(&onward_sure)
                && self.walker.is_within_step(stand, at(sides[left] + sides[right] - index))
                && self.walker.is_within_step(at(sides[left]), at(sides[right]))
            {
                sure |= 2 << (2 * left);
            } else if both_orders(&onward_maybe) {
                unsure |= 2 << (2 * left);
            }
        }
        if self.walker.body.uses_ladders() {
            for (direction, upper) in
                [(Direction::Up, column.stands.get(level + 1)), (Direction::Down, Some(&stand))]
            {
                let has_ladder = upper.is_some_and(|upper| upper.is(Traits::LINKED | Traits::COVERS_LADDER));
                unsure |= u16::from(has_ladder) << direction as u8;
            }
        }
        Moves::new(sure, unsure, own.breaches)
    }
}

#[inline]
fn bit(side: Side) -> u8 {
    1 << Direction::from(side) as u8
}

/// Whether a set of the eight ways holds the way to one of the four sides.
#[inline]
const fn has_side(ways: u8, side: usize) -> bool {
    ways >> (2 * side) & 1 != 0
}
