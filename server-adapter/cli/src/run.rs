//! `wallwalk run`: replays a scenario, and prints one JSON answer a line.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use wallwalk_core::files::MAX_BYTES;
use wallwalk_core::op::{Answer, Entry, Scenario, Session, apply};
use wallwalk_core::{Catalogue, ChunkAddress};

/// Replay a scenario file and print one JSON answer a line.
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if every `expect` held, 1 if not, 2 if the file cannot be used.")]
pub struct Args {
    /// The scenario, in JSON or YAML; - reads standard input
    file: PathBuf,
}

/// Replays the scenario. The status is 1 if an `expect` missed; an error means that the file cannot be used.
pub fn run(args: &Args) -> Result<ExitCode> {
    let (name, bytes) = if args.file == Path::new("-") {
        ("standard input".to_owned(), read_all(io::stdin()).context("cannot read standard input")?)
    } else {
        (args.file.display().to_string(), read(&args.file)?)
    };
    let folder = args.file.parent().unwrap_or(Path::new(""));
    let scenario = Scenario::read(&name, &bytes)?;
    let mut session = set_up(&scenario, folder).with_context(|| name.clone())?;

    let mut out = BufWriter::new(io::stdout().lock());
    let mut status = ExitCode::SUCCESS;
    for (index, mut entry) in scenario.entries.into_iter().enumerate() {
        let op = entry.op.name();
        let place = || format!("{name}: do[{index}] ({op})");
        let answer = answer(&mut session, &mut entry, folder).with_context(place)?;
        written(writeln!(out, "{}", answer.to_json()))?;
        for miss in answer.misses(&entry.expect) {
            // In a terminal, a miss then stands under its answer.
            written(out.flush())?;
            crate::complain(&format!("{}: {miss}", place()));
            status = ExitCode::from(1);
        }
    }
    written(out.flush())?;
    Ok(status)
}

fn set_up(scenario: &Scenario, folder: &Path) -> Result<Session> {
    let mut session = Session::new(match &scenario.pieces {
        Some(file) => read_catalogue(&folder.join(file)).context("pieces")?,
        None => Catalogue::builtin(),
    });
    if let Some(chunks) = &scenario.chunks {
        load_chunks(&mut session, &folder.join(chunks)).context("terrain")?;
    }
    for op in &scenario.setup {
        let place = || match op.name() {
            "flat" => "terrain".to_owned(),
            "body" => format!("bodies: {}", op.to_value()["name"]),
            other => other.to_owned(),
        };
        apply(&mut session, op).with_context(place)?;
    }
    Ok(session)
}

pub fn read_catalogue(path: &Path) -> Result<Catalogue> {
    Ok(Catalogue::read(&path.to_string_lossy(), &read(path)?)?)
}

pub fn load_chunks(session: &mut Session, folder: &Path) -> Result<()> {
    let listed: io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    let mut loaded = false;
    for path in paths {
        // Other files are passed over, such as the `._0_0_0.rle` that macOS leaves on other systems' disks.
        let name = path.file_name().and_then(|name| name.to_str());
        if let Some(address) = name.and_then(ChunkAddress::from_file_name) {
            let outcome = session.world_mut().load_chunk(address, &read(&path)?, 0);
            outcome.with_context(|| path.display().to_string())?;
            loaded = true;
        }
    }
    ensure!(loaded, "{} holds no file named X_Y_Z.rle", folder.display());
    Ok(())
}

/// Bad input makes the file unusable, unless its entry expects an error.
fn answer(session: &mut Session, entry: &mut Entry, folder: &Path) -> Result<Answer> {
    if let Some(file) = entry.op.file() {
        let bytes = read(&folder.join(file))?;
        entry.op.supply(bytes);
    }
    match apply(session, &entry.op) {
        Err(error) if entry.expect.contains_key("error") => Ok(Answer::from_error(&error)),
        outcome => Ok(outcome?),
    }
}

/// When the reader has left, as `head` does, the run goes on so that its status still tells.
fn written(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the answers"),
        _ => Ok(()),
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = File::open(path).map_err(Into::into).and_then(read_all);
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

fn read_all(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_BYTES, "it is too large: the limit is {} MiB", MAX_BYTES >> 20);
    Ok(bytes)
}
