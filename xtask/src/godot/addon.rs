//! Building `addons/wallwalk`, and its zip.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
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
    let library = format!("{DLL_PREFIX}wallwalk_godot{DLL_SUFFIX}");
    shell::empty_folder(&addon)?;
    shell::copy(&root.join("godot-ext/addon"), &addon)?;
    shell::copy(&root.join("LICENSE"), &addon.join("LICENSE"))?;
    let bindings = addon.join("csharp/Native.g.cs");
    csbindgen::Builder::default()
        .input_extern_file(root.join("godot-ext/src/abi/mod.rs"))
        .input_extern_file(root.join("godot-ext/src/abi/queries.rs"))
        .csharp_dll_name("wallwalk_godot")
        .csharp_namespace("Wallwalk")
        .csharp_class_name("Native")
        .generate_csharp_file(&bindings)
        .map_err(|cause| anyhow!("cannot generate {}: {cause}", bindings.display()))?;
    shell::copy(&built.join(&library), &addon.join(format!("bin/{OS}-{ARCH}/{library}")))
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
