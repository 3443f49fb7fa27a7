//! Stability where losses are 0, and pieces hold each other in rings.

use wallwalk_core::terrain::Matter;
use wallwalk_core::{
    Block, Catalogue, Cause, Change, Insertion, MaterialId, PieceId, Placement, TerrainBox, Tile, Turns,
    Voxel, VoxelBox, World,
};
use wallwalk_testkit::{Dice, catalogue_with_losses};

use crate::reference::Reference;

const SIDE: i32 = 7;

fn world_of(catalogue: Catalogue) -> World {
    let mut world = World::new(catalogue);
    world.load(&TerrainBox::flat(Tile::new(-8, -8), Tile::new(23, 23), 255).unwrap()).unwrap();
    world
}

/// Mostly in the air, so that many pieces hang on few supports.
fn insertion(world: &World, dice: &mut Dice) -> Insertion {
    let kind =
        dice.pick(&["block", "block", "block", "tile", "tile", "small-roof", "parapet", "floor", "pillar"]);
    let z = if dice.roll(0..25) == 0 { 2 } else { dice.roll(3..6) };
    let at = Voxel::new(dice.roll(0..SIDE), dice.roll(0..SIDE), z);
    let placement =
        Placement::new(world.catalogue().kind_id(kind).unwrap(), at).turned(Turns::new(dice.roll(0..4)));
    placement.made_of(MaterialId::from_index(dice.pick(&[0, 1, 1, 1, 2, 3]))).into()
}

fn any_piece(world: &World, dice: &mut Dice) -> PieceId {
    let ids: Vec<_> = world.pieces().map(|piece| piece.id).chain([PieceId::from_key(0)]).collect();
    dice.pick(&ids)
}

fn change(world: &World, dice: &mut Dice) -> Change {
    match dice.roll(0..12) {
        0..5 => Change::Insert(insertion(world, dice)),
        5..8 => Change::Remove(any_piece(world, dice)),
        8 => Change::Damage(any_piece(world, dice), dice.roll(20..90) as u32, Cause::Blast),
        9 => Change::Repair(any_piece(world, dice), 1000),
        _ => Change::Upgrade(any_piece(world, dice), MaterialId::from_index(dice.roll(0..4) as u16)),
    }
}

#[test]
fn stability_equals_a_fresh_build_whichever_losses_are_0() {
    for seed in 0..60 {
        let mut dice = Dice(seed);
        let mut world = world_of(catalogue_with_losses(|[vertical, horizontal]| match seed % 5 {
            0 | 1 => [0, 0],
            2 => [0, horizontal],
            3 => [vertical, 0],
            _ => [dice.pick(&[0, 0, vertical]), dice.pick(&[0, 0, horizontal])],
        }));
        let first: Vec<_> =
            (0..dice.roll(40..120)).map(|_| Change::Insert(insertion(&world, &mut dice))).collect();
        world.change_many(first);
        for round in 0..150 {
            match dice.roll(0..20) {
                0 => {
                    let mut settings = world.settings();
                    settings.damage_weakens ^= true;
                    world.set_settings(settings);
                }
                1..6 => {
                    let (x, y) = (dice.roll(0..SIDE), dice.roll(0..SIDE));
                    let mound = VoxelBox::new(Voxel::new(x, y, 1), Voxel::new(x, y, dice.roll(1..4)));
                    let all = VoxelBox::new(Voxel::new(0, 0, 1), Voxel::new(SIDE, dice.roll(0..SIDE), 4));
                    let (area, block) =
                        dice.pick(&[(mound, Block::new(Matter::Solid, 255)), (all, Block::AIR)]);
                    world.edit_terrain(area, block).unwrap();
                }
                6 => {
                    let (id, mut trial) = (any_piece(&world, &mut dice), world.clone());
                    if trial.remove(id).is_ok() {
                        let mut doomed = Reference::of(&trial).doomed();
                        doomed.retain(|&id| !world.piece(id).unwrap().is_doomed());
                        assert_eq!(world.would_fall(id), Ok(doomed), "seed {seed}, round {round}");
                    }
                }
                _ => {
                    let batch: Vec<_> =
                        (0..dice.pick(&[1, 1, 2, 6])).map(|_| change(&world, &mut dice)).collect();
                    world.change_many(batch);
                }
            }
            let stabilities: Vec<_> = world.pieces().map(|piece| piece.stability).collect();
            assert_eq!(stabilities, Reference::of(&world).stabilities(), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn a_deck_stands_on_whichever_leg_is_left_and_falls_with_the_last() {
    let mut world = world_of(catalogue_with_losses(|_| [0, 0]));
    let [pillar, tile] = ["pillar", "tile"].map(|kind| world.catalogue().kind_id(kind).unwrap());
    let leg = |at: i32| Placement::new(pillar, Voxel::new(at, at, 1));
    let mut legs = [0, 19].map(|at| world.place(&leg(at)).unwrap().id);
    for at in (0..400).map(|index| Voxel::new(index % 20, index / 20, 4)) {
        world.place(&Placement::new(tile, at)).unwrap();
    }
    for turn in [0, 1, 0, 1] {
        world.remove(legs[turn]).unwrap();
        assert!(world.pieces().all(|piece| piece.stability == 1000));
        legs[turn] = world.place(&leg(19 * turn as i32)).unwrap().id;
    }
    world.change_many(legs.map(Change::Remove));
    assert_eq!(world.pieces().filter(|piece| piece.is_doomed()).count(), 400);
}

#[test]
fn a_piece_among_equals_is_not_upgraded_to_what_needs_more_stability() {
    let mut world = world_of(catalogue_with_losses(|[_, horizontal]| [0, horizontal]));
    let (block, [stone, metal]) =
        (world.catalogue().kind_id("block").unwrap(), [2, 3].map(MaterialId::from_index));
    let at = |x, z| Placement::new(block, Voxel::new(x, 0, z));
    let arm = [at(0, 1)].into_iter().chain((0..10).map(|x| at(x, 2))).chain([at(9, 3)]);
    let ids: Vec<_> = arm.map(|it| world.place(&it.made_of(metal)).unwrap().id).collect();
    assert_eq!(world.piece(ids[11]).unwrap().stability, 100);
    assert_eq!(world.upgrade(ids[11], stone), Err(wallwalk_core::Refusal::Weak.into()));
}
