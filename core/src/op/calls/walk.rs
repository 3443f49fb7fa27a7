//! Walking.

use crate::Body;
use crate::op::prelude::*;
use crate::space::{across_from_metres, height_from_metres, rise_from_slope};

arguments! {
    /// Registers a body, or finds an equal one.
    pub struct BodyOp {
        /// The headroom that it needs, in metres: 2 by default.
        height: Option<f64>,
        /// The tiles that it covers east and north, from 1, the default, to 4.
        width: Option<u8>,
        /// The deepest water that it stands in, in metres: 1 by default.
        wade: Option<f64>,
        /// The steepest terrain that it walks, in degrees: 60 by default.
        slope: Option<f64>,
        /// Its highest step onto or off a piece, in metres: 0.5 by default.
        built_step: Option<f64>,
        /// How far it jumps down where it cannot step, in metres: 0 by default.
        drop: Option<f64>,
        /// Whether it uses ladders: true by default.
        climbs: Option<bool>,
        /// Whether it crosses deep water at its top, and floats up when it falls in: false by default.
        swims: Option<bool>,
        /// Whether it keeps other solid bodies out of its place: false by default.
        solid: Option<bool>,
        /// Whether its entities are characters, which move freely by `input`: false by default.
        free: Option<bool>,
        /// Half the side of its box, in metres. By default the box is 0.2 m in from its tiles' borders, so 0.3.
        radius: Option<f64>,
        /// In metres a second. It limits a client's tile steps too. Without it a character runs at 5.
        speed: Option<f64>,
        /// What pulls a character down, in metres a second each second: 20 by default.
        gravity: Option<f64>,
        /// How high a character jumps, in metres: 1 by default.
        jump: Option<f64>,
        /// A name to call it by in later operations.
        pub(in crate::op) name: Option<String>,
    }

    /// Lists where a body can stand in a column.
    pub struct SurfacesOp { at: Tile, body: Option<BodyRef>, mover: Option<Mover> }

    /// Tells where one step leads.
    pub struct StepOp { from: Feet, dir: Direction, body: Option<BodyRef>, mover: Option<Mover> }

    /// Tells where a body ends up in its column if it falls, or is lifted out of something solid.
    pub struct GroundOp {
        /// Where its feet are.
        at: Feet,
        body: Option<BodyRef>,
        mover: Option<Mover>,
    }

    /// Finds the nearest place to stand, in a straight line and through walls too.
    pub struct NearestOp {
        /// Where to look.
        at: Feet,
        /// How far, in tiles: 8 by default.
        radius: Option<u32>,
        body: Option<BodyRef>,
        mover: Option<Mover>,
    }
}

answers! {
    /// A body that a world knows.
    pub struct Registered { body: BodyIndex }

    /// Where a body can stand in a column.
    #[derive(Default)]
    pub struct Surfaces {
        /// The heights, rising.
        heights: Vec<Height>,
        /// For each, the borders that are closed to the mover.
        exits: Vec<Exits>,
    }

    /// A bit for each closed border of a tile: east 1, north 2, west 4, south 8.
    struct Exits(u8);

    /// A step that can be taken.
    pub struct Stepped {
        /// Where it leads.
        to: Feet,
    }

    /// Somewhere to stand, if there is any.
    pub struct Footing {
        /// The place.
        to: Option<Feet>,
    }
}

impl Operation for BodyOp {
    type Answer = Registered;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Registered, Error> {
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
            swims: self.swims.unwrap_or(usual.swims),
            solid: self.solid.unwrap_or(usual.solid),
            free: self.free.unwrap_or(usual.free),
            radius: self.radius.map(across_from_metres).transpose()?,
            speed: self.speed.map(across_from_metres).transpose()?,
            gravity: units(self.gravity, usual.gravity)?,
            jump: units(self.jump, usual.jump)?,
        })?;
        if let Some(name) = &self.name {
            cx.memory.name_body(name, body);
        }
        Ok(Registered { body: BodyIndex(body.index()) })
    }
}

impl Operation for SurfacesOp {
    type Answer = Surfaces;
    finding!(Surfaces::default());

    fn apply(&self, cx: &mut Context<'_>) -> Result<Surfaces, Error> {
        cx.walk(&self.body, &self.mover, |walker| {
            let all = walker.surfaces(self.at.checked()?)?;
            let (heights, exits) = all.map(|one| (Height::from_units(one.height), Exits(one.exits))).unzip();
            Ok(Surfaces { heights, exits })
        })
    }
}

impl Operation for StepOp {
    type Answer = Stepped;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Stepped, Error> {
        let to = cx.walk(&self.body, &self.mover, |walker| Ok(walker.step(self.from.place()?, self.dir)?))?;
        Ok(Stepped { to: to.into() })
    }
}

impl Operation for GroundOp {
    type Answer = Footing;
    finding!(Footing { to: None });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Footing, Error> {
        let to = cx.walk(&self.body, &self.mover, |walker| Ok(walker.ground(self.at.place()?)?))?;
        Ok(Footing { to: Some(to.into()) })
    }
}

impl Operation for NearestOp {
    type Answer = Footing;
    finding!(Footing { to: None });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Footing, Error> {
        let radius = self.radius.unwrap_or(8);
        let to = cx.walk(&self.body, &self.mover, |walker| walker.nearest(self.at.place()?, radius))?;
        Ok(Footing { to: Some(to.into()) })
    }
}
