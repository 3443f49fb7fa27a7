//! Building and running C# programs against the addon, under plain .NET.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::addon;
use crate::shell::{self, Run};
use crate::tools;

/// Needs no package, so it builds with no network.
const NO_FEEDS: &str = "<configuration><packageSources><clear/></packageSources></configuration>";

/// A built program, which runs in its project's folder and finds the library in the addon there.
pub struct Program {
    folder: PathBuf,
}

impl Program {
    /// Builds the sources in a folder of the checkout, with the addon, in `target/godot/NAME`.
    pub fn of_checkout(name: &str, sources: &str, constants: &str) -> Result<Self> {
        tools::DOTNET.path()?;
        let folder = shell::target_dir().join("godot").join(name);
        shell::empty_folder(&folder)?;
        addon::install(&folder)?;
        shell::copy(&shell::root().join(sources), &folder)?;
        Self::build(&folder, constants)
    }

    /// Builds every C# file under `folder`. A warning, or a public member with no summary, is an error.
    pub fn build(folder: &Path, constants: &str) -> Result<Self> {
        let project = format!(
            r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <RollForward>Major</RollForward>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
    <Nullable>enable</Nullable>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <GenerateDocumentationFile>true</GenerateDocumentationFile>
    <DefineConstants>{constants}</DefineConstants>
    <UseAppHost>false</UseAppHost>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
</Project>
"#
        );
        shell::write(&folder.join("Program.csproj"), project)?;
        shell::write(&folder.join("nuget.config"), NO_FEEDS)?;
        let words = "build --configuration Release --output out --verbosity quiet --disable-build-servers";
        tools::DOTNET.command()?.current_dir(folder).args(words.split(' ')).run()?;
        Ok(Self { folder: folder.to_owned() })
    }

    pub fn command(&self) -> Result<Command> {
        let mut dotnet = tools::DOTNET.command()?;
        dotnet.current_dir(&self.folder).arg("out/Program.dll");
        Ok(dotnet)
    }
}

pub fn replay(job: &Path, out: &Path) -> Result<()> {
    Program::of_checkout("replayer", "golden/csharp", "")?.command()?.arg(job).arg(out).run()
}
