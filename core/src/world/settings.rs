//! The rules that a game may choose.

use serde::{Deserialize, Serialize};

use super::World;
use crate::grid::Grid;
use crate::overlay::Shapes;
use crate::support::Support;

/// How a world collapses, burns and streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The most doomed pieces that fall in one tick; 64 by default.
    pub collapse_budget: u32,
    /// The most burning pieces that lose HP and spread in one tick; 4,096 by default. The rest burn late.
    pub fire_budget: u32,
    /// Damaged and critical pieces pass on only 0.8 and 0.5 of their stability. Off by default.
    pub damage_weakens: bool,
    /// A falling piece deals 30% of its full HP to what it lands on. Off by default.
    pub falling_damage: bool,
    /// The world mirrors a server's, so nothing falls, burns, rises or decays until the game says so. Off by default.
    pub mirror: bool,
    /// Edits and patches outlast the unloading of their terrain, and lie over it whenever it loads. Off by default,
    /// for a game whose own chunks have the edits. A store keeps them in any case.
    pub keep_edits: bool,
    /// Pieces have weight, and what their joints cannot carry to the ground is doomed. Off by default.
    pub load: bool,
    /// How many ticks there are from one round of decay to the next; 1,200 by default. At 0 nothing decays.
    pub decay_period: u32,
    /// The most pieces that decay in one tick; 64 by default. The rest of a round comes in later ticks.
    pub decay_budget: u32,
}

impl Settings {
    #[inline]
    pub(super) fn support<'a>(&self, grid: &'a Grid, shapes: &'a Shapes) -> Support<'a> {
        Support { grid, shapes, damage_weakens: self.damage_weakens, bears_load: self.load }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            collapse_budget: 64,
            fire_budget: 4096,
            damage_weakens: false,
            falling_damage: false,
            mirror: false,
            keep_edits: false,
            load: false,
            decay_period: 1200,
            decay_budget: 64,
        }
    }
}

impl World {
    /// The present settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings. Stability and load follow at once.
    pub fn set_settings(&mut self, settings: Settings) {
        let before = core::mem::replace(&mut self.settings, settings);
        if before.mirror && !settings.mirror {
            self.reground_waiting_pieces();
        }
        if before.load != settings.load {
            self.unsettled.stronger.extend(self.records.iter().map(|(slot, _)| slot));
        }
        if before.damage_weakens != settings.damage_weakens {
            let doubted = if settings.damage_weakens {
                &mut self.unsettled.weaker
            } else {
                &mut self.unsettled.stronger
            };
            doubted.extend(self.records.iter().map(|(slot, _)| slot));
        }
        self.settle();
    }
}
