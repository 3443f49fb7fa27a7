//! Steps, paths and flow fields; on the benchmark maps, against the `pathfinding` crate's A*.

#[path = "paths/castle.rs"]
mod castle;
#[path = "paths/maps.rs"]
mod maps;
#[path = "paths/walled.rs"]
mod walled;

fn main() {
    castle::measure(20_000, true);
    castle::measure(200_000, false);
    walled::measure();
    maps::measure();
}
