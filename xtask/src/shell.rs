//! Where things are, and running other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};

/// The top of the checkout.
pub fn root() -> PathBuf {
    // The value at run time stays right when a checkout or its target folder is moved.
    let mut xtask = setting("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    xtask.pop();
    xtask
}

/// Cargo's target folder.
pub fn target_dir() -> PathBuf {
    setting("CARGO_TARGET_DIR").unwrap_or_else(|| root().join("target"))
}

/// The absolute path in an environment variable, unless it is unset or empty.
pub fn setting(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}

/// Whether nothing may be skipped.
pub fn is_ci() -> bool {
    env::var_os("CI").is_some_and(|ci| ci == "true")
}

/// The folder of other people's data. Without one, says that `what` is skipped; under `CI=true` that fails.
pub fn outside_data(what: &str) -> Result<Option<PathBuf>> {
    let Some(folder) = setting("WALLWALK_OUTSIDE_DATA") else {
        ensure!(!is_ci(), "CI may not skip {what}: set WALLWALK_OUTSIDE_DATA");
        eprintln!("skipped {what}: WALLWALK_OUTSIDE_DATA is not set");
        return Ok(None);
    };
    ensure!(folder.is_dir(), "WALLWALK_OUTSIDE_DATA is {}, which is not a folder", folder.display());
    Ok(Some(folder))
}

/// `cargo` with the space-separated `words`, at the top of the checkout.
pub fn cargo(words: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(words.split_whitespace()).current_dir(root()).env("CARGO_TARGET_DIR", target_dir());
    command
}

/// Like [`cargo`], in a crate that is outside the workspace, with the workspace's locked versions.
pub fn cargo_in(folder: &str, words: &str) -> Result<Command> {
    let folder = root().join(folder);
    copy(&root().join("Cargo.lock"), &folder.join("Cargo.lock"))?;
    let mut command = cargo(words);
    command.current_dir(folder);
    Ok(command)
}

/// Ways to run a command that fail, naming it, unless it succeeds.
pub trait Run {
    /// Shows its output on standard error, which keeps standard output for a task's own result.
    fn run(&mut self) -> Result<()>;
    /// Gives back its standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        finish(self.stdout(io::stderr())).map(drop)
    }

    fn read(&mut self) -> Result<String> {
        finish(self.stdout(Stdio::piped()))
    }
}

/// A command's words, with spaces between.
pub fn line(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

fn finish(command: &mut Command) -> Result<String> {
    let line = line(command);
    let child = command.spawn().with_context(|| format!("cannot start `{line}`"))?;
    let output = child.wait_with_output().with_context(|| format!("cannot wait for `{line}`"))?;
    ensure!(output.status.success(), "`{line}` failed ({})", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The text of a file.
pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file, and the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    make_parent(path)?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Copies a file, or a folder with all that it holds.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return entries(from)?.iter().try_for_each(|entry| copy(entry, &to.join(entry.strip_prefix(from)?)));
    }
    make_parent(to)?;
    fs::copy(from, to).with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))?;
    Ok(())
}

/// Makes `folder` exist and hold nothing.
pub fn empty_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

/// The files in `folder` that end in `.extension`, sorted.
pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)));
    Ok(paths)
}

/// Every file in a folder and those below it, sorted.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let below = |path: PathBuf| if path.is_dir() { files_under(&path) } else { Ok(vec![path]) };
    Ok(entries(folder)?.into_iter().map(below).collect::<Result<Vec<_>>>()?.concat())
}

/// A file's name without its folder and extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Keeps the `items` that are `wanted`, or all if none is. A name that matches nothing is an error.
pub fn choose<T>(mut items: Vec<T>, wanted: &[String], name: impl Fn(&T) -> &str) -> Result<Vec<T>> {
    let names: Vec<_> = items.iter().map(&name).collect();
    for word in wanted {
        ensure!(names.contains(&word.as_str()), "there is no `{word}`: choose from {}", names.join(", "));
    }
    items.retain(|item| wanted.is_empty() || wanted.iter().any(|word| word == name(item)));
    Ok(items)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed: io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

fn make_parent(path: &Path) -> Result<()> {
    let Some(folder) = path.parent() else { return Ok(()) };
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}
