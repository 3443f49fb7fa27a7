//! The Godot addon, from GDScript and from C#.

mod addon;
mod csharp;
mod engine;

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::bench::Figure;
use crate::golden::Target;
use crate::shell;
use engine::Project;

/// The golden targets: `godot` and `csharp`.
pub fn targets() -> Vec<Target> {
    vec![Target { name: "godot", narrow_floats: true, replay }, Target { name: "csharp", narrow_floats: false, replay: csharp::replay }]
}

/// Runs the lints and tests that cargo does not.
pub fn test() -> Result<()> {
    Ok(())
}

/// Measures the figures of the topic `godot`.
pub fn bench() -> Result<Vec<Figure>> {
    Ok(Vec::new())
}

/// Puts the addon's zip in the folder `out`.
pub fn dist(out: &Path) -> Result<()> {
    addon::pack(out).map(drop)
}

fn replay(job: &Path, out: &Path) -> Result<()> {
    // GDScript has no unsigned 64-bit number, so each op also comes as the text that `apply_json` is to get.
    let mut job: Value = serde_json::from_str(&shell::read(job)?)?;
    for scenario in job["scenarios"].as_array_mut().into_iter().flatten() {
        for op in scenario["ops"].as_array_mut().into_iter().flatten() {
            let has_file = op["file"].is_string();
            let file = op.as_object_mut().filter(|_| has_file).and_then(|keys| keys.remove("file"));
            *op = json!({"json": op.to_string(), "file": file});
        }
    }
    let project = Project::of_checkout()?;
    let texts = out.with_extension("job.json");
    shell::write(&texts, job.to_string())?;
    project.script("golden/replay.gd", &[texts.as_os_str(), out.as_os_str()]).map(drop)
}
