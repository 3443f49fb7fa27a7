//! Entities that move freely.

use wallwalk_core::sight::StopAt;
use wallwalk_core::terrain::Matter;
use wallwalk_core::walk::{Character, Gait, Input, Met};
use wallwalk_core::zone::{Obstacle, Struck};
use wallwalk_core::{Access, Direction, Door, Point, Refusal};

use super::*;

const EAST: [f64; 2] = [1.0, 0.0];
const WEST: [f64; 2] = [-1.0, 0.0];

pub fn free_body(zone: &mut Zone, change: impl FnOnce(&mut Body)) -> BodyId {
    let mut body = Body::default();
    body.free = true;
    change(&mut body);
    zone.world_mut().register_body(body).unwrap()
}

/// A zone with the character 1 in the tile (0, 0).
fn with_hero(change: impl FnOnce(&mut Body)) -> Zone {
    let mut zone = flat_zone();
    let body = free_body(&mut zone, change);
    spawn_as(&mut zone, 1, body, on_ground(0, 0));
    zone.take_events();
    zone
}

fn hero(zone: &Zone) -> Character {
    zone.entity(1).unwrap().character.unwrap()
}

fn toward([east, north]: [f64; 2]) -> Input {
    Input::toward(east, north).unwrap()
}

/// The hero after each tick of one input.
fn hold(zone: &mut Zone, input: Input, ticks: u32) -> Vec<Character> {
    (0..ticks).map(|_| (zone.input(1, input).unwrap().character, zone.tick()).0).collect()
}

fn gaits(trail: &[Character]) -> Vec<Gait> {
    trail.chunk_by(|a, b| a.gait == b.gait).map(|run| run[0].gait).collect()
}

fn falls(zone: &mut Zone) -> Vec<u32> {
    let fell = |event| if let ZoneEvent::Landed { fell, .. } = event { Some(fell) } else { None };
    zone.take_events().into_iter().filter_map(fell).collect()
}

#[test]
fn speed_and_jump_are_the_bodys_at_any_rate_of_ticks() {
    for rate in [5, 20, 30, 60, 144, 1000] {
        let mut zone = with_hero(|body| (body.speed, body.jump) = (Some(777), 400));
        let mut rules = zone.rules();
        rules.ticks_per_second = rate;
        zone.set_rules(rules).unwrap();
        hold(&mut zone, toward(EAST), 2 * rate);
        assert_eq!(hero(&zone).feet, Point::new(128 + 2 * 777, 128, GROUND), "{rate}");
        hold(&mut zone, toward([-9.0, 9.0]), rate);
        assert_eq!(hero(&zone).feet, Point::new(128 + 2 * 777 - 549, 128 + 549, GROUND), "{rate}");

        hold(&mut zone, Input::default().jumping(true), 1);
        let flight = hold(&mut zone, Input::default(), 2 * rate);
        assert_eq!(flight.iter().map(|it| it.feet.z - GROUND).max(), Some(400), "{rate}");
        assert_eq!((gaits(&flight), falls(&mut zone)), (vec![Gait::Airborne, Gait::Walking], vec![400]));
    }
}

#[test]
fn it_lands_with_the_height_of_its_fall_even_if_its_player_keeps_quiet() {
    let mut zone = with_hero(|_| ());
    fill(&mut zone, [1, -9, -7], [9, 9, 1], Block::AIR);
    hold(&mut zone, toward(EAST), 5);
    assert_eq!(hero(&zone).gait, Gait::Airborne);
    (0..30).for_each(|_| _ = zone.tick());
    assert_eq!((falls(&mut zone), place_of(&zone, 1)), (vec![8 * 255 + 40], Place::new(1, 0, -7 * 255)));
}

