//! The server's end of replication, over any transport: bytes in, a tick, bytes out.

mod client;
mod deeds;
mod feed;
mod game;
mod interest;
mod joining;
mod mail;
mod news;
mod options;
mod outbox;
mod passage;
mod player;
mod region;
mod requests;
mod returning;
mod spawn;
mod undo;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

pub use deeds::{Act, Deed};
pub use game::{Game, Question, Ruling};
pub use options::{HostOptions, MAX_VIEW};
pub use passage::Hello;
pub use player::Player;
pub use undo::undo;

use super::wire::ToClient;
use super::{Changes, Checkpoint, Farewell, Request, SILENCE_MS};
use crate::zone::Entity;
use crate::{Error, Refusal, Zone, ZoneEvent};

/// All in milliseconds: how long a hello may take, and how often each held chunk's hash is sent.
const HELLO_WITHIN: u64 = 10_000;
const AUDIT_EVERY: u64 = 5000;
/// A pulse follows this long after the last message while a part is unacknowledged.
const PULSE_AFTER: u64 = 150;
/// Parts are given up when none has been acknowledged for this long, or when there are this many bytes of them.
const GAP_AFTER: (u64, usize) = (10_000, 8 << 20);
/// Where the players are is noted this often, so that a crash takes nobody further back.
const NOTE_PLACES_EVERY: u64 = 2000;
/// The most notices that wait to be taken. Past it the older half is dropped.
const MAX_NOTICES: usize = 1 << 18;
/// A client gets no new chunk while this many ticks' worth of bytes are unacknowledged.
const WINDOW_TICKS: usize = 20;

/// Names one connection. A host never hands out an id twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(u64);

impl ClientId {
    /// The id for a number that [`key`](Self::key) gave. A host ignores one that it does not know.
    pub const fn from_key(key: u64) -> Self {
        Self(key)
    }

    /// The id as a number, for a transport in another language.
    pub const fn key(self) -> u64 {
        self.0
    }
}

/// A message for the transport to send.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outgoing {
    /// To whom.
    pub client: ClientId,
    /// The message.
    pub bytes: Vec<u8>,
    /// It is the last: the host has forgotten the client, and the transport should close the connection.
    pub close: bool,
}

/// What has happened at a host, for a game's log and metrics.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum HostNotice {
    /// A client has a seat, as this player.
    Joined { client: ClientId, player: u64 },
    /// A connection has ended, and with it the play of a `player` if it had one.
    Closed { client: ClientId, player: Option<u64>, why: Farewell, detail: String },
    /// A player's request was carried out, or else `refused`.
    Answered { player: u64, request: Request, refused: Option<Refusal> },
    /// A client has acknowledged nothing for so long that its stream restarts.
    Gap { player: u64 },
}

/// The clients that share a zone. It trusts nothing that they send, does no I/O, and has no clock but its ticks.
///
/// Hand each call the same zone. A game that cannot give a [`Game`] takes its [questions](Self::question) one by one,
/// and ticks the zone between [`begin_tick`](Self::begin_tick) and [`end_tick`](Self::end_tick).
///
/// ```
/// use wallwalk_core::prelude::*;
/// use wallwalk_core::sync::host::{Game, Host, HostOptions, Player};
/// use wallwalk_core::sync::{Replica, ReplicaOptions, Status};
///
/// struct OnlySeven;
/// impl Game for OnlySeven {
///     fn admit(&mut self, _: &Zone, _token: &str) -> Result<Player, String> {
///         Ok(Player::new(7, Place::new(4, 4, 255)))
///     }
/// }
///
/// let mut zone = Zone::new(World::new(Catalogue::builtin()));
/// let mut shown = zone.clone();
/// zone.world_mut().load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
/// let mut host = Host::new(&mut zone, HostOptions::default())?;
/// let mut replica = Replica::new(&Catalogue::builtin(), ReplicaOptions::default())?;
/// let client = host.connect();
/// for now in [0, 50] {
///     replica.update(&mut shown, now).inspect(|bytes| host.receive(&mut zone, client, bytes));
///     host.tick(&mut zone, &mut OnlySeven);
///     host.take_outgoing(0).iter().try_for_each(|message| replica.receive(&message.bytes))?;
/// }
/// assert!(replica.status() == Status::Live && shown.world().is_loaded(Tile::new(4, 4)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Host {
    options: HostOptions,
    clients: BTreeMap<ClientId, client::Client>,
    /// The client of each player that has a seat.
    seated: BTreeMap<u64, ClientId>,
    last_client: u64,
    entrance: joining::Entrance,
    queue: requests::Queue,
    witness: deeds::Witness,
    outgoing: Vec<Outgoing>,
    notices: Vec<HostNotice>,
    /// The players that have left, of whom the game has yet to hear.
    departed: Vec<Entity>,
    /// What the clients have been told, and the number of the save that holds it.
    published: Checkpoint,
    saved: u64,
    /// The next news must wait for a save, though nothing may differ.
    must_save: bool,
    addresses: Vec<String>,
    is_stalled: bool,
    entities: Vec<Entity>,
    offsets: Vec<(i32, i32)>,
    ticks: u64,
}

