//! What a voxel holds, and how a host's block ids map to it.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::space::height_from_metres;

/// The four things that the rules tell apart. The numbers are the default palette's ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Matter {
    /// Nothing.
    #[default]
    Air = 0,
    /// Can be waded, and is clear.
    Water = 1,
    /// Can be stood on, blocks sight, and grounds pieces.
    Solid = 2,
    /// Cannot be entered, and is clear.
    Lava = 3,
}

/// One voxel of terrain: its matter, filled from the bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    matter: Matter,
    fill: u8,
}

impl Block {
    /// An empty voxel.
    pub const AIR: Self = Self::new(Matter::Air, 0);
    /// A voxel full of ground.
    pub const SOLID: Self = Self::new(Matter::Solid, 255);
    /// A voxel full of water.
    pub const WATER: Self = Self::new(Matter::Water, 255);
    /// A voxel full of lava.
    pub const LAVA: Self = Self::new(Matter::Lava, 255);

    /// Matter up to `fill` 255ths of the voxel. No fill is air, and air has no fill.
    #[inline]
    pub const fn new(matter: Matter, fill: u8) -> Self {
        if fill == 0 || matches!(matter, Matter::Air) {
            Self { matter: Matter::Air, fill: 0 }
        } else {
            Self { matter, fill }
        }
    }

    /// Matter up to a share of the voxel, from 0 to 1. Fails for any other number.
    pub(crate) fn from_fraction(matter: Matter, fill: f64) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&fill) {
            return Err(Error::invalid(format_args!("a fill must be from 0 to 1, not {fill}")));
        }
        Ok(Self::new(matter, height_from_metres(fill)? as u8))
    }

    /// What it is made of.
    #[inline]
    pub const fn matter(self) -> Matter {
        self.matter
    }

    /// How full it is, in height units.
    #[inline]
    pub const fn fill(self) -> u8 {
        self.fill
    }

    /// How much of it is solid, in height units.
    #[inline]
    pub const fn solid(self) -> u8 {
        if matches!(self.matter, Matter::Solid) { self.fill } else { 0 }
    }
}

/// Maps a host's block ids to matter. By default 0 is air, 1 water, 3 lava and the rest solid.
///
/// ```
/// use wallwalk_core::terrain::{Matter, Palette};
/// let palette = Palette::default().with(70_001, Matter::Water);
/// assert_eq!((palette.matter(70_001), palette.matter(9)), (Matter::Water, Matter::Solid));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    small: [Matter; 256],
    large: HashMap<u32, Matter>,
}

impl Palette {
    /// A palette in which every id is solid, to list the exceptions on.
    pub fn solid() -> Self {
        Self { small: [Matter::Solid; 256], large: HashMap::new() }
    }

    /// This palette with one id's meaning set.
    #[must_use]
    pub fn with(mut self, id: u32, matter: Matter) -> Self {
        match self.small.get_mut(id as usize) {
            Some(entry) => *entry = matter,
            None => drop(self.large.insert(id, matter)),
        }
        self
    }

    /// What an id means.
    #[inline]
    pub fn matter(&self, id: u32) -> Matter {
        self.small.get(id as usize).or_else(|| self.large.get(&id)).copied().unwrap_or(Matter::Solid)
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::solid().with(0, Matter::Air).with(1, Matter::Water).with(3, Matter::Lava)
    }
}
