//! The moves that a chunk stores are those of the step rule, whoever built them and however tall it is.

use std::collections::{BTreeMap, VecDeque};

use wallwalk_core::path::PathOptions;
use wallwalk_core::{Place, Snapshot, Tile, Voxel, World};
use wallwalk_testkit::{Dice, flat_world};

use crate::reference::Reference;
use crate::scene::{Village, ogre, options, try_put};

/// Checks the cost of every place that can be reached, and tells how many there are.
fn check_reach(world: &World, from: Place, options: &PathOptions) -> usize {
    let reach: BTreeMap<_, _> =
        world.reachable(from, u64::MAX, options).unwrap().places.into_iter().collect();
    assert_eq!(reach, Reference::new(world, options).costs(from));
    reach.len()
}

#[test]
fn snapshots_that_are_searched_late_and_out_of_order_mislead_no_world() {
    let mut reached = 0;
    for seed in 0..12 {
        let (mut village, mut held) = (Village::new(seed, Tile::new(0, 0)), VecDeque::<Snapshot>::new());
        let movers = [(); 3].map(|()| village.options(false));
        for _ in 0..40 {
            (0..village.dice.pick(&[0, 1, 1, 2, 3, 30])).for_each(|_| village.edit());
            held.push_back(village.world.snapshot());
            held.drain(..held.len().saturating_sub(village.dice.roll(2..12) as usize));
            let (world, options) =
                (&held[village.dice.roll(0..held.len() as i32) as usize], village.dice.pick(&movers));
            let walker = world.walker(options.body, &options.mover).unwrap();
            if let Ok(from) =
                walker.nearest(Place::new(village.dice.roll(-9..9), village.dice.roll(-9..9), 0), 6)
            {
                reached += check_reach(world, from, &options);
            }
        }
    }
    assert!(reached > 20_000, "{reached}");
}

#[test]
fn a_tower_with_more_storeys_than_are_stored_is_walked_as_the_rule_says() {
    let (mut world, mut dice) = (flat_world(4, 0), Dice(1));
    let wide = ogre(&mut world);
    let height = |storey: i32| 4 * storey;
    for (storey, at) in (1..20).flat_map(|storey| (0..36).map(move |at| (storey, at))) {
        // With a few tiles missing, a storey is not the same level in every column.
        let at = Voxel::new(at % 6 - 3, at / 6 - 3, height(storey));
        _ = (dice.roll(0..25) > 0).then(|| try_put(&mut world, "tile", at, 0));
        _ = (dice.roll(0..8) == 0)
            .then(|| try_put(&mut world, "narrow-wall", at.offset(0, 0, 1), dice.roll(0..4)));
    }
    for (storey, body) in (1..20).flat_map(|storey| [(storey, Default::default()), (storey, wide)]) {
        let options = options(|options| options.body = body);
        let walker = world.walker(body, &options.mover).unwrap();
        let from = walker.nearest(Place::new(0, 0, height(storey) * 255 + 128), 3).unwrap();
        assert!(check_reach(&world, from, &options) > if body == wide { 0 } else { 20 }, "storey {storey}");
    }
}
