//! The Godot addon, from GDScript and from C#.

mod addon;
mod csharp;
mod engine;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod export;
mod figures;
mod install;
mod lint;
mod tests;

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::bench::Figure;
use crate::golden::Target;
use crate::shell::{self, Run};
use crate::tools;
use engine::Project;

/// How to start the demo.
#[derive(clap::Args)]
pub struct DemoArgs {
    /// Join this `wallwalk serve`, such as ws://127.0.0.1:7878/ws, in place of playing alone.
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

/// Puts the addon into `godot-ext/demo`, which the editor can then open too, and plays that.
pub fn demo(args: &DemoArgs) -> Result<()> {
    let folder = shell::root().join("godot-ext/demo");
    addon::install(&folder)?;
    Project::import(&folder)?;
    let server = args.server.iter().map(|url| format!("--server={url}"));
    tools::GODOT.command()?.current_dir(folder).arg("--").args(server).run()
}

/// The golden targets: `godot` and `csharp`.
pub fn targets() -> Vec<Target> {
    vec![
        Target { name: "godot", narrow_floats: true, replay },
        Target { name: "csharp", narrow_floats: false, replay: csharp::replay },
    ]
}

/// Runs the lints and tests that cargo does not.
pub fn test() -> Result<()> {
    tests::run()
}

/// Measures the figures of the topic `godot`.
pub fn bench() -> Result<Vec<Figure>> {
    figures::measure()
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
