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

## A piece was placed or inserted.
signal piece_placed(id: int)
## A piece was taken away on purpose.
signal piece_removed(piece: WallwalkPiece)
## A piece lost [param amount] HP and has [param hp] left.
signal piece_damaged(id: int, amount: int, hp: int, cause: Wallwalk.Cause)
## A piece lost its last HP.
signal piece_destroyed(piece: WallwalkPiece, cause: Wallwalk.Cause)
## A doomed piece fell.
signal piece_collapsed(piece: WallwalkPiece)
## A piece went into another damage state.
signal piece_state_changed(id: int, state: Wallwalk.DamageState)
## A piece caught fire, or stopped burning and still stands.
signal piece_burning_changed(id: int, burning: bool)
## Anything in a standing piece's record changed. It comes after the signal that says what.
signal piece_changed(id: int)
## A door or hatch was opened, closed, locked or unlocked.
signal door_changed(id: int, open: bool, access: Wallwalk.Access)
## Terrain between these voxels was loaded, edited, patched or unloaded.
signal terrain_changed(from: Vector3i, to: Vector3i)
## An entity took a step that the game did not make for it.
signal entity_moved(id: int, from: Vector3, to: Vector3)
## An entity lost its footing and fell by [param fell] metres, or was lifted.
signal entity_regrounded(id: int, from: Vector3, to: Vector3, fell: float)
## An entity lost its footing and has nowhere to stand.
signal entity_stranded(id: int, at: Vector3)
## An entity under orders reached its goal, or found that it cannot.
signal entity_stopped(id: int, at: Vector3, arrived: bool)
## Anything may have changed: a save was restored, or too many events were left waiting.
signal reset
## Any event at all, as the operation [code]events[/code] gives it.
signal event_happened(event: Dictionary)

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


## The catalogue's kinds, each with [code]name[/code], [code]material[/code], [code]hp[/code],
## [code]light[/code], [code]door[/code] and [code]slab[/code].
func kinds() -> Array[Dictionary]:
	return Array(apply({op = "catalogue"}).get("kinds", []), TYPE_DICTIONARY, "", null)


## The catalogue's materials, each with [code]name[/code], [code]vertical_loss[/code],
## [code]horizontal_loss[/code], [code]min_stability[/code] and [code]burn_rate[/code].
func materials() -> Array[Dictionary]:
	return Array(apply({op = "catalogue"}).get("materials", []), TYPE_DICTIONARY, "", null)


## For each kind's name, its [WallwalkCell]s when it faces [param yaw]. It reads the whole catalogue: keep it.
func cells(yaw: float = 0.0) -> Dictionary[String, Array]:
	var all: Dictionary = apply({op = "cells"}).get("cells", {})
	var turned: Dictionary[String, Array] = {}
	for kind: String in all:
		var found: Array[WallwalkCell] = []
		for row: Array in all[kind][turns_from_yaw(yaw)]:
			found.append(WallwalkCell.new(self, row))
		turned[kind] = found
	return turned


## Changes any of [code]collapse_budget[/code], [code]fire_budget[/code], [code]damage_weakens[/code],
## [code]falling_damage[/code] and [code]mirror[/code], and returns them all.
func settings(changes: Dictionary = {}) -> Dictionary:
	return apply(changes.merged({op = "settings"}))


## Registers a body and returns its number, or -1. [param measures] may hold [code]wade[/code],
## [code]slope[/code] (degrees), [code]built_step[/code], [code]drop[/code] and [code]climbs[/code].
func register_body(height: float = 2.0, width: int = 1, measures: Dictionary = {}) -> int:
	return apply(measures.merged({op = "body", height = height, width = width})).get("body", -1)


## The world as one body walks it: steps, surfaces and paths. Make it once and keep it.
## The mover passes the owner-only doors of [param id] and of its [param groups].
func walker(
	body: int = Wallwalk.DEFAULT_BODY,
	id: int = Wallwalk.NOBODY,
	groups: PackedInt64Array = [],
	opens_doors: bool = true
) -> WallwalkWalker:
	return WallwalkWalker.new(self, body, id, groups, opens_doors)


