//! Blueprints as JSON and YAML.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::build::blueprint::sketch::Part;
use crate::build::blueprint::{BLUEPRINT_VERSION, Blueprint, check_size};
use crate::files::{Fault, Field, read_fields};
use crate::names;
use crate::{Access, Door, Error, Place, Turns, Voxel};

/// A piece as it is written.
#[derive(Serialize)]
struct Entry<'a> {
    kind: &'a str,
    at: Voxel,
    #[serde(skip_serializing_if = "Option::is_none")]
    turns: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    material: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    access: Option<Access>,
}

impl Blueprint {
    /// Reads a JSON or YAML file, as [`files::read`](crate::files::read) does. `name` is for error messages.
    ///
    /// Keys and words match in any letter case.
    ///
    /// Fails, with the line and the cause, for a malformed file, and also for a newer version, an empty list
    /// and past [`MAX_BLUEPRINT_PIECES`](super::MAX_BLUEPRINT_PIECES).
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        read_fields(name, bytes, ("blueprint", BLUEPRINT_VERSION), blueprint)
    }

    /// The blueprint as JSON with one piece a line, which [`read`](Self::read) gives back equal.
    pub fn to_json(&self) -> String {
        let line = |part: &Part| {
            json(&Entry {
                kind: &part.kind,
                at: part.at,
                turns: Some(part.turns.count()).filter(|&turns| turns > 0),
                material: part.material.as_deref(),
                open: part.door.open.then_some(true),
                access: Some(part.door.access).filter(|&access| access != Access::Public),
            })
        };
        let spots: BTreeMap<_, _> =
            self.spots.iter().map(|(name, spot)| (name, (spot.x, spot.y, spot.metres()))).collect();
        format!(
            "{{\"version\":{BLUEPRINT_VERSION},\"name\":{},\"spots\":{},\"pieces\":[\n{}\n]}}\n",
            json(&self.name),
            json(&spots),
            self.parts.iter().map(line).collect::<Vec<_>>().join(",\n")
        )
    }
}

fn blueprint(root: Field) -> Result<Blueprint, Fault> {
    let [_, name, pieces, named] = root.map("a blueprint", ["version", "name", "pieces", "spots"])?;
    let name = name.text()?;
    check_size(pieces.items().len()).map_err(|cause| pieces.blame(cause))?;
    let parts = pieces.items().map(part).collect::<Result<_, _>>()?;
    let mut spots = BTreeMap::new();
    for (key, place) in named.entries()? {
        if spots.insert(key.text()?, spot(place)?).is_some() {
            return Err(key.fault(format_args!("the spot {} is given twice", names::quoted(&key.text()?))));
        }
    }
    Ok(Blueprint { name, parts, spots })
}

fn part(entry: Field) -> Result<Part, Fault> {
    let [kind, at, turns, material, open, access] =
        entry.map("a piece", ["kind", "at", "turns", "material", "open", "access"])?;
    let [x, y, z] = at.list().ok_or_else(|| at.expected("[x, y, z]"))?;
    let access = access.or(0, |word| word.choice("kind of access", &["public", "owner"]))?;
    Ok(Part {
        kind: kind.name()?.into_owned().into(),
        at: Voxel::new(whole(x)?, whole(y)?, whole(z)?),
        turns: Turns::new(turns.or(0, whole)?),
        material: material.or(None, |field| Ok(Some(field.name()?.into_owned())))?,
        door: Door { open: open.flag()?, access: [Access::Public, Access::Owner][access] },
    })
}

fn spot(field: Field) -> Result<Place, Fault> {
    let [x, y, height] = field.list().ok_or_else(|| field.expected("places, each [x, y, height]"))?;
    let metres = height.number().ok_or_else(|| height.expected("a number"))?;
    Place::from_metres(whole(x)?, whole(y)?, metres).map_err(|cause| field.blame(cause))
}

fn whole(field: Field) -> Result<i32, Fault> {
    field.integer().ok_or_else(|| field.expected("a whole number in range"))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
