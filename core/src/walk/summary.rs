//! A short cut for the usual step. At random places, cache misses and branches cost more than the rule does,
//! so this reads one 16-byte summary of each column and tries only its nearest surface. Whatever that does
//! not settle goes to the full rule.

use alloc::sync::Arc;
use core::hint::select_unpredictable;

use super::{Body, BodyId, ROUGH_HEIGHT, Stand, Table, Traits, Walker};
use crate::grid::Grid;
use crate::space::{Direction, HEIGHT_UNITS, Place, Tile};
use crate::store::COLUMNS;
use crate::terrain::Column;

/// The summaries that an edit after a snapshot copies together: four rows.
const BAND: usize = COLUMNS / 8;

/// The summaries of a chunk's columns, for one body.
#[derive(Clone, Debug)]
pub(crate) struct Summaries {
    bands: [Arc<[ColumnSummary; BAND]>; COLUMNS / BAND],
    /// The most that a step surely may rise or sink, by whether either end is built, and whether either is cramped.
    allowed: [u32; 4],
    /// Past this no step reaches any surface, by whether it starts on a built one.
    refused: [u32; 2],
    /// No step from above this height comes near an unknown voxel of the chunk.
    known_above: i32,
}

/// A column's lowest surfaces, rising, with the highest repeated to fill the row.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct ColumnSummary([SurfaceSummary; 4]);

/// A surface: its height in the upper 24 bits, then flags, then its walls by side way.
#[derive(Clone, Copy, Debug)]
struct SurfaceSummary(i32);

impl SurfaceSummary {
    const BUILT: i32 = 1 << 4;
    /// Its ceiling may refuse a step that is higher than a built one. It never refuses a lower step.
    const CRAMPED: i32 = 1 << 5;
    /// It has a door, or stands for no surface, or for several that did not fit.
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

impl ColumnSummary {
    const UNUSUAL: Self = Self([SurfaceSummary(SurfaceSummary::UNUSUAL); 4]);

    #[inline]
    fn new(body: &Body, stands: &[Stand]) -> Self {
        match stands {
            [only] => Self([SurfaceSummary::new(body, *only); 4]),
            [] => Self::UNUSUAL,
            [.., last] => {
                let mut summaries = core::array::from_fn(|level| {
                    SurfaceSummary::new(body, *stands.get(level).unwrap_or(last))
                });
                if stands.len() > 4 {
                    summaries[3].0 |= SurfaceSummary::UNUSUAL;
                }
                Self(summaries)
            }
        }
    }

    /// Of two as near, the lower.
    #[inline(always)]
    fn nearest(&self, height: i32) -> SurfaceSummary {
        let [a, b, c, d] = self.0;
        // Two summaries' flags never add up to a unit of height.
        let is_past = |low: SurfaceSummary, high: SurfaceSummary| {
            i64::from(low.0) + i64::from(high.0) < i64::from(height) << 9
        };
        let (lower, upper) =
            (select_unpredictable(is_past(a, b), b, a), select_unpredictable(is_past(c, d), d, c));
        select_unpredictable(is_past(b, c), upper, lower)
    }
}

impl Summaries {
    pub(crate) const BYTES: usize = size_of::<(Self, [ColumnSummary; COLUMNS])>();

    pub(crate) fn new(body: &Body, table: &Table) -> Self {
        let band = |band: usize| {
            Arc::new(core::array::from_fn(|at| ColumnSummary::new(body, table.get(band * BAND + at))))
        };
        let [bare, built] = [false, true].map(|built| body.step_limit(built) as u32);
        Self {
            bands: core::array::from_fn(band),
            allowed: [bare, built, bare.min(built), built],
            refused: if body.drop == 0 { [bare.max(built), built] } else { [u32::MAX; 2] },
            known_above: i32::MIN,
        }
    }

    /// Leaves it to the full rule to refuse steps near a column's unknown voxels, which may hide a surface.
    pub(crate) fn note_unknown(&mut self, body: &Body, column: Column<'_>) {
        // A column that is not loaded has no surface, and so is never judged here.
        if let Some((_, last)) = column.unknown().last().filter(|_| !column.runs.is_empty()) {
            let reach = body.highest_step().max(body.drop) + ROUGH_HEIGHT;
            self.known_above = self.known_above.max((last + 1) * HEIGHT_UNITS + reach);
        }
    }

    /// Sides count north, east, south, west.
    #[inline(always)]
    fn side_step(&self, from: SurfaceSummary, side: u32, column: &ColumnSummary) -> Verdict {
        let to = column.nearest(from.height());
        let (gap, both) = (gap(from, to), from.0 | to.0);
        let (own_wall, other_wall, unusual) =
            (from.0 >> side & 1, to.0 >> (side ^ 2) & 1, both & SurfaceSummary::UNUSUAL);
        let kind = |bits: i32| (bits / SurfaceSummary::BUILT) as usize;
        Verdict {
            to,
            allowed: (own_wall | other_wall | unusual == 0)
                & (gap <= self.allowed[kind(both & (SurfaceSummary::BUILT | SurfaceSummary::CRAMPED))]),
            refused: (unusual == 0)
                & ((own_wall != 0) | (gap > self.refused[kind(from.0 & SurfaceSummary::BUILT)])),
        }
    }

