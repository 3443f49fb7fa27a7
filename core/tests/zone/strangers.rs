//! Nobody works through a piece that they may not change, and honest work goes on beside one.

use wallwalk_core::zone::Spawn;
use wallwalk_core::{Access, Catalogue, Door, Error, Insertion, Refusal, TerrainBox, Tile, VoxelBox, World};
use wallwalk_testkit::Dice;

use super::*;

const OWNER: u64 = 1;
const STRANGER: u64 = 2;
const UNSEEN: Result<(), Error> = Err(Error::Refused(Refusal::Unseen));
const OPEN: Door = Door { open: true, access: Access::Public };

fn insert(zone: &mut Zone, kind: &str, at: [i32; 3], turns: i32, owner: u64) -> PieceId {
    let piece = placement(zone, kind, at, turns).owned_by(owner).anchor();
    zone.world_mut().insert(&Insertion::from(piece)).unwrap()
}

fn stand(zone: &mut Zone, id: u64, at: Place) {
    zone.despawn(id).ok();
    zone.spawn(id, Spawn::new(at)).unwrap();
}

fn check(zone: &Zone, kind: &str, at: [i32; 3], turns: i32, by: u64) -> Result<(), Error> {
    zone.check(&placement(zone, kind, at, turns), Some(by)).map(drop)
}

fn zone_on(height: impl FnMut(Tile) -> i32) -> Zone {
    let mut world = World::new(Catalogue::builtin());
    let bounds = VoxelBox::new(Voxel::new(-20, -20, -20), Voxel::new(20, 20, 30));
    world.load(&TerrainBox::from_heights(bounds, None, height).unwrap()).unwrap();
    Zone::new(world)
}

/// The owner's panels round the tiles from (−2, −2) to (1, 1), from the layer `z` up.
fn fence_in(zone: &mut Zone, z: i32, mut kind: impl FnMut() -> &'static str) {
    for along in -2..2 {
        for (turns, x, y) in [(0, 1, along), (1, along, -2), (2, -2, along), (3, along, 1)] {
            insert(zone, kind(), [x, y, z], turns, OWNER);
        }
    }
}

fn cover(zone: &mut Zone, kind: &str, z: i32) {
    for [x, y] in [[-2, -2], [0, -2], [-2, 0], [0, 0]] {
        insert(zone, kind, [x, y, z], 0, OWNER);
    }
}

#[test]
fn nothing_that_a_stranger_builds_gets_into_a_closed_room() {
    let (mut refused, mut allowed) = (0, 0);
    for seed in 0..12 {
        let (mut dice, mut zone) = (Dice(seed), flat_zone());
        fence_in(&mut zone, 1, || dice.pick(&["narrow-wall", "narrow-window", "door"]));
        cover(&mut zone, dice.pick(&["roof", "floor"]), 4);
        let kinds = zone.world().catalogue().kinds().to_vec();
        let is_inside = |at: Voxel| VoxelBox::new(Voxel::new(-2, -2, 1), Voxel::new(1, 1, 3)).contains(at);
        for _ in 0..60 {
            let tile = Tile::new(dice.roll(-6..6), dice.roll(-6..6));
            let walker = zone.world().walker(Default::default(), wallwalk_core::Mover::ANYONE).unwrap();
            let top = walker.surfaces(tile).unwrap().map(|surface| surface.height).max().unwrap();
            stand(&mut zone, STRANGER, Place::new(tile.x, tile.y, top));
            for _ in 0..60 {
                let (kind, turns) = (dice.pick(&kinds), dice.roll(0..4));
                let [x, y, z] = [dice.roll(-5..5), dice.roll(-5..5), dice.roll(0..5)];
                let enters = kind.cells(Turns::new(turns)).iter().any(|cell| {
                    let at = cell.offset.offset(x, y, z);
                    let beyond = |side: wallwalk_core::Side| at.offset(side.offset().0, side.offset().1, 0);
                    let mut walls =
                        wallwalk_core::Side::ALL.into_iter().filter(|&side| cell.wall(side).is_some());
                    is_inside(at)
                        && (cell.fill > 0 || cell.ladder || walls.any(|side| is_inside(beyond(side))))
                });
                let verdict = check(&zone, &kind.name, [x, y, z], turns, STRANGER);
                assert!(
                    !enters || verdict.is_err(),
                    "{} at {x} {y} {z}, {turns} turns, from {tile:?}",
                    kind.name
                );
                refused += usize::from(enters && verdict == UNSEEN);
                allowed += usize::from(verdict.is_ok());
            }
        }
    }
    assert!(refused > 1000 && allowed > 1000, "{refused} {allowed}");
}

