//! A Rust toolchain that can build for wasm32.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{cache, has_rust_target, put_first_on_path, rust_target};
use crate::shell::{self, setting};

const TARGET: &str = "wasm32-unknown-unknown";
/// conda-forge has no build of the version that rust-toolchain.toml pins.
const PACKAGES: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];

/// The target folder of [`wasm_cargo`]. It is apart, because the compiler may be another version.
pub fn wasm_target_dir() -> PathBuf {
    shell::target_dir().join("wasm-build")
}

/// Like [`shell::cargo`], from a toolchain that has the wasm32 target. The caller passes `--target`.
pub fn wasm_cargo(words: &str) -> Result<Command> {
    let mut command = match other_cargo()? {
        None => shell::cargo(words),
        Some(cargo) => {
            let mut command = Command::new(&cargo);
            command.args(words.split_whitespace()).current_dir(shell::root()).env("CARGO", &cargo);
            put_first_on_path(&mut command, &cargo)?;
            command
        }
    };
    command.env("CARGO_TARGET_DIR", wasm_target_dir());
    Ok(command)
}

/// The cargo to use in place of the project's own, if that one cannot be given the target.
fn other_cargo() -> Result<Option<PathBuf>> {
    let program = format!("bin/cargo{EXE_SUFFIX}");
    if let Some(prefix) = setting("WALLWALK_WASM_RUST") {
        let cargo = prefix.join(&program);
        ensure!(cargo.is_file(), "WALLWALK_WASM_RUST is {}, which holds no {program}", prefix.display());
        return Ok(Some(cargo));
    }
    if has_rust_target(TARGET)? || (!cache::has("rust-wasm") && rust_target(TARGET).is_ok()) {
        return Ok(None);
    }
    cache::fetch("rust-wasm", &program, |prefix| cache::conda(prefix, &PACKAGES)).map(Some).with_context(
        || format!("Rust for wasm32 is missing: run `rustup target add {TARGET}`, or set WALLWALK_WASM_RUST"),
    )
}
