//! Asking for a path: at once, or a little each tick.

use super::planner::Planner;
use super::rules::Rules;
use super::{Goal, Path, PathOptions};
use crate::{Error, Place, Snapshot, World};

impl World {
    /// The cheapest path from a rough place to a goal, over all levels, within loaded columns.
    ///
    /// Refused at once as `unloaded` if either end is, as `no_surface` if the body cannot stand at the start,
    /// and as `gone` for a piece that is. Fails for a coordinate or a range past its limit.
    pub fn path(&self, from: Place, goal: impl Into<Goal>, options: &PathOptions) -> Result<Path, Error> {
        let rules = Rules::new(self, options)?;
        Ok(to_the_end(&mut Planner::new(&rules, from, goal.into(), options)?, &rules))
    }

    /// Sets up the same search, to be run over several ticks or on another thread. Fails as [`path`](Self::path).
    pub fn search(&self, from: Place, goal: impl Into<Goal>, options: &PathOptions) -> Result<Search, Error> {
        let planner = Planner::new(&Rules::new(self, options)?, from, goal.into(), options)?;
        Ok(Search { world: self.snapshot(), options: options.clone(), planner, path: None })
    }
}

/// A search under way. It sees the world as it was when it was asked for, and its path is the same however
/// its work is divided.
#[derive(Clone, Debug)]
pub struct Search {
    world: Snapshot,
    options: PathOptions,
    planner: Planner,
    path: Option<Path>,
}

impl Search {
    /// Does about `work` more units of work. Gives the path once it has ended, and on every call after that.
    pub fn advance(&mut self, work: u32) -> Option<Path> {
        if self.path.is_none() {
            self.path = self.planner.run(&Rules::checked(&self.world, &self.options), work.into());
        }
        self.path.clone()
    }

    /// Runs it to its end.
    pub fn finish(mut self) -> Path {
        self.path
            .unwrap_or_else(|| to_the_end(&mut self.planner, &Rules::checked(&self.world, &self.options)))
    }
}

fn to_the_end(planner: &mut Planner, rules: &Rules<'_>) -> Path {
    loop {
        if let Some(path) = planner.run(rules, u64::MAX) {
            return path;
        }
    }
}
