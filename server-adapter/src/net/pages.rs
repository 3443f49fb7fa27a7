//! The folder of pages.

use std::path::{Component, Path, PathBuf};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::map_request_with_state;
use percent_encoding::percent_decode_str;
use tower_http::services::ServeDir;

/// Serves every file in a folder but a store's. Reading that would hand out the world, and drop SQLite's locks.
pub(super) fn of(folder: PathBuf) -> Router {
    Router::new().fallback_service(ServeDir::new(&folder)).layer(map_request_with_state(folder, hide_stores))
}

async fn hide_stores(State(folder): State<PathBuf>, request: Request) -> Result<Request, StatusCode> {
    let name = percent_decode_str(request.uri().path().trim_start_matches('/')).decode_utf8_lossy();
    let name = Path::new(&*name);
    // `ServeDir` refuses these too, and they must not be looked up: on Windows one can name another machine.
    let is_inside = name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if !is_inside {
        return Err(StatusCode::NOT_FOUND);
    }
    let file = folder.join(name.components().collect::<PathBuf>());
    match tokio::task::spawn_blocking(move || is_of_store(&file)).await {
        Ok(false) => Ok(request),
        _ => Err(StatusCode::NOT_FOUND),
    }
}

/// A store is known by the lock file beside it.
fn is_of_store(file: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stores = ["", "-wal", "-shm", "-journal"].into_iter().filter_map(|ending| name.strip_suffix(ending));
    stores.map(|store| file.with_file_name(format!("{store}-lock"))).any(|lock| lock.is_file())
}
