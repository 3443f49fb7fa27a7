//! The Wallwalk command: run scenarios, check catalogues, serve a world, stage a siege.

mod admin;
mod check;
mod input;
mod inspect;
mod output;
mod run;
mod serve;
mod siege;
mod terrain;
mod token;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Exact rules for walking, sight and collapse in player-built structures.
#[derive(Parser)]
#[command(name = "wallwalk", bin_name = "wallwalk", version)]
enum Command {
    /// Replay a scenario file and print one JSON answer a line.
    Run(run::Args),
    /// Validate a piece catalogue and draw each kind.
    Check(check::Args),
    /// Serve a world over WebSocket.
    Serve(Box<serve::Args>),
    /// Look after a server that is running, or a database's zones.
    Admin(admin::Args),
    /// Sign a token with which a player joins a server.
    Token(token::Args),
    /// Stage a seeded siege and report what its ticks cost.
    Siege(siege::Args),
    /// Turn a height-map picture into a folder of chunks.
    Terrain(terrain::Args),
    /// Say what a save or a store holds, and write it as a scenario.
    Inspect(inspect::Args),
}

fn parse(arguments: Vec<OsString>) -> Command {
    Command::try_parse_from(arguments).unwrap_or_else(|error| {
        let text = error.to_string();
        if error.use_stderr() && output::without_passwords(&text) != text {
            output::complain(text.trim_end());
            std::process::exit(2);
        }
        error.exit()
    })
}

fn main() -> ExitCode {
    let outcome = serve::with_config(Command::command()).and_then(|all| match parse(all) {
        Command::Admin(args) => admin::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::Token(args) => token::run(&args),
        Command::Siege(args) => siege::run(&args),
        Command::Terrain(args) => terrain::run(&args),
        Command::Inspect(args) => inspect::run(&args),
    });
    outcome.unwrap_or_else(|error| {
        output::complain(&format!("error: {error:#}"));
        ExitCode::from(2)
    })
}
