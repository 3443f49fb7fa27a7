//! Reading a kind's `cells`.

use alloc::vec::Vec;

use crate::Error;
use crate::files::{Fault, Field};
use crate::pieces::limits::{MAX_REACH, MAX_TOTAL_CELLS};
use crate::pieces::raster::{Part, Raster};
use crate::pieces::{Band, Cell};
use crate::space::{HEIGHT_UNITS, Voxel, VoxelBox};

/// Both spellings of each side, in the order of `Side::ALL`.
const SIDES: [&str; 8] = ["X_PLUS", "Y_PLUS", "X_MINUS", "Y_MINUS", "east", "north", "west", "south"];

/// Ranges may overlap, but a small file must not buy a long wait by repeating a large one.
const MAX_LISTED: usize = 8 * MAX_TOTAL_CELLS;

/// What the kinds so far have used of the catalogue's limits.
#[derive(Default)]
pub(super) struct Totals {
    listed: usize,
    cells: usize,
}

pub(super) fn read(list: Field, totals: &mut Totals) -> Result<Vec<Cell>, Fault> {
    let mut raster = Raster::default();
    for entry in list.items() {
        let part = part(entry)?;
        raster.add(&part).map_err(|cause| entry.blame(cause))?;
        totals.listed += part.volume();
        if totals.listed > MAX_LISTED {
            return Err(entry.blame(Error::limit(format_args!(
                "the ranges overlap too much: the limit is {MAX_LISTED} cells in all, counting repeats"
            ))));
        }
    }
    let cells = raster.finish();
    totals.cells += cells.len();
    if cells.is_empty() {
        return Err(list.fault("it is empty: `cells` must list at least one cell"));
    }
    if totals.cells > MAX_TOTAL_CELLS {
        let cause = format_args!("too many cells: the limit for a catalogue is {MAX_TOTAL_CELLS}");
        return Err(list.blame(Error::limit(cause)));
    }
    Ok(cells)
}

fn part(entry: Field) -> Result<Part, Fault> {
    let [x, y, z, fill, walls, band, ladder] =
        entry.map("a cell", ["x", "y", "z", "fill", "walls", "band", "ladder"])?;
    let (x, y, z) = (range(x)?, range(y)?, range(z)?);
    let mut part = Part {
        extent: VoxelBox { min: Voxel::new(x[0], y[0], z[0]), max: Voxel::new(x[1], y[1], z[1]) },
        fill: fill.or(0, height)?,
        ladder: ladder.flag()?,
        walls: [None; 4],
    };
    if part.fill == 0 && fill.number().is_some_and(|fill| fill > 0.0) {
        return Err(fill.expected("at least 0.002, which rounds to one height unit"));
    }
    let covered = band.or(Band::WHOLE, read_band)?;
    for side in walls.items() {
        part.walls[side.choice("side", &SIDES)? % 4] = Some(covered);
    }
    if part.walls == [None; 4] {
        if band.given().is_some() {
            return Err(band.fault("`band` is the height of a wall, and this cell has no `walls`"));
        }
        if part.fill == 0 && !part.ladder {
            return Err(
                entry.fault("this cell is empty: give it a `fill` above 0, `walls` or `ladder: true`")
            );
        }
    }
    Ok(part)
}

fn range(field: Field) -> Result<[i32; 2], Fault> {
    let offset = |field: Field| field.whole(-MAX_REACH, MAX_REACH);
    match field.list() {
        Some([first, last]) => match [offset(first)?, offset(last)?] {
            [first, last] if first <= last => Ok([first, last]),
            [first, last] => Err(field
                .fault(format_args!("the range [{first}, {last}] is backwards: write [{last}, {first}]"))),
        },
        None if field.given().is_some() && field.number().is_none() => {
            Err(field.expected("a whole number or a [first, last] range"))
        }
        None => field.or(0, offset).map(|offset| [offset; 2]),
    }
}

fn read_band(field: Field) -> Result<Band, Fault> {
    let [low, high] = field.list().ok_or_else(|| field.expected("[bottom, top], each from 0 to 1"))?;
    let band = Band { low: height(low)?, high: height(high)? };
    if band.low >= band.high {
        return Err(field.fault("`band` covers nothing: its top must be above its bottom"));
    }
    Ok(band)
}

fn height(field: Field) -> Result<u8, Fault> {
    field.scaled(1, HEIGHT_UNITS as u32).map(|units| units as u8)
}
