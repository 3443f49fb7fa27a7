//! Godot 4 from Debian unstable, unpacked with its own libraries so that the system is left alone.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::on_path;
use crate::shell::{self, Run};

/// Mesa is for screenshots, which are drawn in software.
const PACKAGES: [&str; 4] = ["godot", "libgl1", "libglx-mesa0", "libgl1-mesa-dri"];
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Fills `folder`, and writes `folder/godot` to start the editor.
pub fn unpack(folder: &Path) -> Result<()> {
    ensure!(on_path("apt-get").is_some() && Path::new(KEYRING).exists(), "it can be fetched only on Debian");
    let downloads = folder.join("apt");
    download(&downloads)?;
    for package in shell::files(&downloads.join("archives"), "deb")? {
        Command::new("dpkg-deb").arg("--extract").arg(package).arg(folder.join("root")).run()?;
    }
    fs::remove_dir_all(downloads)?;

    // The binary needs a newer C library than the system's, so it is started through that library's loader.
    let launcher = folder.join("godot");
    let script = r#"#!/bin/sh
root="$(dirname "$0")/root"
libraries="$root/usr/lib/$(uname -m)-linux-gnu"
for loader in "$libraries"/ld-linux-*; do break; done
LIBGL_DRIVERS_PATH="$libraries/dri" exec "$loader" \
    --library-path "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" "$@"
"#;
    shell::write(&launcher, script)?;
    Command::new("chmod").arg("+x").arg(&launcher).run()?;
    Command::new(launcher).args(["--headless", "--version"]).run()
}

/// Runs an apt whose whole state is in `state`. It believes nothing installed, so it brings every dependency.
fn download(state: &Path) -> Result<()> {
    let known = Command::new("apt-get")
        .args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"])
        .read()?;
    let mirror = known.lines().find(|uri| uri.ends_with("/debian/")).context("apt knows no Debian mirror")?;
    for folder in ["lists/partial", "archives/partial", "sources"] {
        fs::create_dir_all(state.join(folder))?;
    }
    shell::write(&state.join("status"), "")?;
    shell::write(&state.join("sid.list"), format!("deb [signed-by={KEYRING}] {mirror} sid main\n"))?;

    let user = Command::new("id").arg("-un").read()?;
    let (user, at) = (user.trim(), state.display());
    let settings = format!(
        r#"Dir::Cache "{at}";
Dir::State {{ lists "{at}/lists"; status "{at}/status"; }};
Dir::Etc {{ sourcelist "{at}/sid.list"; sourceparts "{at}/sources"; }};
APT {{ Install-Recommends "false"; Sandbox::User "{user}"; }};
Debug::NoLocking "true";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"#
    );
    let config = state.join("apt.conf");
    shell::write(&config, settings)?;
    let apt = |words: &[&str]| Command::new("apt-get").arg("-qq").arg("-c").arg(&config).args(words).run();
    apt(&["update"])?;
    apt(&[&["install", "--download-only"][..], &PACKAGES].concat())
}
