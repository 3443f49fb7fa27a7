@tool
@icon("../icons/predictor.svg")
class_name WallwalkPredictor
extends WallwalkNode
## Walks the session's player tile by tile, and moves smoothly between them. Put the character's model under it.
##
## Each step is checked by the rules and shown at once. When the player turns out to be elsewhere, because the
## server refused a step or the floor fell, it glides there and plans again. It faces along its -Z.

## It began a step.
signal stepped(from: Vector3, to: Vector3)
## It reached the place that [method walk_to] was given.
signal arrived
## There is no longer a way there.
signal blocked(why: Wallwalk.Refusal)
## The player is not where the last step led.
signal corrected(from: Vector3, to: Vector3)

const _TURN_RATE := 12.0
const _CORRECTION_SECONDS := 0.15

## In metres a second. A server allows 15 steps a second.
@export_range(0.1, 14.0) var speed := 5.0
## A correction further than this is a jump, not a glide.
@export var snap_distance := 8.0
## Whether it turns to face the way that it walks.
@export var turns := true

## Where the player stands by the rules: the end of the step under way.
var place := Wallwalk.NOWHERE
## The places still to walk, after [member place].
var route := PackedVector3Array()

var _pace := 0.0
var _goal := Wallwalk.NOWHERE


## Walks to a place. False, and it goes on as it was, if there is no way.
func walk_to(goal: Vector3) -> bool:
	var player := session.player_entity()
	if player == null:
		return false
	_follow(player.at)
	var steps := _world.walker(player.body, player.id, player.groups).path(place, goal)
	if steps:
		route = steps.slice(1)
		_goal = steps[-1]
	return not steps.is_empty()


## Takes one step, for a game that steers by keys. Call it when [method is_moving] is false.
func step(direction: Wallwalk.Direction) -> WallwalkVerdict:
	var player := session.player_entity()
	if player != null:
		_follow(player.at)
	var verdict := session.request_step(direction)
	if verdict.ok:
		var from := place
		place = verdict.at
		_pace = speed
		stepped.emit(from, place)
	return verdict


## Ends the walk when the step under way is done.
func stop() -> void:
	route.clear()
	_goal = Wallwalk.NOWHERE


## Whether it is between two places, or has more to walk.
func is_moving() -> bool:
	return _goal.is_finite() or place.is_finite() and position != place


func _update(delta: float) -> void:
	var player := session.player_entity()
	if player == null:
		return
	if _follow(player.at) and _goal.is_finite():
		_plan_again(Wallwalk.Refusal.BLOCKED)
	# What is left of the frame after one step goes into the next, or the pace would depend on the frame rate.
	var left := _glide(delta)
	if position == place and _goal.is_finite():
		_go_on()
		_glide(left)


func _shift(by: Vector3) -> void:
	position += by
	place += by
	_goal += by
	route = Transform3D(Basis.IDENTITY, by) * route


# Takes the player's true place. True if that is a correction.
func _follow(at: Vector3) -> bool:
	_follow_origin()
	if at.distance_squared_to(place) < 1e-6:
		return false
	var from := place
	place = at
	if not from.is_finite() or position.distance_to(at) > snap_distance:
		position = at
	_pace = maxf(speed, position.distance_to(at) / _CORRECTION_SECONDS)
	if from.is_finite():
		corrected.emit(from, at)
	return true


func _glide(seconds: float) -> float:
	var way := place - position
	if way == Vector3.ZERO:
		return seconds
	if turns and not Vector2(way.x, way.z).is_zero_approx():
		rotation.y = rotate_toward(rotation.y, atan2(-way.x, -way.z), _TURN_RATE * seconds)
	position = position.move_toward(place, _pace * seconds)
	return maxf(seconds - way.length() / _pace, 0.0)


func _go_on() -> void:
	if route.is_empty():
		stop()
		arrived.emit()
		return
	var next := route[0]
	var direction := Wallwalk.direction_between(place, next)
	if direction == Wallwalk.Direction.NONE:
		_plan_again(Wallwalk.Refusal.BLOCKED)
		return
	route.remove_at(0)
	var verdict := step(direction)
	if verdict.why == Wallwalk.Refusal.RATE_LIMITED:
		route.insert(0, next)
	elif _goal.is_finite() and not (verdict.ok and verdict.at.distance_squared_to(next) < 1e-6):
		_plan_again(verdict.why if verdict.why else Wallwalk.Refusal.BLOCKED)


func _plan_again(why: Wallwalk.Refusal) -> void:
	if not walk_to(_goal):
		stop()
		blocked.emit(why)