## Builds a piece by the rules. [param options] may hold [code]material[/code], [code]owner[/code],
## [code]anchored[/code], [code]protected[/code], and [code]by[/code]: the entity that builds it.
func place(kind: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> WallwalkVerdict:
	return _change(options.merged({op = "place", kind = kind, at = at, yaw = yaw}))


## The verdict that [method place] would give. It changes nothing.
func check(kind: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> WallwalkVerdict:
	return WallwalkVerdict.new(self, apply(options.merged({op = "check", kind = kind, at = at, yaw = yaw})))


## Puts in a piece as a server or a database states it; only [code]TAKEN[/code] refuses it. Beside those of
## [method place], [param options] may hold [code]id[/code], [code]grounded[/code], [code]hp[/code],
## [code]open[/code] and [code]access[/code].
func insert(kind: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> WallwalkVerdict:
	return _change(options.merged({op = "insert", kind = kind, at = at, yaw = yaw}))


## Takes a piece away. With [param by], here and below, that entity's reach and rights are checked.
func remove(id: int, by: int = Wallwalk.NOBODY) -> WallwalkVerdict:
	return _change({op = "remove", piece = id, by = by})


## Turns a piece about its origin cell to face [param yaw].
func rotate(id: int, yaw: float, by: int = Wallwalk.NOBODY) -> WallwalkVerdict:
	return _change({op = "rotate", piece = id, turns = turns_from_yaw(yaw), by = by})


## Takes HP from a piece. At 0 it is destroyed.
func damage(id: int, hp: int, by: int = Wallwalk.NOBODY) -> WallwalkVerdict:
	return _change({op = "damage", piece = id, hp = hp, by = by})


## Gives HP back: by default, all.
func repair(id: int, hp: int = 0xFFFFFFFF, by: int = Wallwalk.NOBODY) -> WallwalkVerdict:
	return _change({op = "repair", piece = id, hp = hp, by = by})


## Makes a piece of another material, at full HP.
func upgrade(id: int, material: String, by: int = Wallwalk.NOBODY) -> WallwalkVerdict:
	return _change({op = "upgrade", piece = id, material = material, by = by})


## Opens or closes a door or a hatch.
func set_door_open(id: int, is_open: bool, by: int = Wallwalk.NOBODY) -> WallwalkVerdict:
	return _change({op = "door", piece = id, open = is_open, by = by})


## Says who passes a door or a hatch while it is closed.
func set_door_access(id: int, access: Wallwalk.Access, by: int = Wallwalk.NOBODY) -> WallwalkVerdict:
	var word := Wallwalk._word(Wallwalk.Access, access)
	return _change({op = "door", piece = id, access = word, by = by})


## Keeps a piece from damage and from players, or stops doing so.
func protect(id: int, protected: bool = true) -> WallwalkVerdict:
	return _change({op = "protect", piece = id, protected = protected})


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
	for answer: Dictionary in apply(op).get("answers", []):
		if answer.has("error"):
			_report(answer.error)
		verdicts.append(WallwalkVerdict.new(self, answer))
	return verdicts


## A piece's record, or null if it is gone.
func piece(id: int) -> WallwalkPiece:
	var record := apply({op = "piece", piece = id})
	return WallwalkPiece.new(self, record) if record.get("standing", false) else null


## Every piece, earliest placed first.
func pieces() -> PackedInt64Array:
	return _ids_from_rules(apply({op = "pieces"}).get("pieces", []))


## The pieces with a cell between two voxels.
func pieces_in(from: Vector3i, to: Vector3i) -> PackedInt64Array:
	return _ids_from_rules(apply({op = "pieces", from = from, to = to}).get("pieces", []))


## The pieces with any part within [param radius] of a point.
func pieces_near(at: Vector3, radius: float) -> PackedInt64Array:
	return _ids_from_rules(apply({op = "pieces", at = at, radius = radius}).get("pieces", []))


## This piece and all that it touches, however indirectly.
func building(id: int) -> PackedInt64Array:
	return _ids_from_rules(apply({op = "pieces", building = id}).get("pieces", []))


## The pieces that would be doomed if this one went. It changes nothing.
func would_fall(id: int) -> PackedInt64Array:
	return _ids_from_rules(apply({op = "would_fall", piece = id}).get("pieces", []))


## Runs ticks, in which doomed pieces fall, fire burns and entities follow orders. Returns how many pieces fell.
func tick(count: int = 1) -> int:
	return apply({op = "tick", n = count}).get("fell", 0)


## Emits a signal for each thing that has happened since the last call, oldest first.
func emit_events() -> void:
	for event: Dictionary in apply({op = "events"}).get("events", []):
		_emit(event)
		event_happened.emit(event)


## The pieces as bytes, versioned and checksummed. Terrain is not in them.
func save() -> PackedByteArray:
	return Marshalls.base64_to_raw(apply({op = "save"}).get("bytes", ""))


## Replaces the pieces with those of a [method save]. A damaged or newer one changes nothing.
func restore(bytes: PackedByteArray) -> WallwalkVerdict:
	return _change({op = "restore", bytes = bytes})


## A hash of the whole state, equal on every target.
func state_hash() -> String:
	return apply({op = "hash"}).get("hash", "")


## A hash of one chunk of 32 by 32 tiles, to find where two worlds differ. Its address counts from zero.
func chunk_hash(chunk: Vector2i) -> String:
	return apply({op = "hash", chunk = [chunk.x, chunk.y]}).get("hash", "")


## An answer's piece, entity or owner as an id: [constant Wallwalk.NOBODY] for null.
func id_from_rules(label: Variant) -> int:
	if label is String:
		return find_piece(label)
	return Wallwalk.NOBODY if label == null else label


func _open_file(path: String) -> bool:
	var file: Variant = WallwalkFacet.new(self)._file(path)
	return file != null and open(path, file.bytes)


# `apply` for an operation that answers `ok`. In a batch it waits.
func _change(op: Dictionary) -> WallwalkVerdict:
	if _batch != null:
		_batch.append(op)
		return WallwalkVerdict.new(self, {})
	return WallwalkVerdict.new(self, apply(op))


func _ids_from_rules(labels: Array) -> PackedInt64Array:
	return PackedInt64Array(labels.map(id_from_rules))


func _places_from_rules(places: Array) -> PackedVector3Array:
	return PackedVector3Array(places.map(place_from_rules))


func _emit(event: Dictionary) -> void:
	var id := id_from_rules(event.get("piece", event.get("entity")))
	var cause := Wallwalk._value_of(Wallwalk.Cause, event.get("cause"))
	match event.event:
		"placed":
			piece_placed.emit(id)
			return
		"removed":
			piece_removed.emit(WallwalkPiece.new(self, event.record))
		"destroyed":
			piece_destroyed.emit(WallwalkPiece.new(self, event.record), cause)
		"collapsed":
			piece_collapsed.emit(WallwalkPiece.new(self, event.record))
		"damaged":
			piece_damaged.emit(id, event.amount, event.hp, cause)
		"state_changed":
			piece_state_changed.emit(id, Wallwalk._value_of(Wallwalk.DamageState, event.state))
		"ignited", "put_out":
			piece_burning_changed.emit(id, event.event == "ignited")
		"door_changed":
			door_changed.emit(id, event.open, Wallwalk._value_of(Wallwalk.Access, event.access))
		"terrain_changed", "unloaded":
			terrain_changed.emit(voxel_from_rules(event.from), voxel_from_rules(event.to))
		"moved":
			entity_moved.emit(id, place_from_rules(event.from), place_from_rules(event.to))
		"regrounded":
			entity_regrounded.emit(id, place_from_rules(event.from), place_from_rules(event.to), event.fell)
		"stranded":
			entity_stranded.emit(id, place_from_rules(event.at))
		"arrived", "stuck":
			entity_stopped.emit(id, place_from_rules(event.at), event.event == "arrived")
		"reset":
			reset.emit()
	if event.has("piece") and not event.has("record"):
		piece_changed.emit(id)
