//! The faces of one matter's voxels, with their corners moved as its [`Relief`] says.
//!
//! Faces that meet share every point of their common edge, so there is no hole or seam. The three vertices of a
//! triangle have one block id.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::relief::{Mass, Relief};
use super::terrain::{Patch, check_size};
use super::{Mesh, Vector, metres, unit};
use crate::Error;
use crate::space::{HEIGHT_UNITS, Side};
use crate::terrain::Matter;

/// A top gets a vertex in its middle if it would be this far from its true height there: 4 cm.
const SAG: i32 = 10;

/// A tile's corners from its south-west one, anticlockwise.
const CORNERS: [(i32, i32); 4] = [(0, 0), (1, 0), (1, 1), (0, 1)];

type Corner = (i32, i32);

pub(super) fn mesh(patch: &Patch<'_>, matter: Matter) -> Result<Mesh, Error> {
    let relief = Relief::new(patch, matter);
    let mut faces =
        Faces { patch, relief: &relief, mesh: Mesh::default(), tops: HashMap::with_capacity(2048) };
    for (x, y) in patch.own() {
        for mass in relief.masses(x, y) {
            faces.top(x, y, mass);
            // Where the terrain that was handed over ends, there is no underside to see.
            if mass.bottom > patch.column(x, y)[0].bottom() {
                faces.underside(x, y, mass);
            }
            Side::ALL.into_iter().try_for_each(|side| faces.sides(x, y, mass, side))?;
            check_size(&faces.mesh)?;
        }
    }
    Ok(faces.mesh)
}

struct Faces<'a> {
    patch: &'a Patch<'a>,
    relief: &'a Relief,
    mesh: Mesh,
    /// The vertices that tops share, by corner, drawn height and block id.
    tops: HashMap<(Corner, i32, u32), u32>,
}

fn point((x, y): Corner, height: i32) -> Vector {
    [x as f32, y as f32, metres(height)]
}

fn normal([east, north]: [i32; 2], count: i32) -> Vector {
    unit([-metres(east), -metres(north), count as f32])
}

impl Faces<'_> {
    fn top(&mut self, x: i32, y: i32, &Mass { top, id, slope, .. }: &Mass) {
        let corners = CORNERS.map(|(east, north)| {
            let (corner, levels) = ((x + east, y + north), self.relief.levels((x + east, y + north)));
            let level = levels[levels.partition_point(|level| level.height < top)];
            let vertex =
                || self.mesh.vertex(point(corner, level.drawn), normal(level.slope.0, level.slope.1));
            (*self.tops.entry((corner, level.drawn, id)).or_insert_with(vertex), level.drawn)
        });
        let ([a, b, c, d], heights) = (corners.map(|corner| corner.0), corners.map(|corner| corner.1));
        let sags = [0, 1].map(|first| (top - heights[first].midpoint(heights[first + 2])).abs());
        if sags[0].min(sags[1]) > SAG {
            let middle = self.mesh.vertex([x as f32 + 0.5, y as f32 + 0.5, metres(top)], normal(slope, 1));
            self.mesh.indices.extend([a, b, middle, b, c, middle, c, d, middle, d, a, middle]);
        } else {
            self.mesh.join(if sags[0] <= sags[1] { [a, b, c, d] } else { [b, c, d, a] });
        }
        self.mesh.name_vertices(id);
    }

    fn underside(&mut self, x: i32, y: i32, mass: &Mass) {
        let [a, b, c, d] = CORNERS.map(|(east, north)| point((x + east, y + north), mass.bottom));
        self.mesh.quad([d, c, b, a], [0.0, 0.0, -1.0]);
        self.mesh.name_vertices(self.id_at(x, y, mass.bottom));
    }

    /// The parts of a mass's side that a loaded column leaves open, voxel by voxel.
    fn sides(&mut self, x: i32, y: i32, mass: &Mass, side: Side) -> Result<(), Error> {
        let (east, north) = side.offset();
        let Some(lowest) = self.patch.column(x + east, y + north).first() else { return Ok(()) };
        let others = self.relief.masses(x + east, y + north);
        let others = others[others.partition_point(|other| other.top <= mass.bottom)..].iter();
        let mut low = mass.bottom.max(lowest.bottom());
        for (bottom, top) in others.map(|other| (other.bottom, other.top)).chain([(mass.top, mass.top)]) {
            while low < bottom.min(mass.top) {
                let high = ((low.div_euclid(HEIGHT_UNITS) + 1) * HEIGHT_UNITS).min(mass.top);
                self.wall(x, y, side, low, high);
                check_size(&self.mesh)?;
                low = high;
            }
            low = low.max(top);
            if low >= mass.top {
                break;
            }
        }
        Ok(())
    }

    /// A strip between two upright edges, each with a vertex wherever another face may end.
    fn wall(&mut self, x: i32, y: i32, side: Side, low: i32, high: i32) {
        let (relief, (east, north)) = (self.relief, side.offset());
        let corners =
            [1, 2].map(|turn| CORNERS[(side as usize + turn) % 4]).map(|(east, north)| (x + east, y + north));
        let ends = corners.map(|corner| [low, high].map(|height| relief.drawn(corner, height)));
        if ends.iter().all(|[low, high]| low == high) {
            return;
        }
        let [left, right] = [0, 1].map(|edge| {
            let levels = relief.levels(corners[edge]);
            let above = levels[levels.partition_point(|level| level.height <= low)..].iter();
            let between = above.take_while(|level| level.height < high).map(|level| level.drawn);
            let mut heights: Vec<i32> =
                [ends[edge][0]].into_iter().chain(between).chain([ends[edge][1]]).collect();
            heights.dedup();
            let first = self.mesh.positions.len() as u32;
            for &height in &heights {
                self.mesh.vertex(point(corners[edge], height), [east as f32, north as f32, 0.0]);
            }
            (first, first + heights.len() as u32 - 1)
        });
        self.mesh.indices.extend((right.0..right.1).flat_map(|vertex| [left.0, vertex, vertex + 1]));
        self.mesh.indices.extend((left.0..left.1).flat_map(|vertex| [vertex, right.1, vertex + 1]));
        self.mesh.name_vertices(self.id_at(x, y, low));
    }

    fn id_at(&self, x: i32, y: i32, height: i32) -> u32 {
        self.patch.blocks(x, y).block(height.div_euclid(HEIGHT_UNITS)).id()
    }
}
