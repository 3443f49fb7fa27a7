//! Geometry to draw.

use std::collections::BTreeMap;

use proptest::prelude::*;
use wallwalk_core::mesh::{self, Mesh, RoofShape};
use wallwalk_core::terrain::Matter;
use wallwalk_core::{
    Block, BodyId, Catalogue, ChunkPos, Direction, Mover, Piece, Place, Placement, TerrainBox, Turns, Voxel,
    VoxelBox, World,
};
use wallwalk_testkit::{Dice, flat_world, seeded};

use crate::elements::put;
use crate::scene::{Frame, REACH, area, scene};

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

/// How far a ray from a point along an axis gets before it meets the ground of the four chunks round the origin.
fn room(ground: &[[[f32; 3]; 3]], from: [f32; 3], axis: usize, sign: f32) -> f32 {
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let meets = |corners: &[[f32; 3]; 3]| {
        let [a, b, c] = corners.map(|at| [at[u] - from[u], at[v] - from[v]]);
        let weights = [(b, c), (c, a), (a, b)].map(|(p, q)| p[0] * q[1] - p[1] * q[0]);
        let sum: f32 = weights.iter().sum();
        let is_inside = sum.abs() > 1e-6 && weights.iter().all(|weight| weight / sum >= -1e-5);
        is_inside.then(|| {
            sign * ((0..3).map(|it| weights[it] * corners[it][axis]).sum::<f32>() / sum - from[axis])
        })
    };
    ground.iter().filter_map(meets).filter(|&distance| distance >= 0.0).fold(f32::MAX, f32::min)
}

fn ground_of(world: &World) -> Vec<[[f32; 3]; 3]> {
    let of_chunk = |chunk: ChunkPos| {
        let shift = |[x, y, z]: [f32; 3]| [x + chunk.corner().x as f32, y + chunk.corner().y as f32, z];
        triangles(&mesh::terrain(world, chunk).unwrap().ground).map(|it| it.map(shift)).collect::<Vec<_>>()
    };
    world.chunks().into_iter().flat_map(of_chunk).collect()
}

#[test]
fn a_tunnel_and_a_hole_are_drawn_as_large_as_they_were_dug() {
    let mut world = flat_world(8, 5 * 255 + 200);
    world.edit_terrain(VoxelBox::new(Voxel::new(-5, 0, 1), Voxel::new(5, 0, 2)), Block::AIR).unwrap();
    world.edit_terrain(VoxelBox::new(Voxel::new(3, 3, 5), Voxel::new(3, 3, 5)), Block::AIR).unwrap();
    let ground = ground_of(&world);
    let across = |from, axis| room(&ground, from, axis, 1.0) + room(&ground, from, axis, -1.0);
    for offset in [0.02, 0.5, 0.98] {
        assert_eq!([across([0.3, 0.5, 1.0 + 2.0 * offset], 1), across([0.3, offset, 2.0], 2)], [1.0, 2.0]);
        assert_eq!([0, 1].map(|axis| across([3.5, 3.5, 5.0 + 0.75 * offset], axis)), [1.0; 2]);
        assert_eq!(room(&ground, [3.0 + offset, 3.3, 6.0], 2, -1.0), 1.0);
    }
}

