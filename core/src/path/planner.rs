//! One search from start to answer, in steps that can be cut off anywhere.
//!
//! A* from the start races a flood from the goal. Whichever is shut in ends first, so a walled-in goal costs
//! work in proportion to its walls, not to the map. The race is then run again for each lesser goal that
//! [`Fallback`] offers.
//!
//! Where both ends are wide open, as across a river, neither ends soon. For mobs a [`Survey`] of the start's region
//! then joins the race. It is many times quicker than either, and the region serves later searches too.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::fallback::{Fallback, Known, Offer};
use super::flood::{Flood, Stop};
use super::frontier::{Frontier, Progress};
use super::goal::{Target, estimate};
use super::graph::{At, Graph};
use super::region::{Region, Remembered};
use super::rules::{Heading, Rules};
use super::survey::{Finding, PAGE_WORK, Survey};
use super::trace::trace;
use super::{Goal, Outcome, Path, PathOptions};
use crate::{ChunkPos, Error, PieceId, Place};

/// The work of one turn of A*. Most short searches end within their first.
const SEEK_TURN: u64 = 128;
/// The flood's first turn is enough for a small base. Later ones are half as long as those of A*.
const FIRST_FLOOD_TURN: u64 = 512;
/// A survey joins after this much work, and from then on does more than half of it.
const SURVEY_JOINS: u64 = 4096;

#[derive(Clone, Debug)]
pub(super) struct Planner {
    pub graph: Graph,
    start: (Place, At),
    goal: Target,
    partial: bool,
    budget: u64,
    pub work: u64,
    /// How much of that went into looking for a tunnel.
    pub dug: u64,
    /// Surfaces that lead to a goal which has been tried. After a lost race, none of them can be reached.
    outside: Flood,
    /// Every surface that can be reached, if the start is shut in or the goal is far from all of them.
    pub inside: Option<Arc<Region>>,
    /// A region that the start was in. While `inside` is made from it, that may hold more than can be reached.
    remembered: Option<Remembered>,
    /// Whether a survey's work counts by the time that it takes. That depends on where the chunks' borders lie, which
    /// nothing that a search of the game's own answers may, so there it counts one for each surface.
    counts_pages: bool,
    /// The work at which the survey has its next turn in the race.
    surveys_at: u64,
    survey: Option<Box<Survey>>,
    fallback: Option<Box<Fallback>>,
    /// As near as the race for the real goal got, in case the budget ends before a lesser one is won.
    so_far: Option<Box<Path>>,
    stage: Stage,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "every search starts with a race, and has one stage")]
enum Stage {
    Race(Race),
    /// Filling `inside`.
    Survey,
    /// Waiting for the next lesser goal.
    Choose,
}

#[derive(Clone, Debug)]
struct Race {
    target: Target,
    attack: Option<PieceId>,
    /// Made at its first turn, which a lesser goal in a small pocket never gets.
    frontier: Option<Frontier>,
    /// The next column of the target to pour into the flood.
    column: usize,
    flooded: u64,
    /// Whether the flood still has anything to tell.
    floods: bool,
    floods_now: bool,
    turn_ends: u64,
}

impl Race {
    fn new(target: Target, attack: Option<PieceId>, floods: bool, floods_now: bool, work: u64) -> Self {
        let turn_ends = work + SEEK_TURN;
        Self { target, attack, frontier: None, column: 0, flooded: 0, floods, floods_now, turn_ends }
    }
}

impl Planner {
    pub(super) fn new(
        rules: &Rules<'_>,
        from: Place,
        goal: Goal,
        options: &PathOptions,
    ) -> Result<Self, Error> {
        // An unloaded column is the first reason, whichever end it is at.
        let (start, goal) = match (rules.start(from), Target::new(rules, goal)) {
            (Err(Error::Refused(crate::Refusal::NoSurface)), Err(error)) => return Err(error),
            (start, goal) => (start?, goal?),
        };
        let mut graph = Graph::new();
        Ok(Self {
            start: (start.0, graph.at(&rules.walker, start.1)),
            graph,
            goal,
            partial: options.partial,
            budget: if options.budget == u32::MAX { u64::MAX } else { options.budget.into() },
            work: 0,
            dug: 0,
            outside: Flood::default(),
            inside: None,
            remembered: None,
            counts_pages: false,
            surveys_at: u64::MAX,
            survey: None,
            fallback: None,
            so_far: None,
            stage: Stage::Race(Race::new(goal, None, true, false, 0)),
        })
    }

