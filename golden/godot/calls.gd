extends RefCounted
## The typed call for each op: a bound callable, and what [code]answers.gd[/code] is to make of its result.

const Arguments := preload("arguments.gd")
const PLACING: Array[String] = ["material", "owner", "anchored", "protected", "by", "as"]
const INSERTING: Array[String] = ["id", "grounded", "hp", "open", "access"]
const GOALS: Array[String] = ["to", "beside", "piece", "see"]
const SEARCHING: Array[String] = ["break", "budget", "partial", "eye"]

var _world: WallwalkWorld
var _in: Arguments


func _init(world: WallwalkWorld, arguments: Arguments) -> void:
	_world = world
	_in = arguments


func find(op: String) -> Array:
	for group: Callable in [_pieces, _whole_world, _terrain, _walking, _senses, _elements, _plans, _zone]:
		var found: Array = group.call(op)
		if found:
			return found
	return []


# A Callable does not keep its object alive, so this one holds it.
func _on(object: Object, method: String, arguments: Array, how: Variant = "") -> Array:
	return [func() -> Variant: return object.callv(method, arguments), how]


func _pieces(op: String) -> Array:
	match op:
		"place", "check", "insert":
			var options := _in.options(PLACING).merged(_in.options(INSERTING))
			return _on(_world, op, [_in.text("kind"), _in.voxel("at"), _in.yaw(), options])
		"remove":
			return _on(_world, op, [_in.piece("piece"), _in.id("by")])
		"rotate" when _in.has("turns"):
			return _on(_world, op, [_in.piece("piece"), _in.yaw(), _in.id("by")])
		"damage":
			return _on(_world, op, [_in.piece("piece"), _in.whole("hp"), _in.id("by")])
		"repair":
			return _on(_world, op, [_in.piece("piece"), _in.whole("hp", 0xFFFFFFFF), _in.id("by")])
		"upgrade":
			return _on(_world, op, [_in.piece("piece"), _in.text("material"), _in.id("by")])
		"door" when _in.has("open"):
			return _on(_world, "set_door_open", [_in.piece("piece"), _in.flag("open", true), _in.id("by")])
		"door":
			var access := _in.word("access", Wallwalk.Access)
			return _on(_world, "set_door_access", [_in.piece("piece"), access, _in.id("by")])
		"protect":
			return _on(_world, op, [_in.piece("piece"), _in.flag("protected", true)])
		"piece":
			return _on(_world, op, [_in.piece("piece")])
		"would_fall":
			return _on(_world, op, [_in.piece("piece")], "pieces")
	return []


func _whole_world(op: String) -> Array:
	match op:
		"pieces" when _in.has("from"):
			return _on(_world, "pieces_in", [_in.voxel("from"), _in.voxel("to")], "pieces")
		"pieces" when _in.has("at"):
			return _on(_world, "pieces_near", [_in.point("at"), _in.number("radius")], "pieces")
		"pieces" when _in.has("building"):
			return _on(_world, "building", [_in.piece("building")], "pieces")
		"pieces":
			return _on(_world, op, [], "pieces")
		"tick":
			return _on(_world, op, [_in.whole("n", 1)], "fell")
		"hash" when _in.size_of("chunk") == 2:
			return _on(_world, "chunk_hash", [_in.chunk("chunk")], "hash")
		"cells":
			return [_cells, "cells"]
		"hash":
			return _on(_world, "state_hash", [], "hash")
		"settings":
			var names: Array[String] = ["collapse_budget", "fire_budget", "damage_weakens", "falling_damage"]
			return _on(_world, op, [_in.options(names).merged(_in.options(["mirror"]))])
		"body":
			var measures := _in.options(["name", "wade", "slope", "built_step", "drop", "climbs"])
			return _on(
				_world, "register_body", [_in.number("height", 2), _in.whole("width", 1), measures], "body"
			)
		"save":
			return [func() -> String: return Marshalls.raw_to_base64(_world.save()), "bytes"]
		"restore":
			return _on(_world, op, [_in.bytes()])
	return []


