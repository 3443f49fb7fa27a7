//! `cargo xtask bench`: gathers every topic's figures into one table.

pub(crate) mod chart;
mod figure;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, Run, cargo};
use crate::{godot, jvm, table, tools, web};
pub use figure::{Figure, Unit};

/// What to measure, and how to print it.
#[derive(clap::Args)]
pub struct Args {
    /// Measure only these: godot, web, jvm, or the name of a file in xtask/bench/src/bin.
    topics: Vec<String>,
    /// Print a JSON list in place of the table.
    #[arg(long)]
    json: bool,
    /// Fail if a target is missed, not only if a topic cannot be measured.
    #[arg(long)]
    strict: bool,
}

/// Measures the topics, going on after one that fails, and prints the figures.
pub fn run(args: &Args) -> Result<()> {
    let files = shell::files(&shell::root().join("xtask/bench/src/bin"), "rs")?;
    let topics = files.iter().map(|file| shell::stem(file)).chain(["godot", "web", "jvm"].map(String::from));

    let mut figures = Vec::new();
    let mut failed = Vec::new();
    for topic in shell::choose(topics.collect(), &args.topics, String::as_str)? {
        eprintln!("\n== {topic}");
        match measure(&topic) {
            Ok(found) => figures.extend(found),
            Err(error) => {
                eprintln!("error: {error:#}");
                failed.push(topic);
            }
        }
    }

    if args.json {
        println!("{}", serde_json::to_string_pretty(&figures)?);
    } else {
        let mut rows = vec![["", "ours", "peer", "ratio", "target"].map(String::from).to_vec()];
        rows.extend(figures.iter().map(Figure::cells));
        table::print(&rows);
    }
    ensure!(failed.is_empty(), "could not measure {}", failed.join(", "));
    let missed = figures.iter().filter(|figure| !figure.met).count();
    ensure!(!args.strict || missed == 0, "targets missed: {missed}");
    Ok(())
}

/// The figures of one topic.
fn measure(topic: &str) -> Result<Vec<Figure>> {
    match topic {
        "godot" => godot::bench(),
        "web" => web::bench(),
        "jvm" => jvm::bench(),
        _ => {
            let lines = tempfile::NamedTempFile::new()?;
            let peer = match topic {
                "recast" | "hunts" => Some(tools::recast()?),
                "sight" => Some(embree()?),
                _ => None,
            };
            cargo("run --release --package wallwalk-bench --bin")
                .envs(peer.map(|prefix| ("WALLWALK_PEER", prefix)))
                .arg(topic)
                .args(matches!(topic, "serve" | "movement" | "zones").then(|| format!("--features={topic}")))
                .env("WALLWALK_BENCH_FIGURES", lines.path())
                .run()?;
            shell::read(lines.path())?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
        }
    }
}

/// The prefix that holds `include/embree4` and Embree's library.
fn embree() -> Result<PathBuf> {
    if let Some(prefix) = shell::setting("WALLWALK_EMBREE") {
        return Ok(prefix);
    }
    let fetch = |prefix: &_| tools::cache::conda(prefix, &["embree=4"]);
    let header = tools::cache::fetch("embree", "include/embree4/rtcore.h", fetch)
        .context("Embree 4 is missing: install it, and set WALLWALK_EMBREE to its prefix")?;
    Ok(header.ancestors().nth(3).context("the header is in a prefix")?.into())
}
