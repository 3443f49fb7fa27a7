//! Entities, claims and events.

use crate::op::characters::Character;
use crate::op::events::{Claim, Event};
use crate::op::prelude::*;
use crate::zone::{self, ClaimId};

arguments! {
    /// Adds an entity: a body at a place. It is refused as `taken`, `no_surface`, `unloaded` or `occupied`.
    pub struct SpawnOp {
        id: NewId,
        at: Feet,
        body: Option<BodyRef>,
        /// The owners whose doors, claims and pieces it may use.
        groups: Option<Vec<Owner>>,
        /// Unless this is true, as by default, it passes only doors that stand open.
        opens_doors: Option<bool>,
        /// Whether it waits at its place for ground that has not come, and is not refused as `unloaded`.
        wait: Option<bool>,
    }

    /// Takes an entity away.
    pub struct DespawnOp { id: Id }

    /// Reads an entity. One that is not in the zone is `gone`, here as everywhere.
    pub struct EntityOp {
        id: Id,
        /// The owners that it acts for from now on.
        groups: Option<Vec<Owner>>,
    }

    /// Lists the entities by id: all, or those in a box.
    pub struct EntitiesOp {
        /// One corner.
        from: Option<Voxel>,
        /// The opposite corner, inclusive.
        to: Option<Voxel>,
    }

    /// Moves an entity: by one checked step, along a `path`, or straight `to` a place.
    pub struct MoveOp {
        id: Id,
        dir: Option<Direction>,
        /// The places that its client claims to have walked. It goes as far as that is true.
        path: Option<Vec<Feet>>,
        /// Any place where it can stand.
        to: Option<Feet>,
    }

    /// Moves an entity as a blow or a blast does: until something stops it, or over a ledge. It opens no door.
    pub struct PushOp {
        id: Id,
        dir: Direction,
        /// How far at most: 1 by default.
        tiles: Option<u32>,
    }

    /// Claims whole columns, or a box of voxels. It is `denied` if another owner has any of them.
    pub struct ClaimOp {
        /// One corner.
        from: Corner,
        /// The opposite corner, inclusive.
        to: Corner,
        owner: Owner,
        /// Whether it keeps the pieces in it from decay: true by default.
        kept: Option<bool>,
    }

    /// Gives up a claim.
    pub struct UnclaimOp { claim: ClaimKey }

    /// Lists the claims.
    pub struct ClaimsOp {}

    /// Changes the zone's rules that are given, and reads them all.
    pub struct RulesOp {
        /// Whether a builder must see the spot.
        must_see: Option<bool>,
        /// Whether a piece may not touch another owner's.
        keep_apart: Option<bool>,
        /// The ticks from a mob's asking for a path to having it.
        search_delay: Option<u32>,
        /// The most searches that begin in one tick.
        searches_per_tick: Option<u32>,
        /// Searches begin only once in this many ticks, from 1 to 100.
        search_period: Option<u32>,
        /// The most work that all searches are given for one tick.
        search_work: Option<u32>,
        /// How many ticks, and so how many of a character's inputs, make a second: 20 by default.
        ticks_per_second: Option<u32>,
        /// How many tiles an entity reaches, and how many metres up or down: 6 by default.
        reach: Option<u32>,
        /// The most pieces that entities build for one owner: 100,000 by default.
        max_pieces: Option<u32>,
        /// The most claims that clients make for one owner: 8 by default.
        max_claims: Option<u32>,
        /// The longest side of a client's claim, in tiles: 64 by default.
        claim_side: Option<u32>,
        /// Whether clients may attack pieces: false by default.
        attack: Option<bool>,
        /// Whether clients may dig: false by default.
        dig: Option<bool>,
        /// Whether clients may make claims: false by default.
        claim: Option<bool>,
        /// The HP that a client's attack takes, unless the game says otherwise: 25 by default.
        attack_damage: Option<u32>,
        /// Whether an entity may not shut a stranger in: false by default.
        no_trapping: Option<bool>,
        /// Whether fire does not spread into a claim: false by default.
        claims_stop_fire: Option<bool>,
    }

    /// Takes what has happened since the last call, oldest first. Whoever takes events first has them.
    pub struct EventsOp {}
}

