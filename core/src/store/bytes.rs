//! Values to and from bytes, in postcard.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Error;

pub(crate) fn put(out: &mut Vec<u8>, value: &impl Serialize) {
    // Writing numbers, strings and lists of known length to a `Vec` has no way to fail.
    *out = postcard::to_extend(value, core::mem::take(out)).unwrap_or_default();
}

/// Takes a value off the front of `bytes`. The error is the bare cause, for the caller to say what is damaged.
pub(crate) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, Error> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(Error::format)?;
    *bytes = rest;
    Ok(value)
}
