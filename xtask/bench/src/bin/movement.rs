//! Characters in the demo castle, with Rapier's character controller on the same boxes as the peer.

use std::time::Duration;

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, SharedShape, Vector};
use wallwalk_bench::{Figure, each, record, shorten, time, time_each, time_in_turn};
use wallwalk_core::demo::{Castle, CastleOptions};
use wallwalk_core::path::PathOptions;
use wallwalk_core::walk::{Character, Input};
use wallwalk_core::{BodyId, Mover, Place, Point, Tile, World};
use wallwalk_testkit::{Dice, flat_world};

const RUNNERS: usize = 200;
const SECONDS: u32 = 2;
/// From the feet to the middle of the peer's shape, which hovers by its controller's offset.
const MIDDLE: Vector = Vector::new(0.0, 0.0, 1.02);

/// Where a character starts, and its input in each tick.
type Run = (Point, Vec<Input>);

fn main() {
    shorten(Duration::from_millis(500));
    for (pieces, rate) in [(2000, 60), (2000, 20), (20_000, 60)] {
        // Level ground is one box to the peer, which is the cheapest that it can be.
        let (mut world, mut options) = (flat_world(160, 255), CastleOptions::default());
        options.pieces = pieces;
        let castle = Castle::build(&mut world, &options).expect("the demo castle stands");
        race(&world, &castle, rate);
        if rate == 60 {
            beside_the_race(&world, &castle);
        }
    }
}

fn vector(point: Point) -> Vector {
    Vector::from_array(point.metres().map(|metres| metres as f32))
}

/// Runs from all over the castle, with a new direction twice a second and a jump now and then.
fn runs(world: &World, castle: &Castle, rate: u32) -> Vec<Run> {
    let (walker, mut dice) = (world.walker(BodyId::DEFAULT, Mover::ANIMAL).unwrap(), Dice(1));
    let column = |tile: Tile| {
        let surfaces = walker.surfaces(tile).unwrap().filter(|surface| !surface.landing);
        surfaces.map(move |surface| walker.feet(Place::new(tile.x, tile.y, surface.height)))
    };
    let starts: Vec<_> = castle.bounds.tiles().flat_map(column).collect();
    let run = |_| {
        let (start, mut inputs) = (dice.pick(&starts), Vec::new());
        for _ in 0..2 * SECONDS {
            let input = Input::toward(dice.roll(-99..100).into(), dice.roll(-99..100).into()).unwrap();
            let jumps = dice.one_in(8);
            inputs.extend((0..rate / 2).map(|tick| input.jumping(jumps && tick == 0)));
        }
        (start, inputs)
    };
    (0..RUNNERS).map(run).collect()
}

fn physics(world: &World) -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    let boxes = world.chunks().into_iter().flat_map(|chunk| world.collision_boxes(chunk));
    let ground = (Vector::new(-160.0, -160.0, -1.0), Vector::new(160.0, 160.0, 1.0));
    for (low, high) in boxes.map(|it| (vector(it.min), vector(it.max))).chain([ground]) {
        let half = ((high - low) / 2.0).max(Vector::splat(0.005));
        let collider = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(low.midpoint(high));
        physics.insert_collider(collider, None);
    }
    physics.step();
    physics
}

fn race(world: &World, castle: &Castle, rate: u32) {
    let (runs, physics) = (runs(world, castle, rate), physics(world));
    let (walker, queries) = (world.walker(BodyId::DEFAULT, Mover::ANIMAL).unwrap(), physics.query_pipeline());
    let stride = |&(character, input): &(Character, Input)| walker.stride(character, input, rate).unwrap();
    let (mut strides, mut ends) = (Vec::new(), Vec::new());
    for (start, inputs) in &runs {
        let end = inputs.iter().fold(Character::standing(*start), |character, &input| {
            strides.push((character, input));
            stride(&(character, input)).character
        });
        ends.push(vector(end.feet));
    }

    let (max_height, min_width) = (CharacterLength::Absolute(0.52), CharacterLength::Absolute(0.1));
    let controller = KinematicCharacterController {
        up: Vector::Z,
        autostep: Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies: false }),
        snap_to_ground: Some(max_height),
        ..Default::default()
    };
    let tick = 1.0 / rate as f32;
    let shift = |shape: &SharedShape, &(at, by): &(Vector, Vector)| {
        controller.move_shape(tick, &queries, &**shape, &Pose::from_translation(at), by, drop)
    };
    // Each side is timed on the moves of its own runs, so that neither starts where it could not have got.
    let moves_of = |shape: &SharedShape| {
        let (mut moves, mut alike) = (Vec::new(), 0);
        for ((start, inputs), end) in runs.iter().zip(&ends) {
            let (mut at, mut rise, mut grounded) = (vector(*start) + MIDDLE, 0.0, true);
            for input in inputs {
                let [east, north] = input.direction().map(|part| 5.0 * part as f32);
                let launch = if input.jump { 40.0_f32.sqrt() } else { 0.0 };
                rise = if grounded { launch } else { rise } - 20.0 * tick;
                moves.push((at, Vector::new(east, north, rise) * tick));
                let moved = shift(shape, &moves[moves.len() - 1]);
                (at, grounded) = (at + moved.translation, moved.grounded && rise <= 0.0);
            }
            alike += usize::from((at - MIDDLE).distance(*end) < 1.0);
        }
        println!("{alike} of {RUNNERS} runs end within 1 m of ours");
        assert!(2 * alike > RUNNERS, "the two do not do the same work");
        moves
    };
    let (cuboid, capsule) = (SharedShape::cuboid(0.3, 0.3, 0.97), SharedShape::capsule_z(0.67, 0.3));
    let [ours, as_cuboid, as_capsule] = time_in_turn([
        &mut each(&strides, stride),
        &mut each(&moves_of(&cuboid), |it| shift(&cuboid, it)),
        &mut each(&moves_of(&capsule), |it| shift(&capsule, it)),
    ]);
    let name = format!("a character's tick at {rate} a second, against Rapier, {} pieces", castle.pieces);
    record(Figure::time(name, ours).against(as_cuboid.min(as_capsule), 5.0));
}

fn beside_the_race(world: &World, castle: &Castle) {
    let name = |what: &str| format!("{what}, {} pieces", castle.pieces);
    let mut options = PathOptions::default();
    options.mover = Mover::new(1);
    let way = |&from: &Place| world.path(from, castle.keep_top, &options).unwrap().steps;
    let paths: Vec<_> = castle.outside.iter().step_by(8).map(way).collect();
    let took = time_each("straighten", &paths, |steps| world.straighten(steps, &options).unwrap());
    record(Figure::time(name("pulling taut a path from outside to the keep's top"), took));

    let chunk = castle.goal.tile().chunk();
    let took = time("boxes", || world.collision_boxes(chunk));
    record(Figure::time(name("the collision boxes of a chunk of the keep"), took));
    record(Figure::time(name("their version"), time("version", || world.collision_version(chunk))));
}
