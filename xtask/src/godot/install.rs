//! The addon as a user gets it: unzipped into an empty project, with the examples of the docs.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::engine::Project;
use super::{addon, csharp};
use crate::dist::Example;
use crate::shell::{self, Run};

/// Adds `example.gd` to the tree, as a scene that uses it would.
const RUNNER: &str =
    "extends SceneTree\n\nfunc _initialize() -> void:\n\troot.add_child(load(\"res://example.gd\").new())\n";
const PRESET: &str = "[preset.0]\nname=\"game\"\nrunnable=true\nplatform=\"Linux\"\nexport_filter=\"all_resources\"\n\
    include_filter=\"\"\nexclude_filter=\"\"\n\n[preset.0.options]\nbinary_format/architecture=\"x86_64\"\n";
const EXPORTED: &str = "extends SceneTree\n\nfunc _initialize() -> void:\n\
    \tprint(WallwalkWorld.from_catalogue(\"res://pieces.yml\").kinds()[0].name)\n\
    \tprint(FileAccess.file_exists(\"res://secrets.yml\"))\n\tquit()\n";
const CATALOGUE: &str = "golden/scenarios/pieces.yml";

pub fn test() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let (root, folder) = (shell::root(), outside.path().join("game"));
    zip::ZipArchive::new(File::open(addon::pack(outside.path())?)?)?.extract(&folder)?;
    shell::write(&folder.join("project.godot"), "config_version=5\n")?;
    shell::write(&folder.join("runner.gd"), RUNNER)?;
    shell::write(&folder.join("exported.gd"), EXPORTED)?;
    shell::write(&folder.join("export_presets.cfg"), PRESET)?;
    shell::copy(&root.join(CATALOGUE), &folder.join("pieces.yml"))?;
    shell::write(&folder.join("secrets.yml"), "password: none\n")?;
    let project = Project::import(&folder)?;
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        exported(&project, &outside.path().join("exported"))?;
    }

    let pages =
        [folder.join(addon::FOLDER).join("README.md"), root.join("docs/godot.md"), root.join("README.md")];
    for page in pages {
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

/// Exports the project with no filter of its own, and finds a catalogue in the pack, but no other YAML.
fn exported(project: &Project, folder: &Path) -> Result<()> {
    let libraries = Path::new(addon::FOLDER).join("bin");
    shell::copy(&project.folder.join(&libraries), &folder.join(&libraries))?;
    project.watch(project.headless()?.args(["--export-pack", "game"]).arg(folder.join("game.pck")))?;
    let game = Project { folder: folder.to_owned() };
    let output =
        game.watch(game.headless()?.args(["--main-pack", "game.pck", "--script", "res://exported.gd"]))?;
    ensure!(output.lines().eq(["wall", "false"]), "the exported game printed {output}");
    Ok(())
}
