class_name WallwalkSenses
extends WallwalkFacet
## Rays, the build ghost, blasts and perception: [member WallwalkWorld.senses].
##
## A call that needs unloaded ground answers no, and [member WallwalkCore.why] says so.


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


## The indices of the bodies at [param places] that a blast would reach, each with its distance.
func blast_targets(
	at: Vector3, radius: float, places: PackedVector3Array, body: int = Wallwalk.DEFAULT_BODY
) -> Dictionary[int, float]:
	var targets: Array[Dictionary] = []
	for place in places:
		targets.append({at = place, body = body})
	var exposed := _world.ops.blast_targets(at, radius, targets)
	var reached: Dictionary[int, float] = {}
	for index in exposed.reached.size():
		reached[exposed.reached[index]] = exposed.distances[index]
	return reached


## Who sees whom, as pairs of an observer's id and a target's. Answers are cached for some ticks, until either
## moves to another tile or something between them changes.
func perceive(observers: Array[Watcher], targets: Array[Watcher]) -> Array[PackedInt64Array]:
	var op := {op = "perceive", observers = observers.map(_observer), targets = targets.map(_target)}
	return WallwalkAnswers.Survey.new(_world._ask(op), _world).seen


func _target(watcher: Watcher) -> Dictionary:
	return {id = watcher.id, at = watcher.at, body = watcher.body}


func _observer(watcher: Watcher) -> Dictionary:
	var keys := _target(watcher).merged({"range": watcher.reach})
	if watcher.toward != Vector3.ZERO:
		keys.toward = watcher.toward
		keys.cone = rad_to_deg(watcher.cone)
	return keys
