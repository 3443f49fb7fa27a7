//! Sight, rays, blasts and perception.

use alloc::vec;

use crate::op::prelude::*;
use crate::perception::{self, Cone};
use crate::sight::{self, Face, HIT_NUMBERS, RAY_NUMBERS, RayOptions, StopAt};
use crate::space::ACROSS_UNITS;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(in crate::op) struct State(perception::Perception);

arguments! {
    /// Tells whether nothing blocks the line between two points. It is the same both ways.
    pub struct SightOp { from: Position, to: Position }

    /// Tests the sight of many rays in one call.
    pub struct SightManyOp { rays: Rays }

    /// Finds the first thing between two points.
    pub struct RaycastOp {
        /// The ray's start.
        from: Position,
        /// Its end.
        to: Position,
        stop_at: Option<StopAt>,
        /// Whether a touch with the very end counts, as it must for the legs of an arrow's arc.
        include_end: Option<bool>,
    }

    /// Casts many rays in one call.
    pub struct RaycastManyOp {
        rays: Rays,
        stop_at: Option<StopAt>,
        /// Whether a touch with the very end counts.
        include_end: Option<bool>,
    }

    /// Tells whether two standing bodies see each other. It is the same both ways.
    pub struct BodySightOp {
        /// Where one stands.
        from: Feet,
        /// Where the other stands.
        to: Feet,
        body: Option<BodyRef>,
        /// The other's body.
        target_body: Option<BodyRef>,
        /// The middle of its feet, if it is a character and not in the middle of its tile.
        feet: Option<Position>,
        /// The same for the other.
        target_feet: Option<Position>,
    }

    /// Finds the bodies that a blast would reach, where walls do not shield them.
    pub struct BlastTargetsOp {
        /// Its centre.
        at: Position,
        /// In metres.
        radius: f64,
        /// The bodies to try.
        targets: Vec<Stance>,
    }

    /// A body where it stands.
    struct Stance {
        at: Feet,
        body: Option<BodyRef>,
        /// The middle of its feet, if it is a character.
        feet: Option<Position>,
    }

    /// Damages the pieces that a blast reaches, less towards its edge. Walls shield what is behind them.
    pub struct BlastOp {
        /// Its centre.
        at: Position,
        /// In metres.
        radius: f64,
        /// The HP that it takes at its centre.
        damage: u32,
        /// The HP that it takes at its edge: 0 by default.
        edge_damage: Option<u32>,
    }

    /// Tells who sees whom. An answer is cached for some ticks, until either moves or something between changes.
    pub struct PerceiveOp {
        /// Who looks.
        observers: Vec<Observer>,
        /// Who may be seen.
        targets: Vec<Target>,
    }

    /// Someone who looks.
    struct Observer {
        id: Id,
        at: Feet,
        /// How far it sees, in metres.
        range: f64,
        body: Option<BodyRef>,
        /// Where it looks. Without this it sees all round.
        toward: Option<Toward>,
        /// The whole opening of its view, in degrees.
        cone: Option<f64>,
        /// The middle of its feet, if it is a character.
        feet: Option<Position>,
    }

    /// Someone who may be seen.
    struct Target {
        id: Id,
        at: Feet,
        body: Option<BodyRef>,
        /// The middle of its feet, if it is a character.
        feet: Option<Position>,
    }

    /// Tells how the perception cache is doing. Giving a setting starts a new cache.
    pub struct PerceptionOp {
        /// How long an answer is kept.
        ticks: Option<u32>,
        /// The most answers that are kept.
        max_pairs: Option<u32>,
    }
}

