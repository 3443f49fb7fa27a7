//! Prediction, rollback, and what the server will not believe.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use wallwalk_core::sync::wire::{Report, ToServer};
use wallwalk_core::sync::{Notice, Outcome, Request, is_predicted};
use wallwalk_core::walk::Input;
use wallwalk_core::zone::{Claim, Spawn};
use wallwalk_core::{
    Access, Body, Direction, Door, Event, KindId, PieceId, Place, Refusal, Tile, Turns, Voxel, Zone,
    ZoneEvent,
};
use wallwalk_server::host::{Game, Guests, Player};
use wallwalk_testkit::flat_world;

use crate::rig::{Link, Rig, SPAWN, host, kind, view};

fn rolled_back(request: u32, why: Refusal) -> Notice {
    Notice::RolledBack { request, why }
}

fn block(x: i32, y: i32) -> Request {
    Request::place(kind("block"), Voxel::new(x, y, 1), Turns::new(0))
}

/// Sends requests as a changed client would, past its replica's own checks.
fn forge(rig: &mut Rig, first: u32, requests: impl IntoIterator<Item = Request>) {
    let requests = requests.into_iter().map(|request| (request, 0)).collect();
    rig.host.receive(
        rig.peers[0].client,
        &ToServer::Report(Report { first, requests, ..Report::default() }).encode(),
    );
}

#[test]
fn a_placement_shows_at_once_and_then_takes_the_servers_id() {
    let mut rig = Rig::flat(2);
    rig.peers[0].shown.take_events();
    let predicted = rig.peers[0].place("wall", 9, 8).unwrap();
    assert!(is_predicted(predicted) && rig.peers[0].replica.confirmed().world().piece_count() == 0);
    assert!(rig.peers[0].step(Direction::East).is_ok());
    assert_eq!(rig.peers[0].step(Direction::East), Err(Refusal::Blocked.into()));
    rig.run(2);
    let piece = rig.world().pieces().next().unwrap();
    assert_eq!((piece.owner, piece.anchored, is_predicted(piece.id)), (Some(1), false, false));
    assert_eq!(rig.peers[0].notices[0], Notice::Confirmed { request: 1, piece: Some(piece.id) });
    let events = rig.peers[0].shown.take_events();
    let [ZoneEvent::World(Event::Placed { .. }), ZoneEvent::World(Event::Removed { piece: gone }), last] =
        events[..]
    else {
        panic!("{events:?}")
    };
    assert_eq!((gone.id, last), (predicted, ZoneEvent::World(Event::Placed { piece: piece.id })));
    rig.assert_agree();
}

#[test]
fn a_piece_can_be_changed_by_its_predicted_id_before_and_after_it_is_confirmed() {
    let mut rig = Rig::flat(1);
    let (peer, stone) =
        (&mut rig.peers[0], wallwalk_core::Catalogue::builtin().material_id("stone").unwrap());
    let piece = peer.place("door", 9, 8).unwrap();
    peer.ask(Request::Rotate { piece, turns: Turns::new(1) }).unwrap();
    peer.ask(Request::Door { piece, door: Door { open: true, access: Access::Owner } }).unwrap();
    rig.run(2);
    rig.peers[0].ask(Request::Upgrade { piece, material: stone }).unwrap();
    rig.run(2);
    let piece = rig.world().pieces().next().unwrap();
    assert_eq!(
        (piece.turns.count(), piece.door.unwrap().open, piece.material, piece.version),
        (1, true, stone, 3)
    );
    rig.assert_agree();
}

#[test]
fn the_request_that_arrives_first_wins_whoever_joined_first() {
    let mut rig = Rig::flat(2);
    rig.peers.reverse();
    assert!(rig.peers.iter_mut().all(|peer| peer.place("block", 9, 9).is_ok()));
    rig.run(2);
    assert_eq!(rig.world().pieces().map(|piece| piece.owner).collect::<Vec<_>>(), [Some(2)]);
    assert_eq!(rig.peers[1].notices, [rolled_back(1, Refusal::Taken)]);
    rig.assert_agree();
}

