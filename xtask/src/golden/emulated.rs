//! The targets of `--cross`: the command and the addon's library as they are shipped, on Windows and on ARM.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wallwalk_core::op::Op;

use super::{Target, native};
use crate::cross::System;
use crate::godot;
use crate::shell::{self, Run};

pub const TARGETS: [Target; 4] = [
    target("windows", |job, out| through_command(System::WINDOWS, job, out)),
    target("windows-abi", |job, out| through_library(System::WINDOWS, job, out)),
    target("arm", |job, out| through_command(System::ARM, job, out)),
    target("arm-abi", |job, out| through_library(System::ARM, job, out)),
];

const fn target(name: &'static str, replay: fn(&Path, &Path) -> Result<()>) -> Target {
    Target { name, is_typed: false, narrow_floats: false, replay }
}

fn through_library(system: System, job: &Path, out: &Path) -> Result<()> {
    let built = system.build()?;
    let mut replayer = system.command(&built.program("wallwalk-abi-replayer"))?;
    replayer.arg(built.library(godot::LIBRARY)).arg(job).arg(out).run()
}

/// `wallwalk run` refuses a file with a malformed op, so that is all it is held to for one. The rest run in one file.
fn through_command(system: System, job: &Path, out: &Path) -> Result<()> {
    let (program, file) = (system.build()?.program("wallwalk"), out.with_extension("scenario.json"));
    let (job, mut lines): (Value, String) = (serde_json::from_str(&shell::read(job)?)?, String::new());
    for scenario in job["scenarios"].as_array().into_iter().flatten() {
        let command = |ops: &[Value]| {
            let text = json!({"pieces": scenario["pieces"], "terrain": {}, "do": ops}).to_string();
            shell::write(&file, text)?;
            let mut command = system.command(&program)?;
            command.arg("run").arg(&file);
            anyhow::Ok(command)
        };
        let mut session = native::session(scenario["pieces"].as_str().map(Path::new))?;
        let (mut entries, mut refusals) = (Vec::new(), Vec::new());
        for op in scenario["ops"].as_array().into_iter().flatten() {
            let (answer, mut entry) = (native::answer(&mut session, op), op.clone());
            if Op::from_value(op.clone()).is_err() {
                let status = command(&[entry])?.output()?.status;
                ensure!(status.code() == Some(2), "the command did not refuse {op} ({status})");
                refusals.push(Some(answer.to_string()));
                continue;
            }
            // The command goes on after an error only if one is expected. It is not told which.
            if answer.get("error").is_some() {
                entry["expect"] = json!({"error": ""});
            }
            entries.push(entry);
            refusals.push(None);
        }
        let printed = command(&entries)?.read().with_context(|| scenario["name"].to_string())?;
        let mut printed = printed.lines().map(str::to_owned);
        lines += &format!("{}\n", json!({"scenario": scenario["name"]}));
        lines.extend(
            refusals.into_iter().filter_map(|refusal| Some(refusal.or_else(|| printed.next())? + "\n")),
        );
    }
    shell::write(out, lines)
}
