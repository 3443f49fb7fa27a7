//! Records games against a real host as the golden scenarios `sync-*`, which every target replays.
//!
//! They hold each message in both directions, so they are also the kept samples of this protocol version.
//! To record them anew, set `WALLWALK_BLESS=1`, and then bless their answers.

use std::fs;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use wallwalk_core::op::{Answer, Memory, Op, Session};
use wallwalk_core::sync::predicted_id;
use wallwalk_core::{Catalogue, TerrainBox, Tile, Voxel, VoxelBox, World, Zone};
use wallwalk_server::host::{ClientId, Guests, Host};

use crate::rig::{SPAWN, host, view};

struct Recorder {
    host: Host,
    client: ClientId,
    session: Session,
    now: u64,
    lines: Vec<String>,
}

impl Recorder {
    /// Runs an operation on the client, checks what it must answer, and records both.
    #[track_caller]
    fn op(&mut self, mut op: Value, expect: Value) -> Answer {
        let answer =
            self.session.apply_json(&op.to_string()).unwrap_or_else(|error| Answer::from_error(&error));
        assert_eq!(answer.misses(expect.as_object().unwrap()), [""; 0], "{op}");
        op["expect"] = if op["op"] == "update" { answer.clone().into() } else { expect };
        self.lines.push(format!("  {op}"));
        answer
    }

    fn on_server(&mut self, op: Value) {
        let answer = Memory::default().apply(self.host.zone_mut(), &Op::from_json(&op.to_string()).unwrap());
        assert_eq!(answer.unwrap().get("why"), None, "{op}");
    }

    fn update(&mut self, after: u64) -> Option<Vec<u8>> {
        self.now += after;
        let answer = self.op(json!({"op": "update", "now": self.now}), json!({}));
        answer.get("send").and_then(Value::as_str).map(|sent| STANDARD.decode(sent).unwrap())
    }

    /// Sends the client's message, and returns the host's after a tick.
    fn exchange(&mut self) -> Vec<Vec<u8>> {
        self.update(100).inspect(|bytes| self.host.receive(self.client, bytes));
        self.host.tick();
        self.host.take_outgoing().into_iter().map(|message| message.bytes).collect()
    }

    fn deliver(&mut self, messages: &[Vec<u8>]) {
        for bytes in messages {
            self.op(json!({"op": "receive", "bytes": STANDARD.encode(bytes)}), json!({"ok": true}));
        }
        self.update(0).inspect(|bytes| self.host.receive(self.client, bytes));
    }

    fn round_trip(&mut self) {
        let messages = self.exchange();
        self.deliver(&messages);
    }

    #[track_caller]
    fn replica(&mut self, expect: Value) {
        self.op(json!({"op": "replica"}), expect);
    }

    #[track_caller]
    fn ask(&mut self, mut request: Value, expect: Value) {
        request["op"] = "request".into();
        self.op(request, expect);
    }
}

fn join(game: &mut Recorder) {
    game.op(json!({"op": "update", "now": 0}), json!({"error": "`join` comes first"}));
    game.op(json!({"op": "join", "token": "7", "terrain_budget": 10_000}), json!({"ok": true}));
    game.ask(json!({"do": "step", "dir": "n"}), json!({"ok": false, "why": "unloaded"}));
    game.op(json!({"op": "receive", "bytes": "/w=="}), json!({"error": "the message is damaged"}));
    game.on_server(json!({"op": "place", "kind": "door", "at": [6, 8, 1]}));
    game.on_server(json!({"op": "spawn", "id": 50, "at": [11, 8, 1]}));
    game.on_server(json!({"op": "claim", "from": [8, 4], "to": [9, 5], "owner": 50}));
    game.round_trip();
    game.replica(json!({"status": "live", "chunks": 5, "notices": [{"notice": "joined", "player": 7}]}));
    game.round_trip();
    game.replica(json!({"chunks": 9, "backlog": 0, "at": [8, 8, 1]}));
    game.op(json!({"op": "entities"}), json!({"entities": [{"id": 7}, {"id": 50, "at": [11, 8, 1]}]}));
}

