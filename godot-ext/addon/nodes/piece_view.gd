@tool
@icon("../icons/piece_view.svg")
class_name WallwalkPieceView
extends WallwalkNode
## Draws a world's pieces, with one [MultiMesh] for each mesh in each chunk of 32 by 32 tiles.
##
## A change rewrites only the instances of the pieces that changed. A key of [member meshes] or [member scenes] is a
## kind, with any of a material and a state after colons: [code]wall[/code], [code]wall:stone[/code],
## [code]wall:stone:critical[/code]. A key that names nothing is an error.

## These pieces were drawn anew, or dropped, in this frame.
signal redrawn(ids: PackedInt64Array)

## What a piece's colour shows. Strain needs the world's setting [code]load[/code].
enum Colouring { MATERIAL, STABILITY, STRAIN }

const Art := preload("pieces/art.gd")
const Cutaway := preload("pieces/cutaway.gd")
const Drawn := preload("pieces/drawn.gd")
const Region := preload("pieces/region.gd")
const Strains := preload("pieces/strains.gd")
const Wardrobe := preload("pieces/wardrobe.gd")
const _GRAVITY := 14.0
const _SWING_SECONDS := 0.25
# How long a shut door is seen to stand open for one who passes it.
const _PASS_SECONDS := 0.8
# Pieces further from the camera than this hide too little to be worth it.
const _OCCLUDE_WITHIN := 64.0

## The game's own meshes. Zero is the middle of the bottom of the origin voxel. A kind with none is drawn as the cells
## that it blocks. With [code]:leaf[/code] it is the part of a door that swings, and with [code]:far[/code] it is drawn
## beyond [member detail_distance].
@export var meshes: Dictionary[String, Mesh] = {}:
	set(value):
		meshes = value
		refresh()
## The game's own scenes, for kinds that have lights, sounds or scripts. A door's node named [code]Leaf[/code] swings.
## An instance's root has the piece's id as the metadata [code]piece[/code].
@export var scenes: Dictionary[String, PackedScene] = {}:
	set(value):
		scenes = value
		refresh()
## What pieces are drawn with, by the name of what they are made of, unless their art is for that material.
@export var materials: Dictionary[String, Material] = {}:
	set(value):
		materials = value
		refresh()
## What a piece's colour shows.
@export var colouring := Colouring.MATERIAL:
	set(value):
		colouring = value
		refresh()
## Whether roofs with no art of their own are drawn sloped, up to a metre over their flat cells.
@export var slopes_roofs := true:
	set(value):
		slopes_roofs = value
		refresh()
## How long a piece that collapses or is destroyed is seen to fall.
@export_range(0.0, 3.0) var fall_seconds := 0.7
## The most pieces that are seen to fall at once. The rest just go.
@export var max_falling := 256

@export_group("Hiding")
## While this node is under a roof, the storeys above it are hidden.
@export var hide_above: Node3D
## How many tiles each way that is.
@export_range(4, 64) var hide_radius := 12
## Chunks further from the camera are drawn with their far meshes, and a kind with no art as a box.
@export_range(16.0, 2048.0, 1.0, "suffix:m") var detail_distance := 96.0:
	set(value):
		detail_distance = value
		_eye = Vector3.INF
## Whether walls and floors are occluders, where the project has occlusion culling on.
@export var occludes := true:
	set(value):
		occludes = value
		refresh()

var _art: Art
var _wardrobe: Wardrobe
var _cutaway := Cutaway.new()
var _strains := Strains.new()
var _regions: Dictionary[Vector2i, Region] = {}
var _drawn: Dictionary[int, Drawn] = {}
var _hidden: Dictionary[int, bool] = {}
var _stale: Dictionary[int, bool] = {}
var _is_all_stale := true
# Each as {from, age}.
var _falling: Dictionary[int, Dictionary] = {}
# How much longer each swinging door is held open.
var _swinging: Dictionary[int, float] = {}
# What the regions were last fitted to.
var _eye := Vector3.INF
var _occluded := false
var _told_faults := PackedStringArray()


