//! The values that many operations take and give.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Answer;
use crate::{Catalogue, Error, FULL_STABILITY, Piece, PieceId, Place, Point, Voxel};

/// Something by its number or by its name.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Ref {
    Id(u64),
    Name(String),
}

/// A piece: its id, the name given with `as`, or `"#id"` where a language's numbers cannot hold the id.
pub type PieceRef = Ref;
/// A body: its index, or the name that it was registered under.
pub type BodyRef = Ref;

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

/// `[x, y, height]`: a tile, and metres.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(expecting = "a place: [x, y, height]")]
pub struct PlaceArg(i32, i32, f64);

impl PlaceArg {
    pub fn place(self) -> Result<Place, Error> {
        Place::from_metres(self.0, self.1, self.2)
    }

    pub fn places(all: &[Self]) -> Result<Vec<Place>, Error> {
        all.iter().map(|place| place.place()).collect()
    }
}

/// `[x, y, z]` in metres.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(expecting = "a point: [x, y, z]")]
pub struct PointArg(pub f64, pub f64, pub f64);

impl PointArg {
    pub fn point(self) -> Result<Point, Error> {
        Point::from_metres(self.0, self.1, self.2)
    }
}

/// A distance in metres, in 1/256 m.
pub fn distance(what: &str, metres: f64) -> Result<u32, Error> {
    u32::try_from(crate::space::across_from_metres(metres)?)
        .map_err(|_| Error::invalid(format_args!("the {what} cannot be negative")))
}

pub fn place(place: Place) -> Value {
    Value::Array(alloc::vec![place.x.into(), place.y.into(), place.metres().into()])
}

pub fn places(places: &[Place]) -> Value {
    list(places.iter().copied().map(place))
}

pub fn keys(ids: &[PieceId]) -> Value {
    list(ids.iter().map(|id| id.key()))
}

/// `collect`, with less code for each place that uses it.
pub fn list(items: impl Iterator<Item = impl Into<Value>>) -> Value {
    let mut list = Vec::new();
    for item in items {
        list.push(item.into());
    }
    Value::Array(list)
}

pub fn point(point: Point) -> Value {
    point.metres().as_slice().into()
}

pub fn voxel(voxel: Voxel) -> Value {
    <[i32; 3]>::from(voxel).as_slice().into()
}

/// Thousandths as a number from 0 to 1.
pub fn stability(thousandths: u16) -> f64 {
    f64::from(thousandths) / f64::from(FULL_STABILITY)
}

/// The word that serde gives a variant without fields.
pub fn word(variant: impl Serialize) -> Value {
    serde_json::to_value(variant).unwrap_or_default()
}

/// A piece's whole record.
pub fn piece(piece: &Piece, catalogue: &Catalogue) -> Answer {
    let answer = Answer::new()
        .with("id", piece.id.key())
        .with("kind", catalogue.kinds()[piece.kind.index()].name.as_str())
        .with("material", catalogue.materials()[piece.material.index()].name.as_str())
        .with("at", voxel(piece.origin))
        .with("turns", piece.turns.count())
        .with("owner", piece.owner)
        .with("hp", piece.hp)
        .with("full_hp", piece.full_hp)
        .with("state", word(piece.state()))
        .with("stability", stability(piece.stability))
        .with("grounded", piece.grounded)
        .with("anchored", piece.anchored)
        .with("protected", piece.protected)
        .with("burning", piece.burning)
        .with("version", piece.version);
    match piece.door {
        Some(door) => answer.with("open", door.open).with("access", word(door.access)),
        None => answer,
    }
}
