extends "playing.gd"
## The demo game: alone and with a friend, or with [code]-- --server=URL[/code] on that.


func test_run_and_build_with_costs() -> void:
	await start()
	if server_url():
		await _run_and_build_on_the_server()
		return
	await run_to(ground(4, 4))
	await drag(KEY_5, 0, ground(6, 1), ground(6, 5))
	equal([pieces_of_kind("wall").filter(_is_own).size(), demo.camp.state.timber], [3, 34])
	demo.camp.state.timber = 2
	await frames(5)
	await use(KEY_7, ground(2, 5))
	equal([pieces_of_kind("door").filter(_is_own), demo.camp.state.timber], [[], 2])


func test_chop_for_timber_and_dig_for_a_stone_wall() -> void:
	if server_url():
		return
	await start()
	var trees := pieces_of_kind("pillar").filter(
		func(it: WallwalkPiece) -> bool: return it.material == "thatch"
	)
	trees.sort_custom(func(a: WallwalkPiece, b: WallwalkPiece) -> bool: return a.at.length() < b.at.length())
	var at: Vector3i = trees[0].at
	await run_to(ground(at.x, at.z + 3))
	for _blow in 4:
		await use(KEY_1, Vector3(at) + Vector3(0.5, 1.5, 0.9))
	equal([world.piece(trees[0].id), demo.camp.state.timber], [null, 55])

	await use(KEY_5, ground(at.x - 3, at.z + 2))
	var wall: WallwalkPiece = pieces_of_kind("wall").filter(_is_own)[0]
	var face := Vector3(wall.at) + Vector3(1.0, 2.0, 1.0)
	for x: int in [2, 3]:
		await use(KEY_4, face)
		equal(world.piece(wall.id).material, "wood")
		var before := ground(at.x + x, at.z + 3)
		await use(KEY_2, before)
		check(ground(at.x + x, at.z + 3).y < before.y, "there is a hole")
	await use(KEY_4, face)
	equal([world.piece(wall.id).material, demo.camp.state.stone], ["stone", 0])


func test_walls_hold_off_the_raid_that_puts_out_an_open_hearth_and_a_save_brings_that_back() -> void:
	if server_url():
		return
	await start()
	await run_to(ground(0, 1))
	await use(KEY_2, ground(-2, -1))
	press(KEY_F5)
	var saved := [world.state_hash(), demo.camp.state.duplicate()]
	await _night()
	equal([demo.camp.state.hearth, demo.hud.get_node("News").text.contains("out")], [0.0, true])

	press(KEY_F9)
	equal([world.state_hash(), demo.camp.state], saved)
	await frames(10)
	await wall_in_the_hearth()
	var struck := record(session.get_node("Play/Entities").entity_struck)
	await _night()
	check(demo.camp.state.hearth > 0.0 and struck.size() > 20, "the walls took %d blows" % struck.size())
	await frames(2)
	equal([floori(demo.camp.state.clock), demo.camp.raiders()], [1, []])


func test_a_friend_joins_shares_the_stock_and_fights() -> void:
	if server_url():
		return
	keep_real_time()
	# The host has a world of its own, so that the keys and the mouse are the friend's.
	var home := SubViewport.new()
	var hosts: Demo = load("res://demo.tscn").instantiate()
	home.own_world_3d = true
	home.add_child(hosts)
	root.add_child(home)
	hosts.camp.get_node("Play/Player").reads_input = false
	hosts.hud.port = 0
	hosts.hud.address = "127.0.0.1"
	hosts.get_node("Hud/Friends/Host").pressed.emit()
	await start()
	var address: LineEdit = demo.get_node("Hud/Friends/Address")
	demo.join("enet://")
	await frames(5)
	equal([demo.session, demo.hud.get_node("News").text.get_slice(":", 0)], [demo.camp, "address"])
	address.text = "enet://127.0.0.1:%d" % hosts.camp.local_port()
	address.grab_focus()
	press(KEY_ENTER)
	await follow_session(true)
	await until(
		func() -> bool: return world.pieces().size() == hosts.camp.world.pieces().size(), "all has come"
	)
	await run_to(ground(4, 4))
	await use(KEY_5, ground(6, 3))
	await until(func() -> bool: return demo.state.timber == 38, "the wall is paid for")
	equal(hosts.camp.world.pieces_of(session.player).size(), 1)
	var zone := hosts.camp.world.zone
	zone.spawn(1000, ground(3, 5), hosts.camp.RAIDER.number_in(hosts.camp.world))
	await until(func() -> bool: return world.zone.entity(1000) != null, "a raider is seen")
	await use(KEY_1, ground(3, 5))
	await until(func() -> bool: return zone.entity(1000) == null, "it is driven off")


func _run_and_build_on_the_server() -> void:
	var from := player.feet
	var confirmed := record(session.confirmed)
	await until(func() -> bool: return world.ops.replica({peek = true}).chunks > 20, "the ground has come")
	for key: Key in KEYS:
		hold(key)
		await frames(10 if player.feet == from else 0)
		hold(key, false)
	await until(func() -> bool: return not confirmed.is_empty(), "a step is confirmed")
	var placed := record(demo.ghost.placed)
	for side: Vector3 in KEYS.values():
		await use(KEY_5, player.feet + 3.0 * side)
	await until(func() -> bool: return not world.pieces_of(session.player).is_empty() and placed, "it builds")


func _night() -> void:
	demo.camp.state.clock = demo.camp.DUSK - 0.001
	while demo.camp.state.clock < 1.0 and demo.camp.state.hearth > 0.0:
		await process_frame


func _is_own(piece: WallwalkPiece) -> bool:
	return piece.owner == session.player
