extends RefCounted
## Turns the values of a typed result into those of an answer. Points, voxels and tiles need no help.

var world: WallwalkWorld


func _init(its_world: WallwalkWorld) -> void:
	world = its_world


func _word(value: int, names: Dictionary) -> Variant:
	if value == -1:
		return null
	return WallwalkValues.word(value, names)


func _id(id: int) -> Variant:
	if id == Wallwalk.NOBODY:
		return null
	return id


func _count(count: int) -> Variant:
	if count == -1:
		return null
	return count


func _number(number: float) -> Variant:
	if is_finite(number):
		return number
	return null


func _height(height: float) -> float:
	return height + world.origin.y


func _place(feet: Vector3) -> Variant:
	if feet.is_finite():
		return world.place_to_rules(feet)
	return null


func _point(point: Vector3) -> Variant:
	if point.is_finite():
		return point
	return null


func _voxel(voxel: Vector3i) -> Variant:
	if voxel == Wallwalk.NO_VOXEL:
		return null
	return voxel


func _axes(vector: Vector3) -> Array:
	return [vector.x, vector.z, vector.y]


func _address(address: Vector3i) -> Array:
	return [address.x, address.z, address.y]


func _chunk(chunk: Vector2i) -> Array:
	return [chunk.x, chunk.y]


func _bytes(bytes: PackedByteArray) -> Variant:
	if bytes:
		return Marshalls.raw_to_base64(bytes)
	return null


func _run(run: AABB) -> Array:
	return world.place_to_rules(run.position) + [_height(run.end.y)]


func _cell(cell: WallwalkCell) -> Array:
	return [cell.offset.x, cell.offset.z, cell.offset.y, cell.fill, cell.edges]


func _vector2i_array(list: Array) -> Array[Vector2i]:
	return Array(list, TYPE_VECTOR2I, "", null)


func _vector3i_array(list: Array) -> Array[Vector3i]:
	return Array(list, TYPE_VECTOR3I, "", null)


func _dictionary_array(list: Array) -> Array[Dictionary]:
	return Array(list, TYPE_DICTIONARY, "", null)
