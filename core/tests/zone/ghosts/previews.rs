//! The ghost of a row or a blueprint tells what the request would answer, and shows what it would build.

use std::collections::BTreeSet;

use proptest::prelude::*;
use wallwalk_core::build::Blueprint;
use wallwalk_core::sync::Request;
use wallwalk_core::zone::{BlueprintAim, Claim, MAX_ROW, Preview, Spawn};
use wallwalk_core::{Catalogue, Placement, Refusal, Turns, Voxel};
use wallwalk_testkit::seeded;

use super::Hillside;

const BUILDER: u64 = 1;

/// A builder in the middle, and a stranger with a claim near by.
fn peopled(seed: u64) -> Hillside {
    let mut hill = Hillside::new(seed, 60, Catalogue::builtin());
    for (id, at) in [(BUILDER, hill.ground(0, 0)), (2, hill.ground(-3, 2))] {
        hill.zone.spawn(id, Spawn::new(at)).unwrap();
    }
    hill.zone.claim(Claim::columns(hill.middle.offset(-9, -9), hill.middle.offset(-4, -3), 2)).unwrap();
    hill
}

/// Makes the request, and gives its verdict once it has been compared with the preview's.
fn compare(hill: &mut Hillside, preview: &Preview, request: Request) -> Option<Refusal> {
    let before = hill.zone.world().piece_count();
    let refusal = request.perform(&mut hill.zone, BUILDER, 0).err().map(|error| error.refusal().unwrap());
    let new: Vec<_> = hill.zone.world().pieces().skip(before).collect();
    assert_eq!(
        preview.verdict,
        refusal.map_or_else(|| Ok(new.iter().map(|it| it.stability).min().unwrap()), Err)
    );
    let place = |it: &Placement| (it.kind, it.origin, it.turns);
    let shown: BTreeSet<_> = preview.pieces.iter().map(place).collect();
    assert!(!shown.is_empty());
    assert!(refusal.is_some() || shown == new.iter().map(|it| place(&it.into())).collect());
    refusal
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_dragged_row_is_what_the_request_builds(seed: u64) {
        let (mut hill, mut verdicts) = (peopled(seed), BTreeSet::new());
        for _ in 0..80 {
            let mut aim = hill.any_aim();
            let Ok(Some(first)) = hill.zone.ghost(&aim, Some(BUILDER)) else { continue };
            (aim.piece, aim.toward, aim.lift) = (first.placement, hill.any_aim().toward, hill.dice.pick(&[0, 0, 0, 1]));
            let preview = hill.zone.preview_row(first.placement.origin, &aim, Some(BUILDER)).unwrap();
            let Preview { origin, turns, apart, .. } = preview;
            let count = preview.pieces.len() as u8;
            let request = Request::Row { kind: aim.piece.kind, origin, turns, material: None, owner: None, apart, count };
            verdicts.insert((compare(&mut hill, &preview, request).map(|why| why.name()), count > 1));
        }
        prop_assert!(verdicts.contains(&(None, true)) && verdicts.len() > 3, "{:?}", verdicts);
    }

    #[test]
    fn a_row_runs_end_to_end_as_far_as_it_is_dragged(seed: u64) {
        let mut hill = Hillside::new(seed, 0, Catalogue::builtin());
        let (kind, length) = hill.dice.pick(&[("wall", 2), ("floor", 2), ("parapet", 1), ("block", 1)]);
        let mut press = hill.aim_down(kind, 128, 128, 450);
        press.piece.turns = hill.dice.pick(&Turns::ALL);
        let first = hill.zone.ghost(&press, None).unwrap().unwrap().placement;
        let (far, (east, north)) = (hill.dice.roll(4..18), hill.dice.pick(&wallwalk_core::Side::ALL).offset());
        let mut aim = hill.aim_down(kind, far * east * 256 + 128, far * north * 256 + 128, 450);
        aim.piece = first;
        let preview = hill.zone.preview_row(first.origin, &aim, None).unwrap();
        prop_assert_eq!(preview.apart.map(i32::from), [east * length, north * length, 0]);
        let placed = hill.zone.place_all(&preview.pieces.iter().map(|it| it.anchor()).collect::<Vec<_>>(), None).unwrap();
        let last = hill.zone.world().piece_bounds(placed.last().unwrap().id).unwrap();
        let end = hill.middle.offset(far * east, far * north);
        let (low, high, at) = if east == 0 { (last.min.y, last.max.y, end.y) } else { (last.min.x, last.max.x, end.x) };
        prop_assert!((low..=high).contains(&at), "{:?} does not reach {:?}", last, end);
    }
}

#[test]
fn a_blueprint_is_what_the_request_builds() {
    let mut verdicts = BTreeSet::new();
    for seed in 0..40 {
        let mut hill = peopled(seed);
        let blueprint = Blueprint::shipped(hill.dice.pick(&["house", "tower"])).unwrap();
        let offer = hill.zone.offer(blueprint.clone()).unwrap();
        for _ in 0..6 {
            let ray = hill.any_aim();
            let mut aim = BlueprintAim::new(ray.from, ray.toward);
            (aim.turns, aim.lift) = (ray.piece.turns, hill.dice.pick(&[0, 0, 1, -2]));
            let Ok(Some(preview)) = hill.zone.preview_blueprint(&blueprint, &aim, Some(BUILDER)) else {
                continue;
            };
            let (tile, z) = (preview.origin.tile(), (!preview.on_ground).then_some(preview.origin.z));
            let request =
                Request::Blueprint { offer, tile, z, turns: preview.turns, mirrored: false, owner: None };
            verdicts.insert(compare(&mut hill, &preview, request).map_or("ok", |why| why.name()));
        }
    }
    assert!(verdicts.is_superset(&["ok", "too_far", "occupied", "denied", "taken"].into()), "{verdicts:?}");
}

#[test]
fn a_row_ends_at_its_limit_and_its_start_is_checked() {
    let hill = Hillside::new(3, 0, Catalogue::builtin());
    let aim = hill.aim_down("block", 0, 0, 450);
    let far = Voxel::new(hill.middle.x - 500, hill.middle.y, 0);
    let preview = hill.zone.preview_row(far, &aim, None).unwrap();
    assert_eq!((preview.pieces.len(), preview.verdict), (MAX_ROW, Err(Refusal::Unloaded)));
    assert!(hill.zone.preview_row(Voxel::new(i32::MAX, 0, 0), &aim, None).is_err());
    for corner in [Voxel::new(-3_999_990, 3_999_990, -31_000), Voxel::new(3_999_990, -3_999_990, 31_000)] {
        assert!(hill.zone.preview_row(corner, &aim, None).is_ok_and(|it| it.verdict.is_err()));
    }
}
