//! Operations of blueprints and towns.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::data::reads_data;
use super::json::fold;
use super::{Answer, Context, Data, Operation, values};
use crate::build::{Blueprint, Building, BuildingsTable, Site, Town, TownOptions, Unbuilt};
use crate::{Error, PieceId, Place, Tile, Turns, Voxel, VoxelBox};

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    captured: BTreeMap<String, Blueprint>,
}

fn places(places: &[Place]) -> Value {
    places.iter().copied().map(values::place).collect()
}

fn keys(ids: &[PieceId]) -> Value {
    ids.iter().map(|id| id.key()).collect()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaceBlueprint {
    name: Option<String>,
    at: Vec<i32>,
    turns: Option<Turns>,
    yaw: Option<f64>,
    owner: Option<u64>,
    protected: Option<bool>,
    footings: Option<bool>,
    #[serde(skip_deserializing, flatten)]
    data: Data,
}

impl Operation for PlaceBlueprint {
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let blueprint = match (&self.name, self.data.is_given()) {
            (None, true) => Blueprint::read(self.data.name("the blueprint"), self.data.bytes()?)?,
            (Some(name), false) => match cx.memory.build.captured.get(&fold(name)) {
                Some(captured) => captured.clone(),
                None => Blueprint::shipped(name)?,
            },
            _ => return Err(Error::invalid("give either the `name` of a blueprint or its `file`")),
        };
        let site = match self.at[..] {
            [x, y] => Site::on_ground(Tile::new(x, y)),
            [x, y, z] => Site::at(Voxel::new(x, y, z)),
            _ => return Err(Error::invalid("`at` must be [x, y] or [x, y, z]")),
        };
        let site = Site {
            turns: super::pieces::turns(self.turns, self.yaw)?,
            owner: self.owner,
            protected: self.protected.unwrap_or(false),
            footings: self.footings.unwrap_or(true),
            ..site
        };
        let built = blueprint.place(cx.world_mut(), &site)?;
        Ok(Answer::ok()
            .with("at", values::voxel(built.origin))
            .with("pieces", built.pieces.len())
            .with("ids", keys(&built.pieces))
            .with("entrances", places(&built.entrances))
            .with(
                "spots",
                built.spots.into_iter().map(|(name, spot)| (name, values::place(spot))).collect::<Value>(),
            ))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Capture {
    from: Voxel,
    to: Voxel,
    name: Option<String>,
}

impl Operation for Capture {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let name = self.name.as_deref().unwrap_or("captured");
        let blueprint = Blueprint::capture(cx.world(), name, VoxelBox::new(self.from, self.to))?;
        let answer = Answer::ok().with("pieces", blueprint.piece_count()).with("text", blueprint.to_json());
        cx.memory.build.captured.insert(fold(name), blueprint);
        Ok(answer)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildTown {
    protected: Option<bool>,
    owner: Option<u64>,
    materials: Option<BTreeMap<String, String>>,
    #[serde(skip_deserializing, flatten)]
    data: Data,
}

impl Operation for BuildTown {
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let table = BuildingsTable::read(self.data.name("the table"), self.data.bytes()?)?;
        let options = TownOptions {
            protected: self.protected.unwrap_or(false),
            owner: self.owner,
            materials: self.materials.clone().unwrap_or_default(),
        };
        let town = Town::build(cx.world_mut(), &table, &options)?;
        let row = |row: &Result<Building, Unbuilt>| match row {
            Ok(building) => Answer::new()
                .with("street", values::place(building.street))
                .with("storeys", places(&building.storeys))
                .with("door", building.door.key())
                .with("pieces", building.pieces.len()),
            Err(why) => Answer::new().with("why", why.name()).with("reason", why.explain()),
        };
        Ok(Answer::ok()
            .with("pieces", town.pieces)
            .with("buildings", town.buildings.iter().map(row).collect::<Value>()))
    }
}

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

#[cfg(feature = "demo")]
mod demo {
    use super::{Answer, Context, DemoCastle, DemoGround, Error, Operation, keys, places, values};
    use crate::demo::{Castle, CastleOptions, Ground};

    impl Operation for DemoGround {
        fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
            let usual = CastleOptions::default();
            let pieces = crate::demo::check_size(self.pieces.unwrap_or(usual.pieces))?;
            let ground = Ground::for_castle(self.seed.unwrap_or(usual.seed), pieces);
            ground.load(cx.world_mut())?;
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
            let castle = Castle::build(cx.world_mut(), &options)?;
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
}

#[cfg(not(feature = "demo"))]
mod demo {
    use super::{Answer, Context, DemoCastle, DemoGround, Error, Operation};

    const MISSING: &str = "the demo is not built in: it needs the `demo` feature";

    impl Operation for DemoGround {
        fn apply(&self, _: &mut Context<'_>) -> Result<Answer, Error> {
            Err(Error::invalid(MISSING))
        }
    }

    impl Operation for DemoCastle {
        fn apply(&self, _: &mut Context<'_>) -> Result<Answer, Error> {
            Err(Error::invalid(MISSING))
        }
    }
}
