//! Hashing that keeps near keys near in a table. With ten thousand mobs, misses of the cache cost more than the rules.

use core::hash::{BuildHasher, Hasher};

use hashbrown::DefaultHashBuilder;

/// For keys of one `u64`. Sixteen that differ only in their lowest four bits get places side by side.
#[derive(Clone, Debug, Default)]
pub(super) struct LocalityHashing(DefaultHashBuilder);

pub(super) struct LocalityHasher {
    rest: <DefaultHashBuilder as BuildHasher>::Hasher,
    lowest: u64,
}

impl BuildHasher for LocalityHashing {
    type Hasher = LocalityHasher;

    #[inline]
    fn build_hasher(&self) -> LocalityHasher {
        LocalityHasher { rest: self.0.build_hasher(), lowest: 0 }
    }
}

impl Hasher for LocalityHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.rest.write(bytes);
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        self.rest.write_u64(key >> 4);
        self.lowest = key & 15;
    }

    /// A table finds a place by the lowest bits, and tells neighbours apart by the highest of a `usize`.
    #[inline]
    fn finish(&self) -> u64 {
        self.rest.finish() ^ (self.lowest * (1 << (usize::BITS - 4) | 1))
    }
}
