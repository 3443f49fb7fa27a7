//! Reading, placing and capturing blueprints.

use wallwalk_core::build::{Blueprint, Built, MAX_BLUEPRINT_PIECES, Site};
use wallwalk_core::path::PathOptions;
use wallwalk_core::walk::{Character, Input};
use wallwalk_core::{
    Access, BodyId, Error, Mover, Place, Placement, Point, Refusal, Tile, Turns, Voxel, VoxelBox, World,
};
use wallwalk_testkit::{flat_world, real_world};

use crate::{assert_stands_by_itself, dice, hills, middle, ogre, reachable, world_on};

fn listing(pieces: &[&str]) -> Blueprint {
    Blueprint::read("test.yml", format!("name: test\npieces: [{}]", pieces.join(", ")).as_bytes()).unwrap()
}

fn exactly(x: i32, y: i32, z: i32) -> Site {
    let mut site = Site::at(Voxel::new(x, y, z));
    site.footings = false;
    site
}

fn assert_can_be_climbed(world: &World, built: &Built) {
    assert_stands_by_itself(world);
    let near = |tile: Tile| (tile.x - built.origin.x).abs().max((tile.y - built.origin.y).abs()) < 40;
    let &[outside] = &built.entrances[..] else { panic!("{:?}", built.entrances) };
    let surfaces = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap().surfaces(outside.tile()).unwrap();
    assert!(surfaces.into_iter().any(|surface| surface.height == outside.height && !surface.built));
    let (top, inside) = (built.spots["top"], built.spots["inside"]);
    assert!(top.height >= inside.height + 3 * 255);
    assert!(
        reachable(world, BodyId::DEFAULT, Mover::ANYONE, outside, near).contains(&top),
        "{:?}",
        built.origin
    );
    assert!(!reachable(world, BodyId::DEFAULT, Mover::ANIMAL, outside, near).contains(&inside));
}

/// Runs a character along the taut path between two places, steering as a player would.
fn assert_can_be_run(world: &World, from: Place, to: Place, rate: u32) {
    let (walker, options) = (world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap(), PathOptions::default());
    let (path, mut hero) = (world.path(from, to, &options).unwrap(), Character::standing(walker.feet(from)));
    for corner in world.straighten(&path.steps, &options).unwrap() {
        let has_come = (0..20 * rate).any(|_| {
            let (east, north, up) = (corner.x - hero.feet.x, corner.y - hero.feet.y, corner.z - hero.feet.z);
            let (is_near, stride) = (east.abs().max(north.abs()) < 8, f64::from(5 * 256 / rate));
            let input = Input::toward(f64::from(east) / stride, f64::from(north) / stride).unwrap();
            let input = input.climbing(if is_near { up.signum() as i8 } else { 0 });
            hero = walker.stride(hero, input, rate).unwrap().character;
            is_near && up == 0
        });
        assert!(has_come, "{hero:?} does not get to {corner:?}");
    }
    assert_eq!((hero.feet.voxel().tile(), hero.feet.z, hero.grounded), (to.tile(), to.height, true));
}

#[test]
fn a_character_runs_from_outside_to_the_top_at_twenty_spots_of_the_meadow() {
    let (Some(ground), mut roll) = (real_world("meadow"), dice(11)) else { return };
    for name in ["house", "tower"].repeat(20) {
        let tile = middle(&ground).offset(roll(200) - 100, roll(200) - 100);
        let (mut world, site) = (ground.clone(), Site::on_ground(tile).turned(Turns::new(roll(4))));
        let built = Blueprint::shipped(name).unwrap().place(&mut world, &site).unwrap();
        let (walker, far) = (world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap(), tile.offset(-19, 17));
        let outside = Place::new(far.x, far.y, walker.surfaces(far).unwrap().last().unwrap().height);
        assert_can_be_run(&world, outside, built.spots["top"], 20);
        assert_can_be_run(&world, built.spots["top"], outside, 60);
    }
}

#[test]
fn the_house_can_be_walked_to_its_top_storey_at_twenty_spots_of_meadow_and_seam() {
    for (terrain, reach) in [("meadow", 110), ("seam", 34)] {
        let Some(ground) = real_world(terrain) else { return };
        let mut roll = dice(7);
        for _ in 0..20 {
            let tile = middle(&ground).offset(roll(2 * reach) - reach, roll(2 * reach) - reach);
            let (mut world, site) = (ground.clone(), Site::on_ground(tile).turned(Turns::new(roll(4))));
            let built = Blueprint::shipped("house").unwrap().place(&mut world, &site).unwrap();
            assert_can_be_climbed(&world, &built);
        }
    }
}

