//! Paths that are pulled taut.

use wallwalk_core::path::{Costs, MAX_TAUT_STEPS, PathOptions};
use wallwalk_core::{BodyId, Error, Place, Point, Tile};
use wallwalk_testkit::flat_world;

use crate::scene::{REACH, Village, at, options, try_put};

fn length(points: &[Point]) -> f64 {
    points.windows(2).map(|leg| f64::from(leg[1].x - leg[0].x).hypot((leg[1].y - leg[0].y).into())).sum()
}

#[test]
fn a_slide_follows_every_leg_but_a_ladder_or_a_drop() {
    let (mut places, mut corners) = (0, 0);
    for seed in 0..120 {
        let Village { world, mut dice, .. } = Village::new(seed, Tile::new(0, 0));
        let options = options(|options| options.body = BodyId::from_index(dice.pick(&[0, 0, 0, 1, 3, 5])));
        let walker = world.walker(options.body, &options.mover).unwrap();
        let mut place = || {
            let tile = Tile::new(dice.roll(-REACH..REACH), dice.roll(-REACH..REACH));
            Some(Place::new(tile.x, tile.y, walker.surfaces(tile).ok()?.last()?.height))
        };
        for path in (0..10).filter_map(|_| world.path(place()?, place()?, &options).ok()) {
            let points = world.straighten(&path.steps, &options).unwrap();
            let middles: Vec<_> = path.steps.iter().map(|&at| walker.feet(at)).collect();
            assert_eq!((points.first(), points.last()), (middles.first(), middles.last()));
            assert!(length(&points) <= length(&middles) + 150.0);
            for leg in points.windows(2) {
                let slid = walker.slide(leg[0], Point::new(leg[1].x - leg[0].x, leg[1].y - leg[0].y, 0));
                let is_a_climb = (leg[0].x, leg[0].y) == (leg[1].x, leg[1].y);
                let is_a_drop = options.body != BodyId::DEFAULT
                    && leg[1].z < leg[0].z
                    && middles.windows(2).any(|step| step == leg);
                assert!(is_a_climb || is_a_drop || slid.unwrap().to == leg[1], "seed {seed}: {leg:?}");
            }
            (places, corners) = (places + middles.len(), corners + points.len());
        }
    }
    assert!(places > 4000 && 2 * corners < places, "{corners} corners for {places} places");
}

#[test]
fn open_ground_has_no_dog_leg_and_a_wall_makes_two_corners_at_most() {
    let (mut world, options) = (flat_world(128, 0), PathOptions::default());
    let corners = |world: &wallwalk_core::World| {
        let path = world.path(at(-100, -20), at(90, 33), &options).unwrap();
        world.straighten(&path.steps, &options).unwrap().len() - 2
    };
    assert_eq!(corners(&world), 0);
    (-60..20).for_each(|y| _ = try_put(&mut world, "narrow-wall", [0, y, 0].into(), 0));
    assert!((1..=2).contains(&corners(&world)));
}

#[test]
fn no_leg_cuts_across_ground_that_the_path_has_avoided_for_its_price() {
    let costs = Costs::default().area(Tile::new(-3, -3), Tile::new(3, 3), 9.0).unwrap();
    let (world, options) = (flat_world(32, 0), options(|options| options.costs = costs));
    let path = world.path(at(-10, 0), at(10, 0), &options).unwrap();
    let points = world.straighten(&path.steps, &options).unwrap();
    for (leg, part) in points.windows(2).flat_map(|leg| (0..100).map(move |part| (leg, part))) {
        let along = |from: i32, to: i32| (from + (to - from) * part / 100) >> 8;
        assert!(along(leg[0].x, leg[1].x).abs().max(along(leg[0].y, leg[1].y).abs()) > 3, "{points:?}");
    }
    let long = vec![at(0, 0); MAX_TAUT_STEPS + 1];
    assert!(matches!(world.straighten(&long, &options), Err(Error::Limit(_))));
}
