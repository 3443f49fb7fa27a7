//! A save is the whole zone.

use wallwalk_core::path::{Costs, Goal, Price};
use wallwalk_core::terrain::{Matter, Palette};
use wallwalk_core::walk::Input;
use wallwalk_core::zone::{Activity, Claim, Orders, Spawn};
use wallwalk_core::{
    Block, Body, Catalogue, ChunkPos, Insertion, Refusal, TerrainBox, Tile, VoxelBox, World, ZoneEvent,
};

use super::*;

/// The zone of [`sample`], as version 2 wrote it. This file never changes.
const VERSION_2: &[u8] = include_bytes!("version-2.wwsave");
/// That of [`sample_with_a_character`], as version 3 wrote it. Nor does this.
const VERSION_3: &[u8] = include_bytes!("version-3.wwsave");

fn no_ground() -> Zone {
    Zone::new(World::new(Catalogue::builtin()))
}

fn lay_ground(zone: &mut Zone) {
    zone.world_mut()
        .load(&TerrainBox::flat(Tile::new(-32, -32), Tile::new(31, 31), GROUND).unwrap())
        .unwrap();
}

fn ogre() -> Body {
    let mut body = Body::default();
    (body.height, body.width, body.drop) = (700, 2, 300);
    body
}

/// One of everything that a save keeps.
fn sample() -> Zone {
    let mut zone = flat_zone();
    let (mut rules, mut settings) = (zone.rules(), zone.world().settings());
    (rules.keep_apart, rules.search_delay, settings.falling_damage, settings.collapse_budget) =
        (true, 7, true, 3);
    zone.set_rules(rules).unwrap();
    let wall = put(&mut zone, "wall", [5, 0, 1], 0);
    let (mut foreign, waiting) =
        (Insertion::from(placement(&zone, "floor", [9, 9, 8], 0)), placement(&zone, "door", [5, 0, 1], 0));
    foreign.stability = Some(475);
    put(&mut zone, "wall", [-1, -9, 1], 0);
    let world = zone.world_mut();
    world.set_settings(settings);
    world.set_palette(Palette::default().with(70_000, Matter::Clear));
    world
        .edit_terrain(
            VoxelBox::new(Voxel::new(2, 2, 1), Voxel::new(3, 2, 2)),
            world.palette().block(70_000, 255),
        )
        .unwrap();
    world.insert(&foreign).unwrap();
    world.state(&Insertion::from(waiting.with_id(PieceId::from_key(500))).into()).unwrap();
    world.state_gone(PieceId::from_key(501), None).unwrap();
    world.page_out(ChunkPos::new(-1, -1)).unwrap();
    let mut big = Spawn::new(on_ground(20, 20));
    (big.body, big.groups) = (world.register_body(ogre()).unwrap(), vec![4, 5]);
    zone.spawn(1, big).unwrap();
    zone.spawn(2, Spawn::new(on_ground(0, 0))).unwrap();
    zone.claim(Claim::columns(Tile::new(10, 10), Tile::new(12, 12), 4)).unwrap();
    let (guard, costs) =
        (solid_body(&mut zone, 1), Costs::default().block(7, 0.5).unwrap().lava(3.0).unwrap());
    spawn_as(&mut zone, 3, guard, on_ground(-9, 20));
    zone.order_with_costs(3, Orders::follow(1), costs).unwrap();
    zone.order(2, Orders::new(Goal::Piece(wall)).breaking(Price::per_hp(0.5).unwrap())).unwrap();
    (0..12).for_each(|_| _ = zone.tick());
    zone.order(1, Orders::new(on_ground(25, 3))).unwrap();
    zone.tick();
    zone
}

