//! One destroyed wall until paths and steps know, in a building of 2,000 pieces, against Recast rebuilding its tiles.

use std::time::{Duration, Instant};

use wallwalk_bench::{Figure, Peer, record, time_in_turn};
use wallwalk_core::path::{PathOptions, cost_to_metres};
use wallwalk_core::space::height_to_metres;
use wallwalk_core::{
    BodyId, Cause, Change, Direction, Insertion, Mover, Piece, Place, Placement, Side, Turns, Voxel, World,
};
use wallwalk_testkit::flat_world;

const PIECES: usize = 2000;
const STOREYS: i32 = 5;
/// The rooms, 4 m square, east and north. South of them runs a hall with the stairs.
const ROOMS: (i32, i32) = (7, 6);
/// The size of Recast's tiles in metres, and whether it is lean: monotone regions and no detail mesh.
const SET_UPS: [(u8, bool); 4] = [(4, true), (8, true), (16, true), (4, false)];
/// The walls of one of its rounds.
const ROUND: usize = 16;

/// A wall between two rooms, and the step that it stops.
struct Victim {
    piece: Piece,
    from: Place,
    direction: Direction,
    to: Place,
}

fn main() {
    let mut world = scene(1);
    let victims = victims(&world);
    let mut peers = SET_UPS.map(|set_up| Recast::start(&world, set_up));
    peers.iter_mut().for_each(|recast| compare(&world, &victims, recast));

    let mut rounds = peers.each_mut().map(|recast| {
        let mut walls = victims.iter().cycle();
        move || walls.by_ref().take(ROUND).map(|wall| recast.destroy(wall)).sum::<f64>() / ROUND as f64
    });
    let [small, middling, large, usual] = &mut rounds;
    let (mut ten, mut for_steps) = (scene(10), scene(1));
    let [ours, larger, steps, theirs @ ..] = time_in_turn([
        &mut || destroy(&mut world, &victims, true),
        &mut || destroy(&mut ten, &victims, true),
        &mut || destroy(&mut for_steps, &victims, false),
        small,
        middling,
        large,
        usual,
    ]);
    peers.into_iter().for_each(|recast| recast.0.stop());

    let (name, best) =
        ("a destroyed wall, until paths and steps know", theirs.into_iter().fold(f64::MAX, f64::min));
    record(Figure::time(format!("{name}; Recast at its best"), ours).against(best, 250.0));
    for ((size, lean), theirs) in SET_UPS.into_iter().zip(theirs) {
        let way = if lean { "lean" } else { "with watershed and detail" };
        record(Figure::time(format!("{name}; Recast in {size} m tiles, {way}"), ours).beside(theirs));
    }
    record(Figure::time(format!("{name}, among ten such buildings"), larger));
    record(Figure::time("a destroyed wall, until steps know", steps));
}

