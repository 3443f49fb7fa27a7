extends "suite.gd"
## What the golden files cannot show: the frame, the enums, the signals, and the calls with no operation.

const E := Wallwalk.Direction.E


func test_every_script_compiles_with_no_warning() -> void:
	var folders: Array[String] = ["res://"]
	while folders:
		var folder: String = folders.pop_back()
		for inside in DirAccess.get_directories_at(folder):
			folders.append(folder.path_join(inside))
		for file in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				check(load(folder.path_join(file)).can_instantiate(), file + " compiles")


func test_each_refusal_has_a_phrase() -> void:
	for why: Wallwalk.Refusal in Wallwalk.Refusal.values():
		equal(Wallwalk.explain(why).is_empty(), why == Wallwalk.Refusal.NONE)
	equal(Wallwalk.explain(Wallwalk.Refusal.UNKNOWN_BODY), "that body is not registered")
	equal(Wallwalk.explain(Wallwalk.Refusal.TIMED_OUT), "the server did not answer")


func test_a_matter_is_its_block_id() -> void:
	var world := WallwalkWorld.new()
	world.terrain.set_palette([0], [1], [3], [4], [5])
	for matter: int in Wallwalk.Matter.values().slice(1):
		world.terrain.load_box(Vector3i.ZERO, Vector3i.ZERO, [matter])
		equal(world.terrain.matter_at(Vector3i.ZERO), matter)


func test_only_places_that_touch_have_a_direction() -> void:
	var from := Vector3(-0.5, 1, 0.5)
	var offsets := [Vector3(1, 0, -1), Vector3.UP, Vector3.ZERO, Vector3(2, 0, 0), Wallwalk.NOWHERE]
	var ways := offsets.map(func(by: Vector3) -> int: return Wallwalk.direction_between(from, from + by))
	equal(ways, [Wallwalk.Direction.SE, Wallwalk.Direction.UP, -1, -1, -1])


func test_deep_nesting_is_an_error() -> void:
	var world := flat_world()
	world.print_errors = false
	for depth: int in [30, 62, 63, 64, 120, 127, 500, 100_000]:
		var lists := "[".repeat(depth) + "]".repeat(depth)
		for text: String in ["pieces: " + lists, '{"pieces": %s}' % lists, "- ".repeat(depth)]:
			check(not world.open("deep", text.to_utf8_buffer()), "it is no catalogue")
			check(world.last_error.begins_with("deep"), "the error names the file")
			check(
				world.apply({op = "blueprint", text = text, at = [0, 0]}).has("error"), "it is no blueprint"
			)


func test_a_check_answers_inside_a_batch() -> void:
	var world := flat_world()
	var verdicts := world.batch(
		func() -> void:
			for height: int in [1, 9]:
				if world.check("wall", Vector3i(0, height, 0)).ok:
					world.place("wall", Vector3i(0, height, 0))
	)
	equal([verdicts.size(), world.pieces().size()], [1, 1])


func test_y_is_up_and_a_yaw_turns_as_a_node_does() -> void:
	var world := flat_world()
	world.place("wall", Vector3i(0, 1, 0), PI / 2.0)
	var through := Vector3.RIGHT.rotated(Vector3.UP, PI / 2.0)
	var from := Vector3(0.5, 1, 0.5)
	var walker := world.walker()
	equal(walker.step(from, Wallwalk.direction_between(from, from + through)), Wallwalk.NOWHERE)
	equal(walker.why, Wallwalk.Refusal.BLOCKED)
	equal(walker.step(from, E), Vector3(1.5, 1, 0.5))
	equal(walker.exits(Vector2i(1, 0)), PackedByteArray([Wallwalk.Exit.SOUTH]))


func test_a_point_far_out_keeps_its_last_unit() -> void:
	var world := WallwalkWorld.new()
	world.origin = Vector3i(3_999_000, 20_000, -128_000)
	world.terrain.flat(1.0)
	var id := world.place("wall", Vector3i(0, 1, 0)).id
	equal(world.apply({op = "piece", piece = id}).at, [3_999_000, -128_000, 20_001])
	check(world.sight(Vector3(0, 2, 0.5), Vector3(1, 2, 0.5)), "a ray may end on the wall")
	check(not world.sight(Vector3(0, 2, 0.5), Vector3(1 + 1.0 / 256, 2, 0.5)), "one unit more is through it")


