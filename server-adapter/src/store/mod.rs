//! A SQLite file that keeps a zone's pieces, claims, terrain edits and players through a crash.
//!
//! A thread of its own does the writing. It is handed only the latest state, and writes how that differs from the
//! last durable one in one transaction. So a slow disk makes fewer and larger writes, and never a queue.

pub(crate) mod file;
pub(crate) mod ground;
pub(crate) mod history;
mod log;
pub(crate) mod read;
pub(crate) mod rows;
pub(crate) mod schema;
mod sqlite;
pub(crate) mod write;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use metrics::Histogram;
use rusqlite::Connection;
use wallwalk_core::sync::{Checkpoint, wire};
use wallwalk_core::{World, Zone};

pub use history::{History, Record};
pub use schema::SCHEMA_VERSION;

use crate::host::{Deed, Storage};
use ground::{Ground, OtherTerrain};
use history::Entry;

/// How long the writer waits before it tries a failed write again.
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// Why a store could not be opened. The file and the zone are as they were.
#[derive(Debug, thiserror::Error)]
#[error("cannot open the store {}: {cause}", path.display())]
pub struct StoreError {
    path: PathBuf,
    cause: String,
    is_other_terrain: bool,
}

impl StoreError {
    /// Whether the cause is terrain that is not the store's, which [`StoreOptions::accept_terrain`] lets pass.
    pub fn is_other_terrain(&self) -> bool {
        self.is_other_terrain
    }
}

/// How a store treats the terrain that it is opened on, and how much history it keeps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoreOptions {
    /// What to call this terrain, such as its seed, in the error that a later start on other terrain gets.
    pub terrain_name: String,
    /// Opens the store on whatever terrain is loaded, and expects that from now on. Pieces stay where they are,
    /// and edited voxels stay as they were edited.
    pub accept_terrain: bool,
    /// How many of the players' latest deeds it keeps; 1,000,000 by default, which take about 125 MB.
    pub history: u32,
}

impl Default for StoreOptions {
    fn default() -> Self {
        Self { terrain_name: String::new(), accept_terrain: false, history: 1_000_000 }
    }
}

pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

/// An open store. Hand it to [`Host::stored_in`](crate::host::Host::stored_in), or call [`Storage::save`] after
/// each tick. Dropping it waits for the last save.
pub struct Store {
    shared: Arc<Shared>,
    saves: u64,
    history: History,
    writer: Option<JoinHandle<()>>,
    /// Held so that no second server opens the file. SQLite's own exclusive lock would shut out backups too.
    _lock: File,
}

struct Shared {
    connection: Mutex<Connection>,
    desk: Mutex<Desk>,
    wake: Condvar,
    durable: AtomicU64,
    deeds_kept: u32,
    /// Looked up by the first save, so that it goes to the same recorder as the host's metrics.
    meter: OnceLock<Histogram>,
}

#[derive(Default)]
struct Desk {
    next: Option<(u64, Checkpoint)>,
    /// What goes into the history with it.
    entries: Vec<Entry>,
    fault: Option<String>,
    closing: bool,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    /// Opens a store, after the zone's terrain has been loaded.
    ///
    /// A new file takes the zone's pieces and claims as they are. One that exists replaces them with its own.
    /// From now on, edits of the terrain lie over their chunk whenever it loads.
    ///
    /// Fails for a file that is damaged, in use, not a store, from a newer
    /// release, or holds a kind or material that the zone's catalogue lacks; and if a chunk of the terrain that it
    /// was last opened on differs now, or is not loaded.
    pub fn open(path: impl AsRef<Path>, zone: &mut Zone) -> Result<Self, StoreError> {
        Self::open_with(path, zone, &StoreOptions::default())
    }

    /// [`open`](Self::open), with options.
    pub fn open_with(
        path: impl AsRef<Path>,
        zone: &mut Zone,
        options: &StoreOptions,
    ) -> Result<Self, StoreError> {
        let path = path.as_ref();
        Self::start(path, zone, options).map_err(|cause| StoreError {
            path: path.into(),
            cause: cause.to_string(),
            is_other_terrain: cause.is::<OtherTerrain>(),
        })
    }

    /// Reads a store into a zone, and gives its schema's version. It writes nothing, and a server may be using the file.
    ///
    /// The terrain is not checked, and need not be loaded. Fails as [`open`](Self::open) does otherwise.
    pub fn read(path: impl AsRef<Path>, zone: &mut Zone) -> Result<i32, StoreError> {
        let (path, mut read) = (path.as_ref(), zone.clone());
        let version = file::open_to_read(path).and_then(|mut connection| {
            let transaction = connection.transaction()?;
            if schema::is_new(&transaction)? {
                return Err("it is empty".into());
            }
            read::restore(&*transaction, &mut read, true)?;
            Ok(schema::version(&transaction)?)
        });
        let failed = |cause: Failure| StoreError {
            path: path.into(),
            cause: cause.to_string(),
            is_other_terrain: false,
        };
        version.map_err(failed).inspect(|_| *zone = read)
    }