#[test]
fn house_and_tower_can_be_entered_on_slopes_at_every_turn() {
    for (rise_east, rise_north) in [(0, 0), (9, -4), (-40, 25), (60, 60), (0, -90), (150, 0)] {
        let ground = world_on(40, |tile| 77 + tile.x * rise_east + tile.y * rise_north);
        for (name, turns) in
            ["house", "tower"].into_iter().flat_map(|name| Turns::ALL.map(|turns| (name, turns)))
        {
            let (mut world, site) = (ground.clone(), Site::on_ground(Tile::new(-3, 1)).turned(turns));
            let built = Blueprint::shipped(name).unwrap().place(&mut world, &site);
            assert_can_be_climbed(
                &world,
                &built.unwrap_or_else(|why| panic!("{name} {rise_east} {turns:?}: {why}")),
            );
        }
    }
}

#[test]
fn a_house_on_rough_hills_can_be_entered_or_is_refused_whole() {
    let (ground, mut roll, mut built) = (hills(3), dice(3), 0);
    for _ in 0..40 {
        let (mut world, tile) = (ground.clone(), Tile::new(roll(60) - 30, roll(30) + 40));
        match Blueprint::shipped("house").unwrap().place(&mut world, &Site::on_ground(tile)) {
            Ok(house) => {
                assert_can_be_climbed(&world, &house);
                built += 1;
            }
            Err(_) => assert_eq!(world.piece_count(), 0),
        }
    }
    assert!(built >= 36, "{built}");
}

#[test]
fn water_runs_under_a_house_only_without_footings() {
    let ground = world_on(24, |tile| 600 - 40 * tile.x);
    let wets_underneath = |footings| {
        let (mut world, mut site) = (ground.clone(), Site::on_ground(Tile::new(0, 0)));
        site.footings = footings;
        let barn = listing(&[
            "{kind: floor, at: [0, 0, 0]}",
            "{kind: floor, at: [2, 0, 0]}",
            "{kind: floor, at: [4, 0, 0]}",
        ]);
        let z = barn.place(&mut world, &site).unwrap().origin.z;
        world.flood(Voxel::new(20, 0, 0), z * 255, 100_000).unwrap().is_wet(Voxel::new(5, 0, z - 1))
    };
    assert_eq!((wets_underneath(false), wets_underneath(true)), (true, false));
}

#[test]
fn a_pen_with_no_floor_keeps_water_out_and_its_door_can_be_used() {
    let mut world = world_on(24, |tile| 900 + 100 * tile.y);
    let pen = listing(&[
        "{kind: door, at: [0, 0, 0], turns: 1}",
        "{kind: narrow-wall, at: [0, 5, 0], turns: 3}",
        "{kind: wall, at: [0, 0, 0]}, {kind: wall, at: [0, 2, 0]}, {kind: wall, at: [0, 4, 0]}",
        "{kind: wall, at: [-1, 0, 0]}, {kind: wall, at: [-1, 2, 0]}, {kind: wall, at: [-1, 4, 0]}",
    ]);
    let built = pen.place(&mut world, &Site::on_ground(Tile::new(0, 0))).unwrap();
    let outside = *built.entrances.iter().min_by_key(|place| (place.x == 0, place.y)).unwrap();
    let walked = reachable(&world, BodyId::DEFAULT, Mover::ANYONE, outside, |tile| tile.x.abs() < 9);
    assert!(walked.iter().any(|place| place.tile() == Tile::new(0, 5)));
    let flood = world.flood(Voxel::new(5, -9, 2), built.origin.z * 255, 100_000).unwrap();
    assert!(flood.is_wet(Voxel::new(1, 3, 5)) && !flood.is_wet(Voxel::new(0, 3, 5)));
}

