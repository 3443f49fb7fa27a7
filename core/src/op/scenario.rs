//! Scenario files: a world, and a list of things done in it.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::calls::{terrain, walk, world};
use super::json::{fold, tidy};
use super::values::Height;
use super::{Op, lenient};
use crate::files::Allowance;
use crate::names;
use crate::{Error, Tile, files};

/// The version of the scenario format. A file may state it as `version`, and one that does not is version 1.
pub const SCENARIO_VERSION: u32 = 1;
/// The most entries in a scenario's `do`.
pub const MAX_ENTRIES: usize = 1_000_000;

/// What each entry adds to a scenario's [`files::MAX_VALUES`], since its own object is not kept.
const VALUES_AN_ENTRY: usize = 32;

const KEYS: [&str; 7] = ["version", "about", "pieces", "terrain", "bodies", "collapse_budget", "do"];

/// A scenario as it was read. Paths in it are relative to its file, and are for the host to open.
///
/// To run it, make a session with its catalogue, load its chunks, apply `setup`, and then each entry.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scenario {
    /// What it shows.
    pub about: String,
    /// The catalogue's file; without one, the built-in catalogue.
    pub pieces: Option<String>,
    /// A folder of `X_Y_Z.rle` files to load.
    pub chunks: Option<String>,
    /// The operations that its flat ground, bodies and budget stand for.
    pub setup: Vec<Op>,
    /// Its `do`.
    pub entries: Vec<Entry>,
}

/// One entry of a scenario's `do`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// What to do.
    pub op: Op,
    /// The keys that the answer must have, for [`Answer::misses`](super::Answer::misses).
    pub expect: Map<String, Value>,
}

impl Scenario {
    /// Reads JSON, or with the `files` feature YAML. Fails with `name`, the line and the cause.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        files::read(name, bytes)
    }

    fn set(&mut self, key: &str, value: Value) -> Result<(), Error> {
        match key {
            "version" => match lenient::read(tidy(value, 0)?)? {
                1..=SCENARIO_VERSION => {}
                other => {
                    return Err(Error::format(format_args!(
                        "this release reads up to version {SCENARIO_VERSION}, not {other}"
                    )));
                }
            },
            "about" => self.about = lenient::read::<Option<String>>(value)?.unwrap_or_default(),
            "pieces" => self.pieces = lenient::read(value)?,
            "terrain" => {
                let ground = tidy(value, 0)?;
                check_not_left_empty(&ground, &["flat", "chunks", "from", "to"])?;
                match lenient::read(ground)? {
                    Ground { flat: None, from: None, to: None, chunks } => self.chunks = chunks,
                    Ground { flat, from, to, chunks: None } => self.setup.push(flat_ground(flat, from, to)),
                    _ => return Err(Error::invalid("give `flat` or `chunks`, not both")),
                }
            }
            "bodies" => {
                for (name, measures) in lenient::read::<Map<String, Value>>(value)? {
                    let body = tidy(measures, 0).and_then(lenient::read::<walk::BodyOp>);
                    let mut body = body
                        .map_err(|cause| Error::invalid(format_args!("{}: {cause}", names::quoted(&name))))?;
                    body.name = Some(name);
                    self.setup.push(Op::Body(body));
                }
            }
            _ => {
                let collapse_budget = lenient::read(tidy(value, 0)?)?;
                self.setup.push(Op::Settings(world::SettingsOp { collapse_budget, ..Default::default() }));
            }
        }
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Ground {
    flat: Option<f64>,
    from: Option<Tile>,
    to: Option<Tile>,
    chunks: Option<String>,
}

fn flat_ground(height: Option<f64>, from: Option<Tile>, to: Option<Tile>) -> Op {
    Op::Flat(terrain::FlatOp { height: Height(height.unwrap_or(1.0)), from, to })
}

/// An empty value stands for its default. But where `keys` say what is meant, and leaving them all out means
/// something else, to give only empty ones is a slip.
fn check_not_left_empty(object: &Value, keys: &[&str]) -> Result<(), Error> {
    let is_empty = |key: &&str| object.get(key).is_none_or(|value| value.is_null() || value == "");
    match keys.iter().find(|key| object.get(key).is_some()) {
        Some(key) if keys.iter().all(is_empty) => {
            Err(Error::invalid(format_args!("`{key}` is empty: give it a value, or leave it out")))
        }
        _ => Ok(()),
    }
}

impl Entry {
    fn from_value(value: Value) -> Result<Self, Error> {
        let mut value = tidy(value, 0)?;
        let mut take = |key: &str| value.as_object_mut().and_then(|object| object.remove(key));
        take("about");
        let expect = match take("expect") {
            None | Some(Value::Null) => Map::new(),
            Some(Value::Object(expect)) => expect,
            Some(_) => return Err(Error::invalid("`expect` must be an object")),
        };
        let subject: &[&str] = match value["op"].as_str().map(fold).as_deref() {
            Some("order") => &["to", "beside", "piece", "see"],
            Some("pieces" | "entities") => &["from", "to", "at", "radius", "building", "owner"],
            Some("restore") => &["file", "bytes", "text"],
            Some("hash") => &["chunk"],
            _ => &[],
        };
        check_not_left_empty(&value, subject)?;
        Ok(Self { op: Op::from_value(value)?, expect })
    }
}

// These visitors check each part as it is read, so that the reader can tell the line of an error.
impl<'de> Deserialize<'de> for Scenario {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ScenarioVisitor)
    }
}

