@tool
@icon("../icons/ghost.svg")
class_name WallwalkGhost
extends WallwalkNode
## Shows what a click would build under the mouse: green if it may be built, red with the reason if not.
##
## A left click builds it, and a drag builds a row, which a right click gives up. The wheel turns it. Page Up and Page
## Down, or the wheel with Shift, raise and lower it. A red click is not sent. While the mouse is captured it aims
## through the middle of the screen. It does nothing while it is hidden, or has neither a [member kind] nor a
## [member blueprint].

## A click built a piece, a row or a blueprint, or asked the server to. A doorstep is told of after its floor.
signal placed(verdict: WallwalkVerdict)
## It follows each [signal placed], with the kind of every piece: what to charge for.
signal built(kinds: PackedStringArray)
## A click was on a red ghost, or was refused. After the game's own [member veto] the reason is
## [constant Wallwalk.VETOED].
signal refused(why: Wallwalk.Refusal)

const Shapes := preload("ghost_shapes.gd")
const _MAX_LIFT := 64
# A press becomes a drag once its ray has turned by so many radians, or moved by so many metres.
const _DRAG_ANGLE := 0.025
const _DRAG_DISTANCE := 1.0
# An aim that takes longer, as a castle's does, is not made in every frame.
const _SLOW_USEC := 3000

## The kind to build.
@export var kind := "":
	set(value):
		if value != kind:
			_change_tool()
		kind = value
## The name of a blueprint to build in place of [member kind]. On a server it must be one that is on offer.
@export var blueprint := "":
	set(value):
		if value != blueprint:
			_change_tool()
		blueprint = value
## Whether a blueprint's east and west are swapped before it is turned.
@export var mirrored := false
## By default, the kind's own.
@export var material := ""
## In radians, about Y. It is rounded to quarter turns. A wall that snaps to a floor's edge, or onto a wall, turns
## itself.
@export_range(-360.0, 360.0, 90.0, "radians_as_degrees") var yaw := 0.0
## How many voxels it is raised by.
@export_range(-64, 64) var lift := 0:
	set(value):
		lift = clampi(value, -_MAX_LIFT, _MAX_LIFT)
## Whether it lines up with the floors and walls round it.
@export var snaps := true
## Whether a drag builds a row. A click then builds when the button is let go, and otherwise when it is pressed.
@export var drags_rows := true
## Whether a floor that could not be stepped onto is built with a doorstep, where the catalogue has one that fits.
@export var builds_doorsteps := true
## The ghost has this view's meshes. Without one, it shows the cells that each kind blocks.
@export var pieces: WallwalkPieceView
## Its colour where it may be built.
@export var good_colour := Color(0.1, 1.0, 0.45, 0.65)
## Its colour where it may not.
@export var bad_colour := Color(1.0, 0.05, 0.15, 0.7)
## Whether to write [member text] above it.
@export var shows_label := true
## Turn this off to call [method aim_at], [method begin_row] and [method build] from the game's own input.
@export var follows_mouse := true

## The game's say. It takes the kinds of all the pieces that would be built, as a [PackedStringArray], and returns its
## reason to refuse them, or [code]""[/code]. It is asked whenever the rules agree, so it must change nothing. If it
## refuses a floor with its doorstep, it is asked about the floor alone.
var veto: Callable
## Where it is, its pieces and its verdict; null if it is aimed at nothing.
var aim: WallwalkSenses.Ghost
## What its label says: the stability, or the reason why it is red.
var text := ""

var _shapes := Shapes.new()
var _mouse := Vector2.INF
# The ray of a press, while the button is held.
var _press: Array[Vector3] = []
# The first piece of a row that is being dragged, before the lift.
var _row_from := Wallwalk.NO_VOXEL
var _row_yaw := 0.0
# The doorstep that a click would build, and those that wait for the server's rate.
var _doorstep: WallwalkSenses.GhostPiece
var _owed: Array[WallwalkSenses.GhostPiece] = []
var _rests_until := 0
var _has_failed := false


func _init() -> void:
	add_child(_shapes, false, INTERNAL_MODE_BACK)


func _validate_property(property: Dictionary) -> void:
	if property.name == "kind":
		_offer_kinds(property)
	elif property.name == "material":
		_offer_materials(property)


func _notification(what: int) -> void:
	# The release may never come.
	if what in [NOTIFICATION_APPLICATION_FOCUS_OUT, NOTIFICATION_PAUSED, NOTIFICATION_EXIT_TREE]:
		cancel_row()


# A drag goes on over the game's buttons, and ends wherever it is let go.
func _input(event: InputEvent) -> void:
	if _press.is_empty() or event is not InputEventMouse:
		return
	_mouse = event.position
	if event is not InputEventMouseButton:
		return
	if event.button_index == MOUSE_BUTTON_LEFT and not event.pressed:
		_aim_at_mouse()
		build()
	elif event.button_index == MOUSE_BUTTON_RIGHT and event.pressed:
		cancel_row()
	else:
		return
	get_viewport().set_input_as_handled()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_mouse = event.position
	if follows_mouse and _is_active() and event.is_pressed() and _obey(event):
		get_viewport().set_input_as_handled()


