//! Godot 4 from Debian unstable: the editor, the release template and the source of its C# types.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{Missing, cache, debian};
use crate::shell::{self, Run, setting};

/// Mesa is for screenshots, which are drawn in software.
const PACKAGES: [&str; 4] = ["godot", "libgl1", "libglx-mesa0", "libgl1-mesa-dri"];
const TEMPLATE: &str = "godot-template-release";
const GODOT_SHARP: &str = "modules/mono/glue/GodotSharp/GodotSharp";

/// Fills `folder`, and writes `folder/godot` to start the editor.
pub fn unpack(folder: &Path) -> Result<()> {
    debian::unpack(folder, &PACKAGES)?;

    // The binary needs a newer C library than the system's, so it is started through that library's loader.
    let launcher = folder.join("godot");
    let script = r#"#!/bin/sh
root="$(dirname "$0")/root"
libraries="$root/usr/lib/$(uname -m)-linux-gnu"
for loader in "$libraries"/ld-linux-*; do break; done
LIBGL_DRIVERS_PATH="$libraries/dri" exec "$loader" \
    --library-path "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" "$@"
"#;
    shell::write(&launcher, script)?;
    Command::new("chmod").arg("+x").arg(&launcher).run()?;
    Command::new(launcher).args(["--headless", "--version"]).run()
}

/// The folder of Godot's source that holds `GodotSharp.csproj`.
pub fn godot_sharp() -> Result<PathBuf> {
    const SETTING: &str = "WALLWALK_GODOT_SOURCE";
    let project = format!("{GODOT_SHARP}/GodotSharp.csproj");
    if let Some(source) = setting(SETTING) {
        ensure!(source.join(&project).is_file(), "{SETTING} is {}, which has no {project}", source.display());
        return Ok(source.join(GODOT_SHARP));
    }
    let fetch = |folder: &Path| debian::unpack_source(folder, "godot", GODOT_SHARP);
    let mut folder = cache::fetch("godot-source", &project, fetch)
        .context(Missing(format!("Godot's source is missing: set {SETTING} to a copy of it")))?;
    folder.pop();
    Ok(folder)
}

/// Godot's release template for Linux: the program that an export copies.
pub struct GodotTemplate {
    /// The template itself.
    pub path: PathBuf,
    /// The libraries that came with it, unless it runs on the system's.
    libraries: Option<PathBuf>,
}

impl GodotTemplate {
    /// The setting that names one.
    pub const SETTING: &str = "WALLWALK_GODOT_TEMPLATE";

    /// Takes it from its setting, or else from the cache.
    pub fn find() -> Result<Self> {
        if let Some(path) = setting(Self::SETTING) {
            ensure!(path.is_file(), "{} is {}, which is not a file", Self::SETTING, path.display());
            return Ok(Self { path, libraries: None });
        }
        let fetch = |folder: &Path| debian::unpack(folder, &[TEMPLATE]);
        let path =
            cache::fetch("godot-template", &format!("root/usr/bin/{TEMPLATE}"), fetch).context(Missing(
                format!("Godot's release template is missing: set {} to linux_release.{ARCH}", Self::SETTING),
            ))?;
        let libraries = path.ancestors().nth(2).map(|usr| usr.join(format!("lib/{ARCH}-linux-gnu")));
        Ok(Self { path, libraries })
    }

    /// A command that starts `program`, which was exported with this template.
    pub fn command(&self, program: &Path) -> Result<Command> {
        let Some(libraries) = &self.libraries else { return Ok(Command::new(program)) };
        let is_loader = |path: &PathBuf| shell::stem(path).starts_with("ld-linux-");
        let loader = shell::files_under(libraries)?.into_iter().find(is_loader);
        // Godot looks for its pack and its extensions by the path of the running file, which is the loader's.
        let beside = program.with_extension("loader");
        shell::copy(&loader.context("the template came with no loader")?, &beside)?;
        let mut command = Command::new(beside);
        command.arg("--library-path").arg(format!("{0}:{0}/pulseaudio", libraries.display())).arg(program);
        Ok(command)
    }
}
