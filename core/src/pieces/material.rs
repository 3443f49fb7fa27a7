//! What pieces are made of.

use alloc::string::String;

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

/// How strong a piece is, how far it carries, and whether it burns.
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
}

impl Material {
    /// The value of [`toughness`](Self::toughness) that leaves a kind's HP as it is.
    pub const TOUGHNESS_UNITS: u32 = 1_000_000;
}
