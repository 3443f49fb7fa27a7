//! What a game tells a mob, and what it can ask of one.

use serde::{Deserialize, Serialize};

use crate::path::{DEFAULT_BUDGET, Goal, Price};
use crate::{Error, PieceId};

/// What a mob is to do.
// Its fields are part of the save format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Orders {
    /// Where to go. A mob that breaks things destroys a [`Goal::Piece`]. One that follows a
    /// [`Goal::Entity`] keeps its orders until that is gone.
    pub goal: Goal,
    /// With a price, it breaks through what is cheaper than the way round. By default it breaks nothing.
    pub break_price: Option<Price>,
    /// The HP that a blow takes; 25 by default.
    pub damage: u32,
    /// The ticks that a side step takes; 5 by default. Other steps take longer by their cost.
    pub step_ticks: u32,
    /// The ticks from one blow to the next; 20 by default.
    pub attack_ticks: u32,
    /// The most work in one search; by default [`DEFAULT_BUDGET`]. Past it, the mob goes as far as it got.
    pub budget: u32,
    /// Mobs with the same goal, prices, body and groups share their searches, unless they own doors. With this, one
    /// that does shares too, and does not count on those doors.
    pub crowd: bool,
}

impl Orders {
    /// Orders to walk to a goal.
    pub fn new(goal: impl Into<Goal>) -> Self {
        Self {
            goal: goal.into(),
            break_price: None,
            damage: 25,
            step_ticks: 5,
            attack_ticks: 20,
            budget: DEFAULT_BUDGET,
            crowd: false,
        }
    }

    /// Orders to keep beside an entity.
    pub fn follow(target: u64) -> Self {
        Self::new(Goal::Entity { id: target, range: None })
    }

    /// These orders, breaking through at a price.
    #[must_use]
    pub const fn breaking(self, price: Price) -> Self {
        Self { break_price: Some(price), ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.step_ticks == 0 || self.attack_ticks == 0 {
            return Err(Error::invalid("`step_ticks` and `attack_ticks` must be at least 1"));
        }
        if self.break_price.is_some() && self.damage == 0 {
            return Err(Error::invalid("a mob that breaks things needs a `damage` of at least 1"));
        }
        self.goal.checked().map(|_| ())
    }
}

/// What an entity is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// It has no orders.
    Idle,
    /// It waits for a path.
    Planning,
    /// It follows its path.
    Walking,
    /// It strikes at this piece.
    Attacking(PieceId),
    /// It can get no nearer.
    Stuck,
    /// It is beside whom it follows, or within its range and sight.
    InRange,
    /// A solid body is in its way.
    Waiting,
}

impl Activity {
    /// The word that operations use, such as `attacking`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Planning => "planning",
            Self::Walking => "walking",
            Self::Attacking(_) => "attacking",
            Self::Stuck => "stuck",
            Self::InRange => "in_range",
            Self::Waiting => "waiting",
        }
    }
}
