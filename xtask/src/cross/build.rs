//! Compiling for each system, with Zig as the C compiler and the linker.

use std::process::Command;

use anyhow::Result;

use super::{Built, System};
use crate::shell::{self, Run};
use crate::tools::{self, ZIGBUILD};

/// The oldest glibc that the Linux builds load on: that of Debian 10 and RHEL 8.
pub const GLIBC: [u32; 2] = [2, 28];
/// The oldest macOS that its builds load on: the first for Apple's own processors.
pub const OLDEST_MACOS: u32 = 11;

/// Built together, so that each system compiles core once.
const PACKAGES: [&str; 4] = ["wallwalk", "wallwalk-godot", "wallwalk-jvm", "wallwalk-abi-replayer"];
/// Stubs stand in for Apple's SDK, and the header gets room for the signature that an export adds.
const MACOS_FLAGS: &str = r#"target.'cfg(target_os = "macos")'.rustflags = [
    "-Lframework=xtask/macos",
    "-Clink-arg=-Wl,-headerpad_max_install_names",
]"#;

impl System {
    /// Builds all that is shipped for it.
    pub fn build(self) -> Result<Built> {
        self.cargo("zigbuild --release")?.args(PACKAGES.map(|name| format!("--package={name}"))).run()?;
        Ok(Built { system: self, folder: shell::target_dir().join(self.triple()).join("release") })
    }

    /// Like [`shell::cargo`], for this system.
    pub(super) fn cargo(self, words: &str) -> Result<Command> {
        let mut cargo = ZIGBUILD.command()?;
        cargo.args(words.split_whitespace()).current_dir(shell::root());
        cargo.env("CARGO_TARGET_DIR", shell::target_dir());
        let triple = self.triple();
        if self == Self::MACOS {
            ["aarch64-apple-darwin", "x86_64-apple-darwin"].into_iter().try_for_each(tools::rust_target)?;
            cargo
                .args(["--config", MACOS_FLAGS])
                .env("MACOSX_DEPLOYMENT_TARGET", format!("{OLDEST_MACOS}.0"));
        } else {
            tools::rust_target(&triple)?;
        }
        let glibc = if self.os == "linux" { format!(".{}.{}", GLIBC[0], GLIBC[1]) } else { String::new() };
        cargo.arg(format!("--target={triple}{glibc}"));
        Ok(cargo)
    }

    /// The name of its Rust target.
    pub(super) fn triple(self) -> String {
        match self.os {
            "macos" => "universal2-apple-darwin".to_owned(),
            "windows" => format!("{}-pc-windows-gnu", self.processor),
            _ => format!("{}-unknown-linux-gnu", self.processor),
        }
    }
}
