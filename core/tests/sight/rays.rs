//! Sight and ray casts against the slow reading of the rule, and at the limits.

use proptest::prelude::*;
use wallwalk_core::sight::{BLOCKED, CLEAR, Face, HIT_NUMBERS, RayOptions, StopAt, UNLOADED};
use wallwalk_core::terrain::Matter;
use wallwalk_core::{Block, Place, Point, Refusal, TerrainBox, Tile, Voxel, VoxelBox, World};
use wallwalk_testkit::{flat_world, real_world, seeded};

use crate::brute::{Brute, units};
use crate::scene::{Dice, Scene, point, put, room};

/// Checks one ray every way, and returns its sight.
fn agree(world: &World, brute: &Brute, (from, to): (Point, Point), dice: &mut Dice) -> Result<bool, Refusal> {
    let sight = brute.sight(from, to);
    assert_eq!(world.sight(from, to), sight, "{from:?} to {to:?}");
    assert_eq!(world.sight(to, from), sight, "{from:?} to {to:?}, backwards");

    let mut options = RayOptions::from(dice.pick(StopAt::ALL));
    options.include_end = dice.one_in(3);
    let (hit, expected) = (world.raycast(from, to, options), brute.cast(from, to, options));
    let told = || format!("{from:?} to {to:?}, {options:?}: {hit:?}, not {expected:?}");
    let (Ok(Some(hit)), Ok(Some((at, shapes)))) = (hit, &expected) else {
        assert_eq!(hit.map(|hit| hit.is_some()), expected.clone().map(|hit| hit.is_some()), "{}", told());
        return sight;
    };
    let (start, end, reached) = (units(from), units(to), units(hit.point));
    let exact = |axis: usize| start[axis] + (i128::from(end[axis] - start[axis]) * at.0 / at.1) as i64;
    assert_eq!(reached, [0, 1, 2].map(exact), "{}", told());
    let metres =
        (0..3).map(|axis| (hit.point.metres()[axis] - from.metres()[axis]).powi(2)).sum::<f64>().sqrt();
    assert!((f64::from(hit.distance) - metres * 256.0).abs() <= 1.0, "{}", told());

    let corner = units(Point::new(hit.voxel.x * 256, hit.voxel.y * 256, hit.voxel.z * 255));
    assert!((0..3).all(|axis| (0..=256).contains(&(reached[axis] - corner[axis]))), "{}", told());
    let mut own = shapes.iter().filter(|shape| shape.piece == hit.piece);
    match hit.face.map(Face::normal) {
        None => assert!(at.0 == 0 && own.next().is_some(), "{}", told()),
        Some(normal) => {
            let axis = normal.iter().position(|&part| part != 0).unwrap();
            assert!((end[axis] - start[axis]) * i64::from(normal[axis]) < 0, "{}", told());
            let is_its_face = |shape: &crate::brute::Shape| {
                reached[axis] == if normal[axis] > 0 { shape.high } else { shape.low }[axis]
            };
            assert!(own.any(is_its_face), "{}", told());
        }
    }
    sight
}