    #[inline(always)]
    fn get(&self, tile: Tile) -> &ColumnSummary {
        &self.bands[tile.column() / BAND][tile.column() % BAND]
    }

    pub(crate) fn set(&mut self, column: usize, body: &Body, stands: &[Stand]) {
        Arc::make_mut(&mut self.bands[column / BAND])[column % BAND] = ColumnSummary::new(body, stands);
    }
}

/// A step to a nearest surface. If it is neither allowed nor refused, the full rule must say.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    to: SurfaceSummary,
    pub allowed: bool,
    pub refused: bool,
}

impl Walker<'_> {
    /// What is plain to see of a [`step`](Self::step).
    #[inline(always)]
    pub(super) fn step_by_summaries(&self, at: Place, direction: Direction) -> Verdict {
        let way = direction as u32;
        if self.body.width > 1 || way >= Direction::Up as u32 {
            return Verdict::UNKNOWN;
        }
        if !way.is_multiple_of(2) {
            return diagonal(self.grid, self.id, self.body, at, direction);
        }
        let (x, y) = direction.offset();
        let Some(chunk) = self.grid.chunk(at.tile().chunk()) else { return Verdict::UNKNOWN };
        let summaries = chunk.summaries(self.id.index(), self.body);
        let (from, to) = (summaries.get(at.tile()).nearest(at.height), at.tile().offset(x, y));
        let (column, known_above) = if to.shares_chunk(at.tile()) {
            (summaries.get(to), summaries.known_above)
        } else {
            (look_up(self.grid, self.id, self.body, to), i32::MAX)
        };
        summaries.side_step(from, way / 2, column).if_standing(at, from, known_above)
    }
}

impl Verdict {
    const UNKNOWN: Self =
        Self { to: SurfaceSummary(SurfaceSummary::UNUSUAL), allowed: false, refused: false };

    /// The height that an allowed step ends at.
    #[inline(always)]
    pub(super) fn height(self) -> i32 {
        self.to.height()
    }

    /// This verdict, if the rough place means the surface that it started from. A refusal holds only above
    /// `known_above`.
    #[inline(always)]
    fn if_standing(self, at: Place, from: SurfaceSummary, known_above: i32) -> Self {
        let stands = from.height().abs_diff(at.height) <= ROUGH_HEIGHT as u32;
        Self {
            allowed: self.allowed & stands,
            refused: self.refused & stands & (at.height > known_above),
            ..self
        }
    }
}

#[cfg_attr(not(target_arch = "wasm32"), inline(never))]
#[cfg_attr(target_arch = "wasm32", inline)]
fn diagonal(grid: &Grid, id: BodyId, body: &Body, at: Place, direction: Direction) -> Verdict {
    let (tile, (x, y)) = (at.tile(), direction.offset());
    let Some(chunk) = grid.chunk(tile.chunk()) else { return Verdict::UNKNOWN };
    let summaries = chunk.summaries(id.index(), body);
    let others = [tile.offset(x, 0), tile.offset(0, y), tile.offset(x, y)];
    let ([beside_x, beside_y, end], known_above) = if others[2].shares_chunk(tile) {
        (
            [summaries.get(others[0]), summaries.get(others[1]), summaries.get(others[2])],
            summaries.known_above,
        )
    } else {
        (others.map(|other| look_up(grid, id, body, other)), i32::MAX)
    };
    let (from, across, along) = (summaries.get(tile).nearest(at.height), (2 - x) as u32, (1 - y) as u32);
    let (a, b) = (summaries.side_step(from, across, beside_x), summaries.side_step(from, along, beside_y));
    let (by_a, by_b) = (summaries.side_step(a.to, along, end), summaries.side_step(b.to, across, end));
    let all = a.allowed & b.allowed & by_a.allowed & by_b.allowed;
    let limit = body.step_limit((from.0 | by_a.to.0) & SurfaceSummary::BUILT != 0);
    let agree = (by_a.to.0 == by_b.to.0) & (gap(from, by_a.to) <= limit as u32);
    let stopped = a.refused | b.refused | (a.allowed & by_a.refused) | (b.allowed & by_b.refused);
    // `unloaded` comes before `blocked`, so all four columns must be known.
    let usual = (a.to.0 | b.to.0 | by_a.to.0) & SurfaceSummary::UNUSUAL == 0;
    let refused = usual & (stopped | (all & !agree));
    Verdict { to: by_a.to, allowed: all & agree, refused }.if_standing(at, from, known_above)
}

#[inline(always)]
fn gap(from: SurfaceSummary, to: SurfaceSummary) -> u32 {
    from.height().abs_diff(to.height())
}

#[cold]
#[inline(never)]
fn look_up<'a>(grid: &'a Grid, id: BodyId, body: &Body, tile: Tile) -> &'a ColumnSummary {
    grid.chunk(tile.chunk())
        .map_or(&ColumnSummary::UNUSUAL, |chunk| chunk.summaries(id.index(), body).get(tile))
}
