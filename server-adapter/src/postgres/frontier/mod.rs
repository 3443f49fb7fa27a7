//! A zone's part in its world, on the thread that ticks: copies of what the neighbours have, and players who come and go.

mod customs;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use wallwalk_core::sync::host::{Game, Host};
use wallwalk_core::sync::wire;
use wallwalk_core::zone::{Entity, Profile};
use wallwalk_core::{PieceId, Zone};

pub(crate) use customs::Whereabouts;

use super::atlas::Atlas;
use super::desk::{Ended, News, Shared};
use super::homes::{Move, Visa};
use super::keeper::Layout;
use super::strip::Changed;
use crate::store::lock;

/// Nobody is handed over to a zone that has not beaten for this long. They walk on in the strip meanwhile.
const ALIVE_WITHIN: Duration = Duration::from_millis(1500);
/// The entities of a zone that has not for this long are gone.
const SEEN_FOR: Duration = Duration::from_secs(5);
/// A player who was handed over is still shown for this long, or until the other zone tells of them.
const LINGER: Duration = Duration::from_secs(1);
/// The most entities that a zone shows its neighbours.
const MAX_SHOWN: usize = 16_384;

pub(crate) struct Frontier {
    shared: Arc<Shared>,
    zone: i32,
    layout: Layout,
    atlas: Arc<Atlas>,
    /// The players whose home it is; `None` in a zone that stands alone.
    residents: Option<HashSet<u64>>,
    /// Each with its end, unless the player has a seat.
    visas: HashMap<u64, (Visa, Option<Instant>)>,
    customs: customs::Customs,
    /// When each neighbour last beat, and its entities then.
    seen: BTreeMap<i32, (Instant, Vec<Entity>)>,
    lingering: BTreeMap<u64, (Instant, Entity)>,
}

impl Frontier {
    pub(super) fn new(
        shared: Arc<Shared>,
        (zone, layout): (i32, Layout),
        residents: Option<HashSet<u64>>,
        visas: Vec<(u64, Visa)>,
    ) -> Self {
        let visas = visas.into_iter().map(|(player, visa)| (player, (visa, customs::expiry()))).collect();
        let (atlas, customs, seen, lingering) = Default::default();
        Self { shared, zone, layout, atlas, residents, visas, customs, seen, lingering }
    }

    pub(super) fn atlas(&self) -> &Arc<Atlas> {
        &self.atlas
    }

    pub(super) fn ended(&self) -> Option<Ended> {
        lock(&self.shared.desk).ended
    }

    /// Whether the zone is surely still this process's.
    pub fn is_leased(&self) -> bool {
        lock(&self.shared.desk).is_leased()
    }

    /// Takes in what the database has told, before a tick.
    pub fn before_tick(&mut self, core: &mut Host, zone: &mut Zone, game: &mut dyn Game) {
        let (now, mut has_new_entities) = (Instant::now(), false);
        let all = std::mem::take(&mut lock(&self.shared.desk).news);
        for news in all {
            match news {
                News::Atlas(atlas) => {
                    // A neighbour can name a process that has started since this one last could.
                    let zones = [self.zone].into_iter().chain(self.layout.neighbours.iter().map(|it| it.0));
                    core.set_addresses(
                        zones.flat_map(|it| atlas.addresses(it)).take(wire::MAX_ADDRESSES).collect(),
                    );
                    self.atlas = atlas;
                }
                News::Strip(changed) => mirror(zone, &changed),
                News::Entities(neighbour, bytes) => {
                    let entities = wire::decode_entities(zone.world_mut(), &bytes).unwrap_or_default();
                    has_new_entities = true;
                    self.seen.insert(neighbour, (now, entities));
                }
                News::Found(found) => self.take_answers(zone, found),
            }
        }
        let before = self.seen.len() + self.lingering.len();
        self.seen.retain(|_, (then, _)| now - *then < SEEN_FOR);
        self.lingering.retain(|&id, (then, _)| now - *then < LINGER && zone.is_mirrored(id));
        if has_new_entities || self.seen.len() + self.lingering.len() != before {
            self.mirror_entities(zone);
        }
        self.attend(core, zone, game);
    }

    /// Of two zones that tell of one entity, the one that it stands in knows better.
    fn mirror_entities(&mut self, zone: &mut Zone) {
        let Some(reach) = self.layout.own.map(|own| own.grown(self.layout.strip)) else { return };
        let mut all: BTreeMap<_, _> = self.lingering.iter().map(|(&id, &(_, entity))| (id, entity)).collect();
        for (&neighbour, (_, entities)) in &self.seen {
            let theirs = self.atlas.territory(neighbour);
            for &entity in entities.iter().filter(|entity| reach.contains(entity.at.tile())) {
                if theirs.is_some_and(|it| it.contains(entity.at.tile())) || !all.contains_key(&entity.id) {
                    all.insert(entity.id, entity);
                }
            }
        }
        zone.mirror_entities(all.into_values());
    }

