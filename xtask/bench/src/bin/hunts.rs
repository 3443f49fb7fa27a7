//! What hunters cost: on open ground against DetourCrowd, across a river, and in a town that is being shot down.
//!
//! The zones have no workers, so every search is counted in the tick that starts it.

use std::time::Instant;

use wallwalk_bench::{Figure, Peer, record};
use wallwalk_core::demo::siege::{Siege, SiegeOptions};
use wallwalk_core::path::{PathOptions, Price};
use wallwalk_core::zone::{Activity, Orders, Spawn};
use wallwalk_core::{
    Block, Body, BodyId, Catalogue, Direction, Door, Place, Placement, Voxel, VoxelBox, World, Zone,
    ZoneEvent,
};
use wallwalk_testkit::{Dice, flat_world};

const GROUND: i32 = 255;
/// Players have the ids below this.
const FIRST_HUNTER: u64 = 1000;

fn main() {
    [1, 20].into_iter().for_each(open_ground);
    [400, 1000].into_iter().for_each(river);
    let [none, some, many] = [0, 300, 3000].map(town);
    record(Figure::time("300 hunters in the town, a tick", some - none));
    record(
        Figure::time("3,000 hunters in the town, a tick, against 300", many - none).against(some - none, 0.1),
    );
}

fn nanoseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let (began, made) = (Instant::now(), work());
    (began.elapsed().as_nanos() as f64, made)
}

fn tick(zone: &mut Zone) -> (f64, Vec<ZoneEvent>) {
    nanoseconds(|| (zone.tick(), zone.take_events()).1)
}

fn solid(zone: &mut Zone) -> BodyId {
    let mut body = Body::default();
    body.solid = true;
    zone.world_mut().register_body(body).unwrap()
}

/// Adds a solid hunter at the first of some places that has room.
fn hunter(zone: &mut Zone, id: u64, orders: Orders, mut places: impl FnMut() -> Place) -> Place {
    let body = solid(zone);
    let at = std::iter::repeat_with(|| {
        let mut spawn = Spawn::new(places());
        spawn.body = body;
        zone.spawn(id, spawn)
    });
    let at = at.flatten().next().unwrap();
    zone.order(id, orders).unwrap();
    at
}

/// 100 players run at 5 m/s and turn at random, each with 100 hunters that start within 40 m and are a third faster.
///
/// The two sides take turns of so many ticks. With turns of one, every tick begins with the caches full of the other's data.
fn open_ground(turn: u64) {
    const TICKS: u64 = 600;
    let (mut zone, mut dice) = (Zone::new(flat_world(512, GROUND)), Dice(1));
    let mut peer = Peer::start("crowd", &["DetourCrowd", "Detour"]);
    let mut headings = [0; 100].map(|_| dice.roll(0..8));
    for player in 0..100 {
        let (x, y) = (player as i32 % 10 * 50 - 225, player as i32 / 10 * 50 - 225);
        zone.spawn(player, Spawn::new(Place::new(x, y, GROUND))).unwrap();
        let mut orders = Orders::follow(player);
        orders.step_ticks = 3;
        for id in (FIRST_HUNTER + 100 * player..).take(100) {
            let at = hunter(&mut zone, id, orders, || {
                Place::new(x + dice.roll(-40..41), y + dice.roll(-40..41), GROUND)
            });
            peer.tell(&format!("agent {player} {} {} {}", at.x, at.y, 20.0 / 3.0));
        }
    }
    let (mut ours, mut theirs, mut longest, mut steps_at) = (0.0, 0.0, 0.0_f64, [0; 100]);
    let mut commands = Vec::new();
    for now in 0..TICKS {
        for (player, (heading, steps_at)) in (0..).zip(headings.iter_mut().zip(&mut steps_at)) {
            if *steps_at <= now {
                *heading = (*heading + if dice.one_in(8) { dice.pick(&[1, 7]) } else { 0 }) % 8;
                *steps_at = now + if *heading % 2 == 0 { 4 } else { 6 };
                let at = zone.step(player, Direction::ALL[*heading as usize]).unwrap();
                commands.push(Some(format!("player {player} {} {}", at.x, at.y)));
            }
        }
        let took = tick(&mut zone).0;
        (ours, longest) = (ours + took, longest.max(took));
        commands.push(None);
        for command in commands.extract_if(.., |_| (now + 1) % turn == 0) {
            match command {
                Some(command) => peer.tell(&command),
                None => theirs += peer.ask("tick"),
            }
        }
    }
    let gap = |id: u64| {
        let [own, target] = [FIRST_HUNTER + id, id / 100].map(|id| zone.entity(id).unwrap().at);
        f64::from(own.x - target.x).hypot((own.y - target.y).into())
    };
    let name = format!("10,000 solid hunters of 100 players, in turns of {turn}");
    record(
        Figure::time(format!("{name}, a tick; DetourCrowd"), ours / TICKS as f64)
            .against(theirs / TICKS as f64, 5.0),
    );
    record(Figure::time(format!("{name}, the longest tick"), longest));
    let behind = (0..10_000).map(gap).sum::<f64>() / 10_000.0;
    record(Figure::count(format!("{name}, metres behind at the end"), behind));
    record(Figure::count("the same for DetourCrowd, whose agents may overlap", peer.ask("gap")));
    peer.stop();
}

