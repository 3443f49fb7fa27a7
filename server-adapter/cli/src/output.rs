//! Writing to a terminal, or to a pipe that may close.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use wallwalk_server::postgres::Database;

/// A reader that has left, as `head` does, is no failure: the command goes on, so that its status still tells.
pub fn written(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Cuts each line short at a database's URL that may hold a password, wherever that was given by mistake.
pub fn without_passwords(message: &str) -> String {
    let cut = |line: &str| {
        let lower = line.to_ascii_lowercase();
        let is_url = |&(at, _): &(usize, &str)| {
            Database::is_url(&lower[at..]) && !line[at..].starts_with("postgres://USER:")
        };
        let holds_one = |&at: &usize| lower[at..].contains('@') || lower[at..].contains("password=");
        let start = lower.match_indices("postgres").find(is_url).map(|it| it.0).filter(holds_one);
        start.map_or(line.into(), |at| format!("{}postgres://…", &line[..at]))
    };
    message.split('\n').map(cut).collect::<Vec<String>>().join("\n")
}

/// Writes to standard error. A control character from a file is shown, so that the terminal does not act on it.
pub fn complain(message: &str) {
    let mut shown = String::new();
    for letter in without_passwords(message).chars() {
        if letter.is_control() && letter != '\n' {
            shown.extend(letter.escape_debug());
        } else {
            shown.push(letter);
        }
    }
    // `eprintln!` would panic on a closed pipe.
    let _ = writeln!(io::stderr(), "{shown}");
}
