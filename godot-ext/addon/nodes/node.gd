class_name WallwalkNode
extends Node3D
## The base of the nodes that show a [WallwalkSession]'s world, or act in it.

## By default, the nearest one above this node. Set it before the node is ready.
@export var session: WallwalkSession

var _world: WallwalkWorld
var _origin: Vector3i


# Unlike `_ready` and `_process`, this reaches every class of a chain, so a game's script may extend any node.
func _notification(what: int) -> void:
	if what == NOTIFICATION_READY and _world == null:
		session = session if session != null else WallwalkSession.above(self)
		if session != null and session._can_play():
			_world = session.world
			_origin = _world.origin
			_begin()
			set_process(true)
	elif what == NOTIFICATION_PROCESS and _world != null and is_instance_valid(session):
		_follow_origin()
		_update(get_process_delta_time())


func _follow_origin() -> void:
	var by := _origin - _world.origin
	if by != Vector3i.ZERO:
		_origin -= by
		_shift(by)


func _begin() -> void:
	pass


func _update(_delta: float) -> void:
	pass


# The origin has moved, so what is drawn must move by this much.
func _shift(by: Vector3) -> void:
	for child in get_children(true):
		if child is Node3D and child.has_meta(&"wallwalk"):
			child.position += by


# Adds a child that stays where it is in the world. Its corner counts from zero, not from the origin.
func _add_fixed(child: Node3D, corner: Vector3i) -> void:
	child.set_meta(&"wallwalk", true)
	child.position = corner - _origin
	add_child(child, false, INTERNAL_MODE_BACK)


static func _plain_material(colour: Color, is_lit: bool = true) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	if colour.a < 1.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	if not is_lit:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	return material
