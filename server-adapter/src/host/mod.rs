//! The server's end of replication, over any transport: bytes in, a tick, bytes out.
//!
//! ```
//! use wallwalk_core::sync::{Replica, ReplicaOptions, Status};
//! use wallwalk_core::{Catalogue, Place, TerrainBox, Tile, World};
//! use wallwalk_server::host::{Guests, Host, HostOptions};
//! use wallwalk_server::{Zone, ZoneOptions};
//!
//! let mut world = World::new(Catalogue::builtin());
//! world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
//! let zone = Zone::new(wallwalk_core::Zone::new(world), ZoneOptions::default())?;
//! let mut host = Host::new(zone, Guests::at(Place::new(4, 4, 255)), HostOptions::default())?;
//!
//! let mut shown = wallwalk_core::Zone::new(World::new(Catalogue::builtin()));
//! let mut replica = Replica::new(&Catalogue::builtin(), ReplicaOptions::default())?;
//! let client = host.connect();
//! for now in [0, 50] {
//!     if let Some(bytes) = replica.update(&mut shown, now) {
//!         host.receive(client, &bytes);
//!     }
//!     host.tick();
//!     for message in host.take_outgoing() {
//!         replica.receive(&message.bytes)?;
//!     }
//! }
//! assert!(replica.status() == Status::Live && shown.world().is_loaded(Tile::new(4, 4)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod feed;
mod game;
mod interest;
mod joining;
mod news;
mod options;
mod outbox;
mod region;
mod requests;
mod spawn;

use std::collections::{BTreeMap, VecDeque};

use metrics::{counter, gauge};
use wallwalk_core::sync::wire::ToClient;
use wallwalk_core::sync::{Changes, Checkpoint, Farewell, SILENCE_MS};
use wallwalk_core::zone::Entity;
use wallwalk_core::{Error, ZoneEvent};

pub use game::{Game, Guests, Player, Storage};
pub use options::{HostOptions, MAX_VIEW};

use crate::{TickReport, Zone};

/// All in milliseconds: how long a hello may take, and how often each held chunk's hash is sent.
const HELLO_WITHIN: u64 = 10_000;
const AUDIT_EVERY: u64 = 5000;
/// A pulse follows this long after the last message while a part is unacknowledged.
const PULSE_AFTER: u64 = 150;
/// Parts are given up when none has been acknowledged for this long, or when there are this many bytes of them.
const GAP_AFTER: (u64, usize) = (10_000, 8 << 20);
/// The zone stands still once a save has taken this long.
const SAVE_WITHIN: u64 = 3000;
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

/// What one tick of a host did.
#[derive(Debug)]
#[non_exhaustive]
pub struct HostTick {
    /// The zone's report; `None` if the zone stood still because it cannot be saved.
    pub report: Option<TickReport>,
    /// The zone's events since the last tick that ran.
    pub events: Vec<ZoneEvent>,
}

/// A zone and the clients that share it. It trusts nothing that they send.
pub struct Host {
    zone: Zone,
    options: HostOptions,
    game: Box<dyn Game>,
    storage: Option<Box<dyn Storage>>,
    /// The latest save's number, and when each that is not durable yet was started.
    saved: u64,
    saving: VecDeque<(u64, u64)>,
    fault: Option<String>,
    clients: BTreeMap<ClientId, client::Client>,
    last_client: u64,
    entrance: joining::Entrance,
    requests: VecDeque<requests::Queued>,
    outgoing: Vec<Outgoing>,
    /// What the clients have been told.
    published: Checkpoint,
    entities: Vec<Entity>,
    offsets: Vec<(i32, i32)>,
    ticks: u64,
}

impl Host {
    /// A host with no clients. Fails for an option that is out of range.
    pub fn new(mut zone: Zone, game: impl Game + 'static, options: HostOptions) -> Result<Self, Error> {
        options.check()?;
        keep_time(&mut zone, options);
        Ok(Self {
            published: Checkpoint::of(&zone),
            zone,
            options,
            game: Box::new(game),
            storage: None,
            saved: 0,
            saving: VecDeque::new(),
            fault: None,
            clients: BTreeMap::new(),
            last_client: 0,
            entrance: joining::Entrance::default(),
            requests: VecDeque::new(),
            outgoing: Vec::new(),
            entities: Vec::new(),
            offsets: interest::nearest_first(options.view as i32),
            ticks: 0,
        })
    }