/// For 30 s, 100 mobs have goals of their own across a river, while a far door is used every 2.5 s.
fn river(reach: i32) {
    let scene = || {
        let mut world = flat_world(reach, GROUND);
        let bed = VoxelBox::new(Voxel::new(0, -reach, -4), Voxel::new(9, reach - 1, 0));
        world.edit_terrain(bed, Block::WATER).unwrap();
        let door = Placement::new(world.catalogue().kind_id("door").unwrap(), Voxel::new(9 - reach, 0, 1));
        let door = world.place(&door).unwrap().id;
        (world, door)
    };
    let ((world, door), mut everything) = (scene(), PathOptions::default());
    everything.budget = u32::MAX;
    let (other, from) = (scene().0, Place::new(-20, 0, GROUND));
    let (flood, bank) = nanoseconds(|| other.reachable(from, u64::MAX, &everything).unwrap());
    assert_eq!(bank.places.len() as i32, 2 * reach * reach);

    let mut zone = Zone::new(world);
    for id in 0..100 {
        zone.spawn(id, Spawn::new(Place { y: 2 * id as i32, ..from })).unwrap();
        zone.order(id, Orders::new(Place::new(30, 2 * id as i32, GROUND))).unwrap();
    }
    let ticks = (0..600).map(|now| {
        zone.set_door(door, Door { open: now / 50 % 2 == 0, ..Door::default() }, None).unwrap();
        tick(&mut zone).0
    });
    let (all, longest) = ticks.fold((0.0, 0.0_f64), |(all, longest), took| (all + took, longest.max(took)));
    assert!(zone.entities().all(|mob| mob.at.x == -1 && zone.activity(mob.id) == Some(Activity::Stuck)));
    let name = format!("100 mobs across a river of {} m", 2 * reach);
    record(Figure::time(format!("{name}, 600 ticks; one flood of the bank"), all).against(flood, 0.2));
    record(Figure::time(format!("{name}, the longest tick"), longest));
}

/// The mean tick while 10 players walk about the 20,000-piece town, which loses 100 pieces a second.
fn town(hunters: u64) -> f64 {
    const TICKS: u32 = 1200;
    let (mut zone, mut options, mut dice) =
        (Zone::new(World::new(Catalogue::builtin())), SiegeOptions::default(), Dice(1));
    (options.pieces, options.mobs, options.destroy_per_second) = (20_000, 0, 100);
    let rules = zone.rules();
    let mut siege = Siege::new(&mut zone, options).unwrap();
    zone.set_rules(rules).unwrap();
    let castle = siege.castle().clone();
    for player in 0..10 {
        let mut spawn = Spawn::new(dice.pick(&castle.courtyard));
        spawn.groups = vec![Siege::GARRISON];
        zone.spawn(player, spawn).unwrap();
    }
    for id in 0..hunters {
        let orders = Orders::follow(id % 10).breaking(Price::per_hp(0.05).unwrap());
        hunter(&mut zone, FIRST_HUNTER + id, orders, || {
            let at = dice.pick(&castle.outside);
            Place {
                x: at.x + at.x.signum() * dice.roll(0..8),
                y: at.y + at.y.signum() * dice.roll(0..8),
                ..at
            }
        });
    }
    let (mut all, mut catches) = (0.0, 0);
    for _ in 0..TICKS {
        siege.act(&mut zone);
        for player in 0..10 {
            if zone.activity(player) == Some(Activity::Idle) {
                zone.order(player, Orders::new(dice.pick(&castle.courtyard))).unwrap();
            }
        }
        let (took, events) = tick(&mut zone);
        all += took;
        catches += events.iter().filter(|event| matches!(event, ZoneEvent::InRange { .. })).count();
    }
    assert!(hunters == 0 || catches > 100, "only {catches} came into range");
    all / f64::from(TICKS)
}
