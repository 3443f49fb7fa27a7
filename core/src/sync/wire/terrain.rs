//! A chunk's terrain as it travels to clients, and its edits as a store keeps them.

use alloc::vec::Vec;

use super::columns::{END, decode_columns, encode_columns};
use super::{damaged, put, take};
use crate::store::{COLUMNS, Columns};
use crate::terrain::{Column, Coverage, Source, TerrainBox, runs};
use crate::world::ChunkEdits;
use crate::{ChunkPos, Error, Voxel, VoxelBox, World};

/// All of one chunk's terrain, for [`load_terrain`]. Empty if none is loaded.
pub fn encode_terrain(world: &World, chunk: ChunkPos) -> Vec<u8> {
    world.grid.chunk(chunk).map_or(Vec::new(), |chunk| encode_some(|column| chunk.column(column)))
}

/// Writes the columns that have runs, and then each coverage with the number of those columns in a row that have it.
pub(in crate::sync) fn encode_some<'a>(column_at: impl Fn(usize) -> Column<'a>) -> Vec<u8> {
    let mut out = encode_columns(|column| column_at(column).runs);
    let written = (0..COLUMNS).map(column_at).filter(|column| !column.runs.is_empty());
    let coverages: Vec<Coverage> = written.map(|column| column.coverage).collect();
    if !coverages.is_empty() {
        out.push(END);
        coverages.chunk_by(Coverage::eq).for_each(|row| put(&mut out, &(row[0], row.len() as u16)));
    }
    out
}

/// Whether loading `new` over `old` leaves nothing of `old`.
pub(in crate::sync) fn is_covered(old: Column<'_>, new: Column<'_>) -> bool {
    let mut merged = Vec::new();
    runs::overwrite(old.runs, new.runs, &mut merged);
    merged == new.runs && old.coverage.with(new.coverage, &merged) == new.coverage
}

/// Loads the columns that [`encode_terrain`] or [`Changes::patch`](crate::sync::Changes::patch) wrote.
///
/// Fails, with the world as it was, for damaged bytes and past the world's limits.
pub fn load_terrain(world: &mut World, chunk: ChunkPos, mut bytes: &[u8]) -> Result<(), Error> {
    chunk.corner().checked()?;
    let (columns, _) = decode_columns(&mut bytes)?;
    let mut coverages = [Coverage::default(); COLUMNS];
    let mut written = (0..COLUMNS).filter(|&column| !columns.get(column).is_empty());
    while !bytes.is_empty() {
        let (coverage, count): (Coverage, u16) = take(&mut bytes)?;
        for _ in 0..count {
            coverages
                [written.next().ok_or_else(|| damaged("its terrain covers more columns than it has"))?] =
                coverage;
        }
    }
    let tiles =
        (0..COLUMNS).filter(|&column| !columns.get(column).is_empty()).map(|column| chunk.tile(column));
    let boxes = tiles.map(|tile| Voxel::new(tile.x, tile.y, 0)).map(|voxel| VoxelBox::new(voxel, voxel));
    let Some(area) = boxes.reduce(VoxelBox::union) else { return Ok(()) };
    let terrain = TerrainBox::from_columns(area, |tile| columns.get(tile.column()))?;
    let source = Source::Stated(area.tiles().map(|tile| coverages[tile.column()]).collect());
    world.load(&TerrainBox { source, ..terrain })
}

/// A checksum of a chunk's voxels that stays the same from release to release; `None` if none is loaded.
pub fn terrain_checksum(world: &World, chunk: ChunkPos) -> Option<u32> {
    let chunk = world.grid.chunk(chunk).filter(|chunk| chunk.has_terrain())?;
    Some(crc32fast::hash(&encode_columns(|column| chunk.terrain(column))))
}

/// Has a world keep its changes to terrain from now on, and lay them over their chunk whenever it loads.
///
/// A store calls this first, then [`load_edits`] for what it holds. [`Changes::edited`](crate::sync::Changes::edited)
/// tells it what to write.
pub fn keep_edits(world: &mut World) {
    world.edits = Some(Default::default());
}

/// The changes that a world keeps for one chunk, loaded or not, for [`load_edits`].
pub fn encode_edits(world: &World, chunk: ChunkPos) -> Vec<u8> {
    let Some(kept) = world.edits.as_ref().and_then(|edits| edits.chunks.get(&chunk)) else {
        return Vec::new();
    };
    [&kept.edited, &kept.replaced].map(|layer| encode_columns(|column| layer.get(column))).join(&END)
}

/// Takes in what [`encode_edits`] wrote, and lays it over what is loaded of the chunk.
///
/// Fails for damaged bytes and past the world's limits.
pub fn load_edits(world: &mut World, chunk: ChunkPos, mut bytes: &[u8]) -> Result<(), Error> {
    chunk.corner().checked()?;
    let ((edited, has_more), (replaced, _)) = (decode_columns(&mut bytes)?, decode_columns(&mut bytes)?);
    // A store of version 1 holds an edited chunk whole. Columns that are like the ground there have not been edited.
    let is_edit = |column| has_more || edited.get(column) != world.grid.terrain(chunk.tile(column));
    let edited =
        Columns::build(0, |column, out| out.extend(if is_edit(column) { edited.get(column) } else { &[] }));
    let replaced = Columns::build(0, |column, out| out.extend(replaced.get(column)));
    world.restore_edits(chunk, ChunkEdits { edited, replaced })
}
