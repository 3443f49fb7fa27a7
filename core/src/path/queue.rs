//! A queue of surfaces by cost, for costs that never fall.

use alloc::boxed::Box;
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::hint::select_unpredictable;

/// A bucket spans 2^8 units of cost, about a tenth of a step.
const BUCKET_BITS: u32 = 8;
/// The ring spans 220 m, which takes in the longest jump and most walls' prices.
const BUCKETS: usize = 2048;
/// Links are made this many at a time.
const SPARES: u32 = 32;

/// A ring of stacks, one for each narrow band of cost, and a heap for what lies past the ring.
///
/// Within a bucket the last in is the first out. That favours the deepest of equal routes, and it means that
/// a cost is final only once it is below [`floor`](Self::floor).
#[derive(Clone, Debug)]
pub(super) struct Queue {
    /// The top link of each bucket. Link 0 stands for none.
    tops: Box<[u32; BUCKETS]>,
    filled: [u64; BUCKETS / 64],
    /// A surface and the link beneath it.
    links: Vec<(u32, u32)>,
    /// The top of a stack of links that are not in use. There is always one.
    spare: u32,
    bucket: u64,
    /// Bucket, order of coming, surface.
    far: BinaryHeap<Reverse<(u64, u32, u32)>>,
    far_count: u32,
}

impl Queue {
    /// An empty queue for costs from `least` up.
    pub(super) fn new(least: u64) -> Self {
        let mut links = Vec::with_capacity(120);
        links.extend([(0, 0); 2]);
        Self {
            tops: Box::new([0; BUCKETS]),
            filled: [0; BUCKETS / 64],
            links,
            spare: 1,
            bucket: least >> BUCKET_BITS,
            far: BinaryHeap::new(),
            far_count: 0,
        }
    }

    /// No waiting surface has a cost below this.
    #[inline]
    pub(super) fn floor(&self) -> u64 {
        self.bucket << BUCKET_BITS
    }

    /// Adds a surface if `wanted`. That is hard to foresee, so it is no branch.
    #[inline(always)]
    pub(super) fn push_if(&mut self, wanted: bool, cost: u64, id: u32) {
        let bucket = cost >> BUCKET_BITS;
        if bucket - self.bucket < BUCKETS as u64 {
            self.stack(wanted, bucket, id);
        } else if wanted {
            self.push_far(bucket, id);
        }
    }

    #[cold]
    fn push_far(&mut self, bucket: u64, id: u32) {
        self.far_count = self.far_count.wrapping_add(1);
        self.far.push(Reverse((bucket, self.far_count, id)));
    }

    #[inline(always)]
    fn stack(&mut self, wanted: bool, bucket: u64, id: u32) {
        let (index, link) = (bucket as usize % BUCKETS, self.spare);
        self.filled[index / 64] |= u64::from(wanted) << (index % 64);
        let (top, own) = (self.tops[index], &mut self.links[link as usize]);
        self.spare = select_unpredictable(wanted, own.1, link);
        *own = (id, select_unpredictable(wanted, top, own.1));
        self.tops[index] = select_unpredictable(wanted, link, top);
        if self.spare == 0 {
            self.add_spares();
        }
    }

    #[cold]
    fn add_spares(&mut self) {
        self.spare = self.links.len() as u32;
        self.links.extend((self.spare + 1..self.spare + SPARES).chain([0]).map(|beneath| (0, beneath)));
    }

    /// A surface of the present bucket.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        let top = &mut self.tops[self.bucket as usize % BUCKETS];
        let (id, beneath) = self.links.get_mut(*top as usize).filter(|_| *top != 0)?;
        (*top, *beneath, self.spare) = (*beneath, self.spare, *top);
        Some(*id)
    }

    /// Goes on from an empty bucket to the next that holds anything. False if none does.
    #[inline]
    pub(super) fn advance(&mut self) -> bool {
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
            self.stack(true, bucket, id);
        }
        true
    }
}
