extends "suite.gd"
## WallwalkCatalogue: its files, its changes, and the cells that it proposes. The arguments are catalogue files.

const SAVED := "user://catalogue.tres"
const WRITTEN := "user://catalogue.json"


func test_files_keep_their_fingerprint() -> void:
	survives(WallwalkCatalogue.built_in(), WallwalkCore.new()._fingerprint())
	check(not OS.get_cmdline_user_args().is_empty(), "there are files to read")
	for path in OS.get_cmdline_user_args():
		survives(WallwalkCatalogue.from_file(path), WallwalkWorld.from_catalogue(path)._fingerprint())


func test_random_catalogues_keep_their_fingerprint() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 20
	for _round in 10:
		var pieces := []
		for index in 4:
			var cells := []
			for x in range(-2, 2):
				var cell := {x = x, y = [dice.randi_range(-2, 0), 1], z = [0, dice.randi_range(0, 2)]}
				cell.merge([{fill = dice.randf_range(0.01, 1)}, {ladder = true}][dice.randi() % 2])
				cells.append(cell)
				var band := [dice.randf_range(0, 0.4), dice.randf_range(0.5, 1)]
				var side: String = ["east", "north", "west", "south"][dice.randi() % 4]
				cells.append({x = x * 2, z = dice.randi_range(-3, 3), walls = side, band = band})
			var blocks := ["movement", "sight", "water"].slice(dice.randi_range(0, 3))
			pieces.append(
				{kind = "Stück_%d" % index, hp = dice.randi_range(1, 1000000), blocks = blocks, cells = cells}
			)
		var wood := {
			"name": "Wood", "toughness": dice.randf_range(0.001, 1000), "burn-rate": dice.randi() % 99
		}
		for key: String in ["vertical-loss", "horizontal-loss", "min-stability"]:
			wood[key] = dice.randf()
		write("user://random.json", JSON.stringify({materials = [wood], pieces = pieces}))
		var wanted := WallwalkWorld.from_catalogue("user://random.json")._fingerprint()
		survives(WallwalkCatalogue.from_file("user://random.json"), wanted)


func test_meshes_and_data_leave_it_built_in_and_short() -> void:
	var catalogue := WallwalkCatalogue.new()
	catalogue.kinds = [named("Low_Wall"), null, named("door")]
	catalogue.kinds[0].data = {cost = 4}
	catalogue.kinds[2].mesh = BoxMesh.new()
	survives(catalogue, WallwalkCore.new()._fingerprint())
	ResourceSaver.save(catalogue, SAVED)
	check(FileAccess.get_file_as_string(SAVED).split("\n", false).size() < 20, "the resource is short")
	var loaded: WallwalkCatalogue = ResourceLoader.load(SAVED, "", ResourceLoader.CACHE_MODE_IGNORE)
	equal(loaded.kind("low-wall").data.cost, 4)
	check(loaded.kind("door").mesh is BoxMesh, "the mesh is kept")
	equal(loaded.kind("pillar"), null)


func test_a_listed_kind_changes_a_built_in_one_or_comes_last() -> void:
	var catalogue := WallwalkCatalogue.new()
	catalogue.kinds = [named("crate"), named("door")]
	catalogue.kinds[0].cells = [WallwalkCellRange.new()]
	catalogue.kinds[0].cells[0].fill = 1.0
	catalogue.kinds[1].hp = 7
	var world := WallwalkWorld.new()
	check(world.open("mine", catalogue.to_bytes()), "it opens")
	equal(world.kinds().size(), WallwalkWorld.new().kinds().size() + 1)
	equal([world.kinds()[5].name, world.kinds()[5].hp, world.kinds()[5].door], ["door", 7, true])
	equal([world.kinds()[-1].name, world.kinds()[-1].hp], ["crate", 100])