#[test]
fn an_ogre_walks_into_the_keep_at_every_turn_of_the_castle() {
    for turns in Turns::ALL {
        let mut world = world_on(48, |tile| 1000 + 9 * tile.x - 5 * tile.y);
        let site = Site::on_ground(Tile::new(1, -2)).turned(turns);
        let castle = Blueprint::shipped("Castle").unwrap().place(&mut world, &site).unwrap();
        let (ogre, keep) = (ogre(&mut world), castle.spots["keep"]);
        let far = |place: &&wallwalk_core::Place| (place.x - 1).abs().max((place.y + 2).abs());
        let outside = *castle.entrances.iter().max_by_key(far).unwrap();
        assert!(reachable(&world, ogre, Mover::ANYONE, outside, |_| true).contains(&keep));
        assert!(world.is_sheltered(Point::new(keep.x * 256, keep.y * 256, keep.height + 255)).unwrap());
    }
}

#[test]
fn the_order_of_the_list_does_not_matter() {
    let house = Blueprint::shipped("house").unwrap().to_json();
    let mut lines: Vec<_> = house
        .lines()
        .filter(|line| line.starts_with("{\"kind"))
        .map(|line| line.trim_end_matches(','))
        .collect();
    let standing = |lines: &[&str]| {
        let mut world = world_on(24, |tile| 500 + 30 * tile.y);
        listing(lines).place(&mut world, &Site::on_ground(Tile::new(0, 0))).unwrap();
        let mut pieces: Vec<_> =
            world.pieces().map(|piece| (piece.origin, piece.kind, piece.turns, piece.stability)).collect();
        pieces.sort();
        pieces
    };
    let (first, mut roll) = (standing(&lines), dice(1));
    for _ in 0..5 {
        lines.sort_by_cached_key(|_| roll(1000));
        assert_eq!(standing(&lines), first);
    }
}

#[test]
fn a_refusal_leaves_no_piece_and_no_event() {
    let mut world = flat_world(16, 255);
    world.place(&Placement::new(world.catalogue().kind_id("block").unwrap(), Voxel::new(5, 0, 1))).unwrap();
    world.take_events();
    let before = world.save();
    let cases = [
        ("{kind: block, at: [40, 0, 0]}, {kind: block, at: [5, 0, 0]}", Refusal::Unloaded),
        ("{kind: block, at: [0, 0, -1]}, {kind: block, at: [5, 0, 0]}", Refusal::Taken),
        ("{kind: pillar, at: [0, 0, 0]}", Refusal::Taken),
        ("{kind: block, at: [1, 0, -1]}", Refusal::Buried),
        ("{kind: block, at: [0, 0, 5]}, {kind: block, at: [0, 0, 6]}", Refusal::Unsupported),
        (
            "{kind: block, at: [0, 0, 1]}, {kind: block, at: [1, 0, 1], material: stone}, {kind: block, at: [2, 0, 1], material: stone}, {kind: block, at: [3, 0, 1], material: stone}",
            Refusal::Weak,
        ),
    ];
    for (pieces, why) in cases {
        let blueprint = listing(&["{kind: block, at: [0, 0, 0]}", pieces]);
        assert_eq!(blueprint.place(&mut world, &exactly(0, 0, 1)), Err(why.into()), "{pieces}");
        assert!(world.save() == before && world.events().is_empty());
    }
}

#[test]
fn a_door_that_no_steps_can_reach_is_refused() {
    let mut world = world_on(24, |tile| if tile.y < 0 { -30 * 255 } else { 255 });
    let placed = Blueprint::shipped("house").unwrap().place(&mut world, &Site::on_ground(Tile::new(0, 0)));
    assert_eq!(placed, Err(Refusal::Blocked.into()));
}

#[test]
fn a_captured_house_can_be_built_on_other_ground() {
    let mut world = world_on(24, |tile| 500 + 45 * tile.y);
    let house =
        Blueprint::shipped("house").unwrap().place(&mut world, &Site::on_ground(Tile::new(0, 0))).unwrap();
    let area = VoxelBox::new(Voxel::new(-10, -10, -10), Voxel::new(10, 10, 30));
    let captured = Blueprint::capture(&world, "copy", area).unwrap();
    assert_eq!(captured.piece_count(), house.pieces.len());
    assert_eq!(Blueprint::read("copy.json", captured.to_json().as_bytes()), Ok(captured.clone()));

    for mut other in [flat_world(32, 255), world_on(32, |tile| 100 + 70 * tile.y)] {
        let mut copy = captured.place(&mut other, &Site::on_ground(Tile::new(-10, -10))).unwrap();
        copy.spots = house.spots.clone();
        copy.spots.values_mut().for_each(|spot| spot.height += (copy.origin.z - house.origin.z) * 255);
        assert_can_be_climbed(&other, &copy);
    }
    assert!(Blueprint::capture(&flat_world(4, 255), "nothing", area).is_err());
}

