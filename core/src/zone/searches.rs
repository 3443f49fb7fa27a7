//! Mobs' searches: started in the order asked, and applied a fixed number of ticks later, whoever ran them.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::sync::atomic::{Ordering, fence};

use once_cell::race::OnceBox;

use super::Zone;
use super::plan::{Mob, Plan, Request};
use super::roster::Member;
use crate::path::{Goal, Path, PathOptions};
use crate::{Mover, Place, World};

/// Up to this many of a crowd are quicker with a search each than with a flow field.
const FEW: usize = 2;

#[derive(Debug)]
pub(super) struct Question {
    pub goal: Goal,
    pub options: PathOptions,
    /// Each mob, its request's number and its place.
    pub mobs: Vec<(u64, u64, Place)>,
    pub is_crowd: bool,
    pub due: u64,
}

impl Question {
    fn new(mob: &Mob, member: &Member, due: u64) -> Self {
        let is_crowd = mob.is_in_crowd();
        let options = PathOptions {
            body: member.body,
            mover: Mover { id: member.mover.id.filter(|_| !is_crowd), ..member.mover.clone() },
            break_price: mob.orders.break_price,
            budget: mob.orders.budget,
            partial: true,
        };
        Self { goal: mob.orders.goal, options, mobs: Vec::new(), is_crowd, due }
    }

    /// Whether it is the search of this mob's crowd.
    fn serves(&self, mob: &Mob, member: &Member) -> bool {
        let (orders, options) = (&mob.orders, &self.options);
        self.is_crowd
            && (self.goal, options.break_price, options.budget)
                == (orders.goal, orders.break_price, orders.budget)
            && (options.body, options.mover.opens_doors) == (member.body, member.mover.opens_doors)
            && options.mover.groups == member.mover.groups
    }

    fn answer(&self, world: &World) -> Answer {
        let starts: Vec<Place> = self.mobs.iter().map(|&(_, _, at)| at).collect();
        if starts.len() <= FEW {
            let search = |at| {
                world
                    .path(at, self.goal, &self.options)
                    .ok()
                    .filter(|path| !path.steps.is_empty())
                    .map(Arc::new)
            };
            return starts.into_iter().map(search).collect();
        }
        let field = world.flow_field(self.goal, &starts, &self.options).ok();
        starts.into_iter().map(|at| field.as_ref()?.path(at).map(Arc::new)).collect()
    }
}

/// One path for each mob, or `None` where the search gives it none.
pub(super) type Answer = Vec<Option<Arc<Path>>>;

/// The zone's side of a search. It does not keep the snapshot alive: while that lives, each edit copies what it
/// changes, and whoever lets go of it last pays for freeing the old parts.
#[derive(Debug)]
struct Job {
    question: Question,
    world: Weak<World>,
    /// Keeps the snapshot of a search that was dropped before it had run.
    left_undone: OnceBox<Arc<World>>,
    answer: OnceBox<Answer>,
}

impl Job {
    fn run(&self) {
        match self.world.upgrade() {
            Some(world) => _ = self.answer.get_or_init(|| Box::new(self.question.answer(&world))),
            // It was answered before the snapshot went, perhaps on another thread.
            None => fence(Ordering::Acquire),
        }
    }
}

/// A search that [`Zone::tick_with`] has started, for any thread to [`run`](Self::run) and then drop.
///
/// The zone needs its result [`search_delay`](super::Rules::search_delay) ticks later, and works it out itself if
/// nobody has by then.
#[derive(Clone, Debug)]
pub struct MobSearch {
    job: Arc<Job>,
    world: Arc<World>,
}

impl MobSearch {
    /// Does the search on its snapshot, unless that has been done.
    pub fn run(&self) {
        self.job.run();
    }
}

