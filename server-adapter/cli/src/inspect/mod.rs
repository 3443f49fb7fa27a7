//! `wallwalk inspect`: says what a save or a store holds, and writes it as a scenario.

mod scenario;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use wallwalk_core::world::SAVE_MAGIC;
use wallwalk_core::{Piece, VoxelBox, World, Zone};
use wallwalk_server::store::Store;

use crate::input::{begins_with, catalogue_or_builtin, read_data};
use crate::output::written;

/// The most names in one line.
const LISTED: usize = 8;

/// Say what a save or a store holds, and write it as a scenario.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// A save, or a server's SQLite file, which may be in use. It is only read
    file: PathBuf,
    /// The piece catalogue that it was made with, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pieces: Option<PathBuf>,
    /// Write it to this new file as a scenario
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// The scenario's ground: a folder of X_Y_Z.rle chunks
    #[arg(long, value_name = "DIR", requires = "scenario", group = "ground")]
    terrain: Option<PathBuf>,
    /// The scenario's ground: that of `wallwalk serve` with this seed
    #[arg(long, value_name = "N", requires = "scenario", group = "ground")]
    seed: Option<u64>,
    /// The scenario's ground: level, at this height
    #[arg(long, value_name = "METRES", requires = "scenario", group = "ground")]
    flat: Option<f64>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut zone = Zone::new(World::new(catalogue_or_builtin(args.pieces.as_deref())?));
    let what = open(args, &mut zone)?;
    written(writeln!(io::stdout(), "{}: {what}", args.file.display()))?;
    for (name, text) in summary(&zone) {
        written(writeln!(io::stdout(), "{name:<11}{text}"))?;
    }
    if let Some(path) = &args.scenario {
        scenario::write(&zone, args, path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Reads the file into a zone, and says what it is.
fn open(args: &Args, zone: &mut Zone) -> Result<String> {
    let name = args.file.display();
    let read = if begins_with(&args.file, &SAVE_MAGIC)? {
        let bytes = read_data(&args.file)?;
        zone.restore(&bytes).with_context(|| name.to_string()).map(|()| {
            format!(
                "a save of version {}, at tick {}",
                u16::from_le_bytes([bytes[4], bytes[5]]),
                zone.world().ticks()
            )
        })
    } else if begins_with(&args.file, b"SQLite format 3\0")? {
        Store::read(&args.file, zone)
            .map(|version| format!("a store of version {version}"))
            .map_err(Into::into)
    } else {
        bail!("{name} is neither a save nor a store");
    };
    match read {
        Err(error) if args.pieces.is_none() && format!("{error:#}").contains("unknown") => {
            bail!("{error:#}. Give its catalogue with --pieces")
        }
        read => read,
    }
}

fn summary(zone: &Zone) -> Vec<(&'static str, String)> {
    let (world, catalogue) = (zone.world(), zone.world().catalogue());
    let pieces: Vec<Piece> = world.pieces().collect();
    let count = |is: fn(&Piece) -> bool| pieces.iter().filter(|piece| is(piece)).count();
    let (hurt, burning, doomed) =
        (count(|it| it.hp < it.full_hp), count(|it| it.burning), count(Piece::is_doomed));
    let owner = |piece: &Piece| piece.owner.map_or("nobody".into(), |owner| format!("#{owner}"));
    let volume = |VoxelBox { min, max }| (max.z - min.z + 1) as u64;
    let with_orders = zone.entities().filter(|entity| zone.orders(entity.id).is_some()).count();
    let area =
        extent(zone).map(|VoxelBox { min, max }| format!("({}, {}) to ({}, {})", min.x, min.y, max.x, max.y));
    let lines = [
        ("pieces", format!("{}: {hurt} damaged, {burning} burning, {doomed} doomed", pieces.len())),
        ("kinds", tally(pieces.iter().map(|piece| &catalogue.kinds()[piece.kind.index()].name))),
        ("materials", tally(pieces.iter().map(|piece| &catalogue.materials()[piece.material.index()].name))),
        ("owners", tally(pieces.iter().map(owner))),
        ("claims", zone.claims().count().to_string()),
        ("edits", format!("{} voxels", world.edits().map(|(area, _)| volume(area)).sum::<u64>())),
        ("entities", format!("{}: {with_orders} with orders", zone.entity_count())),
        (
            "players",
            Some(zone.profiles().count()).filter(|&it| it > 0).map(|it| it.to_string()).unwrap_or_default(),
        ),
        ("bodies", world.bodies().len().to_string()),
        ("tiles", area.unwrap_or_default()),
    ];
    lines.into_iter().filter(|(_, text)| !text.is_empty()).collect()
}

/// The box round its pieces, edits and entities.
fn extent(zone: &Zone) -> Option<VoxelBox> {
    let world = zone.world();
    let feet = zone.entities().map(|entity| wallwalk_core::Voxel::new(entity.at.x, entity.at.y, 0));
    let pieces = world.pieces().filter_map(|piece| world.piece_bounds(piece.id));
    let boxes = pieces.chain(world.edits().map(|(area, _)| area)).chain(feet.map(|at| VoxelBox::new(at, at)));
    boxes.reduce(VoxelBox::union)
}

/// The commonest names, each with its count.
fn tally<Name: Ord + ToString>(names: impl Iterator<Item = Name>) -> String {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_insert(0_usize) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let listed = counts
        .iter()
        .take(LISTED)
        .map(|(name, count)| format!("{} {count}", name.to_string().escape_debug()));
    let more = (counts.len() > LISTED).then(|| format!("and {} more", counts.len() - LISTED));
    listed.chain(more).collect::<Vec<_>>().join(", ")
}
