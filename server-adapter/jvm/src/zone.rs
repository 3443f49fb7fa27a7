//! The server's zone: making one, operations, the tick and metrics.

use std::io::ErrorKind;

use jni::objects::{JByteArray, JLongArray};
use metrics::with_local_recorder;
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusRecorder};
use serde::Deserialize;
use serde_json::{Value, json};
use wallwalk_core::op::{Memory, Op};
use wallwalk_core::{Catalogue, Error, Refusal, World, files};
use wallwalk_server::host::Host;
use wallwalk_server::{Finished, HISTOGRAM_BUCKETS, TickReport, Zone, ZoneOptions};

use crate::bridge::{self, Failure, Result};
use crate::world::Holder;

/// The recorder keeps each sample until its upkeep runs, whether or not anyone reads the metrics.
const TICKS_BETWEEN_UPKEEPS: u64 = 100;
const HOST_TICKS: &str = "`Host.tick` runs its ticks and gives its events";

pub struct Live {
    server: Server,
    memory: Memory,
    /// A recorder of its own keeps each zone's metrics apart.
    recorder: PrometheusRecorder,
    ticks: u64,
}

#[expect(clippy::large_enum_variant, reason = "there is one for a whole zone, and each step goes through it")]
enum Server {
    Alone(Zone),
    Hosted(Host),
    /// Only while the zone moves into its host.
    Moving,
}

impl Server {
    #[inline]
    fn zone_mut(&mut self) -> &mut Zone {
        match self {
            Self::Alone(zone) => zone,
            Self::Hosted(host) => host.zone_mut(),
            Self::Moving => unreachable!("the zone was lost on the way to its host"),
        }
    }
}

impl Live {
    #[inline]
    pub fn zone(&self) -> &Zone {
        match &self.server {
            Server::Alone(zone) => zone,
            Server::Hosted(host) => host.zone(),
            Server::Moving => unreachable!("the zone was lost on the way to its host"),
        }
    }

    /// The zone to change, unless it has joined a server.
    #[inline]
    pub fn zone_mut(&mut self) -> Result<&mut Zone> {
        self.memory.check_own(self.zone())?;
        Ok(self.server.zone_mut())
    }

    /// [`zone_mut`](Self::zone_mut) for a call that gives a verdict.
    #[inline]
    pub fn zone_or_denied(&mut self) -> std::result::Result<&mut Zone, Refusal> {
        self.zone_mut().map_err(|_| Refusal::Denied)
    }

    /// The zone, unless it has a host, which is then said to be the cause of `otherwise`.
    pub fn alone(&mut self, otherwise: &str) -> Result<&mut Zone> {
        match &mut self.server {
            Server::Alone(zone) => Ok(zone),
            _ => Err(Failure::State(format!("the zone has a host, so {otherwise}"))),
        }
    }

    pub fn start_hosting(&mut self, make: impl FnOnce(Zone) -> Host) {
        self.server = match std::mem::replace(&mut self.server, Server::Moving) {
            Server::Alone(zone) => Server::Hosted(with_local_recorder(&self.recorder, || make(zone))),
            hosted => hosted,
        };
    }

    pub fn host<T>(&mut self, call: impl FnOnce(&mut Host) -> T) -> Result<T> {
        match &mut self.server {
            Server::Hosted(host) => Ok(with_local_recorder(&self.recorder, || call(host))),
            _ => Err(Failure::State("the zone has no host".into())),
        }
    }

    pub fn save(&self) -> Vec<u8> {
        self.memory.save(self.zone())
    }

