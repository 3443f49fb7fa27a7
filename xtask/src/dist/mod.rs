//! `cargo xtask dist`: the packages that users install, and the test that installs them.

mod command;
mod crates;
mod example;
mod shipped;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cross::{Built, System};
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
    /// Build the native code for Linux on x86-64 and ARM, Windows and macOS, and not only for this system.
    #[arg(long)]
    cross: bool,
    /// Make nothing, but install the packages that `--cross` has made, and run their examples on this system.
    #[arg(long = "try", conflicts_with_all = ["parts", "cross"])]
    only_try: bool,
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
        Ok(command::program(&self.build(command::NAME)?))
    }
}

type Part = (&'static str, fn(out: &Path, cross: bool) -> Result<()>);

const PARTS: [Part; 5] = [
    ("godot", godot::dist),
    ("web", |out, _| web::dist(out)),
    ("jvm", jvm::dist),
    ("crates", |out, _| crates::pack(out)),
    ("command", |out, cross| {
        Built::to_ship(command::NAME, cross)?.iter().try_for_each(|built| command::pack(out, built))
    }),
];

fn folder() -> PathBuf {
    shell::target_dir().join("dist")
}

/// Makes the packages in `target/dist`, which is emptied first if all are made.
pub fn run(args: &Args) -> Result<()> {
    let (parts, out) = (shell::choose(PARTS.to_vec(), &args.parts, |part| part.0)?, folder());
    if args.only_try {
        return shipped::try_here(&out);
    }
    if args.parts.is_empty() || !out.is_dir() {
        shell::empty_folder(&out)?;
    }
    for (name, make) in parts {
        let made = make(&out, args.cross)
            .and_then(|()| if args.cross { shipped::inspect(&out, name) } else { Ok(()) });
        made.with_context(|| format!("cannot package {name}"))?;
    }
    println!("{}", out.display());
    Ok(())
}

/// Makes the packages for every system, and tries them.
pub fn test_cross() -> Result<()> {
    run(&Args { parts: Vec::new(), cross: true, only_try: false })?;
    shipped::test(&folder())
}

/// Installs the crates and the command outside the checkout, and runs their examples there.
///
/// The addon, the npm tarball and the jar get the same from their own stages.
pub fn test() -> Result<()> {
    let packages = tempfile::tempdir()?;
    command::pack(packages.path(), &Built::own(command::NAME, Profile::Dev)?)?;
    command::try_archive(packages.path(), System::OWN).context("the command's archive")?;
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
