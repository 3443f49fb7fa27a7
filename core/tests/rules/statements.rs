//! Pieces that a game states: a mirror that is fed in any order, and pieces that another zone holds up.

use std::collections::BTreeMap;

use proptest::prelude::*;
use wallwalk_core::{
    Change, Event, Insertion, Piece, PieceId, Placement, Refusal, Statement, TerrainBox, Tile, Turns, Voxel,
    World, Zone,
};
use wallwalk_testkit::{Dice, catalogue_with_losses, flat_world, seeded};

use crate::elements::put;
use crate::scene::{Edit, Frame, scene};

pub fn by_id(world: &World) -> BTreeMap<PieceId, Piece> {
    world.pieces().map(|piece| (piece.id, piece)).collect()
}

/// What a server would send for each change of its pieces, numbered by the change.
fn messages(source: &mut World, edits: &[Edit], dice: &mut Dice) -> Vec<Change> {
    let mut sent = Vec::new();
    for (sequence, edit) in (1..).zip(edits) {
        let before = by_id(source);
        edit.apply(source, Frame::default());
        if let Some(&id) = source.pieces_of(7).get(dice.roll(0..9) as usize) {
            let mut zone = Zone::new(source.clone());
            let _ = (zone.rotate(id, Turns::new(dice.roll(0..4)), None), zone.world_mut().ignite(id));
            *source = zone.world().clone();
        }
        let after = by_id(source);
        let changed = after.values().filter(|piece| before.get(&piece.id) != Some(piece));
        sent.extend(changed.map(|piece| Change::State(Statement::from(piece).numbered(sequence))));
        sent.extend(
            before.keys().filter(|id| !after.contains_key(id)).map(|&id| Change::StateGone(id, None)),
        );
    }
    sent
}

fn stated(world: &World, kind: &str, at: [i32; 3], id: u64) -> Insertion {
    let placement = Placement::new(world.catalogue().kind_id(kind).unwrap(), Voxel::from(at));
    placement.with_id(PieceId::from_key(id)).into()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_mirror_fed_in_any_order_with_repeats_ends_as_its_source(scene in scene(), seed: u64) {
        let (mut source, mut dice) = (scene.ground(Frame::default()), Dice(seed));
        let (mut mirror, mut settings) = (source.clone(), source.settings());
        settings.mirror = true;
        mirror.set_settings(settings);
        let edits: Vec<_> = scene.edits.iter().filter(|edit| !matches!(edit, Edit::Terrain(..))).cloned().collect();
        let mut sent = messages(&mut source, &edits, &mut dice);
        sent.extend(sent.clone().into_iter().filter(|_| dice.one_in(2)));
        sent.sort_by_cached_key(|_| dice.roll(0..1 << 30));
        for some in sent.chunks(dice.roll(1..4) as usize) {
            for error in mirror.change_many(some.iter().copied()).into_iter().filter_map(Result::err) {
                prop_assert!(matches!(error.refusal(), Some(Refusal::Stale | Refusal::Gone)), "{error}");
            }
            if dice.one_in(20) {
                mirror.restore(&mirror.save()).unwrap();
            }
        }
        prop_assert_eq!(by_id(&mirror), by_id(&source));
        for chunk in source.chunks() {
            prop_assert_eq!(mirror.chunk_hash(chunk), source.chunk_hash(chunk));
        }
    }

    #[test]
    fn stability_round_foreign_pieces_is_that_of_a_fresh_build(scene in scene(), seed: u64, is_lossless: bool) {
        let (mut world, mut dice) = (World::new(catalogue_with_losses(|usual| if is_lossless { [0; 2] } else { usual })), Dice(seed));
        world.load(&scene.ground(Frame::default()).terrain(crate::scene::area()).unwrap()).unwrap();
        for edit in &scene.edits {
            edit.apply(&mut world, Frame::default());
            let chosen = world.pieces().nth(dice.roll(0..30) as usize);
            if let Some(piece) = chosen {
                let mut statement = Statement::from(&piece).numbered(u64::MAX);
                statement.piece.stability = dice.pick(&[None, None, Some(0), Some(300), Some(700), Some(1000)]);
                world.state(&statement).unwrap();
            }
            let mut fresh = world.clone();
            fresh.restore(&world.save()).unwrap();
            prop_assert_eq!(by_id(&fresh), by_id(&world));
        }
    }
}

#[test]
fn a_late_insert_does_not_bring_a_piece_back_and_a_later_statement_may() {
    let mut world = flat_world(8, 255);
    let (wall, id) = (stated(&world, "wall", [0, 0, 1], 77), PieceId::from_key(77));
    world.state_gone(id, Some(5)).unwrap();
    assert_eq!(world.insert(&wall), Err(Refusal::Gone.into()));
    assert_eq!(world.state(&Statement::from(wall).numbered(5)), Err(Refusal::Gone.into()));
    assert_eq!(world.state(&Statement::from(wall).numbered(6)), Ok(true));
    assert_eq!(world.state_gone(id, Some(5)), Err(Refusal::Stale.into()));
    world.remove(id).unwrap();
    assert_eq!(world.state(&Statement::from(wall).numbered(6)), Err(Refusal::Gone.into()));
}

#[test]
fn a_stated_piece_goes_in_when_its_place_is_free_however_that_comes() {
    let mut world = flat_world(8, 255);
    let old = put(&mut world, "wall", [0, 0, 1], 0);
    assert_eq!(world.state(&stated(&world, "door", [0, 0, 1], 77).into()), Ok(false));
    world.take_events();
    world.damage(old, 1000, wallwalk_core::Cause::Blast).unwrap();
    assert_eq!(world.events().last(), Some(&Event::Placed { piece: PieceId::from_key(77) }));
}

/// As `docs/streaming.md` has it: each end of a world that wraps gets the other's pieces, moved by its width.
#[test]
fn a_bridge_over_the_seam_of_a_world_that_wraps_falls_with_its_pillar() {
    const WIDTH: i32 = 64;
    let mut world = World::new(wallwalk_core::Catalogue::builtin());
    world.load(&TerrainBox::flat(Tile::new(-4, 0), Tile::new(WIDTH + 3, 7), 255).unwrap()).unwrap();
    let pillar = put(&mut world, "pillar", [WIDTH - 2, 2, 1], 0);
    let east = put(&mut world, "floor", [WIDTH - 2, 2, 4], 0);
    let copy_over = |world: &mut World| {
        let piece = world.piece(east).unwrap();
        let mut copy = Statement::from(&piece).numbered(world.ticks());
        (copy.piece.id, copy.piece.stability) =
            (Some(PieceId::from_key(east.key() | 1 << 62)), Some(piece.stability));
        copy.piece.placement.origin.x -= WIDTH;
        world.state(&copy).unwrap();
    };
    copy_over(&mut world);
    let west = put(&mut world, "floor", [0, 2, 4], 0);
    assert_eq!(world.piece(west).unwrap().stability, 675);
    world.remove(pillar).unwrap();
    copy_over(&mut world);
    assert_eq!((world.tick().fell, world.piece_count()), (2, 1));
}
