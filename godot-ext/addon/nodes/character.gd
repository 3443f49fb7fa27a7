@tool
@icon("../icons/character.svg")
class_name WallwalkCharacter
extends WallwalkNode
## Moves the session's player freely, by keys or a stick, alone or predicted. Put the character's model under it.
##
## It sends one input each tick, and is drawn smoothly between ticks. It faces along its -Z. Where a server gives the
## player a body that walks by tiles, the same keys take steps.
## [br][br]
## It reads the actions [code]wallwalk_left[/code], [code]wallwalk_right[/code], [code]wallwalk_forward[/code],
## [code]wallwalk_back[/code], [code]wallwalk_jump[/code], [code]wallwalk_climb_up[/code] and
## [code]wallwalk_climb_down[/code]. Those that the project's Input Map lacks are WASD and the left stick, Space and A,
## and E, Q and the shoulder buttons.

## It has come down, or caught a ladder, so many metres below its highest point.
signal landed(fell: float)
## It gets along in another way now.
signal gait_changed(gait: Wallwalk.Gait)

# Each as a key, and a button or an axis with its sign.
const _USUAL_INPUT := {
	wallwalk_left = [KEY_A, JOY_AXIS_LEFT_X, -1.0],
	wallwalk_right = [KEY_D, JOY_AXIS_LEFT_X, 1.0],
	wallwalk_forward = [KEY_W, JOY_AXIS_LEFT_Y, -1.0],
	wallwalk_back = [KEY_S, JOY_AXIS_LEFT_Y, 1.0],
	wallwalk_jump = [KEY_SPACE, JOY_BUTTON_A],
	wallwalk_climb_up = [KEY_E, JOY_BUTTON_RIGHT_SHOULDER],
	wallwalk_climb_down = [KEY_Q, JOY_BUTTON_LEFT_SHOULDER],
}
const _TURN_RATE := 14.0
# How fast a step up or down, or a correction, is smoothed away.
const _SETTLE_RATE := 14.0
const _TILE_SPEED := 5.0

## Turn this off to call [method steer] from the game's own input.
@export var reads_input := true
## Forward is the way that this node faces; by default, the camera.
@export var view: Node3D
## Whether it turns to face the way that it moves.
@export var turns := true
## A correction further than this is a jump, not a glide.
@export var snap_distance := 4.0

## The middle of its feet by the rules, as of the last tick.
var feet := Wallwalk.NOWHERE
## In metres a second, over the last tick.
var velocity := Vector3.ZERO
## Whether something holds it up.
var grounded := true
## How it gets along.
var gait := Wallwalk.Gait.WALKING

var _toward := Vector3.ZERO
var _jumps := false
var _climb := 0.0
# The last tick's move, and how far what is drawn lags behind the rules for other causes.
var _stride := Vector3.ZERO
var _lag := Vector3.ZERO
var _walks_by_tiles := false


## Sets where it goes from now on. A [param toward] of length 1 or more is its whole speed. A [param jump] is kept for
## the next tick. [param climb] is 1 to go up a ladder and -1 to go down.
func steer(toward: Vector3, jump: bool = false, climb: float = 0.0) -> void:
	_toward = Vector3(toward.x, 0.0, toward.z).limit_length()
	_jumps = _jumps or jump
	_climb = climb


func _begin() -> void:
	if session.player_body == null:
		session.player_body = WallwalkBody.new()
		session.player_body.moves_freely = true
	for action: String in _USUAL_INPUT:
		if not InputMap.has_action(action):
			_add_action(action, _USUAL_INPUT[action])
	session.ticking.connect(_on_ticking)
	session.player_ready.connect(_appear)
	_world.entity_landed.connect(_on_landed)
	_appear()


func _faults() -> PackedStringArray:
	if session.player_body != null and not session.player_body.moves_freely:
		return ["The session's player body does not move freely, so this will walk from tile to tile."]
	return []