/// Casts rays between rounds of changes, so that bits which are kept up to date are tried as well as new ones.
fn agree_while_changing(mut scene: Scene, rounds: usize, changes: usize, rays: usize) {
    let mut clear_and_blocked = [0, 0];
    for _ in 0..rounds {
        let (brute, snapshot) = (Brute::new(&scene.world, scene.area), scene.world.snapshot());
        (0..changes).for_each(|_| scene.change());
        for _ in 0..rays {
            let ray = scene.dice.ray(scene.surroundings());
            if let Ok(clear) = agree(&snapshot, &brute, ray, &mut scene.dice) {
                clear_and_blocked[usize::from(!clear)] += 1;
            }
            let _ = scene.world.sight(ray.0, ray.1);
        }
    }
    assert!(clear_and_blocked.iter().all(|&count| count > rounds * rays / 25), "{clear_and_blocked:?}");
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn rays_equal_brute_force_among_crowded_pieces(seed: u64) {
        agree_while_changing(Scene::new(seed, 10, 7, 30), 6, 8, 800);
    }

    #[test]
    fn rays_equal_brute_force_across_chunks(seed: u64) {
        agree_while_changing(Scene::new(seed, 70, 6, 300), 2, 40, 400);
    }

    #[test]
    fn rays_equal_brute_force_with_more_heights_than_layers(seed: u64) {
        agree_while_changing(Scene::new(seed, 8, 400, 60), 4, 150, 300);
    }

    #[test]
    fn rays_of_any_length_equal_brute_force(seed: u64) {
        let mut scene = Scene::new(seed, 40, 8, 150);
        let brute = Brute::new(&scene.world, scene.area);
        for _ in 0..150 {
            // Through a point of the scene, and on toward the ends of the world.
            let (through, dice) = (scene.dice.point(scene.area), &mut scene.dice);
            let reach = 1 << dice.roll(14, 30);
            let mut step = |reach: i32| { let any = dice.roll(-reach, reach); dice.pick(&[any, any, any, 1, 0]) };
            let step = [step(reach), step(reach), step(reach >> 8)];
            let end = |way: i32| {
                let at = |by: i32| Point::new(through.x + way * (step[0] >> by), through.y + way * (step[1] >> by), through.z + way * (step[2] >> by));
                (0..31).map(at).find(|point| point.checked().is_ok()).unwrap()
            };
            let from = if dice.one_in(2) { through } else { end(-1) };
            let _ = agree(&scene.world, &brute, (from, end(1)), dice);
        }
    }

    #[test]
    fn rays_that_climb_along_a_row_past_one_rock_equal_brute_force(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), flat_world(32, -510));
        let (rock, along_y) = (Voxel::new(0, 0, -1), dice.one_in(2));
        world.edit_terrain(VoxelBox::new(rock, rock), Block::new(Matter::Solid, 255)).unwrap();
        let brute = Brute::new(&world, VoxelBox::new(Voxel::new(-32, -32, -3), Voxel::new(31, 31, 2)));
        let mut blocked = 0;
        for _ in 0..200 {
            // It comes up to the height of the rock's top near the rock, often just on one of its edges.
            let (level, way) = (dice.pick(&[-300, -1, 0, 0, 1, 128, 255, 256, 256, 257, 600]), dice.pick(&[-1, 1]));
            let (run, rise) = (way * dice.roll(100, 700), dice.roll(1, 25));
            let ends = [-dice.roll(1, 10), dice.roll(1, 10)].map(|steps| {
                let (along, across) = (level + steps * run, dice.roll(1, 255));
                if along_y { Point::new(across, along, steps * rise) } else { Point::new(along, across, steps * rise) }
            });
            blocked += usize::from(agree(&world, &brute, ends.into(), &mut dice) == Ok(false));
        }
        prop_assert!((40..180).contains(&blocked), "{}", blocked);
    }

    #[test]
    fn no_ray_leaves_a_closed_room(seed: u64) {
        let (mut dice, mut world) = (Dice::new(seed), flat_world(32, 255));
        let (min, width, depth) = (Voxel::new(dice.roll(-6, 1), dice.roll(-6, 1), 1), dice.roll(1, 6), dice.roll(1, 6));
        room(&mut world, min, width, depth);
        let inside = VoxelBox::new(min, min.offset(width - 1, depth - 1, 2));
        let around = VoxelBox::new(inside.min.offset(-3, -3, 0), inside.max.offset(3, 3, 3));
        let (low, high) = ([min.x * 256, min.y * 256, 255], [(min.x + width) * 256, (min.y + depth) * 256, 4 * 255]);
        // How far a point is inside the room: 0 on its walls, floor or ceiling.
        let depth_of = |at: Point| (0..3).map(|axis| { let at = units(at)[axis] as i32; (at - low[axis]).min(high[axis] - at) }).min().unwrap();
        let mut tried = 0;
        while tried < 3000 {
            let (from, to) = (dice.point(inside), dice.point(around));
            if depth_of(from) > 0 && depth_of(to) != 0 {
                prop_assert_eq!(world.sight(from, to), Ok(depth_of(to) > 0), "{:?} to {:?}", from, to);
                tried += 1;
            }
        }
    }

    #[test]
    fn bodies_see_each_other_both_ways(seed: u64) {
        let mut scene = Scene::new(seed, 12, 6, 60);
        let mut ogre = wallwalk_core::Body::default();
        (ogre.height, ogre.width) = (3 * 255, 2);
        let bodies = [Default::default(), scene.world.register_body(ogre).unwrap()];
        for _ in 0..300 {
            let [a, b] = [(); 2].map(|()| wallwalk_core::sight::Stance::new(scene.dice.pick(&bodies), scene.place()));
            prop_assert_eq!(scene.world.body_sight(a, b), scene.world.body_sight(b, a));
        }
    }
}

