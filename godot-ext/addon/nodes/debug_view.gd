@tool
@icon("../icons/debug_view.svg")
class_name WallwalkDebugView
extends WallwalkNode
## Draws what the rules see round a node: where a body can stand, the borders that are closed to it, and a path.
##
## Bare terrain is blue, built surfaces are yellow, and closed borders are red. It costs nothing while hidden.

const _COLOURS := {
	natural = Color(0.3, 0.7, 1.0, 0.45),
	built = Color(1.0, 0.85, 0.2, 0.6),
	exits = Color(1.0, 0.1, 0.1, 0.9),
	path = Color(1.0, 1.0, 1.0, 0.95),
}

## The node that it is drawn round; by default, the camera. A [WallwalkPredictor]'s route is drawn too.
@export var focus: Node3D
## How many tiles each way.
@export_range(1, 128) var radius := 12
## Whether it shows through walls and floors.
@export var x_ray := false

## Whose surfaces and exit masks these are. By default, the default body's.
var walker: WallwalkWalker
## A path to draw.
var path := PackedVector3Array()

var _surfaces := MeshInstance3D.new()
var _ribbon := MeshInstance3D.new()
# What each was last made from.
var _surfaces_of := []
var _ribbon_of := []


func _init() -> void:
	for child: MeshInstance3D in [_surfaces, _ribbon]:
		child.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		add_child(child, false, INTERNAL_MODE_BACK)


func _is_view() -> bool:
	return true


func _begin() -> void:
	walker = walker if walker != null else _world.walker()
	_world.event_happened.connect(_on_event)
	_world.reset.connect(_on_event.bind({}))


func _update(_delta: float) -> void:
	var node := focus if focus != null else _camera()
	if node == null or not is_visible_in_tree():
		return
	var middle := Vector3i(node.global_position.floor())
	if _surfaces_of != [middle, radius, walker, x_ray, _origin]:
		_surfaces_of = [middle, radius, walker, x_ray, _origin]
		var reach := Vector3i(radius, 64, radius)
		_show(_surfaces, WallwalkMeshes.surfaces(walker, middle - reach, middle + reach), middle - reach)
	var steps := path
	if steps.is_empty() and node is WallwalkPredictor and node.route:
		steps = PackedVector3Array([node.place]) + node.route
	if _ribbon_of != [steps, x_ray, _origin]:
		_ribbon_of = [steps.duplicate(), x_ray, _origin]
		_show(
			_ribbon,
			WallwalkMeshes.path(_world, steps),
			Vector3i(steps[0].floor()) if steps else Vector3i.ZERO
		)


func _show(instance: MeshInstance3D, mesh: ArrayMesh, corner: Vector3i) -> void:
	instance.mesh = mesh
	instance.position = Vector3(corner.x, -_origin.y, corner.z)
	for surface in mesh.get_surface_count() if mesh else 0:
		var paint := _plain_material(_COLOURS[mesh.surface_get_name(surface)], false)
		paint.no_depth_test = x_ray
		paint.cull_mode = BaseMaterial3D.CULL_DISABLED
		paint.render_priority = 1 if instance == _ribbon else 0
		mesh.surface_set_material(surface, paint)


func _on_event(event: Dictionary) -> void:
	if not event.has("entity"):
		_surfaces_of = []
