//! Mobs that follow, and what their searches cost.

use wallwalk_core::path::{Costs, Goal, PathOptions, Price};
use wallwalk_core::zone::{Activity, Orders};
use wallwalk_core::{Access, Direction, Door, Error, Event, Refusal};
use wallwalk_testkit::Dice;

use super::*;

fn gap(a: Place, b: Place) -> f64 {
    f64::from(a.x - b.x).hypot((a.y - b.y).into())
}

fn count(events: &[ZoneEvent], is_it: impl Fn(&ZoneEvent) -> bool) -> usize {
    events.iter().filter(|event| is_it(event)).count()
}

fn locked_door(zone: &mut Zone, at: [i32; 3], owner: u64) -> PieceId {
    let door = zone.place(&placement(zone, "door", at, 0).owned_by(owner), None).unwrap().id;
    zone.set_door(door, Door { open: false, access: Access::Owner }, None).unwrap();
    door
}

/// A cliff along x = 0, with a gap at each of some rows.
fn cliff(zone: &mut Zone, reach: i32, gaps: &[i32]) {
    for y in (-reach..reach).filter(|y| !gaps.contains(y)) {
        fill(zone, [0, y, 1], [0, y, 5], Block::SOLID);
    }
}

#[test]
fn a_hundred_hunters_that_are_a_third_faster_catch_up_within_seven_seconds() {
    for (follows, pillars) in [(true, 0), (false, 0), (true, 600), (false, 600)] {
        let (mut zone, mut dice) = (Zone::new(flat_world(128, GROUND)), Dice(3));
        let way =
            |id: u64| [Direction::North, Direction::East, Direction::South, Direction::West][id as usize % 4];
        for id in 0..100 {
            let (x, y) = (id as i32 % 10 * 15 - 70, id as i32 / 10 * 15 - 70);
            let (ahead_x, ahead_y) = way(id).offset();
            spawn_as(&mut zone, id, BodyId::DEFAULT, on_ground(x, y));
            spawn_as(&mut zone, 100 + id, BodyId::DEFAULT, on_ground(x + 8 * ahead_x, y + 8 * ahead_y));
        }
        for _ in 0..pillars {
            _ = zone
                .place(&placement(&zone, "pillar", [dice.roll(-110..110), dice.roll(-110..110), 1], 0), None);
        }
        for tick in 0..140 {
            for id in 0..100 {
                if tick % 4 == 0 && zone.step(100 + id, way(id)).is_err() {
                    _ = zone.step(100 + id, way(id + 1));
                }
                let mut orders = Orders::follow(100 + id);
                orders.goal = if follows { orders.goal } else { Goal::Beside(place_of(&zone, 100 + id)) };
                orders.step_ticks = 3;
                zone.order(id, orders).unwrap();
            }
            zone.tick();
        }
        let worst =
            (0..100).map(|id| gap(place_of(&zone, id), place_of(&zone, 100 + id))).fold(0.0, f64::max);
        assert!(worst <= 3.0, "{worst} m, following: {follows}, among {pillars} pillars");
    }
}

#[test]
fn a_follower_tells_when_it_comes_into_range_and_when_its_target_is_lost() {
    let mut zone = flat_zone();
    spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(6, 0));
    mob(&mut zone, 1, on_ground(0, 0), Orders::follow(2));
    let in_range = |event: &ZoneEvent| *event == ZoneEvent::InRange { entity: 1, target: 2 };
    assert_eq!(count(&run(&mut zone, 100), in_range), 1);
    assert_eq!((place_of(&zone, 1), zone.activity(1)), (on_ground(5, 0), Some(Activity::InRange)));
    zone.teleport(2, on_ground(5, 9)).unwrap();
    assert_eq!((count(&run(&mut zone, 100), in_range), place_of(&zone, 1)), (1, on_ground(5, 8)));
    zone.despawn(2).unwrap();
    assert_eq!(
        (run(&mut zone, 9), zone.orders(1)),
        (vec![ZoneEvent::TargetLost { entity: 1, target: 2 }], None)
    );
    assert_eq!(zone.order(1, Orders::follow(2)), Err(Refusal::Gone.into()));
    assert!(matches!(zone.order(1, Orders::follow(1)), Err(Error::Invalid(_))));
}

