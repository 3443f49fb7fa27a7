//! The rules that a game may choose for a zone.

use serde::{Deserialize, Serialize};

use super::Zone;
use crate::Error;

/// The most ticks between asking for a path and getting it.
pub const MAX_SEARCH_DELAY: u32 = 100;

/// What builders may do, and how mobs get their paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// A builder must see the spot, or is refused as `unseen`. Off by default.
    pub must_see: bool,
    /// A builder's piece may not touch another owner's, or is refused as `denied`. Off by default.
    pub keep_apart: bool,
    /// A mob gets its path this many ticks after the search for it starts; 4 by default.
    pub search_delay: u32,
    /// The most searches that start in one tick; 8 by default. Other mobs wait their turn.
    pub searches_per_tick: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self { must_see: false, keep_apart: false, search_delay: 4, searches_per_tick: 8 }
    }
}

impl Zone {
    /// The present rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Changes the rules. Fails for no searches a tick, or a delay of 0 or past [`MAX_SEARCH_DELAY`].
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        if !(1..=MAX_SEARCH_DELAY).contains(&rules.search_delay) {
            return Err(Error::invalid(format_args!(
                "`search_delay` must be from 1 to {MAX_SEARCH_DELAY} ticks, not {}",
                rules.search_delay
            )));
        }
        if rules.searches_per_tick == 0 {
            return Err(Error::invalid("`searches_per_tick` must be at least 1"));
        }
        self.rules = rules;
        Ok(())
    }
}
