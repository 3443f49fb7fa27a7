//! Works out the moves of some columns by asking the step rule about every border. No mover is consulted.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::ways::{LEVELS, Levels, Ways, each, lowest, only};
use super::{Area, Layer, Moves};
use crate::space::{Direction, Side, Tile};
use crate::walk::{ChunkTable, Stand, Traits, Walker};

const ENDS_A_LADDER: Traits = Traits::LINKED.union(Traits::COVERS_LADDER);

/// A column, and what is known of the side steps of its surfaces.
struct Column<'a> {
    tile: Tile,
    stands: &'a [Stand],
    /// The sides on which a door may have a say.
    doors: u8,
    /// Those of all its surfaces together.
    traits: Traits,
    /// The surfaces that the body fits on.
    fits: Levels,
    /// The next column's surface of the same level is at the same height.
    even: Ways,
    /// A step leads to the same level.
    level: Ways,
    unsure: Ways,
    breaches: Ways,
}

struct Survey<'a> {
    walker: Walker<'a>,
    near: ChunkTable<'a>,
    width: usize,
    columns: Vec<Column<'a>>,
}

/// Brings the moves of an area within one chunk up to date.
pub(super) fn mend(walker: &Walker<'_>, area: Area, layers: &mut Vec<Arc<Layer>>) {
    let Some(near) = walker.near(area.min) else { return };
    let survey = Survey::new(*walker, near, area.grown(1, 1));
    let mut changes = Vec::with_capacity(32);
    for row in 1..survey.columns.len() / survey.width - 1 {
        for index in row * survey.width + 1..(row + 1) * survey.width - 1 {
            let column = &survey.columns[index];
            // What a layer holds where there is no surface is never read, so a new one starts as open ground.
            while layers.len() < column.stands.len().min(LEVELS) {
                layers.push(Arc::new(Layer::filled(Moves::OPEN)));
            }
            let climbs = column.traits.intersects(ENDS_A_LADDER) && walker.body.uses_ladders();
            let [sure, unsure, breaches] = survey.moves(index).map(Ways::by_level);
            for (level, layer) in layers.iter().enumerate().take(column.stands.len().min(LEVELS)) {
                let unsure =
                    u16::from(unsure[level]) | if climbs { ladders(column.stands, level) } else { 0 };
                let moves = Moves::new(sure[level], unsure, breaches[level]);
                if layer.get(column.tile) != moves {
                    changes.push((level, column.tile, moves));
                }
            }
        }
    }
    let mut changed = changes.iter().fold(0_u32, |levels, change| levels | 1 << change.0);
    while let Some(level) = changed.checked_ilog2().map(|level| level as usize) {
        let layer = Arc::make_mut(&mut layers[level]);
        changes
            .iter()
            .filter(|change| change.0 == level)
            .for_each(|&(_, tile, moves)| layer.set(tile, moves));
        changed ^= 1 << level;
    }
}

/// The ways up and down in which a surface may have a ladder.
fn ladders(stands: &[Stand], level: usize) -> u16 {
    let ends_one = |level: usize| u16::from(stands.get(level).is_some_and(|upper| upper.is(ENDS_A_LADDER)));
    ends_one(level + 1) << Direction::Up as u8 | ends_one(level) << Direction::Down as u8
}

impl<'a> Survey<'a> {
    fn new(walker: Walker<'a>, near: ChunkTable<'a>, area: Area) -> Self {
        let mut columns = Vec::with_capacity(area.size());
        let doors_of = |stands: &[Stand]| stands.iter().fold(0, |doors, stand| doors | stand.doors);
        let (width, none) = (i32::from(walker.body.width), Ways::default());
        for y in area.min.y..area.max.y + 1 {
            for tile in (area.min.x..area.max.x + 1).map(|x| Tile::new(x, y)) {
                let stands = walker.column(near, tile);
                let (doors, fits) = if width == 1 {
                    (doors_of(stands), lowest(stands.len()))
                } else {
                    let mut covered = Area::of_tile(tile).grown(0, width - 1).tiles();
                    let has_doors = covered.any(|tile| doors_of(walker.column(near, tile)) != 0);
                    let fits = stands.iter().map(|&stand| walker.fits(near, tile, stand).into());
                    (0xf * u8::from(has_doors), Ways::collect(fits).with(0))
                };
                let traits = stands.iter().map(|stand| stand.traits).collect();
                columns.push(Column {
                    tile,
                    stands,
                    doors,
                    traits,
                    fits,
                    even: none,
                    level: none,
                    unsure: none,
                    breaches: none,
                });
            }
        }
        let mut survey = Self { walker, near, width: area.width(), columns };
        for index in 0..survey.columns.len() {
            let tile = survey.columns[index].tile;
            if tile.x < area.max.x {
                survey.border([index, index + 1], Side::East);
            }
            if tile.y < area.max.y {
                survey.border([index, index + survey.width], Side::North);
            }
        }
        survey
    }

