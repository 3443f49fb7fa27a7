//! Optimal paths on public benchmark maps, against the crates `pathfinding` and `grid_pathfinding`.

#[path = "maps/astar.rs"]
mod astar;
#[path = "maps/changing.rs"]
mod changing;
#[path = "maps/fixed.rs"]
mod fixed;

fn main() {
    fixed::measure();
    changing::measure();
}
