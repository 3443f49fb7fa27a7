//! A game that keeps count of what its players do in their bytes, and is killed again and again.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use wallwalk_core::build::Blueprint;
use wallwalk_core::sync::{Notice, Outcome, Request};
use wallwalk_core::{Catalogue, Direction, Place, Tile, Turns, Voxel, Zone};
use wallwalk_server::host::{Game, Host, HostOptions, Player as Admitted};
use wallwalk_server::net::{self, ServerOptions};
use wallwalk_server::store::Store;
use wallwalk_testkit::flat_world;

use crate::harness::{Player, Server};

const STORE: &str = "WALLWALK_TEST_STORE";
const PLAYERS: i32 = 4;

/// Pieces built, HP taken, voxels dug, claims made, and requests and messages in all.
type Tally = [u32; 5];

fn tally(zone: &Zone, player: u64) -> Tally {
    serde_json::from_slice(zone.player_bytes(player)).unwrap_or_default()
}

fn add(zone: &mut Zone, player: u64, index: usize, count: u32) {
    let mut tally = tally(zone, player);
    tally[index] += count;
    tally[4] += 1;
    zone.set_player_bytes(player, serde_json::to_vec(&tally).unwrap()).unwrap();
}

/// Each player has a strip of the ground, 16 m wide.
fn home(player: u64) -> Tile {
    Tile::new(16 * player as i32 - 40, 0)
}

struct Counting;

impl Game for Counting {
    fn admit(&mut self, _: &Zone, token: &str) -> Result<Admitted, String> {
        let id = token.parse().unwrap();
        Ok(Admitted::new(id, Place::new(home(id).x, -24, 255)))
    }

    fn done(&mut self, zone: &mut Zone, player: u64, _: &Request, outcome: Outcome) {
        let (index, count) = match outcome {
            Outcome::Struck { .. } => (1, 1),
            Outcome::Dug { .. } => (2, 1),
            Outcome::Claimed { .. } => (3, 1),
            other => (0, other.placed().map_or(0, |(_, count)| count)),
        };
        add(zone, player, index, count);
    }

    fn heard(&mut self, zone: &mut Zone, player: u64, _: &[u8]) -> Option<Vec<u8>> {
        add(zone, player, 0, 0);
        None
    }
}

fn serve(path: &Path) {
    let (mut zone, mut options) = (Zone::new(flat_world(32, 255)), ServerOptions::default());
    let mut rules = zone.rules();
    (rules.attack, rules.dig, rules.claim, rules.attack_damage, rules.max_claims) =
        (true, true, true, 1, 999);
    zone.set_rules(rules).unwrap();
    zone.offer(
        Blueprint::read("post.yml", b"{name: post, pieces: [{kind: pillar, at: [0, 0, 0]}]}").unwrap(),
    )
    .unwrap();
    options.listen.set_port(0);
    let (server, store) = (net::Server::bind(options).unwrap(), Store::open(path, &mut zone).unwrap());
    let (zone, mut options) =
        (wallwalk_server::Zone::new(zone, Default::default()).unwrap(), HostOptions::default());
    options.view = 1;
    let mut host = Host::new(zone, Counting, options).unwrap().stored_in(store);
    println!("listening on http://{}", server.address());
    server.run(&mut host, |_, _| ControlFlow::Continue(())).unwrap();
}

/// It builds west of its path and digs east of it, so that nothing falls.
fn act(player: &mut Player, rng: &mut Rng) {
    let (id, world) = (player.replica.player().unwrap(), player.shown.world());
    let (at, kind) = (player.shown.entity(id).unwrap().at, world.catalogue().kind_id("block").unwrap());
    let (spot, turns) = (Voxel::new(at.x - rng.i32(1..5), at.y + rng.i32(-4..4), 1), Turns::new(0));
    let request = match (rng.u8(..8), rng.choice(world.pieces_of(id))) {
        (0, _) => Request::Dig { at: Voxel::new(at.x + rng.i32(2..6), spot.y, 0) },
        (1, _) => Request::Claim { from: spot.tile(), to: spot.tile(), owner: None },
        (2, _) => Request::Row {
            kind,
            origin: spot,
            turns,
            material: None,
            owner: None,
            apart: [0, 1, 0],
            count: 2,
        },
        (3, _) => Request::Blueprint {
            offer: 0,
            tile: spot.tile(),
            z: Some(1),
            turns,
            mirrored: false,
            owner: None,
        },
        (4, _) => Request::Step { direction: Direction::North },
        (5 | 6, Some(piece)) => Request::Attack { piece },
        _ => Request::Message,
    };
    _ = player.replica.request(&mut player.shown, request);
}

#[test]
fn a_players_bytes_and_the_world_are_stored_as_one() {
    if let Some(path) = std::env::var_os(STORE) {
        return serve(Path::new(&path));
    }
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(3));
    let (path, mut confirmed, mut totals) =
        (folder.path().join("world.db"), [0; PLAYERS as usize], Tally::default());
    for kill in 0..25 {
        let mut command = wallwalk_testkit::own_program();
        command.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]).env(STORE, &path);
        let server = Server::of(command);
        let mut players: Vec<_> =
            (1..=PLAYERS).map(|id| Player::connect(&server, &id.to_string(), Catalogue::builtin())).collect();
        players.iter_mut().for_each(Player::update);
        players.iter_mut().for_each(|player| player.until(|player| player.replica.chunks().len() == 9));
        let mut end = None;
        while end.is_none_or(|end| Instant::now() < end) {
            for player in &mut players {
                if rng.u8(..10) == 0 {
                    act(player, &mut rng);
                }
                player.update();
                if end.is_none() && matches!(player.notices.last(), Some(Notice::Confirmed { .. })) {
                    end = Some(Instant::now() + Duration::from_micros(rng.u64(..200_000)));
                }
            }
            std::thread::sleep(Duration::from_micros(500));
        }
        drop(server);

        let mut zone = Zone::new(flat_world(32, 255));
        Store::read(&path, &mut zone).unwrap();
        for ((player, confirmed), id) in players.iter_mut().zip(&mut confirmed).zip(1..) {
            player.read_to_end();
            *confirmed +=
                player.notices.iter().filter(|it| matches!(it, Notice::Confirmed { .. })).count() as u32;
            let (world, [built, struck, dug, claimed, all]) = (zone.world(), tally(&zone, id));
            let lost = world.pieces().filter(|it| it.owner == Some(id)).map(|it| it.full_hp - it.hp).sum();
            let ground = (-32..32).flat_map(|y| (0..8).map(move |x| Voxel::new(home(id).x + x, y, 0)));
            let holes = ground.filter(|&at| world.block(at).unwrap().solid() == 0).count() as u32;
            let claims = zone.claims().filter(|(_, claim)| claim.owner == id).count() as u32;
            assert_eq!(
                [built, struck, dug, claimed],
                [zone.pieces_owned(id), lost, holes, claims],
                "kill {kill}"
            );
            assert!(all >= *confirmed, "kill {kill}");
            totals = tally(&zone, id);
        }
    }
    assert!(totals.iter().all(|&count| count > 0), "{totals:?}");
}
