//! The dock and the inspector's panels, in the real editor.

use anyhow::{Context, Result, ensure};

use super::addon;
use super::engine::Project;
use crate::shell;

/// Not where the zip puts the addon, since the editor's part must be found anywhere.
const FOLDER: &str = "third_party/building";
const SETTINGS: &str = "config_version=5\n\n[autoload]\n\nDriver=\"res://tests/editor_test.gd\"\n";

/// Plays the scene that the editor saved.
const PLAYER: &str = r#"extends SceneTree

func _initialize() -> void:
	var level: Node = load("res://level.tscn").instantiate()
	root.add_child(level)
	await process_frame
	print("pieces: ", level.world.pieces().size())
	quit()
"#;

/// Opens a new project for the first time, works in it, and runs what was saved. `built` has the addon.
pub fn test(built: &Project) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let project = Project { folder: outside.path().join("game") };
    let within = |path: &str| project.folder.join(path);
    shell::copy(&built.folder.join(addon::FOLDER), &within(FOLDER))?;
    for script in ["tests/editor_test.gd", "tests/editing.gd"] {
        shell::copy(&built.folder.join(script), &within(script))?;
    }
    shell::write(&within("project.godot"), SETTINGS)?;
    shell::write(&within(".godot/extension_list.cfg"), format!("res://{FOLDER}/wallwalk.gdextension\n"))?;
    let mut editor = project.headless()?;
    // The editor's settings are the user's own, and must neither be read nor changed.
    editor.env("XDG_CONFIG_HOME", outside.path().join("config"));
    let edited = project.watch(editor.arg("--editor"))?;
    ensure!(edited.contains("ran "), "no test ran:\n{edited}");

    shell::write(&within("project.godot"), "config_version=5\n")?;
    shell::write(&within("player.gd"), PLAYER)?;
    let count = edited.lines().find(|line| line.starts_with("pieces: ")).context("no scene was saved")?;
    let played = project.script("player.gd", &[])?;
    ensure!(played.lines().any(|line| line == count), "the editor had {count}, and the game:\n{played}");
    Ok(())
}
