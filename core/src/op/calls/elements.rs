//! Water, shelter and fire.

use super::world::Pieces;
use crate::elements::{self, DEFAULT_ROOM_TILES};
use crate::op::prelude::*;

arguments! {
    /// Tells whether something that stops water is above a point, or above the whole of a body.
    pub struct ShelterOp {
        at: Option<Position>,
        /// Where a body stands, in place of a point.
        place: Option<Feet>,
        body: Option<BodyRef>,
    }

    /// Tells whether a point is in an enclosed room, and if not, where it is open. Inside a seal it is `blocked`.
    pub struct RoomOp {
        /// A point in the air of the room.
        at: Position,
        /// The largest room to consider.
        max_tiles: Option<u32>,
    }

    /// Tells what water from a voxel would wet. It changes nothing.
    pub struct FloodOp {
        /// The source.
        from: Voxel,
        /// The height of the water's top, in metres.
        level: Height,
        /// The most voxels to wet.
        budget: Option<u32>,
        /// Voxels to tell about.
        probe: Option<Vec<Voxel>>,
        /// Whether to list all the water.
        list: Option<bool>,
    }

    /// Tells whether water can pass from a voxel to one that shares a face with it.
    pub struct WaterPassesOp { from: Voxel, to: Voxel }

    /// Sets a piece on fire, unless it is `protected` or `cannot_burn`.
    pub struct IgniteOp { piece: PieceRef }

    /// Puts out the pieces with a cell in some voxels.
    pub struct DouseOp {
        /// Where the water goes.
        voxels: Vec<Voxel>,
    }

    /// Puts out the pieces under open sky.
    pub struct RainOp {}

    /// Lists the pieces that are on fire.
    pub struct BurningOp {}
}

answers! {
    /// Whether there is cover.
    pub struct Shelter {
        /// Whether it is sheltered.
        sheltered: bool,
    }

    /// The space round a point.
    #[derive(Default)]
    pub struct Room {
        /// Whether walls, doors and a roof close it in.
        enclosed: bool,
        /// Its places, if so.
        tiles: Vec<Feet>,
        /// Where it is open, if it is.
        #[serde(skip_serializing_if = "Option::is_none")]
        leak: Option<Feet>,
        /// Whether it is too large to tell.
        #[serde(skip_serializing_if = "Option::is_none")]
        too_large: Option<bool>,
    }

    /// What water would wet.
    pub struct Flood {
        /// How many voxels.
        voxels: u32,
        /// Whether the budget ran out first.
        budget_hit: bool,
        /// For each probe, whether it is wet.
        wet: Vec<bool>,
        /// Each wet stretch of a column, if they were asked for.
        #[serde(skip_serializing_if = "Option::is_none")]
        runs: Option<Vec<Run>>,
    }

    /// Water in one column: its tile, its bottom and its top.
    struct Run(i32, i32, f64, f64);

    /// Whether water has a way.
    pub struct Passage {
        /// Whether it passes.
        passes: bool,
    }

    /// Fire that was put out.
    pub struct Doused {
        /// How many pieces were put out.
        out: usize,
    }
}

impl Operation for ShelterOp {
    type Answer = Shelter;
    finding!(Shelter { sheltered: false });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Shelter, Error> {
        let sheltered = match (self.at, self.place, &self.body) {
            (Some(at), None, None) => cx.world().is_sheltered(at.point()?)?,
            (None, Some(place), body) => cx.world().is_body_sheltered(cx.body(body)?, place.place()?)?,
            _ => return Err(Error::invalid("shelter takes a point `at`, or a `place` and its `body`")),
        };
        Ok(Shelter { sheltered })
    }
}

impl Operation for RoomOp {
    type Answer = Room;
    finding!(Room::default());

    fn apply(&self, cx: &mut Context<'_>) -> Result<Room, Error> {
        Ok(match cx.world().room(self.at.point()?, self.max_tiles.unwrap_or(DEFAULT_ROOM_TILES))? {
            elements::Room::Enclosed { tiles } => {
                Room { enclosed: true, tiles: each(&tiles), ..Room::default() }
            }
            elements::Room::Open { leak } => Room { leak: Some(leak.into()), ..Room::default() },
            elements::Room::TooLarge => Room { too_large: Some(true), ..Room::default() },
        })
    }
}

impl FloodOp {
    fn answer(&self, flood: &elements::Flood) -> Flood {
        let metres = |units| Height::from_units(units).0;
        let runs =
            flood.runs().iter().map(|run| Run(run.tile.x, run.tile.y, metres(run.bottom), metres(run.top)));
        Flood {
            voxels: flood.voxels(),
            budget_hit: flood.budget_hit(),
            wet: self.probe.iter().flatten().map(|&voxel| flood.is_wet(voxel)).collect(),
            runs: (self.list == Some(true)).then(|| runs.collect()),
        }
    }
}

impl Operation for FloodOp {
    type Answer = Flood;
    const FORM: Form = Form::Finding;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Flood, Error> {
        self.probe.iter().flatten().try_for_each(|voxel| voxel.checked().map(drop))?;
        Ok(self.answer(&cx.world().flood(self.from, self.level.units()?, self.budget.unwrap_or(u32::MAX))?))
    }

    fn refused(&self, _: Refusal) -> Option<Flood> {
        Some(self.answer(&elements::Flood::default()))
    }
}

impl Operation for WaterPassesOp {
    type Answer = Passage;
    finding!(Passage { passes: false });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Passage, Error> {
        Ok(Passage { passes: cx.world().water_passes(self.from, self.to)? })
    }
}

impl Operation for IgniteOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let piece = cx.piece(&self.piece)?;
        cx.zone.or_denied()?.world_mut().ignite(piece).map(|()| Done {})
    }
}

impl Operation for DouseOp {
    type Answer = Doused;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Doused, Error> {
        Ok(Doused { out: cx.zone.or_error()?.world_mut().douse(&self.voxels)? as usize })
    }
}

impl Operation for RainOp {
    type Answer = Doused;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Doused, Error> {
        Ok(Doused { out: cx.zone.or_error()?.world_mut().rain() as usize })
    }
}

impl Operation for BurningOp {
    type Answer = Pieces;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Pieces, Error> {
        Ok(Pieces { pieces: cx.memory.labels(cx.world().burning()) })
    }
}
