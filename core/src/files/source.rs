//! A named text: which reader parses it, and how its errors are worded.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};

use serde::de::DeserializeSeed;

#[cfg(feature = "files")]
use super::yaml::parse as yaml;
use crate::Error;

/// A parser may quote a whole value, and a value may be megabytes long.
const LONGEST_CAUSE: usize = 600;

/// A decoded file that can be parsed more than once.
pub(super) struct Source<'a> {
    name: &'a str,
    text: Cow<'a, str>,
}

/// Why and where a parser stopped.
pub(super) struct Stop {
    pub line: Option<u64>,
    pub cause: Error,
}

impl<'a> Source<'a> {
    /// Decodes a file. Fails as [`text`](super::text) does, and if there is nothing in it.
    pub(super) fn new(name: &'a str, bytes: &'a [u8]) -> Result<Self, Error> {
        let text = super::text(bytes).map_err(|cause| located(name, None, cause))?;
        if text.trim_start().is_empty() {
            return Err(located(name, None, Error::format("the file is empty")));
        }
        Ok(Self { name, text })
    }

    /// Parses the whole text.
    pub(super) fn parse<T, S>(&self, seed: S) -> Result<T, Error>
    where
        S: Copy + for<'de> DeserializeSeed<'de, Value = T>,
    {
        self.run(seed).map_err(|Stop { line, cause }| match (line.and_then(|line| self.hint(line)), cause) {
            (Some(hint), Error::Format(cause)) => {
                self.error(line, Error::Format(format!("{cause} ({hint})")))
            }
            (_, cause) => self.error(line, cause),
        })
    }

    /// The line at which `seed` gives up. Parsers tell their place only in errors.
    pub(super) fn failing_line<T, S>(&self, seed: S) -> Option<u64>
    where
        S: Copy + for<'de> DeserializeSeed<'de, Value = T>,
    {
        self.run(seed).err()?.line
    }

    /// `cause`, with this file's name and a line in front.
    pub(super) fn error(&self, line: Option<u64>, cause: Error) -> Error {
        located(self.name, line, cause)
    }

    /// What pasting from a page or a chat leaves behind, and a parser's own message does not explain.
    fn hint(&self, line: u64) -> Option<String> {
        // A parser may notice only on the line after.
        let near = (1..).zip(self.text.lines()).skip_while(|&(number, _)| number + 1 < line);
        near.take_while(|&(number, _)| number <= line).find_map(|(number, text)| {
            let found = match text.trim_start() {
                start if start.starts_with("```") => "is a Markdown fence: delete it",
                start if start.starts_with("//") || start.starts_with("/*") => {
                    "is a comment: only YAML has them, after `#`"
                }
                _ if text.contains('\u{A0}') => "has a no-break space: type a plain one",
                _ => return None,
            };
            Some(format!("line {number} {found}"))
        })
    }

    fn run<T, S>(&self, seed: S) -> Result<T, Stop>
    where
        S: Copy + for<'de> DeserializeSeed<'de, Value = T>,
    {
        let named =
            |ending: &str| self.name.rsplit_once('.').is_some_and(|(_, e)| e.eq_ignore_ascii_case(ending));
        if named("json") {
            return json(&self.text, seed).map_err(Stop::from);
        }
        if !self.text.trim_start().starts_with(['{', '[']) {
            return yaml(&self.text, seed);
        }
        // Brackets open both JSON and YAML's flow style.
        let as_json = match json(&self.text, seed) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let ignored = core::marker::PhantomData::<serde::de::IgnoredAny>;
        if as_json.is_data() && json(&self.text, ignored).is_ok() {
            Err(as_json.into())
        } else if named("yml") || named("yaml") || yaml(&self.text, ignored).is_ok() {
            yaml(&self.text, seed)
        } else {
            Err(as_json.into())
        }
    }
}

fn json<'de, S: DeserializeSeed<'de>>(text: &'de str, seed: S) -> serde_json::Result<S::Value> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = seed.deserialize(&mut parser)?;
    parser.end().map(|()| value)
}

#[cfg(not(feature = "files"))]
fn yaml<'de, S: DeserializeSeed<'de>>(_: &'de str, _: S) -> Result<S::Value, Stop> {
    let cause = "this is not JSON, and the YAML reader is not built in: use JSON, or the `files` feature";
    Err(Stop { line: None, cause: Error::format(cause) })
}

impl From<serde_json::Error> for Stop {
    fn from(error: serde_json::Error) -> Self {
        let (line, column, message) = (error.line() as u64, error.column(), error.to_string());
        let cause = message.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&message);
        let cause = if error.is_eof() {
            Error::format(format_args!("the JSON is cut short: {cause}"))
        } else if error.is_syntax() {
            Error::format(format_args!("bad JSON at column {column}: {cause}"))
        } else {
            Error::format(cause)
        };
        Self { line: (line > 0).then_some(line), cause }
    }
}

fn located(name: &str, line: Option<u64>, cause: Error) -> Error {
    let place = line.map(|line| format!(", line {line}")).unwrap_or_default();
    let message = format!("{}{place}: {}", printable(name), printable(&cause.to_string()));
    match cause {
        Error::Limit(_) => Error::Limit(message),
        _ => Error::Format(message),
    }
}

/// Messages reach terminals and logs, where a control character from a file must not act.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for (count, letter) in text.chars().enumerate() {
        if count == LONGEST_CAUSE {
            return shown + "…";
        } else if letter.is_control() {
            shown.extend(letter.escape_debug());
        } else {
            shown.push(letter);
        }
    }
    shown
}
