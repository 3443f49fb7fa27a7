//! What a piece costs: to place, to remove and to keep.

use std::hint::black_box;
use std::time::{Duration, Instant};

use wallwalk_bench::{Figure, record, time_custom};
use wallwalk_core::demo::castle_world;
use wallwalk_core::{BodyId, Change, Insertion, Mover, Piece, Placement, Voxel, World};
use wallwalk_testkit::flat_world;

/// Pieces sampled from each castle.
const SAMPLE: usize = 1000;

fn main() {
    let mut removals = Vec::new();
    for pieces in [2000, 20_000, 200_000] {
        let (world, _) = castle_world(1, pieces).expect("the demo castle");
        let [remove, place] = edits(world);
        record(Figure::time(format!("a removed piece, walkable, of {pieces}"), remove));
        record(Figure::time(format!("a placed piece, walkable, of {pieces}"), place));
        removals.push(remove);
    }
    record(Figure::count("a removal of 200000 over one of 2000", removals[2] / removals[0]).at_most(3.0));

    record(
        Figure::bytes("the cells of 2000 pieces in one chunk", crowded_chunk().usage().cell_bytes)
            .at_most(100_000.0),
    );

    let (built, _) = castle_world(1, 1_000_000).expect("the demo castle");
    let (saved, mut loaded) = (built.save(), built.clone());
    let start = Instant::now();
    loaded.restore(&saved).expect("its own save");
    record(Figure::time("a million pieces, loaded from a save, once", start.elapsed().as_nanos() as f64));
    assert_eq!(loaded.piece_count(), 1_000_000);
    let usage = loaded.usage();
    record(
        Figure::bytes(
            "a piece of a million, record and cells",
            (usage.record_bytes + usage.cell_bytes) / 1_000_000,
        )
        .at_most(160.0),
    );
    record(Figure::bytes("a piece of a million, in a save", saved.len() / 1_000_000));
}

/// The mean time to take out a random piece, and to put it back, each until its column answers again.
fn edits(mut world: World) -> [f64; 2] {
    let mut pieces: Vec<Piece> = world.pieces().collect();
    pieces.sort_by_key(|piece| piece.id.key().wrapping_mul(0x9e37_79b9_7f4a_7c15));
    pieces.truncate(SAMPLE);
    let look = |world: &World, piece: &Piece| {
        let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).expect("the default body");
        black_box(walker.surfaces(piece.origin.tile()).map(Iterator::count)).ok();
    };
    // Every walk table is built first, so that each edit has one to bring up to date.
    for chunk in world.chunks() {
        world.walker(BodyId::DEFAULT, Mover::ANYONE).and_then(|walker| walker.surfaces(chunk.corner())).ok();
    }
    [0, 1].map(|timed| {
        let all = time_custom(["remove", "place"][timed], |rounds| {
            let mut took = [Duration::ZERO; 2];
            for index in (0..rounds).flat_map(|_| 0..SAMPLE) {
                let (piece, start) = (&mut pieces[index], Instant::now());
                world.remove(piece.id).expect("a standing piece");
                look(&world, piece);
                let removed = Instant::now();
                piece.id = world.place(&Placement::from(&*piece)).expect("its own place").id;
                look(&world, piece);
                took = [took[0] + (removed - start), took[1] + removed.elapsed()];
                world.take_events();
            }
            took[timed]
        });
        all / SAMPLE as f64
    })
}

/// The 2,000-piece castle, cut into 20 m squares and stacked in one chunk.
fn crowded_chunk() -> World {
    let (castle, _) = castle_world(1, 2000).expect("the demo castle");
    let mut world = flat_world(64, 255);
    let stacked = castle.pieces().map(|piece| {
        let (mut placement, Voxel { x, y, z }) = (Placement::from(&piece), piece.origin);
        let floor = (x.div_euclid(20) + 3) * 6 + y.div_euclid(20) + 3;
        placement.origin = Voxel::new(6 + x.rem_euclid(20), 6 + y.rem_euclid(20), z + 64 * floor);
        Change::Insert(Insertion::from(placement))
    });
    world.change_many(stacked);
    assert_eq!(world.pieces_in_chunk(Default::default()).len(), 2000);
    world
}
