//! Mirror images, and footings and towns of a game's own kinds.

use std::collections::BTreeSet;

use wallwalk_core::build::{Blueprint, BuildingsTable, Site, Town, TownOptions};
use wallwalk_core::{BodyId, Catalogue, Mover, Side, TerrainBox, Tile, Turns, Voxel, VoxelBox, World};
use wallwalk_testkit::{catalogue_with, flat_world, flat_world_of};

use crate::{assert_stands_by_itself, reachable};

/// A voxel with its fill, its ladder, its walls and their material.
type Content = (Voxel, u8, bool, [Option<(u8, u8)>; 4], usize);

/// What is in each voxel, whichever pieces it is of.
fn cells(world: &World, mirrored: bool) -> BTreeSet<Content> {
    let of_piece = |piece: wallwalk_core::Piece| {
        world.catalogue().kind(piece.kind).unwrap().cells(piece.turns).iter().map(move |cell| {
            let mut at = piece.origin.offset(cell.offset.x, cell.offset.y, cell.offset.z);
            let mut walls = cell.walls.map(|wall| wall.map(|band| (band.low, band.high)));
            if mirrored {
                at.x = -at.x;
                walls.swap(Side::East as usize, Side::West as usize);
            }
            (at, cell.fill, cell.ladder, walls, piece.material.index())
        })
    };
    world.pieces().flat_map(of_piece).collect()
}

fn read(text: &str) -> Blueprint {
    Blueprint::read("test.yml", text.as_bytes()).unwrap()
}

#[test]
fn a_mirrored_blueprint_is_the_mirror_image_cell_for_cell() {
    let kinds = Catalogue::builtin()
        .kinds()
        .iter()
        .enumerate()
        .flat_map(|(row, kind)| {
            (0..4).map(move |turns| {
                format!(
                    "{{kind: {}, at: [{}, {}, 0], turns: {turns}}}",
                    kind.name,
                    14 * turns - 20,
                    7 * row as i32 - 80
                )
            })
        })
        .collect::<Vec<_>>();
    let every_kind = read(&format!("{{name: all, pieces: [{}]}}", kinds.join(", ")));
    for blueprint in
        Blueprint::SHIPPED.iter().map(|name| Blueprint::shipped(name).unwrap()).chain([every_kind])
    {
        for turns in 0..4 {
            let mut site = Site::at(Voxel::new(0, 0, 5)).anchor();
            site.footings = false;
            let (mut plain, mut mirrored) = (flat_world(96, 255), flat_world(96, 255));
            let spots = blueprint.place(&mut plain, &site.turned(Turns::new(-turns))).unwrap().spots;
            let images =
                blueprint.place(&mut mirrored, &site.mirror().turned(Turns::new(turns))).unwrap().spots;
            assert!(cells(&mirrored, false) == cells(&plain, true), "{} at {turns} turns", blueprint.name());
            assert!(spots.values().map(|it| (-it.x, it.y)).eq(images.values().map(|it| (it.x, it.y))));
        }
    }
}

