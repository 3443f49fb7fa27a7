//! Finds a fill to attack, by searching as if fills could be taken away.
//!
//! It works outwards from whichever end is shut in, and offers the place where it comes out. The mover takes
//! that one piece down and plans again, so the tunnel need not be the cheapest: only a real one.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hashbrown::HashSet;

use super::cost::SIDE_COST;
use super::fallback::{Known, Offer};
use super::goal::{Target, estimate};
use super::region::{PageKey, Region, spots};
use super::rules::{Rules, SurfaceKey};
use super::touch::Arm;
use crate::overlay::{Flags, Part, Slot, Span};
use crate::space::{HEIGHT_UNITS, Side};
use crate::walk::moves::{Area, Rows};
use crate::walk::{Scanner, Stand};
use crate::{Place, Tile};

/// The most places that one dig looks at.
const MAX_PLACES: usize = 1 << 15;
/// The most tops that it tries each way along a ladder from one place.
const MAX_STOPS: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Dig {
    start: Place,
    goal: Target,
    /// Whether it works from the start. Settled at its first step.
    from_start: Option<bool>,
    /// The next column of the goal to begin from.
    column: usize,
    /// In a large region it begins from every place by a fill, and never walks the land between. These are the
    /// pages that it has still to look through.
    pages: Option<Vec<PageKey>>,
    /// By estimate, and then the latest first.
    waiting: BinaryHeap<(Reverse<u64>, usize)>,
    footings: Vec<Footing>,
    done: HashSet<Place>,
}

/// Where the body could stand once some fills are gone.
#[derive(Clone, Copy, Debug)]
struct Footing {
    place: Place,
    cost: u64,
    /// The place nearest the start from which this tunnel is dug, and the piece to strike there.
    mouth: Option<(Place, Slot)>,
}

impl Dig {
    pub(super) fn new(start: Place, goal: Target) -> Self {
        let (waiting, footings, done) = Default::default();
        Self { start, goal, from_start: None, column: 0, pages: None, waiting, footings, done }
    }

    pub(super) fn next(&mut self, rules: &Rules<'_>, known: &Known<'_>) -> Offer {
        let from_start = *self.from_start.get_or_insert(known.inside.is_some());
        let goal = self.goal;
        if from_start && self.footings.is_empty() {
            self.wait(Footing { place: self.start, cost: 0, mouth: None });
            self.pages =
                known.inside.filter(|inside| inside.is_large()).map(|inside| built_up(rules, inside));
        }
        if let Some((page, inside)) = self.pages.as_mut().and_then(Vec::pop).zip(known.inside) {
            self.begin_by_fills(rules, inside, page);
            return Offer::AfterPage;
        } else if !from_start && let Some(spots) = goal.spots(rules, self.column) {
            spots.for_each(|spot| self.wait(Footing { place: rules.place(spot), cost: 0, mouth: None }));
            // A piece may be packed in so tightly that there is nowhere to stand by it.
            if let Some(tile) = goal.area.tile(self.column) {
                let tops = Site::new(rules).tops(tile, goal.centre.height);
                let places = tops.into_iter().map(|height| Place::new(tile.x, tile.y, height));
                for place in places.filter(|&place| goal.is_inside(rules, place)) {
                    self.wait(Footing { place, cost: SIDE_COST, mouth: None });
                }
            }
            self.column += 1;
            return Offer::Later;
        }
        let Some((_, index)) = self.waiting.pop().filter(|_| self.done.len() < MAX_PLACES) else {
            return Offer::Nothing;
        };
        let footing = self.footings[index];
        if !self.done.insert(footing.place) {
            return Offer::Later;
        }
        let real = rules.walker.locate(footing.place).filter(|&(near, stand)| {
            stand.height == footing.place.height && rules.admits(near, footing.place.tile(), stand)
        });
        let spot = real.and_then(|_| rules.spot(footing.place));
        let may_be_reached = spot.is_some_and(|spot| !known.rules_out(spot));
        self.expand(rules, known, footing, from_start && may_be_reached);
        if let Some((near, stand)) = real {
            let ends = [true, false].map(|up| rules.walker.ladder(near, footing.place.tile(), stand, up));
            for (to, _) in ends.into_iter().flatten() {
                let place = Place { height: to.height, ..footing.place };
                self.wait(Footing { place, cost: footing.cost + SIDE_COST, ..footing });
            }
        }
        let is_through = if from_start {
            spot.is_some_and(|spot| goal.holds(rules, spot)) || goal.is_inside(rules, footing.place)
        } else {
            may_be_reached
        };
        match footing.mouth.filter(|&(place, _)| is_through && (from_start || place == footing.place)) {
            Some((place, piece)) => {
                Offer::Goal(Target::place(rules, place), Some(rules.world.records.get(piece).id))
            }
            None if is_through && (from_start || footing.place == self.start) => Offer::Nothing,
            None => Offer::Later,
        }
    }

