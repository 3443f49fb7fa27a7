//! One connection: what it reports, and its end.

use std::collections::VecDeque;

use metrics::counter;
use wallwalk_core::PieceId;
use wallwalk_core::sync::wire::{Report, ToClient, ToServer};
use wallwalk_core::sync::{Farewell, Limiter, MAX_PENDING};

use super::feed::Feed;
use super::interest::Interest;
use super::outbox::Outbox;
use super::requests::Queued;
use super::{ClientId, Host, Outgoing, Player};

/// A client's messages past this many in a tick are ignored. It repeats whatever matters.
const MESSAGES_PER_TICK: u32 = 64;

/// Why a connection must end.
pub(super) type Ending = (Farewell, String);

#[derive(Debug)]
pub(super) struct Client {
    pub heard_at: u64,
    pub messages: u32,
    /// Who it is, from its admission until it has a seat.
    pub admitted: Option<Player>,
    pub seat: Option<Box<Seat>>,
}

/// A client that has joined.
#[derive(Debug)]
pub(super) struct Seat {
    pub player: u64,
    /// The host spawned the entity, and takes it away again.
    pub spawned: bool,
    /// Who the game admitted.
    pub admitted: Player,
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
        self.clients.insert(
            ClientId(self.last_client),
            Client { heard_at: self.now(), messages: 0, admitted: None, seat: None },
        );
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
            // It waits for its turn to be seated, and will repeat whatever it asks.
            (Ok(ToServer::Hello { .. } | ToServer::Report(_)), None) if client.admitted.is_some() => Ok(()),
            (Ok(ToServer::Hello { version, catalogue, token }), None) => {
                self.greet(id, version, catalogue, token)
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
        self.entrance.remember(seat.player, seat.limiter, self.now());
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
}

impl Seat {
    pub fn new(admitted: Player, spawned: bool, interest: Interest, limiter: Limiter, now: u64) -> Self {
        let player = admitted.id;
        Self {
            player,
            spawned,
            admitted,
            feed: Feed::new(player, interest),
            outbox: Outbox::default(),
            allowance: 0,
            sent_at: now,
            kept_up_at: now,
            restarted_at: now,
            told_stalled: false,
            limiter,
            next_request: 1,
            queued: 0,
            placed: VecDeque::new(),
        }
    }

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
