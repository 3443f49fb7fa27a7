@tool
extends RefCounted
## What editor_test.gd does in the editor. It reaches the addon only by the dock's controls and the viewport's input.

const LEVEL := "res://level.tscn"
const KINDS := "res://kinds.tres"

var tree: SceneTree
var dock: Control
var layout: WallwalkLayout
var world: WallwalkWorld


func _init(running: SceneTree) -> void:
	tree = running
	dock = tree.root.find_child("Wallwalk", true, false)


func run() -> void:
	await frames(5)
	for step: Callable in [
		pieces, blueprints, snapping, misfits, saving, inspecting_a_catalogue, inspecting_a_kind
	]:
		await step.call()
		print("ran ", step.get_method())


func pieces() -> void:
	var session := WallwalkSession.new()
	session.name = "Level"
	var nodes := {
		Ground = WallwalkGround.new(),
		Terrain = WallwalkTerrainView.new(),
		Pieces = WallwalkPieceView.new(),
		Layout = WallwalkLayout.new(),
	}
	for name: String in nodes:
		nodes[name].name = name
		session.add_child(nodes[name])
		nodes[name].owner = session
	var scene := PackedScene.new()
	scene.pack(session)
	ResourceSaver.save(scene, LEVEL)
	session.free()
	EditorInterface.open_scene_from_path(LEVEL)
	EditorInterface.set_main_screen_editor("3D")
	await select_layout()

	click(Vector3(0.5, 1, 0.5))
	equal(layout.items, [])
	choose("wall")
	point_at(Vector3(0.5, 1, 0.5))
	check(status().contains("stability 100%"), "the ghost is approved: " + status())
	equal(world.pieces().size(), 0)
	click(Vector3(0.5, 1, 0.5))
	equal(layout.items, [{kind = "wall", at = Vector3i(0, 1, 0), turns = 0}])
	var materials: OptionButton = dock.find_child("Material", true, false)
	materials.select(3)
	materials.item_selected.emit(3)
	press(KEY_R)
	click(Vector3(-3.5, 1, 0.5))
	equal(standing(), ["wall wood (0, 1, 0) 0", "wall stone (-4, 1, 0) 1"])
	await frames(3)
	equal(layout.get_node("../Pieces").drawn_count(), 2)

	history().undo()
	equal(standing(), ["wall wood (0, 1, 0) 0"])
	history().redo()
	equal(standing().size(), 2)
	use("Turn")
	click(Vector3(1, 4, 0.5))
	equal(standing(), ["wall wood (0, 1, 0) 1", "wall stone (-4, 1, 0) 1"])
	history().undo()
	use("Erase")
	click(Vector3(1, 4, 0.5))
	equal(standing(), ["wall stone (-4, 1, 0) 1"])
	history().undo()
	equal(standing(), ["wall wood (0, 1, 0) 0", "wall stone (-4, 1, 0) 1"])
	press(KEY_ESCAPE)
	click(Vector3(1, 4, 0.5))
	equal(layout.items.size(), 2)


func blueprints() -> void:
	await select_layout()
	choose("house")
	press(KEY_R, true)
	point_at(Vector3(6.5, 1, 0.5))
	equal(world.pieces().size(), 2)
	click(Vector3(6.5, 1, 0.5))
	equal(layout.items[-1], {blueprint = "house", at = Vector2i(6, 0), turns = 0})
	check(world.pieces().size() > 30, "the house stands")
	click(Vector3(5.5, 1, 0.5))
	check(layout.items.size() == 3, "a red click places nothing: " + status())

	var hut := FileAccess.open("res://post.yml", FileAccess.WRITE)
	hut.store_string("name: post\npieces: [{kind: pillar, at: [0, 0, 0]}, {kind: tile, at: [0, 0, 3]}]\n")
	hut.close()
	await pick_file(dock, "File…", "res://post.yml")
	# From far beside the loaded ground, and further than the rules' ghost looks.
	click(Vector3(-8.5, 1, 8.5), Vector3(-300, 300, 0))
	equal(layout.items[-1], {blueprint = "res://post.yml", at = Vector2i(-9, 8), turns = 0})
	choose("block")
	click(Vector3(-8.5, 1, -8.5), Vector3(-300, 300, 0))
	equal(layout.items[-1].at, Vector3i(-9, 1, -9))
	use("Erase")
	click(Vector3(-8.5, 4.5, 8.5))
	equal([layout.items.size(), world.pieces_near(Vector3(-8.5, 2, 8.5), 3.0).size()], [4, 0])
	history().undo()


