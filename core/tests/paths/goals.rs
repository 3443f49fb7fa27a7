//! Each kind of goal, the reasons for no search, and the budget.

use wallwalk_core::path::{Goal, Outcome, PathOptions, SIDE_COST};
use wallwalk_core::sight::Stance;
use wallwalk_core::{Error, PieceId, Place, Point, Refusal, TerrainBox, Tile};
use wallwalk_testkit::flat_world;

use crate::reference::{Reference, walk};
use crate::scene::{Village, at, ogre, options, pen, put};

#[test]
fn beside_a_place_is_never_across_a_wall() {
    let mut world = flat_world(16, 0);
    let end = |world: &wallwalk_core::World, options: &PathOptions| {
        world.path(at(9, 0), Goal::Beside(at(0, 0)), options).unwrap().steps.last().copied()
    };
    put(&mut world, "pillar", [0, 0, 0], 0);
    assert_eq!(end(&world, &PathOptions::default()), Some(at(1, 0)));
    let body = ogre(&mut world);
    let path =
        world.path(at(-9, 0), Goal::Beside(at(0, 0)), &options(|options| options.body = body)).unwrap();
    assert_eq!(path.steps.last(), Some(&at(-2, 0)));
    put(&mut world, "wall", [0, 0, 0], 0);
    assert_eq!(end(&world, &PathOptions::default()), Some(at(0, -1)));
}

#[test]
fn a_piece_is_reached_where_it_can_be_touched() {
    let mut world = flat_world(16, 0);
    let wall = put(&mut world, "wall", [0, 0, 0], 0);
    let pillar = put(&mut world, "pillar", [0, 5, 0], 0);
    let hatch = put(&mut world, "hatch", [0, -5, 3], 0);
    let high = put(&mut world, "wall", [0, -9, 3], 0);
    for (piece, y, end) in [
        (wall, 0, Some(at(1, 0))),
        (pillar, 5, Some(at(1, 5))),
        (hatch, -5, Some(at(0, -5))),
        (high, -9, None),
    ] {
        let path = world.path(at(9, y), Goal::Piece(piece), &PathOptions::default()).unwrap();
        assert_eq!(path.steps.last().copied(), end);
    }
}

#[test]
fn a_sight_goal_costs_the_least_of_all_places_that_see_the_point() {
    let mut found = 0;
    for seed in 0..80 {
        let mut village = Village::new(seed, Tile::new(0, 0));
        let options = village.options(false);
        let places = village.places(&options);
        let Some(&from) = places.first() else { continue };
        let (world, mark, range) = (&village.world, village.dice.pick(&places), village.dice.roll(1..9));
        let point = Point::new(mark.x * 256 + village.dice.roll(0..256), mark.y * 256 + 9, mark.height + 100);
        let sees = |place: Place| {
            let eye = world.eye(Stance::new(options.body, place)).unwrap();
            let squared: f64 = eye.metres().iter().zip(point.metres()).map(|(a, b)| (a - b).powi(2)).sum();
            squared <= f64::from(range * range) && world.sight(eye, point) == Ok(true)
        };
        let costs = Reference::new(world, &options).costs(from);
        let least = costs.iter().filter(|(place, _)| sees(**place)).map(|(_, cost)| *cost).min();
        let goal = Goal::Sight { point, range: range as u32 * 256 };
        let path = world.path(from, goal, &options).unwrap();
        assert_eq!(path.is_found().then(|| walk(world, &path, &options)), least, "seed {seed}");
        assert_eq!(world.flow_field(goal, &[from], &options).unwrap().cost(from), least, "seed {seed}");
        found += usize::from(path.is_found());
    }
    assert!(found > 30, "{found}");
}

