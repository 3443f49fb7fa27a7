@tool
@icon("../icons/colliders.svg")
class_name WallwalkColliders
extends WallwalkNode
## Gives the engine's physics the pieces and the terrain near the player, or near anchors, as static bodies.
##
## They follow each change under a budget a frame, nearest first. The terrain is the smooth surface that is drawn. An
## open door and a ladder have no shape.

## All that is in range has its shapes.
signal settled

const PieceBody := preload("colliders/piece_body.gd")
const ShapeStore := preload("colliders/shape_store.gd")
const _SIZE := WallwalkMesher.CHUNK_SIZE
# A new chunk this near an anchor is made at once, so that nothing there falls through.
const _URGENT := 4.0
# A chunk stays until it is this much further than the radius, so that pacing about makes none anew.
const _SLACK := 8.0

## Shapes are made round these, and round the session's player. With neither, round the camera.
@export var anchors: Array[Node3D] = []
## How far from each, at least.
@export_range(4.0, 256.0, 1.0, "suffix:m") var radius := 32.0
## After this time a frame starts no more work. It always does one step: a chunk's terrain, or 8 m square of pieces.
@export_range(0.0, 16.0, 0.1, "suffix:ms") var frame_budget := 2.0
## The layers that pieces are on. With none, they get no shapes.
@export_flags_3d_physics var piece_layers := 1:
	set(value):
		piece_layers = value
		refresh()
## The layers that terrain is on. With none, it gets no shapes.
@export_flags_3d_physics var terrain_layers := 1:
	set(value):
		terrain_layers = value
		refresh()
## For all of them.
@export var physics_material: PhysicsMaterial:
	set(value):
		physics_material = value
		refresh()
## How thick a wall is made.
@export_range(0.02, 1.0, 0.01, "suffix:m") var wall_thickness := 0.2:
	set(value):
		wall_thickness = value
		refresh()
## Whether stairs, steps and ramps are slopes, which a [CharacterBody3D] can walk up.
@export var slopes_stairs := true:
	set(value):
		slopes_stairs = value
		refresh()

var _store: ShapeStore
var _chunks: Dictionary[Vector2i, Chunk] = {}
var _is_idle := false
# Where shapes have gone from, counted from zero: what sleeps on them must wake.
var _disturbed: Array[AABB] = []


class Chunk:
	extends Node3D
	var corner: Vector3i
	var versions := [null, null]
	var ground: StaticBody3D
	var bodies: Dictionary[Vector2i, PieceBody] = {}
	# The squares that differ from their bodies; null for one that has no pieces now.
	var waiting := {}


func _notification(what: int) -> void:
	if what == NOTIFICATION_PHYSICS_PROCESS:
		_wake()


## The piece that was hit, or [constant Wallwalk.NOBODY] if it was terrain or another body. [param hit] is a result of
## [method PhysicsDirectSpaceState3D.intersect_ray] or the like, a [RayCast3D] or a [KinematicCollision3D].
static func piece_of(hit: Variant) -> int:
	if hit is Dictionary:
		return piece_at(hit.get("collider", instance_from_id(hit.get("collider_id", 0))), hit.get("shape", 0))
	if hit is RayCast3D:
		return piece_at(hit.get_collider(), hit.get_collider_shape())
	if hit is KinematicCollision3D:
		return piece_at(hit.get_collider(), hit.get_collider_shape_index())
	return Wallwalk.NOBODY


## The same for a body and the index of its shape, as [signal RigidBody3D.body_shape_entered] gives them.
static func piece_at(body: Object, shape: int) -> int:
	return (
		body.pieces[shape]
		if body is PieceBody and shape >= 0 and shape < body.pieces.size()
		else Wallwalk.NOBODY
	)


## Whether all that is in range has its shapes.
func is_idle() -> bool:
	return _is_idle


## Makes every shape anew, from the next frame on.
func refresh() -> void:
	_store = null
	_is_idle = false


func _begin() -> void:
	_world.reset.connect(refresh)


func _faults() -> PackedStringArray:
	return ["It has no layer, so it makes no shapes."] if piece_layers | terrain_layers == 0 else []


func _update(_delta: float) -> void:
	var deadline := Time.get_ticks_usec() + frame_budget * 1000.0
	var distances := _distances()
	for at: Vector2i in _chunks.keys():
		if _store == null or not distances.has(at):
			_chunks[at].free()
			_chunks.erase(at)
	_store = _store if _store != null else ShapeStore.new(_world, wall_thickness, slopes_stairs)
	var near: Array[Vector2i] = []
	near.assign(
		distances.keys().filter(func(at: Vector2i) -> bool: return distances[at] <= radius or _chunks.has(at))
	)
	near.sort_custom(func(a: Vector2i, b: Vector2i) -> bool: return distances[a] < distances[b])
	var versions := WallwalkShapes.versions(_world, near)
	var has_worked := false
	for index in near.size():
		var chunk := _chunk(near[index])
		var wanted := [versions[2 * index], versions[2 * index + 1]]
		var is_new: bool = chunk.ground == null and chunk.versions[0] != wanted[0]
		var is_urgent := is_new and distances[near[index]] <= _URGENT
		while chunk.versions != wanted or chunk.waiting:
			if has_worked and not is_urgent and Time.get_ticks_usec() > deadline:
				_is_idle = false
				return
			has_worked = true
			_work_on(chunk, near[index], wanted)
	if has_worked or not _is_idle:
		_is_idle = true
		settled.emit()


