//! Letting a client in only where its player's home is, and sending it there from anywhere else.

use std::collections::{BTreeMap, HashSet};
use std::time::Instant;

use wallwalk_core::sync::host::{ClientId, Game, Hello, Host, HostNotice, Player};
use wallwalk_core::sync::{Farewell, Permit, wire};
use wallwalk_core::{Place, Zone};

use super::Frontier;
use crate::postgres::homes::{Found, Move, PERMIT_LASTS, Visa};

/// Where a player's home is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Whereabouts {
    Here,
    /// In the zone of this name.
    Elsewhere(String),
    /// The database has been asked.
    Unknown,
}

/// A client that has said hello.
struct Waiting {
    hello: Hello,
    /// The permit and the guest's credential that it shows, until each has turned out to lead nowhere.
    claims: Vec<Permit>,
    admitted: Option<Player>,
}

#[derive(Default)]
pub(super) struct Customs {
    waiting: Vec<Waiting>,
    /// The players to ask for after this tick, and those that have been asked for. One question is open for each at most.
    pub lookups: BTreeMap<u64, bool>,
    asked: HashSet<u64>,
    /// This tick's answers, for those who are not at home here, and the last tick's for an operator.
    answers: BTreeMap<u64, Found>,
    told: BTreeMap<u64, i32>,
    /// Clients to send to another zone. One that comes there before its player does is sent back, and tries again.
    pub turned_back: Vec<(ClientId, i32)>,
    /// The players who were let in by their permits, of whom the game has yet to hear.
    unannounced: HashSet<u64>,
    swept_at: Option<Instant>,
}

enum Answer<'a> {
    Here,
    Nowhere,
    Elsewhere(i32, &'a [Option<u64>; 2]),
}

pub(super) fn expiry() -> Option<Instant> {
    Some(Instant::now() + PERMIT_LASTS)
}

impl Frontier {
    fn is_home(&self, player: u64) -> bool {
        self.residents.as_ref().is_none_or(|residents| residents.contains(&player))
    }

