//! Benchmarks of Wallwalk and its peers.
