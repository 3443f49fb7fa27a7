//! Who walks: a body's measures, and a mover's rights at doors.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::overlay::{Flags, Record};
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, MAX_HEIGHT, Place, Point};
use crate::store::Digest;

/// The most different bodies in one world, the default one included.
pub const MAX_BODIES: usize = 64;
/// The tallest body, in metres.
pub const MAX_BODY_HEIGHT: i32 = 64;
/// The widest body, in tiles.
pub const MAX_BODY_WIDTH: u8 = 4;
/// The greatest speed of a body, in metres a second.
pub const MAX_SPEED: i32 = 100;
/// The greatest gravity, in metres a second each second.
const MAX_GRAVITY: i32 = 200;
/// By default a body's box is this far in from the borders of its tiles: 0.2 m.
const INSET: i32 = ACROSS_UNITS / 5;

/// Names a body that a world has registered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BodyId(u8);

impl BodyId {
    /// The default body, which every world has.
    pub const DEFAULT: Self = Self(0);

    /// The id of the body that was registered as number `index`, for a binding or a message.
    #[inline]
    pub const fn from_index(index: u8) -> Self {
        Self(index)
    }

    /// Its number: 0 for the default body, then in order of registering.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The measures that decide where something can walk. Heights are in 1/255 m.
///
/// ```
/// use wallwalk_core::{Body, Catalogue, World};
/// let mut ogre = Body::default();
/// (ogre.height, ogre.width) = (3 * 255, 2);
/// let ogre = World::new(Catalogue::builtin()).register_body(ogre)?;
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// The headroom that it needs; 2 m by default.
    pub height: i32,
    /// It covers this many tiles each way, from its position east and north; 1 by default.
    pub width: u8,
    /// The most that it rises or sinks in a step on bare terrain; by default 441, a slope of 60°.
    pub terrain_step: i32,
    /// The same where either end is built; half a metre by default.
    pub built_step: i32,
    /// The deepest water that it stands in; 1 m by default.
    pub wade: i32,
    /// How far down it jumps where it cannot step; 0 by default.
    pub drop: i32,
    /// Whether it uses ladders, as it does by default. A wide body never does.
    pub climbs: bool,
    /// Whether it stands at the top of water that is too deep to wade. Off by default.
    #[serde(default)]
    pub swims: bool,
    /// Whether it keeps other solid bodies of a zone out of its place. Off by default.
    #[serde(default)]
    pub solid: bool,
    /// Whether its entities in a zone are [characters](super::Character), and not tile walkers. Off by default.
    #[serde(default)]
    pub free: bool,
    /// Half the side of its box, in 1/256 m. Without one the box is 0.2 m in from the borders of its tiles, which
    /// makes 0.3 m for the default body.
    #[serde(default)]
    pub radius: Option<i32>,
    /// In 1/256 m a second. It also limits the tile steps that a client may ask for. Without one those have only
    /// their rate, and a character runs at [`DEFAULT_SPEED`](super::DEFAULT_SPEED).
    #[serde(default)]
    pub speed: Option<i32>,
    /// What pulls a character down, a second each second; 20 m by default.
    #[serde(default = "usual_gravity")]
    pub gravity: i32,
    /// How high a character jumps; 1 m by default.
    #[serde(default = "usual_jump")]
    pub jump: i32,
}

/// Whether it is free, its radius, speed, gravity and jump.
pub(crate) type Motion = (bool, Option<i32>, Option<i32>, i32, i32);

const fn usual_gravity() -> i32 {
    20 * HEIGHT_UNITS
}

const fn usual_jump() -> i32 {
    HEIGHT_UNITS
}

impl Default for Body {
    fn default() -> Self {
        Self {
            height: 510,
            width: 1,
            terrain_step: 441,
            built_step: 128,
            wade: 255,
            drop: 0,
            climbs: true,
            swims: false,
            solid: false,
            free: false,
            radius: None,
            speed: None,
            gravity: usual_gravity(),
            jump: usual_jump(),
        }
    }
}