#[test]
fn no_request_goes_through_a_strangers_wall_window_or_shut_door() {
    for kind in ["narrow-wall", "narrow-window", "door"] {
        let mut zone = flat_zone();
        fence_in(&mut zone, 1, || kind);
        let own = insert(&mut zone, "door", [0, 0, 1], 0, STRANGER);
        stand(&mut zone, STRANGER, on_ground(3, 0));
        let (by, stone) = (Some(STRANGER), zone.world().catalogue().material_id("stone").unwrap());
        assert_eq!(zone.set_door(own, OPEN, by), UNSEEN);
        assert_eq!(zone.upgrade(own, stone, by).map(drop), UNSEEN);
        assert_eq!(zone.repair(own, 1, by).map(drop), UNSEEN);
        assert_eq!(zone.rotate(own, Turns::new(1), by).map(drop), UNSEEN);
        assert_eq!(zone.remove(own, by).map(drop), UNSEEN);

        let outside = insert(&mut zone, "steps", [2, 1, 1], 0, STRANGER);
        assert_eq!(zone.rotate(outside, Turns::new(2), by).map(drop), UNSEEN);
        assert_eq!(zone.rotate(outside, Turns::new(3), by), Ok(1000));

        zone.set_groups(STRANGER, vec![OWNER]).unwrap();
        assert!(zone.remove(own, by).is_ok(), "their own pieces are not in their way");
    }
}

#[test]
fn a_public_door_or_hatch_opens_from_either_side_and_is_then_no_barrier() {
    let mut zone = flat_zone();
    let door = insert(&mut zone, "door", [0, 0, 1], 0, OWNER);
    for y in [-4, -2, 1, 3] {
        insert(&mut zone, "wall", [0, y, 1], 0, OWNER);
    }
    for tile in VoxelBox::new(Voxel::new(-3, -4, 0), Voxel::new(4, 4, 0)).tiles() {
        stand(&mut zone, STRANGER, on_ground(tile.x, tile.y));
        assert_eq!(zone.set_door(door, Door::default(), Some(STRANGER)), Ok(()), "{tile:?}");
    }
    stand(&mut zone, STRANGER, on_ground(2, 0));
    assert_eq!(check(&zone, "block", [-1, 0, 1], 0, STRANGER), UNSEEN);
    zone.set_door(door, OPEN, Some(STRANGER)).unwrap();
    assert_eq!(check(&zone, "block", [-1, 0, 1], 0, STRANGER), Ok(()));

    let mut zone = flat_zone();
    let hatch = insert(&mut zone, "hatch", [0, 0, 4], 0, OWNER);
    let deck = VoxelBox::new(Voxel::new(-4, -4, 0), Voxel::new(4, 4, 0));
    for tile in deck.tiles().filter(|&tile| tile != Tile::new(0, 0)) {
        insert(&mut zone, "tile", [tile.x, tile.y, 4], 0, OWNER);
    }
    for (tile, height) in deck.tiles().flat_map(|tile| [(tile, GROUND), (tile, 4 * 255 + 128)]) {
        stand(&mut zone, STRANGER, Place::new(tile.x, tile.y, height));
        assert_eq!(zone.set_door(hatch, Door::default(), Some(STRANGER)), Ok(()), "{tile:?} {height}");
    }
}

#[test]
fn nothing_pokes_up_through_a_strangers_floor() {
    let mut zone = flat_zone();
    cover(&mut zone, "floor", 4);
    stand(&mut zone, STRANGER, on_ground(-1, -1));
    for kind in ["pillar", "ladder", "narrow-wall"] {
        assert_eq!(check(&zone, kind, [0, 0, 1], 0, STRANGER), Ok(()), "{kind}");
        assert_eq!(check(&zone, kind, [0, 0, 2], 0, STRANGER), UNSEEN, "{kind}");
    }
    assert_eq!(check(&zone, "block", [0, 0, 4], 0, STRANGER), UNSEEN);
    assert_eq!(check(&zone, "floor", [2, 0, 4], 0, STRANGER), Ok(()));
    stand(&mut zone, STRANGER, Place::new(-1, -1, 4 * 255 + 128));
    for kind in ["block", "pillar", "wall", "steps"] {
        assert_eq!(check(&zone, kind, [0, 0, 4], 0, STRANGER), Ok(()), "{kind}");
    }
    assert_eq!(check(&zone, "block", [0, 0, 1], 0, STRANGER), UNSEEN);
}

