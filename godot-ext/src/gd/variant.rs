//! Godot's values as an operation's JSON, and back.

use godot::prelude::*;
use serde_json::{Map, Number, Value};
use wallwalk_core::Error;
use wallwalk_core::files::MAX_VALUES;

use super::wide;
use crate::frame::Frame;

/// Stops a dictionary that holds itself.
const MAX_DEPTH: usize = 32;

/// Keys whose values are unsigned 64-bit keys. GDScript holds those of 2^63 and more as negative numbers.
const KEYS_OF_IDS: [&str; 20] = [
    "attack", "breaks", "building", "by", "claim", "door", "entity", "groups", "id", "ids", "owner", "piece",
    "pieces", "player", "revision", "seed", "seen", "target", "unloaded", "gates",
];

/// `Wallwalk.NOBODY`, as a key.
pub const NOBODY: u64 = u64::MAX;

/// A value as JSON. Vectors are taken from the game's frame into that of the rules; arrays are left alone.
pub fn to_json(value: &Variant, frame: &Frame) -> Result<Value, Error> {
    read("", value, frame, 0, &mut 0)
}

fn read(key: &str, value: &Variant, frame: &Frame, depth: usize, count: &mut usize) -> Result<Value, Error> {
    if depth > MAX_DEPTH {
        return Err(Error::Limit(format!("the operation is nested past the limit of {MAX_DEPTH} levels")));
    }
    // Arrays that share their parts can stand for more values than there is memory for.
    *count += weight(value);
    if *count > MAX_VALUES {
        return Err(Error::Limit(format!("too many values: the limit is {MAX_VALUES}")));
    }
    let number = |number: f64| {
        let not_finite = || Error::Invalid(format!("`{key}` holds {number}, not a finite number"));
        Number::from_f64(number).map(Value::Number).ok_or_else(not_finite)
    };
    let whole =
        |whole: i64| if KEYS_OF_IDS.contains(&key) { (whole as u64).into() } else { Value::from(whole) };
    let inward = |game: [f64; 3], axes| frame.inward(game).into_iter().take(axes).map(number).collect();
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
        VariantType::ARRAY => value
            .to::<AnyArray>()
            .iter_shared()
            .map(|item| read(key, &item, frame, depth + 1, count))
            .collect(),
        VariantType::DICTIONARY => {
            let mut object = Map::new();
            for (key, item) in value.to::<AnyDictionary>().iter_shared() {
                let key = key.stringify().to_string();
                let item = read(&key, &item, frame, depth + 1, count)?;
                object.insert(key, item);
            }
            leave_out_nobody(key, &mut object);
            Ok(object.into())
        }
        other => Err(Error::Invalid(format!("`{key}` cannot hold a value of the type {other:?}"))),
    }
}

/// What a value counts for by itself, as [`MAX_VALUES`] has it.
fn weight(value: &Variant) -> usize {
    match value.get_type() {
        VariantType::STRING | VariantType::STRING_NAME => 2,
        VariantType::VECTOR3 | VariantType::VECTOR3I | VariantType::VECTOR2I => 4,
        VariantType::PACKED_BYTE_ARRAY => 1 + value.to::<PackedByteArray>().len(),
        VariantType::PACKED_INT32_ARRAY => 1 + value.to::<PackedInt32Array>().len(),
        VariantType::PACKED_INT64_ARRAY => 1 + value.to::<PackedInt64Array>().len(),
        VariantType::DICTIONARY => 20 + 2 * value.to::<AnyDictionary>().len(),
        _ => 1,
    }
}

/// Keeps `Wallwalk.NOBODY` from becoming an owner, a builder, a group, a mover, an entity or a piece.
///
/// Where an id only looks something up it stays, and finds nothing.
fn leave_out_nobody(parent: &str, object: &mut Map<String, Value>) {
    let gives_id = parent == "mover" || object.get("op").is_some_and(|op| op == "insert" || op == "spawn");
    for (key, value) in object {
        match (key.as_str(), value) {
            ("groups", Value::Array(groups)) => groups.retain(|group| *group != NOBODY),
            ("owner" | "by", value) if *value == NOBODY => *value = Value::Null,
            ("id", value) if gives_id && *value == NOBODY => *value = Value::Null,
            _ => {}
        }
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
