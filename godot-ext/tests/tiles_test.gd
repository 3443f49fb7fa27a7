extends "suite.gd"
## A player who walks by tiles and builds with the mouse: alone, or with [code]-- --server=URL[/code].

const ABOVE := Vector3(0.0, 9.0, 0.5)

var world: WallwalkWorld
var player: WallwalkPredictor
var ghost: WallwalkGhost
var pieces: WallwalkPieceView
## The least corner of 12 by 5 free tiles whose ground is all in one layer of voxels.
var site: Vector3i


func test_build_a_house_go_upstairs_and_bring_it_down() -> void:
	await _start()
	var before := world.pieces().size()
	var upstairs := await _build_house()
	await _walk(upstairs)
	await until(func() -> bool: return not _is_pending(), "the server confirms it all")
	equal(world.pieces().size(), before + 4)

	var fallen := record(world.piece_collapsed)
	var corrections := record(player.corrected)
	await _knock_out(Vector3(site) + Vector3(8.0, 2.0, 2.5), Vector3(6, 0.5, 0))
	await _knock_out(Vector3(site) + Vector3(6.5, 2.0, 1.0), Vector3(0, 0.5, -4))
	await until(func() -> bool: return pieces.falling_count() > 0, "the floor is seen to fall")
	equal(fallen.map(func(it: Array) -> String: return it[0].kind), ["floor"])
	await until(func() -> bool: return corrections and not player.is_moving(), "the player falls")
	equal(player.position, _ground(7, 2))
	await until(func() -> bool: return pieces.drawn_count() == before + 1, "only the stairs are left")


func test_a_red_click_is_not_sent() -> void:
	await _start()
	var refusals := record(ghost.refused)
	var placed := record(ghost.placed)
	await _walk(_ground(0, 3))
	ghost.kind = "wall"
	_look_at(_ground(11, 3))
	click()
	equal([refusals[0][0], placed, _is_pending()], [Wallwalk.Refusal.TOO_FAR, [], false])


func test_a_door_closes_in_mid_step() -> void:
	await _start()
	var door_at := Vector3i(_ground(5, 3).floor())
	var rival := await _rival()
	var is_served := rival is WallwalkClient
	var door := await _open_door(rival, door_at)
	var steps := record(player.stepped)
	var corrections := record(player.corrected)

	# On a server, the news that it shut is held up until the player is half way through.
	if is_served:
		session.set_process(false)
		await _shut(rival, door)
	player.walk_to(_ground(7, 3))
	await until(func() -> bool: return steps.size() >= (2 if is_served else 1), "a step is under way")
	if is_served:
		equal(steps[1][1], _ground(6, 3))
		session.set_process(true)
	else:
		await _shut(rival, door)

	await until(func() -> bool: return not player.is_moving() and not _is_pending(), "the walk ends")
	equal(player.position, _ground(7, 3))
	check(steps.size() > 3 or steps[1][1] != _ground(6, 3), "it went round the door")
	equal(corrections.size(), 1 if is_served else 0)
	if is_served:
		equal(corrections[0][1], _ground(5, 3))


func test_a_lost_link_undoes_what_is_unconfirmed() -> void:
	await _start()
	var client := session as WallwalkClient
	if client == null:
		return
	await until(func() -> bool: return not _is_pending(), "the walk is confirmed")
	var told := [record(client.rolled_back), record(client.closed)]
	var asked := client.request_place("wall", Vector3i(_ground(6, 1).floor()))
	check(world.piece(asked.id) != null, "the wall is predicted")
	client._link._socket.close(-1)
	await frames(2)
	equal(told[0], [[asked.request, Wallwalk.Refusal.TIMED_OUT]])
	equal([told[1].size(), world.piece(asked.id), client.player], [1, null, Wallwalk.NOBODY])


func test_a_paused_client_keeps_up_with_its_server() -> void:
	await _start()
	if session is not WallwalkClient:
		return
	await until(func() -> bool: return not _is_pending(), "the walk is confirmed")
	var confirmed := record(session.confirmed)
	paused = true
	check(session.request_step(Wallwalk.Direction.N).ok, "the step is predicted")
	await until(func() -> bool: return not confirmed.is_empty(), "the server is heard")
	check(not player.can_process(), "the nodes under it are paused")
	paused = false


func _is_pending() -> bool:
	return session is WallwalkClient and world.apply({op = "replica"}).pending > 0


