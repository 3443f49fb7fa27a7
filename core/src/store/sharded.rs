//! A large map whose clone is cheap, and whose first write after a clone copies only a small part of it.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use core::ops::Bound;

use super::Digest;

const SHARDS: usize = 256;

type Shard<T> = Arc<BTreeMap<u64, T>>;

#[derive(Clone, Debug)]
pub(crate) struct Sharded<T> {
    /// `None` until it is first written to.
    shards: Option<Arc<[Shard<T>; SHARDS]>>,
    len: usize,
}

impl<T> Default for Sharded<T> {
    fn default() -> Self {
        Self { shards: None, len: 0 }
    }
}

fn shard(key: u64) -> usize {
    (Digest::new().add(key).finish() % SHARDS as u64) as usize
}

impl<T: Clone> Sharded<T> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<&T> {
        self.shards.as_ref()?[shard(key)].get(&key)
    }

    pub(crate) fn insert(&mut self, key: u64, value: T) {
        self.len += usize::from(self.shard_mut(key).insert(key, value).is_none());
    }

    pub(crate) fn remove(&mut self, key: u64) -> Option<T> {
        self.get(key)?;
        self.len -= 1;
        self.shard_mut(key).remove(&key)
    }

    /// In an order that depends only on the keys.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        let shards = self.shards.iter().flat_map(|shards| shards.iter());
        shards.flat_map(|shard| shard.iter().map(|(&key, value)| (key, value)))
    }

    /// The keys that follow one in the order of [`iter`](Self::iter), whether or not it is there; by default, all.
    pub(crate) fn keys_after(&self, key: Option<u64>) -> impl Iterator<Item = u64> {
        let shards = self.shards.iter().flat_map(|shards| shards.iter().enumerate());
        shards.skip(key.map_or(0, shard)).flat_map(move |(at, own)| {
            let start = key.filter(|&key| shard(key) == at).map_or(Bound::Unbounded, Bound::Excluded);
            own.range((start, Bound::Unbounded)).map(|(&key, _)| key)
        })
    }

    /// The entries of the shards that a clone does not share with it. All that differ are among them.
    #[cfg(feature = "sync")]
    pub(crate) fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (u64, &'a T)> {
        let own =
            self.shards.iter().filter(|own| other.shards.as_ref().is_none_or(|it| !Arc::ptr_eq(own, it)));
        let shards = own.flat_map(|shards| shards.iter().enumerate());
        let unshared =
            shards.filter(|&(at, own)| other.shards.as_ref().is_none_or(|it| !Arc::ptr_eq(own, &it[at])));
        unshared.flat_map(|(_, shard)| shard.iter().map(|(&key, value)| (key, value)))
    }

    fn shard_mut(&mut self, key: u64) -> &mut BTreeMap<u64, T> {
        let shards = self.shards.get_or_insert_with(|| Arc::new(core::array::from_fn(|_| Arc::default())));
        Arc::make_mut(&mut Arc::make_mut(shards)[shard(key)])
    }
}

impl Sharded<u32> {
    /// Adds to a key's count. One that comes to 0 takes no room.
    pub(crate) fn count(&mut self, key: u64, by: i32) {
        match self.get(key).copied().unwrap_or(0).saturating_add_signed(by) {
            0 => _ = self.remove(key),
            count => self.insert(key, count),
        }
    }
}
