//! What steps and broken pieces cost.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::space::HEIGHT_UNITS;

/// The cost of a side step or a drop: one metre.
pub const SIDE_COST: u64 = 2378;
/// The cost of a diagonal step: √2 metres, to seven places.
pub const DIAGONAL_COST: u64 = 3363;
/// The highest price of one HP, in metres.
pub const MAX_PRICE: u32 = 1_000_000;

/// The most that one piece or one limit counts for, about 460,000 km. Sums of these cannot overflow.
const MAX_COST: u64 = 1 << 40;
/// A price keeps this many bits below one unit of cost.
const PRICE_BITS: u32 = 24;

/// A cost as the metres of level walking that are worth as much.
pub fn cost_to_metres(cost: u64) -> f64 {
    cost as f64 / SIDE_COST as f64
}

/// The cost of so many metres of level walking. Fails for NaN, infinity and less than 0.
pub fn cost_from_metres(metres: f64) -> Result<u64, Error> {
    if !(metres.is_finite() && metres >= 0.0) {
        return Err(Error::invalid(format_args!("the cost {metres:?} is not a finite number from 0 up")));
    }
    Ok(((metres * SIDE_COST as f64 + 0.5) as u64).min(MAX_COST))
}

/// Two metres for each metre of ladder.
pub(crate) fn climb_cost(rise: u32) -> u64 {
    (2 * SIDE_COST * u64::from(rise) + HEIGHT_UNITS as u64 / 2) / HEIGHT_UNITS as u64
}

/// The least cost of going so many tiles along x and y.
#[inline]
pub(crate) fn open_cost(x: u32, y: u32) -> u64 {
    u64::from(x.max(y)) * SIDE_COST + u64::from(x.min(y)) * (DIAGONAL_COST - SIDE_COST)
}

/// How far a mover would walk to spare itself one HP of breaking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Price(u64);

impl Price {
    /// A price in metres for each HP. Fails unless it is from 0 to [`MAX_PRICE`].
    pub fn per_hp(metres: f64) -> Result<Self, Error> {
        if !(0.0..=f64::from(MAX_PRICE)).contains(&metres) {
            return Err(Error::invalid(format_args!(
                "the price of breaking must be from 0 to {MAX_PRICE} m for each HP, not {metres:?}"
            )));
        }
        Ok(Self((metres * (SIDE_COST << PRICE_BITS) as f64 + 0.5) as u64))
    }

    /// This price, divided by four so many times.
    #[cfg(feature = "zones")]
    pub(crate) fn quartered(self, times: u8) -> Self {
        Self(self.0.unbounded_shr(2 * u32::from(times)))
    }

    /// The price in metres for each HP.
    pub fn metres(self) -> f64 {
        self.0 as f64 / (SIDE_COST << PRICE_BITS) as f64
    }

    /// The cost of breaking a piece with this much HP.
    #[inline]
    pub fn of(self, hp: u32) -> u64 {
        let exact = u128::from(self.0) * u128::from(hp);
        ((exact + (1 << (PRICE_BITS - 1))) >> PRICE_BITS).min(u128::from(MAX_COST)) as u64
    }
}