fn predict(game: &mut Recorder) {
    let wall = predicted_id(1).key();
    game.ask(json!({"do": "place", "kind": "block", "at": [11, 8, 1]}), json!({"why": "occupied"}));
    game.ask(json!({"do": "place", "kind": "block", "at": [8, 5, 1]}), json!({"why": "denied"}));
    game.ask(json!({"do": "place", "at": [8, 5, 1]}), json!({"error": "needs `kind`"}));
    game.ask(json!({"do": "place", "kind": "wall", "at": [8, 8, 1]}), json!({"request": 1, "id": wall}));
    game.ask(json!({"do": "step", "dir": "e"}), json!({"why": "blocked"}));
    game.ask(json!({"do": "place", "kind": "floor", "at": [8, 8, 4]}), json!({"stability": 0.875}));
    game.ask(json!({"do": "upgrade", "piece": wall, "material": "stone"}), json!({"ok": true}));
    game.ask(json!({"do": "door", "piece": 1, "open": true}), json!({"ok": true}));
    game.ask(json!({"do": "rotate", "piece": 1, "turns": 2}), json!({"ok": true}));
    game.ask(json!({"do": "step", "dir": "s"}), json!({"request": 6, "at": [8, 7, 1]}));
    game.round_trip();
    let confirmed = [Some(2), Some(3), None, None, None, None]
        .map(|piece| json!({"notice": "confirmed", "piece": piece}));
    game.replica(json!({"pending": 0, "notices": confirmed}));
    game.op(json!({"op": "piece", "piece": 2}), json!({"material": "stone", "owner": 7, "version": 1}));
}

fn lose(game: &mut Recorder) {
    game.ask(json!({"do": "place", "kind": "block", "at": [10, 10, 1]}), json!({"request": 7}));
    game.ask(json!({"do": "step", "dir": "w"}), json!({"at": [7, 7, 1]}));
    game.ask(json!({"do": "step", "dir": "s"}), json!({"at": [7, 6, 1]}));
    game.on_server(json!({"op": "place", "kind": "pillar", "at": [10, 10, 1]}));
    game.on_server(json!({"op": "place", "kind": "pillar", "at": [7, 7, 1]}));
    game.round_trip();
    let notices = json!([
        {"notice": "rolled_back", "request": 7, "why": "taken"},
        {"notice": "rolled_back", "request": 8, "why": "blocked"},
        {"notice": "confirmed", "request": 9},
        {"notice": "corrected", "from": [7, 6, 1], "to": [8, 6, 1]},
    ]);
    game.replica(json!({"notices": notices}));
}

fn reorder(game: &mut Recorder) {
    game.on_server(json!({"op": "damage", "piece": 1, "hp": 60}));
    let first = game.exchange();
    game.on_server(json!({"op": "terrain", "from": [8, 8, 0], "to": [9, 9, 0], "block": "air"}));
    let second = game.exchange();
    game.deliver(&second);
    game.op(json!({"op": "piece", "piece": 2}), json!({"standing": true}));
    game.deliver(&[first, second].concat());
    game.op(json!({"op": "piece", "piece": 2}), json!({"standing": false}));
    game.op(json!({"op": "piece", "piece": 1}), json!({"hp": 40}));
    game.op(json!({"op": "surfaces", "at": [9, 9]}), json!({}));
    game.ask(json!({"do": "repair", "piece": 1}), json!({"request": 10}));
    game.round_trip();
    game.ask(json!({"do": "remove", "piece": 1}), json!({"request": 11}));
    game.update(5000);
    game.replica(json!({"notices": [{"request": 10}, {"notice": "rolled_back", "why": "timed_out"}]}));
    game.op(json!({"op": "piece", "piece": 1}), json!({"standing": true, "hp": 100}));
}

fn end(game: &mut Recorder) {
    game.host.kick(game.client, "time is up");
    game.round_trip();
    game.replica(json!({"status": "closed", "notices": [{"why": "kicked", "detail": "time is up"}]}));
    game.op(json!({"op": "join"}), json!({"ok": true}));
    game.op(json!({"op": "leave"}), json!({"send": "Ag=="}));
}

