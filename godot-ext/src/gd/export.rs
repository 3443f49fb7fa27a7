//! Putting a project's catalogues and other Wallwalk files into an exported game.
//!
//! Godot exports only what it counts as a resource, which leaves out YAML, CSV and terrain chunks.

use std::path::{Path, PathBuf};
use std::{fs, iter};

use godot::classes::{EditorExportPlugin, Engine, IEditorExportPlugin};
use godot::prelude::*;
use wallwalk_core::build::{Blueprint, BuildingsTable};
use wallwalk_core::{Catalogue, ChunkAddress};

use wallwalk_core::files;

const ROOT: &str = "res://";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub(super) struct WallwalkExporter {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for WallwalkExporter {
    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        let Some(mut settings) = Engine::singleton().get_singleton("ProjectSettings") else { return };
        let project = settings.call("globalize_path", &[ROOT.to_variant()]).stringify().to_string();
        let preset = self.base_mut().call("get_export_preset", &[]).try_to();
        match (fs::canonicalize(&project), preset) {
            (Ok(project), Ok(preset)) => self.add_folder(&[project], ROOT, &mut Preset(preset)),
            _ => godot_error!("Wallwalk: cannot read {project} or its export preset, so no file is added"),
        }
    }

    fn get_name(&self) -> GString {
        "Wallwalk".into()
    }

    // Godot requires these three, and calls them only for a plugin that asks to customize.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl WallwalkExporter {
    /// Adds the last of `within`: the real paths of the folders from the project down, through any links.
    ///
    /// Skips what the editor skips: hidden names, folders with a `.gdignore`, and other projects.
    fn add_folder(&mut self, within: &[PathBuf], prefix: &str, preset: &mut Preset) {
        let Some(folder) = within.last() else { return };
        let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            let Ok(real) = fs::canonicalize(entry.path()) else { continue };
            let path = format!("{prefix}{name}");
            if name.starts_with('.') {
                continue;
            } else if real.is_dir() {
                let leads_back = within.iter().any(|outer| outer.starts_with(&real));
                let is_ignored = [".gdignore", "project.godot"].iter().any(|mark| real.join(mark).exists());
                if !leads_back && !is_ignored {
                    self.add_folder(&[within, &[real]].concat(), &format!("{path}/"), preset);
                }
            } else if real.is_file()
                && !preset.leaves_out(&path)
                && let Some(bytes) = read_if_ours(&entry.path(), &name)
            {
                self.base_mut().add_file(&path, &bytes.into(), false);
            }
        }
    }
}

/// An `EditorExportPreset`. Godot does not apply its filters to the files that a plugin adds.
struct Preset(Gd<Object>);

impl Preset {
    /// `ExportFilter`: all but the selected files, and a mode for each file and folder.
    const EXCLUDE_SELECTED: i64 = 3;
    const CUSTOMIZED: i64 = 4;
    /// `FileExportMode`.
    const NOT_CUSTOMIZED: i64 = 0;
    const REMOVE: i64 = 3;

    /// Reads the preset as `EditorExportPlatform::export_project_files` does.
    fn leaves_out(&mut self, path: &str) -> bool {
        let spellings = [path, path.trim_start_matches(ROOT)].map(GString::from);
        let filters = self.0.call("get_exclude_filter", &[]).stringify().to_string();
        let mut filters = filters.split(',').map(str::trim).filter(|filter| !filter.is_empty());
        if filters.any(|filter| spellings.iter().any(|spelling| spelling.matchn_glob(filter))) {
            return true;
        }
        match self.0.call("get_export_filter", &[]).to() {
            Self::EXCLUDE_SELECTED => self.0.call("has_export_file", &[path.to_variant()]).to(),
            Self::CUSTOMIZED => {
                let folders = path.rmatch_indices('/').map(|(end, _)| &path[..=end]);
                let mut modes = iter::once(path)
                    .chain(folders)
                    .map(|path| self.0.call("get_file_export_mode", &[path.to_variant()]).to::<i64>());
                modes.find(|&mode| mode != Self::NOT_CUSTOMIZED) == Some(Self::REMOVE)
            }
            _ => false,
        }
    }
}

/// Goes by what a file holds, so that a project's other YAML, which may hold secrets, is not shipped.
fn read_if_ours(path: &Path, name: &str) -> Option<Vec<u8>> {
    let is_ours: fn(&str, &[u8]) -> bool = match &*path.extension()?.to_string_lossy().to_lowercase() {
        "yml" | "yaml" => |name, bytes| {
            let read =
                || Catalogue::read(name, bytes).map(drop).or_else(|_| Blueprint::read(name, bytes).map(drop));
            files::on_deep_stack(read).is_ok()
        },
        "csv" | "tsv" => |name, bytes| BuildingsTable::read(name, bytes).is_ok(),
        "rle" => |name, _| ChunkAddress::from_file_name(name).is_some(),
        _ => return None,
    };
    fs::read(path).ok().filter(|bytes| is_ours(name, bytes))
}
