//! What pieces are made of.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// A material's place in its [`Catalogue`](super::Catalogue).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MaterialId(u16);

impl MaterialId {
    /// The id at a place in [`Catalogue::materials`](super::Catalogue::materials). It is checked when used.
    #[inline]
    pub const fn from_index(index: u16) -> Self {
        Self(index)
    }

    /// Its place in [`Catalogue::materials`](super::Catalogue::materials).
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a material weighs and what its joints carry, where a world bears [load](crate::Settings::load).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bearing {
    /// In kilograms a cubic metre.
    pub weight: u32,
    /// The kilograms that a square metre of joint carries downwards, from what rests on it.
    pub down_strength: u32,
    /// Likewise from what is fixed to its side.
    pub side_strength: u32,
    /// Likewise from what hangs under it.
    pub hang_strength: u32,
}

impl Bearing {
    /// That of the built-in material with this name, or else of wood.
    pub fn usual(material: &str) -> Self {
        const OTHERS: [(&str, [u32; 4]); 3] = [
            ("thatch", [150, 10_000, 3000, 1000]),
            ("stone", [2400, 150_000, 20_000, 3000]),
            ("metal", [7800, 1_000_000, 300_000, 300_000]),
        ];
        const WOOD: [u32; 4] = [600, 80_000, 15_000, 10_000];
        Self::new(OTHERS.iter().find(|it| crate::names::same(it.0, material)).map_or(WOOD, |it| it.1))
    }

    pub(crate) const fn new([weight, down_strength, side_strength, hang_strength]: [u32; 4]) -> Self {
        Self { weight, down_strength, side_strength, hang_strength }
    }

    pub(crate) const fn numbers(self) -> [u32; 4] {
        [self.weight, self.down_strength, self.side_strength, self.hang_strength]
    }
}

/// How strong a piece is, how far it carries, whether it burns, and how it comes and goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Material {
    /// Its name, as the catalogue writes it.
    pub name: String,
    /// What a kind's HP is multiplied by, in millionths.
    pub toughness: u32,
    /// The stability lost when held from above or below, in thousandths.
    pub vertical_loss: u16,
    /// The stability lost when held from the side, in thousandths.
    pub horizontal_loss: u16,
    /// The least stability at which it stands, in thousandths.
    pub min_stability: u16,
    /// The HP that fire takes every 20th tick. At 0 it cannot burn.
    pub burn_rate: u32,
    /// What it weighs and carries.
    pub bearing: Bearing,
    /// How many ticks a piece takes to rise. At 0 it is finished at once.
    pub build_ticks: u32,
    /// The HP that a piece outside a kept claim loses in each period of decay.
    pub decay: u32,
    /// What it may be upgraded to, sorted. If no material of a catalogue lists any, each may become any other.
    pub upgrades: Vec<MaterialId>,
}

impl Material {
    /// The value of [`toughness`](Self::toughness) that leaves a kind's HP as it is.
    pub const TOUGHNESS_UNITS: u32 = 1_000_000;

    /// Whether it needs more than version 1 of the catalogue's format.
    pub(crate) fn has_newer_rules(&self) -> bool {
        self.bearing != Bearing::usual(&self.name)
            || (self.build_ticks, self.decay, self.upgrades.len()) != (0, 0, 0)
    }
}
