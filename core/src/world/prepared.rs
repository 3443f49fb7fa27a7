//! Whole chunks built off the tick, from a snapshot, and put in afterwards.

use alloc::vec::Vec;

use super::World;
use super::terrain::Arrival;
use crate::grid::Grid;
use crate::space::ChunkPos;
use crate::terrain::{ChunkAddress, TerrainBox};
use crate::{Error, Stamp};

/// Chunks as a worker built them, and the stamp that each had before.
#[derive(Debug)]
pub(super) struct Built {
    grid: Grid,
    /// Sorted.
    from: Vec<(ChunkPos, Stamp)>,
}

impl Built {
    /// The grid to take a chunk from, if nothing has overtaken it.
    pub(super) fn still_good(&self, world: &World, pos: ChunkPos) -> Option<&Grid> {
        let stamp = self.from[self.from.binary_search_by_key(&pos, |&(pos, _)| pos).ok()?].1;
        (stamp == world.chunk_stamp(pos) && self.grid.bodies() == world.bodies()).then_some(&self.grid)
    }
}

/// A load that has been worked out on a snapshot, ready for [`World::install`].
#[derive(Debug)]
pub struct Prepared {
    terrain: TerrainBox,
    chunk: Option<(ChunkAddress, u64)>,
    built: Built,
}

impl Prepared {
    /// The voxels that it replaces.
    pub fn bounds(&self) -> crate::VoxelBox {
        self.terrain.bounds
    }
}

impl World {
    /// Does the work of [`load`](Self::load), walk tables included, without changing this world.
    pub fn prepare_load(&self, terrain: TerrainBox) -> Prepared {
        let built = self.build_terrain(&terrain);
        Prepared { terrain, chunk: None, built }
    }

    /// Does the work of [`load_chunk`](Self::load_chunk), walk tables included, without changing this world.
    ///
    /// Fails as [`TerrainBox::decode`] does.
    pub fn prepare_chunk(
        &self,
        address: ChunkAddress,
        bytes: &[u8],
        revision: u64,
    ) -> Result<Prepared, Error> {
        let terrain = TerrainBox::decode(address, bytes, self.palette())?;
        let built = self.build_terrain(&terrain);
        Ok(Prepared { terrain, chunk: Some((address, revision)), built })
    }

    /// Makes the change that was prepared, exactly as the plain call would now.
    ///
    /// Where the world has changed since, the work is done again, so an old result never undoes a newer piece
    /// or a newer voxel outside its box. Fails as the plain call does.
    pub fn install(&mut self, prepared: Prepared) -> Result<(), Error> {
        let Prepared { terrain, chunk, built } = prepared;
        match chunk {
            Some((address, revision)) => self.write_chunk(&terrain, address, revision, Some(&built)),
            None => self.write(&terrain, Arrival::Load, Some(&built)),
        }
    }

    /// Builds a chunk's walk tables and stored moves for every registered body now, and not when they are
    /// first needed.
    pub fn warm(&self, chunk: ChunkPos) {
        let bodies = (0..self.bodies().len()).map(|index| crate::BodyId::from_index(index as u8));
        for walker in bodies.flat_map(|body| self.walker(body, crate::Mover::ANYONE)) {
            walker.layer(chunk, 0);
            self.grid.chunk(chunk).inspect(|chunk| _ = chunk.summaries(walker.id.index(), walker.body));
        }
    }

    fn build_terrain(&self, terrain: &TerrainBox) -> Built {
        let mut grid = self.grid.clone();
        // A load that will be refused must not take its memory here.
        let chunks = terrain.bounds.chunks().take(if grid.check_room_for(terrain, 0).is_ok() {
            usize::MAX
        } else {
            0
        });
        let mut from: Vec<_> = chunks.map(|pos| (pos, self.chunk_stamp(pos))).collect();
        from.sort_by_key(|&(pos, _)| pos);
        for &(pos, _) in &from {
            grid.write_terrain(pos, terrain);
            warm(&grid, pos);
        }
        Built { grid, from }
    }
}

fn warm(grid: &Grid, pos: ChunkPos) {
    if let Some(chunk) = grid.chunk(pos) {
        for (index, body) in grid.bodies().iter().enumerate() {
            chunk.table(index, body);
        }
    }
}
