use wallwalk_core::path::{Goal, Price};
use wallwalk_core::zone::{Activity, MobSearch, Orders, Spawn};
use wallwalk_core::{Access, Body, Direction, Door, Event, ZoneEvent};

use super::*;

fn breaking(goal: impl Into<Goal>) -> Orders {
    let mut orders = Orders::new(goal).breaking(Price::per_hp(0.05).unwrap());
    (orders.damage, orders.step_ticks, orders.attack_ticks) = (100, 1, 2);
    orders
}

/// Walls of a kind round the tiles 0..4 each way; the one at the south-west corner's west side comes first.
fn pen(zone: &mut Zone, kind: &str) -> Vec<PieceId> {
    let sides = (0..4).flat_map(|at| [([0, at], 2), ([3, at], 0), ([at, 0], 1), ([at, 3], 3)]);
    sides.map(|([x, y], turns)| put(zone, kind, [x, y, 1], turns)).collect()
}

/// Ticks until a mob has arrived, checks each of its steps by the rule, and returns all the events.
fn until_it_arrives(zone: &mut Zone, id: u64) -> Vec<ZoneEvent> {
    let mut all = Vec::new();
    for _ in 0..2000 {
        zone.tick();
        for event in zone.take_events() {
            if let ZoneEvent::Moved { entity, from, to } = event {
                let (body, way) = (zone.entity(entity).unwrap().body, Direction::between(from, to).unwrap());
                assert_eq!(zone.world().step(body, zone.mover(entity).unwrap(), from, way), Ok(to));
            }
            all.push(event);
            if matches!(event, ZoneEvent::Arrived { entity, .. } if entity == id) {
                return all;
            }
        }
    }
    panic!("it never arrived: {:?}, {:?}", zone.entity(id), zone.activity(id));
}

fn destroyed(events: &[ZoneEvent]) -> usize {
    events.iter().filter(|event| matches!(event, ZoneEvent::World(Event::Destroyed { .. }))).count()
}

#[test]
fn a_mob_breaks_one_wall_and_walks_on() {
    let mut zone = flat_zone();
    pen(&mut zone, "narrow-wall");
    mob(&mut zone, 1, on_ground(-9, 1), breaking(on_ground(2, 1)));
    assert_eq!(destroyed(&until_it_arrives(&mut zone, 1)), 1);
    assert_eq!((zone.entity(1).unwrap().at, zone.activity(1)), (on_ground(2, 1), Some(Activity::Idle)));
}

#[test]
fn a_wide_mob_breaks_as_much_as_it_needs() {
    let mut zone = flat_zone();
    pen(&mut zone, "narrow-wall");
    let (mut ogre, mut spawn) = (Body::default(), Spawn::new(on_ground(-9, 1)));
    ogre.width = 2;
    spawn.body = zone.world_mut().register_body(ogre).unwrap();
    zone.spawn(1, spawn).unwrap();
    zone.order(1, breaking(on_ground(1, 1))).unwrap();
    assert_eq!(destroyed(&until_it_arrives(&mut zone, 1)), 2);
}

#[test]
fn a_ring_of_pillars_does_not_keep_out_a_mob_or_a_crowd() {
    for crowd in [1, 6] {
        let mut zone = flat_zone();
        for (x, y) in (-2..=2).flat_map(|x| (-2..=2).map(move |y| (x, y))) {
            if i32::abs(x) == 2 || i32::abs(y) == 2 {
                put(&mut zone, "pillar", [x, y, 1], 0);
            }
        }
        let mut orders = breaking(on_ground(0, 0));
        orders.crowd = true;
        (0..crowd).for_each(|id| mob(&mut zone, id, on_ground(-9, id as i32), orders));
        assert!(destroyed(&until_it_arrives(&mut zone, 0)) > 0);
    }
}

#[test]
fn a_mob_climbs_through_a_locked_hatch() {
    let mut zone = flat_zone();
    put(&mut zone, "ladder", [0, 0, 1], 0);
    let hatch = put(&mut zone, "hatch", [0, 0, 4], 0);
    zone.world_mut().set_door(hatch, Door { open: false, access: Access::Owner }).unwrap();
    zone.place(&placement(&zone, "floor", [1, 0, 4], 0).anchor(), None).unwrap();
    mob(&mut zone, 1, on_ground(-3, 0), breaking(Place::new(2, 1, 4 * 255 + 128)));
    assert_eq!(destroyed(&until_it_arrives(&mut zone, 1)), 1);
}

#[test]
fn a_mob_turns_aside_before_it_reaches_a_new_wall() {
    let mut zone = flat_zone();
    mob(&mut zone, 1, on_ground(-20, 0), Orders::new(on_ground(20, 0)));
    (0..10).for_each(|_| _ = zone.tick());
    assert!(zone.route(1).iter().all(|place| place.y == 0));
    (-8..8).for_each(|y| _ = put(&mut zone, "narrow-wall", [10, y, 1], 0));
    let events = until_it_arrives(&mut zone, 1);
    let aside = events.iter().find_map(|event| match event {
        ZoneEvent::Moved { from, to, .. } if to.y != 0 => Some(from.x),
        _ => None,
    });
    assert!(aside.unwrap() < 5, "{aside:?}");
}

#[test]
fn a_mob_leaves_off_a_hard_wall_when_a_way_opens() {
    let mut zone = flat_zone();
    let walls = pen(&mut zone, "narrow-wall");
    let mut orders = Orders::new(on_ground(1, 1)).breaking(Price::per_hp(1.0).unwrap());
    orders.damage = 1;
    mob(&mut zone, 1, on_ground(-3, 1), orders);
    (0..40).for_each(|_| _ = zone.tick());
    assert!(matches!(zone.activity(1), Some(Activity::Attacking(_))));
    zone.remove(walls[1], None).unwrap();
    assert_eq!(destroyed(&until_it_arrives(&mut zone, 1)), 0);
}