/// A join that never gets in takes the world only while it lasts.
fn give_up(game: &mut Recorder) {
    let flat = json!({"op": "flat", "height": 1, "from": [0, 0], "to": [3, 3]});
    game.op(json!({"op": "join"}), json!({"ok": true}));
    game.op(flat.clone(), json!({"error": "joined a server"}));
    game.op(json!({"op": "leave"}), json!({"ok": true}));
    game.op(flat, json!({"ok": true}));
}

fn join_again(game: &mut Recorder) {
    game.op(json!({"op": "join", "token": "7"}), json!({"ok": true}));
    game.on_server(json!({"op": "place", "kind": "door", "at": [6, 8, 1], "owner": 7}));
    game.on_server(json!({"op": "claim", "from": [8, 4], "to": [9, 5], "owner": 7}));
    (0..3).for_each(|_| game.round_trip());
    game.replica(json!({"status": "live", "chunks": 9}));
}

fn meddle(game: &mut Recorder) {
    let before = game.op(json!({"op": "hash"}), json!({}));
    game.op(json!({"op": "save"}), json!({"ok": true}));
    let denied = json!([
        {"op": "place", "kind": "wall", "at": [9, 9, 1]},
        {"op": "insert", "kind": "wall", "at": [9, 9, 1]},
        {"op": "remove", "piece": 1},
        {"op": "damage", "piece": 1, "hp": 10},
        {"op": "repair", "piece": 1, "hp": 10},
        {"op": "upgrade", "piece": 1, "material": "stone"},
        {"op": "rotate", "piece": 1, "turns": 2},
        {"op": "door", "piece": 1, "open": true},
        {"op": "protect", "piece": 1},
        {"op": "ignite", "piece": 1},
        {"op": "terrain", "from": [9, 9, 0], "to": [9, 9, 0], "block": "air"},
        {"op": "patch", "at": [0, 0, 0], "bytes": "AA=="},
        {"op": "blueprint", "name": "house", "at": [4, 2]},
        {"op": "spawn", "id": 8, "at": [9, 9, 1]},
        {"op": "despawn", "id": 7},
        {"op": "entity", "id": 7, "groups": [3]},
        {"op": "move", "id": 7, "dir": "n"},
        {"op": "move", "id": 7, "to": [12, 12, 1]},
        {"op": "move", "id": 7, "path": [[8, 9, 1]]},
        {"op": "order", "id": 7, "to": [12, 12, 1]},
        {"op": "order", "id": 7},
        {"op": "claim", "from": [12, 12], "to": [13, 13], "owner": 7},
        {"op": "unclaim", "claim": 1},
    ]);
    let errors = json!([
        {"op": "flat", "height": 2, "from": [0, 0], "to": [3, 3]},
        {"op": "load_chunk", "at": [40, 0, 0], "bytes": "AgECAgEAAf8BAQAB"},
        {"op": "load_box", "from": [9, 9, 0], "to": [9, 9, 0], "blocks": [0]},
        {"op": "unload", "from": [0, 0], "to": [3, 3]},
        {"op": "palette", "air": [5]},
        {"op": "restore"},
        {"op": "tick"},
        {"op": "settings", "damage_weakens": true},
        {"op": "rules", "must_see": true},
        {"op": "blast", "at": [7, 8, 2], "radius": 4, "damage": 50},
        {"op": "douse", "voxels": [[6, 8, 1]]},
        {"op": "rain"},
        {"op": "town", "text": "x,y,floor_z,length,width,bearing_deg,storeys,wall,roof,door_dx,door_dy\n9,3,1,6,5,0,1,stone,tile,0,1"},
        {"op": "demo_ground"},
        {"op": "demo_castle"},
        {"op": "siege"},
        {"op": "siege_tick"},
    ]);
    let refusal = json!({"ok": false, "why": "denied"});
    for (ops, expect) in [(&denied, refusal.clone()), (&errors, json!({"error": "joined a server"}))] {
        ops.as_array().unwrap().iter().for_each(|op| drop(game.op(op.clone(), expect.clone())));
    }
    game.op(json!({"op": "batch", "do": [denied[3], denied[10]]}), json!({"answers": [refusal, refusal]}));
    game.op(json!({"op": "hash"}), before.clone().into());

    game.op(json!({"op": "settings"}), json!({"ok": true, "damage_weakens": false}));
    game.op(json!({"op": "rules"}), json!({"ok": true, "must_see": false}));
    game.op(json!({"op": "entity", "id": 7}), json!({"at": [8, 8, 1], "groups": []}));
    game.op(json!({"op": "check", "kind": "wall", "at": [9, 9, 1]}), json!({"ok": true}));
    game.op(json!({"op": "body", "name": "ogre", "height": 3}), json!({"ok": true}));
    game.op(json!({"op": "step", "from": [8, 8, 1], "dir": "n", "body": "ogre"}), json!({"ok": true}));
    game.ask(json!({"do": "door", "piece": 1, "open": true}), json!({"ok": true}));

    game.op(json!({"op": "leave"}), json!({"ok": true}));
    game.op(denied[3].clone(), refusal);
    game.op(json!({"op": "hash"}), before.into());
}

