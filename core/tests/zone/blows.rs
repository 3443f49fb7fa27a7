//! When a mob strikes: whatever its goal does, and only at what it can reach.

use wallwalk_core::path::{Goal, Price};
use wallwalk_core::zone::{Activity, Orders, Spawn};
use wallwalk_core::{Block, Cause, Door, Event, Insertion, ZoneEvent};

use super::*;

fn breaking(goal: impl Into<Goal>, damage: u32) -> Orders {
    let mut orders = Orders::new(goal).breaking(Price::per_hp(0.1).unwrap());
    orders.damage = damage;
    orders
}

/// Walls round the tiles from (0, 0) up to (`length`, 1).
fn hut(zone: &mut Zone, length: i32) {
    let sides = (0..length).flat_map(|x| [(x, 1), (x, 3)]).chain([(0, 2), (length - 1, 0)]);
    sides.for_each(|(x, turns)| _ = put(zone, "narrow-wall", [x, 0, 1], turns));
}

/// Runs a tick, and gives who struck what in it.
fn blows(zone: &mut Zone) -> Vec<(u64, PieceId)> {
    zone.tick();
    let blow = |event| match event {
        ZoneEvent::World(Event::Damaged { piece, cause: Cause::Attack(Some(by)), .. }) => Some((by, piece)),
        _ => None,
    };
    zone.take_events().into_iter().filter_map(blow).collect()
}

fn struck_in(zone: &mut Zone, ticks: u32) -> Vec<PieceId> {
    (0..ticks).flat_map(|_| blows(zone)).map(|(_, piece)| piece).collect()
}

/// Where someone is who walks up and down a hut.
fn pacing(step: i32, length: i32) -> Place {
    on_ground((step % (2 * length - 2) - (length - 1)).abs(), 0)
}

fn insert(zone: &mut Zone, kind: &str, at: [i32; 3]) -> PieceId {
    let insertion = Insertion::from(placement(zone, kind, at, 0).anchor());
    zone.world_mut().insert(&insertion).unwrap()
}

#[test]
fn mobs_strike_however_often_their_goal_changes() {
    for (period, length) in [(1, 2), (1, 12), (2, 3), (3, 8), (4, 2), (4, 12), (5, 2), (7, 6)] {
        for (mobs, crowd) in [(1, false), (6, true), (120, false)] {
            let mut zone = flat_zone();
            hut(&mut zone, length);
            (0..mobs).for_each(|id| _ = zone.spawn(id, Spawn::new(on_ground(id as i32 % 6, 15))).unwrap());
            let mut struck = vec![Vec::new(); mobs as usize];
            for tick in 0..400 {
                let mut orders = breaking(pacing(tick / period, length), 1);
                orders.crowd = crowd;
                (0..mobs).for_each(|id| zone.order(id, orders).unwrap());
                for (by, piece) in blows(&mut zone) {
                    struck[by as usize].push(tick);
                    zone.world_mut().repair(piece, 1).unwrap();
                }
            }
            for ticks in struck {
                let case = format!("every {period} ticks over {length} m, {mobs} mobs: {ticks:?}");
                assert!(ticks.len() >= 4 && ticks[0] < 200, "{case}");
                assert!(ticks.windows(2).all(|pair| pair[1] - pair[0] >= 20), "{case}");
            }
        }
    }
}

#[test]
fn a_goal_that_jumps_between_two_huts_does_not_keep_a_mob_pacing() {
    let mut zone = flat_zone();
    for (x, turns) in [-15, 15].into_iter().flat_map(|x| (0..4).map(move |turns| (x, turns))) {
        put(&mut zone, "narrow-wall", [x, 0, 1], turns);
    }
    zone.spawn(1, Spawn::new(on_ground(0, 0))).unwrap();
    let mut struck = 0;
    for tick in 0..120 {
        zone.order(1, breaking(on_ground(if tick / 5 % 2 == 0 { -15 } else { 15 }, 0), 1)).unwrap();
        struck += blows(&mut zone).len();
    }
    assert!(struck > 0);
    // Once the goal rests, it is obeyed.
    let far = on_ground(-15 * zone.entity(1).unwrap().at.x.signum(), 0);
    zone.order(1, breaking(far, 150)).unwrap();
    struck_in(&mut zone, 300);
    assert_eq!(zone.entity(1).unwrap().at, far);
}

