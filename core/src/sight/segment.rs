//! The exact test of a segment against a closed box.
//!
//! Two points of the world are less than 2³¹ units apart on each axis, so a product of two lengths fits an `i64`.

use core::cmp::Ordering;
use core::hint::select_unpredictable;

use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, MAX_ACROSS, MAX_HEIGHT, Point, Tile, Voxel, VoxelBox};
use crate::terrain::Run;
use crate::{Error, Refusal};

/// The least and the greatest corner of a closed box, which may be flat.
pub(crate) type Extent = (Point, Point);

/// The box over the tiles `min..=max`, between two heights.
#[inline]
fn over_tiles(min: Tile, max: Tile, bottom: i32, top: i32) -> Extent {
    (
        Point::new(min.x * ACROSS_UNITS, min.y * ACROSS_UNITS, bottom),
        Point::new((max.x + 1) * ACROSS_UNITS, (max.y + 1) * ACROSS_UNITS, top),
    )
}

/// The whole columns of a square of tiles.
#[inline]
pub(super) fn columns_extent(corner: Tile, size: i32) -> Extent {
    const SKY: i32 = (MAX_HEIGHT + 2) * HEIGHT_UNITS;
    over_tiles(corner, corner.offset(size - 1, size - 1), -SKY, SKY)
}

#[inline]
pub(super) fn run_extent(tile: Tile, run: Run) -> Extent {
    heights_extent(tile, (run.bottom(), run.top()))
}

/// A column between two heights.
#[inline]
pub(super) fn heights_extent(tile: Tile, (bottom, top): (i32, i32)) -> Extent {
    over_tiles(tile, tile, bottom, top)
}

/// The voxels `first..=last` of a column.
#[inline]
pub(super) fn voxels_extent(tile: Tile, (first, last): (i32, i32)) -> Extent {
    over_tiles(tile, tile, first * HEIGHT_UNITS, (last + 1) * HEIGHT_UNITS)
}

/// A part of the way along a segment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fraction {
    part: i64,
    whole: i64,
}

impl Fraction {
    pub(super) const START: Self = Self { part: 0, whole: 1 };

    #[inline]
    pub(super) fn compare(self, other: Self) -> Ordering {
        (self.part * other.whole).cmp(&(other.part * self.whole))
    }

    /// This part of a length, rounded down.
    #[inline]
    pub(super) fn of(self, length: i64) -> i64 {
        ((self.part * length) as u64 / self.whole as u64) as i64
    }

    /// This part of a length, rounded up.
    #[inline]
    pub(super) fn of_rounded_up(self, length: i64) -> i64 {
        ((self.part * length + self.whole - 1) as u64 / self.whole as u64) as i64
    }
}

/// Where a segment first touches a box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub at: Fraction,
    /// A bit for each axis whose near face it crosses there: several at an edge, none if it begins inside.
    pub axes: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub(super) from: [i64; 3],
    /// 1 or −1: the way that it runs along each axis.
    pub(super) sign: [i64; 3],
    pub(super) length: [i64; 3],
    include_end: bool,
}

#[inline]
fn axes(point: Point) -> [i64; 3] {
    [point.x.into(), point.y.into(), point.z.into()]
}

impl Segment {
    /// The segment between two points, without `from`. Fails past the world's limits.
    #[inline]
    pub(crate) fn new(from: Point, to: Point, include_end: bool) -> Result<Self, Refusal> {
        check_ends(from, to).map(|()| Self::between(from, to, include_end))
    }

    /// [`new`](Self::new) for ends that have been checked.
    #[inline(always)]
    pub(super) fn between(from: Point, to: Point, include_end: bool) -> Self {
        let (from, to) = (axes(from), axes(to));
        let step = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        Self { from, sign: step.map(|step| step >> 63 | 1), length: step.map(i64::abs), include_end }
    }

