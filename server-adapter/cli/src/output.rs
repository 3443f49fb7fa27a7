//! Writing to a terminal, or to a pipe that may close.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

/// A reader that has left, as `head` does, is no failure: the command goes on, so that its status still tells.
pub fn written(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Writes to standard error. A control character from a file is shown, so that the terminal does not act on it.
pub fn complain(message: &str) {
    let mut shown = String::new();
    for letter in message.chars() {
        if letter.is_control() && letter != '\n' {
            shown.extend(letter.escape_debug());
        } else {
            shown.push(letter);
        }
    }
    // `eprintln!` would panic on a closed pipe.
    let _ = writeln!(io::stderr(), "{shown}");
}
