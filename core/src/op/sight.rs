//! Operations of sight, blasts, perception and the ghost.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::values::{self, BodyRef, PlaceArg, PointArg};
use super::{Answer, Context, Operation};
use crate::build::Aim;
use crate::perception::{Cone, Observer, Perception, Target};
use crate::sight::{Face, HIT_NUMBERS, RAY_NUMBERS, RayOptions, Stance, StopAt};
use crate::space::ACROSS_UNITS;
use crate::{Error, Turns};

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    perception: Perception,
}

fn metres(distance: u32) -> f64 {
    f64::from(distance) / f64::from(ACROSS_UNITS)
}

fn stance(cx: &Context<'_>, body: &Option<BodyRef>, at: PlaceArg) -> Result<Stance, Error> {
    Ok(Stance::new(cx.body(body)?, at.place()?))
}

fn ray_options(stop_at: Option<StopAt>, include_end: Option<bool>) -> RayOptions {
    RayOptions { stop_at: stop_at.unwrap_or_default(), include_end: include_end.unwrap_or(false) }
}

fn empty_lists(keys: &[&str]) -> Answer {
    keys.iter().fold(Answer::new(), |answer, key| answer.with(key, Vec::<Value>::new()))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sight {
    from: PointArg,
    to: PointArg,
}

impl Operation for Sight {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(Answer::new().with("clear", cx.world().sight(self.from.point()?, self.to.point()?)?))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("clear", false)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SightMany {
    rays: Vec<f64>,
}

impl Operation for SightMany {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let mut results = vec![0; self.rays.len() / RAY_NUMBERS];
        cx.world().sight_many(&self.rays, &mut results)?;
        Ok(Answer::new().with("results", results))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Raycast {
    from: PointArg,
    to: PointArg,
    stop_at: Option<StopAt>,
    include_end: Option<bool>,
}

impl Operation for Raycast {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let options = ray_options(self.stop_at, self.include_end);
        let Some(hit) = cx.world().raycast(self.from.point()?, self.to.point()?, options)? else {
            return Ok(self.refused());
        };
        Ok(Answer::new()
            .with("hit", true)
            .with("point", values::point(hit.point))
            .with("outside", values::point(hit.outside()))
            .with("face", hit.face.map(Face::name))
            .with("distance", metres(hit.distance))
            .with("voxel", values::voxel(hit.voxel))
            .with("piece", hit.piece.map(|piece| piece.key())))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("hit", false)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RaycastMany {
    rays: Vec<f64>,
    stop_at: Option<StopAt>,
    include_end: Option<bool>,
}

impl Operation for RaycastMany {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let count = self.rays.len() / RAY_NUMBERS;
        let (mut hits, mut pieces) = (vec![0.0; count * HIT_NUMBERS], vec![0; count]);
        cx.world().raycast_many(
            &self.rays,
            ray_options(self.stop_at, self.include_end),
            &mut hits,
            &mut pieces,
        )?;
        Ok(Answer::new().with("hits", hits).with("pieces", pieces))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodySight {
    from: PlaceArg,
    to: PlaceArg,
    body: Option<BodyRef>,
    target_body: Option<BodyRef>,
}

impl Operation for BodySight {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let (from, to) = (stance(cx, &self.body, self.from)?, stance(cx, &self.target_body, self.to)?);
        Ok(Answer::new().with("clear", cx.world().body_sight(from, to)?))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("clear", false)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StanceArg {
    at: PlaceArg,
    body: Option<BodyRef>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlastTargets {
    at: PointArg,
    radius: f64,
    targets: Vec<StanceArg>,
}

impl Operation for BlastTargets {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let targets: Vec<_> = self
            .targets
            .iter()
            .map(|target| stance(cx, &target.body, target.at))
            .collect::<Result<_, _>>()?;
        let reached =
            cx.world().blast_targets(self.at.point()?, values::distance("radius", self.radius)?, &targets)?;
        Ok(Answer::new()
            .with_list("reached", reached.iter().map(|target| target.index))
            .with_list("distances", reached.iter().map(|target| metres(target.distance))))
    }

    fn refused(&self) -> Answer {
        empty_lists(&["reached", "distances"])
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blast {
    at: PointArg,
    radius: f64,
    damage: u32,
    edge_damage: Option<u32>,
}

impl Operation for Blast {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let struck = cx.zone.or_error()?.world_mut().blast(&crate::blast::Blast {
            centre: self.at.point()?,
            radius: values::distance("radius", self.radius)?,
            damage: self.damage,
            edge_damage: self.edge_damage.unwrap_or(0),
        })?;
        Ok(Answer::ok()
            .with("pieces", cx.memory.labels(struck.iter().map(|struck| struck.piece)))
            .with_list("damage", struck.iter().map(|struck| struck.damage))
            .with_list("hp", struck.iter().map(|struck| struck.hp))
            .with("destroyed", struck.iter().filter(|struck| struck.hp == 0).count()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ObserverArg {
    id: u64,
    at: PlaceArg,
    range: f64,
    body: Option<BodyRef>,
    toward: Option<[f64; 3]>,
    cone: Option<f64>,
}

impl ObserverArg {
    fn observer(&self, cx: &Context<'_>) -> Result<Observer, Error> {
        let cone = match (self.toward, self.cone) {
            (Some(toward), Some(degrees)) => Some(Cone::new(toward, degrees)?),
            (None, None) => None,
            _ => return Err(Error::invalid("give an observer both `toward` and `cone`, or neither")),
        };
        let range = values::distance("range", self.range)?;
        Ok(Observer { id: self.id, stance: stance(cx, &self.body, self.at)?, range, cone })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TargetArg {
    id: u64,
    at: PlaceArg,
    body: Option<BodyRef>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Perceive {
    observers: Vec<ObserverArg>,
    targets: Vec<TargetArg>,
}

impl Operation for Perceive {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let target = |target: &TargetArg| Ok(Target::new(target.id, stance(cx, &target.body, target.at)?));
        let targets: Vec<_> = self.targets.iter().map(target).collect::<Result<_, Error>>()?;
        let observers: Vec<_> =
            self.observers.iter().map(|observer| observer.observer(cx)).collect::<Result<_, _>>()?;
        let survey = cx.memory.sight.perception.survey(cx.zone.world(), &observers, &targets)?;
        let pair =
            |&[observer, target]: &[u32; 2]| [observers[observer as usize].id, targets[target as usize].id];
        let ids = |pairs: &[[u32; 2]]| values::list(pairs.iter().map(pair));
        Ok(Answer::new().with("seen", ids(&survey.seen)).with("unloaded", ids(&survey.unloaded)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetPerception {
    ticks: Option<u32>,
    max_pairs: Option<u32>,
}

impl Operation for SetPerception {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let perception = &mut cx.memory.sight.perception;
        let mut options = perception.options();
        if self.ticks.is_some() || self.max_pairs.is_some() {
            options.ticks = self.ticks.unwrap_or(options.ticks);
            options.max_pairs = self.max_pairs.map_or(options.max_pairs, |pairs| pairs as usize);
            *perception = Perception::new(options);
        }
        let stats = perception.stats();
        Ok(Answer::new()
            .with("ticks", options.ticks)
            .with("max_pairs", options.max_pairs)
            .with("hits", stats.hits)
            .with("misses", stats.misses)
            .with("pairs", stats.pairs))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ghost {
    kind: String,
    from: PointArg,
    toward: [f64; 3],
    turns: Option<Turns>,
    yaw: Option<f64>,
    material: Option<String>,
    owner: Option<u64>,
    by: Option<u64>,
}

impl Operation for Ghost {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let catalogue = cx.world().catalogue();
        let mut aim = Aim::new(catalogue.kind_id(&self.kind)?, self.from.point()?, self.toward);
        aim.piece.turns = super::pieces::turns(self.turns, self.yaw)?;
        aim.piece.material = self.material.as_deref().map(|name| catalogue.material_id(name)).transpose()?;
        aim.piece.owner = self.owner;
        let Some(ghost) = cx.zone.ghost(&aim, self.by)? else {
            return Ok(self.refused());
        };
        let answer =
            Answer::new().with("at", values::voxel(ghost.placement.origin)).with("ok", ghost.verdict.is_ok());
        Ok(match ghost.verdict {
            Ok(stability) => answer.with("stability", values::stability(stability)),
            Err(why) => answer.because(why),
        })
    }

    fn refused(&self) -> Answer {
        Answer::new().with("at", ()).with("ok", false)
    }
}
