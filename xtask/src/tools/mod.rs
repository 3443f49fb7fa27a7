//! Outside tools: each comes from its setting, else from PATH, else from the cache, where it is fetched once.

pub(crate) mod cache;
mod debian;
mod debian_godot;
mod missing;
mod wasm_rust;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use crate::cross::GLIBC;
use crate::shell::{Run, setting};
use crate::table;
pub use debian_godot::{GodotTemplate, godot_sharp};
pub use missing::{Missing, count_left_out, tell_left_out, unless_missing};
pub use wasm_rust::{wasm_cargo, wasm_target_dir};

/// A program that a task needs.
pub struct Tool {
    /// Its names on PATH, the usual one first.
    names: &'static [&'static str],
    setting: &'static str,
    source: Source,
    /// What to install when it can be neither found nor fetched.
    install: &'static str,
}

enum Source {
    Conda { folder: &'static str, packages: &'static [&'static str], bin: &'static str },
    PyPi { folder: &'static str, packages: &'static [&'static str] },
    DebianGodot,
    System,
}

const JDK: Source = Source::Conda { folder: "jdk", packages: &["openjdk=21"], bin: "bin" };
const NODE_JS: Source = Source::Conda { folder: "node", packages: &["nodejs=22"], bin: "bin" };

/// The Godot editor.
pub const GODOT: Tool = Tool {
    names: &["godot", "godot4"],
    setting: "WALLWALK_GODOT",
    source: Source::DebianGodot,
    install: "Godot 4.4 or later",
};
/// The .NET SDK.
pub const DOTNET: Tool = Tool {
    names: &["dotnet"],
    setting: "WALLWALK_DOTNET",
    source: Source::Conda { folder: "dotnet", packages: &["dotnet-sdk=8"], bin: "lib/dotnet" },
    install: "the .NET 8 SDK",
};
/// The Java launcher.
pub const JAVA: Tool =
    Tool { names: &["java"], setting: "WALLWALK_JAVA", source: JDK, install: "JDK 17 or later" };
/// The Java compiler.
pub const JAVAC: Tool = Tool { names: &["javac"], setting: "WALLWALK_JAVAC", ..JAVA };
/// The JDK's archiver.
pub const JAR: Tool = Tool { names: &["jar"], setting: "WALLWALK_JAR", ..JAVA };
/// The Kotlin compiler.
pub const KOTLINC: Tool = Tool {
    names: &["kotlinc"],
    setting: "WALLWALK_KOTLINC",
    source: Source::Conda { folder: "kotlin", packages: &["kotlin=2.0.20", "openjdk=21"], bin: "bin" },
    install: "the Kotlin compiler",
};
/// Node.js.
pub const NODE: Tool =
    Tool { names: &["node"], setting: "WALLWALK_NODE", source: NODE_JS, install: "Node.js 20 or later" };
/// Node's package manager.
pub const NPM: Tool = Tool { names: &["npm"], setting: "WALLWALK_NPM", ..NODE };
/// The browser that the tests drive.
pub const CHROMIUM: Tool = Tool {
    names: &["chromium", "chromium-browser", "google-chrome"],
    setting: "WALLWALK_CHROMIUM",
    source: Source::System,
    install: "Chromium (Debian: chromium)",
};
/// Git, for the test that installs from a repository.
pub const GIT: Tool =
    Tool { names: &["git"], setting: "WALLWALK_GIT", source: Source::System, install: "Git" };
/// Runs a program on a virtual display.
pub const XVFB_RUN: Tool = Tool {
    names: &["xvfb-run"],
    setting: "WALLWALK_XVFB_RUN",
    source: Source::System,
    install: "Xvfb (Debian: xvfb and xauth)",
};

/// The linter of GitHub's workflows.
pub const ACTIONLINT: Tool = Tool {
    names: &["actionlint"],
    setting: "WALLWALK_ACTIONLINT",
    source: Source::Conda { folder: "actionlint", packages: &["actionlint=1.7"], bin: "bin" },
    install: "actionlint",
};
/// Gradle, on a Java that knows `--illegal-native-access`.
pub const GRADLE: Tool = Tool {
    names: &["gradle"],
    setting: "WALLWALK_GRADLE",
    source: Source::Conda { folder: "gradle", packages: &["gradle=9", "openjdk=25"], bin: "bin" },
    install: "Gradle 9 and JDK 24 or later",
};
/// Cargo with Zig as its linker, which builds for every system.
pub const ZIGBUILD: Tool = Tool {
    names: &["cargo-zigbuild"],
    setting: "WALLWALK_ZIGBUILD",
    source: Source::PyPi { folder: "zigbuild", packages: &["cargo-zigbuild==0.24.1", "ziglang==0.16.0"] },
    install: "cargo-zigbuild and Zig 0.16, or Python 3 with venv",
};
/// Runs Windows programs.
pub const WINE: Tool = Tool {
    names: &["wine"],
    setting: "WALLWALK_WINE",
    source: Source::System,
    install: "Wine (Debian: wine and wine64)",
};
/// Runs the programs of ARM Linux.
pub const QEMU: Tool = Tool {
    names: &["qemu-aarch64-static", "qemu-aarch64"],
    setting: "WALLWALK_QEMU",
    source: Source::System,
    install: "QEMU (Debian: qemu-user-static)",
};

impl Tool {
    /// Where the program is. Fetches it if need be, and else says what to install.
    pub fn path(&self) -> Result<PathBuf> {
        if let Some(path) = setting(self.setting) {
            ensure!(path.is_file(), "{} is {}, which is not a file", self.setting, path.display());
            return Ok(path);
        }
        if let Some(path) = self.names.iter().find_map(|name| on_path(name)) {
            return Ok(path);
        }
        let name = self.names[0];
        let advice = Missing(format!("{name} is missing: install {}, or set {}", self.install, self.setting));
        match self.source {
            Source::Conda { folder, packages, bin } => {
                cache::fetch(folder, &format!("{bin}/{name}"), |prefix| cache::conda(prefix, packages))
            }
            Source::PyPi { folder, packages } => cache::from_pypi(folder, name, packages),
            Source::DebianGodot => cache::fetch("godot", name, debian_godot::unpack),
            Source::System => Err(anyhow!("it is not on PATH")),
        }
        .context(advice)
    }

    /// A command that starts the program, with the environment that it needs.
    pub fn command(&self) -> Result<Command> {
        let path = self.path()?;
        let mut command = Command::new(&path);
        // npm and its scripts start `node` by name, and kotlinc starts `java`.
        match self.names[0] {
            "npm" => put_first_on_path(&mut command, &NODE.path()?)?,
            "kotlinc" => put_first_on_path(&mut command, &JAVA.path()?)?,
            // A fetched one has its Zig beside it.
            "cargo-zigbuild" => put_first_on_path(&mut command, &path)?,
            "gradle" => {
                let fetched_jdk = path.ancestors().nth(2).map(|prefix| prefix.join("lib/jvm"));
                command
                    .envs(fetched_jdk.filter(|jdk| jdk.join("bin").is_dir()).map(|jdk| ("JAVA_HOME", jdk)));
            }
            "dotnet" => {
                command.envs([("DOTNET_CLI_TELEMETRY_OPTOUT", "1"), ("DOTNET_NOLOGO", "1")]);
                if let Some(home) = path.parent().filter(|home| home.join("sdk").is_dir()) {
                    // A fetched SDK cannot count on the system having ICU.
                    command.env("DOTNET_ROOT", home).env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
                }
            }
            _ => {}
        }
        Ok(command)
    }
}

/// The prefix that holds `include/recastnavigation` and Recast's libraries.
pub fn recast() -> Result<PathBuf> {
    let usual = || ["/usr", "/usr/local", "/opt/homebrew"].map(PathBuf::from).to_vec();
    let prefixes = setting("WALLWALK_RECAST").map_or_else(usual, |prefix| vec![prefix]);
    prefixes.into_iter().find(|prefix| prefix.join("include/recastnavigation/Recast.h").is_file()).context(
        "Recast is missing: install it (Debian: librecast-dev), or set WALLWALK_RECAST to its prefix",
    )
}

/// The folder that QEMU takes for the root of an ARM system. A fetched one has the oldest glibc that is supported.
pub fn arm_root() -> Result<PathBuf> {
    const SETTING: &str = "WALLWALK_ARM_ROOT";
    const LOADER: &str = "aarch64-conda-linux-gnu/sysroot/lib/ld-linux-aarch64.so.1";
    if let Some(root) = setting(SETTING) {
        return Ok(root);
    }
    let package = format!("sysroot_linux-aarch64={}.{}", GLIBC[0], GLIBC[1]);
    let advice =
        format!("glibc for ARM is missing: install it (Debian: libc6-arm64-cross), and set {SETTING}");
    let loader = cache::fetch("arm-root", LOADER, |prefix| cache::conda(prefix, &[&package]));
    Ok(loader.context(Missing(advice))?.ancestors().nth(2).context("it is in no folder")?.to_owned())
}

/// Makes sure that the project's Rust has the standard library of a target.
pub fn rust_target(target: &str) -> Result<()> {
    if has_rust_target(target)? {
        return Ok(());
    }
    let advice = Missing(format!("Rust for {target} is missing: run `rustup target add {target}`"));
    Command::new("rustup").args(["target", "add", target]).run().context(advice)
}

fn has_rust_target(target: &str) -> Result<bool> {
    let libraries = Command::new("rustc").args(["--print", "target-libdir", "--target", target]).read()?;
    Ok(Path::new(libraries.trim()).is_dir())
}

/// Finds or fetches the tools, with `cross` those for other systems too, and prints where each is. Fails if one is missing.
pub fn list(cross: bool) -> Result<()> {
    let mut programs =
        vec![GODOT, DOTNET, JAVA, JAVAC, JAR, KOTLINC, NODE, NPM, CHROMIUM, GIT, XVFB_RUN, ACTIONLINT];
    programs.extend([ZIGBUILD, WINE, QEMU, GRADLE].into_iter().filter(|_| cross));
    let mut found = vec![("wasm32 Rust", wasm_cargo("").map(|cargo| cargo.get_program().into()))];
    found.extend(programs.iter().map(|tool| (tool.names[0], tool.path())));
    found.push(("Godot's template", GodotTemplate::find().map(|template| template.path)));
    found.push(("Godot's C#", godot_sharp()));
    found.push(("Recast", recast()));
    found.extend(cross.then(|| ("glibc for ARM", arm_root())));
    let row = |(name, path): &(&str, Result<PathBuf>)| match path {
        Ok(path) => vec![name.to_string(), path.display().to_string()],
        Err(error) => vec![name.to_string(), format!("{error:#}")],
    };
    table::print(&found.iter().map(row).collect::<Vec<_>>());
    ensure!(found.iter().all(|(_, path)| path.is_ok()), "some tools are missing");
    Ok(())
}

fn on_path(name: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    env::split_paths(&env::var_os("PATH")?)
        .flat_map(|folder| endings.iter().map(move |ending| folder.join(format!("{name}{ending}"))))
        .find(|path| path.is_file())
}

/// Makes `program` the one that the command finds by its name.
pub fn put_first_on_path(command: &mut Command, program: &Path) -> Result<()> {
    let rest = env::var_os("PATH").unwrap_or_default();
    let folders = program.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&rest));
    command.env("PATH", env::join_paths(folders)?);
    Ok(())
}
