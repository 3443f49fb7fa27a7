//! Times side steps at random places in a castle, and writes those steps to the file that is its argument, so that
//! the benchmarks of GDScript and C# take the very same ones.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use wallwalk_core::demo::castle_world;
use wallwalk_core::{BodyId, Direction, Mover, Place, Side};

const PIECES: usize = 2000;
const STEPS: usize = 4096;
const ROUNDS: usize = 500;

fn main() -> Result<(), Box<dyn Error>> {
    let (world, castle) = castle_world(1, PIECES)?;
    let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE)?;
    let mut places = Vec::new();
    for tile in castle.bounds.tiles() {
        places.extend(walker.surfaces(tile)?.map(|surface| Place::new(tile.x, tile.y, surface.height)));
    }
    let mut dice = wallwalk_testkit::Dice(1);
    let steps: Vec<(Place, Direction)> =
        (0..STEPS).map(|_| (dice.pick(&places), dice.pick(&Side::ALL).into())).collect();

    let (mut times, mut taken) = (Vec::new(), 0);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let tried = steps
            .iter()
            .map(|&(from, way)| black_box(&world).step(BodyId::DEFAULT, Mover::ANYONE, from, way));
        taken = tried.filter(|to| black_box(to).is_ok()).count();
        times.push(start.elapsed().as_secs_f64() * 1e9 / STEPS as f64);
    }
    times.sort_by(f64::total_cmp);

    let rows =
        steps.iter().map(|(at, way)| (f64::from(at.x) + 0.5, at.metres(), f64::from(at.y) + 0.5, *way as u8));
    let job = serde_json::json!({"pieces": PIECES, "taken": taken, "steps": rows.collect::<Vec<_>>()});
    std::fs::write(std::env::args().nth(1).ok_or("name the file to write")?, job.to_string())?;
    println!("{}", times[ROUNDS / 2]);
    Ok(())
}