#[test]
fn it_wades_and_swims_and_one_that_cannot_stops_at_the_shore() {
    for swims in [true, false] {
        let mut zone = with_hero(|body| body.swims = swims);
        fill(&mut zone, [2, -9, 1], [12, 9, 1], Block::AIR);
        fill(&mut zone, [2, -9, 0], [12, 9, 0], Block::new(Matter::Water, 230));
        fill(&mut zone, [5, -9, -5], [9, 9, -1], Block::new(Matter::Water, 255));
        let trail = hold(&mut zone, toward(EAST), 130);
        if swims {
            assert_eq!(
                gaits(&trail),
                [Gait::Walking, Gait::Wading, Gait::Swimming, Gait::Wading, Gait::Walking]
            );
            assert!(trail.iter().all(|it| it.gait != Gait::Swimming || it.feet.z == 230));
        } else {
            assert_eq!(gaits(&trail), [Gait::Walking, Gait::Wading]);
            assert_eq!(zone.input(1, toward(EAST)).unwrap().met.unwrap().0, Met::Water);
            hold(&mut zone, toward(EAST).jumping(true), 40);
            assert_eq!(
                (hero(&zone).gait, hero(&zone).feet.z),
                (Gait::Submerged, hero(&zone).feet.z.min(-255))
            );
        }
    }
}

#[test]
fn a_swimmer_that_is_flooded_rises_to_the_top() {
    let mut zone = with_hero(|body| body.swims = true);
    fill(&mut zone, [-3, -3, 2], [3, 3, 6], Block::new(Matter::Water, 255));
    (0..80).for_each(|_| _ = zone.tick());
    assert_eq!((hero(&zone).gait, place_of(&zone, 1)), (Gait::Swimming, Place::new(0, 0, 7 * 255)));
}

#[test]
fn it_takes_a_ladder_through_a_hatch_that_it_may_pass() {
    let mut zone = with_hero(|_| ());
    put(&mut zone, "ladder", [1, 0, 1], 0);
    let hatch = put(&mut zone, "hatch", [1, 0, 4], 0);
    let (up, down) = (Input::default().climbing(1), Input::default().climbing(-1));
    hold(&mut zone, toward(EAST), 3);
    assert_eq!(gaits(&hold(&mut zone, up, 40)), [Gait::Walking, Gait::Climbing, Gait::Walking]);
    assert_eq!(place_of(&zone, 1), Place::new(1, 0, 4 * 255 + 128));
    assert!(zone.take_events().contains(&ZoneEvent::DoorPassed { entity: 1, piece: hatch }));
    hold(&mut zone, down, 40);
    assert_eq!((place_of(&zone, 1), falls(&mut zone)), (on_ground(1, 0), vec![]));

    hold(&mut zone, up, 4);
    let held = hold(&mut zone, Input::default(), 9);
    assert!(held.iter().all(|it| it.gait == Gait::Climbing && it.feet == held[0].feet));
    hold(&mut zone, Input::default().jumping(true), 1);
    hold(&mut zone, Input::default(), 9);
    assert_eq!(falls(&mut zone), [(held[0].feet.z - GROUND) as u32]);

    zone.world_mut().set_door(hatch, Door { open: false, access: Access::Owner }).unwrap();
    hold(&mut zone, up, 40);
    assert_eq!(place_of(&zone, 1), on_ground(1, 0));
}

#[test]
fn it_follows_its_floor_and_is_lifted_out_of_new_ground() {
    let mut zone = with_hero(|_| ());
    let pillar = put(&mut zone, "pillar", [3, 0, 1], 0);
    zone.teleport(1, Place::new(3, 0, 4 * 255)).unwrap();
    zone.world_mut().remove(pillar).unwrap();
    assert_eq!(hero(&zone).gait, Gait::Airborne);
    (0..20).for_each(|_| _ = zone.tick());
    assert_eq!((falls(&mut zone), place_of(&zone, 1)), (vec![3 * 255 - 40], on_ground(3, 0)));
    fill(&mut zone, [0, -3, 1], [6, 3, 1], Block::SOLID);
    assert_eq!((hero(&zone).feet, hero(&zone).grounded), (Point::new(3 * 256 + 128, 128, 510), true));
}

