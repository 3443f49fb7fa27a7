//! Godot's values as an operation's JSON, and back.

use godot::prelude::*;
use serde_json::{Map, Number, Value};
use wallwalk_core::Error;

use super::wide;
use crate::frame::Frame;

/// Stops a dictionary that holds itself.
const MAX_DEPTH: usize = 32;

/// Keys whose values are unsigned 64-bit keys. GDScript holds those of 2^63 and more as negative numbers.
const KEYS_OF_IDS: [&str; 20] = [
    "attack", "breaks", "building", "by", "claim", "door", "entity", "groups", "id", "ids", "owner", "piece",
    "pieces", "player", "revision", "seed", "seen", "target", "unloaded", "gates",
];

/// A value as JSON. Vectors are taken from the game's frame into that of the rules; arrays are left alone.
pub fn to_json(value: &Variant, frame: &Frame) -> Result<Value, Error> {
    read("", value, frame, 0)
}

fn read(key: &str, value: &Variant, frame: &Frame, depth: usize) -> Result<Value, Error> {
    if depth > MAX_DEPTH {
        return Err(Error::Limit(format!("the operation is nested past the limit of {MAX_DEPTH} levels")));
    }
    let number = |number: f64| {
        let not_finite = || Error::Invalid(format!("`{key}` holds {number}, not a finite number"));
        Number::from_f64(number).map(Value::Number).ok_or_else(not_finite)
    };
    let whole =
        |whole: i64| if KEYS_OF_IDS.contains(&key) { (whole as u64).into() } else { Value::from(whole) };
    let inward = |game: [f64; 3], count| frame.inward(game).into_iter().take(count).map(number).collect();
    match value.get_type() {
        VariantType::NIL => Ok(Value::Null),
        VariantType::BOOL => Ok(value.to::<bool>().into()),
        VariantType::INT => Ok(whole(value.to())),
        VariantType::FLOAT => number(value.to()),
        VariantType::STRING | VariantType::STRING_NAME => Ok(value.stringify().to_string().into()),
        VariantType::VECTOR3 => inward(wide(value.to()), 3),
        VariantType::VECTOR3I => inward(value.to::<Vector3i>().to_array().map(f64::from), 3),
        VariantType::VECTOR2I => {
            let tile: Vector2i = value.to();
            inward([tile.x.into(), 0.0, tile.y.into()], 2)
        }
        VariantType::PACKED_BYTE_ARRAY => Ok(value.to::<PackedByteArray>().as_slice().into()),
        VariantType::PACKED_INT32_ARRAY => Ok(value.to::<PackedInt32Array>().as_slice().into()),
        VariantType::PACKED_INT64_ARRAY => {
            Ok(value.to::<PackedInt64Array>().as_slice().iter().copied().map(whole).collect())
        }
        VariantType::ARRAY => {
            value.to::<AnyArray>().iter_shared().map(|item| read(key, &item, frame, depth + 1)).collect()
        }
        VariantType::DICTIONARY => {
            let mut object = Map::new();
            for (key, item) in value.to::<AnyDictionary>().iter_shared() {
                let key = key.stringify().to_string();
                let item = read(&key, &item, frame, depth + 1)?;
                object.insert(key, item);
            }
            Ok(object.into())
        }
        other => Err(Error::Invalid(format!("`{key}` cannot hold a value of the type {other:?}"))),
    }
}

/// JSON as Godot's values, with whole numbers as `int`.
pub fn from_json(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(value) => value.to_variant(),
        Value::Number(number) => match number.as_i64().or(number.as_u64().map(|key| key as i64)) {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Value::String(text) => text.to_variant(),
        Value::Array(items) => items.iter().map(from_json).collect::<VarArray>().to_variant(),
        Value::Object(object) => dictionary(object).to_variant(),
    }
}

pub fn dictionary(object: &Map<String, Value>) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (key, value) in object {
        dictionary.set(&key.to_variant(), &from_json(value));
    }
    dictionary
}

/// The first three numbers of an array in an answer, with 0 for any that it lacks.
pub fn numbers(array: &AnyArray) -> [f64; 3] {
    [0, 1, 2].map(|index| array.get(index).and_then(|item| item.try_to_relaxed().ok()).unwrap_or_default())
}
