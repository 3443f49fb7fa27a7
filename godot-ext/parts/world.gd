class_name WallwalkWorld
extends WallwalkCore
## Terrain and the pieces built on it. Every answer is right as soon as a change returns.
##
## Y is up, lengths are metres and yaw is radians. A point or a place is a [Vector3], a voxel a [Vector3i] and a
## tile a [Vector2i] of (X, Z), all relative to [member WallwalkCore.origin]. Call it from the main thread.
## [codeblock]
## var world := WallwalkWorld.new()
## world.terrain.flat(1.0)
## world.place("wall", Vector3i(5, 1, 0))
## var to := world.walker().step(Vector3(5.5, 1, 0.5), Wallwalk.Direction.E)  # Wallwalk.NOWHERE
## [/codeblock]
## The signals are emitted by [method emit_events], which a [WallwalkSession] calls each frame.

# generated
## Any event at all, as the operation [code]events[/code] gives it.
signal event_happened(event: Dictionary)

## Every operation under its own name, with all its keys and its whole answer.
var ops: WallwalkOps:
	get:
		return WallwalkOps.new(self)
## Loading, editing and reading terrain.
var terrain: WallwalkTerrain:
	get:
		return WallwalkTerrain.new(self)
## Rays, the build ghost, blasts and perception. Plain sight is [method WallwalkCore.sight].
var senses: WallwalkSenses:
	get:
		return WallwalkSenses.new(self)
## Water, shelter and fire.
var elements: WallwalkElements:
	get:
		return WallwalkElements.new(self)
## Blueprints, towns, and the demo castle and its siege.
var plans: WallwalkPlans:
	get:
		return WallwalkPlans.new(self)
## Entities, their orders, and claims.
var zone: WallwalkZone:
	get:
		return WallwalkZone.new(self)

# The changes so far, while a batch is being gathered.
var _batch: Variant = null


## A world with the catalogue in a JSON or YAML file, or null with the cause printed.
static func from_catalogue(path: String) -> WallwalkWorld:
	var world := WallwalkWorld.new()
	return world if world._open_file(path) else null


## For each kind's name, its [WallwalkCell]s when it faces [param yaw]. It reads the whole catalogue: keep it.
func cells(yaw: float = 0.0) -> Dictionary[String, Array]:
	var all: Dictionary = apply({op = "cells"}).get("cells", {})
	var turned: Dictionary[String, Array] = {}
	for kind: String in all:
		var found: Array[WallwalkCell] = []
		for row: Array in all[kind][turns_from_yaw(yaw)]:
			found.append(WallwalkCell.new(row))
		turned[kind] = found
	return turned


## The world as one body walks it: steps, surfaces and paths. Make it once and keep it.
## The mover passes the owner-only doors of [param id] and of its [param groups].
func walker(
	body: int = Wallwalk.DEFAULT_BODY,
	id: int = Wallwalk.NOBODY,
	groups: PackedInt64Array = [],
	opens_doors: bool = true
) -> WallwalkWalker:
	return WallwalkWalker.new(self, body, id, groups, opens_doors)


## Calls [param changes], which places, removes, damages and edits terrain as usual, and settles stability once.
## The changes are made when it returns, so their verdicts come from here, in order.
func batch(changes: Callable) -> Array[WallwalkVerdict]:
	var verdicts: Array[WallwalkVerdict] = []
	if _batch != null:
		changes.call()
		return verdicts
	_batch = []
	changes.call()
	var op := {op = "batch", do = _batch}
	_batch = null
	for answer: Dictionary in _ask(op).get("answers", []):
		if answer.has("error"):
			_report(answer.error)
			answer.why = "invalid"
		verdicts.append(WallwalkVerdict.new(answer, self))
	return verdicts


## Emits a signal for each thing that has happened since the last call, oldest first.
func emit_events() -> void:
	for event: Dictionary in apply({op = "events"}).get("events", []):
		_emit(event)
		if event.has("piece") and not event.has("record") and event.event not in ["placed", "changed"]:
			piece_changed.emit(event.piece)
		event_happened.emit(event)


## An answer's piece, entity or owner as an id: [constant Wallwalk.NOBODY] for null.
func id_from_rules(label: Variant) -> int:
	if label is String:
		return find_piece(label)
	return Wallwalk.NOBODY if label == null else label


func _open_file(path: String) -> bool:
	var file: Variant = WallwalkFacet.new(self)._file(path)
	return file != null and open(path, file.bytes)


# `_ask` for a change. In a batch it waits, and its verdict says nothing.
func _change(op: Dictionary) -> Dictionary:
	if _batch == null:
		return _ask(op)
	_batch.append(op)
	return {why = "invalid"}
