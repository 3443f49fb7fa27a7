extends SceneTree
## Times the steps that [code]examples/steps.rs[/code] wrote, and a trivial untyped call in the same loop.
## Prints both in nanoseconds, less the empty loop: the median of many rounds.

const ROUNDS := 200

var _places := PackedVector3Array()
var _directions := PackedInt64Array()


func _initialize() -> void:
	var job: Dictionary = WallwalkCore._parse_json(
		FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])
	)
	var world := WallwalkWorld.new()
	world.terrain.generate_demo(1, job.pieces)
	world.plans.demo_castle(job.pieces)
	var walker := world.walker()
	var taken := 0
	for step: Array in job.steps:
		_places.append(Vector3(step[0], step[1], step[2]))
		_directions.append(step[3])
		taken += int(walker.step(_places[-1], step[3]).is_finite())
	if taken != job.taken:
		push_error("%d steps were allowed, and %d in Rust" % [taken, job.taken])

	var loops: Array[Callable] = [_empty, _steps.bind(walker), _trivial.bind(RefCounted.new())]
	var times := [[], [], []]
	for _round in ROUNDS:
		for index in loops.size():
			var start := Time.get_ticks_usec()
			loops[index].call()
			times[index].append((Time.get_ticks_usec() - start) * 1000.0 / _places.size())
	var medians := times.map(_median)
	print(medians[1] - medians[0], " ", medians[2] - medians[0])
	quit()


func _empty() -> void:
	for index in _places.size():
		var _from := _places[index]
		var _direction := _directions[index]


func _steps(walker: WallwalkWalker) -> void:
	for index in _places.size():
		var from := _places[index]
		var direction := _directions[index]
		var _to := walker.step(from, direction)


func _trivial(object: Variant) -> void:
	for index in _places.size():
		var _from := _places[index]
		var _direction := _directions[index]
		var _count: Variant = object.get_reference_count()


func _median(times: Array) -> float:
	times.sort()
	return times[times.size() >> 1]
