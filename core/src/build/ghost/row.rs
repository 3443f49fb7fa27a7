//! The row that a player drags out from a first piece.

use super::outline::{Held, axis_of, corner};
use super::{Aim, ray_end};
use crate::sight::{Segment, StopAt};
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Point, Side, Voxel};
use crate::{Error, Placement, World};

/// A row of walls turns once it is dragged this many tiles across its line, and further across than along.
const TURNING: i32 = 2;

/// Pieces end to end along one axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub first: Placement,
    pub apart: [i8; 3],
    pub count: usize,
}

impl Row {
    /// The row of at most `most` pieces from an origin, lifted as the aim says, to where that points.
    pub(crate) fn dragged(world: &World, origin: Voxel, aim: &Aim, most: usize) -> Result<Self, Error> {
        aim.check(world)?;
        let mut first =
            Held::new(world, Placement { origin: origin.checked()?.offset(0, 0, aim.lift), ..aim.piece });
        let single = Self { first: first.piece, apart: [0; 3], count: 1 };
        let Some(end) = end_of_drag(world, aim, first.outline.level())? else { return Ok(single) };
        let end = [end.x, end.y];
        // How far the end is past the first piece on an axis, in 1/256 m.
        let past = |first: Held, axis: usize| {
            let [low, high] =
                [first.outline.min, first.outline.max].map(|corner| corner[axis] * ACROSS_UNITS);
            end[axis] - end[axis].clamp(low, high)
        };
        let mut axis = usize::from(past(first, 1).abs() > past(first, 0).abs());
        if let Some(side) = first.outline.wall_side().filter(|&side| axis_of(side) == axis) {
            if past(first, axis).abs() >= TURNING * ACROSS_UNITS {
                first = round_the_corner(world, first, side, end);
            } else {
                axis = 1 - axis;
            }
        }
        let (past, size) = (past(first, axis), first.outline.size(axis));
        let more = past.unsigned_abs().div_ceil((size * ACROSS_UNITS) as u32) as usize;
        let Some(step) = i8::try_from(size * past.signum()).ok().filter(|_| more > 0) else {
            return Ok(Self { first: first.piece, ..single });
        };
        let apart = if axis == 0 { [step, 0, 0] } else { [0, step, 0] };
        Ok(Self { first: first.piece, apart, count: most.min(1 + more) })
    }

    pub(crate) fn pieces(self) -> impl Iterator<Item = Placement> {
        let [x, y, z] = self.apart.map(i32::from);
        (0..self.count as i32)
            .map(move |n| Placement { origin: self.first.origin.offset(n * x, n * y, n * z), ..self.first })
    }
}

/// A wall at right angles, from that end of this one which is nearer to a point, and towards the point.
fn round_the_corner(world: &World, wall: Held, side: Side, point: [i32; 2]) -> Held {
    let (axis, old) = (axis_of(side), wall.outline);
    let along = 1 - axis;
    let is_upper_end = point[along] > (old.min[along] * ACROSS_UNITS).midpoint(old.max[along] * ACROSS_UNITS);
    let end = Side::ALL[along + if is_upper_end { 0 } else { 2 }];
    let back = if point[axis] < old.min[axis] * ACROSS_UNITS { old.size(along) } else { 0 };
    wall.facing(world, end).at(corner(axis, old.min[axis] - back, old.edge(end)), old.level())
}

/// What the ray hits. Over a drop, it is where the ray passes through the row's level, so that a bridge can be dragged.
fn end_of_drag(world: &World, aim: &Aim, level: i32) -> Result<Option<Point>, Error> {
    let (from, to) = (aim.from, ray_end(aim.from, aim.toward)?);
    let (ray, height) = (Segment::new(from, to, true)?, level * HEIGHT_UNITS);
    // Unloaded ground is no end, and the verdict tells of it.
    let hit = world.first_contact(&ray, StopAt::Any).ok().flatten().map(|it| it.hit(&ray, &world.records));
    let is_near = |point: &Point| point.z >= height - HEIGHT_UNITS;
    let crossing = (from.z > height && height >= to.z).then(|| {
        let (fallen, fall) = (i64::from(from.z - height), i64::from(from.z - to.z));
        let on = |from: i32, to: i32| from + (i64::from(to - from) * fallen / fall) as i32;
        Point::new(on(from.x, to.x), on(from.y, to.y), height)
    });
    Ok(match hit {
        Some(hit) if hit.piece.is_some() || is_near(&hit.point) => Some(hit.point),
        _ => crossing.or(hit.map(|hit| hit.point)),
    })
}