func test_bad_input_is_named_and_changes_nothing() -> void:
	var world := flat_world()
	world.print_errors = false
	var before := world.state_hash()
	var itself := {op = "batch"}
	itself.do = [itself]
	var walker := world.walker()
	var unregistered := world.walker(7)
	var calls := {
		"finite": walker.step.bind(Vector3(NAN, 1, 0), E),
		"`yaw` holds NaN": world.place.bind("wall", Vector3i(0, 1, 0), NAN),
		"out of range": world.sight.bind(Vector3.ZERO, Vector3(1e30, 0, 0)),
		"a direction is a number": walker.step.bind(Vector3.ONE, 10),
		"not registered": unregistered.step.bind(Vector3.ONE, E),
		"nested": world.apply.bind(itself),
		"order": func() -> void: world.terrain.callv("load_box", [Vector3i.ZERO, Vector3i.ZERO, [0], 6]),
		"cannot hold": world.apply.bind({op = "hash", chunk = self}),
		"cannot read res://none.csv": func() -> void: world.plans.town("res://none.csv"),
		"mine.yml": world.open.bind("mine.yml", "kinds: [".to_utf8_buffer()),
		"never named one": world.attach.bind(12),
	}
	for cause: String in calls:
		calls[cause].call()
		check(world.last_error.contains(cause), "`%s` names `%s`" % [world.last_error, cause])
		equal(world.why, Wallwalk.Refusal.INVALID)
	itself.clear()
	equal(world.state_hash(), before)


func test_a_second_name_shares_the_world_until_its_maker_lets_go() -> void:
	var maker := flat_world()
	var second := WallwalkWorld.new()
	second.print_errors = false
	check(second.attach(maker.handle), "it attaches")
	second.place("wall", Vector3i(0, 1, 0))
	equal(maker.pieces().size(), 1)
	maker = null
	equal(second.walker().step(Vector3.ONE, E), Wallwalk.NOWHERE)
	check(second.last_error.contains("freed"), "the world is gone")


func test_a_key_past_63_bits_comes_back_whole() -> void:
	var world := flat_world()
	var id := world.insert("wall", Vector3i(0, 1, 0), 0.0, {id = -5, owner = -2}).id
	equal([id, world.piece(id).owner], [-5, -2])
	check(
		world.apply_json('{"op": "pieces"}').contains("18446744073709551611"), "it is unsigned in the rules"
	)


func test_nobody_is_never_a_real_id() -> void:
	var world := flat_world()
	world.print_errors = false
	var nobody := Wallwalk.NOBODY
	var here := Vector3(-9.5, 1, -9.5)
	check(world.place("door", Vector3i(0, 1, 0), 0.0, {owner = nobody, by = nobody}).ok, "it is placed")
	equal(world.insert("wall", Vector3i(-5, 1, 0), 0.0, {id = nobody, owner = nobody}).id, 2)
	check(world.plans.place_on_ground("house", Vector2i(8, 8), 0.0, {owner = nobody}).ok, "it is built")
	equal(world.zone.claim_columns(Vector2i.ZERO, Vector2i.ONE, nobody), nobody)
	equal(world.zone.spawn(nobody, here).why, Wallwalk.Refusal.INVALID)
	world.zone.spawn(1, here, Wallwalk.DEFAULT_BODY, [3, nobody])
	equal(world.zone.entity(1).groups, PackedInt64Array([3]))
	equal([world.remove(nobody).why, world.zone.despawn(nobody).why], [Wallwalk.Refusal.GONE, world.why])
	equal(world.why, Wallwalk.Refusal.GONE)
	var all := world.apply_json('{"op": "pieces", "records": true}')
	equal(all.count('"owner":null'), world.pieces().size())


func test_arrays_that_share_their_parts_meet_the_limit() -> void:
	var world := flat_world()
	world.print_errors = false
	var row := PackedByteArray()
	row.resize(1 << 20)
	var rows := []
	rows.resize(1 << 20)
	rows.fill(row)
	check(world.apply({op = "hash", chunk = rows}).error.contains("too many values"), "it is refused")


func test_signals_tell_of_a_collapse_in_order() -> void:
	var world := flat_world()
	var told := [world.piece_placed, world.piece_damaged, world.piece_destroyed, world.piece_collapsed].map(
		record
	)
	var falls := record(world.entity_regrounded)
	var built := world.batch(
		func() -> void:
			world.place("pillar", Vector3i(0, 1, 0))
			world.place("floor", Vector3i(0, 4, 0))
	)
	world.zone.spawn(9, Vector3(1.5, 4.5, 1.5))
	world.damage(built[0].id, 100, 9)
	world.damage(built[0].id, 1000)
	equal(world.tick(), 1)
	world.emit_events()
	equal(told[0].map(func(it: Array) -> int: return it[0]), [built[0].id, built[1].id])
	equal(told[1][0], [built[0].id, 100, 200, Wallwalk.Cause.ATTACK, 9])
	equal([told[2][0][0].kind, told[3][0][0].at], ["pillar", Vector3i(0, 4, 0)])
	equal(falls[0][2], Vector3(1.5, 1, 1.5))