/// The sample, a profile, and a character in the middle of a jump.
fn sample_with_a_character() -> Zone {
    let mut zone = sample();
    let body = super::characters::free_body(&mut zone, |body| {
        (body.radius, body.speed, body.gravity, body.jump) = (Some(60), Some(999), 900, 700);
    });
    let mut rules = zone.rules();
    (rules.ticks_per_second, rules.reach, rules.dig, rules.claims_stop_fire) = (30, 9, true, true);
    zone.edit_profile(u64::MAX, |it| {
        (it.bytes, it.banned, it.lock, it.left) =
            (b"kit".into(), true, Some(5), Some((on_ground(1, 2), PieceId::from_key(9))))
    })
    .unwrap();
    zone.set_rules(rules).unwrap();
    spawn_as(&mut zone, 4, body, on_ground(9, -20));
    zone.input(4, Input::toward(0.3, -1.0).unwrap().jumping(true)).unwrap();
    zone
}

fn assert_go_on_alike(zones: [&mut Zone; 2], ticks: u32, mut act: impl FnMut(usize, &mut Zone)) {
    let mut zones = zones.map(|zone| (zone.take_events(), zone).1);
    for tick in 0..ticks {
        let mut index = 0;
        let [one, other] = zones.each_mut().map(|zone| {
            act(index, zone);
            index += 1;
            zone.tick();
            (zone.take_events(), (tick % 50 == 49).then(|| zone.hash()))
        });
        assert_eq!(one, other, "{tick} ticks after the save");
    }
}

#[test]
fn a_save_of_version_2_opens_whole() {
    let (mut zone, mut saved) = (flat_zone(), sample());
    zone.world_mut().unload_chunk(ChunkPos::new(-1, -1)).unwrap();
    zone.restore(VERSION_2).unwrap();
    let (world, other) = (zone.world(), saved.world());
    assert_eq!(
        (world.settings(), world.palette(), world.bodies()),
        (other.settings(), other.palette(), other.bodies())
    );
    assert_eq!((zone.hash(), zone.rules(), zone.mover(1)), (saved.hash(), saved.rules(), saved.mover(1)));
    assert_eq!([1, 2].map(|id| zone.activity(id).unwrap()), [Activity::Planning, Activity::Walking]);
    assert!(world.is_paged_out(ChunkPos::new(-1, -1)));
    assert_go_on_alike([&mut zone, &mut saved], 400, |_, _| ());
    assert!(zone.world().piece(PieceId::from_key(500)).is_some(), "the door takes the broken wall's place");
    let late = placement(&zone, "block", [20, 0, 1], 0).with_id(PieceId::from_key(501));
    assert_eq!(zone.world_mut().insert(&late.into()), Err(Refusal::Gone.into()));
}

#[test]
fn a_save_of_version_3_opens_whole() {
    let (mut zone, mut saved) = (flat_zone(), sample_with_a_character());
    zone.world_mut().unload_chunk(ChunkPos::new(-1, -1)).unwrap();
    zone.restore(VERSION_3).unwrap();
    assert_eq!(Vec::from_iter(zone.profiles()), Vec::from_iter(saved.profiles()));
    assert_eq!(zone.world().bodies(), saved.world().bodies());
    assert_eq!((zone.hash(), zone.rules(), zone.entity(4)), (saved.hash(), saved.rules(), saved.entity(4)));
    assert_go_on_alike([&mut zone, &mut saved], 100, |_, _| ());
    assert!(zone.entity(4).unwrap().character.unwrap().grounded);
}

#[test]
fn bodies_that_were_registered_before_keep_their_ids() {
    let (mut zone, saved, mut dwarf) = (flat_zone(), sample(), Body::default());
    dwarf.height = 300;
    let dwarf_id = zone.world_mut().register_body(dwarf).unwrap();
    zone.world_mut().unload_chunk(ChunkPos::new(-1, -1)).unwrap();
    zone.restore(&saved.save()).unwrap();
    let bodies = zone.world().bodies();
    assert_eq!([dwarf_id, zone.entity(1).unwrap().body].map(|id| bodies[id.index()]), [dwarf, ogre()]);
    assert_eq!(zone.hash(), saved.hash());
}

