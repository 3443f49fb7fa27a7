//! A replica of a server's zone.

use alloc::boxed::Box;

use crate::ChunkPos;
use crate::op::prelude::*;
use crate::op::{Memory, Session};
use crate::sync::{self, Replica, ReplicaOptions, Status};

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(in crate::op) struct State(Option<Box<Replica>>);

impl State {
    pub(super) fn replica(&mut self) -> Result<&mut Replica, Error> {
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
        /// Whether to join as the last `join` did, and as the same guest. It counts the failures for `retry_after`.
        again: Option<bool>,
    }

    /// Leaves the server, and undoes what is unconfirmed.
    pub struct LeaveOp {
        /// Whether it is because the link is lost, or could not be made.
        lost: Option<bool>,
    }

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

    /// Reads the state of the link to the server, and takes its notices.
    pub struct ReplicaOp {
        /// Whether to leave the notices for a later call.
        peek: Option<bool>,
    }
}

answers! {
    /// What there is to tell the server.
    pub struct Message {
        /// The message to send, if there is one.
        send: Option<Bytes>,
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
        /// The token that makes a guest the same player next time, once the server has given it. Keep it as a password.
        #[serde(skip_serializing_if = "Option::is_none")]
        credential: Option<String>,
        /// If it has closed for a reason that may pass, the milliseconds to wait before joining `again`. It is 0, with the link still live, when the player is in another zone: drop the socket then, and join `again`.
        #[serde(skip_serializing_if = "Option::is_none")]
        retry_after: Option<u64>,
        /// The WebSocket to join `again` at, if a server has named one.
        #[serde(skip_serializing_if = "Option::is_none")]
        address: Option<String>,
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
        /// The server's game has sent a message of its own.
        Message { bytes: Bytes },
        /// It is over. `why` is a word such as `lost`, `silent` or `token`, and `detail` says it for people.
        Closed { why: &'static str, detail: String },
    }

    /// Why a request was undone: a refusal, or `timed_out`.
    struct Undone(&'static str);
}

impl Operation for JoinOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        if cx.memory.hosting.is_on() {
            return Err(Error::invalid("this world is a host, so it cannot join a server"));
        } else if self.again == Some(true) {
            cx.memory.sync.replica()?.rejoin(cx.zone.unguarded());
            return Ok(Done {});
        }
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
        let (replica, shown) = (cx.memory.sync.replica()?, cx.zone.unguarded());
        if self.lost == Some(true) {
            replica.lose(shown);
            return Ok(Message { send: None });
        }
        Ok(Message { send: replica.leave(shown).map(Bytes) })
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

impl Operation for ReplicaOp {
    type Answer = Link;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Link, Error> {
        let replica = cx.memory.sync.replica()?;
        let notices = if self.peek == Some(true) { Vec::new() } else { replica.take_notices() };
        Ok(Link {
            status: replica.status(),
            player: replica.player().map(Id),
            at: replica.player().and_then(|player| Some(cx.zone.entity(player)?.at.into())),
            pending: replica.pending(),
            chunks: replica.chunks().len(),
            backlog: replica.backlog(),
            notices: notices.into_iter().map(Notice::from).collect(),
            credential: replica.credential().map(Into::into),
            retry_after: replica.retry_after(),
            address: replica.address().map(Into::into),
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
            Message { bytes } => Self::Message { bytes: Bytes(bytes) },
            Closed { why, detail } => Self::Closed { why: why.name(), detail },
        }
    }
}
