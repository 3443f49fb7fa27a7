//! What the flags do, and what is said when one is wrong.

use std::fs;

use wallwalk_core::demo::siege::Siege;
use wallwalk_core::sync::Farewell;
use wallwalk_core::{Catalogue, Refusal};

use crate::harness::{Player, Server, assert_refused, folder_with_ground, wallwalk};

const SECRET: &str = "0123456789abcdef0123456789abcdef";

#[test]
fn with_no_flags_there_is_a_castle_to_build_beside_and_sigterm_stops_it_cleanly() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), "");
    let mut player = Player::join(&server, "");
    player.until(|player| player.shown.world().piece_count() == 2000);
    assert!(player.shown.world().pieces().all(|piece| piece.owner == Some(Siege::GARRISON)));
    assert_eq!(player.build().owner, player.replica.player());
    assert!(matches!(server.get("/healthz"), (200, answer) if answer.ends_with("\r\n\r\nok")));
    let (_, metrics) = server.get("/metrics");
    for line in [
        "wallwalk_players 1",
        "wallwalk_requests_total{verdict=\"ok\"} 1",
        "wallwalk_serve_tick_seconds_count",
    ] {
        assert!(metrics.contains(line), "{line} is not in {metrics}");
    }
    server.terminate();
    assert_eq!(player.farewell().0, Farewell::Stopping);
    assert!(server.wait().success());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_siege_reaches_a_client_as_mobs_that_move_and_pieces_that_break() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "--siege --db world.db");
    let (mut player, mut moved, mut broke) = (Player::join(&server, ""), false, false);
    player.until(|player| {
        for event in player.shown.take_events() {
            use wallwalk_core::{Event, ZoneEvent};
            moved |= matches!(event, ZoneEvent::Moved { .. });
            broke |= matches!(event, ZoneEvent::World(Event::Destroyed { .. }));
        }
        moved && broke && player.shown.entity_count() > 10
    });
}

#[test]
fn a_client_gets_another_catalogue_from_the_server_and_is_refused_without_it() {
    let folder = folder_with_ground();
    fs::write(folder.path().join("few.yml"), "pieces: [{ kind: block, cells: [{ fill: 1 }] }]").unwrap();
    for flags in ["--pieces few.yml --keep-apart", "--pieces few.yml --keep-apart --terrain ground"] {
        let server = Server::start(folder.path(), flags);
        assert_eq!(Player::connect(&server, "", Catalogue::builtin()).farewell().0, Farewell::Catalogue);
        let (_, answer) = server.get("/catalogue");
        let catalogue =
            Catalogue::read("served.json", answer.split_once("\r\n\r\n").unwrap().1.as_bytes()).unwrap();
        let mut player = Player::connect(&server, "", catalogue);
        player.until(|player| player.replica.chunks().len() >= 9);
        let built = player.build();
        let mut beside = wallwalk_core::Placement::from(&built);
        (beside.origin.y, beside.owner) = (built.origin.y + 1, None);
        let other = player.shown.entity(player.replica.player().unwrap()).unwrap().at;
        let mut zone = player.shown.clone();
        zone.spawn(1, wallwalk_core::zone::Spawn::new(other)).unwrap();
        assert_eq!(zone.check(&beside, Some(1)), Err(Refusal::Denied.into()));
    }
}

#[test]
fn pages_come_from_the_web_folder_or_from_a_viewer_beside_the_program() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["viewer", "site"] {
        fs::create_dir(path(name))
            .and(fs::write(path(name).join("index.html"), format!("the {name}")))
            .unwrap();
    }
    fs::write(path("site/core.wasm"), "").and(fs::write(path("private.txt"), "private")).unwrap();
    let program = path("wallwalk").with_extension(std::env::consts::EXE_EXTENSION);
    fs::hard_link(env!("CARGO_BIN_EXE_wallwalk"), &program).unwrap();
    let mut beside = wallwalk_testkit::program(program);
    beside.args(["serve", "--listen", "127.0.0.1:0"]);
    assert!(Server::of(beside).get("/").1.ends_with("the viewer"));

    let server = Server::start(folder.path(), "--web site");
    assert!(
        server.get("/").1.ends_with("the site") && server.get("/core.wasm").1.contains("application/wasm")
    );
    assert_eq!(["/../private.txt", "/%2e%2e/private.txt"].map(|path| server.get(path).0), [404, 404]);
}

