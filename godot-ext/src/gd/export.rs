//! Putting a project's catalogues and other Wallwalk files into an exported game.
//!
//! Godot exports only what it counts as a resource, which leaves out YAML, CSV and terrain chunks.

use std::fs;
use std::path::Path;

use godot::classes::{EditorExportPlugin, EditorPlugin, Engine, IEditorExportPlugin, IEditorPlugin};
use godot::prelude::*;
use wallwalk_core::build::{Blueprint, BuildingsTable};
use wallwalk_core::{Catalogue, ChunkAddress};

use crate::files;

/// Godot starts an extension's editor plugin by itself, so there is nothing for a user to enable.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct WallwalkEditor {
    exporter: Option<Gd<WallwalkExporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for WallwalkEditor {
    fn enter_tree(&mut self) {
        let exporter = self.exporter.insert(WallwalkExporter::new_gd()).clone();
        self.base_mut().add_export_plugin(&exporter);
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct WallwalkExporter {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for WallwalkExporter {
    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        let Some(mut settings) = Engine::singleton().get_singleton("ProjectSettings") else { return };
        let project = settings.call("globalize_path", &["res://".to_variant()]).stringify().to_string();
        self.add_folder(Path::new(&project), "res://");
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
    /// Skips what the editor skips: hidden names, and folders with a `.gdignore`.
    fn add_folder(&mut self, folder: &Path, prefix: &str) {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.filter(|_| !folder.join(".gdignore").exists()).collect();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.add_folder(&entry.path(), &format!("{prefix}{name}/"));
            } else if let Some(bytes) = read_if_ours(&entry.path(), &name) {
                self.base_mut().add_file(&format!("{prefix}{name}"), &bytes.into(), false);
            }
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
