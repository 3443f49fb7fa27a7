//! A queue of surfaces by cost, for costs that never fall.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// A bucket spans 2^8 units of cost, about a tenth of a step.
const BUCKET_BITS: u32 = 8;
const BUCKETS: usize = 512;

/// A ring of stacks, one for each narrow band of cost, and a heap for what lies past the ring.
///
/// Within a bucket the last in is the first out. That favours the deepest of equal routes, and it means that
/// a cost is final only once it is below [`floor`](Self::floor).
#[derive(Clone, Debug)]
pub(super) struct Queue {
    /// The top link of each bucket. Link 0 stands for none.
    tops: Vec<u32>,
    filled: [u64; BUCKETS / 64],
    /// A surface and the link beneath it.
    links: Vec<(u32, u32)>,
    free: u32,
    bucket: u64,
    /// Bucket, order of coming, surface.
    far: BinaryHeap<Reverse<(u64, u32, u32)>>,
    far_count: u32,
}

impl Queue {
    /// An empty queue for costs from `least` up.
    pub fn new(least: u64) -> Self {
        let mut links = Vec::with_capacity(120);
        links.push((0, 0));
        Self {
            tops: vec![0; BUCKETS],
            filled: [0; BUCKETS / 64],
            links,
            free: 0,
            bucket: least >> BUCKET_BITS,
            far: BinaryHeap::new(),
            far_count: 0,
        }
    }

    /// No waiting surface has a cost below this.
    #[inline]
    pub fn floor(&self) -> u64 {
        self.bucket << BUCKET_BITS
    }

    #[inline]
    pub fn push(&mut self, cost: u64, id: u32) {
        let bucket = cost >> BUCKET_BITS;
        if bucket - self.bucket < BUCKETS as u64 {
            self.stack(bucket, id);
        } else {
            self.push_far(bucket, id);
        }
    }

    #[cold]
    fn push_far(&mut self, bucket: u64, id: u32) {
        self.far_count = self.far_count.wrapping_add(1);
        self.far.push(Reverse((bucket, self.far_count, id)));
    }

    #[inline]
    fn stack(&mut self, bucket: u64, id: u32) {
        let index = bucket as usize % BUCKETS;
        let link = (id, self.tops[index]);
        self.filled[index / 64] |= 1 << (index % 64);
        self.tops[index] = if self.free == 0 {
            self.links.push(link);
            self.links.len() as u32 - 1
        } else {
            let next = core::mem::replace(&mut self.links[self.free as usize], link).1;
            core::mem::replace(&mut self.free, next)
        };
    }

    /// A surface of the present bucket.
    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let top = &mut self.tops[self.bucket as usize % BUCKETS];
        let taken = *top;
        if taken == 0 {
            return None;
        }
        let link = &mut self.links[taken as usize];
        *top = core::mem::replace(&mut link.1, self.free);
        self.free = taken;
        Some(link.0)
    }

    /// Goes on from an empty bucket to the next that holds anything. False if none does.
    #[inline]
    pub fn advance(&mut self) -> bool {
        let index = self.bucket as usize % BUCKETS;
        self.filled[index / 64] &= !(1 << (index % 64));
        let mut ahead = 0;
        self.bucket = loop {
            let at = (index + ahead) % BUCKETS;
            let rest = self.filled[at / 64] >> (at % 64);
            if rest != 0 {
                break self.bucket + ahead as u64 + u64::from(rest.trailing_zeros());
            }
            ahead += 64 - at % 64;
            if ahead >= BUCKETS {
                let Some(&Reverse((bucket, ..))) = self.far.peek() else { return false };
                break bucket;
            }
        };
        while let Some(&Reverse((bucket, _, id))) = self.far.peek()
            && bucket - self.bucket < BUCKETS as u64
        {
            self.far.pop();
            self.stack(bucket, id);
        }
        true
    }
}
