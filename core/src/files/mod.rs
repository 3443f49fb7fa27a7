//! Reading the files that people write.
//!
//! Nothing here opens a file: the caller brings the bytes, and a name for error messages. JSON is always read.
//! YAML needs std, so it comes with the `files` feature.

mod blueprint;
mod catalogue;
mod field;
mod json;
mod source;
mod table;
mod text;
mod tree;
#[cfg(feature = "files")]
mod yaml;

use core::marker::PhantomData;

use serde::de::DeserializeOwned;

use crate::Error;
pub(crate) use field::{Fault, Field, flag, read_fields};
pub use json::MAX_VALUES;
pub(crate) use json::{Allowance, Limited};
use source::Source;
pub use text::text;
#[cfg(feature = "files")]
pub use yaml::on_deep_stack;

/// The size of the largest file that [`text`] and [`read`] take, in bytes.
pub const MAX_BYTES: usize = 64 << 20;
/// The size of the largest YAML text that [`read`] takes, in bytes. JSON is many times faster to read.
pub const MAX_YAML_BYTES: usize = 16 << 20;

/// Reads a JSON or YAML file, in any encoding that [`text`] takes.
///
/// A `name` that ends in `.json` is JSON, and any other file is judged by its content. In YAML only `true` and
/// `false` are booleans, so `y`, `n`, `no` and `on` stay words.
///
/// Fails, with the name, the line and the cause, if the file is malformed or is not a `T`. Also fails past
/// [`MAX_BYTES`] or [`MAX_YAML_BYTES`], past 128 levels of nesting (64 in YAML), if YAML aliases expand to over
/// 250,000 values, and for YAML without the `files` feature.
///
/// ```
/// use wallwalk_core::files::read;
///
/// assert_eq!(read::<Vec<u8>>("sizes.json", b"[1, 2]"), Ok(vec![1, 2]));
/// let error = read::<Vec<u8>>("sizes.json", b"[1,\n 300]").unwrap_err();
/// assert!(error.to_string().starts_with("sizes.json, line 2"));
/// ```
pub fn read<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T, Error> {
    Source::new(name, bytes)?.parse(PhantomData)
}

/// [`read`] for a file of any shape. Also fails past [`MAX_VALUES`].
pub fn document(name: &str, bytes: &[u8]) -> Result<serde_json::Value, Error> {
    read(name, bytes).map(|Limited(value)| value)
}

/// A finite number that a file gives as text.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