answers! {
    /// Whether there is sight.
    pub struct Clear {
        /// Whether nothing is in the way.
        clear: bool,
    }

    /// The sight of many rays.
    pub struct Sights {
        /// One a ray: 0 blocked, 1 clear, 2 unloaded.
        results: Vec<u8>,
    }

    /// The first thing that a ray met.
    #[serde(untagged)]
    pub enum Cast {
        Hit {
            /// Whether it met anything.
            hit: Always<true>,
            /// Where.
            point: Position,
            /// A hair off that face: where to put a blast or a decal.
            outside: Position,
            /// The side that it met, unless it began inside.
            face: Option<Face>,
            /// How far along the ray, in metres.
            distance: f64,
            /// The voxel that it met.
            voxel: Voxel,
            /// The piece, unless it met terrain.
            piece: Option<PieceKey>,
        },
        Miss { hit: Always<false> },
    }

    /// What many rays met.
    pub struct Casts {
        hits: Hits,
        /// One a ray: the piece where it met one, else 0.
        pieces: Vec<PieceKey>,
    }

    /// Six numbers a ray: what it met (0 nothing, 1 terrain, 2 a piece, 3 unloaded), the point, the distance, and
    /// the face's number or -1.
    struct Hits(Vec<f64>);

    /// The bodies that a blast reaches.
    #[derive(Default)]
    pub struct Exposed {
        /// Their indices among the targets.
        reached: Vec<usize>,
        /// The distance of each, in metres.
        distances: Vec<f64>,
    }

    /// The pieces that a blast struck, one entry each.
    pub struct Blast {
        /// The pieces.
        pieces: Vec<PieceRef>,
        /// The HP that each lost.
        damage: Vec<u32>,
        /// The HP that each has left: 0 if it was destroyed.
        hp: Vec<u32>,
        /// How many were destroyed.
        destroyed: usize,
    }

    /// Who sees whom.
    pub struct Survey {
        /// The pairs in which the observer sees the target.
        seen: Vec<Pair>,
        /// The pairs with unloaded ground between them.
        unloaded: Vec<Pair>,
    }

    /// An observer's id and a target's.
    struct Pair(u64, u64);

    /// The perception cache.
    pub struct Perception {
        ticks: u32,
        max_pairs: u32,
        /// How many answers came from it.
        hits: u64,
        /// How many needed a ray.
        misses: u64,
        /// How many it holds.
        pairs: u32,
    }
}

fn metres(distance: u32) -> f64 {
    f64::from(distance) / f64::from(ACROSS_UNITS)
}

fn stance(
    cx: &Context<'_>,
    body: &Option<BodyRef>,
    at: Feet,
    feet: Option<Position>,
) -> Result<sight::Stance, Error> {
    let (body, at) = (cx.body(body)?, at.place()?);
    Ok(feet
        .map(Position::point)
        .transpose()?
        .map_or(sight::Stance::new(body, at), |feet| sight::Stance::free(body, feet)))
}

fn ray_options(stop_at: Option<StopAt>, include_end: Option<bool>) -> RayOptions {
    RayOptions { stop_at: stop_at.unwrap_or_default(), include_end: include_end.unwrap_or(false) }
}

impl Operation for SightOp {
    type Answer = Clear;
    finding!(Clear { clear: false });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Clear, Error> {
        Ok(Clear { clear: cx.world().sight(self.from.point()?, self.to.point()?)? })
    }
}

impl Operation for SightManyOp {
    type Answer = Sights;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Sights, Error> {
        let mut results = vec![0; self.rays.0.len() / RAY_NUMBERS];
        cx.world().sight_many(&self.rays.0, &mut results).map(|()| Sights { results })
    }
}

impl Operation for RaycastOp {
    type Answer = Cast;
    finding!(Cast::Miss { hit: Always });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Cast, Error> {
        let options = ray_options(self.stop_at, self.include_end);
        let hit = cx.world().raycast(self.from.point()?, self.to.point()?, options)?;
        Ok(hit.map_or(Cast::Miss { hit: Always }, |hit| Cast::Hit {
            hit: Always,
            point: hit.point.into(),
            outside: hit.outside().into(),
            face: hit.face,
            distance: metres(hit.distance),
            voxel: hit.voxel,
            piece: hit.piece.map(Into::into),
        }))
    }
}

impl Operation for RaycastManyOp {
    type Answer = Casts;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Casts, Error> {
        let count = self.rays.0.len() / RAY_NUMBERS;
        let (mut hits, mut pieces) = (vec![0.0; count * HIT_NUMBERS], vec![0; count]);
        cx.world().raycast_many(
            &self.rays.0,
            ray_options(self.stop_at, self.include_end),
            &mut hits,
            &mut pieces,
        )?;
        Ok(Casts { hits: Hits(hits), pieces: pieces.into_iter().map(PieceKey).collect() })
    }
}

