//! How often a player may ask for things.

use serde::{Deserialize, Serialize};

use super::Request;

/// An allowance counts thousandths of a request, so each millisecond adds the rate itself.
const ONE_REQUEST: u64 = 1000;

/// The requests that a player may make in a second. A second's worth may come at once; 0 forbids them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rates {
    /// 5 by default.
    pub placements: u16,
    /// 10 by default.
    pub removals: u16,
    /// Rotations, upgrades, repairs and doors together; 10 by default.
    pub changes: u16,
    /// 15 by default.
    pub steps: u16,
}

impl Default for Rates {
    fn default() -> Self {
        Self { placements: 5, removals: 10, changes: 10, steps: 15 }
    }
}

/// Holds one player to the [`Rates`].
#[derive(Clone, Copy, Debug)]
pub struct Limiter {
    rates: [u16; 4],
    left: [u64; 4],
    now: u64,
}

impl Limiter {
    /// A limiter with a full allowance.
    pub fn new(rates: Rates) -> Self {
        let rates = [rates.placements, rates.removals, rates.changes, rates.steps];
        Self { rates, left: rates.map(|rate| u64::from(rate) * ONE_REQUEST), now: 0 }
    }

    /// Counts a request at a time in milliseconds, or says that there is no allowance for it yet.
    pub fn admits(&mut self, request: &Request, now: u64) -> bool {
        let passed = now.saturating_sub(core::mem::replace(&mut self.now, now)).min(1000);
        for (left, rate) in self.left.iter_mut().zip(self.rates.map(u64::from)) {
            *left = (*left + rate * passed).min(rate * ONE_REQUEST);
        }
        let left = &mut self.left[match request {
            Request::Place { .. } => 0,
            Request::Remove { .. } => 1,
            Request::Step { .. } => 3,
            _ => 2,
        }];
        left.checked_sub(ONE_REQUEST).map(|rest| *left = rest).is_some()
    }
}
