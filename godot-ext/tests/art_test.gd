extends "suite.gd"
## A game's own meshes, scenes, materials and terrain.

var _view: WallwalkPieceView
var _world: WallwalkWorld


func test_the_mesh_fits_the_material_first_and_then_the_state() -> void:
	_start()
	for key: String in ["wall", "Wall:critical", "wall:STONE", "wall: critical: stone"]:
		_view.meshes[key] = BoxMesh.new()
	var wall := _world.place("wall", Vector3i(0, 1, 0)).id
	var seen := []
	for change: Callable in [
		_world.damage.bind(wall, 0),
		_world.damage.bind(wall, 130),
		_world.damage.bind(wall, 130),
		_world.upgrade.bind(wall, "metal"),
		_world.upgrade.bind(wall, "stone"),
		_world.damage.bind(wall, 800),
		_world.apply.bind({op = "upgrade", piece = wall, material = "wood"}),
		_world.apply.bind({op = "ignite", piece = wall}),
	]:
		change.call()
		await frames(2)
		var batch: MultiMeshInstance3D = _batches()[0]
		seen.append([_view.meshes.values().find(batch.multimesh.mesh), batch.material_overlay != null])
	# What no art shows is laid over it: damage, another material, and fire.
	equal(seen, [[0, false], [0, true], [1, false], [0, true], [2, false], [3, false], [0, false], [0, true]])


func test_a_material_dresses_meshes_and_cells_alike() -> void:
	_start()
	_view.meshes = {"wall": BoxMesh.new()}
	_view.materials = {"stone": StandardMaterial3D.new()}
	for kind: String in ["wall", "floor"]:
		_world.place(kind, Vector3i(0, 1, kind.length() * 4), 0.0, {material = "stone"})
	await frames(2)
	equal(
		_batches().map(func(it: Node) -> Material: return it.material_override),
		[_view.materials.stone, _view.materials.stone]
	)


func test_a_misspelt_key_is_an_error_that_offers_the_likely_word() -> void:
	_start()
	_world.print_errors = false
	for wrong: Array in [["wal", "`wall`"], ["wall:stoen", "`stone`"], ["wall:broken", "critical"]]:
		_view.meshes = {wrong[0]: BoxMesh.new()}
		await frames(2)
		check(
			_world.last_error.contains(wrong[0]) and _world.last_error.contains(wrong[1]), _world.last_error
		)
		equal(_view._get_configuration_warnings().size(), 1)


func test_a_door_swings_its_leaf_and_not_its_frame() -> void:
	_start()
	var model := Node3D.new()
	model.add_child(MeshInstance3D.new())
	model.get_child(0).name = "Leaf"
	model.get_child(0).owner = model
	_view.scenes = {"gate": PackedScene.new()}
	_view.scenes.gate.pack(model)
	model.free()
	_view.meshes = {"door": BoxMesh.new(), "door:leaf": WallwalkMeshes.piece(_world, "door")}
	var door := _world.place("door", Vector3i(0, 1, 0)).id
	var gate := _world.place("gate", Vector3i(0, 1, 8)).id
	await frames(2)
	var node := _view.node_of(gate)
	var turned := func() -> Array:
		var all := _batches().map(func(it: Node) -> Transform3D: return it.transform_of(door))
		all += [node.global_transform, node.get_node("Leaf").global_transform]
		return all.map(func(it: Transform3D) -> bool: return it.basis.x.x < 0.2)
	for is_open: bool in [true, false]:
		_world.set_door_open(door, is_open)
		_world.set_door_open(gate, is_open)
		await frames(30)
		equal(turned.call(), [false, is_open, false, is_open])
	session.spawn_player(Vector3(0.5, 1, 0.5))
	session.request_step(Wallwalk.Direction.E)
	_world.damage(gate, 250)
	await frames(30)
	equal(turned.call(), [false, true, false, false])
	equal(
		[_view.node_of(gate), node.get_meta("piece"), node.get_node("Leaf").material_overlay != null],
		[node, gate, true]
	)
	_world.remove(gate)
	await frames(45)
	equal([is_instance_valid(node), _batches()[1].transform_of(door).basis], [false, Basis.IDENTITY])


