//! What an operation gives back, and whether that is what a scenario expects.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::json::unquoted;
use crate::{Error, Refusal};

/// How far a number may be from the one expected.
const TOLERANCE: f64 = 0.002;
const COST_TOLERANCE: f64 = 0.01;

/// An operation's answer: a JSON object. A later release may add keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Answer(Map<String, Value>);

impl Answer {
    pub(super) fn of(typed: &impl Serialize) -> Self {
        match serde_json::to_value(typed) {
            Ok(Value::Object(keys)) => Self(keys),
            _ => Self::default(),
        }
    }

    pub(super) fn judged(mut self, has_ok: bool, why: Option<Refusal>) -> Self {
        self.0.extend(has_ok.then(|| ("ok".into(), why.is_none().into())));
        self.0.extend(why.map(|why| ("why".into(), why.name().into())));
        self
    }

    /// Bad input as a replay reports it: `{"error": message}`.
    pub fn from_error(error: &Error) -> Self {
        Self(Map::from_iter([("error".into(), error.to_string().into())]))
    }

    /// The value under a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    /// The answer as one line of JSON, with its keys sorted.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).unwrap_or_default()
    }

    /// One line for each expected key that the answer lacks or has another value for.
    ///
    /// Numbers match within 0.002, and a `cost` within 0.01. An `error` matches any message that contains it.
    pub fn misses(&self, expect: &Map<String, Value>) -> Vec<String> {
        let missed = expect
            .iter()
            .filter(|(key, wanted)| !self.0.get(*key).is_some_and(|got| matches(key, wanted, got)));
        missed
            .map(|(key, wanted)| match self.0.get(key) {
                Some(got) => format!("expected {key} to be {wanted}, but it is {got}"),
                None => format!("expected {key} to be {wanted}, but the answer is {}", self.to_json()),
            })
            .collect()
    }
}

impl From<Answer> for Value {
    fn from(answer: Answer) -> Self {
        Self::Object(answer.0)
    }
}

fn matches(key: &str, wanted: &Value, got: &Value) -> bool {
    match (wanted, got) {
        (Value::Number(wanted), Value::Number(got)) if wanted.is_f64() || got.is_f64() => {
            let tolerance = if key == "cost" { COST_TOLERANCE } else { TOLERANCE };
            wanted
                .as_f64()
                .zip(got.as_f64())
                .is_some_and(|(wanted, got)| (wanted - got).abs() <= tolerance + 1e-9)
        }
        (Value::Array(wanted), Value::Array(got)) => {
            wanted.len() == got.len() && wanted.iter().zip(got).all(|(wanted, got)| matches(key, wanted, got))
        }
        (Value::Object(wanted), Value::Object(got)) => {
            wanted.iter().all(|(key, wanted)| got.get(key).is_some_and(|got| matches(key, wanted, got)))
        }
        (Value::String(wanted), Value::String(got)) => match key {
            "error" => got.contains(wanted.as_str()),
            "why" | "kind" | "material" | "block" | "access" | "cause" => {
                crate::names::same(wanted.trim(), got)
            }
            _ => wanted == got,
        },
        (Value::Number(wanted), Value::String(got)) if matches!(key, "kind" | "material") => {
            wanted.to_string() == *got
        }
        (Value::String(_), _) => unquoted(wanted).is_some_and(|wanted| matches(key, &wanted, got)),
        _ => wanted == got,
    }
}
