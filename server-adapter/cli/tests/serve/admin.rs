//! `wallwalk admin`, and what a server keeps private.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use wallwalk_core::sync::{Farewell, Notice, Request};
use wallwalk_core::{Block, Catalogue, Direction, TerrainBox, Voxel, VoxelBox};

use crate::harness::{Player, Server, folder_with_ground, wallwalk};

const FLAGS: &str = "--db world.db --terrain ground --view 1 --spawn 20,20 --allow attack,dig";

/// The lines of the answer, or the error.
pub fn admin(folder: &Path, line: &str) -> Result<Vec<Value>, String> {
    let output = wallwalk(folder, &format!("admin {line}")).output().unwrap();
    let rows = serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap);
    if output.status.success() { Ok(rows.collect()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

fn ask(player: &mut Player, request: Request) {
    let number = player.replica.request(&mut player.shown, request).unwrap().request;
    player.until(|it| {
        it.notices.iter().any(|it| matches!(it, Notice::Confirmed { request, .. } if *request == number))
    });
    player.notices.clear();
}

#[test]
fn an_operator_finds_a_griefer_undoes_them_and_keeps_them_out() {
    let folder = folder_with_ground();
    let rock = TerrainBox::filled(VoxelBox::new(Voxel::new(0, 0, -16), Voxel::new(63, 63, -1)), Block::SOLID);
    fs::write(folder.path().join("ground/0_0_-1.rle"), rock.unwrap().encode().unwrap()).unwrap();
    let local = |line: &str| admin(folder.path(), &format!("--db world.db {line}"));
    assert!(local("players").unwrap_err().contains("no server of yours runs on world.db"));
    let mut command = wallwalk(folder.path(), &format!("serve --listen 127.0.0.1:0 {FLAGS}"));
    command.stderr(fs::File::create(folder.path().join("log")).unwrap());
    let mut server = Server::of(command);
    let (mut builder, mut griefer) = (Player::join(&server, "1"), Player::join(&server, "2"));
    let piece = builder.build().id;
    ask(&mut builder, Request::Step { direction: Direction::North });
    griefer.until(|it| it.shown.world().piece(piece).is_some());
    let before = griefer.shown.world().pieces().collect::<Vec<_>>();
    (0..4).for_each(|_| ask(&mut griefer, Request::Attack { piece }));
    ask(&mut griefer, Request::Dig { at: Voxel::new(18, 18, 0) });
    griefer.build();

    let players = json!([{"player": 1, "at": [20, 21, 1.0], "pieces": 0}, {"player": 2, "at": [20, 20, 1.0], "pieces": 1}]);
    assert_eq!(Value::from(local("players").unwrap()), players);
    let touched = local("history 22,20 --radius 0").unwrap();
    let touched: Vec<_> =
        touched.iter().map(|row| format!("{} {}", row["player"], row["did"].as_str().unwrap())).collect();
    assert_eq!(touched, ["2 built", "2 destroyed", "2 struck", "2 struck", "2 struck", "1 built"]);
    local("ban 2").unwrap();
    assert_eq!(griefer.farewell().0, Farewell::Banned);
    assert_eq!(local("undo 2 --since 2100-01-01T00:00:00"), Ok(vec![json!({"undone": 0, "in_the_way": 0})]));
    assert_eq!(local("undo 2 --since 1h"), Ok(vec![json!({"undone": 6, "in_the_way": 0})]));
    builder.until(|it| it.shown.world().piece(piece).is_some_and(|piece| piece.hp == before[0].hp));

    assert_eq!(local("claim 1 -3,-3 9,9").unwrap()[0]["claim"], 1);
    assert!(local("claim 2 0,0 1,1").unwrap_err().contains("denied"));
    assert!(local("import house 40,40 --owner 1").unwrap()[0]["pieces"].as_u64() > Some(30));
    local("backup copy.db").unwrap();
    assert!(local("backup copy.db").unwrap_err().contains("is there already"));
    local("unclaim 1").unwrap();
    assert_eq!(local("claims"), Ok(vec![]));
    local("kick 1 bedtime").unwrap();
    assert_eq!(builder.farewell(), (Farewell::Kicked, "bedtime".into()));
    assert!(local("kick 1").unwrap_err().contains("player 1 is not here"));
    server.terminate();
    assert!(server.wait().success() && !folder.path().join("world.db-admin").exists());
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    for line in
        ["joined player=1", "left player=2 why=banned", r#"admin {"do":"undo","player":2"#, "admin failed"]
    {
        assert!(log.contains(line), "{line} in {log}");
    }

    let server = Server::start(folder.path(), &FLAGS.replace("world.db", "copy.db"));
    assert_eq!(Player::connect(&server, "2", Catalogue::builtin()).farewell().0, Farewell::Banned);
    assert_eq!(admin(folder.path(), "--db copy.db bans").unwrap()[0]["player"], 2);
    let back = Player::join(&server, "1").shown;
    assert_eq!((back.entity(1).unwrap().at.y, back.claims().count()), (21, 1));
    assert_eq!(back.world().block(Voxel::new(18, 18, 0)).unwrap().solid(), 255);
}

#[test]
fn with_a_secret_only_its_holder_gets_at_admin_and_metrics_and_no_page_is_the_secret() {
    let folder = folder_with_ground();
    for (name, text) in
        [("secret", "s".repeat(32)), ("other", "o".repeat(32)), ("serve.yml", "view: 1".into())]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let server =
        Server::start(folder.path(), &format!("{FLAGS} --secret-file secret --web . --config serve.yml"));
    let sign = |flags: &str| {
        let output =
            wallwalk(folder.path(), &format!("token --secret-file secret {flags}")).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    let (player, metrics) = (sign("--player 1"), sign("--metrics"));
    assert_eq!(["", &player, &metrics].map(|token| server.ask("GET /metrics", token).0), [401, 401, 200]);
    assert_eq!(["", &player, &metrics].map(|token| server.ask("POST /admin", token).0), [401; 3]);
    assert_eq!(Player::connect(&server, &metrics, Catalogue::builtin()).farewell().0, Farewell::Token);
    let remote = |secret: &str, line: &str| {
        admin(folder.path(), &format!("--server {} --secret-file {secret} {line}", server.address))
    };
    assert_eq!(remote("secret", "players"), Ok(vec![]));
    assert!(remote("other", "players").unwrap_err().contains("needs an admin's token"));
    assert!(remote("secret", "backup ground/copy.db").unwrap_err().contains("folder of pages"));
    for page in ["secret", "./secret", "%73ecret", "serve.yml", "world.db", "world.db-admin"] {
        assert_eq!(server.get(&format!("/{page}")).0, 404, "{page}");
    }
    assert_eq!((server.get("/other").0, server.get("/healthz").0), (200, 200));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(folder.path().join("world.db-admin")).unwrap())
            & 0o077,
        0
    );
}

#[test]
fn refusals_are_logged_by_kind() {
    let folder = folder_with_ground();
    let mut command = wallwalk(folder.path(), &format!("serve --listen 127.0.0.1:0 {FLAGS}"));
    command.stderr(fs::File::create(folder.path().join("log")).unwrap());
    let mut server = Server::of(command);
    assert_eq!(server.ask("POST /admin", "").0, 401);
    let (mut slow, mut quick) = (Player::join(&server, "1"), Player::join(&server, "2"));
    let piece = quick.build();
    slow.replica.request(&mut slow.shown, Request::place(piece.kind, piece.origin, piece.turns)).unwrap();
    slow.until(|it| it.replica.pending() == 0);
    server.terminate();
    server.wait();
    assert!(fs::read_to_string(folder.path().join("log")).unwrap().contains("refused 1 as taken player=1"));
}
