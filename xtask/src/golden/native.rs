//! The target that the others are held to: core itself.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use wallwalk_core::Catalogue;
use wallwalk_core::op::{Answer, Op, Session, apply};

use super::Target;
use crate::shell;

pub const TARGET: Target = Target { name: "native", is_typed: false, narrow_floats: false, replay };

pub fn session(catalogue: Option<&Path>) -> Result<Session> {
    let Some(file) = catalogue else { return Ok(Session::new(Catalogue::builtin())) };
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(Session::new(Catalogue::read(&file.to_string_lossy(), &bytes)?))
}

pub fn answer(session: &mut Session, op: &Value) -> Value {
    let outcome = Op::from_value(op.clone()).and_then(|op| apply(session, &op));
    outcome.unwrap_or_else(|error| Answer::from_error(&error)).into()
}

fn replay(job: &Path, out: &Path) -> Result<()> {
    let (job, mut lines): (Value, String) = (serde_json::from_str(&shell::read(job)?)?, String::new());
    for scenario in job["scenarios"].as_array().into_iter().flatten() {
        let mut session = session(scenario["pieces"].as_str().map(Path::new))?;
        let answers = scenario["ops"].as_array().into_iter().flatten().map(|op| answer(&mut session, op));
        lines.extend(
            [json!({"scenario": scenario["name"]})]
                .into_iter()
                .chain(answers)
                .map(|line| format!("{line}\n")),
        );
    }
    shell::write(out, lines)
}
