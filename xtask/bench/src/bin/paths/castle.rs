//! Steps, searches and flow fields in the demo castle.

use wallwalk_bench::{Figure, each, record, time, time_in_turn};
use wallwalk_core::demo::{Castle, castle_world};
use wallwalk_core::path::{PathOptions, Price};
use wallwalk_core::{BodyId, Direction, Insertion, Mover, Place, Tile, World};
use wallwalk_testkit::Dice;

/// The usual size of castle for a crowd.
const CROWD_CASTLE: usize = 20_000;

/// Measures in a castle of so many pieces.
pub fn measure(pieces: usize) {
    let usual = pieces == CROWD_CASTLE;
    let (mut world, castle) = castle_world(1, pieces).unwrap();
    let name = format!("{pieces} pieces");
    steps(&world, &castle, &name);
    if pieces < CROWD_CASTLE {
        return;
    }

    let mut owner = PathOptions::default();
    owner.mover = Mover::new(1);
    let mut breaker = PathOptions::default();
    breaker.break_price = Price::per_hp(0.1).ok();
    let mobs = crowd(&world, &castle);
    for (who, options) in [("through doors", &owner), ("breaking in", &breaker)] {
        let ways = || {
            let field = world.flow_field(castle.goal, &mobs, options).unwrap();
            mobs.iter().map(|&mob| field.path(mob).expect("every mob has a way").cost).collect::<Vec<_>>()
        };
        assert_eq!(ways()[0], world.path(mobs[0], castle.goal, options).unwrap().cost);
        record(Figure::time(format!("500 mobs' ways to one goal, {who}, {name}"), time("flow", ways)));
    }
    let [through_doors, breaking] = time_in_turn([
        &mut each(&mobs[..10], |&mob| world.path(mob, castle.goal, &owner)),
        &mut each(&mobs[..10], |&mob| world.path(mob, castle.goal, &breaker)),
    ]);
    let figure =
        Figure::time(format!("one path that breaks into the keep, {name}; one through doors"), breaking);
    record(figure.against(through_doors, 0.2));

    if usual {
        let mut path = world.path(mobs[0], castle.goal, &breaker).unwrap();
        let piece = world.piece(castle.wooden[0]).unwrap();
        let unchanged = world.clone();
        world.remove(piece.id).unwrap();
        world.insert(&Insertion::from(&piece)).unwrap();
        let copies = time("copy", || path.clone());
        let changed = time("check", || assert_eq!(path.clone().check(&world, 0), None));
        record(Figure::time("is a path still good, after an edit", changed - copies));
        record(Figure::time(
            "is a path still good, with no edit",
            time("check", || path.check(&unchanged, 0)),
        ));
    }
}

/// Single steps from random surfaces of every level, in random directions, allowed or not.
fn steps(world: &World, castle: &Castle, name: &str) {
    let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap();
    let surfaces = |tile: Tile| {
        walker.surfaces(tile).unwrap().map(move |surface| Place::new(tile.x, tile.y, surface.height))
    };
    let (places, mut dice): (Vec<_>, _) = (castle.bounds.tiles().flat_map(surfaces).collect(), Dice(1));
    let [sides, diagonals]: [Vec<_>; 2] = [0, 1].map(|first| {
        let mut step = || (dice.pick(&places), Direction::ALL[(first + 2 * dice.roll(0..4)) as usize]);
        (0..20_000).map(|_| step()).collect()
    });
    // The least that any step must do: find 16 bytes for each of its two columns.
    let (corner, width) =
        (castle.bounds.min.tile().offset(-1, -1), castle.bounds.max.x - castle.bounds.min.x + 3);
    let columns: Vec<u128> = (0..(width * (castle.bounds.max.y - corner.y + 2)) as u128).collect();
    let column = |tile: Tile| columns[((tile.y - corner.y) * width + tile.x - corner.x) as usize];
    let step =
        |&(from, direction): &(Place, Direction)| world.step(BodyId::DEFAULT, Mover::ANYONE, from, direction);
    let [side, diagonal, flat] = time_in_turn([
        &mut each(&sides, step),
        &mut each(&diagonals, step),
        &mut each(&sides, |&(from, direction)| {
            let (x, y) = direction.offset();
            column(from.tile()) ^ column(from.tile().offset(x, y))
        }),
    ]);
    record(Figure::time(format!("a side step, {name}"), side).at_most(200.0));
    record(Figure::time(format!("a side step, {name}; two reads of a flat array"), side).against(flat, 0.5));
    record(Figure::time(format!("a diagonal step, {name}"), diagonal).at_most(3.0 * side));
}

/// 500 places on all sides of the castle, outside its walls.
fn crowd(world: &World, castle: &Castle) -> Vec<Place> {
    let (walker, mut dice) = (world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap(), Dice(2));
    let near = |_| {
        let at = dice.pick(&castle.outside);
        walker.nearest(Place::new(at.x + dice.roll(-2..3), at.y + dice.roll(-2..3), at.height), 4).unwrap()
    };
    (0..500).map(near).collect()
}
