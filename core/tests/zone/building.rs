use proptest::prelude::*;
use wallwalk_core::zone::{Claim, ClaimId, MAX_CLAIMED_STEPS, MAX_GROUPS, Spawn};
use wallwalk_core::{Error, Refusal, Tile, VoxelBox};
use wallwalk_testkit::seeded;

use super::*;

#[test]
fn a_refused_rotation_changes_nothing() {
    let mut zone = flat_zone();
    let wall = put(&mut zone, "wall", [0, 0, 1], 0);
    let upper = put(&mut zone, "wall", [0, 0, 4], 0);
    put(&mut zone, "wall", [0, 0, 1], 1);
    zone.take_events();
    let hash = zone.hash();
    assert_eq!(zone.rotate(wall, Turns::new(1), None), Err(Refusal::Taken.into()));
    assert_eq!((zone.hash(), zone.take_events()), (hash, vec![]));
    zone.remove(wall, None).unwrap();
    assert!(zone.world().piece(upper).unwrap().stability < 1000, "changes still settle");
}

#[test]
fn players_leave_protected_pieces_alone() {
    let mut zone = flat_zone();
    zone.spawn(1, Spawn::new(on_ground(2, 2))).unwrap();
    let wall = put(&mut zone, "wall", [0, 0, 1], 0);
    zone.world_mut().set_protected(wall, true).unwrap();
    assert_eq!(zone.remove(wall, Some(1)), Err(Refusal::Protected.into()));
    assert!(zone.remove(wall, None).is_ok());
}

#[test]
fn a_stated_claim_keeps_its_id_and_is_never_handed_out_again() {
    let mut zone = flat_zone();
    let claim = Claim::columns(Tile::new(0, 0), Tile::new(3, 3), 1);
    zone.insert_claim(ClaimId::from_key(40), claim).unwrap();
    assert_eq!(zone.insert_claim(ClaimId::from_key(40), claim), Err(Refusal::Taken.into()));
    zone.unclaim(ClaimId::from_key(40)).unwrap();
    assert_eq!(zone.claim(claim).unwrap().key(), 41);
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let mut zone = flat_zone();
    zone.spawn(1, Spawn::new(on_ground(0, 0))).unwrap();
    assert!(matches!(zone.set_groups(1, vec![0; MAX_GROUPS + 1]), Err(Error::Limit(_))));
    assert!(matches!(zone.walk(1, &vec![on_ground(0, 0); MAX_CLAIMED_STEPS + 1]), Err(Error::Limit(_))));
    let far = Place::new(i32::MIN, i32::MAX, i32::MIN);
    assert!(matches!(zone.teleport(1, far), Err(Error::Invalid(_))));
    assert_eq!(zone.walk(1, &[far]).unwrap().refused, Some(Refusal::Blocked));
    let wall = placement(&zone, "wall", [i32::MAX, i32::MIN, i32::MAX], 0);
    assert!(matches!(zone.check(&wall, Some(1)), Err(Error::Invalid(_))));
    let all = VoxelBox::new(Voxel::from([i32::MIN; 3]), Voxel::from([i32::MAX; 3]));
    assert_eq!((zone.entities_in(all).len(), zone.claims_in(all).len()), (1, 0));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_check_says_what_placing_does_and_no_placement_moves_a_body(
        tries in prop::collection::vec((0..22usize, -6..6, -6..6, 0..4, 0..4, 0..4u64), 1..120),
    ) {
        let mut zone = flat_zone();
        for id in 0..4 {
            zone.spawn(id, Spawn::new(on_ground(id as i32 * 2 - 3, 0))).unwrap();
        }
        zone.claim(Claim::columns(Tile::new(2, 2), Tile::new(4, 4), 1)).unwrap();
        let standing: Vec<_> = zone.entities().collect();
        for (kind, x, y, z, turns, by) in tries {
            let name = zone.world().catalogue().kinds()[kind].name.clone();
            let piece = placement(&zone, &name, [x, y, z], turns);
            let verdict = zone.check(&piece, Some(by));
            prop_assert_eq!(verdict, zone.place(&piece, Some(by)).map(|placed| placed.stability));
            prop_assert_eq!(&standing, &zone.entities().collect::<Vec<_>>());
        }
    }
}
