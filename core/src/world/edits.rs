//! Changes to terrain that outlast its unloading, for a world that has a store.
//!
//! They are kept apart from the ground that the game hands over, and are laid over it whenever it loads. So what
//! the store must write never depends on what happens to be loaded when it looks.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::World;
use super::terrain::Arrival;
use crate::space::{ChunkPos, Tile};
use crate::store::Columns;
use crate::terrain::{ABOVE_ALL, BELOW_ALL, Column, Run, TerrainBox, runs};
use crate::{Error, grid};

/// The kept changes of one chunk. A gap in their runs is a voxel that has not changed.
#[derive(Clone, Debug)]
pub(crate) struct ChunkEdits {
    /// By edits and patches. They lie over whatever is loaded.
    pub edited: Columns<Run>,
    /// By loads that replaced terrain with other terrain. They lie over it when it arrives, and yield to the next
    /// load that replaces them.
    pub replaced: Columns<Run>,
}

impl ChunkEdits {
    /// A column's edited and replaced runs.
    fn column(&self, tile: Tile) -> [&[Run]; 2] {
        [&self.edited, &self.replaced].map(|layer| layer.get(tile.column()))
    }

    fn cost(&self) -> usize {
        grid::terrain_cost(1, self.edited.items() + self.replaced.items())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Edits {
    pub chunks: Arc<BTreeMap<ChunkPos, Arc<ChunkEdits>>>,
    /// Their memory, as [`MAX_TERRAIN_BYTES`](crate::MAX_TERRAIN_BYTES) counts it.
    pub cost: usize,
}

impl Edits {
    fn column(&self, tile: Tile) -> [&[Run]; 2] {
        self.chunks.get(&tile.chunk()).map_or([&[]; 2], |kept| kept.column(tile))
    }

    fn set(&mut self, pos: ChunkPos, kept: ChunkEdits) {
        self.cost += kept.cost();
        self.cost -= Arc::make_mut(&mut self.chunks).insert(pos, Arc::new(kept)).map_or(0, |old| old.cost());
    }

    /// Keeps the runs of a box.
    fn record(&mut self, changed: &TerrainBox, arrival: Arrival) {
        for pos in changed.bounds.chunks() {
            let tiles = changed.bounds.clipped(pos).tiles();
            let mut tiles = tiles.filter(|&tile| !changed.column(tile).is_empty()).peekable();
            if tiles.peek().is_none() {
                continue;
            }
            let none = || ChunkEdits { edited: Columns::new(), replaced: Columns::new() };
            let mut kept = self.chunks.get(&pos).map_or_else(none, |kept| (**kept).clone());
            let layer = if arrival == Arrival::Edit { &mut kept.edited } else { &mut kept.replaced };
            for tile in tiles {
                layer.set(tile.column(), &over(layer.get(tile.column()), changed.column(tile)));
            }
            self.set(pos, kept);
        }
    }
}

/// What a write comes to in a world that keeps its edits.
pub(super) struct Merged {
    /// The terrain with the kept changes over it, if there are any.
    pub terrain: Option<TerrainBox>,
    /// The kept changes afterwards.
    pub edits: Edits,
}

impl World {
    /// Works out a write. Fails past a box's limits.
    pub(super) fn merge_edits(
        &self,
        edits: &Edits,
        terrain: &TerrainBox,
        arrival: Arrival,
    ) -> Result<Merged, Error> {
        let mut merged = Merged { terrain: None, edits: edits.clone() };
        if arrival == Arrival::Edit {
            merged.edits.record(terrain, arrival);
            return Ok(merged);
        }
        if terrain.bounds.chunks().any(|pos| edits.chunks.contains_key(&pos)) {
            let laid = TerrainBox::from_columns(terrain.bounds, |tile| {
                let (before, new) = (self.grid.column(tile), terrain.column(tile));
                let runs = over(before.runs, new);
                let after =
                    Column { runs: &runs, coverage: before.coverage.with(terrain.coverage(tile), &runs) };
                lay(edits.column(tile), new, before, after)
            })?;
            merged.terrain = Some(laid.covered_as(terrain));
        }
        let terrain = merged.terrain.as_ref().unwrap_or(terrain);
        let replaced = TerrainBox::from_columns(terrain.bounds, |tile| {
            let before = self.grid.column(tile);
            let replacing = runs::without(terrain.column(tile), before.absent_in(BELOW_ALL, ABOVE_ALL));
            if shows(before.runs, &replacing) { Vec::new() } else { replacing }
        })?;
        merged.edits.record(&replaced, arrival);
        Ok(merged)
    }

    /// Takes a chunk's changes from a store, and lays them over what is loaded of it.
    pub(crate) fn restore_edits(&mut self, pos: ChunkPos, kept: ChunkEdits) -> Result<(), Error> {
        let laid = TerrainBox::from_columns(pos.columns(), |tile| {
            lay(kept.column(tile), &[], Column::default(), self.grid.column(tile))
        })?;
        let mut edits = self.edits.take().unwrap_or_default();
        edits.set(pos, kept);
        let written = self.grid.check_room_for(&laid, edits.cost);
        let written = written.and_then(|()| if laid.runs.is_empty() { Ok(()) } else { self.load(&laid) });
        self.edits = Some(edits);
        written
    }
}

/// The `new` runs of a column, with its kept changes over them wherever the column has a place for those.
fn lay([edited, replaced]: [&[Run]; 2], new: &[Run], before: Column<'_>, after: Column<'_>) -> Vec<Run> {
    let arrived = runs::without(replaced, after.absent_in(BELOW_ALL, ABOVE_ALL));
    let arrived = runs::only(&arrived, before.absent_in(BELOW_ALL, ABOVE_ALL));
    over(&over(new, &arrived), &runs::without(edited, after.unknown()))
}

fn over(old: &[Run], new: &[Run]) -> Vec<Run> {
    let mut out = Vec::new();
    runs::overwrite(old, new, &mut out);
    out
}

/// Whether a column already holds these runs.
fn shows(column: &[Run], runs: &[Run]) -> bool {
    over(column, runs) == column
}
