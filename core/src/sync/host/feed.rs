//! Writes one client's batch for a tick: the news that is in its view, and the chunks that it lacks.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::build::Blueprint;
use crate::space::{CHUNK_SIZE, MAX_HEIGHT};
use crate::sync::wire::{self, Coder, Delta};
use crate::sync::{Permit, Rates};
use crate::zone::{Claim, ClaimId, Entity};
use crate::{ChunkPos, Mover, Territory, Voxel, VoxelBox, Zone};

use super::interest::Interest;
use super::mail::Mail;
use super::news::News;

/// A chunk counts as at least this many bytes against the budget of all clients: even a plain one takes time.
const LEAST_CHUNK_COST: usize = 1024;

/// What one client has been told.
#[derive(Clone, Debug)]
pub(super) struct Feed {
    player: u64,
    pub interest: Interest,
    /// The next batch must stand on its own.
    pub restarts: bool,
    /// Answers to requests, for the next batch.
    pub verdicts: Vec<Delta<'static>>,
    pub batch: Batch,
    pub mail: Mail,
    /// The token that a guest is to join with from now on.
    credential: Option<String>,
    /// Where the player has been handed over to.
    pub onward: Option<Vec<String>>,
    addresses: Option<Vec<String>>,
    territory: Option<Territory>,
    rules: Option<Delta<'static>>,
    /// How many pieces the player has, and each of its groups.
    owned: Vec<(u64, u32)>,
    offers: Arc<Vec<Blueprint>>,
    rights: Option<Mover>,
    bodies: usize,
    /// Sorted by id.
    claims: Vec<(ClaimId, Claim)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    coder: Coder,
    pub bytes: Vec<u8>,
}

impl Batch {
    fn add(&mut self, delta: &Delta<'_>) {
        self.coder.write(&mut self.bytes, delta);
    }

    fn add_entity(&mut self, entity: Entity) {
        self.add(&Delta::entity(entity));
    }
}

impl Feed {
    pub(super) fn new(player: u64, credential: Option<String>, interest: Interest) -> Self {
        let (verdicts, batch, mail, owned, offers, claims) = Default::default();
        Self {
            player,
            interest,
            restarts: true,
            verdicts,
            batch,
            mail,
            credential,
            owned,
            offers,
            onward: None,
            addresses: None,
            territory: None,
            rules: None,
            rights: None,
            bodies: 0,
            claims,
        }
    }

    /// Writes everything but new chunks. `audit` is this tick's turn, and the ticks in a round of hashes.
    pub(super) fn write_news(&mut self, news: &mut News<'_>, rates: Rates, audit: (u64, u64)) {
        let zone = news.zone;
        if self.restarts {
            self.batch.coder = Coder::default();
            self.batch.add(&Delta::Start {
                player: self.player,
                rates,
                held: self.interest.held().collect(),
            });
            (self.rules, self.rights, self.bodies, self.claims) = (None, None, 0, Vec::new());
            (self.owned, self.offers, self.addresses, self.territory) = Default::default();
            self.credential.iter().for_each(|token| self.batch.add(&Delta::Credential(token)));
        }
        self.write_settings(zone);
        for (delta, chunks) in news.pieces() {
            if chunks.iter().any(|&chunk| self.interest.holds(chunk)) {
                self.batch.add(delta);
            }
        }
        self.write_entities(news);
        let has_moved = self.follow_player(zone);
        if self.restarts
            || has_moved
            || !(news.changes.claimed.is_empty() && news.changes.unclaimed.is_empty())
        {
            self.write_claims(zone);
        }
        self.verdicts.drain(..).for_each(|verdict| self.batch.add(&verdict));
        self.mail.unwritten(self.restarts).for_each(|message| self.batch.add(&message));
        for &chunk in &news.changes.terrain {
            if self.interest.holds(chunk) {
                match news.patch(chunk) {
                    Some([]) => {}
                    Some(terrain) => self.batch.add(&Delta::Patch { chunk, terrain }),
                    None => self.interest.resync(chunk, u64::MAX),
                }
            }
        }
        // After a gap every chunk is in doubt, and the client asks for those whose hash is not its own.
        let (turn, shares) = if self.restarts { (0, 1) } else { audit };
        for chunk in self.interest.share(turn, shares).filter(|chunk| !self.interest.stale.contains(chunk)) {
            self.batch.add(&Delta::Hash { chunk, hash: news.hash(chunk) });
        }
    }

    /// Writes where the player's zone is, and says whether that is another one, which ends the stream.
    pub(super) fn write_route(&mut self, permit: Option<Permit>, addresses: &[String]) -> bool {
        if let Some(permit) = permit.filter(|_| self.addresses.as_deref() != Some(addresses)) {
            self.batch
                .add(&Delta::Route { addresses: self.addresses.insert(addresses.into()).clone(), permit });
        }
        self.onward.clone().map(|addresses| self.batch.add(&Delta::Onward { addresses })).is_some()
    }

    /// Adds chunks, nearest first, until the batch has `room` bytes or the budget of all clients is spent.
    pub(super) fn write_chunks(
        &mut self,
        news: &mut News<'_>,
        offsets: &[(i32, i32)],
        part: u64,
        room: usize,
        budget: &mut usize,
    ) {
        let zone = news.zone;
        while self.batch.bytes.len() < room && *budget > 0 {
            let Some((chunk, again)) = self.interest.next(offsets) else { return };
            let (contents, start) = (news.contents(chunk), self.batch.bytes.len());
            self.batch.add(&Delta::Chunk { chunk, again, terrain: &contents.terrain });
            for piece in &contents.pieces {
                if again || !wire::chunks_of(zone.world(), piece).any(|own| self.interest.holds(own)) {
                    self.batch.add(&Delta::Piece(*piece));
                }
            }
            if !again {
                others_in(zone, chunk, self.player).for_each(|entity| self.batch.add_entity(entity));
            }
            self.interest.hold(chunk, part);
            *budget = budget.saturating_sub((self.batch.bytes.len() - start).max(LEAST_CHUNK_COST));
        }
    }

