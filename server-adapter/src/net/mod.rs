//! A WebSocket server round a [`Host`], with `/healthz`, `/metrics`, `/catalogue`, `/admin` and a folder of pages.
//!
//! The caller's thread runs the tick. Sockets are served on another, and only queues pass between the two.

mod admin;
mod http;
mod key;
mod origin;
mod pages;
mod socket;
mod switchboard;
mod token;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use tokio::net::TcpListener;
use tokio::runtime::{self, Runtime};
use tokio::sync::{Semaphore, mpsc};

pub use token::{MIN_SECRET_BYTES, Pass, Scope, Secret, TokenError};

use crate::HISTOGRAM_BUCKETS;
use crate::host::{Host, HostTick};
use switchboard::Switchboard;

/// The most messages that wait for the tick. Past it, sockets are not read.
const QUEUED_MESSAGES: usize = 4096;
/// How often the tick's thread looks whether a save has become durable.
const POLL_EVERY: Duration = Duration::from_millis(2);
/// How long a stop waits for the last save.
const LAST_SAVE_WITHIN: Duration = Duration::from_secs(10);

/// Where and to whom a server listens.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerOptions {
    /// By default 127.0.0.1:7878. Port 0 takes any that is free.
    pub listen: SocketAddr,
    /// A folder to serve at `/`: all of it but a store's files.
    pub web: Option<PathBuf>,
    /// The origins of other sites' pages that may join, such as `https://game.example`.
    pub origins: Vec<String>,
    /// The most open WebSockets, joined or not; 512 by default.
    pub max_sockets: u16,
    /// With a secret, `/metrics` needs a token that it has signed for that [`Scope`], and `/admin` takes one.
    pub secret: Option<Secret>,
    /// A file to keep while it runs, with its address and a token for `/admin`. Only the same user can read it.
    pub admin_file: Option<PathBuf>,
    /// Files that are not served even if they are in `web`, such as the secret's.
    pub private: Vec<PathBuf>,
}

impl Default for ServerOptions {
    fn default() -> Self {
        let (web, origins, secret, admin_file, private) = Default::default();
        Self {
            listen: (Ipv4Addr::LOCALHOST, 7878).into(),
            web,
            origins,
            max_sockets: 512,
            secret,
            admin_file,
            private,
        }
    }
}

/// What the game is told after each tick.
#[derive(Debug)]
#[non_exhaustive]
pub struct Served {
    /// What the host did.
    pub tick: HostTick,
    /// The time that the tick before took in all: messages in, the host, the game's own call, and messages out.
    pub previous: Duration,
}

/// A server that has its port, and has yet to [`run`](Self::run).
pub struct Server {
    runtime: Runtime,
    listener: TcpListener,
    address: SocketAddr,
    origins: origin::Origins,
    options: ServerOptions,
    metrics: Option<PrometheusHandle>,
    stopping: Arc<AtomicBool>,
    admin: admin::Admin,
    jobs: std::sync::mpsc::Receiver<admin::Job>,
}

