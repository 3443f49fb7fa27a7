@tool
extends RefCounted
## Finds the storeys over someone who is under a roof.

# How far up it looks for a roof, and hides what it finds.
const _HEIGHT := 64
# The area moves in steps of this many tiles, so that its edge does not flicker with each stride.
const _STEP := 4

## The pieces to hide.
var ids: Dictionary[int, bool] = {}
## The voxels in which they are; empty if there are none.
var area := AABB()
## Set this when pieces have come or gone.
var is_stale := true

var _asked := []


## Looks again if there is cause to. Returns the pieces that are now hidden or shown again.
func update(world: WallwalkWorld, feet: Vector3, radius: int) -> Array:
	var asked := [(feet + Vector3.UP * 0.1).floor(), radius, world.origin]
	if asked == _asked and not is_stale:
		return []
	_asked = asked
	is_stale = false
	var before := ids
	ids = {}
	area = AABB()
	var roof := (
		world.senses.raycast(feet + Vector3.UP, feet + Vector3.UP * _HEIGHT) if feet.is_finite() else null
	)
	if roof != null and roof.piece != Wallwalk.NOBODY:
		var head := Vector3i(snappedi(feet.x, _STEP), asked[0].y + 2, snappedi(feet.z, _STEP))
		var across := Vector3i(radius, 0, radius)
		area = AABB(head - across, across * 2 + Vector3i(1, _HEIGHT, 1))
		for id in world.pieces_in(head - across, head + across + Vector3i.UP * _HEIGHT):
			ids[id] = true
		# What reaches below the head is of this storey.
		for id in world.pieces_in(head - across + Vector3i.DOWN, head + across + Vector3i.DOWN):
			ids.erase(id)
	return before.merged(ids).keys().filter(func(id: int) -> bool: return before.has(id) != ids.has(id))
