@tool
extends EditorPlugin
## The script of the extension's own editor plugin, which gives it the dock and the inspector's panels.
##
## It is loaded before a first import has found the addon's classes, so it names none of them.

var _dock: Control
var _inspector: EditorInspectorPlugin


func _init() -> void:
	var files := EditorInterface.get_resource_filesystem()
	files.filesystem_changed.connect(_start, CONNECT_DEFERRED)
	_start.call_deferred()


# The extension has `_exit_tree`.
func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE and _dock != null:
		remove_inspector_plugin(_inspector)
		remove_control_from_docks(_dock)
		_dock.free()
		_dock = null


func _get_plugin_name() -> String:
	return "Wallwalk"


func _handles(object: Object) -> bool:
	return _dock != null and _dock.handles(object)


func _edit(object: Object) -> void:
	if _dock != null:
		_dock.edit(object)


func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	if _dock == null or not _dock.brush.take_input(camera, event):
		return AFTER_GUI_INPUT_PASS
	get_viewport().set_input_as_handled()
	return AFTER_GUI_INPUT_STOP


func _start() -> void:
	if _dock != null or not is_inside_tree() or EditorInterface.get_resource_filesystem().is_scanning():
		return
	var classes := ProjectSettings.get_global_class_list()
	if not classes.any(func(found: Dictionary) -> bool: return found["class"] == &"WallwalkLayout"):
		return
	var folder: String = get_script().resource_path.get_base_dir()
	_inspector = load(folder.path_join("inspector.gd")).new()
	add_inspector_plugin(_inspector)
	_dock = load(folder.path_join("dock.gd")).new()
	add_control_to_dock(DOCK_SLOT_LEFT_BR, _dock)
