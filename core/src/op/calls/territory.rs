//! One zone of a larger world.

use crate::op::prelude::*;
use crate::{ChunkPos, Territory};

arguments! {
    /// Makes this world one zone of a larger one, or with no corners a whole one again. A piece, a claim or an edit that is not all in its chunks is then refused as `border`. So is a piece that only another zone's would hold.
    pub struct TerritoryOp {
        /// The chunk at one corner.
        from: Option<ChunkPos>,
        /// That at the opposite corner, inclusive.
        to: Option<ChunkPos>,
    }
}

impl Operation for TerritoryOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let territory = match (self.from, self.to) {
            (Some(from), Some(to)) => Some(Territory::new(from, to)?),
            (None, None) => None,
            _ => return Err(Error::invalid("give both `from` and `to`, or neither")),
        };
        cx.zone.or_error()?.world_mut().set_territory(territory);
        Ok(Done {})
    }
}