#[test]
fn ground_that_comes_after_the_save_moves_nobody_and_is_no_news_to_a_stuck_mob() {
    let hill =
        TerrainBox::filled(VoxelBox::new(Voxel::new(4, 4, 1), Voxel::new(6, 6, 5)), Block::SOLID).unwrap();
    let (mut saved, mut zone) = (flat_zone(), no_ground());
    saved.world_mut().load(&hill).unwrap();
    saved.spawn(1, Spawn::new(Place::new(5, 5, 6 * 255))).unwrap();
    saved.order(1, Orders::new(on_ground(20, 20))).unwrap();
    (0..60).for_each(|_| _ = saved.tick());
    assert_eq!(saved.activity(1), Some(Activity::Stuck));
    zone.restore(&saved.save()).unwrap();
    lay_ground(&mut zone);
    zone.world_mut().load(&hill).unwrap();
    assert_go_on_alike([&mut zone, &mut saved], 200, |_, zone| {
        assert_eq!(zone.activity(1), Some(Activity::Stuck))
    });
}

#[test]
fn an_entity_that_waits_for_its_ground_stands_on_it_when_it_comes() {
    let (mut zone, mut spawn) = (no_ground(), Spawn::new(Place::new(3, 3, 255)));
    assert_eq!(zone.spawn(1, spawn.clone()), Err(Refusal::Unloaded.into()));
    spawn.wait = true;
    assert_eq!(zone.spawn(1, spawn.clone()), Ok(spawn.at));
    zone.restore(&zone.save()).unwrap();
    zone.tick();
    zone.take_events();
    lay_ground(&mut zone);
    let landed = ZoneEvent::Regrounded { entity: 1, from: spawn.at, to: on_ground(3, 3), fell: 0 };
    assert_eq!(zone.take_events().last(), Some(&landed));
}

#[test]
fn whoever_stands_on_a_floor_that_is_paged_out_waits_for_it() {
    let (mut zone, home) = (flat_zone(), ChunkPos::new(0, 0));
    put(&mut zone, "pillar", [5, 5, 1], 0);
    put(&mut zone, "floor", [5, 5, 4], 0);
    let at = zone.spawn(1, Spawn::new(Place::new(6, 6, 4 * 255 + 128))).unwrap();
    let page = zone.world_mut().page_out(home).unwrap();
    lay_ground(&mut zone);
    zone.tick();
    zone.world_mut().page_in(home, &page).unwrap();
    assert_eq!(zone.entity(1).map(|entity| (entity.at, entity.stranded)), Some((at, false)));
}

#[cfg(feature = "demo")]
#[test]
fn a_siege_that_is_saved_at_any_tick_goes_on_alike_in_a_new_zone() {
    use wallwalk_core::demo::Ground;
    use wallwalk_core::demo::siege::{Siege, SiegeOptions};

    for seed in 1..=3 {
        let (mut zone, mut options, mut dice) =
            (no_ground(), SiegeOptions::default(), wallwalk_testkit::Dice(seed));
        (options.seed, options.fire, options.mobs) = (seed, true, 24);
        let mut siege = Siege::new(&mut zone, options).unwrap();
        let ground = Ground::for_castle(seed, options.pieces);
        for (round, ticks) in [100, 100, if seed == 1 { 1000 } else { 100 }].into_iter().enumerate() {
            let under = siege.bounds().min.offset(dice.roll(0..40), dice.roll(0..40), 0);
            zone.world_mut()
                .edit_terrain(VoxelBox::new(under.offset(0, 0, -1), under.offset(3, 3, 2)), Block::AIR)
                .unwrap();
            for _ in 0..dice.roll(1..60) {
                siege.act(&mut zone);
                // No worker gets to the searches, so the save must.
                zone.tick_with(drop);
            }
            let (mut other, mut sieges, is_early) =
                (no_ground(), [siege.clone(), siege], (round as u64 + seed).is_multiple_of(2));
            if is_early {
                ground.load(other.world_mut()).unwrap();
            }
            other.restore(&zone.save()).unwrap();
            if !is_early {
                ground.load(other.world_mut()).unwrap();
            }
            assert_eq!(other.hash(), zone.hash());
            assert_go_on_alike([&mut zone, &mut other], ticks, |index, zone| sieges[index].act(zone));
            [siege, _] = sieges;
        }
    }
}
