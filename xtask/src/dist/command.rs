//! The command with its viewer, as an archive.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{Example, Profile, VERSION, unpack};
use crate::server::Server;
use crate::shell::{self, Run};
use crate::web;

fn name() -> String {
    format!("wallwalk-{VERSION}-{OS}-{ARCH}")
}

/// The command's file in `folder`.
pub fn program(folder: &Path) -> PathBuf {
    folder.join(format!("wallwalk{EXE_SUFFIX}"))
}

/// Writes the archive into the folder `out`, and says where it is.
pub fn pack(out: &Path, profile: Profile) -> Result<PathBuf> {
    let (name, staging) = (name(), tempfile::tempdir()?);
    let folder = staging.path().join(&name);
    shell::copy(&profile.command()?, &program(&folder))?;
    shell::copy(&shell::root().join("LICENSE"), &folder.join("LICENSE"))?;
    shell::copy(&shell::root().join("server-adapter/cli/README.md"), &folder.join("README.md"))?;
    web::viewer(&folder.join("viewer"))?;
    // GNU tar takes a Windows drive letter in the archive's path for a host, so that path is relative.
    let file = format!("{name}.tar.gz");
    Command::new("tar").current_dir(out).args(["-czf", &file, "-C"]).arg(staging.path()).arg(&name).run()?;
    Ok(out.join(file))
}

/// Unpacks the archive in an empty folder, runs its README's example, and has it serve its viewer.
pub fn try_archive(archive: &Path) -> Result<()> {
    let place = tempfile::tempdir()?;
    unpack(archive, place.path())?;
    let folder = place.path().join(name());
    try_readme(&program(&folder), &folder.join("README.md"))?;

    let page = front_page(&Server::start(&program(&folder))?.address)?;
    let viewer = shell::read(&folder.join("viewer/index.html"))?;
    ensure!(page.ends_with(&viewer), "`wallwalk serve` does not serve the viewer beside it");
    Ok(())
}

/// Saves the README's scenario in an empty folder, and runs the README's commands there.
pub fn try_readme(program: &Path, readme: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    shell::write(&folder.path().join("wall.yml"), Example::first(readme, "yaml")?.code)?;
    let example = Example::first(readme, "sh")?;
    let mut output = String::new();
    for line in example.code.lines() {
        let words = line.strip_prefix("wallwalk ").with_context(|| format!("`{line}` is not the command"))?;
        output += &Command::new(program).current_dir(folder.path()).args(words.split_whitespace()).read()?;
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
