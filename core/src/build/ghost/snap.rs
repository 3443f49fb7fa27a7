//! Lining an aimed piece up with its neighbours.
//!
//! Each rule lists places for the piece. The first rule that has a free one near the aim wins, with its nearest. A
//! place is not passed over for being weak or out of reach: the ghost is red there, and does not jump about.

use alloc::vec::Vec;
use core::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::outline::{Held, Outline, Role, axis_of, corner, is_upper};
use super::room::Room;
use crate::overlay::span;
use crate::sight::{Face, Hit};
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Point, Side, Tile, Voxel, VoxelBox};
use crate::{Error, Placement, Refusal, World};

/// How far from the aim a snapped piece may be, seen from above, in 1/256 m.
const RANGE: i64 = ACROSS_UNITS as i64;
/// How many voxels a piece that is aimed at the ground goes up or down to be level with a neighbour.
const LEVELLING: i32 = 2;
/// The walls of a room reach higher than this over its floor.
const ROOM_HEIGHT: i32 = HEIGHT_UNITS * 3 / 2 + 1;

/// What a ghost has lined up with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Snap {
    /// Nothing.
    #[default]
    Free,
    /// A floor's edge: a wall stands on it, or a floor lies beside it.
    Edge,
    /// The foot of a wall: it is level with that.
    Level,
    /// The top of a wall or a room, as its ceiling.
    Ceiling,
    /// The piece under it: a wall on a wall, or a floor on a foundation.
    Stacked,
}

type Snapped = Option<(Placement, Snap)>;

struct Snapper<'a> {
    world: &'a World,
    /// The piece where it would go without snapping.
    held: Held,
    /// What was hit, unless that is terrain.
    aimed: Option<Outline>,
    point: Point,
    face: Option<Face>,
}

/// Where a piece that a ray would put at `plain` lines up with its neighbours, if it does anywhere.
pub(super) fn snap(world: &World, plain: Placement, hit: &Hit) -> Snapped {
    let slot = hit.piece.and_then(|id| world.records.find(id));
    let aimed = slot.map(|slot| Outline::of_record(world, world.records.get(slot)));
    let snapper =
        Snapper { world, held: Held::new(world, plain), aimed, point: hit.outside(), face: hit.face };
    match snapper.held.outline.role {
        Role::Wall(side) => snapper.wall(side),
        Role::Slab => snapper.slab(),
        Role::Footing => snapper.beside_floors(&snapper.neighbours(), Snap::Edge),
        Role::Other => None,
    }
}

