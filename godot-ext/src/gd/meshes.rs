//! Core's geometry as Godot's meshes.

use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::obj::IndexEnum;
use godot::prelude::*;
use wallwalk_core::mesh::{self, Mesh, RoofShape};
use wallwalk_core::{Error, FULL_STABILITY, PieceId, Place, Voxel, VoxelBox, sync};

use super::core::WallwalkCore;
use super::walker::WallwalkWalkerCore;
use super::wide;
use crate::frame::swap;

/// The geometry and colours that the addon's views draw, for a game that makes views of its own.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct WallwalkMeshes;

#[godot_api]
impl WallwalkMeshes {
    /// How many numbers `looks` gives for each piece.
    #[constant]
    const LOOK_NUMBERS: i32 = 11;
    /// In the flags of `looks`: the piece is on fire.
    #[constant]
    const BURNING: i32 = 1;
    /// In the flags of `looks`: it is a door or hatch that stands open.
    #[constant]
    const OPEN: i32 = 2;
    /// In the flags of `looks`: the server has not confirmed it yet.
    #[constant]
    const PREDICTED: i32 = 4;
    /// A flag of `looks`: it is still rising.
    #[constant]
    const SITE: i32 = 8;

    /// The cells that a kind blocks, unturned, with zero in the middle of the bottom of its origin voxel.
    #[func]
    fn piece(mut world: Gd<WallwalkCore>, kind: GString) -> Option<Gd<ArrayMesh>> {
        Some(array_mesh(&[("cells", &world.bind_mut().ask_kind(&kind, mesh::piece)?)]))
    }

    /// A door or a hatch as `[frame, leaf]`, each placed as `piece` is. A hatch's frame has no surface.
    #[func]
    fn door(mut world: Gd<WallwalkCore>, kind: GString) -> Array<Gd<ArrayMesh>> {
        let parts = world.bind_mut().ask_kind(&kind, mesh::door);
        parts.iter().flatten().map(|part| array_mesh(&[("cells", part)])).collect()
    }

    /// A roof in a shape that `looks` gave, placed as `piece` is.
    #[func]
    fn roof(mut world: Gd<WallwalkCore>, kind: GString, shape: u32) -> Option<Gd<ArrayMesh>> {
        let sloped = world.bind_mut().ask_kind(&kind, |kind| RoofShape::from_number(shape).mesh(kind))?;
        Some(array_mesh(&[("cells", &sloped)]))
    }

    /// The roofs whose shape may change when one comes or goes at a voxel, counted from zero.
    #[func]
    fn roofs_near(mut world: Gd<WallwalkCore>, at: Vector3i) -> PackedInt64Array {
        let at = Voxel::from(swap(at.to_array()));
        let near = world.bind_mut().ask(|state| Ok(mesh::roofs_near(state.session.world(), at.checked()?)));
        near.iter().flatten().map(|id| id.key() as i64).collect()
    }

    // The index of the kind, or of the material, that has a name in any spelling. Otherwise the error's text.
    #[func(rename = _index_of)]
    fn index_of(mut world: Gd<WallwalkCore>, name: GString, is_material: bool) -> Variant {
        let found = world.bind_mut().ask(|state| {
            let (catalogue, name) = (state.session.world().catalogue(), name.to_string());
            Ok(match is_material {
                true => catalogue.material_id(&name).map(|id| id.index()),
                false => catalogue.kind_id(&name).map(|id| id.index()),
            })
        });
        found.map_or_else(Variant::nil, |found| {
            found.map_or_else(|error| error.to_string().to_variant(), |index| (index as i64).to_variant())
        })
    }

    /// What it takes to draw these pieces, `LOOK_NUMBERS` each: the index of the kind (-1 if the piece is gone) and
    /// of the material, the voxel's X, Y and Z counted from zero and not from the origin, quarter turns, stability in
    /// thousandths, the `Wallwalk.DamageState`, flags, the shape of a `roof` or else -1, and the quarter turns of that
    /// shape about its middle.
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
                    + i32::from(sync::is_predicted(piece.id)) * Self::PREDICTED
                    + i32::from(piece.ticks_left > 0) * Self::SITE;
                let (kind, material) = (piece.kind.index() as i32, piece.material.index() as i32);
                let (turns, stability) = (piece.turns.count().into(), piece.stability.into());
                let roof = RoofShape::of(state.session.world(), &piece);
                let [shape, spin] =
                    roof.map_or([-1, 0], |(shape, spin)| [shape.number() as i32, spin.count().into()]);
                [kind, material, x, y, z, turns, stability, piece.state() as i32, flags, shape, spin]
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

    /// The colour of a strain from 0 to 1, on the same scale the other way round.
    #[func]
    fn strain_colour(strain: f64) -> Color {
        colour(mesh::strain_colour((strain.clamp(0.0, 1.0) * f64::from(FULL_STABILITY)).round() as u16))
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

/// One named surface for each part that has triangles.
fn array_mesh(parts: &[(&str, &Mesh)]) -> Gd<ArrayMesh> {
    let mut whole = ArrayMesh::new_gd();
    parts.iter().for_each(|(name, part)| add_surface(&mut whole, name, part, &[]));
    whole
}

/// Adds a part if it has triangles. The swap of axes also makes them clockwise, as Godot wants.
pub(super) fn add_surface(whole: &mut Gd<ArrayMesh>, name: &str, part: &Mesh, colours: &[Color]) {
    if part.is_empty() {
        return;
    }
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    arrays.set(ArrayType::VERTEX.to_index(), &vectors(&part.positions).to_variant());
    arrays.set(ArrayType::NORMAL.to_index(), &vectors(&part.normals).to_variant());
    arrays.set(ArrayType::INDEX.to_index(), &indices(&part.indices).to_variant());
    if !part.ids.is_empty() {
        // A surface's custom array is four bytes a vertex unless its flags say otherwise.
        let ids: Vec<u8> = part.ids.iter().flat_map(|id| id.to_le_bytes()).collect();
        arrays.set(ArrayType::CUSTOM0.to_index(), &PackedByteArray::from(ids).to_variant());
    }
    if !colours.is_empty() {
        arrays.set(ArrayType::COLOR.to_index(), &PackedColorArray::from(colours).to_variant());
    }
    let index = whole.get_surface_count();
    whole.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    whole.surface_set_name(index, name);
}

pub(super) fn vectors(all: &[[f32; 3]]) -> PackedVector3Array {
    all.iter().map(|&vector| Vector3::from_array(swap(vector))).collect::<Vec<_>>().into()
}

pub(super) fn indices(all: &[u32]) -> PackedInt32Array {
    all.iter().map(|&index| index as i32).collect::<Vec<_>>().into()
}