    /// Hands over the players who stand in another zone. Call it between the zone's tick and the host's `end_tick`.
    pub fn hand_over(&mut self, core: &mut Host, zone: &mut Zone, game: &mut dyn Game) {
        let abroad = |player| {
            let tile = zone.entity(player).map(|it| it.at.tile()).filter(|&tile| !zone.world().owns(tile))?;
            let &(to, _) = self.layout.neighbours.iter().find(|(_, territory)| territory.contains(tile))?;
            let is_alive = self.seen.get(&to).is_some_and(|(then, _)| then.elapsed() < ALIVE_WITHIN);
            Some((player, to)).filter(|_| is_alive && !self.atlas.addresses(to).is_empty())
        };
        let leaving: Vec<_> = core.players().filter_map(|(_, player)| abroad(player)).collect();
        for (player, to) in leaving {
            let (mover, addresses) =
                (zone.mover(player).cloned().unwrap_or_default(), self.atlas.addresses(to));
            let Some(entity) = core.hand_over(zone, player, addresses) else { continue };
            core.take_departed().into_iter().for_each(|departed| game.left(zone, departed));
            let (visa, arrival) =
                (self.visas.remove(&player), Some(wire::encode_entities(zone.world(), [entity])));
            let (spawn, groups, opens_doors) = (entity.at, mover.groups, mover.opens_doors);
            let visa = visa.map(|(visa, _)| Visa { spawn, groups, opens_doors, arrival, ..visa });
            self.lingering.insert(player, (Instant::now(), entity));
            self.let_go(core, zone, (player, to), visa);
            metrics::counter!("wallwalk_hand_overs_total").increment(1);
            tracing::info!(player, to = self.atlas.name(to), "handed over");
        }
    }

    /// Makes another zone a player's home, with the next save.
    fn let_go(&mut self, core: &mut Host, zone: &mut Zone, (player, to): (u64, i32), visa: Option<Visa>) {
        let mut profile = zone.profile(player).cloned();
        // Each zone counts its own ids, so there every piece may be newer than the player's place.
        profile.iter_mut().flat_map(|it| &mut it.left).for_each(|left| left.1 = PieceId::from_key(0));
        _ = zone.set_profile(player, Profile::default());
        self.residents.as_mut().map(|residents| residents.remove(&player));
        self.visas.remove(&player);
        self.customs.turned_back.extend(core.unseat_waiting(player).into_iter().map(|client| (client, to)));
        self.stage(Move::Left { player, to, profile, visa });
    }

    fn stage(&self, one: Move) {
        lock(&self.shared.desk).staged.push(one);
    }

    /// Fetches the neighbours' pieces and edits anew, since a save that the game has restored holds old ones.
    pub fn mirror_anew(&mut self, zone: &mut Zone) {
        let world = zone.world_mut();
        let all: Vec<_> = world.pieces().map(|piece| piece.id).collect();
        _ = world.mirror_pieces(&all, &[]);
        lock(&self.shared.desk).rereads = true;
    }

    /// Whether something waits for a save.
    pub fn has_staged(&self) -> bool {
        !lock(&self.shared.desk).staged.is_empty()
    }

    /// Tells the neighbours who is near them, and asks what clients wait for. Call it when nothing waits for a save.
    pub fn after_tick(&mut self, zone: &Zone) {
        let strips: Vec<_> =
            self.layout.neighbours.iter().map(|(_, theirs)| theirs.grown(self.layout.strip)).collect();
        let is_shown = |entity: &Entity| {
            strips.iter().any(|strip| strip.contains(entity.at.tile()))
                && (!zone.is_mirrored(entity.id)
                    || self.lingering.get(&entity.id).is_some_and(|it| it.1 == *entity))
        };
        let shown = || wire::encode_entities(zone.world(), zone.entities().filter(is_shown).take(MAX_SHOWN));
        let (entities, mut desk) = ((!strips.is_empty()).then(shown), lock(&self.shared.desk));
        (desk.entities, desk.ticked_at) = (entities, Some(Instant::now()));
        if !self.customs.lookups.is_empty() {
            desk.lookups.append(&mut self.customs.lookups);
            self.shared.wake.notify_all();
        }
    }
}

fn mirror(zone: &mut Zone, Changed { gone, pieces, edits }: &Changed) {
    let world = zone.world_mut();
    let mut outcome = world.mirror_pieces(gone, pieces);
    for (chunk, bytes) in edits {
        if !world.owns(chunk.corner()) {
            outcome = outcome.and(wire::replace_edits(world, *chunk, bytes));
        }
    }
    _ = outcome.inspect_err(|cause| tracing::error!("some of what a neighbour has is left out: {cause}"));
}