    /// From now on, no client hears of a change until this has made it durable.
    #[must_use]
    pub fn stored_in(mut self, storage: impl Storage + 'static) -> Self {
        self.storage = Some(Box::new(storage));
        self.save();
        self
    }

    /// The zone, to ask questions of.
    pub fn zone(&self) -> &Zone {
        &self.zone
    }

    /// The zone, for the game to change. Clients hear of it after the next tick.
    pub fn zone_mut(&mut self) -> &mut Zone {
        &mut self.zone
    }

    /// The options that it was made with.
    pub fn options(&self) -> HostOptions {
        self.options
    }

    /// Why the zone stands still, while it cannot be saved.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// Whether a save is under way, so that [`take_outgoing`](Self::take_outgoing) may have more before the next tick.
    pub fn is_saving(&self) -> bool {
        self.durable() < self.saved
    }

    /// Answers the requests that have come, ticks the zone, starts a save, and writes each client's news.
    pub fn tick(&mut self) -> HostTick {
        self.ticks += 1;
        self.watch_storage();
        self.watch_clients();
        self.watch_entrance();
        if self.fault.is_some() {
            return HostTick { report: None, events: Vec::new() };
        }
        keep_time(&mut self.zone, self.options);
        self.answer_requests();
        let report = self.zone.tick();
        let events = self.zone.take_events();
        if events.contains(&ZoneEvent::World(wallwalk_core::Event::Reset)) {
            self.put_players_back();
        }
        self.publish(&events);
        HostTick { report: Some(report), events }
    }

    /// Hands over the messages that are ready. Call it after each tick; calling it more often confirms sooner.
    pub fn take_outgoing(&mut self) -> Vec<Outgoing> {
        let (durable, now, mut bytes_sent) = (self.durable(), self.now(), 0);
        for (&client, seat) in
            self.clients.iter_mut().filter_map(|(id, client)| Some((id, client.seat.as_mut()?)))
        {
            let before = self.outgoing.len();
            let mut send = |bytes: Vec<u8>| {
                bytes_sent += bytes.len();
                self.outgoing.push(Outgoing { client, bytes, close: false });
            };
            seat.outbox.send(durable, now, &mut seat.allowance, &mut send);
            if self.outgoing.len() > before {
                seat.sent_at = now;
            }
        }
        counter!("wallwalk_sent_bytes_total").increment(bytes_sent as u64);
        std::mem::take(&mut self.outgoing)
    }

    /// Saves what the game has changed since the last tick, without running one. Before [`stop`](Self::stop),
    /// call this and wait while the host [`is_saving`](Self::is_saving).
    pub fn save(&mut self) {
        if let Some(storage) = &mut self.storage {
            self.saved = storage.save(&self.zone);
            self.saving.push_back((self.saved, self.now()));
        }
    }

    /// Tells every client that the server is stopping, and hands over the last messages.
    pub fn stop(&mut self) -> Vec<Outgoing> {
        self.outgoing = self.take_outgoing();
        for client in self.clients.keys().copied().collect::<Vec<_>>() {
            self.close(client, Farewell::Stopping, "the server is stopping");
        }
        std::mem::take(&mut self.outgoing)
    }

    /// In milliseconds.
    fn now(&self) -> u64 {
        self.ticks * 1000 / u64::from(self.options.ticks_per_second)
    }

    fn durable(&self) -> u64 {
        self.storage.as_ref().map_or(0, |storage| storage.durable())
    }

    fn watch_storage(&mut self) {
        let (durable, now) = (self.durable(), self.now());
        self.saving.retain(|&(save, _)| save > durable);
        let is_slow = self.saving.front().is_some_and(|&(_, since)| now - since >= SAVE_WITHIN);
        let fault = self.storage.as_ref().and_then(|storage| storage.fault());
        let fault =
            fault.or_else(|| is_slow.then(|| format!("a save has taken over {} s", SAVE_WITHIN / 1000)));
        match (&self.fault, &fault) {
            (None, Some(fault)) => tracing::error!("the zone stands still until it can be saved: {fault}"),
            (Some(_), None) => tracing::info!("the zone is saved, and runs again"),
            _ => {}
        }
        gauge!("wallwalk_stalled").set(u8::from(fault.is_some()));
        self.fault = fault;
    }

