//! What a replica asks of its server, and the same for an entity of the zone's own.

use super::build::{buildable, offered};
use crate::Door;
use crate::build::Site;
use crate::op::characters::{self, Character};
use crate::op::prelude::*;
use crate::op::requests::{Asked, asked};
use crate::sync::{self, Outcome, Request};
use crate::zone::{ClaimId, MAX_ROW};

/// Declares the two operations that take a request's keys.
macro_rules! with_request_keys {
    ($($(#[$doc:meta])* $key:ident: $ty:ty,)+) => {
        arguments! {
            /// Asks the server for a change, and shows it at once. One that the rules refuse here is not sent.
            pub struct RequestOp { $($(#[$doc])* $key: $ty,)+ }

            /// Carries out a request for an entity of this zone, with every check that a client's gets but the rates.
            pub struct ActOp {
                by: By,
                /// The HP that an attack takes: by default the rules' `attack_damage`.
                damage: Option<u32>,
                /// Whether to change nothing, and give the request as a host's hooks would see it.
                peek: Option<bool>,
                $($(#[$doc])* $key: $ty,)+
            }
        }

        impl From<ActOp> for RequestOp {
            fn from(act: ActOp) -> Self {
                Self { $($key: act.$key,)+ }
            }
        }
    };
}

with_request_keys! {
    r#do: Verb,
    /// The kind to place.
    kind: Option<Name>,
    /// The voxel of its origin cell.
    at: Option<Voxel>,
    /// Its quarter turns, of which one takes east to south. Give this or `yaw`.
    turns: Option<Turns>,
    /// Its turn in radians, rounded to quarter turns.
    yaw: Option<f64>,
    /// What it is to be made of.
    material: Option<Name>,
    /// One of the player's groups, to own it in place of the player.
    owner: Option<Owner>,
    piece: Option<PieceRef>,
    /// Whether a door or a hatch is to stand open.
    open: Option<bool>,
    access: Option<Access>,
    dir: Option<Direction>,
    /// Where the character walks, with height left out. A length of 1 or more is its whole speed.
    toward: Option<Toward>,
    /// Whether it jumps, or lets go of a ladder.
    jump: Option<bool>,
    /// 1 to go up the ladder in its tile, and -1 to go down.
    climb: Option<f64>,
    /// How many pieces a row has, up to 64.
    count: Option<u32>,
    /// How many whole voxels each piece of a row is from the last.
    apart: Option<Toward>,
    /// The blueprint: in a `request`, one that the server offers.
    name: Option<String>,
    /// Whether a blueprint stands on the ground in the column of `at`, as by default, and not at that very voxel.
    on_ground: Option<bool>,
    /// One corner of a claim.
    from: Option<Tile>,
    /// The opposite corner, inclusive.
    to: Option<Tile>,
    claim: Option<ClaimKey>,
    /// Whether a blueprint's east and west are swapped before it is turned.
    mirrored: Option<bool>,
}

arguments! {
    /// What a player asks for.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    enum Verb {
        /// To build a `kind` of piece `at` a voxel.
        Place,
        /// To take a `piece` away.
        Remove,
        /// To give a `piece` other `turns`, or another `yaw`.
        Rotate,
        /// To make a `piece` of another `material`.
        Upgrade,
        /// To mend a `piece` fully.
        Repair,
        /// To set whether a `piece` is `open`, its `access`, or both.
        Door,
        /// To take a step in a direction, `dir`.
        Step,
        /// To move the player's character for one tick: `toward` somewhere, with a `jump` or a `climb`.
        Input,
        /// To strike a `piece`.
        Attack,
        /// To dig out the voxel `at`.
        Dig,
        /// To claim the columns `from` one tile `to` another.
        Claim,
        /// To lift a `claim`.
        Unclaim,
        /// To build `count` pieces of a `kind`, from `at` on and so far `apart`: all or none.
        Row,
        /// To build the blueprint with a `name`, `at` a voxel.
        Blueprint,
    }

    /// Sends the server's game a message of its own, of up to 1,024 bytes. It is confirmed as a request is.
    pub struct SayOp {
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }
}

answers! {
    /// A request that is on its way.
    pub struct Requested {
        /// The number by which the request will be confirmed or rolled back.
        request: u64,
        /// The id that a placed piece, or the first of several, has until then.
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<PieceKey>,
        /// Its stability, from 0 to 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        stability: Option<f64>,
        /// Where a step has led.
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Feet>,
        /// The player's character after an input.
        #[serde(skip_serializing_if = "Option::is_none")]
        character: Option<Character>,
    }

    /// A request that was carried out.
    #[derive(Default)]
    pub struct Acted {
        /// The new piece, or the first of several.
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<PieceKey>,
        /// Its stability, from 0 to 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        stability: Option<f64>,
        /// Where a step has led.
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Feet>,
        /// The entity's character after an input.
        #[serde(skip_serializing_if = "Option::is_none")]
        character: Option<Character>,
        /// The HP that a struck piece has left.
        #[serde(skip_serializing_if = "Option::is_none")]
        hp: Option<u32>,
        /// How many pieces were built, if any were.
        #[serde(skip_serializing_if = "Option::is_none")]
        built: Option<u32>,
        /// What a `peek` saw.
        #[serde(skip_serializing_if = "Option::is_none")]
        asked: Option<Asked>,
    }
}

impl RequestOp {
    fn needs(&self, key: &str) -> Error {
        Error::invalid(format_args!("the request {} needs `{key}`", serde_json::json!(self.r#do)))
    }

    /// A blueprint's name, and where it is to stand.
    fn site(&self) -> Result<(&str, Site), Error> {
        let name = self.name.as_ref().ok_or_else(|| self.needs("name"))?;
        let at = self.at.ok_or_else(|| self.needs("at"))?;
        let site = if self.on_ground == Some(false) { Site::at(at) } else { Site::on_ground(at.tile()) };
        let owner = self.owner.map(|owner| owner.0);
        Ok((
            name,
            Site {
                turns: turns(self.turns, self.yaw)?,
                mirrored: self.mirrored.unwrap_or(false),
                owner,
                ..site
            },
        ))
    }

    fn request(&self, cx: &Context<'_>) -> Result<Request, Error> {
        let needs = |key| self.needs(key);
        let catalogue = cx.world().catalogue();
        let material = Name::material(&self.material, catalogue)?;
        let turns = turns(self.turns, self.yaw)?;
        let piece = || Ok::<_, Error>(cx.piece(self.piece.as_ref().ok_or_else(|| needs("piece"))?)?);
        let kind = || catalogue.kind_id(&self.kind.as_ref().ok_or_else(|| needs("kind"))?.0);
        let (at, owner) = (|| self.at.ok_or_else(|| needs("at")), self.owner.map(|owner| owner.0));
        Ok(match self.r#do {
            Verb::Place => Request::Place { kind: kind()?, origin: at()?, turns, material, owner },
            Verb::Row => {
                let (count, apart) =
                    (self.count.ok_or_else(|| needs("count"))?, self.apart.ok_or_else(|| needs("apart"))?.0);
                if !(1..=MAX_ROW).contains(&(count as usize))
                    || apart.iter().any(|&by| f64::from(by as i8) != by)
                {
                    return Err(Error::invalid(format_args!(
                        "a row has 1 to {MAX_ROW} pieces, which are whole voxels `apart`, up to 127"
                    )));
                }
                Request::Row {
                    kind: kind()?,
                    origin: at()?,
                    turns,
                    material,
                    owner,
                    apart: apart.map(|by| by as i8),
                    count: count as u8,
                }
            }
            Verb::Blueprint => {
                let (name, Site { tile, z, mirrored, .. }) = self.site()?;
                Request::Blueprint { offer: offered(cx, name)?, tile, z, turns, mirrored, owner }
            }
            Verb::Attack => Request::Attack { piece: piece()? },
            Verb::Dig => Request::Dig { at: at()? },
            Verb::Claim => Request::Claim {
                from: self.from.ok_or_else(|| needs("from"))?,
                to: self.to.ok_or_else(|| needs("to"))?,
                owner,
            },
            Verb::Unclaim => {
                Request::Unclaim { claim: ClaimId::from_key(self.claim.ok_or_else(|| needs("claim"))?.0) }
            }
            Verb::Remove => Request::Remove { piece: piece()? },
            Verb::Rotate if self.turns.is_none() && self.yaw.is_none() => return Err(needs("turns")),
            Verb::Rotate => Request::Rotate { piece: piece()?, turns },
            Verb::Upgrade => {
                Request::Upgrade { material: material.ok_or_else(|| needs("material"))?, piece: piece()? }
            }
            Verb::Repair => Request::Repair { piece: piece()? },
            Verb::Door => {
                let named = piece()?;
                let piece = cx.memory.replica().map_or(named, |replica| replica.true_id(named));
                let now = cx.world().piece(piece).ok_or(Refusal::Gone)?.door.unwrap_or_default();
                let door =
                    Door { open: self.open.unwrap_or(now.open), access: self.access.unwrap_or(now.access) };
                Request::Door { piece, door }
            }
            Verb::Step => Request::Step { direction: self.dir.ok_or_else(|| needs("dir"))? },
            Verb::Input => Request::Input { input: characters::input(self.toward, self.jump, self.climb)? },
        })
    }
}

impl Operation for RequestOp {
    type Answer = Requested;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Requested, Error> {
        let request = self.request(cx)?;
        Ok(cx.memory.sync.replica()?.request(cx.zone.unguarded(), request)?.into())
    }
}

impl Operation for ActOp {
    type Answer = Acted;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Acted, Error> {
        let (keys, by) = (RequestOp::from(self.clone()), self.by.0);
        cx.zone.or_denied()?;
        if let Verb::Blueprint = keys.r#do {
            let (name, site) = keys.site()?;
            let blueprint = buildable(cx, name)?;
            if self.peek == Some(true) {
                let asked = Asked::blueprint(blueprint.name(), &site);
                return Ok(Acted { asked: Some(asked), ..Acted::default() });
            }
            let pieces = cx.zone.or_denied()?.build(&blueprint, &site, by)?.pieces;
            return Ok(Acted {
                id: pieces.iter().map(|id| id.key()).min().map(PieceKey),
                built: Some(pieces.len() as u32),
                ..Acted::default()
            });
        }
        let request = keys.request(cx)?;
        if self.peek == Some(true) {
            return Ok(Acted { asked: asked(&request, &cx.zone), ..Acted::default() });
        }
        let damage = self.damage.unwrap_or(cx.zone.rules().attack_damage);
        let version = request.piece().and_then(|id| cx.world().piece(id)).map_or(0, |piece| piece.version);
        Ok(request.perform_with(cx.zone.or_denied()?, by, version, damage)?.into())
    }
}

impl From<Outcome> for Acted {
    fn from(outcome: Outcome) -> Self {
        let (first, built) = outcome.placed().unzip();
        let plain = Self { id: first.map(Into::into), built, ..Self::default() };
        match outcome {
            Outcome::Placed { stability, .. } => Self { stability: Some(fraction(stability)), ..plain },
            Outcome::Stepped { at } => Self { at: Some(at.into()), ..plain },
            Outcome::Strode { stride } => Self { character: Some(stride.character.into()), ..plain },
            Outcome::Struck { hp, .. } => Self { hp: Some(hp), ..plain },
            _ => plain,
        }
    }
}

impl From<sync::Asked> for Requested {
    fn from(asked: sync::Asked) -> Self {
        // The damage of a blow is the server's to say.
        let Acted { id, stability, at, character, .. } = asked.outcome.into();
        Self { request: asked.request.into(), id, stability, at, character }
    }
}

impl Operation for SayOp {
    type Answer = Requested;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Requested, Error> {
        Ok(cx.memory.sync.replica()?.say(cx.zone.unguarded(), self.data.bytes()?)?.into())
    }
}
