//! Towns, on the real ground and on made-up tables and terrain.

use std::collections::HashSet;

use wallwalk_core::build::{Building, BuildingsTable, Town, TownOptions, Unbuilt};
use wallwalk_core::{BodyId, Catalogue, Cause, Mover, Place, Point, Refusal, Tile, World};
use wallwalk_testkit::{flat_world, outside_data, real_world};

use crate::{assert_stands_by_itself, dice, hills, middle, reachable, world_on};

const HEADER: &str = "x,y,floor_z,length,width,bearing_deg,storeys,wall,roof,door_dx,door_dy";

fn table(rows: &[impl AsRef<str>]) -> BuildingsTable {
    let rows: Vec<&str> = rows.iter().map(AsRef::as_ref).collect();
    BuildingsTable::read("town.csv", format!("{HEADER}\n{}", rows.join("\n")).as_bytes()).unwrap()
}

/// Builds a town and checks all that is promised of each building, with the whole town standing.
fn checked(world: &mut World, table: &BuildingsTable) -> Town {
    let town = Town::build(world, table, &TownOptions::default()).unwrap();
    assert_eq!((town.pieces, town.buildings.len()), (world.piece_count(), table.building_count()));
    assert_stands_by_itself(world);
    let covered: HashSet<Tile> = built(&town).flat_map(|building| building.tiles.iter().copied()).collect();
    assert_eq!(covered.len(), built(&town).map(|building| building.tiles.len()).sum::<usize>());
    for building in built(&town) {
        let (street, own): (Place, HashSet<Tile>) =
            (building.street, building.tiles.iter().copied().collect());
        assert!(!covered.contains(&street.tile()));
        let near = |tile: Tile| {
            own.contains(&tile) || (tile.x - street.x).abs().max((tile.y - street.y).abs()) <= 24
        };
        let walked = reachable(world, BodyId::DEFAULT, Mover::ANYONE, street, near);
        let roamed = reachable(world, BodyId::DEFAULT, Mover::ANIMAL, street, near);
        let roof = building.storeys[building.storeys.len() - 1].height + 3 * 255 - 128;
        assert!(
            !roamed.iter().any(|place| own.contains(&place.tile())
                && (building.storeys[0].height..roof).contains(&place.height)),
            "{street:?} is open"
        );
        for (index, storey) in (0..).zip(&building.storeys) {
            assert!(walked.contains(storey), "no way from {street:?} to {storey:?}");
            assert_eq!(storey.height, building.storeys[0].height + index * 3 * 255);
            for tile in &building.tiles {
                let point = Point::new(tile.x * 256 + 128, tile.y * 256 + 128, storey.height + 510);
                assert_eq!(world.is_sheltered(point), Ok(true), "{point:?}");
            }
        }
    }
    town
}

fn built(town: &Town) -> impl Iterator<Item = &Building> {
    town.buildings.iter().flatten()
}

fn count(world: &World, building: &Building, kind: &str) -> usize {
    let kind = world.catalogue().kind_id(kind).unwrap();
    building.pieces.iter().filter(|&&id| world.piece(id).unwrap().kind == kind).count()
}

fn assert_streets_are_joined(world: &World, town: &Town) {
    let first = built(town).next().unwrap().street;
    let streets = reachable(world, BodyId::DEFAULT, Mover::ANIMAL, first, |_| true);
    for building in built(town) {
        assert!(streets.contains(&building.street), "{:?} is cut off", building.street);
    }
}

/// Rows of every size, angle and material, thrown down at random.
fn jumble(seed: u64, centre: Tile, reach: i32, count: usize) -> BuildingsTable {
    let mut roll = dice(seed);
    let row = |_| {
        let mut metres = |low: i32, span: i32| f64::from(low) + f64::from(roll(span * 100)) / 100.0;
        let (x, y) = (metres(centre.x - reach, 2 * reach), metres(centre.y - reach, 2 * reach));
        let (length, width) = (metres(3, 20), metres(3, 12));
        let bearing = if roll(3) == 0 { 90 * roll(4) } else { roll(360) };
        let (wall, roof) =
            (["timber", "plaster", "stone"][roll(3) as usize], ["thatch", "tile"][roll(2) as usize]);
        format!(
            "{x:.2},{y:.2},,{length:.2},{width:.2},{bearing},{},{wall},{roof},{},{}",
            1 + roll(4),
            roll(5) - 2,
            roll(5) - 2
        )
    };
    table(&(0..count).map(row).collect::<Vec<_>>())
}

