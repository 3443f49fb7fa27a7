//! The shapes that can be built.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Cell, MaterialId, raster};
use crate::space::{Turns, VoxelBox};

/// A kind's place in its [`Catalogue`](super::Catalogue).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct KindId(u16);

impl KindId {
    /// The id at a place in [`Catalogue::kinds`](super::Catalogue::kinds). It is checked when used.
    #[inline]
    pub const fn from_index(index: u16) -> Self {
        Self(index)
    }

    /// Its place in [`Catalogue::kinds`](super::Catalogue::kinds).
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

bitflags::bitflags! {
    /// What a kind's fills and walls stop.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Blocks: u8 {
        /// Bodies: walls refuse a step, and fills are stood on.
        const MOVEMENT = 1;
        /// Sight, arrows and spells.
        const SIGHT = 2;
        /// Floods and rain.
        const WATER = 4;
    }
}

/// A shape that can be built.
///
/// ```
/// use wallwalk_core::{pieces::Catalogue, space::{Side, Turns}};
///
/// let catalogue = Catalogue::builtin();
/// let parapet = catalogue.kind(catalogue.kind_id("parapet")?)?;
/// // One metre of wall is written on both cells next to its border.
/// let edges: Vec<u8> = parapet.cells(Turns::new(0)).iter().map(|cell| cell.edges()).collect();
/// assert_eq!(edges, [Side::East.bit(), Side::West.bit()]);
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kind {
    /// Its name, as the catalogue writes it.
    pub name: String,
    /// What it is made of when a placement names no material.
    pub material: MaterialId,
    /// Its HP before the material's toughness.
    pub hp: u32,
    /// Whether it holds only other light pieces.
    pub light: bool,
    /// Whether it opens: a door if it has walls, a hatch if it is a slab.
    pub door: bool,
    /// What its fills and walls stop.
    pub blocks: Blocks,
    /// The built-in kinds whose part it plays, sorted. It has the shape of each, at some turn.
    pub plays: Vec<String>,
    slab: bool,
    cells: [Box<[Cell]>; 4],
    bounds: [VoxelBox; 4],
}

impl Kind {
    /// The HP of a kind that states none.
    pub(crate) const DEFAULT_HP: u32 = 100;

    /// A kind with the default HP and flags, from its unturned cells.
    pub(crate) fn new(name: &str, material: MaterialId, cells: &[Cell]) -> Self {
        let filled: Vec<_> = cells.iter().filter(|cell| cell.fill > 0).collect();
        let slab = filled.first().is_some_and(|first| {
            first.fill < u8::MAX
                && filled.iter().all(|cell| cell.fill == first.fill && cell.offset.z == first.offset.z)
        });
        let cells = Turns::ALL.map(|turns| raster::turned(cells, turns));
        let bounds = cells.each_ref().map(|cells| {
            let voxels = cells.iter().map(|cell| VoxelBox::new(cell.offset, cell.offset));
            voxels.reduce(VoxelBox::union).unwrap_or_default()
        });
        Self {
            name: name.into(),
            material,
            hp: Self::DEFAULT_HP,
            light: false,
            door: false,
            blocks: Blocks::all(),
            plays: Vec::new(),
            slab,
            cells,
            bounds,
        }
    }

    /// Whether it has filled cells, and they all lie in one layer with one fill below 1.
    #[inline]
    pub const fn is_slab(&self) -> bool {
        self.slab
    }

    /// Its cells after `turns`, mirror cells included, sorted by x, y and z. There is at least one.
    #[inline]
    pub fn cells(&self, turns: Turns) -> &[Cell] {
        &self.cells[usize::from(turns.count())]
    }

    /// The smallest box of offsets that holds [`cells`](Self::cells).
    #[inline]
    pub fn bounds(&self, turns: Turns) -> VoxelBox {
        self.bounds[usize::from(turns.count())]
    }

    /// The rows of a golden cells file, one for each of [`cells`](Self::cells).
    pub(crate) fn cell_rows(&self, turns: Turns) -> Vec<[i32; 5]> {
        let row = |cell: &Cell| {
            [cell.offset.x, cell.offset.y, cell.offset.z, cell.fill.into(), cell.edges().into()]
        };
        self.cells(turns).iter().map(row).collect()
    }
}
