extends CanvasLayer
## The tool bar, the server's address, and a line of news.

signal tool_chosen(tool: String)
signal join_asked(url: String)

const WALK := "walk"
const USE_DOOR := "use door"
const KNOCK_OUT := "knock out"
const KINDS: Array[String] = ["wall", "window", "door", "floor", "stairs", "ladder", "roof"]
const HELP := "Left click: use the tool   Wheel: turn the piece, or zoom   Right drag: look round\n%s"
const KEYS := "C: stability colours   V: what the rules see"

var tool := WALK

var _news := Label.new()


func _ready() -> void:
	var tools := _row(Control.PRESET_CENTER_BOTTOM, Control.GROW_DIRECTION_BOTH)
	tools.grow_vertical = Control.GROW_DIRECTION_BEGIN
	var group := ButtonGroup.new()
	for each: String in [WALK] + KINDS + [USE_DOOR, KNOCK_OUT]:
		tools.add_child(_tool_button(each, (tools.get_child_count() + 1) % 10, group))

	var address := LineEdit.new()
	address.text = "ws://127.0.0.1:7878/ws"
	address.custom_minimum_size.x = 220
	var join := Button.new()
	join.text = "Join"
	join.pressed.connect(func() -> void: join_asked.emit(address.text.strip_edges()))
	join.pressed.connect(join.release_focus)
	var server := _row(Control.PRESET_TOP_RIGHT, Control.GROW_DIRECTION_BEGIN)
	server.add_child(address)
	server.add_child(join)

	_news.add_theme_constant_override("outline_size", 5)
	_news.add_theme_color_override("font_outline_color", Color.BLACK)
	_row(Control.PRESET_TOP_LEFT, Control.GROW_DIRECTION_END).add_child(_news)


func say(news: String) -> void:
	_news.text = HELP % KEYS + "\n" + news


func _row(corner: Control.LayoutPreset, grow: Control.GrowDirection) -> HBoxContainer:
	var row := HBoxContainer.new()
	row.mouse_filter = Control.MOUSE_FILTER_IGNORE
	add_child(row)
	row.set_anchors_and_offsets_preset(corner, Control.PRESET_MODE_MINSIZE, 10)
	row.grow_horizontal = grow
	return row


func _tool_button(its_tool: String, digit: int, group: ButtonGroup) -> Button:
	var key := InputEventKey.new()
	key.keycode = (KEY_0 + digit) as Key
	var button := Button.new()
	button.text = "%d %s" % [digit, its_tool]
	button.toggle_mode = true
	button.button_group = group
	button.button_pressed = its_tool == tool
	button.focus_mode = Control.FOCUS_NONE
	button.shortcut = Shortcut.new()
	button.shortcut.events = [key]
	button.pressed.connect(_choose.bind(its_tool))
	return button


func _choose(chosen: String) -> void:
	tool = chosen
	tool_chosen.emit(tool)
