class_name WallwalkPieceView
extends WallwalkNode
## Draws a world's pieces, with one [MultiMesh] for each mesh in each 128 m square.
##
## A change rewrites only the instances of the pieces that changed.

## These pieces were drawn anew, or dropped, in this frame.
signal redrawn(ids: PackedInt64Array)

## What a piece's colour shows.
enum Colouring { MATERIAL, STABILITY }

const Batch := preload("piece_batch.gd")
const _REGION := 128
const _SHADES: Array[float] = [0.0, 0.3, 0.6]
const _FIRE := Color(1.0, 0.35, 0.05)
const _GRAVITY := 14.0

## The game's own meshes, by kind. [code]wall:damaged[/code] and [code]wall:critical[/code] are for those states.
## Zero is the middle of the bottom of the origin voxel. A kind with none is drawn as the cells that it blocks.
## A mesh's material shows damage and fire if it uses the vertex colour as albedo.
@export var meshes: Dictionary[String, Mesh] = {}:
	set(value):
		meshes = value
		refresh()
## What a piece's colour shows.
@export var colouring := Colouring.MATERIAL:
	set(value):
		colouring = value
		refresh()
## How long a piece that collapses or is destroyed is seen to fall.
@export_range(0.0, 3.0) var fall_seconds := 0.7
## The most pieces that are seen to fall at once. The rest just go.
@export var max_falling := 256

var _kinds: Array[Dictionary] = []
var _tints := PackedColorArray()
var _cells: Dictionary[String, Mesh] = {}
var _paint := _plain_material(Color.WHITE)
# By [region, mesh].
var _batches: Dictionary[Array, Batch] = {}
var _batch_of: Dictionary[int, Batch] = {}
var _stale: Dictionary[int, bool] = {}
var _is_all_stale := true
# Each as {from, age}.
var _falling: Dictionary[int, Dictionary] = {}


## Draws everything anew in the next frame. Call it after changing what [member meshes] holds.
func refresh() -> void:
	_is_all_stale = true


## The mesh that a kind is drawn with in a state.
func mesh_of(kind: String, state := Wallwalk.DamageState.INTACT) -> Mesh:
	if not meshes.is_empty():
		for name_of_mesh: String in [
			"%s:%s" % [kind, WallwalkValues.word(state, Wallwalk.DamageState)], kind
		]:
			if meshes.get(name_of_mesh) != null:
				return meshes[name_of_mesh]
	if not _cells.has(kind):
		_cells[kind] = WallwalkMeshes.piece(_world, kind)
	return _cells[kind]


## Where a piece is drawn, to put an effect there. The identity if it is not.
func transform_of(id: int) -> Transform3D:
	return _batch_of[id].transform * _batch_of[id].transform_of(id) if _batch_of.has(id) else Transform3D()


## How many pieces are drawn, those that fall included.
func drawn_count() -> int:
	return _batch_of.size()


## How many pieces are seen to fall.
func falling_count() -> int:
	return _falling.size()


func _begin() -> void:
	_paint.vertex_color_use_as_albedo = true
	_paint.vertex_color_is_srgb = true
	_world.piece_placed.connect(_on_changed)
	_world.piece_changed.connect(_on_changed)
	_world.piece_removed.connect(_on_removed)
	_world.piece_collapsed.connect(_on_fell)
	_world.piece_destroyed.connect(_on_fell.unbind(2))
	_world.reset.connect(refresh)


func _update(delta: float) -> void:
	if _is_all_stale:
		_start_over()
	for id: int in _falling.keys():
		_fall(id, delta)
	if _stale.is_empty():
		return
	var ids := PackedInt64Array(_stale.keys())
	var looks := WallwalkMeshes.looks(_world, ids)
	_stale.clear()
	for index in ids.size():
		var first := index * WallwalkMeshes.LOOK_NUMBERS
		_draw(ids[index], looks.slice(first, first + WallwalkMeshes.LOOK_NUMBERS))
	redrawn.emit(ids)


