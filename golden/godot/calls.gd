extends "dispatch.gd"
## Adds the calls that are written by hand: the batches, and those that go straight to the rules.

## The direct call for a path takes none of these.
const SEARCH_KEYS: Array[String] = ["break", "budget", "partial", "costs"]


func answer(keys: Dictionary) -> Dictionary:
	match keys.op:
		"batch":
			return {answers = world.batch(func() -> void: keys.do.map(make)).map(_write_placed)}
		"sight_many":
			return {results = world.sight_many(_ends(keys.rays))}
		"raycast_many":
			return _raycast_many(keys)
	return make(keys).merged({direct = _direct(keys)})


func _direct(keys: Dictionary) -> Dictionary:
	var walker := _walker(keys)
	var direct := {}
	match keys.op:
		"sight":
			direct.clear = world.sight(world.point_from_rules(keys.from), world.point_from_rules(keys.to))
			return direct.merged({why = _word(world.why, Wallwalk.Refusal)})
		"step":
			var direction := WallwalkValues.member(keys.dir, Wallwalk.Direction, -1)
			direct.to = _place(walker.step(world.place_from_rules(keys.from), direction))
		"slide":
			var by := Vector3(keys.by[0], keys.by[2], keys.by[1])
			var to := walker.slide(world.point_from_rules(keys.from), by)
			if walker.why == Wallwalk.Refusal.NONE:
				direct = {
					to = _point(to),
					grounded = walker.grounded,
					piece = _id(walker.piece),
					on = _id(walker.on)
				}
				direct.merge(
					{met = _word(walker.met, Wallwalk.Obstruction), face = _word(walker.face, Wallwalk.Face)}
				)
				direct.door = _id(walker.door)
		"ground":
			direct.to = _place(walker.ground(world.place_from_rules(keys.at)))
		"surfaces":
			var tile := WallwalkValues.tile(keys.at, world)
			direct = {heights = Array(walker.surfaces(tile)).map(_height), exits = walker.exits(tile)}
		"path" when keys.has("to") and not SEARCH_KEYS.any(func(key: String) -> bool: return key in keys):
			var steps := walker.path(world.place_from_rules(keys.from), world.place_from_rules(keys.to))
			direct.found = not steps.is_empty()
			if walker.outcome != Wallwalk.Outcome.OUT_OF_BUDGET:
				direct.merge({steps = Array(steps).map(_place), cost = walker.cost})
		_:
			return {}
	return direct.merged({why = _word(walker.why, Wallwalk.Refusal)})


func _walker(keys: Dictionary) -> WallwalkWalker:
	var mover: Dictionary = keys.get("mover", {})
	var groups: Array = WallwalkValues.given(mover.get("groups"), [])
	var opens_doors: bool = WallwalkValues.given(mover.get("opens_doors"), true)
	return world.walker(keys.get("body", 0), world.id_from_rules(mover.get("id")), groups, opens_doors)


func _raycast_many(keys: Dictionary) -> Dictionary:
	var stop_at := WallwalkValues.member(keys.get("stop_at"), Wallwalk.StopAt, 0)
	var ends := _ends(keys.rays)
	var all := world.senses.raycast_many(ends, stop_at, keys.get("include_end", false))
	var hits := []
	for ray in all.met.size():
		var at := all.points[ray]
		var origin := world.origin
		var where := [at.x + origin.x, at.z + origin.z, at.y + origin.y]
		# Where the operation has zeros, the call has the ray's end.
		if all.met[ray] in [Wallwalk.Met.NOTHING, Wallwalk.Met.UNLOADED] and at == ends[2 * ray + 1]:
			where = [0, 0, 0]
		hits += [all.met[ray]] + where + [all.distances[ray], all.faces[ray]]
	return {hits = hits, pieces = all.pieces}


func _ends(numbers: Array) -> PackedVector3Array:
	return range(0, numbers.size(), 3).map(
		func(first: int) -> Vector3: return world.point_from_rules(numbers.slice(first, first + 3))
	)
