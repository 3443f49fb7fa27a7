//! The command with its viewer, as an archive.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{Example, VERSION, unpack};
use crate::cross::{Built, System};
use crate::server::Server;
use crate::shell::{self, Run};
use crate::web;

/// The name of its package, and of its program.
pub const NAME: &str = "wallwalk";

fn name(system: System) -> String {
    format!("{NAME}-{VERSION}-{}", system.name())
}

/// The command's file in `folder`.
pub fn program(folder: &Path) -> PathBuf {
    folder.join(System::OWN.program(NAME))
}

/// Writes the archive into the folder `out`.
pub fn pack(out: &Path, built: &Built) -> Result<()> {
    let (name, staging) = (name(built.system), tempfile::tempdir()?);
    let folder = staging.path().join(&name);
    shell::copy(&built.program(NAME), &folder.join(built.system.program(NAME)))?;
    shell::copy(&shell::root().join("LICENSE"), &folder.join("LICENSE"))?;
    shell::copy(&shell::root().join("server-adapter/cli/README.md"), &folder.join("README.md"))?;
    web::viewer(&folder.join("viewer"))?;
    // GNU tar takes a Windows drive letter in the archive's path for a host, so that path is relative.
    let file = format!("{name}.tar.gz");
    Command::new("tar").current_dir(out).args(["-czf", &file, "-C"]).arg(staging.path()).arg(&name).run()
}

/// Unpacks a system's archive from `packages` into `folder`, and gives the path of the program.
pub fn install(packages: &Path, system: System, folder: &Path) -> Result<PathBuf> {
    unpack(&packages.join(format!("{}.tar.gz", name(system))), folder)?;
    Ok(folder.join(name(system)).join(system.program(NAME)))
}

/// Unpacks the archive in an empty folder, runs its README's example, and has it serve its viewer.
pub fn try_archive(packages: &Path, system: System) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let program = install(packages, system, folder.path())?;
    try_readme(system, &program, &program.with_file_name("README.md"))?;

    let page = front_page(&Server::of(system.command(&program)?)?.address)?;
    let viewer = shell::read(&program.with_file_name("viewer/index.html"))?;
    ensure!(page.ends_with(&viewer), "`wallwalk serve` does not serve the viewer beside it");
    Ok(())
}

/// Saves the README's scenario in an empty folder, and runs the README's commands there.
pub fn try_readme(system: System, program: &Path, readme: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    shell::write(&folder.path().join("wall.yml"), Example::first(readme, "yaml")?.code)?;
    let example = Example::first(readme, "sh")?;
    let mut output = String::new();
    for line in example.code.lines() {
        let words = line.strip_prefix("wallwalk ").with_context(|| format!("`{line}` is not the command"))?;
        output +=
            &system.command(program)?.current_dir(folder.path()).args(words.split_whitespace()).read()?;
    }
    example.check(&output)
}

fn front_page(address: &str) -> Result<String> {
    let mut stream = TcpStream::connect(address)?;
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    write!(stream, "GET / HTTP/1.0\r\nHost: {address}\r\n\r\n")?;
    let mut response = String::new();
    stream.read_to_string(&mut response)?;
    Ok(response)
}
