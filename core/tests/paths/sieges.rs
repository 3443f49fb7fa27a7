//! No base is safe: a mob that follows its paths, and attacks what they name, gets in.

use wallwalk_core::demo::castle_world;
use wallwalk_core::path::{Outcome, PathOptions, Price};
use wallwalk_core::{Access, Block, BodyId, Door, Place, Voxel, VoxelBox, World};
use wallwalk_testkit::flat_world;

use crate::reference::{Reference, walk};
use crate::scene::{at, ogre, options, pen, put, try_put};

fn breaker(body: BodyId) -> PathOptions {
    options(|options| (options.body, options.break_price) = (body, Price::per_hp(0.5).ok()))
}

/// Plans and attacks until there is a path to the goal, which falls with its floor. Gives the attacks made.
fn besiege(world: &mut World, mut from: Place, mut goal: Place, options: &PathOptions) -> usize {
    for attacks in 0..40 {
        let path = world.path(from, goal, options).unwrap();
        walk(world, &path, options);
        if path.is_found() {
            return attacks;
        }
        assert_eq!(path.outcome, Outcome::Partial, "after {attacks} attacks");
        let (piece, end) = (path.attack.unwrap(), *path.steps.last().unwrap());
        let bounds = world.piece_bounds(piece).unwrap();
        let reach = VoxelBox::new(Voxel::new(end.x - 1, end.y - 1, -9), Voxel::new(end.x + 2, end.y + 2, 9));
        assert!(bounds.overlaps(reach), "{bounds:?} is out of reach from {end:?}");
        for piece in path.breaks.iter().map(|broken| broken.piece).chain([piece]) {
            world.remove(piece).unwrap();
        }
        (0..4).for_each(|_| _ = world.tick());
        let walker = world.walker(options.body, &options.mover).unwrap();
        (from, goal) = (walker.nearest(end, 2).unwrap(), walker.ground(goal).unwrap_or(goal));
    }
    panic!("the siege goes on");
}

/// Blocks on the tiles that are `radius` from the origin.
fn ring(world: &mut World, radius: i32, height: i32) {
    let area = VoxelBox::new(Voxel::new(-radius, -radius, 0), Voxel::new(radius, radius, 0));
    for tile in area.tiles().filter(|tile| tile.x.abs().max(tile.y.abs()) == radius) {
        (0..height).for_each(|z| _ = put(world, "block", [tile.x, tile.y, z], 0));
    }
}

#[test]
fn rings_of_blocks_are_dug_through_from_either_side() {
    for (wide, outwards) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut world = flat_world(64, 0);
        let options = breaker(if wide { ogre(&mut world) } else { BodyId::DEFAULT });
        [4, 5, 9].into_iter().for_each(|radius| ring(&mut world, radius, 3));
        let innocent = put(&mut world, "pillar", [20, 0, 0], 0);
        let (from, to) = if outwards { (at(0, 0), at(50, 0)) } else { (at(50, 0), at(0, 0)) };
        let attacks = besiege(&mut world, from, to, &options);
        assert_eq!(attacks, if wide { 3 * 6 } else { 3 * 2 }, "wide {wide}, outwards {outwards}");
        assert!(world.piece(innocent).is_some());
    }
}

#[test]
fn a_plugged_cave_is_attacked_at_its_plug() {
    let mut world = flat_world(64, 0);
    let area = |a: [i32; 3], b: [i32; 3]| VoxelBox::new(a.into(), b.into());
    world.edit_terrain(area([-20, -20, 0], [2, 20, 8]), Block::SOLID).unwrap();
    world.edit_terrain(area([-20, 0, 0], [0, 0, 2]), Block::AIR).unwrap();
    put(&mut world, "pillar", [3, 1, 0], 0);
    let plug = put(&mut world, "pillar", [-20, 0, 0], 0);
    let options = breaker(BodyId::DEFAULT);
    let path = world.path(at(30, 0), at(0, 0), &options).unwrap();
    assert_eq!((path.attack, path.steps.last()), (Some(plug), Some(&at(-21, 0))));
    world.set_protected(plug, true).unwrap();
    assert_eq!(world.path(at(30, 0), at(0, 0), &options).unwrap().outcome, Outcome::Unreachable);
}

