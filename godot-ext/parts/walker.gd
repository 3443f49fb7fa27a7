class_name WallwalkWalker
extends WallwalkWalkerCore
## One body and mover in a world, from [method WallwalkWorld.walker].
##
## [method WallwalkWalkerCore.step], [method WallwalkWalkerCore.slide], [method WallwalkWalkerCore.surfaces] and
## [method WallwalkWalkerCore.path] go straight to the rules. The calls here do more, and cost some microseconds more.

var _world: WallwalkWorld
var _who: Dictionary


func _init(world: WallwalkWorld, body: int, id: int, groups: PackedInt64Array, opens_doors: bool) -> void:
	_set_up(world, body, id, groups, opens_doors)
	_world = world
	_who = {body = body, mover = {id = id, groups = groups, opens_doors = opens_doors}}


## Looks at about [param work] more places. Returns null while the search goes on.
func advance(name: String, work: int) -> WallwalkPath:
	var answer := _world._ask({op = "advance", search = name, work = work})
	return WallwalkPath.new(answer, _world) if answer.get("done", true) else null


## The index of the first step of a path that can no longer be taken, or -1 if it is all still good.
## The pieces in [param breaks] count as no obstacle.
func first_bad_step(steps: PackedVector3Array, breaks: PackedInt64Array = []) -> int:
	var answer := _walk({op = "check_path", steps = steps, breaks = breaks})
	return -1 if answer.get("ok", false) else answer.get("step", 0)


func _walk(op: Dictionary) -> Dictionary:
	var answer := _world._ask(op.merged(_who))
	why = _world.why
	return answer
