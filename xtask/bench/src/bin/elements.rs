//! Floods and fires.

use std::time::{Duration, Instant};

use wallwalk_bench::{Figure, record, time, time_custom};
use wallwalk_core::demo::castle_world;
use wallwalk_core::elements::BURN_TICKS;
use wallwalk_core::{Voxel, World};

fn main() {
    for (pieces, times) in [(20_000, 1), (200_000, 10)] {
        let (world, castle) = castle_world(1, pieces).expect("the demo castle");
        let (from, voxels) = (castle.outside[0], 100_000 * times);
        let source = Voxel::new(from.x, from.y, from.height.div_euclid(255) + 1);
        // The lowest level, in steps of 10 cm, at which that many voxels get wet: the widest such flood.
        let flood = |level: i32| world.flood(source, level, voxels).expect("a loaded source");
        let level = (from.height..).step_by(25).find(|&level| flood(level).budget_hit()).expect("a level");
        let took = time("flood", || flood(level));
        record(Figure::time(format!("a flood of {voxels} voxels"), took));

        let burning = 2000 * times as usize;
        let took = fire(world, burning);
        record(Figure::time(format!("a tick with {burning} burning pieces"), took));
    }
}

/// The mean tick over one round of burning, with pieces lit evenly in time and all over the castle. Each of
/// them spreads to neighbours that do not burn yet, which is the dearest case.
fn fire(mut world: World, burning: usize) -> f64 {
    let burns = |material| world.catalogue().material(material).is_ok_and(|material| material.burn_rate > 0);
    let mut wooden: Vec<_> =
        world.pieces().filter(|piece| burns(piece.material)).map(|piece| piece.id).collect();
    wooden.sort_by_key(|id| id.key().wrapping_mul(0x9e37_79b9_7f4a_7c15));
    for lit in wooden[..burning].chunks(burning / BURN_TICKS as usize) {
        world.tick();
        lit.iter().for_each(|&id| world.ignite(id).expect("a piece that burns"));
    }
    assert_eq!(world.burning().len(), burning);
    let round = time_custom("fire", |rounds| {
        let mut took = Duration::ZERO;
        for _ in 0..rounds {
            // A clone shares its records, so copying those that change is part of the time.
            let (mut world, start) = (world.clone(), Instant::now());
            for _ in 0..BURN_TICKS {
                world.tick();
                world.take_events();
            }
            took += start.elapsed();
        }
        took
    });
    round / BURN_TICKS as f64
}
