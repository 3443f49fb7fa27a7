//! The addon as a user gets it: unzipped into an empty project, with the examples of the docs.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::engine::Project;
use super::{addon, csharp};
use crate::dist::Example;
use crate::shell::{self, Run};

/// Adds `example.gd` to the tree, as a scene that uses it would.
const RUNNER: &str =
    "extends SceneTree\n\nfunc _initialize() -> void:\n\troot.add_child(load(\"res://example.gd\").new())\n";

pub fn test() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let (root, folder) = (shell::root(), outside.path().join("game"));
    zip::ZipArchive::new(File::open(addon::pack(outside.path())?)?)?.extract(&folder)?;
    shell::write(&folder.join("project.godot"), "config_version=5\n")?;
    shell::write(&folder.join("runner.gd"), RUNNER)?;
    let project = Project::import(&folder)?;
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    super::export::test(&project, outside.path())?;

    let readmes = [folder.join(addon::FOLDER).join("README.md"), root.join("README.md")];
    for page in readmes.into_iter().chain(guides()?) {
        for example in Example::all(&page, "gdscript")? {
            shell::write(&folder.join("example.gd"), &example.code)?;
            let script =
                if example.code.starts_with("extends SceneTree") { "example.gd" } else { "runner.gd" };
            let output = project.watch(project.headless()?.args(["--quit-after", "5", "--script", script]));
            let checked =
                output.and_then(|output| example.prints.as_ref().map_or(Ok(()), |_| example.check(&output)));
            checked.with_context(|| format!("an example of {}", page.display()))?;
        }
    }

    let example = Example::first(&root.join("docs/csharp.md"), "csharp")?;
    shell::write(&folder.join("Program.cs"), &example.code)?;
    example.check(&csharp::Program::build(&folder, "")?.command()?.read()?)
}

/// Each `docs/godot*.md` that has an example in GDScript.
fn guides() -> Result<Vec<PathBuf>> {
    let mut guides = Vec::new();
    for page in shell::files(&shell::root().join("docs"), "md")? {
        if shell::stem(&page).starts_with("godot") && shell::read(&page)?.contains("```gdscript") {
            guides.push(page);
        }
    }
    Ok(guides)
}
