extends "playing.gd"
## Draws each node for real, into the folder that is its argument, and counts what a castle and a town take to draw.

const TABLE := "x,y,floor_z,length,width,bearing_deg,storeys,wall,roof,door_dx,door_dy\n"


# Drawing in software is slow, so only the frames that are saved are drawn.
func _init() -> void:
	RenderingServer.render_loop_enabled = false


func test_the_game_by_day_indoors_and_by_night() -> void:
	await start()
	await until(session.get_node("Play/Terrain").is_idle, "the terrain is meshed")
	await run_to(ground(0, 1))
	await wall_in_the_hearth()
	for wall: WallwalkPiece in pieces_of_kind("wall").slice(-3):
		world.upgrade(wall.id, "stone")
	var orbit: SpringArm3D = session.get_node("Play/Orbit")
	orbit.rotation = Vector3(-0.42, 0.55, 0.0)
	orbit.spring_length = 21.0
	press(KEY_6)
	await frames(2)
	point_at(ground(6, 3))
	await _save("day")
	press(KEY_1)
	demo.camp.state.clock = demo.camp.DUSK - 0.001
	await frames(2600)
	await _save("night")
	demo.camp.state.clock = 1.2
	world.zone.teleport(session.player, world.walker().nearest(ground(-12, -10)))
	await frames(30)
	await _save("indoors")


func test_ordinary_materials_show_damage_fire_upgrades_and_stability() -> void:
	var view: WallwalkPieceView = _stage(Vector3(9, 7, 15), Vector3(9, 2, 0))
	var own := WallwalkMeshes.piece(world, "low-wall")
	own.surface_set_material(0, WallwalkNode._plain_material(Color(0.75, 0.45, 0.35)))
	view.meshes = {"low-wall": own}
	for index in 10:
		var kind: String = ["wall", "low-wall"][int(index >= 5)]
		var id := world.place(kind, Vector3i(index % 5 * 4, 1, 5 * int(index >= 5)), PI / 2.0).id
		world.damage(id, int(world.piece(id).full_hp * [0.0, 0.5, 0.8, 0.0, 0.0][index % 5]))
		if index % 5 > 2:
			world.apply(
				(
					{op = "ignite", piece = id}
					if index % 5 == 3
					else {op = "upgrade", piece = id, material = "stone"}
				)
			)
		world.place("low-wall", Vector3i(index * 2, 4, 0), PI / 2.0)
	world.set_door_open(world.place("door", Vector3i(-3, 1, 3), PI / 2.0).id, true)
	await until(session.get_child(1).is_idle, "the terrain is meshed")
	await _save("wear")
	view.colouring = WallwalkPieceView.Colouring.STABILITY
	var debug := WallwalkDebugView.new()
	debug.focus = view
	session.add_child(debug)
	await _save("stability")


func test_strain_shows_where_a_keep_is_giving_way_and_sites_are_pale() -> void:
	var view := _stage(Vector3(22, 17, -22), Vector3(0, 7, 6))
	world.terrain.flat(1.0)
	world.ops.settings({"load": true})
	world.plans.place("castle", Vector3i(0, 1, 0))
	for id in world.pieces():
		var at := world.piece(id).at
		if at.z < -10 or at.x > 16:
			world.remove(id)
	world.tick(20)
	for x in 3:
		world.insert("wall", Vector3i(2 * x, 1, -6), PI / 2.0, {ticks_left = 2 - x})
	await until(session.get_child(1).is_idle, "the terrain is meshed")
	await _save("sites")
	view.colouring = WallwalkPieceView.Colouring.STRAIN
	await _save("strain at rest")
	var wall := world.ops.pieces({from = Vector3i(4, 5, 2), to = Vector3i(4, 5, 2)}).pieces[0]
	var at_rest: Color = view._drawn[wall].look.colour
	for id in world.ops.pieces({from = Vector3i(-6, 3, 1), to = Vector3i(5, 3, 12)}).pieces:
		if posmod(world.piece(id).at.x + world.piece(id).at.z, 6) > 1:
			world.remove(id)
	await until(func() -> bool: return view._drawn[wall].look.colour != at_rest, "the strain shows")
	var strain := world.ops.strains({pieces = [wall]}).strains[0]
	check(strain > 0.3, "the wall is under strain")
	check(
		view._drawn[wall].look.colour.is_equal_approx(WallwalkMeshes.strain_colour(strain)), "in its colour"
	)
	await _save("strain")


