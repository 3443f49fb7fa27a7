//! Generated ground, the castle and the seeded siege.

pub mod siege;
