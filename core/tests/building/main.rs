//! Blueprints, towns and the demo castle.
#![cfg(all(feature = "files", feature = "demo"))]

mod castle;

use std::collections::HashSet;

use wallwalk_core::{Body, BodyId, Direction, Mover, Place, Tile, World};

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
