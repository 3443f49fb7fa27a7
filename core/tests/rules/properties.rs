//! What must hold after any run of edits.

use proptest::collection::vec;
use proptest::prelude::*;
use wallwalk_core::{
    BodyId, Catalogue, Direction, Insertion, Mover, Place, Placement, Refusal, Tile, Turns, Voxel, VoxelBox,
    World,
};
use wallwalk_testkit::seeded;

use crate::reference::{Reference, Walk};
use crate::scene::{Edit, Frame, REACH, area, body_ids, movers, scene, voxel, warm};

/// Every step of every 1-wide body, put back into the scene's own frame.
fn steps(world: &World, frame: Frame) -> Vec<(Place, usize, Result<i32, Refusal>)> {
    let (mut all, lift) = (Vec::new(), 255 * frame.offset.z);
    for walker in (0..3).map(|body| world.walker(BodyId::from_index(body), Mover::ANIMAL).unwrap()) {
        for tile in area().tiles() {
            let Tile { x, y } = frame.voxel(Voxel::new(tile.x, tile.y, 0)).tile();
            for (surface, index) in
                walker.surfaces(Tile::new(x, y)).unwrap().flat_map(|it| (0..10).map(move |index| (it, index)))
            {
                let turned =
                    if index < 8 { (index + 2 * usize::from(frame.turns.count())) % 8 } else { index };
                let to = walker.step(Place::new(x, y, surface.height), Direction::ALL[turned]);
                all.push((
                    Place::new(tile.x, tile.y, surface.height - lift),
                    index,
                    to.map(|to| to.height - lift),
                ));
            }
        }
    }
    all
}

fn stabilities(world: &World) -> Vec<u16> {
    world.pieces().map(|piece| piece.stability).collect()
}

