//! Two processes for one zone.

use std::ops::ControlFlow;
use std::thread;

use wallwalk_core::sync::{Notice, Request, Status};
use wallwalk_core::{Direction, Place, Voxel, Zone};
use wallwalk_server::host::{Guests, Host};
use wallwalk_server::net::{Server, ServerOptions};
use wallwalk_server::postgres::{Database, Standby};
use wallwalk_testkit::flat_world;

use super::traveller::Traveller;
use super::{Site, is_healthy, wait_for};
use crate::harness::{Player, assert_refused};

#[test]
fn a_standby_takes_over_from_a_process_that_dies_or_stops_and_the_client_follows() {
    let Some(site) = Site::new() else { return };
    let (mut running, mut pieces) = (site.run("all", "--spawn 0,0"), Vec::new());
    let mut ada = Traveller::join(&running.address, "");
    for (y, signal) in [(2, "KILL"), (3, "TERM")] {
        let standby = site.serve("all", "--spawn 0,0");
        let (status, answer) = standby.get("/healthz");
        assert!(status == 503 && answer.contains("standby"), "{answer}");
        assert!(Traveller::join(&standby.address, "5").is_on(&running.address));
        ada.until(|ada| ada.falls_back_on(&standby.address));
        pieces.extend(ada.insist(ada.block(0, y, 1)));

        running.signal(signal);
        assert_eq!(running.wait().success(), signal == "TERM");
        running = standby;
        ada.until(|ada| ada.is_on(&running.address) && ada.is_ready());
        assert!(pieces.iter().all(|&id| ada.replica.confirmed().world().piece(id).is_some()));
    }
    assert_refused(
        site.folder.path(),
        &format!("--listen 127.0.0.1:0 --db {} --zone all", site.postgres.url()),
        "other terrain",
    );
}

#[test]
fn a_frozen_process_confirms_nothing_when_it_wakes_and_then_stands_by() {
    let Some(site) = Site::new() else { return };
    let (first, second) = (site.run("all", "--spawn 0,0"), site.serve("all", "--spawn 0,0"));
    let (mut ada, mut stuck) = (Traveller::join(&first.address, "1"), Player::join(&first, "2"));
    ada.until(|ada| ada.falls_back_on(&second.address));
    first.signal("STOP");
    let block = ada.block(3, 3, 1);
    for request in [Request::Step { direction: Direction::North }, block] {
        stuck.replica.request(&mut stuck.shown, request).unwrap();
    }
    stuck.update();
    ada.until(|ada| ada.is_on(&second.address) && ada.is_ready());
    ada.insist(ada.block(-3, -3, 1));

    first.signal("CONT");
    wait_for(|| {
        stuck.update();
        stuck.is_cut_off
    });
    assert!(!stuck.notices.iter().any(|it| matches!(it, Notice::Confirmed { .. })), "{:?}", stuck.notices);
    wait_for(|| first.get("/healthz").1.contains("standby"));
    ada.until(|ada| ada.falls_back_on(&first.address));
    drop(second);
    ada.until(|ada| ada.is_on(&first.address) && ada.is_ready());
    let origins: Vec<_> = ada.replica.confirmed().world().pieces().map(|piece| piece.origin).collect();
    assert_eq!(origins, [Voxel::new(-3, -3, 1)]);
}

#[test]
fn a_zone_stands_still_while_its_database_is_away_and_then_goes_on() {
    let Some(mut site) = Site::new() else { return };
    let server = site.run("all", "--spawn 0,0");
    let mut ada = Traveller::join(&server.address, "1");
    let before = ada.insist(ada.block(0, 2, 1)).unwrap();
    site.postgres.crash();
    ada.until(|ada| ada.replica.status() == Status::Stalled);
    assert!(!is_healthy(&server));

    site.postgres.resume(&[]);
    let after = ada.insist(ada.block(0, 3, 1)).unwrap();
    let rows = site.sql().query("SELECT id FROM wallwalk.pieces ORDER BY placed", &[]).unwrap();
    assert_eq!(
        rows.iter().map(|row| row.get::<_, i64>(0) as u64).collect::<Vec<_>>(),
        [before.key(), after.key()]
    );
}

#[test]
fn a_player_who_is_handed_over_while_the_zone_is_being_read_keeps_their_bytes() {
    const HAND_OVER: &str = "
        INSERT INTO wallwalk.homes SELECT 7, zone FROM wallwalk.zones WHERE name = 'west';
        INSERT INTO wallwalk.players (zone, revision, id, bytes, banned) SELECT zone, 0, 7, 'kit', 0 FROM wallwalk.homes";
    let Some(site) = Site::with_two_zones() else { return };
    let (mut options, mut sql, (seen, bytes)) =
        (ServerOptions::default(), site.sql(), std::sync::mpsc::channel());
    options.listen.set_port(0);
    let (server, standby) =
        (Server::bind(options).unwrap(), Standby::new(&Database::new(&site.postgres.url()).unwrap(), "west"));
    let mut seven = Traveller::new(&server.address().to_string(), "7");
    let host = move |zone| {
        sql.batch_execute(HAND_OVER)?;
        let (zone, seen) = (wallwalk_server::Zone::new(zone, Default::default())?, seen.clone());
        let after_tick = move |host: &mut Host, _| match host.zone().entity(7) {
            Some(_) => {
                seen.send(host.zone().player_bytes(7).to_vec()).unwrap();
                ControlFlow::Break(())
            }
            None => ControlFlow::Continue(()),
        };
        Ok((Host::new(zone, Guests::at(Place::new(-4, 0, 255)), Default::default())?, after_tick))
    };
    let zone = thread::spawn(|| standby.unwrap().run(server, &Zone::new(flat_world(64, 255)), host).unwrap());
    seven.until(|_| zone.is_finished());
    assert_eq!(bytes.try_recv().unwrap(), b"kit");
}
