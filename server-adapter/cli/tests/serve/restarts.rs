//! A server that is started again on its store.

use std::collections::BTreeSet;
use std::fs;

use wallwalk_core::demo::siege::Siege;
use wallwalk_core::{Event, Piece, Placement, ZoneEvent};

use crate::harness::{Player, Server, assert_refused, folder_with_ground, wallwalk};

/// A player who holds every chunk in view, with the events of their arrival taken.
fn settled(server: &Server, token: &str) -> Player {
    let mut player = Player::join(server, token);
    player.until(|player| player.replica.chunks().len() == 81);
    player.shown.take_events();
    player
}

#[test]
fn the_castle_is_stored_once_and_what_is_built_outlasts_a_stop() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), "--db world.db");
    let built = Player::join(&server, "7").build();
    server.terminate();
    assert!(server.wait().success() && !folder.path().join("world.db-wal").exists());
    let server = Server::start(folder.path(), "--db world.db");
    let player = settled(&server, "8");
    assert_eq!(
        (player.shown.world().piece_count(), player.shown.world().piece(built.id)),
        (2001, Some(built))
    );
}

#[test]
fn another_seed_terrain_or_siege_is_refused_and_nothing_is_lost() {
    let folder = folder_with_ground();
    let start = |flags: &str| Server::start(folder.path(), &format!("--db world.db {flags}"));
    let refuses = |flags: &str, cause| {
        assert_refused(folder.path(), &format!("--listen 127.0.0.1:0 --db world.db {flags}"), cause);
    };
    let built = Player::join(&start("--seed 5"), "7").build();
    refuses("", "it was made on other terrain (--seed 5)");
    refuses("--terrain ground", "is not loaded. Start on that terrain");
    refuses("--seed 5 --siege", "was made without this siege");
    for flags in ["--seed 5", "--seed 6 --accept-terrain", "--seed 6"] {
        let player = settled(&start(flags), "7");
        let world = player.shown.world();
        assert_eq!((world.piece_count(), world.piece(built.id)), (2001, Some(built)), "{flags}");
    }
    refuses("--seed 5", "(--seed 6)");
}

#[test]
fn a_siege_goes_on_from_its_store_and_rebuilds_what_fell_before_the_restart() {
    let folder = tempfile::tempdir().unwrap();
    // Behind the attackers, so that none stands where the player builds.
    let start = || Server::start(folder.path(), "--siege --db world.db --spawn 0,-44");
    let destroyed = |player: &mut Player| -> Vec<Piece> {
        let events = player.shown.take_events().into_iter();
        let piece = |event| match event {
            ZoneEvent::World(Event::Destroyed { piece, .. }) => Some(piece),
            _ => None,
        };
        events.filter_map(piece).collect()
    };

    let server = start();
    let (mut player, mut fallen) = (settled(&server, "7"), Vec::new());
    let built = player.build();
    player.until(|player| {
        fallen.extend(destroyed(player));
        fallen.len() >= 5
    });
    drop(server);

    let server = start();
    let mut player = settled(&server, "7");
    let world = player.shown.world();
    assert_eq!(world.piece(built.id).map(|piece| Placement::from(&piece)), Some(Placement::from(&built)));
    assert_eq!(fallen.iter().find_map(|piece| world.piece(piece.id)), None);
    let mobs = |player: &Player| -> BTreeSet<_> {
        let mobs = player.shown.entities().filter(|entity| entity.id >= Siege::FIRST_MOB);
        mobs.map(|mob| (mob.id, mob.at.x, mob.at.y)).collect()
    };
    let (mustered, mut more) = (mobs(&player), 0);
    assert_eq!(mustered.len(), 60);

    player.until(|player| {
        more += destroyed(player).len();
        let is_rebuilt = |new: Piece| {
            new.id.key() > built.id.key()
                && fallen.iter().any(|old| Placement::from(old) == Placement::from(&new))
        };
        more >= 5 && mobs(player) != mustered && player.shown.world().pieces().any(is_rebuilt)
    });
}

#[test]
fn the_log_says_whether_the_store_is_new_old_or_missing() {
    let folder = folder_with_ground();
    let starts = [
        ("", "there is no store, so nothing will be kept"),
        ("--db world.db", "made a new store, world.db"),
        ("--db world.db", "opened the store world.db, with 0 pieces"),
    ];
    for (flags, line) in starts {
        let log = folder.path().join("log.txt");
        let mut command =
            wallwalk(folder.path(), &format!("serve --listen 127.0.0.1:0 --terrain ground {flags}"));
        command.stderr(fs::File::create(&log).unwrap());
        drop(Server::of(command));
        let log = fs::read_to_string(log).unwrap();
        assert!(log.contains(line) && log.lines().count() == 1, "{log}");
    }
}
