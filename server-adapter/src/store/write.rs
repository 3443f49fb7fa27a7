//! Turning what has changed into rows.

use wallwalk_core::sync::{Changes, Checkpoint, wire};
use wallwalk_core::zone::{ClaimId, Profile};
use wallwalk_core::{Access, Catalogue, Piece, PieceId, VoxelBox};

use super::Failure;
use super::rows::{Cell, NULL, Sink, Table, row};

/// Writes how `after` differs from `before`, but for the copies of other zones' pieces and edits, and the profiles of
/// players who are not `at_home`.
pub(crate) fn changes(
    sink: &mut dyn Sink,
    (before, after): (&Checkpoint, &Checkpoint),
    at_home: &dyn Fn(u64) -> bool,
) -> Result<(), Failure> {
    let (changes, world) = (Changes::between(before, after), after.world());
    for change in &changes.pieces {
        let own = |piece: Option<Piece>| piece.filter(|piece| world.owns(piece.origin.tile()));
        match (own(change.before), own(change.after)) {
            // Stability is worked out anew on loading, unless it was stated.
            (Some(mut old), Some(new)) => {
                if !new.foreign {
                    old.stability = new.stability;
                }
                if old != new {
                    piece(sink, &new, world.catalogue())?;
                }
            }
            (None, Some(new)) => piece(sink, &new, world.catalogue())?,
            (Some(old), None) => sink.delete(Table::Pieces, &[old.id.key().cast_signed()])?,
            (None, None) => {}
        }
    }
    for (id, _) in &changes.unclaimed {
        sink.delete(Table::Claims, &[id.key().cast_signed()])?;
    }
    for (id, claim) in &changes.claimed {
        let (id, owner, VoxelBox { min, max }) =
            (id.key().cast_signed(), claim.owner.cast_signed(), claim.area);
        sink.put(Table::Claims, row![id, owner, min.x, min.y, min.z, max.x, max.y, max.z, claim.kept])?;
    }
    for &chunk in changes.edited.iter().filter(|chunk| world.owns(chunk.corner())) {
        match wire::encode_edits(world, chunk) {
            edits if edits.is_empty() => sink.delete(Table::Terrain, &[chunk.x.into(), chunk.y.into()])?,
            edits => sink.put(Table::Terrain, row![chunk.x, chunk.y, edits])?,
        }
    }
    for &(id, profile) in changes.profiles.iter().filter(|it| at_home(it.0)) {
        player(sink, id, profile)?;
    }
    if before.next_ids() != after.next_ids() {
        counters(sink, after.next_ids())?;
    }
    Ok(())
}

pub(crate) fn counters(sink: &mut dyn Sink, (piece, claim): (PieceId, ClaimId)) -> Result<(), Failure> {
    sink.put(Table::Counters, row![piece.key().cast_signed(), claim.key().cast_signed()])
}

pub(crate) fn player(sink: &mut dyn Sink, id: u64, profile: Option<&Profile>) -> Result<(), Failure> {
    let id = id.cast_signed();
    let Some(Profile { bytes, banned, left, lock, .. }) = profile else {
        return sink.delete(Table::Players, &[id]);
    };
    let (at, next) = left.map(|(at, next)| (at, next.key().cast_signed())).unzip();
    let [x, y, height] = at.map_or([None; 3], |at| [at.x, at.y, at.height].map(Some));
    sink.put(Table::Players, row![id, bytes, banned, lock.map(u64::cast_signed), x, y, height, next])
}

fn piece(sink: &mut dyn Sink, piece: &Piece, catalogue: &Catalogue) -> Result<(), Failure> {
    let door = piece.door.unwrap_or_default();
    sink.put(
        Table::Pieces,
        row![
            NULL,
            piece.id.key().cast_signed(),
            catalogue.kinds()[piece.kind.index()].name,
            catalogue.materials()[piece.material.index()].name,
            piece.origin.x,
            piece.origin.y,
            piece.origin.z,
            piece.turns.count(),
            piece.owner.map(u64::cast_signed),
            piece.hp,
            piece.version,
            piece.grounded,
            piece.anchored,
            piece.protected,
            piece.burning,
            door.open,
            door.access == Access::Owner,
            piece.foreign.then_some(piece.stability),
            piece.ticks_left,
            piece.scaffolded,
        ],
    )
}