## Draws everything anew in the next frame. Call it after changing what [member meshes], [member scenes] or
## [member materials] holds.
func refresh() -> void:
	_is_all_stale = true
	_wardrobe = null


## The mesh that a kind is drawn with in a state and a material. For a scene, its cells.
func mesh_of(kind: String, state := Wallwalk.DamageState.INTACT, material := "") -> Mesh:
	var found: Array = [WallwalkMeshes._index_of(_world, kind, false), -1]
	if material:
		found[1] = WallwalkMeshes._index_of(_world, material, true)
	for index: Variant in found:
		if index is String:
			_world._report(index)
			return null
	return _looks().mesh_of(found[0], found[1], state)


## Where a piece is drawn, to put an effect there. The identity if it is not.
func transform_of(id: int) -> Transform3D:
	return _drawn[id].region.transform * _drawn[id].where if _drawn.has(id) else Transform3D()


## The instance of a piece's scene, or null.
func node_of(id: int) -> Node:
	return _drawn[id].node.get_child(0) if _drawn.has(id) and _drawn[id].node != null else null


## Hides one piece, or shows it again. The rules and the colliders still have it.
func set_hidden(id: int, is_hidden: bool = true) -> void:
	_stale[id] = true
	_hidden[id] = true
	if not is_hidden:
		_hidden.erase(id)


## Whether a piece is hidden, by [method set_hidden] or by [member hide_above].
func is_piece_hidden(id: int) -> bool:
	return _hidden.has(id) or _cutaway.ids.has(id)


## Where a ray from a camera has come down through the hidden storeys, so that what it picks from there can be seen.
func below_hidden(from: Vector3, toward: Vector3) -> Vector3:
	if _cutaway.ids.is_empty() or from.y <= _cutaway.area.position.y:
		return from
	var below: Variant = Plane(Vector3.UP, _cutaway.area.position.y).intersects_ray(from, toward)
	return below if below != null and _cutaway.area.grow(0.01).has_point(below) else from


## How many pieces are drawn, those that fall included.
func drawn_count() -> int:
	return _drawn.size()


## How many pieces are seen to fall.
func falling_count() -> int:
	return _falling.size()


func _is_view() -> bool:
	return true


func _begin() -> void:
	_world.piece_placed.connect(_on_came)
	_world.piece_changed.connect(_on_changed)
	_world.piece_removed.connect(_on_removed)
	_world.piece_collapsed.connect(_on_fell)
	_world.piece_destroyed.connect(_on_fell.unbind(2))
	_world.door_passed.connect(_on_passed.unbind(1))
	_world.reset.connect(_on_reset)


func _faults() -> PackedStringArray:
	_looks()
	return _art.faults


func _update(delta: float) -> void:
	if _is_all_stale:
		_start_over()
	var is_cut := (
		is_instance_valid(hide_above) and hide_above.is_inside_tree() and not Engine.is_editor_hint()
	)
	for id: int in _cutaway.update(
		_world, hide_above.global_position if is_cut else Vector3.INF, hide_radius
	):
		_stale[id] = true
	if colouring == Colouring.STRAIN:
		for id in _strains.update(_world, delta, not _stale.is_empty()):
			_stale[id] = true
	for id: int in _falling.keys():
		_fall(id, delta)
	var ids := _draw_stale()
	for id: int in _swinging.keys():
		_swing(id, delta)
	var camera := _camera()
	if camera != null:
		_look_from(camera.global_position)
	if ids:
		redrawn.emit(ids)


func _looks() -> Wardrobe:
	if _wardrobe == null:
		_art = Art.new(_world, [session._kind_meshes(), meshes, scenes], materials)
		_wardrobe = Wardrobe.new(_world, _art)
	return _wardrobe


