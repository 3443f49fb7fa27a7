//! The ghost's word on whether a floor can be stepped onto is held against real steps from the ground round it.

use std::collections::HashSet;

use wallwalk_core::build::Aim;
use wallwalk_core::zone::WayOnto;
use wallwalk_core::{BodyId, Catalogue, Direction, Mover, Place, Placement, Point, Tile, Turns, World, Zone};
use wallwalk_testkit::{Dice, outside_data, real_world};

use super::{Hillside, ground};

/// Whether one who sets out from the ground 9 tiles off, on any side, gets onto a floor of 2 by 2 tiles.
fn is_walked_onto(world: &World, floor: &Placement) -> bool {
    let (walker, middle) = (world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap(), floor.origin.tile());
    let away = |at: Place| (at.x - middle.x).abs().max((at.y - middle.y).abs());
    let square = (0..19 * 19).filter_map(|at| ground(world, middle.offset(at % 19 - 9, at / 19 - 9)));
    let mut open: Vec<_> = square.filter(|&at| away(at) == 9).collect();
    let mut seen: HashSet<_> = open.iter().copied().collect();
    while let Some(from) = open.pop() {
        let steps = Direction::ALL.into_iter().filter_map(|way| walker.step(from, way).ok());
        open.extend(steps.filter(|&to| away(to) <= 9 && seen.insert(to)));
    }
    let cells = world.catalogue().kind(floor.kind).unwrap().cells(floor.turns);
    let top = floor.origin.z * 255 + 128;
    cells
        .iter()
        .any(|cell| seen.contains(&Place::new(middle.x + cell.offset.x, middle.y + cell.offset.y, top)))
}

#[derive(Debug, Default, PartialEq)]
struct Tally {
    approved: u32,
    cut_off: u32,
    mended: u32,
}

impl Tally {
    /// Aims a floor at the ground, and builds it and its doorstep in a copy of the zone.
    fn count(&mut self, zone: &Zone, kind: &str, tile: Tile, turns: Turns, lift: i32) {
        let Some(at) = ground(zone.world(), tile) else { return };
        let eye = Point::new(tile.x * 256 + 128, tile.y * 256 + 128, at.height + 450);
        let mut aim = Aim::new(zone.world().catalogue().kind_id(kind).unwrap(), eye, [0.0, 0.0, -1.0]);
        (aim.snaps, aim.lift, aim.piece.turns) = (true, lift, turns);
        let Some(ghost) = zone.ghost(&aim, None).unwrap().filter(|ghost| ghost.verdict.is_ok()) else {
            return;
        };
        let (floor, mut built) = (ghost.placement, zone.clone());
        let way = zone.way_onto(&[floor], eye, None).unwrap();
        built.place(&floor, None).unwrap();
        assert_eq!(way == WayOnto::Open, is_walked_onto(built.world(), &floor), "{floor:?}");
        self.approved += 1;
        self.cut_off += u32::from(way != WayOnto::Open);
        if let WayOnto::Doorstep(doorstep) = way {
            built.place(&doorstep, None).unwrap();
            assert!(is_walked_onto(built.world(), &floor), "{floor:?} with {doorstep:?}");
            self.mended += 1;
        }
    }

    fn on_hillsides(catalogue: &Catalogue, kind: &str) -> Self {
        let mut tally = Self::default();
        for seed in 0..24 {
            let Hillside { zone, middle, mut dice } = Hillside::new(seed, 150, catalogue.clone());
            for _ in 0..8 {
                let tile = middle.offset(dice.roll(-12..13), dice.roll(-12..13));
                tally.count(&zone, kind, tile, dice.pick(&Turns::ALL), dice.pick(&[0, 0, 1]));
            }
        }
        tally
    }

    fn on_the_meadow(world: World, kind: &str) -> Self {
        let (corner, zone) = (world.chunks()[0].corner(), Zone::new(world));
        let (mut tally, mut dice) = (Self::default(), Dice(20));
        while tally.approved < 600 {
            let tile = corner.offset(dice.roll(10..246), dice.roll(10..246));
            tally.count(&zone, kind, tile, dice.pick(&Turns::ALL), 0);
        }
        eprintln!("{kind} on the meadow: {tally:?}");
        tally
    }
}

fn own_catalogue(stairs: &str) -> Catalogue {
    let text = format!(
        "pieces:\n- {{kind: deck, cells: [{{x: [0, 1], y: [0, 1], fill: 0.5}}]}}\n- {{kind: chest, cells: [{{fill: 1}}]}}\n{stairs}"
    );
    Catalogue::read("pieces.yml", text.as_bytes()).unwrap()
}

#[test]
fn on_hillsides_every_floor_that_is_cut_off_gets_a_doorstep_that_works() {
    let tally = Tally::on_hillsides(&Catalogue::builtin(), "floor");
    assert!(tally.cut_off > 10 && tally.mended == tally.cut_off, "{tally:?}");
}

#[test]
fn a_games_own_stair_is_the_doorstep_whichever_way_it_is_drawn() {
    let stoop = "- {kind: stoop, cells: [{x: [3, 4], y: 2, fill: 0.5}, {x: [3, 4], y: 1, fill: 1}]}";
    let tally = Tally::on_hillsides(&own_catalogue(stoop), "deck");
    assert!(tally.cut_off > 10 && tally.mended == tally.cut_off, "{tally:?}");
}

#[test]
fn a_catalogue_with_no_stair_offers_no_doorstep() {
    let tally = Tally::on_hillsides(&own_catalogue(""), "deck");
    assert!(tally.cut_off > 10 && tally.mended == 0, "{tally:?}");
}

#[test]
fn on_the_meadow_every_floor_that_is_cut_off_gets_a_doorstep_that_works() {
    let Some(world) = real_world("meadow") else { return };
    let tally = Tally::on_the_meadow(world, "floor");
    assert!(tally.cut_off > 200 && tally.mended == tally.cut_off, "{tally:?}");
}

#[test]
fn so_it_does_with_the_catalogue_of_the_meadows_game() {
    let Some(data) = outside_data() else { return };
    let file = std::fs::read(data.join("game/structure-pieces.yml")).unwrap();
    let mut world = World::new(Catalogue::read("structure-pieces.yml", &file).unwrap());
    for (address, bytes) in wallwalk_testkit::chunk_files(&data.join("terrain/meadow")) {
        world.load_chunk(address, &bytes, 0).unwrap();
    }
    let tally = Tally::on_the_meadow(world, "STRUCTURE_FLOOR");
    assert!(tally.cut_off > 200 && tally.mended == tally.cut_off, "{tally:?}");
}