    /// Has a survey join the race. It begins from the one of these regions that the start was in, if any.
    pub(super) fn surveying(self, regions: &[Remembered]) -> Self {
        let remembered = regions.iter().find(|old| old.region.covers(self.start.1.tile)).cloned();
        let is_cut_off = remembered.as_ref().is_some_and(|old| !old.region.covers(self.goal.centre.tile()));
        Self { remembered, counts_pages: true, surveys_at: if is_cut_off { 0 } else { SURVEY_JOINS }, ..self }
    }

    /// The chunk that its survey floods next.
    pub(super) fn surveyed_chunk(&self) -> Option<ChunkPos> {
        self.survey.as_ref()?.next_chunk()
    }

    /// Does about `work` more, and gives the path if that was enough.
    pub(super) fn run(&mut self, rules: &Rules<'_>, work: u64) -> Option<Path> {
        let until = self.work.saturating_add(work).min(self.budget);
        let path = loop {
            if self.work >= self.budget || self.graph.is_full() {
                let so_far = self.so_far.take().map(|path| *path).or_else(|| self.nearest_so_far(rules));
                break so_far
                    .unwrap_or_else(|| Path::new(rules, Outcome::OutOfBudget, [self.start.0].into(), &[]));
            }
            if self.work >= until {
                return None;
            }
            let path = match self.stage {
                Stage::Race(Race { floods: true, .. }) if self.work >= self.surveys_at => self.survey(rules),
                Stage::Race(_) => self.race(rules, until.min(self.surveys_at.max(self.work + 1))),
                Stage::Survey => self.survey(rules),
                Stage::Choose => self.choose(rules),
            };
            if let Some(path) = path {
                break path;
            }
        };
        Some(Path { work: self.work.try_into().unwrap_or(u32::MAX), ..path })
    }

    /// Runs one turn of the race, or as much of it as comes before `until`.
    fn race(&mut self, rules: &Rules<'_>, until: u64) -> Option<Path> {
        let Stage::Race(race) = &mut self.stage else { return None };
        if self.work >= race.turn_ends {
            race.floods_now = race.floods && !race.floods_now;
            let flood_turn = if race.flooded == 0 { FIRST_FLOOD_TURN } else { SEEK_TURN / 2 };
            race.turn_ends = self.work + if race.floods_now { flood_turn } else { SEEK_TURN };
        }
        let until = until.min(race.turn_ends);
        if race.floods_now {
            let began = self.work;
            while self.work < until
                && let Some(spots) = race.target.spots(rules, race.column)
            {
                spots.for_each(|spot| self.outside.add(self.graph.at(&rules.walker, spot)));
                (self.work, race.column) = (self.work + 1, race.column + 1);
            }
            // Once it meets anything that A* has reached, there is a path.
            let (start, has_begun) = (self.start.1.id(), race.frontier.is_some());
            let meets =
                |graph: &Graph, at: At| (at.id() == start) | (has_begun && graph.node(at).cost != u64::MAX);
            let stop = self.outside.spread((rules, &mut self.graph), meets, &mut self.work, until);
            race.flooded += self.work - began;
            match stop {
                Stop::Paused => {}
                Stop::Met => (race.floods, race.turn_ends, self.surveys_at) = (false, self.work, u64::MAX),
                Stop::Whole => return self.give_up(rules, false),
            }
            return None;
        }
        let frontier = race.frontier.get_or_insert_with(|| {
            self.graph.forget_nodes();
            let area = race.target.area;
            let mut frontier = Frontier::new(rules, area, estimate(area, self.start.1.tile));
            frontier.begin_at(&mut self.graph, self.start.1);
            frontier
        });
        match frontier.seek(rules, &mut self.graph, &race.target, &mut self.work, until) {
            Progress::Paused => None,
            Progress::Exhausted => self.give_up(rules, true),
            Progress::Arrived(at) => {
                let outcome = if self.fallback.is_some() { Outcome::Partial } else { Outcome::Found };
                Some(Path { attack: race.attack, ..trace(rules, &self.graph, at, Heading::Forward, outcome) })
            }
        }
    }

