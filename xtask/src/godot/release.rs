//! Exporting the demo from a clean checkout with the commands of its page, and running the program that comes out.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use super::{addon, engine};
use crate::dist::Example;
use crate::shell::{self, Run};
use crate::tools::{self, GodotTemplate, Missing};

/// Where the page's commands put the program.
const PROGRAM: &str = "build/game.x86_64";

/// Runs each block of commands on the page, each in a checkout that Godot has never opened.
pub fn test() -> Result<()> {
    let (template, version) = (GodotTemplate::find()?, version_of(&mut tools::GODOT.command()?)?);
    let outside = tempfile::tempdir()?;
    let (home, checkout) = (outside.path().join("home"), outside.path().join("checkout"));
    let (installed, elsewhere) = (outside.path().join("installed"), outside.path().join("elsewhere"));

    let release = home.join(format!("data/godot/export_templates/{version}/linux_release.x86_64"));
    shell::copy(&template.path, &release)?;
    let of_template = version_of(&mut template.command(&release)?)?;
    if !of_template.split('.').take(2).eq(version.split('.').take(2)) {
        let advice =
            format!("Godot {version} needs its own release template: set {}", GodotTemplate::SETTING);
        return Err(anyhow!("the template is of Godot {of_template}").context(Missing(advice)));
    }

    let mut has_exported = false;
    for commands in Example::all(&shell::root().join("docs/godot-export.md"), "sh")? {
        check_out(&checkout)?;
        let mut sh = shell_with_godot(&home)?;
        engine::watch(sh.current_dir(&checkout).args(["-e", "-c", &commands.code]))
            .with_context(|| format!("on a clean checkout:\n{}", commands.code))?;
        if checkout.join(PROGRAM).is_file() {
            shell::copy(&checkout.join(PROGRAM).with_file_name(""), &installed)?;
            has_exported = true;
        }
    }
    ensure!(has_exported, "no command of the page made {PROGRAM}");

    // The game must need nothing that stayed behind.
    fs::remove_dir_all(&checkout)?;
    fs::create_dir(&elsewhere)?;
    let mut game = template.command(&installed.join(Path::new(PROGRAM).file_name().unwrap_or_default()))?;
    game.current_dir(elsewhere).envs(folders_of(&home));
    let output = engine::watch(game.args(["--headless", "--verbose", "--quit-after", "300"]))?;
    ensure!(output.contains("Loading resource: res://addons/wallwalk/"), "the addon was not used:\n{output}");
    Ok(())
}

/// The demo's files that Git would keep, and the addon.
fn check_out(folder: &Path) -> Result<()> {
    shell::empty_folder(folder)?;
    shell::copy(&shell::root().join("godot-ext/demo"), folder)?;
    for made in [".godot", "build"].map(|name| folder.join(name)).iter().filter(|path| path.exists()) {
        fs::remove_dir_all(made)?;
    }
    addon::install(folder)
}

/// Such as `4.6.3.stable`, which names the folder of that version's templates.
fn version_of(godot: &mut Command) -> Result<String> {
    let whole = godot.args(["--headless", "--version"]).read()?;
    let words: Vec<_> = whole.trim().split('.').collect();
    let status =
        words.iter().position(|word| word.parse::<u32>().is_err()).context("Godot gave no version")?;
    let last = status + usize::from(words.get(status + 1) == Some(&"mono"));
    Ok(words[..=last].join("."))
}

/// A shell in which `godot` is the editor, with no settings or caches but those under `home`.
fn shell_with_godot(home: &Path) -> Result<Command> {
    let launcher = home.join("bin/godot");
    shell::write(&launcher, "#!/bin/sh\nexec \"$WALLWALK_GODOT\" \"$@\"\n")?;
    fs::set_permissions(&launcher, fs::Permissions::from_mode(0o755))?;
    let mut sh = Command::new("sh");
    tools::put_first_on_path(&mut sh, &launcher)?;
    sh.env("WALLWALK_GODOT", tools::GODOT.path()?).envs(folders_of(home));
    Ok(sh)
}

fn folders_of(home: &Path) -> [(&'static str, PathBuf); 3] {
    [("XDG_DATA_HOME", "data"), ("XDG_CONFIG_HOME", "config"), ("XDG_CACHE_HOME", "cache")]
        .map(|(variable, folder)| (variable, home.join(folder)))
}
