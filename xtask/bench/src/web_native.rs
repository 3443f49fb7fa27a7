//! The native half of the topic `web`: makes the queries, times them here, and writes both to a file for Node.

use std::fs;

use serde_json::{Value, json};
use wallwalk_bench::{time, time_each};
use wallwalk_core::demo::castle_world;
use wallwalk_core::{BodyId, Direction, Mover, Place, World};

const QUERIES: usize = 4096;
const RAY_METRES: f64 = 30.0;

fn main() {
    let file = std::env::args().nth(1).expect("usage: web-native FILE");
    let scenes: Value = [2_000, 20_000].into_iter().map(scene).collect();
    fs::write(file, scenes.to_string()).expect("cannot write the queries");
}

fn scene(pieces: usize) -> Value {
    let (world, castle) = castle_world(1, pieces).expect("the demo castle stands");
    let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).expect("the default body is registered");
    let mut places = Vec::new();
    for tile in castle.bounds.tiles() {
        let surfaces = walker.surfaces(tile).into_iter().flatten();
        places.extend(surfaces.map(|surface| Place::new(tile.x, tile.y, surface.height)));
    }
    let mut dice = wallwalk_testkit::Dice(1);
    let asked: Vec<_> = (0..QUERIES).map(|_| (dice.pick(&places), dice.roll(0..3600) as usize)).collect();
    let batches = [steps(&world, &asked), rays(&world, &asked)];
    json!({"pieces": pieces, "hash": format!("{:016x}", world.hash()), "batches": batches})
}

/// Steps in all eight directions. Natively they start from whole units, while WASM must convert from metres.
fn steps(world: &World, asked: &[(Place, usize)]) -> Value {
    let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).expect("the default body is registered");
    let step = |&(from, turn): &(Place, usize)| walker.step(from, Direction::ALL[turn % 8]);
    let row =
        |&(from, turn): &(Place, usize)| [from.x.into(), from.y.into(), from.metres(), (turn % 8) as f64];
    let numbers: Vec<_> = asked.iter().flat_map(row).collect();
    let answers: Vec<_> = asked.iter().map(|query| step(query).map_or_else(|why| why as u8, |_| 0)).collect();
    json!({"name": "a batched step", "numbers": numbers, "answers": answers, "native": time_each("steps", asked, step)})
}

/// Level rays from the eye, to every side.
fn rays(world: &World, asked: &[(Place, usize)]) -> Value {
    let row = |&(from, turn): &(Place, usize)| {
        let (x, y, z) = (f64::from(from.x) + 0.5, f64::from(from.y) + 0.5, from.metres() + 1.75);
        let (north, east) = (turn as f64 / 10.0).to_radians().sin_cos();
        [x, y, z, x + RAY_METRES * east, y + RAY_METRES * north, z]
    };
    let numbers: Vec<_> = asked.iter().flat_map(row).collect();
    let mut answers = vec![0; asked.len()];
    let all = time("rays", || world.sight_many(&numbers, &mut answers).expect("the rays are in range"));
    json!({"name": "a batched 30 m ray", "numbers": numbers, "answers": answers, "native": all / asked.len() as f64})
}