#[test]
fn one_that_shoots_stops_where_it_has_sight() {
    let mut zone = flat_zone();
    cliff(&mut zone, 6, &[]);
    spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(3, 0));
    mob(&mut zone, 1, on_ground(-3, 0), Orders::new(Goal::Entity { id: 2, range: Some(12 * 256) }));
    run(&mut zone, 200);
    assert_eq!(zone.activity(1), Some(Activity::InRange));
    assert_eq!(zone.world().sight(zone.eye(1).unwrap(), zone.eye(2).unwrap()), Ok(true));
    assert!((4.0..=12.0).contains(&gap(place_of(&zone, 1), place_of(&zone, 2))));
}

#[test]
fn a_follower_breaks_in_by_its_price_while_its_target_paces() {
    for (price, broken) in [(0.01, 1), (10.0, 0)] {
        let mut zone = flat_zone();
        cliff(&mut zone, 20, &[0]);
        locked_door(&mut zone, [0, 0, 1], 9);
        spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(4, 0));
        mob(&mut zone, 1, on_ground(-6, 0), Orders::follow(2).breaking(Price::per_hp(price).unwrap()));
        let mut events = Vec::new();
        for step in 0..120 {
            zone.step(2, if step / 3 % 2 == 0 { Direction::North } else { Direction::South }).unwrap();
            events.extend(run(&mut zone, 5));
        }
        assert_eq!(count(&events, |it| matches!(it, ZoneEvent::World(Event::Destroyed { .. }))), broken);
        assert!(count(&events, |it| matches!(it, ZoneEvent::InRange { .. })) > 0);
    }
}

#[test]
fn neither_a_new_order_nor_a_search_stops_a_walking_mob() {
    let mut zone = flat_zone();
    cliff(&mut zone, 9, &[]);
    mob(&mut zone, 1, on_ground(-30, 0), Orders::new(on_ground(20, 0)));
    let mut steps = Vec::new();
    for tick in 0..200 {
        if tick % 33 == 32 {
            zone.order(1, Orders::new(on_ground(20, tick % 7))).unwrap();
        }
        steps.extend(run(&mut zone, 1).iter().map(|_| tick));
    }
    assert!(steps.len() > 30 && steps.windows(2).all(|pair| pair[1] - pair[0] <= 7), "{steps:?}");
}

#[test]
fn two_doors_opened_in_turn_do_not_keep_a_mob_pacing() {
    for (apart, period, follows) in
        (0..24).map(|case| ([8, 25][case % 2], [17, 40, 68][case % 3], case / 6 % 2 == 0))
    {
        let (mut zone, period) = (flat_zone(), period * apart / 8);
        cliff(&mut zone, 32, &[apart, -apart]);
        let doors = [apart, -apart].map(|y| locked_door(&mut zone, [0, y, 1], 9));
        spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(-3, 0));
        let orders = if follows { Orders::follow(2) } else { Orders::new(on_ground(-3, 1)) };
        let mut orders = orders.breaking(Price::per_hp(1.0).unwrap());
        orders.damage = 300;
        mob(&mut zone, 1, on_ground(1, 0), orders);
        let is_in = (0..30).any(|turn| {
            for (door, open) in doors.into_iter().zip([turn % 2 == 0, turn % 2 == 1]) {
                _ = zone.set_door(door, Door { open, access: Access::Owner }, None);
            }
            run(&mut zone, period as u32);
            place_of(&zone, 1).x < 0
        });
        assert!(is_in, "doors {apart} m off, every {period} ticks, following: {follows}");
    }
}

