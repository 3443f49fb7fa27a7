//! The game's hooks, as calls into the Java class `Hooks`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jni::objects::{JByteArray, JObject};
use jni::refs::Global;
use jni::{Env, JValue, JavaVM, jni_sig, jni_str};
use serde::Deserialize;
use serde_json::{Value, json};
use wallwalk_core::op::request_answer;
use wallwalk_core::sync::{Outcome, Request};
use wallwalk_core::zone::Entity;
use wallwalk_core::{BodyId, PieceId, Place, Zone};
use wallwalk_server::host::{Game, Player};

use crate::bridge::{self, Result};
use crate::world::Holder;

pub struct JavaGame {
    hooks: Global<JObject<'static>>,
}

#[derive(Deserialize)]
struct Admitted {
    id: u64,
    at: (i32, i32, f64),
    #[serde(default)]
    body: BodyId,
    #[serde(default)]
    groups: Vec<u64>,
    opens_doors: Option<bool>,
    returns: Option<bool>,
}

impl JavaGame {
    pub fn new(env: &Env<'_>, hooks: &JObject<'_>) -> Result<Self> {
        Ok(Self { hooks: env.new_global_ref(hooks)? })
    }

    /// Gives null if the hook could not be run. Java owns the snapshot that it is handed.
    fn call(&self, zone: &Zone, question: &Value) -> Value {
        let call = |env: &mut Env<'_>| -> Result<Value> {
            let question = bridge::to_json(env, question)?;
            let snapshot = bridge::address(Holder::snapshot(zone.world().snapshot()));
            let arguments = [JValue::Long(snapshot), JValue::Object(&question)];
            let reply =
                env.call_method(&self.hooks, jni_str!("call"), jni_sig!("(J[B)[B"), &arguments)?.l()?;
            let reply = env.cast_local::<JByteArray>(reply)?;
            bridge::from_json(env, &reply)
        };
        JavaVM::singleton().ok().and_then(|vm| vm.attach_current_thread(call).ok()).unwrap_or_default()
    }
}

impl Game for JavaGame {
    fn admit(&mut self, zone: &Zone, token: &str) -> std::result::Result<Player, String> {
        let reply = self.call(zone, &json!({"hook": "admit", "token": token}));
        if let Value::String(refusal) = reply {
            return Err(refusal);
        }
        let player = || {
            let Admitted { id, at: (x, y, height), body, groups, opens_doors, returns } =
                serde_json::from_value(reply).ok()?;
            let mut player = Player::new(id, Place::from_metres(x, y, height).ok()?);
            (player.spawn.body, player.spawn.groups) = (body, groups);
            player.spawn.opens_doors = opens_doors.unwrap_or(player.spawn.opens_doors);
            player.returns = returns.unwrap_or(player.returns);
            Some(player)
        };
        let player = player().ok_or("the game failed to admit the player")?;
        let kept = STANDARD.encode(zone.player_bytes(player.id));
        let has_read =
            self.call(zone, &json!({"hook": "remember", "player": player.id, "bytes": kept})) == true;
        if has_read { Ok(player) } else { Err("the game failed to read what is kept of the player".into()) }
    }

    fn damage(&mut self, zone: &Zone, player: u64, piece: PieceId) -> u32 {
        let usual = zone.rules().attack_damage.min(i32::MAX as u32);
        let reply = self
            .call(zone, &json!({"hook": "damage", "player": player, "piece": piece.key(), "usual": usual}));
        serde_json::from_value(reply).unwrap_or(0)
    }

    fn heard(&mut self, zone: &mut Zone, player: u64, message: &[u8]) -> Option<Vec<u8>> {
        let reply =
            self.call(zone, &json!({"hook": "heard", "player": player, "bytes": STANDARD.encode(message)}));
        keep(zone, player, &reply);
        bytes(&reply["reply"])
    }

    fn allow(&mut self, zone: &Zone, player: u64, request: &Request) -> bool {
        self.call(zone, &json!({"hook": "allow", "player": player, "request": request_answer(request, zone)}))
            == true
    }

    fn done(&mut self, zone: &mut Zone, player: u64, request: &Request, outcome: Outcome) {
        let piece = outcome.piece().map(PieceId::key);
        let request = request_answer(request, zone);
        let reply =
            self.call(zone, &json!({"hook": "done", "player": player, "request": request, "piece": piece}));
        keep(zone, player, &reply);
    }

    fn left(&mut self, zone: &mut Zone, Entity { id, at, body, stranded, .. }: Entity) {
        let at = (at.x, at.y, at.metres());
        let reply =
            self.call(zone, &json!({"hook": "left", "id": id, "at": at, "body": body, "stranded": stranded}));
        keep(zone, id, &reply);
    }
}

fn bytes(value: &Value) -> Option<Vec<u8>> {
    STANDARD.decode(value.as_str()?).ok()
}

/// Keeps the bytes that a hook's reply has for a player. Java has checked their length, and a player has a profile.
fn keep(zone: &mut Zone, player: u64, reply: &Value) {
    _ = bytes(&reply["keep"]).map(|bytes| zone.set_player_bytes(player, bytes));
}