    fn begin_by_fills(&mut self, rules: &Rules<'_>, inside: &Region, page: PageKey) {
        let (grid, width, own) =
            (&rules.world.grid, i32::from(rules.walker.body.width), Area::of_chunk(page.0));
        let (round, mut by_fills) = (own.grown(1, width), Rows::default());
        for (pos, chunk) in
            round.chunks().filter_map(|pos| Some((pos, grid.chunk(pos).filter(|it| it.has_cells())?)))
        {
            let tiles = Area::of_chunk(pos).overlap(round).into_iter().flat_map(Area::tiles);
            for fill in tiles.filter(|tile| chunk.cells(tile.column()).iter().any(|span| span.is_solid())) {
                for tile in Area::of_tile(fill).grown(width, 1).overlap(own).into_iter().flat_map(Area::tiles)
                {
                    by_fills[tile.y as usize % 32] |= 1 << (tile.x & 31);
                }
            }
        }
        let rows = inside.pages.get(&page).copied().unwrap_or_default();
        for SurfaceKey { tile, level } in spots(page, core::array::from_fn(|y| rows[y] & by_fills[y])) {
            if let Some(stand) = rules.walker.stands(tile).get(level) {
                let cost = estimate(Area::of_tile(self.start.tile()), tile);
                self.wait(Footing { place: Place::new(tile.x, tile.y, stand.height), cost, mouth: None });
            }
        }
    }

    fn wait(&mut self, footing: Footing) {
        let other_end =
            if self.from_start == Some(true) { self.goal.area } else { Area::of_tile(self.start.tile()) };
        // Weighted, so that it heads for the other end and does not comb a whole castle for its weakest block.
        let rank = footing.cost + 2 * estimate(other_end, footing.place.tile());
        self.waiting.push((Reverse(rank), self.footings.len()));
        self.footings.push(footing);
    }

    /// Follows every side step and ladder from a footing. At a place that the start reaches, a tunnel begins anew.
    fn expand(&mut self, rules: &Rules<'_>, known: &Known<'_>, from: Footing, anew: bool) {
        let (mut site, here, from_start) = (Site::new(rules), from.place, self.from_start == Some(true));
        for side in Side::ALL.map(Some).into_iter().chain([None]) {
            let tile = side.map_or(here.tile(), |side| here.tile().beside(side));
            for height in if side.is_some() { site.tops(tile, here.height) } else { site.stops(here) } {
                let place = Place::new(tile.x, tile.y, height);
                let is_reached = |spot| rules.place(spot) == place && !known.rules_out(spot);
                if self.done.contains(&place)
                    || (self.pages.is_some() && rules.spot(place).is_some_and(is_reached))
                {
                    continue;
                }
                // The mover goes from `near` to `far`, whichever end the dig works from.
                let (near, far) = if from_start { (here, place) } else { (place, here) };
                let crossing = match side {
                    Some(side) => site.cross(here, side, place),
                    None => site.climb(near, far),
                };
                let Some(Crossing { behind, ahead, toll }) = crossing else { continue };
                let mut mouth = from.mouth.filter(|_| from_start && !anew);
                if mouth.is_none() && behind.len() + ahead.len() > 0 {
                    let (first, then) = if from_start { (ahead, behind) } else { (behind, ahead) };
                    let piece = Arm::new(&rules.walker, near).aim(first.iter().chain(then).copied());
                    if piece.is_none() && (from_start || rules.walker.stand(near) == Ok(near)) {
                        continue;
                    }
                    mouth = piece.map(|piece| (near, piece));
                }
                self.wait(Footing { place, cost: from.cost + SIDE_COST + toll, mouth });
            }
        }
    }
}

/// The pages of a region that have pieces in or round them.
fn built_up(rules: &Rules<'_>, region: &Region) -> Vec<PageKey> {
    let has_cells = |chunk| rules.world.grid.chunk(chunk).is_some_and(|chunk| chunk.has_cells());
    let pages = region.pages.keys().copied();
    pages.filter(|&(chunk, _)| Area::of_chunk(chunk).grown(1, 1).chunks().any(has_cells)).collect()
}

/// A step through fills: those that must go from the place left and from the place entered, lowest first.
struct Crossing<'a> {
    behind: &'a [Slot],
    ahead: &'a [Slot],
    toll: u64,
}

/// Asks the walking rules about columns with some of their fills left out.
struct Site<'a> {
    rules: &'a Rules<'a>,
    scanner: Scanner,
    kept: Vec<Span>,
    pieces: Vec<Slot>,
}

impl<'a> Site<'a> {
    fn new(rules: &'a Rules<'a>) -> Self {
        Self { rules, scanner: Scanner::default(), kept: Vec::new(), pieces: Vec::new() }
    }

    /// The tops in a column that could be a step away from a height.
    fn tops(&self, tile: Tile, height: i32) -> Vec<i32> {
        let (grid, body) = (&self.rules.world.grid, self.rules.walker.body);
        let ground = grid.terrain(tile).iter().filter(|run| run.is_solid()).map(|run| run.top());
        let built =
            grid.cells(tile).iter().filter(|span| span.is_solid() || span.is_ladder()).map(|span| span.top());
        let reach = body.highest_step();
        ground.chain(built).filter(|top| (top - height).abs() <= reach).collect()
    }

