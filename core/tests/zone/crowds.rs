//! Solid bodies: they never share a place, and nobody waits for ever.

use std::collections::{BTreeMap, BTreeSet};

use wallwalk_core::path::{Goal, Price};
use wallwalk_core::zone::{Activity, Orders};
use wallwalk_core::{Cause, Direction, Event, Refusal};
use wallwalk_testkit::Dice;

use super::*;

fn assert_apart(zone: &Zone) {
    let mut columns = BTreeMap::<_, Vec<(i32, i32, u64)>>::new();
    for entity in zone.entities() {
        let (body, at) = (zone.world().bodies()[entity.body.index()], entity.at);
        let width = if body.solid { i32::from(body.width) } else { 0 };
        for tile in (0..width * width).map(|index| (at.x + index % width, at.y + index / width)) {
            let column = columns.entry(tile).or_default();
            let other = column.iter().find(|other| other.0 < at.height + body.height && at.height < other.1);
            assert_eq!(other, None, "{entity:?}");
            column.push((at.height, at.height + body.height, entity.id));
        }
    }
}

/// Runs one tick, and checks each step by the rule, and where it leaves everyone.
fn checked_tick(zone: &mut Zone) -> Vec<ZoneEvent> {
    let mut places: BTreeMap<_, _> = zone.entities().map(|entity| (entity.id, entity.at)).collect();
    zone.take_events();
    let (stamp, events) = (zone.world().stamp(), run(zone, 1));
    for event in events.iter().filter(|_| stamp == zone.world().stamp()) {
        if let ZoneEvent::Regrounded { entity, to, .. } = *event {
            places.insert(entity, to);
        } else if let ZoneEvent::Moved { entity, from, to } = *event {
            let (body, way) = (zone.entity(entity).unwrap().body, Direction::between(from, to).unwrap());
            assert_eq!(zone.world().step(body, zone.mover(entity).unwrap(), from, way), Ok(to));
            assert_eq!(places.insert(entity, to), Some(from));
        }
    }
    assert_apart(zone);
    events
}

/// Ticks until nobody has orders, and gives how long that took.
fn until_all_arrive(zone: &mut Zone, most: u32) -> u32 {
    let busy = |zone: &Zone| zone.entities().filter(|it| zone.orders(it.id).is_some()).collect::<Vec<_>>();
    (1..=most).find(|_| (checked_tick(zone), busy(zone).is_empty()).1).unwrap_or_else(|| {
        let left = busy(zone).into_iter().map(|it| (it.id, it.at.x, it.at.y, zone.activity(it.id).unwrap()));
        panic!("still on their way: {:?}", left.collect::<Vec<_>>())
    })
}

fn send(zone: &mut Zone, id: u64, width: u8, from: (i32, i32), orders: Orders) {
    let body = solid_body(zone, width);
    spawn_as(zone, id, body, on_ground(from.0, from.1));
    zone.order(id, orders).unwrap();
}

/// Rock right across the ground, from x = 0 for so many tiles, with a gap of some width at y = 0.
fn passage(length: i32, width: i32) -> Zone {
    let mut zone = flat_zone();
    fill(&mut zone, [0, -32, 1], [length - 1, -1, 6], Block::SOLID);
    fill(&mut zone, [0, width, 1], [length - 1, 31, 6], Block::SOLID);
    zone
}

#[test]
fn two_solid_bodies_cannot_be_put_in_one_place() {
    let mut zone = flat_zone();
    let (narrow, wide) = (solid_body(&mut zone, 1), solid_body(&mut zone, 2));
    spawn_as(&mut zone, 1, wide, on_ground(0, 0));
    spawn_as(&mut zone, 2, narrow, on_ground(3, 1));
    spawn_as(&mut zone, 3, BodyId::DEFAULT, on_ground(2, 1));
    let mut spawn = Spawn::new(on_ground(1, 1));
    spawn.body = narrow;
    assert_eq!(zone.spawn(4, spawn), Err(Refusal::Occupied.into()));
    assert_eq!(zone.teleport(2, on_ground(1, 0)), Err(Refusal::Occupied.into()));
    let walked = zone.walk(2, &[on_ground(2, 1), on_ground(1, 1)]).unwrap();
    assert_eq!((walked.steps, walked.refused), (1, Some(Refusal::Occupied)));
    assert_eq!(zone.step(1, Direction::East), Err(Refusal::Occupied));
    assert!(zone.step(1, Direction::West).is_ok() && zone.step(3, Direction::West).is_ok());
}

