//! A body that walks, jumps, swims and climbs by one input a tick.

use serde::{Deserialize, Serialize};

use super::input::{Input, check_ticks_per_second, root_up};
use super::room::{columns_of, liquid_at};
use super::{Met, Sweep};
use crate::overlay::{Flags, PieceId, Record};
use crate::sight::Face;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Place, Point, Tile};
use crate::store::Digest;
use crate::walk::scan::water_over;
use crate::walk::{ROUGH_HEIGHT, Stand, Traits};
use crate::{Error, Refusal, Walker};

/// How fast a character runs if its body has no speed: 5 m/s, in 1/256 m a second.
pub const DEFAULT_SPEED: i32 = 5 * ACROSS_UNITS;
/// Nothing falls faster: 60 m/s.
const TERMINAL_SPEED: i64 = 60 * HEIGHT_UNITS as i64;

/// How a character gets along. In a liquid and on a ladder it has half its speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Gait {
    /// It is on its feet, moving or not.
    Walking,
    /// It jumps or falls.
    Airborne,
    /// It holds a ladder.
    Climbing,
    /// It stands in water over a quarter of its height.
    Wading,
    /// It is at the top of deep water, or rises to that.
    Swimming,
    /// It is in water that it can neither wade nor swim in.
    Submerged,
    /// It is in lava.
    InLava,
}

/// All that the next input needs to know of a body that moves freely.
// Its fields are part of the save format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    /// The middle of its feet.
    pub feet: Point,
    /// Whether something holds it up, other than a ladder's rungs.
    pub grounded: bool,
    /// How it gets along.
    pub gait: Gait,
    /// Its speed upwards in height units a second, times the ticks in a second.
    rise: i32,
    /// The parts of a unit that it has moved and that are not in `feet` yet, so that no speed is lost to rounding.
    carry: [i32; 3],
    /// How far it is under the highest point since it was last held.
    fallen: u32,
}

/// What one input did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stride {
    /// The character afterwards.
    pub character: Character,
    /// If it has come down on something or caught a ladder, from how high, in 1/255 m.
    pub landed: Option<u32>,
    /// What stopped it, as in a [`Slid`](super::Slid).
    pub met: Option<(Met, Face)>,
    /// The shut door or hatch that let it in.
    pub door: Option<PieceId>,
}

/// The ladder between two surfaces of a column.
#[derive(Clone, Copy)]
struct Shaft<'a> {
    tile: Tile,
    low: i32,
    high: i32,
    /// The hatch at its top, and the height of the feet when the head touches that.
    hatch: Option<(&'a Record, i32)>,
}

impl Character {
    /// One that stands with the middle of its feet here. If it cannot, its first input finds that out.
    pub const fn standing(feet: Point) -> Self {
        Self { feet, grounded: true, gait: Gait::Walking, rise: 0, carry: [0; 3], fallen: 0 }
    }

    /// Whether it stays where it is without an input.
    pub fn is_held(&self) -> bool {
        self.grounded || self.gait == Gait::Climbing
    }

    /// How far it has fallen on becoming a `later` one, if that has landed.
    pub(crate) fn landing(&self, later: &Self) -> Option<u32> {
        let has_landed = !self.is_held() && self.gait != Gait::Swimming && later.is_held();
        has_landed.then(|| self.fallen.saturating_add_signed(self.feet.z - later.feet.z))
    }

    pub(crate) fn add_to(&self, digest: &mut Digest) {
        let Self { feet, grounded, gait, rise, carry, fallen } = *self;
        digest.add_pair(feet.x, feet.y).add_pair(feet.z, rise).add_pair(carry[0], carry[1]);
        digest.add_pair(carry[2], (gait as i32) << 1 | i32::from(grounded)).add(fallen.into());
    }

    /// Moves on by a part of a unit along an axis, and gives the whole units that are due.
    fn carried(&mut self, axis: usize, parts: i64, to_a_unit: i64) -> i32 {
        let all = i64::from(self.carry[axis]) % to_a_unit + parts;
        self.carry[axis] = (all % to_a_unit) as i32;
        (all / to_a_unit) as i32
    }

