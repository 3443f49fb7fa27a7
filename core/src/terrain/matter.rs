//! What a voxel holds, and how a host's block ids map to it.

use alloc::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::space::height_from_metres;

/// The things that the rules tell apart.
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
    /// Solid, but seen through: glass, ice.
    Clear = 4,
    /// Blocks sight, but is walked through: leaves.
    Cover = 5,
}

impl Matter {
    /// Every matter, in the order of its number.
    pub const ALL: [Self; 6] = [Self::Air, Self::Water, Self::Solid, Self::Lava, Self::Clear, Self::Cover];

    /// The word that operations use, such as `clear`.
    pub const fn name(self) -> &'static str {
        ["air", "water", "solid", "lava", "clear", "cover"][self as usize]
    }

    /// What it is to every rule but sight.
    #[inline]
    pub(crate) const fn physical(self) -> Self {
        match self {
            Self::Clear => Self::Solid,
            Self::Cover => Self::Air,
            other => other,
        }
    }
}

/// One voxel of terrain: the game's id for it, and its matter, filled from the bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    id: u32,
    matter: Matter,
    /// Air under an id other than 0, such as grass, keeps its occupancy for encoding.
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

    /// Matter up to `fill` 255ths of the voxel. No fill is air, and air has no fill. Its id is the matter's number.
    #[inline]
    pub const fn new(matter: Matter, fill: u8) -> Self {
        Self::of(matter as u32, matter, fill)
    }

    #[inline]
    pub(crate) const fn of(id: u32, matter: Matter, fill: u8) -> Self {
        let is_air = if matches!(matter, Matter::Air) { id == 0 } else { fill == 0 };
        if is_air { Self { id: 0, matter: Matter::Air, fill: 0 } } else { Self { id, matter, fill } }
    }

    /// This block under one of the game's ids. [`Palette::block`] looks the matter up too.
    #[must_use]
    pub const fn with_id(self, id: u32) -> Self {
        Self::of(id, self.matter, self.fill)
    }

    /// The fill for a share of the voxel, from 0 to 1. Fails for any other number.
    pub(crate) fn fill_from_fraction(fill: f64) -> Result<u8, Error> {
        if !(0.0..=1.0).contains(&fill) {
            return Err(Error::invalid(format_args!("a fill must be from 0 to 1, not {fill}")));
        }
        Ok(height_from_metres(fill)? as u8)
    }

    /// The game's id for it.
    #[inline]
    pub const fn id(self) -> u32 {
        self.id
    }

    /// What it is made of.
    #[inline]
    pub const fn matter(self) -> Matter {
        self.matter
    }

    /// How full it is, in height units.
    #[inline]
    pub const fn fill(self) -> u8 {
        if matches!(self.matter, Matter::Air) { 0 } else { self.fill }
    }

    /// The fill that a chunk states for it.
    #[inline]
    pub(crate) const fn occupancy(self) -> u8 {
        self.fill
    }

    /// Whether the rules' own runs tell all about it.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        self.id == self.matter as u32 && self.matter == self.matter.physical()
    }

    /// How much of it is solid, in height units.
    #[inline]
    pub const fn solid(self) -> u8 {
        if matches!(self.matter.physical(), Matter::Solid) { self.fill } else { 0 }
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
    large: BTreeMap<u32, Matter>,
}

impl Palette {
    /// A palette in which every id is solid, to list the exceptions on.
    pub fn solid() -> Self {
        Self { small: [Matter::Solid; 256], large: BTreeMap::new() }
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

    /// The block with an id and a fill. With no fill it is air.
    #[inline]
    pub fn block(&self, id: u32, fill: u8) -> Block {
        Block::of(id, self.matter(id), fill)
    }

    /// A block under an id that means its matter here: its own, or else the lowest. `None` if no id does.
    pub(crate) fn readable(&self, block: Block) -> Option<Block> {
        if self.matter(block.id) == block.matter {
            return Some(block);
        }
        let id = match block.matter {
            Matter::Solid => (0..u32::MAX).find(|&id| self.matter(id) == Matter::Solid),
            _ => self.entries().find(|entry| entry.1 == block.matter).map(|entry| entry.0),
        };
        id.map(|id| block.with_id(id))
    }

    /// The ids that are not solid, rising, each with its matter.
    pub fn entries(&self) -> impl Iterator<Item = (u32, Matter)> {
        let all = (0..).zip(self.small).chain(self.large.iter().map(|(&id, &matter)| (id, matter)));
        all.filter(|&(_, matter)| matter != Matter::Solid)
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::solid().with(0, Matter::Air).with(1, Matter::Water).with(3, Matter::Lava)
    }
}
