//! The values that many operations take and give. Each has a type of its own, so that a binding knows how to
//! carry it, and its summary stands for that of a key that has none.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::space::{height_from_metres, height_to_metres};
use crate::{
    Access, Catalogue, DamageState, Error, FULL_STABILITY, MaterialId, PieceId, Place, Point, Tile, Turns,
    Voxel, VoxelBox,
};

macro_rules! copied {
    ($($item:item)+) => { arguments! { $(#[derive(Copy)] $item)+ } };
}

copied! {
    /// A place to stand.
    #[serde(expecting = "a place: [x, y, height]")]
    pub struct Feet(i32, i32, f64);
    /// A point, in metres.
    #[serde(expecting = "a point: [x, y, z]")]
    pub struct Position(f64, f64, f64);
    /// A direction, of any length.
    pub struct Toward(pub [f64; 3]);
    /// A height, in metres.
    pub struct Height(pub f64);
    /// The entity's id.
    pub struct Id(pub u64);
    /// The game's own id for it.
    pub struct NewId(pub u64);
    /// The player or group that owns it.
    pub struct Owner(pub u64);
    /// The entity that does it, whose reach and rights are checked.
    pub struct By(pub u64);
    /// The piece's id.
    pub struct PieceKey(pub u64);
    /// The claim's id.
    pub struct ClaimKey(pub u64);
    /// The seed of its random numbers: 1 by default.
    pub struct Seed(pub u64);
    /// One of the game's block ids.
    pub struct BlockId(pub u32);
    /// How full a voxel is.
    pub struct Occupancy(pub u8);
}

arguments! {
    /// The piece.
    pub struct PieceRef(pub Ref);
    /// The body. The default one is 2 m tall and one tile wide.
    pub struct BodyRef(pub Ref);
    /// A name in the catalogue.
    pub struct Name(#[serde(deserialize_with = "name")] pub String);
    /// A tile or a voxel.
    pub struct Corner(pub Vec<i32>);
    /// Six numbers a ray: its start, then its end.
    pub struct Rays(pub Vec<f64>);

    /// Who moves, as doors see it. By default, anyone who opens public doors.
    pub struct Mover {
        /// It passes the owner-only doors of this owner.
        id: Option<Owner>,
        /// It passes those of these owners too.
        groups: Option<Vec<Owner>>,
        /// Unless this is true, as by default, it passes only doors that stand open.
        opens_doors: Option<bool>,
    }
}

answers! {
    /// Something by its number or by its name.
    #[derive(Clone, Debug)]
    #[serde(untagged)]
    pub enum Ref { Id(u64), Name(String) }
    /// The body's number.
    pub struct BodyIndex(pub usize);
    /// A change with nothing more to tell.
    pub struct Done {}

    /// A copy of a placed piece's record.
    pub struct Piece {
        /// Its id. A world never hands out an id twice.
        id: PieceKey,
        /// Its kind in the catalogue.
        kind: String,
        /// What it is made of now.
        material: String,
        /// The voxel of its origin cell.
        at: Voxel,
        /// Its quarter turns about that cell, from 0 to 3.
        turns: Turns,
        owner: Option<Owner>,
        /// The HP left.
        hp: u32,
        /// Its kind's HP times its material's toughness.
        full_hp: u32,
        state: DamageState,
        /// From 0 to 1. A piece with 0 is doomed, and waits to fall.
        stability: f64,
        /// Whether terrain holds it.
        grounded: bool,
        /// Whether the level's author fixed it in place.
        anchored: bool,
        /// Whether it takes no damage, and players may not remove it.
        protected: bool,
        /// Whether it is on fire.
        burning: bool,
        /// Counts the changes of its material, turn and door.
        version: u32,
        /// Whether a door or a hatch stands open.
        #[serde(skip_serializing_if = "Option::is_none")]
        open: Option<bool>,
        /// Who passes a door or a hatch while it is closed.
        #[serde(skip_serializing_if = "Option::is_none")]
        access: Option<Access>,
        /// Whether another zone holds it up, so that its stability is as it was stated.
        foreign: bool,
        /// If it is a site: how many ticks it had left to rise when it last gained HP.
        #[serde(skip_serializing_if = "Option::is_none")]
        ticks_left: Option<u32>,
        /// True if it came with a blueprint that took time to rise. Such a site holds other such pieces.
        #[serde(skip_serializing_if = "Option::is_none")]
        scaffolded: Option<bool>,
    }
}

/// A flag that is always the same, by which a typed language tells the shapes of an answer apart.
pub struct Always<const FLAG: bool>;

impl<const FLAG: bool> Serialize for Always<FLAG> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bool(FLAG)
    }
}

#[cfg(feature = "schema")]
impl<const FLAG: bool> schemars::JsonSchema for Always<FLAG> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> alloc::borrow::Cow<'static, str> {
        FLAG.to_string().into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"const": FLAG})
    }
}

