//! Terrain that comes and goes in stacked chunks, in any order.

use proptest::prelude::*;
use wallwalk_core::sight::StopAt;
use wallwalk_core::terrain::Matter;
use wallwalk_core::zone::Spawn;
use wallwalk_core::{
    Block, Body, BodyId, Catalogue, ChunkAddress, Direction, Error, Insertion, Mover, Point, Refusal,
    TerrainBox, Tile, VoxelBox, World, ZoneEvent,
};
use wallwalk_testkit::{Dice, seeded};

use super::*;

/// The side and height of a chunk. The land is 2 × 2 × 3 of them, round the origin.
const SIDE: i32 = 6;
const CHUNKS: usize = 12;

fn address(index: usize) -> ChunkAddress {
    ChunkAddress::new(index as i32 % 2 - 1, index as i32 / 2 % 2 - 1, index as i32 / 4 - 1)
}

/// Rough hills that cross the chunks' borders, over caves. With `overhangs` those cross the borders too.
fn land(seed: u64, overhangs: bool) -> Vec<TerrainBox> {
    let mut dice = Dice(seed);
    let columns: Vec<_> =
        (0..4 * SIDE * SIDE).map(|_| (dice.roll(4 * 255..9 * 255), dice.roll(-8..3))).collect();
    let block = |voxel: Voxel| {
        let (height, cave) = columns[((voxel.y + SIDE) * 2 * SIDE + voxel.x + SIDE) as usize];
        let is_top_of_chunk = voxel.z.rem_euclid(SIDE) == SIDE - 1;
        if voxel.z > -SIDE && (cave..cave + 3).contains(&voxel.z) && (overhangs || !is_top_of_chunk) {
            return Block::AIR;
        }
        Block::new(Matter::Solid, (height - voxel.z * 255).clamp(0, 255) as u8)
    };
    let chunk = |ChunkAddress { x, y, z }| {
        let min = Voxel::new(x * SIDE, y * SIDE, z * SIDE);
        TerrainBox::from_fn(VoxelBox::new(min, min.offset(SIDE - 1, SIDE - 1, SIDE - 1)), block).unwrap()
    };
    (0..CHUNKS).map(address).map(chunk).collect()
}

fn stream_in(world: &mut World, land: &[TerrainBox], index: usize) {
    world.load_chunk(address(index), &land[index].encode().unwrap(), 0).unwrap();
}

fn stream_out(world: &mut World, land: &[TerrainBox], index: usize) {
    world.unload(land[index].bounds().min.tile(), land[index].bounds().max.tile()).unwrap();
}

fn any_voxel(dice: &mut Dice) -> Voxel {
    Voxel::new(dice.roll(-SIDE..SIDE), dice.roll(-SIDE..SIDE), dice.roll(1 - SIDE..2 * SIDE))
}

fn any_placement(zone: &Zone, dice: &mut Dice) -> Placement {
    let kind = ["wall", "floor", "pillar", "stairs", "block", "ladder", "tile"][dice.roll(0..7) as usize];
    placement(zone, kind, any_voxel(dice).into(), dice.roll(0..4))
}

/// All the land with pieces on it, and three bodies: plain, wide, and one that drops.
fn settled(dice: &mut Dice, load: impl Fn(&mut World, usize)) -> (Zone, [BodyId; 3]) {
    let mut zone = Zone::new(World::new(Catalogue::builtin()));
    (0..CHUNKS).for_each(|index| load(zone.world_mut(), index));
    for _ in 0..60 {
        let _ = zone.place(&any_placement(&zone, dice), None);
    }
    let (mut wide, mut jumper) = (Body::default(), Body::default());
    (wide.width, jumper.drop) = (2, 4 * 255);
    let [wide, jumper] = [wide, jumper].map(|body| zone.world_mut().register_body(body).unwrap());
    (zone, [BodyId::DEFAULT, wide, jumper])
}

fn any_place(world: &World, body: BodyId, dice: &mut Dice) -> Option<Place> {
    let tile = any_voxel(dice).tile();
    let surfaces: Vec<_> = world.walker(body, Mover::ANYONE).unwrap().surfaces(tile).ok()?.collect();
    let surface = surfaces.get(dice.roll(0..surfaces.len().max(1) as i32) as usize)?;
    Some(Place::new(tile.x, tile.y, surface.height))
}

