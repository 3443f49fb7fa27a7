//! Times random steps in the demo castle, and writes them to a file for a binding's benchmark to take too.
//!
//! The file holds the operations that make the world, then a line for each step: x, y, height, the direction's
//! number, and 1 if it is allowed. The last line printed is the time of one step in nanoseconds.

use std::error::Error;

use wallwalk_bench::time_each;
use wallwalk_core::op::Session;
use wallwalk_core::{BodyId, Catalogue, Direction, Mover, Place};

const WORLD: [&str; 2] = [r#"{"op": "demo_ground"}"#, r#"{"op": "demo_castle"}"#];
const STEPS: usize = 4096;

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("usage: steps FILE")?;
    let mut session = Session::new(Catalogue::builtin());
    for op in WORLD {
        session.apply_json(op)?;
    }
    let world = session.world();
    let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE)?;
    let castle = world.pieces().filter_map(|piece| world.piece_bounds(piece.id)).reduce(|a, b| a.union(b));
    let mut steps = Vec::new();
    for tile in castle.ok_or("the castle has no pieces")?.tiles() {
        for surface in walker.surfaces(tile)? {
            let from = Place::new(tile.x, tile.y, surface.height);
            steps.extend(Direction::ALL[..8].iter().step_by(2).map(|&side| (from, side)));
        }
    }
    let mut dice = wallwalk_testkit::Dice(1);
    let steps: Vec<_> = (0..STEPS).map(|_| dice.pick(&steps)).collect();

    let step = |&(from, side): &(Place, Direction)| world.step(BodyId::DEFAULT, Mover::ANYONE, from, side);
    let lines = steps.iter().map(|asked @ (from, side)| {
        format!("{} {} {} {} {}", from.x, from.y, from.metres(), *side as u8, u8::from(step(asked).is_ok()))
    });
    std::fs::write(file, WORLD.map(String::from).into_iter().chain(lines).collect::<Vec<_>>().join("\n"))?;
    println!("{}", time_each("a step", &steps, step));
    Ok(())
}