#[test]
fn a_stuck_mob_says_so_once_and_goes_on_when_it_gets_a_key() {
    let mut zone = flat_zone();
    let walls = pen(&mut zone, "narrow-wall");
    zone.remove(walls[0], None).unwrap();
    let door = zone.place(&placement(&zone, "door", [0, 0, 1], 2).owned_by(9), None).unwrap().id;
    zone.set_door(door, Door { open: false, access: Access::Owner }, None).unwrap();
    mob(&mut zone, 1, on_ground(-9, 1), Orders::new(on_ground(2, 1)));
    for tick in 0..400 {
        zone.tick();
        if tick % 50 == 0 {
            put(&mut zone, "block", [20, tick / 50, 1], 0);
        }
    }
    let stuck = zone.take_events().into_iter().filter(|event| matches!(event, ZoneEvent::Stuck { .. }));
    assert_eq!(stuck.count(), 1);
    zone.set_groups(1, vec![9]).unwrap();
    until_it_arrives(&mut zone, 1);
}

#[test]
fn a_mob_destroys_the_piece_that_is_its_goal() {
    let mut zone = flat_zone();
    let pillar = put(&mut zone, "pillar", [5, 5, 1], 0);
    mob(&mut zone, 1, on_ground(0, 0), breaking(Goal::Piece(pillar)));
    mob(&mut zone, 2, on_ground(-30, -30), breaking(Goal::Piece(pillar)));
    until_it_arrives(&mut zone, 1);
    (0..3).for_each(|_| _ = zone.tick());
    assert_eq!((zone.world().piece(pillar), zone.activity(2)), (None, Some(Activity::Idle)));
}

#[test]
fn a_mob_that_gets_new_orders_every_tick_still_moves() {
    let mut zone = flat_zone();
    zone.spawn(1, Spawn::new(on_ground(-20, 0))).unwrap();
    for tick in 0..100 {
        zone.order(1, Orders::new(on_ground(20, tick % 2))).unwrap();
        zone.tick();
    }
    assert!(zone.entity(1).unwrap().at.x >= -6, "{:?}", zone.entity(1));
}

#[test]
fn a_mob_that_the_game_moves_plans_from_where_it_is() {
    let mut zone = flat_zone();
    mob(&mut zone, 1, on_ground(0, 0), Orders::new(on_ground(9, 0)));
    (0..12).for_each(|_| _ = zone.tick());
    zone.teleport(1, on_ground(9, 20)).unwrap();
    until_it_arrives(&mut zone, 1);
}

#[test]
fn paths_come_a_fixed_number_of_ticks_after_asking_in_request_order() {
    let mut zone = flat_zone();
    let mut rules = zone.rules();
    (rules.search_delay, rules.searches_per_tick) = (3, 1);
    zone.set_rules(rules).unwrap();
    for id in [5, 2, 9] {
        mob(&mut zone, id, on_ground(0, 0), Orders::new(on_ground(20, id as i32)));
    }
    let walking = |zone: &Zone| [5, 2, 9].map(|id| zone.activity(id) == Some(Activity::Walking));
    let seen: Vec<_> = (0..6).map(|_| (zone.tick(), walking(&zone)).1).collect();
    assert_eq!(seen[2..], [[false; 3], [true, false, false], [true, true, false], [true; 3]]);
}

#[test]
fn with_a_period_searches_start_together() {
    let mut zone = flat_zone();
    let mut rules = zone.rules();
    (rules.search_period, rules.searches_per_tick) = (3, 1);
    zone.set_rules(rules).unwrap();
    (0..5).for_each(|id| mob(&mut zone, id, on_ground(0, 0), Orders::new(on_ground(20, id as i32))));
    let mut started = [0; 6];
    started.iter_mut().for_each(|count| _ = zone.tick_with(|_| *count += 1));
    assert_eq!(started, [0, 0, 3, 0, 0, 2]);
}

#[test]
fn a_crowd_shares_a_search_and_it_does_not_matter_who_runs_it() {
    let run = |tick: &mut dyn FnMut(&mut Zone)| {
        let mut zone = flat_zone();
        pen(&mut zone, "narrow-wall");
        let orders = breaking(on_ground(2, 2));
        (0..20).for_each(|id| mob(&mut zone, id, on_ground(-20, id as i32), orders));
        for step in 0..60 {
            tick(&mut zone);
            // A search must see the world as it was when it started.
            let _ = zone.place(&placement(&zone, "wall", [-12 + step % 3, step / 3, 1], 0), None);
        }
        (zone.hash(), zone.take_events())
    };
    let (plain, mut counts) = (run(&mut |zone| _ = zone.tick()), Vec::new());
    assert_eq!(plain, run(&mut |zone| _ = zone.tick_with(drop)));
    let mut kept = Vec::new();
    assert_eq!(plain, run(&mut |zone| _ = zone.tick_with(|search| kept.push(search))));
    let handed_out = run(&mut |zone| {
        let mut searches: Vec<MobSearch> = Vec::new();
        zone.tick_with(|search| searches.push(search));
        counts.push(searches.len());
        searches.iter().for_each(MobSearch::run);
    });
    assert_eq!((handed_out, &counts[..4]), (plain, &[1, 0, 0, 0][..]));
}
