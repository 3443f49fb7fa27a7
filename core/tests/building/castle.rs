//! The demo's ground and castle.

use wallwalk_core::demo::siege::{Siege, SiegeOptions};
use wallwalk_core::demo::{Castle, CastleOptions, Ground, MAX_CASTLE_PIECES, castle_world};
use wallwalk_core::terrain::Matter;
use wallwalk_core::{BodyId, Catalogue, Error, Mover, Refusal, TerrainBox, Tile, Voxel, World, Zone};
use wallwalk_testkit::{flat_world, real_world};

use crate::{assert_stands_by_itself, middle, ogre, reachable};

fn options(pieces: usize, centre: Tile) -> CastleOptions {
    let mut options = CastleOptions::default();
    (options.pieces, options.centre) = (pieces, centre);
    options
}

fn assert_sound(world: &mut World, castle: &Castle, pieces: usize) {
    assert_eq!((castle.pieces, world.piece_count()), (pieces, pieces));
    assert_stands_by_itself(world);
    let (ogre, owner, (min, max)) = (ogre(world), Mover::new(1), (castle.bounds.min, castle.bounds.max));
    let near =
        |tile: Tile| (min.x - 30..max.x + 30).contains(&tile.x) && (min.y - 30..max.y + 30).contains(&tile.y);

    let defender = reachable(world, BodyId::DEFAULT, &owner, castle.gate, near);
    let lists = [&castle.courtyard, &castle.wall_walk, &castle.outside];
    assert!(lists.iter().all(|list| list.len() >= 20) && castle.wooden.len() >= 2);
    for place in lists.into_iter().flatten().chain([&castle.goal, &castle.keep_top]) {
        assert!(defender.contains(place), "a defender cannot reach {place:?}");
    }
    let stranger = reachable(world, BodyId::DEFAULT, Mover::ANYONE, castle.gate, near);
    assert!(!castle.courtyard.iter().chain(&castle.wall_walk).any(|place| stranger.contains(place)));

    let mut stormed = world.clone();
    for &gate in &castle.gates {
        assert!(!reachable(&stormed, ogre, Mover::ANIMAL, castle.outside[0], near).contains(&castle.goal));
        stormed.remove(gate).unwrap();
    }
    let ogres = reachable(&stormed, ogre, Mover::ANIMAL, castle.outside[0], near);
    assert!(ogres.contains(&castle.gate) && ogres.contains(&castle.goal), "the ogre does not get through");
}

#[test]
fn a_castle_has_exactly_the_wanted_pieces_and_can_be_defended_and_stormed() {
    let sizes = [2000, 2000, 2000, 2000, 2000, 2000, 2101, 2345, 5000, 10_000, 20_000];
    for (seed, pieces) in (0..).zip(sizes) {
        let (mut world, castle) = castle_world(seed, pieces).unwrap();
        assert_sound(&mut world, &castle, pieces);
    }
}

#[test]
fn an_ogre_gets_through_the_gates_on_the_meadow() {
    let Some(meadow) = real_world("meadow") else { return };
    let spots =
        [(2000, 0, 0), (2000, -70, 31), (2000, 55, -62), (2000, 13, 80), (20_000, 0, 0), (50_000, 0, 0)];
    for (pieces, x, y) in spots {
        let mut world = meadow.clone();
        let castle = Castle::build(&mut world, &options(pieces, middle(&meadow).offset(x, y))).unwrap();
        assert_sound(&mut world, &castle, pieces);
    }
}

#[test]
fn a_castle_with_no_room_changes_nothing() {
    let mut world = flat_world(48, 255);
    let error = Castle::build(&mut world, &options(20_000, Tile::new(0, 0))).unwrap_err();
    assert!(error.to_string().contains("no room for a castle of 20000 pieces"), "{error}");
    assert_eq!(Castle::build(&mut world, &options(2000, Tile::new(40, 0))), Err(Refusal::Unloaded.into()));
    assert_eq!(world.piece_count(), 0);
    assert!(matches!(castle_world(1, MAX_CASTLE_PIECES + 1), Err(Error::Limit(_))));
}

#[test]
fn the_ground_has_hills_water_and_a_dry_uneven_clearing() {
    for seed in 0..8 {
        let (ground, mut world) = (Ground::for_castle(seed, 2000), World::new(Catalogue::builtin()));
        ground.load(&mut world).unwrap();
        let tiles =
            |reach: i32| (-reach..reach).flat_map(move |x| (-reach..reach).map(move |y| Tile::new(x, y)));
        let relief = |reach| {
            let heights = || tiles(reach).map(|tile| ground.height(tile));
            heights().max().unwrap() - heights().min().unwrap()
        };
        let is_wet =
            |tile: &Tile| world.block(Voxel::new(tile.x, tile.y, 17)).unwrap().matter() == Matter::Water;
        assert!((50..400).contains(&relief(ground.clearing)) && relief(ground.reach) > 10 * 255);
        assert!(tiles(ground.reach).filter(is_wet).count() > 500);
        assert_eq!(tiles(ground.clearing).filter(is_wet).count(), 0);
    }
}

#[test]
fn a_catalogue_that_cannot_build_the_castle_is_blamed_and_the_ground_is_not() {
    let changed = |change: &dyn Fn(&mut serde_json::Value)| {
        let mut file = serde_json::from_str(&Catalogue::builtin().to_json()).unwrap();
        change(&mut file);
        World::new(Catalogue::read("changed.json", file.to_string().as_bytes()).unwrap())
    };
    let with_kind = |name: &str, key: &str, value: serde_json::Value| {
        changed(&|file| {
            let mut kinds = file["pieces"].as_array_mut().unwrap().iter_mut();
            kinds.find(|kind| kind["kind"] == name).unwrap()[key] = value.clone();
        })
    };
    let failures = |world: &World| {
        let siege = Siege::new(&mut Zone::new(world.clone()), SiegeOptions::default()).err();
        [Castle::build(&mut world.clone(), &CastleOptions::default()).err(), siege]
            .map(|error| error.unwrap().to_string())
    };
    let solid = serde_json::json!([{ "fill": 1 }]);
    for (mut world, cause) in [
        (with_kind("gate", "kind", "portal".into()), "unknown kind `gate`"),
        (with_kind("wall", "cells", solid), "differ from them in shape or strength"),
    ] {
        Ground::for_castle(1, 2000).load(&mut world).unwrap();
        for told in failures(&world) {
            assert!(
                told.starts_with("this catalogue cannot build the castle") && told.contains(cause),
                "{told}"
            );
        }
    }

    let mut cramped = with_kind("wall", "hp", 7.into());
    cramped.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(7, 7), 255).unwrap()).unwrap();
    let [castle, siege] = failures(&cramped);
    assert!(
        !castle.contains("catalogue") && siege.contains("It needs open, dry ground"),
        "{castle}, {siege}"
    );
}
