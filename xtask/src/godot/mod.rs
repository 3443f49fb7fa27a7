//! The Godot addon, from GDScript and from C#.

use std::path::Path;

use anyhow::Result;

use crate::bench::Figure;
use crate::golden::Target;

/// The golden targets: `godot` and `csharp`.
pub fn targets() -> Vec<Target> {
    Vec::new()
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
pub fn dist(_out: &Path) -> Result<()> {
    Ok(())
}
