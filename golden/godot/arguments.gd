extends RefCounted
## Reads an op's keys as the arguments of a typed call, and notes whether they all fit it exactly.

const LIMITS := Vector3i(4_000_000, 32_000, 4_000_000)
const UNITS := Vector3i(256, 255, 256)

var _world: WallwalkWorld
var _left: Dictionary
var _file: Variant
var _bodies: Dictionary
var _fits := true


## Moves the origin near the op, as a game does near its player. It is never zero, so that every call shifts.
func _init(world: WallwalkWorld, keys: Dictionary, file: Variant, bodies: Dictionary) -> void:
	_world = world
	_left = keys.duplicate()
	_file = file
	_bodies = bodies
	_left.erase("op")
	for key: String in ["at", "from", "to", "place"]:
		if _is_numbers(keys.get(key)) and keys[key].size() >= 2:
			var near := Vector3(keys[key][0], keys[key][2] if keys[key].size() > 2 else 0, keys[key][1])
			world.origin = Vector3i((near - Vector3(3, 2, 5)).clamp(-LIMITS, LIMITS))
			break


func all_fit() -> bool:
	return _fits and _left.is_empty() and _file == null


func has(key: String) -> bool:
	return _left.has(key)


func size_of(key: String) -> int:
	return _left[key].size() if _left.get(key) is Array else -1


## The keys that are named, if they are there, as a call's options.
func options(names: Array[String]) -> Dictionary:
	var found := {}
	for key: String in names:
		if has(key):
			found[key] = _take(key, null)
			_check(not (found[key] is int and found[key] < 0) and found[key] is not Array)
	return found


func text(key: String, otherwise: Variant = null) -> String:
	var value: Variant = _take(key, otherwise)
	return value if _check(value is String) else ""


func flag(key: String, otherwise: bool) -> bool:
	var value: Variant = _take(key, otherwise)
	return value if _check(value is bool) else false


func whole(key: String, otherwise: Variant = null) -> int:
	var value: Variant = _take(key, otherwise)
	return value if _check(value is int and value >= 0) else 0


func id(key: String) -> int:
	return whole(key) if has(key) else Wallwalk.NOBODY


func wholes(key: String, most: int = 1 << 62) -> Array:
	var is_whole := func(item: Variant) -> bool: return item is int and item >= 0 and item <= most
	var value: Variant = _take(key, [])
	return value if _check(value is Array and value.all(is_whole)) else []


func number(key: String, otherwise: Variant = null) -> float:
	var value: Variant = _take(key, otherwise)
	return value if _check(_is_numbers([value])) else 0.0


func height(key: String) -> float:
	return _snapped(number(key), Vector3.AXIS_Y) - _world.origin.y


func word(key: String, names: Dictionary, otherwise: Variant = null) -> int:
	var value := Wallwalk._value_of(names, text(key, otherwise))
	return value if _check(value >= 0) else 0


func yaw() -> float:
	return whole("turns") % 4 * PI / 2.0 if size_of("turns") < 0 and _is_small("turns") else number("yaw", 0)


func piece(key: String) -> int:
	if _left.get(key) is not String:
		return whole(key)
	var found := _world.find_piece(text(key))
	_check(found != Wallwalk.NOBODY)
	return found


func body(key: String = "body") -> int:
	var value: Variant = _take(key, Wallwalk.DEFAULT_BODY)
	value = _bodies.get(value, value)
	return value if _check(value is int and value in _bodies.values()) else 0


func bytes() -> PackedByteArray:
	return FileAccess.get_file_as_bytes(path()) if _check(_file != null) else PackedByteArray()


func path() -> String:
	var found: Variant = _file
	_file = null
	return found if _check(found != null) else ""


func walker() -> WallwalkWalker:
	var mover: Variant = _take("mover", {})
	var outer := _left
	_left = mover.duplicate() if _check(mover is Dictionary) else {}
	var who := [id("id"), PackedInt64Array(wholes("groups")), flag("opens_doors", true)]
	_check(_left.is_empty())
	_left = outer
	return _world.walker(body(), who[0], who[1], who[2])


