//! The rules that a game may choose for a zone.

use serde::{Deserialize, Serialize};

use super::{MAX_CLAIM_SIDE, Zone};
use crate::Error;
use crate::walk::{DEFAULT_TICKS_PER_SECOND, check_ticks_per_second};

/// The most ticks in a search's delay, and in the period of searches.
pub const MAX_SEARCH_DELAY: u32 = 100;
/// The longest reach, in tiles.
pub const MAX_REACH: u32 = 256;
/// The least work for searches in a tick.
pub const MIN_SEARCH_WORK: u32 = 1000;

/// What builders may do, how mobs get their paths, and how long a tick is.
// Its fields are part of the save format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// An entity must see what it builds or changes, or is refused as `unseen`. Off by default, when only the pieces
    /// that it may not change stand in its way.
    pub must_see: bool,
    /// Outside a builder's own claims, its piece may not touch another owner's, or is refused as `denied`. Off by
    /// default.
    pub keep_apart: bool,
    /// A mob gets its path this many ticks after the search for it starts; 4 by default.
    pub search_delay: u32,
    /// Searches start only once in this many ticks; 1 by default. With workers each start takes a snapshot, so a
    /// longer period makes a world that changes in every tick cheaper to search.
    pub search_period: u32,
    /// The most searches that start for each tick; 8 by default. Other mobs wait their turn.
    pub searches_per_tick: u32,
    /// The most work that searches are given for each tick, all together; 250,000 by default. One that needs more
    /// goes on in later ticks. Mobs may use up to half as much again to steer, and to get round each other.
    pub search_work: u32,
    /// How many ticks, and so how many of a character's inputs, make a second; 20 by default. A host sets it.
    pub ticks_per_second: u32,
    /// How many tiles an entity reaches, with any part of the next, and how many metres up or down; 6 by default.
    pub reach: u32,
    /// An entity builds nothing for an owner who has this many pieces, and is refused as `too_many`; 100,000 by default.
    pub max_pieces: u32,
    /// Likewise for claims; 8 by default.
    pub max_claims: u32,
    /// The longest side of a claim that an entity makes, in tiles; 64 by default.
    pub claim_side: u32,
    /// Whether clients may attack pieces. Off by default, when that is refused as `vetoed`.
    pub attack: bool,
    /// Likewise for digging.
    pub dig: bool,
    /// Likewise for making claims.
    pub claim: bool,
    /// The HP that a client's attack takes, unless the game's hook says otherwise; 25 by default.
    pub attack_damage: u32,
    /// An entity may not shut a stranger in, and is refused as `traps`. Off by default.
    pub no_trapping: bool,
    /// Fire does not spread into a claim. Off by default.
    pub claims_stop_fire: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            must_see: false,
            keep_apart: false,
            search_delay: 4,
            search_period: 1,
            searches_per_tick: 8,
            search_work: 250_000,
            ticks_per_second: DEFAULT_TICKS_PER_SECOND,
            reach: 6,
            max_pieces: 100_000,
            max_claims: 8,
            claim_side: 64,
            attack: false,
            dig: false,
            claim: false,
            attack_damage: 25,
            no_trapping: false,
            claims_stop_fire: false,
        }
    }
}

impl Zone {
    /// The present rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Changes the rules. Fails for no searches a tick, for less work than [`MIN_SEARCH_WORK`], for a delay or
    /// period of 0 or past [`MAX_SEARCH_DELAY`], past [`MAX_REACH`] or [`MAX_CLAIM_SIDE`], and for 0 ticks a second or more than
    /// [`MAX_TICKS_PER_SECOND`](crate::walk::MAX_TICKS_PER_SECOND).
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        for (name, ticks) in [("search_delay", rules.search_delay), ("search_period", rules.search_period)] {
            if !(1..=MAX_SEARCH_DELAY).contains(&ticks) {
                return Err(Error::invalid(format_args!(
                    "`{name}` must be from 1 to {MAX_SEARCH_DELAY} ticks, not {ticks}"
                )));
            }
        }
        if rules.searches_per_tick == 0 {
            return Err(Error::invalid("`searches_per_tick` must be at least 1"));
        }
        if rules.search_work < MIN_SEARCH_WORK {
            return Err(Error::invalid(format_args!("`search_work` must be at least {MIN_SEARCH_WORK}")));
        }
        for (name, tiles, most) in
            [("reach", rules.reach, MAX_REACH), ("claim_side", rules.claim_side, MAX_CLAIM_SIDE as u32)]
        {
            if tiles > most {
                return Err(Error::invalid(format_args!(
                    "`{name}` must be at most {most} tiles, not {tiles}"
                )));
            }
        }
        check_ticks_per_second(rules.ticks_per_second)?;
        self.rules = rules;
        Ok(())
    }
}
