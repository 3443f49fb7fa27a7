//! What passes between the thread that ticks and the one that talks to the database. Neither waits for the other.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use wallwalk_core::Zone;
use wallwalk_core::sync::Checkpoint;

use super::atlas::Atlas;
use super::homes::{Found, Move};
use super::strip::Changed;
use crate::host::{Deed, Storage};
use crate::store::history::Entry;
use crate::store::{History, lock};

/// A zone confirms nothing once its session has not answered for this long. A standby waits for longer.
pub(super) const LEASE: Duration = Duration::from_secs(3);
/// How long a zone that is dropped waits for its last save.
const CLOSE_WITHIN: Duration = Duration::from_secs(3);

/// Why this process is not to run the zone any more.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Ended(pub &'static str);

pub(super) struct Save {
    pub number: u64,
    pub state: Checkpoint,
    pub entries: Vec<Entry>,
    pub moves: Vec<Move>,
}

pub(super) enum News {
    Atlas(Arc<Atlas>),
    Strip(Changed),
    /// A neighbour is alive, and has these near its borders.
    Entities(i32, Vec<u8>),
    Found(BTreeMap<u64, Found>),
}

#[derive(Default)]
pub(super) struct Desk {
    /// What the next save takes with it.
    pub staged: Vec<Move>,
    pub next: Option<Save>,
    /// The players to find once that is durable, and whether to take each in who has no home.
    pub lookups: BTreeMap<u64, bool>,
    pub entities: Option<Vec<u8>>,
    /// Whether the whole strip is to be read again.
    pub rereads: bool,
    pub ticked_at: Option<Instant>,
    pub closing: bool,

    pub news: Vec<News>,
    pub fault: Option<String>,
    /// When the last statement was sent that the session has answered.
    pub leased_at: Option<Instant>,
    pub ended: Option<Ended>,
    pub closed: bool,
}

#[derive(Default)]
pub(super) struct Shared {
    pub desk: Mutex<Desk>,
    pub wake: Condvar,
    pub durable: AtomicU64,
}

impl Desk {
    pub fn is_leased(&self) -> bool {
        self.leased_at.is_some_and(|then| then.elapsed() < LEASE)
    }
}

/// A zone's store while this process runs it.
pub(super) struct Term {
    pub shared: Arc<Shared>,
    pub history: History,
    pub saves: u64,
}

impl Storage for Term {
    fn save(&mut self, zone: &Zone) -> u64 {
        self.saves += 1;
        let (state, mut desk) = (Checkpoint::of(zone), lock(&self.shared.desk));
        let mut overtaken = desk.next.take();
        let waiting =
            overtaken.as_mut().map(|it| (std::mem::take(&mut it.entries), std::mem::take(&mut it.moves)));
        let (mut entries, mut moves) = waiting.unwrap_or_default();
        entries.append(&mut lock(&self.history.staged));
        moves.append(&mut desk.staged);
        desk.next = Some(Save { number: self.saves, state, entries, moves });
        drop(desk);
        self.shared.wake.notify_all();
        self.saves
    }

    fn record(&mut self, deeds: Vec<Deed>) {
        self.history.stage(deeds);
    }

    fn durable(&self) -> u64 {
        self.shared.durable.load(Ordering::Acquire)
    }

    fn fault(&self) -> Option<String> {
        let desk = lock(&self.shared.desk);
        let late = || format!("the database has not answered for {} s", LEASE.as_secs());
        desk.fault.clone().or_else(|| (!desk.is_leased()).then(late))
    }
}

impl Drop for Term {
    fn drop(&mut self) {
        lock(&self.shared.desk).closing = true;
        self.shared.wake.notify_all();
        let closed =
            self.shared.wake.wait_timeout_while(lock(&self.shared.desk), CLOSE_WITHIN, |desk| !desk.closed);
        drop(closed.unwrap_or_else(PoisonError::into_inner));
    }
}
