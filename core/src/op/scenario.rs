//! Scenario files: a world, and a list of things done in it.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::arguments::{self, arguments};
use super::json::{fold, tidy};
use super::{Op, terrain, walk, world};
use crate::files::names;
use crate::{Error, Tile, files};

/// The version of the scenario format. A file may state it as `version`, and one that does not is version 1.
pub const SCENARIO_VERSION: u32 = 1;
/// The most entries in a scenario's `do`.
pub const MAX_ENTRIES: usize = 1_000_000;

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
            "version" => match arguments::value(&tidy(value, 0)?)? {
                1..=SCENARIO_VERSION => {}
                other => {
                    return Err(Error::format(format_args!(
                        "this release reads up to version {SCENARIO_VERSION}, not {other}"
                    )));
                }
            },
            "about" => self.about = arguments::value::<Option<String>>(&value)?.unwrap_or_default(),
            "pieces" => self.pieces = arguments::value(&value)?,
            "terrain" => match arguments(&tidy(value, 0)?)? {
                Ground { flat: None, from: None, to: None, chunks } => self.chunks = chunks,
                Ground { flat, from, to, chunks: None } => self.setup.push(flat_ground(flat, from, to)),
                _ => return Err(Error::invalid("give `flat` or `chunks`, not both")),
            },
            "bodies" => {
                for (name, measures) in arguments::value::<Map<String, Value>>(&value)? {
                    let body =
                        tidy(measures, 0).and_then(|measures| Ok(arguments::<walk::Register>(&measures)?));
                    let mut body = body
                        .map_err(|cause| Error::invalid(format_args!("{}: {cause}", names::quoted(&name))))?;
                    body.name = Some(name);
                    self.setup.push(Op::Body(body));
                }
            }
            _ => {
                let collapse_budget = arguments::value(&tidy(value, 0)?)?;
                self.setup.push(Op::Settings(world::SetSettings { collapse_budget, ..Default::default() }));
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
    Op::Flat(terrain::Flat { height: height.unwrap_or(1.0), from, to })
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
        while let Some(key) = map.next_key::<String>()?.as_deref().map(fold) {
            if !KEYS.contains(&&*key) {
                return Err(de::Error::custom(names::unknown("key", &key, KEYS)));
            }
            if seen.contains(&key) {
                return Err(de::Error::custom(format_args!("the key `{key}` is given twice")));
            }
            if key == "do" {
                scenario.entries = map.next_value::<Entries>()?.0;
            } else {
                scenario
                    .set(&key, map.next_value()?)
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

struct Entries(Vec<Entry>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of operations")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(entry) = list.next_element_seed(Numbered(self.0.len()))? {
            if self.0.len() == MAX_ENTRIES {
                return Err(de::Error::custom(format_args!(
                    "`do` is past the limit of {MAX_ENTRIES} entries"
                )));
            }
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// Reads the entry with this index.
struct Numbered(usize);

impl<'de> de::DeserializeSeed<'de> for Numbered {
    type Value = Entry;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Entry, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Numbered {
    type Value = Entry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an operation: an object with the key `op`")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Entry, A::Error> {
        let value = Value::deserialize(de::value::MapAccessDeserializer::new(map))?;
        Entry::from_value(value).map_err(|cause| de::Error::custom(format_args!("do[{}]: {cause}", self.0)))
    }
}
