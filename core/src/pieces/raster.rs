//! The rasterizer: from the boxes that a catalogue lists to cells, their mirrors and their turns.

use alloc::boxed::Box;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::limits::{MAX_CELLS, MAX_REACH};
use super::{Band, Cell};
use crate::Error;
use crate::space::{Side, Turns, Voxel, VoxelBox};

/// One entry of a kind's `cells`: the same content in every voxel of a box.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Part {
    pub extent: VoxelBox,
    pub fill: u8,
    pub ladder: bool,
    pub walls: [Option<Band>; 4],
}

impl Part {
    pub(crate) fn volume(&self) -> usize {
        let VoxelBox { min, max } = self.extent;
        let span = |low: i32, high: i32| (high.abs_diff(low) as usize).saturating_add(1);
        span(min.x, max.x).saturating_mul(span(min.y, max.y)).saturating_mul(span(min.z, max.z))
    }
}

/// The cells of a kind, as its parts are added.
#[derive(Default)]
pub(crate) struct Raster {
    cells: HashMap<Voxel, Cell>,
}

impl Raster {
    /// Adds a part. Fails past the limits, and where it disagrees with an earlier part.
    pub(crate) fn add(&mut self, part: &Part) -> Result<(), Error> {
        if part.volume() > MAX_CELLS {
            return Err(Error::limit(format_args!(
                "this range has {} cells: the limit for a kind is {MAX_CELLS}",
                part.volume()
            )));
        }
        for tile in part.extent.tiles() {
            for z in part.extent.min.z..=part.extent.max.z {
                self.write(Voxel::new(tile.x, tile.y, z), part)?;
            }
        }
        Ok(())
    }

    /// The cells in any order: [`turned`] sorts them.
    pub(crate) fn finish(self) -> Vec<Cell> {
        self.cells.into_values().collect()
    }

    fn write(&mut self, at: Voxel, part: &Part) -> Result<(), Error> {
        let cell = self.cell(at)?;
        if cell.fill > 0 && part.fill > 0 && cell.fill != part.fill {
            return Err(clash(at, "is given twice, with two different fills"));
        }
        cell.fill = cell.fill.max(part.fill);
        cell.ladder |= part.ladder;
        if cell.ladder && cell.fill > 0 {
            return Err(clash(at, "is both a ladder and filled: it can be only one"));
        }
        for side in Side::ALL {
            if let Some(band) = part.walls[side as usize] {
                let (x, y) = side.offset();
                self.wall(at, side, band)?;
                self.wall(at.offset(x, y, 0), side.opposite(), band)?;
            }
        }
        Ok(())
    }

    fn wall(&mut self, at: Voxel, side: Side, band: Band) -> Result<(), Error> {
        match self.cell(at)?.walls[side as usize].replace(band) {
            Some(earlier) if earlier != band => {
                Err(clash(at, "has two bands on one border: a metre of border holds one wall"))
            }
            _ => Ok(()),
        }
    }

    fn cell(&mut self, at: Voxel) -> Result<&mut Cell, Error> {
        let Voxel { x, y, z } = at;
        if [x, y, z].iter().any(|offset| !(-MAX_REACH..=MAX_REACH).contains(offset)) {
            return Err(Error::limit(format_args!(
                "the cell ({x}, {y}, {z}) is out of range: cells, mirror cells included, reach ±{MAX_REACH} m"
            )));
        }
        if self.cells.len() == MAX_CELLS && !self.cells.contains_key(&at) {
            return Err(Error::limit(format_args!(
                "too many cells: the limit for a kind is {MAX_CELLS}, mirror cells included"
            )));
        }
        Ok(self.cells.entry(at).or_insert(Cell { offset: at, ..Cell::default() }))
    }
}

fn clash(Voxel { x, y, z }: Voxel, what: &str) -> Error {
    Error::invalid(format_args!("the cell ({x}, {y}, {z}) {what}"))
}

/// The cells after `turns` about the origin cell, sorted by x, y and z.
pub(crate) fn turned(cells: &[Cell], turns: Turns) -> Box<[Cell]> {
    let turn = |cell: &Cell| {
        let (x, y) = turns.apply(cell.offset.x, cell.offset.y);
        let mut walls = [None; 4];
        for side in Side::ALL {
            walls[side.turned(turns) as usize] = cell.wall(side);
        }
        Cell { offset: Voxel::new(x, y, cell.offset.z), walls, ..*cell }
    };
    let mut cells: Box<[Cell]> = cells.iter().map(turn).collect();
    cells.sort_by_key(|cell| cell.offset);
    cells
}
