//! Pushes and arrows.

use wallwalk_core::sight::{MAX_LEGS, StopAt, flight};
use wallwalk_core::zone::{MAX_PUSH, Obstacle, Struck};
use wallwalk_core::{Direction, Point};
use wallwalk_testkit::Dice;

use super::*;

fn pushed(zone: &mut Zone, way: Direction, tiles: u32) -> (i32, i32, u32, Option<Obstacle>) {
    zone.teleport(1, on_ground(0, 0)).unwrap();
    let pushed = zone.push(1, way, tiles).unwrap();
    assert_eq!(pushed.at, place_of(zone, 1));
    (pushed.at.x, pushed.at.y, pushed.tiles, pushed.stopped)
}

#[test]
fn a_push_ends_at_a_wall_a_shut_door_or_a_body() {
    let mut zone = flat_zone();
    let body = solid_body(&mut zone, 1);
    spawn_as(&mut zone, 1, body, on_ground(0, 0));
    spawn_as(&mut zone, 2, body, on_ground(0, 3));
    put(&mut zone, "door", [2, 0, 1], 0);
    put(&mut zone, "pillar", [-2, -2, 1], 0);
    fill(&mut zone, [0, -4, 1], [0, -4, 5], Block::SOLID);
    assert_eq!(pushed(&mut zone, Direction::West, 5), (-5, 0, 5, None));
    assert_eq!(pushed(&mut zone, Direction::West, 99), (-32, 0, 32, Some(Obstacle::Wall)));
    assert_eq!(pushed(&mut zone, Direction::East, 5), (2, 0, 2, Some(Obstacle::Wall)));
    assert_eq!(pushed(&mut zone, Direction::South, 5), (0, -3, 3, Some(Obstacle::Wall)));
    assert_eq!(pushed(&mut zone, Direction::SouthWest, 5), (-1, -1, 1, Some(Obstacle::Wall)));
    assert_eq!(pushed(&mut zone, Direction::North, 5), (0, 2, 2, Some(Obstacle::Body(2))));
    assert!(zone.push(1, Direction::Up, 1).is_err() && zone.push(1, Direction::East, MAX_PUSH + 1).is_err());
}

#[test]
fn a_push_drops_an_entity_over_a_ledge_unless_a_fence_is_there() {
    let mut zone = flat_zone();
    spawn_as(&mut zone, 1, BodyId::DEFAULT, on_ground(0, 0));
    fill(&mut zone, [2, -9, -4], [9, 9, 1], Block::AIR);
    zone.take_events();
    assert_eq!(pushed(&mut zone, Direction::East, 5), (2, 0, 2, Some(Obstacle::Ledge)));
    let (from, to) = (on_ground(1, 0), Place::new(2, 0, -4 * 255));
    assert_eq!(zone.take_events()[1..], [ZoneEvent::Regrounded { entity: 1, from, to, fell: 5 * 255 + 40 }]);
    put(&mut zone, "fence", [1, 0, 1], 0);
    assert_eq!(pushed(&mut zone, Direction::East, 5), (1, 0, 1, Some(Obstacle::Wall)));
}

#[test]
fn a_shot_stops_at_the_first_body_or_wall() {
    let mut zone = flat_zone();
    [(1, 0), (3, 4), (2, 4), (4, 9)]
        .into_iter()
        .for_each(|(id, x)| spawn_as(&mut zone, id, BodyId::DEFAULT, on_ground(x, 0)));
    let wall = put(&mut zone, "narrow-wall", [6, 0, 1], 0);
    let ray = [zone.eye(1).unwrap(), Point { x: 900 * 256, ..zone.eye(1).unwrap() }];
    let shot = zone.shoot(&ray, StopAt::Sight, |_| true).unwrap().unwrap();
    assert_eq!(
        (shot.struck, shot.point.x, shot.distance),
        (Struck::Entity(2), 4 * 256 + 51, 3 * 256 + 128 + 51)
    );
    let shot = zone.shoot(&ray, StopAt::Sight, |id| id == 4).unwrap().unwrap();
    assert!(matches!(shot.struck, Struck::World(hit) if hit.piece == Some(wall)));
    zone.remove(wall, None).unwrap();
    assert_eq!(zone.shoot(&ray, StopAt::Sight, |id| id == 4).unwrap().unwrap().struck, Struck::Entity(4));
}

#[test]
fn an_arc_leaks_at_no_joint() {
    let (mut zone, mut dice) = (flat_zone(), Dice(1));
    let wall = put(&mut zone, "narrow-wall", [6, 0, 1], 0);
    spawn_as(&mut zone, 1, BodyId::DEFAULT, on_ground(3, 0));
    for _ in 0..300 {
        let mut at = |x: i32| Point::new(x, dice.roll(60..196), dice.roll(400..700));
        let (on_body, on_wall) = (at(3 * 256 + 51), at(7 * 256));
        let joints = [at(0), on_body, on_body, at(5 * 256), on_wall, at(9 * 256)];
        let (leg, hit) = zone.world().arc(&joints, StopAt::Sight).unwrap().unwrap();
        assert_eq!((leg, hit.piece, hit.point), (3, Some(wall), on_wall));
        let shot = zone.shoot(&joints, StopAt::Sight, |_| true).unwrap().unwrap();
        assert_eq!((shot.leg, shot.struck, shot.point), (0, Struck::Entity(1), on_body));
    }
}

#[test]
fn a_flight_is_a_parabola() {
    let (from, velocity) = (Point::new(0, 0, 1000), Point::new(2560, -256, 2550));
    let joints = flight(from, velocity, 2550, 40).unwrap();
    assert_eq!((joints[20], joints[40]), (Point::new(2560, -256, 2275), Point::new(5120, -512, 1000)));
    assert!(flight(from, velocity, 0, MAX_LEGS as u32 + 1).is_err());
    assert_eq!(
        flight(from, Point::new(i32::MAX, i32::MIN, i32::MAX), i32::MIN, MAX_LEGS as u32).unwrap(),
        [from]
    );
}
