//! Building and running C# programs against the addon, under plain .NET.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::addon;
use crate::shell::{self, Run};
use crate::tools;

/// Needs no package, so it builds with no network.
const NO_FEEDS: &str = "<configuration><packageSources><clear/></packageSources></configuration>";

/// What Godot's vectors need of its other C#.
const GODOT_FILES: [&str; 8] =
    ["Vector2", "Vector2I", "Vector3", "Vector3I", "Basis", "Quaternion", "Mathf", "MathfEx"];
/// `Basis` names this enum, which is not in the source: the engine generates it.
const EULER_ORDER: &str =
    "namespace Godot;\n\npublic enum EulerOrder : long { Xyz, Xzy, Yxz, Yzx, Zxy, Zyx }\n";

/// How a project is set up. None allows unsafe code, and each takes a warning for an error.
#[derive(Clone, Copy)]
pub enum Setup {
    /// Optimised, with nullable references and a summary on each public member.
    Release,
    /// As `dotnet new console` leaves it: not optimised, with nullable references and implicit usings.
    Console,
    /// As Godot leaves it, with Godot's own vectors: not optimised, and with no nullable references.
    Godot { implicit_usings: bool },
}

/// A built program.
pub struct Program {
    assembly: PathBuf,
}

impl Program {
    /// Builds the sources in a folder of the checkout, with the addon, in `target/godot/NAME`.
    pub fn of_checkout(name: &str, sources: &str, setup: Setup) -> Result<Self> {
        tools::DOTNET.path()?;
        let folder = shell::target_dir().join("godot").join(name);
        shell::empty_folder(&folder)?;
        addon::install(&folder)?;
        shell::copy(&shell::root().join(sources), &folder)?;
        Self::build(&folder, setup)
    }

    /// Builds every C# file under `folder`.
    pub fn build(folder: &Path, setup: Setup) -> Result<Self> {
        let mut properties = vec![("OutputType", "Exe"), ("TreatWarningsAsErrors", "true")];
        let (mut items, mut out) = (String::new(), "bin/Debug/net8.0");
        match setup {
            Setup::Release => {
                properties.extend([("Nullable", "enable"), ("GenerateDocumentationFile", "true")]);
                properties.push(("Optimize", "true"));
                out = "bin/Release/net8.0";
            }
            Setup::Console => properties.extend([("Nullable", "enable"), ("ImplicitUsings", "enable")]),
            Setup::Godot { implicit_usings } => {
                properties.extend([("DefineConstants", "GODOT"), ("EnableDynamicLoading", "true")]);
                properties.extend(implicit_usings.then_some(("ImplicitUsings", "enable")));
                items = format!(r#"<ProjectReference Include="{}" />"#, godot_vectors()?.display());
                out = ".godot/mono/temp/bin/Debug";
            }
        }
        write_project(&folder.join("Program.csproj"), &properties, &items)?;
        let words = "build --verbosity quiet --disable-build-servers --output";
        tools::DOTNET.command()?.current_dir(folder).args(words.split(' ')).arg(out).run()?;
        Ok(Self { assembly: folder.join(out).join("Program.dll") })
    }

    /// Starts it in a working folder that is outside its project, where it must still find the library.
    pub fn command(&self) -> Result<Command> {
        let mut dotnet = tools::DOTNET.command()?;
        dotnet.current_dir(std::env::temp_dir()).arg(&self.assembly);
        Ok(dotnet)
    }

    /// A copy in `folder`, which has no addon.
    pub fn copy_to(&self, folder: &Path) -> Result<Self> {
        shell::copy(&self.assembly.with_file_name(""), folder)?;
        Ok(Self { assembly: folder.join("Program.dll") })
    }
}

pub fn replay(job: &Path, out: &Path) -> Result<()> {
    Program::of_checkout("replayer", "golden/csharp", Setup::Release)?.command()?.arg(job).arg(out).run()
}

/// Writes a project that compiles Godot's own vectors into an assembly apart, as a game has them. Says where it is.
fn godot_vectors() -> Result<PathBuf> {
    let (source, folder) = (tools::godot_sharp()?, shell::target_dir().join("godot/GodotSharp"));
    let files = GODOT_FILES.iter().map(|name| format!("Core/{name}.cs")).chain(["GlobalUsings.cs".into()]);
    let items: String =
        files.map(|file| format!(r#"<Compile Include="{}" />"#, source.join(file).display())).collect();
    shell::write(&folder.join("EulerOrder.cs"), EULER_ORDER)?;
    let project = folder.join("GodotSharp.csproj");
    write_project(&project, &[("AllowUnsafeBlocks", "true")], &items)?;
    Ok(project)
}

fn write_project(path: &Path, properties: &[(&str, &str)], items: &str) -> Result<()> {
    let always = [
        ("TargetFramework", "net8.0"),
        ("RollForward", "Major"),
        ("UseAppHost", "false"),
        ("NuGetAudit", "false"),
    ];
    let properties: String = always
        .iter()
        .chain(properties)
        .map(|(name, value)| format!("    <{name}>{value}</{name}>\n"))
        .collect();
    let project = format!(
        r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
{properties}  </PropertyGroup>
  <ItemGroup>{items}</ItemGroup>
</Project>
"#
    );
    shell::write(&path.with_file_name("nuget.config"), NO_FEEDS)?;
    shell::write(path, project)
}
