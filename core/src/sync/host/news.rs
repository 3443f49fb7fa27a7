//! What one tick changed, worked out once for all clients.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use core::ops::Range;
use hashbrown::HashMap;

use super::deeds::Witness;
use crate::sync::Changes;
use crate::sync::wire::{self, Coder, Delta, Removal};
use crate::zone::Entity;
use crate::{ChunkPos, Piece, Zone};

/// A chunk as a client gets it.
pub(super) struct Contents {
    pub terrain: Vec<u8>,
    pub pieces: Vec<Piece>,
}

pub(super) struct News<'a> {
    pub zone: &'a Zone,
    pub changes: &'a Changes<'a>,
    /// Each changed piece's delta and each blow's, and where in `chunks` those of its cells or its striker are.
    pieces: Vec<(Delta<'static>, Range<usize>)>,
    chunks: Vec<ChunkPos>,
    /// The entities that only moved within a chunk, which most changes are. Their deltas are written once for all.
    pub moves: Vec<(ChunkPos, Vec<u8>)>,
    /// Each other entity that changed, before and after.
    pub entities: Vec<(Option<Entity>, Option<Entity>)>,
    patches: HashMap<ChunkPos, Option<Vec<u8>>>,
    hashes: HashMap<ChunkPos, u64>,
    contents: HashMap<ChunkPos, Contents>,
}

impl<'a> News<'a> {
    /// `known` holds the entities of the last tick, and afterwards those of this one.
    pub(super) fn new(
        zone: &'a Zone,
        changes: &'a Changes<'a>,
        Witness { removals, blows, .. }: &Witness,
        known: &mut Vec<Entity>,
    ) -> Self {
        let (mut pieces, mut chunks) = (Vec::with_capacity(changes.pieces.len()), Vec::new());
        for change in &changes.pieces {
            let Some(piece) = change.after.or(change.before) else { continue };
            let first = chunks.len();
            chunks.extend(wire::chunks_of(zone.world(), &piece));
            let how = || removals.get(&piece.id).copied().unwrap_or(Removal::Taken);
            let delta =
                change.after.map_or_else(|| Delta::Removed { piece: piece.id, how: how() }, Delta::Piece);
            pieces.push((delta, first..chunks.len()));
        }
        for &blow in blows {
            let first = chunks.len();
            chunks.extend(zone.entity(blow.by).map(|striker| striker.at.tile().chunk()));
            pieces.push((Delta::Struck(blow), first..chunks.len()));
        }
        let before = core::mem::replace(known, zone.entities().collect());
        let (mut entities, mut moves) = (changed_entities(&before, known), BTreeMap::new());
        entities.retain(|&change| {
            let key = |entity: Entity| (entity.at.tile().chunk(), entity.body, entity.stranded);
            let (Some(old), Some(new)) = change else { return true };
            if key(old) == key(new) {
                let delta = Delta::moved(new);
                Coder::default().write(moves.entry(new.at.tile().chunk()).or_default(), &delta);
            }
            key(old) != key(new)
        });
        let moves = moves.into_iter().collect();
        let (patches, hashes, contents) = Default::default();
        Self { zone, changes, pieces, chunks, moves, entities, patches, hashes, contents }
    }

    /// Each changed piece's delta and each blow's, and the chunks whose holders need it.
    pub(super) fn pieces(&self) -> impl Iterator<Item = (&Delta<'static>, &[ChunkPos])> {
        self.pieces.iter().map(|(delta, range)| (delta, &self.chunks[range.clone()]))
    }

    pub(super) fn patch(&mut self, chunk: ChunkPos) -> Option<&[u8]> {
        self.patches.entry(chunk).or_insert_with(|| self.changes.patch(chunk)).as_deref()
    }

    pub(super) fn hash(&mut self, chunk: ChunkPos) -> u64 {
        *self.hashes.entry(chunk).or_insert_with(|| self.zone.world().chunk_hash(chunk))
    }

    pub(super) fn contents(&mut self, chunk: ChunkPos) -> &Contents {
        let world = self.zone.world();
        self.contents.entry(chunk).or_insert_with(|| Contents {
            terrain: wire::encode_terrain(world, chunk),
            pieces: world.pieces_in_chunk(chunk).into_iter().filter_map(|id| world.piece(id)).collect(),
        })
    }
}

/// Both lists are sorted by id.
fn changed_entities(before: &[Entity], after: &[Entity]) -> Vec<(Option<Entity>, Option<Entity>)> {
    let (mut changed, mut before) = (Vec::new(), before.iter().copied().peekable());
    for &new in after {
        while let Some(gone) = before.next_if(|old| old.id < new.id) {
            changed.push((Some(gone), None));
        }
        let old = before.next_if(|old| old.id == new.id);
        if old != Some(new) {
            changed.push((old, Some(new)));
        }
    }
    changed.extend(before.map(|gone| (Some(gone), None)));
    changed
}
