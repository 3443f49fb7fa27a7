//! Optimal paths on the Moving AI maps.

use grid_pathfinding::PathingGrid;
use grid_util::{Point, ValueGrid};
use wallwalk_bench::{Figure, each, geometric_mean, record, time_in_turn};
use wallwalk_core::path::{PathOptions, cost_to_metres};
use wallwalk_core::{Insertion, Place};
use wallwalk_testkit::{Map, maps};

use crate::astar::AStar;

/// Of each map's queries, which are sorted by length, this many at even intervals.
const QUERIES: usize = 20;

pub fn measure() {
    let Some(maps) = maps() else { return };
    let all: Vec<[f64; 4]> = maps.iter().map(race).collect();
    let means =
        [0, 1, 2, 3].map(|runner| geometric_mean(&all.iter().map(|it| it[runner]).collect::<Vec<_>>()));
    report("the maps, geometric mean", means, |figure, astar| figure.against(astar, 35.0));
}

fn report(name: &str, [ours, edited, astar, jumping]: [f64; 4], judge: fn(Figure, f64) -> Figure) {
    record(judge(Figure::time(format!("a path on {name}; A*"), ours), astar));
    record(judge(Figure::time(format!("a path on {name}, just after an edit; A*"), edited), astar));
    record(Figure::time(format!("a path on {name}; grid_pathfinding"), ours).beside(jumping));
}

/// The mean time of our path, of that just after an edit, of A*'s, and of `grid_pathfinding`'s.
fn race(map: &Map) -> [f64; 4] {
    let (options, world, astar) = (PathOptions::default(), map.world(), AStar::new(map));
    let queries: Vec<_> =
        (0..QUERIES).map(|n| map.queries[(2 * n + 1) * map.queries.len() / (2 * QUERIES)]).collect();
    for &(from, to, length) in &queries {
        let cost = world.path(from, to, &options).unwrap().cost;
        assert_eq!(cost, u64::from(astar.path(from, to).unwrap().1));
        assert!((cost_to_metres(cost) - length).abs() <= 0.01);
    }

    // The piece is put back, so that the answers stay the published ones. Both edits are in the time.
    let (pieces, mut edited): (Vec<_>, _) = (world.pieces().collect(), map.world());
    let nearest = |at: Place| {
        pieces.iter().min_by_key(|piece| (piece.origin.x - at.x).abs() + (piece.origin.y - at.y).abs())
    };
    let edits: Vec<_> = queries.iter().map(|&(from, to, _)| (from, to, *nearest(from).unwrap())).collect();
    let mut after_an_edit = each(&edits, |(from, to, piece)| {
        edited.remove(piece.id).unwrap();
        edited.insert(&Insertion::from(piece)).unwrap();
        edited.take_events();
        edited.path(*from, *to, &options)
    });

    let (grids, point) =
        ([true, false].map(|prunes| jump_grid(map, prunes)), |at: Place| Point::new(at.x, at.y));
    let [mut pruning, mut plain] = grids.each_ref().map(|grid| {
        each(&queries, |&(from, to, _)| grid.get_path_single_goal(point(from), point(to), false).unwrap())
    });
    let [ours, edited, astar, pruning, plain] = time_in_turn([
        &mut each(&queries, |&(from, to, _)| world.path(from, to, &options)),
        &mut after_an_edit,
        &mut each(&queries, |&(from, to, _)| astar.path(from, to)),
        &mut pruning,
        &mut plain,
    ]);
    let times = [ours, edited, astar, pruning.min(plain)];
    report(&map.name, times, Figure::beside);
    times
}

/// `grid_pathfinding`'s jump-point search. It cuts corners, so its paths are shorter than the published ones.
fn jump_grid(map: &Map, prunes: bool) -> PathingGrid {
    let mut grid = PathingGrid::new(map.open[0].len(), map.open.len(), false);
    grid.improved_pruning = prunes;
    for (y, row) in (0..).zip(&map.open) {
        (0..).zip(row).for_each(|(x, open)| grid.grid.set(x, y, !open));
    }
    grid.initialize();
    grid.generate_components();
    grid
}
