//! Reading arguments as people write them: a number or a flag may be quoted, and a word in any letter case.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde_json::{Result, Value};

use super::json::{fold, unquoted};
use crate::Error;

/// Fails with the way to the wrong value, such as `at[2]`, and what is wrong with it.
pub(super) fn read<T: DeserializeOwned>(value: Value) -> core::result::Result<T, Error> {
    serde_path_to_error::deserialize(Lenient(value)).map_err(Error::invalid)
}

struct Lenient(Value);

impl IntoDeserializer<'_, serde_json::Error> for Lenient {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! forward {
    ($($($method:ident($($unused:ty),*))+ => |$value:ident, $visitor:ident| $body:expr;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* $visitor: V) -> Result<V::Value> {
            let $value = self.0;
            $body
        }
    )+)+};
}

// Where a value is of the wrong type, `deserialize_unit` words the error.
impl<'de> Deserializer<'de> for Lenient {
    type Error = serde_json::Error;

    serde::forward_to_deserialize_any!(bytes byte_buf char unit unit_struct identifier ignored_any);

    forward! {
        deserialize_any() => |value, visitor| value.deserialize_any(visitor);
        deserialize_str() deserialize_string() => |value, visitor| value.deserialize_string(visitor);
        deserialize_bool() => |value, visitor| unquoted(&value).unwrap_or(value).deserialize_bool(visitor);
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
            => |value, visitor| unquoted(&value).unwrap_or(value).deserialize_f64(visitor);
        deserialize_option() => |value, visitor| match value {
            Value::Null => visitor.visit_none(),
            value => visitor.visit_some(Self(value)),
        };
        deserialize_newtype_struct(&'static str) => |value, visitor| visitor.visit_newtype_struct(Self(value));
        deserialize_enum(&'static str, &'static [&'static str]) => |value, visitor| match value {
            Value::String(word) => visitor.visit_enum(fold(&word).into_deserializer()),
            other => other.deserialize_unit(visitor),
        };
        deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
            => |value, visitor| match value {
                Value::Array(items) => SeqDeserializer::new(items.into_iter().map(Self)).deserialize_any(visitor),
                other => other.deserialize_unit(visitor),
            };
        deserialize_map() deserialize_struct(&'static str, &'static [&'static str]) => |value, visitor| match value {
            Value::Object(all) => visitor.visit_map(MapDeserializer::new(all.into_iter().map(|(k, v)| (k, Self(v))))),
            other => other.deserialize_unit(visitor),
        };
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use crate::op::Op;

    #[test]
    fn an_error_names_the_way_to_the_wrong_value() {
        let told = [
            r#""at": [0, 1.5]"#,
            r#""at": [0, 1, 2]"#,
            r#""at": [0, null]"#,
            r#""at": [0, 0], "mover": {"groups": [1, -2]}"#,
            r#""at": [0, 0], "mover": {"name": 1}"#,
            r#""at": [0, 0], "bdy": 0"#,
            r#""at": null"#,
        ]
        .map(|keys| {
            Op::from_json(&alloc::format!(r#"{{"op": "surfaces", {keys}}}"#)).unwrap_err().to_string()
        });
        insta::assert_snapshot!(told.join("\n"), @r"
        surfaces: at[1]: invalid type: floating point `1.5`, expected i32
        surfaces: at: invalid length 3, expected 2 elements in sequence
        surfaces: at[1]: invalid type: null, expected i32
        surfaces: mover.groups[1]: invalid value: integer `-2`, expected u64
        surfaces: mover.name: unknown field `name`, expected one of `id`, `groups`, `opens_doors`
        surfaces: bdy: unknown field `bdy`, expected one of `at`, `body`, `mover`
        surfaces: missing field `at`
        ");
    }

    #[test]
    fn an_operation_of_tiny_objects_is_past_the_limit() {
        let json = alloc::format!(r#"{{"op": "batch", "do": [{}{{}}]}}"#, "{},".repeat(2_000_000));
        assert!(matches!(Op::from_json(&json), Err(crate::Error::Limit(cause)) if cause.contains("values")));
    }

    #[test]
    fn keys_and_words_match_in_any_letter_case() {
        let op = Op::from_json(r#"{"OP": "Request", "Do": "Step", "Dir": "NE"}"#).unwrap();
        assert_eq!(op.to_value(), serde_json::json!({"op": "request", "do": "step", "dir": "ne"}));
    }
}
