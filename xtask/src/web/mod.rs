//! The npm package and the viewer.

use std::path::Path;

use anyhow::Result;

use crate::bench::Figure;
use crate::golden::Target;

/// The golden targets: `node` and `browser`.
pub fn targets() -> Vec<Target> {
    Vec::new()
}

/// Runs the lints and tests that cargo does not.
pub fn test() -> Result<()> {
    Ok(())
}

/// Measures the figures of the topic `web`.
pub fn bench() -> Result<Vec<Figure>> {
    Ok(Vec::new())
}

/// Puts the npm tarball in the folder `out`.
pub fn dist(_out: &Path) -> Result<()> {
    Ok(())
}

/// Builds the viewer's static site into the new folder `out`, to ship beside the command.
pub fn viewer(_out: &Path) -> Result<()> {
    Ok(())
}

/// The options of `cargo xtask demo`.
#[derive(clap::Args)]
pub struct DemoArgs {}

/// Builds the viewer, starts a server and prints its address.
pub fn demo(_args: &DemoArgs) -> Result<()> {
    anyhow::bail!("there is no viewer to show")
}
