//! The Wallwalk command: run scenarios, check catalogues, serve a world, stage a siege.

mod run;
mod serve;
mod siege;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Exact rules for walking, sight and collapse in player-built structures.
#[derive(Parser)]
#[command(name = "wallwalk", version)]
enum Command {
    /// Replay a scenario file and print one JSON answer a line.
    Run(run::Args),
    /// Serve a world over WebSocket.
    Serve(serve::Args),
    /// Stage a seeded siege and report what its ticks cost.
    Siege(siege::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(args) => run::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::Siege(args) => siege::run(&args),
    };
    outcome.unwrap_or_else(|error| {
        // `eprintln!` would panic on a closed pipe.
        let _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::from(2)
    })
}
