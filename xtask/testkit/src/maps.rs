//! The Moving AI benchmark maps.

use std::fs;
use std::path::Path;

use wallwalk_core::{Catalogue, Change, Place, Placement, TerrainBox, Tile, Voxel, World};

/// A grid map, and its queries.
pub struct Map {
    /// Its file name without the ending.
    pub name: String,
    /// Row by row, whether each tile is open.
    pub open: Vec<Vec<bool>>,
    /// Start, goal, and the published optimal length.
    pub queries: Vec<(Place, Place, f64)>,
}

/// Every outside map, by name; `None` if skipped.
pub fn maps() -> Option<Vec<Map>> {
    let folder = crate::outside_data()?.join("maps");
    let read = |file: String| fs::read_to_string(folder.join(file)).unwrap();
    let query = |line: &str| {
        let mut numbers = line.split_whitespace().rev().map(|word| word.parse::<f64>().unwrap());
        let [length, to_y, to_x, y, x] = std::array::from_fn(|_| numbers.next().unwrap());
        (Place::new(x as i32, y as i32, 0), Place::new(to_x as i32, to_y as i32, 0), length)
    };
    let row = |line: &str| line.chars().map(|tile| tile == '.').collect();
    let map = |name: String| Map {
        open: read(format!("{name}.map")).lines().skip(4).map(row).collect(),
        queries: read(format!("{name}.map.scen"))
            .lines()
            .skip(1)
            .filter(|line| !line.is_empty())
            .map(query)
            .collect(),
        name,
    };
    Some(names_in(&folder, ".map").into_iter().map(map).collect())
}

/// The names of a folder's files with one ending, less that, sorted.
pub(crate) fn names_in(folder: &Path, ending: &str) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = files.filter_map(|file| Some(file.strip_suffix(ending)?.into())).collect();
    names.sort();
    names
}

impl Map {
    /// Level ground at height 0, with a pillar on each blocked tile.
    pub fn world(&self) -> World {
        let mut world = World::new(Catalogue::builtin());
        let last = Tile::new(self.open[0].len() as i32 - 1, self.open.len() as i32 - 1);
        world.load(&TerrainBox::flat(Tile::new(0, 0), last, 0).unwrap()).unwrap();
        let pillar = world.catalogue().kind_id("pillar").unwrap();
        let blocked = (0..).zip(&self.open).flat_map(|(y, row)| {
            (0..).zip(row).filter(|&(_, open)| !open).map(move |(x, _)| Voxel::new(x, y, 0))
        });
        let placed = world.change_many(blocked.map(|at| Change::Insert(Placement::new(pillar, at).into())));
        assert!(placed.iter().all(Result::is_ok));
        world.take_events();
        world
    }
}