#[test]
fn a_platform_with_no_way_up_is_brought_down() {
    let mut world = flat_world(32, 0);
    put(&mut world, "pillar", [0, 0, 0], 0);
    put(&mut world, "pillar", [3, 0, 0], 0);
    put(&mut world, "floor", [0, 0, 3], 0);
    put(&mut world, "floor", [2, 0, 3], 0);
    assert_eq!(besiege(&mut world, at(20, 9), Place::new(1, 1, 893), &breaker(BodyId::DEFAULT)), 2);
}

#[test]
fn a_locked_hatch_is_broken_from_the_ladder() {
    let mut world = flat_world(16, 0);
    put(&mut world, "ladder", [0, 0, 0], 0);
    let hatch = put(&mut world, "hatch", [0, 0, 3], 0);
    (0..9).for_each(|index| _ = try_put(&mut world, "tile", Voxel::new(index % 3 - 1, index / 3 - 1, 3), 0));
    world.set_door(hatch, Door { open: false, access: Access::Owner }).unwrap();
    let (options, goal) = (breaker(BodyId::DEFAULT), Place::new(1, 1, 893));
    let mut path = world.path(at(5, 0), goal, &options).unwrap();
    assert_eq!((path.breaks[0].piece, path.steps[path.breaks[0].step]), (hatch, at(0, 0)));
    world.remove(hatch).unwrap();
    assert_eq!(path.check(&world, 0), Some(5));
    assert!(world.path(at(0, 0), goal, &PathOptions::default()).unwrap().is_found());
}

#[test]
fn floors_over_a_ladder_are_broken_from_above_and_from_below() {
    let mut world = flat_world(16, 0);
    let floors = [3, 6].map(|z| {
        put(&mut world, "ladder", [0, 0, z - 3], 0);
        put(&mut world, "tile", [1, 0, z], 0);
        put(&mut world, "tile", [0, 0, z], 0)
    });
    let (options, ground, roof) = (breaker(BodyId::DEFAULT), at(5, 0), Place::new(1, 0, 6 * 255 + 128));
    for (from, to, order) in [(ground, roof, floors), (roof, ground, [floors[1], floors[0]])] {
        let path = world.path(from, to, &options).unwrap();
        assert_eq!(path.breaks.iter().map(|broken| broken.piece).collect::<Vec<_>>(), order);
        assert_eq!((path.outcome, path.cost), (Outcome::Found, walk(&world, &path, &options) + 50 * 2378));
        assert_eq!(world.flow_field(to, &[from], &options).unwrap().cost(from), Some(path.cost));
        assert_eq!(world.check_path(&path.steps, &floors, &options), Ok(None));
        assert!(!world.path(from, to, &PathOptions::default()).unwrap().is_found());
    }
    world.set_protected(floors[0], true).unwrap();
    assert!(!world.path(roof, ground, &options).unwrap().is_found());
}

#[test]
fn a_wide_body_breaks_a_hole_of_its_own_width_and_pays_once() {
    let mut world = flat_world(16, 0);
    pen(&mut world, 6);
    let options = breaker(ogre(&mut world));
    let path = world.path(at(10, 2), at(2, 2), &options).unwrap();
    assert_eq!((path.breaks.len(), path.cost), (2, walk(&world, &path, &options) + 150 * 2378));
}

#[test]
fn the_castle_lets_its_owner_in_and_its_attackers_break_in() {
    let (mut world, castle) = castle_world(1, 2000).unwrap();
    let (wide, from) = (ogre(&mut world), castle.outside[castle.outside.len() / 2]);
    let owner = options(|options| options.mover.id = Some(1));
    for (options, goal) in
        [(owner, castle.keep_top), (breaker(BodyId::DEFAULT), castle.keep_top), (breaker(wide), castle.goal)]
    {
        let path = world.path(from, goal, &options).unwrap();
        assert!(path.is_found());
        walk(&world, &path, &options);
        assert_eq!(path.breaks.is_empty(), options.break_price.is_none());
        if options.body != wide {
            assert_eq!(Reference::new(&world, &options).costs(from)[&goal], path.cost);
        }
    }
    assert_eq!(world.path(from, castle.goal, &PathOptions::default()).unwrap().outcome, Outcome::Unreachable);
}
