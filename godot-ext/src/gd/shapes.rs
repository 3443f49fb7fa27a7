//! Core's geometry for Godot's physics and its occlusion culling.

use std::collections::BTreeMap;

use godot::prelude::*;
use wallwalk_core::mesh;
use wallwalk_core::space::CHUNK_SIZE;
use wallwalk_core::{ChunkPos, PieceId};

use super::core::WallwalkCore;
use super::meshes::{indices, vectors};

/// The side of the squares that a chunk's boxes are sorted into, in metres.
const SQUARE: f32 = 8.0;

/// The shapes that `WallwalkColliders` and `WallwalkPieceView` hand to the engine. It may change in any release.
///
/// X and Z count from a chunk's corner, and Y from zero.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct WallwalkShapes;

#[godot_api]
impl WallwalkShapes {
    /// For each chunk, a number that changes with its terrain's faces, and one that changes with its boxes.
    #[func]
    fn versions(mut world: Gd<WallwalkCore>, chunks: Array<Vector2i>) -> PackedInt64Array {
        let chunks: Vec<_> = chunks.iter_shared().map(address).collect();
        let versions = world.bind_mut().ask(|state| {
            let world = state.session.world();
            let both =
                |&chunk: &ChunkPos| [mesh::terrain_version(world, chunk), world.collision_version(chunk)];
            Ok(chunks.iter().flat_map(both).map(|version| version as i64).collect::<Vec<_>>())
        });
        versions.unwrap_or_default().into()
    }

    /// The triangles of a chunk's solid and clear terrain, as it is drawn.
    #[func]
    fn ground(mut world: Gd<WallwalkCore>, chunk: Vector2i) -> PackedVector3Array {
        let meshed = world.bind_mut().ask(|state| mesh::terrain(state.session.world(), address(chunk)));
        let parts = meshed.iter().flat_map(|it| [&it.ground, &it.clear]);
        let corners = parts.flat_map(|part| part.indices.iter().map(|&index| part.positions[index as usize]));
        vectors(&corners.collect::<Vec<_>>())
    }

    /// For each 8 m square of a chunk with any, `[pieces, corners]`: each box's piece, and its least and greatest
    /// corner. A wall has no thickness.
    #[func]
    fn boxes(mut world: Gd<WallwalkCore>, chunk: Vector2i) -> VarDictionary {
        let boxes = world.bind_mut().ask(|state| Ok(state.session.world().collision_boxes(address(chunk))));
        let corner = [chunk.x, chunk.y, 0].map(|chunks| f64::from(chunks) * f64::from(CHUNK_SIZE));
        let mut squares = BTreeMap::<_, (Vec<i64>, Vec<_>)>::new();
        for part in boxes.iter().flatten() {
            let ends = [part.min, part.max]
                .map(|end| [0, 1, 2].map(|axis| (end.metres()[axis] - corner[axis]) as f32));
            let square = [0, 1].map(|axis| (ends[0][axis] / SQUARE) as i32);
            let (pieces, corners) = squares.entry(square).or_default();
            pieces.push(part.piece.key() as i64);
            corners.extend(ends);
        }
        let entry = |(square, (pieces, corners)): ([i32; 2], (Vec<i64>, Vec<_>))| {
            let both = [PackedInt64Array::from(pieces).to_variant(), vectors(&corners).to_variant()];
            (Vector2i::from_array(square).to_variant(), VarArray::from_iter(both).to_variant())
        };
        squares.into_iter().map(entry).collect()
    }

    /// The corners of a slope that stands in for a kind of stairs, placed as `WallwalkMeshes.piece` is. Empty for
    /// any other kind.
    #[func]
    fn ramp(mut world: Gd<WallwalkCore>, kind: GString) -> PackedVector3Array {
        vectors(&world.bind_mut().ask_kind(&kind, mesh::ramp).unwrap_or_default())
    }

    /// What these pieces hide, as the `[vertices, indices]` of an occluder.
    #[func]
    fn occluder(mut world: Gd<WallwalkCore>, pieces: PackedInt64Array, chunk: Vector2i) -> VarArray {
        let ids = pieces.as_slice().iter().map(|&key| PieceId::from_key(key as u64));
        let hiding =
            world.bind_mut().ask(|state| Ok(mesh::occluder(state.session.world(), ids, address(chunk))));
        let hiding = hiding.unwrap_or_default();
        VarArray::from_iter([vectors(&hiding.positions).to_variant(), indices(&hiding.indices).to_variant()])
    }

    /// Every entity, as `[ids, bodies, feet, is_character]`, with its feet counted from the origin.
    #[func]
    fn entities(mut world: Gd<WallwalkCore>) -> VarArray {
        let all = world.bind_mut().ask(|state| {
            let placed = state.session.zone().entities().map(|it| {
                let free = it.character.map(|character| state.frame.outward(character.feet.metres()));
                (it, super::narrow(free.unwrap_or_else(|| state.frame.feet(it.at))))
            });
            Ok(placed.collect::<Vec<_>>())
        });
        let all = all.unwrap_or_default();
        VarArray::from_iter([
            all.iter().map(|(it, _)| it.id as i64).collect::<PackedInt64Array>().to_variant(),
            all.iter().map(|(it, _)| it.body.index() as i32).collect::<PackedInt32Array>().to_variant(),
            all.iter().map(|&(_, feet)| feet).collect::<PackedVector3Array>().to_variant(),
            all.iter()
                .map(|(it, _)| u8::from(it.character.is_some()))
                .collect::<PackedByteArray>()
                .to_variant(),
        ])
    }
}

fn address(chunk: Vector2i) -> ChunkPos {
    ChunkPos::new(chunk.x, chunk.y)
}
