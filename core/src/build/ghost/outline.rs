//! The box round a piece, and the part that it plays when pieces line up. Both come from its cells, never its name.

use crate::overlay::Record;
use crate::space::{ACROSS_UNITS, Point, Side, Turns, Voxel};
use crate::{Placement, World};

/// A corner of the grid of tiles, as its x and y.
pub(super) type Corner = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Only walls, in one plane, which is on this side of its origin.
    Wall(Side),
    Slab,
    /// Fills that hang under its origin, as a foundation's do.
    Footing,
    Other,
}

/// A wall's has no width.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outline {
    pub min: Corner,
    pub max: Corner,
    pub bottom: i32,
    /// The voxel above its highest.
    pub top: i32,
    pub role: Role,
}

/// The axis that crosses a border on this side.
pub(super) const fn axis_of(side: Side) -> usize {
    side as usize % 2
}

/// Whether a side looks up its axis.
pub(super) const fn is_upper(side: Side) -> bool {
    matches!(side, Side::East | Side::North)
}

/// The corner that has one coordinate on an axis, and the other across it.
pub(super) const fn corner(axis: usize, on: i32, across: i32) -> Corner {
    if axis == 0 { [on, across] } else { [across, on] }
}

impl Outline {
    pub(super) fn of(world: &World, &Placement { kind, turns, origin, .. }: &Placement) -> Self {
        let shape = world.shapes.get(kind, turns);
        let (bounds, own) = (shape.bounds(origin), shape.bounds(Voxel::default()));
        let (mut min, mut max) = ([bounds.min.x, bounds.min.y], [bounds.max.x + 1, bounds.max.y + 1]);
        let spans = || shape.columns.iter().flat_map(|column| &column.spans);
        let is_flat = |&side: &Side| {
            let (axis, edges) = (axis_of(side), side.bit() | side.opposite().bit());
            max[axis] - min[axis] == 2 && spans().all(|span| span.edge() & edges != 0)
        };
        let role = if let Some(side) = [Side::East, Side::North].into_iter().find(is_flat) {
            // The plane lies between its cells and their mirror cells.
            let axis = axis_of(side);
            (min[axis], max[axis]) = (min[axis] + 1, min[axis] + 1);
            Role::Wall(if min[axis] > [origin.x, origin.y][axis] { side } else { side.opposite() })
        } else if world.catalogue().kinds()[kind.index()].is_slab() {
            Role::Slab
        } else if own.max.z < 0 && spans().all(|span| span.is_filled()) {
            Role::Footing
        } else {
            Role::Other
        };
        Self { min, max, bottom: bounds.min.z, top: bounds.max.z + 1, role }
    }

    pub(super) fn of_record(world: &World, record: &Record) -> Self {
        Self::of(world, &Placement::new(record.kind, record.origin).turned(record.turns))
    }

    /// The z that it shares with the walls and floors of its storey.
    pub(super) fn level(self) -> i32 {
        if self.role == Role::Footing { self.top } else { self.bottom }
    }

    pub(super) fn size(self, axis: usize) -> i32 {
        self.max[axis] - self.min[axis]
    }

    pub(super) fn is_floor(self) -> bool {
        matches!(self.role, Role::Slab | Role::Footing)
    }

    pub(super) fn wall_side(self) -> Option<Side> {
        if let Role::Wall(side) = self.role { Some(side) } else { None }
    }

    /// The coordinate of its edge on a side.
    pub(super) fn edge(self, side: Side) -> i32 {
        (if is_upper(side) { self.max } else { self.min })[axis_of(side)]
    }

    /// Where something of a length can start on an axis, so that it is flush with an end of this or follows another
    /// that is.
    pub(super) fn flush_starts(self, axis: usize, length: i32) -> impl Iterator<Item = i32> + Clone {
        let (from_min, from_max) = (self.min[axis], self.max[axis] - length);
        let (first, last) = (from_min.min(from_max), from_min.max(from_max));
        (first..last).step_by(length.max(1) as usize).chain([last])
    }

    /// Whether they share as much as a corner, seen from above.
    pub(super) fn touches(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// The square of its distance from a point, seen from above, in 1/256 m.
    pub(super) fn gap(self, point: Point) -> i64 {
        self.sum_of_squares(point, |at, low, high| at - at.clamp(low, high))
    }

    /// The same for its middle.
    pub(super) fn gap_to_middle(self, point: Point) -> i64 {
        self.sum_of_squares(point, |at, low, high| at - low.midpoint(high))
    }

    fn sum_of_squares(self, point: Point, gap: impl Fn(i64, i64, i64) -> i64) -> i64 {
        let units = |tiles: i32| i64::from(tiles) * i64::from(ACROSS_UNITS);
        let on = |axis: usize, at: i32| gap(at.into(), units(self.min[axis]), units(self.max[axis])).pow(2);
        on(0, point.x) + on(1, point.y)
    }
}

/// A piece in the hand, which can be put down by its outline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    pub piece: Placement,
    pub outline: Outline,
}

impl Held {
    pub(super) fn new(world: &World, piece: Placement) -> Self {
        Self { piece, outline: Outline::of(world, &piece) }
    }

    /// A wall, turned so that it is on this side of its origin.
    pub(super) fn facing(self, world: &World, side: Side) -> Self {
        let turn = |&by: &Turns| self.outline.wall_side().is_some_and(|now| now.turned(by) == side);
        let by = Turns::ALL.into_iter().find(turn).unwrap_or_default();
        Self::new(world, self.piece.turned(self.piece.turns.then(by)))
    }

    /// With its least corner there, at a level.
    pub(super) fn at(self, min: Corner, level: i32) -> Self {
        let Self { piece, outline } = self;
        let [x, y, z] = [min[0] - outline.min[0], min[1] - outline.min[1], level - outline.level()];
        let (max, bottom, top) =
            ([outline.max[0] + x, outline.max[1] + y], outline.bottom + z, outline.top + z);
        Self {
            piece: Placement { origin: piece.origin.offset(x, y, z), ..piece },
            outline: Outline { min, max, bottom, top, ..outline },
        }
    }

    /// Each way to put it flush against the outside of another's edge, at a level.
    pub(super) fn against(self, other: Outline, side: Side, level: i32) -> impl Iterator<Item = Self> {
        let axis = axis_of(side);
        let on = other.edge(side) - if is_upper(side) { 0 } else { self.outline.size(axis) };
        let starts = other.flush_starts(1 - axis, self.outline.size(1 - axis));
        starts.map(move |across| self.at(corner(axis, on, across), level))
    }
}
