//! The paths of mobs that have one goal, worked out in small turns and shared as far as they can be.
//!
//! The first mob gets a search of its own. What that cost tells how much a field for the others is worth. If it
//! finds no way, those who have none either get a field to where its path ends. Whoever is left is the next first.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::flow::Field;
use super::goal::Target;
use super::planner::Planner;
use super::region::{Region, Remembered};
use super::rules::Rules;
use super::{Goal, Outcome, Path, PathOptions};
use crate::walk::moves::Area;
use crate::{ChunkPos, PieceId, Place, World};

/// The work of one turn.
const TURN: u64 = 128;
/// Effort is work as time goes by it. The moves of a chunk may have to be built, and a tunnel is slow to find.
const CHUNK_EFFORT: u64 = 512;
const DIG_EFFORT: u64 = 64;
const START_EFFORT: u64 = 64;
/// After this much effort in searches for one mob each, the rest are left for another time.
const MOST_ALONE: u64 = 100_000;
/// Up to this many are quicker with a search each than with a field.
const FEW: usize = 2;
/// Mobs that start within this many tiles of each other dig at the same place.
const DIGGING_PARTY: i32 = 16;

/// What a mob is told.
#[derive(Clone, Debug)]
pub(crate) enum Directions {
    Path(Box<Path>),
    /// It cannot stand, or its goal is gone or not loaded.
    Nowhere,
    AskAgain,
}

#[derive(Clone, Debug)]
pub(crate) struct CrowdSearch {
    pub goal: Goal,
    options: PathOptions,
    pub starts: Vec<Place>,
    /// For each start.
    pub directions: Vec<Directions>,
    /// Each start that has none yet, the next last, and whether it is known to have no way to the goal.
    left: Vec<(usize, bool)>,
    regions: Vec<Remembered>,
    /// A large region that has been found or mended.
    pub learnt: Option<Arc<Region>>,
    pub effort: u64,
    effort_alone: u64,
    chunks: HashSet<ChunkPos>,
    has_tried_field: bool,
    stage: Stage,
}

#[derive(Clone, Debug)]
enum Stage {
    Next,
    Alone(usize, Box<Planner>),
    /// A field that spreads, or with a count of the starts that it has still to be asked about, one that has.
    Together(Box<Field>, Purpose, Option<usize>),
}

#[derive(Clone, Copy, Debug)]
enum Purpose {
    /// The goal itself, before the lesser one that the first mob found.
    Goal(Option<Lesser>),
    Lesser(Lesser),
}

/// Where a mob with no way goes.
#[derive(Clone, Copy, Debug)]
struct Lesser {
    end: Place,
    attack: Option<PieceId>,
    /// Those who start in here go there too.
    party: Area,
    /// What a search of its own is taken to cost each of them.
    work: u64,
}

impl CrowdSearch {
    pub(crate) fn new(
        goal: Goal,
        options: PathOptions,
        starts: Vec<Place>,
        regions: Vec<Remembered>,
    ) -> Self {
        Self {
            directions: vec![Directions::AskAgain; starts.len()],
            left: (0..starts.len()).rev().map(|index| (index, false)).collect(),
            goal,
            options,
            starts,
            regions,
            learnt: None,
            effort: 0,
            effort_alone: 0,
            chunks: HashSet::new(),
            has_tried_field: false,
            stage: Stage::Next,
        }
    }

    /// Takes one turn, always in the same world. True once it has ended.
    pub(crate) fn advance(&mut self, world: &World) -> bool {
        let (options, effort) = (core::mem::take(&mut self.options), self.effort);
        let rules = Rules::checked(world, &options);
        let was_alone = !matches!(self.stage, Stage::Together(..));
        self.stage = match core::mem::replace(&mut self.stage, Stage::Next) {
            Stage::Next => self.begin_alone(&rules, &options),
            Stage::Alone(index, planner) => self.search_alone(&rules, &options, index, planner),
            Stage::Together(field, purpose, None) => self.spread(&rules, field, purpose),
            Stage::Together(field, purpose, Some(count)) => {
                self.hand_out(&rules, &options, field, purpose, count)
            }
        };
        self.options = options;
        self.effort_alone += if was_alone { self.effort - effort } else { 0 };
        matches!(self.stage, Stage::Next) && (self.left.is_empty() || self.effort_alone >= MOST_ALONE)
    }

    fn begin_alone(&mut self, rules: &Rules<'_>, options: &PathOptions) -> Stage {
        let Some((index, _)) = self.left.pop() else { return Stage::Next };
        self.effort += START_EFFORT;
        self.directions[index] = Directions::Nowhere;
        let planner = Planner::new(rules, self.starts[index], self.goal, options);
        planner.map_or(Stage::Next, |planner| Stage::Alone(index, Box::new(planner.surveying(&self.regions))))
    }