func _start_over() -> void:
	_is_all_stale = false
	_cutaway.is_stale = true
	_strains = Strains.new()
	for region: Region in _regions.values():
		region.free()
	for cache: Dictionary in [_regions, _drawn, _falling, _swinging]:
		cache.clear()
	for id in _world.pieces():
		_stale[id] = true
	if _faults() != _told_faults:
		_told_faults = _faults()
		update_configuration_warnings()
		for fault in _told_faults if not Engine.is_editor_hint() else PackedStringArray():
			_world._report("%s: %s" % [name, fault])


# A roof that comes or goes reshapes those round it, which takes a second round.
func _draw_stale() -> PackedInt64Array:
	var done: Dictionary[int, bool] = {}
	while not _stale.is_empty():
		var ids := PackedInt64Array(_stale.keys())
		var looks := WallwalkMeshes.looks(_world, ids)
		done.merge(_stale)
		_stale.clear()
		var roofs: Array[Vector3i] = []
		for index in ids.size():
			var first := index * WallwalkMeshes.LOOK_NUMBERS
			_draw(ids[index], looks.slice(first, first + WallwalkMeshes.LOOK_NUMBERS), roofs)
		for voxel in roofs:
			for id in WallwalkMeshes.roofs_near(_world, voxel):
				if not done.has(id):
					_stale[id] = true
	return PackedInt64Array(done.keys())


# Adds to `roofs` if one has come, gone or turned.
func _draw(id: int, look: PackedInt32Array, roofs: Array[Vector3i]) -> void:
	var drawn: Drawn = _drawn.get(id)
	if look.is_empty() or look[0] < 0 or is_piece_hidden(id):
		if drawn != null and drawn.is_roof:
			roofs.append(drawn.voxel)
		if not _falling.has(id):
			_drop(id)
		return
	# Most changes are of stability or HP, which usually show nothing.
	match colouring:
		Colouring.MATERIAL:
			look[6] = -1
		Colouring.STABILITY:
			look[6] = ceili(look[6] / 20.0)
		Colouring.STRAIN:
			look[6] = roundi(50.0 * (1.0 - _strains.of(id))) if look[6] > 0 else 0
	if drawn != null and drawn.numbers == look and not _falling.has(id):
		return
	var voxel := Vector3i(look[2], look[3], look[4])
	if drawn != null and (drawn.voxel != voxel or _falling.erase(id)):
		_drop(id)
	var is_new := not _drawn.has(id)
	drawn = _add(id, voxel) if is_new else drawn
	var corner := Vector3i(drawn.region.chunk.x, 0, drawn.region.chunk.y) * WallwalkMesher.CHUNK_SIZE
	var where := Transform3D(
		Basis(Vector3.UP, look[5] * PI / 2.0), Vector3(voxel - corner) + Vector3(0.5, 0, 0.5)
	)
	drawn.is_roof = slopes_roofs and look[9] >= 0
	if is_new or where != drawn.where:
		drawn.where = where
		_reshape(drawn.region)
		if drawn.is_roof:
			roofs.append(voxel)
	drawn.is_open = look[8] & WallwalkMeshes.OPEN != 0
	drawn.openness = float(drawn.is_open) if is_new else drawn.openness
	if drawn.openness != float(drawn.is_open):
		_swinging.get_or_add(id, 0.0)
	drawn.numbers = look
	drawn.wear(
		_looks().look_of(look[0], look[1], look[7], look[8], look[9] if drawn.is_roof else -1, look[6])
	)
	var turn := Basis(Vector3.UP, look[10] * PI / 2.0 if drawn.look.is_sloped else 0.0)
	drawn.spin = Transform3D(turn, drawn.look.middle - turn * drawn.look.middle)
	drawn.pose()


