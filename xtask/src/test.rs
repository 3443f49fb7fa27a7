//! `cargo xtask test`: every check, in stages.

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::cross::System;
use crate::shell::{self, Run, cargo, cargo_in};
use crate::{cross, dist, godot, golden, jvm, table, tools, web};

/// Which stages to run.
#[derive(clap::Args)]
pub struct Args {
    /// Run only these: fmt, clippy, workflow, unit, doc, no-std, godot, web, jvm, golden, cases, packages.
    stages: Vec<String>,
    /// Add the stages for other systems: bare-metal, windows, arm, emulated-golden, shipped.
    #[arg(long)]
    cross: bool,
}

type Stage = (&'static str, fn() -> Result<()>);

const STAGES: [Stage; 12] = [
    ("fmt", || cargo("fmt --all --check").run().and(cargo_in(NO_STD_PROOF, "fmt --check")?.run())),
    ("clippy", || cargo("clippy --workspace --all-targets --all-features -- -D warnings").run()),
    ("workflow", || tools::ACTIONLINT.command()?.current_dir(shell::root()).run()),
    ("unit", || cargo_test("--tests").and(cargo("test --package wallwalk-bench --lib").run())),
    ("doc", || cargo_test("--doc")),
    ("no-std", without_std),
    ("godot", godot::test),
    ("web", web::test),
    ("jvm", jvm::test),
    ("golden", || golden::run(&golden::Args::default())),
    ("cases", outside_cases),
    ("packages", dist::test),
];

const CROSS_STAGES: [Stage; 5] = [
    ("bare-metal", on_bare_metal),
    ("windows", || cross::test(System::WINDOWS)),
    ("arm", || cross::test(System::ARM)),
    ("emulated-golden", golden::run_emulated),
    ("shipped", dist::test_cross),
];

const NO_STD_PROOF: &str = "xtask/no-std";
const NO_STD_FEATURES: [&str; 8] = ["zones", "blueprints", "meshes", "sync", "op", "zlib", "demo", "schema"];

/// Runs the stages, going on after one that fails, and prints a summary.
pub fn run(args: &Args) -> Result<()> {
    let mut summary = Vec::new();
    let mut failed = Vec::new();
    let all = STAGES.into_iter().chain(CROSS_STAGES.into_iter().filter(|_| args.cross));
    for (name, stage) in shell::choose(all.collect(), &args.stages, |stage| stage.0)? {
        eprintln!("\n== {name}");
        let (start, left_out) = (Instant::now(), tools::count_left_out());
        let verdict = match tools::unless_missing(name, stage()) {
            Ok(false) => "left out".to_owned(),
            Ok(true) => if tools::count_left_out() > left_out { "see below" } else { "ok" }.to_owned(),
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
    let flag = if args.cross { " --cross" } else { "" };
    ensure!(failed.is_empty(), "to run what failed again: cargo xtask test{flag} {}", failed.join(" "));
    Ok(())
}

/// The bindings are tested from their own languages, in their own stages.
fn cargo_test(what: &str) -> Result<()> {
    let crates =
        ["wallwalk-core", "wallwalk-server", "wallwalk", "xtask"].map(|name| format!("--package={name}"));
    cargo("test --all-features --no-fail-fast").arg(what).args(crates).run()
}

/// Builds core with no feature, and with each that needs no std.
fn without_std() -> Result<()> {
    let rules = cargo_in(NO_STD_PROOF, "tree --edges normal")?.read()?;
    ensure!(
        !rules.contains("serde_json") && !rules.contains("base64"),
        "the rules alone use too much:\n{rules}"
    );
    cargo_in(NO_STD_PROOF, "clippy -- -D warnings")?.run()?;
    NO_STD_FEATURES.iter().try_for_each(|feature| {
        cargo_in(NO_STD_PROOF, &format!("check --features wallwalk-core/{feature}"))?.run()
    })
}

/// Builds core, with all of those features, for a processor that has no operating system and so no std.
fn on_bare_metal() -> Result<()> {
    const TARGET: &str = "thumbv7em-none-eabihf";
    tools::rust_target(TARGET)?;
    let features = NO_STD_FEATURES.map(|feature| format!("--features=wallwalk-core/{feature}"));
    cargo_in(NO_STD_PROOF, "build --target")?.arg(TARGET).args(features).run()
}

fn outside_cases() -> Result<()> {
    let Some(data) = shell::outside_data("the outside cases")? else { return Ok(()) };
    let folder = data.join("cases");
    let files = shell::files(&folder, "json")?;
    ensure!(!files.is_empty(), "{} holds no scenario", folder.display());
    golden::run(&golden::Args { files, ..Default::default() })
}