#[test]
fn passing_a_shut_door_is_told_and_opens_it_to_nobody_else() {
    let mut zone = flat_zone();
    cliff(&mut zone, 32, &[0]);
    let piece = locked_door(&mut zone, [0, 0, 1], 1);
    (1..3).for_each(|id| mob(&mut zone, id, on_ground(-5, 0), Orders::new(on_ground(5, 0))));
    let mut events = run(&mut zone, 100);
    assert_eq!([1, 2].map(|id| place_of(&zone, id).x), [5, 0]);
    zone.teleport(1, on_ground(1, 0)).unwrap();
    zone.step(1, Direction::West).unwrap();
    zone.walk(1, &[on_ground(1, 0), on_ground(2, 0)]).unwrap();
    zone.set_door(piece, Door { open: true, access: Access::Owner }, None).unwrap();
    zone.step(2, Direction::East).unwrap();
    events.extend(zone.take_events());
    events.retain(|event| matches!(event, ZoneEvent::DoorPassed { .. }));
    assert_eq!(events, [ZoneEvent::DoorPassed { entity: 1, piece }; 3]);
}

#[test]
fn a_follower_keeps_off_dear_ground() {
    let mut zone = flat_zone();
    spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(12, 0));
    spawn_as(&mut zone, 1, BodyId::DEFAULT, on_ground(0, 0));
    let costs = Costs::default().area([2, -3].into(), [8, 3].into(), 20.0).unwrap();
    zone.order_with_costs(1, Orders::follow(2), costs).unwrap();
    let is_wet = |event: &ZoneEvent| matches!(event, ZoneEvent::Moved { to, .. } if (2..=8).contains(&to.x) && to.y.abs() <= 3);
    assert_eq!((count(&run(&mut zone, 150), is_wet), zone.activity(1)), (0, Some(Activity::InRange)));
}

#[test]
fn a_swimmer_floats_up_when_the_ground_goes() {
    let (mut zone, mut otter) = (flat_zone(), Body::default());
    otter.swims = true;
    let otter = zone.world_mut().register_body(otter).unwrap();
    spawn_as(&mut zone, 1, otter, on_ground(0, 0));
    spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(0, 0));
    fill(&mut zone, [-9, -9, -5], [9, 9, 1], Block::AIR);
    fill(&mut zone, [-9, -9, -5], [9, 9, 0], Block::WATER);
    let [swimmer, walker] = [1, 2].map(|id| zone.entity(id).unwrap());
    assert!(!swimmer.stranded && swimmer.at.height >= 0 && walker.stranded, "{swimmer:?}");
    zone.order(1, Orders::new(on_ground(15, 0))).unwrap();
    run(&mut zone, 100);
    assert_eq!(place_of(&zone, 1), on_ground(15, 0));
}

#[test]
fn hunters_of_one_target_share_their_searches() {
    let mut zone = flat_zone();
    cliff(&mut zone, 20, &[]);
    spawn_as(&mut zone, 0, BodyId::DEFAULT, on_ground(9, 0));
    (1..=100)
        .for_each(|id| mob(&mut zone, id, on_ground(-5 - id as i32 % 10, id as i32 / 10), Orders::follow(0)));
    let mut searches = 0;
    (0..400).for_each(|_| _ = zone.tick_with(|_| searches += 1));
    assert_eq!(searches, 1);
    assert!((1..=100).all(|id| zone.activity(id) == Some(Activity::InRange)));
}

/// Mobs on one bank of a river, each with a goal of its own on the other, and a door far off.
fn river(mobs: u64) -> (Zone, PieceId) {
    let mut zone = Zone::new(flat_world(160, GROUND));
    fill(&mut zone, [0, -160, -4], [5, 159, 1], Block::WATER);
    let door = locked_door(&mut zone, [-150, 150, 1], 999);
    (0..mobs)
        .for_each(|id| mob(&mut zone, id, on_ground(-9, id as i32), Orders::new(on_ground(40, id as i32))));
    (zone, door)
}