#[test]
fn the_hill_under_a_strangers_wall_is_no_way_in() {
    for top in [5 * 255, 4 * 255 + 30] {
        let mut zone = zone_on(|tile| if tile.x < 3 { top } else { 255 });
        fence_in(&mut zone, 5, || "narrow-wall");
        stand(&mut zone, STRANGER, Place::new(5, 0, 255));
        assert_eq!(check(&zone, "tile", [0, 0, 5], 0, STRANGER), UNSEEN);
        assert_eq!(check(&zone, "tile", [2, 0, 5], 0, STRANGER), Ok(()));
    }
}

#[test]
fn a_stranger_builds_on_their_own_side_of_a_wall_on_any_slope() {
    for (east, north) in [(0, 0), (90, 0), (-90, 40), (30, -120)] {
        let height = |tile: Tile| 600 + east * tile.x + north * tile.y;
        let mut zone = zone_on(height);
        for y in (-8..8).step_by(2) {
            insert(&mut zone, "wall", [0, y, height(Tile::new(0, y)).div_euclid(255)], 0, OWNER);
        }
        for from in [Tile::new(1, -3), Tile::new(5, 0), Tile::new(3, 4)] {
            stand(&mut zone, STRANGER, Place::new(from.x, from.y, height(from)));
            let z = height(Tile::new(1, 0)).div_euclid(255);
            for (kind, up, turns) in
                [("foundation", 1, 0), ("floor", 1, 0), ("wall", 0, 3), ("pillar", 0, 0), ("stairs", 0, 3)]
            {
                let at = [if kind == "wall" { 2 } else { 1 }, 0, z + up];
                let for_the_game = zone.check(&placement(&zone, kind, at, turns), None).map(drop);
                assert_eq!(
                    check(&zone, kind, at, turns, STRANGER),
                    for_the_game,
                    "{kind} {east} {north} {from:?}"
                );
            }
        }
    }
}

#[test]
fn room_that_a_stranger_has_taken_is_refused_as_taken() {
    for kind in ["stairs", "foundation", "wall", "floor"] {
        let mut zone = flat_zone();
        insert(&mut zone, kind, [0, 0, 3], 0, OWNER);
        stand(&mut zone, STRANGER, on_ground(-3, -2));
        assert_eq!(check(&zone, kind, [0, 0, 3], 0, STRANGER), Err(Refusal::Taken.into()), "{kind}");
    }
}

#[test]
fn a_protected_wall_with_no_owner_is_in_everyones_way() {
    let mut zone = flat_zone();
    let wall = put(&mut zone, "wall", [0, 0, 1], 0);
    stand(&mut zone, STRANGER, on_ground(2, 0));
    assert_eq!(check(&zone, "block", [-1, 0, 1], 0, STRANGER), Ok(()));
    zone.world_mut().set_protected(wall, true).unwrap();
    assert_eq!(check(&zone, "block", [-1, 0, 1], 0, STRANGER), UNSEEN);
}

#[test]
fn must_see_covers_every_request() {
    let mut zone = flat_zone();
    let mut rules = zone.rules();
    rules.must_see = true;
    zone.set_rules(rules).unwrap();
    fence_in(&mut zone, 1, || "narrow-wall");
    let (by, stone) = (Some(OWNER), zone.world().catalogue().material_id("stone").unwrap());
    for kind in ["door", "block", "tile", "ladder"] {
        let piece = insert(&mut zone, kind, [0, 0, 1], 0, OWNER);
        for (x, verdict) in [(3, UNSEEN), (-2, Ok(()))] {
            stand(&mut zone, OWNER, on_ground(x, 0));
            if kind == "door" {
                assert_eq!(zone.set_door(piece, Door::default(), by), verdict);
            }
            assert_eq!(zone.upgrade(piece, stone, by).map(drop), verdict, "{kind}");
            assert_eq!(zone.repair(piece, 1, by).map(drop), verdict, "{kind}");
            assert_eq!(zone.rotate(piece, Turns::new(1), by).map(drop), verdict, "{kind}");
            assert_eq!(zone.remove(piece, by).map(drop), verdict, "{kind}");
        }
    }
}
