//! Reading an operation's arguments from a JSON value, naming the key that is wrong.
//!
//! serde_json's own reader, wrapped to track the key, compiles to several times as much code for each of the
//! hundred operations, and the WASM module has no room for that.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::{self, Display};
use core::marker::PhantomData;
use core::slice;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Expected, Unexpected, Visitor};
use serde_json::{Map, Value, map};

use super::json::unquoted;
use crate::Error;

/// Reads a struct whose keys are each required or an `Option`.
pub(super) fn arguments<T: DeserializeOwned>(object: &Value) -> Result<T, Fault> {
    T::deserialize(Arguments(object))
}

/// Reads any other value.
pub(super) fn value<T: DeserializeOwned>(value: &Value) -> Result<T, Fault> {
    T::deserialize(Reader(value))
}

/// The way to the wrong value, such as `.at[2]`, and what is wrong with it.
#[derive(Debug)]
pub(super) struct Fault(Box<(String, String)>);

impl Fault {
    #[cold]
    #[inline(never)]
    fn within(mut self, step: fmt::Arguments<'_>) -> Self {
        self.0.0 = format!("{step}{}", self.0.0);
        self
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            (path, cause) if path.is_empty() => f.write_str(cause),
            (path, cause) => write!(f, "{}: {cause}", path.strip_prefix('.').unwrap_or(path)),
        }
    }
}

impl core::error::Error for Fault {}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::invalid(fault)
    }
}

impl de::Error for Fault {
    #[cold]
    #[inline(never)]
    fn custom<T: Display>(cause: T) -> Self {
        Self(Box::new((String::new(), cause.to_string())))
    }
}

/// Hands a struct its fields as a list, so that no code is made for each struct to tell its keys apart.
struct Arguments<'a>(&'a Value);

impl<'de> de::Deserializer<'de> for Arguments<'_> {
    type Error = Fault;

    serde::forward_to_deserialize_any! {
        bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        Reader(self.0).deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, keys: Keys, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_seq(Fields { object: self.only(keys)?, keys: keys.iter() })
    }
}

type Keys = &'static [&'static str];

impl<'a> Arguments<'a> {
    /// The object, if it has no other keys than these.
    #[inline(never)]
    fn only(self, keys: Keys) -> Result<&'a Map<String, Value>, Fault> {
        let Value::Object(object) = self.0 else { return Err(Reader(self.0).is_not(&"an object")) };
        match object.keys().find(|key| !keys.contains(&key.as_str())) {
            Some(key) => Err(Fault::unknown_field(key, keys).within(format_args!(".{key}"))),
            None => Ok(object),
        }
    }
}

struct Fields<'a> {
    object: &'a Map<String, Value>,
    keys: slice::Iter<'static, &'static str>,
}

impl<'a> Fields<'a> {
    /// An absent key reads as null, which only an `Option` takes.
    #[inline(never)]
    fn read<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, given) = self.advance();
        seed.deserialize(Reader(given.unwrap_or(&Value::Null))).map_err(|fault| self.blame(key, fault))
    }

    #[inline(never)]
    fn advance(&mut self) -> (&'static str, Option<&'a Value>) {
        let key = self.keys.next().copied().unwrap_or_default();
        (key, self.object.get(key))
    }

    #[inline(never)]
    fn blame(&self, key: &'static str, fault: Fault) -> Fault {
        if self.object.contains_key(key) {
            fault.within(format_args!(".{key}"))
        } else {
            Fault::missing_field(key)
        }
    }
}

// Inlined, so that the compiler sees that the list never ends early, and drops each struct's code for that.
impl<'de> de::SeqAccess<'de> for Fields<'_> {
    type Error = Fault;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        Ok(Some(self.read(seed)?))
    }

    #[inline(always)]
    fn next_element<T: de::Deserialize<'de>>(&mut self) -> Result<Option<T>, Fault> {
        self.next_element_seed(PhantomData)
    }
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Value);

