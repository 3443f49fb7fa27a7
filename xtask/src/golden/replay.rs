//! Handing a job to a target, and reading what it wrote.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::case::Case;
use crate::shell;

/// Somewhere that the rules run. golden/README.md gives the formats of its two files.
#[derive(Clone, Copy)]
pub struct Target {
    /// The word after `--target`.
    pub name: &'static str,
    /// Whether it gets each op ready for a typed call, and gives back the members of a record.
    pub is_typed: bool,
    /// Whether answers pass through 32-bit floats, and so are compared in the rules' units.
    pub narrow_floats: bool,
    /// Builds the target, replays the file `job` and writes the file `out`. Both paths are absolute.
    pub replay: fn(job: &Path, out: &Path) -> Result<()>,
}

/// What a target made of a job.
pub struct Replay {
    /// The answers to each case, in the job's order. Too few, if the target stopped early.
    pub answers: Vec<Vec<Value>>,
    /// Whether it ran to its end and wrote a well-formed file.
    pub outcome: Result<()>,
}

impl Target {
    /// Replays the `ops` of each case, leaving the job and the answers in `folder` for whoever has to debug them.
    pub(super) fn run(&self, cases: &[Case], ops: impl Fn(usize) -> Value, folder: &Path) -> Result<Replay> {
        let (job, out) =
            (folder.join(format!("{}.job.json", self.name)), folder.join(format!("{}.jsonl", self.name)));
        let scenario = |(index, case): (usize, &Case)| json!({"name": case.name, "pieces": case.pieces, "ops": ops(index)});
        let scenarios: Vec<_> = cases.iter().enumerate().map(scenario).collect();
        shell::write(&job, json!({"scenarios": scenarios}).to_string())?;
        shell::write(&out, "")?;
        let ran = (self.replay)(&job, &out);

        let mut answers = Vec::new();
        let parsed = split(&shell::read(&out)?, cases, &mut answers);
        answers.resize(cases.len(), Vec::new());
        Ok(Replay { answers, outcome: ran.and(parsed) })
    }
}

fn split(text: &str, cases: &[Case], answers: &mut Vec<Vec<Value>>) -> Result<()> {
    for line in text.lines() {
        // A line that is not JSON is kept as text, so that it shows as that op's wrong answer.
        let value = serde_json::from_str(line).unwrap_or_else(|_| Value::from(line));
        match (value.get("scenario"), answers.last_mut()) {
            (None, Some(list)) => list.push(value),
            (name, _) => {
                let next = cases.get(answers.len()).map(|case| Value::from(case.name.as_str()));
                ensure!(name.is_some() && name == next.as_ref(), "its output has a line out of turn: {line}");
                answers.push(Vec::new());
            }
        }
    }
    Ok(())
}
