//! The ghost is green exactly when placing works.

use proptest::prelude::*;
use wallwalk_core::build::Aim;
use wallwalk_core::{Error, Point, Refusal, TerrainBox, Tile, Turns, Voxel, World};
use wallwalk_testkit::{flat_world, seeded};

use crate::scene::{Scene, point, put};

fn aim(world: &World, kind: &str, from: Point, toward: [f64; 3]) -> Aim {
    Aim::new(world.catalogue().kind_id(kind).unwrap(), from, toward)
}

fn origin(world: &World, kind: &str, from: Point, toward: [f64; 3]) -> Option<[i32; 3]> {
    world.ghost(&aim(world, kind, from, toward)).unwrap().map(|ghost| ghost.placement.origin.into())
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_verdict_is_what_placing_gives(seed: u64) {
        let (mut scene, mut placed) = (Scene::new(seed, 20, 8, 40), 0);
        for _ in 0..200 {
            let toward = [scene.dice.roll(-3, 3), scene.dice.roll(-3, 3), scene.dice.pick(&[-5, -2, -1, 1])];
            let mut aim = Aim::new(scene.kind(), scene.dice.point(scene.area), toward.map(f64::from));
            aim.piece.turns = scene.dice.pick(&Turns::ALL);
            let Ok(Some(ghost)) = scene.world.ghost(&aim) else { continue };
            let (at, hit) = (ghost.placement.origin, ghost.hit.voxel);
            prop_assert!((at.x - hit.x).abs() <= 1 && (at.y - hit.y).abs() <= 1 && (-1..=2).contains(&(at.z - hit.z)), "{:?}", ghost);
            let outcome = scene.world.place(&ghost.placement).map(|placed| placed.stability);
            prop_assert_eq!(&outcome, &ghost.verdict.map_err(Error::Refused));
            placed += usize::from(outcome.is_ok());
        }
        prop_assert!(placed > 5);
    }
}

#[test]
fn a_ghost_goes_on_top_of_a_wall_only_from_its_highest_metre() {
    let mut world = flat_world(32, 255);
    put(&mut world, "wall", [5, 0, 1], 0);
    let from_west = |world: &World, z| origin(world, "wall", point(2.5, 0.5, z), [1.0, 0.0, 0.0]);
    assert_eq!([2.5, 3.0, 3.9, 4.0].map(|z| from_west(&world, z).unwrap()[2]), [2, 4, 4, 4]);
    put(&mut world, "wall", [6, 1, 4], 2);
    assert_eq!(from_west(&world, 3.5), Some([5, 0, 3]));
}

#[test]
fn a_ghost_aimed_at_a_seam_of_the_ground_stands_on_it() {
    let world = flat_world(32, 255 + 77);
    assert_eq!(origin(&world, "floor", point(2.0, 0.0, 3.3), [0.0, 0.0, -1.0]), Some([2, 0, 1]));
    assert_eq!(origin(&world, "roof", point(0.5, -2.0, 3.3), [-1.0, 0.0, -1.0]), Some([-2, -2, 2]));
}

#[test]
fn a_ghost_reaches_80_m() {
    let world = flat_world(32, 255);
    let down = |z| origin(&world, "floor", point(0.5, 0.5, z), [0.0, 0.0, -1e-300]);
    assert_eq!((down(81.0), down(81.1)), (Some([0, 0, 1]), None));
}

#[test]
fn a_game_adds_its_own_refusal() {
    let world = flat_world(32, 255);
    let aim = aim(&world, "floor", point(0.5, 0.5, 5.0), [0.0, 0.0, -1.0]);
    let ghost = world.ghost_with(&aim, |_| Err(Refusal::Denied.into())).unwrap().unwrap();
    assert_eq!((ghost.placement.origin, ghost.verdict), (Voxel::new(0, 0, 1), Err(Refusal::Denied)));
}

#[test]
fn a_ghost_works_at_the_edge_of_the_world() {
    let mut world = flat_world(32, 255);
    world.load(&TerrainBox::flat(Tile::new(3_999_980, 0), Tile::new(4_000_000, 9), 255).unwrap()).unwrap();
    assert_eq!(
        origin(&world, "block", point(3_999_990.5, 4.5, 3.0), [1.0, 0.0, -1.0]),
        Some([3_999_992, 4, 1])
    );
    assert_eq!(origin(&world, "block", point(0.5, 0.5, 32_000.0), [0.0, 0.0, 1.0]), None);
}

#[test]
fn a_direction_that_is_none_is_an_error() {
    let world = flat_world(32, 255);
    for toward in [[0.0; 3], [f64::NAN, 1.0, 0.0], [0.0, f64::INFINITY, 0.0]] {
        let error = world.ghost(&aim(&world, "floor", point(0.5, 0.5, 5.0), toward)).unwrap_err();
        assert!(error.to_string().contains("must be finite and not zero"), "{error}");
    }
}