fn run_freely(game: &mut Recorder) {
    let body = json!({"op": "body", "name": "hero", "free": true, "speed": 8, "jump": 0.5});
    let spawn = json!({"op": "spawn", "id": 7, "at": [8, 8, 1], "body": 1});
    [body, spawn].into_iter().for_each(|op| game.on_server(op));
    game.op(json!({"op": "join", "token": "7"}), json!({"ok": true}));
    (0..3).for_each(|_| game.round_trip());
    game.ask(json!({"do": "step", "dir": "e"}), json!({"why": "denied"}));
    game.ask(json!({"do": "input", "toward": [1, 0, 0]}), json!({"character": {"feet": [8.9, 8.5, 1]}}));
    game.ask(json!({"do": "input", "toward": [3, 4, 0], "jump": true}), json!({"ok": true}));
    game.round_trip();
    game.replica(json!({"pending": 0}));
    game.op(json!({"op": "entity", "id": 7}), json!({"character": {"gait": "airborne"}}));

    game.on_server(json!({"op": "place", "kind": "wall", "at": [9, 8, 1]}));
    (0..9)
        .for_each(|_| game.ask(json!({"do": "input", "toward": [1, 0, 0], "climb": 1}), json!({"ok": true})));
    game.op(json!({"op": "entity", "id": 7}), json!({"at": [12, 8, 1]}));
    game.round_trip();
    game.replica(json!({"pending": 0, "at": [9, 8, 1]}));
    game.op(json!({"op": "entity", "id": 7}), json!({"character": {"gait": "walking"}}));
}

