//! Marks by which a cache tells whether what it was built from has changed.

use core::sync::atomic::{AtomicUsize, Ordering};

/// Names one state of a world or a chunk. Equal stamps mean equal contents, even between clones that have
/// since gone separate ways.
///
/// Stamps come from one counter for the whole process. Compare them; never store, send or hash them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp(usize);

impl Stamp {
    /// The stamp of what holds nothing.
    pub const NONE: Self = Self(0);

    pub(crate) fn next() -> Self {
        static LAST: AtomicUsize = AtomicUsize::new(1);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }

    /// The stamp as a number, for a binding to hand to its host.
    pub const fn number(self) -> u64 {
        self.0 as u64
    }
}
