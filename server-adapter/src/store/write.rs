//! Turning what has changed into rows.

use rusqlite::{Connection, Result, params};
use wallwalk_core::sync::{Changes, Checkpoint, wire};
use wallwalk_core::zone::Profile;
use wallwalk_core::{Access, Catalogue, Piece, VoxelBox};

/// Writes how `after` differs from `before`. The caller holds a transaction.
pub(super) fn changes(connection: &Connection, before: &Checkpoint, after: &Checkpoint) -> Result<()> {
    let (changes, world) = (Changes::between(before, after), after.world());
    for change in &changes.pieces {
        match (change.before, change.after) {
            // Stability is worked out anew on loading, unless it was stated.
            (Some(mut old), Some(new)) => {
                if !new.foreign {
                    old.stability = new.stability;
                }
                if old != new {
                    piece(connection, &new, world.catalogue())?;
                }
            }
            (None, Some(new)) => piece(connection, &new, world.catalogue())?,
            (Some(old), None) => {
                connection
                    .prepare_cached("DELETE FROM pieces WHERE id = ?")?
                    .execute([old.id.key().cast_signed()])?;
            }
            (None, None) => {}
        }
    }
    for (id, _) in &changes.unclaimed {
        connection.prepare_cached("DELETE FROM claims WHERE id = ?")?.execute([id.key().cast_signed()])?;
    }
    for (id, claim) in &changes.claimed {
        let (id, owner, VoxelBox { min, max }) =
            (id.key().cast_signed(), claim.owner.cast_signed(), claim.area);
        let mut insert = connection.prepare_cached("INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![id, owner, min.x, min.y, min.z, max.x, max.y, max.z])?;
    }
    for &chunk in &changes.edited {
        let edits = wire::encode_edits(world, chunk);
        if edits.is_empty() {
            connection
                .prepare_cached("DELETE FROM terrain WHERE x = ? AND y = ?")?
                .execute([chunk.x, chunk.y])?;
        } else {
            let mut insert = connection.prepare_cached("INSERT OR REPLACE INTO terrain VALUES (?, ?, ?)")?;
            insert.execute(params![chunk.x, chunk.y, edits])?;
        }
    }
    for &(id, profile) in &changes.profiles {
        player(connection, id.cast_signed(), profile)?;
    }
    if before.next_ids() != after.next_ids() {
        let (piece, claim) = after.next_ids();
        let mut update = connection.prepare_cached("UPDATE counters SET next_piece = ?, next_claim = ?")?;
        update.execute([piece.key().cast_signed(), claim.key().cast_signed()])?;
    }
    Ok(())
}

fn player(connection: &Connection, id: i64, profile: Option<&Profile>) -> Result<()> {
    let Some(Profile { bytes, banned, left, lock, .. }) = profile else {
        return connection.prepare_cached("DELETE FROM players WHERE id = ?")?.execute([id]).map(drop);
    };
    let (at, next) = left.map(|(at, next)| (at, next.key().cast_signed())).unzip();
    let [x, y, height] = at.map_or([None; 3], |at| [at.x, at.y, at.height].map(Some));
    let mut insert =
        connection.prepare_cached("INSERT OR REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
    insert.execute(params![id, bytes, banned, lock.map(u64::cast_signed), x, y, height, next]).map(drop)
}

fn piece(connection: &Connection, piece: &Piece, catalogue: &Catalogue) -> Result<()> {
    let mut upsert = connection.prepare_cached(
        "INSERT INTO pieces VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17)
         ON CONFLICT (id) DO UPDATE SET material = ?3, owner = ?8, hp = ?9, version = ?10, grounded = ?11,
         anchored = ?12, protected = ?13, burning = ?14, open = ?15, owner_only = ?16, stability = ?17",
    )?;
    let door = piece.door.unwrap_or_default();
    let row = params![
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
    ];
    upsert.execute(row).map(drop)
}
