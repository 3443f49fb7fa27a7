//! What an entity may wreck, claim and build at once, and the rules that a game can turn on.

use wallwalk_core::build::{Blueprint, Site};
use wallwalk_core::zone::{Claim, MAX_PLAYER_BYTES, Rules};
use wallwalk_core::{Access, Door, Error, Refusal, Tile};

use super::*;

/// A zone with the entity 1 in the tile (0, 0).
fn with_rules(change: impl FnOnce(&mut Rules)) -> Zone {
    let (mut zone, mut rules) = (flat_zone(), Rules::default());
    change(&mut rules);
    zone.set_rules(rules).unwrap();
    spawn_as(&mut zone, 1, BodyId::DEFAULT, on_ground(0, 0));
    zone
}

fn why<T>(result: Result<T, Error>) -> Option<Refusal> {
    result.err().map(|error| error.refusal().unwrap())
}

fn owned(zone: &mut Zone, kind: &str, at: [i32; 3], turns: i32, owner: u64) -> PieceId {
    zone.place(&placement(zone, kind, at, turns).owned_by(owner), None).unwrap().id
}

#[test]
fn an_attack_needs_reach_and_a_way_to_the_piece_but_no_rights() {
    let mut zone = with_rules(|_| ());
    let [front, behind, far] =
        [[2, 0, 1], [4, 0, 1], [-8, 0, 1]].map(|at| owned(&mut zone, "wall", at, 0, 2));
    zone.claim(Claim::columns(Tile::new(2, -3), Tile::new(9, 3), 2)).unwrap();
    let refusals = [behind, far].map(|piece| why(zone.attack(piece, 10, 1)));
    assert_eq!(refusals, [Some(Refusal::Unseen), Some(Refusal::TooFar)]);
    assert_eq!((zone.attack(front, 299, 1), zone.attack(front, 9, 1)), (Ok(1), Ok(0)));
    zone.world_mut().set_protected(behind, true).unwrap();
    assert_eq!(why(zone.attack(behind, 10, 1)), Some(Refusal::Protected));
}

#[test]
fn digging_takes_bare_ground_in_reach_that_is_nobody_elses() {
    for must_see in [false, true] {
        let mut zone = with_rules(|rules| rules.must_see = must_see);
        zone.claim(Claim::columns(Tile::new(-5, 2), Tile::new(5, 5), 2)).unwrap();
        owned(&mut zone, "wall", [2, 0, 1], 0, 2);
        fill(&mut zone, [0, -2, -32_000], [0, -2, 0], Block::AIR);
        let refused = [
            ([0, 3, 1], Refusal::Denied),
            ([-7, 0, 1], Refusal::TooFar),
            ([4, 0, 1], Refusal::Unseen),
            ([-2, 0, 0], Refusal::Unseen),
            ([-2, 0, 2], Refusal::Gone),
            ([0, -2, 1], Refusal::Protected),
            ([99, 0, 0], Refusal::Unloaded),
        ];
        refused
            .into_iter()
            .for_each(|(at, refusal)| assert_eq!(why(zone.dig(at.into(), 1)), Some(refusal), "{at:?}"));
        let dug = [[0, 0, 1], [0, 0, 0], [0, 0, -1]].map(|at| zone.dig(at.into(), 1).unwrap().solid());
        assert_eq!((dug, place_of(&zone, 1).height), ([40, 255, 255], -255));
    }
}

#[test]
fn a_claim_is_near_small_few_and_takes_nobodys_piece() {
    let mut zone = with_rules(|rules| (rules.max_claims, rules.claim_side) = (2, 10));
    owned(&mut zone, "block", [-4, -4, 1], 0, 2);
    let mut claim = |from: [i32; 2], to: [i32; 2], owner| {
        zone.claim_by(Claim::columns(Tile::new(from[0], from[1]), Tile::new(to[0], to[1]), owner), 1)
    };
    assert_eq!(why(claim([0, 0], [10, 3], 1)), Some(Refusal::TooMany));
    assert_eq!(why(claim([7, 0], [9, 3], 1)), Some(Refusal::TooFar));
    assert_eq!([claim([-4, -4], [0, 0], 1), claim([0, 0], [1, 1], 2)].map(why), [Some(Refusal::Denied); 2]);
    let [first, _] = [claim([6, 0], [15, 9], 1), claim([-3, -4], [0, 0], 1)].map(Result::unwrap);
    assert_eq!(why(claim([0, 1], [1, 1], 1)), Some(Refusal::TooMany));
    spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(7, 1));
    assert_eq!([2, 1].map(|by| why(zone.unclaim_by(first, by))), [Some(Refusal::Denied), None]);
    assert!(zone.claim_by(Claim::columns(Tile::new(0, 1), Tile::new(1, 1), 1), 1).is_ok());
}

