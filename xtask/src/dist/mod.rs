//! `cargo xtask dist`: the packages that users install, and the test that installs them.

mod command;
mod crates;
mod example;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, Run, cargo};
use crate::{godot, jvm, tools, web};
pub use example::Example;

/// The version of every package.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Which packages to make.
#[derive(clap::Args)]
pub struct Args {
    /// Make only these: godot, web, jvm, crates, command.
    parts: Vec<String>,
}

/// How native code is built. Tests use `Dev`, which shares its work with the other tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// Quick to build.
    Dev,
    /// Quick to run.
    Release,
}

impl Profile {
    /// The name of its folder inside the target folder.
    pub fn folder(self) -> &'static str {
        if self == Self::Dev { "debug" } else { "release" }
    }

    /// Builds a package of the workspace, and gives the folder that holds the result.
    pub fn build(self, package: &str) -> Result<PathBuf> {
        cargo("build --package").arg(package).args((self == Self::Release).then_some("--release")).run()?;
        Ok(shell::target_dir().join(self.folder()))
    }

    /// Builds the `wallwalk` command, and gives its path.
    pub fn command(self) -> Result<PathBuf> {
        Ok(command::program(&self.build("wallwalk")?))
    }
}

type Part = (&'static str, fn(&Path) -> Result<()>);

const PARTS: [Part; 5] = [
    ("godot", godot::dist),
    ("web", web::dist),
    ("jvm", jvm::dist),
    ("crates", crates::pack),
    ("command", |out| command::pack(out, Profile::Release).map(drop)),
];

/// Makes the packages in `target/dist`, which is emptied first if all are made.
pub fn run(args: &Args) -> Result<()> {
    let parts = shell::choose(PARTS.to_vec(), &args.parts, |part| part.0)?;
    let out = shell::target_dir().join("dist");
    if args.parts.is_empty() || !out.is_dir() {
        shell::empty_folder(&out)?;
    }
    for (name, make) in parts {
        make(&out).with_context(|| format!("cannot package {name}"))?;
    }
    println!("{}", out.display());
    Ok(())
}

/// Installs the crates and the command outside the checkout, and runs their examples there.
///
/// The addon, the npm tarball and the jar get the same from their own stages.
pub fn test() -> Result<()> {
    let packages = tempfile::tempdir()?;
    command::try_archive(&command::pack(packages.path(), Profile::Dev)?).context("the command's archive")?;
    crates::pack(packages.path())?;
    crates::try_archives(packages.path()).context("the crates")?;
    tools::unless_missing("installing from git", crates::try_git().context("installing from git")).map(drop)
}

/// Unpacks a `.tar.gz` or a `.crate` into `folder`.
fn unpack(archive: &Path, folder: &Path) -> Result<()> {
    let archive =
        std::fs::File::open(archive).with_context(|| format!("cannot read {}", archive.display()))?;
    // With the fixed date that a crate's files carry, cargo would take them for those of an earlier build.
    Command::new("tar").current_dir(folder).args(["-xmzf", "-"]).stdin(archive).run()
}