/// The answers of `world` to some questions that are drawn on the `whole` land, with `None` for `unloaded`.
fn answers(world: &World, whole: &Zone, bodies: [BodyId; 3], seed: u64) -> Vec<(String, Option<String>)> {
    fn said<T: std::fmt::Debug>(answer: Result<T, impl Into<Error>>) -> Option<String> {
        let answer = answer.map_err(Into::into);
        (answer.as_ref().err() != Some(&Refusal::Unloaded.into())).then(|| format!("{answer:?}"))
    }
    let (mut dice, mut all) = (Dice(seed), Vec::new());
    for round in 0..60 {
        let mut point = || {
            let voxel = any_voxel(&mut dice);
            let [x, y, z] =
                [voxel.x, voxel.y, voxel.z].map(|at| f64::from(at) + f64::from(dice.roll(1..8)) / 8.0);
            Point::from_metres(x, y, z).unwrap()
        };
        let (a, b, piece) = (point(), point(), any_placement(whole, &mut dice));
        let mut ask = |question: String, answer| all.push((question, answer));
        ask(format!("block {a:?}"), said(world.block(a.voxel()).ok_or(Refusal::Unloaded)));
        ask(format!("sight {a:?} {b:?}"), said(world.sight(a, b)));
        ask(format!("raycast {a:?} {b:?}"), said(world.raycast(a, b, StopAt::Sight)));
        ask(format!("shelter {a:?}"), said(world.is_sheltered(a)));
        ask(format!("check {piece:?}"), said(world.check(&piece)));
        let body = bodies[round % 3];
        let (walker, feet) =
            (world.walker(body, Mover::ANYONE).unwrap(), Place::new(a.voxel().x, a.voxel().y, a.z));
        ask(format!("ground {body:?} {feet:?}"), said(walker.ground(feet)));
        let Some(at) = any_place(whole.world(), body, &mut dice) else { continue };
        ask(format!("stand {body:?} {at:?}"), said(walker.stand(at)));
        for way in Direction::ALL {
            ask(format!("step {body:?} {at:?} {way:?}"), said(walker.step(at, way)));
        }
    }
    all
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn while_chunks_stream_in_any_order_nobody_moves_and_nothing_falls(
        seed: u64,
        moves in prop::collection::vec((0..8, 0..CHUNKS), 1..60),
    ) {
        let (land, mut dice) = (land(seed, true), Dice(seed));
        let (mut zone, bodies) = settled(&mut dice, |world, index| stream_in(world, &land, index));
        for id in 0..30 {
            let body = bodies[id as usize % 3];
            let Some(mut spawn) = any_place(zone.world(), body, &mut dice).map(Spawn::new) else { continue };
            spawn.body = body;
            zone.spawn(id, spawn).unwrap();
        }
        let state = |zone: &Zone| (zone.entities().collect::<Vec<_>>(), zone.world().pieces().collect::<Vec<_>>());
        let (before, save) = (state(&zone), zone.world().save());
        prop_assert!(!before.0.is_empty() && !before.1.is_empty());
        zone.take_events();
        for (what, index) in moves.into_iter().chain((0..CHUNKS).map(|index| (7, index))) {
            let world = zone.world_mut();
            match what {
                0 | 1 => stream_out(world, &land, index),
                2 => {
                    stream_out(world, &land, index);
                    stream_in(world, &land, index);
                }
                3 => world.restore(&save).unwrap(),
                _ => stream_in(world, &land, index),
            }
            prop_assert_eq!(&state(&zone), &before);
            prop_assert_eq!(zone.tick().fell, 0);
            prop_assert!(zone.take_events().iter().all(|event| matches!(event, ZoneEvent::World(_))));
        }
    }

    #[test]
    fn boxes_that_stream_in_any_order_bring_nothing_down(seed: u64, order in Just(Vec::from_iter(0..CHUNKS)).prop_shuffle()) {
        let land = land(seed, true);
        let (zone, _) = settled(&mut Dice(seed), |world, index| world.load(&land[index]).unwrap());
        let mut world = World::new(Catalogue::builtin());
        world.restore(&zone.world().save()).unwrap();
        for index in order {
            world.load(&land[index]).unwrap();
            world.tick();
            prop_assert!(world.pieces().eq(zone.world().pieces()));
        }
    }

    #[test]
    fn an_answer_on_part_of_the_chunks_is_that_on_all_of_them_or_unloaded(
        seed: u64,
        come in prop::collection::vec(0..CHUNKS, 4..16),
    ) {
        let land = land(seed, false);
        let (whole, bodies) = settled(&mut Dice(seed), |world, index| world.load(&land[index]).unwrap());
        let (mut world, truth) = (whole.world().clone(), answers(whole.world(), &whole, bodies, seed));
        (0..4).for_each(|index| stream_out(&mut world, &land, index));
        for index in come {
            stream_in(&mut world, &land, index);
            for ((question, answer), (_, right)) in answers(&world, &whole, bodies, seed).into_iter().zip(&truth) {
                prop_assert!(answer.is_none() || answer == *right, "{}: {:?}, not {:?}", question, answer, right);
            }
        }
        (0..CHUNKS).for_each(|index| stream_in(&mut world, &land, index));
        for (got, right) in answers(&world, &whole, bodies, seed).into_iter().zip(truth) {
            prop_assert_eq!(got, right);
        }
    }
}

fn tower(zone: &mut Zone) -> [PieceId; 2] {
    [put(zone, "pillar", [0, 0, 1], 0), put(zone, "floor", [0, 0, 4], 0)]
}

fn lower_ground(world: &mut World) {
    world.unload(Tile::new(-32, -32), Tile::new(31, 31)).unwrap();
    world.load(&TerrainBox::flat(Tile::new(-32, -32), Tile::new(31, 31), -5 * 255).unwrap()).unwrap();
}

