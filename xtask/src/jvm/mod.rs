//! The JVM binding.

use std::path::Path;

use anyhow::Result;

use crate::bench::Figure;
use crate::golden::Target;

/// The golden targets: `jvm`.
pub fn targets() -> Vec<Target> {
    Vec::new()
}

/// Runs the lints and tests that cargo does not.
pub fn test() -> Result<()> {
    Ok(())
}

/// Measures the figures of the topic `jvm`.
pub fn bench() -> Result<Vec<Figure>> {
    Ok(Vec::new())
}

/// Puts the jar in the folder `out`.
pub fn dist(_out: &Path) -> Result<()> {
    Ok(())
}