impl Body {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(1..=MAX_BODY_WIDTH).contains(&self.width) {
            return Err(Error::invalid(format_args!(
                "a body's width must be from 1 to {MAX_BODY_WIDTH} tiles"
            )));
        }
        let (up, across) = (HEIGHT_UNITS, ACROSS_UNITS);
        let measures = [
            ("height", self.height, 1, MAX_BODY_HEIGHT, up, "m"),
            ("terrain step", self.terrain_step, 0, MAX_HEIGHT, up, "m"),
            ("built step", self.built_step, 0, MAX_HEIGHT, up, "m"),
            ("wading depth", self.wade, 0, MAX_HEIGHT, up, "m"),
            ("drop", self.drop, 0, MAX_HEIGHT, up, "m"),
            ("radius", self.radius(), 1, i32::from(MAX_BODY_WIDTH) / 2, across, "m"),
            ("speed", self.speed.unwrap_or(1), 1, MAX_SPEED, across, "m/s"),
            ("gravity", self.gravity, 1, MAX_GRAVITY, up, "m/s²"),
            ("jump", self.jump, 0, MAX_BODY_HEIGHT, up, "m"),
        ];
        for (what, value, least, most, units, unit) in measures {
            if !(least..=most * units).contains(&value) {
                let [least, value] = [least, value].map(|count| f64::from(count) / f64::from(units));
                return Err(Error::invalid(format_args!(
                    "a body's {what} must be from {least:.3} to {most} {unit}, not {value:.3}"
                )));
            }
        }
        Ok(())
    }

    /// Half the side of its box, in 1/256 m.
    #[inline]
    pub fn radius(&self) -> i32 {
        self.radius.unwrap_or(i32::from(self.width) * ACROSS_UNITS / 2 - INSET)
    }

    /// The middle of its feet at a place.
    #[inline]
    pub(crate) fn feet(&self, at: Place) -> Point {
        let middle = |tile: i32| {
            tile.saturating_mul(ACROSS_UNITS).saturating_add(i32::from(self.width) * ACROSS_UNITS / 2)
        };
        Point::new(middle(at.x), middle(at.y), at.height)
    }

    /// The headroom that it needs between two surfaces.
    #[inline]
    pub(crate) fn ducked_height(&self) -> i32 {
        (self.height - self.built_step).max(1)
    }

    /// The measures of free movement, which the formats hold apart from the rest.
    pub(crate) fn motion(&self) -> Motion {
        (self.free, self.radius, self.speed, self.gravity, self.jump)
    }

    pub(crate) fn with_motion(self, (free, radius, speed, gravity, jump): Motion) -> Self {
        Self { free, radius, speed, gravity, jump, ..self }
    }

    pub(crate) fn add_to(&self, digest: &mut Digest) {
        digest.add_pair(self.height, self.terrain_step).add_pair(self.built_step, self.wade);
        let traits = i32::from(self.solid) << 9 | i32::from(self.swims) << 8 | i32::from(self.climbs);
        digest.add_pair(self.drop, i32::from(self.width) << 1 | traits);
        if self.motion() != Self::default().motion() {
            digest.add_pair(self.radius(), self.speed.unwrap_or(0)).add_pair(self.gravity, self.jump);
            digest.add(self.free.into());
        }
    }

    #[inline]
    pub(crate) fn uses_ladders(&self) -> bool {
        self.climbs && self.width == 1
    }

    /// The most that it rises or sinks in one step.
    #[inline]
    pub(crate) fn step_limit(&self, built: bool) -> i32 {
        core::hint::select_unpredictable(built, self.built_step, self.terrain_step)
    }

    /// The most that any step may rise or sink, on terrain or on pieces.
    #[inline]
    pub(crate) fn highest_step(&self) -> i32 {
        self.terrain_step.max(self.built_step)
    }
}

/// Who is moving, as doors see it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mover {
    /// Passes the owner-only doors of this owner.
    pub id: Option<u64>,
    /// Passes the owner-only doors of these owners too.
    pub groups: Vec<u64>,
    /// Without this it passes only doors that stand open.
    pub opens_doors: bool,
}

impl Mover {
    /// A mover with no id that opens public doors: the default.
    pub const ANYONE: &'static Self = &Self { id: None, groups: Vec::new(), opens_doors: true };
    /// A mover that opens no door.
    pub const ANIMAL: &'static Self = &Self { id: None, groups: Vec::new(), opens_doors: false };

    /// A mover with an id and no groups, who opens doors.
    pub const fn new(id: u64) -> Self {
        Self { id: Some(id), groups: Vec::new(), opens_doors: true }
    }

    /// Whether it is this owner, or has the owner among its groups.
    pub fn acts_for(&self, owner: u64) -> bool {
        self.id == Some(owner) || self.groups.contains(&owner)
    }

    pub(crate) fn passes(&self, door: &Record) -> bool {
        let has_access =
            || !door.is(Flags::OWNER_ONLY) || door.owner().is_some_and(|owner| self.acts_for(owner));
        door.is(Flags::OPEN) || (self.opens_doors && has_access())
    }
}

impl Default for Mover {
    fn default() -> Self {
        Self::ANYONE.clone()
    }
}
