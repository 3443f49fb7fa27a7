//! The addon's way into the editor.

use godot::classes::{EditorPlugin, Engine, IEditorPlugin, Script};
use godot::prelude::*;

use super::export::WallwalkExporter;

/// Godot starts an extension's editor plugin by itself, so there is nothing for a user to enable.
///
/// It takes `editor/plugin.gd` as its script, because the editor passes the viewport's input only to a plugin that it
/// started. That script must not define `_enter_tree` or `_exit_tree`, which would be called in place of these.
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
        if let Some(script) = script() {
            self.base_mut().call_deferred("set_script", &[script.to_variant()]);
        }
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

/// The script beside the extension's file, wherever the project keeps that. None if the project has left it out.
fn script() -> Option<Gd<Script>> {
    let call = |singleton: &str, method: &str, arguments: &[Variant]| {
        Some(Engine::singleton().get_singleton(singleton)?.call(method, arguments))
    };
    let loaded: PackedStringArray =
        call("GDExtensionManager", "get_loaded_extensions", &[])?.try_to().ok()?;
    loaded.as_slice().iter().find_map(|extension| {
        let path =
            format!("{}/editor/plugin.gd", extension.to_string().strip_suffix("/wallwalk.gdextension")?);
        let exists = call("ResourceLoader", "exists", &[path.to_variant()])?.booleanize();
        exists.then(|| try_load(&path).ok())?
    })
}
