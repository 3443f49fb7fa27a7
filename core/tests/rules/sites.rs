//! Pieces that take time to rise.
#![cfg(feature = "op")]

use proptest::prelude::*;
use wallwalk_core::{Cause, ChunkPos, DamageState, Event, PieceId, Placement, Refusal, World};
use wallwalk_testkit::{catalogue_with, catalogue_with_time, flat_world_of, seeded, set};

use crate::reference::Reference;
use crate::scene::{Frame, scene};

fn at(world: &World, kind: &str, z: i32) -> Placement {
    Placement::new(world.catalogue().kind_id(kind).unwrap(), [5, 5, z].into())
}

/// A pillar of 300 HP that takes 50 ticks, begun at a tick.
fn site(tick: u32) -> (World, PieceId) {
    let mut world = flat_world_of(catalogue_with_time(), 32, 300);
    run(&mut world, tick);
    let id = world.place(&at(&world, "pillar", 1)).unwrap().id;
    world.take_events();
    (world, id)
}

fn run(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| _ = world.tick());
}

#[test]
fn a_site_gains_hp_as_it_goes_and_holds_nothing_until_the_very_tick() {
    for begun in [0, 7, 19, 30] {
        let (mut world, piece) = site(begun);
        let (block, fresh) = (at(&world, "block", 4), world.piece(piece).unwrap());
        assert_eq!((fresh.hp, fresh.ticks_left, fresh.state()), (30, 50, DamageState::Intact));
        run(&mut world, 49);
        assert_eq!(world.check(&block), Err(Refusal::Unsupported.into()));
        world.tick();
        let events = [
            Event::Rose { piece, hp: 84 },
            Event::Rose { piece, hp: 192 },
            Event::Finished { piece, hp: 300 },
        ];
        assert_eq!((world.take_events(), world.check(&block)), (events.into(), Ok(875)));
    }
}

#[test]
fn neither_repair_nor_an_upgrade_finishes_a_site_and_damage_stays() {
    let (mut world, id) = site(0);
    world.damage(id, 25, Cause::Blast).unwrap();
    assert_eq!(world.repair(id, u32::MAX), Ok(30));
    assert_eq!(
        world.upgrade(id, world.catalogue().material_id("metal").unwrap()),
        Err(Refusal::Unfinished.into())
    );
    world.damage(id, 25, Cause::Blast).unwrap();
    run(&mut world, 50);
    assert_eq!(
        world.piece(id).map(|it| (it.hp, it.ticks_left, it.state())),
        Some((275, 0, DamageState::Intact))
    );
}

#[test]
fn hurrying_counts_from_the_present_tick() {
    let (mut world, id) = site(3);
    run(&mut world, 15);
    assert_eq!((world.hurry(id, 0), world.hurry(id, 8)), (Ok(35), Ok(27)));
    run(&mut world, 26);
    assert_eq!((world.hurry(id, 0), world.hurry(id, 9), world.piece(id).unwrap().hp), (Ok(1), Ok(0), 300));
}

#[test]
fn a_site_goes_on_after_a_save_or_a_page_and_waits_in_a_mirror() {
    let (mut world, id) = site(4);
    run(&mut world, 13);
    let (mut restored, mut paged, mut mirror) = (site(0).0, world.clone(), world.clone());
    restored.restore(&world.save()).unwrap();
    let page = paged.page_out(ChunkPos::new(0, 0)).unwrap();
    paged.page_in(ChunkPos::new(0, 0), &page).unwrap();
    set(&mut mirror, |it| it.mirror = true);
    for _ in 0..40 {
        [&mut world, &mut restored, &mut paged, &mut mirror].into_iter().for_each(|it| run(it, 1));
        assert_eq!((restored.hash(), paged.piece(id)), (world.hash(), world.piece(id)));
    }
    assert_eq!([&world, &mirror].map(|it| it.piece(id).unwrap().ticks_left), [0, 40]);
}

#[test]
fn a_material_becomes_only_what_its_chain_names() {
    let catalogue = catalogue_with(|file| {
        (file["materials"][0]["upgrades"], file["materials"][1]["upgrades"]) =
            ("wood".into(), ["metal", "Stone"].into());
    });
    let mut world = flat_world_of(catalogue, 8, 255);
    let [thatch, wood, stone, metal] = [0, 1, 2, 3].map(wallwalk_core::MaterialId::from_index);
    let id = world.place(&at(&world, "wall", 1).made_of(thatch)).unwrap().id;
    for (material, is_next) in
        [(metal, false), (wood, true), (wood, false), (stone, true), (thatch, false), (metal, false)]
    {
        assert_eq!(world.upgrade(id, material).err(), (!is_next).then(|| Refusal::NotAnUpgrade.into()));
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn stability_among_sites_equals_a_settle_from_nothing(scene in scene(), is_lossless: bool) {
        let catalogue = catalogue_with(|file| {
            for (ticks, material) in (0..).zip(file["materials"].as_array_mut().unwrap()) {
                material["build-ticks"] = (ticks % 3).into();
                if is_lossless {
                    (material["vertical-loss"], material["horizontal-loss"]) = (0.into(), 0.into());
                }
            }
        });
        let mut world = scene.ground_for(catalogue, Frame::default());
        for (index, edit) in scene.edits.iter().enumerate() {
            edit.apply(&mut world, Frame::default());
            run(&mut world, (index % 3 == 0).into());
            let stabilities: Vec<_> = world.pieces().map(|piece| piece.stability).collect();
            prop_assert_eq!(stabilities, Reference::of(&world).stabilities(), "after {:?}", edit);
        }
    }
}
