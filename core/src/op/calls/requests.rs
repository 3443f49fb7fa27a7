//! What a replica asks of its server.

use crate::op::characters::{self, Character};
use crate::op::prelude::*;
use crate::sync::{self, Outcome, Request};
use crate::zone::{ClaimId, MAX_ROW};
use crate::{Door, names};

arguments! {
    /// Asks the server for a change, and shows it at once. One that the rules refuse here is not sent.
    pub struct RequestOp {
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
        /// One of the blueprints that the server offers.
        name: Option<String>,
        /// Whether a blueprint stands on the ground in the column of `at`, as by default, and not at that very voxel.
        on_ground: Option<bool>,
        /// One corner of a claim.
        from: Option<Tile>,
        /// The opposite corner, inclusive.
        to: Option<Tile>,
        claim: Option<ClaimKey>,
    }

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
}

impl RequestOp {
    fn request(&self, cx: &Context<'_>) -> Result<Request, Error> {
        let needs =
            |key| Error::invalid(format_args!("the request {} needs `{key}`", serde_json::json!(self.r#do)));
        let catalogue = cx.world().catalogue();
        let material = self.material.as_ref().map(|name| catalogue.material_id(&name.0)).transpose()?;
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
                let (name, at) = (self.name.as_ref().ok_or_else(|| needs("name"))?, at()?);
                let unknown = || {
                    names::unknown("blueprint on offer", name, cx.zone.offers().iter().map(|it| it.name()))
                };
                let z = (self.on_ground == Some(false)).then_some(at.z);
                Request::Blueprint {
                    offer: cx.zone.offered(name).ok_or_else(unknown)?,
                    tile: at.tile(),
                    z,
                    turns,
                    owner,
                }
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

impl From<sync::Asked> for Requested {
    fn from(asked: sync::Asked) -> Self {
        let plain =
            Requested { request: asked.request.into(), id: None, stability: None, at: None, character: None };
        match asked.outcome {
            Outcome::Placed { piece, stability } => {
                Requested { id: Some(piece.into()), stability: Some(fraction(stability)), ..plain }
            }
            Outcome::Stepped { at } => Requested { at: Some(at.into()), ..plain },
            Outcome::Strode { stride } => Requested { character: Some(stride.character.into()), ..plain },
            Outcome::Built { first, .. } => Requested { id: Some(first.into()), ..plain },
            _ => plain,
        }
    }
}

impl Operation for SayOp {
    type Answer = Requested;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Requested, Error> {
        Ok(cx.memory.sync.replica()?.say(cx.zone.unguarded(), self.data.bytes()?)?.into())
    }
}
