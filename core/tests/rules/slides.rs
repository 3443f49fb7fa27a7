//! What must hold of any slide.

use proptest::prelude::*;
use wallwalk_core::walk::{Character, Gait, Input, Slid};
use wallwalk_core::{
    Body, BodyId, ChunkPos, Direction, Insertion, Mover, Place, Placement, Point, Refusal, Turns, Voxel,
    VoxelBox, Walker, World,
};
use wallwalk_testkit::{Dice, flat_world, seeded};

use crate::scene::{Frame, REACH, area, body_ids, scene};

/// A coordinate within some tiles of 0. As often as not the box, or its middle, is at a border or a unit off that.
fn across(dice: &mut Dice, tiles: i32, radius: i32) -> i32 {
    let on_edge = dice.pick(&[0, radius, -radius]) + dice.pick(&[-1, 0, 0, 1]);
    256 * dice.roll(-tiles..tiles + 1) + if dice.one_in(2) { on_edge } else { dice.roll(0..256) }
}

fn point(dice: &mut Dice, tiles: i32, radius: i32) -> Point {
    let z =
        255 * dice.roll(-1..6) + if dice.one_in(2) { dice.pick(&[0, 64, 128]) } else { dice.roll(0..255) };
    Point::new(across(dice, tiles, radius), across(dice, tiles, radius), z)
}

/// A move of up to 25 m that ends as [`point`] does. It is level, or along an axis or a diagonal, now and then.
fn move_from(dice: &mut Dice, from: Point, radius: i32) -> Point {
    let tiles = dice.pick(&[1, 3, 3, 17]);
    let to = point(dice, tiles, radius);
    let (x, y) = (to.x - from.x % 256, to.y - from.y % 256);
    let (x, y) = dice.pick(&[(x, y), (x, y), (x, y), (x, 0), (0, y), (x, x), (x, -x)]);
    Point::new(x, y, dice.pick(&[0, 0, -20, to.z - from.z, -3000]))
}

/// Some hundred slides of a body, most of them from where the last one ended.
fn wander(walker: &Walker<'_>, body: &Body, seed: u64) -> Vec<(Point, Point, Result<Slid, Refusal>)> {
    let (mut dice, mut last) = (Dice(seed), None);
    let slide = |_| {
        let from = last.filter(|_| !dice.one_in(5)).unwrap_or_else(|| point(&mut dice, REACH, body.radius()));
        let by = move_from(&mut dice, from, body.radius());
        let slid = walker.slide(from, by).map_err(|error| error.refusal().unwrap());
        last = slid.ok().map(|slid| slid.to);
        (from, by, slid)
    };
    (0..150).map(slide).collect()
}

/// The corners of all that is solid, from the blocks and from the boxes that a physics engine would get.
fn solids(world: &World) -> Vec<(Point, Point)> {
    let VoxelBox { min, max } = area();
    let voxels = area().tiles().flat_map(|tile| (min.z..=max.z).map(move |z| Voxel::new(tile.x, tile.y, z)));
    let terrain = voxels.filter_map(|voxel| {
        let (fill, low) =
            (world.block(voxel)?.solid(), Point::new(voxel.x * 256, voxel.y * 256, voxel.z * 255));
        (fill > 0).then_some((low, Point::new(low.x + 256, low.y + 256, low.z + i32::from(fill))))
    });
    let chunks = [(-1, -1), (-1, 0), (0, -1), (0, 0)].map(|(x, y)| ChunkPos::new(x, y));
    terrain
        .chain(chunks.iter().flat_map(|&it| world.collision_boxes(it)).map(|it| (it.min, it.max)))
        .collect()
}

/// What is in a body's box. One that stands may have its head down by a built step.
fn inside(solids: &[(Point, Point)], body: &Body, feet: Point, grounded: bool) -> Option<(Point, Point)> {
    solids.iter().copied().find(|(low, high)| {
        let ducks = grounded && low.x != high.x && low.y != high.y;
        let head = feet.z + if ducks { (body.height - body.built_step).max(1) } else { body.height };
        (low.x < feet.x + body.radius() && feet.x - body.radius() < high.x)
            && (low.y < feet.y + body.radius() && feet.y - body.radius() < high.y)
            && (low.z < head && feet.z < high.z)
    })
}

