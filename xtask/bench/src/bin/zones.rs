//! What one busy zone costs its database, in a world of 9 zones and in one of 100; and how long a takeover is. Linux only.
//!
//! The measured zone has 250 clients on loopback. In its 8 neighbours the game itself moves as many entities and builds as
//! often. The other 91 zones have two each, since one machine runs them all.

#[path = "../zones/takeover.rs"]
mod takeover;
#[path = "../zones/walkers.rs"]
mod walkers;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use walkers::{BUILDS_EVERY, COMMUTERS, Tally};
use wallwalk_bench::{Figure, record};
use wallwalk_core::zone::Spawn;
use wallwalk_core::{
    ChunkPos, Direction, Event, PieceId, Place, Placement, Territory, Tile, Voxel, World, Zone, ZoneEvent,
};
use wallwalk_server::ZoneOptions;
use wallwalk_server::host::{Game, Host, HostOptions, Player};
use wallwalk_server::net::{Served, Server, ServerOptions};
use wallwalk_server::postgres::{Database, Standby};
use wallwalk_testkit::{PASSWORD, Postgres};

const PLAYERS: usize = 250;
const QUIET_PLAYERS: usize = 2;
/// A zone's side, in chunks.
const SIDE: i32 = 16;
const SECONDS: u64 = 20;

/// Where in its zone a player is at work. They are spread evenly, but for those at the western border.
fn post(number: usize) -> Tile {
    let index = number as i32;
    if number < COMMUTERS {
        Tile::new(0, 8 + 100 * index)
    } else {
        Tile::new(16 + 32 * (index % 16), 16 + 32 * (index / 16))
    }
}

struct Posts;

impl Game for Posts {
    fn admit(&mut self, _: &Zone, token: &str) -> Result<Player, String> {
        let number = token.parse().map_err(|_| "not a client of the benchmark's")?;
        Ok(Player::new(number as u64 + 1, Place::new(post(number).x, post(number).y, 255)))
    }
}

#[derive(Default)]
struct Shared {
    tally: Tally,
    running: AtomicUsize,
    address: Mutex<String>,
    /// When each neighbour's piece was placed, and the nanoseconds until the measured zone had some of them.
    placed: Mutex<HashMap<PieceId, Instant>>,
    lags: Mutex<Vec<f64>>,
    /// The `schedstat` of the measured zone's tick thread.
    tick_thread: Mutex<String>,
}

/// Has the game do in a tick what so many clients would.
fn bustle(zone: &mut Zone, pieces: &mut [Option<PieceId>], mut placed: impl FnMut(PieceId)) {
    let (corner, tick) = (zone.world().territory().unwrap().min.corner(), zone.world().ticks() as usize);
    for (number, piece) in
        pieces.iter_mut().enumerate().filter(|(number, _)| (tick + number).is_multiple_of(4))
    {
        let (Tile { x, y }, frame) =
            (corner.offset(post(number + COMMUTERS).x, post(number + COMMUTERS).y - 8), (tick + number) / 4);
        let id = u64::from(x.cast_unsigned()) << 32 | u64::from(y.cast_unsigned());
        if zone.step(id, if frame % 8 < 4 { Direction::North } else { Direction::South }).is_err() {
            zone.spawn(id, Spawn::new(Place::new(x, y, 255))).unwrap();
        }
        if frame.is_multiple_of(BUILDS_EVERY) {
            piece.take().map(|piece| zone.remove(piece, None).unwrap());
            let block =
                Placement::new(zone.world().catalogue().kind_id("block").unwrap(), Voxel::new(x + 2, y, 1));
            placed(*piece.insert(zone.place(&block, None).unwrap().id));
        }
    }
}

