//! Sorting, collecting and a checksum that take little code in WASM, where every byte is downloaded.
//!
//! The standard sort adds some 2 KB of gzipped code for each place that calls it. Other targets use it, and
//! get the same results.

use alloc::vec::Vec;
use core::cmp::Ordering;

const SMALL_CODE: bool = cfg!(target_arch = "wasm32");

/// The sorts that core uses. Equal items keep their order, so no answer depends on the algorithm.
pub(crate) trait Order<T> {
    /// Equal items must be identical.
    fn order(&mut self)
    where
        T: Ord;

    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Order<T> for [T] {
    #[inline]
    fn order(&mut self)
    where
        T: Ord,
    {
        if SMALL_CODE { self.order_by(T::cmp) } else { self.sort_unstable() }
    }

    #[inline]
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if SMALL_CODE { shared_sort(self, compare) } else { self.sort_by(&mut compare) }
    }
}

/// What the one shared sort asks of a slice, by index.
enum Ask {
    IsLess(usize, usize),
    Swap(usize, usize),
}

fn shared_sort<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    merge_sort(items.len(), &mut |ask| match ask {
        Ask::IsLess(a, b) => compare(&items[a], &items[b]).is_lt(),
        Ask::Swap(a, b) => {
            items.swap(a, b);
            true
        }
    });
}

#[inline(never)]
fn merge_sort(count: usize, slice: &mut dyn FnMut(Ask) -> bool) {
    const RUN: usize = 8;
    for next in 1..count {
        let mut at = next;
        while !at.is_multiple_of(RUN) && slice(Ask::IsLess(at, at - 1)) {
            slice(Ask::Swap(at, at - 1));
            at -= 1;
        }
    }
    if count <= RUN {
        return;
    }
    let (mut order, mut merged, mut run) = ((0..count).collect::<Vec<_>>(), Vec::with_capacity(count), RUN);
    while run < count {
        for pair in order.chunks(2 * run) {
            let (mut left, mut right) = pair.split_at(run.min(pair.len()));
            while let (Some(&a), Some(&b)) = (left.first(), right.first()) {
                let side = if slice(Ask::IsLess(b, a)) { &mut right } else { &mut left };
                merged.extend(side.split_off_first());
            }
            merged.extend_from_slice(left);
            merged.extend_from_slice(right);
        }
        core::mem::swap(&mut order, &mut merged);
        merged.clear();
        run *= 2;
    }
    // Each cycle of the permutation is walked once, and marked as done on the way.
    for start in 0..count {
        let mut at = start;
        loop {
            let from = core::mem::replace(&mut order[at], at);
            if from == start || from == at {
                break;
            }
            slice(Ask::Swap(at, from));
            at = from;
        }
    }
}

/// `collect` for a `BTreeMap` or a `BTreeSet`, whose own `collect` brings a sort with it.
pub(crate) trait Gather: Iterator + Sized {
    fn gather<Tree: Default + Extend<Self::Item> + FromIterator<Self::Item>>(self) -> Tree {
        if !SMALL_CODE {
            return self.collect();
        }
        let mut tree = Tree::default();
        tree.extend(self);
        tree
    }
}

impl<I: Iterator> Gather for I {}

/// CRC-32. The fast way needs 16 KB of tables, which do not compress.
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    if SMALL_CODE { crc32_by_bits(bytes) } else { crc32fast::hash(bytes) }
}

fn crc32_by_bits(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_ways_agree_with_the_fast_ones() {
        for count in (0..70).chain([255, 1000]) {
            let bytes: Vec<_> =
                (0..count).map(|n: u32| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
            assert_eq!(crc32_by_bits(&bytes), crc32fast::hash(&bytes));
            let (mut small, mut fast) = (bytes.clone(), bytes);
            shared_sort(&mut small, |a, b| (a % 16).cmp(&(b % 16)));
            fast.sort_by_key(|byte| byte % 16);
            assert_eq!(small, fast);
        }
    }
}