func test_the_storeys_over_someone_indoors_are_hidden_and_so_is_one_piece() -> void:
	_start()
	var house := _world.plans.place_on_ground("house", Vector2i(0, 0))
	var heights := func() -> Array:
		var shown := Array(house.ids).filter(
			func(id: int) -> bool: return _view.transform_of(id) != Transform3D()
		)
		return [shown.map(func(id: int) -> int: return _world.piece(id).at.y).max(), shown.size()]
	_view.hide_above = Node3D.new()
	root.add_child(_view.hide_above)
	var seen := []
	for feet: Vector3 in [
		house.entrances[0],
		Vector3(3.5, house.at.y + 0.5, 2.5),
		Vector3(3.5, house.at.y + 3.5, 2.5),
		Vector3(20, 1, 20)
	]:
		_view.hide_above.position = feet
		await frames(2)
		seen.append(heights.call()[0] - house.at.y)
	equal(seen, [7, 0, 3, 7])
	for is_hidden: bool in [true, false]:
		_view.set_hidden(house.ids[3], is_hidden)
		await frames(2)
		equal(heights.call()[1], house.pieces - int(is_hidden))


func test_from_far_off_a_chunk_is_boxes_and_far_meshes() -> void:
	_start()
	_view.meshes = {"door": BoxMesh.new(), "door:far": QuadMesh.new()}
	var camera := Camera3D.new()
	root.add_child(camera)
	for index in 4:
		_world.place(["wall", "floor", "pillar", "door"][index], Vector3i(4 * index, 1, 0))
	for distance: float in [10.0, 200.0, 10.0]:
		camera.position.z = distance
		await frames(2)
		var drawn := _batches().map(func(it: Node) -> Mesh: return it.multimesh.mesh)
		equal(
			[drawn.size(), _view.meshes["door:far"] in drawn],
			[4, false] if distance < _view.detail_distance else [2, true]
		)


func test_walls_near_the_camera_are_occluders_until_they_go_or_are_hidden() -> void:
	_start()
	root.use_occlusion_culling = true
	root.add_child(Camera3D.new())
	var walls := [4, 8, 12].map(func(x: int) -> int: return _world.place("wall", Vector3i(x, 1, 4)).id)
	var occluded := func() -> Array:
		var faces: ArrayOccluder3D = _view.find_children("*", "OccluderInstance3D", true, false)[0].occluder
		var across := Array(faces.vertices).map(func(corner: Vector3) -> int: return int(corner.x))
		return [5, 9, 13].filter(func(x: int) -> bool: return x in across)
	for step: Array in [
		[_view.refresh, [5, 9, 13]],
		[_world.damage.bind(walls[0], 999), [9, 13]],
		[_view.set_hidden.bind(walls[1]), [13]]
	]:
		step[0].call()
		await frames(2)
		equal(occluded.call(), step[1])
	root.use_occlusion_culling = false


func test_a_roof_slopes_up_to_its_neighbours_as_they_come_and_go() -> void:
	_start()
	var roofs := []
	for index in 9:
		roofs.append(
			(
				_world
				. place("roof", Vector3i(index % 3 * 2, 1, floori(index / 3.0) * 2), 0.0, {anchored = true})
				. id
			)
		)
	var highest := func() -> float:
		return _batches().map(func(it: Node) -> float: return it.multimesh.mesh.get_aabb().end.y).max()
	await frames(2)
	var whole: float = highest.call()
	for id: int in [roofs[1], roofs[3], roofs[4], roofs[5], roofs[7]]:
		_world.remove(id)
	await frames(2)
	equal([snappedf(whole, 0.05), snappedf(highest.call(), 0.05)], [1.25, 0.75])


