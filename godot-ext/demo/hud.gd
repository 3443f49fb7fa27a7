extends CanvasLayer
## The tool bar, the stock, and a line of news.

var tool := "strike"
var port := 7878
var address := "*"


func offer(catalogue: WallwalkCatalogue, ghost: WallwalkGhost) -> void:
	for old in $Tools.get_children():
		old.free()
	var group := ButtonGroup.new()
	for each: String in (
		["strike", "dig", "use", "stone"]
		+ catalogue.kinds.slice(0, 6).map(func(it: WallwalkKind) -> String: return it.name)
	):
		var key := InputEventKey.new()
		key.keycode = (KEY_0 + ($Tools.get_child_count() + 1) % 10) as Key
		var button: Button = $Model.duplicate()
		var kind := catalogue.kind(each)
		button.text = (
			"%s  %s\n%s"
			% [key.as_text(), each, "%d timber" % kind.data.cost if kind else $Model.get_meta(each)]
		)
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
	var time := "%s %d" % ["Night" if is_night else "Day", floori(state.clock) + 1]
	$Stock.text = (
		"%s     Timber %d     Stone %d     Hearth %d%%"
		% [time, state.timber, state.stone, state.hearth * 100]
	)
	if state.hearth == 0.0:
		say("The hearth is out. F9 loads your save.")


func say(news: String) -> void:
	$News.text = news
	$Friends/Address.release_focus()