func snapping() -> void:
	choose("floor")
	click(Vector3(20.5, 1, 20.5))
	var beside := Vector3(22.4, 1, 21.5)
	click(beside)
	equal(layout.items[-1].at, Vector3i(22, 1, 20))
	history().undo()
	dock.find_child("Snap", true, false).button_pressed = false
	click(beside)
	equal(layout.items[-1].at, Vector3i(22, 1, 21))
	history().undo()
	history().undo()


func misfits() -> void:
	choose("block")
	click(Vector3(-8.5, 2, -8.5))
	use("Erase")
	click(Vector3(-9, 1.5, -8.5), Vector3(-9, 1, 0))
	await frames(2)
	equal(layout.problems().size(), 1)
	var warning := "Item 4, block at (-9, 2, -9), could not be placed"
	check(layout._get_configuration_warnings()[0].begins_with(warning), str(layout.problems()))
	use("Erase what cannot be placed")
	equal([layout.items.size(), layout.problems().size()], [4, 0])

	choose("block")
	for key: Key in [KEY_E, KEY_E, KEY_E, KEY_Q]:
		press(key)
	click(Vector3(-20.5, 1, 0.5))
	equal(layout.items.size(), 4)
	dock.find_child("Anchored", true, false).button_pressed = true
	click(Vector3(-20.5, 1, 0.5))
	equal([layout.items[-1].at, layout.items[-1].get("anchored")], [Vector3i(-21, 3, 0), true])


func saving() -> void:
	var before := standing()
	var items := layout.items
	# With no window there is no thumbnail to be had.
	EditorInterface.save_scene_as(LEVEL, false)
	use("Erase")
	click(Vector3(1, 4, 0.5))
	check(standing() != before, "there is a change to lose")
	EditorInterface.reload_scene_from_path(LEVEL)
	await select_layout()
	equal([layout.items, standing()], [items, before])

	# Deleting the layout or its ground takes the pieces away, and undoing that brings them back.
	var session := layout.session
	for node: Node in [layout, session.get_node("Ground")]:
		session.remove_child(node)
		await frames(2)
		equal(standing(), [])
		session.add_child(node)
		await frames(2)
		equal(standing(), before)
	print("pieces: ", before.size())


func inspecting_a_catalogue() -> void:
	ResourceSaver.save(WallwalkCatalogue.new(), KINDS)
	var catalogue: WallwalkCatalogue = load(KINDS)
	var panel := await inspect(catalogue, "WallwalkCataloguePanel")
	equal(verdict(panel), "Fingerprint " + WallwalkCore.new()._fingerprint())
	panel.find_child("BuiltIn", true, false).get_popup().index_pressed.emit(0)
	catalogue.kind("wall").material = "stoen"
	panel = await inspect(catalogue, "WallwalkCataloguePanel")
	equal(verdict(panel), "kind `wall`: unknown material `stoen`: did you mean `stone`?")
	catalogue.kind("wall").material = "stone"

	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_name(0, "crate")
	library.set_item_mesh(0, BoxMesh.new())
	ResourceSaver.save(library, "res://kit.tres")
	await pick_file(panel, "Add MeshLibrary…", "res://kit.tres")
	equal(str(catalogue.kind("crate").cells), '[{"fill":1.0}]')
	var fingerprint := catalogue.fingerprint()
	await pick_file(await inspect(catalogue, "WallwalkCataloguePanel"), "Write file…", "res://pieces.json")
	await pick_file(await inspect(catalogue, "WallwalkCataloguePanel"), "Read file…", "res://pieces.json")
	equal([catalogue.fingerprint(), catalogue.kinds.size()], [fingerprint, 23])
	history(catalogue).undo()
	equal([catalogue.fingerprint(), catalogue.kinds.size()], [fingerprint, 2])


