//! Other systems than the one that runs the task: building for them, and running what was built.

mod build;
mod emulate;
pub mod inspect;

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::Result;

use crate::dist::Profile;
use crate::shell::Run;
pub use build::{GLIBC, OLDEST_MACOS};

/// An operating system and a processor, in Rust's words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct System {
    os: &'static str,
    processor: &'static str,
}

impl System {
    /// The one that runs the task.
    pub const OWN: Self = Self { os: OS, processor: ARCH };
    /// Linux on x86-64.
    pub const LINUX: Self = Self { os: "linux", processor: "x86_64" };
    /// Linux on 64-bit ARM.
    pub const ARM: Self = Self { os: "linux", processor: "aarch64" };
    /// Windows on x86-64.
    pub const WINDOWS: Self = Self { os: "windows", processor: "x86_64" };
    /// macOS on both of its processors.
    pub const MACOS: Self = Self { os: "macos", processor: "universal" };
    /// Those that `dist --cross` builds for.
    pub const SHIPPED: [Self; 4] = [Self::LINUX, Self::ARM, Self::WINDOWS, Self::MACOS];

    /// Such as `linux-x86_64`.
    pub fn name(self) -> String {
        format!("{}-{}", self.os, self.processor)
    }

    /// Whether its programs run here with no emulator.
    pub fn is_here(self) -> bool {
        self.os == OS && [ARCH, Self::MACOS.processor].contains(&self.processor)
    }

    /// The name of a program's file.
    pub fn program(self, name: &str) -> String {
        if self.os == "windows" { format!("{name}.exe") } else { name.to_owned() }
    }

    /// The name of a library's file.
    pub fn library(self, name: &str) -> String {
        match self.os {
            "windows" => format!("{name}.dll"),
            "macos" => format!("lib{name}.dylib"),
            _ => format!("lib{name}.so"),
        }
    }

    /// A library's path among those of all systems, in the addon and in the jar. macOS has one for both processors.
    pub fn packed_library(self, name: &str) -> String {
        let folder = if self.os == "macos" { self.os.to_owned() } else { self.name() };
        format!("{folder}/{}", self.library(name))
    }
}

/// The compiled code of one system.
pub struct Built {
    /// What it runs on.
    pub system: System,
    folder: PathBuf,
}

impl Built {
    /// Builds a package for this system.
    pub fn own(package: &str, profile: Profile) -> Result<Self> {
        Ok(Self { system: System::OWN, folder: profile.build(package)? })
    }

    /// Builds a package to be shipped: for this system, or with `cross` for each.
    pub fn to_ship(package: &str, cross: bool) -> Result<Vec<Self>> {
        if !cross {
            return Ok(vec![Self::own(package, Profile::Release)?]);
        }
        System::SHIPPED.into_iter().map(System::build).collect()
    }

    /// Where a program is.
    pub fn program(&self, name: &str) -> PathBuf {
        self.folder.join(self.system.program(name))
    }

    /// Where a library is.
    pub fn library(&self, name: &str) -> PathBuf {
        self.folder.join(self.system.library(name))
    }
}

/// Lints the server, the command and these tasks for an emulated system, and runs the tests of the first two there.
pub fn test(system: System) -> Result<()> {
    // The command switches on every feature of the server.
    const PACKAGES: &str = "--package wallwalk-server --package wallwalk";
    // The release build has compiled the libraries already. Our own crates are compiled again, so with less care.
    let mut tests = system.cargo(&format!("test --release --tests --no-fail-fast {PACKAGES}"))?;
    for name in ["wallwalk-core", "wallwalk-server", "wallwalk"] {
        tests.arg(format!("--config=profile.release.package.{name}.opt-level=1"));
    }
    system.emulate_tests(&mut tests)?;
    // ARM compiles the same source as the usual lint has seen.
    if system == System::WINDOWS {
        let mut clippy = system.cargo(&format!("clippy --all-targets {PACKAGES} --package xtask"))?;
        clippy.args(["--", "-D", "warnings"]).run()?;
    }
    tests.run()
}
