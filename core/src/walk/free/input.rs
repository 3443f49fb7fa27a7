//! What a player wants of a character in one tick.

use serde::{Deserialize, Serialize};

use crate::Error;

/// How many inputs make a second, unless the game says otherwise.
pub const DEFAULT_TICKS_PER_SECOND: u32 = 20;
/// The most ticks in a second.
pub const MAX_TICKS_PER_SECOND: u32 = 1000;

/// A stick that is pushed this far asks for the body's whole speed. Halves, quarters and tenths of it are exact.
const FULL: i64 = 120;

/// A stick and two buttons. No input is faster than the body's speed. The default is to stand still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// East and north. A length of 120 or more is the body's whole speed.
    pub toward: [i8; 2],
    /// Jumps from the ground or the water, or lets go of a ladder.
    pub jump: bool,
    /// Takes the ladder in its tile: up if this is positive, and down if it is negative.
    pub climb: i8,
}

impl Input {
    /// Walking east and north. A length of 1 or more is the body's whole speed. Fails for NaN and infinity.
    ///
    /// ```
    /// # use wallwalk_core::walk::Input;
    /// assert_eq!(Input::toward(30.0, -40.0)?, Input::toward(0.6, -0.8)?);
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    pub fn toward(east: f64, north: f64) -> Result<Self, Error> {
        let length = libm::hypot(east, north);
        if !length.is_finite() {
            return Err(Error::invalid(format_args!("the direction ({east}, {north}) is not finite")));
        }
        let toward = [east, north].map(|part| libm::round(part / length.max(1.0) * FULL as f64) as i8);
        Ok(Self { toward, ..Self::default() })
    }

    /// This input with a jump, or without.
    #[must_use]
    pub const fn jumping(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// This input, climbing up for 1 and down for −1.
    #[must_use]
    pub const fn climbing(self, climb: i8) -> Self {
        Self { climb, ..self }
    }

    /// East and north, from 0 to 1.
    pub fn direction(self) -> [f64; 2] {
        self.toward.map(|part| f64::from(part) / FULL as f64)
    }

    /// East and north, in the units of `speed`.
    pub(super) fn velocity(self, speed: i32) -> [i64; 2] {
        const FINE: i64 = 1 << 12;
        let [east, north] = self.toward.map(|part| i64::from(part) * FINE);
        let length = root_up(east * east + north * north).max(FULL * FINE);
        [east, north].map(|part| part * i64::from(speed) / length)
    }
}

/// The square root, rounded up.
pub(super) fn root_up(square: i64) -> i64 {
    if square > 0 { (square - 1).isqrt() + 1 } else { 0 }
}

pub(crate) fn check_ticks_per_second(ticks: u32) -> Result<u32, Error> {
    if (1..=MAX_TICKS_PER_SECOND).contains(&ticks) {
        return Ok(ticks);
    }
    Err(Error::invalid(format_args!(
        "`ticks_per_second` must be from 1 to {MAX_TICKS_PER_SECOND}, not {ticks}"
    )))
}
