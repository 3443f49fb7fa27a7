//! `wallwalk run`: replays a scenario, and prints one JSON answer a line.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use wallwalk_core::Catalogue;
use wallwalk_core::op::{Answer, Entry, Scenario, Session, apply};

use crate::input::{load_chunks, read, read_all, read_catalogue, read_data};
use crate::output::{complain, written};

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
            complain(&format!("{}: {miss}", place()));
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
        load_chunks(session.world_mut(), &folder.join(chunks)).context("terrain")?;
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

/// Bad input makes the file unusable, unless its entry expects an error.
fn answer(session: &mut Session, entry: &mut Entry, folder: &Path) -> Result<Answer> {
    if let Some(file) = entry.op.file() {
        let bytes = read_data(&folder.join(file))?;
        entry.op.supply(bytes);
    }
    match apply(session, &entry.op) {
        Err(error) if entry.expect.contains_key("error") => Ok(Answer::from_error(&error)),
        outcome => Ok(outcome?),
    }
}
