//! A kind drawn as the cells that it blocks, and which chunk draws each piece.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Mesh, Vector, metres};
use crate::overlay::{Corners, merged};
use crate::pieces::{Blocks, Catalogue, Cell, Kind};
use crate::space::{CHUNK_SIZE, ChunkPos, HEIGHT_UNITS, Side, Turns};
use crate::{Piece, PieceId, World};

const WALL_THICKNESS: f32 = 0.2;
const DOOR_THICKNESS: f32 = 0.1;
/// The width of a door's frame.
const JAMB: f32 = 0.08;
const JAMB_THICKNESS: f32 = 0.26;
/// Fills stand this far proud of a slab in the same voxel, so that their faces do not flicker.
const PROUD: f32 = 0.004;

/// One kind's mesh, not turned.
///
/// (0, 0, 0) is the middle of the bottom of its origin voxel. So a piece is drawn at its origin plus
/// (0.5, 0.5, 0), turned by −90° about z for each of its turns.
pub fn piece(kind: &Kind) -> Mesh {
    let mut mesh = fixed(kind);
    for (axis, part) in walls(kind.cells(Turns::new(0))) {
        wall(&mut mesh, kind, axis, part);
    }
    mesh
}

/// A door or a hatch as its frame, and the leaf that swings, each placed as [`piece`] is.
///
/// The leaf of a door is its walls. All of a hatch is leaf.
pub fn door(kind: &Kind) -> [Mesh; 2] {
    let (mut frame, mut leaf) = (fixed(kind), Mesh::default());
    for (axis, [min, max]) in walls(kind.cells(Turns::new(0))) {
        let (along, mut inner) = (1 - axis, [min, max]);
        (inner[0][along], inner[1][along]) = (min[along] + JAMB, max[along] - JAMB);
        inner[1][2] -= JAMB.min((max[2] - min[2]) / 2.0);
        wall(&mut leaf, kind, axis, inner);
        for (from, to, bottom) in [
            (min[along], inner[0][along], min[2]),
            (inner[1][along], max[along], min[2]),
            (inner[0][along], inner[1][along], inner[1][2]),
        ] {
            let (mut low, mut high) = ([min[0], min[1], bottom], max);
            (low[along], high[along]) = (from, to);
            (low[axis], high[axis]) = (min[axis] - JAMB_THICKNESS / 2.0, max[axis] + JAMB_THICKNESS / 2.0);
            frame.cuboid(low, high);
        }
    }
    if leaf.is_empty() { [leaf, frame] } else { [frame, leaf] }
}

/// Faces that lie within some pieces and hide what is behind them, from either side. Doors and what can be seen through
/// have none. x and y count from a chunk's corner, and z from 0.
pub fn occluder(world: &World, pieces: impl IntoIterator<Item = PieceId>, chunk: ChunkPos) -> Mesh {
    let (mut mesh, mut known) = (Mesh::default(), BTreeMap::new());
    for piece in pieces.into_iter().filter_map(|id| world.piece(id)) {
        let Ok(kind) = world.catalogue().kind(piece.kind) else { continue };
        if kind.door || !kind.blocks.contains(Blocks::SIGHT) {
            continue;
        }
        let parts = known.entry((piece.kind, piece.turns.count())).or_insert_with(|| {
            let cells = kind.cells(piece.turns);
            walls(cells).map(|(_, part)| part).chain(fills(cells)).collect::<Vec<_>>()
        });
        let from_corner =
            |tile: i32, chunk: i32| (i64::from(tile) - i64::from(chunk) * i64::from(CHUNK_SIZE)) as f32;
        let by = [
            from_corner(piece.origin.x, chunk.x) + 0.5,
            from_corner(piece.origin.y, chunk.y) + 0.5,
            piece.origin.z as f32,
        ];
        for part in parts.iter() {
            let [min, max] = part.map(|corner| [0, 1, 2].map(|axis| corner[axis] + by[axis]));
            match (0..3).find(|&axis| min[axis] == max[axis]).or(kind.is_slab().then_some(2)) {
                Some(axis) => mesh.face(min, max, axis, false),
                None => mesh.cuboid(min, max),
            }
        }
    }
    mesh
}

/// The pieces that a chunk draws, earliest placed first. Each piece is drawn by one chunk: its [`home_chunk`].
pub fn pieces(world: &World, chunk: ChunkPos) -> Vec<Piece> {
    let slots = world.slots_in_chunk(chunk).into_iter();
    let pieces = slots.map(|slot| world.records.get(slot).piece(world.catalogue()));
    pieces.filter(|piece| home_chunk(world.catalogue(), piece) == chunk).collect()
}

