extends "suite.gd"
## Build mode, played with the mouse and the keyboard.

const ABOVE := Vector3(0.0, 9.0, 0.5)

var world: WallwalkWorld
var ghost: WallwalkGhost
var camera: Camera3D


func test_a_hut_on_a_slope_has_level_walls_and_takes_a_roof() -> void:
	_start("wall", 0.95)
	world.terrain.edit(Vector3i(-8, 0, 2), Vector3i(8, 0, 8), Wallwalk.Matter.SOLID)
	world.terrain.edit(Vector3i(-8, 1, 2), Vector3i(8, 1, 8), Wallwalk.Matter.SOLID, 0.05)
	_click(Vector3(3.5, 0.95, 0.5))
	ghost.snaps = false
	await _hover(Vector3(3.6, 1.05, 2.9))
	equal(ghost.aim.at, Vector3i(3, 1, 2))
	ghost.snaps = true
	_click(Vector3(3.8, 1.05, 3.2))
	click(MOUSE_BUTTON_WHEEL_UP)
	_click(Vector3(3.1, 1.05, 3.8))
	_click(Vector3(0.9, 1.05, 3.7))
	click(MOUSE_BUTTON_WHEEL_DOWN)
	_click(Vector3(0.2, 1.05, 2.9))
	_click(Vector3(0.3, 0.95, 1.1))
	equal(_origins().map(func(at: Vector3i) -> int: return at.y), [0, 0, 0, 0, 0, 0])
	ghost.kind = "roof"
	_click(Vector3(4.0, 2.5, 2.7), Vector3(6, 1, 0))
	equal(_origins()[-1], Vector3i(2, 3, 2))


func test_a_wall_turns_itself_onto_a_floors_edge() -> void:
	_start("floor")
	_click(Vector3(1.5, 1, 1.5))
	ghost.kind = "wall"
	await _hover(Vector3(2.2, 1.5, 2.8))
	equal([ghost.aim.layout.snap, ghost.text], [Wallwalk.Snap.EDGE, "100%"])
	click()
	var wall := world.piece(world.pieces()[-1])
	equal([wall.at, wall.turns], [Vector3i(2, 1, 2), 3])


func test_keys_and_the_wheel_raise_and_lower_it() -> void:
	_start("block")
	press(KEY_PAGEUP)
	click(MOUSE_BUTTON_WHEEL_UP, true)
	await _hover(Vector3(2.5, 1, 2.5))
	equal([ghost.aim.at, ghost.aim.why, ghost.yaw], [Vector3i(2, 3, 2), Wallwalk.Refusal.UNSUPPORTED, 0.0])
	press(KEY_PAGEDOWN)
	click(MOUSE_BUTTON_WHEEL_DOWN, true)
	click()
	equal(_origins(), [Vector3i(2, 1, 2)])
	ghost.lift = 1000
	equal(ghost.lift, 64)


func test_a_drag_builds_a_row_whole_or_not_at_all() -> void:
	_start("wall")
	var told := [record(ghost.placed), record(ghost.built), record(ghost.refused)]
	_press(Vector3(2.5, 1, -1.5))
	await _drag(Vector3(2.5, 1, 9.5))
	equal([ghost.aim.why, ghost._shapes.count()], [Wallwalk.Refusal.TOO_FAR, 6])
	mouse_button(false)
	equal([_origins(), told[2]], [[], [[Wallwalk.Refusal.TOO_FAR]]])

	_press(Vector3(2.5, 1, -1.5))
	await _drag(Vector3(2.5, 1, 3.5))
	equal([ghost.text, _origins()], ["3 pieces, 100%", []])
	world.origin += Vector3i(16, 0, 0)
	camera.position.x -= 16.0
	await frames(2)
	mouse_button(false)
	equal(_origins(), [Vector3i(-14, 1, -2), Vector3i(-14, 1, 0), Vector3i(-14, 1, 2)])
	equal([told[0].size(), told[1]], [1, [[PackedStringArray(["wall", "wall", "wall"])]]])


func test_a_shaky_click_builds_one_piece_and_a_right_click_none() -> void:
	_start("block")
	_press(Vector3(2.95, 1, 2.5))
	await _drag(Vector3(3.05, 1, 2.5))
	mouse_button(false)
	equal(_origins(), [Vector3i(2, 1, 2)])

	_press(Vector3(2.5, 1, -2.5))
	await _drag(Vector3(4.5, 1, -2.5))
	click(MOUSE_BUTTON_RIGHT)
	mouse_button(false)
	_press(Vector3(2.5, 1, -2.5))
	ghost.kind = "wall"
	mouse_button(false)
	equal(_origins().size(), 1)

	ghost.drags_rows = false
	_press(Vector3(2.5, 1, -2.5))
	equal(_origins().size(), 2)


func test_a_blueprint_is_shown_and_built_whole() -> void:
	_start("wall", 1.7)
	ghost.blueprint = "house"
	await _hover(Vector3(-0.5, 1.7, -0.5))
	equal(ghost.aim.why, Wallwalk.Refusal.OCCUPIED)
	await _hover(Vector3(3.5, 1.7, 3.5))
	var shown := ghost._shapes.count()
	click()
	check(shown > 30, "a house has many pieces")
	equal(_origins().size(), shown)


