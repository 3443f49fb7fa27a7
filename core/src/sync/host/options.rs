//! What a game may choose for its host.

use crate::Error;
use crate::sync::Rates;
use crate::walk::{DEFAULT_TICKS_PER_SECOND, MAX_TICKS_PER_SECOND};

/// The most chunks that a player sees each way.
pub const MAX_VIEW: u32 = 31;

/// How a host shares its zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostOptions {
    /// How often the game calls `tick`, which is the host's only clock; 20 by default.
    pub ticks_per_second: u32,
    /// How often a player may ask for things.
    pub rates: Rates,
    /// A player holds the chunks up to this many away, east to west and north to south; 4 by default.
    pub view: u32,
    /// The most players at once; 256 by default.
    pub max_players: usize,
    /// The most bytes sent to one client in a tick; 32,768 by default.
    pub bytes_per_tick: usize,
    /// No further chunk is started in a tick once all clients together have had this many bytes of them;
    /// 131,072 by default.
    pub chunk_bytes_per_tick: usize,
    /// The most bytes in one message to a client; 16,384 by default. Over UDP, set it to fit a datagram.
    pub max_message: usize,
}

impl Default for HostOptions {
    fn default() -> Self {
        Self {
            ticks_per_second: DEFAULT_TICKS_PER_SECOND,
            rates: Rates::default(),
            view: 4,
            max_players: 256,
            bytes_per_tick: 32 << 10,
            chunk_bytes_per_tick: 128 << 10,
            max_message: 16 << 10,
        }
    }
}

impl HostOptions {
    /// Fails, naming the option, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        let ranges = [
            ("ticks_per_second", self.ticks_per_second as usize, 1, MAX_TICKS_PER_SECOND as usize),
            ("view", self.view as usize, 1, MAX_VIEW as usize),
            ("max_players", self.max_players, 1, 1 << 16),
            ("bytes_per_tick", self.bytes_per_tick, 256, 1 << 20),
            ("chunk_bytes_per_tick", self.chunk_bytes_per_tick, 256, 1 << 30),
            ("max_message", self.max_message, 256, 1 << 20),
        ];
        match ranges.into_iter().find(|&(_, value, least, most)| !(least..=most).contains(&value)) {
            Some((name, value, least, most)) => {
                Err(Error::invalid(format_args!("`{name}` must be from {least} to {most}, not {value}")))
            }
            None => Ok(()),
        }
    }
}
