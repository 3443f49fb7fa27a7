//! The npm package and the viewer.

mod build;

use std::path::Path;

use anyhow::Result;

use crate::bench::Figure;
use crate::golden::Target;
use crate::shell::{self, Run};
use crate::tools::CHROMIUM;
use build::{home, node, npm};

/// The golden targets: `node` and `browser`.
pub fn targets() -> Vec<Target> {
    let in_node = |job: &Path, out: &Path| {
        build::package()?;
        node("../golden/web/node.js")?.arg(job).arg(out).run()
    };
    let in_browser = |job: &Path, out: &Path| {
        build::package()?;
        node("../golden/web/browser.js")?.env("WALLWALK_CHROMIUM", CHROMIUM.path()?).arg(job).arg(out).run()
    };
    vec![
        Target { name: "node", narrow_floats: false, replay: in_node },
        Target { name: "browser", narrow_floats: false, replay: in_browser },
    ]
}

/// Runs the lints and tests that cargo does not.
pub fn test() -> Result<()> {
    build::package()?;
    npm("run --silent lint")?.run()
}

/// Measures the figures of the topic `web`.
pub fn bench() -> Result<Vec<Figure>> {
    Ok(Vec::new())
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

/// The options of `cargo xtask demo`.
#[derive(clap::Args)]
pub struct DemoArgs {}

/// Builds the viewer, starts a server and prints its address.
pub fn demo(_args: &DemoArgs) -> Result<()> {
    anyhow::bail!("there is no viewer to show")
}
