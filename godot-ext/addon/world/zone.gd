class_name WallwalkZone
extends WallwalkFacet
## Entities, their orders, and claims: [member WallwalkWorld.zone].
##
## An entity is a body at a place, under the game's own id. The zone checks its steps, keeps pieces out of it,
## and re-grounds it when it loses its footing.


## A copy of an entity's record.
class Entity:
	## The game's id for it.
	var id: int
	## Where it stands.
	var at: Vector3
	## Its body.
	var body: int
	## Whether it has nowhere to stand.
	var stranded: bool
	## The owners that it acts for. Only [method WallwalkZone.entity] fills in this and what follows.
	var groups: PackedInt64Array
	## What it is doing.
	var activity: Wallwalk.Activity
	## The piece that it is attacking, or [constant Wallwalk.NOBODY].
	var target: int
	## What is left of its path, from where it stands.
	var route: PackedVector3Array


## An area in which only its owner builds.
class Claim:
	## Its id.
	var id: int
	## Its least voxel.
	var from: Vector3i
	## Its greatest voxel.
	var to: Vector3i
	## The player or group.
	var owner: int


## Adds an entity.
func spawn(
	id: int,
	at: Vector3,
	body: int = Wallwalk.DEFAULT_BODY,
	groups: PackedInt64Array = [],
	opens_doors := true
) -> WallwalkVerdict:
	var op := {op = "spawn", id = id, body = body, groups = groups, opens_doors = opens_doors}
	return _world._change(op.merged({at = _world.place_to_rules(at)}))


## Takes an entity away.
func despawn(id: int) -> WallwalkVerdict:
	return _world._change({op = "despawn", id = id})


## An entity's record, or null.
func entity(id: int) -> Entity:
	var answer := _world.apply({op = "entity", id = id})
	return _entity(answer) if answer.get("ok", false) else null


## Every entity, by id.
func entities() -> Array[Entity]:
	return _entities({op = "entities"})


## The entities between two voxels.
func entities_in(from: Vector3i, to: Vector3i) -> Array[Entity]:
	return _entities({op = "entities", from = from, to = to})


## Says which owners an entity acts for.
func set_groups(id: int, groups: PackedInt64Array) -> WallwalkVerdict:
	return _world._change({op = "entity", id = id, groups = groups})


## Moves an entity by one step, if the rules allow it.
func step(id: int, direction: Wallwalk.Direction) -> WallwalkVerdict:
	return _world._change({op = "move", id = id, dir = Wallwalk._word(Wallwalk.Direction, direction)})


## Moves an entity along a path that a client claims, as far as that is true.
func walk(id: int, steps: PackedVector3Array) -> WallwalkVerdict:
	return _world._change({op = "move", id = id, path = Array(steps).map(_world.place_to_rules)})


## Puts an entity at any place where it can stand.
func teleport(id: int, to: Vector3) -> WallwalkVerdict:
	return _world._change({op = "move", id = id, to = _world.place_to_rules(to)})


## Has an entity walk to a goal by the tick, planning again when the world changes. [param options] may hold
## [code]break[/code] (see [WallwalkWalker]), [code]damage[/code], [code]step_ticks[/code],
## [code]attack_ticks[/code], [code]budget[/code], and [code]crowd[/code], to share one search with others.
func order(id: int, goal: WallwalkGoal, options: Dictionary = {}) -> WallwalkVerdict:
	return _world._change(options.merged(goal._to_rules(_world)).merged({op = "order", id = id}))


## Ends an entity's orders.
func halt(id: int) -> WallwalkVerdict:
	return _world._change({op = "order", id = id})


## Claims the voxels from one corner to the other. Returns the claim's id, or [constant Wallwalk.NOBODY].
func claim(from: Vector3i, to: Vector3i, owner: int) -> int:
	return _world.id_from_rules(
		_world.apply({op = "claim", from = from, to = to, owner = owner}).get("claim")
	)


## The same for whole columns.
func claim_columns(from: Vector2i, to: Vector2i, owner: int) -> int:
	return _world.id_from_rules(
		_world.apply({op = "claim", from = from, to = to, owner = owner}).get("claim")
	)


## Gives up a claim.
func unclaim(id: int) -> WallwalkVerdict:
	return _world._change({op = "unclaim", claim = id})


## Every claim.
func claims() -> Array[Claim]:
	var all: Array[Claim] = []
	for row: Dictionary in _world.apply({op = "claims"}).get("claims", []):
		var each := Claim.new()
		each.id = row.claim
		each.from = _world.voxel_from_rules(row.from)
		each.to = _world.voxel_from_rules(row.to)
		each.owner = row.owner
		all.append(each)
	return all


## Changes any of [code]must_see[/code], [code]keep_apart[/code], [code]search_delay[/code],
## [code]search_period[/code] and [code]searches_per_tick[/code], and returns them all.
func rules(changes: Dictionary = {}) -> Dictionary:
	return _world.apply(changes.merged({op = "rules"}))


func _entities(op: Dictionary) -> Array[Entity]:
	var all: Array[Entity] = []
	all.assign(_world.apply(op).get("entities", []).map(_entity))
	return all


func _entity(record: Dictionary) -> Entity:
	var found := Entity.new()
	found.id = record.id
	found.at = _world.place_from_rules(record.at)
	found.body = record.body
	found.stranded = record.stranded
	found.groups = record.get("groups", [])
	found.activity = (
		Wallwalk._value_of(Wallwalk.Activity, record.get("activity", "idle")) as Wallwalk.Activity
	)
	found.target = _world.id_from_rules(record.get("target"))
	found.route = _world._places_from_rules(record.get("route", []))
	return found
