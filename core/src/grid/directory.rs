//! Finds a chunk by its position.

use alloc::sync::Arc;

use hashbrown::HashTable;

use crate::space::ChunkPos;

/// Chunks along each side of the square that needs no hashing: 512 m.
const SIDE: usize = 16;
/// The hash table is split, so that an edit after a snapshot copies only a small part of a large world's.
const SHARDS: usize = 64;

type Shard<T> = HashTable<(ChunkPos, T)>;

/// A map in which a position's low bits name its home, so that a step or a ray finds its chunk in one read.
/// Only a value whose home is taken goes to the hash table.
#[derive(Clone, Debug)]
pub(super) struct Directory<T> {
    homes: [Option<(ChunkPos, T)>; SIDE * SIDE],
    others: [Option<Arc<Shard<T>>>; SHARDS],
    len: usize,
}

#[inline(always)]
fn home(pos: ChunkPos) -> usize {
    pos.y as usize % SIDE * SIDE + pos.x as usize % SIDE
}

/// Chunks that lie close together mostly share one.
#[inline]
fn shard(pos: ChunkPos) -> usize {
    (hash(ChunkPos::new(pos.x >> 2, pos.y >> 2)) >> (u64::BITS - SHARDS.ilog2())) as usize
}

#[inline]
fn hash(pos: ChunkPos) -> u64 {
    // Both halves are mixed, since on 32-bit targets the table reads only the lower one.
    let mixed =
        (pos.x as u32).wrapping_mul(0x9e37_79b1).wrapping_add((pos.y as u32).wrapping_mul(0x85eb_ca6b));
    u64::from(mixed) << 32 | u64::from(mixed ^ (mixed >> 15))
}

impl<T: Clone> Directory<T> {
    pub(super) fn new() -> Self {
        Self { homes: [const { None }; SIDE * SIDE], others: [const { None }; SHARDS], len: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn get(&self, pos: ChunkPos) -> Option<&T> {
        match &self.homes[home(pos)] {
            Some((own, value)) if *own == pos => Some(value),
            _ => self.get_other(pos),
        }
    }

    #[cold]
    #[inline(never)]
    fn get_other(&self, pos: ChunkPos) -> Option<&T> {
        self.others[shard(pos)].as_ref()?.find(hash(pos), |other| other.0 == pos).map(|other| &other.1)
    }

    pub(super) fn get_mut(&mut self, pos: ChunkPos) -> Option<&mut T> {
        match &mut self.homes[home(pos)] {
            Some((own, value)) if *own == pos => Some(value),
            _ => Arc::make_mut(self.others[shard(pos)].as_mut()?)
                .find_mut(hash(pos), |other| other.0 == pos)
                .map(|other| &mut other.1),
        }
    }

    /// Adds a value at a position that has none.
    pub(super) fn insert(&mut self, pos: ChunkPos, value: T) {
        match &mut self.homes[home(pos)] {
            Some(_) => {
                let others = Arc::make_mut(self.others[shard(pos)].get_or_insert_default());
                others.insert_unique(hash(pos), (pos, value), |other| hash(other.0));
            }
            free => *free = Some((pos, value)),
        }
        self.len += 1;
    }

    pub(super) fn remove(&mut self, pos: ChunkPos) {
        let removed = self.homes[home(pos)].take_if(|own| own.0 == pos).or_else(|| {
            let others = Arc::make_mut(self.others[shard(pos)].as_mut()?);
            others.find_entry(hash(pos), |other| other.0 == pos).ok().map(|other| other.remove().0)
        });
        self.len -= usize::from(removed.is_some());
    }

    /// Every value, in no order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (ChunkPos, &T)> {
        self.homes
            .iter()
            .flatten()
            .chain(self.others.iter().flatten().flat_map(|shard| shard.iter()))
            .map(|(pos, value)| (*pos, value))
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let others = self.others.iter_mut().flatten().flat_map(Arc::make_mut);
        self.homes.iter_mut().flatten().chain(others).map(|(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;

    use super::*;

    #[test]
    fn positions_that_share_a_home_are_kept_apart() {
        let (mut directory, mut plain) = (Directory::new(), BTreeMap::new());
        let position = |n: u32| ChunkPos::new((n % 7) as i32 * 8 - 24, (n / 7 % 3) as i32 * 16 - 17);
        for turn in 0..500_u32 {
            let pos = position(turn.wrapping_mul(2_654_435_761) >> 9);
            let (before, plain_before) = (directory.clone(), plain.clone());
            if plain.remove(&pos).is_some() {
                directory.remove(pos);
            } else {
                directory.insert(pos, 0);
                *directory.get_mut(pos).unwrap() = turn;
                plain.insert(pos, turn);
            }
            assert!((0..21).map(position).all(|pos| directory.get(pos) == plain.get(&pos)));
            assert_eq!(directory.iter().map(|(pos, &turn)| (pos, turn)).collect::<BTreeMap<_, _>>(), plain);
            assert_eq!(before.get(pos), plain_before.get(&pos));
            assert_eq!(directory.len(), plain.len());
        }
    }
}
