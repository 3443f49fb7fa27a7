class_name WallwalkGoal
extends RefCounted
## Where a search or an order is to end.

var _keys: Dictionary


## This very place.
static func place(at: Vector3) -> WallwalkGoal:
	return WallwalkGoal.new({to = at})


## Next to a place, with no wall between.
static func beside(at: Vector3) -> WallwalkGoal:
	return WallwalkGoal.new({beside = at})


## Near enough to a piece to touch it.
static func piece(id: int) -> WallwalkGoal:
	return WallwalkGoal.new({piece = id})


## Anywhere within [param reach] metres of a point from which it can be seen.
static func sight(point: Vector3, reach: float) -> WallwalkGoal:
	return WallwalkGoal.new({"see": point, "range": reach})


func _init(keys: Dictionary) -> void:
	_keys = keys