func test_every_edit_is_signalled() -> void:
	var catalogue := WallwalkCatalogue.built_in()
	var wall := catalogue.kind("wall")
	var changes := record(catalogue.changed)
	for part: Resource in [wall.cells[0], wall, catalogue.materials[0], catalogue]:
		for property in part.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and property.usage & PROPERTY_USAGE_EDITOR:
				changes.clear()
				part.set(property.name, part.get(property.name))
				check(not changes.is_empty(), "setting %s is signalled" % property.name)
	catalogue.kinds = []
	changes.clear()
	wall.hp = 1
	equal(changes, [])


func test_errors_name_the_cause_and_lose_nothing() -> void:
	var catalogue := WallwalkCatalogue.new()
	catalogue.kinds = [named("wall"), named("WALL")]
	check(catalogue.error().begins_with("the kind `WALL` is given twice"), catalogue.error())
	catalogue.kinds = [named("wall")]
	catalogue.kinds[0].material = "stoen"
	equal(catalogue.error(), "kind `wall`: unknown material `stoen`: did you mean `stone`?")
	equal(catalogue.fingerprint(), "")
	write(WRITTEN, "as it was")
	equal(catalogue.write_file(WRITTEN), catalogue.error())
	equal(FileAccess.get_file_as_string(WRITTEN), "as it was")

	write("user://bad.yml", "pieces:\n  - kind: wall\n    cells: [{fil: 1}]\n")
	equal(
		catalogue.read_file("user://bad.yml"),
		"user://bad.yml, line 3: kind `wall`: unknown key `fil`: did you mean `fill`?"
	)
	check(
		catalogue.read_file("user://none.yml").begins_with("cannot read user://none.yml"),
		"a missing file is named"
	)
	equal(catalogue.kinds[0].material, "stoen")


func test_reading_again_keeps_meshes_and_data() -> void:
	var catalogue := WallwalkCatalogue.new()
	catalogue.kinds = [named("wall")]
	catalogue.kinds[0].data = {cost = 4}
	catalogue.kinds[0].mesh = BoxMesh.new()
	write("user://next.yml", "pieces: [{kind: Wall, hp: 9, cells: [{walls: east}]}]")
	equal(catalogue.read_file("user://next.yml"), "")
	var wall := catalogue.kind("wall")
	equal([wall.hp, wall.data, wall.mesh is BoxMesh], [9, {cost = 4}, true])


func test_the_built_in_meshes_give_their_own_cells() -> void:
	for kind in WallwalkCatalogue.built_in().kinds:
		if kind.name != "ladder":
			var proposed := named(kind.name)
			proposed.mesh = WallwalkMeshes.piece(WallwalkCore.new(), kind.name)
			equal(proposed.propose_cells(), "")
			same_cells(proposed, kind.name)
			equal([kind.name, proposed.mesh_transform], [kind.name, Transform3D.IDENTITY])