func _add(id: int, voxel: Vector3i) -> Drawn:
	var size := WallwalkMesher.CHUNK_SIZE
	var chunk := Vector2i(floori(voxel.x / float(size)), floori(voxel.z / float(size)))
	if not _regions.has(chunk):
		_regions[chunk] = Region.new()
		_regions[chunk].chunk = chunk
		_add_fixed(_regions[chunk], Vector3i(chunk.x, 0, chunk.y) * size)
	var drawn := Drawn.new()
	drawn.id = id
	drawn.voxel = voxel
	drawn.region = _regions[chunk]
	drawn.region.ids[id] = true
	drawn.region.heights = Vector2(
		minf(drawn.region.heights.x, voxel.y), maxf(drawn.region.heights.y, voxel.y)
	)
	_drawn[id] = drawn
	return drawn


func _drop(id: int) -> void:
	var drawn: Drawn = _drawn.get(id)
	if drawn == null:
		return
	_drawn.erase(id)
	_swinging.erase(id)
	drawn.wear(null)
	drawn.region.ids.erase(id)
	_reshape(drawn.region)
	if drawn.region.ids.is_empty():
		_regions.erase(drawn.region.chunk)
		drawn.region.free()


# What has gone must hide nothing, even until the occluder's turn comes.
func _reshape(region: Region) -> void:
	if not region.is_occluder_stale:
		region.occlude(null)
	_eye = Vector3.INF


# Picks each region's near or far looks, and gives an occluder to one that needs it.
func _look_from(eye: Vector3) -> void:
	var may_occlude := occludes and get_viewport().use_occlusion_culling and not Engine.is_editor_hint()
	if eye.distance_to(_eye) < 1.0 and may_occlude == _occluded:
		return
	_eye = eye
	_occluded = may_occlude
	var has_worked := false
	for region: Region in _regions.values():
		var distance := region.distance_to(eye)
		region.show_near(distance < detail_distance)
		if may_occlude and region.is_occluder_stale and distance < _OCCLUDE_WITHIN:
			if has_worked:
				_eye = Vector3.INF
			else:
				region.occlude(_world)
			has_worked = true
		elif not region.is_occluder_stale and distance > 1.5 * _OCCLUDE_WITHIN:
			region.occlude(null)


func _swing(id: int, delta: float) -> void:
	var drawn := _drawn[id]
	_swinging[id] -= delta
	var goal := float(drawn.is_open or _swinging[id] > 0.0)
	drawn.openness = move_toward(drawn.openness, goal, delta / _SWING_SECONDS)
	drawn.pose()
	if drawn.openness == goal and _swinging[id] <= 0.0:
		_swinging.erase(id)


func _fall(id: int, delta: float) -> void:
	var fall := _falling[id]
	fall.age += delta
	if fall.age >= fall_seconds:
		_falling.erase(id)
		_drop(id)
		return
	var along: float = fall.age / fall_seconds
	var tilt := Basis(Vector3.RIGHT.rotated(Vector3.UP, posmod(id, 7)), 0.6 * along * along)
	var where: Transform3D = fall.from * Transform3D(tilt.scaled(Vector3.ONE * (1.0 - 0.9 * along ** 6)))
	where.origin.y -= 0.5 * _GRAVITY * fall.age * fall.age
	_drawn[id].where = where
	_drawn[id].pose()


func _on_reset() -> void:
	refresh()
	for id: int in _hidden.keys():
		if _world.piece(id) == null:
			_hidden.erase(id)


func _on_came(id: int) -> void:
	_stale[id] = true
	_cutaway.is_stale = true


func _on_changed(id: int) -> void:
	_stale[id] = true


func _on_removed(piece: WallwalkPiece) -> void:
	_on_came(piece.id)
	if _hidden.has(piece.id) and _world.piece(piece.id) == null:
		_hidden.erase(piece.id)


func _on_fell(piece: WallwalkPiece) -> void:
	_on_removed(piece)
	if _drawn.has(piece.id) and _falling.size() < max_falling:
		_falling[piece.id] = {from = _drawn[piece.id].where, age = 0.0}
		_reshape(_drawn[piece.id].region)


func _on_passed(id: int) -> void:
	if _drawn.has(id):
		_swinging[id] = _PASS_SECONDS