    /// Whether it has no points at all, and so touches nothing.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.length[0] | self.length[1] | self.length[2] == 0 && !self.include_end
    }

    /// How far along each axis a box begins and ends, counted the way that the segment runs.
    #[inline(always)]
    fn near_and_far(&self, (low, high): Extent) -> [(i64, i64); 3] {
        let (low, high) = (axes(low), axes(high));
        let on = |axis: usize| self.stretch(axis, low[axis], high[axis] - low[axis]);
        [on(0), on(1), on(2)]
    }

    /// The same on one axis, for what begins at `low` and is `size` long.
    #[inline(always)]
    fn stretch(&self, axis: usize, low: i64, size: i64) -> (i64, i64) {
        let sign = self.sign[axis];
        let near = (low - self.from[axis]) * sign - (size & sign >> 1);
        (near, near + size)
    }

    /// Whether a segment that is not empty touches a box.
    ///
    /// It is within the box's bounds on each axis for one stretch of its way. Stretches of a line share a point
    /// exactly when every two of them do.
    #[inline(always)]
    pub(super) fn touches(&self, extent: Extent) -> bool {
        let (bounds, length) = (self.near_and_far(extent), self.length);
        let within_ends = |axis: usize| {
            let moves = length[axis] > 0;
            (bounds[axis].1 >= i64::from(moves))
                & (bounds[axis].0 <= length[axis] - i64::from(moves & !self.include_end))
        };
        let overlap = |a: usize, b: usize| {
            (bounds[a].0 * length[b] <= bounds[b].1 * length[a])
                & (bounds[b].0 * length[a] <= bounds[a].1 * length[b])
        };
        within_ends(0) & within_ends(1) & within_ends(2) & overlap(0, 1) & overlap(0, 2) & overlap(1, 2)
    }

    /// Whether it touches the west or the south wall that a tile has over the voxels `low..=high`.
    #[inline(always)]
    pub(super) fn touches_walls(&self, tile: Tile, [west, south]: [bool; 2], low: i32, high: i32) -> bool {
        let heights = (low * HEIGHT_UNITS, (high + 1) * HEIGHT_UNITS);
        (west | south)
            && (self.wall_entry(tile, west, heights).is_some()
                || (west & south && self.wall_entry(tile, false, heights).is_some()))
    }

    /// [`entry`](Self::entry) for a tile's west or south wall. A segment crosses its plane once, if at all.
    #[inline(always)]
    pub(super) fn wall_entry(&self, tile: Tile, is_west: bool, (bottom, top): (i32, i32)) -> Option<Entry> {
        let (through, along) = (usize::from(!is_west), usize::from(is_west));
        let corner = [tile.x, tile.y].map(|at| i64::from(at * ACROSS_UNITS));
        let (part, whole) =
            ((corner[through] - self.from[through]) * self.sign[through], self.length[through]);
        if whole == 0 {
            return self.wall_entry_as_box(tile, is_west, (bottom, top));
        }
        // How far past the wall's near edge it crosses, and whether that is within the wall.
        let meets = |axis: usize, low: i64, size: i64| {
            let past = part * self.length[axis] - self.stretch(axis, low, size).0 * whole;
            (past as u64 <= (size * whole) as u64, u8::from((past == 0) & (self.length[axis] != 0)) << axis)
        };
        let (beside, up) = (
            meets(along, corner[along], ACROSS_UNITS.into()),
            meets(2, bottom.into(), (top - bottom).into()),
        );
        let is_between_ends = (0 < part) & (part < whole + i64::from(self.include_end));
        (is_between_ends & beside.0 & up.0)
            .then_some(Entry { at: Fraction { part, whole }, axes: 1 << through | beside.1 | up.1 })
    }

    #[cold]
    #[inline(never)]
    fn wall_entry_as_box(&self, tile: Tile, is_west: bool, (bottom, top): (i32, i32)) -> Option<Entry> {
        self.entry(over_tiles(tile, tile.offset(-i32::from(is_west), -i32::from(!is_west)), bottom, top))
    }

    /// True only if it is above a height wherever it is over a tile. False proves nothing.
    #[inline(always)]
    pub(super) fn passes_over(&self, tile: Tile, height: i32) -> bool {
        let (over, rise) = (self.from[2] - i64::from(height), self.sign[2] * self.length[2]);
        let is_over = |axis: usize, at: i32| {
            let (near, far) = self.stretch(axis, (at * ACROSS_UNITS).into(), ACROSS_UNITS.into());
            over * self.length[axis] + rise * if rise < 0 { far } else { near } > 0
        };
        is_over(0, tile.x) | is_over(1, tile.y)
    }

    /// Whether it touches any voxel of an area.
    pub(crate) fn touches_area(&self, VoxelBox { min, max }: VoxelBox) -> bool {
        !self.is_empty()
            && self.touches(over_tiles(
                min.tile(),
                max.tile(),
                min.z * HEIGHT_UNITS,
                (max.z + 1) * HEIGHT_UNITS,
            ))
    }

    /// Where it first touches a box, if it does.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    pub(super) fn entry(&self, extent: Extent) -> Option<Entry> {
        if !self.touches(extent) {
            return None;
        }
        let bounds = self.near_and_far(extent);
        let crossing = |axis: usize| match self.length[axis] {
            0 => Fraction { part: -1, whole: 1 },
            whole => Fraction { part: bounds[axis].0, whole },
        };
        let crossings = [crossing(0), crossing(1), crossing(2)];
        let later = |a: Fraction, b: Fraction| select_unpredictable(a.compare(b).is_gt(), a, b);
        let at = later(later(crossings[0], crossings[1]), later(crossings[2], Fraction::START));
        let is_there = |axis: usize| u8::from(crossings[axis].compare(at).is_eq()) << axis;
        Some(Entry { at, axes: is_there(0) | is_there(1) | is_there(2) })
    }

    /// Where it enters a box from outside, if it does.
    #[cfg(feature = "zones")]
    pub(crate) fn way_in(&self, extent: Extent) -> Option<Point> {
        let entry = self.entry(extent).filter(|entry| entry.at.compare(Fraction::START).is_gt());
        entry.map(|entry| self.point(entry.at))
    }

    /// Whether it begins on a plane between voxels, and leaves that plane.
    pub(super) fn begins_on_a_crossing(&self) -> bool {
        let units = [ACROSS_UNITS, ACROSS_UNITS, HEIGHT_UNITS].map(i64::from);
        (0..3).any(|axis| self.length[axis] != 0 && self.from[axis] % units[axis] == 0)
    }

    /// The point so far along, rounded back toward the start.
    #[inline]
    pub(super) fn point(&self, at: Fraction) -> Point {
        let on = |axis: usize| (self.from[axis] + self.sign[axis] * at.of(self.length[axis])) as i32;
        Point::new(on(0), on(1), on(2))
    }

    /// The voxel that it was in just before an entry.
    pub(super) fn voxel_before(&self, entry: Entry) -> Voxel {
        let on = |axis: usize| {
            let rises = entry.axes != 0 && self.length[axis] > 0 && self.sign[axis] > 0;
            let gone = entry.at.of_rounded_up(self.length[axis]) - i64::from(rises);
            (self.from[axis] + self.sign[axis] * gone) as i32
        };
        voxel_of(Point::new(on(0), on(1), on(2)))
    }
}