func test_terrain_takes_a_colour_or_a_material_for_each_block() -> void:
	var view: WallwalkTerrainView = under_session([WallwalkTerrainView.new()])
	session.world.terrain.load_heights(Vector2i(0, 0), Vector2i(2, 0), [1.0, 1.0, 1.0], {tops = [5, 6, 7]})
	session.world.terrain.edit(Vector3i(9, 1, 9), Vector3i(9, 1, 9), Wallwalk.Matter.WATER)
	await until(view.is_idle, "it is meshed")
	view.block_colours = {5: Color.RED, 1: Color.GREEN}
	view.block_materials = {6: StandardMaterial3D.new()}
	await frames(2)
	await until(view.is_idle, "it is meshed again")
	var mesh: ArrayMesh = view.instance_of(Vector2i.ZERO).mesh
	equal(mesh.surface_get_material(mesh.surface_find_by_name("ground:6")), view.block_materials[6])
	equal(mesh.surface_get_material(mesh.surface_find_by_name("water:1")).albedo_color, Color.GREEN)
	var ground := mesh.surface_get_arrays(mesh.surface_find_by_name("ground"))
	for index: int in ground[Mesh.ARRAY_COLOR].size():
		equal(
			ground[Mesh.ARRAY_COLOR][index] == Color.RED,
			ground[Mesh.ARRAY_CUSTOM0].decode_u32(4 * index) == 5
		)
	equal([Color.RED in ground[Mesh.ARRAY_COLOR], view.chunks().size()], [true, 4])


func test_ground_loads_from_an_image_from_noise_and_from_a_grid_map() -> void:
	var ground := WallwalkGround.new()
	ground.source = WallwalkGround.Source.IMAGE
	ground.image = Image.create_empty(4, 2, false, Image.FORMAT_RF)
	ground.image.set_pixel(3, 1, Color(0.5, 0, 0))
	ground.bands = {0.0: 5, 8.0: 6}
	under_session([ground])
	_world = session.world
	var top := func(x: int, z: int) -> float: return _world.walker().surfaces(Vector2i(x, z))[0]
	equal([top.call(1, 0), top.call(1, -1)], [9.0, 1.0])
	equal([_world.terrain.id_at(Vector3i(1, 8, 0)), _world.terrain.id_at(Vector3i(0, 0, 0))], [6, 5])

	ground.source = WallwalkGround.Source.NOISE
	ground.noise = FastNoiseLite.new()
	session.origin = Vector3i(500, 0, 0)
	session.start_over()
	check(
		absf(top.call(7, -9) - 9.0 - 8.0 * ground.noise.get_noise_2d(507, -9)) < 0.01,
		"it is the noise's height"
	)

	ground.source = WallwalkGround.Source.GRID_MAP
	ground.grid_map = GridMap.new()
	ground.add_child(ground.grid_map)
	ground.grid_map.position = Vector3(10, 0, 0)
	for cell: Vector3i in [Vector3i(-1, 0, 0), Vector3i(0, 0, 0), Vector3i(0, 1, 2)]:
		ground.grid_map.set_cell_item(cell, cell.y)
	ground.block_ids = {1: 70}
	session.start_over()
	equal([top.call(8, 1), top.call(11, 0), top.call(11, 5)], [2.0, 2.0, 4.0])
	equal([_world.terrain.id_at(Vector3i(8, 0, 0)), _world.terrain.id_at(Vector3i(10, 2, 4))], [4, 70])

	_world.print_errors = false
	ground.grid_map.rotation.y = 0.5
	session.start_over()
	check(ground._get_configuration_warnings()[0].contains("turned"), "it says why not")
	equal(
		_world.terrain.load_noise(ground.noise, Vector2i.ZERO, Vector2i(9999, 9999), 0, 1).why,
		Wallwalk.Refusal.INVALID
	)


func _start() -> void:
	_view = under_session([WallwalkPieceView.new()])
	_world = session.world


# Those that are drawn.
func _batches() -> Array:
	var all := _view.find_children("*", "MultiMeshInstance3D", true, false)
	return all.filter(func(it: Node3D) -> bool: return it.is_visible_in_tree())