#[test]
fn the_real_town_is_built_whole_and_its_streets_are_joined() {
    let Some(mut world) = real_world("town") else { return };
    let bytes = std::fs::read(outside_data().unwrap().join("terrain/town/buildings.csv")).unwrap();
    let town = checked(&mut world, &BuildingsTable::read("buildings.csv", &bytes).unwrap());
    assert_eq!((town.buildings.len(), built(&town).count()), (69, 69));
    assert_streets_are_joined(&world, &town);
    for building in built(&town) {
        assert_eq!(count(&world, building, "stairs"), building.storeys.len() - 1);
        assert!(count(&world, building, "window") + count(&world, building, "narrow-window") >= 4);
        assert!(2 * count(&world, building, "floor") > count(&world, building, "tile"));
    }
}

#[test]
fn jumbled_towns_on_hills_keep_every_promise() {
    for seed in 0..4 {
        let town = checked(&mut hills(seed), &jumble(seed, Tile::new(0, 0), 70, 50));
        let whys: Vec<_> = town.buildings.iter().filter_map(|row| row.as_ref().err()).collect();
        assert!(built(&town).count() >= 42, "{whys:?}");
    }
}

#[test]
fn crowded_towns_cut_no_door_off() {
    for seed in 10..16 {
        let mut world = world_on(48, |tile| 700 + 14 * tile.x + 6 * tile.y);
        let town = checked(&mut world, &jumble(seed, Tile::new(0, 0), 28, 40));
        assert_streets_are_joined(&world, &town);
        assert!(built(&town).count() >= 20 && !town.buildings.contains(&Err(Unbuilt::Weak)));
    }
}

#[test]
fn jumbled_towns_on_real_cliffs_caves_and_water_keep_every_promise() {
    for (seed, terrain) in (0..).zip(["bridge", "cave", "gorge", "lava", "river", "seam", "shore"]) {
        let Some(mut world) = real_world(terrain) else { return };
        let table = jumble(seed, middle(&world), 34, 14);
        let town = checked(&mut world, &table);
        let whys: Vec<_> = town.buildings.iter().filter_map(|row| row.as_ref().err()).collect();
        println!("{terrain} {whys:?}");
        assert!(built(&town).count() >= 1, "{terrain}: {whys:?}");
    }
}

#[test]
fn a_door_is_on_the_side_given_unless_a_neighbour_is() {
    for (x, y) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
        let town =
            checked(&mut flat_world(32, 200), &table(&[format!("0.5,0.5,0.8,9,9,0,1,stone,tile,{x},{y}")]));
        assert_eq!(built(&town).next().unwrap().street.tile(), Tile::new(6 * x, 6 * y));
    }
    let mut world = flat_world(32, 255);
    let town =
        checked(&mut world, &table(&["0,0,1,8,8,0,2,stone,tile,1,0.2", "8,0,2.4,8,8,0,2,timber,thatch,1,0"]));
    let [Ok(first), Ok(second)] = &town.buildings[..] else { panic!("{town:?}") };
    assert_eq!((first.street.tile(), first.tiles.len(), second.tiles.len()), (Tile::new(3, 4), 64, 64));
    // The shared wall is built once, and is closed although the floors are a metre apart.
    assert_eq!(second.storeys[0].height - first.storeys[0].height, 255);
    let indoors = reachable(&world, BodyId::DEFAULT, Mover::ANIMAL, second.storeys[0], |_| true);
    assert!(indoors.iter().all(|place| second.tiles.contains(&place.tile())));
}

