//! Core's host with its zone, workers, a store, metrics and a log: bytes in, a tick, bytes out.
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

mod guests;
mod log;

use std::collections::VecDeque;

use metrics::{counter, gauge};
pub use wallwalk_core::sync::host::{Act, ClientId, Deed, Game, HostOptions, MAX_VIEW, Outgoing, Player};
use wallwalk_core::{Error, ZoneEvent, sync};

pub use guests::Guests;

#[cfg(feature = "postgres")]
use crate::postgres::Frontier;
use crate::{TickReport, Zone};

/// The zone stands still once a save has taken this many milliseconds.
const SAVE_WITHIN: u64 = 3000;

/// Keeps a zone through a crash. No method may wait for the disk.
pub trait Storage: Send {
    /// Starts to save the zone as it is now, and returns a number above that of every earlier save.
    fn save(&mut self, zone: &wallwalk_core::Zone) -> u64;

    /// Takes what players have done, to keep with the next save.
    fn record(&mut self, _deeds: Vec<Deed>) {}

    /// The number of the latest save that a crash would not undo; at first 0.
    fn durable(&self) -> u64;

    /// Why saving fails, for as long as it does.
    fn fault(&self) -> Option<String>;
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
    core: sync::host::Host,
    game: Box<dyn Game>,
    saves: Saves,
    fault: Option<String>,
    log: log::Log,
    #[cfg(feature = "postgres")]
    frontier: Option<Frontier>,
}

#[derive(Default)]
struct Saves {
    storage: Option<Box<dyn Storage>>,
    latest: u64,
    /// The number of each that is not durable yet, and when it was started.
    under_way: VecDeque<(u64, u64)>,
}

impl Saves {
    fn start(&mut self, zone: &wallwalk_core::Zone, deeds: Vec<Deed>, now: u64) -> u64 {
        if let Some(storage) = &mut self.storage {
            storage.record(deeds);
            self.latest = storage.save(zone);
            self.under_way.push_back((self.latest, now));
        }
        self.latest
    }

    fn durable(&self) -> u64 {
        self.storage.as_ref().map_or(0, |storage| storage.durable())
    }

    fn fault(&mut self, now: u64) -> Option<String> {
        let durable = self.durable();
        self.under_way.retain(|&(save, _)| save > durable);
        let is_slow = self.under_way.front().is_some_and(|&(_, since)| now - since >= SAVE_WITHIN);
        let fault = self.storage.as_ref().and_then(|storage| storage.fault());
        fault.or_else(|| is_slow.then(|| format!("a save has taken over {} s", SAVE_WITHIN / 1000)))
    }
}

impl Host {
    /// A host with no clients. Fails for an option that is out of range.
    pub fn new(mut zone: Zone, game: impl Game + 'static, options: HostOptions) -> Result<Self, Error> {
        let (core, game) = (sync::host::Host::new(&mut zone, options)?, Box::new(game));
        Ok(Self {
            zone,
            core,
            game,
            saves: Saves::default(),
            fault: None,
            log: log::Log::default(),
            #[cfg(feature = "postgres")]
            frontier: None,
        })
    }

    /// From now on, no client hears of a change until this has made it durable.
    #[must_use]
    pub fn stored_in(mut self, storage: impl Storage + 'static) -> Self {
        self.saves.storage = Some(Box::new(storage));
        self.save();
        self
    }

    /// [`stored_in`](Self::stored_in), as one zone of a world.
    #[cfg(feature = "postgres")]
    pub(crate) fn in_world(mut self, storage: impl Storage + 'static, frontier: Frontier) -> Self {
        self.frontier = Some(frontier);
        self.stored_in(storage)
    }

    #[cfg(feature = "postgres")]
    pub(crate) fn frontier(&mut self) -> Option<&mut Frontier> {
        self.frontier.as_mut()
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
        self.core.options()
    }

    /// Why the zone stands still, while it cannot be saved.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// Whether a save is under way, so that [`take_outgoing`](Self::take_outgoing) may have more before the next tick.
    pub fn is_saving(&self) -> bool {
        self.saves.durable() < self.saves.latest
    }

    /// The number of the latest save that was started, and of the latest that is durable.
    pub fn saves(&self) -> (u64, u64) {
        (self.saves.latest, self.saves.durable())
    }

    /// Notes a new connection. It has 10 s to say hello.
    pub fn connect(&mut self) -> ClientId {
        self.core.connect()
    }

    /// Takes a client's message. Its requests wait for the tick. Garbage closes that connection, and no other.
    pub fn receive(&mut self, id: ClientId, bytes: &[u8]) {
        self.with_core(|core, zone| core.receive(zone, id, bytes));
    }

    /// Forgets a connection that the transport has lost, and takes its player out of the zone.
    pub fn disconnect(&mut self, id: ClientId) {
        self.with_core(|core, zone| core.disconnect(zone, id));
    }

