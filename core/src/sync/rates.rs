//! How often a player may ask for things.

use serde::{Deserialize, Serialize};

use super::Request;
use crate::Zone;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::zone::{Entity, MAX_ROW};

/// An allowance counts thousandths of a request, so each millisecond adds the rate itself.
const ONE_REQUEST: i64 = 1000;
/// In microseconds.
const SECOND: i64 = 1_000_000;

/// The requests that a player may make in a second. A second's worth may come at once; 0 forbids them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rates {
    /// 5 by default. A row or a blueprint counts as its pieces: more than a second's worth are paid off afterwards.
    pub placements: u16,
    /// 10 by default.
    pub removals: u16,
    /// Rotations, upgrades, repairs, doors and claims together; 10 by default.
    pub changes: u16,
    /// Tile steps; 15 by default. A body with a [speed](crate::Body::speed) is held to that too.
    pub steps: u16,
    /// 4 by default.
    pub attacks: u16,
    /// 4 by default.
    pub digs: u16,
    /// The game's own; 10 by default.
    pub messages: u16,
}

impl Default for Rates {
    fn default() -> Self {
        Self { placements: 5, removals: 10, changes: 10, steps: 15, attacks: 4, digs: 4, messages: 10 }
    }
}

/// Which of the [`Rates`] a request counts against, in their order.
enum Sort {
    Placements,
    Removals,
    Changes,
    Steps,
    Attacks,
    Digs,
    Messages,
}

/// Holds one player to the [`Rates`], and to the speed of the player's body.
#[derive(Clone, Copy, Debug)]
pub struct Limiter {
    /// By [`Sort`].
    rates: [i64; 7],
    /// A row or a blueprint may leave a debt.
    left: [i64; 7],
    /// The microseconds for which the player may still move. A move that takes longer leaves a debt.
    moving: i64,
    now: u64,
}

impl Limiter {
    /// A limiter with a full allowance.
    pub fn new(rates: Rates) -> Self {
        let Rates { placements, removals, changes, steps, attacks, digs, messages } = rates;
        let rates = [placements, removals, changes, steps, attacks, digs, messages].map(i64::from);
        Self { rates, left: rates.map(|rate| rate * ONE_REQUEST), moving: SECOND, now: 0 }
    }

    /// Counts a player's request at a time in milliseconds, or says that there is no allowance for it yet.
    pub fn admits(&mut self, zone: &Zone, player: u64, request: &Request, now: u64) -> bool {
        self.rest(now);
        let takes = duration(zone, player, request).unwrap_or(0);
        let (sort, count) = match *request {
            Request::Place { .. } => (Sort::Placements, 1),
            Request::Row { count, .. } => (Sort::Placements, usize::from(count).clamp(1, MAX_ROW)),
            Request::Blueprint { offer, .. } => {
                (Sort::Placements, zone.offers().get(usize::from(offer)).map_or(1, |it| it.piece_count()))
            }
            Request::Remove { .. } => (Sort::Removals, 1),
            Request::Step { .. } => (Sort::Steps, 1),
            Request::Input { .. } => (Sort::Steps, 0),
            Request::Attack { .. } => (Sort::Attacks, 1),
            Request::Dig { .. } => (Sort::Digs, 1),
            Request::Message => (Sort::Messages, 1),
            _ => (Sort::Changes, 1),
        };
        let (sort, count) = (sort as usize, count as i64);
        let has_room = self.left[sort] >= count.min(self.rates[sort].max(1)) * ONE_REQUEST;
        if !has_room || (takes > 0 && self.moving < takes.min(SECOND)) {
            return false;
        }
        self.moving -= takes;
        self.left[sort] -= count * ONE_REQUEST;
        true
    }

    /// Forgives the debt of a row or a blueprint that has built nothing.
    pub(super) fn forgive(&mut self) {
        let left = &mut self.left[Sort::Placements as usize];
        *left = 0.max(*left);
    }

    /// Whether it is as good as new at a time.
    pub(super) fn is_rested(&mut self, now: u64) -> bool {
        self.rest(now);
        self.moving == SECOND && self.left == self.rates.map(|rate| rate * ONE_REQUEST)
    }

    /// The most pieces that it would admit in one request at a time; `None` for any number.
    pub(super) fn pieces_allowed(&mut self, now: u64) -> Option<usize> {
        self.rest(now);
        let sort = Sort::Placements as usize;
        let whole = self.left[sort].max(0) / ONE_REQUEST;
        (whole < self.rates[sort].max(1)).then_some(whole as usize)
    }

    fn rest(&mut self, now: u64) {
        let passed = now.saturating_sub(core::mem::replace(&mut self.now, now)).min(u32::MAX.into()) as i64;
        for (left, rate) in self.left.iter_mut().zip(self.rates) {
            *left = (*left + rate * passed).min(rate * ONE_REQUEST);
        }
        self.moving = (self.moving + 1000 * passed).min(SECOND);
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
