//! Operations of walking.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::values::{self, BodyRef, PlaceArg};
use super::{Answer, Context, Operation};
use crate::space::{height_from_metres, height_to_metres, rise_from_slope};
use crate::{Body, Direction, Error, Mover, Tile};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Register {
    pub(super) name: Option<String>,
    height: Option<f64>,
    width: Option<u8>,
    wade: Option<f64>,
    slope: Option<f64>,
    built_step: Option<f64>,
    drop: Option<f64>,
    climbs: Option<bool>,
}

impl Operation for Register {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let usual = Body::default();
        let units = |metres: Option<f64>, usual: i32| metres.map_or(Ok(usual), height_from_metres);
        let body = cx.zone.unguarded().world_mut().register_body(Body {
            height: units(self.height, usual.height)?,
            width: self.width.unwrap_or(usual.width),
            terrain_step: self.slope.map_or(Ok(usual.terrain_step), rise_from_slope)?,
            built_step: units(self.built_step, usual.built_step)?,
            wade: units(self.wade, usual.wade)?,
            drop: units(self.drop, usual.drop)?,
            climbs: self.climbs.unwrap_or(usual.climbs),
        })?;
        if let Some(name) = &self.name {
            cx.memory.name_body(name, body);
        }
        Ok(Answer::ok().with("body", body.index()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Surfaces {
    at: Tile,
    body: Option<BodyRef>,
    mover: Option<Mover>,
}

impl Operation for Surfaces {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let surfaces: Vec<_> = cx.walker(&self.body, &self.mover)?.surfaces(self.at.checked()?)?.collect();
        Ok(Answer::new()
            .with_list("heights", surfaces.iter().map(|surface| height_to_metres(surface.height)))
            .with_list("exits", surfaces.iter().map(|surface| surface.exits)))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("heights", Vec::<Value>::new()).with("exits", Vec::<Value>::new())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    from: PlaceArg,
    dir: Direction,
    body: Option<BodyRef>,
    mover: Option<Mover>,
}

impl Operation for Step {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let to = cx.walker(&self.body, &self.mover)?.step(self.from.place()?, self.dir)?;
        Ok(Answer::ok().with("to", values::place(to)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ground {
    at: PlaceArg,
    body: Option<BodyRef>,
    mover: Option<Mover>,
}

impl Operation for Ground {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(Answer::new()
            .with("to", values::place(cx.walker(&self.body, &self.mover)?.ground(self.at.place()?)?)))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("to", ())
    }
}
