//! Load equals a plain maximum flow from nothing, whatever has happened before.
#![cfg(feature = "op")]

use proptest::collection::vec;
use proptest::prelude::*;
use wallwalk_core::{
    Catalogue, Change, ChunkPos, Event, Insertion, MaterialId, PieceId, Placement, Refusal, Turns, Voxel,
    World,
};
use wallwalk_testkit::{Dice, catalogue_with, flat_world, flat_world_of, seeded, set};

use crate::reference::Reference;
use crate::scene::{Edit, Frame, Scene, scene};

/// The built-in catalogue with joints so weak that a few pieces overload them, and with two kinds over 4 m tall.
fn frail(strength: u32, build_ticks: u32) -> Catalogue {
    catalogue_with(|file| {
        for (index, material) in (1..).zip(file["materials"].as_array_mut().unwrap()) {
            for (key, share) in [("down-strength", 6), ("side-strength", 2), ("hang-strength", index % 3)] {
                material[key] = (strength * share * index).into();
            }
        }
        file["materials"][1]["build-ticks"] = build_ticks.into();
        for (kind, cell) in
            [(6, r#"{"z": [4, 5], "y": [0, 1], "walls": "east"}"#), (16, r#"{"z": [3, 4], "fill": 1}"#)]
        {
            file["pieces"][kind]["cells"].as_array_mut().unwrap().push(cell.parse().unwrap());
        }
    })
}

fn ground(scene: &Scene, strength: u32, frame: Frame) -> World {
    let mut world = scene.ground_for(frail(strength, strength % 3), frame);
    set(&mut world, |it| it.load = true);
    world
}

fn played(scene: &Scene, strength: u32, frame: Frame) -> World {
    let mut world = ground(scene, strength, frame);
    scene.edits.iter().for_each(|edit| edit.apply(&mut world, frame));
    world
}

fn stabilities(world: &World) -> Vec<u16> {
    world.pieces().map(|piece| piece.stability).collect()
}

fn by_the_rules(world: &World) -> Vec<u16> {
    let rules = Reference::of(world);
    let (_, overloaded) = rules.network(10).fill();
    rules.stabilities().into_iter().zip(overloaded).map(|(value, is)| if is { 0 } else { value }).collect()
}

fn ids(world: &World) -> Vec<PieceId> {
    world.pieces().map(|piece| piece.id).collect()
}

fn spares(world: &World) -> Vec<Option<u64>> {
    ids(world).into_iter().map(|id| world.load_of(id).unwrap().spare).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn what_is_doomed_equals_a_flow_from_nothing_after_every_change(scene in scene(), strength in 50..1500_u32) {
        let mut world = ground(&scene, strength, Frame::default());
        for edit in &scene.edits {
            if let Edit::Place(placement) = edit {
                let (verdict, mut trial) = (world.check(placement).map_err(|it| it.refusal().unwrap()), world.clone());
                set(&mut trial, |it| it.load = false);
                if let Ok(placed) = trial.place(placement) {
                    let is_carried = by_the_rules(&trial).last() != Some(&0);
                    prop_assert_eq!(verdict.ok(), is_carried.then_some(placed.stability));
                } else {
                    prop_assert_eq!(verdict, Reference::of(&world).verdict(placement));
                }
            }
            edit.apply(&mut world, Frame::default());
            prop_assert_eq!(stabilities(&world), by_the_rules(&world), "after {:?}", edit);
        }
    }

    #[test]
    fn spare_load_and_strain_are_those_of_a_flow_from_nothing(scene in scene(), strength in 200..4000_u32) {
        let world = played(&scene, strength, Frame::default());
        let rules = Reference::of(&world);
        let (mut flow, mut strains) = (rules.network(10), stabilities(&world).iter().map(|&it| u16::from(it == 0) * 1000).collect::<Vec<_>>());
        flow.fill();
        for (index, piece) in world.pieces().enumerate() {
            let load = world.load_of(piece.id).unwrap();
            let spare = (!piece.grounded && !piece.anchored).then(|| flow.clone().spare(index));
            prop_assert_eq!((load.weight, load.spare), (rules.weight(&piece), spare));
        }
        for tenths in 1..=10 {
            let network = rules.network(tenths.into());
            let (_, overloaded) = network.clone().fill();
            for (index, strain) in strains.iter_mut().enumerate() {
                if (0..overloaded.len()).any(|it| overloaded[it] && (it == index || network.holds(it, index))) {
                    *strain = (100 * tenths).max(*strain);
                }
            }
        }
        prop_assert_eq!(world.strains(&ids(&world)).unwrap(), &strains[..]);
        for (&id, &strain) in ids(&world).iter().zip(&strains).step_by(5) {
            prop_assert_eq!(world.strains(&[id]).unwrap(), [strain]);
        }
    }

    #[test]
    fn neither_order_place_turn_nor_a_restart_shows(scene in scene(), strength in 50..1500_u32, turns in 0..4, order in vec(any::<u8>(), 90)) {
        let mut world = played(&scene, strength, Frame::default());
        let moved = played(&scene, strength, Frame { offset: Voxel::new(-70, 31, 9), turns: Turns::new(turns) });
        prop_assert_eq!((stabilities(&moved), spares(&moved)), (stabilities(&world), spares(&world)));

        let (mut shuffled, mut pieces) = (world.clone(), world.pieces().zip(order).collect::<Vec<_>>());
        pieces.sort_by_key(|it| it.1);
        pieces.iter().for_each(|(piece, _)| _ = shuffled.remove(piece.id).unwrap());
        pieces.iter().rev().for_each(|(piece, _)| _ = shuffled.insert(&piece.into()).unwrap());
        for (piece, _) in &pieces {
            prop_assert_eq!((shuffled.piece(piece.id), shuffled.load_of(piece.id)), (Some(*piece), world.load_of(piece.id)));
        }

        let mut restored = world.clone();
        set(&mut restored, |it| it.load = false);
        prop_assert_eq!(stabilities(&restored), Reference::of(&world).stabilities());
        restored.restore(&world.save()).unwrap();
        for _ in 0..12 {
            prop_assert_eq!((restored.hash(), restored.tick()), (world.hash(), world.tick()));
        }
    }

    #[test]
    fn would_fall_names_all_that_goes(scene in scene(), strength in 50..1500_u32) {
        let mut world = played(&scene, strength, Frame::default());
        set(&mut world, |it| it.collapse_budget = 1000);
        (0..30).for_each(|_| _ = world.tick());
        for id in ids(&world) {
            let mut trial = world.clone();
            trial.remove(id).unwrap();
            while trial.tick().fell > 0 {}
            let gone: Vec<_> = ids(&world).into_iter().filter(|&it| it != id && trial.piece(it).is_none()).collect();
            prop_assert_eq!(world.would_fall(id).unwrap(), gone);
        }
    }
}

fn piece(world: &World, kind: &str, material: &str, at: [i32; 3]) -> Placement {
    let catalogue = world.catalogue();
    Placement::new(catalogue.kind_id(kind).unwrap(), at.into())
        .made_of(catalogue.material_id(material).unwrap())
}

/// Here a change sends weight a long way round, and large parts are overloaded and saved again.
#[test]
fn a_heap_of_blocks_near_collapse_equals_a_flow_from_nothing() {
    let (mut dice, mut overloads) = (Dice(5), 0);
    let mut world = flat_world_of(frail(900, 0), 16, 255);
    set(&mut world, |it| it.load = true);
    let block = world.catalogue().kind_id("block").unwrap();
    for round in 0..120 {
        let change = |dice: &mut Dice| {
            let at = Voxel::new(dice.roll(0..5), dice.roll(0..5), dice.roll(1..8));
            match world.pieces_in(wallwalk_core::VoxelBox::new(at, at)).unwrap().first() {
                Some(&id) if at.z == 1 || dice.one_in(3) => Change::Remove(id),
                _ => Change::Insert(
                    Placement::new(block, at).made_of(MaterialId::from_index(dice.roll(1..4) as u16)).into(),
                ),
            }
        };
        let changes: Vec<_> =
            (0..if round == 0 { 200 } else { 1 + round % 4 }).map(|_| change(&mut dice)).collect();
        world.change_many(changes);
        assert_eq!(stabilities(&world), by_the_rules(&world), "in round {round}");
        overloads += usize::from(stabilities(&world) != Reference::of(&world).stabilities());
    }
    assert!(overloads > 60, "only {overloads} rounds had anything overloaded");
}

fn pillar_with_metal(load: bool) -> (World, Vec<Result<PieceId, Refusal>>) {
    let mut world = flat_world(64, 255);
    set(&mut world, |it| it.load = load);
    world.place(&piece(&world, "pillar", "wood", [31, 0, 1])).unwrap();
    let place = |z| world.place(&piece(&world, "block", "metal", [31, 0, z]));
    let verdicts =
        (4..24).map(place).map(|it| it.map(|placed| placed.id).map_err(|it| it.refusal().unwrap())).collect();
    (world, verdicts)
}

#[test]
fn a_wooden_pillar_does_not_carry_20_metal_blocks() {
    let (_, verdicts) = pillar_with_metal(true);
    assert!(verdicts[..10].iter().all(Result::is_ok));
    assert_eq!(verdicts[10..12], [Err(Refusal::TooHeavy), Err(Refusal::Unsupported)]);

    let (mut world, verdicts) = pillar_with_metal(false);
    world.take_events();
    set(&mut world, |it| it.load = true);
    let doomed = verdicts.into_iter().map(|id| Event::StabilityChanged { piece: id.unwrap(), stability: 0 });
    assert_eq!(world.take_events(), doomed.collect::<Vec<_>>());
    assert_eq!((world.tick().fell, world.piece_count()), (20, 1));
}

#[test]
fn an_upgrade_that_would_overload_anything_is_refused() {
    let (mut world, _) = pillar_with_metal(true);
    let (pillar, before) = (ids(&world)[0], world.hash());
    let [thatch, stone] = ["thatch", "stone"].map(|name| world.catalogue().material_id(name).unwrap());
    assert_eq!((world.upgrade(pillar, thatch), world.hash()), (Err(Refusal::TooHeavy.into()), before));
    world.upgrade(pillar, stone).unwrap();
    world.place(&piece(&world, "block", "metal", [31, 0, 14])).unwrap();
}

#[test]
fn a_wall_does_not_hang_across_air() {
    let mut world = flat_world(16, 255);
    world.place(&piece(&world, "wall", "wood", [0, 0, 1])).unwrap();
    let across = piece(&world, "wall", "wood", [2, 0, 3]);
    assert!(world.check(&across).is_ok());
    set(&mut world, |it| it.load = true);
    assert_eq!(world.check(&across), Err(Refusal::Unsupported.into()));
}

#[test]
fn paging_out_what_carries_a_load_drops_nothing() {
    let (mut world, _) = pillar_with_metal(true);
    world.remove(ids(&world)[10]).unwrap();
    let arm = world.insert(&Insertion::from(piece(&world, "block", "metal", [32, 0, 5]))).unwrap();
    let (before, spare) = (world.piece_count(), world.load_of(arm).unwrap().spare);
    let page = world.page_out(ChunkPos::new(0, 0)).unwrap();
    assert_eq!((world.tick().fell, world.piece_count()), (0, 1));
    world.page_in(ChunkPos::new(0, 0), &page).unwrap();
    assert_eq!(
        (world.tick().fell, world.piece_count(), world.load_of(arm).unwrap().spare),
        (0, before, spare)
    );
}