#[inline(always)]
pub(super) fn check_ends(from: Point, to: Point) -> Result<(), Refusal> {
    if is_in_world(from) && is_in_world(to) { Ok(()) } else { Err(Refusal::OutOfRange) }
}

/// The z of the voxel at a height in or near the world. It is raised above 0 first, where dividing is quicker.
#[inline(always)]
pub(super) fn metres_of(height: i32) -> i32 {
    const RAISED: i32 = 1 << 15;
    ((height + RAISED * HEIGHT_UNITS) as u32 / HEIGHT_UNITS as u32) as i32 - RAISED
}

/// [`Point::voxel`] for a point in or near the world.
#[inline(always)]
pub(super) fn voxel_of(point: Point) -> Voxel {
    let shift = ACROSS_UNITS.ilog2();
    Voxel::new(point.x >> shift, point.y >> shift, metres_of(point.z))
}

/// [`Point::checked`], without its divisions or its message.
#[inline]
fn is_in_world(point: Point) -> bool {
    let within = |value: i32, reach: i32, units: i32| (-reach * units..(reach + 1) * units).contains(&value);
    within(point.x, MAX_ACROSS, ACROSS_UNITS)
        && within(point.y, MAX_ACROSS, ACROSS_UNITS)
        && within(point.z, MAX_HEIGHT, HEIGHT_UNITS)
}

