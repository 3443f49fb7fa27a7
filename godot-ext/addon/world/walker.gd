class_name WallwalkWalker
extends WallwalkWalkerCore
## One body and mover in a world, from [method WallwalkWorld.walker].
##
## [method WallwalkWalkerCore.step], [method WallwalkWalkerCore.surfaces] and [method WallwalkWalkerCore.path] go
## straight to the rules. The calls here do more, and cost some microseconds more.
## [br][br]A search's [code]options[/code] may hold [code]break[/code], the metres of detour that one HP of a wall
## is worth; [code]partial[/code], to get as near as can be to a goal out of reach; [code]budget[/code]; and
## [code]eye[/code], the height to look from for [method WallwalkGoal.sight].

var _world: WallwalkWorld
var _who: Dictionary


## The ways of a crowd to one goal, one entry for each start.
class Flow:
	## Whether the search ended within its budget.
	var complete: bool
	## The cost to the goal, or [constant @GDScript.INF] where there is no way.
	var costs: PackedFloat64Array
	## The place to step to, or [constant Wallwalk.NOWHERE].
	var next: PackedVector3Array


## The places within a cost, cheapest first.
class Reach:
	## Whether the search ended within its budget.
	var complete: bool
	## The places.
	var places: PackedVector3Array
	## The cost to each.
	var costs: PackedFloat64Array


func _init(world: WallwalkWorld, body: int, id: int, groups: PackedInt64Array, opens_doors: bool) -> void:
	_set_up(world, body, id, groups, opens_doors)
	_world = world
	_who = {body = body, mover = {id = id, groups = groups, opens_doors = opens_doors}}


## The nearest place to stand within [param radius] tiles, or [constant Wallwalk.NOWHERE].
func nearest(at: Vector3, radius: int = 8) -> Vector3:
	return _world.place_from_rules(_ask({op = "nearest", at = _place(at), radius = radius}).get("to"))


## The cheapest way to any kind of goal.
func plan(from: Vector3, goal: WallwalkGoal, options: Dictionary = {}) -> WallwalkPath:
	return WallwalkPath.new(_world, _ask(_search("path", goal, options).merged({from = _place(from)})))


## Starts a [method plan] that [method advance] carries on over several frames, on the world as it is now.
func begin(name: String, from: Vector3, goal: WallwalkGoal, options: Dictionary = {}) -> WallwalkVerdict:
	var op := _search("search", goal, options).merged({"from": _place(from), "as": name})
	return WallwalkVerdict.new(_world, _ask(op))


## Looks at about [param work] more places. Returns null while the search goes on.
func advance(name: String, work: int) -> WallwalkPath:
	var answer := _world.apply({op = "advance", search = name, work = work})
	return WallwalkPath.new(_world, answer) if answer.get("done", true) else null


## Drops a search that has not ended.
func cancel(name: String) -> WallwalkVerdict:
	return _world._change({op = "cancel_search", search = name})


## One search for a whole crowd with one goal.
func flow(starts: PackedVector3Array, goal: WallwalkGoal, options: Dictionary = {}) -> Flow:
	var answer := _ask(_search("flow", goal, options).merged({from = Array(starts).map(_place)}))
	var field := Flow.new()
	field.complete = answer.get("complete", false)
	for each: Variant in answer.get("costs", []):
		field.costs.append(INF if each == null else each)
	field.next = _world._places_from_rules(answer.get("next", []))
	return field


## The places that can be walked to for at most [param most] metres.
func reachable(from: Vector3, most: float, options: Dictionary = {}) -> Reach:
	var answer := _ask(options.merged({op = "reachable", from = _place(from), cost = most}))
	var reach := Reach.new()
	reach.complete = answer.get("complete", false)
	reach.places = _world._places_from_rules(answer.get("places", []))
	reach.costs = answer.get("costs", [])
	return reach


## The index of the first step of a path that can no longer be taken, or -1 if it is all still good.
## The pieces in [param breaks] count as no obstacle.
func first_bad_step(steps: PackedVector3Array, breaks: PackedInt64Array = []) -> int:
	var answer := _ask({op = "check_path", steps = Array(steps).map(_place), breaks = breaks})
	return -1 if answer.get("ok", false) else answer.get("step", 0)


func _search(op: String, goal: WallwalkGoal, options: Dictionary) -> Dictionary:
	return options.merged(goal._to_rules(_world)).merged({op = op})


func _place(feet: Vector3) -> Array:
	return _world.place_to_rules(feet)


func _ask(op: Dictionary) -> Dictionary:
	var answer := _world.apply(op.merged(_who))
	why = _world.why
	return answer