#[test]
fn rays_equal_brute_force_on_real_terrain() {
    for name in ["cave", "gorge", "shore"] {
        let Some(mut world) = real_world(name) else { return };
        let middle = world.chunks()[4].corner();
        // A window over the corner of four chunks, so that the slow reading has few enough shapes.
        let (min, max) = (middle.offset(-9, -9), middle.offset(9, 9));
        for (from, to) in [
            (min.offset(-99, -99), Tile::new(min.x - 1, max.y + 99)),
            (Tile::new(max.x + 1, min.y - 99), max.offset(99, 99)),
            (min.offset(-99, -99), Tile::new(max.x + 99, min.y - 1)),
            (Tile::new(min.x - 99, max.y + 1), max.offset(99, 99)),
        ] {
            world.unload(from, to).unwrap();
        }
        let surface = (-256..1100)
            .rfind(|&z| world.block(Voxel::new(middle.x, middle.y, z)).unwrap().solid() > 0)
            .unwrap();
        let area = |below: i32, above: i32| {
            VoxelBox::new(
                Voxel::new(min.x, min.y, surface - below),
                Voxel::new(max.x, max.y, surface + above),
            )
        };
        let (brute, mut dice) = (Brute::new(&world, area(8, 12)), Dice::new(1));
        let clear =
            (0..2000).filter(|_| agree(&world, &brute, dice.ray(area(4, 8)), &mut dice) == Ok(true)).count();
        assert!((100..1900).contains(&clear), "{name}: {clear}");
    }
}

#[test]
fn an_arc_whose_joint_lies_on_a_wall_does_not_pass() {
    let mut world = flat_world(32, 255);
    let wall = put(&mut world, "wall", [5, 0, 1], 0);
    let (bow, joint, beyond) = (point(2.5, 0.5, 2.5), point(6.0, 0.5, 3.0), point(9.5, 0.5, 2.5));
    assert_eq!((world.sight(bow, joint), world.sight(joint, beyond)), (Ok(true), Ok(true)));
    let hit = world.raycast(bow, joint, RayOptions::leg(StopAt::Sight)).unwrap().unwrap();
    assert_eq!(
        (hit.piece, hit.point, hit.face, hit.voxel),
        (Some(wall), joint, Some(Face::West), Voxel::new(5, 0, 3))
    );
}

#[test]
fn a_ray_from_corner_to_corner_of_the_world_is_answered() {
    let mut world = flat_world(32, 255);
    let (from, to) = (point(-4e6, -4e6, 2.5), point(4e6, 4e6, 2.5));
    assert_eq!(world.sight(from, to), Err(Refusal::Unloaded));
    put(&mut world, "pillar", [7, 8, 1], 0);
    assert_eq!(world.sight(from, to), Ok(false));
    assert_eq!(world.raycast(from, to, StopAt::Sight), Err(Refusal::Unloaded));
    assert_eq!(world.sight(point(0.5, 0.5, 32_000.0), point(0.5, 0.5, -32_000.0)), Ok(false));
}

