class_name WallwalkElements
extends WallwalkFacet
## Water, shelter and fire: [member WallwalkWorld.elements].


## The space round a point.
class Room:
	## Whether walls, doors and a roof close it in.
	var enclosed: bool
	## Its places, if so.
	var tiles: PackedVector3Array
	## Where it is open, or [constant Wallwalk.NOWHERE].
	var leak: Vector3
	## Whether it is too large to tell.
	var too_large: bool


## What water would wet.
class Flood:
	## How many voxels.
	var voxels: int
	## Whether the budget ran out first.
	var budget_hit: bool
	## For each probe, whether it is wet.
	var wet: Array[bool]
	## The water, as one box for each wet stretch of a column, if that was asked for.
	var runs: Array[AABB]


## Whether something that stops water is above a point.
func is_sheltered(point: Vector3) -> bool:
	return _world.apply({op = "shelter", at = point}).get("sheltered", false)


## The same for the whole of a body that stands at a place.
func is_body_sheltered(place: Vector3, body: int = Wallwalk.DEFAULT_BODY) -> bool:
	var op := {op = "shelter", place = _world.place_to_rules(place), body = body}
	return _world.apply(op).get("sheltered", false)


## Whether a point is in an enclosed room. [param options] may hold [code]max_tiles[/code].
func room(point: Vector3, options: Dictionary = {}) -> Room:
	var answer := _world.apply(options.merged({op = "room", at = point}))
	var found := Room.new()
	found.enclosed = answer.get("enclosed", false)
	found.tiles = _world._places_from_rules(answer.get("tiles", []))
	found.leak = _world.place_from_rules(answer.get("leak"))
	found.too_large = answer.get("too_large", false)
	return found


## What water from a voxel would wet, up to the height [param level]. It changes nothing.
## [param options] may hold [code]budget[/code], in voxels, and [code]list[/code], to fill in the runs.
func flood(from: Vector3i, level: float, probes: Array[Vector3i] = [], options: Dictionary = {}) -> Flood:
	var op := {op = "flood", from = from, level = level + _world.origin.y, probe = probes}
	var answer := _world.apply(options.merged(op))
	var found := Flood.new()
	found.voxels = answer.get("voxels", 0)
	found.budget_hit = answer.get("budget_hit", false)
	found.wet.assign(answer.get("wet", []))
	for run: Array in answer.get("runs", []):
		found.runs.append(AABB(_world.point_from_rules(run), Vector3(1.0, run[3] - run[2], 1.0)))
	return found


## Whether water can pass from a voxel to one that shares a face with it.
func water_passes(from: Vector3i, to: Vector3i) -> bool:
	return _world.apply({op = "water_passes", from = from, to = to}).get("passes", false)


## Sets a piece on fire.
func ignite(id: int) -> WallwalkVerdict:
	return _world._change({op = "ignite", piece = id})


## Puts out the pieces with a cell in these voxels, and returns how many.
func douse(voxels: Array[Vector3i]) -> int:
	return _world.apply({op = "douse", voxels = voxels}).get("out", 0)


## Puts out the pieces under open sky, and returns how many.
func rain() -> int:
	return _world.apply({op = "rain"}).get("out", 0)


## The pieces that are on fire.
func burning() -> PackedInt64Array:
	return _world._ids_from_rules(_world.apply({op = "burning"}).get("pieces", []))