#[test]
fn a_file_of_version_1_reads_and_is_written_the_same() {
    let text = include_str!("blueprint-version-1.json");
    let porch = Blueprint::read("porch.json", text.as_bytes()).unwrap();
    assert_eq!((porch.name(), porch.to_json()), ("porch", text.replace("\r\n", "\n")));
    let from_godot = text.replace(":1,", ":1.0,").replace("[0,0,", "[0.0,0.0,");
    assert_eq!(Blueprint::read("porch.json", from_godot.as_bytes()).as_ref(), Ok(&porch));
    for (owner, access) in [(Some(7), Access::Owner), (None, Access::Public)] {
        let (mut world, mut site) = (flat_world(8, 255), exactly(2, 3, 1));
        (site.owner, site.protected) = (owner, true);
        let built = porch.place(&mut world, &site).unwrap();
        let door = world.piece(built.pieces[2]).unwrap();
        assert_eq!(
            (door.owner, door.protected, door.door.map(|door| (door.open, door.access))),
            (owner, true, Some((true, access)))
        );
        assert_eq!(built.spots["deck"].metres(), 5.0);
    }
}

#[test]
fn keys_and_words_match_in_any_letter_case() {
    let text = "Name: 7\nPIECES: [{Kind: door, AT: [1, 2, 3], Turns: -1, Open: yes, Access: Owner}]\nSpots: {In: [0, 1, 2]}";
    let json = r#"{"version":1,"name":"7","spots":{"In":[0,1,2.0]},"pieces":[
{"kind":"door","at":[1,2,3],"turns":3,"open":true,"access":"owner"}
]}
"#;
    assert_eq!(Blueprint::read("a.yml", text.as_bytes()).unwrap().to_json(), json);
}

#[test]
fn a_bad_blueprint_says_what_is_wrong() {
    let cases = [
        ("version: 2\nname: a\nparts: []", "version 2"),
        ("name: a\npieces: []", "at least one piece"),
        (
            "name: a\npieces:\n- {kind: wall, at: [0, 0, 0]}\n- {kind: wall, at: [0, 0, 0], turn: 1}",
            "line 4: unknown key `turn`: did you mean `turns`?",
        ),
        ("pieces: [{kind: wall, at: [0, 0, 0]}]", "`name` is missing"),
        ("name: a\npieces: [{kind: wall, at: [0, 0.5, 0]}]", "`at` must be a whole number in range, not 0.5"),
        ("name: a\npieces: [{kind: wall, at: [0, 0, 0]}]\nspots: {a: [0, 0, 1e9]}", "line 3: the height"),
        ("name: a\npieces: [{kind: wall, at: [0, 0]}]", "line 2"),
        (
            "name: a\npieces: [{kind: wall, at: [0, null, 0]}]",
            "`at` must be a whole number in range, not nothing",
        ),
        ("name: a\npieces: [{kind: wall, at: [0, 0, 0]}]\nspots: {a: }", "[x, y, height], not nothing"),
        (
            "name: a\npieces: [{kind: wal, at: [0, 0, 0]}]",
            "piece 1: unknown kind `wal`: did you mean `wall`?",
        ),
        ("name: a\npieces: [{kind: wall, at: [2147483647, -2147483648, 2147483647]}]", "out of range"),
    ];
    for (text, message) in cases {
        let site = Site::on_ground(Tile::new(1, 1)).turned(Turns::new(1));
        let placed = Blueprint::read("a.yml", text.as_bytes())
            .and_then(|plan| plan.place(&mut flat_world(4, 255), &site));
        let error = placed.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let pieces = vec![r#"{"kind":"tile","at":[0,0,0]}"#; MAX_BLUEPRINT_PIECES + 1].join(",");
    let huge = Blueprint::read("a.json", format!(r#"{{"name":"a","pieces":[{pieces}]}}"#).as_bytes());
    assert!(matches!(huge, Err(Error::Limit(_))));
}