#[test]
fn a_ladder_and_pillars_come_only_where_they_are_needed() {
    let mut world = flat_world(64, 255);
    let rows = [
        "-40,0,1,4,4,0,3,timber,thatch,0,-1",
        "-20,0,1,8,6,0,2,stone,tile,0,-1",
        "20,0,1,40,30,20,2,stone,tile,0,-1",
    ];
    let town = checked(&mut world, &table(&rows));
    let counts = |kind| built(&town).map(|building| count(&world, building, kind)).collect::<Vec<_>>();
    assert_eq!((counts("ladder"), counts("stairs")), (vec![2, 0, 0], vec![0, 1, 1]));
    assert!(matches!(counts("pillar")[1..], [0, 2..=60]), "{:?}", counts("pillar"));
    // Every tile that is left of the great hall's floors can be walked to.
    let hall = built(&town).last().unwrap();
    let walked = reachable(&world, BodyId::DEFAULT, Mover::ANYONE, hall.street, |_| true);
    let upstairs = walked
        .iter()
        .filter(|place| place.height == hall.storeys[1].height && hall.tiles.contains(&place.tile()))
        .count();
    assert_eq!(upstairs, hall.tiles.len() - 4 - counts("pillar")[2] / 2);
}

#[test]
fn six_storeys_of_timber_and_eight_of_stone_stand() {
    for (storeys, wall, roof) in
        [(6, "timber", "thatch"), (7, "timber", "tile"), (8, "stone", "thatch"), (8, "stone", "tile")]
    {
        let row = format!("0,0,1,20,16,35,{storeys},{wall},{roof},1,0");
        let town = checked(&mut flat_world(32, 255), &table(&[&row]));
        assert_eq!(town.buildings[0].as_ref().map(|tower| tower.storeys.len()), Ok(storeys), "{row}");
    }
}

#[test]
fn each_row_that_is_not_built_says_why() {
    let mut world = world_on(40, |tile| if tile.x > 15 && tile.y > 15 { 30 * 255 } else { 255 });
    let rows = [
        "0,0,1,10,10,0,1,stone,tile,1,0",
        "0,0,1,6,6,45,1,stone,tile,1,0",
        "-20,0,1,1,1,0,1,stone,tile,1,0",
        "38,0,1,10,10,0,1,stone,tile,1,0",
        "-20,-20,1,8,8,0,14,timber,thatch,1,0",
        "-20,20,20,8,8,0,1,stone,tile,1,0",
    ];
    let town = checked(&mut world, &table(&rows));
    let whys: Vec<_> =
        town.buildings.iter().map(|row| row.as_ref().err().map_or("", |why| why.name())).collect();
    assert_eq!(whys, ["", "overlapped", "too_small", "unloaded", "weak", "no_street"]);
    let again = Town::build(&mut world, &table(&rows[..1]), &TownOptions::default()).unwrap();
    assert_eq!((again.pieces, &again.buildings[..]), (0, &[Err(Unbuilt::Taken)][..]));
}

#[test]
fn options_protect_a_town_and_choose_its_materials() {
    let (mut world, mut options) = (flat_world(16, 255), TownOptions::default());
    let table = table(&["0,0,1,8,6,0,1,brick,tile,1,0"]);
    let error = Town::build(&mut world, &table, &options).unwrap_err().to_string();
    assert!(error.starts_with("town.csv, row 2: unknown wall `brick`"), "{error}");

    (options.protected, options.owner) = (true, Some(9));
    options.materials.insert("Brick".into(), "metal".into());
    let door = Town::build(&mut world, &table, &options).unwrap().buildings[0].as_ref().unwrap().door;
    assert_eq!(world.damage(door, 1, Cause::Blast), Err(Refusal::Protected.into()));
    assert!(world.pieces().all(|piece| piece.protected && piece.owner == Some(9)));
    assert!(world.pieces().any(|piece| Ok(piece.material) == world.catalogue().material_id("metal")));
}

#[test]
fn a_catalogue_without_the_kinds_is_told_so() {
    let catalogue = Catalogue::read("few.yml", b"pieces: [{kind: wall, cells: [{fill: 1}]}]").unwrap();
    let town = Town::build(
        &mut World::new(catalogue),
        &table(&["0,0,1,8,6,0,1,timber,timber,1,0"]),
        &TownOptions::default(),
    );
    assert!(town.unwrap_err().to_string().contains("needs the kind `wall` in its built-in shape"));
}
