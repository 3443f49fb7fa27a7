//! The seeded siege.
