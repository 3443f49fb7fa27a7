//! Operations of blueprints and towns.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::data::reads_data;
use super::json::fold;
use super::values::{self, keys, places};
use super::{Answer, Context, Data, Operation};
use crate::build::{Blueprint, Building, BuildingsTable, Site, Town, TownOptions, Unbuilt};
use crate::{Error, Tile, Turns, Voxel, VoxelBox};

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    captured: HashMap<String, Blueprint>,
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
        let built = blueprint.place(cx.zone.or_denied()?.world_mut(), &site)?;
        Ok(Answer::ok()
            .with("at", values::voxel(built.origin))
            .with("pieces", built.pieces.len())
            .with("ids", keys(&built.pieces))
            .with("entrances", places(&built.entrances))
            .with(
                "spots",
                built
                    .spots
                    .iter()
                    .fold(Answer::new(), |spots, (name, &spot)| spots.with(name, values::place(spot))),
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
        let town = Town::build(cx.zone.or_error()?.world_mut(), &table, &options)?;
        let row = |row: &Result<Building, Unbuilt>| match row {
            Ok(building) => Answer::new()
                .with("street", values::place(building.street))
                .with("storeys", places(&building.storeys))
                .with("door", building.door.key())
                .with("pieces", building.pieces.len()),
            Err(why) => Answer::new().with("why", why.name()).with("reason", why.explain()),
        };
        Ok(Answer::ok().with("pieces", town.pieces).with_list("buildings", town.buildings.iter().map(row)))
    }
}
