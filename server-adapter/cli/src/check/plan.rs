//! A kind's layers, drawn as text.

use std::io::{self, Write};

use wallwalk_core::pieces::{Band, Cell, Kind};
use wallwalk_core::space::{Side, Turns, VoxelBox, height_to_metres};

/// Layers stand side by side while they fit in this many characters.
const PAGE_WIDTH: usize = 80;
/// A plan with more tiles than this along a side would not fit a terminal.
const LARGEST_PLAN: i32 = 32;

pub const LEGEND: &str = "\
Plans are seen from above, one for each layer: x runs east (right), y north (up).
  ███ solid    .50 filled to 0.5 m    H ladder    · open
  ┃ ━━━ wall on a border    a, b… wall over part of the metre";

pub fn draw(out: &mut impl Write, kind: &Kind, turns: Turns) -> io::Result<()> {
    let mut plan = Plan { cells: kind.cells(turns), bounds: kind.bounds(turns), bands: Vec::new() };
    let VoxelBox { min, max } = plan.bounds;
    let (length, width) = (max.x - min.x + 1, max.y - min.y + 1);
    if length.max(width) > LARGEST_PLAN {
        return writeln!(out, "  {length} by {width} tiles: plans are drawn up to {LARGEST_PLAN} a side\n");
    }
    // Layers that look alike share one plan.
    let mut layers: Vec<(i32, i32, Vec<String>)> = Vec::new();
    for z in min.z..=max.z {
        let lines = plan.layer(z);
        match layers.last_mut() {
            Some((_, top, below)) if *below == lines => *top = z,
            _ => layers.push((z, z, lines)),
        }
    }
    let column = (4 * length as usize + 10).max(16);
    for shelf in layers.chunks((PAGE_WIDTH / column).max(1)) {
        let titles = shelf.iter().map(|(bottom, top, _)| {
            if bottom == top { format!("  z {bottom}") } else { format!("  z {bottom} to {top}") }
        });
        writeln!(out, "{}", side_by_side(titles, column))?;
        for row in 0..shelf[0].2.len() {
            writeln!(out, "{}", side_by_side(shelf.iter().map(|(_, _, lines)| lines[row].clone()), column))?;
        }
    }
    for (letter, band) in ('a'..='z').zip(&plan.bands) {
        let [low, high] =
            [band.low, band.high].map(|units| (height_to_metres(units.into()) * 100.0).round() / 100.0);
        writeln!(out, "  {letter}: wall from {low} to {high} m in its layer")?;
    }
    if plan.bands.len() > 26 {
        writeln!(out, "  *: wall over another part of the metre")?;
    }
    writeln!(out)
}

fn side_by_side(parts: impl Iterator<Item = String>, column: usize) -> String {
    parts.map(|part| format!("{part:column$}")).collect::<String>().trim_end().to_owned()
}

/// One kind's layers as text, with a letter for each band that is not the whole metre.
struct Plan<'a> {
    cells: &'a [Cell],
    bounds: VoxelBox,
    bands: Vec<Band>,
}

impl Plan<'_> {
    /// Every wall has a cell on both sides, so only the borders inside the bounds need drawing.
    fn layer(&mut self, z: i32) -> Vec<String> {
        let VoxelBox { min, max } = self.bounds;
        let mut lines = Vec::new();
        for y in (min.y..=max.y).rev() {
            let (mut row, mut border) = (format!("  {y:>3} "), " ".repeat(6));
            for x in min.x..=max.x {
                let found = self.cells.binary_search_by_key(&[x, y, z], |cell| cell.offset.into());
                let cell = found.map(|index| self.cells[index]).unwrap_or_default();
                row += &content(&cell);
                row.push(self.wall(cell.wall(Side::East), '┃'));
                border.extend([self.wall(cell.wall(Side::South), '━'); 3]);
                border.push(' ');
            }
            lines.push(row);
            if self.cells.iter().any(|cell| cell.offset.y == y && cell.wall(Side::South).is_some()) {
                lines.push(border);
            }
        }
        lines.push((min.x..=max.x).fold(" ".repeat(4), |axis, x| format!("{axis}{x:>4}")));
        lines
    }

    fn wall(&mut self, wall: Option<Band>, whole: char) -> char {
        match wall {
            None => ' ',
            Some(Band::WHOLE) => whole,
            Some(band) => {
                if !self.bands.contains(&band) {
                    self.bands.push(band);
                }
                ('a'..='z')
                    .zip(&self.bands)
                    .find(|(_, known)| **known == band)
                    .map_or('*', |(letter, _)| letter)
            }
        }
    }
}

fn content(cell: &Cell) -> String {
    match cell.fill {
        0 if cell.ladder => " H ".into(),
        0 => " · ".into(),
        u8::MAX => "███".into(),
        fill => format!(".{:02}", (height_to_metres(fill.into()) * 100.0).round().clamp(1.0, 99.0)),
    }
}
