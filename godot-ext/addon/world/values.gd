class_name WallwalkValues
extends Object
## Reads the values of an answer into the game's frame, for the generated classes. It may change in any release.


static func given(value: Variant, otherwise: Variant) -> Variant:
	return otherwise if value == null else value


static func is_given(value: Variant) -> bool:
	return value != null


static func maybe(value: Variant, read: Callable) -> Variant:
	return null if value == null else read.call(value)


static func each(list: Variant, read: Callable) -> Array:
	return [] if list == null else Array(list).map(read)


static func each_value(named: Variant, read: Callable) -> Dictionary:
	var all := {}
	for key: String in given(named, {}):
		all[key] = read.call(named[key])
	return all


static func member(text: Variant, names: Dictionary, otherwise: int) -> int:
	return names.get(_spelt(str(text), names).to_upper(), otherwise)


static func word(value: int, names: Dictionary) -> String:
	return _spelt(str(given(names.find_key(value), value)).to_lower(), names)


static func axes(row: Array) -> Vector3:
	return Vector3(row[0], row[2], row[1])


static func address(row: Array) -> Vector3i:
	return Vector3i(row[0], row[2], row[1])


static func chunk(row: Array) -> Vector2i:
	return Vector2i(row[0], row[1])


static func pair(row: Array) -> PackedInt64Array:
	return PackedInt64Array(row)


static func bytes(base64: Variant) -> PackedByteArray:
	return Marshalls.base64_to_raw(base64) if base64 else PackedByteArray()


static func height(metres: float, world: WallwalkWorld) -> float:
	return metres - world.origin.y


static func voxel_or_none(row: Variant, world: WallwalkWorld) -> Vector3i:
	return Wallwalk.NO_VOXEL if row == null else world.voxel_from_rules(row)


static func tile(row: Variant, world: WallwalkWorld) -> Vector2i:
	var voxel := world.voxel_from_rules(row)
	return Vector2i(voxel.x, voxel.z)


static func corner(row: Array, world: WallwalkWorld) -> Variant:
	if row.size() == 2:
		return tile(row, world)
	return world.voxel_from_rules(row)


static func run(row: Array, world: WallwalkWorld) -> AABB:
	return AABB(world.point_from_rules(row), Vector3(1.0, row[3] - row[2], 1.0))


# The rules call Y z, and Z y.
static func _spelt(text: String, names: Dictionary) -> String:
	var is_order := names == Wallwalk.AxisOrder
	return text.replace("y", "Z").replace("z", "y").to_lower() if is_order else text
