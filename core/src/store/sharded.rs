//! A large map whose clone is cheap, and whose first write after a clone copies only a small part of it.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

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

    fn shard_mut(&mut self, key: u64) -> &mut BTreeMap<u64, T> {
        let shards = self.shards.get_or_insert_with(|| Arc::new(core::array::from_fn(|_| Arc::default())));
        Arc::make_mut(&mut Arc::make_mut(shards)[shard(key)])
    }
}