#[test]
fn a_crowd_with_a_moving_goal_digs_through_pillars() {
    let mut zone = flat_zone();
    for (x, y) in [(-1, 0), (2, 0), (0, 1), (1, 1), (0, -1), (1, -1)] {
        put(&mut zone, "pillar", [x, y, 1], 0);
    }
    (0..6).for_each(|id| _ = zone.spawn(id, Spawn::new(on_ground(id as i32, 9))).unwrap());
    for tick in 0..200 {
        let mut orders = breaking(pacing(tick, 2), 100);
        orders.crowd = true;
        (0..6).for_each(|id| zone.order(id, orders).unwrap());
        zone.tick();
    }
    assert!(zone.entities().all(|mob| [on_ground(0, 0), on_ground(1, 0)].contains(&mob.at)));
}

#[test]
fn a_mob_arrives_at_a_goal_that_keeps_moving() {
    let mut zone = flat_zone();
    zone.spawn(1, Spawn::new(on_ground(-9, 0))).unwrap();
    let arrives = (0..100).any(|tick| {
        zone.order(1, Orders::new(Goal::Beside(on_ground(0, tick % 2)))).unwrap();
        zone.tick();
        zone.take_events().iter().any(|event| matches!(event, ZoneEvent::Arrived { .. }))
    });
    assert!(arrives && zone.entity(1).unwrap().at.x == -1);
}

#[test]
fn no_change_of_orders_hurries_a_blow() {
    // Halted between orders, and sent on to the next piece as each one falls.
    for (halts, damage) in [(true, 1), (false, 300)] {
        let mut zone = flat_zone();
        let pillars = [[1, 0], [0, 1], [-1, 0], [0, -1]].map(|[x, y]| put(&mut zone, "pillar", [x, y, 1], 0));
        zone.spawn(1, Spawn::new(on_ground(0, 0))).unwrap();
        let mut struck = Vec::new();
        for tick in 0..70 {
            if halts && tick % 6 == 0 {
                zone.halt(1).unwrap();
            }
            let next = pillars.into_iter().find(|&pillar| zone.world().piece(pillar).is_some());
            next.inspect(|&next| zone.order(1, breaking(Goal::Piece(next), damage)).unwrap());
            struck.extend(blows(&mut zone).iter().map(|_| tick));
        }
        assert!(struck.len() >= 3 && struck.windows(2).all(|pair| pair[1] - pair[0] >= 20), "{struck:?}");
    }
}

#[test]
fn a_mob_that_is_called_off_strikes_no_more() {
    for after in 0..30 {
        let mut zone = flat_zone();
        hut(&mut zone, 2);
        zone.spawn(1, Spawn::new(on_ground(-1, 0))).unwrap();
        zone.order(1, breaking(on_ground(0, 0), 1)).unwrap();
        struck_in(&mut zone, after);
        zone.order(1, Orders::new(on_ground(-5, 0))).unwrap();
        assert_eq!((struck_in(&mut zone, 60), zone.entity(1).unwrap().at), (vec![], on_ground(-5, 0)));
    }
}

/// A mob at (1, 0) that is beating a pillar at (0, 0): its goal, or the plug of a cave that holds its goal.
fn beating(is_goal: bool, prepare: impl FnOnce(&mut Zone)) -> (Zone, PieceId) {
    let mut zone = flat_zone();
    fill(&mut zone, [-4, -1, 1], [0, 1, 5], Block::SOLID);
    fill(&mut zone, [-3, 0, 1], [0, 0, 3], Block::AIR);
    let pillar = put(&mut zone, "pillar", [0, 0, 1], 0);
    prepare(&mut zone);
    zone.spawn(1, Spawn::new(on_ground(1, 0))).unwrap();
    zone.order(1, breaking(if is_goal { Goal::Piece(pillar) } else { on_ground(-3, 0).into() }, 1)).unwrap();
    assert_eq!(struck_in(&mut zone, 10), [pillar]);
    (zone, pillar)
}

#[test]
fn a_new_wall_takes_the_blows_meant_for_what_is_behind_it() {
    for is_goal in [true, false] {
        let (mut zone, pillar) = beating(is_goal, |_| {});
        let wall = put(&mut zone, "narrow-wall", [0, 0, 1], 0);
        assert_eq!(struck_in(&mut zone, 65), [wall; 3]);
        zone.remove(wall, None).unwrap();
        assert_eq!(struck_in(&mut zone, 40), [pillar; 2]);
    }
}

#[test]
fn a_door_shut_in_its_face_stops_a_mob_that_could_open_it() {
    for is_goal in [true, false] {
        let mut door = None;
        let (mut zone, _) = beating(is_goal, |zone| {
            let id = *door.insert(put(zone, "door", [0, 0, 1], 0));
            zone.set_door(id, Door { open: true, ..Door::default() }, None).unwrap();
        });
        zone.set_door(door.unwrap(), Door::default(), None).unwrap();
        assert_eq!(struck_in(&mut zone, 65), [door.unwrap(); 3]);
    }
}