func goal() -> WallwalkGoal:
	if has("beside"):
		return WallwalkGoal.beside(place("beside"))
	if has("piece"):
		return WallwalkGoal.piece(piece("piece"))
	if has("see"):
		return WallwalkGoal.sight(point("see"), number("range"))
	return WallwalkGoal.place(place("to"))


func tile(key: String) -> Vector2i:
	var value: Variant = _take(key, null)
	var found := _voxel(value + [0] if value is Array else null)
	return Vector2i(found.x, found.z)


func voxel(key: String) -> Vector3i:
	return _voxel(_take(key, null))


func voxels(key: String) -> Array[Vector3i]:
	return Array(_list(key, []).map(_voxel), TYPE_VECTOR3I, "", null)


func point(key: String) -> Vector3:
	return _point(_take(key, null))


func place(key: String) -> Vector3:
	return _place(_take(key, null))


func places(key: String) -> PackedVector3Array:
	return _list(key, null).map(_place)


func rays() -> PackedVector3Array:
	var numbers := _list("rays", null)
	_check(numbers.size() % 6 == 0)
	var ends := PackedVector3Array()
	for first in range(0, numbers.size(), 3):
		ends.append(_point(numbers.slice(first, first + 3)))
	return ends


## A direction or a chunk's address. There is no unit to round it to, so it must fit 32 bits as it is.
func axes(key: String) -> Vector3:
	var value: Variant = _take(key, null)
	if not _check(_is_numbers(value) and value.size() == 3):
		return Vector3.ZERO
	var found := Vector3(value[0], value[2], value[1])
	_check(found.x == value[0] and found.y == value[2] and found.z == value[1])
	return found


func address(key: String) -> Vector3i:
	var found := axes(key)
	_check(found == Vector3(Vector3i(found)))
	return found


func chunk(key: String) -> Vector2i:
	var value := _list(key, null)
	var is_small := func(item: Variant) -> bool: return item is int and absi(item) < 1 << 30
	return (
		Vector2i(value[0], value[1]) if _check(value.size() == 2 and value.all(is_small)) else Vector2i.ZERO
	)


func _voxel(value: Variant) -> Vector3i:
	if not _check(_is_numbers(value) and value.size() == 3):
		return Vector3i.ZERO
	var origin := _world.origin
	var wanted := [value[0] - origin.x, value[2] - origin.y, value[1] - origin.z]
	var found := Vector3i(int(wanted[0]), int(wanted[1]), int(wanted[2]))
	_check(found.x == wanted[0] and found.y == wanted[1] and found.z == wanted[2])
	return found


func _place(value: Variant) -> Vector3:
	if not _check(_is_numbers(value) and value.size() == 3 and value[0] is int and value[1] is int):
		return Vector3.ZERO
	return _point([value[0] + 0.5, value[1] + 0.5, value[2]])


# A value halfway between two units may fall either way as 32 bits, so it is put on its unit first.
func _point(value: Variant) -> Vector3:
	var found := Vector3.ZERO
	if _check(_is_numbers(value) and value.size() == 3):
		for axis in 3:
			var wanted := _snapped(value[[0, 2, 1][axis]], axis)
			found[axis] = wanted - _world.origin[axis]
			var slack := 0.25 / UNITS[axis] if absf(wanted) < LIMITS[axis] else 0.0
			_check(absf(found[axis] + _world.origin[axis] - wanted) <= slack)
	return found


func _snapped(metres: float, axis: int) -> float:
	return floorf(metres * UNITS[axis] + 0.5) / UNITS[axis] if absf(metres) < LIMITS[axis] else metres


func _is_small(key: String) -> bool:
	return _left.get(key) is int and _left[key] < 1000


func _list(key: String, otherwise: Variant) -> Array:
	var value: Variant = _take(key, otherwise)
	return value if _check(value is Array) else []


func _is_numbers(value: Variant) -> bool:
	var is_number := func(item: Variant) -> bool: return (item is int or item is float) and absf(item) < 1e15
	return value is Array and value.all(is_number)


func _take(key: String, otherwise: Variant) -> Variant:
	var value: Variant = _left.get(key, otherwise)
	_left.erase(key)
	return value


func _check(holds: bool) -> bool:
	_fits = _fits and holds
	return holds
