//! What is kept for each pair of ids, in the order that the pairs first came.
//!
//! A game asks in much the same order each tick. So the next pair is usually the next in the list, which is
//! several times quicker to reach than a random place in a large table.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

type Pair = [u64; 2];

#[derive(Clone, Debug)]
pub(super) struct Pairs<T> {
    list: Vec<(Pair, T)>,
    /// Places in the list.
    index: HashTable<usize>,
    hasher: DefaultHashBuilder,
    /// The place after the last one that was found.
    next: usize,
}

impl<T> Default for Pairs<T> {
    fn default() -> Self {
        Self { list: Vec::new(), index: HashTable::new(), hasher: Default::default(), next: 0 }
    }
}

impl<T> Pairs<T> {
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.list.capacity() * size_of::<(Pair, T)>() + self.index.allocation_size()
    }

    #[inline]
    pub(super) fn get_mut(&mut self, pair: Pair) -> Option<&mut T> {
        let is_at = |place: usize| self.list.get(place).is_some_and(|own| own.0 == pair);
        let place = if is_at(self.next) {
            self.next
        } else {
            *self.index.find(self.hasher.hash_one(pair), |&place| is_at(place))?
        };
        self.next = place + 1;
        Some(&mut self.list[place].1)
    }

    /// Adds a pair that it does not hold.
    pub(super) fn insert(&mut self, pair: Pair, value: T) {
        self.list.push((pair, value));
        self.enter(self.list.len() - 1);
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        let before = self.list.len();
        self.list.retain(|own| keep(&own.1));
        if self.list.len() < before {
            self.index.clear();
            (0..self.list.len()).for_each(|place| self.enter(place));
        }
    }

    fn enter(&mut self, place: usize) {
        let hash = |&place: &usize| self.hasher.hash_one(self.list[place].0);
        self.index.insert_unique(hash(&place), place, hash);
    }
}