fn walks_by_the_rules(world: &World, first_mover: usize, feet: i32) -> Result<(), TestCaseError> {
    let (rules, movers) = (Reference::of(world), movers());
    for ((id, body), mover) in body_ids().zip(movers.iter().cycle().skip(first_mover)) {
        let (walker, slow) = (world.walker(id, mover).unwrap(), Walk::new(&rules, body, mover));
        for tile in area().tiles() {
            let (found, spots) = (walker.surfaces(tile).into_iter().flatten(), slow.surfaces(tile));
            prop_assert_eq!(
                found.map(|it| (it.height, it.ceiling, it.exits, it.built, it.landing)).collect::<Vec<_>>(),
                spots
                    .iter()
                    .map(|it| (it.height, it.ceiling, it.exits, it.built, it.landing))
                    .collect::<Vec<_>>(),
                "{:?} at {:?}",
                body,
                tile
            );
            for (spot, direction) in
                spots.iter().flat_map(|spot| Direction::ALL.map(|direction| (*spot, direction)))
            {
                let to = walker.step(Place::new(tile.x, tile.y, spot.height), direction);
                prop_assert_eq!(
                    to.ok().map(|to| to.height),
                    slow.step(tile, spot, direction),
                    "{:?} {:?} {:?} {:?}",
                    body,
                    tile,
                    spot,
                    direction
                );
            }
            let to = walker.ground(Place::new(tile.x, tile.y, feet));
            prop_assert_eq!(to.ok().map(|to| to.height), slow.ground(tile, feet), "{:?} at {:?}", body, tile);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn verdicts_and_stability_equal_a_settle_from_nothing(scene in scene()) {
        let mut world = scene.ground(Frame::default());
        for edit in &scene.edits {
            if let Edit::Place(placement) = edit {
                let verdict = world.check(placement).map_err(|error| error.refusal().unwrap());
                prop_assert_eq!(verdict, Reference::of(&world).verdict(placement));
            }
            edit.apply(&mut world, Frame::default());
            prop_assert_eq!(stabilities(&world), Reference::of(&world).stabilities(), "after {:?}", edit);
        }
    }

    #[test]
    fn would_fall_names_what_a_removal_dooms(scene in scene()) {
        let world = scene.play(Frame::default());
        let already = Reference::of(&world).doomed();
        for piece in world.pieces().step_by(3) {
            let mut trial = world.clone();
            trial.remove(piece.id).unwrap();
            let mut doomed = Reference::of(&trial).doomed();
            doomed.retain(|id| !already.contains(id));
            prop_assert_eq!(world.would_fall(piece.id).unwrap(), doomed);
        }
    }

    #[test]
    fn surfaces_steps_and_regrounding_follow_the_rules(scene in scene(), feet in -600..1500) {
        let world = scene.play(Frame::default());
        walks_by_the_rules(&world, scene.edits.len(), feet)?;
    }

    #[test]
    fn so_do_steps_under_and_between_many_floors(scene in scene(), floors in vec((voxel(), 0..7), 60..200)) {
        let mut world = scene.play(Frame::default());
        let floor = world.catalogue().kind_id("floor").unwrap();
        for (at, storey) in floors {
            let placement = Placement::new(floor, Voxel::new(at.x.min(REACH - 1), at.y.min(REACH - 1), 3 * storey + 1));
            Edit::Insert(placement).apply(&mut world, Frame::default());
        }
        walks_by_the_rules(&world, scene.edits.len(), 0)?;
    }

    #[test]
    fn a_moved_and_turned_world_answers_the_same(
        scene in scene(),
        (x, y, z) in (-3_999_900..3_999_900, -3_999_900..3_999_900, -31_900..31_900),
        turns in 0..4,
    ) {
        let frame = Frame { offset: Voxel::new(x, y, z), turns: Turns::new(turns) };
        let (here, there) = (scene.play(Frame::default()), scene.play(frame));
        prop_assert_eq!(stabilities(&here), stabilities(&there));
        prop_assert_eq!(steps(&here, Frame::default()), steps(&there, frame));
    }

    #[test]
    fn a_fresh_build_in_any_order_and_box_size_answers_the_same(scene in scene(), size in 1..10_i32, order in any::<u32>()) {
        let world = scene.play(Frame::default());
        let shuffle = |key: i32| (key as u32 ^ order).wrapping_mul(0x9e37_79b1);
        let (mut boxes, VoxelBox { min, max }) = (Vec::new(), area());
        for Tile { x, y } in area().tiles().filter(|tile| (tile.x - min.x) % size == 0 && (tile.y - min.y) % size == 0) {
            for z in (min.z..=max.z).step_by(size as usize) {
                let far = Voxel::new((x + size - 1).min(REACH), (y + size - 1).min(REACH), z + size - 1);
                boxes.push(world.terrain(VoxelBox::new(Voxel::new(x, y, z), far)).unwrap());
            }
        }
        boxes.sort_by_key(|part| shuffle(part.bounds().min.x * 400 + part.bounds().min.y * 20 + part.bounds().min.z));
        let mut pieces: Vec<_> = world.pieces().collect();
        pieces.sort_by_key(|piece| shuffle(piece.id.key() as i32));

        let mut fresh = World::new(Catalogue::builtin());
        fresh.set_settings(world.settings());
        let (early, late) = boxes.split_at(order as usize % (boxes.len() + 1));
        early.iter().for_each(|part| fresh.load(part).unwrap());
        for piece in &pieces {
            let mut insertion = Insertion::from(piece);
            insertion.grounded = false;
            fresh.insert(&insertion).unwrap();
        }
        late.iter().for_each(|part| fresh.load(part).unwrap());
        warm(&mut fresh, Frame::default());

        prop_assert!(pieces.iter().all(|piece| fresh.piece(piece.id) == Some(*piece)));
        prop_assert!(world.chunks().into_iter().all(|chunk| fresh.chunk_hash(chunk) == world.chunk_hash(chunk)));
        prop_assert_eq!(steps(&fresh, Frame::default()), steps(&world, Frame::default()));
    }

    #[test]
    fn a_snapshot_never_changes(scene in scene(), later in scene()) {
        let mut world = scene.play(Frame::default());
        let (snapshot, before) = (world.snapshot(), (world.hash(), steps(&world, Frame::default())));
        later.edits.iter().for_each(|edit| edit.apply(&mut world, Frame::default()));
        prop_assert_eq!((snapshot.hash(), steps(&snapshot, Frame::default())), before);
    }

    #[test]
    fn streaming_terrain_out_and_in_brings_nothing_down(scene in scene(), edge in -REACH..=REACH) {
        let mut world = scene.play(Frame::default());
        let (before, terrain) = (world.hash(), world.terrain(area()).unwrap());
        let standing = stabilities(&world);
        world.unload(Tile::new(edge, -REACH), Tile::new(REACH, REACH)).unwrap();
        prop_assert_eq!(stabilities(&world), standing);
        world.load(&terrain).unwrap();
        prop_assert_eq!(world.hash(), before);
    }
}
