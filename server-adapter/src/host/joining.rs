//! Letting a client in: who it is, where its player appears, and how much it may still ask for.

use std::collections::BTreeMap;

use wallwalk_core::sync::{Farewell, Limiter, PROTOCOL_VERSION};
use wallwalk_core::{Error, Place};

use super::client::{Ending, Seat};
use super::interest::Interest;
use super::{ClientId, Host, Player, spawn};

/// Players are seated while their searches for a way out have looked at fewer places than this a tick.
const WORK_PER_TICK: usize = 1 << 14;
/// What any join counts as, which bounds the joins in a tick, and so the limiters that are remembered.
const LEAST_WORK: usize = 128;
/// A limiter that has rested this many milliseconds is as good as new.
const REFILLED_AFTER: u64 = 1000;

#[derive(Debug, Default)]
pub(super) struct Entrance {
    /// The work of joins that ticks have yet to make up for.
    work_owed: usize,
    /// The limiter of each player who has just left, and when that was.
    limiters: BTreeMap<u64, (Limiter, u64)>,
}

impl Entrance {
    /// Keeps a leaving player's limiter, so that joining again brings no new allowance.
    pub fn remember(&mut self, player: u64, limiter: Limiter, now: u64) {
        self.limiters.insert(player, (limiter, now));
    }
}

impl Host {
    /// Answers a hello. The client is seated at once, unless this tick's joins have had their share.
    pub(super) fn greet(
        &mut self,
        id: ClientId,
        version: u32,
        catalogue: u64,
        token: &str,
    ) -> Result<(), Ending> {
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
        if self.entrance.work_owed < WORK_PER_TICK {
            return self.seat(id, player);
        }
        self.clients.entry(id).and_modify(|client| client.admitted = Some(player));
        Ok(())
    }

    /// Forgets the limiters that have refilled, and seats those who wait, earliest connected first.
    pub(super) fn watch_entrance(&mut self) {
        let now = self.now();
        self.entrance.limiters.retain(|_, &mut (_, left_at)| now - left_at < REFILLED_AFTER);
        self.entrance.work_owed = self.entrance.work_owed.saturating_sub(WORK_PER_TICK);
        while self.entrance.work_owed < WORK_PER_TICK
            && let Some((id, player)) =
                self.clients.iter_mut().find_map(|(&id, client)| Some((id, client.admitted.take()?)))
        {
            if let Err((why, detail)) = self.seat(id, player) {
                self.close(id, why, &detail);
            }
        }
    }

    fn seat(&mut self, id: ClientId, player: Player) -> Result<(), Ending> {
        self.entrance.work_owed += LEAST_WORK;
        let earlier = self.players().find(|&(_, other)| other == player.id);
        if let Some((earlier, _)) = earlier {
            self.close(earlier, Farewell::Replaced, "the same player has joined on another connection");
        }
        if self.players().count() >= self.options.max_players {
            let detail = format!("the server is at its limit of {} players", self.options.max_players);
            return Err((Farewell::Full, detail));
        }
        let no_room = |cause| (Farewell::NoRoom, format!("the player cannot be put in the world: {cause}"));
        let (at, spawned) = match self.zone.entity(player.id) {
            Some(entity) => (entity.at, false),
            None => (self.spawn(&player).map_err(no_room)?, true),
        };
        let remembered = self.entrance.limiters.remove(&player.id);
        let limiter = remembered.map_or_else(|| Limiter::new(self.options.rates), |(limiter, _)| limiter);
        let interest = Interest::new(at.tile().chunk(), self.options.view);
        let seat = Seat::new(player, spawned, interest, limiter, self.now());
        self.clients.entry(id).and_modify(|client| client.seat = Some(Box::new(seat)));
        Ok(())
    }

    /// Spawns again the players that a restored save lacks.
    pub(super) fn put_players_back(&mut self) {
        let seats = self.clients.iter().filter_map(|(&id, client)| Some((id, client.seat.as_ref()?)));
        let missing = seats.filter(|(_, seat)| self.zone.entity(seat.player).is_none());
        for (id, player) in missing.map(|(id, seat)| (id, seat.admitted.clone())).collect::<Vec<_>>() {
            if let Err(cause) = self.spawn(&player) {
                self.close(
                    id,
                    Farewell::NoRoom,
                    &format!("the player cannot be put in the restored world: {cause}"),
                );
            } else if let Some(seat) = self.clients.get_mut(&id).and_then(|client| client.seat.as_mut()) {
                seat.spawned = true;
            }
        }
    }

    fn spawn(&mut self, player: &Player) -> Result<Place, Error> {
        let (found, work) = spawn::find(self.zone.world(), player);
        self.entrance.work_owed += work;
        let (placed, work) = spawn::with_room(&mut self.zone, player, found?);
        self.entrance.work_owed += work;
        placed
    }
}
