extends SceneTree
## Quits the demo while terrain is being meshed, a search is under way, and any server is still sending.


func _initialize() -> void:
	var demo: Node = load("res://demo.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	while OS.get_cmdline_user_args() and demo.session is not WallwalkClient:
		await process_frame
	while demo.session.get_node("Play/Terrain").chunk_count() == 0 or demo.session.player_entity() == null:
		await process_frame
	var world: WallwalkWorld = demo.session.world
	world.walker().begin("far", demo.session.player_entity().at, WallwalkGoal.place(Vector3.ZERO))
	if demo.session is not WallwalkClient:
		demo.camp.listen(0)
		world.terrain.generate_demo(2)
	await process_frame
	print("ran quitting")
	quit()
