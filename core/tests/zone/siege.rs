use std::collections::BTreeSet;

use wallwalk_core::demo::siege::{MAX_MOBS, Role, Siege, SiegeOptions};
use wallwalk_core::{Catalogue, Cause, Change, Direction, Error, Event, Mover, World, ZoneEvent};
use wallwalk_testkit::real_world;

use super::*;

fn staged(world: World, change: impl FnOnce(&mut SiegeOptions)) -> (Zone, Siege) {
    let (mut zone, mut options) = (Zone::new(world), SiegeOptions::default());
    change(&mut options);
    let siege = Siege::new(&mut zone, options).unwrap();
    zone.take_events();
    (zone, siege)
}

fn tick(zone: &mut Zone, siege: &mut Siege) -> Vec<ZoneEvent> {
    siege.act(zone);
    zone.tick();
    zone.take_events()
}

fn no_ground() -> World {
    World::new(Catalogue::builtin())
}

/// With no bombardment, every way in is one that the mobs made or found.
fn each_role_plays_its_part(world: World, pieces: usize, ticks: u32) {
    let (mut zone, mut siege) =
        staged(world, |options| (options.pieces, options.mobs, options.destroy_per_second) = (pieces, 20, 0));
    let gate = zone.world().catalogue().kind_id("gate").unwrap();
    let mut deeds = BTreeSet::new();
    for _ in 0..ticks {
        for event in tick(&mut zone, &mut siege) {
            let (mob, deed) = match event {
                ZoneEvent::Arrived { entity, .. } => (entity, "arrives"),
                ZoneEvent::World(Event::Destroyed { piece, cause: Cause::Attack(Some(by)) }) => {
                    (by, if piece.kind == gate { "breaks a gate" } else { "breaks a wall" })
                }
                ZoneEvent::Moved { entity, from, to } => {
                    let (body, way) =
                        (zone.entity(entity).unwrap().body, Direction::between(from, to).unwrap());
                    let passes = |mover| zone.world().step(body, mover, from, way).is_ok();
                    let has_key = passes(zone.mover(entity).unwrap()) && !passes(Mover::ANYONE);
                    (
                        entity,
                        if way == Direction::Up {
                            "climbs"
                        } else if has_key {
                            "uses its door"
                        } else {
                            "walks"
                        },
                    )
                }
                ZoneEvent::InRange { entity, .. } => (entity, "catches up"),
                _ => continue,
            };
            deeds.insert(format!("{} {deed}", siege.role(mob).unwrap().name()));
        }
    }
    let wanted = [
        "ogre arrives",
        "breacher arrives",
        "climber arrives",
        "climber climbs",
        "defender uses its door",
        "defender catches up",
    ];
    assert!(wanted.iter().all(|&deed| deeds.contains(deed)), "{deeds:#?}");
    assert!(deeds.iter().any(|deed| deed.starts_with("breacher breaks")), "{deeds:#?}");
    assert!(!deeds.contains("ogre climbs") && !deeds.contains("defender breaks a wall"), "{deeds:#?}");
    let tally = siege.tally();
    assert!(
        tally.rebuilt.min(tally.arrows).min(tally.pushes) > 0 && (1..tally.looks).contains(&tally.sightings),
        "{tally:?}"
    );
}

#[test]
fn each_role_plays_its_part_on_generated_ground() {
    each_role_plays_its_part(no_ground(), 2000, 1500);
}

#[test]
fn each_role_plays_its_part_on_the_meadow() {
    let Some(meadow) = real_world("meadow") else { return };
    each_role_plays_its_part(meadow, 2000, 1500);
}