func _terrain(op: String) -> Array:
	var terrain := _world.terrain
	match op:
		"flat":
			return _on(terrain, op, [_in.height("height"), _in.tile("from"), _in.tile("to")])
		"load_chunk":
			return _on(terrain, op, [_in.address("at"), _in.bytes(), _in.whole("revision", 0)])
		"patch":
			return _on(terrain, op, [_in.address("at"), _in.bytes(), _in.whole("revision", 0)], "revision")
		"load_box" when not _in.has("occupancy"):
			var blocks := PackedInt32Array(_in.wholes("blocks", 1 << 30))
			return _on(terrain, op, [_in.voxel("from"), _in.voxel("to"), blocks])
		"terrain":
			var from := _in.voxel("from")
			var to := _in.voxel("to") if _in.has("to") else from
			return _on(terrain, "edit", [from, to, _in.word("block", Wallwalk.Matter), _in.number("fill", 1)])
		"unload":
			return _on(terrain, op, [_in.tile("from"), _in.tile("to")])
		"block":
			return _on(terrain, "matter_at", [_in.voxel("at")], "block")
		"demo_ground":
			return _on(terrain, "generate_demo", [_in.whole("seed", 1), _in.whole("pieces", 2000)])
	return []


func _walking(op: String) -> Array:
	if op not in ["step", "ground", "surfaces", "path", "nearest", "flow", "reachable", "search", "advance"]:
		return []
	var walker := _in.walker() if op != "advance" else _world.walker()
	match op:
		"step":
			var how := func(to: Vector3) -> Dictionary:
				return {ok = true, to = to} if to.is_finite() else {ok = false, why = walker.why}
			return _on(walker, op, [_in.place("from"), _in.word("dir", Wallwalk.Direction)], how)
		"ground":
			var how := func(to: Vector3) -> Dictionary: return _because({to = to}, walker.why)
			return _on(walker, op, [_in.place("at")], how)
		"surfaces":
			var tile := _in.tile("at")
			return _on(walker, op, [tile], _surfaces.bind(walker, tile))
		"path" when _in.has("to") and not SEARCHING.any(_in.has):
			var ends := [_in.place("from"), _in.place("to")]
			return _on(walker, op, ends, _path.bind(walker, ends))
		"path":
			return _on(walker, "plan", [_in.place("from"), _in.goal(), _in.options(SEARCHING)])
		"search":
			return _on(
				walker, "begin", [_in.text("as"), _in.place("from"), _in.goal(), _in.options(SEARCHING)]
			)
		"advance":
			return _on(walker, op, [_in.text("search"), _in.whole("work")])
		"nearest":
			return _on(walker, op, [_in.place("at"), _in.whole("radius", 8)], "to")
		"flow":
			return _on(walker, op, [_in.places("from"), _in.goal(), _in.options(SEARCHING)])
	return _on(walker, op, [_in.place("from"), _in.number("cost"), _in.options(SEARCHING)])


func _senses(op: String) -> Array:
	var senses := _world.senses
	match op:
		"sight":
			var how := func(clear: bool) -> Dictionary: return _because({"clear": clear}, _world.why)
			return _on(_world, op, [_in.point("from"), _in.point("to")], how)
		"sight_many":
			return _on(
				_world, op, [_in.rays()], func(all: PackedByteArray) -> Dictionary: return {results = all}
			)
		"raycast":
			var stop_at := _in.word("stop_at", Wallwalk.StopAt, "sight")
			return _on(
				senses, op, [_in.point("from"), _in.point("to"), stop_at, _in.flag("include_end", false)]
			)
		"body_sight":
			var bodies := [_in.body(), _in.body("target_body")]
			return _on(senses, op, [_in.place("from"), _in.place("to")] + bodies, "clear")
		"ghost":
			var ray := [_in.text("kind"), _in.point("from"), _in.axes("toward")]
			return _on(senses, op, ray + [_in.yaw(), _in.options(["material", "owner", "by"])])
		"blast":
			var damage := [_in.whole("damage"), _in.whole("edge_damage", 0)]
			return _on(senses, op, [_in.point("at"), _in.number("radius")] + damage)
		"perception":
			return _on(senses, op, [_in.options(["ticks", "max_pairs"])])
	return []


func _elements(op: String) -> Array:
	var elements := _world.elements
	match op:
		"shelter" when _in.has("place"):
			return _on(elements, "is_body_sheltered", [_in.place("place"), _in.body()], "sheltered")
		"shelter":
			return _on(elements, "is_sheltered", [_in.point("at")], "sheltered")
		"room":
			return _on(elements, op, [_in.point("at"), _in.options(["max_tiles"])])
		"flood":
			var options := _in.options(["budget", "list"])
			return _on(elements, op, [_in.voxel("from"), _in.height("level"), _in.voxels("probe"), options])
		"water_passes":
			return _on(elements, op, [_in.voxel("from"), _in.voxel("to")], "passes")
		"ignite":
			return _on(elements, op, [_in.piece("piece")])
		"douse" when _in.has("voxels"):
			return _on(elements, op, [_in.voxels("voxels")], "out")
		"rain":
			return _on(elements, op, [], "out")
		"burning":
			return _on(elements, op, [], "pieces")
	return []


