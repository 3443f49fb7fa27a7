//! What is shipped and what towns build stands under its own weight, and comes down when it should.

use wallwalk_core::build::{Blueprint, BuildingsTable, Site, Town, TownOptions};
use wallwalk_core::demo::castle_world;
use wallwalk_core::{Refusal, Tile, Turns, World};
use wallwalk_testkit::{flat_world, outside_data, real_world, set};

use crate::{assert_stands_by_itself, dice, hills, middle};

fn bearing_load(mut world: World) -> World {
    set(&mut world, |it| it.load = true);
    world
}

#[test]
fn the_shipped_blueprints_stand_wherever_they_do_without_load() {
    let (mut roll, mut built) = (dice(4), 0);
    for world in [flat_world(64, 200), hills(1), hills(2)].into_iter().chain(real_world("meadow")) {
        let (heavy, centre) = (bearing_load(world.clone()), middle(&world));
        for (name, tries) in [("house", 25), ("tower", 25), ("castle", 4)] {
            let blueprint = Blueprint::shipped(name).unwrap();
            for _ in 0..tries {
                let site =
                    Site::on_ground(centre.offset(roll(60) - 30, roll(60) - 30)).turned(Turns::new(roll(4)));
                let verdict = blueprint.check(&world, &site).unwrap();
                assert_eq!(blueprint.check(&heavy, &site).unwrap(), verdict, "{name} at {site:?}");
                built += usize::from(verdict.is_ok());
            }
        }
    }
    assert!(built > 120, "{built}");
    assert_stands_by_itself(&bearing_load(castle_world(1, 20_000).unwrap().0));
}

#[test]
fn the_real_town_stands_and_is_built_the_same() {
    let Some(ground) = real_world("town") else { return };
    let bytes = std::fs::read(outside_data().unwrap().join("terrain/town/buildings.csv")).unwrap();
    let table = BuildingsTable::read("buildings.csv", &bytes).unwrap();
    let [light, heavy] = [ground.clone(), bearing_load(ground)].map(|mut world| {
        let town = Town::build(&mut world, &table, &TownOptions::default()).unwrap();
        assert_eq!(town.buildings.iter().flatten().count(), 69);
        bearing_load(world)
    });
    assert_stands_by_itself(&light);
    assert_eq!(light.hash(), heavy.hash());
}

#[test]
fn a_keep_whose_ground_floor_is_knocked_out_comes_down_before_the_last_piece() {
    for seed in 0..20 {
        let (mut world, mut roll) = (bearing_load(flat_world(32, 255)), dice(seed));
        Blueprint::shipped("castle").unwrap().place(&mut world, &Site::on_ground(Tile::new(0, 0))).unwrap();
        let keep = world
            .building(world.pieces_near(wallwalk_core::Point::new(0, 6 * 256, 16 * 255), 256).unwrap()[0])
            .unwrap();
        let is_wall =
            |world: &World, id| !world.catalogue().kind(world.piece(id).unwrap().kind).unwrap().is_slab();
        let (mut walls, above): (Vec<_>, Vec<_>) =
            keep.into_iter().partition(|&id| world.piece(id).unwrap().origin.z <= 1);
        walls.retain(|&id| is_wall(&world, id));
        let mut light = world.clone();
        set(&mut light, |it| it.load = false);
        let standing = |world: &World| {
            above.iter().filter(|&&id| world.piece(id).is_some_and(|it| it.origin.z > 4)).count()
        };
        while standing(&world) > 0 {
            // Round the building, and then at random.
            let wall = walls.remove(if seed == 0 { 0 } else { roll(walls.len() as i32) as usize });
            for world in [&mut world, &mut light] {
                world.remove(wall).unwrap();
                while world.tick().fell > 0 {}
            }
        }
        assert!(
            !walls.is_empty() && standing(&light) > 10,
            "{} are left, {} stand",
            walls.len(),
            standing(&light)
        );
    }
}

#[test]
fn a_blueprint_that_is_too_heavy_is_refused_whole_and_names_a_piece() {
    let blocks = (3..23).map(|z| format!(", {{kind: block, at: [0, 0, {z}], material: metal}}"));
    let file =
        format!("{{name: spire, pieces: [{{kind: pillar, at: [0, 0, 0]}}{}]}}", blocks.collect::<String>());
    let (spire, site) =
        (Blueprint::read("spire.yml", file.as_bytes()).unwrap(), Site::on_ground(Tile::new(0, 0)));
    let mut world = bearing_load(flat_world(8, 255));
    let objection = spire.check(&world, &site).unwrap().unwrap_err();
    assert_eq!((objection.why, objection.index), (Refusal::TooHeavy, Some(1)));
    assert_eq!((spire.place(&mut world, &site), world.piece_count()), (Err(Refusal::TooHeavy.into()), 0));
    assert!(spire.place(&mut world, &site.anchor()).is_ok());
}