#[test]
fn each_triangle_has_the_id_of_its_voxel_and_glass_and_leaves_have_meshes_of_their_own() {
    let mut world = flat_world(16, 255);
    let blocks = [
        Block::SOLID.with_id(70_000),
        Block::WATER.with_id(9),
        Block::new(Matter::Clear, 255).with_id(20),
        Block::new(Matter::Cover, 255).with_id(21),
    ];
    for (x, block) in (1..).step_by(2).zip(blocks) {
        world.edit_terrain(VoxelBox::new(Voxel::new(x, 1, 0), Voxel::new(x, 1, 0)), block).unwrap();
    }
    let mesh::TerrainMesh { ground, water, clear, cover, .. } =
        mesh::terrain(&world, ChunkPos::new(0, 0)).unwrap();
    for (corners, vertices) in triangles(&ground).zip(ground.indices.chunks(3)) {
        let is_road = corners.iter().all(|at| (1.0..=2.0).contains(&at[0]) && (1.0..=2.0).contains(&at[1]));
        assert!(
            vertices.iter().all(|&vertex| ground.ids[vertex as usize] == if is_road { 70_000 } else { 2 })
        );
    }
    for (mesh, id) in [(&water, 9), (&clear, 20), (&cover, 21)] {
        assert!(!mesh.is_empty() && mesh.ids == vec![id; mesh.positions.len()]);
    }
    assert_eq!([&clear, &cover].map(|mesh| (volume(mesh) * 100.0).round()), [100.0; 2]);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn drawn_ground_leaves_room_wherever_a_body_stands_or_steps(scene in scene()) {
        let world = scene.play(Frame::default());
        let (ground, walker) = (ground_of(&world), world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap());
        // The steepest ground that it walks rises this far under the edge of a body 0.6 m wide.
        let (radius, slope) = (0.3, 0.3 * 441.0 / 255.0 + 0.01);
        for tile in area().tiles() {
            for surface in walker.surfaces(tile).unwrap().filter(|surface| !surface.built) {
                let at = Place::new(tile.x, tile.y, surface.height);
                let (x, y, feet) = (tile.x as f32 + 0.5, tile.y as f32 + 0.5, at.metres() as f32);
                let below = room(&ground, [x, y, feet + 1.99], 2, -1.0);
                prop_assert!((below - 1.99).abs() < 0.05, "{at:?}: the ground is {below} m under its head");
                for (axis, sign, way) in [(0, 1.0, Direction::East), (0, -1.0, Direction::West), (1, 1.0, Direction::North), (1, -1.0, Direction::South)] {
                    for height in [slope, 1.0, 1.99] {
                        prop_assert!(room(&ground, [x, y, feet + height], axis, sign) >= radius, "{at:?} {way:?} {height}");
                    }
                    // A step may have it duck by its built step.
                    if let Ok(to) = walker.step(at, way) {
                        for height in [0.05, 1.45] {
                            let from = [x, y, feet.max(to.metres() as f32) + height];
                            prop_assert!(room(&ground, from, axis, sign) >= 1.0, "{at:?} to {to:?} {height}");
                        }
                    }
                }
            }
        }
    }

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

/// A roof's triangles where they are drawn.
fn drawn_roof(world: &World, piece: &Piece) -> Vec<[[f32; 3]; 3]> {
    let kind = world.catalogue().kind(piece.kind).unwrap();
    let (shape, spin) = RoofShape::of(world, piece).unwrap();
    assert_eq!(RoofShape::from_number(shape.number()), shape);
    let (sloped, middle) = (shape.mesh(kind), kind.bounds(Turns::new(0)).max.x);
    assert!(volume(&sloped) >= volume(&mesh::piece(kind)) * 0.999);
    let placed = |[x, y, z]: [f32; 3]| {
        let (x, y) = spin.apply((2.0 * x) as i32 - middle, (2.0 * y) as i32 - middle);
        let ((x, y), at) = (piece.turns.apply(x + middle, y + middle), piece.origin);
        [(x + 1) as f32 / 2.0 + at.x as f32, (y + 1) as f32 / 2.0 + at.y as f32, z + at.z as f32]
    };
    triangles(&sloped).map(|corners| corners.map(placed)).collect()
}

#[test]
fn roofs_of_any_turn_meet_their_neighbours_and_rise_to_the_tier_above() {
    for seed in 0..40 {
        let (mut world, mut dice) = (flat_world(32, 255), Dice(seed));
        let mut shapes = BTreeMap::new();
        for _ in 0..120 {
            let kind = world.catalogue().kind_id(["roof", "small-roof"][dice.roll(0..2) as usize]).unwrap();
            let at = Voxel::new(dice.roll(2..12), dice.roll(2..12), 3 + dice.roll(0..20) / 19);
            let mut placement = Placement::new(kind, at).turned(Turns::new(dice.roll(0..4)));
            placement.anchored = true;
            if let Ok(placed) = world.place(&placement) {
                let near = mesh::roofs_near(&world, at);
                shapes.insert(placed.id, None);
                for (&id, before) in &mut shapes {
                    let now = RoofShape::of(&world, &world.piece(id).unwrap());
                    assert!(std::mem::replace(before, now) == now || near.contains(&id), "seed {seed}");
                }
            }
        }
        let mut tops = BTreeMap::new();
        for piece in shapes.keys().map(|&id| world.piece(id).unwrap()) {
            let corners = drawn_roof(&world, &piece).into_iter().flatten();
            for [x, y, z] in corners.filter(|corner| corner[2] > piece.origin.z as f32) {
                let top = *tops.entry((x as i32, y as i32, piece.origin.z)).or_insert(z);
                assert_eq!(top, z, "seed {seed}: a seam at {x}, {y}");
            }
        }
        assert!(tops.values().any(|&top| (3.7..3.8).contains(&top)));
        for (&(x, y, z), top) in &tops {
            assert!(
                !tops.contains_key(&(x, y, z + 1)) || *top > z as f32 + 1.25,
                "seed {seed}: a step at {x}, {y}"
            );
        }
    }
}

#[test]
fn only_stairs_have_a_ramp_and_it_stays_within_them_whichever_way_they_rise() {
    let catalogue = Catalogue::builtin();
    let stepped = catalogue.kinds().iter().filter(|kind| !mesh::ramp(kind).is_empty());
    assert_eq!(stepped.map(|kind| &*kind.name).collect::<Vec<_>>(), ["steps", "ramp", "stairs"]);
    for (x, y) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
        let cells = format!(r#"[{{"fill": 0.5}}, {{"x": {x}, "y": {y}, "fill": 1}}]"#);
        let text = format!(r#"{{"pieces": [{{"kind": "steps", "cells": {cells}}}]}}"#);
        let points = mesh::ramp(&Catalogue::read("steps.json", text.as_bytes()).unwrap().kinds()[0]);
        let along = points.iter().map(|point| (point[0] * x as f32 + point[1] * y as f32, point[2]));
        let ends: Vec<_> = along.filter(|&(along, _)| along == -0.5 || along == 1.5).take(3).collect();
        assert_eq!(ends, [(-0.5, 0.0), (1.5, 1.0), (1.5, 0.0)], "{x}, {y}");
    }
}

#[test]
fn a_door_is_a_frame_round_its_leaf_and_hides_nothing() {
    let mut world = flat_world(64, 255);
    let [door, hatch] = ["door", "hatch"].map(|name| {
        mesh::door(world.catalogue().kind(world.catalogue().kind_id(name).unwrap()).unwrap())
            .map(|part| volume(&part))
    });
    assert!(
        door[0] > 0.1 && (0.2..0.3).contains(&door[1]) && hatch[0] == 0.0 && hatch[1] > 0.5,
        "{door:?} {hatch:?}"
    );
    let ids =
        [("door", 33), ("fence", 35), ("wall", 40)].map(|(kind, x)| put(&mut world, kind, [x, 4, 1], 1));
    let mut corners = mesh::occluder(&world, ids, ChunkPos::new(1, 0)).positions;
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(corners, [[8.0, 4.0, 1.0], [8.0, 4.0, 4.0], [10.0, 4.0, 1.0], [10.0, 4.0, 4.0]]);
}
