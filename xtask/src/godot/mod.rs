//! The Godot addon, from GDScript and from C#.

mod addon;
mod csharp;
mod duel;
mod editor;
mod engine;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod export;
mod figures;
mod install;
mod lint;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod release;
mod shipped;
mod tests;
mod tutorial;

use std::path::Path;

use anyhow::Result;

use crate::bench::Figure;
use crate::golden::Target;
use crate::shell::{self, Run};
use crate::tools;
pub use addon::{LIBRARY, packed_library, zip_name};
use engine::Project;
pub use shipped::{try_csharp, try_gdscript, try_other_systems};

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
        Target { name: "godot", is_typed: true, narrow_floats: true, replay },
        Target { name: "csharp", is_typed: true, narrow_floats: false, replay: csharp::replay },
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
pub fn dist(out: &Path, cross: bool) -> Result<()> {
    addon::pack(out, cross).map(drop)
}

fn replay(job: &Path, out: &Path) -> Result<()> {
    Project::of_checkout()?.script("golden/replay.gd", &[job.as_os_str(), out.as_os_str()]).map(drop)
}
