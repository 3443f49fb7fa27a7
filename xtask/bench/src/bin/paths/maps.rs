//! Optimal paths on the Moving AI maps.

use pathfinding::prelude::astar;
use wallwalk_bench::{Figure, each, geometric_mean, record, time_in_turn};
use wallwalk_core::path::{DIAGONAL_COST, PathOptions, SIDE_COST, cost_to_metres};
use wallwalk_core::{Direction, Insertion, Place};
use wallwalk_testkit::{Map, maps};

/// Of each map's queries, which are sorted by length, this many at even intervals.
const QUERIES: usize = 20;

/// The peer at its best: tiles as numbers, integer costs, and each tile's moves worked out beforehand.
struct Peer {
    width: i32,
    moves: Vec<u8>,
}

impl Peer {
    fn new(map: &Map) -> Self {
        let width = map.open[0].len() as i32;
        let open =
            |x: i32, y: i32| map.open.get(y as usize).and_then(|row| row.get(x as usize)) == Some(&true);
        let moves = |tile: i32| {
            let (x, y) = (tile % width, tile / width);
            let allowed = |&way: &usize| {
                let (dx, dy) = Direction::ALL[way].offset();
                open(x + dx, y + dy) && open(x + dx, y) && open(x, y + dy)
            };
            (0..8).filter(allowed).map(|way| 1 << way).sum()
        };
        Self { width, moves: (0..width * map.open.len() as i32).map(moves).collect() }
    }

    fn path(&self, from: Place, to: Place) -> (Vec<u32>, u32) {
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
        astar(&number(from), next, estimate, |&tile| tile == number(to)).expect("every query has a path")
    }
}

pub fn measure() {
    let Some(maps) = maps() else { return };
    let (options, mut all_ours, mut all_peers) = (PathOptions::default(), Vec::new(), Vec::new());
    for map in maps {
        let (name, mut world, peer) = (&map.name, map.world(), Peer::new(&map));
        let queries: Vec<_> =
            (0..QUERIES).map(|n| map.queries[(2 * n + 1) * map.queries.len() / (2 * QUERIES)]).collect();
        for &(from, to, length) in &queries {
            let cost = world.path(from, to, &options).unwrap().cost;
            assert_eq!(cost, u64::from(peer.path(from, to).1));
            assert!((cost_to_metres(cost) - length).abs() <= 0.01);
        }
        let mut peer = each(&queries, |&(from, to, _)| peer.path(from, to));
        let [ours, theirs] =
            time_in_turn([&mut each(&queries, |&(from, to, _)| world.path(from, to, &options)), &mut peer]);
        record(Figure::time(format!("a path on {name}"), ours).against(theirs, 2.0));
        all_ours.push(ours);
        all_peers.push(theirs);
        if map.open.len() < 512 {
            continue;
        }

        // The piece is put back, so that the answers stay the published ones. Both edits are in the time.
        let pieces: Vec<_> = world.pieces().collect();
        let nearest = |at: Place| {
            pieces.iter().min_by_key(|piece| (piece.origin.x - at.x).abs() + (piece.origin.y - at.y).abs())
        };
        let edited: Vec<_> =
            queries.iter().map(|&(from, to, _)| (from, to, *nearest(from).unwrap())).collect();
        let mut after_a_fall = each(&edited, |(from, to, piece)| {
            world.remove(piece.id).unwrap();
            world.insert(&Insertion::from(piece)).unwrap();
            world.take_events();
            world.path(*from, *to, &options)
        });
        let [ours, theirs] = time_in_turn([&mut after_a_fall, &mut peer]);
        record(Figure::time(format!("a path on {name}, just after an edit"), ours).against(theirs, 10.0));
    }
    let mean = Figure::time("a path on the maps, geometric mean", geometric_mean(&all_ours));
    record(mean.against(geometric_mean(&all_peers), 4.0));
}
