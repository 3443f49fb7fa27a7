//! One connection: joining, what it reports, and leaving.

use std::collections::VecDeque;

use metrics::counter;
use wallwalk_core::sync::wire::{Report, ToClient, ToServer};
use wallwalk_core::sync::{Farewell, Limiter, MAX_PENDING, PROTOCOL_VERSION};
use wallwalk_core::{Error, PieceId, Place, Refusal, Zone};

use super::feed::Feed;
use super::interest::{Interest, nearest_first};
use super::outbox::Outbox;
use super::requests::Queued;
use super::{ClientId, Host, Outgoing, Player};

/// A client's messages past this many in a tick are ignored. It repeats whatever matters.
const MESSAGES_PER_TICK: u32 = 64;
/// How far from a player's spawn a surface is looked for, in tiles.
const SPAWN_RADIUS: i32 = 16;

/// Why a connection must end.
type Ending = (Farewell, String);

#[derive(Debug)]
pub(super) struct Client {
    pub heard_at: u64,
    pub messages: u32,
    pub seat: Option<Box<Seat>>,
}

/// A client that has joined.
#[derive(Debug)]
pub(super) struct Seat {
    pub player: u64,
    /// The host spawned the entity, and takes it away again.
    spawned: bool,
    pub feed: Feed,
    pub outbox: Outbox,
    /// The bytes that it may still be sent in this tick.
    pub allowance: usize,
    pub sent_at: u64,
    /// When it last acknowledged something, or had nothing to acknowledge.
    pub kept_up_at: u64,
    pub restarted_at: u64,
    pub told_stalled: bool,
    pub limiter: Limiter,
    next_request: u64,
    pub queued: usize,
    /// The predicted and the true id of its latest placements.
    pub placed: VecDeque<(PieceId, PieceId)>,
}

impl Host {
    /// Notes a new connection. It has 10 s to say hello.
    pub fn connect(&mut self) -> ClientId {
        self.last_client += 1;
        self.clients
            .insert(ClientId(self.last_client), Client { heard_at: self.now(), messages: 0, seat: None });
        ClientId(self.last_client)
    }

    /// Takes a client's message. Its requests wait for the tick. Garbage closes that connection, and no other.
    pub fn receive(&mut self, id: ClientId, bytes: &[u8]) {
        let now = self.now();
        let Some(client) = self.clients.get_mut(&id) else { return };
        client.messages = client.messages.saturating_add(1);
        if client.messages > MESSAGES_PER_TICK {
            return;
        }
        client.heard_at = now;
        let garbage = |cause: String| Err((Farewell::Garbage, cause));
        let outcome = match (ToServer::decode(bytes), &mut client.seat) {
            (Ok(ToServer::Hello { version, catalogue, token }), None) => {
                self.join(id, version, catalogue, token)
            }
            (Ok(ToServer::Hello { .. }), Some(seat)) => {
                // It has not seen the first part yet, or this is an old repeat.
                seat.outbox.miss(0, now);
                Ok(())
            }
            (Ok(ToServer::Report(report)), Some(seat)) if report.applied <= seat.outbox.sent() => {
                seat.take_report(id, report, now, &mut self.requests);
                Ok(())
            }
            (Ok(ToServer::Goodbye), _) => Err((Farewell::Left, "the player left".into())),
            (Ok(_), _) => garbage("the message answers something that was never sent".into()),
            (Err(cause), _) => garbage(cause.to_string()),
        };
        if let Err((why, detail)) = outcome {
            self.close(id, why, &detail);
        }
    }

    /// Forgets a connection that the transport has lost, and takes its player out of the zone.
    pub fn disconnect(&mut self, id: ClientId) {
        let Some(seat) = self.clients.remove(&id).and_then(|client| client.seat) else { return };
        let entity =
            if seat.spawned { self.zone.despawn(seat.player).ok() } else { self.zone.entity(seat.player) };
        if let Some(entity) = entity {
            self.game.left(&mut self.zone, entity);
        }
    }

    /// Sends a client away, with a reason for the player to read.
    pub fn kick(&mut self, id: ClientId, detail: &str) {
        self.close(id, Farewell::Kicked, detail);
    }

    /// The clients that have joined, each with its player.
    pub fn players(&self) -> impl Iterator<Item = (ClientId, u64)> {
        self.clients.iter().filter_map(|(&id, client)| Some((id, client.seat.as_ref()?.player)))
    }

