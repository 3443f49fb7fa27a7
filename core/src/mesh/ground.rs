//! Smooth ground by surface nets, straight from the runs.
//!
//! A sample sits in the middle of each voxel's bottom, and is inside if the voxel holds anything solid. Its
//! value is the way up or down to the nearest surface of its column, so on a slope the mesh passes through the
//! true tops. Only the samples next to a surface are ever taken.

use core::ops::Range;

use hashbrown::HashMap;

use super::terrain::{Patch, check_size};
use super::{Mesh, Vector, metres, unit};
use crate::Error;
use crate::space::HEIGHT_UNITS;
use crate::terrain::{Run, runs};

/// Values stop here, in metres, which keeps cliffs upright and near the border between their tiles.
const REACH: i32 = 3;

pub(super) fn mesh(patch: &Patch<'_>) -> Result<Mesh, Error> {
    let mut net = Net { patch, mesh: Mesh::default(), cells: HashMap::with_capacity(2048) };
    for (x, y) in patch.own() {
        let column = patch.column(x, y);
        for solid in solids(column) {
            net.cross([x, y, solid.end - 1], 2, true)?;
            // Where the terrain that was handed over ends, there is no underside to see.
            if solid.start > column[0].first() {
                net.cross([x, y, solid.start - 1], 2, false)?;
            }
        }
        for (axis, other) in [patch.column(x + 1, y), patch.column(x, y + 1)].into_iter().enumerate() {
            for (solid, open, outward) in [(column, other, true), (other, column, false)] {
                for z in exposed(solid, open) {
                    net.cross([x, y, z], axis, outward)?;
                }
            }
        }
    }
    Ok(net.mesh)
}

/// The unbroken stretches of voxels that hold anything solid, rising.
fn solids(column: &[Run]) -> impl Iterator<Item = Range<i32>> {
    let stretches = column.chunk_by(|a, b| a.is_solid() && b.is_solid() && a.last() + 1 == b.first());
    stretches.filter(|runs| runs[0].is_solid()).map(|runs| runs[0].first()..runs[runs.len() - 1].last() + 1)
}

/// Each z at which one column is solid and a loaded one beside it is not.
fn exposed(solid: &[Run], open: &[Run]) -> impl Iterator<Item = i32> {
    let mut from = open.first().map_or(i32::MAX, |lowest| lowest.first());
    let gaps = solids(open).chain(core::iter::once(i32::MAX..i32::MAX));
    gaps.map(move |next| core::mem::replace(&mut from, next.end)..next.start).flat_map(move |gap| {
        let beside = runs::within(solid, gap.start, gap.end - 1).filter(|run| run.is_solid());
        beside.flat_map(move |run| run.first().max(gap.start)..(run.last() + 1).min(gap.end))
    })
}

/// A sample's value: above 0 inside the ground, below 0 outside.
fn sample(column: &[Run], z: i32) -> f32 {
    let z = z.max(column[0].first());
    let (height, mut depth) = (z * HEIGHT_UNITS, -REACH * HEIGHT_UNITS);
    let mut near = runs::within(column, z - REACH, z + REACH).filter(|run| run.is_solid()).peekable();
    while let Some(mut run) = near.next() {
        let bottom = if run == column[0] { height - REACH * HEIGHT_UNITS } else { run.bottom() };
        while let Some(above) = near.next_if(|above| above.first() == run.last() + 1) {
            run = above;
        }
        // A sample on an underside is inside, and one on a top is outside.
        depth = depth.max((run.top() - height).min(height - bottom + 1));
    }
    metres(depth.min(REACH * HEIGHT_UNITS)) - 0.001
}

struct Net<'a> {
    patch: &'a Patch<'a>,
    mesh: Mesh,
    /// The vertex of each cell of eight samples, by its least one.
    cells: HashMap<[i32; 3], u32>,
}

impl Net<'_> {
    /// Adds the quad round the edge that leads along an axis from a sample, facing that way if `outward`.
    fn cross(&mut self, from: [i32; 3], axis: usize, outward: bool) -> Result<(), Error> {
        let mut corners = [(-1, -1), (0, -1), (0, 0), (-1, 0)].map(|(u, v)| {
            let mut cell = from;
            cell[(axis + 1) % 3] += u;
            cell[(axis + 2) % 3] += v;
            *self.cells.entry(cell).or_insert_with(|| {
                let (position, normal) = vertex(self.patch, cell);
                self.mesh.vertex(position, normal)
            })
        });
        if !outward {
            corners.reverse();
        }
        self.mesh.join(corners);
        check_size(&self.mesh)
    }
}

/// The mean of the points where the surface crosses a cell's edges, and the way out of the ground there.
fn vertex(patch: &Patch<'_>, [x, y, z]: [i32; 3]) -> (Vector, Vector) {
    let columns = [0, 1, 2, 3].map(|corner| patch.column(x + (corner & 1), y + (corner >> 1)));
    // A column that is not loaded copies one that is, so the ground runs level up to the world's edge.
    let column = |corner: usize| (0..4).map(|flip| columns[corner ^ flip]).find(|column| !column.is_empty());
    let values: [f32; 8] = core::array::from_fn(|corner| {
        column(corner & 3).map_or(0.0, |column| sample(column, z + (corner >> 2) as i32))
    });
    let (mut sum, mut crossings, mut normal) = ([0.0; 3], 0.0, [0.0; 3]);
    for (corner, axis) in (0..8).flat_map(|corner| (0..3).map(move |axis| (corner, axis))) {
        let (here, there) = (values[corner], values[corner | 1 << axis]);
        normal[axis] += here - there;
        if (here > 0.0) != (there > 0.0) {
            for (part, sum) in sum.iter_mut().enumerate() {
                *sum += if part == axis { here / (here - there) } else { (corner >> part & 1) as f32 };
            }
            crossings += 1.0;
        }
    }
    let within = sum.map(|sum| if crossings > 0.0 { sum / crossings } else { 0.5 });
    ([x as f32 + 0.5 + within[0], y as f32 + 0.5 + within[1], z as f32 + within[2]], unit(normal))
}
