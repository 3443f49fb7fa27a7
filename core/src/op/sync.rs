//! Operations of replication. Once a session has joined, its zone is the one that its replica shows.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::data::{base64, reads_data};
use super::values::{self, PieceRef};
use super::{Answer, Context, Data, Memory, Operation, Session};
use crate::sync::{Notice, Outcome, Replica, ReplicaOptions, Request};
use crate::{Access, Direction, Door, Error, Refusal, Turns, Voxel};

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State(Option<Box<Replica>>);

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

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Join {
    token: Option<String>,
    terrain_budget: Option<u32>,
}

impl Operation for Join {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let mut options =
            ReplicaOptions { token: self.token.clone().unwrap_or_default(), ..Default::default() };
        options.terrain_budget = self.terrain_budget.map_or(options.terrain_budget, |bytes| bytes as usize);
        cx.memory.sync.0 = Some(Box::new(Replica::new(cx.world().catalogue(), options)?));
        Ok(Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leave {}

impl Operation for Leave {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        Ok(Answer::ok()
            .with("send", cx.memory.sync.replica()?.leave(cx.zone.unguarded()).as_deref().map(base64)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receive {
    #[serde(skip_deserializing, flatten)]
    data: Data,
}

impl Operation for Receive {
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        cx.memory.sync.replica()?.receive(self.data.bytes()?).map(|()| Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Update {
    /// Not whole, since a browser's clock is not.
    now: f64,
}

impl Operation for Update {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        if self.now < 0.0 {
            return Err(Error::invalid("`now` cannot be negative"));
        }
        let message = cx.memory.sync.replica()?.update(cx.zone.unguarded(), self.now as u64);
        Ok(Answer::new().with("send", message.as_deref().map(base64)))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Place,
    Remove,
    Rotate,
    Upgrade,
    Repair,
    Door,
    Step,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    #[serde(rename = "do")]
    verb: Verb,
    kind: Option<String>,
    at: Option<Voxel>,
    turns: Option<Turns>,
    yaw: Option<f64>,
    material: Option<String>,
    owner: Option<u64>,
    piece: Option<PieceRef>,
    open: Option<bool>,
    access: Option<Access>,
    dir: Option<Direction>,
}

impl Ask {
    fn request(&self, cx: &Context<'_>) -> Result<Request, Error> {
        let needs =
            |key: &str| Error::invalid(format_args!("the request {} needs `{key}`", values::word(self.verb)));
        let catalogue = cx.world().catalogue();
        let material = self.material.as_deref().map(|name| catalogue.material_id(name)).transpose()?;
        let turns = super::pieces::turns(self.turns, self.yaw)?;
        let piece = || Ok::<_, Error>(cx.piece(self.piece.as_ref().ok_or_else(|| needs("piece"))?)?);
        Ok(match self.verb {
            Verb::Place => {
                let kind = catalogue.kind_id(self.kind.as_deref().ok_or_else(|| needs("kind"))?)?;
                Request::Place {
                    kind,
                    origin: self.at.ok_or_else(|| needs("at"))?,
                    turns,
                    material,
                    owner: self.owner,
                }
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
        })
    }
}

impl Operation for Ask {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let request = self.request(cx)?;
        let asked = cx.memory.sync.replica()?.request(cx.zone.unguarded(), request)?;
        let answer = Answer::ok().with("request", asked.request);
        Ok(match asked.outcome {
            Outcome::Placed { piece, stability } => {
                answer.with("id", piece.key()).with("stability", values::stability(stability))
            }
            Outcome::Stepped { at } => answer.with("at", values::place(at)),
            Outcome::Changed { .. } => answer,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Read {}

impl Operation for Read {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let replica = cx.memory.sync.replica()?;
        let entity = replica.player().and_then(|player| cx.zone.entity(player));
        Ok(Answer::new()
            .with("status", values::word(replica.status()))
            .with("player", replica.player())
            .with("at", entity.map(|entity| values::place(entity.at)))
            .with("pending", replica.pending())
            .with("chunks", replica.chunks().len())
            .with("backlog", replica.backlog())
            .with_list("notices", replica.take_notices().into_iter().map(notice)))
    }
}

fn notice(notice: Notice) -> Answer {
    let named = |name: &str| Answer::new().with("notice", name);
    let undone = |request: u32, why: &str| named("rolled_back").with("request", request).with("why", why);
    match notice {
        Notice::Joined { player } => named("joined").with("player", player),
        Notice::Confirmed { request, piece } => {
            named("confirmed").with("request", request).with("piece", piece.map(|piece| piece.key()))
        }
        Notice::RolledBack { request, why } => undone(request, why.name()),
        Notice::TimedOut { request } => undone(request, "timed_out"),
        Notice::Corrected { from, to } => {
            named("corrected").with("from", values::place(from)).with("to", values::place(to))
        }
        Notice::Stalled => named("stalled"),
        Notice::Resumed => named("resumed"),
        Notice::Resync { chunk } => named("resync").with("chunk", [chunk.x, chunk.y].as_slice()),
        Notice::Closed { why, detail } => named("closed").with("why", why.name()).with("detail", detail),
    }
}