impl Operation for BodySightOp {
    type Answer = Clear;
    finding!(Clear { clear: false });

    fn apply(&self, cx: &mut Context<'_>) -> Result<Clear, Error> {
        let from = stance(cx, &self.body, self.from, self.feet)?;
        let to = stance(cx, &self.target_body, self.to, self.target_feet)?;
        Ok(Clear { clear: cx.world().body_sight(from, to)? })
    }
}

impl Operation for BlastTargetsOp {
    type Answer = Exposed;
    finding!(Exposed::default());

    fn apply(&self, cx: &mut Context<'_>) -> Result<Exposed, Error> {
        let targets = self.targets.iter().map(|target| stance(cx, &target.body, target.at, target.feet));
        let targets: Vec<_> = targets.collect::<Result<_, _>>()?;
        let all = cx.world().blast_targets(self.at.point()?, distance("radius", self.radius)?, &targets)?;
        let (reached, distances) = all.iter().map(|target| (target.index, metres(target.distance))).unzip();
        Ok(Exposed { reached, distances })
    }
}

impl Operation for BlastOp {
    type Answer = Blast;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Blast, Error> {
        let struck = cx.zone.or_error()?.world_mut().blast(&crate::blast::Blast {
            centre: self.at.point()?,
            radius: distance("radius", self.radius)?,
            damage: self.damage,
            edge_damage: self.edge_damage.unwrap_or(0),
        })?;
        let (damage, hp) = struck.iter().map(|struck| (struck.damage, struck.hp)).unzip();
        let destroyed = struck.iter().filter(|struck| struck.hp == 0).count();
        Ok(Blast {
            pieces: cx.memory.labels(struck.iter().map(|struck| struck.piece)),
            damage,
            hp,
            destroyed,
        })
    }
}

impl Observer {
    fn observer(&self, cx: &Context<'_>) -> Result<perception::Observer, Error> {
        let cone = match (self.toward, self.cone) {
            (Some(toward), Some(degrees)) => Some(Cone::new(toward.0, degrees)?),
            (None, None) => None,
            _ => return Err(Error::invalid("give an observer both `toward` and `cone`, or neither")),
        };
        let range = distance("range", self.range)?;
        Ok(perception::Observer {
            id: self.id.0,
            stance: stance(cx, &self.body, self.at, self.feet)?,
            range,
            cone,
        })
    }
}

impl Operation for PerceiveOp {
    type Answer = Survey;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Survey, Error> {
        let target =
            |one: &Target| Ok(perception::Target::new(one.id.0, stance(cx, &one.body, one.at, one.feet)?));
        let targets: Vec<_> = self.targets.iter().map(target).collect::<Result<_, Error>>()?;
        let observers: Vec<_> =
            self.observers.iter().map(|one| one.observer(cx)).collect::<Result<_, _>>()?;
        let survey = cx.memory.sight.0.survey(cx.zone.world(), &observers, &targets)?;
        let pair = |&[observer, target]: &[u32; 2]| {
            Pair(observers[observer as usize].id, targets[target as usize].id)
        };
        let [seen, unloaded] = [survey.seen, survey.unloaded].map(|pairs| pairs.iter().map(pair).collect());
        Ok(Survey { seen, unloaded })
    }
}

impl Operation for PerceptionOp {
    type Answer = Perception;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Perception, Error> {
        let cache = &mut cx.memory.sight.0;
        let mut options = cache.options();
        if self.ticks.is_some() || self.max_pairs.is_some() {
            options.ticks = self.ticks.unwrap_or(options.ticks);
            options.max_pairs = self.max_pairs.map_or(options.max_pairs, |pairs| pairs as usize);
            *cache = perception::Perception::new(options);
        }
        let (stats, ticks, max_pairs) = (cache.stats(), options.ticks, options.max_pairs as u32);
        Ok(Perception { ticks, max_pairs, hits: stats.hits, misses: stats.misses, pairs: stats.pairs as u32 })
    }
}
