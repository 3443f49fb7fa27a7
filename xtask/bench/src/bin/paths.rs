//! Steps, paths and flow fields in the demo castle.

#[path = "paths/castle.rs"]
mod castle;
#[path = "paths/walled.rs"]
mod walled;

fn main() {
    [2000, 20_000, 200_000].into_iter().for_each(castle::measure);
    walled::measure();
}
