extends SceneTree
## Runs each method whose name begins with [code]test_[/code]. Any error in the output fails the run.
## The setting [code]WALLWALK_TEST[/code] picks those whose names go on with it.

# Only a test that is already failing waits this long.
const PATIENCE_MSEC := 60_000

var session: WallwalkSession

var _test := ""
var _keeps_real_time := false
var _paced_at := 0
var _mouse := Vector2.ZERO


func _initialize() -> void:
	# A headless window is tiny, and the buttons would cover it.
	root.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	root.content_scale_size = Vector2i(1280, 720)
	process_frame.connect(_pace)
	await process_frame
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("test_" + OS.get_environment("WALLWALK_TEST")):
			_test = method.name
			await call(_test)
			await process_frame
			for child in root.get_children():
				child.free()
			_keeps_real_time = false
			print("ran ", _test)
	quit()


func check(holds: bool, what: String) -> void:
	if not holds:
		push_error("%s: not so: %s" % [_test, what])


func equal(got: Variant, wanted: Variant) -> void:
	var is_near: bool = got is Vector3 and wanted is Vector3 and got.distance_to(wanted) < 0.002
	check(is_near or got == wanted, "%s equals %s" % [got, wanted])


func frames(count: int) -> void:
	for _frame in count:
		await process_frame


func until(holds: Callable, what: String) -> void:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while not holds.call() and Time.get_ticks_msec() < deadline:
		await process_frame
	check(holds.call(), what)


## A list that gets an entry, the arguments, each time that the signal is emitted.
func record(emitted: Signal) -> Array:
	var all := []
	var note := func(
		a: Variant = null, b: Variant = null, c: Variant = null, d: Variant = null, e: Variant = null
	) -> void:
		all.append([a, b, c, d, e].filter(WallwalkValues.is_given))
	emitted.connect(note)
	return all


func flat_world() -> WallwalkWorld:
	var world := WallwalkWorld.new()
	world.terrain.flat(1.0)
	return world


## Puts nodes under a new [member session] on level ground, and gives the first.
func under_session(nodes: Array[Node], new_session: WallwalkSession = WallwalkSession.new()) -> Node:
	session = new_session
	if session is not WallwalkClient:
		session.world.terrain.flat(1.0)
	for node in nodes:
		session.add_child(node)
	root.add_child(session)
	return nodes[0] if nodes else null


## The address of the real server that was given as an argument, if one was.
func server_url() -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--server="):
			return argument.trim_prefix("--server=")
	return ""


## A client goes by the clock, so for the rest of this test a frame takes as long as it stands for.
func keep_real_time() -> void:
	_keeps_real_time = Engine.max_fps == 0


func hold(key: Key, is_down: bool = true) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func press(key: Key) -> void:
	hold(key)
	hold(key, false)


## Moves the mouse onto a point, as the camera shows that.
func point_at(point: Vector3, buttons: int = 0) -> void:
	var event := InputEventMouseMotion.new()
	event.position = root.get_camera_3d().unproject_position(point)
	event.button_mask = buttons
	_mouse = event.position
	root.push_input(event, true)


func mouse_button(is_down: bool, button: MouseButton = MOUSE_BUTTON_LEFT, has_shift := false) -> void:
	var event := InputEventMouseButton.new()
	event.position = _mouse
	event.button_index = button
	event.pressed = is_down
	event.shift_pressed = has_shift
	root.push_input(event, true)


func click(button: MouseButton = MOUSE_BUTTON_LEFT, has_shift := false) -> void:
	mouse_button(true, button, has_shift)
	mouse_button(false, button, has_shift)


func _pace() -> void:
	if _keeps_real_time:
		OS.delay_usec(maxi(0, _paced_at + 16_667 - Time.get_ticks_usec()))
		_paced_at = Time.get_ticks_usec()
