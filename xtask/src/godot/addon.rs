//! Building `addons/wallwalk`, and its zip.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use regex_lite::Regex;
use zip::write::SimpleFileOptions;

use crate::cross::{Built, System};
use crate::dist::VERSION;
use crate::shell;

/// Where a project keeps the addon.
pub const FOLDER: &str = "addons/wallwalk";
/// The name of the native library.
pub const LIBRARY: &str = "wallwalk_godot";

/// Builds the library, and puts the whole addon into `project`.
///
/// Every task uses the release build, because each profile compiles the Godot bindings over again.
pub fn install(project: &Path) -> Result<()> {
    install_with(project, false)
}

/// With `cross`, it has the library of each system.
fn install_with(project: &Path, cross: bool) -> Result<()> {
    let builds = Built::to_ship("wallwalk-godot", cross)?;
    let (root, addon) = (shell::root(), project.join(FOLDER));
    shell::empty_folder(&addon)?;
    shell::copy(&root.join("godot-ext/addon"), &addon)?;
    shell::copy(&root.join("LICENSE"), &addon.join("LICENSE"))?;
    declare(&addon.join("csharp/Native.g.cs"))?;
    builds.iter().try_for_each(|built| {
        shell::copy(&built.library(LIBRARY), &project.join(packed_library(built.system)))
    })
}

/// Where a project has a system's library.
pub fn packed_library(system: System) -> String {
    format!("{FOLDER}/bin/{}", system.packed_library(LIBRARY))
}

/// The name of the zip's file.
pub fn zip_name() -> String {
    format!("wallwalk-godot-{VERSION}.zip")
}

/// Writes the C# declarations of the library's C functions.
fn declare(file: &Path) -> Result<()> {
    let abi = shell::root().join("godot-ext/src/abi");
    csbindgen::Builder::default()
        .input_extern_file(abi.join("mod.rs"))
        .input_extern_file(abi.join("queries.rs"))
        .csharp_dll_name(LIBRARY)
        .csharp_namespace("Wallwalk")
        .csharp_class_name("Native")
        .generate_csharp_file(file)
        .map_err(|cause| anyhow!("cannot generate {}: {cause}", file.display()))?;

    // csbindgen writes pointers, which are unsafe code. A parameter becomes a `ref`, and a result or a field an address.
    let text = shell::read(file)?.replace(" unsafe ", " ");
    let text = Regex::new(r"(\w+)\* (@?\w+[,)])")?.replace_all(&text, "ref $1 $2");
    shell::write(file, &*Regex::new(r"(extern|public) \w+\* ")?.replace_all(&text, "$1 nint "))
}

/// Writes the zip into the folder `out`, and says where it is.
pub fn pack(out: &Path, cross: bool) -> Result<PathBuf> {
    let staging = tempfile::tempdir()?;
    install_with(staging.path(), cross)?;
    let path = out.join(zip_name());
    let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    let mut zip = zip::ZipWriter::new(file);
    for file in shell::files_under(staging.path())? {
        zip.start_file_from_path(file.strip_prefix(staging.path())?, SimpleFileOptions::default())?;
        zip.write_all(&fs::read(&file)?)?;
    }
    zip.finish()?;
    Ok(path)
}
