//! What the addon puts into an exported game, and what it leaves out.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::{Result, ensure};

use super::addon;
use super::engine::Project;
use crate::shell;

/// Prints the first kind of a packed catalogue, and then every YAML file and chunk in the pack.
const LISTER: &str = r#"extends SceneTree

func _initialize() -> void:
	print(WallwalkWorld.from_catalogue("res://pieces.yml").kinds()[0].name)
	var folders: Array[String] = ["res://"]
	while folders:
		var folder: String = folders.pop_back()
		for inside in DirAccess.get_directories_at(folder):
			folders.append(folder.path_join(inside))
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() in ["yml", "rle"]:
				print(folder.path_join(file).trim_prefix("res://"))
	quit()
"#;

/// Every file that is exported unless a preset leaves it out. `shared` is a link to a folder outside the project.
const FILES: [&str; 6] = [
    "pieces.yml",
    "draft.yml",
    "server_only/0_0_0.rle",
    "server_only/deep/keep.yml",
    "shared/1_0_0.rle",
    "shared/tower.yml",
];

/// The keys of a preset, and the files that it leaves out.
const PRESETS: [(&str, &[&str]); 4] = [
    ("export_filter=\"all_resources\"\nexclude_filter=\"\"", &[]),
    (
        "export_filter=\"all_resources\"\nexclude_filter=\"Server_Only/*, ,res://dr?ft.yml,*/tower.*,pieces\"",
        &["draft.yml", "server_only/0_0_0.rle", "server_only/deep/keep.yml", "shared/tower.yml"],
    ),
    (
        "export_filter=\"exclude\"\nexport_files=PackedStringArray(\"res://draft.yml\")\nexclude_filter=\"\"",
        &["draft.yml"],
    ),
    (
        "export_filter=\"customized\"\nexclude_filter=\"\"\n\
        customized_files={\"res://server_only/\": \"remove\", \"res://server_only/deep/\": \"keep\"}",
        &["server_only/0_0_0.rle"],
    ),
];

/// Exports a project under each preset, and lists the pack. `outside` is a folder to work in.
pub fn test(project: &Project, outside: &Path) -> Result<()> {
    fill(&project.folder, &outside.join("shared"))?;
    let game = Project { folder: outside.join("exported") };
    let libraries = Path::new(addon::FOLDER).join("bin");
    shell::copy(&project.folder.join(&libraries), &game.folder.join(&libraries))?;
    for (keys, left_out) in PRESETS {
        let preset = format!(
            "[preset.0]\nname=\"game\"\nrunnable=true\nplatform=\"Linux\"\ninclude_filter=\"\"\n{keys}\n\n\
            [preset.0.options]\nbinary_format/architecture=\"x86_64\"\n"
        );
        shell::write(&project.folder.join("export_presets.cfg"), preset)?;
        project
            .watch(project.headless()?.args(["--export-pack", "game"]).arg(game.folder.join("game.pck")))?;
        let output =
            game.watch(game.headless()?.args(["--main-pack", "game.pck", "--script", "res://lister.gd"]))?;
        let mut wanted: Vec<_> = FILES.into_iter().filter(|file| !left_out.contains(file)).collect();
        wanted.push("wall");
        let mut found: Vec<_> = output.lines().collect();
        found.sort_unstable();
        wanted.sort_unstable();
        ensure!(found == wanted, "with the preset\n{keys}\nthe exported game printed\n{output}");
    }
    Ok(())
}

fn fill(project: &Path, shared: &Path) -> Result<()> {
    fs::create_dir_all(shared)?;
    symlink(shared, project.join("shared"))?;
    symlink(shared, shared.join("loop"))?;
    let catalogue = shell::read(&shell::root().join("golden/scenarios/pieces.yml"))?;
    for file in FILES.into_iter().chain(["ignored/pieces.yml"]) {
        shell::write(&project.join(file), &catalogue)?;
    }
    shell::write(&project.join("ignored/.gdignore"), "")?;
    shell::write(&project.join("secrets.yml"), "password: none\n")?;
    shell::write(&project.join("lister.gd"), LISTER)
}
