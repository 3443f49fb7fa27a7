//! Replays a golden job on core itself. golden/README.md gives the formats.

use std::fs::{self, File};
use std::io::{LineWriter, Write};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use wallwalk_core::Catalogue;
use wallwalk_core::op::{Answer, Op, Session, apply};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [job, out] = &arguments[..] else { bail!("usage: wallwalk-golden-native JOB OUT") };
    let job: Value = serde_json::from_slice(&read(job)?).context("the job is not JSON")?;
    // Line by line, so that after a crash the file shows which op caused it.
    let mut out = LineWriter::new(File::create(out).with_context(|| format!("cannot write {out}"))?);

    for scenario in job["scenarios"].as_array().context("the job has no `scenarios`")? {
        writeln!(out, "{}", json!({"scenario": scenario["name"]}))?;
        let mut session = Session::new(match scenario["pieces"].as_str() {
            Some(file) => Catalogue::read(file, &read(file)?)?,
            None => Catalogue::builtin(),
        });
        for op in scenario["ops"].as_array().context("a scenario has no `ops`")? {
            writeln!(out, "{}", answer(&mut session, op.clone())?.to_json())?;
        }
    }
    Ok(())
}

fn answer(session: &mut Session, mut op: Value) -> Result<Answer> {
    // Core is not told the path, which would put this machine's folders into blessed error messages.
    let bytes = op["file"].as_str().map(read).transpose()?;
    if bytes.is_some() {
        op["file"] = Value::Null;
        op["bytes"] = "".into();
    }
    let outcome = Op::from_value(op).and_then(|mut op| {
        if let Some(bytes) = bytes {
            op.supply(bytes);
        }
        apply(session, &op)
    });
    Ok(outcome.unwrap_or_else(|error| Answer::from_error(&error)))
}

fn read(file: &str) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {file}"))
}