    pub fn count_tick(&mut self) {
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_BETWEEN_UPKEEPS) {
            self.recorder.handle().run_upkeep();
        }
    }

    fn new(catalogue: Catalogue, changes: Options) -> Result<Self> {
        let mut options = ZoneOptions::default();
        options.workers = changes.workers.unwrap_or(options.workers);
        options.chunks_per_tick = changes.chunks_per_tick.unwrap_or(options.chunks_per_tick);
        options.pieces_per_tick = changes.pieces_per_tick.unwrap_or(options.pieces_per_tick);
        let builder =
            HISTOGRAM_BUCKETS.iter().try_fold(PrometheusBuilder::new(), |builder, &(name, buckets)| {
                builder.set_buckets_for_metric(Matcher::Full(name.into()), buckets)
            });
        let recorder = builder.map_err(|cause| Failure::State(cause.to_string()))?.build_recorder();
        let core = wallwalk_core::Zone::new(World::new(catalogue));
        let zone = with_local_recorder(&recorder, || Zone::new(core, options));
        let zone = zone.map_err(|cause| match cause.kind() {
            ErrorKind::InvalidInput => Failure::Input(cause.to_string()),
            _ => Failure::State(format!("cannot start the zone's workers: {cause}")),
        })?;
        Ok(Self { server: Server::Alone(zone), memory: Memory::default(), recorder, ticks: 0 })
    }
}

#[derive(Deserialize)]
struct Options {
    workers: Option<usize>,
    chunks_per_tick: Option<u32>,
    pieces_per_tick: Option<u32>,
}

pub fn report(tick: &TickReport) -> Value {
    json!({
        "fell": tick.ticked.fell,
        "burnt": tick.ticked.burnt,
        "work": tick.work.as_nanos() as u64,
        "waited": tick.waited.as_nanos() as u64,
        "lag": tick.lag,
        "exhausted": tick.exhausted,
        "finished": tick.finished.iter().map(job).collect::<Value>(),
    })
}

fn job(job: &Finished) -> Value {
    let pieces = job.pieces.iter().map(|piece| match piece {
        Ok(id) => json!({"id": id.key()}),
        Err(error) => json!({"why": error.refusal().unwrap_or(Refusal::OutOfRange)}),
    });
    let error = job.result.as_ref().err();
    json!({
        "ticket": job.ticket.key(),
        "why": error.and_then(Error::refusal),
        "error": error.map(Error::to_string),
        "pieces": pieces.collect::<Value>(),
    })
}

natives! {
    fn newZone(
        env, options: JByteArray<'java>, name: JByteArray<'java>, catalogue: JByteArray<'java>,
    ) -> Option<Box<Holder>> {
        let catalogue = match bridge::optional_bytes(env, &catalogue)? {
            Some(bytes) => {
                let name = bridge::text(env, &name)?;
                files::on_deep_stack(|| Catalogue::read(&name, &bytes))?
            }
            None => Catalogue::builtin(),
        };
        let live = Live::new(catalogue, bridge::from_json(env, &options)?)?;
        Ok(Some(Box::new(Holder::Zone(Box::new(live)))))
    }

    fn apply(env, zone: &mut Holder, op: JByteArray<'java>, data: JByteArray<'java>) -> JByteArray<'java> {
        let mut op = Op::from_json(&bridge::text(env, &op)?)?;
        if let Some(bytes) = bridge::optional_bytes(env, &data)? {
            op.supply(bytes);
        }
        let live = zone.live()?;
        match op {
            Op::Events(_) | Op::Tick(_) => _ = live.alone(HOST_TICKS)?,
            Op::Host(_) => _ = live.alone("it cannot have another")?,
            Op::Join(_) => _ = live.alone("it cannot join a server")?,
            _ => {}
        }
        let (memory, zone) = (&mut live.memory, live.server.zone_mut());
        let mut run = || memory.apply(zone, &op);
        let answer = if op.reads_yaml() { files::on_deep_stack(run) } else { run() };
        bridge::to_json(env, &answer?)
    }

    fn tick(env, zone: &mut Holder) -> JByteArray<'java> {
        let live = zone.live()?;
        live.zone_mut()?;
        let tick = live.alone(HOST_TICKS)?.tick();
        live.count_tick();
        bridge::to_json(env, &report(&tick))
    }

    fn pieceNamed(env, zone: &mut Holder, name: JByteArray<'java>) -> JLongArray<'java> {
        let key = zone.live()?.memory.piece(&bridge::text(env, &name)?).map(|id| id.key() as i64);
        bridge::array(env, key.as_slice())
    }

    fn metrics(env, zone: &mut Holder) -> JByteArray<'java> {
        Ok(env.byte_array_from_slice(zone.live()?.recorder.handle().render().as_bytes())?)
    }
}
