//! The server's side of replication.

use jni::Env;
use jni::objects::{JByteArray, JObject};
use serde::Deserialize;
use serde_json::{Value, json};
use wallwalk_core::op::event_answer;
use wallwalk_server::Zone;
use wallwalk_server::host::{ClientId, Host, HostOptions, Outgoing};
use wallwalk_server::store::{Store, StoreOptions};

use crate::bridge::{self, Failure, Result};
use crate::game::JavaGame;
use crate::world::Holder;
use crate::zone::report;

#[derive(Deserialize)]
struct Options {
    ticks_per_second: Option<u32>,
    view: Option<u32>,
    max_players: Option<usize>,
    bytes_per_tick: Option<usize>,
    chunk_bytes_per_tick: Option<usize>,
    max_message: Option<usize>,
    rates: Option<[u16; 4]>,
    other_rates: Option<[u16; 3]>,
    database: Option<String>,
    #[serde(default)]
    accept_terrain: bool,
}

impl Options {
    fn checked(&self) -> Result<HostOptions> {
        let mut all = HostOptions::default();
        all.ticks_per_second = self.ticks_per_second.unwrap_or(all.ticks_per_second);
        all.view = self.view.unwrap_or(all.view);
        all.max_players = self.max_players.unwrap_or(all.max_players);
        all.bytes_per_tick = self.bytes_per_tick.unwrap_or(all.bytes_per_tick);
        all.chunk_bytes_per_tick = self.chunk_bytes_per_tick.unwrap_or(all.chunk_bytes_per_tick);
        all.max_message = self.max_message.unwrap_or(all.max_message);
        if let Some(rates) = self.rates {
            [all.rates.placements, all.rates.removals, all.rates.changes, all.rates.steps] = rates;
        }
        if let Some(rates) = self.other_rates {
            [all.rates.attacks, all.rates.digs, all.rates.messages] = rates;
        }
        all.check()?;
        Ok(all)
    }
}

fn open_store(file: &str, zone: &mut Zone, accept_terrain: bool) -> Result<Store> {
    // The store's edits would overtake a waiting load, and all of that load would be dropped.
    if zone.pending() > 0 {
        return Err(Failure::State(
            "tick until the loader has no job pending before opening a database".into(),
        ));
    }
    let mut options = StoreOptions::default();
    options.accept_terrain = accept_terrain;
    Store::open_with(file, zone, &options).map_err(|cause| {
        let advice =
            if cause.is_other_terrain() { "; load that terrain, or use `withAcceptTerrain`" } else { "" };
        Failure::Input(format!("{cause}{advice}"))
    })
}

/// Messages as `Host.unpack` reads them: each one's client, whether it is the last, its length and its bytes.
fn pack<'java>(env: &mut Env<'java>, messages: Vec<Outgoing>) -> Result<JByteArray<'java>> {
    let mut packed = Vec::new();
    for message in messages {
        packed.extend(message.client.key().to_be_bytes());
        packed.push(message.close.into());
        packed.extend((message.bytes.len() as u32).to_be_bytes());
        packed.extend(message.bytes);
    }
    Ok(env.byte_array_from_slice(&packed)?)
}

natives! {
    fn host(env, zone: &mut Holder, hooks: JObject<'java>, options: JByteArray<'java>) -> bool {
        let changes: Options = bridge::from_json(env, &options)?;
        let (live, options, game) = (zone.live()?, changes.checked()?, JavaGame::new(env, &hooks)?);
        live.zone_mut()?;
        let zone = live.alone("it cannot have another")?;
        let store = changes.database.map(|file| open_store(&file, zone, changes.accept_terrain)).transpose()?;
        live.start_hosting(|zone| {
            let host = Host::new(zone, game, options).expect("the options have been checked");
            store.into_iter().fold(host, Host::stored_in)
        });
        Ok(true)
    }

    fn connect(zone: &mut Holder) -> u64 {
        zone.live()?.host(|host| host.connect().key())
    }

    fn receive(env, zone: &mut Holder, client: u64, message: JByteArray<'java>) -> bool {
        let message = env.convert_byte_array(&message)?;
        zone.live()?.host(|host| host.receive(ClientId::from_key(client), &message)).and(Ok(true))
    }

    fn disconnect(zone: &mut Holder, client: u64) -> bool {
        zone.live()?.host(|host| host.disconnect(ClientId::from_key(client))).and(Ok(true))
    }

    fn kick(env, zone: &mut Holder, client: u64, reason: JByteArray<'java>) -> bool {
        let reason = bridge::text(env, &reason)?;
        zone.live()?.host(|host| host.kick(ClientId::from_key(client), &reason)).and(Ok(true))
    }

    fn say(env, zone: &mut Holder, player: u64, message: JByteArray<'java>) -> bool {
        let message = env.convert_byte_array(&message)?;
        zone.live()?.host(|host| host.say(player, &message))??;
        Ok(true)
    }

    fn ban(zone: &mut Holder, player: u64, banned: bool) -> bool {
        zone.live()?.host(|host| host.ban(player, banned))??;
        Ok(true)
    }

    fn hostTick(env, zone: &mut Holder) -> JByteArray<'java> {
        let live = zone.live()?;
        live.count_tick();
        let answer = live.host(|host| {
            let tick = host.tick();
            let events = tick.events.iter().map(|event| event_answer(event, host.zone().world().catalogue()));
            let events: Value = events.collect();
            json!({"tick": tick.report.as_ref().map(report), "events": events, "fault": host.fault()})
        })?;
        bridge::to_json(env, &answer)
    }

    fn takeOutgoing(env, zone: &mut Holder) -> JByteArray<'java> {
        pack(env, zone.live()?.host(Host::take_outgoing)?)
    }

    fn players(env, zone: &mut Holder) -> JByteArray<'java> {
        let players: Vec<_> =
            zone.live()?.host(|host| host.players().map(|(client, player)| [client.key(), player]).collect())?;
        bridge::to_json(env, &players)
    }

    fn startSave(zone: &mut Holder) -> bool {
        zone.live()?.host(Host::save).and(Ok(true))
    }

    fn isSaving(zone: &mut Holder) -> bool {
        zone.live()?.host(|host| host.is_saving())
    }

    fn stop(env, zone: &mut Holder) -> JByteArray<'java> {
        pack(env, zone.live()?.host(Host::stop)?)
    }
}
