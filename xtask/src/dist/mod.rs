//! `cargo xtask dist`: the packages that users install.

mod example;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, Run, cargo};
use crate::{godot, jvm, web};
pub use example::Example;

/// The version of every package.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Which packages to make.
#[derive(clap::Args)]
pub struct Args {
    /// Make only these: godot, web, jvm, crates, command.
    parts: Vec<String>,
}

type Part = (&'static str, fn(&Path) -> Result<()>);

const PARTS: [Part; 5] = [
    ("godot", godot::dist),
    ("web", web::dist),
    ("jvm", jvm::dist),
    ("crates", crates),
    ("command", command),
];

/// Makes the packages in an emptied `target/dist`.
pub fn run(args: &Args) -> Result<()> {
    let parts = shell::choose(PARTS.to_vec(), &args.parts, |part| part.0)?;
    let out = shell::target_dir().join("dist");
    shell::empty_folder(&out)?;
    for (name, make) in parts {
        make(&out).with_context(|| format!("cannot package {name}"))?;
    }
    println!("{}", out.display());
    Ok(())
}

fn crates(out: &Path) -> Result<()> {
    let names = ["wallwalk-core", "wallwalk-server", "wallwalk"];
    cargo("package --allow-dirty --no-verify").args(names.map(|name| format!("--package={name}"))).run()?;
    names.iter().try_for_each(|name| {
        let file = format!("{name}-{VERSION}.crate");
        shell::copy(&shell::target_dir().join("package").join(&file), &out.join(&file))
    })
}

fn command(out: &Path) -> Result<()> {
    cargo("build --release --package wallwalk").run()?;
    let name = format!("wallwalk-{VERSION}-{OS}-{ARCH}");
    let staging = tempfile::tempdir()?;
    let folder = staging.path().join(&name);
    let program = format!("wallwalk{EXE_SUFFIX}");
    shell::copy(&shell::target_dir().join("release").join(&program), &folder.join(&program))?;
    shell::copy(&shell::root().join("LICENSE"), &folder.join("LICENSE"))?;
    web::viewer(&folder.join("viewer"))?;
    // GNU tar takes a Windows drive letter in the archive's path for a host, so that path is relative.
    Command::new("tar")
        .current_dir(out)
        .args(["-czf", &format!("{name}.tar.gz"), "-C"])
        .arg(staging.path())
        .arg(&name)
        .run()
}