    /// Ends a race whose goal cannot be reached.
    fn give_up(&mut self, rules: &Rules<'_>, start_is_shut_in: bool) -> Option<Path> {
        if !self.partial && !rules.breaks() {
            return Some(unreachable(rules));
        }
        if self.fallback.is_none() {
            self.so_far = self.nearest_so_far(rules).map(Box::new);
        }
        (self.stage, self.surveys_at) = (Stage::Choose, u64::MAX);
        if start_is_shut_in && (self.inside.is_none() || self.remembered.is_some()) {
            self.fallback.take_if(|_| self.inside.is_some());
            self.begin_survey();
        }
        self.fallback
            .get_or_insert_with(|| Box::new(Fallback::new(rules, self.start.0, self.goal, self.partial)));
        None
    }

    /// The way to the nearest that the present race has got.
    fn nearest_so_far(&self, rules: &Rules<'_>) -> Option<Path> {
        let Stage::Race(Race { frontier: Some(frontier), .. }) = &self.stage else { return None };
        Some(trace(rules, &self.graph, frontier.nearest()?, Heading::Forward, Outcome::OutOfBudget))
    }

    fn begin_survey(&mut self) {
        self.survey = Some(Box::new(Survey::new(self.graph.spot(self.start.1), None)));
        (self.stage, self.inside, self.remembered) = (Stage::Survey, None, None);
    }

    /// Floods one page, on its own or as its turn in the race.
    fn survey(&mut self, rules: &Rules<'_>) -> Option<Path> {
        let (start, began) = (self.graph.spot(self.start.1), self.work);
        let survey = self.survey.get_or_insert_with(|| {
            self.work += self.remembered.as_ref().map_or(0, |old| 4 * old.changed.len() as u64);
            Box::new(match &self.remembered {
                Some(old) => Survey::mending(old, start, self.goal),
                None => Survey::new(start, Some(self.goal)),
            })
        });
        let (found, finding) = (survey.found, survey.advance(rules, &mut self.work));
        if !self.counts_pages {
            self.work = (began + survey.found - found).min(self.budget);
        }
        match (finding, &mut self.stage) {
            (Finding::Nothing, Stage::Race(race)) => {
                // Mending is little work, and goes first.
                let others = if self.remembered.is_some() { 0 } else { (self.work - began) / 2 };
                (race.turn_ends, self.surveys_at) = (race.turn_ends + self.work - began, self.work + others);
            }
            (Finding::Nothing, _) => {}
            (Finding::Goal, _) => {
                let is_in_doubt = self.remembered.take().is_some();
                (self.survey, self.surveys_at) =
                    (None, if is_in_doubt { self.work + SURVEY_JOINS } else { u64::MAX });
            }
            (Finding::Whole, _) => {
                self.inside = self.survey.take().map(|survey| survey.region);
                return self.give_up(rules, false);
            }
        }
        None
    }

    fn choose(&mut self, rules: &Rules<'_>) -> Option<Path> {
        self.work += 1;
        self.dug += u64::from(self.fallback.as_ref().is_some_and(|fallback| fallback.is_digging()));
        let known = Known { graph: &self.graph, outside: &self.outside, inside: self.inside.as_deref() };
        match self.fallback.as_mut().map_or(Offer::Nothing, |fallback| fallback.next(rules, &known)) {
            Offer::Later => {}
            Offer::AfterPage if self.counts_pages => self.work += PAGE_WORK,
            Offer::AfterPage => self.work -= 1,
            Offer::Survey => self.begin_survey(),
            Offer::Goal(target, attack) => {
                let floods = self.inside.is_none();
                self.stage = Stage::Race(Race::new(target, attack, floods, floods, self.work));
            }
            Offer::Nothing => return Some(unreachable(rules)),
        }
        None
    }
}

fn unreachable(rules: &Rules<'_>) -> Path {
    Path::new(rules, Outcome::Unreachable, [].into(), &[])
}
