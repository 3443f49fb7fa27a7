//! A client's copy of the server's zone, which shows its own requests at once.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::backoff::Backoff;
use super::inbox::{Inbox, Part};
use super::mirror::Mirror;
use super::notice::Notices;
use super::pending::Pending;
use super::route::Route;
use super::wire::{
    Coder, Delta, MAX_LISTED, MAX_SAID_BYTES, MAX_TOKEN_BYTES, Report, Resume, ToClient, ToServer,
};
use super::{Asked, Farewell, Limiter, Notice, PROTOCOL_VERSION, Rates, Request, Status};
use crate::space::{ACROSS_UNITS, CHUNK_SIZE};
use crate::walk::DEFAULT_SPEED;
use crate::walk::moves::Area;
use crate::{Catalogue, ChunkPos, Error, PieceId, Refusal, Zone};

/// Either side gives up on the other after this many milliseconds without a sign of life.
pub const SILENCE_MS: u64 = 30_000;
/// A client that knows where else its zone may be does so sooner.
const SILENCE_WITH_ROUTE_MS: u64 = 5000;

/// The milliseconds between messages: for a hello, while something is unanswered, and when all is quiet.
const HELLO_EVERY: u64 = 250;
const REPEAT_EVERY: u64 = 100;
const QUIET_EVERY: u64 = 1000;

/// The most milliseconds for which a change that the caller makes to the shown zone lasts.
const SHOW_EVERY: u64 = 1000;

/// How a replica joins and keeps up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplicaOptions {
    /// What tells the server who the player is; empty by default.
    pub token: String,
    /// An update starts on no further chunk or patch once it has applied this many bytes; 16,384 by default.
    pub terrain_budget: usize,
}

impl Default for ReplicaOptions {
    fn default() -> Self {
        Self { token: String::new(), terrain_budget: 16 << 10 }
    }
}

/// One connection's client end.
///
/// It keeps the confirmed zone to itself, and keeps a zone of the caller's, the *shown* one, equal to that with the
/// unanswered requests replayed. The shown zone gives events as any other does. Register bodies in it, but do not
/// tick or change it: an update undoes that within a second.
#[derive(Clone, Debug)]
pub struct Replica {
    options: ReplicaOptions,
    status: Status,
    player: Option<u64>,
    inbox: Inbox,
    coder: Coder,
    mirror: Mirror,
    pending: Pending,
    limiter: Limiter,
    notices: Notices,
    /// The server's last message, which takes effect after what came before it.
    farewell: Option<(Farewell, String)>,
    /// The latest pulse, and whether it said that the server is stalled.
    pulse: (u64, bool),
    applied: u64,
    now: u64,
    shown_at: u64,
    /// `None` from a message until the next update, which knows the time.
    heard_at: Option<u64>,
    /// `None` when there is something to say at once.
    spoke_at: Option<u64>,
    owes_ack: bool,
    /// The number of the game's next message.
    next_message: u64,
    is_guest: bool,
    backoff: Backoff,
    retry_after: Option<u64>,
    route: Route,
    /// From being sent to another host until that one's first batch is in.
    is_moving: bool,
}

impl Replica {
    /// A replica that has not joined yet. Fails for a token that is too long.
    pub fn new(catalogue: &Catalogue, options: ReplicaOptions) -> Result<Self, Error> {
        if options.token.len() > MAX_TOKEN_BYTES {
            return Err(Error::limit(format_args!("the token is past the limit of {MAX_TOKEN_BYTES} bytes")));
        }
        Ok(Self {
            options,
            status: Status::Joining,
            player: None,
            inbox: Inbox::default(),
            coder: Coder::default(),
            mirror: Mirror::new(catalogue.clone()),
            pending: Pending::default(),
            limiter: Limiter::new(Rates::default()),
            notices: Notices::default(),
            farewell: None,
            pulse: (0, false),
            applied: 0,
            now: 0,
            shown_at: 0,
            heard_at: None,
            spoke_at: None,
            owes_ack: false,
            next_message: 0,
            is_guest: false,
            backoff: Backoff::default(),
            retry_after: None,
            route: Route::default(),
            is_moving: false,
        })
    }

