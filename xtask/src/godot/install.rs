//! The addon as a user gets it: unzipped into an empty project, with the examples of the docs.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::addon;
use super::csharp::{Program, Setup};
use super::engine::Project;
use crate::cross::System;
use crate::dist::Example;
use crate::shell::{self, Run};
use crate::tools;

/// Adds `example.gd` to the tree, as a scene that uses it would.
const RUNNER: &str =
    "extends SceneTree\n\nfunc _initialize() -> void:\n\troot.add_child(load(\"res://example.gd\").new())\n";

pub fn test() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let (root, folder) = (shell::root(), unzip(outside.path())?);
    let project = Project::import(&folder)?;
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    super::export::test(&project, outside.path())?;

    let readmes = [folder.join(addon::FOLDER).join("README.md"), root.join("README.md")];
    for page in readmes.into_iter().chain(guides()?) {
        for example in Example::all(&page, "gdscript")? {
            run_example(&project, &example).with_context(|| format!("an example of {}", page.display()))?;
        }
    }
    super::tutorial::test(&project)
}

/// Runs a script, or a scene that has it, and holds it to what its page says that it prints.
pub fn run_example(project: &Project, example: &Example) -> Result<()> {
    shell::write(&project.folder.join("runner.gd"), RUNNER)?;
    shell::write(&project.folder.join("example.gd"), &example.code)?;
    let script = if example.code.starts_with("extends SceneTree") { "example.gd" } else { "runner.gd" };
    let output = project.watch(project.headless()?.args(["--quit-after", "5", "--script", script]))?;
    example.prints.as_ref().map_or(Ok(()), |_| example.check(&output))
}

/// Runs each example of the C# page in a project as Godot sets it up, and then moves a program out of that project.
pub fn test_csharp() -> Result<()> {
    tools::DOTNET.path()?;
    let outside = tempfile::tempdir()?;
    let folder = unzip(outside.path())?;
    let run = |example: &Example, implicit_usings| {
        shell::write(&folder.join("Program.cs"), &example.code)?;
        let program = Program::build(&folder, Setup::Godot { implicit_usings })?;
        example.check(&program.command()?.read()?).map(|()| program)
    };
    let examples = Example::all(&shell::root().join("docs/csharp.md"), "csharp")?;
    for (index, example) in examples.iter().enumerate() {
        run(example, false).with_context(|| format!("example {} of docs/csharp.md", index + 1))?;
    }

    let published = outside.path().join("published");
    let program = run(&examples[0], true)?.copy_to(&published)?;
    let errors = String::from_utf8(program.command()?.output()?.stderr)?;
    ensure!(
        errors.contains("set WallwalkLibrary.AddonFolder"),
        "with no library, the program said\n{errors}"
    );
    let built = shell::files_under(&folder.join(addon::FOLDER).join("bin"))?;
    shell::copy(&built[0], &published.join(System::OWN.library(addon::LIBRARY)))?;
    examples[0].check(&program.command()?.read()?)
}

fn unzip(outside: &Path) -> Result<PathBuf> {
    new_project(&addon::pack(outside, false)?, outside)
}

/// Makes an empty project in the folder `outside`, unzips the addon into it, and says where it is.
pub fn new_project(zip: &Path, outside: &Path) -> Result<PathBuf> {
    let folder = outside.join("game");
    zip::ZipArchive::new(File::open(zip)?)?.extract(&folder)?;
    shell::write(&folder.join("project.godot"), "config_version=5\n")?;
    Ok(folder)
}

/// Each page of the manual that has whole scripts in GDScript.
fn guides() -> Result<Vec<PathBuf>> {
    let mut guides = Vec::new();
    for page in shell::files(&shell::root().join("docs"), "md")? {
        if shell::stem(&page) != "tutorial" && shell::read(&page)?.contains("```gdscript") {
            guides.push(page);
        }
    }
    Ok(guides)
}
