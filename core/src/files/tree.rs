//! A file as a tree of values, and the way back from a value to its line.
//!
//! Values are numbered in the order of the file. The JSON parser tells its place only in an error, so a value's
//! line is found by parsing again and refusing that value. That costs nothing until a file is wrong.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Source;
use crate::Error;

/// Enough for the largest blueprint, and for the largest catalogue written cell by cell.
const MAX_VALUES: u32 = 5_000_000;

pub(super) struct Node {
    pub number: u32,
    pub value: Value,
}

pub(super) enum Value {
    Nothing,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

pub(super) fn parse(source: &Source) -> Result<Node, Error> {
    source.parse(Root { refuse: None })
}

pub(super) fn line(source: &Source, number: u32) -> Option<u64> {
    source.failing_line(Root { refuse: Some(number) })
}

#[derive(Clone, Copy)]
struct Root {
    refuse: Option<u32>,
}

impl<'de> DeserializeSeed<'de> for Root {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        Builder { count: 0, refuse: self.refuse }.deserialize(parser)
    }
}

struct Builder {
    count: u32,
    refuse: Option<u32>,
}

impl<'de> DeserializeSeed<'de> for &mut Builder {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        let number = self.count;
        if number == MAX_VALUES {
            return Err(de::Error::custom(format_args!("too many values: the limit is {MAX_VALUES}")));
        }
        self.count += 1;
        let value = if self.refuse == Some(number) {
            parser.deserialize_any(Refuse)
        } else {
            parser.deserialize_any(self)
        }?;
        Ok(Node { number, value })
    }
}

struct Refuse;

impl Visitor<'_> for Refuse {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("nothing")
    }
}

impl<'de> Visitor<'de> for &mut Builder {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, a word, a list or a map")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nothing)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.trim().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(&mut *self)? {
            entries.push((key, map.next_value_seed(&mut *self)?));
        }
        Ok(Value::Map(entries))
    }
}
