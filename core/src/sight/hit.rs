//! What a ray hit.

use serde::{Deserialize, Serialize};

use crate::overlay::PieceId;
use crate::space::{Point, Voxel};

/// A face of what was hit, named for the way that it looks.
///
/// The numbers are stable: bindings carry them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Face {
    /// It looks east.
    East,
    /// It looks north.
    North,
    /// It looks west.
    West,
    /// It looks south.
    South,
    /// It looks up.
    Top,
    /// It looks down.
    Bottom,
}

impl Face {
    /// Every face, in the order of its number.
    pub const ALL: [Self; 6] = [Self::East, Self::North, Self::West, Self::South, Self::Top, Self::Bottom];

    /// The word that scenarios and bindings use, such as `top`.
    pub const fn name(self) -> &'static str {
        ["east", "north", "west", "south", "top", "bottom"][self as usize]
    }

    /// The (x, y, z) that points out of it.
    #[inline]
    pub const fn normal(self) -> [i32; 3] {
        [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]][self as usize]
    }
}

/// The first thing that a ray touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Where: exactly on the face, and along it rounded toward the ray's start.
    pub point: Point,
    /// `None` if the ray began inside it.
    pub face: Option<Face>,
    /// From the ray's start, in 1/256 m.
    pub distance: u32,
    /// `None` for terrain.
    pub piece: Option<PieceId>,
    /// The voxel that was hit; for a wall, the one on the ray's side.
    pub voxel: Voxel,
}

impl Hit {
    /// The point one unit off the face: where to put a blast. A point in a wall's own plane is on both its sides.
    pub fn outside(&self) -> Point {
        let [x, y, z] = self.face.map_or([0; 3], Face::normal);
        let Point { x: at_x, y: at_y, z: at_z } = self.point;
        Point::new(at_x.saturating_add(x), at_y.saturating_add(y), at_z.saturating_add(z))
    }
}
