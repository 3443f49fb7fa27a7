//! A server under load: clients on loopback run, build and attack during a siege, with the store on.
//!
//! It runs 100 and then 250 of them. `WALLWALK_SERVE=PIECES,MOBS,CLIENTS,SECONDS` runs one size of your own instead.

#[path = "../serve/bots.rs"]
mod bots;
#[path = "../serve/sizes.rs"]
mod sizes;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use wallwalk_bench::{Figure, record};
use wallwalk_core::demo::siege::{Siege, SiegeOptions};
use wallwalk_core::sync::{Outcome, Request};
use wallwalk_core::{Body, BodyId, Catalogue, Place, World, Zone};
use wallwalk_server::ZoneOptions;
use wallwalk_server::host::{Game, Host, HostOptions, Player};
use wallwalk_server::net::{Server, ServerOptions};
use wallwalk_server::store::Store;

/// The placements, removals, attacks and inputs that were carried out.
static DONE: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];

struct Plots(HashMap<u64, Place>, BodyId);

impl Game for Plots {
    fn admit(&mut self, _: &Zone, token: &str) -> Result<Player, String> {
        let id = token.parse().map_err(|_| "not a bot")?;
        let mut player = Player::new(id, self.0[&id]);
        player.spawn.body = self.1;
        Ok(player)
    }

    fn done(&mut self, _: &mut Zone, _: u64, _: &Request, outcome: Outcome) {
        let index = match outcome {
            Outcome::Placed { .. } => 0,
            Outcome::Changed { .. } => 1,
            Outcome::Struck { .. } => 2,
            _ => 3,
        };
        DONE[index].fetch_add(1, Relaxed);
    }
}

fn percentile(ticks: &mut [Duration], share: f64) -> f64 {
    ticks.sort_unstable();
    ticks[((ticks.len() as f64 * share).ceil() as usize).max(1) - 1].as_nanos() as f64
}

/// Linux only.
fn peak_memory() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
}

fn main() {
    let Ok(size) = env::var("WALLWALK_SERVE") else {
        let [few, many] = [100, 250].map(|clients| serve(20_000, 500, clients, 20));
        record(
            Figure::count("the tick thread's time with 250 clients, over that with 100", many / few)
                .at_most(3.0),
        );
        return sizes::measure();
    };
    let numbers: Result<Vec<usize>, _> = size.split(',').map(str::parse).collect();
    let Ok(&[pieces, mobs, clients, seconds]) = numbers.as_deref() else {
        panic!("WALLWALK_SERVE must be PIECES,MOBS,CLIENTS,SECONDS")
    };
    serve(pieces, mobs, clients, seconds);
}

/// Gives the mean time of a tick.
fn serve(pieces: usize, mobs: usize, clients: usize, seconds: usize) -> f64 {
    let mut options = ServerOptions::default();
    options.listen.set_port(0);
    options.max_sockets = u16::MAX;
    let server = Server::bind(options).unwrap();

    let (mut zone, mut options) = (Zone::new(World::new(Catalogue::builtin())), SiegeOptions::default());
    (options.pieces, options.mobs, options.destroy_per_second) = (pieces, mobs, 50);
    let mut siege = Siege::new(&mut zone, options).unwrap();
    let (plans, chunks) = (bots::plan(&zone, siege.bounds(), clients), zone.world().chunks().len());
    let (mut runner, mut rules) = (Body::default(), zone.rules());
    (runner.free, rules.attack, rules.attack_damage) = (true, true, 10);
    zone.set_rules(rules).unwrap();
    let runner = zone.world_mut().register_body(runner).unwrap();
    let plots = Plots(plans.iter().map(|plan| (plan.player, plan.at)).collect(), runner);
    // Beside the program, since the usual place for temporary files may be in memory.
    let folder = tempfile::tempdir_in(env::current_exe().unwrap().parent().unwrap()).unwrap();
    let file = folder.path().join("world.db");
    let store = Store::open(&file, &mut zone).unwrap();
    let (zone, mut options) =
        (wallwalk_server::Zone::new(zone, ZoneOptions::default()).unwrap(), HostOptions::default());
    options.max_players = clients;
    let mut host = Host::new(zone, plots, options).unwrap().stored_in(store);

    let (address, joined) = (server.address(), AtomicBool::new(false));
    let (mut joining, mut ticks, mut start) = (Vec::new(), Vec::new(), Instant::now());
    let (mut players, mut took) = (0, 0.0);
    let traffic = thread::scope(|scope| {
        let bots = scope.spawn(|| bots::play(address, plans, &joined));
        let each_tick = |host: &mut Host, served: wallwalk_server::net::Served| {
            assert!(served.tick.report.is_some(), "{:?}", host.fault());
            siege.act(host.zone_mut());
            if joined.load(Relaxed) {
                ticks.push(served.previous);
            } else {
                joining.push(served.previous);
                start = Instant::now();
            }
            (players, took) = (host.players().count(), start.elapsed().as_secs_f64());
            if ticks.len() < 20 * seconds && !bots.is_finished() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        server.run(&mut host, each_tick).unwrap();
        bots.join().unwrap()
    });
    assert_eq!(players, clients, "a client was dropped");

    let name =
        |what: &str| format!("{clients} clients in a siege of {pieces} pieces and {mobs} mobs: {what}");
    let each = |count: usize| count as f64 / took / clients as f64;
    record(Figure::time(name("p99 tick"), percentile(&mut ticks, 0.99)));
    record(Figure::time(name("median tick"), percentile(&mut ticks, 0.5)));
    record(Figure::time(name("longest tick"), percentile(&mut ticks, 1.0)));
    record(Figure::count(name("ticks until all have joined at once"), joining.len() as f64));
    record(Figure::time(name("p99 tick meanwhile"), percentile(&mut joining, 0.99)));
    for (what, count) in ["placements", "removals", "attacks", "inputs"].into_iter().zip(&DONE) {
        record(Figure::count(name(&format!("{what} a client a second")), each(count.swap(0, Relaxed))));
    }
    record(Figure::bytes(name("sent to a client in a second"), each(traffic.bytes) as usize));
    record(Figure::bytes(name("the longest placement's delta"), traffic.longest_placement).at_most(24.0));
    record(Figure::count(name("chunks of terrain"), chunks as f64));
    peak_memory().inspect(|&bytes| record(Figure::bytes(name("peak memory, clients included"), bytes)));

    let mut zone = wallwalk_core::Zone::clone(host.zone());
    drop(host);
    record(Figure::bytes(name("the store's file"), fs::metadata(&file).unwrap().len() as usize));
    let start = Instant::now();
    Store::open(&file, &mut zone).unwrap();
    record(Figure::time(name("opening the store"), start.elapsed().as_nanos() as f64));
    ticks.iter().sum::<Duration>().as_nanos() as f64 / ticks.len() as f64
}