/// The chunk that draws a piece: that of its first cell.
pub fn home_chunk(catalogue: &Catalogue, piece: &Piece) -> ChunkPos {
    let first = catalogue.kind(piece.kind).ok().and_then(|kind| kind.cells(piece.turns).first());
    let offset = first.map(|cell| cell.offset).unwrap_or_default();
    piece.origin.tile().offset(offset.x, offset.y).chunk()
}

/// A kind's fills and ladders.
fn fixed(kind: &Kind) -> Mesh {
    let (cells, mut mesh) = (kind.cells(Turns::new(0)), Mesh::default());
    let proud = if kind.is_slab() { 0.0 } else { PROUD };
    for [min, max] in fills(cells) {
        mesh.cuboid([min[0] - proud, min[1] - proud, min[2]], [max[0] + proud, max[1] + proud, max[2]]);
    }
    for cell in cells.iter().filter(|cell| cell.ladder) {
        let [min, max] = corners(part(cell, 0, u8::MAX));
        let rails = ([max[0] - 0.22, min[1] + 0.2, min[2]], [max[0] - 0.14, max[1] - 0.2, max[2]]);
        lattice(&mut mesh, 1, rails.0, rails.1, 3);
    }
    mesh
}

fn fills(cells: &[Cell]) -> impl Iterator<Item = [Vector; 2]> {
    merged(cells.iter().filter(|cell| cell.fill > 0).map(|cell| part(cell, 0, cell.fill)))
        .into_iter()
        .map(corners)
}

/// Each flat wall, and the axis that it lies across.
fn walls(cells: &[Cell]) -> impl Iterator<Item = (usize, [Vector; 2])> {
    // Each wall is on two cells, so the east and north borders hold them all.
    [Side::East, Side::North].into_iter().enumerate().flat_map(|(axis, side)| {
        let walls = cells.iter().filter_map(|cell| {
            let mut wall = cell.wall(side).map(|band| part(cell, band.low, band.high))?;
            wall[0][axis] = wall[1][axis];
            Some(wall)
        });
        merged(walls).into_iter().map(move |wall| (axis, corners(wall)))
    })
}

fn part(cell: &Cell, low: u8, high: u8) -> Corners {
    let (at, z) = (cell.offset, cell.offset.z * HEIGHT_UNITS);
    [[at.x, at.y, z + i32::from(low)], [at.x + 1, at.y + 1, z + i32::from(high)]]
}

fn corners(part: Corners) -> [Vector; 2] {
    part.map(|[x, y, z]| [x as f32 - 0.5, y as f32 - 0.5, metres(z)])
}

/// A flat wall across `axis`, given thickness. One that can be seen through is drawn as a fence.
fn wall(mesh: &mut Mesh, kind: &Kind, axis: usize, [mut min, mut max]: [Vector; 2]) {
    let solid = kind.blocks.contains(Blocks::SIGHT);
    let thickness = if solid && !kind.door { WALL_THICKNESS } else { DOOR_THICKNESS };
    (min[axis], max[axis]) = (min[axis] - thickness / 2.0, max[axis] + thickness / 2.0);
    if solid {
        mesh.cuboid(min, [max[0], max[1], max[2] + PROUD * (1 + axis) as f32]);
    } else {
        lattice(mesh, 1 - axis, min, max, 1 + (max[2] - min[2]) as usize);
    }
}

/// Two posts at the ends of a box along an axis, and bars between them.
fn lattice(mesh: &mut Mesh, along: usize, min: Vector, max: Vector, bars: usize) {
    const WIDTH: f32 = 0.08;
    let between = |from: f32, to: f32, bottom: f32, top: f32| {
        let (mut min, mut max) = ([min[0], min[1], bottom], [max[0], max[1], top]);
        (min[along], max[along]) = (from, to);
        (min, max)
    };
    let posts = [min[along], max[along] - WIDTH].map(|from| between(from, from + WIDTH, min[2], max[2]));
    let bars = (0..bars).map(|bar| {
        let middle = min[2] + (max[2] - min[2]) * (bar as f32 + 0.5) / bars as f32;
        between(min[along] + WIDTH, max[along] - WIDTH, middle - WIDTH / 2.0, middle + WIDTH / 2.0)
    });
    posts.into_iter().chain(bars).for_each(|(min, max)| mesh.cuboid(min, max));
}
