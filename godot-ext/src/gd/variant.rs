//! Godot's values as an operation's JSON, and back.

use godot::prelude::*;
use serde_json::{Map, Number, Value};
use wallwalk_core::Error;
use wallwalk_core::files::MAX_VALUES;

use super::keys::held;
use super::wide;
use crate::frame::{Frame, swap};

/// Stops a dictionary that holds itself.
const MAX_DEPTH: usize = 32;

/// `Wallwalk.NOBODY`, as a key.
pub const NOBODY: u64 = u64::MAX;

/// What a key holds, where Godot's own type does not say.
#[derive(Clone, Copy)]
pub enum Held {
    Plain,
    /// An unsigned 64-bit number. GDScript holds those of 2^63 and more as negative numbers.
    Lookup,
    /// The same, as an owner, a builder, a group or a new id, which `Wallwalk.NOBODY` must not become.
    Somebody,
    /// Feet anywhere on a tile.
    Feet,
    /// A direction or a chunk's address, in which the origin plays no part.
    Axes,
    Chunk,
    Height,
    /// An enum's number, with the words in its order.
    Word(&'static [&'static str]),
    /// A record with this name, or with none an operation.
    Object(&'static str),
}

/// An operation as JSON. Vectors are taken from the game's frame into that of the rules; arrays are left alone.
///
/// A bare height is the game's only if `shifts_heights`.
pub fn to_json(value: &Variant, frame: Frame, shifts_heights: bool) -> Result<Value, Error> {
    Reader { frame, shifts_heights, count: 0 }.read("", Held::Object(""), value, 0)
}

struct Reader {
    frame: Frame,
    shifts_heights: bool,
    count: usize,
}

impl Reader {
    fn read(&mut self, key: &str, holds: Held, value: &Variant, depth: usize) -> Result<Value, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::Limit(format!(
                "the operation is nested past the limit of {MAX_DEPTH} levels"
            )));
        }
        // Arrays that share their parts can stand for more values than there is memory for.
        self.count += weight(value);
        if self.count > MAX_VALUES {
            return Err(Error::Limit(format!("too many values: the limit is {MAX_VALUES}")));
        }
        let (frame, is_shifted) = (self.frame, self.shifts_heights && matches!(holds, Held::Height));
        let number = |number: f64| {
            let not_finite = || Error::Invalid(format!("`{key}` holds {number}, not a finite number"));
            Number::from_f64(number).map(Value::Number).ok_or_else(not_finite)
        };
        let vector = |game: [f64; 3], axes: usize| -> Result<Value, Error> {
            let numbers = match (holds, frame.inward(game)) {
                (Held::Axes | Held::Chunk, _) => swap(game),
                (Held::Feet, [x, y, height]) => [x.floor(), y.floor(), height],
                (_, numbers) => numbers,
            };
            numbers.into_iter().take(axes).map(number).collect()
        };
        let whole = |whole: i64| match holds {
            Held::Somebody if whole as u64 == NOBODY => None,
            Held::Lookup | Held::Somebody => Some(Value::from(whole as u64)),
            Held::Word(words) => {
                Some(words.get(whole as usize).map_or(whole.to_string(), |&word| word.into()).into())
            }
            _ => Some(whole.into()),
        };
        match value.get_type() {
            VariantType::NIL => Ok(Value::Null),
            VariantType::BOOL => Ok(value.to::<bool>().into()),
            VariantType::FLOAT if is_shifted => number(frame.inward([0.0, value.to(), 0.0])[2]),
            VariantType::INT if is_shifted => number(frame.inward([0.0, value.to::<i64>() as f64, 0.0])[2]),
            VariantType::INT => Ok(whole(value.to()).unwrap_or_default()),
            VariantType::FLOAT => number(value.to()),
            VariantType::STRING | VariantType::STRING_NAME => Ok(value.stringify().to_string().into()),
            VariantType::VECTOR3 => vector(wide(value.to()), 3),
            VariantType::VECTOR3I => vector(value.to::<Vector3i>().to_array().map(f64::from), 3),
            VariantType::VECTOR2I => {
                vector([value.to::<Vector2i>().x, 0, value.to::<Vector2i>().y].map(f64::from), 2)
            }
            VariantType::PACKED_BYTE_ARRAY => Ok(value.to::<PackedByteArray>().as_slice().into()),
            VariantType::PACKED_INT32_ARRAY => Ok(value.to::<PackedInt32Array>().as_slice().into()),
            VariantType::PACKED_INT64_ARRAY => {
                Ok(value.to::<PackedInt64Array>().as_slice().iter().copied().filter_map(whole).collect())
            }
            VariantType::PACKED_FLOAT64_ARRAY => {
                value.to::<PackedFloat64Array>().as_slice().iter().copied().map(number).collect()
            }
            VariantType::PACKED_STRING_ARRAY => {
                Ok(value.to::<PackedStringArray>().as_slice().iter().map(ToString::to_string).collect())
            }
            VariantType::PACKED_VECTOR3_ARRAY => {
                value.to::<PackedVector3Array>().as_slice().iter().map(|&at| vector(wide(at), 3)).collect()
            }
            VariantType::ARRAY => {
                let is_nobody = |item: &Variant| item.try_to().is_ok_and(|id| whole(id).is_none());
                let items = value.to::<AnyArray>();
                let items = items.iter_shared().filter(|item| !is_nobody(item));
                items.map(|item| self.read(key, holds, &item, depth + 1)).collect()
            }
            VariantType::DICTIONARY => self.object(holds, &value.to(), depth),
            other => Err(Error::Invalid(format!("`{key}` cannot hold a value of the type {other:?}"))),
        }
    }

    fn object(&mut self, holds: Held, keys: &AnyDictionary, depth: usize) -> Result<Value, Error> {
        let fold = |word: &Variant| word.stringify().to_string().trim().to_lowercase().replace('-', "_");
        let op = || keys.iter_shared().find(|(key, _)| fold(key) == "op").map(|(_, op)| fold(&op));
        let owner = match holds {
            Held::Object("") => op().unwrap_or_default(),
            Held::Object(record) => record.to_owned(),
            _ => String::new(),
        };
        let entry = |(key, item): (Variant, Variant)| {
            let (holds, key) = (held(&owner, &fold(&key)), key.stringify().to_string());
            self.read(&key, holds, &item, depth + 1).map(|item| (key, item))
        };
        keys.iter_shared().map(entry).collect()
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
        VariantType::PACKED_FLOAT64_ARRAY => 1 + value.to::<PackedFloat64Array>().len(),
        VariantType::PACKED_STRING_ARRAY => 1 + 2 * value.to::<PackedStringArray>().len(),
        VariantType::PACKED_VECTOR3_ARRAY => 1 + 4 * value.to::<PackedVector3Array>().len(),
        VariantType::DICTIONARY => 20 + 2 * value.to::<AnyDictionary>().len(),
        _ => 1,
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

fn dictionary(object: &Map<String, Value>) -> VarDictionary {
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