# How far each chunk that is in range, or nearly, is from the nearest anchor.
func _distances() -> Dictionary[Vector2i, float]:
	var points := PackedVector3Array()
	for anchor: Variant in anchors:
		if is_instance_valid(anchor) and anchor.is_inside_tree():
			points.append(anchor.global_position)
	var player := session.player_entity()
	if player != null:
		points.append(player.at)
	elif anchors.is_empty() and _camera() != null:
		points.append(_camera().global_position)
	var all: Dictionary[Vector2i, float] = {}
	var reach := ceili((radius + _SLACK) / _SIZE)
	for point in points:
		var own := Vector2i(floori((point.x + _origin.x) / _SIZE), floori((point.z + _origin.z) / _SIZE))
		var inside := Vector2(point.x, point.z) + Vector2(Vector2i(_origin.x, _origin.z) - own * _SIZE)
		for x in range(-reach, reach + 1):
			for z in range(-reach, reach + 1):
				var distance := inside.distance_to(
					inside.clamp(Vector2(x, z) * _SIZE, Vector2(x + 1, z + 1) * _SIZE)
				)
				if distance <= radius + _SLACK:
					all[own + Vector2i(x, z)] = minf(distance, all.get(own + Vector2i(x, z), INF))
	return all


func _chunk(at: Vector2i) -> Chunk:
	if not _chunks.has(at):
		_chunks[at] = Chunk.new()
		_chunks[at].corner = Vector3i(at.x, 0, at.y) * _SIZE
		_add_fixed(_chunks[at], _chunks[at].corner)
	return _chunks[at]


# One step. Pieces go first, since they are quicker and change more often.
func _work_on(chunk: Chunk, at: Vector2i, wanted: Array) -> void:
	if chunk.versions[1] != wanted[1]:
		chunk.versions[1] = wanted[1]
		chunk.waiting = WallwalkShapes.boxes(_world, at) if piece_layers else {}
		for square in chunk.bodies:
			if chunk.waiting.get_or_add(square) == chunk.bodies[square].source:
				chunk.waiting.erase(square)
	elif chunk.waiting:
		var square: Vector2i = chunk.waiting.keys()[0]
		_replace_pieces(chunk, square, chunk.waiting[square])
		chunk.waiting.erase(square)
	else:
		chunk.versions[0] = wanted[0]
		_replace_ground(chunk, WallwalkShapes.ground(_world, at) if terrain_layers else PackedVector3Array())


func _replace_pieces(chunk: Chunk, square: Vector2i, source: Variant) -> void:
	if chunk.bodies.has(square):
		_retire(chunk, chunk.bodies[square], chunk.bodies[square].bounds)
		chunk.bodies.erase(square)
	if source != null:
		chunk.bodies[square] = _store.body_of(source, chunk.corner)
		_install(chunk, chunk.bodies[square], piece_layers)


func _replace_ground(chunk: Chunk, faces: PackedVector3Array) -> void:
	if chunk.ground != null:
		# An edit changes the version of the chunks round it too, but seldom their faces.
		var old: ConcavePolygonShape3D = chunk.ground.shape_owner_get_shape(0, 0)
		if old.get_faces() == faces:
			return
		_retire(chunk, chunk.ground, chunk.ground.get_meta(&"bounds"))
		chunk.ground = null
	if faces.is_empty():
		return
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	chunk.ground = StaticBody3D.new()
	chunk.ground.shape_owner_add_shape(chunk.ground.create_shape_owner(chunk.ground), shape)
	chunk.ground.set_meta(&"bounds", AABB(Vector3(0, faces[0].y - 512, 0), Vector3(_SIZE, 1024, _SIZE)))
	_install(chunk, chunk.ground, terrain_layers)


func _install(chunk: Chunk, body: StaticBody3D, layers: int) -> void:
	body.collision_layer = layers
	body.collision_mask = 0
	body.physics_material_override = physics_material
	chunk.add_child(body)


func _retire(chunk: Chunk, body: StaticBody3D, bounds: AABB) -> void:
	body.free()
	_disturbed.append(AABB(bounds.position + Vector3(chunk.corner), bounds.size).grow(0.5))
	set_physics_process(true)


func _wake() -> void:
	if _disturbed.is_empty():
		return
	var query := PhysicsShapeQueryParameters3D.new()
	var own: Array[RID] = []
	for chunk: Chunk in _chunks.values():
		own.append_array(chunk.get_children().map(func(body: StaticBody3D) -> RID: return body.get_rid()))
	query.exclude = own
	query.shape = BoxShape3D.new()
	for box in _disturbed:
		query.shape.size = box.size
		query.transform.origin = box.get_center() - Vector3(_origin)
		for hit in get_world_3d().direct_space_state.intersect_shape(query, 1024):
			if hit.collider is RigidBody3D:
				hit.collider.sleeping = false
	_disturbed.clear()