    pub(super) fn close(&mut self, id: ClientId, why: Farewell, detail: &str) {
        if self.clients.contains_key(&id) {
            tracing::debug!(client = id.0, ?why, detail, "closed a connection");
            counter!("wallwalk_closed_total", "why" => why.name()).increment(1);
            let detail = &detail[..detail.floor_char_boundary(self.options.max_message - 8)];
            self.outgoing.push(Outgoing {
                client: id,
                bytes: ToClient::Closed { why, detail }.encode(),
                close: true,
            });
            self.disconnect(id);
        }
    }

    fn join(&mut self, id: ClientId, version: u32, catalogue: u64, token: &str) -> Result<(), Ending> {
        if version != PROTOCOL_VERSION {
            let detail =
                format!("the client speaks protocol version {version}, and the server {PROTOCOL_VERSION}");
            return Err((Farewell::Version, detail));
        }
        let own = self.zone.world().catalogue().fingerprint();
        if catalogue != own {
            let detail =
                format!("the client's piece catalogue is {catalogue:016x}, and the server's {own:016x}");
            return Err((Farewell::Catalogue, detail));
        }
        let player = self.game.admit(&self.zone, token).map_err(|detail| (Farewell::Token, detail))?;
        let earlier = self.players().find(|&(_, other)| other == player.id);
        if let Some((earlier, _)) = earlier {
            self.close(earlier, Farewell::Replaced, "the same player has joined on another connection");
        }
        if self.players().count() >= self.options.max_players {
            return Err((
                Farewell::Full,
                format!("the server is at its limit of {} players", self.options.max_players),
            ));
        }
        let (at, spawned) = match self.zone.entity(player.id) {
            Some(entity) => (entity.at, false),
            None => {
                let no_room =
                    |cause| (Farewell::NoRoom, format!("the player cannot be put in the world: {cause}"));
                (spawn_near(&mut self.zone, &player).map_err(no_room)?, true)
            }
        };
        let now = self.now();
        let seat = Seat {
            player: player.id,
            spawned,
            feed: Feed::new(player.id, Interest::new(at.tile().chunk(), self.options.view)),
            outbox: Outbox::default(),
            allowance: 0,
            sent_at: now,
            kept_up_at: now,
            restarted_at: now,
            told_stalled: false,
            limiter: Limiter::new(self.options.rates),
            next_request: 1,
            queued: 0,
            placed: VecDeque::new(),
        };
        self.clients.entry(id).and_modify(|client| client.seat = Some(Box::new(seat)));
        Ok(())
    }
}

impl Seat {
    fn take_report(&mut self, client: ClientId, report: Report, now: u64, queue: &mut VecDeque<Queued>) {
        if self.outbox.acknowledge(report.applied) {
            self.kept_up_at = now;
        }
        report.missing.into_iter().for_each(|part| self.outbox.miss(part, now));
        report.resync.into_iter().for_each(|chunk| self.feed.interest.resync(chunk, report.applied));
        self.next_request = self.next_request.max(report.first.into());
        for (number, (request, version)) in (report.first..=u32::MAX).zip(report.requests) {
            if u64::from(number) == self.next_request && self.queued < MAX_PENDING {
                queue.push_back(Queued { client, number, request, version, came_at: now });
                self.next_request += 1;
                self.queued += 1;
            }
        }
    }
}

/// Spawns a player in the nearest column with a surface, since someone may have built on the spot.
fn spawn_near(zone: &mut Zone, player: &Player) -> Result<Place, Error> {
    let (mut spawn, wanted) = (player.spawn.clone(), player.spawn.at);
    let walker = zone.world().walker(spawn.body, wallwalk_core::Mover::ANYONE)?;
    let surface = |(x, y)| {
        let tile = wanted.tile().offset(x, y);
        let nearest =
            walker.surfaces(tile).ok()?.min_by_key(|surface| surface.height.abs_diff(wanted.height))?;
        Some(Place::new(tile.x, tile.y, nearest.height))
    };
    let found = surface((0, 0)).or_else(|| nearest_first(SPAWN_RADIUS).into_iter().find_map(surface));
    spawn.at = found.ok_or(Refusal::NoSurface)?;
    zone.spawn(player.id, spawn)
}
