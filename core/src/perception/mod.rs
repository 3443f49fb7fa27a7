//! Who sees whom, with range and a view cone, and a cache of the lines between them.

mod changes;
mod cone;
mod pairs;
mod survey;

pub use cone::Cone;
pub use survey::{MAX_SURVEY_PAIRS, Survey};

use crate::sight::{Figure, Stance, distance_squared};
use crate::{Refusal, World};
use changes::Changes;
use pairs::Pairs;

/// Someone who looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Observer {
    /// The game's own id for it.
    pub id: u64,
    /// Its body and place.
    pub stance: Stance,
    /// How far it sees, from its feet to the target's, in 1/256 m.
    pub range: u32,
    /// Without one it sees all round.
    pub cone: Option<Cone>,
}

impl Observer {
    /// An observer that sees all round.
    #[inline]
    pub const fn new(id: u64, stance: Stance, range: u32) -> Self {
        Self { id, stance, range, cone: None }
    }

    /// This observer, seeing only within a cone.
    #[must_use]
    pub const fn facing(self, cone: Cone) -> Self {
        Self { cone: Some(cone), ..self }
    }

    /// Whether a figure is within its range and cone, if its own figure is `own`.
    #[inline]
    fn covers(&self, own: Figure, other: Figure) -> bool {
        distance_squared(own.feet, other.feet) <= u64::from(self.range).pow(2)
            && self.cone.is_none_or(|cone| {
                cone.holds(own.eye(), other.eye()) || cone.holds(own.eye(), other.middle())
            })
    }
}

/// Someone who may be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The game's own id for it.
    pub id: u64,
    /// Its body and place.
    pub stance: Stance,
}

impl Target {
    /// A target at a stance.
    #[inline]
    pub const fn new(id: u64, stance: Stance) -> Self {
        Self { id, stance }
    }
}

/// How much a [`Perception`] remembers. Neither setting changes an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerceptionOptions {
    /// For how many of the world's ticks an answer is kept; 100 by default. With 0, none is.
    pub ticks: u32,
    /// The most pairs kept at once; 65,536 by default. Further pairs are answered and not kept.
    pub max_pairs: usize,
}

impl Default for PerceptionOptions {
    fn default() -> Self {
        Self { ticks: 100, max_pairs: 1 << 16 }
    }
}

/// How a [`Perception`]'s cache is doing. Pairs that are out of range or outside the cone count nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerceptionStats {
    /// Questions answered from the cache.
    pub hits: u64,
    /// Questions for which rays were cast.
    pub misses: u64,
    /// The pairs that it holds now.
    pub pairs: usize,
    /// The memory that it holds.
    pub bytes: usize,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    figures: [Figure; 2],
    answer: Result<bool, Refusal>,
    /// The first tick at which it no longer counts.
    expires: u64,
    /// How many of the world's changes it is known to have outlived.
    checked: u64,
}

/// Answers "can this observer see that target?", and remembers the answer for each pair.
///
/// An answer is never stale: it is dropped when either of the two moves, or when a piece, a door or terrain between
/// them changes. Keep one for each world, since meeting another world, or a later snapshot, empties it.
#[derive(Clone, Debug, Default)]
pub struct Perception {
    options: PerceptionOptions,
    entries: Pairs<Entry>,
    changes: Changes,
    /// The tick at which expired entries were last cleared out.
    swept: u64,
    hits: u64,
    misses: u64,
}

impl Perception {
    /// An empty cache.
    pub fn new(options: PerceptionOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// The options that it was made with.
    pub fn options(&self) -> PerceptionOptions {
        self.options
    }

    /// Whether the target is within the observer's range and cone, and [`World::body_sight`] holds between them.
    ///
    /// Refused as `body_sight` is.
    #[inline]
    pub fn sees(&mut self, world: &World, observer: &Observer, target: &Target) -> Result<bool, Refusal> {
        let figures = [world.figure(observer.stance)?, world.figure(target.stance)?];
        if !observer.covers(figures[0], figures[1]) {
            return Ok(false);
        }
        self.catch_up(world);
        self.look_up(world, [observer.id, target.id], figures)
    }

    /// Its counts and its size.
    pub fn stats(&self) -> PerceptionStats {
        let bytes = size_of::<Self>() + self.entries.bytes() + self.changes.bytes();
        PerceptionStats { hits: self.hits, misses: self.misses, pairs: self.entries.len(), bytes }
    }

    /// Takes in the changes and the ticks since the last question.
    fn catch_up(&mut self, world: &World) {
        let now = world.ticks();
        if !self.changes.follow(world) || now < self.swept {
            self.entries.retain(|_| false);
            self.swept = now;
        }
        let is_full = self.entries.len() >= self.options.max_pairs;
        if now - self.swept >= if is_full { 1 } else { u64::from(self.options.ticks.max(1)) } {
            self.entries.retain(|entry| now < entry.expires);
            self.swept = now;
        }
    }

    fn look_up(&mut self, world: &World, pair: [u64; 2], figures: [Figure; 2]) -> Result<bool, Refusal> {
        let (now, checked, ticks) = (world.ticks(), self.changes.count(), u64::from(self.options.ticks));
        let has_room = ticks > 0 && self.entries.len() < self.options.max_pairs;
        let fresh = || {
            let answer = world.figures_see(figures[0], figures[1]);
            Entry { figures, answer, expires: now.saturating_add(ticks), checked }
        };
        let Some(entry) = self.entries.get_mut(pair) else {
            let entry = fresh();
            self.misses += 1;
            if has_room {
                self.entries.insert(pair, entry);
            }
            return entry.answer;
        };
        if entry.figures == figures
            && now < entry.expires
            && !self.changes.lie_between(figures, entry.checked)
        {
            entry.checked = checked;
            self.hits += 1;
        } else {
            *entry = fresh();
            self.misses += 1;
        }
        entry.answer
    }
}
