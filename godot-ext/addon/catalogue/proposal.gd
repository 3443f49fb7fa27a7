@tool
extends RefCounted
## The cells that a mesh shows, found by passing lines through it along each axis.
##
## A cell is filled if most of its upright lines meet something solid, or the four in its middle do. A border has a
## wall where most of the level lines across it meet something thin. Here a cell's corner is at whole metres.

## The longest side of a mesh, in metres.
const MAX_SIZE := 32.0
# From the middle of a cell's bottom to its corner.
const _MIDDLE := Vector3(0.5, 0.0, 0.5)
# How far off the grid a mesh may be and still count as on it.
const _SLACK := 0.15
const _THICKEST_WALL := 0.6
# Lines in a metre of ground, and in a metre of height.
const _ACROSS := 4
const _UP := 20
# Keeps the lines off the edges of triangles, which tend to lie at round numbers.
const _NUDGE := Vector2(0.00137, 0.00071)

## Why there is no proposal; empty if there is one.
var error := ""
## What moves the mesh onto the grid.
var shift := Vector3.ZERO
## A catalogue file's entries, of one cell each.
var entries: Array[Dictionary] = []

var _faces := PackedVector3Array()
var _bounds: AABB
var _fills: Dictionary[Vector3i, float] = {}


func _init(mesh: Mesh, transform: Transform3D) -> void:
	if mesh != null:
		_faces = transform.translated(_MIDDLE) * mesh.get_faces()
	if _faces.is_empty():
		error = "it has no mesh with triangles"
		return
	_bounds = AABB(_faces[0], Vector3.ZERO)
	for corner in _faces:
		_bounds = _bounds.expand(corner)
	if not _bounds.is_finite() or _bounds.get_longest_axis_size() > MAX_SIZE:
		error = "its mesh is %.1f m long: the limit is %d" % [_bounds.get_longest_axis_size(), MAX_SIZE]
		return
	var thin_axis := _thin_axis()
	shift = _onto_grid(thin_axis)
	_faces = Transform3D(Basis(), shift) * _faces
	_bounds.position += shift
	# A mirror turns the triangles inside out.
	if transform.basis.determinant() < 0.0:
		_faces.reverse()
	if thin_axis < 0:
		_find_fills()
	for axis: int in [Vector3.AXIS_X, Vector3.AXIS_Z]:
		_find_walls(axis)
	if entries.is_empty():
		_cover_bounds(thin_axis)


# The axis that the mesh is flat across if it is all one wall, or else -1.
func _thin_axis() -> int:
	var size := _bounds.size
	var thickness := minf(size.x, size.z)
	if thickness > _THICKEST_WALL or minf(maxf(size.x, size.z), size.y) < 1.5 * thickness:
		return -1
	return Vector3.AXIS_X if size.x < size.z else Vector3.AXIS_Z


# Nothing for a mesh that is on the grid. Any other begins in the origin cell, or if a wall on its far border.
func _onto_grid(thin_axis: int) -> Vector3:
	var by := Vector3.ZERO
	for axis: int in [Vector3.AXIS_X, Vector3.AXIS_Z]:
		var middle := 1.0 if axis == thin_axis else maxf(roundf(_bounds.size[axis]), 1.0) / 2.0
		by[axis] = middle - _bounds.get_center()[axis]
	if _is_whole(by.x) and _is_whole(by.z):
		by = Vector3.ZERO
	var bottom := _bounds.position.y
	# What lies wholly below zero is a foundation, if it is deep enough.
	var is_sunk := bottom < -0.5 and _is_whole(bottom) and _bounds.end.y < _SLACK
	if absf(bottom) > 0.01 and not is_sunk:
		by.y = -bottom
	return by.snappedf(0.001)


func _find_fills() -> void:
	# For each cell, how high each of its lines is solid.
	var tops: Dictionary[Vector3i, PackedFloat32Array] = {}
	var solids := _pierce(Vector3.AXIS_Y, Vector3.AXIS_X, Vector3.AXIS_Z, _ACROSS)
	for line in solids:
		var tile := Vector2i((Vector2(line) / _ACROSS).floor())
		var index := posmod(line.x, _ACROSS) * _ACROSS + posmod(line.y, _ACROSS)
		for solid: Vector2 in solids[line]:
			for layer in range(floori(solid.x + 0.04), ceili(solid.y - 0.04)):
				var cell := Vector3i(tile.x, layer, tile.y)
				if not tops.has(cell):
					tops[cell] = PackedFloat32Array()
					tops[cell].resize(_ACROSS * _ACROSS)
				tops[cell][index] = clampf(solid.y - layer, tops[cell][index], 1.0)
	for cell in tops:
		var fill := _fill_of(tops[cell])
		if fill > 0.0:
			_fills[cell] = fill
			_add(cell, {"fill": fill})


# A level top keeps its height. A slope or a flight of small steps takes that of its upper end, in quarters.
static func _fill_of(tops: PackedFloat32Array) -> float:
	var is_post := [5, 6, 9, 10].all(func(middle: int) -> bool: return tops[middle] > 0.0)
	tops.sort()
	var met := tops.slice(tops.count(0.0))
	if not is_post and met.size() * 2 <= tops.size():
		return 0.0
	var upper := tops[-_ACROSS]
	var is_level := upper - met[(met.size() - 1) >> 1] < 0.03
	return _twentieths(upper) if is_level else ceilf(upper * 4.0 - 0.05) / 4.0


