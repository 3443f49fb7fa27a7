//! Mobs' searches: started in the order asked, and shared by all who ask the same.
//!
//! A tick's work is divided among the searches that start in it and the oldest that has run out. Each part is due a
//! fixed number of ticks later, whoever runs it.

use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::job::{Answer, Job, MobSearch};
use super::memory::{Inmate, Memory};
use super::mob::{Mob, Request};
use super::plan::Plan;
use super::{Mobs, Round};
use crate::path::{CrowdSearch, Goal, PathOptions};
use crate::zone::roster::Member;
use crate::{Mover, Place, World, Zone};

/// While this many searches need more work than they were given at first, no others start.
const MOST_LONG: usize = 64;
/// Those who ask what more than this many are being told wait, and gather for the next search.
const FEW: usize = 2;

/// Its fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Question {
    /// The goal as it was ordered.
    goal: Goal,
    pub options: PathOptions,
    shunned: Vec<(u64, Place)>,
    /// Each mob, its request's number and its place.
    mobs: Vec<(u64, u64, Place)>,
    asked_at: u64,
    /// All the work that it has been given, and in how many parts.
    work: u64,
    parts: u32,
    /// When the last part is due. `None` once that has turned out to be too little.
    pub due: Option<u64>,
}

/// The id that a mob's searches try doors with. It matters only if the mob owns one.
fn key(world: &World, mob: &Mob, member: &Member) -> Option<u64> {
    member.mover.id.filter(|&id| !mob.orders.crowd && world.records.owns_a_door(id))
}

impl Question {
    fn new(world: &World, mob: &Mob, member: &Member, now: u64) -> Self {
        let options = PathOptions {
            body: member.body,
            mover: Mover { id: key(world, mob, member), ..member.mover.clone() },
            break_price: mob.break_price(),
            budget: mob.orders.budget,
            partial: true,
            costs: mob.costs.clone(),
        };
        let (goal, shunned) = (mob.orders.goal, mob.shunned.clone());
        Self { goal, options, shunned, mobs: Vec::new(), asked_at: now, work: 0, parts: 0, due: None }
    }

    /// Whether a mob with its goal asks the same.
    fn serves(&self, world: &World, mob: &Mob, member: &Member) -> bool {
        let PathOptions { body, ref mover, break_price, budget, ref costs, .. } = self.options;
        (body, break_price, budget) == (member.body, mob.break_price(), mob.orders.budget)
            && (mover.id, mover.opens_doors) == (key(world, mob, member), member.mover.opens_doors)
            && (&mover.groups, costs, &self.shunned) == (&member.mover.groups, &mob.costs, &mob.shunned)
    }

    fn is_long(&self) -> bool {
        self.parts > 1 || self.due.is_none()
    }

    fn give(&mut self, work: u64, due: u64) -> u64 {
        (self.work, self.parts, self.due) =
            (self.work.saturating_add(work), self.parts.saturating_add(1), Some(due));
        self.work
    }
}

#[derive(Clone, Debug)]
pub(in crate::zone) struct Searches {
    /// Each mob and its request's number. One that no longer waits for that is passed over.
    pub(super) waiting: Vec<(u64, u64)>,
    pub(super) under_way: Vec<(Question, Job)>,
    pub(super) requests: u64,
    pub(super) memory: Memory,
}

impl Searches {
    pub(in crate::zone) fn new(world: &World) -> Self {
        Self { waiting: Vec::new(), under_way: Vec::new(), requests: 0, memory: Memory::new(world) }
    }

    /// Puts a mob in the queue, unless it is waiting for a search already.
    pub(super) fn ask(&mut self, id: u64, mob: &mut Mob) {
        if mob.request.is_none() {
            self.requests += 1;
            mob.request = Some(Request { number: self.requests, has_started: false });
            self.waiting.push((id, self.requests));
        }
    }

    fn ask_again(&mut self, mobs: &mut Mobs, (id, number, _): (u64, u64, Place)) {
        if let Some(mob) = mobs.0.get_mut(&id).filter(|mob| mob.waits_for(number)) {
            mob.request = None;
            self.ask(id, mob);
        }
    }

    /// Keeps the region that a search has found. Those that are still flooding it start again, and are spared that.
    fn learn(&mut self, mobs: &mut Mobs, question: &Question, answer: &Answer) {
        let (inmate, Some(region)) = (Inmate::from(&question.options), &answer.learnt) else { return };
        if self.memory.learn(inmate.clone(), region, question.asked_at) {
            let is_inside =
                |other: &Question| other.mobs.first().is_some_and(|first| region.covers(first.2.tile()));
            let is_moot = |(other, _): &mut (Question, Job)| {
                other.due.is_none() && inmate == Inmate::from(&other.options) && is_inside(other)
            };
            let moot: Vec<_> =
                self.under_way.extract_if(.., is_moot).flat_map(|(other, _)| other.mobs).collect();
            moot.into_iter().for_each(|one| self.ask_again(mobs, one));
        }
    }
}

