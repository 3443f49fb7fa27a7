//! Building the jar, and programs that use it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::Result;

use crate::cross::{Built, System};
use crate::dist::{Profile, VERSION};
use crate::shell::{self, Run};
use crate::tools::{JAR, JAVA, JAVAC};

pub const PACKAGE: &str = "wallwalk-jvm";
const LIBRARY: &str = "wallwalk_jvm";

/// The folder of the Java sources.
pub fn sources() -> PathBuf {
    shell::root().join("server-adapter/jvm/java")
}

/// The name of the jar's file.
pub fn jar_name() -> String {
    format!("wallwalk-{VERSION}.jar")
}

/// Where the jar has a system's library.
pub fn packed_library(system: System) -> String {
    format!("wallwalk/native/{}", system.packed_library(LIBRARY))
}

/// Builds the jar for this system, once in each run, and says where it is.
pub fn jar(profile: Profile) -> Result<PathBuf> {
    static BUILT: Mutex<Vec<Profile>> = Mutex::new(Vec::new());
    let folder = shell::target_dir().join("jvm").join(profile.folder());
    let mut built = BUILT.lock().expect("nothing panics while it builds");
    if !built.contains(&profile) {
        JAVAC.path()?;
        shell::empty_folder(&folder)?;
        pack(&folder, &[Built::own(PACKAGE, profile)?])?;
        built.push(profile);
    }
    Ok(folder.join(jar_name()))
}

/// Writes the jar, with the library of each build, into the folder `out`.
pub fn pack(out: &Path, builds: &[Built]) -> Result<()> {
    let staging = tempfile::tempdir()?;
    let (contents, manifest) = (staging.path().join("contents"), staging.path().join("manifest"));
    javac(&sources().join("main/wallwalk"), &contents)?
        .args(["-g", "-parameters", "-Xdoclint:all/protected", "-implicit:none", "-sourcepath"])
        .arg(sources().join("annotations"))
        .run()?;
    for built in builds {
        shell::copy(&built.library(LIBRARY), &contents.join(packed_library(built.system)))?;
    }
    shell::copy(&shell::root().join("LICENSE"), &contents.join("META-INF/LICENSE"))?;
    shell::copy(&sources().with_file_name("README.md"), &contents.join("META-INF/README.md"))?;
    shell::write(&manifest, format!("Automatic-Module-Name: wallwalk\nImplementation-Version: {VERSION}\n"))?;
    archive(&out.join(jar_name()))?.arg("--manifest").arg(manifest).arg("-C").arg(contents).arg(".").run()
}

/// `jar`, making a new archive.
pub fn archive(file: &Path) -> Result<Command> {
    let mut jar = JAR.command()?;
    jar.args(["--create", "--file"]).arg(file);
    Ok(jar)
}

/// Compiles the Java files of `folder` against the jar, and gives the command that starts the class `main`.
pub fn program(jar: &Path, folder: &Path, main: &str, options: &[&str]) -> Result<Command> {
    let classes = shell::target_dir().join("jvm").join(main);
    shell::empty_folder(&classes)?;
    javac(folder, &classes)?.arg("--class-path").arg(jar).run()?;
    let mut java = JAVA.command()?;
    java.args(options).arg("--class-path").arg(std::env::join_paths([jar, &classes])?).arg(main);
    Ok(java)
}

fn javac(folder: &Path, classes: &Path) -> Result<Command> {
    let mut javac = JAVAC.command()?;
    javac.args(["--release", "17", "-encoding", "UTF-8", "-Xlint:all", "-Werror", "-d"]).arg(classes);
    javac.args(shell::files(folder, "java")?);
    Ok(javac)
}
