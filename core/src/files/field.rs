//! Typed values from the tree, with errors that say what was expected.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::Display;
use core::slice;

use super::tree::{self, Node, Value};
use super::{Source, decimal};
use crate::Error;
use crate::names::{self, MAX_NAME};

/// Has `read` take a file apart, and puts the file's name and the line in front of its fault.
///
/// `what` is a noun such as "catalogue". A file whose `version` is above `newest` is refused.
pub(crate) fn read_fields<T>(
    name: &str,
    bytes: &[u8],
    (what, newest): (&'static str, u32),
    read: impl FnOnce(Field) -> Result<T, Fault>,
) -> Result<T, Error> {
    let source = Source::new(name, bytes)?;
    let tree = tree::parse(&source)?;
    let root = Field::new(what, &tree);
    // The version comes first, because a newer file may have keys that would be taken for misspellings.
    let outcome = root.check_version(newest).and_then(|()| read(root));
    outcome.map_err(|fault| source.error(tree::line(&source, fault.at), fault.cause))
}

/// A flag that a file gives as a word.
pub(crate) fn flag(word: &str) -> Option<bool> {
    let words = ["true", "yes", "on", "false", "no", "off"];
    words.iter().position(|known| names::same(known, word)).map(|index| index < 3)
}

/// What is wrong, and the number of the value that is to blame.
pub(crate) struct Fault {
    pub at: u32,
    pub cause: Error,
}

/// A value, and the key that it stands under.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    key: &'static str,
    /// `None` if the key is absent or has no value.
    node: Option<&'a Node>,
    /// The value's number, or if it is absent its map's.
    at: u32,
}

impl<'a> Field<'a> {
    fn new(key: &'static str, node: &'a Node) -> Self {
        Self { key, node: (!matches!(node.value, Value::Nothing)).then_some(node), at: node.number }
    }

    /// A value inside this one. Its key is there, so an empty one is wrong and not missing.
    fn inner(self, node: &'a Node) -> Self {
        Self { key: self.key, node: Some(node), at: node.number }
    }

