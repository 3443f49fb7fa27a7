//! `wallwalk check`: validates a catalogue and draws its kinds.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use wallwalk_core::files::MAX_BYTES;
use wallwalk_core::pieces::{Band, Catalogue, Cell, Kind, KindId, Material};
use wallwalk_core::space::{Side, Turns, VoxelBox, height_to_metres};

/// Layers stand side by side while they fit in this many characters.
const PAGE_WIDTH: usize = 80;
/// A plan with more tiles than this along a side would not fit a terminal.
const LARGEST_PLAN: i32 = 32;

const LEGEND: &str = "\
Plans are seen from above, one for each layer: x runs east (right), y north (up).
  ███ solid    .50 filled to 0.5 m    H ladder    · open
  ┃ ━━━ wall on a border    a, b… wall over part of the metre";

/// Validate a piece catalogue and draw each kind.
#[derive(clap::Args)]
pub struct Args {
    /// The catalogue, in YAML or JSON
    catalogue: PathBuf,
    /// Draw only this kind (may be repeated)
    #[arg(long, value_name = "NAME")]
    kind: Vec<String>,
    /// Draw the kinds after this many quarter turns
    #[arg(long, default_value_t = 0, value_name = "N", allow_negative_numbers = true)]
    turns: i32,
    /// Only validate: print one line and draw nothing
    #[arg(short, long)]
    quiet: bool,
}

/// Checks the catalogue. The status is 2 if it cannot be used; an error means that the output failed.
pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (catalogue, kinds) = match load(args) {
        Ok(loaded) => loaded,
        Err(error) => {
            // With standard error closed, the status still tells.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            return Ok(ExitCode::from(2));
        }
    };
    match report(&mut BufWriter::new(io::stdout().lock()), args, &catalogue, &kinds) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the report"),
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn load(args: &Args) -> anyhow::Result<(Catalogue, Vec<KindId>)> {
    let name = printable(&args.catalogue.to_string_lossy());
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the reader to refuse the file.
    File::open(&args.catalogue)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    let catalogue = Catalogue::read(&name, &bytes)?;
    let kinds = if args.kind.is_empty() {
        (0..catalogue.kinds().len() as u16).map(KindId::from_index).collect()
    } else {
        args.kind.iter().map(|kind| catalogue.kind_id(kind)).collect::<Result<_, _>>().context(name)?
    };
    Ok((catalogue, kinds))
}

fn report(out: &mut impl Write, args: &Args, catalogue: &Catalogue, kinds: &[KindId]) -> io::Result<()> {
    if !args.quiet {
        materials(out, catalogue.materials())?;
        writeln!(out, "\n{LEGEND}\n")?;
        for &id in kinds {
            let kind = &catalogue.kinds()[id.index()];
            let material = printable(&catalogue.materials()[kind.material.index()].name);
            let hp = catalogue.full_hp(id, kind.material);
            writeln!(out, "{}: {material}, {hp} HP{}", printable(&kind.name), traits(kind))?;
            draw(out, kind, Turns::new(args.turns))?;
        }
    }
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    writeln!(
        out,
        "ok: {}, {}, fingerprint {:016x}",
        count(catalogue.kinds().len(), "kind"),
        count(catalogue.materials().len(), "material"),
        catalogue.fingerprint()
    )?;
    out.flush()
}

fn materials(out: &mut impl Write, materials: &[Material]) -> io::Result<()> {
    let width =
        materials.iter().map(|material| printable(&material.name).chars().count()).fold(8, usize::max);
    writeln!(
        out,
        "{:width$}  toughness  vertical-loss  horizontal-loss  min-stability  burn-rate",
        "material"
    )?;
    for material in materials {
        let (name, burn_rate) = (printable(&material.name), material.burn_rate);
        let toughness = f64::from(material.toughness) / f64::from(Material::TOUGHNESS_UNITS);
        let [vertical, horizontal, least] =
            [material.vertical_loss, material.horizontal_loss, material.min_stability]
                .map(|thousandths| f64::from(thousandths) / 1000.0);
        writeln!(
            out,
            "{name:width$}  {toughness:<9}  {vertical:<13}  {horizontal:<15}  {least:<13}  {burn_rate}"
        )?;
    }
    Ok(())
}

fn traits(kind: &Kind) -> String {
    let cells = kind.cells(Turns::default());
    let flags = [
        (kind.is_slab(), ", slab"),
        (kind.light, ", light"),
        (kind.door && cells.iter().any(|cell| cell.edges() != 0), ", door"),
        (kind.door && kind.is_slab(), ", hatch"),
    ];
    let flags: String = flags.iter().filter(|(set, _)| *set).map(|(_, word)| *word).collect();
    let blocked: Vec<_> = kind.blocks.iter_names().map(|(name, _)| name.to_lowercase()).collect();
    if blocked.is_empty() || cells.iter().all(|cell| cell.fill == 0 && cell.edges() == 0) {
        format!("{flags}; blocks nothing")
    } else {
        format!("{flags}; blocks {}", blocked.join(", "))
    }
}

fn draw(out: &mut impl Write, kind: &Kind, turns: Turns) -> io::Result<()> {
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

/// A name with its control characters as text, so that a file cannot drive the terminal.
fn printable(name: &str) -> String {
    let show = |letter: char| match letter {
        '\\' | '\'' | '"' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    name.chars().map(show).collect()
}
