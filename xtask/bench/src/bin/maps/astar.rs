//! The `pathfinding` crate's A* at its best: tiles as numbers, integer costs, and each tile's moves worked out
//! beforehand.

use pathfinding::prelude::astar;
use wallwalk_core::path::{DIAGONAL_COST, SIDE_COST};
use wallwalk_core::{Direction, Place, Tile};
use wallwalk_testkit::Map;

pub struct AStar {
    width: i32,
    open: Vec<Vec<bool>>,
    moves: Vec<u8>,
}

impl AStar {
    pub fn new(map: &Map) -> Self {
        let width = map.open[0].len() as i32;
        let mut peer = Self { width, open: map.open.clone(), moves: Vec::new() };
        peer.moves =
            (0..width * map.open.len() as i32).map(|at| peer.moves_of(at % width, at / width)).collect();
        peer
    }

    fn is_open(&self, x: i32, y: i32) -> bool {
        self.open.get(y as usize).and_then(|row| row.get(x as usize)) == Some(&true)
    }

    fn moves_of(&self, x: i32, y: i32) -> u8 {
        let allowed = |&way: &usize| {
            let (dx, dy) = Direction::ALL[way].offset();
            self.is_open(x + dx, y + dy) && self.is_open(x + dx, y) && self.is_open(x, y + dy)
        };
        (0..8).filter(allowed).map(|way| 1 << way).sum()
    }

    /// Opens and blocks tiles, and works out the moves round them again.
    pub fn edit(&mut self, tiles: &[(Tile, bool)]) {
        tiles.iter().for_each(|&(tile, is_open)| self.open[tile.y as usize][tile.x as usize] = is_open);
        for Tile { x, y } in
            tiles.iter().flat_map(|(tile, _)| (0..9).map(|at| tile.offset(at % 3 - 1, at / 3 - 1)))
        {
            if self.is_open(x, y) {
                self.moves[(y * self.width + x) as usize] = self.moves_of(x, y);
            }
        }
    }

    pub fn path(&self, from: Place, to: Place) -> Option<(Vec<u32>, u32)> {
        let (side, diagonal) = (SIDE_COST as u32, DIAGONAL_COST as u32);
        let number = |place: Place| (place.y * self.width + place.x) as u32;
        let ways: [(i32, u32); 8] = std::array::from_fn(|way| {
            let (x, y) = Direction::ALL[way].offset();
            (y * self.width + x, if way % 2 == 0 { side } else { diagonal })
        });
        let next = |&tile: &u32| {
            let moves = self.moves[tile as usize];
            let open = (0..8).filter(move |way| moves >> way & 1 != 0);
            open.map(move |way| (tile.wrapping_add_signed(ways[way].0), ways[way].1))
        };
        let estimate = |&tile: &u32| {
            let (x, y) = (to.x.abs_diff(tile as i32 % self.width), to.y.abs_diff(tile as i32 / self.width));
            x.max(y) * side + x.min(y) * (diagonal - side)
        };
        astar(&number(from), next, estimate, |&tile| tile == number(to))
    }
}
