@tool
class_name WallwalkNode
extends Node3D
## The base of the nodes that show a [WallwalkSession]'s world, or act in it.

## By default, the nearest one above this node. Set it before the node is ready.
@export var session: WallwalkSession

var _world: WallwalkWorld
var _origin: Vector3i
# The session that was found above, which is not to be saved with the scene.
var _found: WallwalkSession


# Unlike `_ready` and `_process`, this reaches every class of a chain, so a game's script may extend any node.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY when _world == null:
			_join_session()
		NOTIFICATION_EXIT_TREE when _world == null:
			request_ready()
		NOTIFICATION_PROCESS when _world != null and is_instance_valid(session) and _runs_here():
			_follow_origin()
			_update(get_process_delta_time())
		NOTIFICATION_EDITOR_PRE_SAVE when session == _found:
			session = null
		NOTIFICATION_EDITOR_POST_SAVE when session == null and is_instance_valid(_found):
			session = _found


func _get_configuration_warnings() -> PackedStringArray:
	if session == null and WallwalkSession.above(self) == null:
		return ["Put it under a WallwalkSession, or give it one."]
	if _is_session_asleep():
		return ["The session's script is not a @tool, so its world is not there in the editor."]
	var warnings := _faults() if _world != null else PackedStringArray()
	if _is_view() and is_inside_tree() and not global_transform.is_equal_approx(Transform3D.IDENTITY):
		warnings.append(
			"It must be at the scene's zero, unturned and unscaled, or it will not match the rules."
		)
	return warnings


func _join_session() -> void:
	if session == null:
		_found = WallwalkSession.above(self)
		session = _found
	if session == null or _is_session_asleep() or not session._can_play():
		return
	_world = session.world
	_origin = _world.origin
	if _runs_here():
		_begin()
		set_process(true)
	session._enrol(self)


func _runs_here() -> bool:
	return _is_view() or not Engine.is_editor_hint()


func _is_session_asleep() -> bool:
	return Engine.is_editor_hint() and session != null and not session.get_script().is_tool()


func _follow_origin() -> void:
	var by := _origin - _world.origin
	if by != Vector3i.ZERO:
		_origin -= by
		_shift(by)


# Whether it draws the world where that is, and so runs in the editor too.
func _is_view() -> bool:
	return false


func _begin() -> void:
	pass


# Puts what it holds into a world that has just started.
func _fill() -> void:
	pass


func _update(_delta: float) -> void:
	pass


# What is wrong with its settings, for the editor to show.
func _faults() -> PackedStringArray:
	return []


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


func _camera() -> Camera3D:
	if Engine.is_editor_hint():
		return Engine.get_singleton(&"EditorInterface").get_editor_viewport_3d().get_camera_3d()
	return get_viewport().get_camera_3d()


# For `_validate_property`: has the inspector list the catalogue's names for a String.
func _offer_kinds(property: Dictionary) -> void:
	_offer(property, _world.kinds() if _world != null else [])


func _offer_materials(property: Dictionary) -> void:
	_offer(property, _world.materials() if _world != null else [])


static func _offer(property: Dictionary, named: Array) -> void:
	property.hint = PROPERTY_HINT_ENUM_SUGGESTION
	property.hint_string = ",".join(named.map(func(it: Dictionary) -> String: return it.name))


static func _plain_material(colour: Color, is_lit: bool = true) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	if colour.a < 1.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	if not is_lit:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	return material
