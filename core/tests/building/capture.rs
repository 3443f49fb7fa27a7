//! Where a captured building meets the ground when it is pasted.

use wallwalk_core::build::{Blueprint, Built, Site};
use wallwalk_core::{Insertion, Placement, Tile, Voxel, VoxelBox, World};
use wallwalk_testkit::flat_world;

use crate::{assert_stands_by_itself, world_on};

type Listing<'a> = &'a [(&'a str, [i32; 3])];

const TOWER: Listing =
    &[("pillar", [0, 0, 1]), ("floor", [0, 0, 4]), ("parapet", [1, 0, 4]), ("ladder", [-1, 0, 1])];
const BRIDGE: Listing = &[
    ("pillar", [0, 0, 1]),
    ("pillar", [5, 0, 1]),
    ("floor", [0, 0, 4]),
    ("floor", [2, 0, 4]),
    ("floor", [4, 0, 4]),
    ("fence", [5, 0, 4]),
];

fn captured(mut world: World, pieces: Listing) -> Blueprint {
    for &(kind, at) in pieces {
        let placement = Placement::new(world.catalogue().kind_id(kind).unwrap(), Voxel::from(at));
        world.insert(&Insertion::from(placement)).unwrap();
    }
    assert_stands_by_itself(&world);
    Blueprint::capture(&world, "copy", VoxelBox::new(Voxel::new(-8, -8, -9), Voxel::new(8, 8, 20))).unwrap()
}

/// The heights of the blueprint's own pieces, pasted where it was captured.
fn pasted(blueprint: &Blueprint, mut world: World) -> Vec<i32> {
    let Built { pieces, .. } = blueprint.place(&mut world, &Site::on_ground(Tile::new(-8, -8))).unwrap();
    assert_stands_by_itself(&world);
    pieces[..blueprint.piece_count()].iter().map(|&id| world.piece(id).unwrap().origin.z).collect()
}

fn heights(pieces: Listing) -> Vec<i32> {
    pieces.iter().map(|(_, at)| at[2]).collect()
}

#[test]
fn what_is_captured_on_level_ground_is_not_pasted_flat() {
    let others: [Listing; 5] = [
        &[("pillar", [0, 0, 1]), ("parapet", [0, 0, 4])],
        &[("pillar", [0, 0, 1]), ("floor", [0, 0, 4]), ("door", [1, 0, 4])],
        &[("foundation", [0, 0, 3]), ("wall", [1, 0, 3])],
        &[("foundation", [0, 0, 2]), ("tile", [0, 0, 2])],
        &[("wall", [0, 0, 0])],
    ];
    for pieces in others.into_iter().chain([TOWER, BRIDGE]) {
        for ground in [255, 300, 450] {
            let blueprint = captured(flat_world(16, ground), pieces);
            assert_eq!(pasted(&blueprint, flat_world(16, ground)), heights(pieces), "{pieces:?} on {ground}");
        }
    }
}

#[test]
fn a_bridge_from_a_gorge_keeps_its_legs_on_level_ground_and_fits_the_gorge_again() {
    let gorge = || world_on(16, |tile| if (0..6).contains(&tile.x) { 255 } else { 4 * 255 });
    let blueprint = captured(gorge(), BRIDGE);
    assert_eq!(pasted(&blueprint, flat_world(16, 255)), heights(BRIDGE));
    assert_eq!(pasted(&blueprint, gorge()), heights(BRIDGE));
}

#[test]
fn a_tower_from_a_slope_stands_on_all_its_legs() {
    let tower: Listing = &[
        ("block", [0, 0, 1]),
        ("pillar", [0, 0, 2]),
        ("pillar", [1, 0, 2]),
        ("floor", [0, 0, 5]),
        ("parapet", [1, 0, 5]),
    ];
    let blueprint = captured(world_on(16, |tile| if tile.x < 1 { 255 } else { 510 }), tower);
    assert_eq!(pasted(&blueprint, flat_world(16, 255)), [0, 1, 1, 4, 4]);
}

#[test]
fn a_paste_drops_no_piece_that_lies_under_the_ground_floor() {
    let text = "name: pier\npieces: [{kind: pillar, at: [0, 0, -3]}, {kind: floor, at: [0, 0, 0]}]";
    let pier = Blueprint::read("pier.yml", text.as_bytes()).unwrap();
    assert_eq!(pasted(&pier, flat_world(16, 255)), [-2, 1]);
}
