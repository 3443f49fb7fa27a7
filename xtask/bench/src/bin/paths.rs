//! Steps, paths and flow fields; on the benchmark maps, against the `pathfinding` crate's A*.

#[path = "paths/castle.rs"]
mod castle;
#[path = "paths/maps.rs"]
mod maps;
#[path = "paths/walled.rs"]
mod walled;

fn main() {
    [2000, 20_000, 200_000].into_iter().for_each(castle::measure);
    walled::measure();
    maps::measure();
}
