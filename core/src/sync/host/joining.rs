//! Letting a client in: who it is, where its player appears, and how much it may still ask for.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::overlay::Record;
use crate::space::HEIGHT_UNITS;
use crate::sync::{Farewell, Limiter, PROTOCOL_VERSION};
use crate::{Error, Mover, PieceId, Place, Voxel, VoxelBox, Zone};

use super::client::{Ending, Seat};
use super::interest::Interest;
use super::{ClientId, Hello, Host, HostNotice, Player, spawn};

const BANNED: &str = "the player is banned from this server";
/// Players are seated while their searches for a way out have looked at fewer places than this a tick.
const WORK_PER_TICK: usize = 1 << 14;
/// What any join counts as, which bounds the joins in a tick, and so the limiters that are remembered.
const LEAST_WORK: usize = 128;
/// A piece that a stranger has built within this many metres of an absent player may have shut that place in.
const BUILT_ROUND: i32 = 32;
/// The work of looking for one.
const LOOKING_ROUND: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Entrance {
    /// The tokens that wait for the game, and the players that wait for a seat.
    pub hellos: VecDeque<Hello>,
    /// The one that the game is to answer.
    pub asked: Option<(ClientId, String)>,
    pub admitted: BTreeMap<ClientId, Player>,
    /// The work of joins that ticks have yet to make up for.
    work_owed: usize,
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
        self.expect(zone, client, admission);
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

    /// Notes in their profiles where the players are, as leaving does and as a tick does every 2 s.
    pub fn note_places(&self, zone: &mut Zone) {
        for &player in self.seated.keys() {
            let noted = zone.profile(player).and_then(|profile| Some(profile.left?.0));
            if noted != zone.entity(player).map(|entity| entity.at) {
                note_place(zone, player);
            }
        }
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
    pub(super) fn expect(&mut self, zone: &mut Zone, id: ClientId, admission: Result<Player, String>) {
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

    /// Spawns again the players that a restored save lacks, and keeps the guests' credentials good.
    pub(super) fn put_players_back(&mut self, zone: &mut Zone) {
        let seats = self.seats();
        for (_, seat) in seats.clone().filter(|(_, seat)| seat.admitted.lock().is_some()) {
            _ = zone.edit_profile(seat.player, |profile| profile.lock = seat.admitted.lock());
        }
        let missing = seats.filter(|(_, seat)| zone.entity(seat.player).is_none());
        for (id, player) in missing.map(|(id, seat)| (id, seat.admitted.clone())).collect::<Vec<_>>() {
            if let Err(cause) = self.spawn(zone, &player) {
                self.close(
                    zone,
                    id,
                    Farewell::NoRoom,
                    &format!("the player cannot be put in the restored world: {cause}"),
                );
            } else if let Some(seat) = self.clients.get_mut(&id).and_then(|client| client.seat.as_mut()) {
                seat.spawned = true;
            }
        }
    }

    /// Puts a player where they left, or else near that, or else near the spawn.
    fn spawn(&mut self, zone: &mut Zone, player: &Player) -> Result<Place, Error> {
        if let Some(entity) = player.arrival.filter(|it| it.id == player.id)
            && zone.take_over(entity, &player.spawn).is_ok()
        {
            note_place(zone, player.id);
            return Ok(entity.at);
        }
        let left = zone.profile(player.id).and_then(|profile| profile.left).filter(|_| player.returns);
        self.entrance.work_owed += left.map_or(0, |_| LOOKING_ROUND);
        let mut search = |zone: &Zone, from: Place| {
            let (found, work) = spawn::find(zone.world(), player, from);
            self.entrance.work_owed += work;
            found
        };
        let back =
            left.map(|(at, since)| as_it_was(zone, player, at, since).map_or_else(|| search(zone, at), Ok));
        let found = back.and_then(Result::ok).map_or_else(|| search(zone, player.spawn.at), Ok)?;
        let (placed, work) = spawn::with_room(zone, player, found);
        self.entrance.work_owed += work;
        placed
    }
}

/// At the limit of profiles it is not noted, and the player comes back at the spawn.
pub(super) fn note_place(zone: &mut Zone, player: u64) {
    if let Some(entity) = zone.entity(player) {
        let next = PieceId::from_key(zone.world().next_id);
        _ = zone.edit_profile(player, |profile| profile.left = Some((entity.at, next)));
    }
}

/// The surface that a player left from, unless a stranger has built near it `since` a piece's id. Then nobody is to
/// wake inside a new base, or in a cell that was built round them.
fn as_it_was(zone: &Zone, player: &Player, at: Place, since: PieceId) -> Option<Place> {
    let (world, middle) = (zone.world(), Voxel::new(at.x, at.y, at.height.div_euclid(HEIGHT_UNITS)));
    let [low, high] = [-BUILT_ROUND, BUILT_ROUND].map(|by| middle.offset(by, by, by));
    let is_a_stranger = |owner| owner != player.id && !player.spawn.groups.contains(&owner);
    let mut near = world.slots_in(VoxelBox::new(low, high)).into_iter().map(|slot| world.records.get(slot));
    let is_new = |it: &Record| it.id.key() >= since.key() && world.owns(it.origin.tile());
    let is_built_round = near.any(|it| is_new(it) && it.owner().is_some_and(is_a_stranger));
    let walker = world.walker(player.spawn.body, Mover::ANYONE).ok().filter(|_| !is_built_round)?;
    walker.stand(at).or_else(|_| walker.ground(at)).ok()
}
