//! What differs between two states of one zone. It needs no events, so a game stays free to take those.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::wire;
use crate::store::{COLUMNS, Sharded};
use crate::terrain::Column;
use crate::zone::{Claim, ClaimId, Profile};
use crate::{ChunkPos, Piece, PieceId, Snapshot, World, Zone};

/// A piece before and after. At least one of the two is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceChange {
    /// `None` if it is new.
    pub before: Option<Piece>,
    /// `None` if it is gone.
    pub after: Option<Piece>,
}

/// A zone's terrain, pieces, claims and profiles at one moment. It is cheap to take, and any thread can read it.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    world: Snapshot,
    claims: Arc<BTreeMap<ClaimId, Claim>>,
    next_claim: ClaimId,
    profiles: Sharded<Arc<Profile>>,
}

impl Checkpoint {
    /// The zone as it is now.
    pub fn of(zone: &Zone) -> Self {
        let (claims, profiles) = (zone.shared_claims(), zone.shared_profiles());
        Self { world: zone.world().snapshot(), claims, next_claim: zone.next_claim(), profiles }
    }

    /// Its terrain and pieces.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The ids that the next piece and claim would get. A store keeps them for [`Zone::skip_ids`].
    pub fn next_ids(&self) -> (PieceId, ClaimId) {
        (PieceId::from_key(self.world.next_id), self.next_claim)
    }
}

/// Everything in which two checkpoints of one zone differ. Pieces that the two still share are not read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Changes<'a> {
    before: &'a World,
    after: &'a World,
    /// First the pieces that are gone, then the others, earliest placed first. One that was turned, or whose id
    /// now names a piece elsewhere, is there twice: as gone, and as new.
    pub pieces: Vec<PieceChange>,
    /// The chunks whose terrain was loaded, edited or unloaded, sorted.
    pub terrain: Vec<ChunkPos>,
    /// The chunks whose [kept edits](wire::keep_edits) have changed, sorted. They need not be loaded any more.
    pub edited: Vec<ChunkPos>,
    /// The claims that were lifted, by id.
    pub unclaimed: Vec<(ClaimId, Claim)>,
    /// The claims that were made, by id.
    pub claimed: Vec<(ClaimId, Claim)>,
    /// The players whose profiles have changed, each with the new one if it has any.
    pub profiles: Vec<(u64, Option<&'a Profile>)>,
}

impl<'a> Changes<'a> {
    /// Compares a checkpoint with a later one.
    pub fn between(before: &'a Checkpoint, after: &'a Checkpoint) -> Self {
        let only_in = |one: &Checkpoint, other: &Checkpoint| {
            let claims =
                one.claims.iter().take(if Arc::ptr_eq(&one.claims, &other.claims) { 0 } else { usize::MAX });
            claims
                .filter(|&(id, claim)| other.claims.get(id) != Some(claim))
                .map(|(&id, &claim)| (id, claim))
                .collect()
        };
        let (old, new) = (&before.profiles, &after.profiles);
        let gone = old.unshared(new).filter(|&(id, _)| new.get(id).is_none()).map(|(id, _)| (id, None));
        let changed = new.unshared(old).filter(|&(id, profile)| old.get(id) != Some(profile));
        Self {
            profiles: gone.chain(changed.map(|(id, profile)| (id, Some(&**profile)))).collect(),
            before: before.world(),
            after: after.world(),
            pieces: changed_pieces(before.world(), after.world()),
            terrain: changed_terrain(before.world(), after.world()),
            edited: changed_edits(before.world(), after.world()),
            unclaimed: only_in(before, after),
            claimed: only_in(after, before),
        }
    }

    /// Whether the two are alike.
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
            && self.terrain.is_empty()
            && self.edited.is_empty()
            && self.unclaimed.is_empty()
            && self.claimed.is_empty()
            && self.profiles.is_empty()
    }

    /// The columns of a chunk that have changed, for [`wire::load_terrain`]; `None` if some terrain was unloaded,
    /// which a patch cannot say.
    pub fn patch(&self, chunk: ChunkPos) -> Option<Vec<u8>> {
        let (old, new) = (columns(self.before, chunk), columns(self.after, chunk));
        let changed = |column| old(column) != new(column);
        (0..COLUMNS).all(|column| !changed(column) || wire::is_covered(old(column), new(column))).then(|| {
            wire::encode_some(|column| if changed(column) { new(column) } else { Column::default() })
        })
    }
}

fn columns<'a>(world: &'a World, chunk: ChunkPos) -> impl Fn(usize) -> Column<'a> {
    let chunk = world.grid.chunk(chunk);
    move |column| chunk.map_or(Column::default(), |chunk| chunk.column(column))
}

fn changed_edits(before: &World, after: &World) -> Vec<ChunkPos> {
    let (old, new) = (&before.edits.chunks, &after.edits.chunks);
    if Arc::ptr_eq(old, new) {
        return Vec::new();
    }
    let changed = new.iter().filter(|&(pos, kept)| !old.get(pos).is_some_and(|old| old.is_as(kept)));
    let mut chunks: Vec<_> =
        changed.chain(old.iter().filter(|(pos, _)| !new.contains_key(pos))).map(|(&pos, _)| pos).collect();
    chunks.sort_unstable();
    chunks
}

fn changed_pieces(before: &World, after: &World) -> Vec<PieceChange> {
    let piece_of = |world: &World, slot| world.records.get(slot).piece(world.catalogue());
    let mut changes = Vec::new();
    for slot in before.in_order(before.records.unlike(&after.records).collect()) {
        let old = piece_of(before, slot);
        if !after.piece(old.id).is_some_and(|new| old.lies_as(&new)) {
            changes.push(PieceChange { before: Some(old), after: None });
        }
    }
    for slot in after.in_order(after.records.unlike(&before.records).collect()) {
        let new = piece_of(after, slot);
        let old = before.piece(new.id).filter(|old| old.lies_as(&new));
        if old != Some(new) {
            changes.push(PieceChange { before: old, after: Some(new) });
        }
    }
    changes
}

fn changed_terrain(before: &World, after: &World) -> Vec<ChunkPos> {
    if before.stamp() == after.stamp() {
        return Vec::new();
    }
    let changed = after.grid.iter().filter(|&(pos, chunk)| before.terrain_stamp(pos) != chunk.terrain_stamp);
    let dropped = before.grid.iter().filter(|&(pos, _)| after.grid.chunk(pos).is_none());
    let mut chunks: Vec<_> =
        changed.chain(dropped.filter(|(_, chunk)| chunk.has_terrain())).map(|(pos, _)| pos).collect();
    chunks.sort_unstable();
    chunks
}