fn besiege(game: &mut Recorder) {
    game.op(json!({"op": "join", "token": "7"}), json!({"ok": true}));
    game.on_server(json!({"op": "place", "kind": "wall", "at": [10, 8, 1], "owner": 50}));
    (0..3).for_each(|_| game.round_trip());
    game.ask(json!({"do": "attack", "piece": 1}), json!({"why": "vetoed"}));
    game.on_server(json!({"op": "rules", "attack": true, "dig": true, "claim": true, "max_pieces": 5}));
    let shed = r#"{"name": "shed", "pieces": [{"kind": "pillar", "at": [0, 0, 0]}, {"kind": "block", "at": [0, 0, 3]}]}"#;
    game.on_server(json!({"op": "offer", "text": shed}));
    game.round_trip();
    game.ask(json!({"do": "attack", "piece": 1}), json!({"request": 1}));
    game.ask(json!({"do": "dig", "at": [8, 10, 0]}), json!({"request": 2}));
    game.ask(json!({"do": "claim", "from": [9, 7], "to": [12, 9]}), json!({"why": "denied"}));
    game.ask(json!({"do": "claim", "from": [4, 4], "to": [8, 8]}), json!({"request": 3}));
    game.ask(
        json!({"do": "row", "kind": "block", "at": [6, 5, 1], "count": 3, "apart": [0, 1, 0]}),
        json!({"request": 4}),
    );
    game.ask(
        json!({"do": "row", "kind": "block", "at": [6, 5, 1], "count": 3, "apart": [0.5, 0, 0]}),
        json!({"error": "whole voxels"}),
    );
    game.ask(json!({"do": "blueprint", "name": "barn", "at": [8, 5, 1]}), json!({"error": "barn"}));
    game.ask(
        json!({"do": "blueprint", "name": "shed", "at": [8, 5, 1], "on_ground": false}),
        json!({"request": 5}),
    );
    game.op(json!({"op": "say", "text": "hello"}), json!({"request": 6}));
    game.op(json!({"op": "check", "kind": "block", "at": [9, 6, 1], "by": 7}), json!({"why": "too_many"}));
    game.host.say(7, b"welcome").unwrap();
    game.round_trip();
    game.op(json!({"op": "replica", "peek": true}), json!({"pending": 0, "notices": []}));
    game.replica(json!({"pending": 0}));
    game.op(json!({"op": "piece", "piece": 1}), json!({"hp": 275}));
    game.ask(json!({"do": "unclaim", "claim": 1}), json!({"request": 7}));
    game.op(json!({"op": "leave", "lost": true}), json!({"send": null}));
    game.replica(json!({"status": "closed", "notices": [{"why": "timed_out"}, {"why": "lost"}]}));
    game.op(json!({"op": "join", "again": true}), json!({"ok": true}));
    game.client = game.host.connect();
    (0..3).for_each(|_| game.round_trip());
    game.op(json!({"op": "claims"}), json!({"claims": [{"owner": 7}]}));
}

#[test]
fn a_siege_is_asked_for_and_a_lost_link_is_made_again() {
    record(
        "sync-siege",
        "A replica attacks, digs, claims, builds many pieces at once, talks, and joins again",
        &[besiege],
    );
}

#[test]
fn a_character_is_predicted_and_replayed() {
    record("sync-character", "A replica predicts inputs, and replays them on a rival's wall", &[run_freely]);
}

#[test]
fn the_golden_scenario_is_what_host_and_replica_say_to_each_other() {
    let about = "A replica joins, predicts, loses to a rival, and gets messages late, twice and never";
    record("sync-replica", about, &[join, predict, lose, reorder, end]);
}

#[test]
fn a_joined_world_takes_no_change_but_a_request() {
    let about = "A world that has joined a server answers questions, and takes no change but a request";
    record("sync-only-requests", about, &[give_up, join_again, meddle]);
}

fn record(name: &str, about: &str, scenes: &[fn(&mut Recorder)]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden/scenarios");
    let catalogue = Catalogue::read("pieces.yml", &fs::read(folder.join("pieces.yml")).unwrap()).unwrap();
    let mut world = World::new(catalogue.clone());
    let area = VoxelBox::new(Voxel::new(-4, 0, -3), Voxel::new(15, 15, 9));
    world
        .load(&TerrainBox::from_heights(area, None, |tile: Tile| 255 - 60 * tile.x.min(3) + 180).unwrap())
        .unwrap();
    let mut host = host(Zone::new(world), Guests::at(SPAWN), view(1));
    let mut game =
        Recorder { client: host.connect(), host, session: Session::new(catalogue), now: 0, lines: vec![] };

    scenes.iter().for_each(|scene| scene(&mut game));

    keep(name, about, &game.lines);
}

/// Compares a scenario with the one that is kept, or keeps it.
pub fn keep(name: &str, about: &str, lines: &[String]) {
    let (folder, lines) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden/scenarios"), lines.join(",\n"));
    let scenario =
        format!("{{\n \"about\": \"{about}\",\n \"pieces\": \"pieces.yml\",\n \"do\": [\n{lines}\n ]\n}}\n");
    let path = folder.join(format!("{name}.json"));
    if std::env::var_os("WALLWALK_BLESS").is_some() {
        fs::write(&path, &scenario).unwrap();
    }
    let kept = fs::read_to_string(path).unwrap();
    assert_eq!(
        scenario.lines().zip(kept.lines()).find(|(now, then)| now != then),
        None,
        "the protocol has changed"
    );
}
