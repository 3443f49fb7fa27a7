//! Accepting connections, and the routes.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, mpsc};
use wallwalk_core::sync::wire::MAX_CLIENT_BYTES;

use super::admin::Admin;
use super::origin::Origins;
use super::socket::{self, Incoming};
use super::{Scope, Secret};

/// The most connections that are not WebSockets yet. More wait to be accepted.
const PLAIN_CONNECTIONS: usize = 256;
const HEADERS_WITHIN: Duration = Duration::from_secs(10);
const PLAIN_LIFETIME: Duration = Duration::from_secs(120);
const MAX_HEADER_BYTES: usize = 32 << 10;
const MAX_COMMAND_BYTES: usize = 64 << 20;
/// The server is unhealthy once it has not ticked for this long.
const TICK_WITHIN: Duration = Duration::from_secs(5);

/// These two routes tell nothing private, and a client's page on another origin needs them.
const PUBLIC: (header::HeaderName, &str) = (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*");

pub(super) struct Shared {
    pub admin: Admin,
    pub secret: Option<Secret>,
    /// That of the token in the admin file.
    pub local_secret: Option<Secret>,
    pub origins: Origins,
    pub incoming: mpsc::Sender<(u64, Incoming)>,
    pub sockets: Arc<Semaphore>,
    pub last_socket: AtomicU64,
    pub metrics: Option<PrometheusHandle>,
    pub catalogue: String,
    /// When the last tick ran, and why the zone stands still if it does.
    pub health: Mutex<(Instant, Option<String>)>,
}

pub(super) async fn serve(listener: TcpListener, shared: Arc<Shared>, pages: Option<Router>) {
    let routes = Router::new()
        .route("/ws", get(upgrade))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .route("/admin", post(admin))
        .route("/catalogue", get(catalogue));
    let routes = match pages {
        Some(pages) => routes.fallback_service(pages),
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

impl Shared {
    fn grants(&self, headers: &HeaderMap, scope: Scope) -> bool {
        let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
        token.is_some_and(|token| {
            self.secret.iter().chain(&self.local_secret).any(|it| it.grants(token, scope))
        })
    }
}

fn unauthorized(why: &'static str) -> Response {
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], why).into_response()
}

async fn admin(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    if !shared.grants(request.headers(), Scope::Admin) {
        return unauthorized(
            "this needs an admin's token, signed with the server's secret and for its audience\n",
        );
    }
    let Ok(body) = axum::body::to_bytes(request.into_body(), MAX_COMMAND_BYTES).await else {
        return (StatusCode::PAYLOAD_TOO_LARGE, "the command is cut short, or past the limit of 64 MiB\n")
            .into_response();
    };
    match tokio::task::spawn_blocking(move || shared.admin.run(&body))
        .await
        .unwrap_or_else(|cause| Err(cause.into()))
    {
        Ok(rows) => {
            let lines: String = rows.iter().map(|row| row.to_string() + "\n").collect();
            ([(header::CONTENT_TYPE, "application/jsonl")], lines).into_response()
        }
        Err(cause) => (StatusCode::BAD_REQUEST, format!("{cause}\n")).into_response(),
    }
}

async fn metrics(State(shared): State<Arc<Shared>>, headers: HeaderMap) -> Response {
    if shared.secret.is_some() && !shared.grants(&headers, Scope::Metrics) {
        return unauthorized("this needs a token from `wallwalk token --metrics`\n");
    }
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
