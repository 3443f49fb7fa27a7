//! The handshake, and the ways that a connection ends.

use wallwalk_core::sync::wire::{Report, ToClient, ToServer};
use wallwalk_core::sync::{Farewell, Notice, PROTOCOL_VERSION, Status};
use wallwalk_core::{Catalogue, Place};
use wallwalk_testkit::flat_world;

use crate::rig::{Link, Peer, Rig, view};

/// What the host answers to a new connection's first message.
fn farewell(bytes: &[u8]) -> (Farewell, String) {
    let mut rig = Rig::flat(0);
    let client = rig.host.connect();
    rig.host.receive(client, bytes);
    let sent = rig.host.take_outgoing();
    let Ok(ToClient::Closed { why, detail }) = ToClient::decode(&sent[0].bytes) else { panic!("{sent:?}") };
    assert!(sent[0].close);
    (why, detail.into())
}

fn closed(peer: &Peer) -> Option<Farewell> {
    let Some(Notice::Closed { why, .. }) = peer.notices.last() else { return None };
    assert_eq!(peer.replica.status(), Status::Closed);
    Some(*why)
}

#[test]
fn the_handshake_says_whether_the_version_or_the_catalogue_differs() {
    let hello = |catalogue, token| {
        ToServer::Hello { version: PROTOCOL_VERSION, catalogue, token, resume: None }.encode()
    };
    let detail = format!("the client speaks protocol version 9, and the server {PROTOCOL_VERSION}");
    assert_eq!(farewell(&[0, 9, 0xff, 0xff, 0xff]), (Farewell::Version, detail));
    let (why, detail) = farewell(&hello(0xabc, ""));
    assert!(why == Farewell::Catalogue && detail.contains("catalogue is 0000000000000abc"), "{detail}");
    assert_eq!(farewell(&hello(Catalogue::builtin().fingerprint(), "nobody")).0, Farewell::Token);
    assert_eq!(farewell(&ToServer::Report(Report::default()).encode()).0, Farewell::Garbage);
}

#[test]
fn a_client_that_reports_while_it_waits_for_its_seat_is_not_sent_away() {
    let (mut rig, catalogue) = (Rig::flat(0), Catalogue::builtin().fingerprint());
    for player in 1..=100 {
        let (client, token) = (rig.host.connect(), &player.to_string());
        rig.host.receive(
            client,
            &ToServer::Hello { version: PROTOCOL_VERSION, catalogue, token, resume: None }.encode(),
        );
        rig.host.receive(client, &ToServer::Report(Report::default()).encode());
    }
    assert!(rig.host.players().count() < 100, "nobody waits");
    assert!(rig.host.take_outgoing().iter().all(|message| !message.close));
}

#[test]
fn garbage_closes_that_connection_and_no_other() {
    let too_many = Report { missing: vec![0; 65], ..Report::default() };
    let never_sent = Report { applied: 1 << 40, ..Report::default() };
    let [too_many, never_sent] = [too_many, never_sent].map(|report| ToServer::Report(report).encode());
    for garbage in [vec![], vec![7], vec![1, 0xff], vec![2, 0], vec![1; 1 << 20], too_many, never_sent] {
        let mut rig = Rig::flat(2);
        rig.host.receive(rig.peers[1].client, &garbage);
        rig.peers[0].place("block", 9, 9).unwrap();
        rig.run(2);
        assert_eq!(closed(&rig.peers.pop().unwrap()), Some(Farewell::Garbage));
        assert_eq!((rig.world().piece_count(), rig.host.zone().entity_count()), (1, 1));
        rig.assert_agree();
    }
}

#[test]
fn a_player_replaces_an_earlier_connection_even_on_a_full_server() {
    let mut options = view(1);
    options.max_players = 1;
    let mut rig = Rig::on(flat_world(64, 255), options).with(1);
    rig.join("2", Link::default());
    rig.join("1", Link::default());
    rig.run(3);
    let ends: Vec<_> = rig.peers.iter().map(closed).collect();
    assert_eq!(ends, [Some(Farewell::Replaced), Some(Farewell::Full), None]);
    assert_eq!(rig.peers[2].replica.player(), Some(1));
}

#[test]
fn both_ends_give_up_on_a_silent_link_and_an_idle_one_lasts() {
    let mut rig = Rig::flat(3);
    rig.host.connect();
    (rig.peers[1].up.loss, rig.peers[2].down.loss) = (100, 100);
    rig.run(720);
    let ends: Vec<_> = rig.peers.iter().map(closed).collect();
    assert_eq!(ends, [None, Some(Farewell::Silent), Some(Farewell::Silent)]);
    assert_eq!((rig.host.players().count(), rig.host.zone().entity_count()), (1, 1));
}

#[test]
fn a_player_appears_beside_a_spawn_with_no_surface() {
    let mut rig = Rig::flat(0);
    let spot = wallwalk_core::Tile::new(8, 8);
    rig.world().unload(spot, spot).unwrap();
    let rig = rig.with(1);
    assert_eq!(rig.peers[0].at(), Place::new(8, 7, 255));
    rig.assert_agree();
}

#[test]
fn a_game_that_stops_updating_does_not_blame_the_server() {
    let mut rig = Rig::flat(1);
    let peer = &mut rig.peers[0];
    peer.replica.update(&mut peer.shown, rig.now);
    peer.replica.update(&mut peer.shown, rig.now + 45_000);
    let detail = "the game did not update its replica for 45 s".into();
    assert_eq!(peer.replica.take_notices(), [Notice::Closed { why: Farewell::Silent, detail }]);
}

#[test]
fn a_change_to_the_shown_zone_does_not_outlast_a_second() {
    let mut rig = Rig::flat(1);
    let wall = rig.build("wall", 10, 10, 1);
    rig.run(5);
    let shown = &mut rig.peers[0].shown;
    let before = shown.hash();
    shown.world_mut().remove(wall).unwrap();
    shown.teleport(1, Place::new(3, 3, 255)).unwrap();
    rig.run(20);
    assert_eq!(rig.peers[0].shown.hash(), before);
}