    #[inline(always)]
    fn border(&mut self, ends: [usize; 2], side: Side) {
        let (walker, near, there, back) = (&self.walker, self.near, way(side), way(side.opposite()));
        let Ok([a, b]) = self.columns.get_disjoint_mut(ends) else { return };
        let (all_a, all_b) = (lowest(a.stands.len()), lowest(b.stands.len()));
        if a.doors & side.bit() != 0 || b.doors & side.opposite().bit() != 0 {
            for (column, way, all) in [(a, there, all_a), (b, back, all_b)] {
                column.unsure.add(way, all);
                column.breaches.add(way, all);
            }
            return;
        }

        // A step is plain if its two surfaces are each other's nearest, and it is the same both ways. That is so on
        // open ground and along a floor.
        let are_alone = a.stands.len() + b.stands.len() == 2;
        let pairs = Ways::collect(a.stands.iter().zip(b.stands).map(|(&from, &to)| {
            let (is_even, is_walled) = (from.height == to.height, from.walls & side.bit() != 0);
            let is_alike = is_walled == (to.walls & side.opposite().bit() != 0);
            let is_plain = (is_even | are_alone) & is_alike & walker.joins(from, to);
            u8::from(is_even) | u8::from(is_walled) << 1 | u8::from(is_plain) << 2
        }));
        let (even, walled, plain) = (pairs.with(0), pairs.with(1), pairs.with(2) & a.fits & b.fits);
        for (column, way) in [(&mut *a, there), (&mut *b, back)] {
            column.even.add(way, even);
            column.level.add(way, plain & !walled);
            column.breaches.add(way, plain & walled);
        }
        if plain == all_a | all_b && a.stands.len().max(b.stands.len()) <= LEVELS {
            return;
        }

        for level in each(all_a & !plain).chain(LEVELS..a.stands.len()) {
            step(walker, near, (a, level), side, b);
        }
        for level in each(all_b & !plain).chain(LEVELS..b.stands.len()) {
            step(walker, near, (b, level), side.opposite(), a);
        }
        let one_way = a.level.with(there) ^ b.level.with(back);
        let unsure = all_a & all_b & (one_way | a.unsure.with(there) | b.unsure.with(back));
        a.unsure.add(there, unsure);
        b.unsure.add(back, unsure);
    }

    /// The sure moves, the unsure ones and the breaches of a column that is not on the survey's rim.
    #[inline(always)]
    fn moves(&self, index: usize) -> [Ways; 3] {
        let own = &self.columns[index];
        let mut moves = [own.sure(), own.unsure];
        self.add_diagonal(index, Direction::NorthEast, &mut moves);
        self.add_diagonal(index, Direction::SouthEast, &mut moves);
        self.add_diagonal(index, Direction::SouthWest, &mut moves);
        self.add_diagonal(index, Direction::NorthWest, &mut moves);
        [moves[0], moves[1], own.breaches]
    }

    #[inline(always)]
    fn add_diagonal(&self, index: usize, diagonal: Direction, [sure, unsure]: &mut [Ways; 2]) {
        let column = |way: usize| {
            let (x, y) = Direction::ALL[way].offset();
            &self.columns[index.wrapping_add_signed(y as isize * self.width as isize + x as isize)]
        };
        let (own, way) = (&self.columns[index], diagonal as usize);
        let (left, right) = (way - 1, (way + 1) % 8);
        let (one, other) = (own.turn(left, column(left), right), own.turn(right, column(right), left));
        let mut square = one.sure & other.sure;
        for level in
            each(square & !(own.even.with(left) & own.even.with(right) & column(left).even.with(right)))
        {
            let is_within_step =
                |a: &Column<'_>, b: &Column<'_>| self.walker.is_within_step(a.stands[level], b.stands[level]);
            if !(is_within_step(own, column(way)) & is_within_step(column(left), column(right))) {
                square ^= only(level);
            }
        }
        sure.add(way, square);
        unsure.add(way, one.possible & other.possible & !square);
    }
}

/// The levels on which two side steps at right angles are sure, and on which they are not sure to fail.
struct Turn {
    sure: Levels,
    possible: Levels,
}

impl Column<'_> {
    #[inline(always)]
    fn sure(&self) -> Ways {
        self.level.without(self.unsure)
    }

    /// A step in the way `first`, to the column `next`, and from there in the way `second`.
    #[inline(always)]
    fn turn(&self, first: usize, next: &Self, second: usize) -> Turn {
        let gets_there = self.sure().with(first);
        Turn {
            sure: gets_there & next.sure().with(second),
            possible: gets_there & next.level.or(next.unsure).with(second) | self.unsure.with(first),
        }
    }
}

/// Marks both ends of the step from one surface into the next column.
#[inline(never)]
fn step<'a>(
    walker: &Walker<'a>,
    near: ChunkTable<'a>,
    (from, level): (&mut Column<'a>, usize),
    side: Side,
    to: &mut Column<'a>,
) {
    let (stand, there, back) = (from.stands[level], way(side), way(side.opposite()));
    let level_of = |end: Stand| to.stands.iter().take_while(|stand| stand.height < end.height).count();
    let fits = |column: &Column<'a>, level: usize| match level {
        ..LEVELS => column.fits & only(level) != 0,
        _ => walker.fits(near, column.tile, column.stands[level]),
    };
    let stepped = fits(from, level).then(|| walker.cross_into::<false>(to.stands, from.tile, stand, side));
    let stepped = stepped.flatten().filter(|&end| fits(to, end));
    if stepped == Some(level) {
        return from.level.add(there, only(level));
    }
    if let Some(end) = stepped.or_else(|| walker.drop(near, from.tile, stand, side).map(level_of)) {
        from.unsure.add(there, only(level));
        to.unsure.add(back, only(end));
    }
    if stepped.is_none()
        && walker.cross_into::<true>(to.stands, from.tile, stand, side).is_some()
        && let Some(end) = walker.forced_step(near, from.tile, stand, side).map(level_of)
    {
        from.breaches.add(there, only(level));
        to.breaches.add(back, only(end));
    }
}

#[inline(always)]
fn way(side: Side) -> usize {
    Direction::from(side) as usize
}
