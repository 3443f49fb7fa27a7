//! Seeded numbers, for scenes too large to shrink.

use std::ops::Range;

/// Gives the same numbers for the same seed.
pub struct Dice(pub u64);

impl Dice {
    /// A number in a range that is not empty.
    pub fn roll(&mut self, range: Range<i32>) -> i32 {
        let mut random = fastrand::Rng::with_seed(self.0);
        let number = random.i32(range);
        self.0 = random.get_seed();
        number
    }

    /// Whether a die with so many sides shows its first.
    pub fn one_in(&mut self, sides: i32) -> bool {
        self.roll(0..sides) == 0
    }

    /// One of some items.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.roll(0..items.len() as i32) as usize].clone()
    }
}
