class_name WallwalkGhost
extends WallwalkNode
## Shows where a piece would go under the mouse: green if it may be built, red with the reason if not.
##
## The wheel turns it and a left click builds it. A red click is not sent. It does nothing while [member kind]
## is empty or it is hidden.

## A click built a piece, or asked the server to.
signal placed(verdict: WallwalkVerdict)
## A click was on a red ghost, or was refused.
signal refused(why: Wallwalk.Refusal)

## The kind to build.
@export var kind := "":
	set(value):
		kind = value
		_is_mesh_stale = true
## By default, the kind's own.
@export var material := ""
## In radians, about Y. It is rounded to quarter turns.
@export_range(-360.0, 360.0, 90.0, "radians_as_degrees") var yaw := 0.0
## The ghost has this view's mesh for the kind. Without one, it shows the cells that the kind blocks.
@export var pieces: WallwalkPieceView
## Its colour where it may be built.
@export var good_colour := Color(0.1, 1.0, 0.45, 0.65)
## Its colour where it may not.
@export var bad_colour := Color(1.0, 0.05, 0.15, 0.7)
## Whether to write the stability or the reason above it.
@export var shows_label := true
## Turn this off to call [method aim_at] and [method build] from the game's own input.
@export var follows_mouse := true

## Where it is and its verdict; null if it is aimed at nothing.
var aim: WallwalkSenses.Ghost

var _shape := MeshInstance3D.new()
var _label := Label3D.new()
var _paint := _plain_material(good_colour, false)
var _mouse := Vector2.INF
var _is_mesh_stale := true


func _init() -> void:
	_shape.material_override = _paint
	_shape.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	_label.no_depth_test = true
	_label.fixed_size = true
	_label.pixel_size = 0.0008
	_label.render_priority = 2
	_label.outline_render_priority = 1
	for child: Node3D in [_shape, _label]:
		child.hide()
		add_child(child, false, INTERNAL_MODE_BACK)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_mouse = event.position
	if not (follows_mouse and _is_active() and event is InputEventMouseButton and event.pressed):
		return
	match event.button_index:
		MOUSE_BUTTON_WHEEL_UP:
			yaw = wrapf(yaw + PI / 2.0, 0.0, TAU)
		MOUSE_BUTTON_WHEEL_DOWN:
			yaw = wrapf(yaw - PI / 2.0, 0.0, TAU)
		MOUSE_BUTTON_LEFT:
			_aim_at_mouse()
			build()
		_:
			return
	get_viewport().set_input_as_handled()


## Aims it along a ray.
func aim_at(from: Vector3, toward: Vector3) -> void:
	var options := _options().merged({by = session.player})
	_show(_world.senses.ghost(kind, from, toward, yaw, options) if _is_active() else null)


## Builds the piece where it is aimed, if it is green.
func build() -> void:
	if aim == null:
		return
	if not aim.ok:
		refused.emit(aim.why)
		return
	var verdict := session.request_place(kind, aim.at, yaw, _options())
	if verdict.ok:
		placed.emit(verdict)
	else:
		refused.emit(verdict.why)


func _update(_delta: float) -> void:
	if not _is_active():
		_show(null)
	elif follows_mouse:
		_aim_at_mouse()


func _is_active() -> bool:
	return _world != null and kind != "" and is_visible_in_tree()


func _options() -> Dictionary:
	return {material = material} if material else {}


func _aim_at_mouse() -> void:
	var camera := get_viewport().get_camera_3d()
	if camera != null and _mouse.is_finite():
		aim_at(camera.project_ray_origin(_mouse), camera.project_ray_normal(_mouse))


func _show(found: WallwalkSenses.Ghost) -> void:
	aim = found
	_shape.visible = aim != null
	_label.visible = aim != null and shows_label
	if aim == null:
		return
	if _is_mesh_stale:
		_shape.mesh = pieces.mesh_of(kind) if pieces != null else WallwalkMeshes.piece(_world, kind)
		_is_mesh_stale = false
	position = Vector3(aim.at) + Vector3(0.5, 0.0, 0.5)
	# A little larger, so that it shows over a piece that is already there.
	_shape.basis = Basis(Vector3.UP, WallwalkCore.turns_from_yaw(yaw) * PI / 2.0).scaled(Vector3.ONE * 1.01)
	_paint.albedo_color = good_colour if aim.ok else bad_colour
	_label.position.y = _shape.mesh.get_aabb().end.y + 0.6
	_label.text = "%d%%" % roundi(aim.stability * 100.0) if aim.ok else Wallwalk.explain(aim.why)
