//! What load costs, at the usual size and at ten times that, and what decay costs when there is none to do.

use std::time::Instant;

use wallwalk_bench::{Figure, record, time_each, time_fresh, time_in_turn};
use wallwalk_core::demo::castle_world;
use wallwalk_core::zone::Claim;
use wallwalk_core::{Catalogue, Change, Piece, PieceId, Placement, Tile, Voxel, World, Zone};
use wallwalk_testkit::{Dice, catalogue_with_losses, catalogue_with_time, flat_world_of, set};

fn main() {
    [20_000, 200_000].into_iter().for_each(town);
    [15, 47].into_iter().for_each(undermining);
    idle_decay();
}

fn turn_on(world: &mut World) {
    set(world, |settings| settings.load = true);
}

fn town(size: usize) {
    let (mut world, _) = castle_world(1, size).unwrap();
    let each = |name: &str, time: f64| record(Figure::time(format!("load, {size} pieces: {name}"), time));
    each("working it out, for each piece", time_fresh("load/on", || world.clone(), turn_on) / size as f64);
    let before = world.usage().record_bytes;
    turn_on(&mut world);
    record(Figure::bytes(
        format!("load, {size} pieces: memory for each"),
        (world.usage().record_bytes - before) / size,
    ));

    let held: Vec<Piece> = world.pieces().filter(|piece| !piece.grounded).step_by(size / 500).collect();
    each("what a piece could still take", time_each("load/spare", &held, |piece| world.load_of(piece.id)));
    let ids: Vec<PieceId> = world.pieces().map(|piece| piece.id).collect();
    each(
        "all strains, for each piece",
        time_each("load/strains", &[()], |()| world.strains(&ids)) / size as f64,
    );
    let cycle = |piece: &Piece| {
        (
            world.remove(piece.id).is_ok(),
            world.place(&Placement::from(piece).with_id(piece.id)),
            world.take_events(),
        )
    };
    each("removing a piece and placing it again", time_each("load/cycle", &held, cycle));
}

/// The worst case: one solid mass of metal, 20 m high, whose lowest layer is knocked out until it falls.
/// No stability is lost, so that it is load that brings it down.
fn undermining(side: i32) {
    let mut world = flat_world_of(catalogue_with_losses(|_| [0, 0]), 64, 255);
    let (block, metal) =
        (world.catalogue().kind_id("block").unwrap(), world.catalogue().material_id("metal").unwrap());
    let voxels =
        (0..side * side).flat_map(|tile| (1..=20).map(move |z| Voxel::new(tile % side, tile / side, z)));
    world.change_many(voxels.map(|at| Change::Insert(Placement::new(block, at).made_of(metal).into())));
    let (size, mut dice, mut times) = (world.piece_count(), Dice(1), Vec::new());
    turn_on(&mut world);
    let mut lowest: Vec<PieceId> =
        world.pieces().filter(|piece| piece.grounded).map(|piece| piece.id).collect();
    while world.tick().fell == 0 {
        let (id, began) = (lowest.swap_remove(dice.roll(0..lowest.len() as i32) as usize), Instant::now());
        world.remove(id).unwrap();
        times.push(began.elapsed().as_nanos() as f64);
        world.take_events();
    }
    times.sort_by(f64::total_cmp);
    for (name, percent) in [("median", 50), ("p99", 99), ("longest", 100)] {
        let time = times[(times.len() * percent).div_ceil(100) - 1];
        record(Figure::time(format!("load, undermining {size} blocks: {name} removal"), time));
    }
}

fn idle_decay() {
    let [mut decaying, mut plain] = [catalogue_with_time(), Catalogue::builtin()].map(|catalogue| {
        let mut zone = Zone::new(flat_world_of(catalogue, 256, 255));
        zone.claim(Claim::columns(Tile::new(-256, -256), Tile::new(255, 255), 1)).unwrap();
        let block = zone.world().catalogue().kind_id("block").unwrap();
        let voxels = (0..200_000).map(|index| Voxel::new(index % 500 - 250, index / 500 - 250, 1));
        zone.world_mut().change_many(voxels.map(|at| Change::Insert(Placement::new(block, at).into())));
        zone.tick();
        move || {
            let began = Instant::now();
            (0..12_000).for_each(|_| _ = zone.tick());
            began.elapsed().as_nanos() as f64 / 12_000.0
        }
    });
    let [decaying, plain] = time_in_turn([&mut decaying, &mut plain]);
    record(
        Figure::time("an idle tick, 200,000 pieces in a kept claim, against no decay", decaying)
            .against(plain, 0.5),
    );
}
