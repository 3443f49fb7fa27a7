//! Water, shelter, rooms and fire.

use std::collections::BTreeSet;

use proptest::prelude::*;
use wallwalk_core::elements::{BURN_TICKS, Room};
use wallwalk_core::terrain::Matter;
use wallwalk_core::{
    Block, Cause, Door, Event, PieceId, Place, Placement, Point, Refusal, Tile, Turns, Voxel, VoxelBox, World,
};
use wallwalk_testkit::{flat_world, seeded};

use crate::reference::Reference;
use crate::scene::{BOTTOM, Frame, REACH, area, scene, voxel};

pub fn put(world: &mut World, kind: &str, [x, y, z]: [i32; 3], turns: i32) -> PieceId {
    let kind = world.catalogue().kind_id(kind).unwrap();
    world.place(&Placement::new(kind, Voxel::new(x, y, z)).turned(Turns::new(turns))).unwrap().id
}

/// A hut of 2×2 tiles with a window, and its door and roof.
fn hut(world: &mut World) -> (PieceId, PieceId) {
    put(world, "window", [1, 0, 1], 0);
    put(world, "wall", [0, 0, 1], 1);
    put(world, "wall", [0, 1, 1], 2);
    put(world, "narrow-wall", [1, 1, 1], 3);
    (put(world, "door", [0, 1, 1], 3), put(world, "roof", [0, 0, 4], 0))
}

const INSIDE: Point = Point::new(100, 100, 500);

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_flood_wets_what_the_rules_say(scene in scene(), from in voxel(), level in -300..1800, budget in 0..300_u32) {
        let world = scene.play(Frame::default());
        let wet = Reference::of(&world).flood(from, level, BOTTOM);
        let (whole, cut) = (world.flood(from, level, u32::MAX).unwrap(), world.flood(from, level, budget).unwrap());
        prop_assert_eq!((whole.voxels() as usize, whole.budget_hit()), (wet.len(), false));
        prop_assert!(wet.iter().all(|&at| whole.is_wet(at)));
        prop_assert_eq!((cut.voxels(), cut.budget_hit()), (budget.min(whole.voxels()), budget < whole.voxels()));
        prop_assert_eq!(wet.iter().filter(|&&at| cut.is_wet(at)).count(), cut.voxels() as usize);
    }

    #[test]
    fn shelter_and_the_passing_of_water_follow_the_rules(scene in scene(), height in -600..1500) {
        let world = scene.play(Frame::default());
        let rules = Reference::of(&world);
        for Tile { x, y } in area().tiles().filter(|tile| tile.x < REACH && tile.y > -REACH) {
            let at = Point::new(x * 256, y * 256 + 255, height);
            prop_assert_eq!(world.is_sheltered(at).unwrap(), rules.is_sheltered(x, y, height));
            let from = at.voxel();
            for to in [from.offset(1, 0, 0), from.offset(0, -1, 0), from.offset(0, 0, 1), from.offset(0, 0, -1)] {
                prop_assert_eq!(world.water_passes(from, to).unwrap(), rules.water_passes(from, to, 9000), "{:?} {:?}", from, to);
            }
        }
    }

    #[test]
    fn fire_spreads_as_the_rules_say(scene in scene()) {
        let mut world = scene.play(Frame::default());
        while world.tick().fell > 0 {}
        let rules = Reference::of(&world);
        for piece in world.pieces().filter(|piece| rules.burns(piece)) {
            let mut trial = world.clone();
            if rules.is_under_water(&piece) {
                prop_assert_eq!(trial.ignite(piece.id), Err(Refusal::CannotBurn.into()));
                continue;
            }
            trial.ignite(piece.id).unwrap();
            for _ in 0..BURN_TICKS {
                trial.tick();
            }
            let lit = trial.events().iter().filter_map(|event| if let Event::Ignited { piece } = event { Some(*piece) } else { None });
            prop_assert_eq!(lit.collect::<BTreeSet<_>>(), rules.lit_by(&piece));
        }
    }
}

#[test]
fn a_room_is_enclosed_with_a_window_and_an_open_door_but_not_without_its_roof() {
    let mut world = flat_world(8, 255);
    let (door, roof) = hut(&mut world);
    world.set_door(door, Door { open: true, ..Door::default() }).unwrap();
    let tiles = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| Place::new(x, y, 255)).to_vec();
    assert_eq!(world.room(INSIDE, 4), Ok(Room::Enclosed { tiles }));
    assert_eq!(world.room(INSIDE, 3), Ok(Room::TooLarge));
    assert_eq!(world.room(Point::new(0, 0, 10), 4), Err(Refusal::Blocked.into()));

    let mut doorless = world.clone();
    doorless.remove(door).unwrap();
    assert_eq!(doorless.room(INSIDE, 100), Ok(Room::Open { leak: Place::new(0, 2, 255) }));
    doorless.unload(Tile::new(0, 2), Tile::new(0, 2)).unwrap();
    assert_eq!(doorless.room(INSIDE, 100), Err(Refusal::Unloaded.into()));
    world.remove(roof).unwrap();
    assert_eq!(world.room(INSIDE, 100), Ok(Room::Open { leak: Place::new(0, 0, 255) }));
}

