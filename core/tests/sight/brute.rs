//! The rule of sight read slowly: every shape of a world in a list, and a segment clipped to each in fractions.

use std::cmp::Ordering;

use wallwalk_core::pieces::Blocks;
use wallwalk_core::sight::{RayOptions, StopAt};
use wallwalk_core::{PieceId, Point, Refusal, Side, Voxel, VoxelBox, World};

const UNITS: [i64; 3] = [256, 256, 255];
const FAR: i64 = 1 << 40;

#[derive(Clone, Copy, Debug)]
pub struct Ratio(pub i128, pub i128);

impl Ratio {
    pub fn compare(&self, other: &Self) -> Ordering {
        (self.0 * other.1).cmp(&(other.0 * self.1))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub low: [i64; 3],
    pub high: [i64; 3],
    pub piece: Option<PieceId>,
    stops_sight: bool,
    stops_movement: bool,
}

pub fn units(point: Point) -> [i64; 3] {
    [point.x, point.y, point.z].map(i64::from)
}

impl Shape {
    fn new(low: [i64; 3], high: [i64; 3]) -> Self {
        Self { low, high, piece: None, stops_sight: true, stops_movement: true }
    }

    fn in_voxel(voxel: Voxel, bottom: u8, top: u8) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| i64::from(<[i32; 3]>::from(voxel)[axis]) * UNITS[axis]);
        Self::new([x, y, z + i64::from(bottom)], [x + 256, y + 256, z + i64::from(top)])
    }

    /// Whether a segment that touches it is past its near faces from the start.
    fn holds_start(&self, from: Point, to: Point) -> bool {
        let (from, to) = (units(from), units(to));
        (0..3).all(|axis| match to[axis].cmp(&from[axis]) {
            Ordering::Greater => from[axis] > self.low[axis],
            Ordering::Less => from[axis] < self.high[axis],
            Ordering::Equal => true,
        })
    }

    /// The least part of the way at which the segment touches it.
    fn entry(&self, from: Point, to: Point, include_end: bool) -> Option<Ratio> {
        let (from, to) = (units(from), units(to));
        let is_apart = |axis: usize| {
            from[axis].max(to[axis]) < self.low[axis] || from[axis].min(to[axis]) > self.high[axis]
        };
        if is_apart(0) || is_apart(1) || is_apart(2) || (from == to && !include_end) {
            return None;
        }
        let (mut enter, mut leave) = (Ratio(0, 1), Ratio(1, 1));
        for axis in (0..3).filter(|&axis| from[axis] != to[axis]) {
            let step = i128::from(to[axis] - from[axis]);
            let mut ends = [self.low, self.high]
                .map(|side| Ratio(i128::from(side[axis] - from[axis]) * step.signum(), step.abs()));
            ends.sort_by(Ratio::compare);
            enter = std::cmp::max_by(enter, ends[0], Ratio::compare);
            leave = std::cmp::min_by(leave, ends[1], Ratio::compare);
        }
        (enter.compare(&leave).is_le() && leave.0 > 0 && (include_end || enter.0 < enter.1)).then_some(enter)
    }
}

pub struct Brute {
    shapes: Vec<Shape>,
    unloaded: Vec<Shape>,
}

