extends CanvasLayer
## The tool bar, the stock, and a line of news.

const TOOLS := ["strike", "dig", "use", "stone", "wall", "window", "door", "floor", "stairs", "roof"]

var tool := "strike"
var port := 7878
var address := "*"


func offer(catalogue: WallwalkCatalogue, ghost: WallwalkGhost) -> void:
	for old in $Tools.get_children():
		old.free()
	var group := ButtonGroup.new()
	for each: String in TOOLS:
		var key := InputEventKey.new()
		key.keycode = (KEY_0 + ($Tools.get_child_count() + 1) % 10) as Key
		var button: Button = $Model.duplicate()
		var kind := catalogue.kind(each)
		var note: String = "%d timber" % kind.data.cost if kind else $Model.get_meta(each)
		button.text = "%s  %s\n%s" % [key.as_text(), each, note]
		button.button_group = group
		button.shortcut = Shortcut.new()
		button.shortcut.events = [key]
		button.pressed.connect(func() -> void: tool = each)
		button.pressed.connect(func() -> void: ghost.kind = each if kind else "")
		button.show()
		$Tools.add_child(button)
	$Tools.get_child(0).button_pressed = true
	tool = "strike"


func show_state(state: Dictionary, is_night: bool) -> void:
	$Stock.text = "%s %d     " % ["Night" if is_night else "Day", floori(state.clock) + 1]
	$Stock.text += "Timber %d     Stone %d     Hearth %d%%" % [state.timber, state.stone, state.hearth * 100]
	if state.hearth == 0.0:
		say("The hearth is out. F9 loads your save.")


func say(news: String) -> void:
	$News.text = news
