//! Four zones and their standbys are killed and frozen at random, and their database crashes, while players build and cross.
//!
//! `WALLWALK_CHAOS=30` sets how many signals are sent, and `WALLWALK_SEED` the dice.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use fastrand::Rng;
use wallwalk_core::sync::{Notice, Outcome, Request, Status};
use wallwalk_core::{Direction, Place, Zone};
use wallwalk_server::host::{Game, Host, HostOptions, Player};
use wallwalk_server::net::{self, ServerOptions};
use wallwalk_server::postgres::{Database, Standby};
use wallwalk_testkit::{flat_world, free_port};

use super::traveller::Traveller;
use super::{Site, is_healthy, wait_for};
use crate::harness::Server;

/// The URL, the zone and the port of a process that is one of the test's servers.
const ROLE: &str = "WALLWALK_TEST_ZONE";
const ZONES: [(&str, &str); 4] =
    [("a", "0,0 1,1"), ("b", "-2,0 -1,1"), ("c", "-2,-2 -1,-1"), ("d", "0,-2 1,-1")];
const PLAYERS: u64 = 6;

/// The database itself notes who makes each revision, and whether that session has the zone's lock.
const AUDIT: &str = "
    CREATE TABLE audit (zone integer, epoch bigint, revision bigint, process text, has_lock boolean);
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO public.audit SELECT NEW.zone, NEW.epoch, NEW.revision, current_setting('application_name'),
            EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = NEW.zone AND pid = pg_backend_pid() AND granted);
        RETURN NEW;
    END $$;
    CREATE TRIGGER noted AFTER UPDATE OF revision ON wallwalk.zones FOR EACH ROW EXECUTE FUNCTION note()";

/// The players who, at one moment, have other than one home with their one profile in it.
const ASTRAY: &str = "
    SELECT id FROM generate_series(1, $1::bigint) AS id LEFT JOIN wallwalk.homes USING (id)
    WHERE ARRAY(SELECT zone FROM wallwalk.players WHERE players.id = homes.id) IS DISTINCT FROM ARRAY[zone]";

/// A player's bytes: the pieces built, and the number of each message that was heard.
type Diary = (usize, Vec<u32>);

struct Diaries;

fn write(zone: &mut Zone, player: u64, change: impl FnOnce(&mut Diary)) {
    let mut diary = serde_json::from_slice(zone.player_bytes(player)).unwrap_or_default();
    change(&mut diary);
    zone.set_player_bytes(player, serde_json::to_vec(&diary).unwrap()).unwrap();
}

impl Game for Diaries {
    fn admit(&mut self, _: &Zone, token: &str) -> Result<Player, String> {
        let id = token.parse().unwrap();
        Ok(Player::new(id, Place::new(ring(id), 0, 255)))
    }

    fn done(&mut self, zone: &mut Zone, player: u64, _: &Request, outcome: Outcome) {
        outcome.placed().inspect(|_| write(zone, player, |diary| diary.0 += 1));
    }

    fn heard(&mut self, zone: &mut Zone, player: u64, message: &[u8]) -> Option<Vec<u8>> {
        write(zone, player, |diary| diary.1.push(u32::from_le_bytes(message.try_into().unwrap())));
        None
    }
}

fn serve(role: &str) {
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(tracing::Level::WARN).init();
    let ([url, name, port], mut options) =
        (role.split(' ').collect::<Vec<_>>().try_into().unwrap(), ServerOptions::default());
    options.listen.set_port(port.parse().unwrap());
    let database = Database::new(&format!("{url}?application_name={}", std::process::id())).unwrap();
    let (server, standby) = (net::Server::bind(options).unwrap(), Standby::new(&database, name).unwrap());
    println!("listening on http://{}", server.address());
    let host = |zone| {
        let (zone, mut options) =
            (wallwalk_server::Zone::new(zone, Default::default())?, HostOptions::default());
        options.view = 1;
        Ok((Host::new(zone, Diaries, options)?, |_: &mut Host, _| ControlFlow::Continue(())))
    };
    standby.run(server, &Zone::new(flat_world(64, 255)), host).unwrap();
}

/// Each player walks round the corner of the four zones, this far from it.
fn ring(player: u64) -> i32 {
    3 * player as i32
}

/// What a client was told is safe.
#[derive(Default)]
struct Confirmed {
    pieces: Vec<i64>,
    messages: Vec<u32>,
}

#[derive(Default)]
struct Shared {
    /// How often each player has had something confirmed.
    progress: [AtomicUsize; PLAYERS as usize],
    crossings: AtomicUsize,
    is_calm: AtomicBool,
    is_over: AtomicBool,
}

