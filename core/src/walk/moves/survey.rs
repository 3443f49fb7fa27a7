//! Works out the moves of some columns by asking the step rule about every border. No mover is consulted.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::ways::{LEVELS, Levels, Ways};
use super::{Area, Layer, Moves};
use crate::space::{Direction, Side, Tile};
use crate::walk::{ChunkTable, Stand, Traits, Walker};

const ENDS_A_LADDER: Traits = Traits::LINKED.union(Traits::COVERS_LADDER);

/// A column, and what is known of the side steps of its surfaces.
struct Column<'a, L> {
    tile: Tile,
    stands: &'a [Stand],
    /// The sides on which a door may have a say.
    doors: u8,
    /// The surfaces that the body fits on.
    fits: L,
    /// The next column's surface of the same level is at the same height.
    even: Ways<L>,
    /// A step leads to the same level.
    level: Ways<L>,
    unsure: Ways<L>,
    breaches: Ways<L>,
    /// All moves among it and the three columns to its north and east are sure.
    square: L,
}

struct Survey<'a, L> {
    walker: Walker<'a>,
    near: ChunkTable<'a>,
    width: usize,
    columns: Vec<Column<'a, L>>,
}

/// Brings the moves of an area within one chunk up to date.
pub(super) fn mend(walker: &Walker<'_>, area: Area, layers: &mut Vec<Arc<Layer>>) {
    let Some(near) = walker.near(area.min) else { return };
    let (surveyed, mut changes) = (area.grown(1, 1), Vec::with_capacity(32));
    let mut columns = Vec::with_capacity(surveyed.size());
    for y in surveyed.min.y..surveyed.max.y + 1 {
        columns.extend((surveyed.min.x..surveyed.max.x + 1).map(|x| walker.column(near, Tile::new(x, y))));
    }
    match columns.iter().map(|stands| stands.len()).max().unwrap_or(0) {
        0..=1 => Survey::<u8>::new(*walker, near, surveyed, &columns).compare(layers, &mut changes),
        2..=8 => Survey::<u64>::new(*walker, near, surveyed, &columns).compare(layers, &mut changes),
        _ => Survey::<u128>::new(*walker, near, surveyed, &columns).compare(layers, &mut changes),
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

impl<'a, L: Levels> Survey<'a, L> {
    fn new(walker: Walker<'a>, near: ChunkTable<'a>, area: Area, stands: &[&'a [Stand]]) -> Self {
        let mut columns = Vec::with_capacity(stands.len());
        let doors_of = |stands: &[Stand]| stands.iter().fold(0, |doors, stand| doors | stand.doors);
        let (width, none) = (i32::from(walker.body.width), Ways::default());
        for (y, row) in (area.min.y..).zip(stands.chunks(area.width())) {
            columns.extend(row.iter().zip(area.min.x..).map(|(&stands, x)| {
                let tile = Tile::new(x, y);
                let (doors, fits) = if width == 1 {
                    (doors_of(stands), L::lowest(stands.len()))
                } else {
                    let mut covered = Area::of_tile(tile).grown(0, width - 1).tiles();
                    let has_doors = covered.any(|tile| doors_of(walker.column(near, tile)) != 0);
                    let fits = |level: usize| walker.fits(near, tile, stands[level]).into();
                    (0xf * u8::from(has_doors), Ways::from_fn(stands.len(), fits).with(0))
                };
                Column {
                    tile,
                    stands,
                    doors,
                    fits,
                    even: none,
                    level: none,
                    unsure: none,
                    breaches: none,
                    square: L::default(),
                }
            }));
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
        for index in 0..survey.columns.len() - survey.width - 1 {
            survey.columns[index].square = survey.square(index);
        }
        survey
    }

    /// The levels on which a column and the three to its north and east have sure sides and diagonals.
    #[inline(always)]
    fn square(&self, index: usize) -> L {
        let [own, east, north, corner] =
            [0, 1, self.width, self.width + 1].map(|by| &self.columns[index + by]);
        // A sure move is one both ways.
        let round = |ways: fn(&Column<'a, L>) -> Ways<L>| {
            let (up, right) = (way(Side::North), way(Side::East));
            ways(own).with(up) & ways(own).with(right) & ways(east).with(up) & ways(north).with(right)
        };
        let mut square = round(Column::sure);
        for level in (square & !round(|column| column.even)).each() {
            let is_within_step = |a: &Column<'a, L>, b: &Column<'a, L>| {
                self.walker.is_within_step(a.stands[level], b.stands[level])
            };
            if !(is_within_step(own, corner) & is_within_step(east, north)) {
                square = square ^ L::only(level);
            }
        }
        square
    }

    /// Lists the surfaces within its rim whose moves are not those of their layer.
    fn compare(&self, layers: &mut Vec<Arc<Layer>>, changes: &mut Vec<(usize, Tile, Moves)>) {
        let climbs = self.walker.body.uses_ladders();
        for row in 1..self.columns.len() / self.width - 1 {
            for index in row * self.width + 1..(row + 1) * self.width - 1 {
                let Column { tile, stands, .. } = self.columns[index];
                let ([sure, unsure, breaches], count) = (self.moves(index), stands.len().min(L::COUNT));
                // What a layer holds where there is no surface is never read, so a new one starts as open ground.
                while layers.len() < count {
                    layers.push(Arc::new(Layer::filled(Moves::OPEN)));
                }
                let climbs = climbs && stands.iter().any(|stand| stand.is(ENDS_A_LADDER));
                for (level, layer) in layers[..count].iter().enumerate() {
                    let unsure =
                        u16::from(unsure.at(level)) | if climbs { ladders(stands, level) } else { 0 };
                    let moves = Moves::new(sure.at(level), unsure, breaches.at(level));
                    if layer.get(tile) != moves {
                        changes.push((level, tile, moves));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn border(&mut self, ends: [usize; 2], side: Side) {
        let (walker, near, there, back) = (&self.walker, self.near, way(side), way(side.opposite()));
        let Ok([a, b]) = self.columns.get_disjoint_mut(ends) else { return };
        let (all_a, all_b) = (L::lowest(a.stands.len()), L::lowest(b.stands.len()));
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
        let pairs = Ways::<L>::from_fn(a.stands.len().min(b.stands.len()), |level| {
            let (from, to) = (a.stands[level], b.stands[level]);
            let (is_even, is_walled) = (from.height == to.height, from.walls & side.bit() != 0);
            let is_alike = is_walled == (to.walls & side.opposite().bit() != 0);
            let is_plain = (is_even | are_alone) & is_alike & walker.joins(from, to);
            u8::from(is_even) | u8::from(is_walled) << 1 | u8::from(is_plain) << 2
        });
        let (even, walled, plain) = (pairs.with(0), pairs.with(1), pairs.with(2) & a.fits & b.fits);
        for (column, way) in [(&mut *a, there), (&mut *b, back)] {
            column.even.add(way, even);
            column.level.add(way, plain & !walled);
            column.breaches.add(way, plain & walled);
        }
        if plain == all_a | all_b && a.stands.len().max(b.stands.len()) <= LEVELS {
            return;
        }

        for level in (all_a & !plain).each().chain(LEVELS..a.stands.len()) {
            step(walker, near, (a, level), side, b);
        }
        for level in (all_b & !plain).each().chain(LEVELS..b.stands.len()) {
            step(walker, near, (b, level), side.opposite(), a);
        }
        let one_way = a.level.with(there) ^ b.level.with(back);
        let unsure = all_a & all_b & (one_way | a.unsure.with(there) | b.unsure.with(back));
        a.unsure.add(there, unsure);
        b.unsure.add(back, unsure);
    }

    /// The sure moves, the unsure ones and the breaches of a column that is not on the survey's rim.
    #[inline(always)]
    fn moves(&self, index: usize) -> [Ways<L>; 3] {
        let own = &self.columns[index];
        let mut moves = [own.sure(), own.unsure];
        self.add_diagonal(index, Direction::NorthEast, &mut moves);
        self.add_diagonal(index, Direction::SouthEast, &mut moves);
        self.add_diagonal(index, Direction::SouthWest, &mut moves);
        self.add_diagonal(index, Direction::NorthWest, &mut moves);
        [moves[0], moves[1], own.breaches]
    }

    #[inline(always)]
    fn add_diagonal(&self, index: usize, diagonal: Direction, [sure, unsure]: &mut [Ways<L>; 2]) {
        let column = |(x, y): (i32, i32)| {
            &self.columns[index.wrapping_add_signed(y as isize * self.width as isize + x as isize)]
        };
        let (own, way, (x, y)) = (&self.columns[index], diagonal as usize, diagonal.offset());
        let by =
            |first: usize, second: usize| own.may_turn(first, column(Direction::ALL[first].offset()), second);
        let square = column((x.min(0), y.min(0))).square;
        sure.add(way, square);
        unsure.add(way, by(way - 1, (way + 1) % 8) & by((way + 1) % 8, way - 1) & !square);
    }
}

impl<L: Levels> Column<'_, L> {
    #[inline(always)]
    fn sure(&self) -> Ways<L> {
        self.level.without(self.unsure)
    }

    /// The levels on which a step in the way `first`, to the column `next`, and one from there in the way `second` are
    /// not sure to fail.
    #[inline(always)]
    fn may_turn(&self, first: usize, next: &Self, second: usize) -> L {
        self.sure().with(first) & next.level.or(next.unsure).with(second) | self.unsure.with(first)
    }
}

/// Marks both ends of the step from one surface into the next column.
#[inline(never)]
fn step<'a, L: Levels>(
    walker: &Walker<'a>,
    near: ChunkTable<'a>,
    (from, level): (&mut Column<'a, L>, usize),
    side: Side,
    to: &mut Column<'a, L>,
) {
    let (stand, there, back) = (from.stands[level], way(side), way(side.opposite()));
    let level_of = |end: Stand| to.stands.iter().take_while(|stand| stand.height < end.height).count();
    let fits = |column: &Column<'a, L>, level: usize| match level {
        ..LEVELS => column.fits & L::only(level) != L::default(),
        _ => walker.fits(near, column.tile, column.stands[level]),
    };
    let stepped = fits(from, level).then(|| walker.cross_into::<false>(to.stands, from.tile, stand, side));
    let stepped = stepped.flatten().filter(|&end| fits(to, end));
    if stepped == Some(level) {
        return from.level.add(there, L::only(level));
    }
    if let Some(end) = stepped.or_else(|| walker.drop(near, from.tile, stand, side).map(level_of)) {
        from.unsure.add(there, L::only(level));
        to.unsure.add(back, L::only(end));
    }
    if stepped.is_none()
        && walker.cross_into::<true>(to.stands, from.tile, stand, side).is_some()
        && let Some(end) = walker.forced_step(near, from.tile, stand, side).map(level_of)
    {
        from.breaches.add(there, L::only(level));
        to.breaches.add(back, L::only(end));
    }
}

#[inline(always)]
fn way(side: Side) -> usize {
    Direction::from(side) as usize
}