#[test]
fn those_who_fall_on_others_land_beside_them_or_wait_for_room() {
    let mut zone = flat_zone();
    fill(&mut zone, [-9, -9, 1], [9, 9, 9], Block::SOLID);
    fill(&mut zone, [0, 0, 2], [1, 0, 9], Block::AIR);
    let body = solid_body(&mut zone, 1);
    spawn_as(&mut zone, 9, body, Place::new(0, 0, 2 * 255));
    for (id, z) in [(1, 4), (2, 7)] {
        fill(&mut zone, [0, 0, z], [0, 0, z], Block::SOLID);
        spawn_as(&mut zone, id, body, Place::new(0, 0, (z + 1) * 255));
    }
    fill(&mut zone, [0, 0, 2], [0, 0, 9], Block::AIR);
    let foreseen: Vec<_> = zone.entities().collect();
    assert_apart(&zone);
    zone.tick();
    assert_eq!(foreseen, zone.entities().collect::<Vec<_>>());
    assert_eq!((place_of(&zone, 1), foreseen[1].stranded), (Place::new(1, 0, 2 * 255), true));
    zone.despawn(9).unwrap();
    run(&mut zone, 10);
    assert_eq!(place_of(&zone, 2), Place::new(0, 0, 2 * 255));
}

#[test]
fn a_crowd_of_two_hundred_gets_through_one_door_from_both_sides() {
    for (seed, length, shares_goals) in
        (0..8).map(|seed| (seed, [1, 1, 6, 1][seed as usize % 4], seed % 2 == 1))
    {
        let (mut zone, mut dice) = (passage(length, 1), Dice(seed));
        put(&mut zone, "door", [0, 0, 1], 0);
        let mut ids: Vec<u64> = (0..200).collect();
        (0..200).for_each(|index| ids.swap(index, dice.roll(0..200) as usize));
        for (index, id) in (0..).zip(ids) {
            let (side, x, y) = (1 - index % 2 * 2, index / 2 % 10, index / 20 - 5);
            let goal =
                if shares_goals { on_ground(-22 * side, 0) } else { on_ground(-side * (18 + x), 2 * y) };
            let mut orders = Orders::new(goal);
            orders.step_ticks = if seed < 4 { 5 } else { dice.roll(2..8) as u32 };
            send(&mut zone, id, 1, (side * (7 + x), y), orders);
        }
        let before: Vec<_> = zone.entities().collect();
        until_all_arrive(&mut zone, 2000);
        assert!(before.iter().all(|old| old.at.x.signum() * place_of(&zone, old.id).x < -12), "seed {seed}");
    }
}

#[test]
fn bodies_of_any_width_pass_each_other_in_a_corridor() {
    for seed in 0..24 {
        let (mut dice, width) = (Dice(seed), 1 + seed as i32 % 3);
        let mut zone = passage(12, width);
        for id in 0..20 {
            let (side, row, own) = (1 - id % 2 * 2, id / 2 * 4 - 20, dice.roll(1..width + 1) as u8);
            send(&mut zone, id as u64, own, (5 + side * 10, row), Orders::new(on_ground(5 - side * 20, row)));
        }
        until_all_arrive(&mut zone, 2000);
    }
}

#[test]
fn one_that_has_arrived_lets_others_by_and_goes_back() {
    let mut zone = passage(9, 1);
    send(&mut zone, 1, 1, (3, 0), Orders::new(on_ground(4, 0)));
    (2..8).for_each(|id| send(&mut zone, id, 1, (-3, id as i32), Orders::new(on_ground(15, id as i32))));
    until_all_arrive(&mut zone, 600);
    run(&mut zone, 30);
    assert_eq!(place_of(&zone, 1), on_ground(4, 0));
}

#[test]
fn a_player_in_a_doorway_is_not_moved() {
    for has_other_way in [true, false] {
        let mut zone = passage(1, 1);
        if has_other_way {
            fill(&mut zone, [0, 25, 2], [0, 25, 6], Block::AIR);
        }
        let body = solid_body(&mut zone, 1);
        spawn_as(&mut zone, 9, body, on_ground(0, 0));
        send(&mut zone, 1, 1, (-4, 0), Orders::new(on_ground(4, 0)));
        let stuck =
            run(&mut zone, 400).iter().filter(|event| matches!(event, ZoneEvent::Stuck { .. })).count();
        let expected = if has_other_way { (4, 0, Activity::Idle) } else { (-1, 1, Activity::Stuck) };
        assert_eq!((place_of(&zone, 1).x, stuck, zone.activity(1).unwrap()), expected);
        assert_eq!(zone.despawn(9).unwrap().at, on_ground(0, 0));
        until_all_arrive(&mut zone, 60);
    }
}

