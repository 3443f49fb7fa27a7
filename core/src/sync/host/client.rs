//! One connection: what it reports, and its end.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::string::ToString;

use crate::sync::renames::Renames;
use crate::sync::wire::{Report, ToClient, ToServer};
use crate::sync::{Farewell, Limiter, MAX_PENDING, Request};
use crate::{Error, Refusal, Zone};

use super::feed::Feed;
use super::interest::Interest;
use super::outbox::Outbox;
use super::requests::Queued;
use super::{ClientId, Hello, Host, HostNotice, Outgoing, Player};

/// A client's messages past this many in a tick are ignored. It repeats whatever matters.
const MESSAGES_PER_TICK: u32 = 64;

/// Why a connection must end.
pub(super) type Ending = (Farewell, String);

#[derive(Clone, Debug)]
pub(super) struct Client {
    pub heard_at: u64,
    pub messages: u32,
    /// It has said hello, and waits for the game or for its turn to be seated.
    pub is_waiting: bool,
    pub seat: Option<Box<Seat>>,
}

/// A client that has joined.
#[derive(Clone, Debug)]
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
    /// From then on the player is another zone's, and the client has only to hear of it.
    pub handed_over_at: Option<u64>,
    pub limiter: Limiter,
    next_request: u64,
    pub queued: usize,
    pub renames: Renames,
}

impl Host {
    /// Notes a new connection. It has 10 s to say hello.
    pub fn connect(&mut self) -> ClientId {
        self.last_client += 1;
        self.clients.insert(
            ClientId(self.last_client),
            Client { heard_at: self.now(), messages: 0, is_waiting: false, seat: None },
        );
        ClientId(self.last_client)
    }

    /// Takes a client's message. Its requests wait for the tick. Garbage closes that connection, and no other.
    pub fn receive(&mut self, zone: &mut Zone, id: ClientId, bytes: &[u8]) {
        let now = self.now();
        let Some(client) = self.clients.get_mut(&id) else { return };
        client.messages = client.messages.saturating_add(1);
        if client.messages > MESSAGES_PER_TICK {
            return;
        }
        client.heard_at = now;
        let garbage = |cause: String| Err((Farewell::Garbage, cause));
        let outcome = match (ToServer::decode(bytes), &mut client.seat) {
            // It will repeat whatever it asks.
            (Ok(ToServer::Hello { .. } | ToServer::Report(_)), None) if client.is_waiting => Ok(()),
            (Ok(ToServer::Hello { version, catalogue, token, resume }), None) => {
                self.take_hello(zone, (version, catalogue), Hello { client: id, token: token.into(), resume })
            }
            (Ok(ToServer::Hello { .. }), Some(seat)) => {
                // It has not seen the first part yet, or this is an old repeat.
                seat.outbox.miss(0, now);
                Ok(())
            }
            (Ok(ToServer::Report(report)), Some(seat)) if report.applied <= seat.outbox.sent() => {
                seat.take_report(id, report, now, &mut self.queue.new);
                Ok(())
            }
            (Ok(ToServer::Goodbye), _) => Err((Farewell::Left, "the player left".into())),
            (Ok(_), _) => garbage("the message answers something that was never sent".into()),
            (Err(cause), _) => garbage(cause.to_string()),
        };
        if let Err((why, detail)) = outcome {
            self.close(zone, id, why, &detail);
        }
    }

    /// Forgets a connection that the transport has lost, and takes its player out of the zone.
    pub fn disconnect(&mut self, zone: &mut Zone, id: ClientId) {
        self.forget(zone, id, Farewell::Lost, "the connection was lost");
    }

    /// Sends a client away, with a reason for the player to read. It does not come back by itself.
    pub fn kick(&mut self, zone: &mut Zone, id: ClientId, detail: &str) {
        self.close(zone, id, Farewell::Kicked, detail);
    }