    fn start(path: &Path, zone: &mut Zone, options: &StoreOptions) -> Result<Self, Failure> {
        let (lock, mut connection) = file::open(path)?;
        let mut kept = zone.clone();
        wire::keep_edits(kept.world_mut())?;
        if create_or_restore(&mut connection, &mut kept, options)? {
            *zone = kept;
            tracing::info!("opened the store {}, with {} pieces", path.display(), zone.world().piece_count());
        } else {
            wire::keep_edits(zone.world_mut())?;
            tracing::info!("made a new store, {}", path.display());
        }
        let shared = Arc::new(Shared {
            connection: Mutex::new(connection),
            desk: Mutex::default(),
            wake: Condvar::new(),
            durable: AtomicU64::new(0),
            deeds_kept: options.history,
            meter: OnceLock::new(),
        });
        let (for_writer, stored) = (shared.clone(), Checkpoint::of(zone));
        let writer =
            thread::Builder::new().name("wallwalk-store".into()).spawn(move || for_writer.run(stored))?;
        let (path, catalogue) = (path.canonicalize()?, zone.world().catalogue().clone());
        let history = History { archive: Arc::new(path), catalogue, staged: Arc::default() };
        Ok(Self { shared, saves: 0, history, writer: Some(writer), _lock: lock })
    }

    /// Its history, which can be read while a host has the store.
    pub fn history(&self) -> History {
        self.history.clone()
    }
}

/// Fills a new file from the zone, or the zone from a file that exists, and says whether it did. A file that is
/// refused is only read.
fn create_or_restore(
    connection: &mut Connection,
    zone: &mut Zone,
    options: &StoreOptions,
) -> Result<bool, Failure> {
    let (ground, exists) = (Ground::of(zone.world(), &options.terrain_name), !schema::is_new(connection)?);
    let stored = if exists { Ground::read(connection)? } else { Ground::default() };
    if exists {
        if !options.accept_terrain {
            ground.check(&stored)?;
        }
        read::restore(connection, zone, options.accept_terrain)?;
        zone.take_events();
    }

    file::adopt(connection)?;
    let transaction = connection.transaction()?;
    if !exists {
        let empty = Checkpoint::of(&Zone::new(World::new(zone.world().catalogue().clone())));
        schema::create(&transaction)?;
        write::changes(&mut &*transaction, (&empty, &Checkpoint::of(zone)), &|_| true)?;
    }
    schema::upgrade(&transaction)?;
    ground.write(&mut &*transaction, &stored)?;
    transaction.commit()?;
    Ok(exists)
}

impl Shared {
    fn run(&self, mut stored: Checkpoint) {
        loop {
            let desk = self.wake.wait_while(lock(&self.desk), |desk| desk.next.is_none() && !desk.closing);
            let mut desk = desk.unwrap_or_else(PoisonError::into_inner);
            let Some((number, next)) = desk.next.take() else { return };
            let (is_last_try, mut entries) = (desk.closing, std::mem::take(&mut desk.entries));
            drop(desk);

            let start = Instant::now();
            let outcome = self.commit(&stored, &next, &entries);
            self.meter.get().inspect(|meter| meter.record(start.elapsed()));
            let mut desk = lock(&self.desk);
            desk.fault = outcome.as_ref().err().map(|cause| format!("the store cannot be written: {cause}"));
            if outcome.is_ok() {
                // Freeing the old state takes time, which the tick must not wait for.
                drop(desk);
                self.durable.store(number, Ordering::Release);
                stored = next;
            } else if is_last_try {
                return;
            } else {
                desk.next.get_or_insert((number, next));
                entries.append(&mut desk.entries);
                desk.entries = entries;
                drop(self.wake.wait_timeout_while(desk, RETRY_AFTER, |desk| !desk.closing));
            }
        }
    }

    fn commit(&self, stored: &Checkpoint, next: &Checkpoint, entries: &[Entry]) -> Result<(), Failure> {
        let mut connection = lock(&self.connection);
        let transaction = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        write::changes(&mut &*transaction, (stored, next), &|_| true)?;
        history::write(&mut &*transaction, entries, next.world().catalogue(), self.deeds_kept)?;
        Ok(transaction.commit()?)
    }
}

impl Storage for Store {
    fn save(&mut self, zone: &Zone) -> u64 {
        self.shared.meter.get_or_init(|| metrics::histogram!("wallwalk_save_seconds"));
        self.saves += 1;
        let next = (self.saves, Checkpoint::of(zone));
        let _overtaken = {
            let mut desk = lock(&self.shared.desk);
            desk.entries.append(&mut lock(&self.history.staged));
            desk.next.replace(next)
        };
        self.shared.wake.notify_one();
        self.saves
    }

    fn record(&mut self, deeds: Vec<Deed>) {
        self.history.stage(deeds);
    }

    fn durable(&self) -> u64 {
        self.shared.durable.load(Ordering::Acquire)
    }

    fn fault(&self) -> Option<String> {
        lock(&self.shared.desk).fault.clone()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        lock(&self.shared.desk).closing = true;
        self.shared.wake.notify_one();
        // A writer that panicked has said so itself.
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests;