fn turned(by: Point, turns: Turns) -> Point {
    let (x, y) = turns.apply(by.x, by.y);
    Point::new(x, y, by.z)
}

/// A scene turns about the middle of the tile at its origin.
fn framed(at: Point, Frame { offset, turns }: Frame) -> Point {
    let at = turned(Point::new(at.x - 128, at.y - 128, at.z), turns);
    Point::new(at.x + 128 + 256 * offset.x, at.y + 128 + 256 * offset.y, at.z + 255 * offset.z)
}

fn put(world: &mut World, kind: &str, at: [i32; 3], turns: i32) {
    let placement = Placement::new(world.catalogue().kind_id(kind).unwrap(), at.into());
    world.insert(&Insertion::from(placement.turned(Turns::new(turns)))).unwrap();
}

/// Walls 6 m high and a lid round the tiles −2 to 2, with all sorts of pieces in and about them.
fn sealed_room(dice: &mut Dice) -> World {
    let mut world = flat_world(32, 0);
    for (along, turns, z) in (-2..=2).flat_map(|a| (0..4).flat_map(move |t| [0, 3].map(|z| (a, t, z)))) {
        let (x, y) = Turns::new(turns).apply(2, along);
        put(&mut world, dice.pick(&["narrow-wall", "narrow-window", "door"]), [x, y, z], turns);
    }
    for (x, y) in (-2..=2).flat_map(|x| (-2..=2).map(move |y| (x, y))) {
        put(&mut world, dice.pick(&["tile", "small-roof", "hatch"]), [x, y, 6], 0);
    }
    for _ in 0..dice.roll(0..25) {
        let kind =
            wallwalk_core::KindId::from_index(dice.roll(0..world.catalogue().kinds().len() as i32) as u16);
        let at = Voxel::new(dice.roll(-3..4), dice.roll(-3..4), dice.roll(0..5));
        _ = world.insert(&Placement::new(kind, at).turned(Turns::new(dice.roll(0..4))).into());
    }
    world
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn nobody_ends_inside_anything_solid(scene in scene(), seed: u64) {
        let world = scene.play(Frame::default());
        let solids = solids(&world);
        for (id, body) in body_ids() {
            for (from, by, slid) in wander(&world.walker(id, Mover::ANIMAL).unwrap(), &body, seed) {
                let found = slid.ok().and_then(|slid| inside(&solids, &body, slid.to, slid.grounded));
                prop_assert_eq!(found, None, "{:?} from {:?} by {:?}: {:?}", id, from, by, slid);
            }
        }
    }

    #[test]
    fn slides_are_the_same_anywhere_and_at_any_turn(
        scene in scene(), seed: u64, turns in 0..4, offset in (-70_000..70_000, -99..99, -40..40),
    ) {
        let frame = Frame { offset: Voxel::new(offset.0, offset.1, offset.2), turns: Turns::new(turns) };
        let (world, moved) = (scene.play(Frame::default()), scene.play(frame));
        for (id, body) in body_ids() {
            let walker = moved.walker(id, Mover::ANYONE).unwrap();
            for (from, by, slid) in wander(&world.walker(id, Mover::ANYONE).unwrap(), &body, seed) {
                // With no move, nothing says which of two equal ways out of a wall to take.
                if (by.x, by.y) == (0, 0) {
                    continue;
                }
                let told = |slid: Slid, to| (to, slid.grounded, slid.pieces(), slid.met.map(|(met, _)| met));
                let there = walker.slide(framed(from, frame), turned(by, frame.turns));
                prop_assert_eq!(
                    there.map(|slid| told(slid, slid.to)).map_err(|error| error.refusal().unwrap()),
                    slid.map(|slid| told(slid, framed(slid.to, frame))),
                    "{:?} from {:?} by {:?}", id, from, by
                );
            }
        }
    }

    #[test]
    fn a_character_stays_out_of_solids_and_runs_alike_anywhere(scene in scene(), seed: u64, turns in 0..4, swims: bool) {
        let (frame, mut dice) = (Frame { offset: Voxel::new(-9000, 33, -7), turns: Turns::new(turns) }, Dice(seed));
        let (mut worlds, mut body) = ([Frame::default(), frame].map(|frame| scene.play(frame)), Body::default());
        (body.swims, body.jump) = (swims, 500);
        let (ids, solids) = (worlds.each_mut().map(|world| world.register_body(body).unwrap()), solids(&worlds[0]));
        let [here, there] = [0, 1].map(|index| worlds[index].walker(ids[index], Mover::ANIMAL).unwrap());
        for _ in 0..12 {
            let Ok(start) = here.slide(point(&mut dice, REACH - 1, body.radius()), Point::default()) else { continue };
            let (mut runners, mut wish) = ([start.to, framed(start.to, frame)].map(Character::standing), Input::default());
            for _ in 0..60 {
                if dice.one_in(6) {
                    wish = Input::default().jumping(dice.one_in(3)).climbing(dice.roll(-1..2) as i8);
                    wish.toward = [(); 2].map(|()| dice.roll(-127..128) as i8);
                }
                let (mut other, (x, y)) = (wish, frame.turns.apply(wish.toward[0].into(), wish.toward[1].into()));
                other.toward = [x as i8, y as i8];
                let before = runners[0];
                runners = [here.stride(before, wish, 20), there.stride(runners[1], other, 20)].map(|it| it.unwrap().character);
                let [own, far] = runners;
                prop_assert_eq!((framed(own.feet, frame), own.gait), (far.feet, far.gait), "{:?} {:?}", before, wish);
                let stands = here.slide(own.feet, Point::default()).is_ok_and(|slid| slid.grounded);
                let found = inside(&solids, &body, own.feet, stands).filter(|_| own.gait != Gait::Climbing);
                prop_assert_eq!(found, None, "{:?} {:?} {:?}", before, wish, own);
            }
        }
    }

    #[test]
    fn a_level_slide_is_its_moves_by_one_unit(scene in scene(), seed: u64) {
        let world = scene.play(Frame::default());
        for (id, body) in body_ids() {
            let walker = world.walker(id, Mover::ANIMAL).unwrap();
            let level = wander(&walker, &body, seed).into_iter().filter(|(_, by, _)| by.z == 0);
            for (from, by, slid) in level.filter_map(|(from, by, slid)| Some((from, by, slid.ok()?))).take(6) {
                if walker.slide(from, Point::default()).is_ok_and(|start| start.to == from) {
                    let end = units(by).fold(from, |at, unit| walker.slide(at, unit).unwrap().to);
                    prop_assert_eq!(slid.to, end, "{:?} from {:?} by {:?}", id, from, by);
                }
            }
        }
    }

    #[test]
    fn a_person_can_slide_along_every_tile_step(scene in scene()) {
        let world = scene.play(Frame::default());
        let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap();
        let places = area().tiles().flat_map(|tile| {
            walker.surfaces(tile).into_iter().flatten().map(move |it| Place::new(tile.x, tile.y, it.height))
        });
        for (from, way) in places.flat_map(|at| Direction::ALL[..8].iter().map(move |&way| (at, way))) {
            if let Ok(to) = walker.step(from, way) {
                let points = world.straighten(&[from, to], &Default::default()).unwrap();
                prop_assert_eq!([points[0], points[points.len() - 1]], [from, to].map(|at| walker.feet(at)));
                prop_assert!(points.len() == 2 || (from.x != to.x && from.y != to.y));
                for leg in points.windows(2) {
                    let slid = walker.slide(leg[0], Point::new(leg[1].x - leg[0].x, leg[1].y - leg[0].y, 0));
                    let slid = slid.map(|slid| (slid.to, slid.grounded));
                    prop_assert_eq!(slid, Ok((leg[1], true)), "{:?} {:?}", from, way);
                }
            }
        }
    }

    #[test]
    fn nobody_leaves_a_sealed_room(seed: u64) {
        let mut dice = Dice(seed);
        let mut world = sealed_room(&mut dice);
        let solids = solids(&world);
        let is_buried = |at: Point| solids.iter().any(|(low, high)| {
            (low.x..=high.x).contains(&at.x) && (low.y..=high.y).contains(&at.y) && (low.z..high.z).contains(&at.z)
        });
        for mut body in crate::scene::bodies() {
            // A body under 1 m fits through a window.
            (body.height, body.speed, body.jump) = (body.height.max(256), Some(100 * 256), 20 * 255);
            let id = world.register_body(body).unwrap();
            let (walker, mut at) = (world.walker(id, Mover::ANIMAL).unwrap(), None);
            let is_in = |at: Point| [at.x, at.y].iter().all(|it| (-511..768).contains(it)) && (0..6 * 255).contains(&at.z);
            for _ in 0..150 {
                let from = at.filter(|_| !dice.one_in(9)).unwrap_or_else(|| point(&mut dice, 2, body.radius()));
                let (by, mut runner) = (move_from(&mut dice, from, body.radius()), Character::standing(from));
                at = walker.slide(from, by).ok().filter(|_| is_in(from) && !is_buried(from)).map(|slid| slid.to);
                prop_assert!(at.is_none_or(is_in), "{:?} from {:?} by {:?} to {:?}", id, from, by, at);
                for _ in 0..if at.is_some() { 6 } else { 0 } {
                    let input = Input::toward(by.x.into(), by.y.into()).unwrap();
                    let input = input.jumping(dice.one_in(3)).climbing(dice.roll(-1..2) as i8);
                    let before = runner;
                    runner = walker.stride(runner, input, dice.pick(&[4, 20])).map_or(runner, |it| it.character);
                    prop_assert!(is_in(runner.feet), "{:?}: {:?} to {:?}", id, before, runner);
                }
            }
        }
    }
}

