//! Which pieces a claim gives the rights over, and finding claims.

use wallwalk_core::zone::{Claim, Spawn};
use wallwalk_core::{Access, Door, Refusal, Tile, VoxelBox};
use wallwalk_testkit::Dice;

use super::*;

const CLAN: u64 = 100;

/// 1 owns a door between the tiles (0, 0) and (1, 0). 2 is in the clan, and 3 is nobody's friend.
fn zone_with_door() -> (Zone, PieceId) {
    let mut zone = flat_zone();
    for id in 1..=3 {
        zone.spawn(id, Spawn::new(on_ground(3, 0))).unwrap();
    }
    zone.set_groups(2, vec![CLAN]).unwrap();
    let door = zone.place(&placement(&zone, "door", [0, 0, 1], 0), Some(1)).unwrap().id;
    (zone, door)
}

fn claim_box(zone: &mut Zone, from: [i32; 3], to: [i32; 3], owner: u64) {
    zone.claim(Claim::new(VoxelBox::new(from.into(), to.into()), owner)).unwrap();
}

fn who_may_change(zone: &Zone, piece: PieceId) -> Vec<u64> {
    (1..=3).filter(|&id| zone.may_change(piece, Some(id)).is_ok()).collect()
}

#[test]
fn claims_give_no_rights_over_a_piece_until_one_owners_hold_all_its_cells() {
    let (mut zone, door) = zone_with_door();
    claim_box(&mut zone, [1, 0, 1], [1, 0, 3], CLAN);
    assert_eq!(who_may_change(&zone, door), [1]);
    claim_box(&mut zone, [0, 0, 1], [0, 0, 2], CLAN);
    assert_eq!(who_may_change(&zone, door), [1]);
    let mut shared = zone.clone();
    claim_box(&mut shared, [0, 0, 3], [0, 0, 3], 3);
    assert_eq!(who_may_change(&shared, door), [1]);
    claim_box(&mut zone, [0, 0, 3], [0, 0, 3], CLAN);
    assert_eq!(who_may_change(&zone, door), [2]);
}

#[test]
fn a_piece_with_no_owner_is_anyones_unless_a_claim_holds_it() {
    let (mut zone, _) = zone_with_door();
    let floor = put(&mut zone, "floor", [2, 2, 1], 0);
    claim_box(&mut zone, [2, 2, 1], [3, 2, 1], CLAN);
    assert_eq!(who_may_change(&zone, floor), [1, 2, 3]);
    claim_box(&mut zone, [2, 3, 1], [3, 3, 1], CLAN);
    assert_eq!(who_may_change(&zone, floor), [2]);
}

#[test]
fn an_expelled_member_cannot_lock_or_open_his_door_in_the_clans_claim() {
    let (mut zone, door) = zone_with_door();
    zone.claim(Claim::columns(Tile::new(0, 0), Tile::new(1, 0), CLAN)).unwrap();
    let locked = Door { open: false, access: Access::Owner };
    assert_eq!(zone.set_door(door, locked, Some(1)), Err(Refusal::Denied.into()));
    zone.set_door(door, Door { open: true, access: Access::Public }, Some(1)).unwrap();
    zone.set_door(door, locked, Some(2)).unwrap();
    assert_eq!(zone.set_door(door, Door { open: true, ..locked }, Some(1)), Err(Refusal::Denied.into()));
    zone.set_door(door, Door { open: true, ..locked }, Some(2)).unwrap();
}

#[test]
fn keep_apart_stops_an_owner_only_outside_their_own_claims() {
    let (mut zone, _) = zone_with_door();
    let mut rules = zone.rules();
    rules.keep_apart = true;
    zone.set_rules(rules).unwrap();
    let floor = placement(&zone, "floor", [1, 1, 1], 0);
    claim_box(&mut zone, [1, 1, 1], [2, 1, 1], CLAN);
    assert_eq!(zone.check(&floor, Some(2)), Err(Refusal::Denied.into()));
    claim_box(&mut zone, [1, 2, 1], [2, 2, 1], 2);
    assert_eq!(zone.check(&floor, Some(2)), Ok(1000));
}

#[test]
fn claiming_and_finding_claims_agree_with_a_plain_scan() {
    for seed in 0..20 {
        let (mut dice, mut zone) = (Dice(seed), flat_zone());
        let (spread, size) = (dice.pick(&[2, 20, 3000]), dice.pick(&[1, 6, 2000]));
        for _ in 0..300 {
            let corner = Voxel::from([(); 3].map(|()| dice.roll(-spread..spread)));
            let far = corner.offset(dice.roll(0..size), -dice.roll(0..size), dice.roll(0..size));
            let claim = Claim::new(VoxelBox::new(corner, far), dice.pick(&[1, 1, 1, 2, 3]));
            let scanned: Vec<_> =
                zone.claims().filter(|(_, other)| other.area.overlaps(claim.area)).collect();
            assert_eq!(zone.claims_in(claim.area), scanned);
            assert_eq!(
                zone.claim(claim).is_ok(),
                scanned.iter().all(|(_, other)| other.owner == claim.owner)
            );
            let ids: Vec<_> = zone.claims().map(|(id, _)| id).collect();
            if dice.roll(0..3) == 0 {
                zone.unclaim(dice.pick(&ids)).unwrap();
            }
        }
    }
}
