//! A chunk's terrain as it travels to clients, and its edits as a store keeps them.

use alloc::vec::Vec;

use super::{damaged, put, take};
use crate::store::{COLUMNS, Columns};
use crate::terrain::runs::{self, Interval};
use crate::terrain::{BlockRun, Column, Coverage, Source, TerrainBox, packed};
use crate::{ChunkPos, Error, Voxel, VoxelBox, World};

/// Begins the edits that a store of version 3 writes. No run begins so.
const WITH_IDS: u8 = packed::END + 1;

/// All of one chunk's terrain, for [`load_terrain`]. Empty if none is loaded.
pub fn encode_terrain(world: &World, chunk: ChunkPos) -> Vec<u8> {
    world.grid.chunk(chunk).map_or(Vec::new(), |chunk| encode_some(|column| chunk.column(column)))
}

/// Writes the columns that have runs, and then each coverage with the number of those columns in a row that have it.
pub(in crate::sync) fn encode_some<'a>(column_at: impl Fn(usize) -> Column<'a>) -> Vec<u8> {
    let written = (0..COLUMNS).map(&column_at).filter(|column| !column.runs.is_empty());
    let (mut out, coverages): (_, Vec<Coverage>) =
        (Vec::new(), written.map(|column| column.coverage).collect());
    if !coverages.is_empty() {
        packed::encode(column_at, &mut out);
        coverages.chunk_by(Coverage::eq).for_each(|row| put(&mut out, &(row[0], row.len() as u16)));
    }
    out
}

/// Whether loading `new` over `old` leaves nothing of `old`.
pub(in crate::sync) fn is_covered(old: Column<'_>, new: Column<'_>) -> bool {
    let merged = runs::over(old.runs, new.runs);
    merged == new.runs && old.coverage.with(new.coverage, &merged) == new.coverage
}

/// Loads the columns that [`encode_terrain`] or [`Changes::patch`](crate::sync::Changes::patch) wrote.
///
/// Fails, with the world as it was, for damaged bytes and past the world's limits.
pub fn load_terrain(world: &mut World, chunk: ChunkPos, mut bytes: &[u8]) -> Result<(), Error> {
    chunk.corner().checked()?;
    let columns = packed::decode(&mut bytes).map_err(damaged)?;
    let written = || (0..COLUMNS).filter(|&column| !columns.get(column).is_empty());
    let (mut coverages, mut uncovered) = ([Coverage::default(); COLUMNS], written());
    while !bytes.is_empty() {
        let (coverage, count): (Coverage, u16) = take(&mut bytes)?;
        for _ in 0..count {
            let column =
                uncovered.next().ok_or_else(|| damaged("its terrain covers more columns than it has"))?;
            coverages[column] = coverage;
        }
    }
    let tiles = written().map(|column| chunk.tile(column));
    let boxes = tiles.map(|tile| Voxel::new(tile.x, tile.y, 0)).map(|voxel| VoxelBox::new(voxel, voxel));
    let Some(area) = boxes.reduce(VoxelBox::union) else { return Ok(()) };
    let mut terrain = TerrainBox::from_columns(area, |tile| columns.get(tile.column()).to_vec())?;
    terrain.source = Source::Stated(area.tiles().map(|tile| coverages[tile.column()]).collect());
    world.load(&terrain)
}

/// A checksum of a chunk's voxels that stays the same from release to release; `None` if none is loaded.
pub fn terrain_checksum(world: &World, chunk: ChunkPos) -> Option<u32> {
    let chunk = world.grid.chunk(chunk).filter(|chunk| chunk.has_terrain())?;
    Some(crc32fast::hash(&packed::encode_runs(|column| chunk.terrain(column))))
}

/// Has a world keep its changes to terrain from now on, and lay them over their chunk whenever it loads.
///
/// A store calls this first, then [`load_edits`] for what it holds. [`Changes::edited`](crate::sync::Changes::edited)
/// tells it what to write. Fails if pieces are [paged out](World::page_out), since the store would miss them.
pub fn keep_edits(world: &mut World) -> Result<(), Error> {
    if world.paging.has_any_out() {
        return Err(Error::invalid("some of the world's pieces are paged out: page them in first"));
    }
    world.edits.is_stored = true;
    Ok(())
}

/// The changes that a world keeps for one chunk, loaded or not, for [`load_edits`]. Empty if it keeps none.
pub fn encode_edits(world: &World, chunk: ChunkPos) -> Vec<u8> {
    let Some(kept) = world.edits.chunks.get(&chunk) else { return Vec::new() };
    let mut out = alloc::vec![WITH_IDS];
    [&kept.edited, &kept.replaced].into_iter().for_each(|layer| packed::encode_blocks(layer, &mut out));
    out
}

/// Takes in what [`encode_edits`] wrote, in this release or an earlier one, and lays it over what is loaded.
///
/// Fails for damaged bytes and past the world's limits.
pub fn load_edits(world: &mut World, chunk: ChunkPos, mut bytes: &[u8]) -> Result<(), Error> {
    chunk.corner().checked()?;
    let (edited, replaced) = match bytes.strip_prefix(&[WITH_IDS]) {
        Some(mut bytes) => (packed::decode(&mut bytes)?, packed::decode(&mut bytes)?),
        None => match packed::decode_plain(&mut bytes)? {
            (edited, true) => (edited, packed::decode_plain(&mut bytes)?.0),
            (whole, false) => (edits_in(&whole, world, chunk), Columns::new()),
        },
    };
    world.add_edits(chunk, &edited, &replaced)
}

/// [`load_edits`] in place of those that the chunk has, for a copy of another zone's. With no bytes it has none.
pub fn replace_edits(world: &mut World, chunk: ChunkPos, bytes: &[u8]) -> Result<(), Error> {
    chunk.corner().checked()?;
    world.batch(|world| {
        world.undo_edits_in(chunk)?;
        if bytes.is_empty() { Ok(()) } else { load_edits(world, chunk, bytes) }
    })
}

/// A store of version 1 holds an edited chunk whole, with no ids. What is like the ground there has not been edited.
fn edits_in(whole: &Columns<BlockRun>, world: &World, chunk: ChunkPos) -> Columns<BlockRun> {
    Columns::build(0, |column, out| {
        let (stored, runs) = (whole.get(column), world.grid.terrain(chunk.tile(column)));
        let ground = Column { runs, ..Column::default() };
        let alike = stored.iter().flat_map(|run| {
            ground.blocks_in(run.ends().0, run.ends().1).filter(|other| other.block == run.block)
        });
        out.extend(runs::without(stored, alike.map(Interval::ends)));
    })
}
