//! What a host needs to be one of several in a world: clients that come from another, and go on to one.
//!
//! Which host has a player is for the caller to settle, and to make durable. Here a client is only told.

use alloc::string::String;
use alloc::vec::Vec;

use super::{ClientId, Host, Outgoing, Player};
use crate::Zone;
use crate::sync::wire::{Resume, ToClient};
use crate::zone::Entity;

/// A client that waits to be let in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hello {
    /// Which.
    pub client: ClientId,
    /// Who it says that it is.
    pub token: String,
    /// What it has from another host of the same world.
    pub resume: Option<Resume>,
}

impl Host {
    /// Hands over the hellos, in place of asking the game. Answer each with [`let_in`](Self::let_in) or
    /// [`redirect`](Self::redirect), in any order and in any later tick.
    pub fn take_hellos(&mut self) -> Vec<Hello> {
        self.entrance.hellos.drain(..).filter(|hello| self.clients.contains_key(&hello.client)).collect()
    }

    /// [`admit`](Self::admit), for a hello that was [taken](Self::take_hellos).
    pub fn let_in(&mut self, zone: &mut Zone, client: ClientId, admission: Result<Player, String>) {
        if self.is_waiting(client) {
            self.queue_for_seat(zone, client, admission);
        }
    }

    /// Whether a client has said hello, and has neither a seat nor gone.
    pub fn is_waiting(&self, client: ClientId) -> bool {
        self.clients.get(&client).is_some_and(|client| client.is_waiting && client.seat.is_none())
    }

    /// Sends a client that waits to the first of some WebSockets that answers.
    pub fn redirect(&mut self, client: ClientId, addresses: Vec<String>) {
        if self.is_waiting(client) {
            self.clients.remove(&client);
            self.outgoing.push(Outgoing {
                client,
                bytes: ToClient::Redirect { addresses }.encode(),
                close: true,
            });
        }
    }

    /// Sets the WebSockets of this host and then of its standbys. Each player with a [permit](Player::permit) is told.
    pub fn set_addresses(&mut self, addresses: Vec<String>) {
        self.addresses = addresses;
    }

    /// Leaves a player to the zone at some WebSockets, and gives the entity as it goes; `None` if it has no seat.
    ///
    /// Call it before [`end_tick`](Self::end_tick). The client is told once that tick's save is durable, and takes its
    /// unanswered requests along. The game hears that the player has left, and the entity stays as a
    /// [copy](Zone::mirror_entities).
    pub fn hand_over(&mut self, zone: &mut Zone, player: u64, addresses: Vec<String>) -> Option<Entity> {
        let (now, entity) = (self.now(), zone.entity(player)?);
        let seat = self.clients.get_mut(&self.seated.remove(&player)?)?.seat.as_mut()?;
        (seat.handed_over_at, seat.feed.onward, self.must_save) = (Some(now), Some(addresses), true);
        self.entrance.remember(player, seat.limiter);
        super::returning::note_place(zone, player);
        zone.give_up(player);
        self.departed.push(entity);
        Some(entity)
    }

    /// Takes the clients out of the queue for a seat that were let in as a player, and gives them.
    pub fn unseat_waiting(&mut self, player: u64) -> Vec<ClientId> {
        self.entrance.admitted.extract_if(.., |_, admitted| admitted.id == player).map(|it| it.0).collect()
    }

    /// Hands over the messages that confirm nothing, for a host that cannot tell whether the zone is still its own.
    pub fn take_pulses(&mut self) -> Vec<Outgoing> {
        core::mem::take(&mut self.outgoing)
    }
}