impl Drop for MobSearch {
    fn drop(&mut self) {
        if self.job.answer.get().is_none() {
            self.job.left_undone.get_or_init(|| Box::new(self.world.clone()));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Searches {
    /// Each mob and its request's number. One whose orders have ended since is passed over.
    pub waiting: Vec<(u64, u64)>,
    under_way: VecDeque<Arc<Job>>,
    pub requests: u64,
}

impl Searches {
    /// The searches that have started, each with its answer, which is worked out now if nobody has yet.
    pub(super) fn answered(&self) -> impl Iterator<Item = (&Question, &[Option<Arc<Path>>])> {
        self.under_way.iter().map(|job| {
            job.run();
            (&job.question, job.answer.get().map_or(&[][..], Vec::as_slice))
        })
    }

    /// Adds a search whose answer is known, and waits until it is due.
    pub(super) fn push_answered(&mut self, question: Question, answer: Answer) {
        let answer = OnceBox::with_value(Box::new(answer));
        self.under_way.push_back(Arc::new(Job {
            question,
            world: Weak::new(),
            left_undone: OnceBox::new(),
            answer,
        }));
    }

    /// Puts a mob in the queue, unless it is waiting for a search already.
    pub(super) fn ask(&mut self, id: u64, mob: &mut Mob) {
        if mob.request.is_some() {
            return;
        }
        self.requests += 1;
        mob.request = Some(Request { number: self.requests, has_started: false });
        self.waiting.push((id, self.requests));
    }
}

impl Zone {
    /// Gives mobs the paths that are due, in the order that they were asked for.
    pub(super) fn apply_searches(&mut self) {
        let is_due = |job: &mut Arc<Job>| job.question.due <= self.clock;
        while let Some(job) = self.searches.under_way.pop_front_if(is_due) {
            job.run();
            let Job { question, answer, .. } = &*job;
            for (&(id, number, _), path) in question.mobs.iter().zip(answer.get().into_iter().flatten()) {
                let Some(mob) = self.mobs.get_mut(&id).filter(|mob| mob.waits_for(number)) else { continue };
                mob.request = None;
                if path.is_none() && question.mobs.len() > FEW {
                    (mob.is_alone, mob.is_outdated) = (true, true);
                    self.searches.ask(id, mob);
                } else {
                    mob.is_alone &= !path.as_ref().is_some_and(|path| path.is_found());
                    mob.take_plan(path.clone().map(|path| Plan::new(path, question.goal)), self.clock);
                }
            }
        }
    }

    /// Starts this tick's share of the searches. Without `hand_out` they are done now, and wait until they are due.
    pub(super) fn start_searches(&mut self, mut hand_out: Option<&mut dyn FnMut(MobSearch)>) {
        let (now, stamp) = (self.clock, self.world.journal.news());
        if !now.is_multiple_of(self.rules.search_period.into()) {
            return;
        }
        let share = self.rules.searches_per_tick.saturating_mul(self.rules.search_period) as usize;
        let Searches { waiting, under_way, .. } = &mut self.searches;
        let mut questions: Vec<Question> = Vec::new();
        waiting.retain(|&(id, number)| {
            let (Some(mob), Some(member)) = (self.mobs.get_mut(&id), self.roster.get(id)) else {
                return false;
            };
            if !mob.waits_for(number) {
                return false;
            }
            let (in_crowd, serves) = (mob.is_in_crowd(), |question: &Question| question.serves(mob, member));
            let shared = in_crowd.then(|| questions.iter().position(serves)).flatten();
            if shared.is_none() {
                // A crowd has one search at a time, so those who ask in the meantime gather for the next.
                if questions.len() >= share || (in_crowd && under_way.iter().any(|job| serves(&job.question)))
                {
                    return true;
                }
                questions.push(Question::new(mob, member, now + u64::from(self.rules.search_delay)));
            }
            let index = shared.unwrap_or(questions.len() - 1);
            questions[index].mobs.push((id, number, member.at));
            mob.request = Some(Request { number, has_started: true });
            (mob.planned, mob.is_outdated) = ((now, stamp), false);
            false
        });
        let snapshot = (hand_out.is_some() && !questions.is_empty()).then(|| Arc::new(self.world.clone()));
        for question in questions {
            let (world, answer) = match &snapshot {
                Some(snapshot) => (Arc::downgrade(snapshot), OnceBox::new()),
                None => (Weak::new(), OnceBox::with_value(Box::new(question.answer(&self.world)))),
            };
            let job = Arc::new(Job { question, world, left_undone: OnceBox::new(), answer });
            if let Some((hand_out, world)) = hand_out.as_mut().zip(snapshot.clone()) {
                hand_out(MobSearch { job: job.clone(), world });
            }
            under_way.push_back(job);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::zone::{Orders, Spawn};
    use crate::{Catalogue, TerrainBox, Tile};

    #[test]
    fn a_snapshot_lives_only_until_its_search_has_run() {
        for (runs, holders) in [(true, 0), (false, 1)] {
            let mut zone = Zone::new(World::new(Catalogue::builtin()));
            zone.world_mut().load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(9, 9), 0).unwrap()).unwrap();
            zone.spawn(1, Spawn::new(Place::new(0, 0, 0))).unwrap();
            zone.order(1, Orders::new(Place::new(5, 5, 0))).unwrap();
            zone.tick_with(|search| _ = runs.then(|| search.run()));
            assert_eq!(zone.searches.under_way[0].world.strong_count(), holders);
        }
    }
}
