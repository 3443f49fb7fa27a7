//! `cargo xtask test`: every check, in stages.

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::shell::{self, Run, cargo, cargo_in};
use crate::{dist, godot, golden, jvm, table, web};

/// Which stages to run.
#[derive(clap::Args)]
pub struct Args {
    /// Run only these: fmt, clippy, unit, doc, no-std, godot, web, jvm, golden, cases, packages.
    stages: Vec<String>,
}

type Stage = (&'static str, fn() -> Result<()>);

const STAGES: [Stage; 11] = [
    ("fmt", || everywhere("fmt --all --check", "fmt --check")),
    ("clippy", || {
        everywhere("clippy --workspace --all-targets --all-features -- -D warnings", "clippy -- -D warnings")
    }),
    ("unit", || cargo_test("--tests").and(cargo("test --package wallwalk-bench --lib").run())),
    ("doc", || cargo_test("--doc")),
    ("no-std", || cargo_in(NO_STD_PROOF, "check")?.run()),
    ("godot", godot::test),
    ("web", web::test),
    ("jvm", jvm::test),
    ("golden", || golden::run(&golden::Args::default())),
    ("cases", outside_cases),
    ("packages", dist::test),
];

const NO_STD_PROOF: &str = "xtask/no-std";

/// Runs the stages, going on after one that fails, and prints a summary.
pub fn run(args: &Args) -> Result<()> {
    let mut summary = Vec::new();
    let mut failed = Vec::new();
    for (name, stage) in shell::choose(STAGES.to_vec(), &args.stages, |stage| stage.0)? {
        eprintln!("\n== {name}");
        let start = Instant::now();
        let verdict = match stage() {
            Ok(()) => "ok".to_owned(),
            Err(error) => {
                eprintln!("error: {error:#}");
                failed.push(name);
                "FAILED".to_owned()
            }
        };
        summary.push(vec![name.to_owned(), verdict, format!("{:.0} s", start.elapsed().as_secs_f64())]);
    }
    println!();
    table::print(&summary);
    ensure!(failed.is_empty(), "to run what failed again: cargo xtask test {}", failed.join(" "));
    Ok(())
}

/// The bindings are tested from their own languages, in their own stages.
fn cargo_test(what: &str) -> Result<()> {
    let crates =
        ["wallwalk-core", "wallwalk-server", "wallwalk", "xtask"].map(|name| format!("--package={name}"));
    cargo("test --all-features --no-fail-fast").arg(what).args(crates).run()
}

/// Runs one cargo command on the workspace, and another in the crate that is outside it.
fn everywhere(in_workspace: &str, outside: &str) -> Result<()> {
    cargo(in_workspace).run().and(cargo_in(NO_STD_PROOF, outside)?.run())
}

fn outside_cases() -> Result<()> {
    let Some(data) = shell::outside_data("the outside cases")? else { return Ok(()) };
    let folder = data.join("cases");
    let files = shell::files(&folder, "json")?;
    ensure!(!files.is_empty(), "{} holds no scenario", folder.display());
    golden::run(&golden::Args { files, ..Default::default() })
}
