//! The YAML reader and its limits.

use std::thread;

use serde::de::DeserializeSeed;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{MessageFormatter, Options, UserMessageFormatter};

use super::MAX_YAML_BYTES;
use super::source::Stop;
use crate::Error;

const MAX_DEPTH: usize = 64;
const MAX_VALUES: usize = 4_000_000;
const MAX_ALIASED: usize = 250_000;

/// Runs `work` on a thread with 16 MiB of stack, and fails if none can be started.
///
/// Deeply nested YAML can take more stack than a game's thread has, and an overflow ends the process.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, work);
        let reader = reader.map_err(|cause| Error::limit(format_args!("cannot start a thread: {cause}")))?;
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub(super) fn parse<'de, S: DeserializeSeed<'de>>(text: &'de str, seed: S) -> Result<S::Value, Stop> {
    if text.len() > MAX_YAML_BYTES {
        let limit = MAX_YAML_BYTES >> 20;
        let cause = Error::limit(format_args!("the file is too large: the limit for YAML is {limit} MiB"));
        return Err(Stop { line: None, cause });
    }
    serde_saphyr::with_deserializer_from_str_with_options(text, options(), |parser| seed.deserialize(parser))
        .map_err(|error| Stop {
            line: error.location().map(|at| at.line()).filter(|&line| line > 0),
            cause: cause(&error),
        })
}

fn options() -> Options {
    serde_saphyr::options! {
        // `y` is a coordinate and `n` a direction.
        strict_booleans: true,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_VALUES,
            max_events: 2 * MAX_VALUES,
            max_aliases: MAX_ALIASED,
            max_merge_keys: MAX_ALIASED,
            // One anchor used in every entry is ordinary. What aliases expand to is limited instead.
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_ALIASED },
    }
}

fn cause(error: &serde_saphyr::Error) -> Error {
    let error = error.original_error();
    match error.budget_breach() {
        Some(BudgetBreach::Depth { .. }) => {
            Error::limit(format_args!("the nesting is too deep: the limit is {MAX_DEPTH} levels"))
        }
        Some(_) => Error::limit("the YAML is too large once its aliases are expanded"),
        None if matches!(error, serde_saphyr::Error::AliasReplayLimitExceeded { .. }) => {
            Error::limit(format_args!("the aliases expand to too much: the limit is {MAX_ALIASED} values"))
        }
        None => Error::format(UserMessageFormatter.format_message(error)),
    }
}