## Aims it along a ray. After [method begin_row], that is the row's end.
func aim_at(from: Vector3, toward: Vector3) -> void:
	_show(_ask(from, toward) if _is_active() else null)


## Pins the piece where it is aimed, as the first of a row. [method build] or [method cancel_row] ends that.
func begin_row() -> void:
	if aim != null and blueprint == "":
		_row_from = aim.at + Vector3i.DOWN * lift
		_row_yaw = aim.layout.turns * PI / 2.0


## Gives up a row, or a press, and builds nothing.
func cancel_row() -> void:
	_press.clear()
	_row_from = Wallwalk.NO_VOXEL


## Builds what it shows, if it is green.
func build() -> void:
	cancel_row()
	if aim == null:
		return
	if not aim.ok:
		refused.emit(aim.why)
		return
	var doorstep := _doorstep
	if _tell(_request(), _kinds_of(aim.layout.pieces)) and doorstep != null:
		_owed.append(doorstep)
		_build_doorsteps()


func _update(_delta: float) -> void:
	_build_doorsteps()
	if not _is_active():
		cancel_row()
		_show(null)
	elif follows_mouse and Time.get_ticks_usec() >= _rests_until:
		var began := Time.get_ticks_usec()
		_aim_at_mouse()
		var took := Time.get_ticks_usec() - began
		_rests_until = began + 4 * took if took > _SLOW_USEC and blueprint else 0


func _shift(by: Vector3) -> void:
	if _row_from != Wallwalk.NO_VOXEL:
		_row_from += Vector3i(by)
	if _press:
		_press[0] += by
	for doorstep in _owed:
		doorstep.at += Vector3i(by)


func _is_active() -> bool:
	return _world != null and (kind or blueprint) and is_visible_in_tree() and not Engine.is_editor_hint()


# What it shows is of the last tool, and so must not be built.
func _change_tool() -> void:
	cancel_row()
	_rests_until = 0
	_has_failed = false
	_shapes.forget_meshes()
	_show(null)


# Whether a press of a key or a button is the ghost's.
func _obey(event: InputEvent) -> bool:
	if event is InputEventKey and event.keycode in [KEY_PAGEUP, KEY_PAGEDOWN]:
		lift += 1 if event.keycode == KEY_PAGEUP else -1
		return true
	if event is not InputEventMouseButton:
		return false
	match [event.button_index, event.shift_pressed]:
		# With Shift, macOS turns the wheel sideways.
		[MOUSE_BUTTON_WHEEL_UP, true], [MOUSE_BUTTON_WHEEL_LEFT, true]:
			lift += 1
		[MOUSE_BUTTON_WHEEL_DOWN, true], [MOUSE_BUTTON_WHEEL_RIGHT, true]:
			lift -= 1
		[MOUSE_BUTTON_WHEEL_UP, false]:
			yaw = wrapf(yaw + PI / 2.0, 0.0, TAU)
		[MOUSE_BUTTON_WHEEL_DOWN, false]:
			yaw = wrapf(yaw - PI / 2.0, 0.0, TAU)
		[MOUSE_BUTTON_LEFT, _]:
			cancel_row()
			_aim_at_mouse()
			if drags_rows and blueprint == "" and aim != null:
				_press = _mouse_ray()
			else:
				build()
		_:
			return false
	return true


# Its start and its direction, or nothing.
func _mouse_ray() -> Array[Vector3]:
	var camera := get_viewport().get_camera_3d()
	var is_captured := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	var at := get_viewport().get_visible_rect().get_center() if is_captured else _mouse
	if camera == null or not at.is_finite():
		return []
	var from := camera.project_ray_origin(at)
	var toward := camera.project_ray_normal(at)
	return [pieces.below_hidden(from, toward) if pieces != null else from, toward]


func _aim_at_mouse() -> void:
	var ray := _mouse_ray()
	if ray and _press and _row_from == Wallwalk.NO_VOXEL:
		# A hand that shakes in a click builds what it pressed on.
		aim_at(_press[0], _press[1])
		if ray[1].angle_to(_press[1]) < _DRAG_ANGLE and ray[0].distance_to(_press[0]) < _DRAG_DISTANCE:
			return
		begin_row()
	if ray:
		aim_at(ray[0], ray[1])


