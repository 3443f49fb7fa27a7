//! Who sees whom, tick after tick.

use std::time::{Duration, Instant};

use wallwalk_bench::{Figure, record, time_custom};
use wallwalk_core::perception::{Observer, Perception, Target};
use wallwalk_core::{BodyId, Direction, Insertion, Mover, Place, Point};

use crate::scene::{Scene, distance};

/// Observers and 50 targets, with a range that takes in a tenth of the pairs. Each tick 5% take a step.
pub fn measure(scene: &mut Scene, count: usize) {
    let mut walks: Vec<[Place; 2]> = Vec::new();
    while walks.len() < count + 50 {
        let (index, direction) = (scene.below(scene.places.len()), Direction::ALL[scene.below(8)]);
        let from = scene.places[index];
        walks.extend(scene.world.step(BodyId::DEFAULT, Mover::ANYONE, from, direction).map(|to| [from, to]));
    }
    let feet = |walk: &[Place; 2]| Point::new(walk[0].x * 256, walk[0].y * 256, walk[0].height);
    let (looking, standing) = walks.split_at(count);
    let mut gaps: Vec<f64> =
        looking.iter().flat_map(|a| standing.iter().map(|b| distance(feet(a), feet(b)))).collect();
    gaps.sort_by(f64::total_cmp);
    let range = (gaps[gaps.len() / 10] * 256.0) as u32;
    let mut observers: Vec<_> =
        (0..).zip(looking).map(|(id, walk)| Observer::new(id, walk[0].into(), range)).collect();
    let mut targets: Vec<_> = (0..).zip(standing).map(|(id, walk)| Target::new(id, walk[0].into())).collect();
    let pieces = scene.world.pieces_in(scene.castle.bounds).unwrap();

    for (what, rebuilt, one_by_one) in
        [("", 0, false), (", pair by pair", 0, true), (", 50 pieces rebuilt", 50, false)]
    {
        let mut cache = Perception::default();
        let took = time_custom("perception", |ticks| {
            let mut took = Duration::ZERO;
            for _ in 0..ticks {
                for _ in 0..rebuilt {
                    let id = pieces[scene.below(pieces.len())];
                    let piece = scene.world.remove(id).unwrap();
                    scene.world.insert(&Insertion::from(&piece)).unwrap();
                }
                scene.world.tick();
                scene.world.take_events();
                let stances = observers.iter_mut().map(|observer| &mut observer.stance);
                for (stance, walk) in
                    stances.chain(targets.iter_mut().map(|target| &mut target.stance)).zip(&walks)
                {
                    if scene.below(20) == 0 {
                        stance.at = walk[usize::from(stance.at == walk[0])];
                    }
                }
                let start = Instant::now();
                std::hint::black_box(if one_by_one {
                    let pairs = observers
                        .iter()
                        .flat_map(|observer| targets.iter().map(move |target| (observer, target)));
                    pairs
                        .filter(|(observer, target)| cache.sees(&scene.world, observer, target) == Ok(true))
                        .count()
                } else {
                    cache.survey(&scene.world, &observers, &targets).unwrap().seen.len()
                });
                took += start.elapsed();
            }
            took
        });
        let name = scene.name(&format!("a tick of {count} observers by 50 targets{what}"));
        record(Figure::time(name, took));
    }
}
