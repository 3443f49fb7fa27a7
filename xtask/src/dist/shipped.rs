//! The packages of `dist --cross`, installed outside the checkout and tried as a user would.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};

use super::{Example, command, crates};
use crate::cross::{System, inspect};
use crate::shell::{self, Run};
use crate::tools::GIT;
use crate::{godot, jvm, web};

/// The last release. Programs that follow its manual must keep working.
const RELEASE: &str = "b541d95";

/// Checks that the native packages hold, for each system, a file that is fit to ship.
pub fn inspect(packages: &Path, part: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let unzip = |file| anyhow::Ok(zip::ZipArchive::new(File::open(packages.join(file))?)?.extract(folder)?);
    for system in System::SHIPPED {
        let (file, symbols): (_, &[&str]) = match part {
            "godot" => {
                unzip(godot::zip_name())?;
                (folder.join(godot::packed_library(system)), &["gdext_rust_init", "wallwalk_apply"])
            }
            "jvm" => {
                unzip(jvm::jar_name())?;
                (folder.join(jvm::packed_library(system)), &["Java_wallwalk_Native_ask"])
            }
            "command" => (command::install(packages, system, folder)?, &[]),
            _ => return Ok(()),
        };
        let checked =
            fs::read(&file).map_err(Into::into).and_then(|bytes| inspect::check(system, &bytes, symbols));
        checked.with_context(|| format!("its file for {}", system.name()))?;
    }
    Ok(())
}

/// Runs the example of each native package on this system.
pub fn try_here(packages: &Path) -> Result<()> {
    let system = System::SHIPPED.into_iter().find(|system| system.is_here());
    command::try_archive(packages, system.context("no package is made for this system")?)?;
    try_readmes(packages, &shell::root())
}

/// The same, and then all else that can be tried from here.
pub fn test(packages: &Path) -> Result<()> {
    try_here(packages)?;
    for system in [System::ARM, System::WINDOWS] {
        command::try_archive(packages, system).with_context(|| system.name())?;
    }
    godot::try_other_systems(packages)?;
    jvm::try_gradle(packages).context("the jar from Gradle")?;
    try_released(packages).context("a quick start of the last release")
}

/// The examples of the addon's and the jar's README, from a copy of the source.
fn try_readmes(packages: &Path, source: &Path) -> Result<()> {
    let example = |page, language| Example::first(&source.join(page), language);
    godot::try_gdscript(packages, &[example("godot-ext/addon/README.md", "gdscript")?])
        .context("the addon")?;
    let jar = packages.join(jvm::jar_name());
    jvm::try_java(&jar, &example("server-adapter/jvm/README.md", "java")?).context("the jar")
}

/// Runs the quick starts of the last release, as it printed them, on today's packages.
fn try_released(packages: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (source, archive) = (folder.path(), folder.path().join("source.tar.gz"));
    GIT.command()?.current_dir(shell::root()).args(["archive", RELEASE, "--output"]).arg(&archive).run()?;
    super::unpack(&archive, source)?;
    let examples = |pages: &[&str], language| {
        let all = pages.iter().map(|page| Example::all(&source.join(page), language));
        anyhow::Ok(all.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect::<Vec<_>>())
    };
    try_readmes(packages, source)?;
    godot::try_gdscript(packages, &examples(&["README.md", "docs/godot.md"], "gdscript")?)?;
    godot::try_csharp(packages, &Example::first(&source.join("docs/csharp.md"), "csharp")?)?;
    jvm::try_kotlin(&packages.join(jvm::jar_name()), &examples(&["docs/jvm.md"], "kotlin")?)?;
    web::try_typescript(&examples(&["wasm/README.md", "docs/web.md"], "ts")?)?;
    let rust = examples(&["core/README.md", "server-adapter/README.md", "docs/rust.md"], "rust")?;
    crates::try_examples(packages, &rust, &source.join("server-adapter/cli/README.md"))
}