impl Host {
    /// A host with no clients. Fails for an option that is out of range.
    pub fn new(zone: &mut Zone, options: HostOptions) -> Result<Self, Error> {
        options.check()?;
        keep_time(zone, options);
        Ok(Self {
            options,
            clients: BTreeMap::new(),
            seated: BTreeMap::new(),
            last_client: 0,
            entrance: Default::default(),
            queue: Default::default(),
            witness: Default::default(),
            outgoing: Vec::new(),
            notices: Vec::new(),
            departed: Vec::new(),
            published: Checkpoint::of(zone),
            saved: 0,
            must_save: false,
            addresses: Vec::new(),
            is_stalled: false,
            entities: Vec::new(),
            offsets: interest::nearest_first(options.view as i32),
            ticks: 0,
        })
    }

    /// The options that it was made with.
    pub fn options(&self) -> HostOptions {
        self.options
    }

    /// A whole tick of a zone that is not stored. It gives the zone's events.
    pub fn tick(&mut self, zone: &mut Zone, game: &mut dyn Game) -> Vec<ZoneEvent> {
        self.begin_tick(zone, false);
        self.serve(zone, game);
        zone.tick();
        self.end_tick(zone, |_, _| 0);
        self.take_events(zone)
    }

    /// Moves the clock on, and looks after the connections. If the zone `is_stalled`, that is the whole tick.
    pub fn begin_tick(&mut self, zone: &mut Zone, is_stalled: bool) {
        (self.ticks, self.is_stalled) = (self.ticks + 1, is_stalled);
        self.watch_clients(zone);
        self.watch_entrance(zone);
        self.queue.try_again();
        keep_time(zone, self.options);
    }

    /// Writes each client's news, after the zone has ticked.
    ///
    /// If anything has changed, `save` starts to store the zone and what players have done to it, and gives that
    /// save's number. The news waits until [`take_outgoing`](Self::take_outgoing) is told that it is durable.
    pub fn end_tick(&mut self, zone: &mut Zone, save: impl FnOnce(&Zone, Vec<Deed>) -> u64) {
        zone.reground();
        self.witness.watch(zone, None);
        if core::mem::take(&mut self.witness.saw_reset) {
            self.put_players_back(zone);
        }
        if self.is_due(NOTE_PLACES_EVERY) {
            self.note_places(zone);
        }
        let after = Checkpoint::of(zone);
        let before = core::mem::replace(&mut self.published, after.clone());
        let (changes, deeds) = (Changes::between(&before, &after), core::mem::take(&mut self.witness.deeds));
        if core::mem::take(&mut self.must_save) || !changes.is_empty() || !deeds.is_empty() {
            self.saved = save(zone, deeds);
        }
        self.publish(zone, &changes);
    }

    /// [`Zone::take_events`], once the host has learnt from them how pieces went.
    pub fn take_events(&mut self, zone: &mut Zone) -> Vec<ZoneEvent> {
        self.witness.watch(zone, None);
        self.witness.events_seen = 0;
        zone.take_events()
    }

    /// Hands over the messages that are ready, given the latest save that is `durable`.
    pub fn take_outgoing(&mut self, durable: u64) -> Vec<Outgoing> {
        let now = self.now();
        for (&client, seat) in
            self.clients.iter_mut().filter_map(|(id, client)| Some((id, client.seat.as_mut()?)))
        {
            let before = self.outgoing.len();
            let send = |bytes: Vec<u8>| self.outgoing.push(Outgoing { client, bytes, close: false });
            seat.outbox.send(durable, now, &mut seat.allowance, send);
            if self.outgoing.len() > before {
                seat.sent_at = now;
            }
        }
        core::mem::take(&mut self.outgoing)
    }

    /// Hands over the notices, oldest first.
    pub fn take_notices(&mut self) -> Vec<HostNotice> {
        core::mem::take(&mut self.notices)
    }

    /// Tells every client that the server is stopping, and hands over the last messages.
    pub fn stop(&mut self, zone: &mut Zone, durable: u64) -> Vec<Outgoing> {
        self.outgoing = self.take_outgoing(durable);
        for client in self.clients.keys().copied().collect::<Vec<_>>() {
            self.close(zone, client, Farewell::Stopping, "the server is stopping");
        }
        core::mem::take(&mut self.outgoing)
    }

