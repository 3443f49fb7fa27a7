extends "playing.gd"
## The demo, alone or with [code]-- --server=URL[/code].


func test_build_a_house_go_upstairs_and_bring_it_down() -> void:
	await start()
	var before := world.pieces().size()
	var upstairs := await build_house()
	await walk(upstairs)
	await until(func() -> bool: return not _is_pending(), "the server confirms it all")
	equal(world.pieces().size(), before + 4)

	var fallen := record(world.piece_collapsed)
	var corrections := record(demo.player.corrected)
	await knock_out(Vector3(site) + Vector3(8.0, 2.0, 2.5), Vector3(6, 0.5, 0))
	await knock_out(Vector3(site) + Vector3(6.5, 2.0, 1.0), Vector3(0, 0.5, -4))
	await until(func() -> bool: return demo.pieces.falling_count() > 0, "the floor is seen to fall")
	equal(fallen.map(func(it: Array) -> String: return it[0].kind), ["floor"])
	await until(func() -> bool: return corrections and not demo.player.is_moving(), "the player falls")
	equal(demo.player.position, ground(7, 2))
	await until(func() -> bool: return demo.pieces.drawn_count() == before + 1, "only the stairs are left")


func test_a_red_click_is_not_sent() -> void:
	await start()
	var refusals := record(demo.ghost.refused)
	var placed := record(demo.ghost.placed)
	await walk(ground(0, 3))
	press(KEY_2)
	point_at(ground(11, 3))
	click()
	equal([refusals[0][0], placed, _is_pending()], [Wallwalk.Refusal.TOO_FAR, [], false])


func test_a_door_closes_in_mid_step() -> void:
	await start()
	var door_at := Vector3i(ground(5, 3).floor())
	var rival := await _rival()
	var is_served := rival is WallwalkClient
	var door := await _open_door(rival, door_at)
	var steps := record(demo.player.stepped)
	var corrections := record(demo.player.corrected)

	# On a server, the news that it shut is held up until the player is half way through.
	if is_served:
		demo.session.set_process(false)
		await _shut(rival, door)
	set_out(ground(7, 3))
	await until(func() -> bool: return steps.size() >= (2 if is_served else 1), "a step is under way")
	if is_served:
		equal(steps[1][1], ground(6, 3))
		demo.session.set_process(true)
	else:
		await _shut(rival, door)

	await until(func() -> bool: return not demo.player.is_moving() and not _is_pending(), "the walk ends")
	equal(demo.player.position, ground(7, 3))
	check(steps.size() > 3 or steps[1][1] != ground(6, 3), "it went round the door")
	equal(corrections.size(), 1 if is_served else 0)
	if is_served:
		equal(corrections[0][1], ground(5, 3))


func test_a_lost_link_undoes_what_is_unconfirmed() -> void:
	await start()
	var client := demo.session as WallwalkClient
	if client == null:
		return
	await until(func() -> bool: return not _is_pending(), "the walk is confirmed")
	var told := [record(client.rolled_back), record(client.closed)]
	var asked := client.request_place("wall", Vector3i(ground(6, 1).floor()))
	check(world.piece(asked.id) != null, "the wall is predicted")
	client._socket.close(-1)
	await frames(2)
	equal(told[0], [[asked.request, Wallwalk.Refusal.TIMED_OUT]])
	equal([told[1].size(), world.piece(asked.id), client.player], [1, null, Wallwalk.NOBODY])


func test_a_paused_client_keeps_up_with_its_server() -> void:
	await start()
	if demo.session is not WallwalkClient:
		return
	await until(func() -> bool: return not _is_pending(), "the walk is confirmed")
	var confirmed := record(demo.session.confirmed)
	paused = true
	check(demo.session.request_step(Wallwalk.Direction.N).ok, "the step is predicted")
	await until(func() -> bool: return not confirmed.is_empty(), "the server is heard")
	check(not demo.player.can_process(), "the nodes under it are paused")
	paused = false


func _is_pending() -> bool:
	return demo.session is WallwalkClient and world.apply({op = "replica"}).pending > 0


# Another player, near the site. Alone, the game itself stands in for one.
func _rival() -> WallwalkSession:
	if demo.session is not WallwalkClient:
		return demo.session
	var rival := WallwalkClient.new()
	var legs := WallwalkPredictor.new()
	rival.url = demo.session.url
	rival.add_child(legs)
	root.add_child(rival)
	await until(legs.walk_to.bind(ground(3, 0)), "the rival sets out")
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
