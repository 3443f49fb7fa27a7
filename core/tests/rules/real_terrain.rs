//! The rules on a real game's terrain, against that game's own walk table and the outside cases.

use std::fs;

use wallwalk_core::{BodyId, Mover, Tile};
use wallwalk_testkit::{assert_cases, outside_data, real_world};

#[test]
fn every_column_has_the_surfaces_that_the_game_finds() {
    let Some(data) = outside_data() else { return };
    let mut columns = 0;
    for folder in fs::read_dir(data.join("terrain")).unwrap().map(Result::unwrap) {
        let Ok(text) = fs::read_to_string(folder.path().join("surfaces.txt")) else { continue };
        let world = real_world(folder.file_name().to_str().unwrap()).unwrap();
        let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap();
        for line in text.lines() {
            let numbers: Vec<i32> = line.split_whitespace().map(|number| number.parse().unwrap()).collect();
            let found = walker.surfaces(Tile::new(numbers[0], numbers[1])).unwrap();
            assert_eq!(
                found.map(|surface| surface.height).collect::<Vec<_>>(),
                numbers[2..],
                "{folder:?}: {line}"
            );
            columns += 1;
        }
    }
    assert!(columns > 60_000, "only {columns} columns were compared");
}

#[test]
fn the_cases_of_walking_placing_collapse_and_water_pass() {
    assert_cases(&[
        "walk-",
        "place-and-hold",
        "place-on-floors",
        "place-light",
        "collapse-",
        "real-walk",
        "real-collapse",
        "water-",
        "real-water",
    ]);
}