fn act(own: &mut Traveller, rng: &mut Rng) {
    let (Place { x, y, .. }, side) = (own.at(), ring(own.replica.player().unwrap()));
    let (direction, [out_x, out_y]) = match (x, y) {
        _ if x >= side && y < side => (Direction::North, [1, 0]),
        _ if y >= side && x > -side => (Direction::West, [0, 1]),
        _ if x <= -side && y > -side => (Direction::South, [-1, 0]),
        _ => (Direction::East, [0, -1]),
    };
    let out = rng.i32(1..3);
    for request in [own.block(x + out * out_x, y + out * out_y, rng.i32(1..7)), Request::Step { direction }] {
        _ = own.replica.request(&mut own.shown, request);
    }
}

fn play(address: &str, player: u64, shared: &Shared) -> Confirmed {
    let (mut own, mut rng) = (Traveller::new(address, &player.to_string()), Rng::with_seed(player));
    let (mut confirmed, mut said, mut next, mut territory) = (Confirmed::default(), Vec::new(), 0_u32, None);
    while !shared.is_over.load(Relaxed) {
        sleep(Duration::from_millis(25));
        own.update();
        for notice in std::mem::take(&mut own.notices) {
            match notice {
                Notice::Confirmed { request, piece } => {
                    confirmed.pieces.extend(piece.map(|id| id.key() as i64));
                    confirmed
                        .messages
                        .extend(said.iter().find(|it: &&(u32, u32)| it.0 == request).map(|it| it.1));
                    shared.progress[player as usize - 1].fetch_add(1, Relaxed);
                }
                Notice::Closed { why, detail } => {
                    assert!(why.is_passing(), "player {player}: {detail}");
                    said.clear();
                }
                _ => {}
            }
        }
        if own.replica.status() == Status::Live
            && own.replica.pending() < 16
            && !shared.is_calm.load(Relaxed)
            && rng.u8(..4) == 0
        {
            act(&mut own, &mut rng);
            next += 1;
            said.extend(
                own.replica.say(&mut own.shown, &next.to_le_bytes()).map(|asked| (asked.request, next)),
            );
            if std::mem::replace(&mut territory, own.shown.world().territory()) != territory {
                shared.crossings.fetch_add(1, Relaxed);
            }
        }
    }
    confirmed
}

/// Ends the players' threads when the test's own fails.
struct Curtain<'a>(&'a Shared);

impl Drop for Curtain<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, Relaxed);
    }
}

