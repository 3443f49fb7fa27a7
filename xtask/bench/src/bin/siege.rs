//! What a siege costs, and what a snapshot costs.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use wallwalk_bench::{Figure, record, time, time_in_turn};
use wallwalk_core::demo::castle_world;
use wallwalk_core::demo::siege::{Siege, SiegeOptions, TICKS_PER_SECOND};
use wallwalk_core::zone::Rules;
use wallwalk_core::{Catalogue, Event, Piece, Point, World, ZoneEvent};
use wallwalk_server::{Zone, ZoneOptions};
use wallwalk_testkit::{real_world, set};

const SECONDS: u32 = 30;

fn main() {
    [20_000, 200_000].into_iter().for_each(snapshots);
    let generated = || World::new(Catalogue::builtin());
    let ground = real_world("meadow").unwrap_or_else(generated);
    // The usual siege runs before and after the large one, whose town is too large for the meadow.
    let before = siege("the siege", ground.clone(), 1, 1000);
    let large = siege("the siege at ten times the size", generated(), 10, 1000);
    let usual = before.midpoint(siege("the siege again", ground.clone(), 1, 1000));
    record(
        Figure::count("all threads' time at ten times the size, over the usual", large / usual).at_most(10.0),
    );
    siege("the siege at 50 pieces a second", ground.clone(), 1, 50);
    with_load("the siege", ground);
}

/// 20,000 pieces, 500 mobs and so many pieces destroyed a second, each times `scale`, under the default rules.
fn stage(world: World, scale: usize, rate: u32) -> (Zone, Siege, SiegeOptions) {
    let mut zone = Zone::new(wallwalk_core::Zone::new(world), ZoneOptions::default()).unwrap();
    let mut options = SiegeOptions::default();
    (options.pieces, options.mobs, options.destroy_per_second) =
        (20_000 * scale, 500 * scale, rate * scale as u32);
    let siege = Siege::new(&mut zone, options).unwrap();
    zone.set_rules(Rules::default()).unwrap();
    zone.take_events();
    (zone, siege, options)
}

/// The same siege with and without load, a second of each in turn.
fn with_load(name: &str, world: World) {
    let mut sieges = [true, false].map(|load| {
        let mut world = world.clone();
        set(&mut world, |settings| settings.load = load);
        (stage(world, 1, 1000), Vec::new())
    });
    for _ in 0..SECONDS {
        for ((zone, siege, _), ticks) in &mut sieges {
            ticks.extend((0..TICKS_PER_SECOND).map(|_| {
                let began = Instant::now();
                siege.act(zone);
                let (report, _) = (zone.tick(), zone.take_events());
                began.elapsed().saturating_sub(report.waited)
            }));
        }
    }
    let [with, without] = sieges.map(|(_, mut ticks)| {
        ticks.sort_unstable();
        [50, 99].map(|percent| percentile(&ticks, percent))
    });
    record(Figure::count(format!("{name}: median tick with load, over that without"), with[0] / without[0]));
    record(
        Figure::count(format!("{name}: p99 tick with load, over that without"), with[1] / without[1])
            .at_most(3.0),
    );
}

fn percentile(sorted: &[Duration], percent: usize) -> f64 {
    sorted[(sorted.len() * percent).div_ceil(100) - 1].as_nanos() as f64
}

/// Gives the processor time that all threads together take for a tick, in the mean.
fn siege(name: &str, world: World, scale: usize, rate: u32) -> f64 {
    let (mut zone, mut siege, options) = stage(world, scale, rate);
    let (mut ticks, mut exhausted, mut lag, mut destroyed) = (Vec::new(), 0, 0, 0);
    let all_threads = ProcessTime::now();
    for _ in 0..SECONDS * TICKS_PER_SECOND {
        let began = Instant::now();
        siege.act(&mut zone);
        let (report, events) = (zone.tick(), zone.take_events());
        ticks.push(began.elapsed().saturating_sub(report.waited));
        (exhausted, lag) = (exhausted + u32::from(report.exhausted), lag.max(report.lag));
        destroyed +=
            events.iter().filter(|event| matches!(event, ZoneEvent::World(Event::Destroyed { .. }))).count();
    }
    let all_threads = all_threads.elapsed().as_nanos() as f64 / ticks.len() as f64;
    assert!(destroyed >= (options.destroy_per_second * SECONDS) as usize, "only {destroyed} were destroyed");
    ticks.sort_unstable();
    record(Figure::time(format!("{name}: a tick, all threads' time"), all_threads));
    for (what, percent) in [("median", 50), ("p99", 99)] {
        record(Figure::time(format!("{name}: the tick thread's {what}"), percentile(&ticks, percent)));
    }
    record(Figure::count(format!("{name}: ticks with the budget exhausted"), exhausted.into()).at_most(0.0));
    record(Figure::count(format!("{name}: ticks until a change is walkable"), lag as f64).at_most(2.0));
    println!("{:?}", siege.tally());
    all_threads
}

/// Taking a snapshot copies nothing. Its cost is the copies that the next changes make, and freeing the old ones.
fn snapshots(size: usize) {
    let (world, _) = castle_world(1, size).unwrap();
    let mut pieces: Vec<Piece> = Vec::new();
    for chunk in world.chunks() {
        // As in a world in use, each chunk has its walk table and its sight bits.
        world.warm(chunk);
        let corner = |x, z| Point::new((chunk.corner().x + x) * 256 + 9, chunk.corner().y * 256 + 9, z * 255);
        let _ = world.sight(corner(0, 30), corner(30, 21));
        let is_inside = |piece: &Piece| world.piece_bounds(piece.id).unwrap().chunks().eq([chunk]);
        let mut candidates = world.pieces_in_chunk(chunk).into_iter().rev().filter_map(|id| world.piece(id));
        pieces.extend(candidates.find(is_inside));
    }
    record(Figure::time(
        format!("taking a snapshot, {size} pieces"),
        time("snapshot/take", || world.snapshot()),
    ));

    let world = RefCell::new(world);
    let change = |pieces: &[Piece], snapshots: bool| {
        let (mut world, began) = (world.borrow_mut(), Instant::now());
        let snapshot = snapshots.then(|| world.snapshot());
        for piece in pieces {
            world.remove(piece.id).unwrap();
            world.insert(&piece.into()).unwrap();
        }
        drop((snapshot, world.take_events()));
        began.elapsed().as_nanos() as f64
    };
    let extra = |pieces: &[Piece]| {
        let [with, without] = time_in_turn([&mut || change(pieces, true), &mut || change(pieces, false)]);
        (with - without) / pieces.len() as f64
    };
    record(
        Figure::time(format!("a snapshot, for each changed chunk, {size} pieces"), extra(&pieces))
            .at_most(100e3),
    );
    let alone = extra(&pieces[pieces.len() / 2..][..1]);
    record(Figure::time(format!("a snapshot, if only one chunk changes, {size} pieces"), alone));
}
