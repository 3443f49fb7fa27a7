//! From a crate to a WASM file with its glue.

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use super::build::{home, is_stale};
use crate::shell::{self, Run, setting};
use crate::tools::{wasm_cargo, wasm_target_dir};

const TARGET: &str = "wasm32-unknown-unknown";

/// Builds a crate into `ts/raw/NAME_bg.wasm`. Two crates built by one command would share core's features.
pub fn build(package: &str, name: &str) -> Result<()> {
    let mut cargo =
        wasm_cargo(&format!("build --quiet --profile wasm --target {TARGET} --package {package}"))?;
    // A panic's location would name the builder's folders.
    if let Some(crates) = setting("CARGO_HOME").or_else(std::env::home_dir) {
        cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=", crates.display()));
    }
    cargo.run()?;
    let compiled = wasm_target_dir().join(TARGET).join(format!("wasm/{}.wasm", package.replace('-', "_")));
    let (raw, file) = (home().join("ts/raw"), format!("{name}_bg.wasm"));
    if !is_stale(&raw.join(&file), std::slice::from_ref(&compiled)) {
        return Ok(());
    }
    // Staged, so that a run that is cut off leaves nothing that looks finished.
    let staging = tempfile::tempdir()?;
    Bindgen::new()
        .input_path(&compiled)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(staging.path())?;
    let made = [format!("{name}.js"), format!("{name}.d.ts"), file];
    made.iter().try_for_each(|file| shell::copy(&staging.path().join(file), &raw.join(file)))
}