func _update(delta: float) -> void:
	if not feet.is_finite():
		return
	if reads_input:
		_read_input()
	if _walks_by_tiles:
		_lag = _lag.move_toward(Vector3.ZERO, _TILE_SPEED * delta)
	else:
		_lag *= exp(-_SETTLE_RATE * delta)
	position = feet - _stride * (1.0 - session.tick_fraction()) + _lag
	if turns and _toward != Vector3.ZERO:
		rotation.y = rotate_toward(rotation.y, atan2(-_toward.x, -_toward.z), _TURN_RATE * delta)


func _shift(by: Vector3) -> void:
	feet += by
	position += by


func _read_input() -> void:
	var typed_in := get_viewport().gui_get_focus_owner()
	if typed_in is LineEdit or typed_in is TextEdit:
		steer(Vector3.ZERO)
		return
	var stick := Input.get_vector(&"wallwalk_left", &"wallwalk_right", &"wallwalk_forward", &"wallwalk_back")
	var facing: Node3D = view if view != null else _camera()
	# Its right is level even when it looks straight down.
	var right := facing.global_basis.x if facing != null else Vector3.RIGHT
	steer(
		Vector3(stick.x, 0.0, stick.y).rotated(Vector3.UP, atan2(-right.z, right.x)),
		Input.is_action_just_pressed(&"wallwalk_jump"),
		Input.get_axis(&"wallwalk_climb_down", &"wallwalk_climb_up")
	)


func _appear() -> void:
	_follow_origin()
	var player := session.player_entity()
	feet = _feet_of(player) if player != null else Wallwalk.NOWHERE
	_stride = Vector3.ZERO
	_lag = Vector3.ZERO
	if player != null:
		position = feet


func _on_ticking() -> void:
	_follow_origin()
	var player := session.player_entity()
	if player == null or not can_process():
		return
	var before := _feet_of(player)
	_lag += feet - before
	if not feet.is_finite() or _lag.length() > snap_distance:
		_lag = Vector3.ZERO
	_walks_by_tiles = player.character == null
	if _walks_by_tiles:
		_step(before)
	else:
		_move(player.character)
	velocity = -_lag.normalized() * _TILE_SPEED if _walks_by_tiles else (feet - before) * session._rate
	_jumps = false


func _move(character: WallwalkZone.Character) -> void:
	var after := character
	var is_at_rest := character.grounded and _toward == Vector3.ZERO and not _jumps and _climb == 0.0
	if not is_at_rest:
		after = WallwalkValues.given(session.request_input(_toward, _jumps, _climb).character, character)
	feet = after.feet
	_stride = after.feet - character.feet
	# Stairs and the ground rise in steps, which would be a jolt within one tick.
	if character.grounded and after.grounded:
		_lag.y -= _stride.y
		_stride.y = 0.0
	grounded = after.grounded
	if gait != after.gait:
		gait = after.gait
		gait_changed.emit(gait)


func _step(from: Vector3) -> void:
	var direction := Wallwalk.direction_between(from, from + (_toward.normalized() * 1.3).round())
	if _climb != 0.0:
		direction = Wallwalk.Direction.UP if _climb > 0.0 else Wallwalk.Direction.DOWN
	feet = from
	_stride = Vector3.ZERO
	if direction != Wallwalk.Direction.NONE and _lag.length() <= _TILE_SPEED / session._rate:
		var verdict := session.request_step(direction)
		feet = verdict.at if verdict.ok else from
		_lag += from - feet


func _on_landed(id: int, _at: Vector3, fell: float) -> void:
	if id == session.player:
		landed.emit(fell)


static func _feet_of(entity: WallwalkZone.Entity) -> Vector3:
	return entity.character.feet if entity.character != null else entity.at


static func _add_action(action: StringName, usual: Array) -> void:
	var key := InputEventKey.new()
	key.physical_keycode = usual[0]
	var pad: InputEvent
	if usual.size() == 2:
		pad = InputEventJoypadButton.new()
		pad.button_index = usual[1]
	else:
		pad = InputEventJoypadMotion.new()
		pad.axis = usual[1]
		pad.axis_value = usual[2]
	InputMap.add_action(action, 0.2)
	for event: InputEvent in [key, pad]:
		event.device = -1
		InputMap.action_add_event(action, event)