impl Brute {
    /// The shapes of a world whose terrain all lies in `area`.
    pub fn new(world: &World, area: VoxelBox) -> Self {
        let (min, max) = (Shape::in_voxel(area.min, 0, 0).low, Shape::in_voxel(area.max, 0, 0).high);
        let mut unloaded = vec![
            Shape::new([-FAR; 3], [min[0], FAR, FAR]),
            Shape::new([-FAR; 3], [FAR, min[1], FAR]),
            Shape::new([max[0], -FAR, -FAR], [FAR; 3]),
            Shape::new([-FAR, max[1], -FAR], [FAR; 3]),
        ];
        let mut shapes = Vec::new();
        for tile in area.tiles() {
            if !world.is_loaded(tile) {
                let Shape { low, high, .. } = Shape::in_voxel(Voxel::new(tile.x, tile.y, 0), 0, 0);
                unloaded.push(Shape::new([low[0], low[1], -FAR], [high[0], high[1], FAR]));
                continue;
            }
            for voxel in (area.min.z..=area.max.z).map(|z| Voxel::new(tile.x, tile.y, z)) {
                let top = world.block(voxel).unwrap().solid();
                shapes.extend((top > 0).then(|| Shape::in_voxel(voxel, 0, top)));
            }
        }
        for piece in world.pieces() {
            let (kind, is_open) =
                (world.catalogue().kind(piece.kind).unwrap(), piece.door.is_some_and(|door| door.open));
            let own = |shape: Shape, is_wall: bool| Shape {
                piece: Some(piece.id),
                stops_sight: kind.blocks.contains(Blocks::SIGHT) && !is_open,
                stops_movement: kind.blocks.contains(Blocks::MOVEMENT) && !(is_open && is_wall),
                ..shape
            };
            for cell in kind.cells(piece.turns) {
                let voxel = piece.origin.offset(cell.offset.x, cell.offset.y, cell.offset.z);
                if cell.fill > 0 {
                    shapes.push(own(Shape::in_voxel(voxel, 0, cell.fill), false));
                }
                if cell.ladder {
                    shapes.push(Shape {
                        stops_sight: false,
                        stops_movement: false,
                        ..own(Shape::in_voxel(voxel, 0, 255), false)
                    });
                }
                for (side, band) in Side::ALL.into_iter().filter_map(|side| Some((side, cell.wall(side)?))) {
                    let mut wall = Shape::in_voxel(voxel, band.low, band.high);
                    match side {
                        Side::East => wall.low[0] = wall.high[0],
                        Side::North => wall.low[1] = wall.high[1],
                        Side::West => wall.high[0] = wall.low[0],
                        Side::South => wall.high[1] = wall.low[1],
                    }
                    shapes.push(own(wall, true));
                }
            }
        }
        Self { shapes, unloaded }
    }

    pub fn sight(&self, from: Point, to: Point) -> Result<bool, Refusal> {
        let touches = |shape: &Shape| shape.stops_sight && shape.entry(from, to, false).is_some();
        match self.shapes.iter().any(touches) {
            false if self.unloaded.iter().any(touches) => Err(Refusal::Unloaded),
            blocked => Ok(!blocked),
        }
    }

    /// Where a ray first hits, and every shape that it touches there.
    pub fn cast(
        &self,
        from: Point,
        to: Point,
        options: RayOptions,
    ) -> Result<Option<(Ratio, Vec<Shape>)>, Refusal> {
        let entry = |shape: &Shape| Some((shape.entry(from, to, options.include_end)?, *shape));
        let stops = |shape: &&Shape| match options.stop_at {
            StopAt::Sight => shape.stops_sight,
            StopAt::Movement => shape.stops_movement,
            _ => true,
        };
        let touched: Vec<_> = self.shapes.iter().filter(stops).filter_map(entry).collect();
        let first = touched.iter().map(|touch| touch.0).min_by(Ratio::compare);
        // Had it been loaded, what the ray begins in would come before a face that it begins on.
        let begins_in_shape = touched.iter().any(|touch| touch.1.holds_start(from, to));
        let (start, end) = (units(from), units(to));
        let begins_in_voxel = (0..3).all(|axis| start[axis] == end[axis] || start[axis] % UNITS[axis] != 0);
        let comes_first = |(at, _): (Ratio, Shape)| {
            first.is_none_or(|first| at.compare(&first).is_lt())
                || at.0 == 0 && begins_in_voxel && !begins_in_shape
        };
        if self.unloaded.iter().filter_map(entry).any(comes_first) {
            return Err(Refusal::Unloaded);
        }
        let there = |first: Ratio| {
            touched.iter().filter(|touch| touch.0.compare(&first).is_eq()).map(|touch| touch.1).collect()
        };
        Ok(first.map(|first| (first, there(first))))
    }
}
