//! The Wallwalk command: run scenarios, check catalogues, serve a world, stage a siege.

fn main() {}