    /// Queues a message from the server for the next [`update`](Self::update).
    ///
    /// Fails, changing nothing, if it is no message, or if 64 MB are waiting.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match ToClient::decode(bytes)? {
            _ if self.status == Status::Closed || self.retry_after.is_some() => return Ok(()),
            ToClient::Redirect { addresses } if self.player.is_none() || self.is_moving => {
                match self.route.redirect(addresses) {
                    true => self.set_out(),
                    false => self.farewell = Some((Farewell::Lost, "each server names another".into())),
                }
            }
            ToClient::Redirect { .. } => {}
            ToClient::Closed { why, detail } => self.farewell = Some((why, detail.into())),
            ToClient::Part { number, restarts, last, bytes } => {
                self.inbox.accept(Part { number, restarts, last, bytes: bytes.into() })?;
            }
            ToClient::Pulse { beat, sent, stalled } => {
                self.inbox.note_sent(sent);
                self.pulse = self.pulse.max((beat, stalled));
            }
        }
        self.heard_at = None;
        Ok(())
    }

    /// Applies what has arrived, rolls back what has waited too long, and brings `shown` up to date.
    ///
    /// Call it each frame, with the milliseconds of any steady clock, and send the message if it gives one.
    pub fn update(&mut self, shown: &mut Zone, now: u64) -> Option<Vec<u8>> {
        if self.status == Status::Closed {
            return None;
        }
        let away = now.saturating_sub(core::mem::replace(&mut self.now, now));
        // The shown zone's bodies must keep their ids in the next copy.
        for &body in shown.world().bodies().iter().skip(self.mirror.zone.world().bodies().len()) {
            self.mirror.body(body);
        }
        let budget = if self.farewell.is_some() { usize::MAX } else { self.options.terrain_budget };
        let changed = self.apply_batches(budget).unwrap_or_else(|error| {
            self.farewell = Some((Farewell::Garbage, error.to_string()));
            true
        });
        let patience = if self.route.is_known() { SILENCE_WITH_ROUTE_MS } else { SILENCE_MS };
        if now.saturating_sub(*self.heard_at.get_or_insert(now)) >= patience {
            let detail = format!("the server has sent nothing for {} s", patience / 1000);
            self.farewell = Some((Farewell::Silent, detail));
        }
        if let Some((why, mut detail)) = self.farewell.take() {
            if why == Farewell::Silent && away >= patience {
                detail = format!("the game did not update its replica for {} s", away / 1000);
            }
            self.close(shown, why, detail);
            return None;
        }
        if self.pending.expire(now, &mut self.notices) || changed || now.abs_diff(self.shown_at) >= SHOW_EVERY
        {
            self.show(shown);
        }
        if self.pulse.1 != (self.status == Status::Stalled) {
            self.notices.tell(if self.pulse.1 { Notice::Stalled } else { Notice::Resumed });
        }
        let running = if self.player.is_some() { Status::Live } else { Status::Joining };
        self.status = if self.pulse.1 { Status::Stalled } else { running };
        shown.from_host.allowance = self.limiter.pieces_allowed(now);
        self.message()
    }

    /// Predicts a request on `shown` at once. The next update sends it, and a [`Notice`] tells how it ended.
    ///
    /// Refused, with nothing sent, as [`Request::perform`] is, as `rate_limited`, and as `unloaded` unless the
    /// replica is live. So is an input until the chunks round the player have come.
    pub fn request(&mut self, shown: &mut Zone, request: Request) -> Result<Asked, Error> {
        self.ask(shown, request, &[])
    }

    /// Sends a message of the game's own, as a [`request`](Self::request) that predicts nothing. It arrives once, in its
    /// turn among the requests. Fails past [`MAX_SAID_BYTES`].
    pub fn say(&mut self, shown: &mut Zone, message: &[u8]) -> Result<Asked, Error> {
        if message.len() > MAX_SAID_BYTES {
            return Err(Error::limit(format_args!(
                "a message of {} bytes is past the limit of {MAX_SAID_BYTES}",
                message.len()
            )));
        }
        self.ask(shown, Request::Message, message)
    }

    fn ask(&mut self, shown: &mut Zone, request: Request, message: &[u8]) -> Result<Asked, Error> {
        let player = self.player.filter(|_| self.status == Status::Live).ok_or(Refusal::Unloaded)?;
        let mut limiter = self.limiter;
        if matches!(request, Request::Input { .. }) && !self.holds_surroundings(shown, player) {
            return Err(Refusal::Unloaded.into());
        } else if !limiter.admits(shown, player, &request, self.now) {
            return Err(Refusal::RateLimited.into());
        }
        let asked = self.pending.ask(shown, player, (request, message), self.now)?;
        (self.limiter, self.spoke_at) = (limiter, None);
        shown.from_host.allowance = self.limiter.pieces_allowed(self.now);
        Ok(asked)
    }

    /// Ends the connection, and gives the goodbye to send unless it had ended already.
    pub fn leave(&mut self, shown: &mut Zone) -> Option<Vec<u8>> {
        (self.status != Status::Closed).then(|| {
            self.close(shown, Farewell::Left, "the player left".into());
            ToServer::Goodbye.encode()
        })
    }

    /// Ends the connection as `lost`, or with the server's own reason if that has come. Call it when the transport has
    /// lost the link, or could not make it.
    pub fn lose(&mut self, shown: &mut Zone) {
        if self.retry_after.is_some() {
            return;
        }
        self.farewell.get_or_insert_with(|| (Farewell::Lost, "the connection was lost".into()));
        self.update(shown, self.now);
    }

    /// The milliseconds to wait before a [`rejoin`](Self::rejoin), if it has closed for a reason that may pass. That
    /// doubles with each failure, to 30 s at most, and differs between players.
    ///
    /// It is 0, though the replica has not closed, when the player is at another host of the same world. Drop the
    /// connection then, with no goodbye.
    pub fn retry_after(&self) -> Option<u64> {
        self.retry_after
    }

    /// The WebSocket for the next connection, if a host has named one. Otherwise use the first one's again.
    pub fn address(&self) -> Option<&str> {
        self.route.address()
    }

    /// Starts anew on a new connection, as the same player. What is shown stays until the server's state comes.
    ///
    /// A replica that has been sent to another host keeps its world and its requests, and goes on predicting.
    pub fn rejoin(&mut self, shown: &mut Zone) {
        if self.status != Status::Closed && self.retry_after.take().is_some() {
            (self.heard_at, self.spoke_at) = (None, None);
            return;
        }
        self.leave(shown);
        if let Ok(new) = Self::new(shown.world().catalogue(), self.options.clone()) {
            let (notices, route) = (core::mem::take(&mut self.notices), core::mem::take(&mut self.route));
            *self = Self { notices, route, backoff: self.backoff, is_guest: self.is_guest, ..new };
        }
    }

    /// The token that makes a guest the same player next time, once the server has given it. Keep it as a password.
    pub fn credential(&self) -> Option<&str> {
        self.is_guest.then_some(&self.options.token)
    }

    /// Hands over the notices, oldest first.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        core::mem::take(&mut self.notices.0)
    }

    /// Where it stands with its server.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The player's entity, once the server has said.
    pub fn player(&self) -> Option<u64> {
        self.player
    }

    /// The server's id for one of the last 256 predicted pieces that it confirmed; any other id as it is.
    pub fn true_id(&self, piece: PieceId) -> PieceId {
        self.pending.renames.true_id(piece).unwrap_or(piece)
    }

    /// How many requests wait for an answer.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// How many bytes have arrived and wait to be applied.
    pub fn backlog(&self) -> usize {
        self.inbox.bytes()
    }

    /// The chunks that the server keeps up to date here, sorted.
    pub fn chunks(&self) -> &[ChunkPos] {
        &self.mirror.held
    }

    /// The zone as the server has stated it, with no prediction.
    pub fn confirmed(&self) -> &Zone {
        &self.mirror.zone
    }

    /// Whether it holds all the chunks that the player could get to in a tick.
    fn holds_surroundings(&self, shown: &Zone, player: u64) -> bool {
        shown.entity(player).is_some_and(|entity| {
            let body = shown.world().bodies().get(entity.body.index()).copied().unwrap_or_default();
            let stride = body.speed.unwrap_or(DEFAULT_SPEED) / shown.rules().ticks_per_second as i32;
            let reach =
                ((stride + 2 * body.radius()) / ACROSS_UNITS + 1 + i32::from(body.width)).min(CHUNK_SIZE);
            let mut near = Area::of_tile(entity.at.tile()).grown(reach, reach).chunks();
            near.all(|chunk| !chunk.is_in_world() || self.mirror.holds(chunk))
        })
    }

    /// Says whether anything that is shown may have changed.
    fn apply_batches(&mut self, budget: usize) -> Result<bool, Error> {
        let (mut spent, mut changed) = (0, false);
        'batches: while let Some(batch) = self.inbox.front() {
            while batch.read < batch.bytes.len() {
                if batch.restarts && batch.read == 0 {
                    self.coder = Coder::default();
                }
                let mut rest = &batch.bytes[batch.read..];
                let delta = self.coder.read(&mut rest, self.mirror.zone.world().catalogue())?;
                match delta {
                    Delta::Start { player, rates, .. }
                        if self.player.is_none_or(|own| self.is_moving && own != player) =>
                    {
                        self.pending.abandon(&mut self.notices);
                        (self.player, self.backoff.joined_at, self.limiter) =
                            (Some(player), Some(self.now), Limiter::new(rates));
                        self.notices.tell(Notice::Joined { player });
                    }
                    _ if self.player.is_none() => return Err(Error::format("the stream has no start")),
                    // A batch has its terrain last, so what is shown is whole wherever this stops.
                    Delta::Chunk { .. } | Delta::Patch { .. } if spent >= budget.max(1) => break 'batches,
                    Delta::Route { ref addresses, permit } => {
                        self.route.learn(addresses.clone());
                        self.route.permit = Some(permit);
                    }
                    Delta::Onward { addresses } => {
                        self.route.learn(addresses);
                        self.set_out();
                        break 'batches;
                    }
                    Delta::Confirmed { request, pieces } => {
                        self.pending.answer(request, Ok(pieces), &mut self.notices);
                    }
                    Delta::Credential(token) if token.len() <= MAX_TOKEN_BYTES => {
                        (self.options.token, self.is_guest) = (token.into(), true);
                    }
                    Delta::Message { number, bytes } if number == self.next_message => {
                        self.next_message += 1;
                        self.notices.tell(Notice::Message { bytes: bytes.into() });
                    }
                    Delta::Refused { request, why } => {
                        let was_many = self.pending.answer(request, Err(why), &mut self.notices);
                        was_many.then(|| self.limiter.forgive());
                    }
                    _ => {}
                }
                // Flat ground takes next to no bytes, but as long to lay out as other ground.
                let least = if matches!(delta, Delta::Chunk { .. }) { 2048 } else { 0 };
                let read = batch.bytes.len() - rest.len();
                spent += (read - batch.read).max(least);
                changed |= !matches!(delta, Delta::Hash { .. });
                // Two zones tell of the same chunks in other words, which is no drift.
                let notices = if self.is_moving { &mut Notices::default() } else { &mut self.notices };
                self.mirror.apply(delta, notices)?;
                batch.read = read;
            }
            (self.applied, self.owes_ack, self.is_moving) = (batch.end, true, false);
            self.inbox.pop();
        }
        self.mirror.zone.world_mut().settle_now();
        self.mirror.zone.take_events();
        Ok(changed)
    }

    /// Ends the stream of one host, to go on with another's.
    fn set_out(&mut self) {
        (self.is_moving, self.retry_after, self.farewell) = (true, Some(0), None);
        (self.inbox, self.applied, self.pulse, self.next_message) = (Inbox::default(), 0, (0, false), 0);
    }

    fn show(&mut self, shown: &mut Zone) {
        let Some(player) = self.player else { return };
        self.shown_at = self.now;
        let mut next = self.mirror.copy();
        self.pending.replay(&mut next, player, &mut self.notices);
        if let Some((from, to)) =
            shown.entity(player).zip(next.entity(player)).filter(|(from, to)| from.stance() != to.stance())
        {
            self.notices.tell(Notice::Corrected { from: from.at, to: to.at });
        }
        self.mirror.removals.sort_by_key(|removal| removal.0);
        self.mirror.blows.sort_by_key(|blow| blow.piece);
        super::show::show(shown, next, &self.mirror.removals, &self.mirror.blows);
        self.mirror.blows.clear();
        self.mirror.removals.clear();
    }

    fn close(&mut self, shown: &mut Zone, why: Farewell, detail: String) {
        self.pending.abandon(&mut self.notices);
        self.show(shown);
        (self.status, self.inbox) = (Status::Closed, Inbox::default());
        shown.from_host.allowance = None;
        let wait = self.backoff.fail(self.now, self.player.unwrap_or(0), self.route.is_known());
        self.route.try_next();
        self.retry_after = why.is_passing().then_some(wait);
        self.notices.tell(Notice::Closed { why, detail });
    }

    fn message(&mut self) -> Option<Vec<u8>> {
        let is_joining = (self.player.is_none() || self.is_moving) && !self.inbox.has_gap();
        let is_waiting =
            self.owes_ack || self.inbox.has_gap() || self.pending() > 0 || !self.mirror.wanted.is_empty();
        let pause = match (is_joining, is_waiting) {
            (true, _) => HELLO_EVERY,
            (_, true) => REPEAT_EVERY,
            _ => QUIET_EVERY,
        };
        if self.retry_after.is_some() || self.spoke_at.is_some_and(|then| self.now.abs_diff(then) < pause) {
            return None;
        }
        (self.spoke_at, self.owes_ack) = (Some(self.now), false);
        let message = if is_joining {
            let catalogue = self.mirror.zone.world().catalogue().fingerprint();
            let resume =
                self.route.permit.map(|permit| Resume { permit, keeps_world: self.player.is_some() });
            ToServer::Hello { version: PROTOCOL_VERSION, catalogue, token: &self.options.token, resume }
        } else {
            let resync = self.mirror.wanted.iter().copied().take(MAX_LISTED).collect();
            ToServer::Report(Report {
                applied: self.applied,
                missing: self.inbox.missing(),
                resync,
                // No request may reach two hosts, and this one may yet send the client on.
                ..if self.is_moving { Report::default() } else { self.pending.report() }
            })
        };
        Some(message.encode())
    }
}
