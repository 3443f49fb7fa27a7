@tool
extends RefCounted
## The strain on every piece, asked for again after a change.

# Asking works through every building, so it may take only this share of the time.
const _SHARE := 0.1

var _known: Dictionary[int, float] = {}
var _is_stale := true
var _wait := 0.0


## From 0 to 1.
func of(id: int) -> float:
	return _known.get(id, 0.0)


## Gives the pieces whose strain is another now.
func update(world: WallwalkWorld, delta: float, has_changed: bool) -> PackedInt64Array:
	var changed := PackedInt64Array()
	_is_stale = _is_stale or has_changed
	_wait -= delta
	if not _is_stale or _wait > 0.0:
		return changed
	var began := Time.get_ticks_usec()
	var found := world.ops.strains()
	var now: Dictionary[int, float] = {}
	for index in found.ids.size():
		var id := found.ids[index]
		now[id] = found.strains[index]
		if now[id] != of(id):
			changed.append(id)
	_known = now
	_is_stale = false
	_wait = (Time.get_ticks_usec() - began) / 1e6 / _SHARE
	return changed