    /// The milliseconds that its ticks have made.
    pub fn now(&self) -> u64 {
        self.ticks * 1000 / u64::from(self.options.ticks_per_second)
    }

    fn is_due(&self, every: u64) -> bool {
        self.ticks.is_multiple_of(every * u64::from(self.options.ticks_per_second) / 1000)
    }

    fn tell(&mut self, notice: HostNotice) {
        if self.notices.len() == MAX_NOTICES {
            self.notices.drain(..MAX_NOTICES / 2);
        }
        self.notices.push(notice);
    }

    /// Renews each client's allowances, sends pulses, and drops those that have gone quiet.
    fn watch_clients(&mut self, zone: &mut Zone) {
        let (now, stalled, mut silent) = (self.now(), self.is_stalled, Vec::new());
        for (&id, client) in &mut self.clients {
            client.messages = 0;
            let Some(seat) = &mut client.seat else {
                silent.extend((now - client.heard_at >= HELLO_WITHIN).then_some(id));
                continue;
            };
            if !seat.outbox.awaits_ack() {
                seat.kept_up_at = now;
            }
            let since = client.heard_at.min(seat.kept_up_at).min(seat.handed_over_at.unwrap_or(now));
            silent.extend((now - since >= SILENCE_MS).then_some(id));
            seat.allowance = self.options.bytes_per_tick;
            let is_quiet = seat.outbox.awaits_ack() && now - seat.sent_at >= PULSE_AFTER;
            // One comes each second however much else does, since only a pulse ends a stall.
            let is_due = self.ticks.is_multiple_of(self.options.ticks_per_second.into());
            if stalled != core::mem::replace(&mut seat.told_stalled, stalled) || is_quiet || is_due {
                let bytes = ToClient::Pulse { beat: self.ticks, sent: seat.outbox.sent(), stalled }.encode();
                (seat.allowance, seat.sent_at) = (seat.allowance - bytes.len(), now);
                self.outgoing.push(Outgoing { client: id, bytes, close: false });
            }
        }
        for id in silent {
            self.close(zone, id, Farewell::Silent, "the client has not answered for too long");
        }
    }

    fn publish(&mut self, zone: &Zone, changes: &Changes<'_>) {
        let (now, options, mut gaps) = (self.now(), self.options, Vec::new());
        let mut news = news::News::new(zone, changes, &self.witness, &mut self.entities);
        let audit = (self.ticks, AUDIT_EVERY * u64::from(options.ticks_per_second) / 1000);
        let mut seats: Vec<_> = self.clients.values_mut().filter_map(|client| client.seat.as_mut()).collect();
        // Those who join together take turns at the budget.
        let first = self.ticks.wrapping_mul(7919).checked_rem(seats.len() as u64).unwrap_or(0);
        seats.rotate_left(first as usize);
        let mut budget = options.chunk_bytes_per_tick;
        for seat in seats {
            if now - seat.kept_up_at.max(seat.restarted_at) >= GAP_AFTER.0 || seat.outbox.bytes > GAP_AFTER.1
            {
                gaps.push(seat.player);
                seat.outbox.give_up();
                (seat.feed.restarts, seat.restarted_at) = (true, now);
            }
            let (feed, outbox) = (&mut seat.feed, &mut seat.outbox);
            feed.write_news(&mut news, options.rates, audit);
            let is_leaving = feed.write_route(seat.admitted.permit, &self.addresses);
            if !is_leaving && outbox.bytes < WINDOW_TICKS * options.bytes_per_tick {
                let room = options.bytes_per_tick.saturating_sub(outbox.unsent_bytes);
                feed.write_chunks(&mut news, &self.offsets, outbox.next_number(), room, &mut budget);
            }
            // Two parts and a pulse fit in a tick's allowance.
            let most = options.max_message.min(options.bytes_per_tick / 2 - 16);
            outbox.push(&feed.batch.bytes, core::mem::take(&mut feed.restarts), self.saved, most);
            feed.mail.went_before(outbox.next_number());
            feed.batch.bytes.clear();
            feed.batch.bytes.shrink_to(options.bytes_per_tick);
        }
        self.witness.removals.clear();
        self.witness.blows.clear();
        gaps.into_iter().for_each(|player| self.tell(HostNotice::Gap { player }));
    }
}

/// Makes the zone's tick as long as the host's, whatever a save or the game has set since.
fn keep_time(zone: &mut Zone, options: HostOptions) {
    let mut rules = zone.rules();
    rules.ticks_per_second = options.ticks_per_second;
    _ = zone.set_rules(rules);
}
