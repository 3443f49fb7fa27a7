//! Building blueprints, towns and the demo castle.

use std::fs;
use std::time::Instant;

use wallwalk_bench::{Figure, record, time_fresh};
use wallwalk_core::build::{Blueprint, BuildingsTable, Site, Town, TownOptions};
use wallwalk_core::demo::{Castle, CastleOptions, Ground};
use wallwalk_core::{Catalogue, Tile, World};
use wallwalk_testkit::{outside_data, real_world};

fn generated(pieces: usize) -> World {
    let mut world = World::new(Catalogue::builtin());
    Ground::for_castle(1, pieces).load(&mut world).unwrap();
    world
}

/// The time from a table's bytes to its town, on ground that nothing has walked yet, and that town.
fn town(name: &str, ground: impl Fn() -> World, bytes: &[u8]) -> (f64, Town) {
    let build = |world: &mut World| {
        let table = BuildingsTable::read(name, bytes).unwrap();
        Town::build(world, &table, &TownOptions::default()).unwrap()
    };
    (time_fresh(name, &ground, build), build(&mut ground()))
}

fn real_town() {
    let Some(data) = outside_data() else { return };
    let bytes = fs::read(data.join("terrain/town/buildings.csv")).unwrap();
    let (time, town) = town("real town", || real_world("town").unwrap(), &bytes);
    record(Figure::time("the real town, from its table", time));
    record(Figure::count("the real town: pieces", town.pieces as f64));
    let unbuilt = town.buildings.iter().filter(|row| row.is_err()).count();
    record(Figure::count("the real town: rows of 69 not built", unbuilt as f64).at_most(3.0));
}

/// Rows on a grid, each at another angle, to show how the time grows.
fn made_up_town(across: i32) {
    let mut table = String::from("x,y,floor_z,length,width,bearing_deg,storeys,wall,roof,door_dx,door_dy\n");
    for index in 0..across * across {
        let (x, y) = ((index % across - across / 2) * 18, (index / across - across / 2) * 18);
        let materials = ["stone,tile", "timber,thatch", "plaster,tile"][index as usize % 3];
        table += &format!("{x},{y},,14,9,{},2,{materials},0,-1\n", index * 37);
    }
    let (name, ground) = (format!("a town of {} houses, each", across * across), generated(200_000));
    let (time, town) = town(&name, || ground.clone(), table.as_bytes());
    assert!(town.buildings.iter().all(Result::is_ok));
    record(Figure::time(name, time / town.buildings.len() as f64));
}

fn main() {
    real_town();
    made_up_town(4);
    made_up_town(16);

    let ground = generated(2000);
    for name in Blueprint::SHIPPED {
        let (blueprint, site) = (Blueprint::shipped(name).unwrap(), Site::on_ground(Tile::new(0, 0)));
        let time = time_fresh(name, || ground.clone(), |world| blueprint.place(world, &site).unwrap());
        record(Figure::time(
            format!("placing the {name}, {} pieces and footings", blueprint.piece_count()),
            time,
        ));
    }

    // One run each: the largest takes seconds.
    for pieces in [2000, 20_000, 200_000, 1_000_000] {
        let (start, mut options) = (Instant::now(), CastleOptions::default());
        options.pieces = pieces;
        let castle = Castle::build(&mut generated(pieces), &options).unwrap();
        assert_eq!(castle.pieces, pieces);
        record(Figure::time(
            format!("ground and a castle of {pieces} pieces"),
            start.elapsed().as_nanos() as f64,
        ));
    }
}