/// The square of the distance between two points of the world, in 1/256 m.
#[inline]
pub(crate) fn distance_squared(a: Point, b: Point) -> u64 {
    let (across, height) = (ACROSS_UNITS as u64, HEIGHT_UNITS as u64);
    let rise = (u64::from(a.z.abs_diff(b.z)) * across + height / 2) / height;
    u64::from(a.x.abs_diff(b.x)).pow(2) + u64::from(a.y.abs_diff(b.y)).pow(2) + rise.pow(2)
}

/// The distance between two points of the world, to the nearest 1/256 m.
#[inline]
pub(crate) fn distance(a: Point, b: Point) -> u32 {
    let square = distance_squared(a, b);
    // The float only guesses, many times quicker than `isqrt`. The integers settle which way it rounds.
    let root = libm::sqrt(square as i64 as f64) as i64 as u64;
    (root + u64::from(square > root * root + root)) as u32
}

/// A direction at length 1. Fails unless it is finite and not zero.
pub(crate) fn unit_vector(toward: [f64; 3]) -> Result<[f64; 3], Error> {
    let longest = toward.iter().fold(0.0, |longest, part| part.abs().max(longest));
    if longest == 0.0 || !toward.iter().all(|part| part.is_finite()) {
        return Err(Error::invalid(format_args!("the direction {toward:?} must be finite and not zero")));
    }
    // Scaled first, so that no square overflows or vanishes.
    let [x, y, z] = toward.map(|part| part / longest);
    let length = libm::sqrt(x * x + y * y + z * z);
    Ok([x / length, y / length, z / length])
}

#[cfg(test)]
mod tests {
    use wallwalk_testkit::Dice;

    use super::*;

    #[test]
    fn the_short_cuts_agree_with_the_test_of_any_box() {
        let (mut dice, tile, mut seen) = (Dice(1), Tile::new(-1, 0), [0; 2]);
        for _ in 0..200_000 {
            // On a coarse lattice, many meet an edge exactly or lie in a wall's plane.
            let mut point =
                || Point::new(dice.roll(-5..3) * 128, dice.roll(-3..5) * 128, dice.roll(-2..6) * 85);
            let segment = Segment::between(point(), point(), dice.roll(0..2) == 0);
            if segment.is_empty() {
                continue;
            }
            for is_west in [true, false] {
                let [quick, plain] = [
                    segment.wall_entry(tile, is_west, (0, 255)),
                    segment.wall_entry_as_box(tile, is_west, (0, 255)),
                ];
                assert_eq!(quick.map(|it| it.axes), plain.map(|it| it.axes), "{segment:?}");
                assert!(quick.zip(plain).is_none_or(|(a, b)| a.at.compare(b.at).is_eq()), "{segment:?}");
                seen[0] += usize::from(quick.is_some());
            }
            if segment.passes_over(tile, 85) {
                assert!(!segment.touches(heights_extent(tile, (-1000, 85))), "{segment:?}");
                seen[1] += 1;
            }
        }
        assert!(seen.iter().all(|&count| count > 10_000), "{seen:?}");
    }
}