#[test]
fn a_bank_is_remembered_until_a_bridge_is_built() {
    let (mut zone, door) = river(60);
    let mut rules = zone.rules();
    rules.search_work = 60_000;
    zone.set_rules(rules).unwrap();
    let mut parts = Vec::new();
    for round in 0..4 {
        zone.set_door(door, Door { open: round % 2 == 0, access: Access::Owner }, None).unwrap();
        parts.push(0);
        (0..150).for_each(|_| _ = zone.tick_with(|_| parts[round] += 1));
        assert!((0..60).all(|id| place_of(&zone, id) == on_ground(-1, id as i32)));
    }
    // A flood of the bank takes several parts. What is remembered takes one.
    assert!(parts[0] > 60 && parts[3] <= 120, "{parts:?}");
    fill(&mut zone, [0, 100, 0], [5, 100, 0], Block::SOLID);
    fill(&mut zone, [0, 100, 1], [5, 100, 1], Block::AIR);
    assert_eq!(count(&run(&mut zone, 1600), |event| matches!(event, ZoneEvent::Arrived { .. })), 60);
}

#[test]
fn a_long_search_ends_on_the_same_tick_whoever_runs_it_and_after_a_save() {
    let story = |tick: &dyn Fn(&mut Zone)| {
        let (mut zone, _) = river(12);
        let mut rules = zone.rules();
        rules.search_work = 20_000;
        zone.set_rules(rules).unwrap();
        (0..150).map(|_| (tick(&mut zone), Vec::from_iter(zone.entities())).1).collect::<Vec<_>>()
    };
    let plain = story(&|zone| _ = zone.tick());
    assert!(plain[6] == plain[0] && plain[149] != plain[0]);
    assert_eq!(plain, story(&|zone| _ = zone.tick_with(drop)));
    assert_eq!(
        plain,
        story(&|zone| _ = zone.tick_with(|search| _ = std::thread::spawn(move || search.run())))
    );
    let by_saves = story(&|zone| {
        zone.tick();
        zone.restore(&zone.save()).unwrap();
    });
    assert_eq!(plain, by_saves);
}

#[test]
fn what_is_remembered_never_changes_where_a_mob_ends_up() {
    let (mut dice, mut outcomes) = (Dice(5), [0; 2]);
    let mut zone = Zone::new(flat_world(96, GROUND));
    let river = |zone: &mut Zone| fill(zone, [0, -96, -4], [2, 95, 1], Block::WATER);
    river(&mut zone);
    spawn_as(&mut zone, 1, BodyId::DEFAULT, on_ground(-9, 0));
    for round in 0..60 {
        let (x, y) = (dice.roll(-90..90), dice.roll(-90..90));
        match dice.roll(0..6) {
            0 => fill(&mut zone, [0, y, -4], [2, y, 1], Block::SOLID),
            1 | 2 => river(&mut zone),
            // A cliff that parts one bank, and a gap in any that is there.
            3 => fill(&mut zone, [-96, 40, 2], [-1, 40, 6], Block::SOLID),
            4 => fill(&mut zone, [-x.abs() - 1, 40, 2], [-x.abs() - 1, 40, 6], Block::AIR),
            _ => _ = zone.place(&placement(&zone, "stairs", [x, y, 1], 0), None),
        }
        let Ok(from) = zone.teleport(1, on_ground(dice.roll(-90..90), dice.roll(-90..90))) else { continue };
        let (mut orders, mut options) = (Orders::new(on_ground(y, x)), PathOptions::default());
        (orders.step_ticks, options.partial) = (1, true);
        let path = zone.world().path(from, orders.goal, &options).unwrap();
        zone.order(1, orders).unwrap();
        run(&mut zone, 30 + path.steps.len() as u32);
        assert_eq!(Some(&place_of(&zone, 1)), path.steps.last(), "round {round}");
        outcomes[usize::from(path.is_found())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 15), "{outcomes:?}");
}