#[test]
fn a_rivals_piece_rolls_a_prediction_back_before_the_answer_comes() {
    let mut rig = Rig::flat(1);
    rig.peers[0].up.delay = 1000;
    let predicted = rig.peers[0].place("block", 9, 9).unwrap();
    rig.build("pillar", 9, 9, 1);
    rig.run(2);
    assert_eq!(rig.peers[0].shown.world().piece(predicted), None);
    assert_eq!(
        (rig.peers[0].take_notices(), rig.peers[0].replica.pending()),
        (vec![rolled_back(1, Refusal::Taken)], 1)
    );
    rig.run(30);
    assert_eq!(rig.peers[0].notices, []);
    rig.assert_agree();
}

#[test]
fn a_change_to_a_piece_that_has_changed_since_is_stale() {
    let mut rig = Rig::flat(2);
    let piece = rig.build("door", 9, 8, 1);
    rig.run(2);
    rig.peers[0].ask(Request::Door { piece, door: Door { open: true, ..Door::default() } }).unwrap();
    rig.peers[1].ask(Request::Remove { piece }).unwrap();
    rig.run(2);
    assert_eq!(rig.peers[1].notices, [rolled_back(1, Refusal::Stale)]);
    assert!(rig.peers[1].shown.world().piece(piece).is_some_and(|piece| piece.version == 1));
}

#[test]
fn unconfirmed_steps_are_replayed_after_a_correction() {
    let mut rig = Rig::flat(1);
    rig.peers[0].up.delay = 500;
    for direction in [Direction::East, Direction::North, Direction::North] {
        rig.peers[0].step(direction).unwrap();
    }
    rig.build("narrow-wall", 8, 8, 1);
    rig.run(2);
    let (from, to) = (Place::new(9, 10, 255), Place::new(8, 10, 255));
    assert_eq!((rig.peers[0].take_notices(), rig.peers[0].at()), (vec![Notice::Corrected { from, to }], to));
    rig.run(20);
    assert_eq!((&rig.peers[0].notices[0], rig.peers[0].at()), (&rolled_back(1, Refusal::Blocked), to));
    rig.assert_agree();
}

#[test]
fn a_request_with_no_answer_is_rolled_back_after_five_seconds_and_later_ones_go_on() {
    let mut rig = Rig::flat(1);
    rig.peers[0].up.loss = 100;
    rig.peers[0].place("block", 9, 9).unwrap();
    rig.run(99);
    assert_eq!(rig.peers[0].shown.world().piece_count(), 1);
    rig.run(1);
    assert_eq!(rig.peers[0].shown.world().piece_count(), 0);
    assert_eq!(rig.peers[0].notices, [Notice::TimedOut { request: 1 }]);
    rig.peers[0].up.loss = 0;
    rig.peers[0].place("block", 9, 7).unwrap();
    rig.run(2);
    assert_eq!(rig.world().pieces().map(|piece| piece.origin.y).collect::<Vec<_>>(), [7]);
    rig.assert_agree();
}

#[test]
fn a_repeated_request_is_carried_out_once() {
    let mut rig = Rig::flat(1);
    for _ in 0..3 {
        forge(&mut rig, 1, [Request::Step { direction: Direction::East }]);
        rig.run(1);
    }
    assert_eq!(rig.host.zone().entity(1).unwrap().at.x, SPAWN.x + 1);
}

#[test]
fn the_server_checks_reach_owner_claims_and_numbers_itself() {
    let mut rig = Rig::flat(2);
    rig.peers[1].place("block", 7, 7).unwrap();
    rig.host.zone_mut().claim(Claim::columns(Tile::new(10, 10), Tile::new(12, 12), 2)).unwrap();
    rig.run(2);
    let place =
        |kind, origin, owner| Request::Place { kind, origin, turns: Turns::new(0), material: None, owner };
    let forged = [
        block(30, 8),
        block(11, 11),
        place(kind("block"), Voxel::new(9, 9, 1), Some(2)),
        place(KindId::from_index(u16::MAX), Voxel::new(9, 9, 1), None),
        place(kind("block"), Voxel::new(i32::MAX, i32::MIN, i32::MAX), None),
        Request::Remove { piece: PieceId::from_key(1) },
        Request::Repair { piece: PieceId::from_key(u64::MAX) },
    ];
    forge(&mut rig, 1, forged);
    rig.run(3);
    assert_eq!(rig.world().pieces().map(|piece| piece.owner).collect::<Vec<_>>(), [Some(2)]);
    assert_eq!(
        rig.peers[0].place("block", 11, 11),
        Err(Refusal::Denied.into()),
        "the replica knows the claim"
    );
    rig.assert_agree();
}

