//! Records a game on a host that operations run, as the golden scenario `sync-host`. See `golden.rs`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use wallwalk_core::Catalogue;
use wallwalk_core::op::{Answer, Session};

struct Table {
    host: Session,
    client: Session,
    number: Value,
    now: u64,
    lines: Vec<String>,
}

fn apply(session: &mut Session, op: &Value, expect: &Value) -> Value {
    let answer = session.apply_json(&op.to_string()).unwrap_or_else(|error| Answer::from_error(&error));
    assert_eq!(answer.misses(expect.as_object().unwrap()), [""; 0], "{op}");
    answer.into()
}

impl Table {
    fn on_host(&mut self, mut op: Value, expect: Value) -> Value {
        let answer = apply(&mut self.host, &op, &expect);
        op["expect"] = expect;
        self.lines.push(format!("  {op}"));
        answer
    }

    fn on_client(&mut self, op: Value, expect: Value) -> Value {
        apply(&mut self.client, &op, &expect)
    }

    fn connect(&mut self, join: Value) {
        self.on_client(join, json!({"ok": true}));
        self.number = self.on_host(json!({"op": "host_connect"}), json!({}))["client"].take();
        self.send();
    }

    fn send(&mut self) {
        self.now += 250;
        let sent = self.on_client(json!({"op": "update", "now": self.now}), json!({}))["send"].take();
        if !sent.is_null() {
            self.on_host(
                json!({"op": "host_receive", "client": self.number, "bytes": sent}),
                json!({"ok": true}),
            );
        }
    }

    fn run(&mut self, op: &str, expect: Value) {
        for packet in self.on_host(json!({ "op": op }), expect)["send"].as_array().unwrap() {
            self.on_client(json!({"op": "receive", "bytes": packet["bytes"]}), json!({"ok": true}));
        }
        self.send();
    }

    fn stop(&mut self, why: &str) {
        self.on_host(
            json!({"op": "host_stop"}),
            json!({"send": [{"close": true}], "news": [{ "why": why }]}),
        );
    }

    fn answer(&mut self, question: Value, mut answer: Value, expect: Value) {
        self.on_host(json!({"op": "host_ask"}), json!({ "question": question }));
        answer["op"] = "host_answer".into();
        self.on_host(answer, expect);
    }
}

const RANDOM: &str = "thirty-two characters, and a few more";

fn guests(table: &mut Table) {
    table.on_host(json!({"op": "host_tick"}), json!({"error": "`host` comes first"}));
    table.on_host(json!({"op": "flat", "height": 1, "from": [0, 0], "to": [15, 15]}), json!({"ok": true}));
    table.on_host(
        json!({"op": "host", "at": [8, 8, 1], "random": "short"}),
        json!({"error": "32 characters"}),
    );
    let host = json!({"op": "host", "at": [8, 8, 1], "random": RANDOM, "view": 1, "rates": {"digs": 1}});
    table.on_host(host.clone(), json!({"ok": true}));
    table.on_host(host, json!({"error": "a host already"}));
    table.on_host(json!({"op": "join"}), json!({"error": "cannot join"}));
    table.connect(json!({"op": "join", "token": "7"}));
    table.run("host_tick", json!({"news": [{"news": "seated", "client": 1}]}));
    let guest = table.on_client(json!({"op": "replica"}), json!({"status": "live"}))["player"].take();
    assert!(guest.as_u64().unwrap() >= 1 << 41);
    table.on_client(json!({"op": "request", "do": "step", "dir": "n"}), json!({"ok": true}));
    table.on_client(json!({"op": "say", "text": "hi"}), json!({"ok": true}));
    table.send();
    table.on_host(json!({"op": "host_say", "player": guest, "text": "ho"}), json!({"ok": true}));
    table.run(
        "host_tick",
        json!({"news": [{"news": "heard", "player": guest, "bytes": STANDARD.encode("hi")}]}),
    );
    table.on_host(json!({"op": "host_disconnect", "client": 1}), json!({"ok": true}));
    table.on_host(
        json!({"op": "profile", "player": guest, "text": "kit"}),
        json!({"at": [8, 9, 1], "bytes": "a2l0"}),
    );
    table.connect(json!({"op": "join", "again": true}));
    table.run(
        "host_tick",
        json!({"news": [{"news": "ended", "why": "lost"}, {"news": "seated", "player": guest}]}),
    );
    table.on_client(json!({"op": "replica"}), json!({"at": [8, 9, 1]}));
    table.on_host(json!({"op": "profile", "player": guest, "banned": true}), json!({"banned": true}));
    table.stop("banned");
}

