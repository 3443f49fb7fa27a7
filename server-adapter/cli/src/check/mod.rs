//! `wallwalk check`: validates a catalogue and draws its kinds.

mod plan;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use wallwalk_core::pieces::{Bearing, Catalogue, Kind, KindId, Material};
use wallwalk_core::space::Turns;

use crate::input::read_catalogue;
use crate::output::written;
use plan::{LEGEND, draw};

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

pub fn run(args: &Args) -> Result<ExitCode> {
    let (catalogue, name) = (read_catalogue(&args.catalogue)?, args.catalogue.display().to_string());
    let kinds: Vec<_> = if args.kind.is_empty() {
        (0..catalogue.kinds().len() as u16).map(KindId::from_index).collect()
    } else {
        args.kind.iter().map(|kind| catalogue.kind_id(kind)).collect::<Result<_, _>>().context(name)?
    };
    written(report(&mut BufWriter::new(io::stdout().lock()), args, &catalogue, &kinds))?;
    Ok(ExitCode::SUCCESS)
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
    writeln!(
        out,
        "\n{:width$}  weight  down-strength  side-strength  hang-strength  build-ticks  decay  upgrades",
        "material"
    )?;
    for Material { name, bearing, build_ticks, decay, upgrades, .. } in materials {
        let Bearing { weight, down_strength: down, side_strength: side, hang_strength: hang, .. } = bearing;
        let upgrades: Vec<_> = upgrades.iter().map(|id| printable(&materials[id.index()].name)).collect();
        let (name, upgrades) = (printable(name), upgrades.join(", "));
        let line = format!(
            "{name:width$}  {weight:<6}  {down:<13}  {side:<13}  {hang:<13}  {build_ticks:<11}  {decay:<5}  {upgrades}"
        );
        writeln!(out, "{}", line.trim_end())?;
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
    let flags = kind.plays.iter().fold(flags, |flags, part| format!("{flags}, plays {part}"));
    let blocked: Vec<_> = kind.blocks.iter_names().map(|(name, _)| name.to_lowercase()).collect();
    if blocked.is_empty() || cells.iter().all(|cell| cell.fill == 0 && cell.edges() == 0) {
        format!("{flags}; blocks nothing")
    } else {
        format!("{flags}; blocks {}", blocked.join(", "))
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