/// A move as moves by one unit, in the order in which a straight line makes them. On a tie the right one is first.
fn units(by: Point) -> impl Iterator<Item = Point> {
    let (east, north) = (i64::from(by.x.abs()), i64::from(by.y.abs()));
    let y_first = by.x.signum() != by.y.signum();
    let xs = (1..=east).map(|n| ((2 * n - 1) * north, y_first, Point::new(by.x.signum(), 0, 0)));
    let ys = (1..=north).map(|n| ((2 * n - 1) * east, !y_first, Point::new(0, by.y.signum(), 0)));
    let mut all: Vec<_> = xs.chain(ys).collect();
    all.sort_by_key(|&(moment, is_later, _)| (moment, is_later));
    all.into_iter().map(|(_, _, unit)| unit)
}

#[test]
fn nobody_catches_on_the_seam_between_two_walls_or_floors() {
    let (mut world, mut dice) = (flat_world(64, 0), Dice(1));
    for y in -40..40 {
        put(&mut world, dice.pick(&["narrow-wall", "narrow-window", "door"]), [0, y, 1], 0);
        put(&mut world, "pillar", [-4, y, 1], 0);
        (-3..=0).for_each(|x| put(&mut world, dice.pick(&["tile", "hatch"]), [x, y, 1], 0));
    }
    let (walker, radius) = (world.walker(BodyId::DEFAULT, Mover::ANIMAL).unwrap(), Body::default().radius());
    let hall = |x: i32| x.clamp(-768 + radius, 256 - radius);
    for _ in 0..3000 {
        let from = Point::new(hall(across(&mut dice, 3, radius)), across(&mut dice, 12, radius), 255 + 128);
        let by = move_from(&mut dice, from, radius);
        let by = Point { z: by.z.min(0), ..by };
        let slid = walker.slide(from, by).unwrap();
        assert_eq!((slid.to, slid.grounded), (Point::new(hall(from.x + by.x), from.y + by.y, from.z), true));
        assert_eq!(slid.met.is_some(), slid.to.x != from.x + by.x);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_collision_version_changes_just_when_the_boxes_do(scene in scene()) {
        let (mut world, chunk) = (scene.ground(Frame::default()), ChunkPos::new(0, -1));
        let mut fetched = (0, Vec::new());
        for edit in &scene.edits {
            edit.apply(&mut world, Frame::default());
            let now = (world.collision_version(chunk), world.collision_boxes(chunk));
            prop_assert_eq!(now.0 == fetched.0, now.1 == fetched.1, "{:?}", edit);
            fetched = now;
        }
    }
}
