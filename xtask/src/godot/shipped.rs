//! The addon's zip with the libraries of every system.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;

use super::csharp::{Program, Setup};
use super::engine::Project;
use super::{addon, install};
use crate::cross::System;
use crate::dist::Example;
use crate::shell::{self, Run};

/// Loads a copy of the library as the editor on Windows does, makes a world in it, and opens that from the addon's C#.
const WITH_A_COPY: &str = r#"using System.Runtime.InteropServices;

var copy = Path.Combine(Path.GetDirectoryName(args[0])!, "~" + Path.GetFileName(args[0]));
File.Copy(args[0], copy);
var create = NativeLibrary.GetExport(NativeLibrary.Load(copy), "wallwalk_create");
Marshal.GetDelegateForFunctionPointer<Create>(create)(0, 0, 0, 0, out var handle);
Wallwalk.WallwalkWorld.FromHandle(handle);

delegate int Create(nint name, int nameLength, nint catalogue, int length, out ulong world);
"#;

/// Godot's defaults, but for the two settings without which it exports nothing for macOS.
const MACOS_PRESET: &str = r#"[preset.0]
name="game"
runnable=true
platform="macOS"
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
application/bundle_identifier="test.game"
custom_template/release="template.zip"
codesign/codesign=0
"#;

/// Runs examples in a new project that has the zip in `packages` unzipped in it.
pub fn try_gdscript(packages: &Path, examples: &[Example]) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let project = Project::import(&unzip(packages, outside.path())?)?;
    examples.iter().try_for_each(|example| install::run_example(&project, example))
}

/// The same for C#.
pub fn try_csharp(packages: &Path, example: &Example) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let folder = unzip(packages, outside.path())?;
    shell::write(&folder.join("Program.cs"), &example.code)?;
    example.check(&Program::build(&folder, Setup::Console)?.command()?.read()?)
}

/// Tries what Windows and macOS do differently, as far as that can be done on any system.
pub fn try_other_systems(packages: &Path) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let folder = unzip(packages, outside.path())?;
    export_for_macos(&folder, outside.path()).context("exporting for macOS")?;
    shell::write(&folder.join("Program.cs"), WITH_A_COPY)?;
    let mut program = Program::build(&folder, Setup::Console)?.command()?;
    program
        .arg(folder.join(addon::packed_library(System::OWN)))
        .run()
        .context("C# beside a copy of the library")
}

/// The export must hold the library. Its template is an empty file in place of the engine, so it cannot be run.
fn export_for_macos(folder: &Path, outside: &Path) -> Result<()> {
    let mut template = zip::ZipWriter::new(File::create(folder.join("template.zip"))?);
    let engine = "macos_template.app/Contents/MacOS/godot_macos_release.universal";
    template.start_file(engine, SimpleFileOptions::default())?;
    template.write_all(b"none")?;
    template.finish()?;
    shell::write(&folder.join("export_presets.cfg"), MACOS_PRESET)?;
    let settings = "config_version=5\n[rendering]\ntextures/vram_compression/import_etc2_astc=true\n";
    shell::write(&folder.join("project.godot"), settings)?;
    let (project, app) = (Project::import(folder)?, outside.join("game.app"));
    project.watch(project.headless()?.args(["--export-release", "game"]).arg(&app))?;
    let library = app.join("Contents/Frameworks").join(System::MACOS.library(addon::LIBRARY));
    ensure!(library.is_file(), "the export has no {}", library.display());
    Ok(())
}

fn unzip(packages: &Path, outside: &Path) -> Result<PathBuf> {
    install::new_project(&packages.join(addon::zip_name()), outside)
}
