//! A short cut for the usual step. At random places, cache misses and branches cost more than the rule does,
//! so this reads one 16-byte summary of each column and tries only its nearest surface. Whatever that does
//! not settle goes to the full rule.

use core::hint::select_unpredictable;

use super::{Body, BodyId, ROUGH_HEIGHT, Stand, Table, Traits, Walker};
use crate::Refusal;
use crate::grid::Grid;
use crate::space::{Direction, Place, Tile};
use crate::store::COLUMNS;

/// The summaries of a chunk's columns, for one body.
#[derive(Clone, Debug)]
pub(crate) struct Glances([Glance; COLUMNS]);

/// A column's surfaces, rising, with the highest repeated to fill the row.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct Glance([Brief; 4]);

/// A surface: its height in the upper 24 bits, then flags, then its walls by side way.
#[derive(Clone, Copy, Debug)]
struct Brief(i32);

impl Brief {
    const BUILT: i32 = 1 << 4;
    /// Its ceiling may refuse a step that is higher than a built one. It never refuses a lower step.
    const CRAMPED: i32 = 1 << 5;
    /// It has a door, or its column has no surfaces or too many.
    const UNUSUAL: i32 = 1 << 6;

    #[inline]
    fn new(body: &Body, stand: Stand) -> Self {
        // From east, north, west, south to north, east, south, west.
        let walls = (stand.walls & 0b0101) << 1 | (stand.walls & 0b1010) >> 1;
        let cramped = stand.ceiling - stand.height < body.height - body.built_step + body.terrain_step;
        let flags = [
            (stand.is(Traits::BUILT), Self::BUILT),
            (cramped, Self::CRAMPED),
            (stand.doors != 0, Self::UNUSUAL),
        ];
        Self(
            flags.iter().fold(stand.height << 8 | i32::from(walls), |bits, &(is, flag)| {
                bits | (i32::from(is) * flag)
            }),
        )
    }

    #[inline(always)]
    fn height(self) -> i32 {
        self.0 >> 8
    }
}

impl Glance {
    const UNUSUAL: Self = Self([Brief(Brief::UNUSUAL); 4]);

    #[inline]
    fn new(body: &Body, stands: &[Stand]) -> Self {
        match stands {
            [only] => Self([Brief::new(body, *only); 4]),
            [] | [_, _, _, _, _, ..] => Self::UNUSUAL,
            [.., last] => {
                Self(core::array::from_fn(|level| Brief::new(body, *stands.get(level).unwrap_or(last))))
            }
        }
    }

    /// Of two as near, the lower.
    #[inline(always)]
    fn nearest(&self, height: i32) -> Brief {
        let [a, b, c, d] = self.0;
        let is_past = |low: Brief, high: Brief| low.height() + high.height() < height.wrapping_mul(2);
        let (lower, upper) =
            (select_unpredictable(is_past(a, b), b, a), select_unpredictable(is_past(c, d), d, c));
        select_unpredictable(is_past(b, c), upper, lower)
    }
}

impl Glances {
    pub fn new(body: &Body, table: &Table) -> Self {
        Self(core::array::from_fn(|column| Glance::new(body, table.get(column))))
    }

    pub fn set(&mut self, column: usize, body: &Body, stands: &[Stand]) {
        self.0[column] = Glance::new(body, stands);
    }
}

/// A step to a nearest surface. If it is neither allowed nor refused, the full rule must say.
#[derive(Clone, Copy)]
struct Verdict {
    to: Brief,
    allowed: bool,
    refused: bool,
}

impl Walker<'_> {
    /// The answer of [`step`](Self::step), if it is plain to see.
    #[inline(always)]
    pub(super) fn step_at_a_glance(&self, at: Place, direction: Direction) -> Option<Result<Place, Refusal>> {
        let (body, tile, way) = (self.body, at.tile(), direction as u32);
        if body.width > 1 || way >= Direction::Up as u32 {
            return None;
        }
        let glances = self.grid.chunk(tile.chunk())?.glances(self.id.index(), body);
        let look = |x: i32, y: i32| {
            let other = tile.offset(x, y);
            if other.shares_chunk(tile) {
                &glances.0[other.column()]
            } else {
                look_up(self.grid, self.id, body, other)
            }
        };
        let (from, (x, y)) = (glances.0[tile.column()].nearest(at.height), direction.offset());
        let step = if way.is_multiple_of(2) {
            side_step(body, from, way / 2, look(x, y))
        } else {
            let (across, along) = ((2 - x) as u32, (1 - y) as u32);
            let (a, b, end) = (
                side_step(body, from, across, look(x, 0)),
                side_step(body, from, along, look(0, y)),
                look(x, y),
            );
            let (by_a, by_b) = (side_step(body, a.to, along, end), side_step(body, b.to, across, end));
            let all = a.allowed & b.allowed & by_a.allowed & by_b.allowed;
            let agree = (by_a.to.0 == by_b.to.0) & (gap(from, by_a.to) <= limit(body, from, by_a.to));
            let stopped = a.refused | b.refused | (a.allowed & by_a.refused) | (b.allowed & by_b.refused);
            // `unloaded` comes before `blocked`, so all four columns must be known.
            let usual = (a.to.0 | b.to.0 | by_a.to.0) & Brief::UNUSUAL == 0;
            Verdict { to: by_a.to, allowed: all & agree, refused: usual & (stopped | (all & !agree)) }
        };
        let stands = from.height().abs_diff(at.height) <= ROUGH_HEIGHT as u32;
        if stands & step.allowed {
            Some(Ok(Place::new(at.x + x, at.y + y, step.to.height())))
        } else {
            (stands & step.refused).then_some(Err(Refusal::Blocked))
        }
    }
}

/// Sides count north, east, south, west.
#[inline(always)]
fn side_step(body: &Body, from: Brief, side: u32, column: &Glance) -> Verdict {
    let to = column.nearest(from.height());
    let (gap, both) = (gap(from, to), from.0 | to.0);
    let (own_wall, other_wall) = (from.0 >> side & 1 != 0, to.0 >> (side ^ 2) & 1 != 0);
    let usual = both & Brief::UNUSUAL == 0;
    let has_headroom = (gap <= body.built_step) | (both & Brief::CRAMPED == 0);
    let all_too_far = gap > limit(body, from, from).max(body.built_step);
    Verdict {
        to,
        allowed: usual & !own_wall & !other_wall & (gap <= limit(body, from, to)) & has_headroom,
        refused: usual & (own_wall | (all_too_far & (body.drop == 0))),
    }
}

#[inline(always)]
fn gap(from: Brief, to: Brief) -> i32 {
    (from.height() - to.height()).abs()
}

#[inline(always)]
fn limit(body: &Body, from: Brief, to: Brief) -> i32 {
    body.step_limit((from.0 | to.0) & Brief::BUILT != 0)
}

#[inline(never)]
fn look_up<'a>(grid: &'a Grid, id: BodyId, body: &Body, tile: Tile) -> &'a Glance {
    grid.chunk(tile.chunk())
        .map_or(&Glance::UNUSUAL, |chunk| &chunk.glances(id.index(), body).0[tile.column()])
}
