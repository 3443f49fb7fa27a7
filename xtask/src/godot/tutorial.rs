//! The tutorial, followed as a reader follows it: each block is added to one script, which is then run.

use anyhow::{Context, Result};

use super::engine::Project;
use crate::dist::Example;
use crate::shell;

/// 40 seconds of the game, at one tick a frame. The siege takes less than 30.
const LONG_ENOUGH: [&str; 4] = ["--fixed-fps", "20", "--quit-after", "800"];

/// After each step, the script must print what the page has shown so far. The project's `runner.gd` starts it.
pub fn test(project: &Project) -> Result<()> {
    let mut so_far = Example { code: String::new(), prints: Some(String::new()) };
    for (index, step) in Example::all(&shell::root().join("docs/tutorial.md"), "gdscript")?.iter().enumerate()
    {
        so_far.code += &step.code;
        so_far.prints.get_or_insert_default().extend(step.prints.as_deref());
        shell::write(&project.folder.join("example.gd"), &so_far.code)?;
        let output = project.watch(project.headless()?.args(LONG_ENOUGH).args(["--script", "runner.gd"]));
        let checked = output.and_then(|output| so_far.check(&output));
        checked.with_context(|| format!("the tutorial, up to its block {}", index + 1))?;
    }
    Ok(())
}