#[test]
fn a_blueprint_meets_claims_bodies_and_the_cap_with_every_piece() {
    let (house, site) = (Blueprint::shipped("house").unwrap(), Site::on_ground(Tile::new(3, 3)));
    let mut trial = with_rules(|_| ());
    let built = trial.build(&house, &site, 1).unwrap();
    let (count, corner) = (built.pieces.len() as u32, built.spots["inside"].tile());
    assert_eq!(trial.pieces_owned(1), count);

    let mut zones = [count - 1, count, count].map(|most| with_rules(|rules| rules.max_pieces = most));
    zones[1].claim(Claim::columns(corner, corner, 2)).unwrap();
    spawn_as(&mut zones[2], 2, BodyId::DEFAULT, on_ground(corner.x, corner.y));
    for (zone, refusal) in zones.iter_mut().zip([Refusal::TooMany, Refusal::Denied, Refusal::Occupied]) {
        assert_eq!((why(zone.build(&house, &site, 1)), zone.world().piece_count()), (Some(refusal), 0));
    }
    assert_eq!(why(zones[1].build(&house, &Site::on_ground(Tile::new(-20, 0)), 1)), Some(Refusal::TooFar));
}

#[test]
fn nobody_shuts_a_stranger_in_by_a_wall_a_lock_or_a_turn() {
    for no_trapping in [true, false] {
        let mut zone = with_rules(|rules| rules.no_trapping = no_trapping);
        let wanted = no_trapping.then_some(Refusal::Traps);
        spawn_as(&mut zone, 2, BodyId::DEFAULT, on_ground(3, 0));
        let wall = |zone: &Zone, kind, turns| placement(zone, kind, [3, 0, 1], turns);
        (0..3).for_each(|turns| _ = zone.place(&wall(&zone, "narrow-wall", turns), Some(1)).unwrap());
        let last = wall(&zone, "narrow-wall", 3);
        assert_eq!([why(zone.check(&last, Some(1))), why(zone.clone().place(&last, Some(1)))], [wanted; 2]);
        assert_eq!(why(zone.clone().place_all(&[last], Some(1))), wanted);
        assert_eq!([None, Some(2)].map(|by| why(zone.check(&last, by))), [None; 2]);

        let beside = zone.place(&placement(&zone, "narrow-wall", [3, 1, 1], 0), Some(1)).unwrap().id;
        assert_eq!(why(zone.clone().rotate(beside, Turns::new(1), Some(1))), wanted);
        let (door, locked) = (
            zone.place(&wall(&zone, "door", 3), Some(1)).unwrap().id,
            Door { open: false, access: Access::Owner },
        );
        assert_eq!(why(zone.clone().set_door(door, locked, Some(1))), wanted);
        zone.order(2, Orders::follow(1)).unwrap();
        assert_eq!(why(zone.set_door(door, locked, Some(1))), None, "a mob may be shut in");
    }
}

#[test]
fn fire_stops_at_a_claim_and_spreads_inside_it() {
    for claims_stop_fire in [true, false] {
        let mut zone = with_rules(|rules| rules.claims_stop_fire = claims_stop_fire);
        let blocks = [5, 6, 7, 8].map(|x| put(&mut zone, "block", [x, 5, 2], 0));
        zone.claim(Claim::columns(Tile::new(7, 0), Tile::new(9, 9), 2)).unwrap();
        let mut other = zone.clone();
        for (zone, lit) in [(&mut zone, 0), (&mut other, 3)] {
            zone.world_mut().ignite(blocks[lit]).unwrap();
            (0..2000).for_each(|_| _ = zone.tick());
        }
        assert_eq!(
            [zone, other].map(|it| it.world().piece_count()),
            [if claims_stop_fire { 2 } else { 0 }, 0]
        );
    }
}

#[test]
fn too_many_bytes_for_a_player_leave_the_old_ones() {
    let mut zone = flat_zone();
    zone.set_player_bytes(7, vec![1; MAX_PLAYER_BYTES]).unwrap();
    assert!(matches!(zone.set_player_bytes(7, vec![2; MAX_PLAYER_BYTES + 1]), Err(Error::Limit(_))));
    assert_eq!(zone.player_bytes(7), [1; MAX_PLAYER_BYTES]);
    zone.set_player_bytes(7, []).unwrap();
    assert_eq!(zone.profiles().count(), 0);
}
