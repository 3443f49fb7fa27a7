//! Seeded numbers, for scenes too large to shrink.

use std::ops::Range;

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    /// A number in a range that is not empty.
    pub fn roll(&mut self, range: Range<i32>) -> i32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        range.start + ((mixed ^ (mixed >> 31)) % range.len() as u64) as i32
    }

    /// One of some items.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.roll(0..items.len() as i32) as usize].clone()
    }
}