func inspecting_a_kind() -> void:
	var kind := WallwalkKind.new()
	kind.name = "plank"
	kind.mesh = BoxMesh.new()
	kind.mesh.size = Vector3(4, 0.25, 1)
	var panel := await inspect(kind, "WallwalkKindPanel")
	check(verdict(panel).contains("`cells` must list at least one cell"), verdict(panel))
	panel.get_node("Propose cells from the mesh").pressed.emit()
	equal(str(kind.cells), '[{"x":[0,3],"fill":0.25}]')
	equal(verdict(await inspect(kind, "WallwalkKindPanel")), "")
	history(kind).undo()
	equal([kind.cells.size(), kind.mesh_transform], [0, Transform3D.IDENTITY])


func select_layout() -> void:
	await frames(5)
	layout = EditorInterface.get_edited_scene_root().get_node("Layout")
	world = layout.session.world
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(layout)
	await frames(5)


func inspect(resource: Resource, panel: String) -> Control:
	EditorInterface.edit_resource(resource)
	await frames(5)
	return EditorInterface.get_inspector().find_child(panel, true, false)


func verdict(panel: Control) -> String:
	return panel.get_node("Verdict").text


func status() -> String:
	return dock.find_child("Status", true, false).text


func standing() -> Array:
	return Array(world.pieces()).map(
		func(id: int) -> String:
			var piece := world.piece(id)
			return "%s %s %s %d" % [piece.kind, piece.material, piece.at, piece.turns]
	)


func history(of: Object = layout) -> UndoRedo:
	var all := EditorInterface.get_editor_undo_redo()
	return all.get_history_undo_redo(all.get_object_history_id(of))


func use(button: String) -> void:
	dock.find_child(button, true, false).pressed.emit()


func choose(text: String) -> void:
	var palette: ItemList = dock.find_child("Palette", true, false)
	var index := range(palette.item_count).map(palette.get_item_text).find(text)
	palette.select(index)
	palette.item_selected.emit(index)


func pick_file(panel: Control, button: String, path: String) -> void:
	panel.find_child(button, true, false).pressed.emit()
	var dialog := panel.get_child(-1) as EditorFileDialog
	dialog.hide()
	dialog.file_selected.emit(path)
	await frames(3)


## Puts the editor's camera at [param offset] from a point, and the mouse on that point, which is where it returns.
func point_at(point: Vector3, offset := Vector3(0, 12, 0.01)) -> Vector2:
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(point + offset, point)
	var event := InputEventMouseMotion.new()
	event.position = camera.unproject_position(point)
	send(event)
	return event.position


func click(point: Vector3, offset := Vector3(0, 12, 0.01)) -> void:
	var mouse := point_at(point, offset)
	for is_down: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.position = mouse
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = is_down
		send(event)


func press(key: Key, with_shift := false) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.shift_pressed = with_shift
	event.pressed = true
	send(event)


## To the control that lies over the first 3D viewport, from which the editor passes it to its plugins.
func send(event: InputEvent) -> void:
	var frame := EditorInterface.get_editor_viewport_3d().get_parent()
	frame.get_parent().get_child(frame.get_index() + 1).gui_input.emit(event)


func frames(count: int) -> void:
	for _frame in count:
		await tree.process_frame


func check(holds: bool, what: String) -> void:
	if not holds:
		push_error("not so: " + what)


func equal(got: Variant, wanted: Variant) -> void:
	check(got == wanted, "%s equals %s" % [got, wanted])
