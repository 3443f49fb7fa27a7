//! The project's tasks: test, golden, demo, bench, dist.

fn main() {}
