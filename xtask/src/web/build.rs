//! Building the npm package and the viewer. Each step is skipped while its result is newer than its sources.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::Result;

use super::module;
use crate::shell::{self, Run};
use crate::tools::{NODE, NPM};

/// The npm package's folder.
pub fn home() -> PathBuf {
    shell::root().join("wasm")
}

/// Node, in the package's folder, with the space-separated `words`.
pub fn node(words: &str) -> Result<Command> {
    let mut command = NODE.command()?;
    command.args(words.split_whitespace()).current_dir(home());
    Ok(command)
}

/// npm, in the package's folder, with the space-separated `words`.
pub fn npm(words: &str) -> Result<Command> {
    let mut command = NPM.command()?;
    command.args(words.split_whitespace()).current_dir(home());
    Ok(command)
}

/// Builds the package into `wasm/dist`.
pub fn package() -> Result<()> {
    let home = home();
    if is_stale(&home.join("node_modules/.package-lock.json"), &[home.join("package-lock.json")]) {
        npm("ci --loglevel=error")?.run()?;
    }
    module::build("wallwalk-wasm", "wallwalk")?;
    module::build("wallwalk-wasm-yaml", "yaml")?;
    if is_stale(&home.join("dist/index.js"), &[home.join("ts"), home.join("tsconfig.json")]) {
        shell::empty_folder(&home.join("dist"))?;
        for name in ["wallwalk", "yaml"] {
            for (from, to) in [(".js", "raw/*.js"), (".d.ts", "raw/*.d.ts"), ("_bg.wasm", "wallwalk/*.wasm")]
            {
                let to = home.join("dist").join(to.replace('*', name));
                shell::copy(&home.join(format!("ts/raw/{name}{from}")), &to)?;
            }
        }
        npm("run --silent build")?.run()?;
    }
    Ok(())
}

/// Builds the package and the viewer, and gives the folder of the viewer's static site.
pub fn site() -> Result<PathBuf> {
    package()?;
    let viewer = home().join("viewer");
    let sources = ["../dist", "src", "index.html", "vite.config.js"].map(|name| viewer.join(name));
    if is_stale(&viewer.join("dist/index.html"), &sources) {
        npm("run --silent build:viewer")?.run()?;
    }
    Ok(viewer.join("dist"))
}

/// Whether `result` is missing, or older than one of its sources.
pub fn is_stale(result: &Path, sources: &[PathBuf]) -> bool {
    let made = last_change(result);
    made.is_none() || sources.iter().any(|source| last_change(source) > made)
}

/// When a file, or anything in a folder, last changed.
fn last_change(path: &Path) -> Option<SystemTime> {
    let inside = path.read_dir().into_iter().flatten().flatten();
    let own = path.metadata().and_then(|metadata| metadata.modified()).ok();
    inside.map(|entry| last_change(&entry.path())).fold(own, Ord::max)
}
