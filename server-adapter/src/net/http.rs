//! Accepting connections, and the routes.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, mpsc};
use wallwalk_core::sync::wire::MAX_CLIENT_BYTES;

use super::origin::Origins;
use super::pages;
use super::socket::{self, Incoming};

/// The most connections that are not WebSockets yet. More wait to be accepted.
const PLAIN_CONNECTIONS: usize = 256;
const HEADERS_WITHIN: Duration = Duration::from_secs(10);
const PLAIN_LIFETIME: Duration = Duration::from_secs(120);
const MAX_HEADER_BYTES: usize = 32 << 10;
/// The server is unhealthy once it has not ticked for this long.
const TICK_WITHIN: Duration = Duration::from_secs(5);

/// These two routes tell nothing private, and a client's page on another origin needs them.
const PUBLIC: (header::HeaderName, &str) = (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*");

pub(super) struct Shared {
    pub origins: Origins,
    pub incoming: mpsc::Sender<(u64, Incoming)>,
    pub sockets: Arc<Semaphore>,
    pub last_socket: AtomicU64,
    pub metrics: Option<PrometheusHandle>,
    pub catalogue: String,
    /// When the last tick ran, and why the zone stands still if it does.
    pub health: Mutex<(Instant, Option<String>)>,
}

pub(super) async fn serve(listener: TcpListener, shared: Arc<Shared>, web: Option<PathBuf>) {
    let routes = Router::new()
        .route("/ws", get(upgrade))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .route("/catalogue", get(catalogue));
    let routes = match web {
        Some(folder) => routes.fallback_service(pages::of(folder)),
        None => routes.route("/", get("A Wallwalk server: /ws, /catalogue, /healthz, /metrics\n")),
    };
    let (routes, room) = (routes.with_state(shared), Arc::new(Semaphore::new(PLAIN_CONNECTIONS)));
    while let Ok(permit) = room.clone().acquire_owned().await {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(cause) => {
                // Most likely the process is out of file descriptors, which passes.
                tracing::warn!("cannot accept a connection: {cause}");
                tokio::time::sleep(Duration::from_millis(250)).await;
                continue;
            }
        };
        // Without it messages still arrive, only later.
        let _ = stream.set_nodelay(true);
        // `axum::serve` has no time limits, so a silent peer would hold its connection for ever.
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADERS_WITHIN)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes.clone()))
            .with_upgrades();
        tokio::spawn(async move {
            let _ = tokio::time::timeout(PLAIN_LIFETIME, connection).await;
            drop(permit);
        });
    }
}

async fn upgrade(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    request: WebSocketUpgrade,
) -> Response {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or(""));
    // Only browsers send one, and only in them can a stranger's page act from the player's machine.
    if text(header::ORIGIN)
        .is_some_and(|origin| !shared.origins.allow(origin, text(header::HOST).unwrap_or("")))
    {
        return (StatusCode::FORBIDDEN, "this page's origin may not join: the server must list it\n")
            .into_response();
    }
    let Ok(permit) = shared.sockets.clone().try_acquire_owned() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "the server is at its limit of connections\n")
            .into_response();
    };
    let number = shared.last_socket.fetch_add(1, Ordering::Relaxed);
    request
        .max_message_size(MAX_CLIENT_BYTES)
        .max_frame_size(MAX_CLIENT_BYTES)
        .read_buffer_size(4096)
        // Answers to pings pile up here when the peer does not read.
        .max_write_buffer_size(2 << 20)
        .on_upgrade(async move |socket| {
            socket::carry(socket, number, shared.incoming.clone()).await;
            drop(permit);
        })
}

async fn health(State(shared): State<Arc<Shared>>) -> Response {
    let (ticked_at, fault) = shared.health.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match fault.or_else(|| (ticked_at.elapsed() > TICK_WITHIN).then(|| "the tick is not running".into())) {
        Some(fault) => (StatusCode::SERVICE_UNAVAILABLE, [PUBLIC], fault).into_response(),
        None => ([PUBLIC], "ok").into_response(),
    }
}

async fn metrics(State(shared): State<Arc<Shared>>) -> Response {
    match &shared.metrics {
        Some(metrics) => {
            ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], metrics.render()).into_response()
        }
        None => (StatusCode::NOT_FOUND, "the game has a metrics recorder of its own\n").into_response(),
    }
}

async fn catalogue(State(shared): State<Arc<Shared>>) -> Response {
    ([PUBLIC, (header::CONTENT_TYPE, "application/json")], shared.catalogue.clone()).into_response()
}