#[test]
fn hunters_surround_their_target() {
    let mut zone = flat_zone();
    let body = solid_body(&mut zone, 1);
    spawn_as(&mut zone, 99, body, on_ground(10, 0));
    (0..60).for_each(|id| send(&mut zone, id, 1, (-10 - id as i32 / 6, id as i32 % 6), Orders::follow(99)));
    (0..400).for_each(|_| _ = checked_tick(&mut zone));
    assert_eq!((0..60).filter(|&id| zone.activity(id) == Some(Activity::InRange)).count(), 8);
    assert!(zone.entities().all(|it| (it.at.x - 10).pow(2) + it.at.y.pow(2) <= 49), "they stand round it");
    assert_eq!(run(&mut zone, 100), [], "and keep still");
}

#[test]
fn attackers_spread_along_a_wall() {
    for is_goal in [false, true] {
        let mut zone = flat_zone();
        let walls: Vec<_> = (-32..32).map(|y| put(&mut zone, "narrow-wall", [0, y, 1], 0)).collect();
        let goal = if is_goal {
            Goal::Piece(put(&mut zone, "pillar", [-20, 0, 1], 0))
        } else {
            on_ground(6, 0).into()
        };
        let mut orders = Orders::new(goal).breaking(Price::per_hp(0.1).unwrap());
        (orders.damage, orders.attack_ticks) = (1, 40);
        (0..10).for_each(|id| send(&mut zone, id, 1, (-3 - id as i32, 0), orders));
        (0..250).for_each(|_| _ = checked_tick(&mut zone));
        let blow = |event| match event {
            ZoneEvent::World(Event::Damaged { piece, cause: Cause::Attack(by), .. }) => Some((by, piece)),
            _ => None,
        };
        let blows: BTreeSet<_> = run(&mut zone, 200).into_iter().filter_map(blow).collect();
        assert_eq!(blows.len(), if is_goal { 4 } else { 10 }, "{blows:?}");
        assert!(blows.iter().all(|(_, piece)| walls.contains(piece) != is_goal));
    }
}

#[test]
fn whatever_happens_no_two_overlap_and_a_save_goes_on_alike() {
    for seed in 0..12 {
        let (mut zone, mut dice) = (flat_zone(), Dice(seed));
        let bodies = [1, 1, 1, 2, 3].map(|width| solid_body(&mut zone, width));
        let mut twin: Option<Zone> = None;
        for tick in 0..500 {
            let (deeds, kinds) =
                (dice.roll(0..1 << 30), ["narrow-wall", "pillar", "stairs", "floor", "door", "ladder"]);
            for zone in [&mut zone].into_iter().chain(&mut twin) {
                let mut dice = Dice(deeds as u64);
                let (id, at) = (dice.roll(0..80) as u64, on_ground(dice.roll(-9..9), dice.roll(-9..9)));
                let mut spawn = Spawn::new(at);
                spawn.body = dice.pick(&bodies);
                _ = zone.spawn(id, spawn);
                let mut orders = dice.pick(&[Orders::new(at), Orders::follow(id / 8)]);
                orders.break_price = dice.one_in(2).then(|| Price::per_hp(0.02).unwrap());
                let (other, voxel) = (dice.roll(0..80) as u64, [at.y, at.x, dice.pick(&[1, 1, 4])]);
                match dice.roll(0..12) {
                    0 => _ = zone.push(other, dice.pick(&Direction::ALL[..8]), 3),
                    1 => _ = zone.teleport(other, on_ground(at.y, at.x)),
                    2 => _ = zone.despawn(other),
                    3 => fill(
                        zone,
                        [at.y, at.x, -1],
                        voxel,
                        dice.pick(&[Block::AIR, Block::WATER, Block::SOLID]),
                    ),
                    4..7 => _ = zone.place(&placement(zone, dice.pick(&kinds), voxel, dice.roll(0..4)), None),
                    _ => _ = zone.order(other, orders),
                }
                assert_apart(zone);
            }
            let events = checked_tick(&mut zone);
            if let Some(twin) = &mut twin {
                assert_eq!(checked_tick(twin), events, "seed {seed}, tick {tick}");
            }
            if tick % 100 == 50 {
                twin.insert(flat_zone()).restore(&zone.save()).unwrap();
            }
        }
    }
}
