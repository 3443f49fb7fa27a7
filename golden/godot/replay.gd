extends SceneTree
## Replays a golden job through the addon. golden/README.md gives the formats.

const Arguments := preload("arguments.gd")
const Answers := preload("answers.gd")
const Calls := preload("calls.gd")


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var job: Dictionary = WallwalkCore._parse_json(FileAccess.get_file_as_string(paths[0]))
	var out := FileAccess.open(paths[1], FileAccess.WRITE)
	var counts := {typed = 0, applied = 0}
	for scenario: Dictionary in job.scenarios:
		out.store_line(JSON.stringify({scenario = scenario.name}))
		var world := WallwalkWorld.from_catalogue(scenario.pieces) if scenario.pieces else WallwalkWorld.new()
		if world == null:
			quit(1)
			return
		world.print_errors = false
		var bodies := {default = Wallwalk.DEFAULT_BODY}
		for op: Dictionary in scenario.ops:
			var answer := _typed(world, op, bodies)
			counts["typed" if answer else "applied"] += 1
			out.store_line(answer if answer else _applied(world, op))
			out.flush()
	print("godot: %d ops by typed calls, %d by apply" % [counts.typed, counts.applied])
	quit()


# The answer by the op's typed call. Empty if it has none, or if its arguments do not fit that.
func _typed(world: WallwalkWorld, op: Dictionary, bodies: Dictionary) -> String:
	var keys: Variant = WallwalkCore._parse_json(op.json)
	if keys is not Dictionary or keys.get("op") is not String:
		return ""
	var arguments := Arguments.new(world, keys, op.file, bodies)
	var calls := Calls.new(world, arguments)
	var found := calls.find(keys.op)
	if found.is_empty() or not arguments.all_fit():
		return ""
	world.last_error = ""
	var result: Variant = found[0].call()
	if world.last_error:
		return world._write_json({error = world.last_error})
	if keys.op == "body" and keys.get("name") is String:
		bodies[keys.name.strip_edges().to_lower().replace("-", "_")] = result
	return world._write_json(Answers.new(world).build(result, found[1]))


func _applied(world: WallwalkWorld, op: Dictionary) -> String:
	var json: String = op.json
	if op.file != null:
		var bytes := FileAccess.get_file_as_bytes(op.file)
		var base64 := Marshalls.raw_to_base64(bytes) if bytes else ""
		json = '%s%s"bytes":"%s"}' % [json.left(-1), "" if json == "{}" else ",", base64]
	return world.apply_json(json)
