//! A goal walled into 16×16 m on a 512 m map.

use wallwalk_bench::{Figure, record, time_each};
use wallwalk_core::path::{Outcome, PathOptions};
use wallwalk_core::{Block, Place, Placement, Turns, Voxel, VoxelBox, World};
use wallwalk_testkit::{Dice, flat_world, maps};

/// The least corner of the walled square, which lies over four chunks.
const CORNER: i32 = 248;

fn wall_in(world: &mut World) {
    let (low, high) = (CORNER, CORNER + 15);
    let inside = VoxelBox::new(Voxel::new(low, low, 0), Voxel::new(high, high, 2));
    world.edit_terrain(inside, Block::AIR).unwrap();
    for piece in world.pieces_in(inside).unwrap() {
        world.remove(piece).unwrap();
    }
    let wall = world.catalogue().kind_id("narrow-wall").unwrap();
    for along in low..=high {
        for (x, y, turns) in [(high, along, 0), (along, low, 1), (low, along, 2), (along, high, 3)] {
            world.place(&Placement::new(wall, Voxel::new(x, y, 0)).turned(Turns::new(turns))).unwrap();
        }
    }
}

pub fn measure() {
    let mut dice = Dice(1);
    let mut open = flat_world(512, 0);
    for chunk in open.chunks().into_iter().filter(|chunk| chunk.x < 0 || chunk.y < 0) {
        open.unload_chunk(chunk).unwrap();
    }
    let starts = (0..200).map(|_| Place::new(dice.roll(0..512), dice.roll(0..512), 0)).collect();
    let mut scenes: Vec<(String, World, Vec<Place>)> = vec![("open ground".into(), open, starts)];
    for map in maps().into_iter().flatten().filter(|map| map.open.len() == 512) {
        let starts = map.queries.iter().step_by(map.queries.len() / 200).map(|query| query.0).collect();
        scenes.push((map.name.clone(), map.world(), starts));
    }
    let goal = Place::new(CORNER + 8, CORNER + 8, 0);
    for (index, (name, mut world, mut starts)) in scenes.into_iter().enumerate() {
        wall_in(&mut world);
        starts.retain(|start| (start.x - goal.x).abs().max((start.y - goal.y).abs()) > 8);
        let mut options = PathOptions::default();
        assert!(
            starts
                .iter()
                .all(|&from| world.path(from, goal, &options).unwrap().outcome == Outcome::Unreachable)
        );
        let verdict = time_each("walled in", &starts, |&from| world.path(from, goal, &options));
        record(Figure::time(format!("a walled-in goal on {name}"), verdict));
        if index == 0 {
            options.partial = true;
            let partial = time_each("partial", &starts, |&from| world.path(from, goal, &options));
            record(Figure::time(format!("a walled-in goal on {name}, with a partial path"), partial));
        }
    }
}
