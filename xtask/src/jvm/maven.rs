//! The jar in a folder that Gradle and Maven take for a repository.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::build::{archive, sources};
use crate::dist::{Example, VERSION};
use crate::shell::{self, Run};
use crate::tools::GRADLE;

/// Writes `out/maven`, with the jar, its sources and its POM.
pub fn publish(jar: &Path, out: &Path) -> Result<()> {
    let folder = out.join(format!("maven/wallwalk/wallwalk/{VERSION}"));
    let file = |ending| folder.join(format!("wallwalk-{VERSION}{ending}"));
    shell::empty_folder(&folder)?;
    shell::copy(jar, &file(".jar"))?;
    archive(&file("-sources.jar"))?.arg("-C").arg(sources().join("main")).arg(".").run()?;
    let pom = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>wallwalk</groupId>
  <artifactId>wallwalk</artifactId>
  <version>{VERSION}</version>
  <name>Wallwalk</name>
  <description>Exact rules for walking, sight and collapse in player-built structures</description>
  <licenses>
    <license>
      <name>MIT</name>
    </license>
  </licenses>
</project>
"#
    );
    shell::write(&file(".pom"), pom)?;
    // Maven warns of each file that comes with no checksum.
    shell::files_under(&folder)?.iter().try_for_each(|file| {
        let sum = sha1_smol::Sha1::from(fs::read(file)?).hexdigest();
        shell::write(&file.with_added_extension("sha1"), sum)
    })
}

/// Has Gradle run the README's example in a new project, on a Java that refuses native code unless it is allowed.
pub fn try_gradle(packages: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    // Gradle names the project for its folder.
    let folder = &folder.path().join("game");
    let example = Example::first(&sources().with_file_name("README.md"), "java")?;
    shell::copy(&packages.join("maven"), &folder.join("maven"))?;
    shell::write(&folder.join("src/main/java/Wall.java"), &example.code)?;
    let shown = Example::first(&shell::root().join("docs/packages.md"), "kotlin")?.code;
    let main =
        "application { mainClass = \"Wall\"; applicationDefaultJvmArgs += \"--illegal-native-access=deny\" }";
    shell::write(&folder.join("build.gradle.kts"), format!("{shown}{main}\n"))?;
    let words = "--quiet --offline --no-daemon --gradle-user-home home run";
    example.check(&GRADLE.command()?.current_dir(folder).args(words.split(' ')).read()?)
}
