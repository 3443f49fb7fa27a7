//! The stage `godot` of `cargo xtask test`.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::engine::Project;
use super::{csharp, duel, editor, install, lint};
use crate::dist::Profile;
use crate::server::Server;
use crate::shell::{self, Run};
use crate::tools;

/// The suites in `godot-ext/tests` that need nothing but the project.
const ALONE: [&str; 11] =
    ["world", "nodes", "art", "physics", "character", "ghost", "layout", "tiles", "demo", "hosting", "host"];

/// Runs every check, going on after one that fails.
pub fn run() -> Result<()> {
    let mut failed = Vec::new();
    let mut note = |name: &'static str, outcome: Result<()>| match tools::unless_missing(name, outcome) {
        Ok(has_run) => eprintln!("{name}: {}", if has_run { "ok" } else { "left out" }),
        Err(error) => {
            eprintln!("{name}: {error:#}");
            failed.push(name);
        }
    };
    note("GDScript's lint", lint::run());
    let serve = || Server::start(&Profile::Dev.command()?);
    match Project::of_checkout() {
        Err(error) => note("GDScript", Err(error)),
        Ok(project) => {
            let served = |name| serve().and_then(|server| suite(&project, name, Some(&server)));
            for name in ALONE {
                note(name, suite(&project, name, None));
            }
            note("catalogue", catalogue(&project));
            note("the editor", editor::test(&project));
            note("hosting Node, and joining it", duel::test(&project));
            note("quitting", suite(&project, "quit", None));
            note("Godot's pictures", pictures(&project).map(drop));
            note("installing the addon", install::test());
            #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
            note("exporting the demo", super::release::test());
            note("tiles on a server", served("tiles"));
            note("demo on a server", served("demo"));
            note("quitting on a server", served("quit"));
        }
    }
    let program = csharp::Program::of_checkout("tests", "godot-ext/tests/csharp", csharp::Setup::Console);
    let tested = program.and_then(|program| {
        let server = serve()?;
        program.command()?.arg(server.url()).run()
    });
    note("C#", tested);
    note("installing the addon for C#", install::test_csharp());
    if !failed.is_empty() {
        bail!("these failed: {}", failed.join(", "));
    }
    Ok(())
}

/// Draws each node into `target/godot/pictures`. Gives what the renderer counted, by name.
pub fn pictures(project: &Project) -> Result<BTreeMap<String, f64>> {
    let folder = shell::target_dir().join("godot/pictures");
    shell::empty_folder(&folder)?;
    let mut godot = tools::GODOT.command()?;
    if cfg!(target_os = "linux") {
        godot = tools::XVFB_RUN.command()?;
        godot.args(["--auto-servernum", "--server-args=-screen 0 1280x720x24"]).arg(tools::GODOT.path()?);
    }
    godot.current_dir(&project.folder).args(["--audio-driver", "Dummy", "--fixed-fps", "60"]);
    let output = project.watch(godot.args(["--script", "tests/pictures.gd", "--"]).arg(folder))?;
    let counts = output.lines().filter_map(|line| line.split_once(": "));
    Ok(counts.filter_map(|(what, count)| Some((what.to_owned(), count.parse().ok()?))).collect())
}

/// The catalogue resource, with the files that it must read and write whole.
fn catalogue(project: &Project) -> Result<()> {
    let mut files =
        Vec::from(["pieces.yml", "life.yml"].map(|name| shell::root().join("golden/scenarios").join(name)));
    if let Some(outside) = shell::outside_data("a game's catalogues in Godot")? {
        files.extend(shell::files(&outside.join("game"), "yml")?);
    }
    let files: Vec<_> = files.iter().map(|file| file.as_os_str()).collect();
    let output = project.script("tests/catalogue_test.gd", &files)?;
    ensure!(output.contains("ran "), "no test ran:\n{output}");
    Ok(())
}

/// Alone, frames run as fast as they can. A server keeps real time, so its clients must too.
fn suite(project: &Project, name: &str, server: Option<&Server>) -> Result<()> {
    let mut godot = project.headless()?;
    godot.args(["--script", &format!("tests/{name}_test.gd")]);
    match server {
        Some(server) => godot.args(["--max-fps", "60", "--", &format!("--server={}", server.url())]),
        None => godot.args(["--fixed-fps", "60"]),
    };
    let output = project.watch(&mut godot)?;
    ensure!(output.contains("ran "), "no test ran:\n{output}");
    Ok(())
}
