//! The JVM binding.

mod build;
mod maven;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::bench::Figure;
use crate::cross::Built;
use crate::dist::{Example, Profile};
use crate::golden::Target;
use crate::shell::{self, Run, cargo};
use crate::tools::{JAVA, KOTLINC, unless_missing};
use build::{jar, program, sources};
pub use build::{jar_name, packed_library};
pub use maven::try_gradle;

/// The golden targets: `jvm`.
pub fn targets() -> Vec<Target> {
    let replay = |job: &Path, out: &Path| {
        let folder = shell::root().join("golden/jvm");
        program(&jar(Profile::Dev)?, &folder, "wallwalk.Replayer", &[])?.arg(job).arg(out).run()
    };
    vec![Target { name: "jvm", is_typed: true, narrow_floats: false, replay }]
}

/// Runs the lints and tests that cargo does not.
pub fn test() -> Result<()> {
    let jar = jar(Profile::Dev)?;
    let output = program(&jar, &sources().join("test"), "test.Tests", &["-Xcheck:jni"])?
        .arg(shell::root())
        .args(shell::outside_data("the JVM's tests on real terrain")?)
        .read()?;
    ensure!(output.is_empty(), "the JVM found fault with the use of JNI:\n{output}");
    unless_missing("the Kotlin examples", try_examples(&jar)).map(drop)
}

/// Runs the examples of the README and the manual.
fn try_examples(jar: &Path) -> Result<()> {
    try_java(jar, &Example::first(&sources().with_file_name("README.md"), "java")?)?;
    try_kotlin(jar, &Example::all(&shell::root().join("docs/jvm.md"), "kotlin")?)
}

/// Runs an example in an empty folder that holds only the jar.
pub fn try_java(jar: &Path, example: &Example) -> Result<()> {
    let folder = tempfile::tempdir()?;
    shell::copy(jar, &folder.path().join(jar_name()))?;
    shell::write(&folder.path().join("Wall.java"), &example.code)?;
    example.check(&JAVA.command()?.current_dir(&folder).args(["-cp", &jar_name(), "Wall.java"]).read()?)
}

/// The same for Kotlin.
pub fn try_kotlin(jar: &Path, examples: &[Example]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (folder, name) = (folder.path(), jar_name());
    shell::copy(jar, &folder.join(&name))?;

    // The compiler is slow to start, so it gets all the examples at once, each in a package of its own.
    let mut kotlinc = KOTLINC.command()?;
    kotlinc.current_dir(folder).args(["-Werror", "-cp", &name, "-include-runtime", "-d", "examples.jar"]);
    for (index, example) in examples.iter().enumerate() {
        let file = format!("example{index}/Main.kt");
        shell::write(&folder.join(&file), format!("package example{index}\n{}", example.code))?;
        kotlinc.arg(file);
    }
    kotlinc.run()?;
    let class_path = std::env::join_paths([&name, "examples.jar"])?;
    examples.iter().enumerate().try_for_each(|(index, example)| {
        let main = format!("example{index}.MainKt");
        example.check(&JAVA.command()?.current_dir(folder).arg("-cp").arg(&class_path).arg(main).read()?)
    })
}

/// Measures the figures of the topic `jvm`.
pub fn bench() -> Result<Vec<Figure>> {
    let steps = tempfile::NamedTempFile::new()?;
    let mut java = program(&jar(Profile::Release)?, &sources().join("bench"), "bench.Steps", &[])?;
    let number = |line: Option<&str>| Ok::<f64, anyhow::Error>(line.context("a figure is missing")?.parse()?);
    let rust = cargo("run --release --package wallwalk-bench --example steps").arg(steps.path()).read()?;
    let rust = number(rust.lines().last())?;
    let output = java.arg(steps.path()).read()?;
    let mut lines = output.lines();

    let mut figures = vec![Figure::time("a step from Rust, for the JVM's figures", rust)];
    for world in ["a zone", "a snapshot", "a snapshot that another thread steps on too"] {
        let added = number(lines.next())? - rust;
        figures.push(Figure::time(format!("what the JVM adds to a step on {world}"), added));
    }
    figures
        .push(Figure::count("bytes that the JVM allocates for a step", number(lines.next())?).at_most(0.0));
    figures.push(Figure::time("placing and removing a piece from the JVM", number(lines.next())?));
    let (records, save) = (number(lines.next())?, number(lines.next())?);
    figures.push(Figure::time("the records of 48,000 pieces from the JVM", records));
    figures.push(Figure::count("those records over their save", records / save).at_most(5.0));
    Ok(figures)
}

/// Puts the jar in the folder `out`, alone and in a repository.
pub fn dist(out: &Path, cross: bool) -> Result<()> {
    build::pack(out, &Built::to_ship(build::PACKAGE, cross)?)?;
    maven::publish(&out.join(jar_name()), out)
}