#[test]
fn points_past_the_world_are_refused() {
    let (world, here) = (flat_world(32, 255), point(0.5, 0.5, 2.0));
    for far in [Point::new(i32::MAX, 0, 0), Point::new(0, i32::MIN, 0), Point::new(0, 0, 32_001 * 255)] {
        assert_eq!(world.sight(here, far), Err(Refusal::OutOfRange));
        assert_eq!(world.raycast(far, here, StopAt::Any), Err(Refusal::OutOfRange));
        let far = Place::new(far.x, far.y, far.z.saturating_mul(2));
        assert_eq!(world.body_sight(far.into(), Place::new(0, 0, 255).into()), Err(Refusal::OutOfRange));
    }
}

#[test]
fn a_chunks_bits_stay_within_32_kb() {
    let mut world = World::new(wallwalk_core::Catalogue::builtin());
    let chunk = VoxelBox::new(Voxel::new(0, 0, 0), Voxel::new(31, 31, 255));
    world.load(&TerrainBox::filled(chunk, Block::AIR).unwrap()).unwrap();
    let before = world.usage().derived_bytes;
    for z in 0..256 {
        put(&mut world, "block", [z % 32, z / 8, z], 0);
        assert_eq!(world.sight(point(0.5, 0.5, 5.0), point(0.5, 0.5, -5.0)), Ok(false));
        assert!((1..=32 * 1024).contains(&(world.usage().derived_bytes - before)));
    }
}

#[test]
fn batches_answer_as_single_calls_do() {
    let mut scene = Scene::new(3, 12, 6, 40);
    let rays: Vec<_> = (0..500).map(|_| scene.dice.ray(scene.surroundings())).collect();
    let flat: Vec<f64> = rays.iter().flat_map(|(from, to)| [from.metres(), to.metres()]).flatten().collect();
    let (world, mut sights, mut hits, mut pieces) =
        (scene.world, [9; 500], [9.0; 500 * HIT_NUMBERS], [9; 500]);
    world.sight_many(&flat, &mut sights).unwrap();
    world.raycast_many(&flat, StopAt::Any, &mut hits, &mut pieces).unwrap();
    for (index, &(from, to)) in rays.iter().enumerate() {
        let sight = world.sight(from, to).map_or(UNLOADED, |clear| if clear { CLEAR } else { BLOCKED });
        assert_eq!(sights[index], sight);
        let (numbers, cast) =
            (&hits[index * HIT_NUMBERS..][..HIT_NUMBERS], world.raycast(from, to, StopAt::Any));
        let Ok(Some(hit)) = cast else {
            assert_eq!((numbers[0], pieces[index]), (if cast.is_ok() { 0.0 } else { 3.0 }, 0));
            continue;
        };
        assert_eq!((numbers[0], pieces[index]), hit.piece.map_or((1.0, 0), |piece| (2.0, piece.key())));
        assert_eq!((&numbers[1..4], numbers[4] * 256.0), (&hit.point.metres()[..], f64::from(hit.distance)));
        assert_eq!(Face::ALL.get(numbers[5] as isize as usize).copied(), hit.face);
    }
}

#[test]
fn a_bad_batch_names_its_fault() {
    let world = flat_world(32, 255);
    let fault =
        |rays: &[f32], room: usize| world.sight_many(rays, &mut vec![0; room]).unwrap_err().to_string();
    assert!(fault(&[2.0; 7], 2).contains("7 are not whole rays"));
    assert!(fault(&[2.0; 12], 1).contains("holds 1 numbers and needs 2"));
    assert!(fault(&[[2.0; 6], [f32::NAN; 6]].concat(), 2).starts_with("ray 1: the coordinate is NaN"));
}
