//! Sloped looks for roofs, whose cells are flat tiers.
//!
//! A roof rises by half a metre a tile from its edge, for a metre at most, and is at that height wherever it meets the
//! tier above. Each height depends only on the tiles round its point, so neighbours meet without a seam.

use alloc::vec::Vec;

use super::{Mesh, Vector, metres};
use crate::overlay::span;
use crate::pieces::Kind;
use crate::space::{Tile, Turns};
use crate::{Piece, PieceId, Voxel, World, names};

/// How many tiles a roof takes to rise by its whole metre.
const RUN: i32 = 2;
/// The longest side of a roof, in tiles.
const WIDEST: i32 = 2;

/// How high the corners of a roof's tiles are drawn above its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoofShape([[u8; WIDEST as usize + 1]; WIDEST as usize + 1]);

impl RoofShape {
    /// The shape that a piece has among its neighbours, if it is a roof: a light, square slab of one or two tiles a
    /// side, with "roof" in its name. Draw it turned about its middle by the turns, and then as the piece is.
    ///
    /// Shapes that differ only by a turn are the same shape, so a town needs few meshes.
    pub fn of(world: &World, piece: &Piece) -> Option<(Self, Turns)> {
        let kind = world.catalogue().kind(piece.kind).ok()?;
        let (side, least) = (side(kind)?, kind.bounds(Turns::new(0)).min);
        let turned = |turns: Turns| {
            let mut shape = Self(Default::default());
            for (x, y) in (0..=side).flat_map(|x| (0..=side).map(move |y| (x, y))) {
                // In half metres: from the square's middle, then from that of the origin voxel.
                let (east, north) = turns.apply(2 * x - side, 2 * y - side);
                let (east, north) = (east + side + 2 * least.x - 1, north + side + 2 * least.y - 1);
                let (east, north) = piece.turns.apply(east, north);
                let corner = piece.origin.tile().offset((east + 1) / 2, (north + 1) / 2);
                shape.0[x as usize][y as usize] = lift(world, corner, piece.origin.z + least.z);
            }
            (shape, turns)
        };
        Turns::ALL.into_iter().map(turned).min_by_key(|&(shape, _)| shape)
    }

    /// The shape as a number below 2¹⁸, for a binding to hand to its host.
    pub fn number(self) -> u32 {
        self.0.as_flattened().iter().rev().fold(0, |number, &lift| number << 2 | u32::from(lift))
    }

    /// The shape that has this [`number`](Self::number).
    pub fn from_number(number: u32) -> Self {
        Self(core::array::from_fn(|x| core::array::from_fn(|y| (number >> (6 * x + 2 * y)) as u8 & 3)))
    }

    /// A roof of this shape, placed as [`piece`](super::piece) is. It is empty for a kind that is no roof.
    pub fn mesh(self, kind: &Kind) -> Mesh {
        let (Some(side), mut mesh) = (side(kind), Mesh::default()) else { return Mesh::default() };
        let (least, fill) = (kind.bounds(Turns::new(0)).min, kind.cells(Turns::new(0))[0].fill);
        let under =
            |(x, y): (i32, i32)| [(least.x + x) as f32 - 0.5, (least.y + y) as f32 - 0.5, least.z as f32];
        let over = |(x, y): (i32, i32)| -> Vector {
            let ([east, north, up], lift) = (under((x, y)), self.0[x as usize][y as usize]);
            [east, north, up + metres(fill.into()) + f32::from(lift) / RUN as f32]
        };
        for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x, y))) {
            let mut corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(over);
            // A hip or a valley runs along the steeper diagonal.
            if (corners[0][2] - corners[2][2]).abs() < (corners[1][2] - corners[3][2]).abs() {
                corners.rotate_left(1);
            }
            mesh.facet(&[corners[0], corners[1], corners[2]]);
            mesh.facet(&[corners[0], corners[2], corners[3]]);
        }
        for along in 0..side {
            let back = side - along;
            for ends in [
                [(along, 0), (along + 1, 0)],
                [(side, along), (side, along + 1)],
                [(back, side), (back - 1, side)],
                [(0, back), (0, back - 1)],
            ] {
                mesh.facet(&[under(ends[0]), under(ends[1]), over(ends[1]), over(ends[0])]);
            }
        }
        mesh.facet(&[(0, 0), (0, side), (side, side), (side, 0)].map(under));
        mesh
    }
}

/// The roofs whose [`RoofShape`] may change when one with its origin at a voxel comes or goes.
pub fn roofs_near(world: &World, at: Voxel) -> Vec<PieceId> {
    let reach = WIDEST + RUN;
    let tiles = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| at.tile().offset(x, y)));
    let mut found: Vec<_> = tiles.flat_map(|tile| roofs(world, tile, at.z - 1, at.z)).collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn side(kind: &Kind) -> Option<i32> {
    let (bounds, cells) = (kind.bounds(Turns::new(0)), kind.cells(Turns::new(0)));
    let side = bounds.max.x - bounds.min.x + 1;
    let is_square =
        side <= WIDEST && bounds.max.y - bounds.min.y + 1 == side && cells.len() as i32 == side * side;
    let is_named = || names::folded(&kind.name).collect::<alloc::string::String>().contains("roof");
    (kind.light && kind.is_slab() && !kind.door && is_square && is_named()).then_some(side)
}

fn roofs(world: &World, tile: Tile, low: i32, high: i32) -> impl Iterator<Item = PieceId> {
    let records = span::within(world.grid.cells(tile), low, high).map(|span| world.records.get(span.slot()));
    records.filter(|it| world.catalogue().kind(it.kind).ok().and_then(side).is_some()).map(|it| it.id)
}

/// How high the roof in layer `z` is at the south-west corner of a tile, in [`RUN`]ths of a metre.
fn lift(world: &World, corner: Tile, z: i32) -> u8 {
    let round = |far: i32| (-far..far).flat_map(move |x| (-far..far).map(move |y| corner.offset(x, y)));
    let has_roof = |tile, low| roofs(world, tile, low, z + 1).next().is_some();
    if round(1).any(|tile| has_roof(tile, z + 1)) {
        return RUN as u8;
    }
    (1..=RUN).take_while(|&far| round(far).all(|tile| has_roof(tile, z))).count() as u8
}