impl Server {
    /// Takes the port, and installs the recorder behind `/metrics` unless the game has one. Make the zone after.
    ///
    /// Fails if the address cannot be had, or for a listed origin that is none.
    pub fn bind(options: ServerOptions) -> io::Result<Self> {
        static METRICS: OnceLock<Option<PrometheusHandle>> = OnceLock::new();
        let on_loopback = options.listen.ip().to_canonical().is_loopback();
        let origins = origin::Origins::new(&options.origins, on_loopback).map_err(|wrong| {
            let cause = format!("`{wrong}` is not an origin, such as https://game.example");
            io::Error::new(io::ErrorKind::InvalidInput, cause)
        })?;
        let runtime = runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("wallwalk-net")
            .enable_all()
            .build()?;
        let listener = runtime.block_on(TcpListener::bind(options.listen));
        let listener = listener.map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot listen on {}: {cause}", options.listen))
        })?;
        let metrics = METRICS.get_or_init(install_recorder).clone();
        let address = listener.local_addr()?;
        let (sender, jobs) = std::sync::mpsc::channel();
        let admin = admin::Admin {
            jobs: Mutex::new(sender),
            #[cfg(feature = "store")]
            keeper: None,
        };
        Ok(Self {
            runtime,
            listener,
            address,
            origins,
            options,
            metrics,
            stopping: Arc::default(),
            admin,
            jobs,
        })
    }

    /// Lets `/admin` read the history of the host's store, undo by it, and back the store up.
    #[cfg(feature = "store")]
    pub fn set_history(&mut self, history: crate::store::History) {
        self.admin.keeper = Some(admin::store::Keeper { history, web: self.options.web.clone() });
    }

    /// The address that it listens on, with the real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// From now on SIGTERM and Ctrl-C stop the server cleanly, and no longer end the process.
    pub fn stop_on_signals(&self) -> io::Result<()> {
        let _inside = self.runtime.enter();
        #[cfg(unix)]
        let signals = {
            use tokio::signal::unix::{SignalKind, signal};
            [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]
        };
        #[cfg(windows)]
        let signals = [tokio::signal::windows::ctrl_c()?];
        for mut signal in signals {
            let stopping = self.stopping.clone();
            tokio::spawn(async move {
                signal.recv().await;
                stopping.store(true, Ordering::Relaxed);
            });
        }
        Ok(())
    }

    /// Ticks the host until a signal or `after_tick` stops it, then saves and sends every client away.
    ///
    /// Fails if the last save could not be made. Nothing that was confirmed is lost even then.
    pub fn run(
        self,
        host: &mut Host,
        mut after_tick: impl FnMut(&mut Host, Served) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let (incoming, receiver) = mpsc::channel(QUEUED_MESSAGES);
        let ServerOptions { web, secret, admin_file, mut private, .. } = self.options;
        private.extend(admin_file.clone());
        // A server must start on a full disk too.
        let written = admin_file.and_then(|file| {
            let written = key::KeyFile::write(file.clone(), self.address);
            written.inspect_err(|cause| tracing::warn!("cannot write {}: {cause}", file.display())).ok()
        });
        let (_key_file, local_secret) = written.unzip();
        let shared = Arc::new(http::Shared {
            admin: self.admin,
            secret,
            local_secret,
            origins: self.origins,
            incoming,
            sockets: Arc::new(Semaphore::new(self.options.max_sockets.into())),
            last_socket: AtomicU64::new(0),
            metrics: self.metrics.clone(),
            catalogue: host.zone().world().catalogue().to_json(),
            health: Mutex::new((Instant::now(), None)),
        });
        let accepting = self.runtime.spawn(http::serve(
            self.listener,
            shared.clone(),
            web.map(|folder| pages::of(folder, private)),
        ));
        if let Some(metrics) = self.metrics {
            self.runtime.spawn(keep_up(metrics));
        }

        let (mut board, period) =
            (Switchboard::new(receiver), Duration::from_secs(1) / host.options().ticks_per_second);
        let (mut due, mut previous) = (Instant::now(), Duration::ZERO);
        while !self.stopping.load(Ordering::Relaxed) {
            let start = Instant::now();
            board.deliver(host);
            self.jobs.try_iter().take(1).for_each(|job| job(host));
            let tick = host.tick();
            if after_tick(host, Served { tick, previous }).is_break() {
                break;
            }
            *shared.health.lock().unwrap_or_else(PoisonError::into_inner) =
                (start, host.fault().map(str::to_owned));
            // Late ticks are caught up with, since they are the host's clock, but not for more than a second.
            due = (due + period).max(start.checked_sub(Duration::from_secs(1)).unwrap_or(start));
            previous = start.elapsed() + send_until(due, host, &mut board);
            metrics::histogram!("wallwalk_serve_tick_seconds").record(previous);
        }

        accepting.abort();
        drop(self.jobs);
        let saved = save_last(host);
        let messages = host.stop();
        board.send(host, messages);
        drop(board);
        let closed = shared.sockets.acquire_many(self.options.max_sockets.into());
        let _ = self.runtime.block_on(async { tokio::time::timeout(3 * socket::LINGER, closed).await });
        self.runtime.shutdown_background();
        saved
    }
}

/// `None` if the game has a recorder.
fn install_recorder() -> Option<PrometheusHandle> {
    let builder = HISTOGRAM_BUCKETS.iter().try_fold(PrometheusBuilder::new(), |builder, &(name, buckets)| {
        builder.set_buckets_for_metric(Matcher::Full(name.into()), buckets)
    });
    builder.and_then(PrometheusBuilder::install_recorder).ok()
}

/// Sends what is ready, now and when the save is durable, and returns at `due` with the time that sending took.
fn send_until(due: Instant, host: &mut Host, board: &mut Switchboard) -> Duration {
    let mut busy = Duration::ZERO;
    loop {
        let (start, was_saving) = (Instant::now(), host.is_saving());
        let messages = host.take_outgoing();
        board.send(host, messages);
        busy += start.elapsed();
        let left = || due.saturating_duration_since(Instant::now());
        while was_saving && host.is_saving() && !left().is_zero() {
            sleep(POLL_EVERY.min(left()));
        }
        if !was_saving || left().is_zero() {
            sleep(left());
            return busy;
        }
    }
}

fn save_last(host: &mut Host) -> io::Result<()> {
    host.save();
    let start = Instant::now();
    while host.is_saving() {
        if start.elapsed() > LAST_SAVE_WITHIN {
            let cause = host.fault().unwrap_or("the store is too slow");
            return Err(io::Error::other(format!(
                "the last changes, which nobody was told of, are not saved: {cause}"
            )));
        }
        sleep(POLL_EVERY);
    }
    Ok(())
}

/// The recorder keeps every sample until this runs or someone reads `/metrics`.
async fn keep_up(metrics: PrometheusHandle) {
    loop {
        tokio::time::sleep(Duration::from_secs(5)).await;
        metrics.run_upkeep();
    }
}
