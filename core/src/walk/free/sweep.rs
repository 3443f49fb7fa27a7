//! A body's box on its way.
//!
//! A level move is a run of moves by one unit, east or north in the order in which a straight line makes them. One
//! that is blocked is left out, which is all that sliding is. Only those that take the box into or out of columns need
//! a look at the world. The box is never in anything solid, and nothing here depends on where or which way round the
//! world lies.

use super::room::{HEADWAY, Met, Room};
use crate::overlay::PieceId;
use crate::sight::Face;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, MAX_HEIGHT, Point};
use crate::{Refusal, Walker};

#[derive(Clone, Copy)]
pub(crate) struct Sweep<'a> {
    walker: Walker<'a>,
    radius: i32,
    pub at: Point,
    pub(super) room: Room,
    /// The first thing that has stopped it on the level.
    pub met: Option<(Met, Face)>,
    /// What has stopped it rising.
    pub(super) bumped: Option<Met>,
    /// The first shut door that it has gone into.
    pub(super) door: Option<PieceId>,
    /// Whether terrain that has not come has stood in its way.
    pub(super) is_unsure: bool,
}

impl<'a> Sweep<'a> {
    /// A box at a point, if it is clear there.
    pub(crate) fn exactly_at(walker: Walker<'a>, radius: i32, at: Point) -> Result<Self, Met> {
        let room = Room::at(&walker, at, radius);
        let sweep = Self { walker, radius, at, room, met: None, bumped: None, door: None, is_unsure: false };
        room.inside.map_or(Ok(sweep), Err)
    }

    /// A box at a point, or as near to it as it is clear. Of two ways out it takes that further back from `heading`.
    ///
    /// It is pushed by no more than its radius, so its middle crosses no wall, and lifted only out of what its feet
    /// are in.
    #[inline]
    pub(super) fn near(walker: Walker<'a>, from: Point, heading: Point) -> Result<Self, Refusal> {
        Self::exactly_at(walker, walker.body.radius(), from).or_else(|_| Self::freed(walker, from, heading))
    }

    #[cold]
    fn freed(walker: Walker<'a>, from: Point, heading: Point) -> Result<Self, Refusal> {
        let (radius, height) = (walker.body.radius(), walker.body.height);
        let middle = Room::at(&walker, from, 1);
        let roof = if middle.buried_to > from.z { i32::MAX } else { middle.ceiling.bottom - 1 };
        let mut is_unsure = false;
        let mut clear = |mut at: Point| {
            let mut room = Room::at(&walker, at, radius);
            while room.buried_to > at.z && room.buried_to <= roof.min(from.z + height) {
                at.z = room.buried_to;
                room = Room::at(&walker, at, radius);
            }
            if room.inside.is_some() && room.ceiling.bottom > at.z {
                at.z = at.z.min(room.ceiling.bottom - height).max(room.floors.highest());
            }
            is_unsure |= room.inside == Some(Met::Unloaded);
            Self::exactly_at(walker, radius, at).ok()
        };
        let pushes = |middle: i32| {
            let out =
                [(radius - middle).rem_euclid(ACROSS_UNITS), -(middle + radius).rem_euclid(ACROSS_UNITS)];
            [0].into_iter().chain(out.into_iter().filter(move |push| (1..=radius).contains(&push.abs())))
        };
        let spots = pushes(from.x).flat_map(|x| pushes(from.y).map(move |y| (from.x + x, from.y + y)));
        let nearest = spots.filter_map(|(x, y)| clear(Point::new(x, y, from.z))).min_by_key(|sweep| {
            let [x, y, z] = [sweep.at.x - from.x, sweep.at.y - from.y, sweep.at.z - from.z].map(i64::from);
            let (east, north) = (i64::from(heading.x), i64::from(heading.y));
            (x * x + y * y + z * z, z, x * east + y * north, x * north - y * east)
        });
        nearest.ok_or(if is_unsure { Refusal::Unloaded } else { Refusal::NoSurface })
    }

    #[inline]
    pub(crate) fn is_grounded(&self) -> bool {
        self.room.floors.highest() == self.at.z
    }

    /// Moves along a straight line, as far as it can. It keeps to the ground unless it is to rise.
    pub(crate) fn slide(&mut self, by: Point) {
        let parts = i64::from(by.z.unsigned_abs().div_ceil(HEADWAY as u32).max(1));
        for part in 0..parts {
            let share =
                |whole: i32| (i64::from(whole) * (part + 1) / parts - i64::from(whole) * part / parts) as i32;
            self.rise(share(by.z).max(0));
            self.glide([share(by.x), share(by.y)], by.z <= 0, |_| true);
            self.sink(-share(by.z).min(0));
        }
        self.is_unsure |= self.room.floors.unknown == self.at.z && !self.is_grounded();
    }

    fn rise(&mut self, by: i32) {
        let ceiling = self.room.ceiling;
        let room = (ceiling.bottom - self.walker.body.height - self.at.z).max(0);
        if by > room {
            self.bumped.get_or_insert(ceiling.what);
            self.is_unsure |= ceiling.what == Met::Unloaded;
        }
        self.set_height(self.at.z + by.min(room));
    }

    fn sink(&mut self, by: i32) {
        let floors = self.room.floors;
        self.set_height((self.at.z - by).max(floors.highest()).max(floors.unknown));
    }

    #[inline]
    fn set_height(&mut self, height: i32) {
        if height != self.at.z && height.abs() <= MAX_HEIGHT * HEIGHT_UNITS {
            self.at.z = height;
            self.room = self.room_at(self.at);
        }
    }

