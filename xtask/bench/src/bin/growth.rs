//! Costs that must not grow with the size of a building, or faster than the number of claims, and a builder's checks.

use std::hint::black_box;
use std::time::{Duration, Instant};

use wallwalk_bench::{Figure, each, record, shorten, time_in_turn};
use wallwalk_core::zone::{Claim, Spawn};
use wallwalk_core::{Change, Piece, Place, Placement, TerrainBox, Tile, Voxel, VoxelBox, World, Zone};
use wallwalk_testkit::{Dice, catalogue_with_losses, flat_world};

/// A kind, and an origin.
type Part = (&'static str, [i32; 3]);

/// The spare supports of a building of about so many pieces, and the rest of it.
type Building = fn(i32) -> (Vec<Part>, Vec<Part>);

fn main() {
    shorten(Duration::from_millis(250));
    let buildings: [(&str, [bool; 2], Building); 9] = [
        ("two legs at a deck's far corners", [true, true], deck),
        ("two legs at a deck's far corners", [false, true], deck),
        ("pieces all over a deck", [true, true], holed_deck),
        ("two legs at a long bridge's ends", [true, true], bridge),
        ("pieces along a bridge on two legs", [true, true], cut_bridge),
        ("pieces round a ring on one leg", [true, true], ring),
        ("the legs between storeys", [true, true], storeys),
        ("two legs under a solid block", [true, true], solid),
        ("two legs under a wall in bond", [true, false], bond),
    ];
    for (what, lossless, building) in buildings {
        let [mut small, mut large] = [2000, 200_000].map(|pieces| removals(building(pieces), lossless));
        let first = large();
        let [small, large] = time_in_turn([&mut small, &mut large]);
        let losses = ["no horizontal loss", "no vertical loss", "no losses"];
        let losses = losses[usize::from(lossless[0]) * (1 + usize::from(lossless[1]))];
        record(Figure::time(format!("a spare support of 200000, {losses}: {what}"), large));
        record(Figure::count("the same over one of 2000", large / small).at_most(3.0));
        record(Figure::time("a spare support of those 200000 that goes for the first time", first));
    }

    type Layout = (&'static str, fn(i32) -> Claim);
    let layouts: [Layout; 6] = [
        ("side by side", |index| tile_claim(index % 140, index / 140, index)),
        ("in a row", |index| tile_claim(index, 0, index)),
        ("far apart", |index| {
            let mut dice = Dice(index as u64);
            tile_claim(dice.roll(-3_000_000..3_000_000), dice.roll(-3_000_000..3_000_000), index)
        }),
        ("stacked", |z| Claim::new(VoxelBox::new(Voxel::new(0, 0, z), Voxel::new(9, 9, z)), z as u64)),
        ("4096 tiles long", |y| Claim::columns(Tile::new(0, y), Tile::new(4095, y), y as u64)),
        ("one owner's, all on one spot", |_| Claim::columns(Tile::new(0, 0), Tile::new(9, 9), 0)),
    ];
    for (what, layout) in layouts {
        let [few, many] = time_in_turn([&mut || claiming(layout, 2000), &mut || claiming(layout, 20_000)]);
        record(Figure::time(format!("20000 claims made, asked about and lifted: {what}"), many));
        record(Figure::count("the same over 2000", many / few).at_most(15.0));
    }

    let [game, stranger] = checks();
    record(Figure::time("a check of a wall beside a stranger's, for the game", game));
    record(Figure::time("the same for an entity 5 m away", stranger));
}

/// The time of a check without a builder, and with one.
fn checks() -> [f64; 2] {
    let mut zone = Zone::new(flat_world(16, 255));
    zone.spawn(0, Spawn::new(Place::new(5, 2, 255))).expect("level ground");
    let wall = zone.world().catalogue().kind_id("wall").expect("built in");
    zone.place(&Placement::new(wall, Voxel::new(0, 0, 1)).owned_by(1), None).expect("free land");
    let next = [Placement::new(wall, Voxel::new(0, 2, 1)); 100];
    time_in_turn([
        &mut each(&next, |next| zone.check(next, None).expect("free land")),
        &mut each(&next, |next| zone.check(next, Some(0)).expect("nothing in the way")),
    ])
}

fn tile_claim(x: i32, y: i32, owner: i32) -> Claim {
    Claim::columns(Tile::new(x, y), Tile::new(x, y), owner as u64)
}

/// Makes so many claims, has a builder check a piece as often, tries to take each for another, and lifts them.
fn claiming(layout: fn(i32) -> Claim, count: i32) -> f64 {
    let mut zone = Zone::new(flat_world(16, 255));
    zone.spawn(0, Spawn::new(Place::new(2, 2, 255))).expect("level ground");
    let block =
        Placement::new(zone.world().catalogue().kind_id("block").expect("built in"), Voxel::new(0, 0, 1));
    let claims: Vec<_> = (0..count).map(layout).collect();
    let start = Instant::now();
    let ids: Vec<_> = claims.iter().map(|&claim| zone.claim(claim).expect("free land")).collect();
    for claim in &claims {
        black_box(zone.check(&block, Some(0))).ok();
        assert!(zone.claim(Claim::new(claim.area, u64::MAX)).is_err());
    }
    for id in ids {
        zone.unclaim(id).expect("a claim");
    }
    start.elapsed().as_nanos() as f64
}

/// A round in which each spare support is removed and put back, one after the other. It gives a removal's mean time.
fn removals((spare, rest): (Vec<Part>, Vec<Part>), lossless: [bool; 2]) -> impl FnMut() -> f64 {
    let mut world =
        World::new(catalogue_with_losses(|own| [0, 1].map(|way| own[way] * u16::from(!lossless[way]))));
    for &(_, [x, y, z]) in spare.iter().chain(&rest) {
        if z == 1 {
            world
                .load(&TerrainBox::flat(Tile::new(x, y), Tile::new(x, y), 255).expect("a tile"))
                .expect("a tile");
        }
    }
    let catalogue = world.catalogue().clone();
    let insert = |&(kind, at): &Part| {
        Change::Insert(Placement::new(catalogue.kind_id(kind).expect("built in"), at.into()).into())
    };
    let rest = rest.iter().filter(|part| !spare.contains(part));
    let ids = world.change_many(spare.iter().chain(rest).map(insert));
    assert!(ids.iter().all(Result::is_ok) && world.pieces().all(|piece| !piece.is_doomed()));
    let mut spare: Vec<Piece> =
        ids[..spare.len()].iter().flatten().filter_map(|&id| world.piece(id)).collect();
    move || {
        let mut took = Duration::ZERO;
        for piece in &mut spare {
            world.take_events();
            let start = Instant::now();
            world.remove(piece.id).expect("a standing piece");
            took += start.elapsed();
            assert_eq!(world.events().len(), 1, "a spare support changes no stability");
            piece.id = world.insert(&Placement::from(&*piece).into()).expect("its own place");
        }
        took.as_nanos() as f64 / spare.len() as f64
    }
}

fn filled(kind: &'static str, [east, north]: [i32; 2], z: i32) -> impl Iterator<Item = Part> {
    (0..east * north).map(move |index| (kind, [index % east, index / east, z]))
}

fn corner_legs([east, north]: [i32; 2], z: i32) -> Vec<Part> {
    vec![("pillar", [0, 0, z]), ("pillar", [east - 1, north - 1, z])]
}

fn deck(pieces: i32) -> (Vec<Part>, Vec<Part>) {
    let size = [pieces.isqrt(); 2];
    (corner_legs(size, 1), filled("tile", size, 4).collect())
}

fn holed_deck(pieces: i32) -> (Vec<Part>, Vec<Part>) {
    let ((legs, tiles), mut dice) = (deck(pieces), Dice(1));
    let stretch = tiles.len() / 100;
    let holes = tiles.chunks_exact(stretch).map(|stretch| dice.pick(&stretch[1..])).collect();
    (holes, [legs, tiles].concat())
}

fn bridge(pieces: i32) -> (Vec<Part>, Vec<Part>) {
    (corner_legs([pieces, 1], 1), filled("tile", [pieces, 1], 4).collect())
}

fn cut_bridge(pieces: i32) -> (Vec<Part>, Vec<Part>) {
    let (legs, tiles) = bridge(pieces);
    ((1..10).map(|tenth| tiles[tiles.len() * tenth / 10]).collect(), [legs, tiles].concat())
}

fn ring(pieces: i32) -> (Vec<Part>, Vec<Part>) {
    let side = pieces / 4;
    let sides = |along| [[along, 0], [side, along], [side - along, side], [0, side - along]];
    let tiles = |along| sides(along).map(|[x, y]| ("tile", [x, y, 4]));
    (tiles(side / 2).into(), (0..side).flat_map(tiles).chain([("pillar", [0, 0, 1])]).collect())
}

fn storeys(pieces: i32) -> (Vec<Part>, Vec<Part>) {
    let (size, levels) = ([(pieces / 5).isqrt(); 2], (0..5).map(|storey| 1 + 3 * storey));
    let legs = levels.clone().flat_map(|z| corner_legs(size, z)).collect();
    (legs, levels.flat_map(|z| filled("tile", size, z + 3)).collect())
}

fn solid(pieces: i32) -> (Vec<Part>, Vec<Part>) {
    let side = f64::from(pieces).cbrt().round() as i32;
    (corner_legs([side; 2], 1), (4..4 + side).flat_map(|z| filled("block", [side; 2], z)).collect())
}

/// Each floor lies on two of the row below.
fn bond(pieces: i32) -> (Vec<Part>, Vec<Part>) {
    let side = pieces.isqrt();
    let row = |row: i32| (0..side).map(move |index| ("floor", [2 * index + row % 2, 0, 4 + row]));
    (corner_legs([2 * side, 1], 1), (0..side).flat_map(row).collect())
}
