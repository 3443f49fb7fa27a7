extends "playing.gd"
## Draws each node for real, into the folder that is its argument, and counts a castle's draw calls.


func test_each_node_is_drawn() -> void:
	await start()
	var upstairs := await build_house()
	await walk(upstairs)
	await until(demo.terrain.is_idle, "the terrain is meshed")
	var view := Vector3(7, 7, -13)
	press(KEY_3)
	point_at(ground(10, 1), view)
	click(MOUSE_BUTTON_WHEEL_UP)
	await _save("ghost-green")
	point_at(ground(-3, 0), view)
	await _save("ghost-red")

	press(KEY_V)
	set_out(ground(9, 0))
	point_at(ground(5, 2), view)
	await _save("debug-view")
	press(KEY_V)
	press(KEY_C)
	point_at(Vector3(0, site.y + 4, 0), Vector3(30, 30, -45))
	await _save("stability")
	press(KEY_C)
	var near := world.pieces_near(Vector3(0, site.y + 2, -20), 14.0)
	for index in near.size():
		world.damage(
			near[index], int(world.piece(near[index]).full_hp * [0.0, 0.5, 0.8, 0.0, 1.0][index % 5])
		)
	await frames(20)
	await _save("damage")


func test_a_castle_of_20000_pieces_takes_at_most_200_draw_calls() -> void:
	await start()
	for id in world.pieces():
		world.remove(id)
	world.terrain.generate_demo(1, 20_000)
	world.plans.demo_castle(20_000)
	point_at(Vector3.ZERO, Vector3(60, 130, -150))
	demo.terrain.view_distance = 600.0
	await frames(2)
	await until(demo.terrain.is_idle, "the terrain is meshed")
	await _save("castle")
	for other: Node in [demo.terrain, demo.player, demo.hud]:
		other.hide()
	await _save("castle-alone")
	var calls := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME)
	equal(demo.pieces.drawn_count(), 20_000)
	check(calls > 0 and calls <= 200, "%d draw calls are at most 200" % calls)
	print("draw calls: ", calls)


# Drawing in software is slow, so only the frames that are saved are drawn.
func _save(picture: String) -> void:
	await frames(2)
	RenderingServer.force_draw()
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0].path_join(picture + ".png"))


func _init() -> void:
	RenderingServer.render_loop_enabled = false
