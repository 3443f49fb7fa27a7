//! Sight and rays.

mod bits;

pub(crate) use bits::Bits;
