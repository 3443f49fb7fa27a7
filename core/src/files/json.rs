//! Reading JSON values under a limit on the memory that they take.

use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// The most values in one operation, scenario or [`document`](super::document), at about 32 bytes each.
///
/// A key or a text counts as 2, and an object as 20.
pub const MAX_VALUES: usize = 40_000_000;
const TEXT: usize = 2;
/// An object takes room for 11 entries at once.
const OBJECT: usize = 20;

/// How many more values may be read. It reads one [`Value`] at a time.
pub(crate) struct Allowance(pub usize);

impl Allowance {
    pub(crate) const fn new() -> Self {
        Self(MAX_VALUES)
    }

    fn spend<E: de::Error>(&mut self, values: usize) -> Result<(), E> {
        self.0 = self.0.checked_sub(values).ok_or_else(|| {
            E::custom(format_args!(
                "too many values: the limit is {MAX_VALUES}, where a text counts as {TEXT} and an object as {OBJECT}"
            ))
        })?;
        Ok(())
    }

    fn plain<E: de::Error>(&mut self, value: Value) -> Result<Value, E> {
        self.spend(1).map(|()| value)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Allowance {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Allowance {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, a word, a list or a map")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        self.plain(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Value, E> {
        self.plain(flag.into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Value, E> {
        self.plain(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        self.plain(number.into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        self.plain(number.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.spend(TEXT).map(|()| text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        self.spend(1)?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            // Left to itself a list starts with room for four and doubles, which the count would not cover.
            if items.len() == items.capacity() {
                items.reserve_exact(1 + items.len() / 4);
            }
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        self.spend(OBJECT)?;
        let mut object = Map::new();
        while let Some(key) = map.next_key()? {
            self.spend(TEXT)?;
            object.insert(key, map.next_value_seed(&mut *self)?);
        }
        Ok(Value::Object(object))
    }
}

/// One value, with an allowance of its own.
pub(crate) struct Limited(pub Value);

impl<'de> de::Deserialize<'de> for Limited {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        Allowance::new().deserialize(parser).map(Self)
    }
}