func _plans(op: String) -> Array:
	var plans := _world.plans
	match op:
		"blueprint" when _in.has("name"):
			var name := _in.text("name")
			var rest := [_in.yaw(), _in.options(["owner", "protected", "footings"])]
			if name.contains("/") or name.contains("."):
				return []
			if _in.size_of("at") == 2:
				return _on(plans, "place_on_ground", [name, _in.tile("at")] + rest)
			return _on(plans, "place", [name, _in.voxel("at")] + rest)
		"capture":
			return _on(plans, op, [_in.text("name"), _in.voxel("from"), _in.voxel("to")], "text")
		"demo_castle":
			var tile := _in.tile("at") if _in.has("at") else -Vector2i(_world.origin.x, _world.origin.z)
			return _on(plans, op, [_in.whole("pieces", 2000), tile, _in.whole("seed", 1)])
		"siege":
			return _on(plans, op, [_in.options(["pieces", "mobs", "destroy_per_second", "seed", "fire"])])
		"siege_tick":
			return _on(plans, op, [_in.whole("n", 1)])
	return []


func _zone(op: String) -> Array:
	var zone := _world.zone
	match op:
		"spawn":
			var mover := [PackedInt64Array(_in.wholes("groups")), _in.flag("opens_doors", true)]
			return _on(zone, op, [_in.whole("id"), _in.place("at"), _in.body()] + mover)
		"despawn", "entity":
			return _on(zone, op, [_in.whole("id")])
		"entities" when _in.has("from"):
			return _on(zone, "entities_in", [_in.voxel("from"), _in.voxel("to")], op)
		"entities", "claims":
			return _on(zone, op, [], op)
		"move" when _in.has("dir"):
			return _on(zone, "step", [_in.whole("id"), _in.word("dir", Wallwalk.Direction)])
		"move" when _in.has("path"):
			return _on(zone, "walk", [_in.whole("id"), _in.places("path")])
		"move":
			return _on(zone, "teleport", [_in.whole("id"), _in.place("to")])
		"order" when not GOALS.any(_in.has):
			return _on(zone, "halt", [_in.whole("id")])
		"order":
			var options := _in.options(["break", "damage", "step_ticks", "attack_ticks", "budget", "crowd"])
			return _on(zone, op, [_in.whole("id"), _in.goal(), options])
		"claim" when _in.size_of("from") == 2:
			return _on(zone, "claim_columns", [_in.tile("from"), _in.tile("to"), _in.whole("owner")], op)
		"claim":
			return _on(zone, op, [_in.voxel("from"), _in.voxel("to"), _in.whole("owner")], op)
		"unclaim":
			return _on(zone, op, [_in.whole("claim")])
		"rules":
			var names: Array[String] = ["must_see", "keep_apart"]
			names.append_array(["search_delay", "search_period", "searches_per_tick"])
			return _on(zone, op, [_in.options(names)])
	return []


func _cells() -> Dictionary:
	# As floats, since a negative int under the key `door` would be written as an unsigned id.
	var row := func(it: WallwalkCell) -> Array:
		return [float(it.offset.x), float(it.offset.z), float(it.offset.y), it.fill, it.edges]
	var all := {}
	for turns in 4:
		var turned := _world.cells(turns * PI / 2.0)
		for kind in turned:
			all.get_or_add(kind, []).append(turned[kind].map(row))
	return all


func _surfaces(heights: PackedFloat64Array, walker: WallwalkWalker, tile: Vector2i) -> Dictionary:
	var absolute := Array(heights).map(func(height: float) -> float: return height + _world.origin.y)
	return _because({heights = absolute, exits = walker.exits(tile)}, walker.why)


func _path(steps: PackedVector3Array, walker: WallwalkWalker, ends: Array) -> Dictionary:
	if walker.why != Wallwalk.Refusal.NONE:
		return {found = false, why = walker.why}
	if walker.outcome == Wallwalk.Outcome.OUT_OF_BUDGET:
		# Only a plan tells how far the search got.
		walker.plan(ends[0], WallwalkGoal.place(ends[1]))
		return _world._last_answer()
	var answer := {found = not steps.is_empty(), outcome = walker.outcome}
	return answer.merged({steps = steps, cost = walker.cost, breaks = [], break_steps = []} if steps else {})


func _because(answer: Dictionary, why: int) -> Dictionary:
	return answer if why == Wallwalk.Refusal.NONE else answer.merged({why = why})