    /// Sends a message of the game's own to a player. It arrives once, in order, and after every change before it.
    ///
    /// Refused as `gone` if the player has no seat. Fails past [`MAX_NEWS_BYTES`](crate::sync::wire::MAX_NEWS_BYTES),
    /// and while 1 MB of them waits for that player.
    pub fn say(&mut self, player: u64, message: &[u8]) -> Result<(), Error> {
        let seat = self.seated.get(&player).and_then(|client| self.clients.get_mut(client)?.seat.as_mut());
        seat.ok_or(Refusal::Gone)?.feed.mail.post(message)
    }

    /// The clients that have joined, each with its player.
    pub fn players(&self) -> impl Iterator<Item = (ClientId, u64)> {
        self.seats().map(|(id, seat)| (id, seat.player))
    }

    /// Those of the players who are this zone's.
    pub(super) fn seats(&self) -> impl Iterator<Item = (ClientId, &Seat)> + Clone {
        let seats = self.clients.iter().filter_map(|(&id, client)| Some((id, client.seat.as_deref()?)));
        seats.filter(|(_, seat)| seat.handed_over_at.is_none())
    }

    /// The client of a player that has a seat.
    pub fn client_of(&self, player: u64) -> Option<ClientId> {
        self.seated.get(&player).copied()
    }

    pub(super) fn close(&mut self, zone: &mut Zone, id: ClientId, why: Farewell, detail: &str) {
        if self.clients.contains_key(&id) {
            let detail = &detail[..detail.floor_char_boundary(self.options.max_message - 8)];
            self.outgoing.push(Outgoing {
                client: id,
                bytes: ToClient::Closed { why, detail }.encode(),
                close: true,
            });
            self.forget(zone, id, why, detail);
        }
    }

    fn forget(&mut self, zone: &mut Zone, client: ClientId, why: Farewell, detail: &str) {
        let Some(Client { seat, .. }) = self.clients.remove(&client) else { return };
        if seat.as_ref().is_some_and(|seat| seat.handed_over_at.is_some()) {
            return;
        }
        let player = seat.as_ref().map(|seat| seat.player);
        self.tell(HostNotice::Closed { client, player, why, detail: detail.into() });
        if let Some(seat) = seat {
            self.seated.remove(&seat.player);
            self.entrance.remember(seat.player, seat.limiter);
            super::returning::note_place(zone, seat.player);
            self.departed.extend(if seat.spawned {
                zone.despawn(seat.player).ok()
            } else {
                zone.entity(seat.player)
            });
        }
    }
}

impl Seat {
    pub(super) fn new(
        admitted: Player,
        spawned: bool,
        interest: Interest,
        limiter: Limiter,
        now: u64,
    ) -> Self {
        let (player, credential) = (admitted.id, admitted.credential());
        Self {
            player,
            spawned,
            admitted,
            feed: Feed::new(player, credential, interest),
            outbox: Outbox::default(),
            allowance: 0,
            sent_at: now,
            kept_up_at: now,
            restarted_at: now,
            told_stalled: false,
            handed_over_at: None,
            limiter,
            next_request: 1,
            queued: 0,
            renames: Renames::default(),
        }
    }

    fn take_report(&mut self, client: ClientId, report: Report, now: u64, queue: &mut VecDeque<Queued>) {
        if self.outbox.acknowledge(report.applied) {
            self.kept_up_at = now;
        }
        self.feed.mail.acknowledge(report.applied);
        report.missing.into_iter().for_each(|part| self.outbox.miss(part, now));
        report.resync.into_iter().for_each(|chunk| self.feed.interest.resync(chunk, report.applied));
        self.next_request = self.next_request.max(report.first.into());
        let (player, mut messages) = (self.player, report.messages.into_iter());
        for (number, (request, version)) in (report.first..=u32::MAX).zip(report.requests) {
            let message =
                (request == Request::Message).then(|| messages.next()).flatten().unwrap_or_default();
            if u64::from(number) == self.next_request && self.queued < MAX_PENDING {
                queue.push_back(Queued { client, player, number, request, version, message, came_at: now });
                self.next_request += 1;
                self.queued += 1;
            }
        }
    }
}