#[test]
fn a_search_that_cannot_begin_says_why() {
    let (world, usual) = (flat_world(16, 0), PathOptions::default());
    let why = |from, goal: Goal| world.path(from, goal, &usual).unwrap_err();
    let air = Place::new(0, 0, 900);
    assert_eq!(why(air, at(1, 1).into()), Refusal::NoSurface.into());
    assert_eq!(why(air, at(99, 1).into()), Refusal::Unloaded.into());
    assert_eq!(why(at(99, 1), at(1, 1).into()), Refusal::Unloaded.into());
    assert_eq!(why(at(1, 1), Goal::Beside(at(99, 1))), Refusal::Unloaded.into());
    assert_eq!(why(at(1, 1), Goal::Piece(PieceId::from_key(5))), Refusal::Gone.into());
    assert!(matches!(
        why(at(1, 1), Goal::Sight { point: Point::default(), range: u32::MAX }),
        Error::Limit(_)
    ));
    for wild in [Place::new(i32::MAX, 0, 0), Place::new(0, i32::MIN, 0), Place::new(0, 0, i32::MIN)] {
        assert!(matches!(why(wild, at(1, 1).into()), Error::Invalid(_)));
        assert!(matches!(why(at(1, 1), wild.into()), Error::Invalid(_)));
        assert!(matches!(why(at(1, 1), Goal::Beside(wild)), Error::Invalid(_)));
        assert_eq!(world.flow_field(at(1, 1), &[], &usual).unwrap().next(wild), None);
    }
    assert_eq!(world.path(at(1, 1), air, &usual).unwrap().outcome, Outcome::Unreachable);
}

#[test]
fn a_walled_in_goal_takes_work_by_its_walls_and_not_by_the_map() {
    let mut world = flat_world(256, 0);
    pen(&mut world, 16);
    for (from, to) in [(at(-250, -200), at(8, 8)), (at(8, 8), at(-250, -200))] {
        let path = world.path(from, to, &PathOptions::default()).unwrap();
        assert_eq!((path.outcome, path.steps.len()), (Outcome::Unreachable, 0));
        assert!(path.work < 1000, "{}", path.work);
    }
    let path = world.path(at(-250, -200), at(12, 8), &options(|options| options.partial = true)).unwrap();
    assert_eq!((path.outcome, path.steps.last()), (Outcome::Partial, Some(&at(16, 8))));
    assert!(path.work < 5000, "{}", path.work);
}

#[test]
fn a_goal_far_from_anywhere_gets_a_partial_path_without_a_search_of_the_void() {
    let mut world = flat_world(64, 0);
    world.load(&TerrainBox::flat(Tile::new(3_000_000, 0), Tile::new(3_000_001, 1), 0).unwrap()).unwrap();
    let unlimited = options(|options| (options.partial, options.budget) = (true, u32::MAX));
    for (to, end) in [(at(3_000_000, 0), at(63, 0)), (Place::new(5, 5, 30_000 * 255), at(5, 5))] {
        let path = world.path(at(-60, -50), to, &unlimited).unwrap();
        assert_eq!((path.outcome, path.steps.last()), (Outcome::Partial, Some(&end)));
        assert!(path.work < 400_000, "{}", path.work);
    }
}

#[test]
fn a_budget_ends_the_work_and_keeps_what_is_sure() {
    let world = flat_world(256, 0);
    let short = options(|options| options.budget = 100);
    let path = world.path(at(-250, -250), at(250, 200), &short).unwrap();
    assert_eq!(path.outcome, Outcome::OutOfBudget);
    assert!((100..400).contains(&path.work) && path.steps.len() > 1, "{path:?}");
    assert_eq!(walk(&world, &path, &short), path.cost);

    let field = world.flow_field(at(0, 0), &[], &short).unwrap();
    assert_eq!(
        (field.is_complete(), field.cost(at(200, 0)), field.cost(at(3, 0))),
        (false, None, Some(3 * SIDE_COST))
    );
    let (cut, whole) = (
        world.reachable(at(0, 0), u64::MAX, &short).unwrap(),
        world.reachable(at(0, 0), 20 * SIDE_COST, &PathOptions::default()).unwrap(),
    );
    assert!(
        !cut.complete && whole.complete && cut.places.len() > 80 && whole.places.starts_with(&cut.places)
    );
    assert_eq!(whole.places.last().unwrap().1, 20 * SIDE_COST);
}

#[test]
fn a_tower_of_more_levels_than_are_stored_is_climbed() {
    let mut world = flat_world(8, 0);
    for storey in 0..40 {
        put(&mut world, "ladder", [0, 0, 3 * storey], 0);
        put(&mut world, "floor", [1, 0, 3 * storey + 3], 0);
    }
    let (top, usual) = (Place::new(2, 1, 120 * 255 + 128), PathOptions::default());
    let path = world.path(at(-3, 0), top, &usual).unwrap();
    assert_eq!(walk(&world, &path, &usual), (3 + 240 + 1) * SIDE_COST + 3363);
    assert_eq!(world.flow_field(top, &[], &usual).unwrap().cost(at(-3, 0)), Some(path.cost));
}
