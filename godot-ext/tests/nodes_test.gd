extends "suite.gd"
## Each node on its own, under a session.


func test_a_change_in_a_castle_redraws_one_piece() -> void:
	var view: WallwalkPieceView = under_session([WallwalkPieceView.new()])
	var world := session.world
	world.terrain.generate_demo(1, 20_000)
	var gate := world.plans.demo_castle(20_000).gates[0]
	await frames(3)
	equal(view.drawn_count(), 20_000)
	var redrawn := record(view.redrawn)
	world.damage(gate, 1)
	await frames(3)
	equal(redrawn, [[PackedInt64Array([gate])]])


func test_pieces_are_drawn_where_they_block_whatever_comes_and_goes() -> void:
	var view: WallwalkPieceView = under_session([WallwalkPieceView.new()])
	var world := session.world
	var ids := []
	for index in 40:
		ids.append(world.place("narrow-wall", Vector3i(index - 20, 1, index % 2 * 4), index * PI / 2.0).id)
	await frames(2)
	for index in range(0, 40, 3):
		world.remove(ids[index])
	await frames(2)
	session.origin = Vector3i(7, -3, 100)
	await frames(2)
	equal(view.drawn_count(), world.pieces().size())
	for id in world.pieces():
		var middle := view.transform_of(id) * view.mesh_of("narrow-wall").get_aabb().get_center()
		var inside := Vector3(world.piece(id).at) + Vector3(0.5, 1.5, 0.5)
		equal(world.senses.raycast(inside, inside.lerp(middle, 1.5)).piece, id)


func test_terrain_meshes_carry_block_ids_and_glass_has_a_surface_of_its_own() -> void:
	var view: WallwalkTerrainView = under_session([WallwalkTerrainView.new()])
	var terrain := session.world.terrain
	terrain.unload(Vector2i(-32, -32), Vector2i(31, 31))
	terrain.load_heights(Vector2i(0, 0), Vector2i(1, 0), [1.0, 1.0], {tops = [70000, 70000]})
	terrain.edit(Vector3i(0, 1, 0), Vector3i(0, 1, 0), Wallwalk.Matter.CLEAR, 1.0, {id = 20})
	equal([terrain.id_at(Vector3i(1, 0, 0)), terrain.id_at(Vector3i(9, 0, 0))], [70000, -1])
	await frames(2)
	await until(view.is_idle, "it is meshed")
	var mesh: ArrayMesh = view.instance_of(Vector2i.ZERO).mesh
	for surface in 2:
		var ids: PackedByteArray = mesh.surface_get_arrays(surface)[Mesh.ARRAY_CUSTOM0]
		equal(
			[mesh.surface_get_name(surface), ids.decode_u32(0)], [["ground", 70000], ["clear", 20]][surface]
		)


func test_terrain_is_meshed_again_only_where_it_changed() -> void:
	var view: WallwalkTerrainView = under_session([WallwalkTerrainView.new()])
	var world := session.world
	world.terrain.flat(1.0, Vector2i(32, 0), Vector2i(159, 31))
	await until(view.is_idle, "it is meshed")
	equal(view.chunk_count(), 8)
	var meshed := record(view.chunk_meshed)
	world.place("wall", Vector3i(-9, 1, -9))
	world.terrain.edit(Vector3i(150, 0, 16), Vector3i(151, 0, 17), Wallwalk.Matter.AIR)
	await frames(2)
	await until(view.is_idle, "it is meshed again")
	var chunks := meshed.map(func(it: Array) -> Vector2i: return it[0])
	check(Vector2i(4, 0) in chunks and chunks.size() <= 2, "%s are that chunk and its neighbour" % [chunks])
	world.terrain.unload(Vector2i(32, 0), Vector2i(159, 31))
	await frames(2)
	equal(view.chunk_count(), 4)


func test_the_predictor_moves_evenly_and_through_a_shift_of_origin() -> void:
	var player: WallwalkPredictor = under_session([WallwalkPredictor.new()])
	session.spawn_player(Vector3(0.5, 1, 0.5))
	var corrections := record(player.corrected)
	check(player.walk_to(Vector3(9.5, 1, 0.5)), "there is a way")
	await frames(5)
	for frame in 60:
		var before := player.position
		if frame == 30:
			session.origin = Vector3i(-100, 0, 0)
			before.x += 100
		await process_frame
		equal(player.position - before, Vector3.RIGHT * player.speed * root.get_process_delta_time())
	await player.arrived
	equal(player.position, Vector3(109.5, 1, 0.5))
	equal(corrections, [])


func test_the_predictor_stops_when_its_goal_is_walled_in() -> void:
	var player: WallwalkPredictor = under_session([WallwalkPredictor.new()])
	session.spawn_player(Vector3(0.5, 1, 0.5))
	player.walk_to(Vector3(5.5, 1, 0.5))
	for turn in 4:
		session.world.place("narrow-wall", Vector3i(5, 1, 0), turn * PI / 2.0)
	equal(await player.blocked, Wallwalk.Refusal.BLOCKED)
	equal([player.position, player.is_moving()], [Vector3(4.5, 1, 0.5), false])


func test_the_predictor_plans_again_after_a_step_aside() -> void:
	var player: WallwalkPredictor = under_session([WallwalkPredictor.new()])
	session.spawn_player(Vector3(0.5, 1, 0.5))
	player.walk_to(Vector3(3.5, 1, 0.5))
	player.step(Wallwalk.Direction.W)
	await player.arrived
	equal(player.position, Vector3(3.5, 1, 0.5))


func test_the_debug_view_follows_a_new_wall() -> void:
	var view := WallwalkDebugView.new()
	view.focus = view
	under_session([view])
	await frames(2)
	var surfaces: MeshInstance3D = view.get_child(0, true)
	equal(surfaces.mesh.surface_find_by_name("exits"), -1)
	session.world.place("wall", Vector3i(0, 1, 0))
	await frames(2)
	check(surfaces.mesh.surface_find_by_name("exits") >= 0, "the closed borders are drawn")


func test_the_world_may_be_freed_while_it_is_meshed() -> void:
	var world := WallwalkWorld.new()
	world.terrain.generate_demo()
	var mesher := WallwalkMesher.new()
	mesher.update(world, Vector3.ZERO, 500.0)
	var weak: WeakRef = weakref(world)
	world = null
	equal(weak.get_ref(), null)
	var meshed := []
	var is_meshed := func() -> bool:
		meshed.append_array(mesher.take())
		return not meshed.is_empty()
	await until(is_meshed, "the thread finishes from its snapshot")


func test_a_session_with_a_bad_catalogue_does_not_play_on_with_built_in_kinds() -> void:
	FileAccess.open("res://bad.txt", FileAccess.WRITE).store_string("pieces: 5")
	for file: String in ["res://missing.yml", "res://bad.txt"]:
		for each: WallwalkSession in [WallwalkSession.new(), WallwalkClient.new()]:
			session = each
			var closed := record(session.closed) if session is WallwalkClient else []
			session.catalogue = file
			# The one error that it prints would fail the run.
			Engine.print_error_messages = false
			session.world.print_errors = false
			Engine.print_error_messages = true
			session.add_child(WallwalkPieceView.new())
			equal(session.world.terrain.flat(1.0).why, Wallwalk.Refusal.INVALID)
			equal(session.world.kinds().size(), 0)
			check(session.world.last_error.contains(file), "every call names the file")
			session.world.print_errors = true
			root.add_child(session)
			await frames(5)
			if session is WallwalkClient:
				check(closed.size() == 1 and closed[0][0].contains(file), "it is closed with the cause")
