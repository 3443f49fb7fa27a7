//! Taking a store's file: one process at a time, and only if it is whole.
//!
//! Only SQLite ever opens the database and its `-shm`. On POSIX, closing any descriptor of a file drops every lock
//! that the process has on it, and another program would then take the store for idle and delete its log.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::Failure;
use super::log::Log;

/// The error for a store that has lost something.
pub(crate) fn damaged(how: impl std::fmt::Display) -> Failure {
    format!(
        "it is damaged: {how}. It is left as it is; restore a backup, or move it away to start a new world"
    )
    .into()
}

/// Locks a store and checks it. The lock lasts as long as the [`File`].
///
/// Closing the connection writes nothing until it has been [`adopt`]ed.
pub(crate) fn open(path: &Path) -> Result<(File, Connection), Failure> {
    // With the whole path, no name such as `:memory:` or `file:x` means anything special to SQLite.
    let path = real_path(path)?;
    let lock = take_lock(&path)?;
    let has_log = length(&beside(&path, "-wal"))? > 0;
    // SQLite would take each of these for a new database, and delete the log.
    match length(&path)? {
        1 => return Err(damaged("it is cut short, to 1 byte")),
        0 if has_log => {
            return Err(damaged("it is empty or missing, but the `-wal` file beside it holds changes"));
        }
        _ => {}
    }
    let connection = Connection::open(&path)?;
    if connection.is_readonly(MAIN_DB)? {
        return Err("it may not be written".into());
    }
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
    check(&connection, &path).map_err(|cause| {
        match cause.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
            Some(ErrorCode::NotADatabase) => damaged(format_args!("{cause}, if it ever was a store")),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) => damaged(cause),
            _ => cause,
        }
    })?;
    Ok((lock, connection))
}

/// Opens a store that exists, without its lock.
pub(crate) fn open_to_read(path: &Path) -> Result<Connection, Failure> {
    let path = path.canonicalize()?;
    // A connection that could write clears away the log that it makes. One that is there is left as it is.
    let has_log = length(&beside(&path, "-wal"))? > 0;
    let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
    connection.pragma_update(None, "query_only", true)?;
    Ok(connection)
}

/// Sets a connection up for writing, once nothing speaks against its file.
pub(crate) fn adopt(connection: &Connection) -> rusqlite::Result<()> {
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    // Only with FULL does a commit in WAL mode outlast a loss of power. macOS needs `fullfsync` for that too.
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL;")
}

fn check(connection: &Connection, path: &Path) -> Result<(), Failure> {
    let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(damaged(verdict.lines().last().unwrap_or_default()));
    }
    if connection.is_readonly(MAIN_DB)? {
        return Err(damaged("its header is of no known format"));
    }
    let number =
        |query, column| connection.query_row(query, [], |row| row.get(column).map(i64::unsigned_abs));
    let (page_size, pages) = (number("PRAGMA page_size", 0)?, number("PRAGMA page_count", 0)?);
    let log = Log::read(&beside(path, "-wal"), page_size)?;
    let recovered = number("PRAGMA wal_checkpoint(NOOP)", 1)? as usize;
    if log.is_broken_after(recovered) {
        return Err(damaged("its `-wal` file holds saves that cannot be read"));
    }
    // SQLite reads zeros past the end. A full disk may leave the file short too, but then the log has the rest.
    let (bytes, logged) = (length(path)?, log.pages(recovered));
    if (bytes / page_size + 1..=pages).any(|page| page == 1 || !logged.contains(&page)) {
        return Err(damaged(format_args!("it is cut short, to {bytes} of {} bytes", pages * page_size)));
    }
    Ok(())
}

/// The one name of a file that need not exist yet, however it is spelt or linked to.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let missing = match path.canonicalize() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => cause,
        found => return found,
    };
    let whole = std::path::absolute(path)?;
    let (folder, name) = whole.parent().zip(whole.file_name()).ok_or(missing)?;
    match fs::read_link(&whole) {
        Ok(target) => real_path(&folder.join(target)),
        Err(_) => Ok(folder.canonicalize()?.join(name)),
    }
}

fn take_lock(store: &Path) -> Result<File, Failure> {
    match fs::metadata(store) {
        Ok(found) if !found.is_file() => return Err("it is not a file".into()),
        Ok(_) if count_names(store)? > 1 => {
            return Err(
                "it has another name too (a hard link), but its lock and its log go by one name".into()
            );
        }
        _ => {}
    }
    // Windows does not lock a file that is open only for appending.
    let file = File::options().write(true).create(true).truncate(false).open(beside(store, "-lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err("another server is using it".into()),
        Err(TryLockError::Error(cause)) => Err(cause.into()),
    }
}

#[cfg(unix)]
fn count_names(file: &Path) -> io::Result<u64> {
    fs::metadata(file).map(|found| std::os::unix::fs::MetadataExt::nlink(&found))
}

/// On Windows a lock belongs to its handle, so closing this one drops none.
#[cfg(windows)]
fn count_names(file: &Path) -> io::Result<u64> {
    Ok(winapi_util::file::information(File::open(file)?)?.number_of_links())
}

fn beside(store: &Path, ending: &str) -> PathBuf {
    let mut name = store.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// 0 for a file that is not there.
fn length(path: &Path) -> io::Result<u64> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(0),
        found => Ok(found?.len()),
    }
}
