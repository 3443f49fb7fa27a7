//! The stage `web`: lints, the package in Node, the viewer in Chromium, and the tarball as a user installs it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::build::{self, home, node, npm};
use super::in_browser;
use crate::dist::{Example, Profile, VERSION};
use crate::shell::{self, Run};
use crate::tools::unless_missing;

/// Runs the lints and tests that cargo does not, going on after one that fails.
pub fn test() -> Result<()> {
    build::site()?;
    let linted = npm("run --silent lint")?.run();
    let (package, viewer) = (test_files("tests")?, test_files("tests/viewer")?);
    let (words, command) = ("--test --test-concurrency=1 --test-reporter=spec", Profile::Dev.command()?);
    let tested = node(words)?.args(package).run();
    let viewed =
        in_browser(words).and_then(|mut node| node.args(viewer).env("WALLWALK_COMMAND", command).run());
    linted.and(tested).and(unless_missing("the viewer", viewed)).and(install())
}

/// The `*.test.js` in one of the package's folders.
fn test_files(folder: &str) -> Result<Vec<PathBuf>> {
    let mut files = shell::files(&home().join(folder), "js")?;
    files.retain(|file| shell::stem(file).ends_with(".test"));
    Ok(files)
}

/// Runs the examples of the README and the manual as printed, in a project that has installed the tarball.
fn install() -> Result<()> {
    let folder = new_project()?;
    let project = folder.path();
    for example in Example::all(&shell::root().join("docs/web.md"), "ts")? {
        run_in_node(project, &example).context("an example in docs/web.md")?;
    }
    let example = Example::first(&project.join("node_modules/wallwalk/README.md"), "ts")?;
    let printed = run_in_node(project, &example).context("the example in the package's README")?;
    let in_page = in_browser("tests/install.js").and_then(|mut node| node.arg(project).arg(printed).run());
    unless_missing("the npm package in a page", in_page).map(drop)
}

/// Runs other examples in such a project.
pub fn try_typescript(examples: &[Example]) -> Result<()> {
    let project = new_project()?;
    examples.iter().try_for_each(|example| run_in_node(project.path(), example).map(drop))
}

fn new_project() -> Result<tempfile::TempDir> {
    let project = tempfile::tempdir()?;
    super::dist(project.path())?;
    shell::write(&project.path().join("package.json"), r#"{"private": true, "type": "module"}"#)?;
    npm(&format!("install --offline --no-audit --no-fund --silent ./wallwalk-{VERSION}.tgz"))?
        .current_dir(&project)
        .run()?;
    Ok(project)
}

/// Compiles an example to `example.js` in strict mode, runs it, and gives what it printed.
fn run_in_node(project: &Path, example: &Example) -> Result<String> {
    shell::write(&project.join("example.ts"), &example.code)?;
    let compiler = home().join("node_modules/typescript/bin/tsc");
    let options = "--strict --target es2022 --module nodenext example.ts";
    node("")?.arg(compiler).args(options.split(' ')).current_dir(project).run()?;
    let printed = node("example.js")?.current_dir(project).read()?;
    example.check(&printed)?;
    Ok(printed)
}
