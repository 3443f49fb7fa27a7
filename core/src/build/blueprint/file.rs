//! Blueprints as JSON and YAML.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use serde::{Deserialize, Serialize};

use super::sketch::Part;
use super::{Blueprint, check_size};
use crate::files::Source;
use crate::store::Gather;
use crate::{Access, Door, Error, Place, Turns};

/// The version of the blueprint format that this release writes, and the newest that it reads.
pub const BLUEPRINT_VERSION: u32 = 1;

/// An integer that may be written as `5.0`, as Godot does.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "i32")]
struct Whole(i32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let whole = value as i32;
        if f64::from(whole) == value {
            Ok(Self(whole))
        } else {
            Err(format!("{value:?} is not a whole number in range"))
        }
    }
}

impl From<Whole> for i32 {
    fn from(whole: Whole) -> Self {
        whole.0
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a blueprint: a mapping with `name` and `pieces`")]
struct File {
    #[serde(rename = "version")]
    _version: Option<Whole>,
    name: String,
    pieces: Vec<Entry>,
    spots: Option<BTreeMap<String, (Whole, Whole, f64)>>,
}

/// Read first, so that a newer file is told as such and not by its first unknown key.
#[derive(Deserialize)]
struct Versioned {
    version: Whole,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a piece: a mapping with `kind` and `at`")]
struct Entry {
    kind: String,
    at: [Whole; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    turns: Option<Whole>,
    #[serde(skip_serializing_if = "Option::is_none")]
    material: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    access: Option<Access>,
}

impl Blueprint {
    /// Reads a JSON or YAML file, as [`files::read`](crate::files::read) does. `name` is for error messages.
    ///
    /// Fails, with the line and the cause, for a malformed file, and also for a newer version, an empty list
    /// and past [`MAX_BLUEPRINT_PIECES`](super::MAX_BLUEPRINT_PIECES).
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let source = Source::new(name, bytes)?;
        let whole = |cause| source.error(None, cause);
        if let Ok(Versioned { version: Whole(version) }) = source.parse(PhantomData)
            && !(1..=BLUEPRINT_VERSION).contains(&version.cast_unsigned())
        {
            return Err(whole(Error::format(format_args!(
                "the blueprint is of version {version}, and this release reads version {BLUEPRINT_VERSION}"
            ))));
        }
        let file: File = source.parse(PhantomData)?;
        check_size(file.pieces.len()).map_err(whole)?;
        let part = |entry: Entry| Part {
            kind: entry.kind.into(),
            at: entry.at.map(i32::from).into(),
            turns: Turns::new(entry.turns.map_or(0, i32::from)),
            material: entry.material,
            door: Door { open: entry.open.unwrap_or(false), access: entry.access.unwrap_or_default() },
        };
        let spot = |(name, (Whole(x), Whole(y), height))| {
            Ok((name, Place::from_metres(x, y, height).map_err(whole)?))
        };
        Ok(Self {
            name: file.name,
            parts: file.pieces.into_iter().map(part).collect(),
            spots: file.spots.into_iter().flatten().map(spot).collect::<Result<_, Error>>()?,
        })
    }

    /// The blueprint as JSON with one piece a line, which [`read`](Self::read) gives back equal.
    pub fn to_json(&self) -> String {
        let line = |part: &Part| {
            json(&Entry {
                kind: part.kind.as_ref().into(),
                at: [part.at.x, part.at.y, part.at.z].map(Whole),
                turns: Some(Whole(part.turns.into())).filter(|turns| turns.0 > 0),
                material: part.material.clone(),
                open: part.door.open.then_some(true),
                access: Some(part.door.access).filter(|&access| access != Access::Public),
            })
        };
        let spots: BTreeMap<_, _> =
            self.spots.iter().map(|(name, spot)| (name, (spot.x, spot.y, spot.metres()))).gather();
        format!(
            "{{\"version\":{BLUEPRINT_VERSION},\"name\":{},\"spots\":{},\"pieces\":[\n{}\n]}}\n",
            json(&self.name),
            json(&spots),
            self.parts.iter().map(line).collect::<Vec<_>>().join(",\n")
        )
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
