//! Going on without a tool that can be neither found nor fetched.

use std::fmt;
use std::sync::Mutex;

use anyhow::Result;

use crate::shell;

static LEFT_OUT: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// An error's context that says what to install.
#[derive(Debug)]
pub struct Missing(pub String);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Whether a check ran. If it lacked a tool it is noted as left out, but under `CI=true` that is a failure.
pub fn unless_missing(what: &str, outcome: Result<()>) -> Result<bool> {
    let Err(error) = outcome else { return Ok(true) };
    let Some(missing) = error.downcast_ref::<Missing>().filter(|_| !shell::is_ci()) else {
        return Err(error);
    };
    eprintln!("left out {what}: {error:#}");
    left_out(|all| all.push(format!("  {what}: {missing}")));
    Ok(false)
}

/// How many checks have been left out so far.
pub fn count_left_out() -> usize {
    left_out(|all| all.len())
}

/// Says what was left out, if anything was.
pub fn tell_left_out() {
    let mut all = left_out(std::mem::take);
    all.sort();
    all.dedup();
    if !all.is_empty() {
        println!("\nLeft out:\n{}", all.join("\n"));
        println!("On Debian with micromamba on PATH, `.ci/run` installs them all and runs every check.");
    }
}

fn left_out<T>(work: impl FnOnce(&mut Vec<String>) -> T) -> T {
    work(&mut LEFT_OUT.lock().expect("nothing panics while it is held"))
}
