//! A replica of a server's zone.

use alloc::boxed::Box;

use crate::op::characters::{self, Character};
use crate::op::prelude::*;
use crate::op::{Memory, Session};
use crate::sync::{self, Outcome, Replica, ReplicaOptions, Request, Status};
use crate::{ChunkPos, Door};

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(in crate::op) struct State(Option<Box<Replica>>);

impl State {
    fn replica(&mut self) -> Result<&mut Replica, Error> {
        self.0.as_deref_mut().ok_or_else(|| Error::invalid("there is no replica: `join` comes first"))
    }
}

impl Memory {
    /// The replica that `join` started.
    pub fn replica(&self) -> Option<&Replica> {
        self.sync.0.as_deref()
    }
}

impl Session {
    /// [`Replica::receive`]. Also fails before a `join`.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.memory.sync.replica()?.receive(bytes)
    }

    /// [`Replica::update`] on this session's zone; `None` before a `join`.
    pub fn update(&mut self, now: u64) -> Option<Vec<u8>> {
        self.memory.sync.0.as_mut()?.update(&mut self.zone, now)
    }
}

arguments! {
    /// Starts to join a server, whose terrain, pieces, entities and claims replace the world's. Bodies are kept.
    pub struct JoinOp {
        /// Who the player is, as the game signed it.
        token: Option<String>,
        /// The most bytes of terrain that one update decodes.
        terrain_budget: Option<u32>,
    }

    /// Leaves the server, and undoes what is unconfirmed. Call it when the link is lost, too.
    pub struct LeaveOp {}

    /// Takes one binary message from the server.
    pub struct ReceiveOp {
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }

    /// Applies what has come from the server. Call it each frame.
    pub struct UpdateOp {
        /// In milliseconds, by any clock that does not go back.
        now: f64,
    }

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
    }

    /// Reads the state of the link to the server, and takes its notices.
    pub struct ReplicaOp {}
}

answers! {
    /// What there is to tell the server.
    pub struct Message {
        /// The message to send, if there is one.
        send: Option<Bytes>,
    }

    /// A request that is on its way.
    pub struct Requested {
        /// The number by which the request will be confirmed or rolled back.
        request: u64,
        /// The id that a placed piece has until then.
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

    /// The state of the link to a server.
    pub struct Link {
        status: Status,
        /// The player's entity, once it has joined.
        player: Option<Id>,
        /// Where the player is shown.
        at: Option<Feet>,
        /// How many requests await an answer.
        pending: usize,
        /// How many chunks it holds.
        chunks: usize,
        /// The bytes that have come and are not yet applied.
        backlog: usize,
        /// The news since the last call.
        notices: Vec<Notice>,
    }

    /// News from a replica.
    #[serde(tag = "notice", rename_all = "snake_case")]
    enum Notice {
        /// The server let us in as this entity.
        Joined { player: Id },
        /// The server did as a `request` asked. For a placement, `piece` is the id that the piece has from now on.
        Confirmed { request: u64, piece: Option<PieceKey> },
        /// A `request` has been undone.
        RolledBack { request: u64, why: Undone },
        /// The player is not where it was shown.
        Corrected { from: Feet, to: Feet },
        /// The server cannot save, and confirms nothing for now.
        Stalled,
        /// The server can save again.
        Resumed,
        /// A chunk differed from the server's, and has been asked for again.
        Resync { chunk: ChunkPos },
        /// It is over. `why` is a word such as `catalogue` or `token`, and `detail` says it for people.
        Closed { why: &'static str, detail: String },
    }

    /// Why a request was undone: a refusal, or `timed_out`.
    struct Undone(&'static str);
}

impl Operation for JoinOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let mut options =
            ReplicaOptions { token: self.token.clone().unwrap_or_default(), ..Default::default() };
        options.terrain_budget = self.terrain_budget.map_or(options.terrain_budget, |bytes| bytes as usize);
        cx.memory.sync.0 = Some(Box::new(Replica::new(cx.world().catalogue(), options)?));
        Ok(Done {})
    }
}

impl Operation for LeaveOp {
    type Answer = Message;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Message, Error> {
        Ok(Message { send: cx.memory.sync.replica()?.leave(cx.zone.unguarded()).map(Bytes) })
    }
}

impl Operation for ReceiveOp {
    type Answer = Done;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        cx.memory.sync.replica()?.receive(self.data.bytes()?).map(|()| Done {})
    }
}

impl Operation for UpdateOp {
    type Answer = Message;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Message, Error> {
        if self.now < 0.0 {
            return Err(Error::invalid("`now` cannot be negative"));
        }
        Ok(Message {
            send: cx.memory.sync.replica()?.update(cx.zone.unguarded(), self.now as u64).map(Bytes),
        })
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
        Ok(match self.r#do {
            Verb::Place => {
                let kind = catalogue.kind_id(&self.kind.as_ref().ok_or_else(|| needs("kind"))?.0)?;
                let (origin, owner) = (self.at.ok_or_else(|| needs("at"))?, self.owner.map(|owner| owner.0));
                Request::Place { kind, origin, turns, material, owner }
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
        let asked = cx.memory.sync.replica()?.request(cx.zone.unguarded(), request)?;
        let plain =
            Requested { request: asked.request.into(), id: None, stability: None, at: None, character: None };
        Ok(match asked.outcome {
            Outcome::Placed { piece, stability } => {
                Requested { id: Some(piece.into()), stability: Some(fraction(stability)), ..plain }
            }
            Outcome::Stepped { at } => Requested { at: Some(at.into()), ..plain },
            Outcome::Strode { stride } => Requested { character: Some(stride.character.into()), ..plain },
            Outcome::Changed { .. } => plain,
        })
    }
}

impl Operation for ReplicaOp {
    type Answer = Link;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Link, Error> {
        let replica = cx.memory.sync.replica()?;
        Ok(Link {
            status: replica.status(),
            player: replica.player().map(Id),
            at: replica.player().and_then(|player| Some(cx.zone.entity(player)?.at.into())),
            pending: replica.pending(),
            chunks: replica.chunks().len(),
            backlog: replica.backlog(),
            notices: replica.take_notices().into_iter().map(Notice::from).collect(),
        })
    }
}

impl From<sync::Notice> for Notice {
    fn from(notice: sync::Notice) -> Self {
        use sync::Notice::*;
        match notice {
            Joined { player } => Self::Joined { player: Id(player) },
            Confirmed { request, piece } => {
                Self::Confirmed { request: request.into(), piece: piece.map(Into::into) }
            }
            RolledBack { request, why } => {
                Self::RolledBack { request: request.into(), why: Undone(why.name()) }
            }
            TimedOut { request } => Self::RolledBack { request: request.into(), why: Undone("timed_out") },
            Corrected { from, to } => Self::Corrected { from: from.into(), to: to.into() },
            Stalled => Self::Stalled,
            Resumed => Self::Resumed,
            Resync { chunk } => Self::Resync { chunk },
            Closed { why, detail } => Self::Closed { why: why.name(), detail },
        }
    }
}
