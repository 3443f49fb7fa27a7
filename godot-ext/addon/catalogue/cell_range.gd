@tool
class_name WallwalkCellRange
extends Resource
## A box of cells that are alike, in a [WallwalkKind]. It needs a fill, walls or a ladder.

# The bits of `walls`, as a catalogue file spells them.
const _SIDES: Array[String] = ["east", "north", "west", "south"]
const _WHOLE := Vector2(0, 1)

## Its least cell, in metres from the origin cell: X is east, Y up and Z north.
@export var from := Vector3i.ZERO:
	set(value):
		from = value
		emit_changed()
## How many cells it has along each axis: at least 1.
@export var size := Vector3i.ONE:
	set(value):
		size = value.maxi(1)
		emit_changed()
## How much of each cell is filled from the bottom.
@export_range(0.0, 1.0, 0.001) var fill := 0.0:
	set(value):
		fill = value
		emit_changed()
## The borders of each cell that have a wall.
@export_flags("East (+X)", "North (+Z)", "West (-X)", "South (-Z)") var walls := 0:
	set(value):
		walls = value
		emit_changed()
## The bottom and the top of these walls within the metre.
@export var band := _WHOLE:
	set(value):
		band = value
		emit_changed()
## Whether the cells can be climbed. They block nothing.
@export var ladder := false:
	set(value):
		ladder = value
		emit_changed()


func _to_string() -> String:
	return JSON.stringify(_to_entry(), "", false)


# Joins a file's entries, of one cell each, into boxes.
static func _from_entries(entries: Array) -> Array[WallwalkCellRange]:
	var alike: Dictionary[Array, Dictionary] = {}
	for entry: Dictionary in entries:
		var sides := 0
		for side: String in entry.get("walls", []):
			sides |= 1 << _SIDES.find(side)
		var content := [entry.get("fill", 0.0), sides, entry.get("band", [0, 1]), entry.get("ladder", false)]
		alike.get_or_add(content, {})[Vector3i(entry.x, entry.z, entry.y)] = true
	var ranges: Array[WallwalkCellRange] = []
	for content: Array in alike:
		var left := alike[content]
		var cells := left.keys()
		cells.sort()
		for cell: Vector3i in cells:
			if left.has(cell):
				var box := WallwalkCellRange.new()
				box.from = cell
				box.size = _take_box(left, cell)
				box.fill = content[0]
				box.walls = content[1]
				box.band = Vector2(content[2][0], content[2][1])
				box.ladder = content[3]
				ranges.append(box)
	return ranges


# Grows a box from a cell for as long as the set holds it, takes it out of the set, and returns its size.
static func _take_box(left: Dictionary, corner: Vector3i) -> Vector3i:
	var extent := Vector3i.ONE
	for axis: int in [Vector3i.AXIS_X, Vector3i.AXIS_Z, Vector3i.AXIS_Y]:
		var layer := extent
		var next := corner
		next[axis] += 1
		while left.has_all(_cells_in(next, layer)):
			next[axis] += 1
			extent[axis] += 1
	for cell in _cells_in(corner, extent):
		left.erase(cell)
	return extent


static func _cells_in(corner: Vector3i, extent: Vector3i) -> Array[Vector3i]:
	var cells: Array[Vector3i] = []
	for x in extent.x:
		for y in extent.y:
			for z in extent.z:
				cells.append(corner + Vector3i(x, y, z))
	return cells


func _to_entry() -> Dictionary:
	var entry := {}
	var axes := {x = Vector3i.AXIS_X, y = Vector3i.AXIS_Z, z = Vector3i.AXIS_Y}
	for key: String in axes:
		var first := from[axes[key]]
		if size[axes[key]] > 1:
			entry[key] = [first, first + size[axes[key]] - 1]
		elif first != 0:
			entry[key] = first
	if fill != 0.0:
		entry["fill"] = fill
	for bit in _SIDES.size():
		if walls & (1 << bit):
			entry.get_or_add("walls", []).append(_SIDES[bit])
	if band != _WHOLE:
		entry["band"] = [snappedf(band.x, 0.001), snappedf(band.y, 0.001)]
	if ladder:
		entry["ladder"] = true
	return entry
