extends SceneTree
## Replays a golden job through the addon. golden/README.md gives the formats.

const Calls := preload("calls.gd")


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var job: Dictionary = WallwalkCore._parse_json(FileAccess.get_file_as_string(paths[0]))
	var out := FileAccess.open(paths[1], FileAccess.WRITE)
	for scenario: Dictionary in job.scenarios:
		out.store_line(JSON.stringify({scenario = scenario.name}))
		var world := WallwalkWorld.from_catalogue(scenario.pieces) if scenario.pieces else WallwalkWorld.new()
		if world == null:
			quit(1)
			return
		world.print_errors = false
		var calls := Calls.new(world)
		for op: Dictionary in scenario.ops:
			if op.has("json"):
				out.store_line(world.apply_json(op.json))
			else:
				world.origin = WallwalkValues.address(op.origin)
				out.store_line(world._write_json(calls.answer(op.typed)))
			out.flush()
	quit()