fn start(url: &str, zone: usize, port: u16) -> Server {
    let mut command = wallwalk_testkit::own_program();
    command
        .args(["--exact", "zones::chaos::nothing_is_lost_or_doubled", "--nocapture"])
        .stderr(Stdio::piped());
    command.env(ROLE, format!("{url} {} {port}", ZONES[zone].0));
    Server::of(command)
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Sends the signals. Each waits only for the takeover, so most fall on zones whose players are still on their way.
fn wreak(site: &mut Site, servers: &mut [Vec<Server>], ports: &[[u16; 2]], shared: &Shared) {
    let (signals, mut rng) = (setting("WALLWALK_CHAOS", 6), Rng::with_seed(setting("WALLWALK_SEED", 1)));
    let (url, mut longest) = (site.postgres.url(), [Duration::ZERO; 2]);
    for round in 0..signals {
        let before: usize = shared.crossings.load(Relaxed);
        wait_for(|| shared.crossings.load(Relaxed) >= before + 3);
        sleep(Duration::from_millis(rng.u64(..300)));
        if round == signals / 2 {
            site.postgres.crash();
            sleep(Duration::from_secs(1));
            site.postgres.resume(&[]);
        }
        let (zone, freezes) = (rng.usize(..ZONES.len()), if round < 2 { round == 1 } else { rng.bool() });
        let (pair, mut running) = (&mut servers[zone], None);
        wait_for(|| {
            running = pair.iter().position(is_healthy);
            running.is_some()
        });
        // Now and then it is the standby.
        let victim = running.unwrap() ^ usize::from(round >= 2 && rng.u8(..6) == 0);
        let began = Instant::now();
        pair[victim].signal(if freezes { "STOP" } else { "KILL" });
        wait_for(|| is_healthy(&pair[1 - victim]));
        longest[usize::from(freezes)] = longest[usize::from(freezes)].max(began.elapsed());
        if freezes {
            sleep(Duration::from_millis(rng.u64(..1500)));
            pair[victim].signal("CONT");
        } else {
            pair[victim].wait();
            pair[victim] = start(&url, zone, ports[zone][victim]);
        }
    }
    println!("the longest takeovers: {:.1?} after SIGKILL, {:.1?} after SIGSTOP", longest[0], longest[1]);
}

#[test]
fn nothing_is_lost_or_doubled() {
    if let Ok(role) = std::env::var(ROLE) {
        return serve(&role);
    }
    let Some(mut site) = Site::new() else { return };
    ZONES.iter().for_each(|(name, corners)| _ = site.admin(&format!("define {name} {corners}")).unwrap());
    site.sql().batch_execute(AUDIT).unwrap();
    let (url, ports, shared) =
        (site.postgres.url(), ZONES.map(|_| [free_port(), free_port()]), &Shared::default());
    let mut servers: Vec<Vec<_>> =
        (0..4).map(|zone| ports[zone].map(|port| start(&url, zone, port)).into()).collect();
    let all_go_on = || {
        let before = shared.progress.each_ref().map(|count| count.load(Relaxed));
        wait_for(|| {
            shared.progress.iter().zip(before).all(|(count, before)| count.load(Relaxed) > before + 5)
        });
    };

    let confirmed: Vec<_> = thread::scope(|scope| {
        let curtain = Curtain(shared);
        let address = |player: u64| servers[player as usize % 4][0].address.clone();
        let addresses: Vec<_> = (1..=PLAYERS).map(address).collect();
        let players: Vec<_> =
            (1..).zip(addresses).map(|(player, at)| scope.spawn(move || play(&at, player, shared))).collect();
        all_go_on();
        scope.spawn(|| {
            while !shared.is_over.load(Relaxed) {
                sleep(Duration::from_millis(100));
                let Ok(mut sql) = postgres::Client::connect(&url, postgres::NoTls) else { continue };
                while let Some(astray) =
                    sql.query(ASTRAY, &[&(PLAYERS as i64)]).ok().filter(|_| !shared.is_over.load(Relaxed))
                {
                    assert_eq!(astray.iter().map(|row| row.get(0)).collect::<Vec<i64>>(), [0; 0]);
                    sleep(Duration::from_millis(20));
                }
            }
        });
        wreak(&mut site, &mut servers, &ports, shared);
        all_go_on();
        shared.is_calm.store(true, Relaxed);
        wait_for(|| {
            let mut seated: Vec<_> =
                site.admin("players").unwrap_or_default().iter().map(|row| row["player"].as_u64()).collect();
            seated.sort_unstable();
            seated.into_iter().eq((1..=PLAYERS).map(Some))
        });
        drop(curtain);
        players.into_iter().map(|player| player.join().unwrap()).collect()
    });
    drop(servers);

    let mut sql = site.sql();
    sql.batch_execute("BEGIN ISOLATION LEVEL REPEATABLE READ").unwrap();
    assert!(sql.query(ASTRAY, &[&(PLAYERS as i64)]).unwrap().is_empty());
    for (player, Confirmed { pieces, messages }) in (1_i64..).zip(&confirmed) {
        let rows = sql.query("SELECT id FROM wallwalk.pieces WHERE owner = $1", &[&player]).unwrap();
        let stored: BTreeSet<i64> = rows.iter().map(|row| row.get(0)).collect();
        let row = sql.query_one("SELECT bytes FROM wallwalk.players WHERE id = $1", &[&player]).unwrap();
        let (built, heard): Diary = serde_json::from_slice(row.get(0)).unwrap();
        assert!(
            !pieces.is_empty() && pieces.iter().all(|id| stored.contains(id)),
            "player {player} has lost a piece"
        );
        assert_eq!((built, rows.len()), (stored.len(), stored.len()), "player {player}'s bytes and pieces");
        assert!(heard.is_sorted_by(|a, b| a < b), "player {player} was heard twice: {heard:?}");
        assert!(
            !messages.is_empty() && messages.iter().all(|it| heard.contains(it)),
            "player {player} has lost a message"
        );
    }
    let faults = "SELECT zone FROM (SELECT *, lag(epoch) OVER own AS last_epoch, lag(process) OVER own AS last_process,
        row_number() OVER own AS place FROM audit WINDOW own AS (PARTITION BY zone ORDER BY revision)) AS rows
        WHERE NOT has_lock OR revision <> place OR epoch < last_epoch OR (epoch = last_epoch AND process <> last_process)";
    assert!(sql.query(faults, &[]).unwrap().is_empty(), "a zone has had two writers");
    let totals = sql.query_one("SELECT count(*), count(DISTINCT (zone, epoch)) FROM audit", &[]).unwrap();
    let (commits, turns): (i64, i64) = (totals.get(0), totals.get(1));
    assert!(turns > 4, "no standby has written");
    let pieces: usize = confirmed.iter().map(|it| it.pieces.len()).sum();
    println!(
        "{commits} commits in {turns} turns, {} crossings, {pieces} pieces confirmed",
        shared.crossings.load(Relaxed)
    );
}
