//! Paths over all levels: one search for one mover, or one flow field for a crowd.
//!
//! Every step of a path is one that [`World::step`](crate::World::step) allows, or one that it will allow once
//! the pieces named in the path are broken.
//!
//! ```
//! use wallwalk_core::path::{PathOptions, cost_to_metres};
//! use wallwalk_core::{Catalogue, Place, Placement, TerrainBox, Tile, Voxel, World};
//!
//! let mut world = World::new(Catalogue::builtin());
//! world.load(&TerrainBox::flat(Tile::new(-8, -8), Tile::new(8, 8), 255)?)?;
//! let wall = world.catalogue().kind_id("wall")?;
//! world.place(&Placement::new(wall, Voxel::new(5, 0, 1)))?;
//!
//! let path = world.path(Place::new(5, 0, 255), Place::new(6, 0, 255), &PathOptions::default())?;
//! assert!(path.is_found());
//! assert_eq!(cost_to_metres(path.cost), 3.0);
//! # Ok::<(), wallwalk_core::Error>(())
//! ```

mod check;
mod cost;
mod costs;
mod crowd;
mod dig;
mod fallback;
mod flood;
mod flow;
mod frontier;
mod goal;
mod graph;
mod jump;
mod options;
mod planner;
mod present;
mod queue;
mod reach;
mod region;
mod route;
mod rules;
mod search;
mod survey;
mod taut;
mod touch;
mod trace;

pub use cost::{DIAGONAL_COST, MAX_PRICE, Price, SIDE_COST, cost_from_metres, cost_to_metres};
pub(crate) use cost::{climb_cost, open_cost};
#[cfg(feature = "zones")]
pub(crate) use costs::Factor;
pub use costs::{Costs, MAX_PRICED_AREAS, MAX_PRICED_BLOCKS};
pub(crate) use crowd::{CrowdSearch, Directions};
pub use flow::FlowField;
pub use goal::{Goal, MAX_GOAL_RANGE};
pub use options::{DEFAULT_BUDGET, PathOptions};
pub(crate) use present::Present;
pub use reach::Reach;
pub(crate) use region::{Region, Remembered};
pub(crate) use route::SavedPath;
pub use route::{Break, Outcome, Path};
pub use search::Search;
pub use taut::MAX_TAUT_STEPS;