#[test]
fn a_kind_with_a_hand_is_mirrored_by_its_other_hand_or_not_at_all() {
    let bend = |name: &str, y: i32| {
        format!(r#"{{"kind": "{name}", "cells": [{{"x": [0, 2], "fill": 1}}, {{"y": {y}, "fill": 1}}]}}"#)
            .parse()
            .unwrap()
    };
    let (blueprint, site) =
        (read("{name: yard, pieces: [{kind: left, at: [3, 0, 0]}]}"), Site::on_ground(Tile::new(0, 0)));
    let world_with = |kinds: &[(&str, i32)]| {
        let add = |all: &mut Vec<_>| all.extend(kinds.iter().map(|&(name, y)| bend(name, y)));
        flat_world_of(catalogue_with(|file| add(file["pieces"].as_array_mut().unwrap())), 16, 255)
    };
    let error = blueprint.place(&mut world_with(&[("left", 1)]), &site.mirror()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "blueprint `yard`, piece 1: the catalogue has no mirror image of the kind `left`"
    );
    let [plain, mirrored] = [site, site.mirror()].map(|site| {
        let mut world = world_with(&[("left", 1), ("right", -1)]);
        blueprint.place(&mut world, &site).unwrap();
        world
    });
    assert_eq!(cells(&mirrored, false), cells(&plain, true));
}

/// Every built-in kind under another name, turned and about another origin, or only those that nothing can stand in for.
fn own_catalogue(is_whole: bool) -> Catalogue {
    const NEEDED: [&str; 7] = ["parapet", "door", "tile", "hatch", "block", "ladder", "stairs"];
    catalogue_with(|file| {
        let kinds = file["pieces"].as_array_mut().unwrap();
        kinds.retain(|kind| is_whole || NEEDED.contains(&kind["kind"].as_str().unwrap()));
        for kind in kinds {
            kind["plays"] = kind["kind"].clone();
            kind["kind"] = format!("my {}", kind["plays"].as_str().unwrap()).into();
            for cell in kind["cells"].as_array_mut().unwrap() {
                let [x, y, z] = ["x", "y", "z"].map(|axis| cell[axis].as_i64().unwrap());
                (cell["x"], cell["y"], cell["z"]) = ((y + 2).into(), (-x - 1).into(), (z + 1).into());
                if let Some(walls) = cell.get_mut("walls") {
                    *walls = if walls[0] == "east" { "south" } else { "east" }.into();
                }
            }
        }
    })
}

fn on_a_slope(catalogue: Catalogue) -> World {
    let (mut world, area) =
        (World::new(catalogue), VoxelBox::new(Voxel::new(-64, -64, -20), Voxel::new(63, 63, 30)));
    world.load(&TerrainBox::from_heights(area, None, |tile| 50 * tile.x + 20 * tile.y).unwrap()).unwrap();
    world
}

fn hamlet(world: &mut World) -> Result<Town, wallwalk_core::Error> {
    let table = "x,y,floor_z,length,width,bearing_deg,storeys,wall,roof,door_dx,door_dy\n\
                 -12,-10,,8,6,30,2,stone,thatch,0,-1\n9,8,,9,7,0,1,timber,thatch,-1,0";
    Town::build(world, &BuildingsTable::read("town.csv", table.as_bytes())?, &TownOptions::default())
}

#[test]
fn kinds_that_play_the_built_in_ones_make_the_same_houses_footings_and_towns() {
    let [built_in, own] = [Catalogue::builtin(), own_catalogue(true)].map(|catalogue| {
        let mut world = on_a_slope(catalogue);
        assert_eq!(hamlet(&mut world).unwrap().buildings.iter().flatten().count(), 2);
        let house = Blueprint::shipped("house").unwrap();
        let built = house.place(&mut world, &Site::on_ground(Tile::new(15, -20)).mirror()).unwrap();
        assert!(built.pieces.len() > house.piece_count(), "it needs footings");
        cells(&world, false)
    });
    assert!(own == built_in);
}

#[test]
fn seven_kinds_are_enough_for_a_town() {
    let mut world = on_a_slope(own_catalogue(false));
    for building in hamlet(&mut world).unwrap().buildings {
        let building = building.unwrap();
        let walked = reachable(&world, BodyId::DEFAULT, Mover::ANYONE, building.street, |_| true);
        let roamed = reachable(&world, BodyId::DEFAULT, Mover::ANIMAL, building.street, |_| true);
        assert!(building.storeys.iter().all(|storey| walked.contains(storey) && !roamed.contains(storey)));
    }
    assert_stands_by_itself(&world);

    let lacking =
        catalogue_with(|file| file["pieces"].as_array_mut().unwrap().retain(|kind| kind["kind"] != "door"));
    assert_eq!(
        hamlet(&mut on_a_slope(lacking)).unwrap_err().to_string(),
        "for a town, the catalogue needs the kind `door` in its built-in shape, or a kind that `plays` it"
    );
}