func test_a_mirrored_blueprint_is_built_where_it_is_shown() -> void:
	_start("wall", 1.7)
	ghost.blueprint = "house"
	ghost.mirrored = true
	await _hover(Vector3(3.5, 1.7, 3.5))
	var shown := ghost.aim.layout.pieces.map(func(it: WallwalkSenses.GhostPiece) -> Vector3i: return it.at)
	click()
	equal(_origins(), shown)
	check(shown.all(func(at: Vector3i) -> bool: return at.x <= 3), "it lies to the west")


func test_with_no_player_the_game_itself_builds() -> void:
	_stage(WallwalkSession.new(), "wall")
	world.terrain.flat(1.0)
	var told := record(ghost.placed)
	_press(Vector3(-2.5, 1, -1.5))
	await _drag(Vector3(-2.5, 1, 3.5))
	mouse_button(false)
	equal(_origins().size(), 3)
	ghost.blueprint = "house"
	_click(Vector3(13.5, 1, 3.5))
	equal(_origins().size(), 3 + ghost.aim.layout.pieces.size())
	equal(told.map(func(it: Array) -> int: return it[0].id), [world.pieces()[0], world.pieces()[3]])


func test_the_game_says_no() -> void:
	_start("wall")
	var told := record(ghost.refused)
	ghost.veto = func(kinds: PackedStringArray) -> String: return "no wood" if kinds.size() > 2 else ""
	_press(Vector3(2.5, 1, -1.5))
	await _drag(Vector3(2.5, 1, 3.5))
	equal([ghost.aim.ok, ghost.text], [false, "no wood"])
	mouse_button(false)
	equal([_origins(), told], [[], [[Wallwalk.Refusal.VETOED]]])


func test_a_floor_that_is_too_high_comes_with_its_doorstep() -> void:
	_start("floor", 1.7)
	var told := record(ghost.built)
	ghost.builds_doorsteps = false
	await _hover(Vector3(2.5, 1.7, 2.5))
	equal([ghost.text, ghost._shapes.count()], ["100%, no way onto it", 1])
	ghost.builds_doorsteps = true
	ghost.veto = func(kinds: PackedStringArray) -> String: return "no steps" if "steps" in kinds else ""
	await frames(2)
	equal([ghost.aim.ok, ghost.text], [true, "100%, no way onto it"])
	ghost.veto = Callable()
	await frames(2)
	equal([ghost.text, ghost._shapes.count()], ["100%, with a doorstep", 2])
	click()
	equal(told, [[PackedStringArray(["floor"])], [PackedStringArray(["steps"])]])
	check(
		not world.walker().path(Vector3(0.5, 1.7, 0.5), Vector3(3.5, 2.5, 3.5)).is_empty(), "a path leads on"
	)


func test_on_a_server_a_doorstep_waits_for_the_rate() -> void:
	var served := WallwalkWorld.new()
	served.terrain.flat(1.7)
	var hosting := WallwalkHosting.new(served, Vector3(0.5, 1.7, 0.5))
	equal(hosting.listen(0), OK)
	process_frame.connect(hosting.poll)
	var client := WallwalkClient.new()
	client.url = "ws://127.0.0.1:%d/ws" % hosting.local_port()
	client.guest_file = ""
	_stage(client, "tile")
	await until(func() -> bool: return _is_green_at(Vector3(2.5, 1.7, -1.5)), "the ground has come")
	_press(Vector3(2.5, 1.7, -1.5))
	await _drag(Vector3(2.5, 1.7, 3.5))
	mouse_button(false)
	equal(_origins().size(), 6)
	await until(func() -> bool: return served.pieces().size() == 7, "the server has the row and its doorstep")
	equal(served.piece(served.pieces()[-1]).kind, "steps")
	client.leave()
	process_frame.disconnect(hosting.poll)
	hosting.stop()


func _start(kind: String, height := 1.0) -> void:
	_stage(WallwalkSession.new(), kind)
	world.terrain.flat(height)
	session.spawn_player(Vector3(0.5, height, 0.5))


func _stage(its_session: WallwalkSession, kind: String) -> void:
	session = its_session
	world = session.world
	ghost = WallwalkGhost.new()
	ghost.kind = kind
	camera = Camera3D.new()
	session.add_child(ghost)
	session.add_child(camera)
	root.add_child(session)


func _origins() -> Array:
	return Array(world.pieces()).map(func(id: int) -> Vector3i: return world.piece(id).at)


func _is_green_at(point: Vector3) -> bool:
	_look_at(point)
	return session.player != Wallwalk.NOBODY and ghost.aim != null and ghost.aim.ok


func _look_at(point: Vector3, offset := ABOVE) -> void:
	camera.look_at_from_position(point + offset, point)
	point_at(point)


func _hover(point: Vector3) -> void:
	_look_at(point)
	# A slow aim is not made in every frame.
	ghost._rests_until = 0
	await frames(2)


func _drag(to: Vector3) -> void:
	point_at(to)
	await frames(2)


func _press(point: Vector3) -> void:
	_look_at(point)
	mouse_button(true)


func _click(point: Vector3, offset := ABOVE) -> void:
	_look_at(point, offset)
	click()
