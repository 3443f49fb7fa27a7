//! The folder of fetched tools, which checkouts share.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::on_path;
use crate::shell::{self, Run, setting};

/// The path of `program` in the cache's folder `name`, which `fill` makes if it is not there whole.
pub fn fetch(name: &str, program: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    fetch_into(&folder()?.join(name), program, fill)
}

/// Whether the cache holds a folder `name`, whole or not.
pub fn has(name: &str) -> bool {
    folder().is_ok_and(|cache| cache.join(name).is_dir())
}

/// Installs conda-forge's `packages` in `prefix`.
pub fn conda(prefix: &Path, packages: &[&str]) -> Result<()> {
    let installer = ["micromamba", "mamba", "conda"].into_iter().find_map(on_path);
    Command::new(installer.context("micromamba, which could fetch it, is not on PATH")?)
        .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .args(packages)
        .run()
}

/// The path of `program` in the cache's folder `name`, a Python environment with PyPI's `packages`.
pub fn from_pypi(name: &str, program: &str, packages: &[&str]) -> Result<PathBuf> {
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    fetch(name, &format!("{programs}/{program}{}", std::env::consts::EXE_SUFFIX), |folder| {
        Command::new(python).args(["-m", "venv"]).arg(folder).run()?;
        Command::new(folder.join(programs).join("pip")).args(["install", "--quiet"]).args(packages).run()
    })
}

fn folder() -> Result<PathBuf> {
    setting("WALLWALK_CACHE")
        .or_else(|| Some(std::env::home_dir()?.join(".cache/wallwalk")))
        .context("there is no home folder to keep tools in: set WALLWALK_CACHE")
}

fn fetch_into(folder: &Path, program: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let lock_path = folder.with_extension("lock");
    shell::write(&lock_path, "")?;
    let lock = File::open(&lock_path)?;
    lock.lock().with_context(|| format!("cannot lock {}", lock_path.display()))?;

    // These tools bake in their own path, so they cannot be fetched elsewhere and then renamed.
    let unfinished = folder.with_extension("unfinished");
    let program = folder.join(program);
    if unfinished.exists() || !program.is_file() {
        eprintln!("fetching into {}", folder.display());
        shell::write(&unfinished, "")?;
        if folder.exists() {
            fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
        }
        fill(folder)?;
        ensure!(program.is_file(), "the fetch did not bring {}", program.display());
        fs::remove_file(&unfinished)?;
    }
    Ok(program)
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn a_broken_fetch_is_done_again_and_a_whole_one_is_not() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let folder = cache.path().join("tool");
        let broken = fetch_into(&folder, "run", |folder| {
            shell::write(&folder.join("run"), "half")?;
            bail!("cut off")
        });
        assert!(broken.is_err());
        fetch_into(&folder, "run", |folder| shell::write(&folder.join("run"), "whole"))?;
        let program = fetch_into(&folder, "run", |_| bail!("fetched twice"))?;
        assert_eq!(shell::read(&program)?, "whole");
        Ok(())
    }
}