# Another player, near the site. Alone, the game itself stands in for one.
func _rival() -> WallwalkSession:
	if session is not WallwalkClient:
		return session
	var rival := WallwalkClient.new()
	var legs := WallwalkPredictor.new()
	rival.url = session.url
	rival.add_child(legs)
	root.add_child(rival)
	await until(legs.walk_to.bind(_ground(3, 0)), "the rival sets out")
	await until(func() -> bool: return not legs.is_moving(), "the rival arrives")
	return rival


func _open_door(rival: WallwalkSession, at: Vector3i) -> int:
	var door: int
	if rival is WallwalkClient:
		var asked := rival.request_place("door", at)
		var confirmed := [0, 0]
		while asked.ok and confirmed[0] != asked.request:
			confirmed = await rival.confirmed
		door = confirmed[1]
		rival.request_door(door, true, Wallwalk.Access.OWNER)
	else:
		door = world.insert("door", at, 0.0, {owner = 99, open = true, access = "owner"}).id
	await until(
		func() -> bool: return world.piece(door) != null and world.piece(door).open, "the door is open"
	)
	return door


func _shut(rival: WallwalkSession, door: int) -> void:
	if rival is WallwalkClient:
		rival.request_door(door, false, Wallwalk.Access.OWNER)
		await rival.confirmed
	else:
		world.set_door_open(door, false)


func _start() -> void:
	player = WallwalkPredictor.new()
	ghost = WallwalkGhost.new()
	pieces = WallwalkPieceView.new()
	player.speed = 10.0
	ghost.snaps = false
	ghost.builds_doorsteps = false
	session = WallwalkClient.new() if server_url() else WallwalkSession.new()
	session.set("url", server_url())
	world = session.world
	for node: Node in [player, ghost, pieces, Camera3D.new()]:
		session.add_child(node)
	root.add_child(session)
	if session is not WallwalkClient:
		world.terrain.generate_demo()
		session.spawn_player(world.walker().nearest(world.plans.demo_castle().gate + Vector3(0, 0, -6)))
	await until(func() -> bool: return player.place.is_finite() and _find_site(), "there is room to build")
	await _walk(_ground(4, 3))


# The ground so many tiles from the site's corner.
func _ground(x: int, z: int) -> Vector3:
	var tile := Vector2i(site.x + x, site.z + z)
	return Vector3(tile.x + 0.5, world.walker().surfaces(tile)[0], tile.y + 0.5)


func _look_at(point: Vector3, offset: Vector3 = ABOVE) -> void:
	root.get_camera_3d().look_at_from_position(point + offset, point)
	point_at(point)


func _walk(to: Vector3) -> void:
	check(player.walk_to(to), "there is a way")
	await until(func() -> bool: return not player.is_moving(), "the walk ends")
	equal(player.position, to)


func _build(kind: String, turns: int, point: Vector3, offset: Vector3 = ABOVE) -> void:
	ghost.kind = kind
	_look_at(point, offset)
	for _turn in posmod(turns - WallwalkCore.turns_from_yaw(ghost.yaw), 4):
		click(MOUSE_BUTTON_WHEEL_UP)
	var before := world.pieces().size()
	click()
	equal(world.pieces().size(), before + 1)
	await frames(20)


# Two walls, a floor on them and stairs up to it. Returns a place on the floor.
func _build_house() -> Vector3:
	await _build("stairs", 0, _ground(0, 1))
	await _build("wall", 1, _ground(6, 1))
	await _build("wall", 0, _ground(7, 1))
	await _build("floor", 0, Vector3(site) + Vector3(6.5, 2.6, 1.0), Vector3(0, 1, 5))
	return Vector3(site) + Vector3(7.5, 3.0 + 128.0 / 255.0, 2.5)


func _knock_out(point: Vector3, offset: Vector3) -> void:
	check(session.request_remove(world.senses.raycast(point + offset, point - offset).piece).ok, "it goes")
	await frames(2)


func _find_site() -> bool:
	var walker := world.walker()
	var near := Vector2i(floori(player.place.x), floori(player.place.z))
	for ring in 30:
		for x in range(-ring, ring + 1):
			for z: int in [-ring, ring]:
				if _is_level(walker, near + Vector2i(x, z)) and walker.path(player.place, _ground(4, 3)):
					return true
	return false


func _is_level(walker: WallwalkWalker, corner: Vector2i) -> bool:
	var first := walker.surfaces(corner)
	site = Vector3i(corner.x, floori(first[0]) if first else 0, corner.y)
	for tile in 60:
		var heights := walker.surfaces(corner + Vector2i(tile % 12, tile % 5))
		if heights.size() != 1 or floori(heights[0]) != site.y:
			return false
	return world.pieces_in(site - Vector3i(6, 9, 6), site + Vector3i(18, 20, 11)).is_empty()
