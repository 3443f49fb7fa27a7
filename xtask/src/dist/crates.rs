//! The crates, and using them from their archives and from git.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{Example, VERSION, command, unpack};
use crate::cross::System;
use crate::shell::{self, Run, cargo};
use crate::tools::GIT;

const CORE: &str = "wallwalk-core";
const SERVER: &str = "wallwalk-server";
const COMMAND: &str = "wallwalk";
/// What the manual has in place of a real repository.
const SHOWN_URL: &str = "file:///path/to/wallwalk";

/// Puts the `.crate` files in the folder `out`.
pub fn pack(out: &Path) -> Result<()> {
    let names = [CORE, SERVER, COMMAND];
    // `try_archives` builds them. The project has no address to give as metadata.
    let mut package = cargo("package --allow-dirty --no-verify --no-metadata");
    package.args(names.map(|name| format!("--package={name}"))).run()?;
    names.iter().try_for_each(|name| {
        let file = format!("{name}-{VERSION}.crate");
        shell::copy(&shell::target_dir().join("package").join(&file), &out.join(&file))
    })
}

/// Runs the example of each crate's README.
pub fn try_archives(packages: &Path) -> Result<()> {
    let readme = |folder: &str| shell::root().join(folder).join("README.md");
    let mut examples = Example::all(&readme("core"), "rust")?;
    examples.extend(Example::all(&readme("server-adapter"), "rust")?);
    try_examples(packages, &examples, &readme("server-adapter/cli"))
}

/// Unpacks the crates that are in `packages` in an empty folder, and runs examples and a README of the command there.
pub fn try_examples(packages: &Path, examples: &[Example], readme: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let unpacked = |name: &str| folder.join(format!("{name}-{VERSION}"));
    for name in [CORE, SERVER, COMMAND] {
        unpack(&packages.join(format!("{name}-{VERSION}.crate")), folder)?;
    }
    // One workspace of all three and the examples, so that each is compiled once.
    let members = format!("[\"game\", \"{COMMAND}-{VERSION}\"]");
    let patch = Example::all(&shell::root().join("docs/packages.md"), "toml")?.swap_remove(0).code;
    let manifest = format!("[workspace]\nresolver = \"3\"\nmembers = {members}\n{patch}");
    shell::write(&folder.join("Cargo.toml"), manifest)?;
    write_game(
        &folder.join("game"),
        &Example::first(&unpacked(SERVER).join("README.md"), "toml")?.code,
        examples,
    )?;

    let programs = build(folder)?;
    run_examples(&programs, examples)?;
    command::try_readme(System::OWN, &command::program(&programs), readme)
}

/// Commits the working tree to a new repository, then installs the command from it and depends on it.
pub fn try_git() -> Result<()> {
    let url = repository()?;
    let folder = tempfile::tempdir()?;
    let (folder, manual) = (folder.path(), shell::root().join("docs/rust.md"));
    outside(folder, "install --debug --locked --root . wallwalk").args(["--git", &url]).run()?;
    let readme = shell::root().join("server-adapter/cli/README.md");
    command::try_readme(System::OWN, &command::program(&folder.join("bin")), &readme)?;

    let (game, examples) = (folder.join("game"), Example::all(&manual, "rust")?);
    write_game(&game, &Example::first(&manual, "toml")?.code.replace(SHOWN_URL, &url), &examples)?;
    run_examples(&build(&game)?, &examples)
}

fn repository() -> Result<String> {
    let repository = shell::target_dir().join("packages/wallwalk");
    shell::empty_folder(&repository)?;
    let git = |words: &str| {
        let mut git = GIT.command()?;
        git.current_dir(shell::root()).env("GIT_DIR", repository.join(".git")).env("GIT_WORK_TREE", ".");
        // With a fixed author and date, the same files make the same commit, which cargo need not build again.
        for role in ["AUTHOR", "COMMITTER"] {
            for (key, value) in [("NAME", "xtask"), ("EMAIL", "xtask"), ("DATE", "2026-01-01T00:00:00Z")] {
                git.env(format!("GIT_{role}_{key}"), value);
            }
        }
        git.args(words.split_whitespace()).run()
    };
    GIT.command()?.args(["init", "--quiet"]).arg(&repository).run()?;
    git("add --all")?;
    git("commit --quiet --no-gpg-sign --no-verify --message files")?;
    let path = repository.display().to_string().replace('\\', "/").replace('%', "%25").replace('#', "%23");
    Ok(format!("file:///{}", path.trim_start_matches('/')))
}

/// Writes a package with these dependencies, and a program for each example.
fn write_game(folder: &Path, dependencies: &str, examples: &[Example]) -> Result<()> {
    shell::write(
        &folder.join("Cargo.toml"),
        format!("[package]\nname = \"game\"\nedition = \"2024\"\n{dependencies}"),
    )?;
    examples.iter().enumerate().try_for_each(|(index, example)| {
        shell::write(&folder.join(format!("src/bin/example{index}.rs")), &example.code)
    })
}

fn run_examples(programs: &Path, examples: &[Example]) -> Result<()> {
    examples.iter().enumerate().try_for_each(|(index, example)| {
        example.check(&Command::new(programs.join(format!("example{index}"))).read()?)
    })
}

/// Builds the workspace in `folder` with the checkout's versions, and gives the folder of its programs.
fn build(folder: &Path) -> Result<std::path::PathBuf> {
    shell::copy(&shell::root().join("Cargo.lock"), &folder.join("Cargo.lock"))?;
    outside(folder, "build --workspace").run()?;
    Ok(shell::target_dir().join("debug"))
}

/// Cargo in another folder. It shares the checkout's target folder and profile, and so its compiled libraries.
fn outside(folder: &Path, words: &str) -> Command {
    let mut command = cargo(words);
    command.current_dir(folder).env("CARGO_INCREMENTAL", "0");
    command.args([
        "--config",
        "profile.dev.debug=false",
        "--config",
        "profile.dev.package.wallwalk-core.opt-level=0",
    ]);
    command
}