    fn check_version(self, newest: u32) -> Result<(), Fault> {
        let Some(version) = self.peek("version") else { return Ok(()) };
        match version.whole(1, i32::MAX)?.cast_unsigned() {
            number if number > newest => Err(version.fault(format_args!(
                "the {} is version {number}, and this release reads up to version {newest}: update Wallwalk",
                self.key
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) fn given(self) -> Option<Self> {
        self.node.map(|_| self)
    }

    pub(crate) fn is_map(self) -> bool {
        matches!(self.value(), Some(Value::Map(_)))
    }

    /// The value as `read` takes it, or `default` if it is absent.
    pub(crate) fn or<T>(self, default: T, read: impl FnOnce(Self) -> Result<T, Fault>) -> Result<T, Fault> {
        self.given().map_or(Ok(default), read)
    }

    pub(crate) fn blame(self, cause: Error) -> Fault {
        Fault { at: self.at, cause }
    }

    pub(crate) fn fault(self, cause: impl Display) -> Fault {
        self.blame(Error::format(cause))
    }

    /// The value under one key of a map, whatever its other keys are.
    pub(crate) fn peek(self, key: &'static str) -> Option<Self> {
        let Some(Value::Map(entries)) = self.value() else { return None };
        let is_key = |node: &Node| matches!(&node.value, Value::Text(word) if names::same(word, key));
        Self::new(key, &entries.iter().find(|(name, _)| is_key(name))?.1).given()
    }

    /// The values of a map, in the order of `keys`. Any other key is an error, and so is one given twice.
    pub(crate) fn map<const N: usize>(self, what: &str, keys: [&'static str; N]) -> Result<[Self; N], Fault> {
        let Some(Value::Map(entries)) = self.value() else {
            let (keys, found) = (keys.join(", "), self.shown());
            return Err(
                self.fault(format_args!("expected {what}, which is a map of {keys}, but found {found}"))
            );
        };
        let mut fields = keys.map(|key| Self { key, node: None, at: self.at });
        for (name, node) in entries {
            let name = Self::new("key", name);
            let index = name.choice("key", &keys)?;
            if fields[index].at != self.at {
                return Err(name.fault(format_args!("the key `{}` is given twice", keys[index])));
            }
            fields[index] = Self::new(keys[index], node);
        }
        Ok(fields)
    }

    /// The keys and values of a map whose keys are the file's own words.
    pub(crate) fn entries(self) -> Result<impl Iterator<Item = (Self, Self)>, Fault> {
        let entries = match self.value() {
            Some(Value::Map(entries)) => &entries[..],
            None => &[],
            _ => return Err(self.expected("a map")),
        };
        Ok(entries.iter().map(move |(key, node)| (Self::new("key", key), self.inner(node))))
    }

    /// The items of a list. A value that is no list stands for a list of one.
    pub(crate) fn items(self) -> impl ExactSizeIterator<Item = Self> {
        let items = match self.node {
            Some(Node { value: Value::List(items), .. }) => items,
            Some(node) => slice::from_ref(node),
            None => &[],
        };
        items.iter().map(move |node| self.inner(node))
    }

    /// The items of a list of exactly `N`.
    pub(crate) fn list<const N: usize>(self) -> Option<[Self; N]> {
        let Some(Value::List(items)) = self.value() else { return None };
        Some(items.as_array()?.each_ref().map(|node| self.inner(node)))
    }

    pub(crate) fn name(self) -> Result<Cow<'a, str>, Fault> {
        match self.value() {
            Some(Value::Text(text)) if (1..=MAX_NAME).contains(&text.chars().count()) => Ok(text.into()),
            // Some games number their kinds. Larger numbers lose digits as floats, and must be quoted.
            Some(&Value::Number(number)) if f64::from(number as u32) == number => {
                Ok(number.to_string().into())
            }
            _ => Err(self.expected(format_args!("a name of 1 to {MAX_NAME} characters"))),
        }
    }

    /// Any text. YAML makes a number or a flag of some that is not quoted.
    pub(crate) fn text(self) -> Result<String, Fault> {
        match self.value() {
            Some(Value::Text(text)) => Ok(text.clone()),
            Some(Value::Number(_) | Value::Flag(_)) => Ok(self.shown()),
            _ => Err(self.expected("text")),
        }
    }

    /// Which of `words` the value is.
    pub(crate) fn choice(self, what: &str, words: &[&str]) -> Result<usize, Fault> {
        let Some(Value::Text(word)) = self.value() else {
            return Err(self.fault(format_args!("expected a {what}, but found {}", self.shown())));
        };
        let found = words.iter().position(|known| names::same(known, word));
        found.ok_or_else(|| self.blame(names::unknown(what, word, words.iter().copied())))
    }

    pub(crate) fn flag(self) -> Result<bool, Fault> {
        match self.value() {
            None => Ok(false),
            Some(&Value::Flag(flag)) => Ok(flag),
            Some(Value::Text(word)) if let Some(flag) = flag(word) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    /// A whole number, which Godot writes as `5.0`.
    pub(crate) fn integer(self) -> Option<i32> {
        self.number().filter(|&number| f64::from(number as i32) == number).map(|number| number as i32)
    }

    /// A whole number from `min` to `max`.
    pub(crate) fn whole(self, min: i32, max: i32) -> Result<i32, Fault> {
        self.integer()
            .filter(|number| (min..=max).contains(number))
            .ok_or_else(|| self.expected(format_args!("a whole number from {min} to {max}")))
    }

    /// A number from 0 to `max`, rounded to `units` in each 1.
    pub(crate) fn scaled(self, max: u32, units: u32) -> Result<u32, Fault> {
        let number = self.number().filter(|number| (0.0..=f64::from(max)).contains(number));
        let number = number.ok_or_else(|| self.expected(format_args!("a number from 0 to {max}")))?;
        Ok((number * f64::from(units) + 0.5) as u32)
    }

    /// A number, quoted or not.
    pub(crate) fn number(self) -> Option<f64> {
        match self.value()? {
            Value::Number(number) => Some(*number),
            Value::Text(text) => decimal(text),
            _ => None,
        }
    }

    pub(crate) fn expected(self, wanted: impl Display) -> Fault {
        match self.node {
            Some(_) => self.fault(format_args!("`{}` must be {wanted}, not {}", self.key, self.shown())),
            None => self.fault(format_args!("`{}` is missing: it must be {wanted}", self.key)),
        }
    }

    fn value(self) -> Option<&'a Value> {
        self.node.map(|node| &node.value)
    }

    fn shown(self) -> String {
        match self.value() {
            None | Some(Value::Nothing) => "nothing".into(),
            Some(Value::Flag(flag)) => flag.to_string(),
            Some(Value::Number(number)) => format!("{number:?}").trim_end_matches(".0").into(),
            Some(Value::Text(text)) => names::quoted(text),
            Some(Value::List(items)) => format!("a list of {}", items.len()),
            Some(Value::Map(_)) => "a map".into(),
        }
    }
}
