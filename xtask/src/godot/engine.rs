//! Running Godot on a project, and failing on anything that it complains of.

use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::addon;
use crate::{shell, tools};

/// A script that fails before it can quit leaves Godot running for ever.
const PATIENCE: Duration = Duration::from_secs(900);
const COMPLAINTS: [&str; 3] = ["ERROR:", "WARNING:", "leaked"];
/// What Godot says of a virtual display, which is no fault of ours.
const NO_V_SYNC: &str = "Could not set V-Sync mode";
/// Both are in what a release template says of its own signals, such as those of any container. A script's have a name.
const UNNAMED_CALLABLE: [&str; 2] = ["Attempt to disconnect a nonexistent connection", "callable: ''"];

/// A Godot project that holds the addon and has been imported.
pub struct Project {
    pub folder: PathBuf,
}

impl Project {
    /// The demo with the addon, the tests, the benchmarks and the replayer, in `target/godot/project`.
    pub fn of_checkout() -> Result<Self> {
        tools::GODOT.path()?;
        let (root, folder) = (shell::root(), shell::target_dir().join("godot/project"));
        shell::empty_folder(&folder)?;
        addon::install(&folder)?;
        shell::copy(&root.join("godot-ext/demo"), &folder)?;
        shell::copy(&root.join("golden/godot"), &folder.join("golden"))?;
        for part in ["tests", "bench"] {
            shell::copy(&root.join("godot-ext").join(part), &folder.join(part))?;
        }
        Self::import(&folder)
    }

    /// Does what the editor does when it first opens a project: finds the extension and the classes.
    pub fn import(folder: &Path) -> Result<Self> {
        // An editor that finds an extension only during a headless import may abort: see docs/godot-export.md.
        let extension = format!("res://{}/wallwalk.gdextension\n", addon::FOLDER);
        shell::write(&folder.join(".godot/extension_list.cfg"), extension)?;
        let project = Self { folder: folder.to_owned() };
        project.watch(project.headless()?.arg("--import"))?;
        Ok(project)
    }

    /// Godot with no window, in this project.
    pub fn headless(&self) -> Result<Command> {
        let mut godot = tools::GODOT.command()?;
        godot.current_dir(&self.folder).args(["--headless", "--no-header"]);
        Ok(godot)
    }

    /// Runs a script that extends `SceneTree`, and gives back what it printed.
    pub fn script(&self, script: &str, arguments: &[&OsStr]) -> Result<String> {
        self.watch(self.headless()?.args(["--script", script, "--"]).args(arguments))
    }

    /// [`watch`], with user data of the project's own.
    pub fn watch(&self, godot: &mut Command) -> Result<String> {
        // A shader cache that another run has left half written draws a warning.
        watch(godot.env("XDG_DATA_HOME", self.folder.join(".godot/user-data")))
    }
}

/// Runs `godot` to its end. An error, a warning or a leak in its output is a failure.
pub fn watch(godot: &mut Command) -> Result<String> {
    let log = shell::target_dir().join("godot/output.log");
    shell::write(&log, "")?;
    let file = File::create(&log).with_context(|| format!("cannot write {}", log.display()))?;
    godot.env("GODOT_SILENCE_ROOT_WARNING", "1").stdout(file.try_clone()?).stderr(file);
    let mut child = godot.spawn().context("cannot start Godot")?;
    let mut deadline = Instant::now() + PATIENCE;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if Instant::now() > deadline {
            child.kill()?;
            child.wait()?;
            bail!("Godot did not end:\n{}", shell::read(&log)?);
        }
        if shell::read(&log).is_ok_and(|text| text.lines().any(is_complaint)) {
            deadline = deadline.min(Instant::now() + Duration::from_secs(10));
        }
        std::thread::sleep(Duration::from_millis(50));
    };
    let output = shell::read(&log)?;
    ensure!(status.success() && !output.lines().any(is_complaint), "Godot complained ({status}):\n{output}");
    Ok(output)
}

fn is_complaint(line: &str) -> bool {
    let is_excused = line.contains(NO_V_SYNC) || UNNAMED_CALLABLE.iter().all(|words| line.contains(words));
    !is_excused && COMPLAINTS.iter().any(|word| line.contains(word))
}
