//! The demo: its ground, its castle and the siege.

#[cfg(feature = "demo")]
use crate::demo::{self, CastleOptions, siege::SiegeOptions};
use crate::op::prelude::*;

arguments! {
    /// Loads the demo's hills and lakes, round a clearing at the world's zero for a castle.
    pub struct DemoGroundOp {
        seed: Option<Seed>,
        /// About how many pieces the castle has: 2000 by default.
        pieces: Option<u32>,
    }

    /// Builds the demo castle on whatever ground is loaded.
    pub struct DemoCastleOp {
        seed: Option<Seed>,
        /// About how many pieces it has: 2000 by default.
        pieces: Option<u32>,
        /// Its centre.
        at: Option<Tile>,
        owner: Option<Owner>,
    }

    /// Stages the demo siege: ground, a castle and its besiegers.
    pub struct SiegeOp {
        /// About how many pieces the castle has: 2000 by default.
        pieces: Option<u32>,
        /// How many mobs there are: 60 by default.
        mobs: Option<u32>,
        /// How many pieces shots destroy in a second: 10 by default.
        destroy_per_second: Option<u32>,
        seed: Option<Seed>,
        /// Whether the besiegers set fires.
        fire: Option<bool>,
    }

    /// Runs ticks of the siege, in place of the world's own.
    pub struct SiegeTickOp {
        /// How many: one by default.
        n: Option<u32>,
    }
}

answers! {
    /// The ground that was loaded.
    pub struct Clearing {
        /// Its least tile.
        from: Tile,
        /// Its greatest tile.
        to: Tile,
    }

    /// The demo castle.
    pub struct Castle {
        /// How many pieces it took.
        pieces: usize,
        /// Its least voxel.
        from: Voxel,
        /// Its greatest voxel.
        to: Voxel,
        /// Its gates, outermost first.
        gates: Vec<PieceKey>,
        /// A place just outside the outermost.
        gate: Feet,
        /// A place in the keep.
        goal: Feet,
        /// A place on top of the keep.
        keep_top: Feet,
        /// Open ground inside the inner wall.
        courtyard: Vec<Feet>,
        /// Places on the walls.
        wall_walk: Vec<Feet>,
        /// A ring of open ground round it all.
        outside: Vec<Feet>,
        /// Pieces that can burn.
        wooden: Vec<PieceKey>,
    }

    /// The demo siege, as it was staged.
    pub struct Siege {
        /// How many pieces stand.
        pieces: usize,
        /// How many mobs there are.
        mobs: usize,
        /// The castle's least voxel.
        from: Voxel,
        /// Its greatest voxel.
        to: Voxel,
    }

    /// What has happened in the siege so far.
    pub struct Tally {
        /// Pieces that shots destroyed.
        destroyed: u64,
        /// Pieces that went in any other way.
        lost: u64,
        /// Pieces that were built again.
        rebuilt: u64,
        /// How often an attacker reached its goal.
        arrived: u64,
        /// How often a mob looked for an enemy.
        looks: u64,
        /// How often it saw one.
        sightings: u64,
        /// How many pieces stand.
        pieces: usize,
        /// Arrows that defenders have shot.
        arrows: u64,
        /// How often an arrow or a shove has moved a mob.
        pushes: u64,
    }
}

#[cfg(feature = "demo")]
impl Operation for DemoGroundOp {
    type Answer = Clearing;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Clearing, Error> {
        let usual = CastleOptions::default();
        let pieces = demo::check_size(self.pieces.map_or(usual.pieces, |count| count as usize))?;
        let ground = demo::Ground::for_castle(self.seed.map_or(usual.seed, |seed| seed.0), pieces);
        ground.load(cx.zone.or_error()?.world_mut())?;
        Ok(Clearing { from: [-ground.reach; 2].into(), to: [ground.reach - 1; 2].into() })
    }
}

#[cfg(feature = "demo")]
impl Operation for DemoCastleOp {
    type Answer = Castle;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Castle, Error> {
        let usual = CastleOptions::default();
        let options = CastleOptions {
            pieces: self.pieces.map_or(usual.pieces, |count| count as usize),
            seed: self.seed.map_or(usual.seed, |seed| seed.0),
            centre: self.at.unwrap_or(usual.centre),
            owner: self.owner.map_or(usual.owner, |owner| owner.0),
        };
        let castle = demo::Castle::build(cx.zone.or_error()?.world_mut(), &options)?;
        Ok(Castle {
            pieces: castle.pieces,
            from: castle.bounds.min,
            to: castle.bounds.max,
            gates: each(&castle.gates),
            gate: castle.gate.into(),
            goal: castle.goal.into(),
            keep_top: castle.keep_top.into(),
            courtyard: each(&castle.courtyard),
            wall_walk: each(&castle.wall_walk),
            outside: each(&castle.outside),
            wooden: each(&castle.wooden),
        })
    }
}

#[cfg(feature = "demo")]
impl Operation for SiegeOp {
    type Answer = Siege;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Siege, Error> {
        let usual = SiegeOptions::default();
        let options = SiegeOptions {
            pieces: self.pieces.map_or(usual.pieces, |count| count as usize),
            mobs: self.mobs.map_or(usual.mobs, |count| count as usize),
            destroy_per_second: self.destroy_per_second.unwrap_or(usual.destroy_per_second),
            seed: self.seed.map_or(usual.seed, |seed| seed.0),
            fire: self.fire.unwrap_or(usual.fire),
        };
        if cx.memory.siege().is_some() {
            return Err(Error::invalid("this world already has a siege"));
        }
        let bounds = cx.memory.siege.insert(demo::siege::Siege::new(cx.zone.or_error()?, options)?).bounds();
        Ok(Siege { pieces: cx.world().piece_count(), mobs: options.mobs, from: bounds.min, to: bounds.max })
    }
}

#[cfg(feature = "demo")]
impl Operation for SiegeTickOp {
    type Answer = Tally;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Tally, Error> {
        let count = super::world::tick_count(self.n)?;
        let (zone, siege) = (cx.zone.or_error()?, cx.memory.siege.as_mut());
        let siege = siege.ok_or_else(|| Error::invalid("there is no siege: apply `siege` first"))?;
        for _ in 0..count {
            siege.act(zone);
            zone.tick();
        }
        let demo::siege::Tally { destroyed, lost, rebuilt, arrived, looks, sightings, arrows, pushes } =
            siege.tally();
        Ok(Tally {
            destroyed,
            lost,
            rebuilt,
            arrived,
            looks,
            sightings,
            arrows,
            pushes,
            pieces: cx.world().piece_count(),
        })
    }
}

#[cfg(feature = "demo")]
impl crate::op::Memory {
    /// The siege that the operation `siege` staged.
    pub fn siege(&self) -> Option<&demo::siege::Siege> {
        self.siege.as_ref()
    }
}

#[cfg(not(feature = "demo"))]
macro_rules! left_out {
    ($($arguments:ty),+) => {$(
        impl Operation for $arguments {
            type Answer = Done;

            fn apply(&self, _: &mut Context<'_>) -> Result<Done, Error> {
                Err(Error::invalid("the demo is not built in: it needs the `demo` feature"))
            }
        }
    )+};
}

#[cfg(not(feature = "demo"))]
left_out!(DemoGroundOp, DemoCastleOp, SiegeOp, SiegeTickOp);
