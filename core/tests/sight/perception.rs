//! The cache never changes an answer, and keeps what it should.

use proptest::prelude::*;
use wallwalk_core::perception::{Cone, Observer, Perception, PerceptionOptions, Target};
use wallwalk_core::{Door, Place, World};
use wallwalk_testkit::{flat_world, seeded};

use crate::scene::{Scene, put};

fn observer(x: i32, y: i32) -> Observer {
    Observer::new(1, Place::new(x, y, 255).into(), 30 * 256)
}

fn target(x: i32, y: i32) -> Target {
    Target::new(2, Place::new(x, y, 255).into())
}

fn perception(ticks: u32, max_pairs: usize) -> Perception {
    let mut options = PerceptionOptions::default();
    (options.ticks, options.max_pairs) = (ticks, max_pairs);
    Perception::new(options)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_cached_answer_is_never_stale(seed: u64) {
        let mut scene = Scene::new(seed, 36, 5, 60);
        let mut wide = wallwalk_core::Body::default();
        wide.width = 2;
        let bodies = [Default::default(), scene.world.register_body(wide).unwrap()];
        let stance = |scene: &mut Scene| wallwalk_core::sight::Stance::new(scene.dice.pick(&bodies), scene.place());
        let mut observers: Vec<_> = (0..20).map(|id| Observer::new(id, stance(&mut scene), 25 * 256)).collect();
        let mut targets: Vec<_> = (0..10).map(|id| Target::new(id, stance(&mut scene))).collect();
        let max_pairs = scene.dice.pick(&[60, 1000]);
        let (mut cached, mut uncached, mut earlier) = (perception(40, max_pairs), perception(0, 0), scene.world.clone());
        for round in 0..100 {
            (0..scene.dice.pick(&[0, 1, 1, 6])).for_each(|_| scene.change());
            scene.world.tick();
            if round % 45 == 44 {
                std::mem::swap(&mut scene.world, &mut earlier);
            }
            observers[round % 20].stance = stance(&mut scene);
            observers[round * 7 % 20].cone = Cone::new([1.0, scene.dice.roll(-2, 2).into(), 0.0], 200.0).ok();
            targets[round % 10].stance.at.height += scene.dice.pick(&[0, 0, 100]);
            let survey = cached.survey(&scene.world, &observers, &targets).unwrap();
            let mut pairs = |wanted: fn(Result<bool, _>) -> bool| -> Vec<[u32; 2]> {
                let all = (0..20).flat_map(|observer| (0..10).map(move |target| [observer, target]));
                all.filter(|pair| wanted(uncached.sees(&scene.world, &observers[pair[0] as usize], &targets[pair[1] as usize]))).collect()
            };
            prop_assert_eq!(survey.seen, pairs(|answer| answer == Ok(true)));
            prop_assert_eq!(survey.unloaded, pairs(|answer| answer.is_err()));
            prop_assert!(cached.stats().pairs <= max_pairs);
        }
        prop_assert!(cached.stats().hits > 1000 && uncached.stats().hits == 0);
    }
}

#[test]
fn an_entry_lasts_until_its_time_a_move_or_a_change_between() {
    let (mut world, mut cache) = (flat_world(32, 255), perception(3, 100));
    // Whether the target is seen, and whether that came from the cache.
    let mut ask = |world: &World, target: Target| {
        let hits = cache.stats().hits;
        (cache.sees(world, &observer(0, 0), &target).unwrap(), cache.stats().hits > hits)
    };
    assert_eq!(ask(&world, target(20, 20)), (true, false));
    put(&mut world, "pillar", [15, 5, 1], 0);
    put(&mut world, "block", [10, 10, 6], 0);
    (0..2).for_each(|_| _ = world.tick());
    assert_eq!(ask(&world, target(20, 20)), (true, true));
    world.tick();
    assert_eq!(ask(&world, target(20, 20)), (true, false));
    assert_eq!(ask(&world, target(9, 0)), (true, false));

    let door = put(&mut world, "door", [4, 0, 1], 0);
    assert_eq!([ask(&world, target(9, 0)), ask(&world, target(9, 0))], [(false, false), (false, true)]);
    world.set_door(door, Door { open: true, ..Door::default() }).unwrap();
    assert_eq!(ask(&world, target(9, 0)), (true, false));
}

#[test]
fn a_change_is_noticed_after_more_changes_than_are_remembered() {
    let (mut world, mut cache) = (flat_world(64, 255), perception(100, 100));
    assert_eq!(cache.sees(&world, &observer(0, 0), &target(9, 0)), Ok(true));
    put(&mut world, "wall", [4, 0, 1], 0);
    let (door, other) =
        (put(&mut world, "door", [-40, -40, 1], 0), Target::new(3, Place::new(0, 5, 255).into()));
    for round in 0..9000 {
        world.set_door(door, Door { open: round % 2 == 0, ..Door::default() }).unwrap();
        assert_eq!(cache.sees(&world, &observer(0, 0), &other), Ok(true));
    }
    assert_eq!(cache.sees(&world, &observer(0, 0), &target(9, 0)), Ok(false));
}

#[test]
fn range_and_cone_include_their_edges() {
    let (world, mut cache) = (flat_world(32, 255), Perception::default());
    let mut sees = |observer: Observer, x, y| cache.sees(&world, &observer, &target(x, y)).unwrap();
    assert_eq!([sees(observer(0, 0), 18, 24), sees(observer(0, 0), 19, 24)], [true, false]);
    let facing = |degrees| observer(0, 0).facing(Cone::new([2.0, 0.0, 0.0], degrees).unwrap());
    assert_eq!(
        [(9, 9), (9, -9), (9, 10), (-9, 0), (0, 0)].map(|(x, y)| sees(facing(90.0), x, y)),
        [true, true, false, false, true]
    );
    assert_eq!([(0, 9), (-1, 20)].map(|(x, y)| sees(facing(180.0), x, y)), [true, false]);
    assert!(sees(facing(360.0), -9, 0));
    assert!(Cone::new([1.0, 0.0, 0.0], f64::NAN).is_err() && Cone::new([0.0; 3], 90.0).is_err());
}

#[test]
fn a_cone_holds_across_the_whole_world() {
    let mut far = observer(-3_999_999, -3_999_999).facing(Cone::new([1.0, 1.0, 0.0], 1.0).unwrap());
    far.range = u32::MAX;
    let answer = Perception::default().sees(&flat_world(32, 255), &far, &target(3_999_999, 3_999_999));
    assert_eq!(answer, Err(wallwalk_core::Refusal::Unloaded));
}
