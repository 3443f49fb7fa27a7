//! Edits and queries together, on the maps that change.

use std::time::Instant;

use wallwalk_bench::{Figure, geometric_mean, record};
use wallwalk_core::path::{Path, PathOptions};
use wallwalk_testkit::{ChangingMap, MapCommand, changing_maps};

use crate::astar::AStar;

/// Each side takes this many commands in its turn, so that both meet the same load.
const TURN: usize = 100;

pub fn measure() {
    let Some(maps) = changing_maps() else { return };
    let (ours, theirs): (Vec<_>, Vec<_>) = maps.iter().map(race).unzip();
    let mean = Figure::time("all commands on a changing map, geometric mean; A*", geometric_mean(&ours));
    record(mean.against(geometric_mean(&theirs), 20.0));
}

/// Our time and the peer's, for all of a map's commands, once.
fn race(ChangingMap { map, commands }: &ChangingMap) -> (f64, f64) {
    let (options, mut world, mut astar) = (PathOptions::default(), map.world(), AStar::new(map));
    let check = |cost, length| assert!(ChangingMap::agrees(cost, length), "{cost:?} for {length:?}");
    let (mut edits, mut queries, mut theirs) = (0.0, 0.0, 0.0);
    for turn in commands.chunks(TURN) {
        for command in turn {
            match *command {
                MapCommand::Edit(ref tiles) => add(&mut edits, || ChangingMap::edit(&mut world, tiles)),
                MapCommand::Query(from, to, length) => {
                    add(&mut queries, || {
                        check(
                            world.path(from, to, &options).ok().filter(Path::is_found).map(|path| path.cost),
                            length,
                        )
                    });
                }
            }
        }
        for command in turn {
            add(&mut theirs, || match *command {
                MapCommand::Edit(ref tiles) => astar.edit(tiles),
                MapCommand::Query(from, to, length) => {
                    check(astar.path(from, to).map(|path| path.1.into()), length)
                }
            });
        }
    }
    record(Figure::time(format!("all commands on {}; A*", map.name), edits + queries).beside(theirs));
    record(Figure::time("of those, the edits", edits));
    (edits + queries, theirs)
}

fn add(nanoseconds: &mut f64, work: impl FnOnce()) {
    let began = Instant::now();
    work();
    *nanoseconds += began.elapsed().as_nanos() as f64;
}
