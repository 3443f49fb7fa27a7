//! Turning rows back into a zone.

use std::collections::BTreeSet;

use rusqlite::types::FromSql;
use wallwalk_core::sync::wire;
use wallwalk_core::zone::{Claim, ClaimId, Profile};
use wallwalk_core::{
    Access, Catalogue, Change, ChunkPos, Door, Insertion, PieceId, Place, Placement, Turns, Voxel, VoxelBox,
    World, Zone,
};

use super::Failure;
use super::file::damaged;
use super::rows::{Row, Source, Table};

/// Replaces a zone's pieces, claims and profiles, and its edited terrain. After a failure the zone is of no use.
///
/// With `accept_terrain`, no piece loses its ground to the terrain that is loaded now.
pub(crate) fn restore(source: &dyn Source, zone: &mut Zone, accept_terrain: bool) -> Result<(), Failure> {
    let world = zone.world_mut();
    let removals: Vec<_> = world.pieces().map(|piece| Change::Remove(piece.id)).collect();
    world.change_many(removals);
    each_row(source, "SELECT x, y, columns FROM terrain ORDER BY x, y", |row| {
        let chunk = ChunkPos::new(row.get(0)?, row.get(1)?);
        let loaded = wire::load_edits(world, chunk, row.get_ref(2)?.as_blob()?);
        loaded.map_err(|cause| {
            damaged(format_args!("the terrain of chunk ({}, {}): {cause}", chunk.x, chunk.y))
        })
    })?;
    restore_pieces(source, world, accept_terrain)?;

    for (id, _) in zone.claims().collect::<Vec<_>>() {
        zone.unclaim(id)?;
    }
    each_row(source, "SELECT * FROM claims", |row| {
        let (id, area) = (unsigned(row, 0)?, VoxelBox::new(voxel(row, 2)?, voxel(row, 5)?));
        let mut claim = Claim::new(area, unsigned(row, 1)?);
        claim.kept = if_there(Table::Claims, row, "kept")?.unwrap_or(true);
        let inserted = zone.insert_claim(ClaimId::from_key(id), claim);
        Ok(inserted.map_err(|cause| format!("claim {id}: {cause}"))?)
    })?;
    if source.has(Table::Players)? {
        restore_players(source, zone)?;
    }
    each_row(source, "SELECT next_piece, next_claim FROM counters", |row| {
        zone.skip_ids(PieceId::from_key(unsigned(row, 0)?), ClaimId::from_key(unsigned(row, 1)?));
        Ok(())
    })
}

pub(crate) fn restore_players(source: &dyn Source, zone: &mut Zone) -> Result<(), Failure> {
    for id in zone.profiles().map(|(id, _)| id).collect::<Vec<_>>() {
        zone.set_profile(id, Profile::default())?;
    }
    each_row(source, "SELECT * FROM players", |row| {
        let id = unsigned(row, 0)?;
        Ok(zone.set_profile(id, profile(row)?).map_err(|cause| format!("player {id}: {cause}"))?)
    })
}

pub(crate) fn profile(row: &Row<'_>) -> Result<Profile, Failure> {
    let mut profile = Profile::default();
    (profile.bytes, profile.banned) = (row.get(1)?, row.get(2)?);
    profile.lock = row.get::<Option<i64>>(3)?.map(i64::cast_unsigned);
    if let Some(x) = row.get(4)? {
        profile.left = Some((Place::new(x, row.get(5)?, row.get(6)?), PieceId::from_key(unsigned(row, 7)?)));
    }
    Ok(profile)
}

fn restore_pieces(source: &dyn Source, world: &mut World, accept_terrain: bool) -> Result<(), Failure> {
    // On ground that the store knows, a piece that has none was left so when that ground was accepted.
    let mut known_ground = BTreeSet::new();
    each_row(source, "SELECT x, y FROM ground", |row| {
        known_ground.insert(ChunkPos::new(row.get(0)?, row.get(1)?));
        Ok(())
    })?;
    let (mut insertions, mut burning) = (Vec::new(), Vec::new());
    each_row(source, "SELECT * FROM pieces ORDER BY placed", |row| {
        let id = PieceId::from_key(unsigned(row, 1)?);
        let mut piece = insertion(id, (Table::Pieces, row), world.catalogue())
            .map_err(|cause| format!("piece {id}: {cause}"))?;
        piece.keeps_ground = accept_terrain || known_ground.contains(&piece.placement.origin.tile().chunk());
        insertions.push((id, piece));
        burning.extend(row.get::<bool>(14)?.then_some(id));
        Ok(())
    })?;
    let outcomes = world.change_many(insertions.iter().map(|&(_, insertion)| Change::Insert(insertion)));
    for ((id, _), outcome) in insertions.iter().zip(outcomes) {
        outcome.map_err(|cause| format!("piece {id} does not fit this catalogue: {cause}"))?;
    }
    for id in burning {
        // The catalogue may have changed so that it no longer burns.
        let _ = world.ignite(id);
    }
    Ok(())
}

pub(crate) fn insertion(
    id: PieceId,
    (table, row): (Table, &Row<'_>),
    catalogue: &Catalogue,
) -> Result<Insertion, Failure> {
    let mut placement = Placement::new(catalogue.kind_id(row.get_ref(2)?.as_str()?)?, voxel(row, 4)?)
        .made_of(catalogue.material_id(row.get_ref(3)?.as_str()?)?)
        .turned(Turns::new(row.get(7)?));
    placement.owner = row.get::<Option<i64>>(8)?.map(i64::cast_unsigned);
    (placement.anchored, placement.protected) = (row.get(12)?, row.get(13)?);
    let mut insertion = Insertion::from(placement);
    (insertion.id, insertion.hp) = (Some(id), Some(row.get(9)?));
    (insertion.version, insertion.grounded) = (row.get(10)?, row.get(11)?);
    insertion.door =
        Door { open: row.get(15)?, access: if row.get(16)? { Access::Owner } else { Access::Public } };
    insertion.stability = if_there(table, row, "stability")?;
    insertion.ticks_left = if_there(table, row, "ticks_left")?.unwrap_or(0);
    insertion.scaffolded = if_there(table, row, "scaffolded")?.unwrap_or(false);
    Ok(insertion)
}

/// A value that may be null, in a column that a store which is only read may be too old to have.
fn if_there<T: FromSql>(table: Table, row: &Row<'_>, name: &str) -> Result<Option<T>, Failure> {
    Some(table.column(name)).filter(|&column| column < row.0.len()).map_or(Ok(None), |column| row.get(column))
}

pub(crate) fn each_row(
    source: &dyn Source,
    query: &str,
    mut take: impl FnMut(&Row<'_>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    source.query(query, &[], &mut take)
}

pub(crate) fn unsigned(row: &Row<'_>, column: usize) -> Result<u64, Failure> {
    row.get(column).map(i64::cast_unsigned)
}

pub(crate) fn voxel(row: &Row<'_>, first: usize) -> Result<Voxel, Failure> {
    Ok(Voxel::new(row.get(first)?, row.get(first + 1)?, row.get(first + 2)?))
}
