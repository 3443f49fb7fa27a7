@tool
extends MultiMeshInstance3D
## The instances of one mesh in one region. Adding, changing or dropping one leaves the others alone.

var _slots: Dictionary[int, int] = {}
var _ids := PackedInt64Array()
# A MultiMesh forgets its instances when it grows, and cannot be read back without a stall.
var _transforms: Array[Transform3D] = []
var _colours := PackedColorArray()
var _marks := PackedColorArray()


func _init(mesh: Mesh = null) -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.use_custom_data = true
	multimesh.mesh = mesh


## How many instances it draws.
func size() -> int:
	return _ids.size()


## Where a piece is drawn, from this node.
func transform_of(id: int) -> Transform3D:
	return _transforms[_slots[id]]


## Adds or changes a piece. Its [param marks] are the instance's custom data.
func put(id: int, where: Transform3D, colour: Color, marks: Color) -> void:
	if not _slots.has(id):
		if size() == multimesh.instance_count:
			multimesh.instance_count = maxi(16, size() * 2)
			for slot in size():
				_write(slot, _transforms[slot], _colours[slot], _marks[slot])
		_slots[id] = size()
		_ids.append(id)
		_resize(size())
	_write(_slots[id], where, colour, marks)


## Drops a piece. The last one takes its slot.
func drop(id: int) -> void:
	var slot := _slots[id]
	_ids[slot] = _ids[-1]
	_slots[_ids[slot]] = slot
	_slots.erase(id)
	_write(slot, _transforms[-1], _colours[-1], _marks[-1])
	_resize(size() - 1)


func _resize(count: int) -> void:
	_ids.resize(count)
	_transforms.resize(count)
	_colours.resize(count)
	_marks.resize(count)
	multimesh.visible_instance_count = count


func _write(slot: int, where: Transform3D, colour: Color, marks: Color) -> void:
	_transforms[slot] = where
	_colours[slot] = colour
	_marks[slot] = marks
	multimesh.set_instance_transform(slot, where)
	multimesh.set_instance_color(slot, colour)
	multimesh.set_instance_custom_data(slot, marks)
