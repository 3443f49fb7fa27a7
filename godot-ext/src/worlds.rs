//! Every live world, under a handle that GDScript and C# can both hold.
//!
//! A handle is looked up under its slot's lock on each call, so one that is stale, made up, or freed by
//! another thread meanwhile is only ever an error.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};

use wallwalk_core::op::{Answer, Op, Session, apply};
use wallwalk_core::{Catalogue, Error, Mover, files};

use crate::frame::Frame;

/// The most worlds that are alive at once.
const MAX_WORLDS: u64 = 4096;

static SLOTS: [Mutex<Slot>; MAX_WORLDS as usize] =
    [const { Mutex::new(Slot { handle: 0, state: None }) }; MAX_WORLDS as usize];
static VACANT: Mutex<Option<Vec<u64>>> = Mutex::new(None);

struct Slot {
    handle: u64,
    state: Option<Box<State>>,
}

/// One world, and how the game sees it.
pub struct State {
    pub session: Session,
    pub frame: Frame,
    /// Refilled for each call from C#, so that a mover's groups cost no allocation.
    pub mover: Mover,
}

impl State {
    /// Runs an operation, giving it `bytes` in place of a file.
    pub fn apply(&mut self, mut op: Op, bytes: Option<Vec<u8>>) -> Result<Answer, Error> {
        if let Some(bytes) = bytes {
            op.supply(bytes);
        }
        let mut run = || apply(&mut self.session, &op);
        if op.reads_yaml() { files::on_deep_stack(run) } else { run() }
    }
}

/// The handle names no world.
pub struct Stale;

impl From<Stale> for Error {
    #[cold]
    fn from(_: Stale) -> Self {
        Self::Invalid("the world has been freed, or the handle never named one".into())
    }
}

/// Makes an empty world. Its handle is above 0 and fits a signed number.
pub fn create(catalogue: Catalogue) -> Result<u64, Error> {
    let state = State { session: Session::new(catalogue), frame: Frame::default(), mover: Mover::default() };
    let index = lock(&VACANT).get_or_insert_with(|| (0..MAX_WORLDS).rev().collect()).pop();
    let index = index.ok_or_else(|| {
        Error::Limit(format!("{MAX_WORLDS} worlds are alive, which is the limit: free one"))
    })?;
    let mut slot = lock(&SLOTS[index as usize]);
    if slot.handle == 0 {
        // Starting at random keeps a small number, or a handle of another copy of the library, from matching.
        slot.handle = (RandomState::new().hash_one(index) >> 24) * MAX_WORLDS + index;
    }
    slot.handle += MAX_WORLDS;
    slot.state = Some(Box::new(state));
    Ok(slot.handle)
}

/// Frees a world, if the handle still names one.
pub fn free(handle: u64) {
    let mut slot = lock(&SLOTS[(handle % MAX_WORLDS) as usize]);
    let freed = if slot.handle == handle { slot.state.take() } else { None };
    drop(slot);
    if freed.is_some() {
        lock(&VACANT).get_or_insert_default().push(handle % MAX_WORLDS);
    }
}

/// Does `work` on a world. It holds the world's lock, so it must not call back into the engine.
#[inline]
pub fn with<T>(handle: u64, work: impl FnOnce(&mut State) -> T) -> Result<T, Stale> {
    match &mut *lock(&SLOTS[(handle % MAX_WORLDS) as usize]) {
        Slot { handle: current, state: Some(state) } if *current == handle => Ok(work(state)),
        _ => Err(Stale),
    }
}

#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
