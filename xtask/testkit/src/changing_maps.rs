//! The maps of the Grid-based Path Planning Competition, which change between queries.

use std::fs;

use wallwalk_core::path::cost_to_metres;
use wallwalk_core::{Change, PieceId, Place, Placement, Tile, Voxel, World};

use crate::Map;

/// A map that begins all open, and what then happens on it.
pub struct ChangingMap {
    /// The map at the start, with no queries.
    pub map: Map,
    /// In order.
    pub commands: Vec<MapCommand>,
}

/// One thing that happens on a changing map.
pub enum MapCommand {
    /// The tiles that a patch changes, and whether each is now open.
    Edit(Vec<(Tile, bool)>),
    /// Start, goal, and the published optimal length if there is a path.
    Query(Place, Place, Option<f64>),
}

/// Every outside map that changes, by name; `None` if skipped.
pub fn changing_maps() -> Option<Vec<ChangingMap>> {
    let folder = crate::outside_data()?.join("maps/dynamic");
    let read =
        |name: &str, ending: &str| fs::read_to_string(folder.join(format!("{name}.{ending}"))).unwrap();
    let names = crate::maps::names_in(&folder, ".scen");
    Some(names.iter().map(|name| parse(name, &read(name, "scen"), &read(name, "patch"))).collect())
}

fn parse(name: &str, scenario: &str, patches: &str) -> ChangingMap {
    let patches: Vec<Vec<&str>> =
        patches.split("\npatch ").skip(1).map(|it| it.lines().skip(4).collect()).collect();
    let size =
        |key: &str| scenario.lines().find_map(|line| line.strip_prefix(key)?.trim().parse().ok()).unwrap();
    let mut open = vec![vec![true; size("width")]; size("height")];
    let map = Map { name: name.into(), open: open.clone(), queries: Vec::new() };
    let command = |line: &str| {
        let numbers: Vec<f64> = line.split_whitespace().skip(2).map(|word| word.parse().unwrap()).collect();
        let place = |at: usize| Place::new(numbers[at] as i32, numbers[at + 1] as i32, 0);
        if line.starts_with('Q') {
            return MapCommand::Query(place(0), place(2), Some(numbers[4]).filter(|&length| length >= 0.0));
        }
        let mut changed = Vec::new();
        for (y, row) in (place(1).y..).zip(&patches[numbers[0] as usize]) {
            for (x, is_open) in (place(1).x..).zip(row.chars().map(|tile| tile == '.')) {
                if std::mem::replace(&mut open[y as usize][x as usize], is_open) != is_open {
                    changed.push((Tile::new(x, y), is_open));
                }
            }
        }
        MapCommand::Edit(changed)
    };
    let lines = scenario.lines().filter(|line| line.starts_with(['P', 'Q']));
    ChangingMap { map, commands: lines.map(command).collect() }
}

impl ChangingMap {
    /// Whether a path's cost is a published length, or there is neither.
    pub fn agrees(cost: Option<u64>, length: Option<f64>) -> bool {
        (cost.map_or(-1.0, cost_to_metres) - length.unwrap_or(-1.0)).abs() <= 0.001
    }

    /// Makes an edit in the map's [world](Map::world), by placing and removing pillars.
    pub fn edit(world: &mut World, tiles: &[(Tile, bool)]) {
        let pillar = world.catalogue().kind_id("pillar").unwrap();
        let change = |&(Tile { x, y }, is_open): &(Tile, bool)| {
            let id = PieceId::from_key(1 + ((y as u64) << 16 | x as u64));
            let mut placement = Placement::new(pillar, Voxel::new(x, y, 0));
            placement.id = Some(id);
            if is_open { Change::Remove(id) } else { Change::Insert(placement.into()) }
        };
        assert!(world.change_many(tiles.iter().map(change)).iter().all(Result::is_ok));
        world.take_events();
    }
}
