extends SceneTree
## Quits the demo while terrain is being meshed, a search is under way, and any server is still sending.


func _initialize() -> void:
	var demo: Node = load("res://demo.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	while demo.terrain.chunk_count() == 0:
		await process_frame
	var world: WallwalkWorld = demo.session.world
	world.walker().begin("far", demo.player.position, WallwalkGoal.place(Vector3.ZERO))
	if demo.session is not WallwalkClient:
		world.terrain.generate_demo(2)
	await process_frame
	print("ran quitting")
	quit()