answers! {
    /// An entity that was added.
    pub struct Spawned {
        /// Exactly where the entity stands.
        at: Feet,
    }

    /// A player or a mob, as it was when it was read.
    struct Entity {
        id: Id,
        /// Where it stands.
        at: Feet,
        body: BodyIndex,
        /// Whether it has lost its footing and has nowhere to stand.
        stranded: bool,
        /// Exactly where and how it moves, if its body is `free`.
        #[serde(skip_serializing_if = "Option::is_none")]
        character: Option<Character>,
    }

    /// An entity, and what it is doing.
    pub struct Doings {
        #[serde(flatten)]
        entity: Entity,
        /// The owners that it acts for.
        groups: Vec<Owner>,
        activity: Activity,
        /// The piece that it is attacking.
        target: Option<PieceRef>,
        /// What is left of its path, from where it stands.
        route: Vec<Feet>,
    }

    /// What an entity is doing.
    #[serde(rename_all = "snake_case")]
    enum Activity {
        /// It has no orders.
        Idle,
        /// It waits for a path.
        Planning,
        /// It follows a path.
        Walking,
        /// It strikes a piece that is in its way.
        Attacking,
        /// It has found no way.
        Stuck,
        /// It is beside whom it follows, or within its range and sight.
        InRange,
        /// A solid body is in its way.
        Waiting,
    }

    /// How a push went.
    pub struct Pushed {
        /// Exactly where the entity stands.
        at: Feet,
        /// How many tiles it was moved.
        tiles: u32,
        /// What ended the push early, if anything did.
        stopped: Option<Obstacle>,
        /// The solid body that it was pushed against.
        entity: Option<Id>,
    }

    /// What ended a push early.
    #[serde(rename_all = "snake_case")]
    enum Obstacle {
        /// A piece, a shut door, terrain, or the end of the loaded ground.
        Wall,
        /// Another solid body.
        Body,
        /// It went over an edge, and was re-grounded.
        Ledge,
    }

    /// Some entities.
    pub struct Entities {
        /// The entities, by id.
        entities: Vec<Entity>,
    }

    /// How a move went.
    #[serde(untagged)]
    pub enum Moved {
        Whole {
            /// Whether it went all the way.
            ok: Always<true>,
            /// Exactly where the entity stands.
            at: Feet,
            /// How many steps of a path were taken.
            #[serde(skip_serializing_if = "Option::is_none")]
            steps: Option<usize>,
        },
        Stopped {
            ok: Always<false>,
            why: Refusal,
            #[serde(skip_serializing_if = "Option::is_none")]
            at: Option<Feet>,
            #[serde(skip_serializing_if = "Option::is_none")]
            steps: Option<usize>,
        },
    }

    /// A claim that was made.
    pub struct Claimed { claim: ClaimKey }

    /// A zone's claims.
    pub struct Claims {
        /// Every claim.
        claims: Vec<Claim>,
    }

    /// What a zone asks of builders, and how it searches for its mobs.
    pub struct Rules { must_see: bool, keep_apart: bool, search_delay: u32, searches_per_tick: u32, search_period: u32, search_work: u32, ticks_per_second: u32,
        reach: u32, max_pieces: u32, max_claims: u32, claim_side: u32, attack: bool, dig: bool, claim: bool, attack_damage: u32, no_trapping: bool, claims_stop_fire: bool }

    /// What has happened.
    pub struct Happened {
        /// The events, oldest first.
        events: Vec<Event>,
    }
}

impl From<zone::Entity> for Entity {
    fn from(zone::Entity { id, at, body, stranded, character }: zone::Entity) -> Self {
        Self {
            id: Id(id),
            at: at.into(),
            body: BodyIndex(body.index()),
            stranded,
            character: character.map(Into::into),
        }
    }
}

impl Operation for SpawnOp {
    type Answer = Spawned;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Spawned, Error> {
        let spawn = zone::Spawn {
            at: self.at.place()?,
            body: cx.body(&self.body)?,
            groups: owners(self.groups.as_deref().unwrap_or_default()),
            opens_doors: self.opens_doors.unwrap_or(true),
            wait: self.wait.unwrap_or(false),
        };
        Ok(Spawned { at: cx.zone.or_denied()?.spawn(self.id.0, spawn)?.into() })
    }
}

impl Operation for DespawnOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        cx.zone.or_denied()?.despawn(self.id.0).map(|_| Done {})
    }
}

