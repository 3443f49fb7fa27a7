//! A WebSocket server round a [`Host`], with `/healthz`, `/metrics`, `/catalogue`, `/admin` and a folder of pages.
//!
//! The caller's thread runs the tick. Sockets are served on another, and only queues pass between the two.

mod admin;
mod http;
mod key;
mod origin;
mod pages;
mod running;
mod socket;
mod switchboard;
mod token;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use tokio::net::TcpListener;
use tokio::runtime::{self, Runtime};

#[cfg(feature = "postgres")]
pub(crate) use running::Running;
pub use token::{MIN_SECRET_BYTES, Pass, Scope, Secret, TokenError};

use crate::HISTOGRAM_BUCKETS;
use crate::host::{Host, HostTick};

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
    /// That of a token for `/admin` which lasts only for this run.
    local_secret: Option<Secret>,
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
            local_secret: None,
            admin,
            jobs,
        })
    }

    /// Lets `/admin` read the history of the host's store, undo by it, and back the store up.
    #[cfg(feature = "store")]
    pub fn set_history(&mut self, history: crate::store::History) {
        self.admin.keeper = Some(admin::store::Keeper { history, web: self.options.web.clone() });
    }

    /// A token for `/admin` that lasts for this run, unless the server has a secret to sign one with.
    #[cfg(feature = "postgres")]
    pub(crate) fn admin_token(&mut self) -> io::Result<Option<String>> {
        self.options.secret.is_none().then(|| key::token(&mut self.local_secret)).transpose()
    }

    /// The address that it listens on, with the real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// From now on SIGTERM and Ctrl-C stop the server cleanly, and no longer end the process. On Windows so do
    /// Ctrl-Break, closing the console and shutting down.
    pub fn stop_on_signals(&self) -> io::Result<()> {
        let _inside = self.runtime.enter();
        // On Windows each is of a type of its own.
        macro_rules! stop_on {
            ($($signal:expr),*) => {$(
                let (mut signal, stopping) = ($signal?, self.stopping.clone());
                tokio::spawn(async move {
                    signal.recv().await;
                    stopping.store(true, Ordering::Relaxed);
                });
            )*};
        }
        #[cfg(unix)]
        {
            use tokio::signal::unix::{SignalKind, signal};
            stop_on!(signal(SignalKind::terminate()), signal(SignalKind::interrupt()));
        }
        #[cfg(windows)]
        {
            use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
            stop_on!(ctrl_c(), ctrl_break(), ctrl_close(), ctrl_shutdown());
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
        let mut running = self.start(host.zone().world().catalogue(), None);
        running.tick(host, |_, host, served| after_tick(host, served));
        let saved = running.stop(host);
        running.shut_down();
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
