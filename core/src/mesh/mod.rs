//! Geometry to draw, shared by every engine. No rule reads it, so here there are floats.
//!
//! Positions are in metres with x east, y north and z up. Triangles run anticlockwise seen from outside.

mod colour;
mod debug;
mod ground;
mod liquid;
mod pieces;
mod ramp;
mod relief;
mod roof;
mod terrain;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

pub use colour::{material_colour, stability_colour, strain_colour};
pub use debug::{MAX_SURFACE_COLUMNS, SurfaceMesh, flood, path, surfaces};
pub use pieces::{door, home_chunk, occluder, piece, pieces};
pub use ramp::ramp;
pub use roof::{RoofShape, roofs_near};
pub use terrain::{MAX_TERRAIN_QUADS, TerrainMesh, terrain, terrain_version};

use crate::space::{HEIGHT_UNITS, Side};

type Vector = [f32; 3];

const UP: Vector = [0.0, 0.0, 1.0];

/// Indexed triangles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// One for each vertex.
    pub positions: Vec<[f32; 3]>,
    /// One for each vertex, of length 1.
    pub normals: Vec<[f32; 3]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// In terrain, the block id of each vertex, which is the same for the three of a triangle. Otherwise empty.
    pub ids: Vec<u32>,
}

impl Mesh {
    /// Whether it has no triangles.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The triangles of terrain, sorted into meshes by what `key` makes of their block ids.
    pub fn split<K: Ord>(&self, mut key: impl FnMut(u32) -> K) -> BTreeMap<K, Self> {
        let (mut parts, mut moved) = (BTreeMap::<K, Self>::new(), alloc::vec![None; self.ids.len()]);
        for &index in self.indices.iter().filter(|_| !self.ids.is_empty()) {
            let (index, part) = (index as usize, parts.entry(key(self.ids[index as usize])).or_default());
            let new = *moved[index].get_or_insert_with(|| {
                part.ids.push(self.ids[index]);
                part.vertex(self.positions[index], self.normals[index])
            });
            part.indices.push(new);
        }
        parts
    }

    fn vertex(&mut self, position: Vector, normal: Vector) -> u32 {
        self.positions.push(position);
        self.normals.push(normal);
        self.positions.len() as u32 - 1
    }

    /// Gives a block id to the vertices that have none yet.
    fn name_vertices(&mut self, id: u32) {
        self.ids.resize(self.positions.len(), id);
    }

    fn join(&mut self, [a, b, c, d]: [u32; 4]) {
        self.indices.extend([a, b, c, a, c, d]);
    }

    fn quad(&mut self, corners: [Vector; 4], normal: Vector) {
        let corners = corners.map(|corner| self.vertex(corner, normal));
        self.join(corners);
    }

    /// A flat, convex face.
    fn facet(&mut self, corners: &[Vector]) {
        let [u, v] = [1, 2].map(|to| [0, 1, 2].map(|axis| corners[to][axis] - corners[0][axis]));
        let normal =
            unit([0, 1, 2].map(|i| u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]));
        let first = self.positions.len() as u32;
        corners.iter().for_each(|&corner| _ = self.vertex(corner, normal));
        self.indices
            .extend((2..corners.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
    }

    /// One face of the box from `min` to `max`: the one at the greater end of an axis, or at the lesser.
    fn face(&mut self, min: Vector, max: Vector, axis: usize, greater: bool) {
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let mut corners = [(min, min), (max, min), (max, max), (min, max)].map(|(along_u, along_v)| {
            let mut corner = if greater { max } else { min };
            (corner[u], corner[v]) = (along_u[u], along_v[v]);
            corner
        });
        let mut normal = [0.0; 3];
        normal[axis] = if greater { 1.0 } else { -1.0 };
        if !greater {
            corners.reverse();
        }
        self.quad(corners, normal);
    }

    fn side(&mut self, min: Vector, max: Vector, side: Side) {
        self.face(min, max, side as usize % 2, matches!(side, Side::East | Side::North));
    }

    fn cuboid(&mut self, min: Vector, max: Vector) {
        (0..6).for_each(|face| self.face(min, max, face / 2, face % 2 == 0));
    }
}

fn metres(height: i32) -> f32 {
    height as f32 / HEIGHT_UNITS as f32
}

/// A vector of length 1; straight up for one that has no direction.
fn unit(vector: Vector) -> Vector {
    let length = libm::sqrtf(vector.iter().map(|part| part * part).sum());
    if length > 1e-6 { vector.map(|part| part / length) } else { UP }
}