fn run_zone(url: &str, (x, y): (i32, i32), ground: &World, shared: &Shared) {
    let (is_measured, is_busy, mut options) =
        ((x, y) == (0, 0), x.abs().max(y.abs()) <= 1, ServerOptions::default());
    options.listen.set_port(0);
    let (server, url) = (
        Server::bind(options).unwrap(),
        if is_measured { url.replace("game:", "measured:") } else { url.into() },
    );
    if is_measured {
        *shared.address.lock().unwrap() = format!("ws://{}/ws", server.address());
        *shared.tick_thread.lock().unwrap() =
            format!("/proc/{}/schedstat", fs::read_link("/proc/thread-self").unwrap().display());
    }
    let host = |zone| {
        let (mut pieces, mut options) =
            (vec![None; if is_busy { PLAYERS } else { QUIET_PLAYERS }], ZoneOptions::default());
        options.workers = 0;
        shared.running.fetch_add(1, Relaxed);
        let after_tick = move |host: &mut Host, served: Served| {
            if !is_measured {
                let note =
                    |piece| shared.placed.lock().unwrap().extend(is_busy.then(|| (piece, Instant::now())));
                bustle(host.zone_mut(), &mut pieces, note);
            }
            for event in served.tick.events.iter().filter(|_| is_measured) {
                if let ZoneEvent::World(Event::Placed { piece }) = event {
                    let since = shared.placed.lock().unwrap().remove(piece);
                    shared.lags.lock().unwrap().extend(since.map(|since| since.elapsed().as_nanos() as f64));
                }
            }
            if shared.tally.is_over.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        Ok((
            Host::new(wallwalk_server::Zone::new(zone, options)?, Posts, HostOptions::default())?,
            after_tick,
        ))
    };
    let standby = Standby::new(&Database::new(&url).unwrap(), &format!("{x}_{y}")).unwrap();
    standby.run(server, &Zone::new(ground.clone()), host).unwrap();
}

/// The nanoseconds that a thread or a process has run for.
fn cpu_time(schedstat: &str) -> f64 {
    fs::read_to_string(schedstat).unwrap().split(' ').next().unwrap().parse().unwrap()
}

const COUNTED: [&str; 9] = [
    "statements",
    "rows read or written",
    "pages touched",
    "commits",
    "placements",
    "hand-overs, out and in",
    "write-ahead log",
    "processor time of its session",
    "processor time of its tick",
];

/// What the measured zone has done so far.
fn totals(sql: &mut postgres::Client, shared: &Shared) -> [f64; 9] {
    let query =
        "SELECT sum(calls)::float8, sum(rows)::float8, sum(shared_blks_hit + shared_blks_read)::float8,
        (SELECT revision::float8 FROM wallwalk.zones WHERE name = '0_0'), sum(wal_bytes)::float8,
        (SELECT pid FROM pg_stat_activity WHERE usename = 'measured')
        FROM pg_stat_statements WHERE userid = 'measured'::regrole";
    let row = sql.query_one(query, &[]).unwrap();
    let [statements, rows, pages, commits, log] = [0, 1, 2, 3, 4].map(|column| row.get(column));
    let (placements, hand_overs) =
        (shared.tally.placements.load(Relaxed) as f64, shared.tally.hand_overs.lock().unwrap().len() as f64);
    let session = cpu_time(&format!("/proc/{}/schedstat", row.get::<_, i32>(5)));
    [
        statements,
        rows,
        pages,
        commits,
        placements,
        hand_overs,
        log,
        session,
        cpu_time(&shared.tick_thread.lock().unwrap()),
    ]
}

/// The same in a second.
fn rates(sql: &mut postgres::Client, shared: &Shared) -> [f64; 9] {
    thread::sleep(Duration::from_secs(5));
    shared.lags.lock().unwrap().clear();
    let (before, began) = (totals(sql, shared), Instant::now());
    thread::sleep(Duration::from_secs(SECONDS));
    let (after, took) = (totals(sql, shared), began.elapsed().as_secs_f64());
    std::array::from_fn(|index| (after[index] - before[index]) / took)
}

fn percentile(times: &Mutex<Vec<f64>>, share: f64) -> f64 {
    let mut times = times.lock().unwrap().clone();
    times.sort_by(f64::total_cmp);
    times[(times.len() as f64 * share).ceil() as usize - 1]
}

fn report(few: [f64; 9], many: [f64; 9]) {
    for (index, what) in COUNTED.into_iter().enumerate() {
        let name = format!("a zone of {PLAYERS} players, in a second: {what}");
        record(match index {
            ..6 => Figure::count(name, few[index]),
            6 => Figure::bytes(name, few[index] as usize),
            _ => Figure::time(name, few[index]),
        });
    }
    for (index, what) in COUNTED.into_iter().enumerate() {
        // On a machine that cannot keep up the zone does less, and its other ratios then say nothing.
        record(match index {
            3..6 => Figure::count(
                format!("among 9 zones, over that among 100: {what}"),
                few[index] / many[index].max(0.01),
            )
            .at_most(1.1),
            _ => {
                Figure::count(format!("among 100 zones, over that among 9: {what}"), many[index] / few[index])
                    .at_most(1.25)
            }
        });
    }
}

fn main() {
    if let Ok(role) = env::var(takeover::ROLE) {
        return takeover::serve(&role);
    }
    let mut postgres = Postgres::start().expect("this needs PostgreSQL");
    postgres.crash();
    postgres.resume(&["shared_preload_libraries=pg_stat_statements"]);
    let (url, shared) = (&postgres.url(), &Shared::default());
    takeover::measure(url);

    let (mut sql, database) =
        (postgres::Client::connect(url, postgres::NoTls).unwrap(), Database::new(url).unwrap());
    database.remove("town", true).unwrap();
    let role = format!("CREATE ROLE measured SUPERUSER LOGIN PASSWORD '{PASSWORD}'");
    sql.batch_execute(&format!("CREATE EXTENSION pg_stat_statements; {role}")).unwrap();
    sql.batch_execute("VACUUM ANALYZE").and_then(|()| sql.batch_execute("CHECKPOINT")).unwrap();
    thread::scope(|scope| {
        let mut count = 0;
        let mut start = |places: Vec<(i32, i32)>| {
            let territory = |(x, y)| {
                Territory::new(
                    ChunkPos::new(SIDE * x, SIDE * y),
                    ChunkPos::new(SIDE * x + SIDE - 1, SIDE * y + SIDE - 1),
                )
            };
            places.iter().for_each(|&(x, y)| {
                database.define(&format!("{x}_{y}"), territory((x, y)).unwrap()).unwrap()
            });
            for place in places {
                let (mut ground, area) = (
                    World::new(wallwalk_core::Catalogue::builtin()),
                    territory(place).unwrap().grown(5).columns(),
                );
                ground
                    .load(&wallwalk_core::TerrainBox::flat(area.min.tile(), area.max.tile(), 255).unwrap())
                    .unwrap();
                scope.spawn(move || run_zone(url, place, &ground, shared));
                count += 1;
            }
            while shared.running.load(Relaxed) < count {
                thread::sleep(Duration::from_millis(50));
            }
        };
        start((0..9).map(|index| (index % 3 - 1, index / 3 - 1)).collect());
        scope.spawn(|| walkers::play(&shared.address.lock().unwrap().clone(), &shared.tally));
        while shared.tally.joined.load(Relaxed) < PLAYERS {
            thread::sleep(Duration::from_millis(50));
        }
        let few = rates(&mut sql, shared);
        record(Figure::time("a neighbour's piece is mirrored: p99", percentile(&shared.lags, 0.99)));
        record(Figure::time(
            "a client is between two zones: median",
            percentile(&shared.tally.hand_overs, 0.5),
        ));
        // They lie apart from the nine, which would otherwise start anew for their new neighbours.
        start((0..91).map(|index| (index % 13 + 3, index / 13)).collect());
        let many = rates(&mut sql, shared);
        record(Figure::time(
            "a neighbour's piece is mirrored among 100 zones: p99",
            percentile(&shared.lags, 0.99),
        ));
        shared.tally.is_over.store(true, Relaxed);
        assert_eq!(shared.running.load(Relaxed), 100, "a zone has started anew");
        report(few, many);
    });
}
