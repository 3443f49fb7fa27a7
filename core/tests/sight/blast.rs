//! Walls shield from a blast, and a blast is one change.

use proptest::prelude::*;
use wallwalk_core::blast::Blast;
use wallwalk_core::sight::StopAt;
use wallwalk_core::{Cause, Change, Error, Event, Place, Placement, Refusal, Tile, Voxel, VoxelBox};
use wallwalk_testkit::{flat_world, seeded};

use crate::scene::{Dice, Scene, point, put, room};

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn nothing_in_a_closed_room_is_reached_from_outside(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), flat_world(32, 255));
        // Each lies flush with a wall, the roof or both.
        put(&mut world, "pillar", [1, 1, 1], 0);
        put(&mut world, "floor", [-2, -2, 1], 0);
        put(&mut world, "wall", [-1, -2, 1], 0);
        put(&mut world, "ladder", [-2, 1, 1], 0);
        put(&mut world, "fence", [0, -1, 1], 1);
        let shell = room(&mut world, Voxel::new(-2, -2, 1), 4, 4);
        let inside: Vec<_> = VoxelBox::new(Voxel::new(-2, -2, 0), Voxel::new(1, 1, 0)).tiles().map(|tile| Place::new(tile.x, tile.y, 255).into()).collect();
        let mut tried = 0;
        while tried < 20 {
            let centre = dice.point(VoxelBox::new(Voxel::new(-5, -5, 1), Voxel::new(4, 4, 6)));
            if centre.x.abs().max(centre.y.abs()) > 512 || centre.z > 4 * 255 + 64 {
                let struck = world.clone().blast(&Blast::new(centre, 12 * 256, 10_000)).unwrap();
                prop_assert!(!struck.is_empty() && struck.iter().all(|struck| shell.contains(&struck.piece)), "{:?}: {:?}", centre, struck);
                prop_assert_eq!(world.blast_targets(centre, 12 * 256, &inside), Ok(vec![]));
                tried += 1;
            }
        }
    }

    #[test]
    fn a_blast_is_its_damage_dealt_in_one_change(seed: u64) {
        let mut scene = Scene::new(seed, 24, 6, 120);
        let blast = Blast::new(scene.dice.point(scene.area), 5 * 256, 250);
        let (before, mut by_hand) = (scene.world.clone(), scene.world.clone());
        match scene.world.blast(&blast) {
            Ok(struck) => {
                let near = before.pieces_near(blast.centre, blast.radius).unwrap();
                prop_assert!(struck.iter().all(|struck| near.contains(&struck.piece)));
                by_hand.change_many(struck.iter().map(|struck| Change::Damage(struck.piece, struck.damage, Cause::Blast)));
            }
            Err(error) => prop_assert_eq!(error, Error::Refused(Refusal::Unloaded)),
        }
        prop_assert!(scene.world.pieces().eq(by_hand.pieces()));
    }

    #[test]
    fn a_lone_piece_is_reached_from_anywhere_over_the_ground(seed: u64) {
        let mut scene = Scene::new(seed, 1, 1, 0);
        let ground = 255 + scene.dice.pick(&[0, 50]);
        let mut world = flat_world(32, ground);
        let kind = scene.kind();
        let origin = Voxel::new(0, 0, if world.catalogue().kind_id("foundation") == Ok(kind) { 3 } else { 1 });
        let piece = world.place(&Placement::new(kind, origin)).unwrap().id;
        for _ in 0..30 {
            let mut centre = scene.dice.point(VoxelBox::new(Voxel::new(-6, -6, 1), Voxel::new(6, 6, 4)));
            centre.z = centre.z.max(ground);
            let struck = world.clone().blast(&Blast::new(centre, 30 * 256, 20)).unwrap();
            prop_assert_eq!(struck.iter().map(|struck| struck.piece).collect::<Vec<_>>(), [piece], "{:?}", centre);
        }
    }
}

#[test]
fn a_shell_that_hits_a_wall_spares_what_is_behind_it() {
    let mut world = flat_world(32, 255);
    let [wall, behind] = [5, 6].map(|x| put(&mut world, "wall", [x, 0, 1], 0));
    let hit = world.raycast(point(0.5, 1.0, 2.5), point(9.5, 1.0, 2.5), StopAt::Sight).unwrap().unwrap();
    world.take_events();
    let struck = world.blast(&Blast::new(hit.outside(), 4 * 256, 1000)).unwrap();
    assert_eq!(
        struck.iter().map(|struck| (struck.piece, struck.damage, struck.hp)).collect::<Vec<_>>(),
        [(wall, 300, 0)]
    );
    assert!(matches!(world.events().last(), Some(Event::Destroyed { cause: Cause::Blast, .. })));
    assert_eq!(world.piece(behind).unwrap().hp, 300);
}

#[test]
fn damage_falls_evenly_to_the_edge() {
    let mut blast = Blast::new(point(0.0, 0.0, 0.0), 1000, 100);
    assert_eq!([0, 250, 1000, 1001].map(|distance| blast.damage_at(distance)), [100, 75, 0, 0]);
    (blast.damage, blast.edge_damage, blast.radius) = (u32::MAX, u32::MAX, u32::MAX);
    assert_eq!(blast.damage_at(7), u32::MAX);
    assert_eq!(Blast::new(blast.centre, 0, 9).damage_at(0), 9);
}

#[test]
fn a_blast_over_unloaded_ground_is_refused_whole() {
    let mut world = flat_world(32, 255);
    let near = put(&mut world, "block", [-2, 0, 1], 0);
    put(&mut world, "block", [4, 0, 1], 0);
    world.unload(Tile::new(2, -9), Tile::new(2, 9)).unwrap();
    assert_eq!(world.blast(&Blast::new(point(0.5, 0.5, 1.5), 6 * 256, 50)), Err(Refusal::Unloaded.into()));
    assert_eq!(world.piece(near).unwrap().hp, 100);
}
