//! Works out the moves of some columns by asking the step rule about every border. No mover is consulted.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::{Area, Layer, Moves};
use crate::space::{Direction, Side, Tile};
use crate::walk::{Near, Stand, Walker};

/// The most levels of a column whose moves are stored.
pub(super) const LEVELS: usize = 16;

/// What is known of one surface. Each field but the last has a bit for each side way.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// A side step leads to the same level.
    level: u8,
    asks: u8,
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
    near: Near<'a>,
    width: usize,
    columns: Vec<Column<'a>>,
    marks: Vec<Marks>,
}

/// Brings the moves of an area within one chunk up to date.
pub(super) fn mend(walker: &Walker<'_>, area: Area, layers: &mut Vec<Arc<Layer>>) {
    let Some(near) = walker.near(area.min) else { return };
    let survey = Survey::new(*walker, near, area.grown(1, 1));
    let inside = || survey.columns.iter().enumerate().filter(|(_, column)| area.contains(column.tile));
    let levels = inside().map(|(_, column)| column.stands.len()).max().unwrap_or(0).min(LEVELS);
    layers.resize_with(layers.len().max(levels), || Arc::new(Layer::filled(Moves::default())));
    // What a layer holds where there is no surface is never read.
    for (level, layer) in layers[..levels].iter_mut().enumerate() {
        let mut changes = inside()
            .filter(|(_, column)| level < column.stands.len())
            .map(|(index, column)| (column.tile, survey.moves(index, level)));
        if let Some((tile, moves)) = changes.find(|&(tile, moves)| layer.get(tile) != moves) {
            let layer = Arc::make_mut(layer);
            layer.set(tile, moves);
            changes.for_each(|(tile, moves)| layer.set(tile, moves));
        }
    }
}

impl<'a> Survey<'a> {
    fn new(walker: Walker<'a>, near: Near<'a>, area: Area) -> Self {
        let doors_of = |tile| walker.column(near, tile).iter().fold(0, |doors, stand| doors | stand.doors);
        let (mut columns, mut count) = (Vec::with_capacity(area.size()), 0);
        area.tiles().for_each(|tile| {
            let doors = match i32::from(walker.body.width) {
                1 => doors_of(tile),
                width => {
                    0xf * u8::from(
                        Area::of_tile(tile).grown(0, width - 1).tiles().any(|at| doors_of(at) != 0),
                    )
                }
            };
            let stands = walker.column(near, tile);
            columns.push(Column { tile, stands, first: count, doors });
            count += stands.len();
        });
        let mut survey =
            Self { walker, near, width: area.width(), columns, marks: vec![Marks::default(); count] };
        for column in survey.columns.iter().filter(|column| walker.body.width == 1 || column.doors == 0) {
            for (marks, &stand) in survey.marks[column.first..].iter_mut().zip(column.stands) {
                marks.fits = walker.fits(near, column.tile, stand);
            }
        }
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
        if a.stands.is_empty() || b.stands.is_empty() {
            return;
        }
        let (there, back) = (bit(side), bit(side.opposite()));
        if a.doors & side.bit() != 0 || b.doors & side.opposite().bit() != 0 {
            for (column, way) in [(a, there), (b, back)] {
                for marks in &mut self.marks[column.first..][..column.stands.len()] {
                    (marks.asks, marks.breaches) = (marks.asks | way, marks.breaches | way);
                }
            }
            return;
        }
        self.steps(a, side, b);
        self.steps(b, side.opposite(), a);
        for level in 0..a.stands.len().min(b.stands.len()) {
            let (from, to) = (self.marks[a.first + level], self.marks[b.first + level]);
            let one_way = (from.level & there == 0) != (to.level & back == 0);
            if one_way || from.asks & there != 0 || to.asks & back != 0 {
                self.marks[a.first + level].asks |= there;
                self.marks[b.first + level].asks |= back;
            }
        }
    }

    /// Marks both ends of every step from one column into the next.
    #[inline(always)]
    fn steps(&mut self, from: Column<'a>, side: Side, to: Column<'a>) {
        let (walker, near) = (self.walker, self.near);
        let (there, back) = (bit(side), bit(side.opposite()));
        let level_of = |end: Stand| to.stands.iter().take_while(|stand| stand.height < end.height).count();
        for (level, &stand) in from.stands.iter().enumerate() {
            let start = from.first + level;
            let stepped = walker.narrow_step(near, from.tile, stand, side).map(level_of);
            let stepped = stepped.filter(|end| self.marks[start].fits && self.marks[to.first + end].fits);
            if stepped == Some(level) {
                self.marks[start].level |= there;
                continue;
            }
            if let Some(end) = stepped.or_else(|| walker.drop(near, from.tile, stand, side).map(level_of)) {
                self.marks[start].asks |= there;
                self.marks[to.first + end].asks |= back;
            }
            if stepped.is_none()
                && let Some(end) = walker.forced_step(near, from.tile, stand, side).map(level_of)
            {
                self.marks[start].breaches |= there;
                self.marks[to.first + end].breaches |= back;
            }
        }
    }

    /// The moves of a surface that is not on the survey's rim.
    fn moves(&self, index: usize, level: usize) -> Moves {
        let column = self.columns[index];
        let at = |way: usize| {
            let (x, y) = Direction::ALL[way].offset();
            &self.columns[index.wrapping_add_signed(x as isize + y as isize * self.width as isize)]
        };
        let (own, stand) = (self.marks[column.first + level], column.stands[level]);
        let (mut sure, mut asks) = (own.level & !own.asks, u16::from(own.asks));
        for way in [1, 3, 5, 7] {
            let (left, right) = (way - 1, (way + 1) % 8);
            // Whether going one way and then the other is sure; `None` if it is sure to fail.
            let by = |first: usize, second: usize| {
                if own.asks >> first & 1 != 0 {
                    return Some(false);
                }
                let middle = (own.level >> first & 1 != 0).then(|| self.marks[at(first).first + level])?;
                ((middle.level | middle.asks) >> second & 1 != 0).then_some(middle.asks >> second & 1 == 0)
            };
            let (Some(by_left), Some(by_right)) = (by(left, right), by(right, left)) else { continue };
            if by_left
                && by_right
                && self.walker.is_within_step(stand, at(way).stands[level])
                && self.walker.is_within_step(at(left).stands[level], at(right).stands[level])
            {
                sure |= 1 << way;
            } else {
                asks |= 1 << way;
            }
        }
        if column.stands.len() > 1 {
            for (direction, up) in [(Direction::Up, true), (Direction::Down, false)] {
                let linked = self.walker.ladder(self.near, column.tile, stand, up).is_some();
                asks |= u16::from(linked) << direction as u8;
            }
        }
        Moves::new(sure, asks, own.breaches)
    }
}

#[inline]
fn bit(side: Side) -> u8 {
    1 << Direction::from(side) as u8
}