impl Reader<'_> {
    #[cold]
    #[inline(never)]
    fn is_not(self, expected: &dyn Expected) -> Fault {
        let found = match self.0 {
            Value::Null => Unexpected::Other("null"),
            Value::Bool(truth) => Unexpected::Bool(*truth),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => Unexpected::Unsigned(whole),
                (_, Some(whole)) => Unexpected::Signed(whole),
                _ => Unexpected::Float(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        Fault::invalid_type(found, expected)
    }

    fn number<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let unquoted = unquoted(self.0);
        let number = unquoted.as_ref().unwrap_or(self.0);
        match (number.as_u64(), number.as_i64(), number.as_f64()) {
            (Some(whole), _, _) => visitor.visit_u64(whole),
            (_, Some(whole), _) => visitor.visit_i64(whole),
            (_, _, Some(float)) => visitor.visit_f64(float),
            _ => Err(self.is_not(&visitor)),
        }
    }

    fn text<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::String(text) => visitor.visit_str(text),
            _ => Err(self.is_not(&visitor)),
        }
    }

    fn list<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Value::Array(all) = self.0 else { return Err(self.is_not(&visitor)) };
        let mut items = Items { all, read: 0 };
        let value = visitor.visit_seq(&mut items)?;
        if items.read < all.len() {
            return Err(Fault::invalid_length(all.len(), &"fewer elements in array"));
        }
        Ok(value)
    }

    fn object<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Value::Object(object) = self.0 else { return Err(self.is_not(&visitor)) };
        visitor.visit_map(&mut Entries { rest: object.iter(), key: "", value: self.0 })
    }
}

/// Each kind of value visits only the one form that it can have, so that no code is made for the others.
macro_rules! read_as {
    ($($reader:ident: $($method:ident($($unused:ty),*))+;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Fault> {
            self.$reader(visitor)
        }
    )+)+};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    read_as! {
        number: deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_f32()
            deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_f64();
        text: deserialize_str() deserialize_string() deserialize_char() deserialize_identifier();
        list: deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize);
        object: deserialize_map() deserialize_struct(&'static str, &'static [&'static str]);
    }

    serde::forward_to_deserialize_any!(bytes byte_buf unit unit_struct ignored_any);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match unquoted(self.0).as_ref().unwrap_or(self.0) {
            Value::Bool(truth) => visitor.visit_bool(*truth),
            _ => Err(self.is_not(&visitor)),
        }
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(truth) => visitor.visit_bool(*truth),
            Value::Number(_) => self.number(visitor),
            Value::String(text) => visitor.visit_str(text),
            Value::Array(_) => self.list(visitor),
            Value::Object(_) => self.object(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    /// An enum among arguments is always a fixed word.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        let Value::String(word) = self.0 else { return Err(self.is_not(&"a word")) };
        visitor.visit_enum(StrDeserializer::new(word))
    }
}

struct Items<'a> {
    all: &'a [Value],
    read: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let index = self.read;
        let Some(item) = self.all.get(index) else { return Ok(None) };
        self.read += 1;
        seed.deserialize(Reader(item)).map(Some).map_err(|fault| fault.within(format_args!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.all.len() - self.read)
    }
}

struct Entries<'a> {
    rest: map::Iter<'a>,
    key: &'a str,
    value: &'a Value,
}

impl Entries<'_> {
    #[inline(never)]
    fn advance(&mut self) -> bool {
        self.rest.next().map(|(key, value)| (self.key, self.value) = (key, value)).is_some()
    }

    #[inline(never)]
    fn blame(&self, fault: Fault) -> Fault {
        fault.within(format_args!(".{}", self.key))
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        if !self.advance() {
            return Ok(None);
        }
        seed.deserialize(StrDeserializer::new(self.key)).map(Some).map_err(|fault| self.blame(fault))
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(Reader(self.value)).map_err(|fault| self.blame(fault))
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use crate::op::Op;

    #[test]
    fn an_error_names_the_way_to_the_wrong_value() {
        let cases = [
            (r#""at": [0, 1.5]"#, "at[1]: invalid type: floating point `1.5`, expected i32"),
            (r#""at": [0, 1, 2]"#, "at: invalid length 3, expected fewer elements in array"),
            (r#""at": [0, null]"#, "at[1]: invalid type: null, expected i32"),
            (r#""at": [0, 0], "mover": {"groups": [1, -2]}"#, "mover.groups[1]: invalid value: integer `-2`"),
            (r#""at": [0, 0], "mover": {"name": 1}"#, "mover.name: unknown field `name`"),
            (r#""at": [0, 0], "bdy": 0"#, "bdy: unknown field `bdy`, expected one of `at`, `body`, `mover`"),
            (r#""at": null"#, "surfaces: missing field `at`"),
            (r#""body": 0"#, "surfaces: missing field `at`"),
        ];
        for (keys, wanted) in cases {
            let error = Op::from_json(&alloc::format!(r#"{{"op": "surfaces", {keys}}}"#)).unwrap_err();
            assert!(error.to_string().contains(wanted), "{error}");
        }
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
