//! Connections that the server must refuse or drop, while the others go on.

use std::io::Write;

use tungstenite::Message;
use wallwalk_core::sync::Farewell;

use crate::harness::{Player, Server, folder_with_ground};

#[test]
fn only_pages_on_loopback_or_listed_ones_may_open_a_socket() {
    let folder = folder_with_ground();
    let server = Server::start(folder.path(), "--terrain ground --origin https://game.example");
    let own = format!("http://{}", server.address);
    let origins =
        [None, Some(&*own), Some("https://game.example"), Some("https://other.example"), Some("null")];
    assert_eq!(origins.map(|origin| server.socket(origin).err()), [None, None, None, Some(403), Some(403)]);
}

#[test]
fn garbage_closes_only_the_connection_that_sent_it() {
    let folder = folder_with_ground();
    let server = Server::start(folder.path(), "--terrain ground");
    let mut honest = Player::join(&server, "1");
    for garbage in [Message::binary(vec![0xff; 40]), Message::text("hello")] {
        let mut player = Player::join(&server, "2");
        player.socket.send(garbage).unwrap();
        assert_eq!(player.farewell().0, Farewell::Garbage);
        honest.update();
    }
    // A frame that says that it has a gigabyte, and bytes that are no frame.
    for raw in [&[0x82, 0xff, 0, 0, 0, 0, 0x40, 0, 0, 0, 1, 2, 3, 4][..], &[0xff; 64]] {
        let mut player = Player::join(&server, "2");
        player.socket.get_mut().write_all(raw).unwrap();
        player.until(|player| player.is_cut_off);
        honest.update();
    }
    honest.build();
    honest.until(|honest| honest.shown.entity_count() == 1);
}

#[test]
fn sockets_past_the_limit_are_refused_until_some_close() {
    let folder = folder_with_ground();
    let server = Server::start(folder.path(), "--terrain ground --max-players 1");
    let mut player = Player::join(&server, "1");
    // Idle ones are dropped after 10 s, so on a slow machine more than 256 may get in.
    let idle: Vec<_> = (0..900).map_while(|_| server.socket(None).ok()).collect();
    assert!((256..900).contains(&idle.len()), "{}", idle.len());
    assert_eq!(server.get("/healthz").0, 200);
    player.build();
    drop(idle);
    player.until(|_| server.socket(None).is_ok());
}