/// A row of 32 m squares, each with the same stone building of five storeys.
fn scene(tiles: i32) -> World {
    let mut world = flat_world(32 * (tiles + 1), 255);
    let catalogue = world.catalogue().clone();
    let stone = catalogue.material_id("stone").unwrap();
    let mut pieces = Vec::new();
    let mut add = |kind: &str, x, y, z, turns| {
        let placement = Placement::new(catalogue.kind_id(kind).unwrap(), Voxel::new(x, y, z));
        pieces.push(placement.turned(Turns::new(turns)).made_of(stone));
    };
    let stairs_at = |storey: i32| 4 + 8 * (storey % 3);
    let (east, north) = (2 + 4 * ROOMS.0, 6 + 4 * ROOMS.1);
    let grid = || (2..=east).step_by(2).flat_map(|x| (2..=north).step_by(2).map(move |y| (x, y)));
    for storey in 0..=STOREYS {
        let z = 1 + 3 * storey;
        let stairwell = stairs_at(storey - 1)..stairs_at(storey - 1) + 6;
        for (x, y) in grid().filter(|&(x, y)| x < east && y < north) {
            if !(y == 2 && (1..STOREYS).contains(&storey) && stairwell.contains(&x)) {
                add("floor", x, y, z, 0);
            }
        }
        for (x, y) in grid().filter(|_| storey < STOREYS) {
            // About half of the inner walls have a doorway, which leaves some rooms sealed.
            let is_doorway = |turns: i32| {
                let mixed = ((((storey * 32 + x) * 32 + y) * 2 + turns) as u32).wrapping_mul(0x9e37_79b9);
                (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 31 == 0
            };
            let is_outer = x == 2 || x == east;
            if x % 4 == 2 && y < north && (is_outer || (y >= 6 && !(y % 4 == 2 && is_doorway(0)))) {
                add("wall", x - 1, y, z, 0);
            }
            let is_outer = y == 2 || y == north;
            if y % 4 == 2 && x < east && (is_outer || !(x % 4 == 2 && is_doorway(1))) {
                add("wall", x, y, z, 1);
            }
        }
        for y in (2..4).filter(|_| storey < STOREYS - 1) {
            add("stairs", stairs_at(storey), y, z, 0);
        }
    }
    // The roof comes last, and is left unfinished.
    pieces.truncate(PIECES);
    for tile in 0..tiles {
        world.change_many(pieces.iter().copied().map(|mut piece| {
            piece.origin.x += 32 * tile;
            Change::Insert(Insertion::from(piece))
        }));
    }
    assert_eq!(world.pieces().filter(|piece| !piece.is_doomed()).count(), PIECES * tiles as usize);
    world.take_events();
    world
}

/// Every inner wall, shuffled.
fn victims(world: &World) -> Vec<Victim> {
    let wall = world.catalogue().kind_id("wall").unwrap();
    let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap();
    let victim = |piece: Piece| {
        let direction = if piece.turns.count() == 0 { Direction::East } else { Direction::South };
        let (Voxel { x, y, z }, (east, north)) = (piece.origin, direction.offset());
        let (from, to) = (Place::new(x, y, z * 255 + 128), Place::new(x + east, y + north, z * 255 + 128));
        let is_inner = walker.stand(from) == Ok(from) && walker.stand(to) == Ok(to);
        is_inner.then_some(Victim { piece, from, direction, to })
    };
    let mut victims: Vec<_> = world.pieces().filter(|piece| piece.kind == wall).filter_map(victim).collect();
    victims.sort_by_key(|victim| victim.piece.id.key().wrapping_mul(0x9e37_79b9_7f4a_7c15));
    victims
}

/// The mean time to destroy a wall, step through the gap and, if asked, find the path through it.
///
/// What paths read is repaired when a search next needs it, so the search is counted. Recast's is not.
fn destroy(world: &mut World, victims: &[Victim], with_path: bool) -> f64 {
    let options = PathOptions::default();
    let mut took = Duration::ZERO;
    for &Victim { ref piece, from, direction, to } in victims {
        let start = Instant::now();
        world.damage(piece.id, u32::MAX, Cause::Attack(None)).unwrap();
        assert_eq!(world.step(BodyId::DEFAULT, Mover::ANYONE, from, direction), Ok(to));
        assert!(!with_path || world.path(from, to, &options).unwrap().steps.len() == 2);
        took += start.elapsed();

        world.insert(&Insertion::from(piece)).unwrap();
        // A search now, so that the next round does not pay for this repair too.
        let behind = Place::new(2 * from.x - to.x, 2 * from.y - to.y, from.height);
        assert!(world.path(from, behind, &options).unwrap().is_found());
        world.take_events();
    }
    took.as_nanos() as f64 / victims.len() as f64
}

/// Both must reach the same rooms from the hall, by about as long a way, as walls are destroyed one at a time.
fn compare(whole: &World, victims: &[Victim], recast: &mut Recast) {
    let hall = Place::new(14, 4, 255 + 128);
    let room = |index: i32| {
        let (x, y, storey) = (index % ROOMS.0, index / ROOMS.0 % ROOMS.1, index / (ROOMS.0 * ROOMS.1));
        Place::new(3 + 4 * x, 7 + 4 * y, hall.height + 3 * 255 * storey)
    };
    let mut reached = Vec::new();
    for (round, victim) in [None].into_iter().chain(victims.iter().map(Some)).take(40).enumerate() {
        let mut world = whole.clone();
        if let Some(victim) = victim {
            world.damage(victim.piece.id, u32::MAX, Cause::Attack(None)).unwrap();
            recast.destroy(victim);
        }
        let rooms = (0..ROOMS.0 * ROOMS.1 * STOREYS).map(room).filter(|&room| {
            let path = world.path(hall, room, &PathOptions::default()).unwrap();
            let (ours, theirs) =
                (path.is_found().then(|| cost_to_metres(path.cost)), recast.path(hall, room));
            // We keep to tile centres, and Detour's corridor is not always the shortest.
            let agree = ours.zip(theirs).map_or(ours == theirs, |(a, b)| a.max(b) <= 1.5 * a.min(b) + 2.0);
            assert!(agree, "round {round}, to {room:?}: our path is {ours:?} m, and Recast's {theirs:?}");
            path.is_found()
        });
        reached.push(rooms.count());
    }
    assert!(reached[0] > 50 && reached.iter().any(|&rooms| rooms > reached[0]), "a dull scene: {reached:?}");
    println!("both reach the same rooms in each round: {reached:?}");
}

/// The program of peers/recast.cpp.
struct Recast(Peer);

impl Recast {
    fn start(world: &World, (size, lean): (u8, bool)) -> Self {
        let mut recast = Peer::start("recast", &["Recast", "Detour"]);
        recast.tell("box 0 -1 -1 0 33 33 1");
        for piece in world.pieces() {
            for [[x, y, z], [east, north, top]] in boxes(world, &piece) {
                recast.tell(&format!("box {} {x} {y} {z} {east} {north} {top}", piece.id.key()));
            }
        }
        recast.tell(&format!("tiles {size} {}", u8::from(lean)));
        Self(recast)
    }

    /// The nanoseconds that it takes to rebuild the tiles of a wall without it.
    fn destroy(&mut self, victim: &Victim) -> f64 {
        self.0.ask(&format!("destroy {}", victim.piece.id.key()))
    }

    fn path(&mut self, from: Place, to: Place) -> Option<f64> {
        let centre =
            |at: Place| format!("{} {} {}", f64::from(at.x) + 0.5, f64::from(at.y) + 0.5, at.metres());
        Some(self.0.ask(&format!("path {} {}", centre(from), centre(to)))).filter(|&length| length >= 0.0)
    }
}

/// A piece as the fewest boxes: one for a wall, 0.1 m thick, or a floor, and one for each step of a flight.
fn boxes(world: &World, piece: &Piece) -> Vec<[[f64; 3]; 2]> {
    let kind = &world.catalogue().kinds()[piece.kind.index()];
    let mut boxes = std::collections::BTreeMap::new();
    for cell in kind.cells(piece.turns) {
        let Voxel { x, y, z } = piece.origin.offset(cell.offset.x, cell.offset.y, cell.offset.z);
        let (part, [x, y, z]) = (if kind.name == "stairs" { x } else { 0 }, [x, y, z].map(f64::from));
        let [min, max] = if cell.wall(Side::West).is_some() {
            [[x - 0.05, y, z], [x + 0.05, y + 1.0, z + 1.0]]
        } else if cell.wall(Side::South).is_some() {
            [[x, y - 0.05, z], [x + 1.0, y + 0.05, z + 1.0]]
        } else if cell.fill > 0 {
            [[x, y, z], [x + 1.0, y + 1.0, z + height_to_metres(cell.fill.into())]]
        } else {
            continue;
        };
        let whole = boxes.entry(part).or_insert([min, max]);
        *whole =
            [[0, 1, 2].map(|at| min[at].min(whole[0][at])), [0, 1, 2].map(|at| max[at].max(whole[1][at]))];
    }
    boxes.into_values().collect()
}