#[test]
fn its_own_box_is_what_occupies_sees_and_is_shot() {
    let mut zone = with_hero(|_| ());
    spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(4, 3));
    let build = |zone: &Zone, kind, at| zone.check(&placement(zone, kind, at, 0), Some(2)).map(drop);
    assert_eq!((build(&zone, "narrow-wall", [0, 0, 1]), build(&zone, "pillar", [1, 0, 1])), (Ok(()), Ok(())));
    let shot = |zone: &Zone| {
        zone.shoot(&[Point::new(300, 999, 500), Point::new(300, -999, 500)], StopAt::Sight, |_| true)
    };
    assert_eq!(shot(&zone), Ok(None));

    hold(&mut zone, toward(EAST), 1);
    hold(&mut zone, toward([0.8, 0.0]), 1);
    assert_eq!(place_of(&zone, 1), on_ground(0, 0));
    for (kind, at) in [("narrow-wall", [0, 0, 1]), ("pillar", [1, 0, 1])] {
        assert_eq!(build(&zone, kind, at), Err(Refusal::Occupied.into()));
    }
    assert!(matches!(shot(&zone), Ok(Some(shot)) if matches!(shot.struck, Struck::Entity(1))));
    assert_eq!(zone.world().eye(zone.entity(1).unwrap().stance()).unwrap().x, hero(&zone).feet.x);
}

#[test]
fn a_hunter_reaches_one_that_runs_and_jumps() {
    let mut zone = with_hero(|body| body.speed = Some(400));
    mob(&mut zone, 2, on_ground(-12, 9), Orders::follow(1));
    hold(&mut zone, toward([1.0, 0.4]).jumping(true), 300);
    hold(&mut zone, Input::default(), 30);
    let (quarry, hunter) = (place_of(&zone, 1), place_of(&zone, 2));
    assert!(quarry.x > 20 && (quarry.x - hunter.x).abs().max((quarry.y - hunter.y).abs()) <= 1);
    assert!(zone.take_events().iter().any(|event| matches!(event, ZoneEvent::InRange { entity: 2, .. })));
}

#[test]
fn solid_bodies_of_both_sorts_stop_each_other() {
    let mut zone = with_hero(|body| body.solid = true);
    let (guard, other) = (solid_body(&mut zone, 1), zone.entity(1).unwrap().body);
    spawn_as(&mut zone, 2, guard, on_ground(3, 0));
    spawn_as(&mut zone, 3, other, on_ground(-3, 0));
    hold(&mut zone, toward(EAST), 30);
    assert_eq!(
        (place_of(&zone, 1), zone.step(2, Direction::West)),
        (on_ground(2, 0), Err(Refusal::Occupied))
    );
    assert_eq!(zone.push(1, Direction::West, 9).unwrap().stopped, Some(Obstacle::Body(3)));
    hold(&mut zone, toward(WEST), 30);
    assert_eq!(place_of(&zone, 1), on_ground(-2, 0));
    hold(&mut zone, toward([-1.0, 0.3]), 40);
    assert!(place_of(&zone, 1).x < -4, "it slides round");
}

#[test]
fn each_sort_of_entity_is_denied_the_moves_of_the_other() {
    let mut zone = with_hero(|_| ());
    spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(4, 3));
    assert_eq!(zone.step(1, Direction::East), Err(Refusal::Denied));
    assert_eq!(zone.order(1, Orders::follow(2)), Err(Refusal::Denied.into()));
    assert_eq!(
        (zone.input(2, toward(EAST)), zone.input(9, toward(EAST))),
        (Err(Refusal::Denied), Err(Refusal::Gone))
    );
}

#[test]
fn the_edge_of_the_loaded_ground_is_a_wall() {
    let mut zone = with_hero(|body| body.speed = Some(100 * 256));
    hold(&mut zone, toward(EAST).jumping(true), 40);
    assert_eq!(zone.input(1, toward(EAST)).unwrap().met.unwrap().0, Met::Unloaded);
    assert_eq!(hero(&zone).feet.x, 32 * 256 - Body::default().radius());
}