#[test]
fn the_fire_budget_delays_burning_and_never_cancels_it() {
    let mut world = flat_world(16, 255);
    let mut settings = world.settings();
    settings.fire_budget = 2;
    world.set_settings(settings);
    for x in 0..5 {
        let tile = put(&mut world, "small-roof", [3 * x, 0, 1], 0);
        world.ignite(tile).unwrap();
    }
    let burnt: Vec<u32> = (0..BURN_TICKS + 3).map(|_| world.tick().burnt).collect();
    assert_eq!(burnt[BURN_TICKS as usize - 2..], [0, 2, 2, 1, 0]);
    let by_fire =
        world.events().iter().filter(|event| matches!(event, Event::Destroyed { cause: Cause::Fire, .. }));
    assert_eq!(by_fire.count(), 5);
}

#[test]
fn a_protected_piece_does_not_catch_fire() {
    let mut world = flat_world(8, 255);
    let (door, roof) = hut(&mut world);
    world.set_protected(roof, true).unwrap();
    assert_eq!(world.ignite(roof), Err(Refusal::Protected.into()));
    world.ignite(door).unwrap();
    for _ in 0..3 * BURN_TICKS {
        world.tick();
    }
    assert_eq!((world.burning().len(), world.burning().contains(&roof)), (5, false));
}

fn fill(world: &mut World, from: [i32; 3], to: [i32; 3], block: Block) {
    world.edit_terrain(VoxelBox::new(from.into(), to.into()), block).unwrap();
}

fn put_stone(world: &mut World, kind: &str, at: [i32; 3], turns: i32) {
    let piece = put(world, kind, at, turns);
    world.upgrade(piece, world.catalogue().material_id("stone").unwrap()).unwrap();
}

fn lights(world: &World, from: PieceId, to: PieceId) -> bool {
    let mut world = world.clone();
    world.ignite(from).unwrap();
    (0..BURN_TICKS).for_each(|_| _ = world.tick());
    world.burning().contains(&to)
}

#[test]
fn fire_does_not_cross_stone_rock_or_water_by_way_of_mirror_cells() {
    let barriers: [fn(&mut World, i32); 5] = [
        |world, x| put_stone(world, "pillar", [x, 0, 1], 0),
        |world, x| fill(world, [x, 0, 1], [x, 0, 3], Block::SOLID),
        |world, x| fill(world, [x, 0, 1], [x, 0, 3], Block::WATER),
        |world, x| world.unload(Tile::new(x, 0), Tile::new(x, 0)).unwrap(),
        |world, x| {
            let pillar = put(world, "pillar", [x, 0, 1], 0);
            world.set_protected(pillar, true).unwrap();
        },
    ];
    // What is behind the barrier, and how thick that is.
    for (kind, turns, metres) in [("block", 0, 1), ("narrow-wall", 2, 1), ("narrow-wall", 2, 2)] {
        let mut open = flat_world(8, 255);
        let near = put(&mut open, "narrow-wall", [-2, 0, 1], 0);
        let far = put(&mut open, kind, [metres - 1, 0, 1], turns);
        assert!(lights(&open, near, far) && lights(&open, far, near));
        for barrier in barriers {
            let mut world = open.clone();
            (0..metres).for_each(|x| barrier(&mut world, x - 1));
            assert!(!lights(&world, near, far) && !lights(&world, far, near), "{kind} behind {metres} m");
        }
    }
}

#[test]
fn fire_passes_between_walls_that_meet_round_a_stone_pillar() {
    let mut world = flat_world(8, 255);
    put_stone(&mut world, "pillar", [0, 0, 1], 0);
    let [east, south, west] = [0, 1, 2].map(|turns| put(&mut world, "narrow-wall", [0, 0, 1], turns));
    assert!(lights(&world, east, south) && !lights(&world, east, west));
    put_stone(&mut world, "pillar", [1, -1, 1], 0);
    assert!(!lights(&world, east, south));
}

#[test]
fn nothing_burns_under_water() {
    let mut world = flat_world(8, 255 + 40);
    let (post, raft) = (put(&mut world, "pillar", [0, 0, 1], 0), put(&mut world, "tile", [1, 0, 1], 0));
    world.ignite(post).and_then(|()| world.ignite(raft)).unwrap();
    fill(&mut world, [-3, -3, 2], [3, 3, 2], Block::WATER);
    assert_eq!((world.burning(), world.events().last()), (vec![post], Some(&Event::PutOut { piece: raft })));
    assert!(!lights(&world, post, raft));
    fill(&mut world, [-3, -3, 3], [3, 3, 3], Block::new(Matter::Water, 254));
    assert_eq!(world.burning(), [post]);
    fill(&mut world, [-3, -3, 3], [3, 3, 3], Block::WATER);
    assert_eq!((world.burning(), world.ignite(post)), (vec![], Err(Refusal::CannotBurn.into())));
}