impl Operation for EntityOp {
    type Answer = Doings;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Doings, Error> {
        let Id(id) = self.id;
        if let Some(groups) = &self.groups {
            cx.zone.or_denied()?.set_groups(id, owners(groups))?;
        }
        let (entity, mover) = cx.zone.entity(id).zip(cx.zone.mover(id)).ok_or(Refusal::Gone)?;
        let (activity, target) = match cx.zone.activity(id).unwrap_or(zone::Activity::Idle) {
            zone::Activity::Idle => (Activity::Idle, None),
            zone::Activity::Planning => (Activity::Planning, None),
            zone::Activity::Walking => (Activity::Walking, None),
            zone::Activity::Attacking(piece) => (Activity::Attacking, Some(cx.memory.label(piece))),
            zone::Activity::Stuck => (Activity::Stuck, None),
            zone::Activity::InRange => (Activity::InRange, None),
            zone::Activity::Waiting => (Activity::Waiting, None),
        };
        let groups = mover.groups.iter().copied().map(Owner).collect();
        Ok(Doings { entity: entity.into(), groups, activity, target, route: each(cx.zone.route(id)) })
    }
}

impl Operation for EntitiesOp {
    type Answer = Entities;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Entities, Error> {
        let found = match (self.from, self.to) {
            (None, None) => cx.zone.entities().collect(),
            (Some(from), Some(to)) => cx.zone.entities_in(VoxelBox::new(from, to).checked()?),
            _ => return Err(Error::invalid("entities takes `from` and `to`, or nothing")),
        };
        Ok(Entities { entities: each(&found) })
    }
}

impl Operation for MoveOp {
    type Answer = Moved;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Moved, Error> {
        let (at, steps, refused) = match (self.dir, &self.path, self.to) {
            (Some(direction), None, None) => (cx.zone.or_denied()?.step(self.id.0, direction)?, None, None),
            (None, None, Some(to)) => (cx.zone.or_denied()?.teleport(self.id.0, to.place()?)?, None, None),
            (None, Some(path), None) => {
                let walked = cx.zone.or_denied()?.walk(self.id.0, &Feet::places(path)?)?;
                (walked.at, Some(walked.steps), walked.refused)
            }
            _ => return Err(Error::invalid("move takes one of `dir`, `path` and `to`")),
        };
        Ok(match refused {
            None => Moved::Whole { ok: Always, at: at.into(), steps },
            Some(why) => Moved::Stopped { ok: Always, why, at: Some(at.into()), steps },
        })
    }

    fn refused(&self, why: Refusal) -> Option<Moved> {
        Some(Moved::Stopped { ok: Always, why, at: None, steps: None })
    }
}

impl Operation for PushOp {
    type Answer = Pushed;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Pushed, Error> {
        let pushed = cx.zone.or_denied()?.push(self.id.0, self.dir, self.tiles.unwrap_or(1))?;
        let (stopped, entity) = match pushed.stopped {
            None => (None, None),
            Some(zone::Obstacle::Wall) => (Some(Obstacle::Wall), None),
            Some(zone::Obstacle::Body(id)) => (Some(Obstacle::Body), Some(Id(id))),
            Some(zone::Obstacle::Ledge) => (Some(Obstacle::Ledge), None),
        };
        Ok(Pushed { at: pushed.at.into(), tiles: pushed.tiles, stopped, entity })
    }
}

impl Operation for ClaimOp {
    type Answer = Claimed;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Claimed, Error> {
        let claim = match Corner::region(&self.from, &self.to)? {
            Region::Columns(from, to) => zone::Claim::columns(from, to, self.owner.0),
            Region::Voxels(area) => zone::Claim::new(area, self.owner.0),
        };
        let claim = zone::Claim { kept: self.kept.unwrap_or(true), ..claim };
        Ok(Claimed { claim: ClaimKey(cx.zone.or_denied()?.claim(claim)?.key()) })
    }
}

impl Operation for UnclaimOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        cx.zone.or_denied()?.unclaim(ClaimId::from_key(self.claim.0)).map(|_| Done {})
    }
}

impl Operation for ClaimsOp {
    type Answer = Claims;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Claims, Error> {
        Ok(Claims { claims: cx.zone.claims().map(|(id, claim)| Claim::new(id, claim)).collect() })
    }
}

impl Operation for RulesOp {
    type Answer = Rules;
    const FORM: Form = Form::Granted;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Rules, Error> {
        let now = cx.zone.rules();
        let (rules, answer) = changed!(self, now => zone::Rules;
            must_see keep_apart search_delay searches_per_tick search_period search_work ticks_per_second reach
            max_pieces max_claims claim_side attack dig claim attack_damage no_trapping claims_stop_fire
        );
        if rules != now {
            cx.zone.or_error()?.set_rules(rules)?;
        }
        Ok(answer)
    }
}

impl Operation for EventsOp {
    type Answer = Happened;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Happened, Error> {
        let events = cx.memory.hosting.take_events(cx.zone.unguarded());
        Ok(Happened {
            events: events.iter().map(|event| Event::new(event, cx.world().catalogue())).collect(),
        })
    }
}
