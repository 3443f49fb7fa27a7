//! Blueprints, towns and the demo castle.
#![cfg(all(feature = "files", feature = "demo"))]

mod blueprints;
mod capture;
mod castle;
mod load;
mod parts;
mod sites;
mod table;
mod town;

use std::collections::HashSet;

use wallwalk_core::demo::Ground;
use wallwalk_core::{
    Body, BodyId, Catalogue, Direction, Mover, Place, TerrainBox, Tile, Voxel, VoxelBox, World,
};

/// Every place that steps lead to from `from` without leaving the tiles that are `near`.
fn reachable(
    world: &World,
    body: BodyId,
    mover: &Mover,
    from: Place,
    near: impl Fn(Tile) -> bool,
) -> HashSet<Place> {
    let walker = world.walker(body, mover).unwrap();
    assert_eq!(walker.stand(from), Ok(from), "the start is no place to stand");
    let (mut seen, mut open) = (HashSet::from([from]), vec![from]);
    let ways = [
        Direction::North,
        Direction::East,
        Direction::South,
        Direction::West,
        Direction::Up,
        Direction::Down,
    ];
    while let Some(place) = open.pop() {
        let steps = ways.into_iter().filter_map(|way| walker.step(place, way).ok());
        open.extend(steps.filter(|to| near(to.tile()) && seen.insert(*to)));
    }
    seen
}

fn ogre(world: &mut World) -> BodyId {
    let mut ogre = Body::default();
    (ogre.height, ogre.width) = (3 * 255, 2);
    world.register_body(ogre).unwrap()
}

fn assert_stands_by_itself(world: &World) {
    for piece in world.pieces() {
        assert!(!piece.anchored && !piece.is_doomed(), "{piece:?}");
    }
}

/// The tile in the middle of what is loaded.
fn middle(world: &World) -> Tile {
    let chunks = world.chunks();
    let (low, high) = (chunks[0].corner(), chunks[chunks.len() - 1].corner());
    Tile::new((low.x + high.x) / 2 + 16, (low.y + high.y) / 2 + 16)
}

/// Numbers below a bound that are the same on every run.
fn dice(seed: u64) -> impl FnMut(i32) -> i32 {
    let mut dice = wallwalk_testkit::Dice(seed);
    move |bound| dice.roll(0..bound)
}

/// A world whose ground over the tiles `-reach..reach` has these heights.
fn world_on(reach: i32, height: impl FnMut(Tile) -> i32) -> World {
    let mut world = World::new(Catalogue::builtin());
    let bounds = VoxelBox::new(Voxel::new(-reach, -reach, -40), Voxel::new(reach - 1, reach - 1, 80));
    world.load(&TerrainBox::from_heights(bounds, None, height).unwrap()).unwrap();
    world
}

/// Hills and lakes with next to no clearing.
fn hills(seed: u64) -> World {
    let (mut ground, mut world) = (Ground::for_castle(seed, 2000), World::new(Catalogue::builtin()));
    ground.clearing = 0;
    ground.load(&mut world).unwrap();
    world
}
