//! Changes to terrain, kept apart from the ground that the game hands over, for saves, pages and the store.
//!
//! What is loaded is always that ground with the edits over it, wherever it has a place for them. So what a save or
//! a store must write never depends on what happens to be loaded when it looks.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::World;
use super::terrain::Arrival;
use crate::space::{ChunkPos, Tile, Voxel, VoxelBox};
use crate::store::{COLUMNS, Columns};
use crate::terrain::runs::{self, Interval, only, over, stretches, without};
use crate::terrain::{ABOVE_ALL, BELOW_ALL, Block, BlockRun, Column, Coverage, TerrainBox};
use crate::{Error, grid};

/// The kept changes of one chunk. A gap in their runs is a voxel that has not changed.
#[derive(Clone, Debug)]
pub(crate) struct ChunkEdits {
    /// By edits and patches.
    pub edited: Columns<BlockRun>,
    /// By loads that replaced terrain with other terrain, which only a store keeps. They lie over it when it arrives,
    /// and yield to the next load that replaces them.
    pub replaced: Columns<BlockRun>,
    /// The loaded ground under the edits.
    under: Columns<BlockRun>,
    /// The tick at which a save or a page brought them. Until it is over, all that loads is the ground under them.
    brought_at: Option<u64>,
}

/// The same for one column.
#[derive(Clone, Default, PartialEq)]
struct Kept {
    edited: Vec<BlockRun>,
    replaced: Vec<BlockRun>,
    under: Vec<BlockRun>,
}

impl ChunkEdits {
    fn new() -> Self {
        let none = Columns::new();
        Self { edited: none.clone(), replaced: none.clone(), under: none, brought_at: None }
    }

    fn get(&self, column: usize) -> Kept {
        let [edited, replaced, under] =
            [&self.edited, &self.replaced, &self.under].map(|it| it.get(column).to_vec());
        Kept { edited, replaced, under }
    }

    fn set(&mut self, column: usize, kept: &Kept) {
        let layers = [&mut self.edited, &mut self.replaced, &mut self.under];
        for (layer, runs) in layers.into_iter().zip([&kept.edited, &kept.replaced, &kept.under]) {
            if layer.get(column) != runs {
                layer.set(column, runs);
            }
        }
    }

    /// Its two layers as one.
    pub(super) fn flattened(&self) -> Columns<BlockRun> {
        Columns::build(0, |column, out| out.extend(over(self.replaced.get(column), self.edited.get(column))))
    }

    /// Whether one is a clone of the other, and a store would write the same for both.
    pub(crate) fn is_as(&self, other: &Self) -> bool {
        self.edited.is_shared_with(&other.edited) && self.replaced.is_shared_with(&other.replaced)
    }

    /// Its memory, as [`MAX_TERRAIN_BYTES`](crate::MAX_TERRAIN_BYTES) counts it. With no changes it is dropped.
    fn cost(&self) -> usize {
        match self.edited.items() + self.replaced.items() {
            0 => 0,
            runs => grid::terrain_cost(1, 2 * (runs + self.under.items())),
        }
    }
}

impl Kept {
    /// A loaded column as it would be without the edits.
    fn ground(&self, column: Column<'_>) -> Vec<BlockRun> {
        over(&without(&column.blocks(), stretches(&self.edited)), &self.under)
    }

    /// The edits that a column has a place for.
    fn laid(&self, column: Column<'_>) -> Vec<BlockRun> {
        without(&self.edited, column.unknown())
    }

