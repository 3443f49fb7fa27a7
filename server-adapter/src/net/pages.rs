//! The folder of pages.

use std::path::{Component, Path, PathBuf};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::map_request_with_state;
use percent_encoding::percent_decode_str;
use tower_http::services::ServeDir;

/// Serves every file in a folder but the `private` ones and a store's. Reading that would hand out the world, and drop
/// SQLite's locks.
pub(super) fn of(folder: PathBuf, private: Vec<PathBuf>) -> Router {
    let pages = Router::new().fallback_service(ServeDir::new(&folder));
    pages.layer(map_request_with_state((folder, private), hide))
}

async fn hide(
    State((folder, private)): State<(PathBuf, Vec<PathBuf>)>,
    request: Request,
) -> Result<Request, StatusCode> {
    let name = percent_decode_str(request.uri().path().trim_start_matches('/')).decode_utf8_lossy();
    let name = Path::new(&*name);
    // `ServeDir` refuses these too, and they must not be looked up: on Windows one can name another machine.
    let is_inside = name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if !is_inside {
        return Err(StatusCode::NOT_FOUND);
    }
    let file = folder.join(name.components().collect::<PathBuf>());
    match tokio::task::spawn_blocking(move || {
        [file.join("index.html"), file].iter().any(|it| is_hidden(it, &private))
    })
    .await
    {
        Ok(false) => Ok(request),
        _ => Err(StatusCode::NOT_FOUND),
    }
}

/// A store is known by the lock file beside it.
fn is_hidden(file: &Path, private: &[PathBuf]) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    if private.iter().any(|other| other.canonicalize().is_ok_and(|other| other == file)) {
        return true;
    }
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stores =
        ["", "-wal", "-shm", "-journal", "-admin"].into_iter().filter_map(|ending| name.strip_suffix(ending));
    stores.map(|store| file.with_file_name(format!("{store}-lock"))).any(|lock| lock.is_file())
}