    fn write_settings(&mut self, zone: &Zone) {
        let crate::Settings { damage_weakens, load, .. } = zone.world().settings();
        let rules = Delta::Rules { rules: zone.rules(), damage_weakens, load };
        if self.rules.as_ref() != Some(&rules) {
            self.batch.add(self.rules.insert(rules));
        }
        if core::mem::replace(&mut self.territory, zone.world().territory()) != self.territory {
            self.batch.add(&Delta::Territory(self.territory));
        }
        let bodies = zone.world().bodies();
        for &body in bodies.iter().skip(core::mem::replace(&mut self.bodies, bodies.len())) {
            self.batch.add(&Delta::Body(body));
        }
        if let Some(mover) = zone.mover(self.player).filter(|&mover| self.rights.as_ref() != Some(mover)) {
            self.batch.add(&Delta::Rights { groups: mover.groups.clone(), opens_doors: mover.opens_doors });
            self.rights = Some(mover.clone());
        }
        let owners = self.rights.iter().flat_map(|mover| mover.id.iter().chain(&mover.groups));
        let owned = owners.map(|&owner| (owner, zone.pieces_owned(owner))).filter(|it| it.1 > 0);
        if !owned.clone().eq(self.owned.iter().copied()) {
            self.owned = owned.collect();
            self.batch.add(&Delta::Owned(self.owned.clone()));
        }
        let known = core::mem::replace(&mut self.offers, zone.shared_offers());
        if !Arc::ptr_eq(&known, &self.offers) {
            for (_, offer) in
                self.offers.iter().enumerate().filter(|&(at, offer)| known.get(at) != Some(offer))
            {
                self.batch.add(&Delta::Offer(&wire::encode_offer(offer)));
            }
        }
    }

    fn write_entities(&mut self, news: &News<'_>) {
        if self.restarts {
            let others = self.interest.held().flat_map(|chunk| others_in(news.zone, chunk, self.player));
            others.chain(news.zone.entity(self.player)).for_each(|entity| self.batch.add_entity(entity));
            return;
        }
        for (_, deltas) in news.moves.iter().filter(|&&(chunk, _)| self.interest.holds(chunk)) {
            self.batch.bytes.extend_from_slice(deltas);
        }
        // Players hear of themselves even before their own chunk has been sent.
        if let Some(own) =
            news.zone.entity(self.player).filter(|own| !self.interest.holds(own.at.tile().chunk()))
        {
            self.batch.add_entity(own);
        }
        let in_view =
            |entity: &Entity| entity.id == self.player || self.interest.holds(entity.at.tile().chunk());
        for &(before, after) in &news.entities {
            match (before.filter(in_view), after.filter(in_view)) {
                (Some(old), Some(new)) if (old.body, old.stranded) == (new.body, new.stranded) => {
                    self.batch.add(&Delta::moved(new));
                }
                (_, Some(new)) => self.batch.add_entity(new),
                (Some(old), None) => self.batch.add(&Delta::Gone { id: old.id }),
                (None, None) => {}
            }
        }
    }

    /// Says whether the player is in another chunk now.
    fn follow_player(&mut self, zone: &Zone) -> bool {
        let centre = zone.entity(self.player).map(|entity| entity.at.tile().chunk());
        let Some(centre) = centre.filter(|&centre| centre != self.interest.centre()) else { return false };
        for chunk in self.interest.move_to(centre) {
            self.batch.add(&Delta::Leave { chunk });
            others_in(zone, chunk, self.player)
                .for_each(|entity| self.batch.add(&Delta::Gone { id: entity.id }));
        }
        true
    }

    fn write_claims(&mut self, zone: &Zone) {
        let now = zone.claims_in(columns_round(self.interest.centre(), self.interest.reach()));
        let lacks = |claims: &[(ClaimId, Claim)], claim: &(ClaimId, Claim)| {
            !claims.binary_search_by_key(&claim.0, |other| other.0).is_ok_and(|index| claims[index] == *claim)
        };
        for &(id, _) in self.claims.iter().filter(|claim| lacks(&now, claim)) {
            self.batch.add(&Delta::Unclaim { id });
        }
        for &(id, Claim { area, owner, kept }) in now.iter().filter(|claim| lacks(&self.claims, claim)) {
            self.batch.add(&Delta::Claim { id, area, owner, kept });
        }
        self.claims = now;
    }
}

/// The chunks up to `reach` from one, at every height.
fn columns_round(chunk: ChunkPos, reach: i32) -> VoxelBox {
    let corner = Voxel::new(chunk.corner().x, chunk.corner().y, 0);
    let (before, after) = (-reach * CHUNK_SIZE, (reach + 1) * CHUNK_SIZE - 1);
    VoxelBox::new(corner.offset(before, before, -MAX_HEIGHT), corner.offset(after, after, MAX_HEIGHT + 1))
}

fn others_in(zone: &Zone, chunk: ChunkPos, player: u64) -> impl Iterator<Item = Entity> + use<> {
    let near = zone.entities_in(columns_round(chunk, 0)).into_iter();
    near.filter(move |entity| entity.id != player && entity.at.tile().chunk() == chunk)
}
