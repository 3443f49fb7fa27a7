@tool
@icon("../icons/entity_view.svg")
class_name WallwalkEntityView
extends WallwalkNode
## Shows each of the zone's entities as a scene, and moves it smoothly.
##
## A scene's zero is the middle of its feet, and it faces along its -Z. Its root has the entity's id as the metadata
## [code]entity[/code].

## An entity has come into the zone, or into a client's view.
signal entity_came(id: int, node: Node3D)
## An entity has gone. Its node is freed after [member linger_seconds].
signal entity_went(id: int, node: Node3D)
## An entity has struck a piece.
signal entity_struck(id: int, node: Node3D, piece: int)

const _TURN_RATE := 10.0
# A tile walker that has stood for longer than this takes its next step at its old pace.
const _SLOWEST_STEP := 1.0

## The scene for each body.
@export var scenes: Dictionary[WallwalkBody, PackedScene] = {}
## The scene for any other body. By default, a capsule.
@export var default_scene: PackedScene
## Whether it shows the session's own player, which a [WallwalkCharacter] usually does.
@export var shows_player := false
## Whether a scene turns to face the way that it moves, and what it strikes.
@export var turns := true
## A move further than this is a jump, not a glide.
@export var snap_distance := 6.0
## How long a scene stays after its entity has gone, to be seen to die.
@export_range(0.0, 10.0, 0.1, "suffix:s") var linger_seconds := 0.0

var _shown: Dictionary[int, Shown] = {}
# Of each kind that has been struck.
var _middles: Dictionary[String, Vector3] = {}
var _frame := 0
var _capsule := CapsuleMesh.new()


class Shown:
	var node: Node3D
	var body: int
	var goal: Vector3
	var velocity := Vector3.ZERO
	var speed := 0.0
	var yaw := 0.0
	var is_still := false
	# The last in which the zone had it.
	var frame := 0
	# The time since its goal last changed, and the usual time between changes.
	var waited := INF
	var period := 0.0


## An entity's scene, or null.
func node_of(id: int) -> Node3D:
	return _shown[id].node if _shown.has(id) else null


## How an entity's scene moved in this frame, in metres a second, for its animation.
func velocity_of(id: int) -> Vector3:
	return _shown[id].velocity if _shown.has(id) else Vector3.ZERO


func _is_view() -> bool:
	return true


func _begin() -> void:
	_capsule.radius = 0.3
	_capsule.height = 1.8
	_capsule.material = _plain_material(Color(0.9, 0.45, 0.15))
	_world.piece_damaged.connect(_on_damaged)


func _shift(by: Vector3) -> void:
	super(by)
	for shown: Shown in _shown.values():
		shown.goal += by


func _update(delta: float) -> void:
	var all := WallwalkShapes.entities(_world)
	var ids: PackedInt64Array = all[0]
	var bodies: PackedInt32Array = all[1]
	var feet: PackedVector3Array = all[2]
	var skipped := Wallwalk.NOBODY if shows_player else session.player
	_frame += 1
	var count := 0
	for index in ids.size():
		if ids[index] == skipped:
			continue
		var shown: Shown = _shown.get(ids[index])
		if shown == null or shown.body != bodies[index]:
			_remove(ids[index])
			shown = _add(
				ids[index], bodies[index], feet[index], (1.0 if all[3][index] else 5.0) / session._rate
			)
		count += 1
		shown.frame = _frame
		shown.waited += delta
		if not shown.is_still or shown.goal != feet[index]:
			_move(shown, feet[index], delta)
	for id: int in _shown.keys() if count < _shown.size() else []:
		if _shown[id].frame != _frame:
			_remove(id)


func _add(id: int, body: int, feet: Vector3, period: float) -> Shown:
	var shown := Shown.new()
	shown.node = _instantiate(body)
	shown.body = body
	shown.goal = feet
	shown.period = period
	shown.node.set_meta(&"entity", id)
	shown.node.set_meta(&"wallwalk", true)
	shown.node.position = feet
	_shown[id] = shown
	add_child(shown.node, false, INTERNAL_MODE_BACK)
	entity_came.emit(id, shown.node)
	return shown


func _instantiate(body: int) -> Node3D:
	var scene := default_scene
	for each: WallwalkBody in scenes:
		if each != null and each.number_in(_world) == body:
			scene = scenes[each]
	var made := scene.instantiate() if scene != null else null
	if made is Node3D:
		return made
	if made == null:
		made = MeshInstance3D.new()
		made.mesh = _capsule
		made.position.y = _capsule.height / 2.0
	var holder := Node3D.new()
	holder.add_child(made)
	return holder


func _remove(id: int) -> void:
	var node: Variant = _shown[id].node if _shown.has(id) else null
	_shown.erase(id)
	if not is_instance_valid(node):
		return
	entity_went.emit(id, node)
	if linger_seconds > 0.0:
		get_tree().create_timer(linger_seconds, false).timeout.connect(node.queue_free)
	else:
		node.queue_free()


# It aims to arrive as the next move is due, so it keeps an even pace whatever that is.
func _move(shown: Shown, feet: Vector3, delta: float) -> void:
	if not is_instance_valid(shown.node):
		return
	var from := shown.node.position
	if feet != shown.goal:
		if shown.waited < minf(3.0 * shown.period, _SLOWEST_STEP):
			shown.period = lerpf(shown.period, shown.waited, 0.3)
		from = feet if from.distance_to(feet) > snap_distance else from
		shown.goal = feet
		shown.waited = 0.0
		shown.speed = from.distance_to(feet) / (1.2 * shown.period)
		_face(shown, feet - from)
	shown.node.position = from.move_toward(feet, shown.speed * delta)
	shown.velocity = (shown.node.position - from) / delta if delta > 0.0 else Vector3.ZERO
	var is_turning := turns and absf(angle_difference(shown.node.rotation.y, shown.yaw)) > 0.001
	if is_turning:
		shown.node.rotation.y = rotate_toward(shown.node.rotation.y, shown.yaw, _TURN_RATE * delta)
	shown.is_still = from == feet and not is_turning


func _face(shown: Shown, way: Vector3) -> void:
	if not Vector2(way.x, way.z).is_zero_approx():
		shown.yaw = atan2(-way.x, -way.z)
		shown.is_still = false


func _on_damaged(piece: int, _amount: int, _hp: int, _cause: Wallwalk.Cause, by: int) -> void:
	if not _shown.has(by) or not is_instance_valid(_shown[by].node):
		return
	var struck := _world.piece(piece)
	if struck != null:
		if not _middles.has(struck.kind):
			_middles[struck.kind] = WallwalkMeshes.piece(_world, struck.kind).get_aabb().get_center()
		var middle := _middles[struck.kind].rotated(Vector3.UP, struck.yaw)
		_face(_shown[by], Vector3(struck.at) + Vector3(0.5, 0.0, 0.5) + middle - _shown[by].goal)
	entity_struck.emit(by, _shown[by].node, piece)