    /// The tops over and under a place in a column with a ladder, as far as the next landing each way.
    fn stops(&self, at: Place) -> Vec<i32> {
        let (grid, tile) = (&self.rules.world.grid, at.tile());
        if !self.rules.walker.body.uses_ladders() || !grid.cells(tile).iter().any(|span| span.is_ladder()) {
            return Vec::new();
        }
        let ground = grid.terrain(tile).iter().filter(|run| run.is_solid()).map(|run| (run.top(), true));
        let built = grid.cells(tile).iter().filter(|span| span.is_solid() || span.part() == Part::LadderTop);
        let mut tops: Vec<_> = ground.chain(built.map(|span| (span.top(), span.is_ladder()))).collect();
        tops.sort_by_key(|&(top, _)| top.abs_diff(at.height));
        let mut stops = Vec::new();
        for way in [-1, 1] {
            for &(top, is_last) in
                tops.iter().filter(|(top, _)| (top - at.height).signum() == way).take(MAX_STOPS)
            {
                stops.push(top);
                if is_last {
                    break;
                }
            }
        }
        stops
    }

    /// Up a ladder, or down it, perhaps after a fall through the floor over it.
    fn climb(&mut self, from: Place, to: Place) -> Option<Crossing<'_>> {
        let (walker, tile) = (&self.rules.walker, from.tile());
        let (low, high) = (from.height.min(to.height), from.height.max(to.height));
        let last_voxel = (high - 1).div_euclid(HEIGHT_UNITS);
        let is_rung = |span: &Span| span.is_ladder() && span.top() >= low && span.first() < last_voxel;
        self.pieces.clear();
        self.clear(tile, low, high + walker.body.height)?;
        let top = walker.ladder_without(tile, &self.pieces, low, high)?;
        let leads_there =
            if to.height == high { top == high } else { walker.grid.cells(tile).iter().any(is_rung) };
        leads_there.then(|| self.crossing(0, self.pieces.len()))?
    }

    /// The step for which `pieces` must go: fills up to `fills`, of which `paid` are behind, and then walls.
    fn crossing(&self, paid: usize, fills: usize) -> Option<Crossing<'_>> {
        let records = || self.pieces.iter().map(|&slot| self.rules.world.records.get(slot));
        let toll =
            records().skip(paid).map(|record| SIDE_COST * u64::from(record.hp.min(1500) + 100) / 100).sum();
        let (behind, ahead) = self.pieces[..fills].split_at(paid);
        records().all(|record| !record.is(Flags::PROTECTED)).then_some(Crossing { behind, ahead, toll })
    }

    fn cross(&mut self, from: Place, side: Side, to: Place) -> Option<Crossing<'_>> {
        let body = self.rules.walker.body;
        let lintel = from.height.max(to.height) + body.height - body.built_step;
        self.pieces.clear();
        let start = self.clear_for_body(from, lintel)?;
        let paid = self.pieces.len();
        let end = self.clear_for_body(to, lintel).filter(|&end| self.rules.walker.joins(start, end))?;
        let fills = self.pieces.len();
        self.rules.walker.on_border(from.tile(), start, side, end, &mut self.pieces);
        self.crossing(paid, fills)
    }

    /// Clears every column of the body, and gives the surface of its corner.
    fn clear_for_body(&mut self, corner: Place, lintel: i32) -> Option<Stand> {
        let own = self.clear(corner.tile(), corner.height, lintel)?;
        let (mut row_start, mut last) = (own, own);
        let body = Area::of_body(corner.tile(), self.rules.walker.body.width);
        for tile in body.tiles().skip(1) {
            let beside = if tile.x == corner.x { row_start } else { last };
            // The highest top that will do leaves the fewest fills to remove.
            let mut tops = self.tops(tile, beside.height);
            tops.sort_by_key(|&top| Reverse(top));
            last = tops.into_iter().find_map(|top| {
                let known = self.pieces.len();
                let stand =
                    self.clear(tile, top, top).filter(|&stand| self.rules.walker.joins(beside, stand));
                if stand.is_none() {
                    self.pieces.truncate(known);
                }
                stand
            })?;
            if tile.x == corner.x {
                row_start = last;
            }
        }
        Some(own)
    }

    /// Notes the fills over a top, up to the body's head or a lintel, and gives the surface that it is without them.
    fn clear(&mut self, tile: Tile, feet: i32, lintel: i32) -> Option<Stand> {
        let (grid, body) = (&self.rules.world.grid, self.rules.walker.body);
        let (cells, head) = (grid.cells(tile), lintel.max(feet + body.height));
        for span in cells.iter().filter(|span| span.is_solid() && span.top() > feet) {
            if span.first() * HEIGHT_UNITS < head && !self.pieces.contains(&span.slot()) {
                self.pieces.push(span.slot());
            }
        }
        self.kept.clear();
        self.kept.extend(cells.iter().filter(|span| !self.pieces.contains(&span.slot())));
        self.scanner
            .column(body, grid.column(tile), &self.kept)
            .iter()
            .find(|stand| stand.height == feet)
            .copied()
    }
}
