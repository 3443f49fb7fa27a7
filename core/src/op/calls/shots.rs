//! Rays and arcs that stop at entities too.

use crate::Point;
use crate::op::prelude::*;
use crate::sight::{Face, LEGS_PER_SECOND, StopAt, flight};
use crate::space::{ACROSS_UNITS, height_from_metres};
use crate::zone::Struck;

arguments! {
    /// Finds the first entity, piece or terrain between two points. It leaves the bodies that it starts in.
    pub struct ShotOp {
        /// The ray's start.
        from: Position,
        /// Its end, which counts.
        to: Position,
        stop_at: Option<StopAt>,
        /// Entities that it passes through.
        ignore: Option<Vec<Id>>,
    }

    /// Finds the first thing that an arrow meets: in free flight `from` a point, or on its way `through` some.
    pub struct ArcOp {
        /// Where a free flight starts.
        from: Option<Position>,
        /// Its velocity there, in metres a second.
        velocity: Option<Toward>,
        /// In metres a second each second: 9.81 by default.
        gravity: Option<f64>,
        /// How long it flies at most, in legs of 1/20 s: 10 s by default.
        seconds: Option<f64>,
        /// The joints of a flight that the game has worked out, from its start.
        through: Option<Vec<Position>>,
        stop_at: Option<StopAt>,
        /// Unless this is true, as by default, it passes through all entities.
        entities: Option<bool>,
        /// Entities that it passes through.
        ignore: Option<Vec<Id>>,
    }
}

answers! {
    /// The first thing that a shot met.
    #[serde(untagged)]
    pub enum Shot {
        Hit {
            /// Whether it met anything.
            hit: Always<true>,
            /// Where.
            point: Position,
            /// A hair off the face of a piece or of terrain: where to put a blast or a stuck arrow.
            outside: Position,
            /// The side of a piece or of terrain that it met, unless it began inside.
            face: Option<Face>,
            /// How far it had flown, in metres.
            distance: f64,
            /// The number of the leg that met it, from 0.
            leg: usize,
            /// The piece, if it met one.
            piece: Option<PieceKey>,
            /// The entity, if it met one.
            entity: Option<Id>,
        },
        Miss { hit: Always<false> },
    }
}

fn shoot(
    cx: &Context<'_>,
    joints: &[Point],
    stop_at: Option<StopAt>,
    hits: impl Fn(u64) -> bool,
) -> Result<Shot, Error> {
    let Some(shot) = cx.zone.shoot(joints, stop_at.unwrap_or_default(), hits)? else {
        return Ok(Shot::Miss { hit: Always });
    };
    let (hit, entity) = match shot.struck {
        Struck::World(hit) => (Some(hit), None),
        Struck::Entity(id) => (None, Some(Id(id))),
    };
    Ok(Shot::Hit {
        hit: Always,
        point: shot.point.into(),
        outside: hit.map_or(shot.point, |hit| hit.outside()).into(),
        face: hit.and_then(|hit| hit.face),
        distance: shot.distance as f64 / f64::from(ACROSS_UNITS),
        leg: shot.leg,
        piece: hit.and_then(|hit| hit.piece).map(Into::into),
        entity,
    })
}

fn is_among(ids: &Option<Vec<Id>>, id: u64) -> bool {
    ids.iter().flatten().any(|one| one.0 == id)
}

impl Operation for ShotOp {
    type Answer = Shot;
    finding!(Shot::Miss { hit: Always });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Shot, Error> {
        shoot(cx, &[self.from.point()?, self.to.point()?], self.stop_at, |id| !is_among(&self.ignore, id))
    }
}

impl ArcOp {
    fn joints(&self) -> Result<Vec<Point>, Error> {
        match (self.from, self.velocity, &self.through) {
            (Some(from), Some(Toward([x, y, z])), None) => {
                let seconds = self.seconds.unwrap_or(10.0);
                if seconds.is_nan() || seconds < 0.0 {
                    return Err(Error::invalid(format_args!("a flight cannot last {seconds:?} seconds")));
                }
                let legs = libm::ceil(seconds * f64::from(LEGS_PER_SECOND)) as u32;
                flight(
                    from.point()?,
                    Point::from_metres(x, y, z)?,
                    height_from_metres(self.gravity.unwrap_or(9.81))?,
                    legs,
                )
            }
            (None, None, Some(joints)) if self.gravity.or(self.seconds).is_none() => {
                joints.iter().map(|joint| joint.point()).collect()
            }
            _ => Err(Error::invalid("an arc takes `from` and `velocity`, or else only `through`")),
        }
    }
}

impl Operation for ArcOp {
    type Answer = Shot;
    finding!(Shot::Miss { hit: Always });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Shot, Error> {
        shoot(cx, &self.joints()?, self.stop_at, |id| {
            self.entities != Some(false) && !is_among(&self.ignore, id)
        })
    }
}
