//! Core's geometry as Godot's meshes.

use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::obj::IndexEnum;
use godot::prelude::*;
use wallwalk_core::mesh::{self, Mesh};
use wallwalk_core::{Error, FULL_STABILITY, PieceId, Place, VoxelBox, sync};

use super::core::WallwalkCore;
use super::walker::WallwalkWalkerCore;
use super::wide;
use crate::frame::swap;

/// The geometry and colours that the addon's views draw, for a game that makes views of its own.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct WallwalkMeshes;

#[godot_api]
impl WallwalkMeshes {
    /// How many numbers `looks` gives for each piece.
    #[constant]
    const LOOK_NUMBERS: i32 = 9;
    /// In the flags of `looks`: the piece is on fire.
    #[constant]
    const BURNING: i32 = 1;
    /// In the flags of `looks`: it is a door or hatch that stands open.
    #[constant]
    const OPEN: i32 = 2;
    /// In the flags of `looks`: the server has not confirmed it yet.
    #[constant]
    const PREDICTED: i32 = 4;

    /// The cells that a kind blocks, unturned, with zero in the middle of the bottom of its origin voxel.
    #[func]
    fn piece(mut world: Gd<WallwalkCore>, kind: GString) -> Option<Gd<ArrayMesh>> {
        let shape = world.bind_mut().ask(|state| {
            let catalogue = state.session.world().catalogue();
            Ok(mesh::piece(catalogue.kind(catalogue.kind_id(&kind.to_string())?)?))
        })?;
        Some(array_mesh(&[("cells", &shape)]))
    }

    /// What it takes to draw these pieces, `LOOK_NUMBERS` each: the index of the kind (-1 if the piece is gone) and
    /// of the material, the voxel's X, Y and Z counted from zero and not from the origin, quarter turns, stability in
    /// thousandths, the `Wallwalk.DamageState`, and flags.
    #[func]
    fn looks(mut world: Gd<WallwalkCore>, pieces: PackedInt64Array) -> PackedInt32Array {
        let looks = world.bind_mut().ask(|state| {
            let look = |&key: &i64| {
                let Some(piece) = state.session.world().piece(PieceId::from_key(key as u64)) else {
                    return [-1; Self::LOOK_NUMBERS as usize];
                };
                let [x, y, z] = swap(piece.origin.into());
                let flags = i32::from(piece.burning) * Self::BURNING
                    + i32::from(piece.door.is_some_and(|door| door.open)) * Self::OPEN
                    + i32::from(sync::is_predicted(piece.id)) * Self::PREDICTED;
                let (kind, material) = (piece.kind.index() as i32, piece.material.index() as i32);
                let (turns, stability) = (piece.turns.count().into(), piece.stability.into());
                [kind, material, x, y, z, turns, stability, piece.state() as i32, flags]
            };
            Ok(pieces.as_slice().iter().flat_map(look).collect::<Vec<_>>())
        });
        looks.unwrap_or_default().into()
    }

    /// Where a walker can stand between two voxels, as the surfaces `natural`, `built` and `exits`.
    /// X and Z count from the box's least corner, and Y from zero and not from the origin.
    #[func]
    fn surfaces(mut walker: Gd<WallwalkWalkerCore>, from: Vector3i, to: Vector3i) -> Option<Gd<ArrayMesh>> {
        let found = walker.bind_mut().ask(|walking| {
            let [from, to] = [from, to].map(|corner| walking.frame.voxel(corner.to_array().map(f64::from)));
            mesh::surfaces(&walking.walker()?, VoxelBox::new(from?, to?))
        })?;
        Some(array_mesh(&[("natural", &found.natural), ("built", &found.built), ("exits", &found.exits)]))
    }

    /// A ribbon along a path. X and Z count from the corner of its first tile, and Y from zero and not from the origin.
    #[func]
    fn path(mut world: Gd<WallwalkCore>, steps: PackedVector3Array) -> Option<Gd<ArrayMesh>> {
        let ribbon = world.bind_mut().ask(|state| {
            let places = steps.as_slice().iter().map(|&step| state.frame.place(wide(step)));
            let places: Vec<Place> = places.collect::<Result<_, Error>>()?;
            Ok(places.first().map(|first| mesh::path(&places, 1, first.tile())).unwrap_or_default())
        })?;
        Some(array_mesh(&[("path", &ribbon)]))
    }

    /// The colour of a stability from 0 to 1.
    #[func]
    fn stability_colour(stability: f64) -> Color {
        colour(mesh::stability_colour((stability.clamp(0.0, 1.0) * f64::from(FULL_STABILITY)).round() as u16))
    }

    /// The colour of a material, by its name.
    #[func]
    fn material_colour(material: GString) -> Color {
        colour(mesh::material_colour(&material.to_string()))
    }
}

fn colour([red, green, blue]: [f32; 3]) -> Color {
    Color::from_rgb(red, green, blue)
}

/// One named surface for each part that has triangles. The swap of axes also makes them clockwise, as Godot wants.
pub(super) fn array_mesh(parts: &[(&str, &Mesh)]) -> Gd<ArrayMesh> {
    let vectors = |all: &[[f32; 3]]| {
        let swapped: Vec<_> = all.iter().map(|&vector| Vector3::from_array(swap(vector))).collect();
        PackedVector3Array::from(swapped).to_variant()
    };
    let mut whole = ArrayMesh::new_gd();
    for (index, (name, part)) in parts.iter().filter(|(_, part)| !part.is_empty()).enumerate() {
        let indices: Vec<_> = part.indices.iter().map(|&index| index as i32).collect();
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
        arrays.set(ArrayType::VERTEX.to_index(), &vectors(&part.positions));
        arrays.set(ArrayType::NORMAL.to_index(), &vectors(&part.normals));
        arrays.set(ArrayType::INDEX.to_index(), &PackedInt32Array::from(indices).to_variant());
        if !part.ids.is_empty() {
            // A surface's custom array is four bytes a vertex unless its flags say otherwise.
            let ids: Vec<u8> = part.ids.iter().flat_map(|id| id.to_le_bytes()).collect();
            arrays.set(ArrayType::CUSTOM0.to_index(), &PackedByteArray::from(ids).to_variant());
        }
        whole.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        whole.surface_set_name(index as i32, *name);
    }
    whole
}