func test_a_dense_box_is_read_in_the_order_named() -> void:
	for order: String in Wallwalk.AxisOrder:
		for axis in 3:
			var world := WallwalkWorld.new()
			var blocks := PackedInt32Array([0, 0, 0, 0, 0, 0, 0, 0])
			blocks[1 << order.find("XYZ"[axis])] = 2
			world.terrain.load_box(Vector3i.ZERO, Vector3i.ONE, blocks, Wallwalk.AxisOrder[order])
			var voxel := Vector3i.ZERO
			voxel[axis] = 1
			equal(world.terrain.matter_at(voxel), Wallwalk.Matter.SOLID)


func test_batches_of_rays_blasts_and_watchers() -> void:
	var world := flat_world()
	var wall := world.place("wall", Vector3i(2, 1, 0)).id
	var here := Vector3(0.5, 1, 0.5)
	var places := PackedVector3Array([Vector3(5.5, 1, 0.5), Vector3(0.5, 1, 5.5)])
	var eye := here + Vector3.UP
	var hits := world.senses.raycast_many([eye, places[0] + Vector3.UP, eye, places[1] + Vector3.UP])
	equal(hits.met, PackedByteArray([Wallwalk.Met.PIECE, Wallwalk.Met.NOTHING]))
	equal([hits.points[0], hits.pieces[0], hits.faces[0]], [Vector3(3, 2, 0.5), wall, Wallwalk.Face.WEST])
	var to_the_wall: PackedVector3Array = [eye, hits.points[0]]
	equal(world.senses.raycast_many(to_the_wall).met[0], Wallwalk.Met.NOTHING)
	equal(world.senses.raycast_many(to_the_wall, Wallwalk.StopAt.SIGHT, true).met[0], Wallwalk.Met.PIECE)
	equal(world.senses.blast_targets(eye, 10.0, places).keys(), [1])
	var guard := WallwalkSenses.Watcher.new(1, here, 20.0)
	var targets: Array[WallwalkSenses.Watcher] = [
		WallwalkSenses.Watcher.new(2, places[0]), WallwalkSenses.Watcher.new(3, places[1])
	]
	guard.toward = Vector3.BACK
	equal(world.senses.perceive([guard], targets), [PackedInt64Array([1, 3])])
	guard.toward = Vector3.FORWARD
	equal(world.senses.perceive([guard], targets), [])


func test_a_path_goes_stale_and_a_save_brings_it_back() -> void:
	var world := flat_world()
	var walker := world.walker()
	var steps := walker.path(Vector3(0.5, 1, 0.5), Vector3(4.5, 1, 0.5))
	var empty := world.save()
	world.place("wall", Vector3i(2, 1, 0))
	equal(walker.first_bad_step(steps), 2)
	check(world.restore(empty).ok, "it restores")
	equal(walker.first_bad_step(steps), -1)
	equal(world.apply({op = "restore", bytes = Marshalls.raw_to_base64(empty)}).get("ok"), true)
	equal(world.place_from_rules(null), Wallwalk.NOWHERE)


func test_a_captured_blueprint_is_placed_from_its_file() -> void:
	var world := flat_world()
	var house := world.plans.place_on_ground("house", Vector2i.ZERO)
	var text := world.plans.capture("copy", Vector3i(-16, 1, -16), Vector3i(16, 30, 16))
	var path := "copy.json"
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	var copy := flat_world().plans.place_on_ground(path, Vector2i(-16, -16), 0.0, {footings = false})
	check(house.ids.size() > 10, "the house has pieces")
	equal([copy.why, copy.ids.size()], [Wallwalk.Refusal.NONE, house.ids.size()])


func test_a_town_is_built_from_its_table() -> void:
	var world := flat_world()
	var rows := ["x,y,floor_z,length,width,bearing_deg,storeys,function,wall,roof,door_dx,door_dy"]
	rows += ["0,0,1,12,9,20,2,inn,stone,tile,0,-1", "900,0,1,9,7,0,1,stable,timber,thatch,0,-1"]
	FileAccess.open("res://town.txt", FileAccess.WRITE).store_string("\n".join(rows))
	var town := world.plans.town("res://town.txt")
	check(not world.walker().path(town[0].street, town[0].storeys[1]).is_empty(), "one can go upstairs")
	check(world.piece(town[0].door).is_door and town[1].reason != "", "the second is off the map")
