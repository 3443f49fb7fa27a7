//! Operations of the demo: its ground, its castle and the siege.

use serde::{Deserialize, Serialize};

use super::{Answer, Context, Operation};
use crate::{Error, Tile};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DemoGround {
    seed: Option<u64>,
    pieces: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DemoCastle {
    seed: Option<u64>,
    pieces: Option<usize>,
    at: Option<Tile>,
    owner: Option<u64>,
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
mod built_in {
    use super::{Answer, Context, DemoCastle, DemoGround, Error, Operation, SiegeTick, Stage};
    use crate::demo::siege::{Siege, SiegeOptions};
    use crate::demo::{Castle, CastleOptions, Ground};
    use crate::op::Memory;
    use crate::op::values::{self, keys, places};

    impl Operation for DemoGround {
        fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
            let usual = CastleOptions::default();
            let pieces = crate::demo::check_size(self.pieces.unwrap_or(usual.pieces))?;
            let ground = Ground::for_castle(self.seed.unwrap_or(usual.seed), pieces);
            ground.load(cx.zone.or_error()?.world_mut())?;
            Ok(Answer::ok().with("from", [-ground.reach; 2]).with("to", [ground.reach - 1; 2]))
        }
    }

    impl Operation for DemoCastle {
        fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
            let usual = CastleOptions::default();
            let options = CastleOptions {
                pieces: self.pieces.unwrap_or(usual.pieces),
                seed: self.seed.unwrap_or(usual.seed),
                centre: self.at.unwrap_or(usual.centre),
                owner: self.owner.unwrap_or(usual.owner),
            };
            let castle = Castle::build(cx.zone.or_error()?.world_mut(), &options)?;
            Ok(Answer::ok()
                .with("pieces", castle.pieces)
                .with("from", values::voxel(castle.bounds.min))
                .with("to", values::voxel(castle.bounds.max))
                .with("gates", keys(&castle.gates))
                .with("gate", values::place(castle.gate))
                .with("goal", values::place(castle.goal))
                .with("keep_top", values::place(castle.keep_top))
                .with("courtyard", places(&castle.courtyard))
                .with("wall_walk", places(&castle.wall_walk))
                .with("outside", places(&castle.outside))
                .with("wooden", keys(&castle.wooden)))
        }
    }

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
            let bounds = cx.memory.siege.insert(Siege::new(cx.zone.or_error()?, options)?).bounds();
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
            let (zone, siege) = (cx.zone.or_error()?, cx.memory.siege.as_mut());
            let siege = siege.ok_or_else(|| Error::invalid("there is no siege: apply `siege` first"))?;
            for _ in 0..count {
                siege.act(zone);
                zone.tick();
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
}

#[cfg(not(feature = "demo"))]
macro_rules! left_out {
    ($($arguments:ty),+) => {$(
        impl Operation for $arguments {
            fn apply(&self, _: &mut Context<'_>) -> Result<Answer, Error> {
                Err(Error::invalid("the demo is not built in: it needs the `demo` feature"))
            }
        }
    )+};
}

#[cfg(not(feature = "demo"))]
left_out!(DemoGround, DemoCastle, Stage, SiegeTick);
