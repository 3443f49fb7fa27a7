//! The npm package and the viewer.

mod bench;
mod build;
mod demo;
mod module;
mod test;

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::golden::Target;
use crate::shell::{self, Run};
use crate::tools::CHROMIUM;
pub use bench::bench;
use build::{home, node, npm};
pub use demo::{DemoArgs, demo};
pub use test::{test, try_typescript};

/// The golden targets: `node` and `browser`.
pub fn targets() -> Vec<Target> {
    let in_node = |job: &Path, out: &Path| {
        build::package()?;
        node("../golden/web/node.js")?.arg(job).arg(out).run()
    };
    let in_chromium = |job: &Path, out: &Path| {
        build::package()?;
        in_browser("../golden/web/browser.js")?.arg(job).arg(out).run()
    };
    vec![
        Target { name: "node", is_typed: false, narrow_floats: false, replay: in_node },
        Target { name: "browser", is_typed: false, narrow_floats: false, replay: in_chromium },
    ]
}

/// Puts the npm tarball in the folder `out`.
pub fn dist(out: &Path) -> Result<()> {
    build::package()?;
    let staging = tempfile::tempdir()?;
    for part in ["package.json", "README.md", "dist"] {
        shell::copy(&home().join(part), &staging.path().join(part))?;
    }
    shell::copy(&shell::root().join("LICENSE"), &staging.path().join("LICENSE"))?;
    npm("pack --loglevel=error --pack-destination")?.arg(out).current_dir(staging.path()).run()
}

/// Builds the viewer's static site into the new folder `out`, to ship beside the command.
pub fn viewer(out: &Path) -> Result<()> {
    shell::copy(&build::site()?, out)
}

/// Node, to run a file of the package's folder once the package is built.
pub fn script(file: &str) -> Result<Command> {
    build::package()?;
    build::node(file)
}

/// Node with the space-separated `words`, told where Chromium is.
fn in_browser(words: &str) -> Result<Command> {
    let mut command = node(words)?;
    command.env("WALLWALK_CHROMIUM", CHROMIUM.path()?);
    Ok(command)
}
