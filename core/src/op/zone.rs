//! Operations of the zone.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::events::claim_answer;
use super::values::{self, BodyRef, PieceRef, PlaceArg};
use super::{Answer, Context, Operation};
use crate::zone::{self, Activity, Claim, ClaimId, Entity, Rules};
use crate::{Direction, Error, Refusal, Tile, Turns, Voxel, VoxelBox};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spawn {
    id: u64,
    at: PlaceArg,
    body: Option<BodyRef>,
    groups: Option<Vec<u64>>,
    opens_doors: Option<bool>,
}

impl Operation for Spawn {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let spawn = zone::Spawn {
            at: self.at.place()?,
            body: cx.body(&self.body)?,
            groups: self.groups.clone().unwrap_or_default(),
            opens_doors: self.opens_doors.unwrap_or(true),
        };
        Ok(Answer::ok().with("at", values::place(cx.zone.or_denied()?.spawn(self.id, spawn)?)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Despawn {
    id: u64,
}

impl Operation for Despawn {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        cx.zone.or_denied()?.despawn(self.id).map(|_| Answer::ok())
    }
}

fn entity(Entity { id, at, body, stranded }: Entity) -> Answer {
    Answer::new()
        .with("id", id)
        .with("at", values::place(at))
        .with("body", body.index())
        .with("stranded", stranded)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Read {
    id: u64,
    groups: Option<Vec<u64>>,
}

impl Operation for Read {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        if let Some(groups) = &self.groups {
            cx.zone.or_denied()?.set_groups(self.id, groups.clone())?;
        }
        let (found, mover) = cx.zone.entity(self.id).zip(cx.zone.mover(self.id)).ok_or(Refusal::Gone)?;
        let activity = cx.zone.activity(self.id).unwrap_or(Activity::Idle);
        let target =
            if let Activity::Attacking(piece) = activity { cx.memory.label(piece) } else { Value::Null };
        Ok(entity(found)
            .with("ok", true)
            .with("groups", mover.groups.as_slice())
            .with("activity", activity.name())
            .with("target", target)
            .with("route", values::places(cx.zone.route(self.id))))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Find {
    from: Option<Voxel>,
    to: Option<Voxel>,
}

impl Operation for Find {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let found = match (self.from, self.to) {
            (None, None) => cx.zone.entities().collect(),
            (Some(from), Some(to)) => cx.zone.entities_in(VoxelBox::new(from, to).checked()?),
            _ => return Err(Error::invalid("entities takes `from` and `to`, or nothing")),
        };
        Ok(Answer::new().with_list("entities", found.into_iter().map(entity)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    id: u64,
    dir: Option<Direction>,
    path: Option<Vec<PlaceArg>>,
    to: Option<PlaceArg>,
}

impl Operation for Move {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let at = |place| Answer::ok().with("at", values::place(place));
        match (self.dir, &self.path, self.to) {
            (Some(direction), None, None) => Ok(at(cx.zone.or_denied()?.step(self.id, direction)?)),
            (None, None, Some(to)) => Ok(at(cx.zone.or_denied()?.teleport(self.id, to.place()?)?)),
            (None, Some(path), None) => {
                let walked = cx.zone.or_denied()?.walk(self.id, &PlaceArg::places(path)?)?;
                let answer = at(walked.at).with("steps", walked.steps);
                Ok(match walked.refused {
                    Some(why) => answer.with("ok", false).because(why),
                    None => answer,
                })
            }
            _ => Err(Error::invalid("move takes one of `dir`, `path` and `to`")),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MakeClaim {
    from: Vec<i32>,
    to: Vec<i32>,
    owner: u64,
}

impl Operation for MakeClaim {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let claim = match (&self.from[..], &self.to[..]) {
            (&[x, y], &[far_x, far_y]) => {
                Claim::columns(Tile::new(x, y), Tile::new(far_x, far_y), self.owner)
            }
            (&[x, y, z], &[far_x, far_y, far_z]) => {
                Claim::new(VoxelBox::new(Voxel::new(x, y, z), Voxel::new(far_x, far_y, far_z)), self.owner)
            }
            _ => return Err(Error::invalid("a claim's `from` and `to` are both [x, y], or both [x, y, z]")),
        };
        Ok(Answer::ok().with("claim", cx.zone.or_denied()?.claim(claim)?.key()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unclaim {
    claim: u64,
}

impl Operation for Unclaim {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        cx.zone.or_denied()?.unclaim(ClaimId::from_key(self.claim)).map(|_| Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claims {}

impl Operation for Claims {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let claims = cx.zone.claims().map(|(id, claim)| claim_answer(id, claim));
        Ok(Answer::new().with_list("claims", claims))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetRules {
    must_see: Option<bool>,
    keep_apart: Option<bool>,
    search_delay: Option<u32>,
    search_period: Option<u32>,
    searches_per_tick: Option<u32>,
}

impl Operation for SetRules {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let now = cx.zone.rules();
        let rules = Rules {
            must_see: self.must_see.unwrap_or(now.must_see),
            keep_apart: self.keep_apart.unwrap_or(now.keep_apart),
            search_delay: self.search_delay.unwrap_or(now.search_delay),
            search_period: self.search_period.unwrap_or(now.search_period),
            searches_per_tick: self.searches_per_tick.unwrap_or(now.searches_per_tick),
        };
        if rules != now {
            cx.zone.or_error()?.set_rules(rules)?;
        }
        Ok(Answer::ok()
            .with("must_see", rules.must_see)
            .with("keep_apart", rules.keep_apart)
            .with("search_delay", rules.search_delay)
            .with("search_period", rules.search_period)
            .with("searches_per_tick", rules.searches_per_tick))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rotate {
    piece: PieceRef,
    turns: Turns,
    by: Option<u64>,
}

impl Operation for Rotate {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let id = cx.piece(&self.piece)?;
        Ok(Answer::ok()
            .with("stability", values::stability(cx.zone.or_denied()?.rotate(id, self.turns, self.by)?)))
    }
}