impl Round<'_> {
    /// Gives mobs the plans that are due, in the order that they were asked for.
    pub(super) fn apply_searches(&mut self, mobs: &mut Mobs) {
        let mut ended = Vec::new();
        self.zone.searches.under_way.retain_mut(|(question, job)| {
            let is_due = question.due.take_if(|due| *due <= self.now).is_some();
            let Some(answer) = is_due.then(|| job.answer(question.work)).flatten() else {
                let waits = |&(id, number, _): &_| mobs.0.get(&id).is_some_and(|mob| mob.waits_for(number));
                return question.due.is_some() || question.mobs.iter().any(waits);
            };
            ended.push((question.clone(), answer));
            false
        });
        for (question, answer) in ended {
            self.zone.searches.learn(mobs, &question, &answer);
            for (&one @ (id, number, _), plan) in question.mobs.iter().zip(&answer.plans) {
                match (plan, mobs.0.get_mut(&id).filter(|mob| mob.waits_for(number))) {
                    (Some(plan), Some(mob)) => self.hand_over(id, mob, plan.clone()),
                    _ => self.zone.searches.ask_again(mobs, one),
                }
            }
        }
    }

    fn hand_over(&mut self, id: u64, mob: &mut Mob, mut plan: Plan) {
        let Some(scout) = self.scout(id) else { return };
        (mob.request, mob.holds_still) = (None, !scout.rejoin(&mut plan));
        // One that has found a place at a wall does not leave it to queue for a better.
        let breach = |plan: &Plan| plan.breach().map(|(_, from)| scout.is_free(from));
        let keeps_its_place =
            mob.plan.as_ref().and_then(breach) == Some(true) && breach(&plan) == Some(false);
        if mob.holds_still {
            self.zone.searches.ask(id, mob);
        } else if !keeps_its_place || !mob.is_attacking() {
            mob.take_plan(plan, self.now);
        }
    }
}

impl Zone {
    /// Gives out this tick's work. Without `hand_out` it is done now, and waits until it is due.
    pub(super) fn start_searches(&mut self, mut hand_out: Option<&mut dyn FnMut(MobSearch)>) {
        let (period, due) = (self.rules.search_period, self.clock + u64::from(self.rules.search_delay));
        if !self.clock.is_multiple_of(period.into()) {
            return;
        }
        let has_room =
            self.searches.under_way.iter().filter(|(question, _)| question.is_long()).count() < MOST_LONG;
        let most = if has_room { self.rules.searches_per_tick.saturating_mul(period) } else { 0 };
        let questions = self.next_questions(most as usize);
        let mut work = u64::from(self.rules.search_work) * u64::from(period);

        if let Some((question, job)) =
            self.searches.under_way.iter_mut().find(|(question, _)| question.due.is_none())
        {
            let part = if questions.is_empty() { work } else { work / 2 };
            let search = job.share(question.give(part, due));
            match &mut hand_out {
                Some(hand_out) => hand_out(search),
                None => search.run(),
            }
            work -= part;
        }
        let (part, mut snapshot) = (work.div_ceil(questions.len().max(1) as u64), None);
        for (mut question, goal) in questions {
            let (search, work) = (self.search_for(&question, goal), question.give(part, due));
            let snapshot = || Arc::clone(snapshot.get_or_insert_with(|| Arc::new(self.world.clone())));
            let job = Job::begin(search, &self.world, if hand_out.is_some() { 0 } else { work }, snapshot);
            hand_out.iter_mut().for_each(|hand_out| hand_out(job.share(work)));
            self.searches.under_way.push((question, job));
        }
    }

    fn search_for(&self, question: &Question, goal: Goal) -> CrowdSearch {
        let mut options = question.options.clone();
        let width = i32::from(self.measures(options.body).width);
        for (other, at) in question.shunned.iter().filter_map(|&(id, at)| Some((self.roster.get(id)?, at))) {
            options.costs = options.costs.shunning(other.bulk.area(at).grown(width - 1, 0));
        }
        let (starts, regions) =
            (question.mobs.iter().map(|one| one.2), self.searches.memory.regions_for(&options));
        CrowdSearch::new(goal, options, starts.collect(), regions)
    }

    /// Takes up to so many questions from the queue, with all who ask them, and with where each goal lies now.
    fn next_questions(&mut self, most: usize) -> Vec<(Question, Goal)> {
        let (mut waiting, mut mobs) =
            (core::mem::take(&mut self.searches.waiting), core::mem::take(&mut self.mobs));
        let mut questions: Vec<(Question, Goal)> = Vec::new();
        let (mut new, mut busy) =
            (HashMap::<Goal, Vec<usize>>::new(), HashMap::<Goal, Vec<&Question>>::new());
        for (question, _) in
            self.searches.under_way.iter().filter(|it| it.0.mobs.len() > FEW || it.0.is_long())
        {
            busy.entry(question.goal).or_default().push(question);
        }
        waiting.retain(|&(id, number)| {
            let Some(mob) = mobs.0.get_mut(&id).filter(|mob| mob.waits_for(number)) else { return false };
            let (goal, is_full) = (mob.orders.goal, questions.len() >= most);
            let alike = new.get(&goal).map_or(&[][..], Vec::as_slice);
            if is_full && alike.is_empty() {
                return true;
            }
            let Some((member, aim)) = self.roster.get(id).zip(self.aim(goal)) else {
                // It finds out for itself that its goal is gone.
                mob.request = None;
                return false;
            };
            let serves = |question: &Question| question.serves(&self.world, mob, member);
            let shared = alike.iter().copied().find(|&index| serves(&questions[index].0));
            if shared.is_none() {
                if is_full || busy.get(&goal).is_some_and(|all| all.iter().any(|question| serves(question))) {
                    return true;
                }
                new.entry(goal).or_default().push(questions.len());
                questions.push((Question::new(&self.world, mob, member, self.clock), aim));
            }
            let index = shared.unwrap_or(questions.len() - 1);
            questions[index].0.mobs.push((id, number, member.at));
            (mob.request, mob.planned_at) = (Some(Request { number, has_started: true }), self.clock);
            mob.is_outdated = false;
            false
        });
        (self.searches.waiting, self.mobs) = (waiting, mobs);
        questions
    }
}