func test_a_kit_of_centred_meshes_gives_the_kinds_that_a_person_writes() -> void:
	var steps: Array[AABB] = []
	for step in 12:
		steps.append(AABB(Vector3(step * 0.5 - 3.0, 0, -0.5), Vector3(0.5, (step + 1) * 0.25, 1)))
	var window: Array[AABB] = [
		AABB(Vector3(-0.1, 0, -1), Vector3(0.2, 1.5, 2)),
		AABB(Vector3(-0.1, 2.5, -1), Vector3(0.2, 0.5, 2)),
		AABB(Vector3(-0.15, 0, -1), Vector3(0.3, 3, 0.15)),
		AABB(Vector3(-0.15, 0, 0.85), Vector3(0.3, 3, 0.15)),
	]
	var post := CylinderMesh.new()
	post.height = 3.0
	post.top_radius = 0.25
	post.bottom_radius = 0.3
	var sheet := QuadMesh.new()
	sheet.size = Vector2(2, 2)
	sheet.orientation = PlaneMesh.FACE_X
	# By a name that is the built-in kind with those cells, and a word to tell them apart.
	var kit: Dictionary[String, Mesh] = {
		"wall thin": box(Vector3(0.2, 3, 2)),
		"wall thick": box(Vector3(0.5, 3, 2.1)),
		"low-wall sheet": sheet,
		"floor slab": box(Vector3(2, 0.5, 2)),
		"block cube": box(Vector3.ONE),
		"block crate": box(Vector3(0.8, 1, 0.8)),
		"pillar round": post,
		"stairs smooth": wedge(Vector3(6, 3, 1)),
		"stairs stepped": boxes(steps),
		"ramp smooth": wedge(Vector3(4, 1, 2)),
		"window framed": boxes(window),
	}
	var library := MeshLibrary.new()
	for item: String in kit.keys() + ["no mesh", "Block Cube", "wall turned"]:
		var id := library.get_last_unused_item_id()
		library.create_item(id)
		library.set_item_name(id, item)
		library.set_item_mesh(id, kit.get(item.to_lower()))
	var turned := library.find_item_by_name("wall turned")
	library.set_item_mesh(turned, box(Vector3(1, 1.5, 0.1)))
	library.set_item_mesh_transform(
		turned, Transform3D(Basis(Vector3.UP, PI / 2.0).scaled(Vector3.ONE * 2.0))
	)

	var catalogue := WallwalkCatalogue.new()
	var left_out := Array(catalogue.add_kinds_from(library))
	equal(
		left_out, ["kind `no mesh`: it has no mesh with triangles", "kind `Block Cube`: it is listed already"]
	)
	equal([catalogue.error(), catalogue.kinds.size()], ["", kit.size() + 1])
	for kind in catalogue.kinds:
		var like := kind.name.get_slice(" ", 0)
		same_cells(kind, like)
		var middle := WallwalkMeshes.piece(WallwalkCore.new(), like).get_aabb().get_center()
		check(
			kind.fitted_mesh().get_aabb().get_center().distance_to(middle) < 0.02,
			kind.name + " is on its cells"
		)
	equal(str(catalogue.kind("wall thin").cells), '[{"y":[0,1],"z":[0,2],"walls":["east"]}]')


func test_a_mesh_past_the_limit_is_refused() -> void:
	var kind := named("keep")
	kind.mesh = box(Vector3(1, 500, 1))
	equal(kind.propose_cells(), "kind `keep`: its mesh is 500.0 m long: the limit is 32")
	equal([kind.cells.size(), kind.mesh_transform], [0, Transform3D.IDENTITY])


## It has this fingerprint, and so have the file that it writes and the resource that it is saved as.
func survives(catalogue: WallwalkCatalogue, fingerprint: String) -> void:
	equal(fingerprint.length(), 16)
	equal(catalogue.fingerprint(), fingerprint)
	equal(catalogue.write_file(WRITTEN), "")
	equal(WallwalkWorld.from_catalogue(WRITTEN)._fingerprint(), fingerprint)
	equal(ResourceSaver.save(catalogue, SAVED), OK)
	equal(ResourceLoader.load(SAVED, "", ResourceLoader.CACHE_MODE_IGNORE).fingerprint(), fingerprint)


func same_cells(kind: WallwalkKind, built_in: String) -> void:
	var both := [kind.cells, WallwalkCatalogue.built_in().kind(built_in).cells].map(
		func(cells: Array[WallwalkCellRange]) -> String:
			var alone := WallwalkCatalogue.new()
			alone.kinds = [named("it")]
			alone.kinds[0].cells = cells
			return alone.fingerprint()
	)
	check(
		both[0] == both[1] and both[0] != "", "%s has the cells of %s: %s" % [kind.name, built_in, kind.cells]
	)


func named(name: String) -> WallwalkKind:
	var kind := WallwalkKind.new()
	kind.name = name
	return kind


func write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func box(size: Vector3) -> Mesh:
	var mesh := BoxMesh.new()
	mesh.size = size
	return mesh


func wedge(size: Vector3) -> Mesh:
	var mesh := PrismMesh.new()
	mesh.size = size
	mesh.left_to_right = 1.0
	return mesh


func boxes(parts: Array[AABB]) -> Mesh:
	var surface := SurfaceTool.new()
	for part in parts:
		surface.append_from(box(part.size), 0, Transform3D(Basis(), part.get_center()))
	return surface.commit()
