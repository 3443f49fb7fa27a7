//! Noting where each player is, and putting them back there.

use alloc::format;
use alloc::vec::Vec;

use super::{Host, Player, spawn};
use crate::overlay::Record;
use crate::space::HEIGHT_UNITS;
use crate::sync::Farewell;
use crate::{Error, Mover, PieceId, Place, Voxel, VoxelBox, Zone};

/// A piece that a stranger has built within this many metres of an absent player may have shut that place in.
const BUILT_ROUND: i32 = 32;
/// The work of looking for one.
const LOOKING_ROUND: usize = 1024;

impl Host {
    /// Notes in their profiles where the players are, as leaving does and as a tick does every 2 s.
    pub fn note_places(&self, zone: &mut Zone) {
        for &player in self.seated.keys() {
            let noted = zone.profile(player).and_then(|profile| Some(profile.left?.0));
            if noted != zone.entity(player).map(|entity| entity.at) {
                note_place(zone, player);
            }
        }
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
    pub(super) fn spawn(&mut self, zone: &mut Zone, player: &Player) -> Result<Place, Error> {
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