    /// Moves on the level, for as long as `goes_on` says so after each change of columns. Says whether it always did.
    pub(crate) fn glide(
        &mut self,
        by: [i32; 2],
        sticks: bool,
        mut goes_on: impl FnMut(&Self) -> bool,
    ) -> bool {
        let (lengths, signs) = (by.map(|by| i64::from(by.unsigned_abs())), by.map(i32::signum));
        // Where the line makes two moves at once, that to its right comes first.
        let first = usize::from(signs[0] != signs[1]);
        let (mut made, mut is_blocked) = ([0; 2], [false; 2]);
        loop {
            let next = [0, 1].map(|axis| {
                let number = made[axis] + i64::from(self.border_ahead(axis, signs[axis]));
                (number <= lengths[axis] && !is_blocked[axis]).then_some(number)
            });
            // The line makes move n of an axis at (2n − 1) / 2 of that axis's length.
            let moment = |axis: usize, number: i64| (2 * number - 1) * lengths[1 - axis];
            let due = [first, 1 - first].into_iter().filter_map(|axis| Some((axis, next[axis]?)));
            let due = due.min_by_key(|&(axis, number)| moment(axis, number));
            let mut until = lengths;
            if let Some((axis, number)) = due {
                until[axis] = number - 1;
                until[1 - axis] = (moment(axis, number) + lengths[axis] - i64::from(axis == first)).max(0)
                    / (2 * lengths[axis]);
            }
            for axis in [0, 1].into_iter().filter(|&axis| !is_blocked[axis]) {
                self.at = shifted(self.at, axis, signs[axis] * (until[axis] - made[axis]) as i32);
            }
            let Some((axis, _)) = due else { return true };
            made = until;
            made[axis] += 1;
            is_blocked[axis] = !self.cross(axis, signs[axis], sticks);
            is_blocked[1 - axis] &= is_blocked[axis];
            if !goes_on(self) {
                return false;
            }
        }
    }

    /// How many units on the box next enters or leaves columns.
    #[inline]
    fn border_ahead(&self, axis: usize, sign: i32) -> i32 {
        let ahead = self.ahead(axis, sign);
        ((-ahead - self.radius).rem_euclid(ACROSS_UNITS))
            .min((self.radius - ahead - 1).rem_euclid(ACROSS_UNITS))
            + 1
    }

    /// Its middle, counted the way that it goes.
    #[inline]
    fn ahead(&self, axis: usize, sign: i32) -> i32 {
        [self.at.x, self.at.y][axis] * sign
    }

    /// Moves by the one unit that takes it into or out of columns, if it may.
    fn cross(&mut self, axis: usize, sign: i32, sticks: bool) -> bool {
        let (to, enters) =
            (shifted(self.at, axis, sign), (self.ahead(axis, sign) + self.radius) % ACROSS_UNITS == 0);
        let is_safe = self.is_grounded() && self.room.hazard.is_none();
        let next = if enters { self.enter(to, axis) } else { self.leave(to, sticks) };
        match next.and_then(|(to, room)| room.hazard.filter(|_| is_safe).map_or(Ok((to, room)), Err)) {
            Ok((to, room)) => {
                self.door = self.door.or(room.doors[axis].filter(|_| self.room.doors[axis].is_none()));
                (self.at, self.room) = (to, room);
                true
            }
            Err(met) => {
                let face =
                    [[Face::East, Face::West], [Face::North, Face::South]][axis][usize::from(sign > 0)];
                self.met.get_or_insert((met, face));
                self.is_unsure |= met == Met::Unloaded;
                false
            }
        }
    }

    fn enter(&self, to: Point, axis: usize) -> Result<(Point, Room), Met> {
        let level = self.room_at(to);
        if let Some(wall) = level.walls[axis] {
            return Err(Met::Piece(wall));
        }
        let onto_ledge = level.ledge.map(|z| Point { z, ..to }).map(|to| self.step_up(to, self.room_at(to)));
        onto_ledge.filter(Result::is_ok).unwrap_or_else(|| self.step_up(to, level))
    }

    /// The lowest point at or over `to` where the box is clear, if that is a step from the floors that it leaves.
    #[inline]
    fn step_up(&self, mut to: Point, mut room: Room) -> Result<(Point, Room), Met> {
        let (body, here, first) = (self.walker.body, &self.room, room.inside.unwrap_or(Met::Terrain));
        while let Some(met) = room.inside {
            if met == Met::Unloaded {
                return Err(met);
            } else if room.clears_at == to.z || room.clears_at - here.floors.highest() > body.highest_step() {
                return Err(first);
            }
            to.z = room.clears_at;
            room = self.room_at(to);
        }
        let has_headroom = here.ceiling.bottom >= to.z + body.ducked_height();
        let is_a_step = || room.floors.highest() == to.z && here.floors.is_a_step_under(room.floors, body);
        if to.z == self.at.z || (has_headroom && is_a_step()) { Ok((to, room)) } else { Err(first) }
    }

    fn leave(&self, to: Point, sticks: bool) -> Result<(Point, Room), Met> {
        let (body, room) = (self.walker.body, self.room_at(to));
        let floor = room.floors.highest();
        if floor == to.z || !self.is_grounded() || !(sticks || room.ducks) {
            Ok((to, room))
        } else if room.floors.unknown > floor && to.z - room.floors.unknown <= body.highest_step() {
            Err(Met::Unloaded)
        } else if room.ducks || room.floors.is_a_step_under(self.room.floors, body) {
            let down = Point { z: floor, ..to };
            Ok((down, self.room_at(down)))
        } else {
            Ok((to, room))
        }
    }

    #[inline]
    fn room_at(&self, at: Point) -> Room {
        Room::at(&self.walker, at, self.radius)
    }
}

#[inline]
fn shifted(at: Point, axis: usize, by: i32) -> Point {
    if axis == 0 { Point { x: at.x + by, ..at } } else { Point { y: at.y + by, ..at } }
}