#[test]
fn a_building_whose_ground_went_while_it_was_unloaded_does_not_hang_in_the_air() {
    let mut zone = flat_zone();
    tower(&mut zone);
    lower_ground(zone.world_mut());
    assert_eq!(zone.tick().fell, 2);
}

#[test]
fn a_stored_building_falls_whether_it_or_the_lower_ground_comes_first() {
    let mut zone = flat_zone();
    tower(&mut zone);
    let stored: Vec<_> = zone.world().pieces().map(|piece| Insertion::from(&piece)).collect();
    for ground_first in [true, false] {
        let mut world = World::new(Catalogue::builtin());
        ground_first.then(|| lower_ground(&mut world));
        world.change_many(stored.iter().copied().map(wallwalk_core::Change::Insert));
        (!ground_first).then(|| lower_ground(&mut world));
        assert_eq!(world.tick().fell, 2);
    }
}

#[test]
fn a_mirror_keeps_a_building_without_ground_until_it_is_a_mirror_no_more() {
    let mut zone = flat_zone();
    let (world, [pillar, _]) = (&mut zone.world().clone(), tower(&mut zone));
    let mut settings = world.settings();
    settings.mirror = true;
    world.set_settings(settings);
    world.restore(&zone.world().save()).unwrap();
    lower_ground(world);
    assert_eq!((world.tick().fell, world.piece(pillar).unwrap().stability), (0, 1000));
    settings.mirror = false;
    world.set_settings(settings);
    assert_eq!(world.tick().fell, 2);
}

#[test]
fn whoever_falls_over_wide_deep_water_or_lava_sinks_to_the_bed() {
    for (liquid, width) in [(Block::WATER, 1), (Block::LAVA, 1), (Block::WATER, 2)] {
        let (mut zone, mut body) = (flat_zone(), Body::default());
        let lake = VoxelBox::new(Voxel::new(-12, -12, -4), Voxel::new(12, 12, 1));
        zone.world_mut().edit_terrain(lake, liquid).unwrap();
        let deck = zone.place(&placement(&zone, "floor", [0, 0, 4], 0).anchor(), None).unwrap().id;
        let mut spawn = Spawn::new(Place::new(0, 0, 4 * 255 + 128));
        body.width = width;
        spawn.body = zone.world_mut().register_body(body).unwrap();
        let (from, to) = (zone.spawn(1, spawn).unwrap(), Place::new(0, 0, -4 * 255));
        zone.remove(deck, None).unwrap();
        let fell = ZoneEvent::Regrounded { entity: 1, from, to, fell: 8 * 255 + 128 };
        assert!(zone.take_events().ends_with(&[fell, ZoneEvent::Stranded { entity: 1, at: to }]));
        zone.world_mut().edit_terrain(lake, Block::AIR).unwrap();
        assert_eq!(zone.entity(1).map(|entity| (entity.at, entity.stranded)), Some((to, false)));
    }
}

#[test]
fn caches_hear_of_air_that_a_chunk_further_up_makes_unknown() {
    let slice = |z: i32, block: Block| {
        let area = VoxelBox::new(Voxel::new(0, 0, z * 4), Voxel::new(7, 7, z * 4 + 3));
        let terrain = TerrainBox::from_fn(area, |voxel| if voxel.z < 3 { block } else { Block::AIR });
        terrain.unwrap().encode().unwrap()
    };
    let mut world = World::new(Catalogue::builtin());
    world.load_chunk(ChunkAddress::new(0, 0, 0), &slice(0, Block::SOLID), 0).unwrap();
    let stamp = world.stamp();
    world.load_chunk(ChunkAddress::new(0, 0, 5), &slice(5, Block::AIR), 0).unwrap();
    let between = Voxel::new(3, 3, 4);
    assert_eq!(world.block(between), None);
    assert!(world.changes_since(stamp).unwrap().any(|area| area.contains(between)));
}

#[test]
fn fire_does_not_cross_a_chunk_that_has_not_come() {
    let mut world = World::new(Catalogue::builtin());
    let stream = |world: &mut World, z: i32| {
        let area =
            VoxelBox::new(Voxel::new(0, 0, z * SIDE), Voxel::new(SIDE - 1, SIDE - 1, (z + 1) * SIDE - 1));
        let bytes = TerrainBox::from_heights(area, None, |_| SIDE * 255).unwrap().encode().unwrap();
        world.load_chunk(ChunkAddress::new(0, 0, z), &bytes, 0).unwrap();
    };
    stream(&mut world, 0);
    let block = world.catalogue().kind_id("block").unwrap();
    let [lit, _] = [1, 2].map(|x| {
        let placement = wallwalk_core::Placement::new(block, Voxel::new(x, 1, SIDE)).anchor();
        world.insert(&placement.into()).unwrap()
    });
    world.ignite(lit).unwrap();
    let burn = |world: &mut World| {
        (0..21).for_each(|_| _ = world.tick());
        world.pieces().filter(|piece| piece.burning).count()
    };
    assert_eq!(burn(&mut world), 1);
    stream(&mut world, 1);
    assert_eq!(burn(&mut world), 2);
}