    /// What to write to take the edits off a column.
    fn undoing(&self, column: Column<'_>) -> Vec<BlockRun> {
        let air = only(&[BlockRun::new(BELOW_ALL, ABOVE_ALL, Block::AIR)], stretches(&self.laid(column)));
        over(&air, &self.under)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Edits {
    pub chunks: Arc<BTreeMap<ChunkPos, Arc<ChunkEdits>>>,
    /// Whether a store follows the world.
    pub is_stored: bool,
    cost: usize,
}

/// Chunks whose kept changes are about to be others.
#[derive(Default)]
pub(super) struct Draft(BTreeMap<ChunkPos, ChunkEdits>);

impl Draft {
    fn change<T>(&mut self, edits: &Edits, tile: Tile, change: impl FnOnce(&mut Kept) -> T) -> T {
        let old = edits.chunks.get(&tile.chunk());
        let before = old.map_or_else(Kept::default, |old| old.get(tile.column()));
        let mut kept = before.clone();
        let result = change(&mut kept);
        if kept != before {
            let copy = || old.map_or_else(ChunkEdits::new, |old| (**old).clone());
            self.0.entry(tile.chunk()).or_insert_with(copy).set(tile.column(), &kept);
        }
        result
    }
}

impl Edits {
    /// Their memory once a draft is in.
    pub(super) fn cost_with(&self, draft: &Draft) -> usize {
        let old = |pos| self.chunks.get(pos).map_or(0, |old| old.cost());
        draft.0.iter().fold(self.cost, |cost, (pos, new)| cost + new.cost() - old(pos))
    }

    pub(super) fn commit(&mut self, draft: Draft) {
        self.cost = self.cost_with(&draft);
        for (pos, kept) in draft.0 {
            let chunks = Arc::make_mut(&mut self.chunks);
            if kept.cost() > 0 {
                chunks.insert(pos, Arc::new(kept))
            } else {
                chunks.remove(&pos)
            };
        }
    }

    /// Drops a chunk's changes, and leaves its terrain as it is.
    pub(super) fn forget(&mut self, pos: ChunkPos) {
        self.commit(Draft([(pos, ChunkEdits::new())].into()));
    }
}

impl World {
    /// The edits and patches that a save would hold: each box of one column, and its block. Chunk by chunk, rising.
    pub fn edits(&self) -> impl Iterator<Item = (VoxelBox, Block)> {
        self.edits.chunks.iter().flat_map(|(pos, kept)| {
            let all = kept.flattened();
            let in_column = move |column| {
                let Tile { x, y } = pos.tile(column);
                let area = |(first, last)| VoxelBox::new(Voxel::new(x, y, first), Voxel::new(x, y, last));
                all.get(column).iter().map(|run| (area(run.ends()), run.block)).collect::<Vec<_>>()
            };
            (0..COLUMNS).flat_map(in_column)
        })
    }

    /// Whether edits outlast their terrain's unloading, and lie over every load.
    pub(super) fn keeps_edits(&self) -> bool {
        self.edits.is_stored || self.settings.keep_edits
    }

    /// Works out a write: what to keep, and the terrain with the kept changes over it if there are any.
    ///
    /// Fails past a box's limits.
    pub(super) fn merge_edits(
        &self,
        terrain: &TerrainBox,
        arrival: Arrival,
    ) -> Result<(Draft, Option<TerrainBox>), Error> {
        let (mut draft, edits, mut cursor) = (Draft::default(), &self.edits, self.grid.cursor());
        if arrival == Arrival::Edit {
            for tile in terrain.bounds.tiles().filter(|&tile| !terrain.column(tile).runs.is_empty()) {
                draft.change(edits, tile, |kept| {
                    let ground = kept.ground(cursor.column(tile));
                    kept.edited = over(&kept.edited, &terrain.column(tile).blocks());
                    kept.under = only(&ground, stretches(&kept.edited));
                });
            }
            draft.0.values_mut().for_each(|kept| kept.brought_at = None);
            return Ok((draft, None));
        }
        let replaces = |pos| edits.is_stored && self.grid.chunk(pos).is_some_and(|chunk| chunk.has_terrain());
        if !terrain.bounds.chunks().any(|pos| edits.chunks.contains_key(&pos) || replaces(pos)) {
            return Ok((draft, None));
        }
        let laid = TerrainBox::from_columns(terrain.bounds, |tile| {
            let is_ground =
                edits.chunks.get(&tile.chunk()).is_some_and(|it| it.brought_at == Some(self.ticks));
            let yields = !is_ground && !self.keeps_edits();
            draft.change(edits, tile, |kept| {
                self.lay(kept, cursor.column(tile), terrain.column(tile), arrival, yields)
            })
        })?;
        Ok((draft, Some(laid.covered_as(terrain))))
    }

    /// What to write for a column that loads. If its edits `yield`, those go whose ground it replaces.
    fn lay(
        &self,
        kept: &mut Kept,
        before: Column<'_>,
        new: Column<'_>,
        arrival: Arrival,
        yields: bool,
    ) -> Vec<BlockRun> {
        let (ground, blocks) = (kept.ground(before), new.blocks());
        let top = if before.coverage == Coverage::Whole { BELOW_ALL - 1 } else { ABOVE_ALL };
        let absent = || runs::gaps(&ground, BELOW_ALL, top);
        let replacing = without(&blocks, absent());
        if arrival == Arrival::Revised || yields {
            kept.edited = without(
                &kept.edited,
                stretches(if arrival == Arrival::Revised { &blocks } else { &replacing }),
            );
        }
        if self.edits.is_stored && over(&ground, &replacing) != ground {
            kept.replaced = over(&kept.replaced, &replacing);
        }

        let runs = over(before.runs, new.runs);
        let after = Column { runs: &runs, coverage: before.coverage.with(new.coverage, &runs), ..new };
        let arrived = only(&without(&kept.replaced, after.absent_in(BELOW_ALL, ABOVE_ALL)), absent());
        let blocks = over(&blocks, &arrived);
        kept.under = only(&over(&ground, &blocks), stretches(&kept.edited));
        over(&blocks, &kept.laid(after))
    }

    /// Sees to the edits in columns that are about to be unloaded.
    pub(super) fn unload_edits(&mut self, pos: ChunkPos, area: VoxelBox) {
        let (mut draft, keeps) = (Draft::default(), self.keeps_edits());
        for tile in area.clipped(pos).tiles().take_while(|_| self.edits.chunks.contains_key(&pos)) {
            draft.change(&self.edits, tile, |kept| {
                kept.under.clear();
                if !keeps {
                    kept.edited = only(&kept.edited, self.grid.column(tile).unknown());
                }
            });
        }
        self.edits.commit(draft);
    }

    /// Takes a chunk's changes from a save, a page or a store, and lays them over what is loaded of it.
    pub(crate) fn add_edits(
        &mut self,
        pos: ChunkPos,
        edited: &Columns<BlockRun>,
        replaced: &Columns<BlockRun>,
    ) -> Result<(), Error> {
        self.rewrite_edits(pos, |kept, column, loaded| {
            let arrived = without(replaced.get(column), loaded.absent_in(BELOW_ALL, ABOVE_ALL));
            let ground = over(&kept.ground(loaded), &arrived);
            kept.replaced = over(&kept.replaced, replaced.get(column));
            kept.edited = over(&kept.edited, edited.get(column));
            kept.under = only(&ground, stretches(&kept.edited));
            over(&arrived, &kept.laid(loaded))
        })
    }

    /// Undoes every edit and patch.
    pub(super) fn undo_edits(&mut self) -> Result<(), Error> {
        self.edits.chunks.clone().keys().try_for_each(|&pos| self.undo_edits_in(pos))
    }

    /// Undoes those of one chunk.
    pub(crate) fn undo_edits_in(&mut self, pos: ChunkPos) -> Result<(), Error> {
        self.rewrite_edits(pos, |kept, _, loaded| {
            let undoing = kept.undoing(loaded);
            (kept.edited, kept.under) = Default::default();
            undoing
        })
    }

    /// Has `change` alter what is kept of each column of a chunk, and give what to write to it.
    fn rewrite_edits(
        &mut self,
        pos: ChunkPos,
        change: impl Fn(&mut Kept, usize, Column<'_>) -> Vec<BlockRun>,
    ) -> Result<(), Error> {
        let mut draft = Draft::default();
        let laid = TerrainBox::from_columns(pos.columns(), |tile| {
            draft.change(&self.edits, tile, |kept| change(kept, tile.column(), self.grid.column(tile)))
        })?;
        draft.0.values_mut().for_each(|kept| kept.brought_at = Some(self.ticks));
        self.grid.check_room_for(&laid, self.edits.cost_with(&draft))?;
        self.edits.commit(draft);
        if !laid.runs.is_empty() {
            self.put_terrain(&laid, laid.bounds, Arrival::Load, None);
        }
        Ok(())
    }
}
