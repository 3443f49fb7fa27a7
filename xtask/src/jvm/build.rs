//! Building the jar, and programs that use it.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::Result;

use crate::dist::{Profile, VERSION};
use crate::shell::{self, Run};
use crate::tools::{JAR, JAVA, JAVAC};

/// The folder of the Java sources.
pub fn sources() -> PathBuf {
    shell::root().join("server-adapter/jvm/java")
}

/// Builds the jar, once in each run, and says where it is.
pub fn jar(profile: Profile) -> Result<PathBuf> {
    static BUILT: Mutex<Vec<Profile>> = Mutex::new(Vec::new());
    let folder = shell::target_dir().join("jvm").join(profile.folder());
    let jar = folder.join(format!("wallwalk-{VERSION}.jar"));
    let mut built = BUILT.lock().expect("nothing panics while it builds");
    if built.contains(&profile) {
        return Ok(jar);
    }
    JAVAC.path()?;
    let library = format!("{DLL_PREFIX}wallwalk_jvm{DLL_SUFFIX}");
    let compiled = profile.build("wallwalk-jvm")?.join(&library);

    let contents = folder.join("contents");
    shell::empty_folder(&folder)?;
    javac(&sources().join("main/wallwalk"), &contents)?
        .args(["-g", "-parameters", "-Xdoclint:all/protected", "-implicit:none", "-sourcepath"])
        .arg(sources().join("annotations"))
        .run()?;
    shell::copy(&compiled, &contents.join(format!("wallwalk/native/{OS}-{ARCH}/{library}")))?;
    shell::copy(&shell::root().join("LICENSE"), &contents.join("META-INF/LICENSE"))?;
    shell::copy(&sources().with_file_name("README.md"), &contents.join("META-INF/README.md"))?;
    let manifest = folder.join("manifest");
    shell::write(&manifest, format!("Automatic-Module-Name: wallwalk\nImplementation-Version: {VERSION}\n"))?;
    archive(&jar)?.arg("--manifest").arg(manifest).arg("-C").arg(contents).arg(".").run()?;
    built.push(profile);
    Ok(jar)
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