    fn search_alone(
        &mut self,
        rules: &Rules<'_>,
        options: &PathOptions,
        index: usize,
        mut planner: Box<Planner>,
    ) -> Stage {
        let (work, dug, pages) = (planner.work, planner.dug, planner.graph.chunks(0).len());
        let path = planner.run(rules, TURN);
        self.effort += planner.work - work + DIG_EFFORT * (planner.dug - dug);
        self.count_chunks(planner.graph.chunks(pages).chain(planner.surveyed_chunk()));
        let Some(path) = path else { return Stage::Alone(index, planner) };
        self.effort += path.steps.len() as u64;
        if let Some(inside) = planner.inside {
            self.learn(rules, inside);
        }
        let walking = START_EFFORT + 2 * path.steps.len() as u64;
        let lesser = path.steps.last().filter(|_| path.outcome == Outcome::Partial).map(|&end| {
            let round = Area::of_tile(self.starts[index].tile()).grown(DIGGING_PARTY, DIGGING_PARTY);
            let party = if path.attack.is_some() { round } else { Area::EVERYWHERE };
            Lesser { end, attack: path.attack, party, work: walking + 1024 }
        });
        if !path.steps.is_empty() {
            self.directions[index] = Directions::Path(Box::new(path));
        }
        let is_first = !core::mem::replace(&mut self.has_tried_field, true);
        let field =
            is_first.then(|| self.begin_field(rules, options, Purpose::Goal(lesser), planner.work + walking));
        field.flatten().unwrap_or_else(|| self.begin_lesser(rules, options, lesser))
    }

    /// Notes all that a mob with no way can reach. Nobody else in there has one.
    fn learn(&mut self, rules: &Rules<'_>, inside: Arc<Region>) {
        if self.learnt.as_ref().is_some_and(|learnt| Arc::ptr_eq(learnt, &inside)) {
            return;
        }
        self.effort += self.left.len() as u64;
        for (index, is_cut_off) in &mut self.left {
            *is_cut_off |= rules.spot(self.starts[*index]).is_some_and(|spot| inside.holds(spot));
        }
        if inside.is_large() {
            self.regions.insert(0, Remembered { region: inside.clone(), changed: Arc::default() });
            self.learnt = Some(inside);
        }
    }

    fn begin_lesser(&mut self, rules: &Rules<'_>, options: &PathOptions, lesser: Option<Lesser>) -> Stage {
        let field =
            lesser.and_then(|lesser| self.begin_field(rules, options, Purpose::Lesser(lesser), lesser.work));
        field.unwrap_or(Stage::Next)
    }

    /// A field that may do as much work as a search for each would. `None` where that is plainly too little.
    fn begin_field(
        &mut self,
        rules: &Rules<'_>,
        options: &PathOptions,
        purpose: Purpose,
        each: u64,
    ) -> Option<Stage> {
        self.effort += self.left.len() as u64 / 8;
        let starts = self.left.iter().filter(|&&one| self.is_for(purpose, one));
        let starts: Vec<_> = starts.map(|&(index, _)| self.starts[index]).collect();
        let target = match purpose {
            Purpose::Goal(_) => Target::new(rules, self.goal).ok()?,
            Purpose::Lesser(lesser) => Target::place(rules, lesser.end),
        };
        let budget = (each * starts.len() as u64).min(options.budget.into());
        let crowd = starts.iter().map(|start| Area::of_tile(start.tile())).reduce(Area::union)?;
        // A field from a goal that is walled in ends soon, however far apart the starts are.
        let may_be_walled_in = matches!(purpose, Purpose::Goal(Some(_)));
        (starts.len() > FEW && (may_be_walled_in || crowd.size() as u64 <= budget))
            .then(|| Stage::Together(Box::new(Field::new(rules, target, &starts, budget)), purpose, None))
    }

    fn is_for(&self, purpose: Purpose, (index, is_cut_off): (usize, bool)) -> bool {
        match purpose {
            Purpose::Goal(_) => !is_cut_off,
            Purpose::Lesser(lesser) => is_cut_off && lesser.party.contains(self.starts[index].tile()),
        }
    }

    fn spread(&mut self, rules: &Rules<'_>, mut field: Box<Field>, purpose: Purpose) -> Stage {
        let (work, pages) = (field.work, field.graph.chunks(0).len());
        let has_ended = field.advance(rules);
        self.effort += field.work - work;
        self.count_chunks(field.graph.chunks(pages));
        Stage::Together(field, purpose, has_ended.then_some(self.left.len()))
    }

    /// Asks a field about one more start.
    fn hand_out(
        &mut self,
        rules: &Rules<'_>,
        options: &PathOptions,
        field: Box<Field>,
        purpose: Purpose,
        count: usize,
    ) -> Stage {
        let Some(next) = self.left[..count].iter().rposition(|&one| self.is_for(purpose, one)) else {
            return match purpose {
                Purpose::Goal(lesser) => self.begin_lesser(rules, options, lesser),
                Purpose::Lesser(_) => Stage::Next,
            };
        };
        let index = self.left[next].0;
        match field.path(rules, self.starts[index]) {
            Some(mut path) => {
                if let Purpose::Lesser(lesser) = purpose {
                    (path.outcome, path.attack) = (Outcome::Partial, lesser.attack);
                }
                self.effort += 4 + path.steps.len() as u64 / 2;
                self.directions[index] = Directions::Path(Box::new(path));
                self.left.swap_remove(next);
            }
            None => self.left[next].1 |= field.is_complete,
        }
        Stage::Together(field, purpose, Some(next))
    }

    fn count_chunks(&mut self, chunks: impl Iterator<Item = ChunkPos>) {
        self.effort += CHUNK_EFFORT * chunks.filter(|&chunk| self.chunks.insert(chunk)).count() as u64;
    }
}
