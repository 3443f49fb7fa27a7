//! Reading an operation from JSON as people and script languages write it.

use alloc::string::String;

use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::Op;
use super::data::Data;
use crate::Error;
use crate::files::{self, Limited};
use crate::names;

/// The most bytes in the JSON of one operation.
pub const MAX_OP_BYTES: usize = 1 << 30;

impl Op {
    /// Reads one operation. Keys and fixed words match in any letter case, and a number or a flag may be quoted.
    ///
    /// Fails, naming the key, for an unknown operation or key, or a value of the wrong type. Also fails past
    /// [`MAX_OP_BYTES`] or [`files::MAX_VALUES`].
    pub fn from_json(json: &str) -> Result<Self, Error> {
        if json.len() > MAX_OP_BYTES {
            return Err(Error::limit(format_args!(
                "the operation is past the limit of {MAX_OP_BYTES} bytes"
            )));
        }
        match serde_json::from_str(json) {
            Ok(Limited(value)) => Self::from_value(value),
            Err(cause) if cause.is_data() => Err(Error::limit(cause)),
            Err(cause) => Err(Error::format(format_args!("the operation is not JSON: {cause}"))),
        }
    }

    /// [`from_json`](Self::from_json) for a value that is already parsed.
    pub fn from_value(value: Value) -> Result<Self, Error> {
        let Value::Object(mut object) = tidy(value, 0)? else {
            return Err(Error::invalid("an operation must be an object with the key `op`"));
        };
        let Some(Value::String(name)) = object.remove("op") else {
            return Err(Error::invalid("the key `op` must name an operation"));
        };
        let name = fold(&name);
        object.retain(|_, value| !value.is_null());
        let data = Data::take_from(&mut object)?;
        // Read as arguments, a batch's operations would be copied once for each batch round them.
        let batched = object.get_mut("do").and_then(Value::as_array_mut).filter(|_| name == "batch");
        let batched = batched.map(core::mem::take).unwrap_or_default();
        let mut op = Self::with_arguments(&name, Value::Object(object))
            .ok_or_else(|| names::unknown("operation", &name, Self::NAMES.iter().copied()))?
            .map_err(|cause| Error::invalid(format_args!("{name}: {cause}")))?;
        if let Self::Batch(batch) = &mut op {
            batch.r#do.reserve_exact(batched.len());
            for (index, inner) in batched.into_iter().enumerate() {
                let within = |cause| Error::invalid(format_args!("batch: do[{index}]: {cause}"));
                batch.r#do.push(Self::from_value(inner).map_err(within)?);
            }
        }
        if let Some(data) = data {
            let reads_none = || Error::invalid(format_args!("{name} takes no `file`, `bytes` or `text`"));
            *op.data_mut().ok_or_else(reads_none)? = data;
        }
        Ok(op)
    }

    /// The operation as JSON that [`from_value`](Self::from_value) reads back.
    pub fn to_value(&self) -> Value {
        let mut value = serde_json::to_value(self).unwrap_or_default();
        if let Value::Object(object) = &mut value {
            object.retain(|_, value| !value.is_null());
        }
        value
    }
}

impl<'de> Deserialize<'de> for Op {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(Limited::deserialize(deserializer)?.0).map_err(serde::de::Error::custom)
    }
}

/// A key or a fixed word in its one spelling: lower case, with `_` for `-`.
pub(super) fn fold(word: &str) -> String {
    word.trim().chars().map(|letter| if letter == '-' { '_' } else { letter.to_ascii_lowercase() }).collect()
}

/// The number or the flag that a text spells, as a catalogue would take it.
pub(super) fn unquoted(value: &Value) -> Option<Value> {
    let text = value.as_str()?.trim();
    // An id has more digits than a float.
    let id = text.parse::<u64>().ok().map(Value::from);
    id.or_else(|| files::decimal(text).map(whole_if_it_is)).or_else(|| files::flag(text).map(Value::Bool))
}

fn whole_if_it_is(number: f64) -> Value {
    if number.abs() < 9e15 && (number as i64) as f64 == number {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// Folds keys, and makes whole numbers integers: Godot and JavaScript write 5 as 5.0.
pub(super) fn tidy(value: Value, depth: usize) -> Result<Value, Error> {
    const MAX_DEPTH: usize = 32;
    if depth > MAX_DEPTH {
        return Err(Error::limit(format_args!(
            "the operation is nested past the limit of {MAX_DEPTH} levels"
        )));
    }
    Ok(match value {
        Value::Number(number) => match number.as_f64() {
            Some(float) if number.is_f64() => whole_if_it_is(float),
            _ => Value::Number(number),
        },
        Value::Array(mut items) => {
            for item in &mut items {
                *item = tidy(item.take(), depth + 1)?;
            }
            Value::Array(items)
        }
        Value::Object(object) => {
            let mut folded = Map::new();
            for (key, value) in object {
                let key = fold(&key);
                if folded.contains_key(&key) {
                    return Err(Error::invalid(format_args!(
                        "the key {} is given twice",
                        names::quoted(&key)
                    )));
                }
                folded.insert(key, tidy(value, depth + 1)?);
            }
            Value::Object(folded)
        }
        other => other,
    })
}