    /// How far it rises in a tick of free flight. That in which it turns takes it to the very top of its jump.
    fn fly(&mut self, gravity: i64, rate: i64) -> i32 {
        let before = i64::from(self.rise).clamp(-TERMINAL_SPEED * rate, 4 * TERMINAL_SPEED * rate);
        let after = (before - gravity).max(if before > 0 { 0 } else { -TERMINAL_SPEED * rate });
        self.rise = after as i32;
        let parts = if after == 0 { before * before / gravity } else { before + after };
        self.carried(2, parts, 2 * rate * rate)
    }

    fn stop_flying(&mut self) {
        (self.rise, self.carry[2]) = (0, 0);
    }
}

impl<'a> Walker<'a> {
    /// What one tick's input does to a character of this body. It allocates nothing.
    ///
    /// Terrain that has not come is a wall to it. Refused as a [`slide`](Self::slide) is from a point with no room.
    /// Fails past the world's limits, and for 0 ticks a second or more than
    /// [`MAX_TICKS_PER_SECOND`](super::MAX_TICKS_PER_SECOND).
    ///
    /// ```
    /// use wallwalk_core::prelude::*;
    /// use wallwalk_core::walk::{Character, Input};
    /// let mut world = World::new(Catalogue::builtin());
    /// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
    ///
    /// let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE)?;
    /// let mut hero = Character::standing(Point::from_metres(2.0, 2.0, 1.0)?);
    /// for _ in 0..60 {
    ///     hero = walker.stride(hero, Input::toward(1.0, 0.0)?, 60)?.character;
    /// }
    /// assert_eq!(hero.feet.metres(), [7.0, 2.0, 1.0]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn stride(&self, character: Character, input: Input, ticks_per_second: u32) -> Result<Stride, Error> {
        character.feet.checked()?;
        Ok(self.stride_where(character, input, check_ticks_per_second(ticks_per_second)?, |_| true)?)
    }

    /// [`stride`](Self::stride), leaving out as little of the move as it must to end where it `may_be`.
    pub(crate) fn stride_where(
        &self,
        before: Character,
        input: Input,
        ticks_per_second: u32,
        may_be: impl Fn(&Character) -> bool,
    ) -> Result<Stride, Refusal> {
        let stride = |character: Character, met, door| {
            let landed = before.landing(&character);
            let drop = before.feet.z - character.feet.z;
            let fallen = if character.is_held() { 0 } else { before.fallen.saturating_add_signed(drop) };
            Stride { character: Character { fallen, ..character }, landed, met, door }
        };
        let (rate, speed) = (i64::from(ticks_per_second), self.body.speed.unwrap_or(DEFAULT_SPEED));
        let shaft = if input.climb == 0 { None } else { self.shaft(before.feet, input.climb > 0) };
        if let Some(shaft) = shaft.filter(|shaft| self.within(shaft.tile, before.feet) == before.feet) {
            let (after, door) = self.climb_on(before, shaft, input.climb.signum(), (speed, rate));
            return Ok(if may_be(&after) { stride(after, None, door) } else { stride(before, None, None) });
        } else if self.is_in_hatch(&before) {
            return Ok(stride(before, None, None));
        }

        let start = Sweep::near(*self, before.feet, Point::default())?;
        let mut wish = self.settled(before, &start);
        let speed = if matches!(wish.gait, Gait::Walking | Gait::Airborne) { speed } else { speed / 2 };
        let by = match shaft {
            Some(shaft) => self.reach_for(&mut wish, shaft.tile, (speed, rate)),
            None => self.steer(&mut wish, input, (speed, rate)),
        };
        let (major, minor) =
            if by.x.abs() >= by.y.abs() { ([1, 0, 1], [0, 1, 1]) } else { ([0, 1, 1], [1, 0, 1]) };
        for [x, y, z] in [[1, 1, 1], major, minor, [0, 0, 1], [1, 1, 0]] {
            let (mut sweep, mut after) = (start, wish);
            sweep.slide(Point::new(by.x * x, by.y * y, by.z * z));
            if sweep.bumped.is_some() || (z == 0 && by.z != 0) {
                after.stop_flying();
            }
            let (after, slid) = (self.settled(after, &sweep), sweep.outcome());
            if may_be(&after) {
                return Ok(stride(after, slid.met, slid.door));
            }
        }
        Ok(stride(Character { rise: 0, ..before }, None, None))
    }

    /// A character as it is in the world now, with no time passing: out of what it was in, and held or not.
    pub(crate) fn settle(&self, character: Character) -> Result<Character, Refusal> {
        if self.is_in_hatch(&character) {
            return Ok(character);
        }
        let sweep = Sweep::near(*self, character.feet, Point::default())?;
        let is_unsure = sweep.room.floors.unknown == sweep.at.z && !sweep.is_grounded() && character.grounded;
        if is_unsure { Err(Refusal::Unloaded) } else { Ok(self.settled(character, &sweep)) }
    }

    /// The move that an input asks for.
    fn steer(&self, character: &mut Character, input: Input, (speed, rate): (i32, i64)) -> Point {
        let [east, north] = input.velocity(speed);
        let (x, y) = (character.carried(0, east, rate), character.carried(1, north, rate));
        let (feet, gravity) = (character.feet, i64::from(self.body.gravity));
        if input.jump && character.is_held() {
            let height = if character.grounded { self.body.jump.into() } else { 0 };
            character.rise = root_up(2 * gravity * height * rate * rate) as i32;
            (character.grounded, character.gait) = (false, Gait::Airborne);
        }
        let z = match character.gait {
            _ if character.is_held() => 0,
            Gait::Swimming => {
                let top = self.water_top_at(feet).unwrap_or(feet.z);
                character.carried(2, speed.into(), rate).min(top - feet.z)
            }
            _ => character.fly(gravity, rate),
        };
        Point::new(x, y, z)
    }

    /// The move by which it gets its whole box into a ladder's tile.
    fn reach_for(&self, character: &mut Character, tile: Tile, (speed, rate): (i32, i64)) -> Point {
        let (feet, inside) = (character.feet, self.within(tile, character.feet));
        let most = (i64::from(speed) * 2 / 3 / rate).max(1) as i32;
        character.gait = Gait::Climbing;
        character.stop_flying();
        Point::new((inside.x - feet.x).clamp(-most, most), (inside.y - feet.y).clamp(-most, most), 0)
    }

    /// Takes it up (1) or down (−1) a shaft, and tells of a shut hatch as it goes in.
    fn climb_on(
        &self,
        mut character: Character,
        shaft: Shaft<'_>,
        way: i8,
        (speed, rate): (i32, i64),
    ) -> (Character, Option<PieceId>) {
        let from = character.feet.z;
        let by = character.carried(2, i64::from(way) * i64::from(speed / 2), rate);
        let to = (from + by).clamp(shaft.low, shaft.high);
        (character.feet.z, character.rise, character.grounded, character.gait) =
            (to, 0, false, Gait::Climbing);
        if (to == shaft.low || to == shaft.high)
            && let Ok(sweep) = Sweep::exactly_at(*self, self.body.radius(), character.feet)
        {
            let carry = character.carry;
            character = self.settled(character, &sweep);
            character.carry = if by == 0 { carry } else { character.carry };
        }
        let enters =
            |&(_, touch): &(&Record, i32)| (from <= touch && to > touch) || (from == shaft.high && to < from);
        let hatch = shaft.hatch.filter(enters).filter(|(hatch, _)| !hatch.is(Flags::OPEN));
        (character, hatch.map(|(hatch, _)| hatch.id))
    }

    /// A character where a sweep has ended.
    fn settled(&self, mut character: Character, sweep: &Sweep<'_>) -> Character {
        let (feet, room, body) = (sweep.at, &sweep.room, self.body);
        let floats_up = room.is_wet && body.swims && self.water_top_at(feet).is_some_and(|top| top > feet.z);
        let grounded = sweep.is_grounded() && character.rise <= 0 && !floats_up;
        let holds_on = character.gait == Gait::Climbing && !grounded && self.shaft(feet, true).is_some();
        let liquid = if grounded {
            room.hazard
        } else {
            tiles_at(feet).filter_map(|tile| liquid_at(self, tile, feet.z)).max()
        };
        let is_deep = |tile| 4 * water_over(self.grid.terrain(tile), feet.z, body) > body.height;
        let gait = match liquid {
            _ if holds_on => Gait::Climbing,
            Some(Met::Lava) => Gait::InLava,
            _ if floats_up || (grounded && room.afloat == feet.z) => Gait::Swimming,
            Some(_) => Gait::Submerged,
            None if !grounded => Gait::Airborne,
            None if room.is_wet && tiles_at(feet).any(is_deep) => Gait::Wading,
            None => Gait::Walking,
        };
        if grounded || (gait == Gait::Swimming) != (character.gait == Gait::Swimming) {
            character.stop_flying();
        }
        Character { feet, grounded, gait, ..character }
    }

    fn water_top_at(&self, feet: Point) -> Option<i32> {
        tiles_at(feet).filter_map(|tile| self.water_top_over(tile, feet.z)).max()
    }

    /// The ladder that leads up or down from a point, as a tile step would take it.
    fn shaft(&self, feet: Point, up: bool) -> Option<Shaft<'a>> {
        if !self.body.uses_ladders() || 2 * self.body.radius() > ACROSS_UNITS {
            return None;
        }
        tiles_at(feet).find_map(|tile| self.shaft_in(tile, feet.z, up))
    }

    fn shaft_in(&self, tile: Tile, feet: i32, up: bool) -> Option<Shaft<'a>> {
        let stands = self.stands(tile);
        let next = stands.partition_point(|stand| stand.height < feet + i32::from(up));
        let (lower, upper) = (stands.get(next.checked_sub(1)?)?, *stands.get(next)?);
        let touch = upper.voxel() * HEIGHT_UNITS - self.body.height;
        let hatch = self.hatch(tile, upper).map(|slot| (self.records.get(slot), touch));
        let is_open = upper.is(Traits::LINKED) && hatch.is_none_or(|(hatch, _)| self.mover.passes(hatch));
        is_open.then_some(Shaft { tile, low: lower.height, high: upper.height, hatch })
    }

    /// Whether it is part of the way through a hatch, where it can only climb on or back.
    fn is_in_hatch(&self, &Character { feet, gait, .. }: &Character) -> bool {
        let shaft = (gait == Gait::Climbing).then(|| self.shaft(feet, true)).flatten();
        shaft.is_some_and(|shaft| shaft.hatch.is_some_and(|(_, touch)| feet.z > touch))
    }

    /// The nearest point at which its whole box is in one tile.
    fn within(&self, tile: Tile, feet: Point) -> Point {
        let radius = self.body.radius();
        let clamped =
            |at: i32, tile: i32| at.clamp(tile * ACROSS_UNITS + radius, (tile + 1) * ACROSS_UNITS - radius);
        Point::new(clamped(feet.x, tile.x), clamped(feet.y, tile.y), feet.z)
    }

    /// A character's place among tile walkers: the surface that it stands on, or else its tile and its height.
    pub(crate) fn place_of(&self, character: &Character) -> Place {
        let (feet, wider) = (character.feet, i32::from(self.body.width - 1) * ACROSS_UNITS / 2);
        let corner = Point::new(feet.x - wider, feet.y - wider, feet.z);
        let surface = |tile: Tile| {
            let near = self.near(tile)?;
            let is_under = |stand: &&Stand| (0..=self.body.highest_step()).contains(&(feet.z - stand.height));
            let stand =
                self.column(near, tile).iter().rfind(is_under).filter(|&&it| self.fits(near, tile, it))?;
            Some(Place::new(tile.x, tile.y, stand.height))
        };
        let (own, area) =
            (corner.voxel().tile(), columns_of(corner, self.body.radius().min(ACROSS_UNITS / 2)));
        let highest =
            || area.tiles().filter_map(surface).max_by_key(|place| (place.height, place.tile() == own));
        let stood = || surface(own).filter(|place| feet.z - place.height <= ROUGH_HEIGHT).or_else(highest);
        character.grounded.then(stood).flatten().unwrap_or(Place::new(own.x, own.y, feet.z))
    }

    /// The columns that a character's box reaches into.
    pub(crate) fn columns_under(&self, character: &Character) -> impl Iterator<Item = Tile> + use<> {
        columns_of(character.feet, self.body.radius()).tiles()
    }
}

/// The tile of a point. One on a border is in those on both sides, so that it does not matter which way round they lie.
fn tiles_at(at: Point) -> impl Iterator<Item = Tile> {
    columns_of(at, 1).tiles()
}
