//! The hash that targets compare. It finds drift, not forgery.

/// Hashes whole numbers, so the result is the same at any pointer width or byte order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Digest(u64);

impl Digest {
    pub(crate) const fn new() -> Self {
        Self(0x5741_4c4c_5741_4c4b)
    }

    #[inline]
    pub(crate) fn add(&mut self, word: u64) -> &mut Self {
        let mixed = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        self.0 = mixed ^ (mixed >> 29);
        self
    }

    /// Adds two signed numbers as one word.
    #[inline]
    pub(crate) fn add_pair(&mut self, a: i32, b: i32) -> &mut Self {
        self.add(u64::from(a as u32) << 32 | u64::from(b as u32))
    }

    pub(crate) fn finish(&self) -> u64 {
        let mut last = *self;
        last.add(0).add(0).0
    }
}
