//! Prices for ground, as operations take them.

use super::prelude::*;
use crate::path;

arguments! {
    /// Prices for ground, each from 0.01 to 1,000. A step costs its length times those of the place that it ends on.
    pub struct Costs {
        /// For standing on terrain of these block ids.
        blocks: Option<Vec<BlockCost>>,
        /// For these columns. Where two areas overlap, the last counts.
        areas: Option<Vec<AreaCost>>,
        /// For climbing a ladder.
        climb: Option<f64>,
        /// For standing next to lava.
        lava: Option<f64>,
    }

    /// The price of standing on one kind of block.
    struct BlockCost {
        id: BlockId,
        /// Its price.
        cost: f64,
    }

    /// The price of standing in some columns.
    struct AreaCost {
        /// One corner.
        from: Tile,
        /// The opposite corner, inclusive.
        to: Tile,
        /// Its price.
        cost: f64,
    }
}

impl Costs {
    pub(super) fn or_none(given: &Option<Self>) -> Result<path::Costs, Error> {
        let Some(Self { blocks, areas, climb, lava }) = given else { return Ok(path::Costs::default()) };
        let costs = path::Costs::default().climb(climb.unwrap_or(1.0))?.lava(lava.unwrap_or(1.0))?;
        let costs = blocks.iter().flatten().try_fold(costs, |costs, it| costs.block(it.id.0, it.cost))?;
        areas.iter().flatten().try_fold(costs, |costs, it| costs.area(it.from, it.to, it.cost))
    }
}

/// Reads what the key `costs` of an operation holds, for a binding's direct calls.
pub fn read_costs(value: serde_json::Value) -> Result<path::Costs, Error> {
    Costs::or_none(&super::lenient::read(value)?)
}
