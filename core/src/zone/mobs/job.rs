//! One search, which any thread may carry on. It counts as ended by the work that it has been given, and not by how
//! far anyone has got, so it makes no difference who runs it, or when.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use spin::Mutex;

use super::plan::{End, Plan};
use crate::World;
use crate::path::{CrowdSearch, Directions, Region};

/// Its fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Answer {
    /// For each mob; `None` if it is to ask again.
    pub plans: Vec<Option<Plan>>,
    pub learnt: Option<Arc<Region>>,
    /// The work that had been done when its last turn began.
    last_began: u64,
}

#[derive(Debug)]
enum Stage {
    /// While the snapshot lives each edit copies what it changes, so it goes as soon as the search ends.
    Running(Box<CrowdSearch>, Arc<World>),
    Ended(Arc<Answer>),
}

#[derive(Clone, Debug)]
pub(super) struct Job(Arc<Mutex<Stage>>);

impl Job {
    /// Does the first `work` of a search on the world itself, and takes a snapshot only if that was too little.
    pub(super) fn begin(
        mut search: CrowdSearch,
        world: &World,
        work: u64,
        snapshot: impl FnOnce() -> Arc<World>,
    ) -> Self {
        let answer = carry_on(&mut search, world, work);
        Self(Arc::new(Mutex::new(
            answer.map_or_else(|| Stage::Running(Box::new(search), snapshot()), Stage::Ended),
        )))
    }

    pub(super) fn ended(answer: Arc<Answer>) -> Self {
        Self(Arc::new(Mutex::new(Stage::Ended(answer))))
    }

    /// Its answer, if this much work in all is enough. What is missing of that work is done now.
    pub(super) fn answer(&self, work: u64) -> Option<Arc<Answer>> {
        let mut stage = self.0.lock();
        let answer = match &mut *stage {
            Stage::Running(search, world) => carry_on(search, world, work)?,
            Stage::Ended(answer) => answer.clone(),
        };
        *stage = Stage::Ended(answer.clone());
        (answer.last_began < work).then_some(answer)
    }

    pub(super) fn share(&self, work: u64) -> MobSearch {
        MobSearch { job: self.clone(), work }
    }
}

fn carry_on(search: &mut CrowdSearch, world: &World, work: u64) -> Option<Arc<Answer>> {
    let last_began = loop {
        let began = Some(search.effort).filter(|&done| done < work)?;
        if search.advance(world) {
            break began;
        }
    };
    let plan = |(directions, &start)| match directions {
        Directions::Path(path) => Some(Plan::of(*path, search.goal)),
        Directions::Nowhere => Some(Plan::walk([start].into(), End::Nowhere, search.goal)),
        Directions::AskAgain => None,
    };
    let plans = core::mem::take(&mut search.directions).into_iter().zip(&search.starts).map(plan).collect();
    Some(Arc::new(Answer { plans, learnt: search.learnt.take(), last_began }))
}

/// A search, or a part of a long one, that [`Zone::tick_with`](crate::Zone::tick_with) has started, for any thread to
/// [`run`](Self::run) and then drop.
///
/// The zone needs its result [`search_delay`](crate::zone::Rules::search_delay) ticks later, and works it out itself
/// if nobody has by then.
#[derive(Clone, Debug)]
pub struct MobSearch {
    job: Job,
    work: u64,
}

impl MobSearch {
    /// Does the work on its snapshot, unless that has been done.
    pub fn run(&self) {
        self.job.answer(self.work);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::PathOptions;
    use crate::{Catalogue, Place, TerrainBox, Tile};

    #[test]
    fn a_snapshot_lives_only_until_its_search_has_run() {
        let mut world = World::new(Catalogue::builtin());
        world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(9, 9), 0).unwrap()).unwrap();
        let (world, starts) = (Arc::new(world), [Place::new(0, 0, 0)].into());
        let search = CrowdSearch::new(Place::new(5, 5, 0).into(), PathOptions::default(), starts, Vec::new());
        let job = Job::begin(search, &world, 0, || world.clone());
        assert_eq!(Arc::strong_count(&world), 2);
        job.share(10_000).run();
        assert_eq!(Arc::strong_count(&world), 1);
        // Less work than it took has not ended it.
        assert!(job.answer(1).is_none() && job.answer(10_000).is_some());
    }
}
