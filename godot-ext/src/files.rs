//! Reading a game's files, whatever the size of the caller's stack.

use std::thread;

use wallwalk_core::{Catalogue, Error};

const STACK_BYTES: usize = 16 << 20;

pub fn catalogue(name: &str, bytes: &[u8]) -> Result<Catalogue, Error> {
    on_deep_stack(|| Catalogue::read(name, bytes))
}

/// Runs `work` on a thread of its own. Deeply nested YAML can take more stack than a game's thread has, and an
/// overflow ends the process.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let reader = reader.map_err(|cause| Error::Limit(format!("cannot start a thread: {cause}")))?;
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