func _start_over() -> void:
	_is_all_stale = false
	for batch: Batch in _batches.values():
		batch.free()
	for cache: Dictionary in [_batches, _batch_of, _falling, _cells]:
		cache.clear()
	_kinds = _world.kinds()
	_tints = _world.materials().map(
		func(it: Dictionary) -> Color: return WallwalkMeshes.material_colour(it.name)
	)
	for id in _world.pieces():
		_stale[id] = true


func _draw(id: int, look: PackedInt32Array) -> void:
	if look.is_empty() or look[0] < 0:
		if not _falling.has(id):
			_drop(id)
		return
	_falling.erase(id)
	var voxel := Vector3i(look[2], look[3], look[4])
	var corner := Vector3i(voxel.x - posmod(voxel.x, _REGION), 0, voxel.z - posmod(voxel.z, _REGION))
	var kind: String = _kinds[look[0]].name
	var mesh := mesh_of(kind, look[7] as Wallwalk.DamageState)
	var is_plain: bool = colouring == Colouring.STABILITY or mesh == _cells.get(kind)
	var batch := _batch_for(corner, mesh, is_plain)
	if _batch_of.get(id) != batch:
		_drop(id)
		_batch_of[id] = batch
	var where := Transform3D(
		Basis(Vector3.UP, look[5] * PI / 2.0), Vector3(voxel - corner) + Vector3(0.5, 0, 0.5)
	)
	if look[8] & WallwalkMeshes.OPEN:
		where *= _swung(mesh.get_aabb())
	batch.put(id, where, _colour(look, is_plain))


func _colour(look: PackedInt32Array, is_plain: bool) -> Color:
	if colouring == Colouring.STABILITY:
		return WallwalkMeshes.stability_colour(look[6] / 1000.0)
	var colour := Color.WHITE
	if is_plain:
		# A shade of its own, by where it is, tells a piece from its neighbours.
		colour = _tints[look[1]].darkened(0.03 * posmod(look[2] * 3 + look[3] * 7 + look[4] * 11, 5))
	colour = colour.darkened(_SHADES[look[7]])
	if look[8] & WallwalkMeshes.BURNING:
		colour = colour.lerp(_FIRE, 0.7)
	return colour.lightened(0.35) if look[8] & WallwalkMeshes.PREDICTED else colour


# A door swings about its first upright edge, and a hatch up about its first level one.
func _swung(box: AABB) -> Transform3D:
	var is_hatch := box.get_shortest_axis_index() == Vector3.AXIS_Y
	var hinge := Vector3(box.get_center().x, box.end.y, box.position.z)
	var turn := Basis(Vector3.LEFT if is_hatch else Vector3.DOWN, PI * 0.47)
	return Transform3D(turn, hinge - turn * hinge)


func _batch_for(corner: Vector3i, mesh: Mesh, is_plain: bool) -> Batch:
	var key := [corner, mesh]
	if not _batches.has(key):
		var batch := Batch.new(mesh)
		batch.material_override = _paint if is_plain else null
		_batches[key] = batch
		_add_fixed(batch, corner)
	return _batches[key]


func _drop(id: int) -> void:
	var batch: Batch = _batch_of.get(id)
	if batch == null:
		return
	_batch_of.erase(id)
	batch.drop(id)
	if batch.size() == 0:
		_batches.erase(_batches.find_key(batch))
		batch.free()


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
	_batch_of[id].put(id, where, _batch_of[id].colour_of(id))


func _on_changed(id: int) -> void:
	_stale[id] = true


func _on_removed(piece: WallwalkPiece) -> void:
	_stale[piece.id] = true


func _on_fell(piece: WallwalkPiece) -> void:
	_stale[piece.id] = true
	if _batch_of.has(piece.id) and _falling.size() < max_falling:
		_falling[piece.id] = {from = _batch_of[piece.id].transform_of(piece.id), age = 0.0}
