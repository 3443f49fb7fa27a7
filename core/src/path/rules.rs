//! The step rule as a search sees it: the moves that are not stored, with their costs.

use alloc::vec::Vec;

use super::cost::{DIAGONAL_COST, SIDE_COST, climb_cost};
use super::costs::{Factor, Prices};
use super::{PathOptions, Price};
use crate::overlay::{Flags, Slot};
use crate::walk::moves::Moves;
use crate::walk::{ChunkTable, Stand};
use crate::{Direction, Error, Place, Refusal, Tile, Walker, World};

/// Sides and ladders. A diagonal joins nothing that its two side steps do not.
pub(super) const JOINING_WAYS: u16 = 0b11_0101_0101;

/// A surface by its column, and its number in that column from below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SurfaceKey {
    pub tile: Tile,
    pub level: usize,
}

/// A move that had to be asked, to or from `other`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub other: SurfaceKey,
    pub cost: u64,
    pub breaches: bool,
}

/// Room for the edges of one surface, kept between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct Edges {
    pub list: Vec<Edge>,
    pieces: Vec<Slot>,
}

/// Which way a search runs: from the start along the steps, or from the goal against them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Forward,
    Backward,
}

#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub world: &'a World,
    pub walker: Walker<'a>,
    pub price: Option<Price>,
    pub ground: Option<&'a Prices>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(world: &'a World, options: &'a PathOptions) -> Result<Self, Error> {
        let walker = world.walker(options.body, &options.mover)?;
        Ok(Self { world, walker, price: options.break_price, ground: options.costs.prices() })
    }

    /// With no prices, and breaking nothing.
    pub(super) fn plain(world: &'a World, walker: Walker<'a>) -> Self {
        Self { world, walker, price: None, ground: None }
    }

    /// No surface has a lower price.
    pub(super) fn least_price(&self) -> Factor {
        self.ground.map_or(Factor::PLAIN, Prices::least)
    }

    /// For a world and options that [`new`](Self::new) has accepted before.
    pub(super) fn checked(world: &'a World, options: &'a PathOptions) -> Self {
        Self::new(world, options).expect("a snapshot keeps its bodies")
    }

    #[inline]
    pub(super) fn breaks(&self) -> bool {
        self.price.is_some()
    }

    /// The surface that a rough place means, whether or not the body fits on it.
    pub(super) fn spot(&self, at: Place) -> Option<SurfaceKey> {
        let (near, stand) = self.walker.locate(at)?;
        Some(SurfaceKey { tile: at.tile(), level: level_of(self.walker.column(near, at.tile()), stand) })
    }

    /// Where a search starts, exactly. Refused as `unloaded` or `no_surface`.
    pub(super) fn start(&self, from: Place) -> Result<(Place, SurfaceKey), Error> {
        let place = self.walker.stand(from.checked()?)?;
        Ok((place, self.spot(place).ok_or(Refusal::NoSurface)?))
    }

    pub(super) fn place(&self, spot: SurfaceKey) -> Place {
        Place::new(spot.tile.x, spot.tile.y, self.walker.stands(spot.tile)[spot.level].height)
    }

    /// Whether a path may end on a surface: the body fits there, or will once it has broken in.
    #[inline]
    pub(super) fn admits(&self, near: ChunkTable<'a>, tile: Tile, stand: Stand) -> bool {
        self.walker.fits(near, tile, stand) || (self.breaks() && self.walker.could_fit(near, tile, stand))
    }

    /// Lists the edges out of a surface, or into it, in the ways among `ways` that its moves have marked.
    ///
    /// It may leave out an edge with a surface that is `settled`, for an edge of at least that length.
    pub(super) fn edges(
        &self,
        (spot, moves): (SurfaceKey, Moves),
        ways: u16,
        heading: Heading,
        settled: impl Fn(SurfaceKey, u64) -> bool,
        edges: &mut Edges,
    ) {
        const LADDER: u16 = 0b11 << Direction::Up as u8;
        edges.list.clear();
        let Some(near) = self.walker.near(spot.tile) else { return };
        let here = self.walker.column(near, spot.tile)[spot.level];
        let unsure = moves.unsure() & ways;
        let breaches = if self.breaks() { (u16::from(moves.breaches()) | unsure & LADDER) & ways } else { 0 };
        let body = self.walker.body;
        let reach = body.highest_step().max(body.drop) as u32;
        for way in bits(unsure | breaches) {
            let (ask, breach) = (unsure >> way & 1 != 0, breaches >> way & 1 != 0);
            let (x, y) = Direction::ALL[way].offset();
            let tile = spot.tile.offset(x, y);
            let column = self.walker.column(near, tile);
            let length = if way < 8 { step_cost(way) } else { 0 };
            if heading == Heading::Forward {
                // Along a floor, a breach stays on it.
                let is_on_the_floor = |&to: &Stand| to.height == here.height && self.walker.joins(here, to);
                if !ask
                    && way < 8
                    && column.get(spot.level).is_some_and(is_on_the_floor)
                    && settled(SurfaceKey { tile, ..spot }, length)
                {
                    continue;
                }
                self.leave(
                    near,
                    (spot.tile, here),
                    way,
                    (ask, breach),
                    &mut edges.pieces,
                    |to, cost, breaches| {
                        edges.list.push(Edge {
                            other: SurfaceKey { tile, level: level_of(column, to) },
                            cost,
                            breaches,
                        });
                    },
                );
                continue;
            }
            // The step back may land elsewhere or be refused, so each surface there is asked for its own step.
            let back = if way < 8 { way ^ 4 } else { way ^ 1 };
            for (level, &from) in column.iter().enumerate() {
                let is_near = if way < 8 {
                    from.height.abs_diff(here.height) <= reach
                } else {
                    level.abs_diff(spot.level) == 1
                };
                if !is_near || settled(SurfaceKey { tile, level }, length) {
                    continue;
                }
                self.leave(
                    near,
                    (tile, from),
                    back,
                    (ask, breach),
                    &mut edges.pieces,
                    |to, cost, breaches| {
                        if to.height == here.height {
                            edges.list.push(Edge { other: SurfaceKey { tile, level }, cost, breaches });
                        }
                    },
                );
            }
        }
    }

    /// Tells `lead` where the plain step and the breach from a surface lead in one way, and at what cost.
    #[inline]
    fn leave(
        &self,
        near: ChunkTable<'a>,
        (tile, from): (Tile, Stand),
        way: usize,
        (ask, breach): (bool, bool),
        pieces: &mut Vec<Slot>,
        mut lead: impl FnMut(Stand, u64, bool),
    ) {
        let (walker, direction) = (&self.walker, Direction::ALL[way]);
        let cost = |to: Stand| {
            let length = if way < 8 { step_cost(way) } else { climb_cost(from.height.abs_diff(to.height)) };
            let (x, y) = direction.offset();
            match self.ground {
                None => length,
                Some(prices) if way < 8 => prices.of(walker, tile.offset(x, y), to).of(length),
                Some(prices) => prices.of_climb(walker, tile, to).of(length),
            }
        };
        if ask
            && let Some(to) = walker.advance(near, tile, from, direction)
            && walker.fits(near, tile, from)
        {
            lead(to, cost(to), false);
        }
        if breach && let Some(to) = walker.breach(near, tile, from, direction) {
            // A wide body has paid already for the walls that it stands across.
            pieces.clear();
            walker.straddled(near, tile, from, pieces);
            let paid = pieces.len();
            walker.in_the_way(near, tile, (from, to), direction, pieces);
            if let Some(toll) = self.toll(&pieces[paid..]) {
                lead(to, cost(to) + toll, true);
            }
        }
    }

    /// The cost of breaking pieces; `None` if one of them takes no damage.
    fn toll(&self, pieces: &[Slot]) -> Option<u64> {
        let price = self.price?;
        let records = pieces.iter().map(|&slot| self.world.records.get(slot));
        records.map(|record| (!record.is(Flags::PROTECTED)).then(|| price.of(record.hp))).sum()
    }
}

/// The (x, y) of a step in one of the eight level ways.
#[inline(always)]
pub(super) fn offset(way: usize) -> (i32, i32) {
    const WAYS: &[Direction; 10] = &Direction::ALL;
    WAYS[way % 8].offset()
}

/// The cost of a step in one of the eight level ways.
#[inline]
pub(super) fn step_cost(way: usize) -> u64 {
    SIDE_COST + (way as u64 & 1) * (DIAGONAL_COST - SIDE_COST)
}

#[inline]
pub(super) fn level_of(column: &[Stand], stand: Stand) -> usize {
    column.partition_point(|other| other.height < stand.height)
}

/// The numbers of the set bits, rising.
#[inline]
pub(super) fn bits(set: impl Into<u32>) -> impl Iterator<Item = usize> {
    let mut left = set.into();
    core::iter::from_fn(move || {
        let lowest = (left != 0).then_some(left.trailing_zeros() as usize)?;
        left &= left - 1;
        Some(lowest)
    })
}