func _ask(from: Vector3, toward: Vector3) -> WallwalkSenses.Ghost:
	var options := {by = session.player, lift = lift}
	var found: WallwalkSenses.Ghost
	# A misspelt name is told once, and not in every frame.
	var prints_errors := _world.print_errors
	_world.print_errors = prints_errors and not _has_failed
	if blueprint:
		found = _world.senses.blueprint_ghost(
			blueprint, from, toward, yaw, options.merged({mirrored = mirrored})
		)
	else:
		var is_row := _row_from != Wallwalk.NO_VOXEL
		options.merge({snap = snaps, doorstep = true})
		options.merge({row_from = _row_from} if is_row else {})
		found = _world.senses.ghost(
			kind, from, toward, _row_yaw if is_row else yaw, options.merged(_made_of())
		)
	_world.print_errors = prints_errors
	_has_failed = found == null and _world.why == Wallwalk.Refusal.INVALID
	return found


func _show(found: WallwalkSenses.Ghost) -> void:
	aim = found
	_doorstep = null
	text = ""
	_shapes.visible = aim != null
	if aim == null:
		return
	text = _judge() if aim.ok else Wallwalk.explain(aim.why)
	position = Vector3(aim.at) + Vector3(0.5, 0.0, 0.5)
	_shapes.draw(_with_doorstep(), aim.at, _mesh_of)
	_shapes.mark(good_colour if aim.ok else bad_colour, text if shows_label else "")


# Lets the game refuse what the rules allow, and gives the label's text.
func _judge() -> String:
	_doorstep = aim.layout.doorstep if builds_doorsteps else null
	var reason := _games_reason()
	if reason and _doorstep != null:
		_doorstep = null
		reason = _games_reason()
	if reason:
		aim.ok = false
		aim.why = Wallwalk.Refusal.VETOED
		return reason
	var words := "%d%%" % roundi(aim.stability * 100.0)
	if blueprint == "" and aim.layout.pieces.size() > 1:
		words = "%d pieces, %s" % [aim.layout.pieces.size(), words]
	if aim.layout.cut_off:
		words += ", with a doorstep" if _doorstep != null else ", no way onto it"
	return words


func _games_reason() -> String:
	return veto.call(_kinds_of(_with_doorstep())) if veto.is_valid() else ""


func _with_doorstep() -> Array[WallwalkSenses.GhostPiece]:
	var all := aim.layout.pieces.duplicate()
	if _doorstep != null:
		all.append(_doorstep)
	return all


func _request() -> WallwalkVerdict:
	var layout := aim.layout
	var turned := layout.turns * PI / 2.0
	if session.player == Wallwalk.NOBODY and session._is_authority():
		return _build_as_the_game()
	if blueprint:
		return session.request_blueprint(blueprint, aim.at, turned, layout.on_ground, mirrored)
	if layout.pieces.size() > 1:
		return session.request_row(kind, aim.at, layout.pieces.size(), layout.apart, turned, _made_of())
	return session.request_place(kind, aim.at, turned, _made_of())


# With no player, nobody can ask for a row or a blueprint.
func _build_as_the_game() -> WallwalkVerdict:
	var turned := aim.layout.turns * PI / 2.0
	if blueprint:
		var plans := _world.plans
		var made := (
			plans.place_on_ground(blueprint, Vector2i(aim.at.x, aim.at.z), turned, {mirrored = mirrored})
			if aim.layout.on_ground
			else plans.place(blueprint, aim.at, turned, {mirrored = mirrored})
		)
		var why := WallwalkValues.word(made.why, Wallwalk.Refusal)
		return WallwalkVerdict.new({ok = true, id = made.ids[0]} if made.ok else {why = why}, _world)
	var first: WallwalkVerdict
	for piece in aim.layout.pieces:
		var verdict := session.request_place(kind, piece.at, turned, _made_of())
		if not verdict.ok:
			return verdict
		first = verdict if first == null else first
	return first


func _build_doorsteps() -> void:
	while _owed:
		var step := _owed[0]
		var kinds := PackedStringArray([step.kind])
		# What the game could pay for with the floor may have been spent since.
		if veto.is_valid() and veto.call(kinds):
			_owed.pop_front()
			refused.emit(Wallwalk.Refusal.VETOED)
			continue
		var verdict := session.request_place(
			step.kind, step.at, step.turns * PI / 2.0, {material = step.material}
		)
		if verdict.why == Wallwalk.Refusal.RATE_LIMITED:
			return
		_owed.pop_front()
		_tell(verdict, kinds)


func _tell(verdict: WallwalkVerdict, kinds: PackedStringArray) -> bool:
	if verdict.ok:
		placed.emit(verdict)
		built.emit(kinds)
	else:
		refused.emit(verdict.why)
	return verdict.ok


func _made_of() -> Dictionary:
	return {material = material} if material else {}


func _mesh_of(piece: WallwalkSenses.GhostPiece) -> Mesh:
	if pieces == null:
		return WallwalkMeshes.piece(_world, piece.kind)
	return pieces.mesh_of(piece.kind, Wallwalk.DamageState.INTACT, piece.material)


static func _kinds_of(all: Array[WallwalkSenses.GhostPiece]) -> PackedStringArray:
	var kinds := PackedStringArray()
	for piece in all:
		kinds.append(piece.kind)
	return kinds