struct ScenarioVisitor;

impl<'de> Visitor<'de> for ScenarioVisitor {
    type Value = Scenario;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a scenario: an object with the key `do`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Scenario, A::Error> {
        let (mut scenario, mut seen) = (Scenario::default(), Vec::new());
        let mut allowance = Allowance::new();
        while let Some(key) = map.next_key::<String>()?.as_deref().map(fold) {
            if !KEYS.contains(&&*key) {
                return Err(de::Error::custom(names::unknown("key", &key, KEYS)));
            }
            if seen.contains(&key) {
                return Err(de::Error::custom(format_args!("the key `{key}` is given twice")));
            }
            if key == "do" {
                scenario.entries = map.next_value_seed(Entries(&mut allowance))?;
            } else {
                scenario
                    .set(&key, map.next_value_seed(&mut allowance)?)
                    .map_err(|cause| de::Error::custom(format_args!("{key}: {cause}")))?;
            }
            seen.push(key);
        }
        if !seen.iter().any(|key| key == "do") {
            return Err(de::Error::missing_field("do"));
        }
        if !seen.iter().any(|key| key == "terrain") {
            scenario.setup.push(flat_ground(None, None, None));
        }
        Ok(scenario)
    }
}

struct Entries<'a>(&'a mut Allowance);

impl<'de> de::DeserializeSeed<'de> for Entries<'_> {
    type Value = Vec<Entry>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<Entry>, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Entries<'_> {
    type Value = Vec<Entry>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of operations")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Entry>, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = list.next_element_seed(Numbered(entries.len(), self.0))? {
            if entries.len() == MAX_ENTRIES {
                return Err(de::Error::custom(format_args!(
                    "`do` is past the limit of {MAX_ENTRIES} entries"
                )));
            }
            entries.push(entry);
            self.0.0 += VALUES_AN_ENTRY;
        }
        Ok(entries)
    }
}

/// Reads the entry with this index.
struct Numbered<'a>(usize, &'a mut Allowance);

impl<'de> de::DeserializeSeed<'de> for Numbered<'_> {
    type Value = Entry;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Entry, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Numbered<'_> {
    type Value = Entry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an operation: an object with the key `op`")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Entry, A::Error> {
        let value = self.1.visit_map(map)?;
        Entry::from_value(value).map_err(|cause| de::Error::custom(format_args!("do[{}]: {cause}", self.0)))
    }
}
