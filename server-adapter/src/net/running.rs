//! A server whose routes are open, and the loop that ticks a host behind them.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use metrics_exporter_prometheus::PrometheusHandle;
use tokio::runtime::Runtime;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinHandle;
use wallwalk_core::Catalogue;

use super::switchboard::Switchboard;
use super::{Served, Server, ServerOptions, admin, http, key, pages, socket};
use crate::host::Host;

/// The most messages that wait for the tick. Past it, sockets are not read.
const QUEUED_MESSAGES: usize = 4096;
/// How often the tick's thread looks whether a save has become durable.
const POLL_EVERY: Duration = Duration::from_millis(2);
/// How long a stop waits for the last save.
const LAST_SAVE_WITHIN: Duration = Duration::from_secs(10);

pub(crate) struct Running {
    runtime: Runtime,
    accepting: JoinHandle<()>,
    shared: Arc<http::Shared>,
    board: Switchboard,
    jobs: std::sync::mpsc::Receiver<admin::Job>,
    stopping: Arc<AtomicBool>,
    max_sockets: u16,
    _key_file: Option<key::KeyFile>,
}

impl Server {
    /// Opens the routes. Until a tick has run, `/healthz` fails if there is a `fault`.
    pub(crate) fn start(self, catalogue: &Catalogue, fault: Option<String>) -> Running {
        let Self { runtime, listener, address, metrics, stopping, jobs, mut local_secret, .. } = self;
        let (incoming, receiver) = mpsc::channel(QUEUED_MESSAGES);
        let ServerOptions { web, secret, admin_file, mut private, max_sockets, .. } = self.options;
        private.extend(admin_file.clone());
        // A server must start on a full disk too.
        let _key_file = admin_file.and_then(|file| {
            let written = key::token(&mut local_secret)
                .and_then(|token| key::KeyFile::write(file.clone(), address, &token));
            written.inspect_err(|cause| tracing::warn!("cannot write {}: {cause}", file.display())).ok()
        });
        let shared = Arc::new(http::Shared {
            admin: self.admin,
            secret,
            local_secret,
            origins: self.origins,
            incoming,
            sockets: Arc::new(Semaphore::new(max_sockets.into())),
            last_socket: AtomicU64::new(0),
            metrics: metrics.clone(),
            catalogue: catalogue.to_json(),
            health: Mutex::new((Instant::now(), fault)),
        });
        let pages = web.map(|folder| pages::of(folder, private));
        metrics.map(|metrics| runtime.spawn(keep_up(metrics)));
        let accepting = runtime.spawn(http::serve(listener, shared.clone(), pages));
        Running {
            runtime,
            accepting,
            shared,
            board: Switchboard::new(receiver),
            jobs,
            stopping,
            max_sockets,
            _key_file,
        }
    }
}

impl Running {
    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    /// Ticks a host until a signal or `after_tick` stops it.
    pub fn tick(
        &mut self,
        host: &mut Host,
        mut after_tick: impl FnMut(&Self, &mut Host, Served) -> ControlFlow<()>,
    ) {
        let period = Duration::from_secs(1) / host.options().ticks_per_second;
        let (mut due, mut previous) = (Instant::now(), Duration::ZERO);
        while !self.is_stopping() {
            let start = Instant::now();
            self.board.deliver(host);
            self.jobs.try_iter().take(1).for_each(|job| job(host));
            let tick = host.tick();
            if after_tick(self, host, Served { tick, previous }).is_break() {
                break;
            }
            self.set_health(start, host.fault().map(str::to_owned));
            // Late ticks are caught up with, since they are the host's clock, but not for more than a second.
            due = (due + period).max(start.checked_sub(Duration::from_secs(1)).unwrap_or(start));
            previous = start.elapsed() + send_until(due, host, &mut self.board);
            metrics::histogram!("wallwalk_serve_tick_seconds").record(previous);
        }
    }

    fn set_health(&self, ticked_at: Instant, fault: Option<String>) {
        *self.shared.health.lock().unwrap_or_else(PoisonError::into_inner) = (ticked_at, fault);
    }

    /// Takes no more connections, saves, and sends every client away. Fails if the save could not be made.
    pub fn stop(&mut self, host: &mut Host) -> io::Result<()> {
        self.accepting.abort();
        self.jobs = std::sync::mpsc::channel().1;
        let saved = save_last(host);
        let messages = host.stop();
        self.board.send(host, messages);
        saved
    }

    /// Gives the sockets a moment to close.
    pub fn shut_down(self) {
        self.accepting.abort();
        drop((self.board, self.jobs));
        let closed = self.shared.sockets.acquire_many(self.max_sockets.into());
        let _ = self.runtime.block_on(async { tokio::time::timeout(3 * socket::LINGER, closed).await });
        self.runtime.shutdown_background();
    }
}

#[cfg(feature = "postgres")]
impl Running {
    /// Has `/healthz` fail for a reason, until a tick runs.
    pub fn set_fault(&self, fault: String) {
        self.set_health(Instant::now(), Some(fault));
    }

    /// Lets the pages join that are served beside these WebSockets.
    pub fn set_peers<'a>(&self, addresses: impl Iterator<Item = &'a str>) {
        self.shared.origins.set_peers(addresses);
    }

    /// Sees to the sockets with no host. It sends each client to some addresses, or with none has it wait for the next host.
    pub fn stand_by(&mut self, addresses: Option<Vec<String>>) {
        self.jobs.try_iter().for_each(drop);
        self.board.stand_by(addresses);
    }

    /// Drops a host's connections with no word, since it may not confirm anything.
    pub fn hang_up(&mut self, host: &mut Host) {
        self.board.hang_up_all(host);
    }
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
