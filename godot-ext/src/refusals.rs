//! The numbers of the addon's `Refusal`: those of the rules, 0 for none, and two below.

use wallwalk_core::{Error, Refusal};

/// The input was bad.
pub const INVALID: i64 = -1;
/// The server did not answer a request.
const TIMED_OUT: i64 = -2;

#[inline]
pub fn of_error(error: &Error) -> i64 {
    error.refusal().map_or(INVALID, |why| why as i64)
}

/// The number of an answer's `why`.
pub fn of_word(word: &str) -> i64 {
    Refusal::ALL.iter().find(|why| why.name() == word).map_or(0, |&why| why as i64)
}

/// A phrase to show a player; empty for a number that is no refusal's.
pub fn explain(number: i64) -> &'static str {
    match number {
        TIMED_OUT => "the server did not answer",
        INVALID => "that makes no sense",
        _ => Refusal::ALL.iter().find(|&&why| why as i64 == number).map_or("", |why| why.explain()),
    }
}