func test_a_castle_of_20000_pieces_takes_at_most_200_draw_calls() -> void:
	var view := _stage(Vector3(60, 130, -150), Vector3.ZERO)
	world.terrain.generate_demo(1, 20_000)
	world.plans.demo_castle(20_000)
	session.get_child(1).hide()
	await _save("castle")
	var calls := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME)
	equal(view.drawn_count(), 20_000)
	check(calls > 0 and calls <= 200, "%d draw calls are at most 200" % calls)
	print("draw calls for 20,000 pieces, from 200 m: ", calls)
	root.get_camera_3d().look_at_from_position(Vector3(0, 30, -110), Vector3.ZERO)
	await _save("castle-near")
	calls = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME)
	print("draw calls for 20,000 pieces, from before its gate: ", calls)


func test_from_indoors_a_town_draws_a_fraction_of_its_triangles() -> void:
	var view := _stage(Vector3(-20, 40, -20), Vector3(60, 0, 60))
	var table := TABLE
	for index in 256:
		var row := [index % 16 * 16, floori(index / 16.0) * 16, 8 + index % 3 * 2, 2 + index % 2]
		table += "%d,%d,1,%d,8,0,%d,stone,thatch,0,-1\n" % row
	world.terrain.flat(1.0, Vector2i(-32, -32), Vector2i(287, 287))
	var homes := world.ops.town({text = table}).buildings
	await frames(2)
	await until(session.get_child(1).is_idle, "the terrain is meshed")
	await _save("town")
	session.get_child(1).hide()
	session.get_child(3).shadow_enabled = false
	var usual := view.detail_distance
	view.detail_distance = 2048.0
	root.get_camera_3d().look_at_from_position(Vector3(120, 400, 121), Vector3(120, 0, 120))
	var whole := await _triangles(1)
	view.detail_distance = usual
	var share := await _mean_from_indoors([homes[119], homes[136]], 1) / whole
	check(share > 0.0 and share < 0.5, "%s is under a half" % share)
	print("percent of a town's triangles from indoors: ", roundi(100 * share))
	await _save("town-indoors")
	# The engine's own culling crashes in some of its builds, so it is measured only on request.
	if OS.has_environment("WALLWALK_OCCLUSION"):
		# As many rays as it casts by default with 16 threads.
		RenderingServer.viewport_set_occlusion_rays_per_thread(floori(8192.0 / OS.get_processor_count()))
		root.use_occlusion_culling = true
		var culled := await _mean_from_indoors([homes[119], homes[136]], 24) / whole
		check(culled < share, "%s is less with occluders" % culled)
		print("percent of a town's triangles with occlusion culling: ", roundi(100 * culled))


func _mean_from_indoors(homes: Array[WallwalkPlans.Building], draws: int) -> float:
	var sum := 0.0
	for home in homes:
		for turn in 4:
			root.get_camera_3d().position = home.storeys[0] + Vector3.UP * 1.6
			root.get_camera_3d().rotation = Vector3(0, 0.4 + turn * PI / 2.0, 0)
			sum += await _triangles(draws)
	return sum / (4 * homes.size())


func _stage(eye: Vector3, target: Vector3) -> WallwalkPieceView:
	var camera := Camera3D.new()
	var sun := DirectionalLight3D.new()
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.5, 0.53, 0.58)
	camera.look_at_from_position(eye, target)
	sun.rotation = Vector3(-0.9, 0.6, 0)
	sun.light_energy = 0.6
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 90.0
	var view: WallwalkPieceView = under_session(
		[WallwalkPieceView.new(), WallwalkTerrainView.new(), camera, sun]
	)
	session.ticks_per_second = 0.0
	world = session.world
	return view


# The engine sorts its occluders on a thread, and shows what it has just hidden for a few frames more.
func _triangles(draws: int) -> int:
	await frames(30)
	RenderingServer.render_loop_enabled = true
	await frames(draws + 1)
	RenderingServer.render_loop_enabled = false
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_PRIMITIVES_IN_FRAME)


func _save(picture: String) -> void:
	await frames(2)
	RenderingServer.force_draw()
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0].path_join(picture + ".png"))