    /// Renews each client's allowances, sends pulses, and drops those that have gone quiet.
    fn watch_clients(&mut self) {
        let (now, stalled, mut silent) = (self.now(), self.fault.is_some(), Vec::new());
        for (&id, client) in &mut self.clients {
            client.messages = 0;
            let Some(seat) = &mut client.seat else {
                silent.extend((now - client.heard_at >= HELLO_WITHIN).then_some(id));
                continue;
            };
            if !seat.outbox.awaits_ack() {
                seat.kept_up_at = now;
            }
            silent.extend((now - client.heard_at.min(seat.kept_up_at) >= SILENCE_MS).then_some(id));
            seat.allowance = self.options.bytes_per_tick;
            let is_quiet = seat.outbox.awaits_ack() && now - seat.sent_at >= PULSE_AFTER;
            // One comes each second however much else does, since only a pulse ends a stall.
            let is_due = self.ticks.is_multiple_of(self.options.ticks_per_second.into());
            if stalled != std::mem::replace(&mut seat.told_stalled, stalled) || is_quiet || is_due {
                let bytes = ToClient::Pulse { beat: self.ticks, sent: seat.outbox.sent(), stalled }.encode();
                (seat.allowance, seat.sent_at) = (seat.allowance - bytes.len(), now);
                self.outgoing.push(Outgoing { client: id, bytes, close: false });
            }
        }
        for id in silent {
            self.close(id, Farewell::Silent, "the client has not answered for too long");
        }
        gauge!("wallwalk_players").set(self.players().count() as f64);
    }

    fn publish(&mut self, events: &[ZoneEvent]) {
        let after = Checkpoint::of(&self.zone);
        let before = std::mem::replace(&mut self.published, after.clone());
        let changes = Changes::between(&before, &after);
        if !changes.is_empty() {
            self.save();
        }
        let (now, options) = (self.now(), self.options);
        let mut news = news::News::new(&self.zone, &changes, events, &mut self.entities);
        let audit = (self.ticks, AUDIT_EVERY * u64::from(options.ticks_per_second) / 1000);
        let mut seats: Vec<_> = self.clients.values_mut().filter_map(|client| client.seat.as_mut()).collect();
        // Those who join together take turns at the budget.
        let first = self.ticks.wrapping_mul(7919).checked_rem(seats.len() as u64).unwrap_or(0);
        seats.rotate_left(first as usize);
        let mut budget = options.chunk_bytes_per_tick;
        for seat in seats {
            if now - seat.kept_up_at.max(seat.restarted_at) >= GAP_AFTER.0 || seat.outbox.bytes > GAP_AFTER.1
            {
                counter!("wallwalk_gaps_total").increment(1);
                seat.outbox.give_up();
                (seat.feed.restarts, seat.restarted_at) = (true, now);
            }
            let (feed, outbox) = (&mut seat.feed, &mut seat.outbox);
            feed.write_news(&mut news, options.rates, audit);
            if outbox.bytes < WINDOW_TICKS * options.bytes_per_tick {
                let room = options.bytes_per_tick.saturating_sub(outbox.unsent_bytes);
                feed.write_chunks(&mut news, &self.offsets, outbox.next_number(), room, &mut budget);
            }
            // Two parts and a pulse fit in a tick's allowance.
            let most = options.max_message.min(options.bytes_per_tick / 2 - 16);
            outbox.push(&feed.batch.bytes, std::mem::take(&mut feed.restarts), self.saved, most);
            feed.batch.bytes.clear();
            feed.batch.bytes.shrink_to(options.bytes_per_tick);
        }
    }
}

/// Makes the zone's tick as long as the host's, whatever a save or the game has set since.
fn keep_time(zone: &mut Zone, options: HostOptions) {
    let mut rules = zone.rules();
    rules.ticks_per_second = options.ticks_per_second;
    _ = zone.set_rules(rules);
}