func _find_walls(axis: int) -> void:
	var along := Vector3.AXIS_Z if axis == Vector3.AXIS_X else Vector3.AXIS_X
	# For each cell, how many lines meet a wall on its far border at each height.
	var counts: Dictionary[Vector3i, PackedInt32Array] = {}
	var solids := _pierce(axis, along, Vector3.AXIS_Y, _UP)
	for line in solids:
		var level := posmod(line.y, _UP)
		var borders := {}
		for solid: Vector2 in solids[line]:
			var middle := (solid.x + solid.y) / 2.0
			if solid.y - solid.x <= _THICKEST_WALL and absf(middle - roundf(middle)) <= _THICKEST_WALL / 2.0:
				borders[roundi(middle)] = true
		for border: int in borders:
			var beyond := Vector3i(0, floori(line.y / float(_UP)), 0)
			beyond[along] = floori(line.x / float(_ACROSS))
			beyond[axis] = border
			var cell := beyond
			cell[axis] -= 1
			if maxf(_fills.get(cell, 0.0), _fills.get(beyond, 0.0)) * _UP > level + 0.5:
				continue
			if not counts.has(cell):
				counts[cell] = PackedInt32Array()
				counts[cell].resize(_UP)
			counts[cell][level] += 1
	for cell in counts:
		var levels := range(_UP).filter(func(level: int) -> bool: return counts[cell][level] * 2 > _ACROSS)
		if levels.size() > 1:
			# A border has one band a metre, so rails with gaps between them close all of it.
			var has_gaps: bool = levels[-1] - levels[0] >= levels.size()
			var band := [0.0, 1.0] if has_gaps else [levels[0] / float(_UP), (levels[-1] + 1.0) / _UP]
			_add(cell, _wall(axis).merged({"band": band}))


# For a mesh too slight for the lines to find, such as pickets or a plane.
func _cover_bounds(thin_axis: int) -> void:
	var corner := Vector3i(_bounds.position.round())
	var extent := Vector3i(_bounds.size.round()).maxi(1)
	extent.y = maxi(ceili(_bounds.size.y - 0.04), 1)
	for axis: int in [Vector3.AXIS_X, Vector3.AXIS_Z]:
		corner[axis] = roundi(_bounds.get_center()[axis] - extent[axis] / 2.0)
	if thin_axis >= 0:
		corner[thin_axis] = roundi(_bounds.get_center()[thin_axis]) - 1
	for cell in WallwalkCellRange._cells_in(corner, extent):
		var height := _twentieths(_bounds.end.y - cell.y)
		_add(cell, {"fill": height} if thin_axis < 0 else _wall(thin_axis).merged({"band": [0.0, height]}))


# For each line along `axis` that meets the mesh, its solid stretches as (from, to). A line is known by its number
# along `across`, where there are `_ACROSS` in a metre, and along `other`, where there are `density`.
func _pierce(axis: int, across: int, other: int, density: int) -> Dictionary[Vector2i, Array]:
	var scale := Vector2(_ACROSS, density)
	var crossings: Dictionary[Vector2i, Array] = {}
	for first in range(0, _faces.size(), 3):
		var plane := Plane(_faces[first], _faces[first + 1], _faces[first + 2])
		if absf(plane.normal[axis]) < 0.001:
			continue
		var flat: Array[Vector2] = []
		for corner in _faces.slice(first, first + 3):
			flat.append((Vector2(corner[across], corner[other]) - _NUDGE) * scale - Vector2(0.5, 0.5))
		var least := Vector2i(flat[0].min(flat[1]).min(flat[2]).ceil())
		var most := Vector2i(flat[0].max(flat[1]).max(flat[2]).floor())
		for x in range(least.x, most.x + 1):
			for y in range(least.y, most.y + 1):
				if Geometry2D.point_is_inside_triangle(Vector2(x, y), flat[0], flat[1], flat[2]):
					var at := (Vector2(x, y) + Vector2(0.5, 0.5)) / scale + _NUDGE
					var rest := plane.d - plane.normal[across] * at.x - plane.normal[other] * at.y
					var crossing := Vector2(rest / plane.normal[axis], signf(plane.normal[axis]))
					crossings.get_or_add(Vector2i(x, y), []).append(crossing)
	for line in crossings:
		crossings[line] = _solids(crossings[line], axis == Vector3.AXIS_Y)
	return crossings


# Pairs a line's crossings, each (where, which way it faces), from the far end back. Parts may overlap. What has no
# underside reaches down to the mesh's bottom, and a side with no back is a sheet.
func _solids(crossings: Array, is_upright: bool) -> Array[Vector2]:
	crossings.sort()
	crossings.reverse()
	var solids: Array[Vector2] = []
	var depth := 0
	var end := 0.0
	for crossing: Vector2 in crossings:
		if depth == 0:
			end = crossing.x
		depth = maxi(depth + int(crossing.y), 0)
		if depth == 0:
			_join(solids, Vector2(crossing.x, end))
	if depth > 0:
		_join(solids, Vector2(_bounds.position.y if is_upright else end, end))
	return solids


static func _join(solids: Array[Vector2], nearer: Vector2) -> void:
	if solids and solids[-1].x - nearer.y < 0.01:
		solids[-1].x = nearer.x
	else:
		solids.append(nearer)


func _add(cell: Vector3i, content: Dictionary) -> void:
	entries.append(content.merged({"x": cell.x, "y": cell.z, "z": cell.y}))


static func _wall(axis: int) -> Dictionary:
	return {"walls": ["east" if axis == Vector3.AXIS_X else "north"]}


static func _twentieths(height: float) -> float:
	return clampf(roundf(height * 20.0), 1.0, 20.0) / 20.0


static func _is_whole(metres: float) -> bool:
	return absf(metres - roundf(metres)) <= _SLACK
