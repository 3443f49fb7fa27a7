//! Operations of water, shelter and fire.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::values::{self, BodyRef, PieceRef, PlaceArg, PointArg};
use super::{Answer, Context, Operation};
use crate::elements::{DEFAULT_ROOM_TILES, Room};
use crate::space::{height_from_metres, height_to_metres};
use crate::{Error, Voxel};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shelter {
    at: Option<PointArg>,
    place: Option<PlaceArg>,
    body: Option<BodyRef>,
}

impl Operation for Shelter {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let sheltered = match (self.at, self.place, &self.body) {
            (Some(at), None, None) => cx.world().is_sheltered(at.point()?)?,
            (None, Some(place), body) => cx.world().is_body_sheltered(cx.body(body)?, place.place()?)?,
            _ => return Err(Error::invalid("shelter takes a point `at`, or a `place` and its `body`")),
        };
        Ok(Answer::new().with("sheltered", sheltered))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("sheltered", false)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FindRoom {
    at: PointArg,
    max_tiles: Option<u32>,
}

impl Operation for FindRoom {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(match cx.world().room(self.at.point()?, self.max_tiles.unwrap_or(DEFAULT_ROOM_TILES))? {
            Room::Enclosed { tiles } => {
                Answer::new().with("enclosed", true).with("tiles", values::places(&tiles))
            }
            Room::Open { leak } => self.refused().with("leak", values::place(leak)),
            Room::TooLarge => self.refused().with("too_large", true),
        })
    }

    fn refused(&self) -> Answer {
        Answer::new().with("enclosed", false).with("tiles", Vec::<Value>::new())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flood {
    from: Voxel,
    level: f64,
    budget: Option<u32>,
    probe: Option<Vec<Voxel>>,
    list: Option<bool>,
}

impl Flood {
    fn answer(&self, flood: &crate::elements::Flood) -> Answer {
        let answer = Answer::new()
            .with("voxels", flood.voxels())
            .with("budget_hit", flood.budget_hit())
            .with_list("wet", self.probe.iter().flatten().map(|&voxel| flood.is_wet(voxel)));
        if self.list != Some(true) {
            return answer;
        }
        let runs = flood.runs().iter().map(|run| {
            let (bottom, top) = (height_to_metres(run.bottom), height_to_metres(run.top));
            Value::Array(alloc::vec![run.tile.x.into(), run.tile.y.into(), bottom.into(), top.into()])
        });
        answer.with_list("runs", runs)
    }
}

impl Operation for Flood {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        self.probe.iter().flatten().try_for_each(|voxel| voxel.checked().map(drop))?;
        let (level, budget) = (height_from_metres(self.level)?, self.budget.unwrap_or(u32::MAX));
        Ok(self.answer(&cx.world().flood(self.from, level, budget)?))
    }

    fn refused(&self) -> Answer {
        self.answer(&crate::elements::Flood::default())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaterPasses {
    from: Voxel,
    to: Voxel,
}

impl Operation for WaterPasses {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(Answer::new().with("passes", cx.world().water_passes(self.from, self.to)?))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("passes", false)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignite {
    piece: PieceRef,
}

impl Operation for Ignite {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let piece = cx.piece(&self.piece)?;
        cx.zone.or_denied()?.world_mut().ignite(piece).map(|()| Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Douse {
    voxels: Vec<Voxel>,
}

impl Operation for Douse {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(Answer::new().with("out", cx.zone.or_error()?.world_mut().douse(&self.voxels)?))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rain {}

impl Operation for Rain {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(Answer::new().with("out", cx.zone.or_error()?.world_mut().rain()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Burning {}

impl Operation for Burning {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(Answer::new().with("pieces", cx.memory.labels(cx.world().burning())))
    }
}
