//! Records a game against a real host as the golden scenario `sync-replica`, which every target replays.
//!
//! The scenario holds each message in both directions, so it is also the kept sample of this protocol version.
//! To record it anew, set `WALLWALK_BLESS=1`, and then bless its answers.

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

#[test]
fn the_golden_scenario_is_what_host_and_replica_say_to_each_other() {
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

    [join, predict, lose, reorder].into_iter().for_each(|scene| scene(&mut game));
    game.host.kick(game.client, "time is up");
    game.round_trip();
    game.replica(json!({"status": "closed", "notices": [{"why": "kicked", "detail": "time is up"}]}));
    game.op(json!({"op": "join"}), json!({"ok": true}));
    game.op(json!({"op": "leave"}), json!({"send": "Ag=="}));

    let about = "A replica joins, predicts, loses to a rival, and gets messages late, twice and never";
    let lines = game.lines.join(",\n");
    let scenario =
        format!("{{\n \"about\": \"{about}\",\n \"pieces\": \"pieces.yml\",\n \"do\": [\n{lines}\n ]\n}}\n");
    let path = folder.join("sync-replica.json");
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
