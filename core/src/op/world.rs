//! Operations on a world as a whole.

use alloc::format;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::data::{base64, reads_data};
use super::values::{self, PieceRef, PointArg};
use super::{Answer, Context, Data, Op, Operation};
use crate::{ChunkPos, Error, Settings, Turns, Voxel, VoxelBox};

/// The most ticks in one operation: almost 14 hours at 20 a second.
const MAX_TICKS: u32 = 1_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Find {
    from: Option<Voxel>,
    to: Option<Voxel>,
    at: Option<PointArg>,
    radius: Option<f64>,
    building: Option<PieceRef>,
    records: Option<bool>,
}

impl Operation for Find {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let world = cx.world();
        let ids = match (self.from, self.to, self.at, self.radius, &self.building) {
            (None, None, None, None, None) => world.pieces().map(|piece| piece.id).collect(),
            (Some(from), Some(to), None, None, None) => world.pieces_in(VoxelBox::new(from, to))?,
            (None, None, Some(at), Some(radius), None) => {
                world.pieces_near(at.point()?, values::distance("radius", radius)?)?
            }
            (None, None, None, None, Some(piece)) => world.building(cx.piece(piece)?)?,
            _ => {
                return Err(Error::invalid(
                    "pieces takes `from` and `to`, or `at` and `radius`, or `building`, or nothing",
                ));
            }
        };
        let mut answer = Answer::new().with("count", ids.len());
        if self.records == Some(true) {
            let records = ids
                .iter()
                .filter_map(|&id| world.piece(id))
                .map(|piece| values::piece(&piece, world.catalogue()));
            answer = answer.with_list("records", records);
        }
        Ok(answer.with("pieces", cx.memory.labels(ids)))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("count", 0).with("pieces", Vec::<Value>::new())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WouldFall {
    piece: PieceRef,
}

impl Operation for WouldFall {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(Answer::ok().with("pieces", cx.memory.labels(cx.world().would_fall(cx.piece(&self.piece)?)?)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Batch {
    #[serde(rename = "do")]
    pub(super) ops: Vec<Op>,
}

impl Operation for Batch {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        const CHANGES: [&str; 9] =
            ["place", "insert", "remove", "damage", "repair", "upgrade", "door", "protect", "terrain"];
        if let Some(other) = self.ops.iter().find(|op| !CHANGES.contains(&op.name())) {
            return Err(Error::invalid(format_args!(
                "a batch cannot hold `{}`, only {}",
                other.name(),
                CHANGES.join(", ")
            )));
        }
        // Each change in it meets the guard by itself.
        let outer = cx.zone.unguarded().world_mut().begin_batch();
        let answers = values::list(
            self.ops.iter().map(|op| cx.run(op).unwrap_or_else(|error| Answer::from_error(&error))),
        );
        cx.zone.unguarded().world_mut().end_batch(outer);
        Ok(Answer::new().with("answers", answers))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tick {
    n: Option<u32>,
}

pub(super) fn tick_count(given: Option<u32>) -> Result<u32, Error> {
    match given.unwrap_or(1) {
        count @ ..=MAX_TICKS => Ok(count),
        count => Err(Error::limit(format_args!("{count} ticks at once are past the limit of {MAX_TICKS}"))),
    }
}

impl Operation for Tick {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let (count, zone) = (tick_count(self.n)?, cx.zone.or_error()?);
        let fell: u64 = (0..count).map(|_| u64::from(zone.tick().fell)).sum();
        Ok(Answer::new().with("fell", fell).with("pieces", cx.world().piece_count()))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetSettings {
    pub(super) collapse_budget: Option<u32>,
    pub(super) fire_budget: Option<u32>,
    pub(super) damage_weakens: Option<bool>,
    pub(super) falling_damage: Option<bool>,
    pub(super) mirror: Option<bool>,
}

impl Operation for SetSettings {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let now = cx.world().settings();
        let settings = Settings {
            collapse_budget: self.collapse_budget.unwrap_or(now.collapse_budget),
            fire_budget: self.fire_budget.unwrap_or(now.fire_budget),
            damage_weakens: self.damage_weakens.unwrap_or(now.damage_weakens),
            falling_damage: self.falling_damage.unwrap_or(now.falling_damage),
            mirror: self.mirror.unwrap_or(now.mirror),
        };
        if settings != now {
            cx.zone.or_error()?.world_mut().set_settings(settings);
        }
        Ok(Answer::ok()
            .with("collapse_budget", settings.collapse_budget)
            .with("fire_budget", settings.fire_budget)
            .with("damage_weakens", settings.damage_weakens)
            .with("falling_damage", settings.falling_damage)
            .with("mirror", settings.mirror))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {}

impl Operation for Save {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let bytes = cx.world().save();
        Ok(Answer::ok().with("bytes", base64(cx.memory.saved.insert(bytes))))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Restore {
    #[serde(skip_deserializing, flatten)]
    data: Data,
}

impl Operation for Restore {
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let bytes = match &cx.memory.saved {
            Some(saved) if !self.data.is_given() => saved,
            _ => self.data.bytes()?,
        };
        cx.zone.or_error()?.world_mut().restore(bytes)?;
        Ok(Answer::ok().with("pieces", cx.world().piece_count()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hash {
    chunk: Option<ChunkPos>,
}

impl Operation for Hash {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let hash = self.chunk.map_or_else(|| cx.zone.hash(), |chunk| cx.world().chunk_hash(chunk));
        Ok(Answer::new().with("hash", format!("{hash:016x}")))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Describe {}

impl Operation for Describe {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let catalogue = cx.world().catalogue();
        let kinds = catalogue.kinds().iter().map(|kind| {
            Answer::new()
                .with("name", kind.name.as_str())
                .with("material", catalogue.materials()[kind.material.index()].name.as_str())
                .with("hp", kind.hp)
                .with("light", kind.light)
                .with("door", kind.door)
                .with("slab", kind.is_slab())
        });
        let materials = catalogue.materials().iter().map(|material| {
            Answer::new()
                .with("name", material.name.as_str())
                .with("vertical_loss", values::stability(material.vertical_loss))
                .with("horizontal_loss", values::stability(material.horizontal_loss))
                .with("min_stability", values::stability(material.min_stability))
                .with("burn_rate", material.burn_rate)
        });
        Ok(Answer::new().with_list("kinds", kinds).with_list("materials", materials))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cells {}

impl Operation for Cells {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let kinds = cx.world().catalogue().kinds().iter();
        let cells = kinds.fold(Answer::new(), |cells, kind| {
            let rows = |turns| values::list(kind.cell_rows(turns).iter().map(|row| row.as_slice()));
            cells.with_list(&kind.name, Turns::ALL.into_iter().map(rows))
        });
        Ok(Answer::new().with("cells", cells))
    }
}
