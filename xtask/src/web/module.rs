//! From a crate to the WASM files that the package ships.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use super::build::{home, is_stale};
use crate::shell::{self, Run};
use crate::tools::{WASM_OPT, WASM_SPLIT, wasm_cargo, wasm_target_dir};

const TARGET: &str = "wasm32-unknown-unknown";

/// Parts of the names of the functions that start a panic. On this target its message goes nowhere.
const PANICS: [&str; 6] = [
    "4core9panicking",
    "unwrap_failed",
    "expect_failed",
    "slice_index_fail",
    "slice_error_fail",
    "len_mismatch_fail",
];

/// The address of the constants, which follow the stack.
const DATA_START: usize = 1 << 20;

/// Inlining large functions makes code that compresses badly, and like functions compress best side by side.
const FOR_SIZE: &str = "-Oz --one-caller-inline-max-function-size=30 --reorder-functions-by-name";

/// Builds `ts/raw/wallwalk_bg.wasm` with its glue, and `extras.wasm`.
pub fn main_module() -> Result<()> {
    module("wallwalk-wasm", "wallwalk", |file| {
        WASM_OPT.command()?.args(FOR_SIZE.split(' ')).arg("-g").arg(file).arg("-o").arg(file).run()?;
        let graph = WASM_OPT.command()?.args(["--quiet", "--print-call-graph"]).arg(file).read()?;
        let extras = only_for(&graph, is_extra);
        ensure!(!extras.is_empty(), "no function was found for extras.wasm");
        let list = file.with_extension("txt");
        shell::write(&list, extras.join("\n"))?;
        let mut split = WASM_SPLIT.command()?;
        split.arg(file).args(["--no-placeholders", "--split-funcs"]).arg(format!("@{}", list.display()));
        split.arg("-o1").arg(file).arg("-o2").arg(home().join("ts/raw/extras.wasm")).run()
    })
}

/// Builds `ts/raw/yaml_bg.wasm` with its glue. Built together with the main one, they would share one core.
pub fn yaml_module() -> Result<()> {
    module("wallwalk-wasm-yaml", "yaml", |file| {
        WASM_OPT.command()?.arg("-O1").arg(file).arg("-o").arg(file).run()
    })
}

/// Whether a function is a way into `extras.wasm`. `EXTRAS` in wasm/src/lib.rs guards the same operations.
fn is_extra(function: &str) -> bool {
    let is_of = |module: &str| {
        function.contains("Operation") && function.contains("5apply") && function.contains(module)
    };
    is_of("op..build..") || is_of("op..demo..") || function.starts_with("readScenario")
}

/// Compiles a crate and makes its glue. `finish` then works on the WASM file.
fn module(package: &str, name: &str, finish: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    wasm_cargo(&format!("build --quiet --profile wasm --target {TARGET} --package {package}"))?.run()?;
    let compiled = wasm_target_dir().join(TARGET).join(format!("wasm/{}.wasm", package.replace('-', "_")));
    let (raw, file) = (home().join("ts/raw"), format!("{name}_bg.wasm"));
    let sources: [PathBuf; 2] = [compiled.clone(), shell::root().join("xtask/src/web/module.rs")];
    if !is_stale(&raw.join(&file), &sources) {
        return Ok(());
    }
    let mut output = Bindgen::new()
        .input_path(&compiled)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .demangle(false)
        .remove_producers_section(true)
        .generate_output()?;
    for function in output.wasm_mut().funcs.iter_mut() {
        if function.name.as_deref().is_some_and(|name| PANICS.iter().any(|part| name.contains(part))) {
            let mut body = function.kind.unwrap_local_mut().builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
    let data = &mut output.wasm_mut().data;
    let constants = data.iter().next().context("the WASM file has no constants")?.id();
    erase_locations(&mut data.get_mut(constants).value);
    // Staged, so that a run that is cut off leaves nothing that looks finished.
    let staging = tempfile::tempdir()?;
    output.emit(staging.path())?;
    for glue in [format!("{name}.js"), format!("{name}.d.ts")] {
        shell::copy(&staging.path().join(&glue), &raw.join(&glue))?;
    }
    finish(&staging.path().join(&file))?;
    shell::copy(&staging.path().join(&file), &raw.join(&file))
}

/// Zeroes each `panic::Location` and its path, which names the builder's folders. A bare trap reads neither.
///
/// A location is four words: the address and the length of a path that ends in `.rs` and a NUL, a line and a column.
fn erase_locations(data: &mut [u8]) {
    let path_of = |at: usize| {
        let word = |at: usize| Some(u32::from_le_bytes(*data.get(at..)?.first_chunk()?) as usize);
        let start = word(at)?.checked_sub(DATA_START)?;
        let path = start..start + word(at + 4)? + 1;
        let is_path = data.get(path.clone())?.strip_suffix(b".rs\0").is_some_and(|path| !path.contains(&0));
        (is_path && word(at + 8)? > 0 && word(at + 12)? > 0).then_some([at..at + 16, path])
    };
    let found: Vec<_> = (0..data.len()).step_by(4).filter_map(path_of).flatten().collect();
    found.into_iter().for_each(|range| data[range].fill(0));
}

/// The functions of wasm-opt's call graph that can be reached only through the `chosen` exports and indirect targets.
fn only_for(graph: &str, chosen: impl Fn(&str) -> bool) -> Vec<&str> {
    let (mut calls, mut entries) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for line in graph.lines() {
        match line.split('"').collect::<Vec<_>>()[..] {
            [_, caller, " -> ", callee, ..] => calls.entry(caller).or_default().push(callee),
            [_, function, ..] if line.contains("\"gray\"") || line.contains(", rounded\"") => {
                entries.insert(function);
            }
            _ => {}
        }
    }
    let reach = |is_chosen: bool| {
        let mut waiting: Vec<_> =
            entries.iter().copied().filter(|entry| chosen(entry) == is_chosen).collect();
        let mut reached = BTreeSet::new();
        while let Some(function) = waiting.pop() {
            if reached.insert(function) {
                waiting.extend(calls.get(function).into_iter().flatten());
            }
        }
        reached
    };
    reach(true).difference(&reach(false)).copied().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_location_is_erased_and_other_text_is_kept() {
        let words = |words: [u32; 4]| words.map(u32::to_le_bytes).concat();
        let (location, text) = (words([1 << 20, 7, 12, 5]), words([(1 << 20) + 8, 4, 12, 5]));
        let mut data = [b"main.rs\0wall".as_slice(), &location, &text].concat();
        super::erase_locations(&mut data);
        assert_eq!(data, [[0; 8].as_slice(), b"wall", &[0; 16], &text].concat());
    }

    #[test]
    fn what_anything_else_can_reach_is_kept() {
        let graph = r#"
            "town" [style="filled", fillcolor="gray"];
            "step" [style="filled", fillcolor="gray"];
            "town" -> "roof"; // call
            "town" -> "place"; // call
            "step" -> "place"; // call
            "roof" -> "fmt"; // call
            "fmt" [style="filled, rounded"];"#;
        assert_eq!(super::only_for(graph, |name| name == "town"), ["roof", "town"]);
    }
}
