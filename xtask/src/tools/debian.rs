//! Downloading from Debian unstable, through the system's own mirror, so that the system is left alone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::on_path;
use crate::shell::{self, Run};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Unpacks `packages`, and all that they depend on, into `folder/root`.
pub fn unpack(folder: &Path, packages: &[&str]) -> Result<()> {
    let apt = Apt::new(folder, "deb")?;
    apt.run(&[&["install", "--download-only"], packages].concat())?;
    for package in shell::files(&apt.state.join("archives"), "deb")? {
        Command::new("dpkg-deb").arg("--extract").arg(package).arg(folder.join("root")).run()?;
    }
    Ok(fs::remove_dir_all(apt.state)?)
}

/// Unpacks the folder `part` of a package's upstream source into `folder`, under that same path.
pub fn unpack_source(folder: &Path, package: &str, part: &str) -> Result<()> {
    let apt = Apt::new(folder, "deb-src")?;
    apt.run(&["source", "--download-only", "--tar-only", package])?;
    let tarballs = shell::files(&apt.state, "xz")?;
    let upstream = tarballs.iter().find(|path| shell::stem(path).ends_with(".orig.tar"));
    Command::new("tar")
        .current_dir(folder)
        .args(["--extract", "--strip-components=1", "--wildcards", "--file"])
        .arg(upstream.with_context(|| format!("the source of {package} has no upstream tarball"))?)
        .arg(format!("*/{part}"))
        .run()?;
    Ok(fs::remove_dir_all(apt.state)?)
}

/// An apt whose whole state is in one folder. It believes nothing installed, so it brings every dependency.
struct Apt {
    state: PathBuf,
}

impl Apt {
    /// Reads the index of one `kind`: `deb` or `deb-src`.
    fn new(folder: &Path, kind: &str) -> Result<Self> {
        let is_debian = on_path("apt-get").is_some() && Path::new(KEYRING).exists();
        ensure!(is_debian, "it can be fetched only on Debian");
        let known = Command::new("apt-get")
            .args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"])
            .read()?;
        let mirror =
            known.lines().find(|uri| uri.ends_with("/debian/")).context("apt knows no Debian mirror")?;
        let state = folder.join("apt");
        for folder in ["lists/partial", "archives/partial", "sources"] {
            fs::create_dir_all(state.join(folder))?;
        }
        shell::write(&state.join("status"), "")?;
        shell::write(&state.join("sid.list"), format!("{kind} [signed-by={KEYRING}] {mirror} sid main\n"))?;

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
        shell::write(&state.join("apt.conf"), settings)?;
        let apt = Self { state };
        apt.run(&["update"])?;
        Ok(apt)
    }

    fn run(&self, words: &[&str]) -> Result<()> {
        let config = self.state.join("apt.conf");
        Command::new("apt-get").current_dir(&self.state).args(["-qq", "-c"]).arg(config).args(words).run()
    }
}