#[test]
fn with_a_secret_a_player_is_who_the_signed_token_says() {
    let folder = folder_with_ground();
    fs::write(folder.path().join("secret.txt"), format!("\u{feff}{SECRET}\r\n")).unwrap();
    let token = |flags: &str, secret: &str| {
        let output =
            wallwalk(folder.path(), &format!("token {flags}")).env("WALLWALK_SECRET", secret).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let server = Server::start(folder.path(), "--terrain ground --secret-file secret.txt");
    let mut player = Player::join(&server, &token("--player 18446744073709551615 --group 3", SECRET));
    assert_eq!(player.shown.mover(u64::MAX).unwrap().groups, [3]);
    assert_eq!(player.build().owner, Some(u64::MAX));

    // Signed by Python's own hmac module, as docs/serving.md shows, and good until the year 2100.
    let parts = [
        "eyJhbGciOiJIUzI1NiJ9",
        "eyJzdWIiOiAiNDIiLCAiZXhwIjogNDEwMjQ0NDgwMCwgImF0IjogWzUsIDYsIDFdfQ",
        "y8lFjOBxH-XaR3BWcQ7UVDI4CKiXDSRIQadyYKoRYYI",
    ];
    let player = Player::join(&server, &parts.join("."));
    assert_eq!(player.shown.entity(42).unwrap().at.tile(), wallwalk_core::Tile::new(5, 6));

    let unsigned = "eyJhbGciOiJub25lIn0.eyJzdWIiOiI3IiwiZXhwIjo0MTAyNDQ0ODAwfQ.";
    let wrong = [
        ("7".to_owned(), "needs a signed token"),
        (unsigned.to_owned(), "signature"),
        (token("--player 7", &SECRET.replace('0', "1")), "signature"),
        (token("--player 7 --audience refresh", SECRET), "this server has no audience"),
    ];
    for (token, cause) in wrong {
        let (why, detail) = Player::connect(&server, &token, Catalogue::builtin()).farewell();
        assert!(why == Farewell::Token && detail.contains(cause), "{detail}");
    }

    let server = Server::start(folder.path(), "--terrain ground --secret-file secret.txt --audience east");
    assert_eq!(Player::join(&server, &token("--player 7 --audience east", SECRET)).replica.player(), Some(7));
    let stray = token("--player 7 --audience west", SECRET);
    assert!(Player::connect(&server, &stray, Catalogue::builtin()).farewell().1.contains("audience, `east`"));
}

#[test]
fn the_web_folder_does_not_serve_a_store_that_lies_in_it() {
    let folder = folder_with_ground();
    let server = Server::start(folder.path(), "--terrain ground --web . --db world.db");
    fs::write(folder.path().join("other.db"), "other").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("world.db", folder.path().join("link")).unwrap();
    let names = ["/world.db", "/world.db-wal", "/world.db-shm", "//./w%6frld.db", "/world.db/.", "/link"];
    let on_windows =
        ["/WORLD.DB", "/World.db-WAL", "/world.db.", "/world.db%20", "/world.db::$DATA", "/.%5cworld.db"];
    for path in names.into_iter().chain(on_windows) {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
    assert!(server.get("/other.db").1.ends_with("other"));
}

#[test]
fn histograms_are_exported_with_buckets_and_not_as_summaries() {
    let folder = folder_with_ground();
    let server = Server::start(folder.path(), "--terrain ground --db world.db");
    Player::join(&server, "").build();
    let (_, metrics) = server.get("/metrics");
    assert!(!metrics.contains("summary") && !metrics.contains("quantile"), "{metrics}");
    for (name, bucket) in [
        ("zone_nav_local_duration", "le=\"0.0001\""),
        ("zone_chunk_step_duration", "step=\"derived\",le=\"0.001\""),
        ("zone_chunk_worker_duration", "le=\"0.001\""),
        ("zone_structure_rebuild_lag", "le=\"0\""),
        ("wallwalk_serve_tick_seconds", "le=\"0.05\""),
        ("wallwalk_save_seconds", "le=\"2.5\""),
    ] {
        let lines = [format!("# TYPE {name} histogram"), format!("{name}_bucket{{{bucket}}}")];
        assert!(lines.iter().all(|line| metrics.contains(line)), "{name}: {metrics}");
    }
}

#[test]
fn a_siege_with_another_catalogue_does_not_blame_the_terrain() {
    let folder = folder_with_ground();
    fs::write(folder.path().join("few.yml"), "pieces: [{ kind: block, cells: [{ fill: 1 }] }]").unwrap();
    for terrain in ["", "--terrain ground"] {
        let line = format!("serve --listen 127.0.0.1:0 --siege --pieces few.yml {terrain}");
        let told = String::from_utf8(wallwalk(folder.path(), &line).output().unwrap().stderr).unwrap();
        assert!(
            told.contains("this catalogue cannot build the castle") && told.contains("unknown kind `wall`"),
            "{told}"
        );
        assert!(!told.contains("terrain") && !told.contains("ground"), "{told}");
    }
}

#[test]
fn a_flag_that_cannot_work_is_refused_with_its_cause() {
    let folder = folder_with_ground();
    fs::write(folder.path().join("short.txt"), "hunter2\n").unwrap();
    let running = Server::start(folder.path(), "--terrain ground --db used.db");
    let cases = [
        ("--listen 0.0.0.0:0", "set a secret"),
        ("--listen 7878", "give an address and a port"),
        (&format!("--listen {}", running.address), "cannot listen on 127.0.0.1:"),
        ("--secret-file short.txt", "short.txt: the secret has 7 bytes, and needs 32"),
        ("--audience east", "--audience needs a secret"),
        ("--web nowhere", "nowhere is not a folder"),
        ("--terrain .", "holds no file named X_Y_Z.rle"),
        ("--origin game.example", "`game.example` is not an origin"),
        ("--terrain ground --spawn -5,9", "nowhere to stand at -5,9"),
        ("--terrain ground --db used.db", "another server is using it"),
        ("--terrain ground --db short.txt", "short.txt"),
        ("--terrain ground --db nowhere/world.db", "cannot open the store nowhere/world.db"),
    ];
    for (flags, cause) in cases {
        let listen = if flags.contains("--listen") { "" } else { "--listen 127.0.0.1:0" };
        assert_refused(folder.path(), &format!("{listen} {flags}"), cause);
    }
}
