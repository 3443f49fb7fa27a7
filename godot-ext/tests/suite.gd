extends SceneTree
## Runs each method whose name begins with [code]test_[/code]. Any error in the output fails the run.

# Only a test that is already failing waits this long.
const PATIENCE_MSEC := 60_000

var _test := ""


func _initialize() -> void:
	# A headless window is tiny, and the buttons would cover it.
	root.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	root.content_scale_size = Vector2i(1280, 720)
	await process_frame
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("test_"):
			_test = method.name
			await call(_test)
			await process_frame
			for child in root.get_children():
				child.free()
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
