//! Mobs' searches: started in the order asked, and applied a fixed number of ticks later, whoever ran them.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use super::Zone;
use super::mobs::{Mob, Plan};
use super::roster::Member;
use crate::path::{Goal, Path, PathOptions};
use crate::{Mover, Place, Snapshot, World};

/// Up to this many of a crowd are quicker with a search each than with a flow field.
const FEW: usize = 2;

#[derive(Debug)]
struct Question {
    goal: Goal,
    options: PathOptions,
    /// Each mob, its request's number and its place.
    mobs: Vec<(u64, u64, Place)>,
    is_crowd: bool,
    due: u64,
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

    /// One path for each mob, or `None` where the search gives it none.
    fn answer(&self, world: &World) -> Vec<Option<Path>> {
        let starts: Vec<Place> = self.mobs.iter().map(|&(_, _, at)| at).collect();
        if starts.len() <= FEW {
            let search =
                |at| world.path(at, self.goal, &self.options).ok().filter(|path| !path.steps.is_empty());
            return starts.into_iter().map(search).collect();
        }
        let field = world.flow_field(self.goal, &starts, &self.options).ok();
        starts.into_iter().map(|at| field.as_ref()?.path(at)).collect()
    }
}

#[derive(Debug)]
struct Job {
    question: Question,
    /// `None` if the answer was worked out at once.
    world: Option<Snapshot>,
    answer: OnceBox<Vec<Option<Path>>>,
}

/// A search that [`Zone::tick_with`] has started, for any thread to [`run`](Self::run).
///
/// The zone needs its result [`search_delay`](super::Rules::search_delay) ticks later, and works it out itself if
/// nobody has by then.
#[derive(Clone, Debug)]
pub struct MobSearch(Arc<Job>);

impl MobSearch {
    /// Does the search on its snapshot, unless that has been done.
    pub fn run(&self) {
        if let Some(world) = &self.0.world {
            self.0.answer.get_or_init(|| Box::new(self.0.question.answer(world)));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Searches {
    /// Each mob and its request's number. One whose orders have ended since is passed over.
    waiting: Vec<(u64, u64)>,
    under_way: VecDeque<MobSearch>,
    requests: u64,
}

impl Searches {
    pub fn ask(&mut self, id: u64, mob: &mut Mob) {
        self.requests += 1;
        (mob.plan, mob.outdated) = (Plan::Asked { request: self.requests, started: false }, false);
        self.waiting.push((id, self.requests));
    }
}

impl Zone {
    /// Gives mobs the paths that are due, in the order that they were asked for.
    pub(super) fn apply_searches(&mut self) {
        let is_due = |search: &mut MobSearch| search.0.question.due <= self.clock;
        while let Some(search) = self.searches.under_way.pop_front_if(is_due) {
            search.run();
            let Job { question, answer, .. } = &*search.0;
            for (&(id, number, _), path) in question.mobs.iter().zip(answer.get().into_iter().flatten()) {
                let Some(mob) = self.mobs.get_mut(&id) else { continue };
                if !matches!(mob.plan, Plan::Asked { request, .. } if request == number) {
                    continue;
                }
                match path {
                    Some(path) => {
                        mob.alone &= !path.is_found();
                        mob.plan = Plan::Path { path: path.clone(), step: 0, target: None };
                    }
                    None if question.mobs.len() > FEW => {
                        mob.alone = true;
                        self.searches.ask(id, mob);
                    }
                    None => mob.plan = Plan::None,
                }
            }
        }
    }

    /// Starts this tick's share of the searches. Without `hand_out` they are done now, and wait until they are due.
    pub(super) fn start_searches(&mut self, mut hand_out: Option<&mut dyn FnMut(MobSearch)>) {
        let (now, stamp) = (self.clock, self.world.stamp());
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
            if !matches!(mob.plan, Plan::Asked { request, .. } if request == number) {
                return false;
            }
            let (in_crowd, serves) = (mob.is_in_crowd(), |question: &Question| question.serves(mob, member));
            let shared = in_crowd.then(|| questions.iter().position(serves)).flatten();
            if shared.is_none() {
                // A crowd has one search at a time, so those who ask in the meantime gather for the next.
                if questions.len() >= share
                    || (in_crowd && under_way.iter().any(|search| serves(&search.0.question)))
                {
                    return true;
                }
                questions.push(Question::new(mob, member, now + u64::from(self.rules.search_delay)));
            }
            let index = shared.unwrap_or(questions.len() - 1);
            questions[index].mobs.push((id, number, member.at));
            (mob.plan, mob.planned) = (Plan::Asked { request: number, started: true }, (now, stamp));
            false
        });
        let snapshot = (hand_out.is_some() && !questions.is_empty()).then(|| self.world.snapshot());
        for question in questions {
            let answer = match snapshot {
                Some(_) => OnceBox::new(),
                None => OnceBox::with_value(Box::new(question.answer(&self.world))),
            };
            let search = MobSearch(Arc::new(Job { question, world: snapshot.clone(), answer }));
            if let Some(hand_out) = &mut hand_out {
                hand_out(search.clone());
            }
            under_way.push_back(search);
        }
    }
}
