//! Saves: what they keep, what they refuse, and that old ones open.

use proptest::prelude::*;
use wallwalk_core::{Access, Catalogue, Cause, Door, PieceId, Placement, Voxel, World};
use wallwalk_testkit::{flat_world, seeded};

use crate::elements::put;
use crate::scene::{Frame, scene};

/// The world of [`sample`], as version 1 wrote it. This file never changes.
const VERSION_1: &[u8] = include_bytes!("samples/version-1.wwsave");

/// One piece in each state that a save keeps.
fn sample() -> World {
    let mut world = flat_world(8, 255);
    let pillar = put(&mut world, "pillar", [0, 0, 1], 0);
    put(&mut world, "floor", [0, 0, 4], 1);
    let burning = put(&mut world, "wall", [-5, -5, 1], 3);
    let [door, block] = ["door", "block"].map(|kind| world.catalogue().kind_id(kind).unwrap());
    let door = world.place(&Placement::new(door, Voxel::new(5, 5, 1)).owned_by(u64::MAX)).unwrap().id;
    let anchored = world.place(&Placement::new(block, Voxel::new(-3, 3, 9)).anchor()).unwrap().id;
    world.set_door(door, Door { open: true, access: Access::Owner }).unwrap();
    world.upgrade(door, world.catalogue().material_id("metal").unwrap()).unwrap();
    world.set_protected(anchored, true).unwrap();
    world.damage(burning, 33, Cause::Blast).unwrap();
    world.ignite(burning).unwrap();
    world.tick();
    world.remove(pillar).unwrap();
    world
}

#[test]
fn a_save_of_version_1_opens_whole() {
    let mut world = flat_world(8, 255);
    world.restore(VERSION_1).unwrap();
    assert_eq!(world.pieces().collect::<Vec<_>>(), sample().pieces().collect::<Vec<_>>());
    assert_eq!(world.hash(), sample().hash());
    assert_eq!(put(&mut world, "tile", [7, -7, 1], 0), PieceId::from_key(6));
}

#[test]
fn a_damaged_or_newer_save_is_refused_and_changes_nothing() {
    let mut world = flat_world(8, 255);
    put(&mut world, "wall", [0, 0, 1], 0);
    let before = world.hash();
    let mut refusal = |bytes: &[u8]| world.restore(bytes).unwrap_err().to_string();
    for at in 0..VERSION_1.len() {
        assert!(refusal(&VERSION_1[..at]).contains("truncated"));
        let mut flipped = VERSION_1.to_vec();
        flipped[at] ^= 0x10;
        let cause = match at {
            0..4 => "not a Wallwalk save",
            4..6 => "newer release",
            6..14 => "damaged",
            _ => "checksum",
        };
        assert!(refusal(&flipped).contains(cause), "byte {at}");
    }
    assert_eq!(world.hash(), before);
}

#[test]
fn a_save_names_the_kind_that_the_catalogue_lacks() {
    let catalogue =
        Catalogue::read("few.json", br#"{"pieces": [{"kind": "floor", "cells": [{"fill": 0.5}]}]}"#).unwrap();
    let mut world = World::new(catalogue);
    assert!(world.restore(VERSION_1).unwrap_err().to_string().contains("wall"));
    assert_eq!(world.piece_count(), 0);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_restored_world_goes_on_as_the_saved_one_does(scene in scene(), later in scene()) {
        let mut world = scene.play(Frame::default());
        let mut restored = World::new(Catalogue::builtin());
        restored.set_settings(world.settings());
        restored.restore(&world.save()).unwrap();
        restored.load(&world.terrain(crate::scene::area()).unwrap()).unwrap();
        for edit in &later.edits {
            prop_assert_eq!(restored.hash(), world.hash());
            edit.apply(&mut world, Frame::default());
            edit.apply(&mut restored, Frame::default());
        }
    }
}