    /// Sends a client away, with a reason for the player to read. It does not come back by itself.
    pub fn kick(&mut self, id: ClientId, detail: &str) {
        self.with_core(|core, zone| core.kick(zone, id, detail));
    }

    /// Keeps a player out from now on, or lets them in again. Fails at the zone's limit of profiles.
    pub fn ban(&mut self, player: u64, banned: bool) -> Result<(), Error> {
        self.with_core(|core, zone| core.ban(zone, player, banned))
    }

    /// Sends a message of the game's own to a player, as [core's host](sync::host::Host::say) does.
    pub fn say(&mut self, player: u64, message: &[u8]) -> Result<(), Error> {
        self.core.say(player, message)
    }

    /// The clients that have joined, each with its player.
    pub fn players(&self) -> impl Iterator<Item = (ClientId, u64)> {
        self.core.players()
    }

    /// Answers the requests that have come, ticks the zone, starts a save, and writes each client's news.
    pub fn tick(&mut self) -> HostTick {
        self.watch_storage();
        self.core.begin_tick(&mut self.zone, self.fault.is_some());
        #[cfg(feature = "postgres")]
        if let Some(frontier) = &mut self.frontier {
            frontier.before_tick(&mut self.core, &mut self.zone, &mut *self.game);
            self.with_core(|_, _| ());
        }
        self.core.serve(&mut self.zone, &mut *self.game);
        let report = self.fault.is_none().then(|| self.zone.tick());
        let (now, mut events) = (self.core.now(), Vec::new());
        if report.is_some() {
            #[cfg(feature = "postgres")]
            if let Some(frontier) = &mut self.frontier {
                frontier.hand_over(&mut self.core, &mut self.zone, &mut *self.game);
            }
            self.core.end_tick(&mut self.zone, |zone, deeds| self.saves.start(zone, deeds, now));
            events = self.core.take_events(&mut self.zone);
        }
        self.with_core(|_, _| ());
        #[cfg(feature = "postgres")]
        if let Some(frontier) = &mut self.frontier {
            if events.contains(&ZoneEvent::World(wallwalk_core::Event::Reset)) {
                frontier.mirror_anew(&mut self.zone);
            }
            if frontier.has_staged() {
                self.saves.start(&self.zone, Vec::new(), now);
            }
            frontier.after_tick(&self.zone);
        }
        self.log.sum_up(now);
        gauge!("wallwalk_players").set(self.players().count() as f64);
        HostTick { report, events }
    }

    /// Hands over the messages that are ready. Call it after each tick; calling it more often confirms sooner.
    pub fn take_outgoing(&mut self) -> Vec<Outgoing> {
        #[cfg(feature = "postgres")]
        if self.frontier.as_ref().is_some_and(|frontier| !frontier.is_leased()) {
            return self.core.take_pulses();
        }
        let messages = self.core.take_outgoing(self.saves.durable());
        counter!("wallwalk_sent_bytes_total")
            .increment(messages.iter().map(|it| it.bytes.len() as u64).sum());
        messages
    }

    /// Saves what the game has changed since the last tick and where the players are, without running one. Before
    /// [`stop`](Self::stop), call this and wait while the host [`is_saving`](Self::is_saving).
    pub fn save(&mut self) {
        self.core.note_places(&mut self.zone);
        self.saves.start(&self.zone, Vec::new(), self.core.now());
    }

    /// Tells every client that the server is stopping, and hands over the last messages. What the game does as they leave
    /// goes into a last save, which dropping a store waits for.
    pub fn stop(&mut self) -> Vec<Outgoing> {
        let durable = self.saves.durable();
        let messages = self.with_core(|core, zone| core.stop(zone, durable));
        self.save();
        messages
    }

    /// Makes a call, and has the game and the log hear of who came or went by it.
    fn with_core<T>(&mut self, call: impl FnOnce(&mut sync::host::Host, &mut wallwalk_core::Zone) -> T) -> T {
        let result = call(&mut self.core, &mut self.zone);
        #[cfg(feature = "postgres")]
        if let Some(frontier) = &mut self.frontier {
            frontier.take_hellos(&mut self.core);
        }
        self.core.greet(&mut self.zone, &mut *self.game);
        for notice in self.core.take_notices() {
            #[cfg(feature = "postgres")]
            if let Some(frontier) = &mut self.frontier {
                frontier.note(&notice, &mut self.zone, &mut *self.game);
            }
            self.log.note(notice);
        }
        result
    }

    fn watch_storage(&mut self) {
        let fault = self.saves.fault(self.core.now());
        match (&self.fault, &fault) {
            (None, Some(fault)) => tracing::error!("the zone stands still until it can be saved: {fault}"),
            (Some(_), None) => tracing::info!("the zone is saved, and runs again"),
            _ => {}
        }
        gauge!("wallwalk_stalled").set(u8::from(fault.is_some()));
        self.fault = fault;
    }
}
