//! Building `addons/wallwalk`, and its zip.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use regex_lite::Regex;
use zip::write::SimpleFileOptions;

use crate::dist::{Profile, VERSION};
use crate::shell;

/// Where a project keeps the addon.
pub const FOLDER: &str = "addons/wallwalk";

/// Builds the library, and puts the whole addon into `project`.
///
/// Every task uses the release build, because each profile compiles the Godot bindings over again.
pub fn install(project: &Path) -> Result<()> {
    let built = Profile::Release.build("wallwalk-godot")?;
    let (root, addon) = (shell::root(), project.join(FOLDER));
    shell::empty_folder(&addon)?;
    shell::copy(&root.join("godot-ext/addon"), &addon)?;
    shell::copy(&root.join("LICENSE"), &addon.join("LICENSE"))?;
    declare(&addon.join("csharp/Native.g.cs"))?;
    shell::copy(&built.join(library()), &addon.join(format!("bin/{OS}-{ARCH}")).join(library()))
}

/// The name of the library's file.
pub fn library() -> String {
    format!("{DLL_PREFIX}wallwalk_godot{DLL_SUFFIX}")
}

/// Writes the C# declarations of the library's C functions.
fn declare(file: &Path) -> Result<()> {
    let abi = shell::root().join("godot-ext/src/abi");
    csbindgen::Builder::default()
        .input_extern_file(abi.join("mod.rs"))
        .input_extern_file(abi.join("queries.rs"))
        .csharp_dll_name("wallwalk_godot")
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
pub fn pack(out: &Path) -> Result<PathBuf> {
    let staging = tempfile::tempdir()?;
    install(staging.path())?;
    let path = out.join(format!("wallwalk-godot-{VERSION}.zip"));
    let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    let mut zip = zip::ZipWriter::new(file);
    for file in shell::files_under(staging.path())? {
        zip.start_file_from_path(file.strip_prefix(staging.path())?, SimpleFileOptions::default())?;
        zip.write_all(&fs::read(&file)?)?;
    }
    zip.finish()?;
    Ok(path)
}
