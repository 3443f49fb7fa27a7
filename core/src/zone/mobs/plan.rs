//! The way that a mob means to go.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::scout::tiles_between;
use crate::path::{Break, Goal, Outcome, Path};
use crate::{Error, PieceId, Place};

/// A path, and how far along it the mob is. Its fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    steps: Vec<Place>,
    step: usize,
    pub breaks: Vec<Break>,
    pub end: End,
    /// What it was made for, which may not be the goal any more.
    pub goal: Goal,
    /// The piece that is being struck.
    pub target: Option<PieceId>,
}

/// What comes after a plan's last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum End {
    Goal,
    /// This piece is to be destroyed, before planning again.
    Attack(PieceId),
    /// No place that could be reached was nearer to the goal.
    Nearest,
    /// There is no use in asking again.
    Nowhere,
    /// The way may go on from there.
    Open,
}

impl Plan {
    /// A way that breaks nothing. It has at least the place where it begins.
    pub(super) fn walk(steps: Vec<Place>, end: End, goal: Goal) -> Self {
        Self { steps, step: 0, breaks: Vec::new(), end, goal, target: None }
    }

    pub(super) fn of(path: Path, goal: Goal) -> Self {
        let end = match (path.outcome, path.attack) {
            (Outcome::Found, _) => End::Goal,
            (_, Some(piece)) => End::Attack(piece),
            _ if path.steps.len() == 1 => End::Nowhere,
            (Outcome::Partial, _) => End::Nearest,
            _ => End::Open,
        };
        Self { breaks: path.breaks, ..Self::walk(path.steps, end, goal) }
    }

    /// Fails for one from a save that could not be followed.
    pub(super) fn check(&self) -> Result<(), Error> {
        if self.breaks.iter().map(|one| one.step).chain([self.step]).any(|step| step >= self.steps.len()) {
            return Err(Error::format("a mob's path ends too soon"));
        }
        self.steps.iter().try_for_each(|place| place.checked().map(drop))?;
        self.goal.checked().map(drop)
    }

    /// Where the mob is, and all the places after that.
    #[inline]
    pub(super) fn ahead(&self) -> &[Place] {
        &self.steps[self.step..]
    }

    /// Those, as far as the next place where something is to be broken.
    pub(super) fn walkable(&self) -> &[Place] {
        self.next_break().map_or(self.ahead(), |one| &self.steps[self.step..=one.step])
    }

    #[inline]
    pub(super) fn next(&self) -> Option<Place> {
        self.steps.get(self.step + 1).copied()
    }

    #[inline]
    pub(super) fn steps_left(&self) -> usize {
        self.ahead().len() - 1
    }

    #[inline]
    pub(super) fn steps_taken(&self) -> usize {
        self.step
    }

    #[inline]
    pub(super) fn advance(&mut self) {
        self.step += usize::from(self.steps_left() > 0);
    }

    pub(super) fn next_break(&self) -> Option<Break> {
        self.breaks.iter().find(|one| one.step >= self.step).copied()
    }

    /// Whether it leads to its goal with nothing to break.
    pub(super) fn is_clear(&self) -> bool {
        self.end == End::Goal && self.next_break().is_none()
    }

    /// Whether it is that, and makes no detour.
    pub(super) fn is_straight(&self) -> bool {
        self.is_clear()
            && self.steps_left() <= tiles_between(self.steps[self.step], self.steps[self.steps.len() - 1])
    }

    /// The piece to strike from its last place: the goal, or one in the way of that.
    pub(super) fn prize(&self) -> Option<PieceId> {
        match (self.end, self.goal) {
            (End::Goal, Goal::Piece(piece)) | (End::Attack(piece), _) => Some(piece),
            _ => None,
        }
    }

    /// The next piece to strike, and from where.
    pub(super) fn breach(&self) -> Option<(PieceId, Place)> {
        self.next_break().map(|one| one.piece).or(self.prize()).zip(self.walkable().last().copied())
    }

    /// Becomes a single step toward a goal.
    #[inline]
    pub(super) fn become_step(&mut self, from: Place, to: Place, goal: Goal) {
        self.steps.clear();
        self.steps.extend([from, to]);
        self.breaks.clear();
        (self.step, self.end, self.goal, self.target) = (0, End::Open, goal, None);
    }

    /// Ends it after so many more steps, which break nothing.
    pub(super) fn cut_short(&mut self, steps: usize) {
        self.steps.truncate(self.step + steps + 1);
        (self.breaks, self.end, self.target) = (Vec::new(), End::Open, None);
    }

    /// Begins with another route, whose last place is the one that is `joins` steps ahead.
    pub(super) fn reroute(&mut self, route: &[Place], joins: usize) {
        let joins = self.step + joins;
        self.steps.splice(..=joins, route.iter().copied());
        self.breaks.retain(|one| one.step >= joins);
        self.breaks.iter_mut().for_each(|one| one.step = one.step - joins + route.len() - 1);
        (self.step, self.target) = (0, None);
    }
}
