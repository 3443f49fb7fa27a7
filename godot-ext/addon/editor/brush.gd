@tool
extends RefCounted
## Turns the 3D viewport's input into changes of a layout, each of which can be undone, and shows them beforehand.

## The tool, or [member status], is another now.
signal changed

enum Tool { SELECT, PLACE, TURN, ERASE }

const Marks := preload("marks.gd")
const _GOOD := Color(0.1, 1.0, 0.45, 0.6)
const _BAD := Color(1.0, 0.05, 0.15, 0.6)
const _CHOSEN := Color(1.0, 0.75, 0.1, 0.6)
const _FARTHEST := 2000.0
const _STRIDE := 4.0
# The rules' ghost looks only 80 m ahead.
const _GHOST_RUN_UP := 40.0

## What is changed; null if no layout is selected.
var layout: WallwalkLayout:
	set(value):
		for marks: Variant in [_ghost, _misfits]:
			if is_instance_valid(marks):
				marks.queue_free()
		layout = value
		_ghost = null if layout == null else _add_marks()
		_misfits = null if layout == null else _add_marks()
## What a click does.
var tool := Tool.SELECT:
	set(value):
		tool = value
		refresh()
## What is placed: an item of a layout, less its place and its turns.
var held := {}:
	set(value):
		var is_other := value.values().slice(0, 1) != held.values().slice(0, 1)
		held = value
		lift = 0 if is_other else lift
## The quarter turns of what is placed.
var turns := 0:
	set(value):
		turns = posmod(value, 4)
		refresh()
## How many voxels it is raised by. Taking something else in hand puts it back to 0.
var lift := 0:
	set(value):
		lift = value
		refresh()
## Whether a piece lines up with those round it, which may turn a wall.
var snaps := true:
	set(value):
		snaps = value
		refresh()
## What a click would do, or why it would not.
var status := ""

var _ghost: Marks
var _misfits: Marks
var _from := Vector3.ZERO
# Zero until the mouse has been in the viewport.
var _toward := Vector3.ZERO
# The item that is aimed, whether it fits, and the index of the one under the mouse.
var _aimed := {}
var _fits := false
var _under := -1
var _meshes: Dictionary[String, Mesh] = {}


## Whether the layout has a world to be placed in.
func is_ready() -> bool:
	return is_instance_valid(layout) and layout._world != null and layout._world.handle != 0


## Returns whether it used the event. The editor keeps the wheel, the other buttons, and clicks with Alt.
func take_input(camera: Camera3D, event: InputEvent) -> bool:
	if tool == Tool.SELECT or not is_ready():
		return false
	if event is InputEventKey:
		return _take_key(event)
	if event is not InputEventMouse or event.alt_pressed or event.button_mask & ~MOUSE_BUTTON_MASK_LEFT:
		return false
	# At half resolution the camera's viewport is smaller than the control that the event is from.
	var frame := camera.get_viewport().get_parent() as SubViewportContainer
	var mouse: Vector2 = event.position / (frame.stretch_shrink if frame != null else 1)
	_from = camera.project_ray_origin(mouse)
	_toward = camera.project_ray_normal(mouse)
	_aim()
	if event is not InputEventMouseButton or event.button_index != MOUSE_BUTTON_LEFT:
		return false
	if event.pressed:
		_click()
	return true


## Looks again, after the world or the layout has changed.
func refresh() -> void:
	_aimed = {}
	_under = -1
	_meshes.clear()
	if not is_ready():
		changed.emit()
		return
	var misfits := {}
	var kinds := layout._world.kinds().map(func(kind: Dictionary) -> String: return kind.name)
	for index in layout._causes:
		var item := layout.items[index]
		if item.get("kind") in kinds and item.get("at") is Vector3i and item.get("turns", 0) is int:
			_add_piece(misfits, item.kind, item.at, item.get("turns", 0))
	_misfits.show_pieces(misfits, _BAD)
	_aim()


## Takes the items that could not be placed out of the layout.
func erase_misfits() -> void:
	var kept: Array[Dictionary] = []
	for index in layout.items.size():
		if not layout._causes.has(index):
			kept.append(layout.items[index])
	_commit("Erase what cannot be placed", kept)


func _take_key(event: InputEventKey) -> bool:
	var is_looking := Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT)
	if not event.pressed or is_looking or event.is_command_or_control_pressed() or event.alt_pressed:
		return false
	if event.keycode == KEY_R and tool == Tool.PLACE:
		turns += -1 if event.shift_pressed else 1
	elif event.keycode in [KEY_E, KEY_Q] and tool == Tool.PLACE:
		lift += 1 if event.keycode == KEY_E else -1
	elif event.keycode == KEY_ESCAPE:
		tool = Tool.SELECT
	else:
		return false
	return true


func _click() -> void:
	var items := layout.items.duplicate()
	if tool == Tool.PLACE and _fits:
		items.append(_aimed)
		_commit("Place " + _name_of(_aimed), items)
	elif tool == Tool.ERASE and _under >= 0:
		_commit("Erase " + _name_of(items.pop_at(_under)), items)
	elif tool == Tool.TURN and _under >= 0:
		var index := _under
		items[index] = _next_turn(index)
		if items[index]:
			_commit("Turn " + _name_of(items[index]), items)
		else:
			layout._rebuild_in_editor()
			_show({}, _BAD, "It fits no other way.")


# The item at the next of its turns in which it can be placed; empty if there is none. It leaves the item unbuilt.
func _next_turn(index: int) -> Dictionary:
	var item := layout.items[index]
	layout._take_away([index])
	for more in range(1, 4):
		var turned := item.merged({turns = (int(item.get("turns", 0)) + more) % 4}, true)
		var built := layout._place(turned)
		if not built.cause:
			layout._remove(built.ids)
			return turned
	return {}


