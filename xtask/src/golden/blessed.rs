//! The project's own golden files, and their stored answers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::case::{Case, Step};
use crate::shell;

const CELLS: &str = "structure-cells.golden";

/// Every scenario under `folder`, and the case that asks for the built-in kinds' cells.
pub fn cases(folder: &Path) -> Result<Vec<Case>> {
    let files = shell::files(&folder.join("scenarios"), "json")?;
    let steps = vec![Step::new("the built-in kinds", json!({"op": "cells"}))];
    let cells = Case { name: CELLS.to_owned(), pieces: None, steps };
    files.iter().map(|file| Case::read(file)).chain([Ok(cells)]).collect()
}

/// The stored answers to `case`.
pub fn read(folder: &Path, case: &Case) -> Result<Vec<Value>> {
    let path = path(folder, case);
    let text = shell::read(&path).context("it has no answers; `cargo xtask golden --bless` writes them")?;
    let values = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<Vec<Value>, _>>();
    let values = values.with_context(|| path.display().to_string())?;
    Ok(if case.name == CELLS { values.iter().map(|cells| json!({"cells": cells})).collect() } else { values })
}

/// Stores `answers` as the right ones.
pub fn write(folder: &Path, case: &Case, answers: &[Value]) -> Result<()> {
    if read(folder, case).is_ok_and(|stored| stored == answers) {
        return Ok(());
    }
    let text = if case.name == CELLS {
        // One kind a line, so that a diff shows which kinds changed.
        let kinds =
            answers.first().and_then(|answer| answer["cells"].as_object()).context("no cells came")?;
        let lines: Vec<_> = kinds.iter().map(|(kind, turns)| format!("  {}: {turns}", json!(kind))).collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    } else {
        answers.iter().map(|answer| format!("{answer}\n")).collect()
    };
    shell::write(&path(folder, case), text)
}

fn path(folder: &Path, case: &Case) -> PathBuf {
    match case.name.as_str() {
        CELLS => folder.join(format!("{CELLS}.json")),
        name => folder.join(format!("answers/{name}.jsonl")),
    }
}