    fn answer(&self, player: u64) -> Option<Answer<'_>> {
        match self.customs.answers.get(&player) {
            _ if self.is_home(player) => Some(Answer::Here),
            Some(Found::Elsewhere(zone, locks)) => Some(Answer::Elsewhere(*zone, locks)),
            Some(_) => Some(Answer::Nowhere),
            None => None,
        }
    }

    /// If it `settles`, a player who has no home gets this one.
    fn ask(&mut self, player: u64, settles: bool) {
        if self.customs.asked.insert(player) {
            self.customs.lookups.insert(player, settles);
        }
    }

    /// Where a player's home is, which for a new one is here. Ask in each tick until it is known.
    pub fn find(&mut self, player: u64) -> Whereabouts {
        match self.customs.told.get(&player) {
            _ if self.is_home(player) => Whereabouts::Here,
            Some(&zone) => Whereabouts::Elsewhere(self.atlas.name(zone).into()),
            None => {
                self.ask(player, true);
                Whereabouts::Unknown
            }
        }
    }

    pub(super) fn take_answers(&mut self, zone: &mut Zone, found: BTreeMap<u64, Found>) {
        for (player, found) in found {
            self.customs.asked.remove(&player);
            let Found::Here(profile, visa) = found else {
                if let Found::Elsewhere(home, _) = found {
                    self.customs.told.insert(player, home);
                }
                self.customs.answers.insert(player, found);
                continue;
            };
            // The game has yet to see who this is.
            for waiting in self.customs.waiting.iter_mut().filter(|_| profile.is_some()) {
                waiting.admitted.take_if(|admitted| admitted.id == player);
            }
            match zone.set_profile(player, profile.unwrap_or_default()) {
                Err(cause) => tracing::error!(player, "the player cannot be taken in: {cause}"),
                Ok(()) => {
                    self.residents.as_mut().map(|residents| residents.insert(player));
                    self.visas.extend(visa.map(|visa| (player, (visa, expiry()))));
                    self.stage(Move::Arrived(player));
                }
            }
        }
    }

    /// Takes the new hellos from a host, before it would ask the game about them.
    pub fn take_hellos(&mut self, core: &mut Host) {
        for hello in core.take_hellos() {
            let claims =
                Permit::of_guest(&hello.token).into_iter().chain(hello.resume.map(|it| it.permit)).collect();
            self.customs.waiting.push(Waiting { hello, claims, admitted: None });
        }
    }

    pub(super) fn attend(&mut self, core: &mut Host, zone: &mut Zone, game: &mut dyn Game) {
        for (client, to) in std::mem::take(&mut self.customs.turned_back) {
            core.redirect(client, self.atlas.addresses(to));
        }
        for mut waiting in std::mem::take(&mut self.customs.waiting) {
            if core.is_waiting(waiting.hello.client) && self.clear(&mut waiting, core, zone, game).is_none() {
                self.customs.waiting.push(waiting);
            }
        }
        self.customs.answers.clear();
        if self.customs.swept_at.is_none_or(|then| then.elapsed().as_secs() >= 1) {
            let now = *self.customs.swept_at.insert(Instant::now());
            let expired: Vec<_> =
                self.visas.extract_if(|_, (_, end)| end.is_some_and(|end| end < now)).collect();
            expired.into_iter().for_each(|(player, _)| self.stage(Move::Visa(player, None)));
            self.customs.told.clear();
        }
    }

    /// Lets a client in, refuses it or sends it on; `None` while that waits for the database.
    fn clear(
        &mut self,
        waiting: &mut Waiting,
        core: &mut Host,
        zone: &mut Zone,
        game: &mut dyn Game,
    ) -> Option<()> {
        let (client, keeps_world) =
            (waiting.hello.client, waiting.hello.resume.is_some_and(|it| it.keeps_world));
        while let Some(&claim) = waiting.claims.last() {
            match self.answer(claim.player) {
                None => return self.ask_for(claim.player, false),
                Some(Answer::Elsewhere(home, locks)) if locks.contains(&Some(claim.lock())) => {
                    core.redirect(client, self.atlas.addresses(home));
                    return Some(());
                }
                _ => waiting.claims.pop(),
            };
            if let Some(mut player) = self.holder_of(claim, zone) {
                player.keeps_world = keeps_world;
                self.customs.unannounced.insert(player.id);
                core.let_in(zone, client, Ok(player));
                return Some(());
            }
        }

        let mut player =
            match waiting.admitted.take().map_or_else(|| game.admit(zone, &waiting.hello.token), Ok) {
                Ok(player) => player,
                refused => {
                    core.let_in(zone, client, refused);
                    return Some(());
                }
            };
        let spawn_zone =
            self.layout.own.and(self.atlas.zone_at(player.spawn.at.tile())).filter(|&it| it != self.zone);
        let has_left = player.returns && zone.profile(player.id).is_some_and(|it| it.left.is_some());
        match (self.answer(player.id), spawn_zone) {
            (Some(Answer::Elsewhere(home, _)), _) | (Some(Answer::Nowhere), Some(home)) => {
                core.redirect(client, self.atlas.addresses(home));
            }
            (None | Some(Answer::Nowhere), _) => {
                return self.ask_for(waiting.admitted.insert(player).id, spawn_zone.is_none());
            }
            (Some(Answer::Here), Some(to))
                if !has_left && !zone.profile(player.id).is_some_and(|it| it.banned) =>
            {
                core.replace(zone, player.id);
                core.take_departed().into_iter().for_each(|departed| game.left(zone, departed));
                self.let_go(core, zone, (player.id, to), None);
                self.customs.turned_back.push((client, to));
            }
            (Some(Answer::Here), _) => {
                (player.permit, player.keeps_world) = (self.issue(&player, zone), keeps_world);
                self.customs.unannounced.remove(&player.id);
                core.let_in(zone, client, Ok(player));
            }
        }
        Some(())
    }

    fn ask_for(&mut self, player: u64, settles: bool) -> Option<()> {
        self.ask(player, settles);
        None
    }

    /// The player that a permit stands for, if it is good here.
    fn holder_of(&self, permit: Permit, zone: &mut Zone) -> Option<Player> {
        let (visa, _) = self.visas.get(&permit.player).filter(|(visa, _)| visa.lock == permit.lock())?;
        let (mut player, world) = (Player::new(permit.player, visa.spawn), zone.world_mut());
        (player.spawn.groups, player.spawn.opens_doors) = (visa.groups.clone(), visa.opens_doors);
        (player.spawn.body, player.permit) = (world.register_body(visa.body).ok()?, Some(permit));
        player.arrival =
            visa.arrival.as_ref().and_then(|bytes| wire::decode_entities(world, bytes).ok()?.pop());
        Some(player)
    }

    fn issue(&mut self, Player { id, spawn, .. }: &Player, zone: &Zone) -> Option<Permit> {
        let mut key = [0; 16];
        getrandom::fill(&mut key).ok()?;
        let (permit, body) = (
            Permit { player: *id, key: u128::from_le_bytes(key) },
            *zone.world().bodies().get(spawn.body.index())?,
        );
        let (at, groups, opens_doors): (Place, _, _) = (spawn.at, spawn.groups.clone(), spawn.opens_doors);
        let visa = Visa { lock: permit.lock(), spawn: at, body, groups, opens_doors, arrival: None };
        self.stage(Move::Visa(*id, Some(visa.clone())));
        self.visas.insert(*id, (visa, expiry()));
        Some(permit)
    }

    /// A permit lasts while its player has a seat, and ends at once when they leave or are sent away.
    pub fn note(&mut self, notice: &HostNotice, zone: &mut Zone, game: &mut dyn Game) {
        match *notice {
            HostNotice::Joined { player, .. } => {
                let Some((visa, end)) = self.visas.get_mut(&player) else { return };
                *end = None;
                if visa.arrival.take().is_some() {
                    let used = Move::Visa(player, Some(visa.clone()));
                    self.stage(used);
                }
                if self.customs.unannounced.remove(&player) {
                    game.arrived(zone, player);
                }
            }
            HostNotice::Closed { player: Some(player), why, .. }
                if why.is_passing() || why == Farewell::Replaced =>
            {
                self.visas.entry(player).and_modify(|(_, end)| *end = expiry());
            }
            HostNotice::Closed { player: Some(player), .. } if self.visas.remove(&player).is_some() => {
                self.stage(Move::Visa(player, None));
            }
            _ => {}
        }
    }
}