func _commit(action: String, items: Array[Dictionary]) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, layout)
	history.add_do_property(layout, &"items", items)
	history.add_undo_property(layout, &"items", layout.items)
	history.commit_action()
	refresh()


func _aim() -> void:
	var start := _loaded_from() if tool != Tool.SELECT and _toward != Vector3.ZERO else NAN
	var hit := null if is_nan(start) else _cast(start)
	if hit == null or hit.face == Wallwalk.Face.NONE or (tool == Tool.PLACE and held.is_empty()):
		_aimed = {}
		_fits = false
		_under = -1
		_show({}, _BAD, "")
	elif tool != Tool.PLACE:
		_aim_at_item(layout.item_of(hit.piece))
	elif held.has("blueprint"):
		_aim_blueprint(hit)
	else:
		_aim_piece(_from + _toward * (start + maxf(hit.distance - _GHOST_RUN_UP, 0.0)))


# How far along the mouse's ray the rules first give an answer. The editor's camera is often beside the ground.
func _loaded_from() -> float:
	var start := 0.0
	while start < _FARTHEST and _cast(start) == null and layout._world.why == Wallwalk.Refusal.UNLOADED:
		start += _STRIDE
	return start if start < _FARTHEST else NAN


func _cast(start: float) -> WallwalkSenses.Hit:
	return layout._world.senses.raycast(
		_from + _toward * start, _from + _toward * _FARTHEST, Wallwalk.StopAt.ANY
	)


func _aim_at_item(index: int) -> void:
	if index < 0:
		_show({}, _BAD, "")
	elif index != _under:
		var verb := "erase" if tool == Tool.ERASE else "turn"
		var pieces := _pieces(layout._world, layout.pieces_of(index), Vector3i.ZERO)
		_show(pieces, _CHOSEN, "Click to %s this %s." % [verb, _name_of(layout.items[index])])
	_under = index


func _aim_piece(from: Vector3) -> void:
	var world := layout._world
	var ghost := world.senses.ghost(held.kind, from, _toward, turns * PI / 2.0, {snap = snaps})
	if ghost == null:
		_aimed = {}
		_fits = false
		_show({}, _BAD, "")
		return
	_aimed = held.merged({at = ghost.at + Vector3i.UP * lift, turns = ghost.layout.turns if snaps else turns})
	var verdict := WallwalkVerdict.new(world._ask(_aimed.merged({op = "check"})), world)
	_fits = verdict.ok
	var pieces := {}
	_add_piece(pieces, held.kind, _aimed.at, _aimed.turns)
	var words := (
		"stability %d%%" % roundi(verdict.stability * 100.0) if _fits else Wallwalk.explain(verdict.why)
	)
	_show(pieces, _GOOD if _fits else _BAD, "%s: %s" % [_aimed.at, words])


# On terrain it stands on the ground, wherever that comes to be. On a piece, or lifted, it has a height of its own.
func _aim_blueprint(hit: WallwalkSenses.Hit) -> void:
	var voxel := Vector3i(hit.outside.floor()) + Vector3i.UP * lift
	var item := held.merged({at = voxel, turns = turns})
	if hit.piece == Wallwalk.NOBODY and lift == 0:
		item.at = Vector2i(voxel.x, voxel.z)
	if item == _aimed:
		return
	_aimed = item
	var built := layout._place(item)
	_fits = not built.cause
	if _fits:
		_show(
			_pieces(layout._world, built.ids, Vector3i.ZERO),
			_GOOD,
			"%s: %d pieces" % [built.at, built.ids.size()]
		)
		layout._remove(built.ids)
	else:
		_show(_on_level_ground(voxel), _BAD, "%s: %s" % [voxel, built.cause])


# The held blueprint as it would stand with nothing in its way, moved to a voxel.
func _on_level_ground(voxel: Vector3i) -> Dictionary:
	var level := WallwalkWorld.new()
	level.print_errors = false
	level.open("catalogue.json", layout._world._write_catalogue().to_utf8_buffer())
	level.terrain.flat(1.0)
	var built := level.plans.place(held.blueprint, Vector3i.UP, turns * PI / 2.0, {footings = false})
	return _pieces(level, built.ids, voxel - Vector3i.UP)


func _pieces(world: WallwalkWorld, ids: PackedInt64Array, shift: Vector3i) -> Dictionary:
	var pieces := {}
	var kinds := world.kinds()
	var looks := WallwalkMeshes.looks(world, ids)
	for first in range(0, looks.size(), WallwalkMeshes.LOOK_NUMBERS):
		if looks[first] >= 0:
			var at := Vector3i(looks[first + 2], looks[first + 3], looks[first + 4]) - world.origin + shift
			_add_piece(pieces, kinds[looks[first]].name, at, looks[first + 5])
	return pieces


func _add_piece(pieces: Dictionary, kind: String, at: Vector3i, quarters: int) -> void:
	if not _meshes.has(kind):
		var views := layout.session.find_children("", "WallwalkPieceView", true, false)
		_meshes[kind] = views[0].mesh_of(kind) if views else WallwalkMeshes.piece(layout._world, kind)
	var where := Transform3D(Basis(Vector3.UP, quarters * PI / 2.0), Vector3(at) + Vector3(0.5, 0.0, 0.5))
	pieces.get_or_add(_meshes[kind], []).append(where)


func _show(pieces: Dictionary, colour: Color, words: String) -> void:
	_ghost.show_pieces(pieces, colour)
	status = words
	changed.emit()


func _add_marks() -> Marks:
	var marks := Marks.new()
	layout.add_child(marks, false, Node.INTERNAL_MODE_BACK)
	return marks


static func _name_of(item: Dictionary) -> String:
	return str(item.get("kind", item.get("blueprint"))).get_file()
