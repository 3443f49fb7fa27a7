//! gdtoolkit's linter and formatter, over all the GDScript.

use std::process::Command;

use anyhow::{Context, Result};

use crate::generate::is_generated;
use crate::shell::{self, Run};
use crate::tools::{Missing, cache};

const PACKAGE: &str = "gdtoolkit==4.5.0";

pub fn run() -> Result<()> {
    let gdlint = cache::from_pypi("gdtoolkit", "gdlint", &[PACKAGE])
        .context(Missing("gdlint is missing: install Python 3 with venv".into()))?;
    let gdformat = gdlint.with_file_name("gdformat");
    // Both read their settings from the folder that they run in.
    let folder = shell::root().join("godot-ext");
    let sources = ["addon", "bench", "demo", "tests", "../golden/godot"];
    let linted = Command::new(&gdlint).current_dir(&folder).args(sources).run();
    let files = sources.iter().chain(&["parts"]).map(|source| shell::files_under(&folder.join(source)));
    let mut files = files.collect::<Result<Vec<_>>>()?.concat();
    files.retain(|file| file.extension().is_some_and(|found| found == "gd") && !is_generated(file));
    linted.and(Command::new(gdformat).current_dir(&folder).arg("--check").args(files).run())
}