#[test]
fn an_ogre_on_its_own_gets_through_every_gate_on_the_meadow_and_breaks_nothing_else() {
    for pieces in [2000, 20_000] {
        let Some(meadow) = real_world("meadow") else { return };
        let (mut zone, mut siege) = staged(meadow, |options| {
            (options.pieces, options.mobs, options.destroy_per_second) = (pieces, 4, 0)
        });
        for id in (Siege::FIRST_MOB..).take(4).filter(|&id| siege.role(id) != Some(Role::Ogre)) {
            zone.despawn(id).unwrap();
        }
        let mut broken = Vec::new();
        for _ in 0..4000 {
            for event in if siege.tally().arrived == 0 { tick(&mut zone, &mut siege) } else { break } {
                if let ZoneEvent::World(Event::Destroyed { piece, .. }) = event {
                    broken.push(piece.id);
                }
            }
        }
        assert_eq!((siege.tally().arrived, &broken), (1, &siege.castle().gates));
    }
}

#[test]
fn the_defenders_keep_up_with_the_bombardment_and_the_tally_is_true() {
    let (mut zone, mut siege) =
        staged(no_ground(), |options| (options.destroy_per_second, options.fire) = (100, true));
    let (built, mut gone, mut placed, mut burnt) = (zone.world().piece_count(), 0, 0, false);
    for event in (0..400).flat_map(|_| tick(&mut zone, &mut siege)) {
        match event {
            ZoneEvent::World(Event::Destroyed { .. } | Event::Collapsed { .. }) => gone += 1,
            ZoneEvent::World(Event::Placed { .. }) => placed += 1,
            ZoneEvent::World(Event::Damaged { cause: Cause::Fire, .. }) => burnt = true,
            _ => {}
        }
    }
    let tally = siege.tally();
    assert_eq!((tally.destroyed, tally.rebuilt, burnt), (2000, placed, true));
    // The last tick's losses are counted in the next, and the attackers' ladders in none.
    assert!((0..50).contains(&(gone - tally.destroyed as i64 - tally.lost as i64)), "{gone}, {tally:?}");
    assert!(zone.world().piece_count() * 10 > built * 8, "{} of {built}", zone.world().piece_count());
}

#[test]
fn a_piece_that_a_save_brings_under_an_id_of_the_castle_is_not_shot() {
    let (mut zone, mut siege) =
        staged(no_ground(), |options| (options.mobs, options.destroy_per_second) = (0, 20_000));
    let mut other = no_ground();
    let block = other.catalogue().kind_id("block").unwrap();
    let ids = other.change_many(
        (0..50).map(|x| Change::Insert(Placement::new(block, Voxel::new(x, 50, 60)).anchor().into())),
    );
    assert!(ids.iter().flatten().all(|&id| zone.world().piece(id).is_some()));
    zone.world_mut().restore(&other.save()).unwrap();
    tick(&mut zone, &mut siege);
    assert_eq!(zone.world().piece_count(), 50);
}

#[test]
fn the_seed_decides_the_siege() {
    let hash = |seed| {
        let (mut zone, mut siege) = staged(no_ground(), |options| options.seed = seed);
        (0..60).for_each(|_| drop(tick(&mut zone, &mut siege)));
        zone.hash()
    };
    assert_eq!(hash(5), hash(5));
    assert_ne!(hash(5), hash(6));
}

#[test]
fn a_siege_can_be_staged_on_level_ground() {
    let (_, siege) = staged(wallwalk_testkit::flat_world(48, 255), |_| ());
    assert_eq!(siege.castle().pieces, 2000);
}

#[test]
fn a_siege_that_cannot_be_staged_says_why_and_changes_nothing() {
    let mut zone = Zone::new(wallwalk_testkit::flat_world(8, GROUND));
    let (hash, mut options) = (zone.hash(), SiegeOptions::default());
    let error = Siege::new(&mut zone, options).unwrap_err();
    assert!(error.to_string().contains("not loaded"), "{error}");
    options.mobs = MAX_MOBS + 1;
    assert!(matches!(Siege::new(&mut zone, options), Err(Error::Limit(_))));
    assert_eq!(zone.hash(), hash);
}
