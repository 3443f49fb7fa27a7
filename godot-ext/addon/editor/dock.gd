@tool
extends VBoxContainer
## The Wallwalk dock: the tools, and what they place in the selected layout.

const Brush := preload("brush.gd")
const Widgets := preload("widgets.gd")
const _SHIPPED: Array[String] = ["house", "tower", "castle"]
const _TIPS: Array[String] = [
	"Leave the mouse to the editor (Esc).",
	"Click to place. R turns it, E raises it and Q lowers it.",
	"Click a piece or a blueprint to turn it to the next way that fits.",
	"Click a piece or a blueprint to erase it.",
]

## What acts in the viewport.
var brush := Brush.new()

var _body := VBoxContainer.new()
var _hint: Label
var _tools: Array[Button] = []
var _palette := ItemList.new()
var _material := OptionButton.new()
var _snap := CheckBox.new()
var _anchored := CheckBox.new()
var _footings := CheckBox.new()
var _status: Label
var _erase_misfits: Button
var _files: Array[String] = []
# What the palette and the marks were made from.
var _listed := []
var _seen := []


func _init() -> void:
	name = "Wallwalk"
	_hint = Widgets.label(self, "Hint")
	_body.size_flags_vertical = SIZE_EXPAND_FILL
	add_child(_body)
	var row := HBoxContainer.new()
	_body.add_child(row)
	for tool: String in Brush.Tool:
		var button := Widgets.button(row, tool.capitalize(), _use.bind(Brush.Tool[tool]))
		button.toggle_mode = true
		button.tooltip_text = _TIPS[Brush.Tool[tool]]
		_tools.append(button)
	_palette.name = "Palette"
	_palette.size_flags_vertical = SIZE_EXPAND_FILL
	_palette.max_columns = 0
	_palette.same_column_width = true
	_palette.item_selected.connect(_hold.unbind(1))
	_palette.item_selected.connect(_use.bind(Brush.Tool.PLACE).unbind(1))
	_body.add_child(_palette)
	_add_options()
	_erase_misfits = Widgets.button(_body, "Erase what cannot be placed", brush.erase_misfits)
	_status = Widgets.label(_body, "Status")
	brush.changed.connect(_show)
	_show()


# The world changes under the dock by undo, by the inspector and by scripts, none of which tells it.
func _process(_delta: float) -> void:
	var state := [brush.layout._ids.hash(), brush.layout._causes.hash()] if brush.is_ready() else []
	if brush.is_ready() and _listed != [brush.layout._world._fingerprint(), _files]:
		_list()
	if state != _seen:
		_seen = state
		brush.refresh()


## Whether the dock edits this object.
func handles(object: Object) -> bool:
	return object is WallwalkLayout and object.get_script().is_tool()


## Works on a layout, or with null on none.
func edit(layout: WallwalkLayout) -> void:
	brush.layout = layout
	for item: Dictionary in layout.items if layout != null else []:
		var blueprint := str(item.get("blueprint", ""))
		if blueprint.contains("/") and blueprint not in _files:
			_files.append(blueprint)
	if brush.is_ready():
		_list()
		_come_forward()
	brush.refresh()


## Adds a blueprint's file to the palette, and takes it in hand.
func add_blueprint(path: String) -> void:
	if path not in _files:
		_files.append(path)
	_list()
	_palette.select(_palette.item_count - _files.size() + _files.find(path))
	_palette.ensure_current_is_visible()
	_hold()
	_use(Brush.Tool.PLACE)


func _add_options() -> void:
	var row := HFlowContainer.new()
	_body.add_child(row)
	_material.name = "Material"
	_material.item_selected.connect(_hold.unbind(1))
	_snap.text = "Snap"
	_snap.tooltip_text = "Line it up with the floors and walls round it."
	_snap.button_pressed = true
	_anchored.text = "Anchored"
	_anchored.tooltip_text = "It stands whatever is under it."
	_footings.text = "Footings"
	_footings.tooltip_text = "Add the foundations and doorsteps that the ground needs."
	_footings.button_pressed = true
	row.add_child(_material)
	for box: CheckBox in [_snap, _anchored, _footings]:
		box.name = box.text
		box.toggled.connect(_hold.unbind(1))
		row.add_child(box)
	var ask := func() -> void:
		Widgets.ask_for_file(self, "Add a blueprint", "*.yml, *.yaml, *.json", false, add_blueprint)
	Widgets.button(row, "File…", ask).tooltip_text = "Add a blueprint's file to the list."


func _list() -> void:
	var world := brush.layout._world
	_listed = [world._fingerprint(), _files.duplicate()]
	_palette.clear()
	var all := world.kinds().map(func(kind: Dictionary) -> Dictionary: return {kind = kind.name})
	all += (_SHIPPED + _files).map(func(plan: String) -> Dictionary: return {blueprint = plan})
	for item: Dictionary in all:
		var icon := EditorInterface.get_editor_theme().get_icon(
			"BoxMesh" if item.has("kind") else "Groups", "EditorIcons"
		)
		var index := _palette.add_item(Brush._name_of(item), icon)
		_palette.set_item_metadata(index, item)
		_palette.set_item_tooltip(index, "%s: %s" % [item.keys()[0], item.values()[0]])
		if index == 0 or brush.held.get(item.keys()[0]) == item.values()[0]:
			_palette.select(index)
	_material.clear()
	_material.add_item("Its own material")
	for found in world.materials():
		_material.add_item(found.name)
		if found.name == brush.held.get("material"):
			_material.select(_material.item_count - 1)
	_hold()


func _hold() -> void:
	var item: Dictionary = _palette.get_item_metadata(_palette.get_selected_items()[0]).duplicate()
	var is_piece := item.has("kind")
	_material.visible = is_piece
	_snap.visible = is_piece
	_anchored.visible = is_piece
	_footings.visible = not is_piece
	if is_piece and _material.selected > 0:
		item["material"] = _material.get_item_text(_material.selected)
	if is_piece and _anchored.button_pressed:
		item["anchored"] = true
	if not is_piece and not _footings.button_pressed:
		item["footings"] = false
	brush.snaps = _snap.button_pressed
	brush.held = item


func _use(tool: Brush.Tool) -> void:
	brush.tool = tool


func _show() -> void:
	_body.visible = brush.is_ready()
	var hint := "Select a WallwalkLayout under a WallwalkSession, to place pieces and blueprints in it."
	if is_instance_valid(brush.layout):
		hint = "" if brush.is_ready() else "This layout has no world: see its warnings and its session's."
	Widgets.say(_hint, hint, false)
	if not brush.is_ready():
		return
	for tool in _tools.size():
		_tools[tool].set_pressed_no_signal(tool == brush.tool)
	_erase_misfits.visible = not brush.layout._causes.is_empty()
	_erase_misfits.tooltip_text = "\n".join(brush.layout._faults())
	Widgets.say(_status, brush.status if brush.status else _TIPS[brush.tool], false)


func _come_forward() -> void:
	var tab: Node = self
	while tab != null and tab.get_parent() is not TabContainer:
		tab = tab.get_parent()
	if tab != null:
		tab.get_parent().current_tab = tab.get_parent().get_tab_idx_from_control(tab)
