//! Letting a client in: who it is, when it gets a seat, and how much it may still ask for.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::format;
use alloc::string::{String, ToString};

use super::client::{Ending, Seat};
use super::interest::Interest;
use super::{ClientId, Hello, Host, HostNotice, Player};
use crate::sync::{Farewell, Limiter, PROTOCOL_VERSION};
use crate::{Error, Zone};

const BANNED: &str = "the player is banned from this server";
/// Players are seated while their searches for a way out have looked at fewer places than this a tick.
const WORK_PER_TICK: usize = 1 << 14;
/// What any join counts as, which bounds the joins in a tick, and so the limiters that are remembered.
const LEAST_WORK: usize = 128;

#[derive(Clone, Debug, Default)]
pub(super) struct Entrance {
    /// The tokens that wait for the game, and the players that wait for a seat.
    pub hellos: VecDeque<Hello>,
    /// The one that the game is to answer.
    pub asked: Option<(ClientId, String)>,
    pub admitted: BTreeMap<ClientId, Player>,
    /// The work of joins that ticks have yet to make up for.
    pub work_owed: usize,
    /// The limiter of each player who has left, until it has its whole allowance again.
    limiters: BTreeMap<u64, Limiter>,
}

impl Entrance {
    /// Keeps a leaving player's limiter, so that joining again brings no new allowance.
    pub(super) fn remember(&mut self, player: u64, limiter: Limiter) {
        self.limiters.insert(player, limiter);
    }
}

impl Host {
    /// Seats a client that the game was [asked](Self::question) about, or closes it with the reason. The seat may
    /// have to wait for a later tick.
    pub fn admit(&mut self, zone: &mut Zone, client: ClientId, admission: Result<Player, String>) {
        self.take_admission(zone, client, admission);
        self.seat_those_admitted(zone);
    }

    /// Keeps a player out from now on, or lets them in again. It is part of their [`Profile`](crate::zone::Profile),
    /// and fails as changing that does.
    pub fn ban(&mut self, zone: &mut Zone, player: u64, banned: bool) -> Result<(), Error> {
        zone.edit_profile(player, |profile| profile.banned = banned)?;
        if let Some(client) = self.client_of(player).filter(|_| banned) {
            self.close(zone, client, Farewell::Banned, BANNED);
        }
        Ok(())
    }

    pub(super) fn take_hello(
        &mut self,
        zone: &Zone,
        (version, catalogue): (u32, u64),
        hello: Hello,
    ) -> Result<(), Ending> {
        if version != PROTOCOL_VERSION {
            let detail =
                format!("the client speaks protocol version {version}, and the server {PROTOCOL_VERSION}");
            return Err((Farewell::Version, detail));
        }
        let own = zone.world().catalogue().fingerprint();
        if catalogue != own {
            let detail =
                format!("the client's piece catalogue is {catalogue:016x}, and the server's {own:016x}");
            return Err((Farewell::Catalogue, detail));
        }
        self.clients.entry(hello.client).and_modify(|client| client.is_waiting = true);
        self.entrance.hellos.push_back(hello);
        Ok(())
    }

    pub(super) fn next_hello(&mut self) -> Option<(ClientId, String)> {
        while self.entrance.asked.is_none() {
            let Hello { client, token, .. } = self.entrance.hellos.pop_front()?;
            self.entrance.asked = self.clients.contains_key(&client).then_some((client, token));
        }
        self.entrance.asked.clone()
    }

    /// Takes the game's answer to the hello that it was asked about.
    pub(super) fn take_admission(
        &mut self,
        zone: &mut Zone,
        id: ClientId,
        admission: Result<Player, String>,
    ) {
        if self.entrance.asked.take_if(|hello| hello.0 == id).is_some() && self.clients.contains_key(&id) {
            self.queue_for_seat(zone, id, admission);
        }
    }

    /// Puts an admitted client in the queue for a seat, and ends the same player's earlier connection.
    pub(super) fn queue_for_seat(
        &mut self,
        zone: &mut Zone,
        id: ClientId,
        admission: Result<Player, String>,
    ) {
        match admission {
            Err(detail) => self.close(zone, id, Farewell::Token, &detail),
            Ok(player) if zone.profile(player.id).is_some_and(|it| it.banned) => {
                self.close(zone, id, Farewell::Banned, BANNED)
            }
            Ok(player) => {
                if self.entrance.work_owed < WORK_PER_TICK {
                    self.replace(zone, player.id);
                }
                self.entrance.admitted.insert(id, player);
            }
        }
    }

    /// Forgets the limiters that have refilled, and gives the joins their share of a tick.
    pub(super) fn watch_entrance(&mut self, zone: &mut Zone) {
        let now = self.now();
        self.entrance.limiters.retain(|_, limiter| !limiter.is_rested(now));
        self.entrance.work_owed = self.entrance.work_owed.saturating_sub(WORK_PER_TICK);
        self.seat_those_admitted(zone);
    }

    /// Earliest connected first, until this tick's joins have had their share.
    pub(super) fn seat_those_admitted(&mut self, zone: &mut Zone) {
        while self.entrance.work_owed < WORK_PER_TICK
            && let Some((id, player)) = self.entrance.admitted.pop_first()
        {
            if self.clients.contains_key(&id)
                && let Err((why, detail)) = self.seat(zone, id, player)
            {
                self.close(zone, id, why, &detail);
            }
        }
    }

    /// Ends the connection that a player has, if any, as one that joins anew does.
    pub fn replace(&mut self, zone: &mut Zone, player: u64) {
        if let Some(earlier) = self.client_of(player) {
            self.close(zone, earlier, Farewell::Replaced, "the same player has joined on another connection");
        }
    }

    fn seat(&mut self, zone: &mut Zone, id: ClientId, mut player: Player) -> Result<(), Ending> {
        self.entrance.work_owed += LEAST_WORK;
        self.replace(zone, player.id);
        if self.seated.len() >= self.options.max_players {
            let detail = format!("the server is at its limit of {} players", self.options.max_players);
            return Err((Farewell::Full, detail));
        }
        let locked = zone.edit_profile(player.id, |profile| profile.lock = player.lock().or(profile.lock));
        locked.map_err(|cause| (Farewell::Full, cause.to_string()))?;
        let no_room = |cause| (Farewell::NoRoom, format!("the player cannot be put in the world: {cause}"));
        if zone.is_mirrored(player.id) {
            _ = zone.despawn(player.id);
        }
        let (at, spawned) = match zone.entity(player.id) {
            Some(entity) => (entity.at, false),
            None => (self.spawn(zone, &player).map_err(no_room)?, true),
        };
        let remembered = self.entrance.limiters.remove(&player.id);
        let limiter = remembered.unwrap_or_else(|| Limiter::new(self.options.rates));
        self.seated.insert(player.id, id);
        self.tell(HostNotice::Joined { client: id, player: player.id });
        let mut interest = Interest::new(at.tile().chunk(), self.options.view);
        // The first batch has their hashes, and the client asks for those that it lacks.
        while let Some((chunk, _)) = player.keeps_world.then(|| interest.next(&self.offsets)).flatten() {
            interest.hold(chunk, 0);
        }
        player.arrival = None;
        let mut seat = Seat::new(player, spawned, interest, limiter, self.now());
        seat.allowance = self.options.bytes_per_tick;
        self.clients.entry(id).and_modify(|client| client.seat = Some(Box::new(seat)));
        Ok(())
    }
}
