//! Who is searching, and how hard.

use serde::{Deserialize, Serialize};

use super::{Costs, Price};
use crate::{BodyId, Mover};

/// The work that a search may do unless its options say otherwise.
pub const DEFAULT_BUDGET: u32 = 1_000_000;

/// The options of a search, a flow field or a reach.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathOptions {
    /// The body that walks.
    pub body: BodyId,
    /// Who it is, for doors.
    pub mover: Mover,
    /// With a price, it plans through walls, doors and hatches, and names a fill to attack if those are not enough.
    pub break_price: Option<Price>,
    /// The most work, which also bounds memory. One unit is about one place looked at.
    /// `u32::MAX` sets no limit.
    pub budget: u32,
    /// Whether a goal that cannot be reached gives a path to the nearest place that can. Off by default.
    pub partial: bool,
    /// Prices for ground. By default every metre costs the same.
    #[serde(default)]
    pub costs: Costs,
}

impl Default for PathOptions {
    fn default() -> Self {
        Self {
            body: BodyId::DEFAULT,
            mover: Mover::default(),
            break_price: None,
            budget: DEFAULT_BUDGET,
            partial: false,
            costs: Costs::default(),
        }
    }
}
