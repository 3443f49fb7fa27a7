//! What the rules see: surfaces and their exit masks, paths, and floods.

use super::{Mesh, UP, Vector, metres, unit};
use crate::elements::Flood;
use crate::space::{HEIGHT_UNITS, Place, Side, Tile, VoxelBox};
use crate::{Error, Walker};

/// The most columns in one call of [`surfaces`]: 512 m square.
pub const MAX_SURFACE_COLUMNS: usize = 1 << 18;

/// How far marks float above what they mark, in metres.
const LIFT: f32 = 0.06;

/// Where a body can stand. x and y count from the area's least corner, and z from 0.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SurfaceMesh {
    /// A square on each surface of bare terrain.
    pub natural: Mesh,
    /// A square on each built surface.
    pub built: Mesh,
    /// A kerb on each border that a surface's exit mask closes.
    pub exits: Mesh,
}

/// The surfaces in a box. Columns that are not loaded have none.
///
/// Fails past [`MAX_SURFACE_COLUMNS`] and the world's limits.
pub fn surfaces(walker: &Walker<'_>, area: VoxelBox) -> Result<SurfaceMesh, Error> {
    let area = area.checked()?;
    if area.tiles().nth(MAX_SURFACE_COLUMNS).is_some() {
        return Err(Error::limit(format_args!(
            "the area is past the limit of {MAX_SURFACE_COLUMNS} columns in a mesh of surfaces"
        )));
    }
    let heights = area.min.z * HEIGHT_UNITS..(area.max.z + 1) * HEIGHT_UNITS;
    let mut mesh = SurfaceMesh::default();
    for tile in area.tiles() {
        let column = walker.surfaces(tile).into_iter().flatten();
        for surface in column.filter(|surface| heights.contains(&surface.height)) {
            let [x, y, z] = relative(tile, surface.height, area.min.tile());
            let (min, max) = ([x + 0.12, y + 0.12, z], [x + 0.88, y + 0.88, z + LIFT]);
            if surface.built { &mut mesh.built } else { &mut mesh.natural }.face(min, max, 2, true);
            for side in Side::ALL.into_iter().filter(|side| surface.exits & side.bit() != 0) {
                let (mut min, mut max, axis) = (min, [max[0], max[1], z + 0.25], side as usize % 2);
                match side {
                    Side::East | Side::North => min[axis] = max[axis] - 0.12,
                    Side::West | Side::South => max[axis] = min[axis] + 0.12,
                }
                mesh.exits.cuboid(min, max);
            }
        }
    }
    Ok(mesh)
}

/// A ribbon through the places of a path, for a body `width` tiles wide. x and y count from `origin`.
pub fn path(steps: &[Place], width: u8, origin: Tile) -> Mesh {
    const HALF: f32 = 0.12;
    let middle = |place: Place| {
        let ([x, y, z], half) = (relative(place.tile(), place.height, origin), f32::from(width) / 2.0);
        [x + half, y + half, z + 4.0 * LIFT]
    };
    let mut mesh = Mesh::default();
    for pair in steps.windows(2) {
        let (from, to) = (middle(pair[0]), middle(pair[1]));
        if pair[0].tile() == pair[1].tile() {
            let (low, high) = (from[2].min(to[2]), from[2].max(to[2]));
            mesh.cuboid([from[0] - HALF, from[1] - HALF, low], [from[0] + HALF, from[1] + HALF, high]);
        } else {
            let [x, y, _] = unit([from[1] - to[1], to[0] - from[0], 0.0]).map(|left| left * HALF);
            let beside = |at: Vector, by: f32| [at[0] + x * by, at[1] + y * by, at[2]];
            mesh.quad([beside(from, -1.0), beside(to, -1.0), beside(to, 1.0), beside(from, 1.0)], UP);
        }
    }
    mesh
}

/// The top of a flood's water. x and y count from `origin`.
pub fn flood(flood: &Flood, origin: Tile) -> Mesh {
    let mut runs = flood.runs().to_vec();
    runs.sort_by_key(|run| (run.top, run.tile));
    let mut mesh = Mesh::default();
    for strip in runs.chunk_by(|a, b| a.top == b.top && a.tile.beside(Side::North) == b.tile) {
        let [x, y, z] = relative(strip[0].tile, strip[0].top, origin);
        mesh.face([x, y, z], [x + 1.0, y + strip.len() as f32, z], 2, true);
    }
    mesh
}

fn relative(tile: Tile, height: i32, origin: Tile) -> Vector {
    [tile.x.wrapping_sub(origin.x) as f32, tile.y.wrapping_sub(origin.y) as f32, metres(height)]
}