impl<'de> Deserialize<'de> for Ref {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl Visitor<'_> for Either {
            type Value = Ref;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name or an id")
            }

            fn visit_u64<E: de::Error>(self, id: u64) -> Result<Ref, E> {
                Ok(Ref::Id(id))
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Ref, E> {
                Ok(Ref::Name(name.into()))
            }
        }
        deserializer.deserialize_any(Either)
    }
}

/// A catalogue trims its names, and may give them as numbers.
fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Number(number) => Ok(number.to_string()),
        other => String::deserialize(other).map(|name| name.trim().into()).map_err(de::Error::custom),
    }
}

impl Name {
    pub(super) fn material(given: &Option<Self>, catalogue: &Catalogue) -> Result<Option<MaterialId>, Error> {
        given.as_ref().map(|name| catalogue.material_id(&name.0)).transpose()
    }
}

impl Feet {
    pub(super) fn place(self) -> Result<Place, Error> {
        Place::from_metres(self.0, self.1, self.2)
    }

    pub(super) fn places(all: &[Self]) -> Result<Vec<Place>, Error> {
        all.iter().map(|feet| feet.place()).collect()
    }
}

impl From<Place> for Feet {
    fn from(place: Place) -> Self {
        Self(place.x, place.y, place.metres())
    }
}

impl Position {
    pub(super) fn point(self) -> Result<Point, Error> {
        Point::from_metres(self.0, self.1, self.2)
    }
}

impl From<Point> for Position {
    fn from(point: Point) -> Self {
        let [x, y, z] = point.metres();
        Self(x, y, z)
    }
}

/// What lies between two corners.
pub(super) enum Region {
    Columns(Tile, Tile),
    Voxels(VoxelBox),
}

impl Corner {
    pub(super) fn region(from: &Self, to: &Self) -> Result<Region, Error> {
        match (&from.0[..], &to.0[..]) {
            (&[x, y], &[far_x, far_y]) => Ok(Region::Columns(Tile::new(x, y), Tile::new(far_x, far_y))),
            (&[x, y, z], &[far_x, far_y, far_z]) => {
                Ok(Region::Voxels(VoxelBox::new(Voxel::new(x, y, z), Voxel::new(far_x, far_y, far_z))))
            }
            _ => Err(Error::invalid("`from` and `to` are both [x, y], or both [x, y, z]")),
        }
    }
}

impl Height {
    pub(super) fn from_units(units: i32) -> Self {
        Self(height_to_metres(units))
    }

    pub(super) fn units(self) -> Result<i32, Error> {
        height_from_metres(self.0)
    }
}

impl From<PieceId> for PieceKey {
    fn from(id: PieceId) -> Self {
        Self(id.key())
    }
}

impl Mover {
    pub(super) fn or_anyone(given: &Option<Self>) -> crate::Mover {
        given.as_ref().map_or_else(crate::Mover::default, |given| crate::Mover {
            id: given.id.map(|id| id.0),
            groups: owners(given.groups.as_deref().unwrap_or_default()),
            opens_doors: given.opens_doors.unwrap_or(true),
        })
    }
}

impl Piece {
    pub(super) fn new(piece: &crate::Piece, catalogue: &Catalogue) -> Self {
        Self {
            id: piece.id.into(),
            kind: catalogue.kinds()[piece.kind.index()].name.clone(),
            material: catalogue.materials()[piece.material.index()].name.clone(),
            at: piece.origin,
            turns: piece.turns,
            owner: piece.owner.map(Owner),
            hp: piece.hp,
            full_hp: piece.full_hp,
            state: piece.state(),
            stability: fraction(piece.stability),
            grounded: piece.grounded,
            anchored: piece.anchored,
            foreign: piece.foreign,
            ticks_left: Some(piece.ticks_left).filter(|&ticks| ticks > 0),
            scaffolded: piece.scaffolded.then_some(true),
            protected: piece.protected,
            burning: piece.burning,
            version: piece.version,
            open: piece.door.map(|door| door.open),
            access: piece.door.map(|door| door.access),
        }
    }
}

/// The rules' own values, as an answer gives them.
pub(super) fn each<T: Copy, U: From<T>>(all: &[T]) -> Vec<U> {
    all.iter().map(|&one| one.into()).collect()
}

pub(super) fn owners(all: &[Owner]) -> Vec<u64> {
    all.iter().map(|owner| owner.0).collect()
}

pub(super) fn turns(turns: Option<Turns>, yaw: Option<f64>) -> Result<Turns, Error> {
    match (turns, yaw) {
        (Some(_), Some(_)) => Err(Error::invalid("give `turns` or `yaw`, not both")),
        (None, Some(yaw)) => Turns::from_yaw(yaw),
        (turns, None) => Ok(turns.unwrap_or_default()),
    }
}

/// A distance in metres, in 1/256 m.
pub(super) fn distance(what: &str, metres: f64) -> Result<u32, Error> {
    u32::try_from(crate::space::across_from_metres(metres)?)
        .map_err(|_| Error::invalid(format_args!("the {what} cannot be negative")))
}

/// Thousandths of stability as a number from 0 to 1.
pub(super) fn fraction(thousandths: u16) -> f64 {
    f64::from(thousandths) / f64::from(FULL_STABILITY)
}
