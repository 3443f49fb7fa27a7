//! Paths on other people's data: cases, real terrain and benchmark maps.

use wallwalk_core::path::{PathOptions, cost_to_metres};
use wallwalk_core::{Place, Tile};
use wallwalk_testkit::{ChangingMap, Dice, MapCommand, assert_cases, changing_maps, maps, real_world};

use crate::reference::{Reference, walk};
use crate::scene::{ogre, options};

#[test]
fn the_path_cases_pass() {
    assert_cases(&["path-", "real-path"]);
}

#[test]
fn every_scenario_of_every_map_has_its_published_length() {
    let usual = PathOptions::default();
    for map in maps().into_iter().flatten() {
        let world = map.world();
        assert!(map.queries.len() > 100);
        for (index, &(from, to, length)) in map.queries.iter().enumerate() {
            let path = world.path(from, to, &usual).unwrap();
            let ours = cost_to_metres(path.cost);
            assert!(
                path.is_found() && (ours - length).abs() <= 0.01,
                "{} {index}: {ours}, not {length}",
                map.name
            );
            if index % 16 == 0 {
                assert_eq!(walk(&world, &path, &usual), path.cost);
            }
        }
    }
}

#[test]
fn every_query_on_a_map_that_changes_has_its_published_length() {
    let Some(maps) = changing_maps() else { return };
    // The larger map takes a million edits. The benchmark checks it.
    let ChangingMap { map, commands } = maps.iter().min_by_key(|it| it.map.open.len()).unwrap();
    let (mut world, mut queries) = (map.world(), 0);
    for command in commands {
        match *command {
            MapCommand::Edit(ref tiles) => ChangingMap::edit(&mut world, tiles),
            MapCommand::Query(from, to, length) => {
                let path = world.path(from, to, &PathOptions::default()).unwrap();
                assert!(ChangingMap::agrees(path.is_found().then_some(path.cost), length), "query {queries}");
                queries += 1;
            }
        }
    }
    assert!(queries > 1000);
}

#[test]
fn costs_on_real_terrain_equal_a_plain_dijkstra() {
    let mut dice = Dice(1);
    for terrain in ["cave", "gorge", "meadow", "shore"] {
        let Some(mut world) = real_world(terrain) else { return };
        let (corner, wide) = (world.chunks()[0].corner(), ogre(&mut world));
        for options in [PathOptions::default(), options(|options| options.body = wide)] {
            let walker = world.walker(options.body, &options.mover).unwrap();
            let surfaces = |tile: Tile| {
                walker
                    .surfaces(tile)
                    .into_iter()
                    .flatten()
                    .map(move |surface| Place::new(tile.x, tile.y, surface.height))
            };
            let places: Vec<_> =
                (0..300).flat_map(|_| surfaces(corner.offset(dice.roll(0..96), dice.roll(0..96)))).collect();
            let costs = Reference::new(&world, &options).costs(places[0]);
            for &to in &places {
                let path = world.path(places[0], to, &options).unwrap();
                assert_eq!(
                    path.is_found().then(|| walk(&world, &path, &options)),
                    costs.get(&to).copied(),
                    "{terrain}"
                );
            }
        }
    }
}
