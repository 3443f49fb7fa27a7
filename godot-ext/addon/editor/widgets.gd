@tool
extends RefCounted
## The controls that the dock and the inspector's panels share. Each is added to its parent.


static func button(parent: Node, text: String, pressed: Callable) -> Button:
	var made := Button.new()
	made.text = text
	made.name = text.validate_node_name()
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.pressed.connect(pressed)
	parent.add_child(made)
	return made


static func label(parent: Node, name: String) -> Label:
	var made := Label.new()
	made.name = name
	made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	# Without a width, a label that wraps asks for a line for each letter.
	made.custom_minimum_size.x = 160.0 * EditorInterface.get_editor_scale()
	parent.add_child(made)
	return made


## Sets a label's text, in the editor's colour for errors if it is one, and hides it if that is empty.
static func say(shown: Label, text: String, is_error: bool) -> void:
	shown.text = text
	shown.visible = text != ""
	var colour := EditorInterface.get_editor_theme().get_color(
		"error_color" if is_error else "font_color", "Editor"
	)
	shown.add_theme_color_override("font_color", colour)


## Asks for a file of the project, and calls [param chosen] with its path.
static func ask_for_file(parent: Node, title: String, filter: String, saves: bool, chosen: Callable) -> void:
	var dialog := EditorFileDialog.new()
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE if saves else EditorFileDialog.FILE_MODE_OPEN_FILE
	dialog.title = title
	dialog.add_filter(filter)
	dialog.file_selected.connect(chosen, CONNECT_DEFERRED)
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	parent.add_child(dialog)
	dialog.popup_file_dialog()


## Calls [param change], which sets some properties of a resource, as one action that can be undone.
static func record(
	action: String, resource: Resource, properties: Array[StringName], change: Callable
) -> Variant:
	var before := properties.map(resource.get)
	var result: Variant = change.call()
	if properties.map(resource.get) != before:
		var history := EditorInterface.get_editor_undo_redo()
		history.create_action(action, UndoRedo.MERGE_DISABLE, resource)
		for index in properties.size():
			history.add_do_property(resource, properties[index], resource.get(properties[index]))
			history.add_undo_property(resource, properties[index], before[index])
		history.commit_action()
	return result