impl Snapper<'_> {
    fn wall(&self, side: Side) -> Snapped {
        let near = self.neighbours();
        self.on_aimed_wall()
            .or_else(|| self.on_floor_edges(&near))
            .or_else(|| self.at_wall_ends(&near, side))
            .or_else(|| self.level_with_walls(&near))
    }

    fn slab(&self) -> Snapped {
        if let Some((wall, side)) = self.aimed.and_then(|it| Some((it, it.wall_side()?))) {
            return self.by_aimed_wall(wall, side);
        }
        let near = self.neighbours();
        self.on_aimed_footing()
            .or_else(|| self.over_aimed_floor())
            .or_else(|| self.beside_floors(&near, Snap::Edge))
            .or_else(|| self.at_wall_feet(&near))
    }

    /// A wall that is aimed at the highest metre of another goes on top of it.
    fn on_aimed_wall(&self) -> Snapped {
        let wall = self.aimed.filter(|it| self.point.z >= (it.top - 1) * HEIGHT_UNITS)?;
        let side = wall.wall_side()?;
        self.nearest(self.held.facing(self.world, side).against(wall, side, wall.top), Snap::Stacked)
    }

    /// A wall is turned so that its origin is on the floor.
    fn on_floor_edges(&self, near: &[Outline]) -> Snapped {
        let floors = near.iter().filter(|it| it.is_floor() && self.face != Some(Face::Bottom));
        let places = Side::ALL.into_iter().flat_map(|side| {
            let held = self.held.facing(self.world, side);
            floors.clone().flat_map(move |&floor| held.against(floor, side, floor.level()))
        });
        self.nearest(places, Snap::Edge)
    }

    /// A wall keeps its turn, and so goes on in line or makes a corner.
    fn at_wall_ends(&self, near: &[Outline], side: Side) -> Snapped {
        let axis = axis_of(side);
        let walls = near.iter().filter(|it| it.wall_side().is_some());
        let ends = walls.flat_map(|wall| [(wall.min, wall.level()), (wall.max, wall.level())]);
        let places = ends.flat_map(|(end, level)| {
            [0, self.held.outline.size(1 - axis)]
                .map(|back| self.held.at(corner(axis, end[axis], end[1 - axis] - back), level))
        });
        self.nearest(places, Snap::Level)
    }

    /// A wall that meets another away from its ends stays where it is aimed.
    fn level_with_walls(&self, near: &[Outline]) -> Snapped {
        let walls = near.iter().filter(|it| it.wall_side().is_some() && it.touches(self.held.outline));
        self.nearest(walls.map(|wall| self.held.at(self.held.outline.min, wall.level())), Snap::Level)
    }

    fn on_aimed_footing(&self) -> Snapped {
        let footing = self.aimed.filter(|it| it.role == Role::Footing && self.face == Some(Face::Top))?;
        let starts = |axis| footing.flush_starts(axis, self.held.outline.size(axis));
        let corners = starts(0).flat_map(|x| starts(1).map(move |y| [x, y]));
        self.nearest(corners.map(|corner| self.held.at(corner, footing.level())), Snap::Stacked)
    }

    /// A slab that is aimed at a room's floor is its ceiling. So is a roof that is aimed at the ground in it.
    fn over_aimed_floor(&self) -> Snapped {
        let is_floored = self.aimed.map_or(self.is_light(), |it| it.role == Role::Slab);
        if !is_floored || self.face != Some(Face::Top) {
            return None;
        }
        let room = Room::around(self.world, Point { z: self.point.z + ROOM_HEIGHT, ..self.point }.voxel());
        let (corner, level) = (room.corner_for(self.held.outline)?, room.walls().map(|it| it.top).min()?);
        self.nearest([self.held.at(corner, level)], Snap::Ceiling)
            .or_else(|| self.beside_floors(&self.neighbours_at(level, 0), Snap::Ceiling))
    }

    /// A slab goes to the foot of a wall whose lower half is aimed at, and else to its top, on the side with a room.
    fn by_aimed_wall(&self, wall: Outline, side: Side) -> Snapped {
        let axis = axis_of(side);
        let is_seen_from_above = [self.point.x, self.point.y][axis] > wall.min[axis] * ACROSS_UNITS;
        let front = if is_seen_from_above == is_upper(side) { side } else { side.opposite() };
        let room_on = |side: Side| {
            let aimed = self.point.voxel();
            let along = [aimed.x, aimed.y][1 - axis].clamp(wall.min[1 - axis], wall.max[1 - axis] - 1);
            let [x, y] = corner(axis, wall.min[axis] - i32::from(!is_upper(side)), along);
            (side, Room::around(self.world, Voxel::new(x, y, wall.top - 1)))
        };
        let lay = |(side, room): &(Side, Room), level: i32, snap: Snap| {
            let in_room = room.corner_for(self.held.outline).map(|corner| self.held.at(corner, level));
            let along = self.held.against(wall, *side, level);
            self.nearest(in_room.map(|it| self.unburied(it)), snap)
                .or_else(|| self.nearest(along.map(|it| self.unburied(it)), snap))
        };
        let mut sides = [front, front.opposite()].map(room_on);
        let is_low = 2 * self.point.z < (wall.bottom + wall.top) * HEIGHT_UNITS && !self.is_light();
        is_low.then(|| lay(&sides[0], wall.bottom, Snap::Level)).flatten().or_else(|| {
            sides.sort_by_key(|(_, room)| Reverse(room.enclosure()));
            sides.iter().find_map(|side| lay(side, wall.top, Snap::Ceiling))
        })
    }

    fn beside_floors(&self, near: &[Outline], snap: Snap) -> Snapped {
        let floors = near.iter().filter(|it| it.is_floor());
        let places = floors.flat_map(|&floor| {
            Side::ALL.into_iter().flat_map(move |side| self.held.against(floor, side, floor.level()))
        });
        self.nearest(places.map(|it| self.unburied(it)), snap)
    }

    /// A floor that is aimed at the ground by some walls fills their room, or else lies along one.
    fn at_wall_feet(&self, near: &[Outline]) -> Snapped {
        let walls =
            near.iter().filter(|_| self.aimed.is_none()).filter_map(|it| Some((*it, it.wall_side()?)));
        let (first, _) = walls.clone().min_by_key(|(wall, _)| wall.gap(self.point))?;
        let room = Room::around(self.world, Voxel { z: first.top - 1, ..self.point.voxel() });
        let in_room = room.corner_for(self.held.outline).map(|corner| self.held.at(corner, first.bottom));
        let along = walls.flat_map(|(wall, side)| {
            [side, side.opposite()]
                .into_iter()
                .flat_map(move |side| self.held.against(wall, side, wall.bottom))
        });
        self.nearest(in_room.map(|it| self.unburied(it)), Snap::Level)
            .or_else(|| self.nearest(along.map(|it| self.unburied(it)), Snap::Level))
    }

    /// The pieces round the aim that are on its storey: that of the piece that was hit, or any near the ground.
    fn neighbours(&self) -> Vec<Outline> {
        let own = self.held.outline;
        match self.aimed {
            Some(aimed) if aimed.role != Role::Other => self.neighbours_at(aimed.level(), 0),
            Some(_) => self.neighbours_at(own.level(), 0),
            // A fence is not lifted by more than its own height.
            None if own.wall_side().is_some() => {
                self.neighbours_at(own.level(), LEVELLING.min(own.top - own.bottom))
            }
            None => self.neighbours_at(own.level(), LEVELLING),
        }
    }

    fn neighbours_at(&self, level: i32, leeway: i32) -> Vec<Outline> {
        let reach = self.held.outline.size(0).max(self.held.outline.size(1)) + 2;
        let middle = Voxel { z: level, ..self.point.voxel() };
        let area =
            VoxelBox::new(middle.offset(-reach, -reach, -leeway - 1), middle.offset(reach, reach, leeway));
        let outline = |slot| Outline::of_record(self.world, self.world.records.get(slot));
        self.world
            .slots_in(area)
            .into_iter()
            .map(outline)
            .filter(|it| (it.level() - level).abs() <= leeway)
            .collect()
    }

    /// The nearest of some places that is in range, and neither taken nor buried.
    fn nearest(&self, places: impl IntoIterator<Item = Held>, snap: Snap) -> Snapped {
        let mut places: Vec<_> =
            places.into_iter().filter(|it| it.outline.gap(self.point) <= RANGE * RANGE).collect();
        places.sort_by_cached_key(|&Held { piece, outline }| {
            let rise = (outline.level() - self.held.outline.level()).abs();
            let has_moved = piece.origin.tile() != self.held.piece.origin.tile();
            (
                outline.gap(self.point),
                self.overhang(outline),
                rise,
                has_moved,
                outline.gap_to_middle(self.point),
            )
        });
        let is_free = |piece: &Placement| match self.world.check(piece) {
            Err(Error::Refused(why)) => !matches!(why, Refusal::Taken | Refusal::Buried),
            verdict => verdict.is_ok(),
        };
        places.into_iter().map(|it| it.piece).find(is_free).map(|piece| (piece, snap))
    }

    /// How many metres of a wall have no floor on its own side.
    fn overhang(&self, wall: Outline) -> usize {
        let Some(side) = wall.wall_side() else { return 0 };
        let axis = axis_of(side);
        let has_floor = |along: i32| {
            let [x, y] = corner(axis, wall.min[axis] - i32::from(is_upper(side)), along);
            let cells = self.world.grid.cells(Tile::new(x, y));
            span::within(cells, wall.bottom - 1, wall.bottom).any(|span| span.is_filled())
        };
        (wall.min[1 - axis]..wall.max[1 - axis]).filter(|&along| !has_floor(along)).count()
    }

    /// A floor that rising ground would bury stays in line with its neighbours, and goes one up.
    fn unburied(&self, slab: Held) -> Held {
        let is_buried = self.world.check(&slab.piece) == Err(Refusal::Buried.into());
        slab.at(slab.outline.min, slab.outline.level() + i32::from(is_buried))
    }

    fn is_light(&self) -> bool {
        self.world.catalogue().kinds()[self.held.piece.kind.index()].light
    }
}