#[test]
fn no_blow_passes_new_ground_or_comes_from_where_the_mob_was() {
    let changes: [fn(&mut Zone); 3] = [
        |zone| fill(zone, [0, 0, 1], [0, 0, 3], Block::SOLID),
        |zone| fill(zone, [1, -5, 1], [9, 5, 9], Block::SOLID),
        |zone| _ = zone.teleport(1, on_ground(25, 0)).unwrap(),
    ];
    for (change, is_goal) in changes.into_iter().flat_map(|change| [(change, true), (change, false)]) {
        let (mut zone, _) = beating(is_goal, |_| {});
        change(&mut zone);
        assert_eq!(struck_in(&mut zone, 90), []);
    }
}

#[test]
fn no_blow_passes_a_floor_over_the_mobs_head() {
    let mut zone = flat_zone();
    let chest = insert(&mut zone, "block", [0, 0, 4]);
    zone.spawn(1, Spawn::new(on_ground(0, 0))).unwrap();
    zone.order(1, breaking(Goal::Piece(chest), 1)).unwrap();
    assert_eq!(struck_in(&mut zone, 10), [chest]);
    insert(&mut zone, "tile", [0, 0, 4]);
    assert!(!struck_in(&mut zone, 200).contains(&chest));
}

#[test]
fn a_floor_is_not_struck_from_a_ladder_that_is_gone() {
    let mut zone = flat_zone();
    let ladders = [1, 4].map(|z| put(&mut zone, "ladder", [0, 0, z], 0));
    let lid = insert(&mut zone, "tile", [0, 0, 7]);
    insert(&mut zone, "tile", [1, 0, 7]);
    zone.spawn(1, Spawn::new(on_ground(0, 0))).unwrap();
    zone.order(1, breaking(Place::new(1, 0, 7 * 255 + 128), 1)).unwrap();
    struck_in(&mut zone, 50);
    assert_eq!(zone.activity(1), Some(Activity::Attacking(lid)));
    zone.remove(ladders[1], None).unwrap();
    fill(&mut zone, [0, 0, 6], [0, 0, 6], Block::SOLID);
    assert_eq!(struck_in(&mut zone, 90), []);
}

#[test]
fn a_piece_is_not_safe_for_being_packed_in() {
    for kind in ["narrow-wall", "door", "pillar"] {
        let mut zone = flat_zone();
        let chest = put(&mut zone, "block", [0, 0, 1], 0);
        for (turns, [x, y]) in (0..).zip([[1, 0], [0, -1], [-1, 0], [0, 1]]) {
            put(&mut zone, kind, if kind == "pillar" { [x, y, 1] } else { [0, 0, 1] }, turns);
        }
        zone.spawn(1, Spawn::new(on_ground(6, 0))).unwrap();
        zone.order(1, breaking(Goal::Piece(chest), 300)).unwrap();
        let struck = struck_in(&mut zone, 200);
        assert!(struck.len() == 2 && struck[1] == chest, "{kind}: {struck:?}");
    }
}

#[test]
fn nothing_over_a_ladder_keeps_out_mobs_or_a_crowd() {
    let lids: [&[(&str, i32)]; 9] = [
        &[("floor", 5)],
        &[("small-roof", 5)],
        &[("beam", 5)],
        &[("tile", 4)],
        &[("tile", 3)],
        &[("tile", 3), ("tile", 4), ("tile", 5)],
        &[("hatch", 5), ("tile", 6)],
        &[("tile", 5), ("pillar", 5)],
        &[("block", 5), ("tile", 6)],
    ];
    let (top, cellar) = (Place::new(-5, 0, 5 * 255), Place::new(0, -3, 2 * 255));
    for (lid, mobs) in lids.into_iter().flat_map(|lid| [(lid, 1), (lid, 4)]) {
        for (from, to) in [(top, cellar), (cellar, top)] {
            let mut zone = flat_zone();
            fill(&mut zone, [-8, -8, 1], [8, 8, 4], Block::SOLID);
            fill(&mut zone, [0, -3, 2], [0, 0, 3], Block::AIR);
            fill(&mut zone, [0, 0, 2], [0, 0, 4], Block::AIR);
            put(&mut zone, "ladder", [0, 0, 2], 0);
            lid.iter().for_each(|&(kind, z)| _ = insert(&mut zone, kind, [0, 0, z]));
            let mut orders = breaking(to, 100);
            orders.crowd = true;
            for id in 0..mobs {
                zone.spawn(id, Spawn::new(from)).unwrap();
                zone.order(id, orders).unwrap();
            }
            struck_in(&mut zone, 400);
            let places: Vec<_> = zone.entities().map(|mob| mob.at).collect();
            assert_eq!(places, vec![to; mobs as usize], "{lid:?} from {from:?}");
        }
    }
}
