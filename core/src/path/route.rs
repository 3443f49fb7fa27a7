//! What a search answers.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::check::Checked;
use super::rules::Rules;
use crate::{Direction, Error, PieceId, Place};

/// How a search ended.
///
/// The numbers are stable: bindings carry them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[repr(u8)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Outcome {
    /// The path reaches the goal, at the least cost.
    Found = 0,
    /// No path reaches the goal. This one leads to a piece to attack, or else to the nearest place.
    Partial = 1,
    /// No path reaches the goal, and there are no steps.
    Unreachable = 2,
    /// The budget ran out. The path leads to the nearest that the search got.
    OutOfBudget = 3,
}

impl Outcome {
    /// The word that scenarios and bindings use, such as `out_of_budget`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Partial => "partial",
            Self::Unreachable => "unreachable",
            Self::OutOfBudget => "out_of_budget",
        }
    }
}

/// A piece to destroy on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Break {
    /// The index in [`Path::steps`] of the place that it is attacked from.
    pub step: usize,
    /// The wall or door, or the hatch or slab that closes a ladder.
    pub piece: PieceId,
}

/// A chain of steps, and how the search for it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Path {
    /// Whether it reaches the goal, and if not, why.
    pub outcome: Outcome,
    /// Exact places, both ends included.
    pub steps: Vec<Place>,
    /// Of the steps and the breaking; see [`cost_to_metres`](super::cost_to_metres).
    pub cost: u64,
    /// The pieces to destroy, in order, each once.
    pub breaks: Vec<Break>,
    /// The piece to attack from the last place of a partial path, before planning again.
    pub attack: Option<PieceId>,
    /// How much of the budget was used.
    pub work: u32,
    pub(super) checked: Checked,
}

impl Path {
    /// A path over `steps`. From each index in `breaches`, rising, the step needs something broken.
    pub(super) fn new(rules: &Rules<'_>, outcome: Outcome, steps: Vec<Place>, breaches: &[usize]) -> Self {
        let (mut breaks, mut pieces) = (Vec::new(), Vec::new());
        for &step in breaches {
            let known = pieces.len();
            let (from, to) = (steps[step], steps[step + 1]);
            if let Some(((near, start), (_, end))) = rules.walker.locate(from).zip(rules.walker.locate(to))
                && let Some(direction) = Direction::between(from, to)
            {
                rules.walker.in_the_way(near, from.tile(), (start, end), direction, &mut pieces);
            }
            let ids = pieces[known..].iter().map(|&slot| rules.world.records.get(slot).id);
            breaks.extend(ids.map(|piece| Break { step, piece }));
        }
        Self { outcome, steps, cost: 0, breaks, attack: None, work: 0, checked: Checked::now(rules) }
    }

    /// Its cost in metres.
    pub fn metres(&self) -> f64 {
        super::cost_to_metres(self.cost)
    }

    /// Whether it reaches the goal.
    pub fn is_found(&self) -> bool {
        self.outcome == Outcome::Found
    }
}

/// A path as a save holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPath {
    outcome: Outcome,
    steps: Vec<Place>,
    cost: u64,
    breaks: Vec<Break>,
    attack: Option<PieceId>,
    work: u32,
}

impl From<&Path> for SavedPath {
    fn from(path: &Path) -> Self {
        let Path { outcome, steps, cost, breaks, attack, work, .. } = path.clone();
        Self { outcome, steps, cost, breaks, attack, work }
    }
}

impl TryFrom<SavedPath> for Path {
    type Error = Error;

    fn try_from(SavedPath { outcome, steps, cost, breaks, attack, work }: SavedPath) -> Result<Self, Error> {
        steps.iter().try_for_each(|place| place.checked().map(|_| ()))?;
        if breaks.iter().any(|one| one.step >= steps.len()) {
            return Err(Error::format("a path breaks a piece past its end"));
        }
        Ok(Self { outcome, steps, cost, breaks, attack, work, checked: Checked::never() })
    }
}
