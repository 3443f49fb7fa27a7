//! Finding a shape among a kind's turns: another kind's, or a mirror image.

use alloc::vec::Vec;

use super::{Cell, Kind};
use crate::space::{Side, Turns, Voxel};

/// How a kind is put to take up some given cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Likeness {
    pub turns: Turns,
    /// Where its origin goes, from theirs.
    pub shift: Voxel,
}

impl Kind {
    /// How it takes up exactly these sorted cells, if it can. Of several ways, the first from the `wished` turns on.
    pub(crate) fn likeness(&self, cells: &[Cell], wished: Turns) -> Option<Likeness> {
        Turns::ALL.into_iter().map(|more| wished.then(more)).find_map(|turns| {
            let own = Some(self.cells(turns)).filter(|own| own.len() == cells.len())?;
            let (from, to) = (own[0].offset, cells[0].offset);
            let shift = to.offset(-from.x, -from.y, -from.z);
            let moved = own
                .iter()
                .map(|cell| Cell { offset: cell.offset.offset(shift.x, shift.y, shift.z), ..*cell });
            moved.eq(cells.iter().copied()).then_some(Likeness { turns, shift })
        })
    }

    /// How it stands in for another kind at some turns, if it has that shape and opens as that does.
    pub(crate) fn likeness_to(&self, other: &Self, turns: Turns) -> Option<Likeness> {
        self.likeness(other.cells(turns), turns).filter(|_| self.door == other.door)
    }

    /// Its cells at some turns with east and west swapped about the origin cell, sorted.
    pub(crate) fn mirror_image(&self, turns: Turns) -> Vec<Cell> {
        let mut cells = self.cells(turns).to_vec();
        for cell in &mut cells {
            cell.offset.x = -cell.offset.x;
            cell.walls.swap(Side::East as usize, Side::West as usize);
        }
        cells.sort_by_key(|cell| cell.offset);
        cells
    }
}
