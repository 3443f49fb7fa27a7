//! Running Windows programs under Wine, and those of ARM Linux under QEMU.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use super::System;
use crate::shell::{self, Run};
use crate::tools::{self, QEMU, WINE, ZIGBUILD, cache};

const RANDOM_DLL: &str = "drive_c/windows/system32/bcryptprimitives.dll";
/// Rust's standard library takes its random numbers from a DLL that Windows 10 has and Wine 8 lacks.
const RANDOM_SOURCE: &str = "unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long count) { return SystemFunction036(to, count); }
";

impl System {
    /// A command that starts one of its programs.
    pub fn command(self, program: &Path) -> Result<Command> {
        let Some(mut emulator) = self.emulator()? else { return Ok(Command::new(program)) };
        emulator.arg(program);
        Ok(emulator)
    }

    /// Makes `cargo test` start the tests, and them their own children, as [`command`](Self::command) would.
    pub(super) fn emulate_tests(self, cargo: &mut Command) -> Result<()> {
        let Some(emulator) = self.emulator()? else { return Ok(()) };
        let runner = format!("CARGO_TARGET_{}_RUNNER", self.triple().to_uppercase().replace('-', "_"));
        cargo.env(runner, shell::line(&emulator));
        cargo.envs(emulator.get_envs().filter_map(|(name, value)| Some((name, value?))));
        if self == Self::WINDOWS {
            // It can start another Windows program, but not the `cargo` that insta asks for this.
            cargo.env("INSTA_WORKSPACE_ROOT", shell::root());
        } else {
            cargo.env("WALLWALK_EMULATOR", shell::line(&emulator));
        }
        Ok(())
    }

    fn emulator(self) -> Result<Option<Command>> {
        match self {
            _ if self.is_here() => Ok(None),
            Self::WINDOWS => {
                let dll = cache::fetch("wine", RANDOM_DLL, make_prefix)?;
                wine(dll.ancestors().nth(RANDOM_DLL.split('/').count()).unwrap_or(&dll)).map(Some)
            }
            Self::ARM => {
                let mut qemu = QEMU.command()?;
                qemu.arg("-L").arg(tools::arm_root()?);
                Ok(Some(qemu))
            }
            _ => bail!("a program for {} cannot be run here", self.name()),
        }
    }
}

fn wine(prefix: &Path) -> Result<Command> {
    let mut wine = WINE.command()?;
    // Without the overrides, Wine asks to download .NET and a browser.
    wine.env("WINEPREFIX", prefix).envs([("WINEDEBUG", "-all"), ("WINEDLLOVERRIDES", "mscoree=;mshtml=")]);
    Ok(wine)
}

/// Makes a Windows of the tasks' own, apart from the user's.
fn make_prefix(prefix: &Path) -> Result<()> {
    wine(prefix)?.args(["wineboot", "--init"]).run()?;
    if prefix.join(RANDOM_DLL).is_file() {
        return Ok(());
    }
    shell::write(&prefix.join("random.c"), RANDOM_SOURCE)?;
    let words = "zig cc -- -target x86_64-windows-gnu -shared random.c -ladvapi32 -o";
    ZIGBUILD.command()?.current_dir(prefix).args(words.split(' ')).arg(RANDOM_DLL).run()
}