fn asking(table: &mut Table) {
    table.on_host(
        json!({"op": "rules", "attack": true, "dig": true, "claim": true}),
        json!({"attack_damage": 25}),
    );
    table.on_host(json!({"op": "offer", "text": r#"{"name": "post", "pieces": [{"kind": "pillar", "at": [0, 0, 0]}]}"#}), json!({"ok": true}));
    table.on_host(json!({"op": "place", "kind": "door", "at": [6, 8, 1]}), json!({"id": 1}));
    let rates = json!({"placements": 999, "changes": 99});
    table.on_host(
        json!({"op": "host", "at": [8, 8, 1], "random": RANDOM, "view": 1, "ask": true, "rates": rates}),
        json!({"ok": true}),
    );
    table.connect(json!({"op": "join", "token": "wrong"}));
    table.answer(
        json!({"question": "hello", "token": "wrong"}),
        json!({"allow": false, "reason": "who?"}),
        json!({"ok": true}),
    );
    table.run("host_tick", json!({"news": [{"why": "token", "detail": "who?"}]}));
    table.connect(json!({"op": "join", "token": "right"}));
    table.answer(
        json!({"client": 2}),
        json!({"player": 7, "groups": [9], "at": [7, 7, 1]}),
        json!({"ok": true}),
    );
    (0..2).for_each(|_| table.run("host_tick", json!({})));

    let wishes = json!([
        [{"do": "attack", "piece": 1}, {"damage": 60}, {"piece": 1, "built": 0}],
        [{"do": "repair", "piece": 1}, {"allow": false}, {"why": "vetoed"}],
        [{"do": "door", "piece": 1, "open": true}, {}, {"piece": 1}],
        [{"do": "place", "kind": "block", "at": [5, 5, 1], "owner": 9}, {}, {"piece": 2, "built": 1}],
        [{"do": "row", "kind": "tile", "at": [3, 3, 1], "count": 2, "apart": [0, 1, 0]}, {}, {"piece": 3, "built": 2}],
        [{"do": "blueprint", "name": "post", "at": [9, 3, 0], "on_ground": true}, {"allow": false}, {"ok": false}],
        [{"do": "dig", "at": [7, 10, 0]}, {}, {"ok": true}],
        [{"do": "claim", "from": [2, 2], "to": [4, 4]}, {}, {"ok": true}],
        [{"do": "step", "dir": "w"}, {}, {"piece": null}],
    ]);
    for wish in wishes.as_array().unwrap() {
        let mut request = wish[0].clone();
        request["op"] = "request".into();
        table.on_client(request, json!({"ok": true}));
    }
    table.on_client(json!({"op": "say", "text": "hi"}), json!({"ok": true}));
    table.send();
    table.run("host_tick", json!({"news": []}));
    for wish in wishes.as_array().unwrap() {
        table.answer(
            json!({"question": "wish", "player": 7, "request": wish[0]}),
            wish[1].clone(),
            wish[2].clone(),
        );
    }
    table.answer(json!({"question": "said", "bytes": "aGk="}), json!({}), json!({"ok": true}));
    table.answer(Value::Null, json!({}), json!({"why": "gone"}));
    table.on_host(json!({"op": "attack", "piece": 1, "by": 7}), json!({"hp": 15}));
    table.on_host(json!({"op": "dig", "at": [7, 10, 0], "by": 7}), json!({"why": "gone"}));
    table.on_host(json!({"op": "events"}), json!({}));
    table.run("host_tick", json!({"news": [{"news": "refused", "why": "vetoed"}, {"why": "vetoed"}]}));
    let hash = table.on_host(json!({"op": "hash", "chunk": [0, 0]}), json!({}));
    table.on_client(json!({"op": "hash", "chunk": [0, 0]}), hash);
    table.on_host(json!({"op": "host_disconnect", "client": 2, "reason": "enough"}), json!({"ok": true}));
    table.stop("kicked");
}

#[test]
fn the_golden_scenario_is_what_a_host_of_operations_does() {
    let catalogue =
        Catalogue::read("pieces.yml", include_bytes!("../../../golden/scenarios/pieces.yml")).unwrap();
    let [host, client] = [(); 2].map(|()| Session::new(catalogue.clone()));
    let mut table = Table { host, client, number: Value::Null, now: 0, lines: Vec::new() };
    guests(&mut table);
    asking(&mut table);
    crate::golden::keep(
        "sync-host",
        "A world hosts a guest, and then a player whose requests the game rules on",
        &table.lines,
    );
}
