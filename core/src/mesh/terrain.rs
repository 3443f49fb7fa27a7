//! One chunk of terrain as meshes that meet its neighbours' without a seam.

use alloc::vec::Vec;

use super::{Mesh, ground, liquid};
use crate::space::{CHUNK_SIZE, ChunkPos};
use crate::store::Digest;
use crate::terrain::{Column, Matter, Run};
use crate::{Error, World};

/// The most quads in one mesh of one chunk. Real ground takes 1,000 to 10,000.
pub const MAX_TERRAIN_QUADS: usize = 1 << 20;

/// How many tiles round a chunk have a part in its mesh.
pub(super) const RING: i32 = 3;

/// A chunk's terrain. x and y count from the chunk's corner, and z from 0.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TerrainMesh {
    /// Solid terrain, smoothed by its occupancy, with its caves.
    pub ground: Mesh,
    /// Clear terrain, such as glass.
    pub clear: Mesh,
    /// Cover, such as leaves.
    pub cover: Mesh,
    /// The open faces of water.
    pub water: Mesh,
    /// The open faces of lava.
    pub lava: Mesh,
}

/// Meshes a chunk's terrain. It reads a [`Snapshot`](crate::Snapshot) as well, on any thread.
///
/// Fails past [`MAX_TERRAIN_QUADS`].
pub fn terrain(world: &World, chunk: ChunkPos) -> Result<TerrainMesh, Error> {
    let (corner, mut cursor) = (chunk.corner(), world.grid.cursor());
    let columns = Patch::all().map(|(x, y)| cursor.column(corner.offset(x, y)));
    let patch = Patch(columns.collect());
    let has_veils = world.grid.chunk(chunk).is_some_and(|chunk| chunk.has_veils());
    let veil = |matter| if has_veils { ground::mesh(&patch, matter) } else { Ok(Mesh::default()) };
    Ok(TerrainMesh {
        ground: ground::mesh(&patch, Matter::Solid)?,
        clear: veil(Matter::Clear)?,
        cover: veil(Matter::Cover)?,
        water: liquid::mesh(&patch, Matter::Water)?,
        lava: liquid::mesh(&patch, Matter::Lava)?,
    })
}

/// A number that changes when [`terrain`] would give another mesh, which the chunks round this one can cause.
///
/// Compare it within one run of a program, as with a [`Stamp`](crate::Stamp).
pub fn terrain_version(world: &World, chunk: ChunkPos) -> u64 {
    let mut digest = Digest::new();
    for index in 0..9 {
        let near = ChunkPos::new(chunk.x.wrapping_add(index % 3 - 1), chunk.y.wrapping_add(index / 3 - 1));
        digest.add(world.terrain_stamp(near).number());
    }
    digest.finish()
}

/// The columns of a chunk and of a [`RING`] round it.
pub(super) struct Patch<'a>(Vec<Column<'a>>);

impl Patch<'_> {
    fn all() -> impl Iterator<Item = (i32, i32)> {
        (-RING..CHUNK_SIZE + RING).flat_map(|y| (-RING..CHUNK_SIZE + RING).map(move |x| (x, y)))
    }

    /// The loaded columns of the chunk itself.
    pub(super) fn own(&self) -> impl Iterator<Item = (i32, i32)> {
        let inside = |at: i32| (0..CHUNK_SIZE).contains(&at);
        Self::all().filter(move |&(x, y)| inside(x) && inside(y) && !self.column(x, y).is_empty())
    }

    /// Empty if it is not loaded.
    pub(super) fn column(&self, x: i32, y: i32) -> &[Run] {
        self.blocks(x, y).runs
    }

    pub(super) fn blocks(&self, x: i32, y: i32) -> Column<'_> {
        self.0[((y + RING) * (CHUNK_SIZE + 2 * RING) + x + RING) as usize]
    }
}

pub(super) fn check_size(mesh: &Mesh) -> Result<(), Error> {
    if mesh.indices.len() > 6 * MAX_TERRAIN_QUADS {
        return Err(Error::limit(format_args!(
            "the chunk's terrain is past the limit of {MAX_TERRAIN_QUADS} quads in a mesh"
        )));
    }
    Ok(())
}
