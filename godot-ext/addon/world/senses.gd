class_name WallwalkSenses
extends WallwalkFacet
## Rays, the build ghost, blasts and perception: [member WallwalkWorld.senses].
##
## A call that needs unloaded ground answers no, and [member WallwalkCore.why] says so.


## The first thing that a ray met.
class Hit:
	## Where.
	var point: Vector3
	## A hair off that face: where to put a blast or a decal.
	var outside: Vector3
	## The side that it met.
	var face: Wallwalk.Face
	## How far along the ray.
	var distance: float
	## The voxel that it met.
	var voxel: Vector3i
	## The piece, or [constant Wallwalk.NOBODY] for terrain.
	var piece: int


## What many rays met, one entry each.
class Hits:
	## A [enum Wallwalk.Met].
	var met: PackedByteArray
	## Where, or the ray's end.
	var points: PackedVector3Array
	## How far along the ray.
	var distances: PackedFloat64Array
	## A [enum Wallwalk.Face].
	var faces: PackedInt32Array
	## The piece, where one was met.
	var pieces: PackedInt64Array


## Where an aimed piece would go, and the verdict that placing it would give.
class Ghost:
	## The piece's origin.
	var at: Vector3i
	## Whether it may be placed.
	var ok: bool
	## Why not.
	var why: Wallwalk.Refusal
	## The stability that it would have.
	var stability: float


## The pieces that a blast struck, one entry each.
class Blast:
	## Their ids.
	var pieces: PackedInt64Array
	## The HP that each lost.
	var damage: PackedInt64Array
	## The HP that each has left: 0 if it was destroyed.
	var hp: PackedInt64Array


## Someone who looks, or is looked for.
class Watcher:
	## The game's own id, which the cache goes by.
	var id: int
	## Where it stands.
	var at: Vector3
	## How far it sees. A target needs none.
	var reach: float
	## Its body.
	var body := Wallwalk.DEFAULT_BODY
	## Where it looks. With zero it sees all round.
	var toward := Vector3.ZERO
	## The whole opening of its view cone, in radians.
	var cone := PI / 2.0

	func _init(its_id: int, place: Vector3, its_reach: float = 0.0) -> void:
		id = its_id
		at = place
		reach = its_reach


## The first thing between two points, or null. For the legs of an arrow's arc, set [param include_end].
func raycast(from: Vector3, to: Vector3, stop_at := Wallwalk.StopAt.SIGHT, include_end := false) -> Hit:
	var word := Wallwalk._word(Wallwalk.StopAt, stop_at)
	var op := {op = "raycast", from = from, to = to, stop_at = word, include_end = include_end}
	var answer := _world.apply(op)
	if not answer.get("hit", false):
		return null
	var hit := Hit.new()
	hit.point = _world.point_from_rules(answer.point)
	hit.outside = _world.point_from_rules(answer.outside)
	hit.face = Wallwalk._value_of(Wallwalk.Face, answer.face) as Wallwalk.Face
	hit.distance = answer.distance
	hit.voxel = _world.voxel_from_rules(answer.voxel)
	hit.piece = _world.id_from_rules(answer.piece)
	return hit


## Casts many rays in one call. [param ends] holds two points a ray.
func raycast_many(ends: PackedVector3Array, stop_at := Wallwalk.StopAt.SIGHT, include_end := false) -> Hits:
	var columns := _world._cast_rays(ends, stop_at, include_end)
	var hits := Hits.new()
	hits.met = columns[0]
	hits.points = columns[1]
	hits.distances = columns[2]
	hits.faces = columns[3]
	hits.pieces = columns[4]
	return hits


## Whether two standing bodies see each other. It is the same both ways.
func body_sight(
	from: Vector3, to: Vector3, body: int = Wallwalk.DEFAULT_BODY, target_body: int = Wallwalk.DEFAULT_BODY
) -> bool:
	var op := {op = "body_sight", body = body, target_body = target_body}
	op.from = _world.place_to_rules(from)
	op.to = _world.place_to_rules(to)
	return _world.apply(op).get("clear", false)


## Aims a piece along a ray of 80 m. Null if that meets nothing. [param options] may hold
## [code]material[/code], [code]owner[/code], and [code]by[/code]: the entity that would build it.
func ghost(kind: String, from: Vector3, toward: Vector3, yaw: float = 0.0, options: Dictionary = {}) -> Ghost:
	var op := {op = "ghost", kind = kind, from = from, toward = WallwalkCore.axes_to_rules(toward), yaw = yaw}
	var answer := _world.apply(options.merged(op))
	if answer.get("at") == null:
		return null
	var found := Ghost.new()
	found.at = _world.voxel_from_rules(answer.at)
	found.ok = answer.ok
	found.why = _world.why as Wallwalk.Refusal
	found.stability = answer.get("stability", 0.0)
	return found


## Damages the pieces that a blast reaches, from [param damage] at its middle to [param edge_damage] at its edge.
## Walls shield what is behind them.
func blast(at: Vector3, radius: float, damage: int, edge_damage: int = 0) -> Blast:
	var op := {op = "blast", at = at, radius = radius, damage = damage, edge_damage = edge_damage}
	var answer := _world.apply(op)
	var struck := Blast.new()
	struck.pieces = _world._ids_from_rules(answer.get("pieces", []))
	struck.damage = answer.get("damage", [])
	struck.hp = answer.get("hp", [])
	return struck


## The indices of the bodies at [param places] that a blast would reach, each with its distance.
func blast_targets(
	at: Vector3, radius: float, places: PackedVector3Array, body: int = Wallwalk.DEFAULT_BODY
) -> Dictionary[int, float]:
	var targets := []
	for place in places:
		targets.append({at = _world.place_to_rules(place), body = body})
	var answer := _world.apply({op = "blast_targets", at = at, radius = radius, targets = targets})
	var reached: Dictionary[int, float] = {}
	for index: int in answer.get("reached", []).size():
		reached[answer.reached[index]] = answer.distances[index]
	return reached


## Who sees whom, as pairs of an observer's id and a target's. Answers are cached for some ticks, until either
## moves to another tile or something between them changes.
func perceive(observers: Array[Watcher], targets: Array[Watcher]) -> Array[PackedInt64Array]:
	var op := {op = "perceive", observers = observers.map(_observer), targets = targets.map(_target)}
	var pairs: Array[PackedInt64Array] = []
	for pair: Array in _world.apply(op).get("seen", []):
		pairs.append(PackedInt64Array(pair))
	return pairs


## The cache's [code]ticks[/code], [code]max_pairs[/code], [code]hits[/code], [code]misses[/code] and
## [code]pairs[/code]. Giving one of the first two starts a new cache.
func perception(changes: Dictionary = {}) -> Dictionary:
	return _world.apply(changes.merged({op = "perception"}))


func _target(watcher: Watcher) -> Dictionary:
	return {id = watcher.id, at = _world.place_to_rules(watcher.at), body = watcher.body}


func _observer(watcher: Watcher) -> Dictionary:
	var keys := _target(watcher).merged({"range": watcher.reach})
	if watcher.toward != Vector3.ZERO:
		keys.toward = WallwalkCore.axes_to_rules(watcher.toward)
		keys.cone = rad_to_deg(watcher.cone)
	return keys
