//! Geometry to draw.

use std::collections::BTreeMap;

use proptest::prelude::*;
use wallwalk_core::mesh::{self, Mesh};
use wallwalk_core::{Block, BodyId, Catalogue, ChunkPos, Mover, TerrainBox, Voxel, VoxelBox, World};
use wallwalk_testkit::{flat_world, seeded};

use crate::elements::put;
use crate::scene::{Frame, REACH, scene};

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [[f32; 3]; 3]> {
    mesh.indices.chunks(3).map(|corners| [0, 1, 2].map(|corner| mesh.positions[corners[corner] as usize]))
}

/// Above 0 if the triangles face outwards.
fn volume(mesh: &Mesh) -> f32 {
    let cone = |[a, b, c]: [[f32; 3]; 3]| {
        (0..3)
            .map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]))
            .sum::<f32>()
    };
    triangles(mesh).map(cone).sum::<f32>() / 6.0
}

#[test]
fn a_piece_is_drawn_as_large_as_what_it_blocks() {
    let catalogue = Catalogue::builtin();
    assert!(catalogue.kinds().iter().all(|kind| volume(&mesh::piece(kind)) > 0.0));
    for (name, wanted, boxes) in
        [("floor", 2.0, 1), ("pillar", 3.0, 1), ("wall", 1.2, 1), ("window", 0.8, 2), ("stairs", 10.5, 6)]
    {
        let mesh = mesh::piece(catalogue.kind(catalogue.kind_id(name).unwrap()).unwrap());
        assert!((volume(&mesh) / wanted - 1.0).abs() < 0.03, "{name}: {}", volume(&mesh));
        assert_eq!(triangles(&mesh).count(), 12 * boxes, "{name}");
    }
}

#[test]
fn a_slope_is_drawn_through_its_true_tops_with_level_water() {
    let mut world = World::new(Catalogue::builtin());
    let bounds = VoxelBox::new(Voxel::new(-1, -1, -20), Voxel::new(32, 32, 30));
    world
        .load(&TerrainBox::from_heights(bounds, Some(100), |tile| 90 * tile.x - 40 * tile.y).unwrap())
        .unwrap();
    let mesh = mesh::terrain(&world, ChunkPos::new(0, 0)).unwrap();
    assert!(mesh.ground.positions.len() > 1000 && !mesh.water.is_empty() && mesh.lava.is_empty());
    for ([x, y, z], normal) in mesh.ground.positions.iter().zip(&mesh.ground.normals) {
        assert!((z - (90.0 * (x - 0.5) - 40.0 * (y - 0.5)) / 255.0).abs() < 0.01, "{x} {y} {z}");
        assert!((normal[0] / normal[2] + 90.0 / 255.0).abs() < 0.01);
    }
    assert!(mesh.water.positions.iter().all(|at| at[2] == 100.0 / 255.0));
}

#[test]
fn an_edit_at_a_border_changes_the_version_of_both_chunks() {
    let mut world = flat_world(64, 255);
    let versions = |world: &World| [-2, -1, 0].map(|x| mesh::terrain_version(world, ChunkPos::new(x, 0)));
    let before = versions(&world);
    put(&mut world, "wall", [0, 0, 1], 0);
    assert_eq!(versions(&world), before);
    world.edit_terrain(VoxelBox::default(), Block::AIR).unwrap();
    assert_eq!([0, 1, 2].map(|index| versions(&world)[index] == before[index]), [true, false, false]);
}

#[test]
fn a_wall_shows_as_closed_exits_on_both_sides() {
    let mut world = flat_world(8, 255);
    put(&mut world, "narrow-wall", [0, 0, 1], 0);
    put(&mut world, "tile", [1, 1, 1], 0);
    let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap();
    let mesh = mesh::surfaces(&walker, VoxelBox::new(Voxel::new(0, 0, 0), Voxel::new(1, 1, 5))).unwrap();
    assert_eq!([mesh.natural, mesh.built, mesh.exits].map(|mesh| triangles(&mesh).count()), [6, 2, 24]);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn ground_has_no_hole_or_seam_and_each_piece_is_drawn_once(scene in scene()) {
        let world = scene.play(Frame::default());
        let (mut edges, mut drawn) = (BTreeMap::new(), 0);
        for chunk in world.chunks() {
            drawn += mesh::pieces(&world, chunk).len();
            let shift = [chunk.corner().x as f32, chunk.corner().y as f32, 0.0];
            for corners in triangles(&mesh::terrain(&world, chunk).unwrap().ground) {
                let corners = corners.map(|at| [0, 1, 2].map(|axis| ((at[axis] + shift[axis]) * 37.0 + 0.123).floor() as i32));
                for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
                    *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
                }
            }
        }
        let is_inside = |at: [i32; 3]| (at[0] - 18).abs().max((at[1] - 18).abs()) < 37 * (REACH - 1) && at[2] > -37 * 3;
        prop_assert!(edges.len() > 100);
        prop_assert!(edges.iter().all(|(&(from, to), &open)| open == 0 || !is_inside(from) || !is_inside(to)));
        prop_assert_eq!(drawn, world.piece_count());
    }
}
