//! Operations of mobs and of the demo siege.

use serde::{Deserialize, Serialize};

use super::values::{PieceRef, PlaceArg, PointArg};
use super::{Answer, Context, Operation};
use crate::Error;
use crate::path::Price;
use crate::zone::Orders;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    id: u64,
    to: Option<PlaceArg>,
    beside: Option<PlaceArg>,
    piece: Option<PieceRef>,
    see: Option<PointArg>,
    range: Option<f64>,
    #[serde(rename = "break")]
    price: Option<f64>,
    damage: Option<u32>,
    step_ticks: Option<u32>,
    attack_ticks: Option<u32>,
    budget: Option<u32>,
    crowd: Option<bool>,
}

impl Operation for Order {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let Some(goal) = super::path::goal(cx, self.to, self.beside, &self.piece, self.see, self.range)?
        else {
            return cx.zone.halt(self.id).map(|()| Answer::ok());
        };
        let usual = Orders::new(goal);
        let orders = Orders {
            goal,
            break_price: self.price.map(Price::per_hp).transpose()?,
            damage: self.damage.unwrap_or(usual.damage),
            step_ticks: self.step_ticks.unwrap_or(usual.step_ticks),
            attack_ticks: self.attack_ticks.unwrap_or(usual.attack_ticks),
            budget: self.budget.unwrap_or(usual.budget),
            crowd: self.crowd.unwrap_or(usual.crowd),
        };
        cx.zone.order(self.id, orders).map(|()| Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pieces: Option<u32>,
    mobs: Option<u32>,
    destroy_per_second: Option<u32>,
    seed: Option<u64>,
    fire: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiegeTick {
    n: Option<u32>,
}

#[cfg(feature = "demo")]
mod with_demo {
    use super::{Answer, Context, Error, Operation, SiegeTick, Stage};
    use crate::Ticked;
    use crate::demo::siege::{Siege, SiegeOptions};
    use crate::op::{Memory, Session, values};

    impl Operation for Stage {
        fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
            let usual = SiegeOptions::default();
            let options = SiegeOptions {
                pieces: self.pieces.map_or(usual.pieces, |count| count as usize),
                mobs: self.mobs.map_or(usual.mobs, |count| count as usize),
                destroy_per_second: self.destroy_per_second.unwrap_or(usual.destroy_per_second),
                seed: self.seed.unwrap_or(usual.seed),
                fire: self.fire.unwrap_or(usual.fire),
            };
            if cx.memory.siege().is_some() {
                return Err(Error::invalid("this world already has a siege"));
            }
            let bounds = cx.memory.siege.insert(Siege::new(cx.zone, options)?).bounds();
            Ok(Answer::ok()
                .with("pieces", cx.world().piece_count())
                .with("mobs", options.mobs)
                .with("from", values::voxel(bounds.min))
                .with("to", values::voxel(bounds.max)))
        }
    }

    impl Operation for SiegeTick {
        fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
            let count = crate::op::world::tick_count(self.n)?;
            let siege = cx.memory.siege.as_mut();
            let siege = siege.ok_or_else(|| Error::invalid("there is no siege: apply `siege` first"))?;
            for _ in 0..count {
                siege.act(cx.zone);
                cx.zone.tick();
            }
            let tally = siege.tally();
            Ok(Answer::new()
                .with("destroyed", tally.destroyed)
                .with("lost", tally.lost)
                .with("rebuilt", tally.rebuilt)
                .with("arrived", tally.arrived)
                .with("looks", tally.looks)
                .with("sightings", tally.sightings)
                .with("pieces", cx.world().piece_count()))
        }
    }

    impl Memory {
        /// The siege that the operation `siege` staged.
        pub fn siege(&self) -> Option<&Siege> {
            self.siege.as_ref()
        }
    }

    impl Session {
        /// Runs one tick of the siege, if there is one, and then one of the zone.
        pub fn tick_siege(&mut self) -> Ticked {
            if let Some(siege) = &mut self.memory.siege {
                siege.act(&mut self.zone);
            }
            self.zone.tick()
        }
    }
}

#[cfg(not(feature = "demo"))]
mod without_demo {
    use super::{Answer, Context, Error, Operation, SiegeTick, Stage};

    const MISSING: &str = "the siege needs the feature `demo`";

    impl Operation for Stage {
        fn apply(&self, _: &mut Context<'_>) -> Result<Answer, Error> {
            Err(Error::invalid(MISSING))
        }
    }

    impl Operation for SiegeTick {
        fn apply(&self, _: &mut Context<'_>) -> Result<Answer, Error> {
            Err(Error::invalid(MISSING))
        }
    }
}
