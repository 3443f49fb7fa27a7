//! How often a player may ask for things.

use serde::{Deserialize, Serialize};

use super::Request;
use crate::Zone;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::zone::Entity;

/// An allowance counts thousandths of a request, so each millisecond adds the rate itself.
const ONE_REQUEST: u64 = 1000;
/// In microseconds.
const SECOND: i64 = 1_000_000;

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
    /// Tile steps; 15 by default. A body with a [speed](crate::Body::speed) is held to that too.
    pub steps: u16,
}

impl Default for Rates {
    fn default() -> Self {
        Self { placements: 5, removals: 10, changes: 10, steps: 15 }
    }
}

/// Holds one player to the [`Rates`], and to the speed of the player's body.
#[derive(Clone, Copy, Debug)]
pub struct Limiter {
    rates: [u16; 4],
    left: [u64; 4],
    /// The microseconds for which the player may still move. A move that takes longer leaves a debt.
    moving: i64,
    now: u64,
}

impl Limiter {
    /// A limiter with a full allowance.
    pub fn new(rates: Rates) -> Self {
        let rates = [rates.placements, rates.removals, rates.changes, rates.steps];
        Self { rates, left: rates.map(|rate| u64::from(rate) * ONE_REQUEST), moving: SECOND, now: 0 }
    }

    /// Counts a player's request at a time in milliseconds, or says that there is no allowance for it yet.
    pub fn admits(&mut self, zone: &Zone, player: u64, request: &Request, now: u64) -> bool {
        let passed = now.saturating_sub(core::mem::replace(&mut self.now, now)).min(u32::MAX.into());
        for (left, rate) in self.left.iter_mut().zip(self.rates.map(u64::from)) {
            *left = (*left + rate * passed).min(rate * ONE_REQUEST);
        }
        self.moving = (self.moving + 1000 * passed as i64).min(SECOND);
        let takes = duration(zone, player, request).unwrap_or(0);
        let left = match request {
            Request::Input { .. } => None,
            Request::Place { .. } => Some(&mut self.left[0]),
            Request::Remove { .. } => Some(&mut self.left[1]),
            Request::Step { .. } => Some(&mut self.left[3]),
            _ => Some(&mut self.left[2]),
        };
        if (takes > 0 && self.moving < takes.min(SECOND))
            || left.as_ref().is_some_and(|left| **left < ONE_REQUEST)
        {
            return false;
        }
        self.moving -= takes;
        left.into_iter().for_each(|left| *left -= ONE_REQUEST);
        true
    }
}

/// The microseconds that a request would take the player's body, if it takes any.
fn duration(zone: &Zone, player: u64, request: &Request) -> Option<i64> {
    match *request {
        Request::Input { .. } => Some(SECOND / i64::from(zone.rules().ticks_per_second)),
        Request::Step { direction } => {
            let (Entity { at, body, .. }, mover) = zone.entity(player).zip(zone.mover(player))?;
            let speed = zone.world().bodies().get(body.index())?.speed?;
            let to = zone.world().step(body, mover, at, direction).ok()?;
            let length = match direction.offset() {
                (0, 0) => i64::from(at.height.abs_diff(to.height)) * SECOND / i64::from(HEIGHT_UNITS),
                (x, y) => (i64::from(x * x + y * y) * SECOND * SECOND).isqrt(),
            };
            Some(length * i64::from(ACROSS_UNITS) / i64::from(speed))
        }
        _ => None,
    }
}