#[test]
fn a_replica_keeps_to_the_rates_and_the_server_holds_a_forger_to_them() {
    let mut rig = Rig::flat(1);
    let placed: Vec<_> = (0..6).map(|x| rig.peers[0].place("block", 6 + x, 10).err()).collect();
    assert_eq!(placed, [None, None, None, None, None, Some(Refusal::RateLimited.into())]);

    let mut rig = Rig::flat(1);
    forge(&mut rig, 1, (0..32).map(|n| block(4 + n % 8, 9 + n / 8)));
    rig.run(1);
    assert_eq!(rig.world().piece_count(), 5);
    rig.run(20);
    assert_eq!(rig.world().piece_count(), 10);
    rig.run(100);
    assert_eq!(rig.world().piece_count(), 14, "what has waited for 2 s is refused");
    let pieces: Vec<_> = rig.world().pieces().map(|piece| Request::Remove { piece: piece.id }).collect();
    forge(&mut rig, 33, pieces);
    rig.run(1);
    assert_eq!(rig.world().piece_count(), 4);
}

#[test]
fn rejoining_does_not_reset_the_rates() {
    for leaves_first in [true, false] {
        let mut rig = Rig::flat(1);
        for round in 0..10 {
            forge(&mut rig, 1, (0..5).map(|n| block(6 + n, 9)));
            rig.run(1);
            let placed: Vec<_> = rig.world().pieces().map(|piece| piece.id).collect();
            assert_eq!(placed.len(), [5, 0, 1, 0, 1, 0, 1, 0, 1, 0][round as usize], "round {round}");
            placed.into_iter().for_each(|piece| _ = rig.world().remove(piece).unwrap());
            let earlier = rig.peers.remove(0).client;
            if leaves_first {
                rig.host.disconnect(earlier);
            }
            rig.join("1", Link::default());
            rig.run(1);
        }
    }
}

#[test]
fn an_honest_player_who_rejoins_waits_for_the_allowance_and_loses_nothing() {
    let mut rig = Rig::flat(1);
    for y in [9, 10, 11] {
        (6..11).for_each(|x| _ = rig.peers[0].place("block", x, y).unwrap());
        while rig.peers[0].replica.pending() > 0 {
            rig.run(1);
        }
        rig.peers.clear();
        rig.join("1", Link::default());
        rig.run(3);
    }
    assert_eq!(rig.world().piece_count(), 15);
}

struct Kits(Arc<AtomicU32>);

impl Game for Kits {
    fn admit(&mut self, zone: &Zone, token: &str) -> Result<Player, String> {
        Guests::at(SPAWN).admit(zone, token)
    }

    fn allow(&mut self, _: &Zone, _: u64, request: &Request) -> bool {
        !matches!(request, Request::Place { .. }) || self.0.load(Relaxed) > 0
    }

    fn done(&mut self, _: &mut Zone, _: u64, _: &Request, outcome: Outcome) {
        self.0.fetch_sub(matches!(outcome, Outcome::Placed { .. }).into(), Relaxed);
    }
}

#[test]
fn the_game_vetoes_and_is_charged_only_for_what_is_built() {
    let kits = Arc::new(AtomicU32::new(1));
    let mut rig = Rig::new(host(Zone::new(flat_world(64, 255)), Kits(kits.clone()), view(1))).with(1);
    assert!((9..12).all(|x| rig.peers[0].place("block", x, 9).is_ok()));
    rig.build("block", 9, 9, 1);
    rig.run(2);
    let confirmed = Notice::Confirmed { request: 2, piece: Some(PieceId::from_key(2)) };
    assert_eq!(
        rig.peers[0].notices,
        [rolled_back(1, Refusal::Taken), confirmed, rolled_back(3, Refusal::Vetoed)]
    );
    assert_eq!(kits.load(Relaxed), 0);
    rig.assert_agree();
}

#[test]
fn the_replica_predicts_by_the_servers_rules_against_griefing_and_the_players_groups() {
    let mut rig = Rig::flat(2);
    let mut rules = rig.host.zone().rules();
    (rules.keep_apart, rules.must_see) = (true, true);
    rig.host.zone_mut().set_rules(rules).unwrap();
    rig.peers[1].place("block", 6, 8).unwrap();
    rig.build("wall", 9, 8, 1);
    rig.run(2);
    assert_eq!(rig.peers[0].place("block", 7, 8), Err(Refusal::Denied.into()));
    assert_eq!(rig.peers[0].place("block", 12, 8), Err(Refusal::Unseen.into()));
    rig.host.zone_mut().set_groups(1, vec![2]).unwrap();
    rig.run(2);
    rig.peers[0].place("block", 7, 8).unwrap();
    rig.run(2);
    assert_eq!(rig.world().piece_count(), 3);
}

#[test]
fn the_replica_predicts_that_nobody_builds_through_a_strangers_wall() {
    let mut rig = Rig::flat(2);
    rig.peers[1].place("wall", 9, 8).unwrap();
    rig.run(2);
    assert_eq!(rig.peers[0].place("block", 11, 8), Err(Refusal::Unseen.into()));
    rig.host.zone_mut().claim(Claim::columns(Tile::new(9, 8), Tile::new(10, 9), 1)).unwrap();
    rig.run(2);
    rig.peers[0].place("block", 11, 8).unwrap();
    rig.run(2);
    assert_eq!(rig.world().piece_count(), 2);
    rig.assert_agree();
}

/// A rig whose one player has the default body, changed.
fn with_body(change: impl FnOnce(&mut Body)) -> Rig {
    let (mut rig, mut body, mut spawn) = (Rig::flat(0), Body::default(), Spawn::new(SPAWN));
    change(&mut body);
    spawn.body = rig.world().register_body(body).unwrap();
    rig.host.zone_mut().spawn(1, spawn).unwrap();
    rig.with(1)
}

#[test]
fn no_client_is_faster_than_its_body() {
    let run = Request::Input { input: Input::toward(1.0, 0.0).unwrap() };
    let [east, north_east] =
        [Direction::East, Direction::NorthEast].map(|direction| Request::Step { direction });
    for (request, is_forged) in [run, east, north_east].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut rig = with_body(|body| (body.free, body.speed) = (request == run, Some(4 * 256)));
        for tick in 0..200 {
            if is_forged {
                forge(&mut rig, 1 + 3 * tick, [request; 3]);
            } else {
                (0..3).for_each(|_| _ = rig.peers[0].ask(request));
            }
            rig.run(1);
        }
        let at = rig.host.zone().entity(1).unwrap().at;
        let metres = f64::from(at.x - SPAWN.x).hypot((at.y - SPAWN.y).into());
        // Ten seconds, and the one that a link may save up.
        assert!((39.0..=44.5).contains(&metres), "{request:?}, forged: {is_forged}, {metres} m");
    }
}

#[test]
fn inputs_are_replayed_on_a_wall_that_a_rival_has_built() {
    let mut rig = with_body(|body| body.free = true);
    (rig.peers[0].up.delay, rig.peers[0].down.delay) = (300, 300);
    rig.build("wall", 9, 8, 1);
    for _ in 0..30 {
        rig.peers[0].ask(Request::Input { input: Input::toward(1.0, 0.0).unwrap() }).unwrap();
        rig.run(1);
    }
    rig.run(30);
    rig.assert_agree();
    assert_eq!(rig.peers[0].at().x, 9);
    let is_a_correction = |notice: &&Notice| matches!(notice, Notice::Corrected { .. });
    assert_eq!(rig.peers[0].notices.iter().filter(is_a_correction).count(), 1);
}
